//! Every method, one file a feature.

mod agents;
mod commands;
mod commit;
mod draft;
mod envs;
mod gate;
mod hooks;
mod inject;
mod instructions;
mod mcp;
mod project;
mod rules;
mod sidecar;
mod skills;

use super::Table;
use crate::replay::Recorder;
use std::sync::Arc;

pub fn table() -> Table {
    table_with(None, None)
}

/// `warning` is for the shim to tell the user.
pub fn table_with(recorder: Option<Recorder>, warning: Option<String>) -> Table {
    let mut table = Table::default();
    let recorder = recorder.map(Arc::new);
    inject::register(&mut table, recorder.clone());
    // The methods from here on are recorded by name alone, because their params may hold secrets.
    if let Some(recorder) = recorder {
        table.on_call = Arc::new(move |method| recorder.mention(method));
    }
    sidecar::register(&mut table, warning);
    commit::register(&mut table);
    draft::register(&mut table);
    envs::register(&mut table);
    commands::register(&mut table);
    gate::register(&mut table);
    hooks::register(&mut table);
    mcp::register(&mut table);
    skills::register(&mut table);
    agents::register(&mut table);
    instructions::register(&mut table);
    project::register(&mut table);
    rules::register(&mut table);
    table.add_discovery();
    table
}
