//! A project's whole agent setup as one list, and the choices that the user makes about it.
//!
//! This is the one module above the features: `project` finds the files, each feature judges its own kind, and the
//! command line, `/project` and the Project tab all show the list that is put together here.

mod chat;
mod choose;
mod command;
mod diagnosis;
mod list;
mod report;
mod review;

pub use chat::{ChatSettings, ChatSettingsParams, chat_settings};
pub use choose::{Choice, ProjectChooseParams, choose, is_started_by_agent};
pub use command::{ProjectCommandParams, ProjectCommandResult, command};
pub use list::{ProjectListParams, ProjectListResult, ProjectOfferResult, list, offer};
pub use report::ReportChannel;

use crate::{
    agents, commands,
    project::{Item, Project},
    rules::{GuardHeader, config::InjectConfig},
    skills,
};
use std::collections::HashMap;

/// Every item of every kind, in the order of `Kind::ALL`.
pub fn survey(project: &Project, config: &InjectConfig) -> Vec<Item> {
    survey_with_guards(project, config).0
}

/// The guards are by their item's id.
fn survey_with_guards(project: &Project, config: &InjectConfig) -> (Vec<Item>, HashMap<String, GuardHeader>) {
    let (mut items, guards) = crate::inject::setup_items::survey(project, config);

    items.extend(commands::survey(project));
    items.extend(skills::find::survey(project));
    items.extend(agents::survey(project));

    items.extend(crate::hooks::list::survey(project, skills::find::nested_places(project)));

    items.extend(crate::mcp::setup::survey(project));

    items.extend(crate::permission::lists::survey(project));
    items.extend(crate::settings::survey(project));
    crate::guard::verification::add_to_survey(project, &mut items);

    // A key of another tool's settings can be of any kind.
    items.sort_by_key(|item| item.kind);
    (items, guards)
}
