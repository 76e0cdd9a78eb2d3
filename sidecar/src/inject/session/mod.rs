//! One session as a state machine. Live steps, replay and the tests all use it.
//!
//! [`SessionState::apply`] folds in what happened. The other methods answer what dsh asks: the system block, the
//! messages of a step, and whether a tool call must wait.

mod advance;
mod event;
mod ticket;
pub(super) mod watch;

pub use advance::{Ask, InjectAdvanceParams, advance, hold};
pub use event::{Notes, SessionEvent};
pub use watch::HELD_CODE;

use super::{
    Decision, Injector, frame,
    situation::{Activity, Delivery, InjectHistory, ObservedCall, Situation},
    step::InjectStepResult,
};
use crate::{
    call::Call,
    failure::Result,
    files::disk::Disk,
    rules::{SessionFacts, config::InjectConfig},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, HashSet},
    mem,
    path::PathBuf,
    sync::Arc,
};
use watch::Watch;

#[derive(Debug, Clone, Default)]
pub struct SessionState {
    /// What the model has been given. It seldom changes, so requests can refer to it by a ticket.
    pub history: Arc<InjectHistory>,
    pub progress: Progress,
}

/// The small part of the state, which changes at most steps. Callers store it without reading it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[schemars(rename = "InjectProgress")]
pub struct Progress {
    turn: u64,
    /// The last turn in which we answered a step.
    served_turn: u64,
    /// Where the session is now, if it has moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    folder: Option<PathBuf>,
    /// For each file or script, the number of this turn's steps in which a call was held for it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    held_steps: BTreeMap<String, u32>,
    /// What happened since the last step that we answered.
    #[serde(skip_serializing_if = "Activity::is_empty")]
    pending: Activity,
    /// The level of watching that the caller was last told.
    #[serde(skip_serializing_if = "Option::is_none")]
    watching: Option<watch::Level>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_guards: bool,
}

/// Everything outside the session that an answer depends on.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub injector: &'a Injector,
    pub disk: &'a dyn Disk,
    pub config: &'a Arc<InjectConfig>,
    pub facts: &'a SessionFacts,
}

impl SessionState {
    pub fn apply(&mut self, event: SessionEvent) {
        let progress = &mut self.progress;
        match event {
            SessionEvent::Turn { turn } if turn == progress.turn => {}
            SessionEvent::Turn { turn } => {
                progress.turn = turn;
                progress.held_steps.clear();
            }
            SessionEvent::Folder { cwd } => progress.folder = Some(cwd),
            SessionEvent::Prompt { text } => progress.pending.prompts.push(text),
            SessionEvent::Call { call } => {
                progress.pending.calls.push(ObservedCall { cwd: call.cwd.or(progress.folder.clone()), ..call })
            }
            SessionEvent::FilesChanged { paths, is_uncertain: false } => progress.pending.changed.extend(paths),
            SessionEvent::FilesChanged { paths, is_uncertain: true } => progress.pending.maybe_changed.extend(paths),
            SessionEvent::RuleBroken { rule } => progress.pending.broken_rules.push(rule),
            SessionEvent::SystemBlock { text } => self.history_mut().block = Some(frame::read_block(&text)),
            SessionEvent::Message { position, files, notes, serves_turn } => {
                if serves_turn {
                    progress.served_turn = progress.turn;
                }
                self.remember(&notes);
                if !files.is_empty() {
                    let placed = files.into_iter().map(|file| Delivery { position: Some(position), ..file });
                    self.history_mut().deliveries.extend(placed);
                }
            }
            SessionEvent::Instructions { position, changes } => {
                for change in changes {
                    if change.is_removal() {
                        self.history_mut().instructions.remove(&change.path);
                    } else {
                        self.history_mut().instructions.insert(change.path, position);
                    }
                }
            }
            SessionEvent::Removed { positions, .. } => self.remove(&positions.into_iter().collect()),
        }
    }

    /// The system block for the session's first request. From now on the model counts as having it.
    pub fn system_block<T>(&mut self, around: Surroundings, read: impl FnOnce(&Decision) -> T) -> Result<(String, T)> {
        self.history_mut().block = None;
        let situation = self.situation(around, Activity::default());
        let (block, seen) = around.injector.decide(around.disk, &situation, |decision| {
            (decision.system_block().unwrap_or_default(), read(decision))
        })?;
        self.apply(SessionEvent::SystemBlock { text: block.clone() });
        Ok((block, seen))
    }

