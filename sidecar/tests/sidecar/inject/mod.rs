#[cfg(unix)]
mod boundary;
mod calls;
pub mod chat;
mod command_line;
mod delivery;
mod files;
mod folders;
mod framing;
mod headers;
mod imports;
mod isolation;
mod near_copies;
mod reports;
mod reuse;
mod sections;
mod session;
mod triggers;
mod used_project;
