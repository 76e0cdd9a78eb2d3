//! `changedBy`: the calls that may change a rule's read-only files.

use super::{chat::Chat, predict::Prediction};
use crate::{
    call::Call,
    files::{
        disk::{self, Disk, LiveDisk, Node},
        locate::{Located, Locator},
    },
    guard::{Guard, Guards, MAX_FILE_BYTES, Offence, Violation},
    shell::Command,
};
use std::path::PathBuf;

pub fn runs_generator(call: &Call, guard: &Guard) -> bool {
    call.script.commands.iter().any(|command| guard.exemptions.is_generator(command))
}

impl Chat<'_> {
    /// The rules whose files the call may change, because it runs their generators.
    pub fn rules_run_by(&self, call: &Call, prediction: &Prediction, guards: &[&Guard]) -> Vec<PathBuf> {
        let commands = || call.script.commands.iter();
        let is_run = |guard: &&&Guard| {
            commands().any(|command| guard.exemptions.is_generator_itself(command))
                || (runs_generator(call, guard)
                    && !commands().any(|command| self.is_editor_behind_runner(command, prediction, guard)))
        };
        guards.iter().filter(is_run).map(|guard| guard.rule().to_owned()).collect()
    }

    /// Tells `uv run python edit_lock.py` from `uv run pytest`: its words, its input or its script name a guarded file.
    fn is_editor_behind_runner(&self, command: &Command, prediction: &Prediction, guard: &Guard) -> bool {
        if !command.is_behind_runner || command.runs_others || command.writes_only_what_it_names() {
            return false;
        }
        let places = guard.named_places();
        let names_file =
            |text: &str| places.iter().filter_map(|place| place.file_name()?.to_str()).any(|name| text.contains(name));
        let in_script = |path: PathBuf| match prediction.text_after(&path) {
            Some(text) => names_file(&text),
            // A recording gets the answer, and not the script.
            None => disk::consult(self.view.locator.disk, &format!("{path:?} names {places:?}"), || {
                let disk = LiveDisk::default();
                let Ok(Located { real, node: Node::File(stamp), .. }) = Locator::new(&disk).locate(&path) else {
                    return false;
                };
                disk.read(&real, stamp, MAX_FILE_BYTES).is_ok_and(|text| names_file(&text.content))
            }),
        };
        command.words.iter().map(String::as_str).chain(command.input.as_deref()).any(names_file)
            || command.executed_words().iter().filter_map(|word| command.resolve(word)).any(in_script)
    }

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
