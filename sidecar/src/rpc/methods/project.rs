use crate::{rpc::Table, settings, setup, stats};

pub fn register(table: &mut Table) {
    table.add("project/list", "Every item of a project's agent setup, with its status.", setup::list);
    table.add("project/offer", "The line that offers a project's unused setup.", setup::offer);
    table.add("project/choose", "Stores one of the user's choices, and gives the new list.", setup::choose);
    table.add("project/command", "Carries out /project, and gives its text.", setup::command);
    table.add("settings/chat", "What a project's settings change in its chats.", setup::chat_settings);
    table.add(
        "settings/exclude",
        "One of dsh's instruction messages, without the excluded files.",
        settings::excludes::apply,
    );
    table.add("settings/judgePlanning", "Whether a call may run in plan mode.", settings::plan_mode::judge);
    table.add_cancellable("stats/read", "What each rule cost and did, from the session logs.", stats::read);
}
