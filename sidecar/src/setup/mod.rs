//! A project's whole agent setup as one list, and the choices that the user makes about it.
//!
//! This is the one module above the features: `project` finds the files, each feature judges its own kind, and the
//! command line, `/project` and the Project tab all show the list that is put together here.

mod choose;
mod command;
mod list;
mod report;

pub use choose::{Choice, ProjectChooseParams, choose};
pub use command::{ProjectCommandParams, ProjectCommandResult, command};
pub use list::{ProjectListParams, ProjectListResult, ProjectOfferResult, list, offer};
pub use report::ReportChannel;

use crate::{
    agents, commands,
    project::{Item, Project},
    rules::config::InjectConfig,
    skills,
};

/// Every item of every kind, in the order of `Kind::ALL`.
pub fn survey(project: &Project, config: &InjectConfig) -> Vec<Item> {
    let mut items = Vec::new();

    items.extend(crate::inject::setup_items::survey(project, config));

    items.extend(commands::survey(project));
    items.extend(skills::others::survey(project));
    items.extend(agents::survey(project));

    items.extend(crate::hooks::list::survey(project));

    items.extend(crate::mcp::setup::survey(project));

    items.extend(crate::permission::lists::survey(project));
    crate::guard::verification::add_to_survey(project, &mut items);

    items
}
