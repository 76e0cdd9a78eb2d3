use crate::{
    rpc::Table,
    skills::{add, edit, import, list, offer, refusal, run},
};

pub fn register(table: &mut Table) {
    table.add("skills/list", "Groups what dsh's providers found, with the files that they refused.", list::list);
    table.add("skills/read", "A skill's file.", edit::read);
    table.add("skills/draftSwitch", "A skill's file with its invocation fields changed. Writes nothing.", edit::switch);
    table.add("skills/save", "Replaces a skill's file.", edit::save);
    table.add("skills/delete", "Deletes a skill's folder, file or link.", edit::delete);
    table.add("skills/draftNew", "The SKILL.md of a new skill. Writes nothing.", add::compose);
    table.add("skills/draftImport", "What importing a file or a folder would copy. Writes nothing.", import::preview);
    table.add("skills/refusal", "dsh's reason for ignoring a skill, worded for the user.", refusal::explain);
    table.add("skills/offer", "The skills of other tools and plugins that are in use here.", offer::offer);
    table.add("skills/load", "The text of one of those skills.", offer::load);
    table.add("skills/run", "The text that a call of one gives, or the next shell insert to run.", run::run);
    table.add_cancellable("skills/add", "Publishes a new or imported skill.", add::add);
}
