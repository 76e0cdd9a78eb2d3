//! `forbidCommands`: a regular expression that no simple command may match.

use super::GuardKind;
use crate::{
    pattern::{self, Regex},
    shell::Command,
};

#[derive(Debug)]
pub struct ForbidCommands(Regex);

impl ForbidCommands {
    pub fn new(pattern: &str) -> Option<Self> {
        pattern::regex(pattern).ok().map(Self)
    }
}

impl GuardKind for ForbidCommands {
    fn forbids_command(&self, command: &Command) -> bool {
        command.matches(|spelling| self.0.is_match(spelling))
    }
}
