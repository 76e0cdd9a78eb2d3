//! The messages of one step, and the system block.

use super::{
    Decision,
    config::{InjectMode, Reminder},
    frame::{self, Frame},
    select::Due,
    situation::{Delivery, DeliveryAction, ObservedCall, Trigger},
    touches::MAX_NAMED_PATHS,
};
use crate::files::disk::Text;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// Of our messages' `source`, as stored in session logs.
pub const SOURCE_KIND: &str = "prompt-file-injector";
pub const SOURCE_VERSION: u32 = 1;

#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InjectStepResult {
    /// To go before the step's own messages, in this order.
    pub messages: Vec<InjectMessage>,
    /// To add to `history.heard` from now on.
    pub heard: Vec<String>,
    /// The tools whose calls `inject/hold` must see until the next step.
    pub guarded_tools: Vec<&'static str>,
    /// For the user.
    pub notices: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct InjectMessage {
    /// The message's text is these, joined with nothing.
    pub parts: Vec<TextPart>,
    pub source: InjectSource,
}

/// With a `digest`, the text is worth keeping for `knownTexts`; it is left out when it was named there.
#[derive(Debug, Serialize, JsonSchema)]
pub struct TextPart {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct InjectSource {
    pub kind: String,
    pub version: u32,
    pub frame: InjectFrame,
    /// For `whenNeeded` only, where the next step depends on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<Delivery>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum InjectFrame {
    EveryRound,
    WhenNeeded,
    Reminder,
}

impl InjectMessage {
    fn new(frame: InjectFrame, parts: Vec<TextPart>, files: Vec<Delivery>) -> Self {
        Self { parts, source: InjectSource { kind: SOURCE_KIND.into(), version: SOURCE_VERSION, frame, files } }
    }

    /// Whole where the request knew no texts.
    pub fn text(&self) -> String {
        self.parts.iter().filter_map(|part| part.text.as_deref()).collect()
    }
}

fn words(text: impl Into<String>) -> TextPart {
    TextPart { text: Some(text.into()), digest: None }
}

fn framed_file(due: &Due) -> String {
    [&frame::file_open(&due.source.path), due.content.body.content.as_str(), frame::FILE_CLOSE].concat()
}

fn framed(frame: &Frame, inner: String) -> Option<String> {
    (!inner.is_empty()).then(|| [frame.open, &inner, frame.close].concat())
}

impl Decision<'_> {
    pub fn system_block(&self) -> Option<String> {
        framed(&frame::SYSTEM, self.selection.due(InjectMode::System).map(|due| framed_file(&due)).collect())
    }

    pub fn step(&self) -> InjectStepResult {
        let situation = self.scene.situation;
        let config = &situation.config;
        let every_round = situation.starts_turn.then(|| self.every_round()).flatten();
        let can_append = !situation.session.is_prompt_owned() || config.every_round_in_minimal;
        let may_hold = config.hold_writes && can_append && self.may_fire_on_a_path();
        let cut_short =
            format!("Only the first {MAX_NAMED_PATHS} paths of that prompt or command were matched against rules.");
        InjectStepResult {
            messages: [every_round, self.when_needed(), self.reminder()].into_iter().flatten().collect(),
            heard: self.selection.heard.clone(),
            guarded_tools: if may_hold { ObservedCall::WRITING_TOOLS.into() } else { Vec::new() },
            notices: (self.touches.is_cut_short && self.may_fire_on_a_path())
                .then_some(cut_short)
                .into_iter()
                .collect(),
        }
    }

    fn may_fire_on_a_path(&self) -> bool {
        let config = &self.scene.situation.config;
        config.project_rules
            || self
                .selection
                .choices
                .iter()
                .any(|choice| choice.source.is_triggered() || choice.source.origin.is_sought)
    }

    fn every_round(&self) -> Option<InjectMessage> {
        let known: HashSet<&String> = self.scene.situation.known_texts.iter().collect();
        let (mut parts, mut before) = (Vec::new(), frame::TURN.open);
        for due in self.selection.due(InjectMode::EveryRound) {
            let Text { content, digest } = &*due.content.body;
            parts.push(words([before, &frame::file_open(&due.source.path)].concat()));
            parts.push(TextPart {
                text: (!known.contains(digest)).then(|| content.clone()),
                digest: Some(digest.clone()),
            });
            before = frame::FILE_CLOSE;
        }
        parts.push(words([before, frame::TURN.close].concat()));
        (parts.len() > 1).then(|| InjectMessage::new(InjectFrame::EveryRound, parts, Vec::new()))
    }

