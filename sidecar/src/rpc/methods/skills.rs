use crate::{
    rpc::{Empty, Table},
    skills::{add, edit, list},
};

pub fn register(table: &mut Table) {
    table.add("skills/list", "Groups what dsh's providers found, with the files that they refused.", |params| {
        Ok(list::list(params))
    });
    table.add("skills/read", "A skill's file.", edit::read);
    table.add("skills/draftSwitch", "A skill's file with its invocation fields changed. Writes nothing.", edit::switch);
    table.add("skills/save", "Replaces a skill's file.", edit::save);
    table.add("skills/delete", "Deletes a skill's folder, file or link.", |params| {
        edit::delete(params).map(|()| Empty {})
    });
    table.add("skills/draftNew", "The SKILL.md of a new skill. Writes nothing.", add::compose);
    table.add("skills/draftImport", "The SKILL.md of a folder to import. Writes nothing.", add::inspect);
    table.add_cancellable("skills/add", "Publishes a new or imported skill.", add::add);
}
