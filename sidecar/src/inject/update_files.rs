//! The files in a `whenNeeded` message: each with where it applies, and whole or as a difference.

use super::{
    Decision, applies, frame,
    near_copies::{WholeText, WholeTexts},
    select::{Due, Verdict},
    situation::{Delivery, DeliveryAction, NearCopyOf, Trigger},
    update::Update,
};
use crate::{
    rules::{Activation, config::InjectMode, reason::Reason, sources::Source},
    tokens,
};
use std::collections::{HashMap, HashSet};

impl Decision<'_> {
    /// `withdrawn` are the copies that the same message takes back.
    pub(super) fn add_files(&self, update: &mut Update, withdrawn: &[&Delivery]) {
        let all_due: Vec<Due> = self.selection.due(InjectMode::WhenNeeded).collect();
        let replaced = self.replaced_paths(&all_due, withdrawn);
        // The difference from a text that this message replaces would mean nothing any more.
        let needs_whole = |path: &str| {
            let other = self.delivered.copy(path).and_then(|copy| copy.like.as_ref());
            self.delivered.is_orphan(path) || other.is_some_and(|other| replaced.contains(other.path.as_str()))
        };
        let duplicates = self.duplicates();
        let (mut whole_texts, mut has_legend) = (None, false);

        for due in &all_due {
            let path = due.source.path.as_str();
            let duplicates = duplicates.get(path).map_or(&[][..], Vec::as_slice);
            if let Some(copy) = self.current_copy(due).filter(|_| !needs_whole(path)) {
                self.add_notes(update, due, copy, duplicates);
                continue;
            }
            let scopes = self.scopes([due.source].iter().chain(duplicates).copied());
            let mut record = self.record(path, DeliveryAction::Sent, due.trigger);
            record.digest = Some(due.content.body.digest.clone());
            record.scopes = scopes.iter().map(|scope| applies::key_of(scope)).collect();

            let whole_texts = whole_texts.get_or_insert_with(|| self.whole_texts(&all_due));
            let mut framed = due.framed();
            let legend = if has_legend { "" } else { frame::NEAR_COPY_LEGEND };
            let difference =
                if needs_whole(path) { None } else { whole_texts.shortest_difference(path, &due.content.body.content) };
            match difference.filter(|(_, difference)| legend.len() + difference.len() < framed.len()) {
                Some((other, difference)) => {
                    let tokens = tokens::estimate(&difference);
                    record.like = Some(NearCopyOf { path: other.path.into(), digest: other.digest.into(), tokens });
                    update.text.push_str(legend);
                    (framed, has_legend) = (difference, true);
                }
                None => whole_texts.add(whole_text(due)),
            }
            if self.delivered.copy(path).is_some_and(|copy| copy.digest != record.digest) {
                update.text.push_str(frame::REPLACES);
            }
            if !scopes.is_empty() {
                update.text.push_str(&frame::only_for(&scopes));
            }
            update.add(&framed, record);
        }
    }

    /// What the model's copy of a due file costs in each request.
    pub(super) fn tokens_in_view(&self, due: &Due) -> u64 {
        let other = self.delivered.copy(&due.source.path).and_then(|copy| copy.like.as_ref());
        other.map_or_else(|| tokens::estimate(&due.framed()), |other| other.tokens)
    }

    /// The model's copy of a due file, unless the file has changed or it is time to send it again.
    fn current_copy(&self, due: &Due) -> Option<&Delivery> {
        let copy = self.delivered.copy(&due.source.path)?;
        let resend_after = due.source.origin.resend_after_turns;
        let is_old = resend_after.is_some_and(|turns| self.inputs.situation.turn >= copy.turn + u64::from(turns));
        (!is_old && copy.digest.as_ref() == Some(&due.content.body.digest)).then_some(copy)
    }

    /// The files whose copy stops counting with this step.
    fn replaced_paths<'p>(&'p self, all_due: &[Due<'p>], withdrawn: &[&'p Delivery]) -> HashSet<&'p str> {
        let is_replaced =
            |due: &Due| self.delivered.copy(&due.source.path).is_some() && self.current_copy(due).is_none();
        let every_round: Vec<Due> = self.selection.due(InjectMode::EveryRound).collect();
        let resent =
            all_due.iter().chain(&every_round).filter(|due| is_replaced(due)).map(|due| due.source.path.as_str());
        resent.chain(withdrawn.iter().map(|copy| copy.path.as_str())).collect()
    }

    /// The texts that the model has in full and will keep. We know one only while its file is unchanged.
    fn whole_texts<'t>(&'t self, all_due: &[Due<'t>]) -> WholeTexts<'t> {
        let mut texts = WholeTexts::default();
        let situation = self.inputs.situation;
        let block = situation.history.block.iter().flatten().filter(|_| !situation.session.is_prompt_owned());
        let in_block: HashSet<(&str, &str)> = block.map(|file| (file.path.as_str(), file.digest.as_str())).collect();
        for text in self.selection.due(InjectMode::System).map(|due| whole_text(&due)) {
            if in_block.contains(&(text.path, text.digest)) {
                texts.add(text);
            }
        }
        for due in all_due.iter().filter(|due| self.current_copy(due).is_some_and(|copy| copy.like.is_none())) {
            texts.add(whole_text(due));
        }
        texts
    }

    /// For each file that is sent, the others with the same text that are due as well.
    fn duplicates(&self) -> HashMap<&str, Vec<&Source>> {
        let mut duplicates: HashMap<&str, Vec<&Source>> = HashMap::new();
        for choice in &self.selection.choices {
            let source = choice.source;
            if let Verdict::Not(Reason::Duplicate { of }) = &choice.verdict
                && source.mode == InjectMode::WhenNeeded
                && source.activation() != Activation::Described
            {
                duplicates.entry(of).or_default().push(source);
            }
        }
        duplicates
    }

    /// Where a text applies that all of `sources` have. None means everywhere.
    fn scopes<'s>(&'s self, sources: impl Iterator<Item = &'s Source>) -> Vec<String> {
        let (mut scopes, mut seen) = (Vec::new(), HashSet::new());
        for source in sources {
            match self.scope_of(source) {
                Some(scope) if seen.insert(scope.clone()) => scopes.push(scope),
                Some(_) => {}
                None => return Vec::new(),
            }
        }
        scopes
    }

    fn scope_of(&self, source: &Source) -> Option<String> {
        applies::scope_of(self.inputs, source, |index| self.selection.choices[index].source)
    }

    /// What has changed about a file whose text the model has.
    fn add_notes(&self, update: &mut Update, due: &Due, copy: &Delivery, duplicates: &[&Source]) {
        let path = due.source.path.as_str();
        let did_last = self.delivered.trigger(path).is_some_and(Trigger::lasts);
        if due.trigger.lasts() && !did_last && due.source.importer.is_none() {
            update.add(&frame::kept(path), self.record(path, DeliveryAction::Kept, due.trigger));
        }

        let told = self.delivered.scopes(copy);
        if told.is_empty() {
            return;
        }
        let is_told =
            |source: &&Source| self.scope_of(source).is_some_and(|scope| told.contains(&applies::key_of(&scope)));
        let due_now = || [due.source].into_iter().chain(duplicates.iter().copied());
        if due_now().all(|source| is_told(&source)) {
            return;
        }
        // A rule with the same text that fired earlier is not due in this step, and still applies.
        let has_same_text = |source: &&Source| {
            source.content.as_ref().is_some_and(|content| content.body.digest == due.content.body.digest)
        };
        let scopes = self.scopes(due_now().chain(self.sources().filter(has_same_text).filter(is_told)));
        let mut record = self.record(path, DeliveryAction::Rescoped, due.trigger);
        record.scopes = scopes.iter().map(|scope| applies::key_of(scope)).collect();
        update.add(&frame::now_applies(path, &scopes), record);
    }
}

fn whole_text<'d>(due: &Due<'d>) -> WholeText<'d> {
    WholeText { path: &due.source.path, digest: &due.content.body.digest, body: &due.content.body.content }
}