    fn when_needed(&self) -> Option<InjectMessage> {
        let turn = self.scene.situation.turn;
        let (mut text, mut files) = (String::new(), Vec::new());
        let record = |path: &str, action, trigger: &Trigger| Delivery {
            path: path.into(),
            action,
            turn,
            trigger: trigger.clone(),
            digest: None,
            listed: Vec::new(),
            removed_in_turn: None,
        };
        let sent = |path, body: &Text, trigger| Delivery {
            digest: Some(body.digest.clone()),
            ..record(path, DeliveryAction::Sent, trigger)
        };
        let current_copy =
            |path, body: &Text| self.memory.copy(path).filter(|copy| copy.digest.as_ref() == Some(&body.digest));

        for copy in self.outdated_copies() {
            text.push_str(&frame::withdrawal(&copy.path));
            files.push(record(&copy.path, DeliveryAction::Withdrawn, &copy.trigger));
        }
        for due in self.selection.due(InjectMode::WhenNeeded) {
            let (path, body) = (due.source.path.as_str(), &due.content.body);
            let is_recent = |copy: &Delivery| {
                due.source.origin.resend_after_turns.is_none_or(|turns| turn < copy.turn + u64::from(turns))
            };
            if !current_copy(path, body).is_some_and(is_recent) {
                text.push_str(&framed_file(&due));
                files.push(sent(path, body, due.trigger));
            } else if due.trigger.lasts()
                && due.source.importer.is_none()
                && !self.memory.trigger(path).is_some_and(Trigger::lasts)
            {
                // Only a message can record this in the history.
                text.push_str(&frame::kept(path));
                files.push(record(path, DeliveryAction::Kept, due.trigger));
            }
        }
        if let Some(index) =
            self.selection.index.as_ref().filter(|index| current_copy(frame::INDEX_PATH, &index.body).is_none())
        {
            text.extend([frame::INDEX_OPEN, &index.body.content, frame::INDEX_CLOSE]);
            files.push(Delivery {
                listed: index.gated.clone(),
                ..sent(frame::INDEX_PATH, &index.body, &Trigger::Always)
            });
        }
        if !self.touches.held.is_empty() {
            text.push_str(&frame::not_written(&self.touches.held));
        }
        framed(&frame::UPDATE, text).map(|text| InjectMessage::new(InjectFrame::WhenNeeded, vec![words(text)], files))
    }

    /// The copies whose file is no longer appended, and whose text no other file stands for.
    fn outdated_copies(&self) -> Vec<&Delivery> {
        if self.memory.copies().next().is_none() {
            return Vec::new();
        }
        let appended = || self.selection.due(InjectMode::WhenNeeded).chain(self.selection.due(InjectMode::EveryRound));
        let index = self.selection.index.as_ref().map(|_| frame::INDEX_PATH);
        let paths: HashSet<&str> = appended().map(|due| due.source.path.as_str()).chain(index).collect();
        let block = self.scene.situation.history.block.iter().flatten().map(|file| &file.digest);
        let by_dsh = self.scene.loaded_by_dsh().iter().map(|file| &file.digest);
        let texts: HashSet<&String> =
            appended().map(|due| &due.content.body.digest).chain(block).chain(by_dsh).collect();
        let stands = |copy: &Delivery| {
            paths.contains(copy.path.as_str()) || copy.digest.as_ref().is_some_and(|digest| texts.contains(digest))
        };
        self.memory.copies().filter(|copy| !stands(copy)).collect()
    }

    fn reminder(&self) -> Option<InjectMessage> {
        let situation = self.scene.situation;
        let has_block = match &situation.history.block {
            Some(files) => !files.is_empty() && !situation.session.is_prompt_owned(),
            None => self.selection.due(InjectMode::System).next().is_some(),
        };
        let is_time = match situation.config.reminder {
            Reminder::Off => false,
            Reminder::Turn => situation.starts_turn,
            Reminder::Step => true,
        };
        (has_block && is_time)
            .then(|| InjectMessage::new(InjectFrame::Reminder, vec![words(frame::REMINDER)], Vec::new()))
    }
}