    /// The messages for the next step. They count as delivered only when a `Message` event says that dsh logged them.
    ///
    /// `read` may look at the decision behind them.
    pub fn step(
        &mut self,
        around: Surroundings,
        known_texts: Vec<String>,
        read: impl FnOnce(&Decision, &InjectStepResult),
    ) -> Result<InjectStepResult> {
        self.forget_superseded();
        let pending = mem::take(&mut self.progress.pending);
        let situation = Situation { known_texts, ..self.situation(around, pending) };
        let step = around.injector.decide(around.disk, &situation, |decision| {
            let mut step = decision.step();
            for target in decision.held_targets() {
                let earlier_steps = self.progress.held_steps.get(&target).copied().unwrap_or(0);
                step.held.insert(target, earlier_steps + 1);
            }
            read(decision, &step);
            step
        })?;
        self.progress.served_turn = self.progress.turn;
        self.remember(&step.notes());
        Ok(step)
    }

    /// What to tell the model if this call must wait for a rule. `None` lets the call run.
    pub fn hold(&self, around: Surroundings, call: &Call) -> Result<Option<String>> {
        let situation = self.situation(around, Activity::default());
        let held_steps = |target: &str| self.progress.held_steps.get(target).copied().unwrap_or(0);
        around.injector.hold(around.disk, situation, call, held_steps)
    }

    /// Which calls the caller must report or ask about. A step says so too, so this is for a restart within a step.
    fn watch(&self, around: Surroundings) -> Result<Watch> {
        let situation = self.situation(around, Activity::default());
        around
            .injector
            .decide(around.disk, &situation, |decision| Watch::new(decision.watch_level(), decision.has_guards()))
    }

    /// The session as the first step of its next turn would find it, for reports.
    pub fn next_turn(&self, config: &Arc<InjectConfig>, facts: &SessionFacts) -> Situation {
        let situation = self.describe(config, facts, self.progress.pending.clone());
        Situation { turn: self.progress.turn + 1, starts_turn: true, ..situation }
    }

    fn situation(&self, around: Surroundings, activity: Activity) -> Situation {
        self.describe(around.config, around.facts, activity)
    }

    fn describe(&self, config: &Arc<InjectConfig>, facts: &SessionFacts, activity: Activity) -> Situation {
        let Progress { turn, served_turn, folder, .. } = &self.progress;
        let Activity { prompts, calls, changed, maybe_changed, broken_rules } = activity;
        Situation {
            config: config.clone(),
            session: SessionFacts { current_folder: folder.clone().or(facts.current_folder.clone()), ..facts.clone() },
            history: self.history.clone(),
            turn: *turn,
            starts_turn: served_turn != turn,
            prompts,
            calls,
            changed,
            maybe_changed,
            broken_rules,
            ..Situation::default()
        }
    }

    /// Call it only to make a change, because a changed history is sent back to the caller.
    fn history_mut(&mut self) -> &mut InjectHistory {
        Arc::make_mut(&mut self.history)
    }

    fn remember(&mut self, notes: &Notes) {
        self.progress.held_steps.extend(notes.held.clone());
        for word in &notes.heard {
            if !self.history.heard.contains(word) {
                self.history_mut().heard.push(word.clone());
            }
        }
        for key in &notes.told {
            if !self.history.told.contains(key) {
                self.history_mut().told.push(key.clone());
            }
        }
    }

    fn remove(&mut self, positions: &HashSet<u64>) {
        if self.history.instructions.values().any(|position| positions.contains(position)) {
            self.history_mut().instructions.retain(|_, position| !positions.contains(position));
        }
        let is_hit = |file: &Delivery| file.is_visible() && file.position.is_some_and(|at| positions.contains(&at));
        if !self.history.deliveries.iter().any(is_hit) {
            return;
        }
        let turn = self.progress.turn;
        for file in self.history_mut().deliveries.iter_mut().filter(|file| is_hit(file)) {
            file.removed_in_turn = Some(turn);
        }
    }

    /// Keeps the state from growing with the session. A decision needs only each file's newest record in each slot.
    fn forget_superseded(&mut self) {
        let mut seen = HashSet::new();
        let newest_first = self.history.deliveries.iter().rev();
        let needed: Vec<&Delivery> =
            newest_first.filter(|file| seen.insert((file.action.slot(), &file.path))).collect();
        if needed.len() < self.history.deliveries.len() {
            let needed = needed.into_iter().rev().cloned().collect();
            self.history_mut().deliveries = needed;
        }
    }
}
