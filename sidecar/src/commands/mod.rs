//! Slash commands: prompts that are kept in files and sent by name. See docs/commands.md.
//!
//! `folders` finds the files and decides which one each name stands for. `file` reads one, `template` and
//! `placeholders` know each tool's syntax, and `expand` turns a command and its arguments into the prompt.
//! `skills` reads and expands a skill with the same code.

mod arguments;
pub mod catalog;
pub mod conduct;
pub mod edit;
mod effect;
pub mod expand;
pub mod file;
pub mod folders;
pub mod inserts;
mod mentions;
mod placeholders;
mod template;
pub mod typed;

pub use folders::survey;

use crate::project::{Location, Project};
use schemars::JsonSchema;
use serde::Deserialize;

/// Where commands are looked for.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CommandPlace {
    #[serde(flatten)]
    location: Location,
    /// The names of dsh's and other plugins' commands.
    taken: Vec<String>,
}

impl CommandPlace {
    /// Runs `work` on the command files as they are now.
    fn read<T>(&self, work: impl FnOnce(&Project, &[folders::FoundFolder]) -> T) -> T {
        self.location.open(|project| work(project, &folders::read(project, &self.taken)))
    }
}
