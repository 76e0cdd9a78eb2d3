//! The `whenNeeded` message: the files that the model lacks, those that no longer apply, and what it must do again.

use super::{
    Decision, frame,
    situation::{Delivery, DeliveryAction, Trigger},
    touches::Held,
};
use crate::rules::{config::InjectMode, sources::Source};
use std::collections::{BTreeSet, HashSet};

/// A message's text without its outer frame, and the records of it for the session log.
#[derive(Default)]
pub struct Update {
    pub text: String,
    pub files: Vec<Delivery>,
}

impl Update {
    pub fn add(&mut self, text: &str, record: Delivery) {
        self.text.push_str(text);
        self.files.push(record);
    }
}

impl Decision<'_> {
    pub(super) fn update(&self) -> Update {
        let mut update = Update::default();
        let outdated = self.outdated_copies();
        for copy in &outdated {
            let record = self.record(&copy.path, DeliveryAction::Withdrawn, &copy.trigger);
            update.add(&frame::withdrawal(&copy.path), record);
        }
        self.add_files(&mut update, &outdated);
        self.add_index(&mut update);

        let changed = self.changed_without_their_rules();
        if !changed.is_empty() {
            update.text.push_str(&frame::already_changed(&changed));
        }
        let mut held_writes = Vec::new();
        for held in &self.touches.held {
            match held {
                Held::Write(path) => held_writes.push(path.clone()),
                Held::Script(script) => update.text.push_str(&frame::not_run(script)),
            }
        }
        if !held_writes.is_empty() {
            update.text.push_str(&frame::not_written(&held_writes));
        }
        update
    }

    pub(super) fn record(&self, path: &str, action: DeliveryAction, trigger: &Trigger) -> Delivery {
        Delivery::new(path, action, self.inputs.situation.turn, trigger.clone())
    }

    fn add_index(&self, update: &mut Update) {
        let record = |action| Delivery { is_index: true, ..self.record(frame::INDEX_PATH, action, &Trigger::Always) };
        match (&self.selection.index, self.delivered.index()) {
            (Some(index), Some(copy)) if copy.digest.as_ref() == Some(&index.body.digest) => {}
            (Some(index), _) => {
                let (digest, listed) = (Some(index.body.digest.clone()), index.gated.clone());
                let text = [frame::INDEX_OPEN, &index.body.content, frame::INDEX_CLOSE].concat();
                update.add(&text, Delivery { digest, listed, ..record(DeliveryAction::Sent) });
            }
            (None, Some(_)) if self.sources().any(Source::is_failure_to_look) => {}
            (None, Some(_)) => update.add(frame::INDEX_WITHDRAWAL, record(DeliveryAction::Withdrawn)),
            (None, None) => {}
        }
    }

    /// The files that the agent changed before it had a rule that this message brings for them.
    fn changed_without_their_rules(&self) -> Vec<String> {
        let due = self.selection.due(InjectMode::WhenNeeded);
        let new_rules = due.filter(|due| !due.changed.is_empty() && self.delivered.copy(&due.source.path).is_none());
        let touches: BTreeSet<usize> = new_rules.flat_map(|due| due.changed).copied().collect();
        touches.into_iter().map(|index| self.touches.list[index].path.to_string_lossy().into_owned()).collect()
    }

    /// The copies of files that are no longer due, unless the same text is due from another file.
    fn outdated_copies(&self) -> Vec<&Delivery> {
        if self.delivered.copies().next().is_none() {
            return Vec::new();
        }
        let appended = || self.selection.due(InjectMode::WhenNeeded).chain(self.selection.due(InjectMode::EveryRound));
        let paths: HashSet<&str> = appended().map(|due| due.source.path.as_str()).collect();
        let mut outdated: Vec<_> = self.delivered.copies().filter(|copy| !paths.contains(copy.path.as_str())).collect();
        if outdated.is_empty() {
            return outdated;
        }
        self.spare_unseen(&mut outdated);
        let block = self.inputs.situation.history.block.iter().flatten().map(|file| &file.digest);
        let by_dsh = self.inputs.loaded_by_dsh().iter().map(|file| &file.digest);
        let texts: HashSet<&String> =
            appended().map(|due| &due.content.body.digest).chain(block).chain(by_dsh).collect();
        let stands_in = |copy: &Delivery| copy.digest.as_ref().is_some_and(|digest| texts.contains(digest));
        outdated.retain(|copy| !stands_in(copy) || self.delivered.is_orphan(&copy.path));
        outdated
    }

    /// A failure to look never withdraws a file.
    fn spare_unseen(&self, outdated: &mut Vec<&Delivery>) {
        let failed: Vec<&Source> = self.sources().filter(|source| source.is_failure_to_look()).collect();
        let count = outdated.len();
        outdated.retain(|copy| !failed.iter().any(|source| source.hides(&copy.path)));
        if outdated.len() < count {
            // A file that is still there, and that nothing leads to now, may be an import of one that we cannot read.
            let known: HashSet<&str> = self.sources().map(|source| source.path.as_str()).collect();
            let is_gone = |path: &str| self.inputs.locator.locate(path.as_ref()).is_err();
            outdated.retain(|copy| known.contains(copy.path.as_str()) || is_gone(&copy.path));
        }
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.selection.choices.iter().map(|choice| choice.source)
    }
}
