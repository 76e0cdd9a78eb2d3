//! One session under one config: what the model would have, and what that would have cost.

use super::step::Step;
use crate::{
    failure::Result,
    files::disk::Disk,
    inject::{
        Decision, Injector,
        explain::InjectFile,
        session::{Notes, SessionEvent, SessionState, Surroundings},
        situation::{DeliveryAction, Trigger},
        step::{InjectFrame, InjectMessage},
    },
    rules::config::{InjectConfig, InjectMode},
    tokens,
};
use serde::Serialize;
use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionTally {
    pub id: String,
    /// The steps that got a file or lost one.
    pub timeline: Vec<TimelineEntry>,
    /// For each step, the estimated size of its request.
    pub context_tokens: Vec<u64>,
    /// The part of `context_tokens` that is ours, summed over the steps.
    #[serde(skip)]
    pub carried_tokens: u64,
    #[serde(skip)]
    pub appended_tokens: u64,
}

#[derive(Serialize)]
pub struct TimelineEntry {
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

pub struct SimulatedSession {
    config: Arc<InjectConfig>,
    state: SessionState,
    /// The turn and the number of the last step.
    last_step: (u64, u64),
    /// The position and tokens of each message of ours that the model sees.
    visible: VecDeque<(u64, u64)>,
    visible_tokens: u64,
    keeps_texts: bool,
    pub tally: SessionTally,
}

impl SimulatedSession {
    pub fn new(config: Arc<InjectConfig>, id: String, keeps_texts: bool) -> Self {
        Self {
            config,
            state: SessionState::default(),
            last_step: (0, 0),
            visible: VecDeque::new(),
            visible_tokens: 0,
            keeps_texts,
            tally: SessionTally { id, ..SessionTally::default() },
        }
    }

    /// Takes an event of the real session. What the injector really sent there is replaced by what it sends here.
    pub fn apply(&mut self, event: &SessionEvent) {
        match event {
            SessionEvent::Removed { compacted_through: Some(position), .. } => self.compact_through(*position),
            SessionEvent::Removed { .. } | SessionEvent::Message { .. } | SessionEvent::SystemBlock { .. } => {}
            _ => self.state.apply(event.clone()),
        }
    }

    pub fn step(&mut self, injector: &Injector, disk: &dyn Disk, step: &Step) -> Result<()> {
        let number = if self.last_step.0 == step.turn { self.last_step.1 + 1 } else { 1 };
        self.last_step = (step.turn, number);
        let mut entry =
            TimelineEntry { turn: step.turn, step: number, files: vec![], withdrawn: vec![], texts: vec![] };
        let config = self.config.clone();
        let around = Surroundings { injector, disk, config: &config, facts: &step.facts };

        self.state.apply(SessionEvent::Turn { turn: step.turn });
        if self.state.history.block.is_none() {
            let (block, files) =
                self.state.system_block(around, |decision| sent(decision, InjectMode::System, |_| true))?;
            self.visible_tokens += tokens::estimate(&block);
            entry.files = files;
            if self.keeps_texts && !block.is_empty() {
                entry.texts.push(block);
            }
        }
        for text in &step.prompts {
            self.state.apply(SessionEvent::Prompt { text: text.clone() });
        }
        let answer = self.state.step(around, Vec::new(), |decision, answer| {
            entry.files.extend(answer.messages.iter().flat_map(|message| files_of(decision, message)));
        })?;
        for message in answer.messages {
            let real = step.real_positions.iter().find(|(frame, _)| *frame == message.source.frame);
            let withdrawn = message.source.files.iter().filter(|file| file.action == DeliveryAction::Withdrawn);
            entry.withdrawn.extend(withdrawn.map(|file| file.path.clone()));
            if self.keeps_texts {
                entry.texts.push(message.text());
            }
            self.append(message, real.map_or(step.position, |&(_, position)| position));
        }
        self.tally.context_tokens.push(step.conversation_tokens + self.visible_tokens);
        self.tally.carried_tokens += self.visible_tokens;
        if !entry.files.is_empty() || !entry.withdrawn.is_empty() {
            self.tally.timeline.push(entry);
        }
        Ok(())
    }

    fn append(&mut self, message: InjectMessage, position: u64) {
        let tokens = tokens::estimate(&message.text());
        self.visible.push_back((position, tokens));
        self.visible_tokens += tokens;
        self.tally.appended_tokens += tokens;
        let files = message.source.files;
        self.state.apply(SessionEvent::Message { position, files, notes: Notes::default(), serves_turn: false });
    }

    /// A compaction always takes the oldest part of the history.
    fn compact_through(&mut self, last: u64) {
        let mut positions = Vec::new();
        while let Some(&(position, tokens)) = self.visible.front().filter(|(position, _)| *position <= last) {
            self.visible.pop_front();
            self.visible_tokens -= tokens;
            positions.push(position);
        }
        self.state.apply(SessionEvent::Removed { positions, compacted_through: Some(last) });
    }

    /// The steps so far were the parent's, and count there.
    pub fn fork(&mut self) {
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
