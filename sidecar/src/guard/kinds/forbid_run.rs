//! `forbidRun`: a command, by its words and flags, that may not run.

use super::GuardKind;
use crate::{pattern::words::CommandPattern, shell::Command};

#[derive(Debug)]
pub struct ForbidRun(CommandPattern);

impl ForbidRun {
    pub fn new(pattern: &str) -> Option<Self> {
        CommandPattern::new(pattern).ok().map(Self)
    }
}

impl GuardKind for ForbidRun {
    fn forbids_command(&self, command: &Command) -> bool {
        // Teams forbid a bare `pytest` to enforce `uv run pytest`.
        command.fits(&self.0) && !(command.is_behind_runner && self.0.words.is_empty())
    }
}
