//! Which of the gathered files are due, and why the others are not.

mod budget;
mod checkouts;
mod duplicates;
mod index;

use super::{
    delivered::Delivered,
    frame,
    inputs::Inputs,
    situation::Trigger,
    touches::Touches,
    triggers::{self, Triggers},
};
use crate::rules::{
    config::InjectMode,
    reason::Reason,
    sources::{Content, Source},
};
use duplicates::{Original, Originals};
use index::Index;

pub struct SourceChoice<'a> {
    pub source: &'a Source,
    pub verdict: Verdict,
    /// A path or a command of this step falls under the rule.
    pub is_fired_now: bool,
    /// The indexes of this step's touched files that fall under the rule and that the agent has changed.
    changed: Vec<usize>,
}

#[derive(Clone)]
pub enum Verdict {
    Due(Trigger),
    /// No trigger has fired. [`Selection::reason`] says what it waits for.
    Waiting,
    Not(Reason),
}

pub struct Selection<'a> {
    /// One for each source, in their order.
    pub choices: Vec<SourceChoice<'a>>,
    pub index: Option<Index>,
    /// The keywords and `@names` that a rule waited for and found in this step's prompts.
    pub heard: Vec<String>,
}

/// A file that is due, with what made it so.
pub struct Due<'a> {
    pub source: &'a Source,
    pub content: &'a Content,
    pub trigger: &'a Trigger,
    pub is_fired_now: bool,
    pub changed: &'a [usize],
}

impl Due<'_> {
    /// The file as the model reads it.
    pub fn framed(&self) -> String {
        [&frame::file_open(&self.source.path), self.content.body.content.as_str(), frame::FILE_CLOSE].concat()
    }
}

impl SourceChoice<'_> {
    pub fn due(&self) -> Option<Due<'_>> {
        let Verdict::Due(trigger) = &self.verdict else { return None };
        let content = self.source.content.as_deref()?;
        Some(Due { source: self.source, content, trigger, is_fired_now: self.is_fired_now, changed: &self.changed })
    }
}

impl Selection<'_> {
    pub fn due(&self, mode: InjectMode) -> impl Iterator<Item = Due<'_>> {
        self.choices.iter().filter(move |choice| choice.source.mode == mode).filter_map(SourceChoice::due)
    }

    /// `None` for a file that is due.
    pub fn reason(&self, inputs: &Inputs, choice: &SourceChoice) -> Option<Reason> {
        match (&choice.verdict, choice.source.importer) {
            (Verdict::Due(_), _) => None,
            (Verdict::Not(reason), _) => Some(reason.clone()),
            (Verdict::Waiting, Some(importer)) => {
                let mut root = self.choices[importer].source;
                while let Some(importer) = root.importer {
                    root = self.choices[importer].source;
                }
                Some(triggers::waiting(inputs, root))
            }
            (Verdict::Waiting, None) => Some(triggers::waiting(inputs, choice.source)),
        }
    }
}

pub fn select<'a>(inputs: &Inputs, sources: &'a [Source], touches: &Touches, delivered: &Delivered) -> Selection<'a> {
    let triggers = Triggers::new(inputs, sources.iter(), touches);
    let mut choices: Vec<SourceChoice> =
        sources.iter().map(|source| judge(inputs, &triggers, delivered, source)).collect();
    checkouts::keep_one_checkout(inputs, &mut choices, &touches.list, delivered);
    follow_importers(&mut choices);

    let cap = inputs.situation.config.max_total_bytes;
    for mode in [InjectMode::System, InjectMode::EveryRound] {
        duplicates::refuse(inputs, &mut choices, mode, Originals::new(), delivered);
        budget::refuse_overflow(&mut choices, mode, cap, delivered);
    }
    let sent_anyway = sent_anyway(inputs, &choices);
    duplicates::refuse(inputs, &mut choices, InjectMode::WhenNeeded, sent_anyway, delivered);
    let left = budget::refuse_overflow(&mut choices, InjectMode::WhenNeeded, cap, delivered);

    let index = index::make_index(&mut choices, &triggers, delivered, left, cap);
    Selection { choices, index, heard: triggers.heard.into_inner().into_iter().collect() }
}

/// The due files of one mode, each with its index in `choices`.
fn due_in<'a>(
    choices: &[SourceChoice<'a>],
    mode: InjectMode,
) -> impl Iterator<Item = (usize, &'a Source, &'a Content)> {
    let is_due = move |choice: &SourceChoice| choice.source.mode == mode && matches!(choice.verdict, Verdict::Due(_));
    let due = choices.iter().enumerate().filter(move |(_, choice)| is_due(choice));
    due.filter_map(|(index, choice)| Some((index, choice.source, choice.source.content.as_deref()?)))
}

/// The texts that the model gets in every turn or in its system block.
fn sent_anyway<'a>(inputs: &'a Inputs, choices: &[SourceChoice<'a>]) -> Originals<'a> {
    let digests = |mode| due_in(choices, mode).map(|(index, _, content)| (content.body.digest.as_str(), index));
    let mut originals: Originals =
        digests(InjectMode::EveryRound).map(|(digest, index)| (digest, Original::Choice(index))).collect();
    match &inputs.situation.history.block {
        Some(files) => originals.extend(files.iter().map(|file| (file.digest.as_str(), Original::SystemBlock))),
        None => originals.extend(digests(InjectMode::System).map(|(digest, _)| (digest, Original::SystemBlock))),
    }
    originals
}

/// The verdict on one file, before it is compared with the others.
fn judge<'a>(inputs: &Inputs, triggers: &Triggers, delivered: &Delivered, source: &'a Source) -> SourceChoice<'a> {
    let situation = inputs.situation;
    let choice = |verdict| SourceChoice { source, verdict, is_fired_now: false, changed: Vec::new() };
    if let Some(reason) = &source.refusal {
        return choice(Verdict::Not(reason.clone()));
    }
    let appended = source.mode != InjectMode::System;
    if situation.session.is_prompt_owned() && !(appended && situation.config.every_round_in_minimal) {
        return choice(Verdict::Not(Reason::PromptOwned { appended }));
    }
    if source.importer.is_some() {
        return choice(Verdict::Waiting);
    }
    if !source.is_triggered() {
        return choice(Verdict::Due(Trigger::Always));
    }
    let fired = triggers.fire(source);
    let is_fired_now = fired.by_call.is_some();
    let earlier = delivered.trigger(&source.path);
    let lasting = earlier.filter(|trigger| trigger.lasts()).cloned().or(fired.by_word);
    let broken = situation.broken_rules.contains(&source.path).then_some(Trigger::Guard);
    let trigger = lasting.or(fired.by_call).or(broken).or_else(|| earlier.cloned());
    SourceChoice {
        source,
        verdict: trigger.map_or(Verdict::Waiting, Verdict::Due),
        is_fired_now,
        changed: fired.changed,
    }
}

/// An imported file shares the verdict of the file that imports it, which comes earlier in the list.
fn follow_importers(choices: &mut [SourceChoice]) {
    for index in 0..choices.len() {
        if let (Some(importer), Verdict::Waiting) = (choices[index].source.importer, &choices[index].verdict) {
            let importer = &choices[importer];
            let (verdict, changed) = (importer.verdict.clone(), importer.changed.clone());
            choices[index] = SourceChoice { source: choices[index].source, verdict, changed, ..*importer };
        }
    }
}
