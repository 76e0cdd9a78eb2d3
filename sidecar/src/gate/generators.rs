//! `changedBy`: the calls that may change a rule's read-only files.

use super::{chat::Chat, predict::Prediction};
use crate::{
    call::Call,
    guard::{Guard, Guards, Offence, Violation},
};
use std::path::PathBuf;

pub fn runs_generator(call: &Call, guard: &Guard) -> bool {
    call.script.commands.iter().any(|command| guard.exemptions.is_generator(command))
}

/// The rules whose generators the call runs.
pub fn rules_run_by(call: &Call, guards: &[&Guard]) -> Vec<PathBuf> {
    guards.iter().filter(|guard| runs_generator(call, guard)).map(|guard| guard.rule().to_owned()).collect()
}

impl Chat<'_> {
    /// Takes out the violations in files that only a generator's own redirections and arguments write.
    pub fn spare_generated(&self, call: &Call, all: &Guards, guards: &[&Guard], violations: &mut Vec<Violation>) {
        for guard in guards.iter().filter(|guard| runs_generator(call, guard)) {
            let by_hand = Prediction::of_writes(guard.exemptions.writes_by_hand(&call.script), &self.view, all);
            violations.retain(|violation| {
                let path = violation.offence.path().filter(|_| {
                    std::ptr::eq(violation.guard, *guard) && matches!(violation.offence, Offence::ReadOnly { .. })
                });
                path.is_none_or(|path| by_hand.files.iter().any(|(real, file)| real == path || file.spelled == path))
            });
        }
    }
}
