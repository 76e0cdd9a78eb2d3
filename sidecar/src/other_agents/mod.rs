//! A project's guards in Claude Code, Codex, Gemini CLI and Copilot CLI: the hook, and its installation.
//! See docs/team.md.
//!
//! ```text
//! stdin → decode (as a call of dsh's) → the gate, and `evasion` → reply → stdout
//! ```

mod decode;
mod evasion;
pub mod install;
mod judge;
mod launcher;
mod reply;
mod table;

pub use judge::answer;
pub use table::{AGENTS, Agent};
