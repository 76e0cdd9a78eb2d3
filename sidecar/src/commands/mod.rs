//! Slash commands from Markdown files. See docs/commands.md.

pub mod catalog;
pub mod edit;
mod expand;
mod file;
pub mod folders;
