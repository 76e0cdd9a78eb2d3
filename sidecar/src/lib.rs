//! Every decision and every text of dsh-prompt-file-injector. See docs/architecture.md.

pub mod agents;
pub mod call;
pub mod check;
pub mod cli;
pub mod commands;
pub mod commit;
pub mod draft;
pub mod dsh;
pub mod envs;
pub mod failure;
pub mod files;
pub mod gate;
pub mod git;
pub mod guard;
pub mod hooks;
pub mod inject;
pub mod instructions;
pub mod layout;
pub mod library_errors;
pub mod mcp;
pub mod message;
pub mod other_agents;
pub mod pattern;
pub mod permission;
pub mod process;
pub mod project;
pub mod recipes;
pub mod replay;
pub mod rpc;
pub mod rulebook;
pub mod rules;
pub mod secrets;
pub mod settings;
pub mod setup;
pub mod shell;
pub mod skills;
pub mod stats;
pub mod syntax;
pub mod tokens;

/// How often Stop hooks and rule guards, together, may make one turn go on after the model has finished.
pub const MAX_CONTINUATIONS: u32 = 3;

/// The shim refuses a sidecar whose version is not its own.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
