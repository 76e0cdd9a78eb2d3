//! One session under one config: what the model would have, and what that would have cost.

use crate::{
    failure::Result,
    files::disk::Disk,
    inject::{
        Decision, Injector,
        config::{InjectConfig, InjectMode},
        explain::InjectFile,
        frame,
        situation::{DeliveryAction, ObservedCall, SessionFacts, Situation, Trigger},
        step::{InjectFrame, InjectMessage},
    },
    tokens,
};
use serde::Serialize;
use std::collections::{HashSet, VecDeque};

/// One model request, as a log or a recording tells it.
#[derive(Default)]
pub struct Step {
    pub facts: SessionFacts,
    pub turn: u64,
    pub number: u64,
    pub starts_turn: bool,
    pub prompts: Vec<String>,
    pub calls: Vec<ObservedCall>,
    /// Where in the log our messages would stand.
    pub position: u64,
    /// Where they really stood, which is exact about a compaction that ends among them.
    pub real_positions: Vec<(InjectFrame, u64)>,
    /// Of the visible history without our texts. A recording does not know it.
    pub conversation_tokens: u64,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionTally {
    pub id: String,
    /// The steps that got a file or lost one.
    pub timeline: Vec<Moment>,
    /// For each step, the estimated size of its request.
    pub context_tokens: Vec<u64>,
    /// The part of `context_tokens` that is ours, summed over the steps.
    #[serde(skip)]
    pub carried_tokens: u64,
    #[serde(skip)]
    pub appended_tokens: u64,
}

#[derive(Serialize)]
pub struct Moment {
    pub turn: u64,
    pub step: u64,
    pub files: Vec<SentFile>,
    pub withdrawn: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub texts: Vec<String>,
}

#[derive(PartialEq, Serialize)]
pub struct SentFile {
    pub path: String,
    pub mode: InjectMode,
    pub trigger: Option<Trigger>,
    pub bytes: u64,
    pub tokens: u64,
}

pub struct Chat {
    situation: Situation,
    /// Of each of the history's deliveries.
    positions: Vec<u64>,
    /// The position and tokens of each message of ours that the model sees.
    visible: VecDeque<(u64, u64)>,
    visible_tokens: u64,
    keeps_texts: bool,
    pub tally: SessionTally,
}

impl Chat {
    pub fn new(config: InjectConfig, id: String, keeps_texts: bool) -> Self {
        Self {
            situation: Situation { config, ..Situation::default() },
            positions: Vec::new(),
            visible: VecDeque::new(),
            visible_tokens: 0,
            keeps_texts,
            tally: SessionTally { id, ..SessionTally::default() },
        }
    }

    pub fn step(&mut self, injector: &Injector, disk: &dyn Disk, step: &Step) -> Result<()> {
        let situation = &mut self.situation;
        let mut moment = Moment { turn: step.turn, step: step.number, files: vec![], withdrawn: vec![], texts: vec![] };
        (situation.session, situation.turn, situation.starts_turn) = (step.facts.clone(), step.turn, step.starts_turn);
        if situation.history.block.is_none() {
            let read = |decision: &Decision| (decision.system_block(), sent(decision, InjectMode::System, |_| true));
            let (block, files) = injector.decide(disk, situation, read)?;
            situation.history.block = Some(frame::read_block(block.as_deref().unwrap_or_default()));
            self.visible_tokens += block.as_deref().map_or(0, tokens::estimate);
            moment.files = files;
            moment.texts.extend(block.filter(|_| self.keeps_texts));
        }
        (situation.prompts, situation.calls) = (step.prompts.clone(), step.calls.clone());
        let answer = injector.decide(disk, situation, |decision| {
            let answer = decision.step();
            moment.files.extend(answer.messages.iter().flat_map(|message| files_of(decision, message)));
            answer
        })?;
        situation.history.heard.extend(answer.heard);
        for message in answer.messages {
            let real = step.real_positions.iter().find(|(frame, _)| *frame == message.source.frame);
            let withdrawn = message.source.files.iter().filter(|file| file.action == DeliveryAction::Withdrawn);
            moment.withdrawn.extend(withdrawn.map(|file| file.path.clone()));
            moment.texts.extend(self.keeps_texts.then(|| message.text()));
            self.append(message, real.map_or(step.position, |&(_, position)| position));
        }
        self.tally.context_tokens.push(step.conversation_tokens + self.visible_tokens);
        self.tally.carried_tokens += self.visible_tokens;
        if !moment.files.is_empty() || !moment.withdrawn.is_empty() {
            self.tally.timeline.push(moment);
        }
        Ok(())
    }

    fn append(&mut self, message: InjectMessage, position: u64) {
        let tokens = tokens::estimate(&message.text());
        self.visible.push_back((position, tokens));
        self.visible_tokens += tokens;
        self.tally.appended_tokens += tokens;
        if message.source.files.is_empty() {
            return;
        }
        // A step needs only each path's newest `kept` record and its newest other one.
        let deliveries = &mut self.situation.history.deliveries;
        let all = self.positions.drain(..).zip(deliveries.drain(..));
        let all = all.chain(message.source.files.into_iter().map(|file| (position, file)));
        let mut seen = HashSet::new();
        let newest =
            all.rev().filter(|(_, file)| seen.insert((file.action == DeliveryAction::Kept, file.path.clone())));
        let newest: Vec<_> = newest.collect();
        (self.positions, *deliveries) = newest.into_iter().rev().unzip();
    }

    /// dsh always folds the oldest part of a history.
    pub fn compact_through(&mut self, position: u64) {
        while let Some(&(_, tokens)) = self.visible.front().filter(|(at, _)| *at <= position) {
            self.visible_tokens -= tokens;
            self.visible.pop_front();
        }
        let deliveries = self.situation.history.deliveries.iter_mut().zip(&self.positions);
        for (delivery, _) in deliveries.filter(|(_, at)| **at <= position) {
            delivery.removed_in_turn.get_or_insert(self.situation.turn);
        }
    }

    /// Only the log outlives a dsh process.
    pub fn resume(&mut self) {
        self.situation.history.heard.clear();
    }

    /// The steps so far were the parent's, and count there.
    pub fn fork(&mut self) {
        self.resume();
        self.tally = SessionTally { id: std::mem::take(&mut self.tally.id), ..SessionTally::default() };
    }
}

fn files_of(decision: &Decision, message: &InjectMessage) -> Vec<SentFile> {
    match message.source.frame {
        InjectFrame::Reminder => Vec::new(),
        InjectFrame::EveryRound => sent(decision, InjectMode::EveryRound, |_| true),
        InjectFrame::WhenNeeded => {
            let copies = message.source.files.iter().filter(|file| file.action == DeliveryAction::Sent);
            let paths: HashSet<&str> = copies.map(|file| file.path.as_str()).collect();
            sent(decision, InjectMode::WhenNeeded, |path| paths.contains(path))
        }
    }
}

fn sent(decision: &Decision, mode: InjectMode, is_sent: impl Fn(&str) -> bool) -> Vec<SentFile> {
    let copy = |InjectFile { path, mode, trigger, bytes, tokens, .. }| SentFile { path, mode, trigger, bytes, tokens };
    decision.due_files().filter(|file| file.mode == mode && is_sent(&file.path)).map(copy).collect()
}
