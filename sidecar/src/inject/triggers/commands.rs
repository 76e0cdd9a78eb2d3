//! The key `commands`: a regular expression on each simple command of a shell call.

use super::{TriggerKind, Triggers};
use crate::{inject::situation::Trigger, pattern::Regex, rules::reason::Awaited};

/// How much of a command is stored as the cause of a delivery.
const MAX_STORED_CHARS: usize = 200;

pub struct Commands<'a>(pub &'a [Regex]);

impl TriggerKind for Commands<'_> {
    fn fire(&self, step: &Triggers) -> Option<Trigger> {
        let commands = &step.touches.commands;
        let command = self.0.iter().find_map(|pattern| commands.iter().rfind(|command| pattern.is_match(command)))?;
        Some(Trigger::Command(command.chars().take(MAX_STORED_CHARS).collect()))
    }

    fn describe(&self, awaited: &mut Awaited) {
        awaited.commands = self.0.iter().map(|pattern| pattern.as_str().to_owned()).collect();
    }
}
