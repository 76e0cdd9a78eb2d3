//! Every method, one file a feature.

mod commands;
mod commit;
mod envs;
mod hooks;
mod inject;
mod instructions;
mod mcp;
mod sidecar;
mod skills;

use super::Table;

pub fn table() -> Table {
    let mut table = Table::default();
    sidecar::register(&mut table);
    commit::register(&mut table);
    inject::register(&mut table);
    envs::register(&mut table);
    commands::register(&mut table);
    hooks::register(&mut table);
    mcp::register(&mut table);
    skills::register(&mut table);
    instructions::register(&mut table);
    table.add_discovery();
    table
}
