//! One test binary, because each further one would link the whole crate again.

#[cfg(unix)]
mod check;
mod chinese;
mod commands;
mod commands_edit;
mod commands_syntax;
#[cfg(unix)]
mod commit_cards;
#[cfg(unix)]
mod commit_execute;
#[cfg(unix)]
mod commit_locking;
#[cfg(unix)]
mod commit_plan;
#[cfg(unix)]
mod commit_property;
#[cfg(unix)]
mod commit_support;
#[cfg(unix)]
mod doctor;
mod envs;
mod file_edits;
#[cfg(unix)]
mod guard;
mod guard_keys;
#[cfg(unix)]
mod hooks;
mod hooks_edit;
mod inject;
mod instructions;
mod keywords_and_paths;
mod lexers;
#[cfg(target_os = "linux")]
mod limits;
mod mcp;
mod other_tools;
mod patterns;
mod printed_reports;
mod project;
#[cfg(unix)]
mod released;
mod replay;
mod rpc;
mod samples;
mod secrets;
mod shell;
mod skills;
mod stats;
mod support;
mod tokens;
