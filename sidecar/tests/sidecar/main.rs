//! One test binary, because each further one would link the whole crate again.

mod commands;
mod commands_edit;
mod file_edits;
#[cfg(unix)]
mod hooks;
mod hooks_edit;
mod rpc;
mod support;
