//! What the keys of Claude Code's settings do in a chat, and why the others do nothing. See docs/settings.md.
//!
//! `project::settings` reads the files. Hooks, permissions and MCP servers are their own features' to apply.

pub mod excludes;
mod keys;
pub mod plan_mode;
pub mod prompt;

pub use keys::survey;
