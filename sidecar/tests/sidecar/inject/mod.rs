pub mod chat;
mod command_line;
mod delivery;
mod files;
mod folders;
mod framing;
mod headers;
mod imports;
mod triggers;
