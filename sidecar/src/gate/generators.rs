//! `changedBy`: the calls that may change a rule's read-only files.

use super::{chat::Chat, predict::Prediction};
use crate::{
    call::Call,
    guard::{Guard, Guards, Violation},
};
use std::path::PathBuf;

fn runs_generator(call: &Call, guard: &Guard) -> bool {
    call.script.commands.iter().any(|command| guard.exemptions.is_generator(command))
}

/// For a ticket's `approved`: each rule whose generator the call runs, with a path that stands for every file.
pub fn approved(call: &Call, guards: &[&Guard]) -> Vec<(PathBuf, PathBuf)> {
    let guards = guards.iter().filter(|guard| runs_generator(call, guard));
    guards.map(|guard| (guard.rule().to_owned(), PathBuf::new())).collect()
}

impl Chat<'_> {
    /// Takes out the violations in files that only a generator's own redirections and arguments write.
    pub fn spare_generated(&self, call: &Call, all: &Guards, guards: &[&Guard], violations: &mut Vec<Violation>) {
        for guard in guards.iter().filter(|guard| runs_generator(call, guard)) {
            let by_hand = Prediction::of_writes(guard.exemptions.writes_by_hand(&call.script), &self.view, all);
            violations.retain(|violation| {
                let path = violation.offence.path().filter(|_| std::ptr::eq(violation.guard, *guard));
                path.is_none_or(|path| by_hand.files.iter().any(|(real, file)| real == path || file.spelled == path))
            });
        }
    }
}
