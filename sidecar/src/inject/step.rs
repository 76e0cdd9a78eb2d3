//! The messages of one step, and the system block.

use super::{
    Decision,
    frame::{self, Frame},
    nested_instructions::InstructionsMessage,
    session::{Notes, watch::Level},
    situation::{Delivery, DeliveryAction},
    touches::MAX_NAMED_PATHS,
    update::Update,
};
use crate::{
    call::tools::{self, Effect},
    files::disk::Text,
    message,
    message::Message,
    rules::{
        config::{InjectMode, Reminder},
        sources,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};

/// The `source.kind` and `source.version` of our messages, as stored in session logs.
pub const SOURCE_KIND: &str = "prompt-file-injector";
pub const SOURCE_VERSION: u32 = 1;
/// The key by which a session log remembers the notice about `warnTokens`.
const SIZE_WARNING: &str = "warnTokens";

#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InjectStepResult {
    /// To go before the step's own messages, in this order.
    pub messages: Vec<InjectMessage>,
    /// Nested instruction files, in a message of dsh's own kind, to go before `messages`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<InstructionsMessage>,
    /// To add to `history.heard` from now on.
    pub heard: Vec<String>,
    /// The tools whose calls may be held until the next step.
    pub guarded_tools: Vec<&'static str>,
    /// For the user.
    pub notices: Vec<Message>,
    /// To add to `history.told` from now on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub told: Vec<String>,
    #[serde(skip)]
    pub(super) watching: Level,
    #[serde(skip)]
    pub(super) held: BTreeMap<String, u32>,
}

impl InjectStepResult {
    pub fn notes(&self) -> Notes {
        Notes { heard: self.heard.clone(), told: self.told.clone(), held: self.held.clone(), missed_block: false }
    }
}

struct Notice {
    text: Message,
    /// With a key, the user gets the notice once in a session, even across restarts.
    once: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct InjectMessage {
    /// The message's text is these, joined with nothing.
    pub parts: Vec<TextPart>,
    pub source: InjectSource,
    /// Of the whole text, which is then worth keeping too. If `knownTexts` named it, `parts` is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    digest: Option<String>,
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
    /// For `whenNeeded` only, because later steps depend on what it held.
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
        let source = InjectSource { kind: SOURCE_KIND.into(), version: SOURCE_VERSION, frame, files };
        Self { parts, source, digest: None }
    }

    /// Most turns repeat the last every-turn message exactly, and then its digest is all that the caller needs.
    pub(super) fn shorten_if_known(&mut self, known_texts: &[String]) {
        if self.source.frame != InjectFrame::EveryRound {
            return;
        }
        let outline: String =
            self.parts.iter().filter_map(|part| part.digest.as_deref().or(part.text.as_deref())).collect();
        let digest = crate::files::text::digest(outline);
        if known_texts.contains(&digest) {
            self.parts.clear();
        }
        self.digest = Some(digest);
    }

    /// The whole text, provided that the request had no `knownTexts`.
    pub fn text(&self) -> String {
        self.parts.iter().filter_map(|part| part.text.as_deref()).collect()
    }
}

fn words(text: impl Into<String>) -> TextPart {
    TextPart { text: Some(text.into()), digest: None }
}

fn framed(frame: &Frame, inner: String) -> Option<String> {
    (!inner.is_empty()).then(|| [frame.open, &inner, frame.close].concat())
}

impl Decision<'_> {
    pub fn system_block(&self) -> Option<String> {
        framed(&frame::SYSTEM, self.selection.due(InjectMode::System).map(|due| due.framed()).collect())
    }

    pub fn step(&self) -> InjectStepResult {
        let situation = self.inputs.situation;
        let every_round = if situation.starts_turn { self.every_round() } else { None };
        let watching = self.watch_level();
        let mut result = InjectStepResult {
            messages: [every_round, self.when_needed(), self.reminder()].into_iter().flatten().collect(),
            instructions: self.instructions_message(),
            heard: self.selection.heard.clone(),
            guarded_tools: if watching == Level::Holds { tools::with_effect(&[Effect::Writes]) } else { Vec::new() },
            watching,
            ..InjectStepResult::default()
        };
        for Notice { text, once } in self.notices() {
            if !once.as_ref().is_some_and(|key| situation.history.told.contains(key)) {
                result.notices.push(text);
                result.told.extend(once);
            }
        }
        result
    }

    /// What the user should know about this step.
    fn notices(&self) -> Vec<Notice> {
        let mut notices = Vec::new();
        for text in self.skipped_files() {
            notices.push(Notice { once: Some(crate::files::text::digest(text.english())), text });
        }
        if self.touches.is_cut_short && self.may_fire_on_a_call() {
            let text = message!(
                "Only the first {MAX_NAMED_PATHS} paths of that prompt or command were matched against rules.",
                "该提示或命令中只有前 {MAX_NAMED_PATHS} 个路径与规则做了匹配。"
            );
            notices.push(Notice { text, once: None });
        }
        if !self.inputs.situation.history.told.iter().any(|key| key == SIZE_WARNING) {
            notices.extend(self.size_warning().map(|text| Notice { text, once: Some(SIZE_WARNING.into()) }));
        }
        for text in sources::failures_to_look(self.sources()) {
            notices.push(Notice { once: Some(crate::files::text::digest(text.english())), text });
        }
        notices
    }

    pub(super) fn watch_level(&self) -> Level {
        let situation = self.inputs.situation;
        let can_append = !situation.session.is_prompt_owned() || situation.config.every_round_in_minimal;
        if !can_append || !self.may_fire_on_a_call() {
            Level::Paths
        } else if situation.config.hold_writes {
            Level::Holds
        } else {
            Level::Texts
        }
    }

    /// Whether some rule waits for a trigger, or a path could lead to a rule folder that we have not seen yet.
    fn may_fire_on_a_call(&self) -> bool {
        let mut sources = self.selection.choices.iter().map(|choice| choice.source);
        self.inputs.situation.config.project_rules
            || sources.any(|source| source.is_triggered() || source.origin.is_sought)
            || self.inputs.project().own_choices().is_some_and(|own| own.used || !own.folders.is_empty())
    }

    fn every_round(&self) -> Option<InjectMessage> {
        let known: HashSet<&String> = self.inputs.situation.known_texts.iter().collect();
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

    /// The same message as one text.
    pub(super) fn every_round_text(&self) -> Option<String> {
        framed(&frame::TURN, self.selection.due(InjectMode::EveryRound).map(|due| due.framed()).collect())
    }

    pub(super) fn when_needed(&self) -> Option<InjectMessage> {
        let Update { text, files } = self.update();
        let brings_text = files.iter().any(|file| file.action == DeliveryAction::Sent);
        framed(if brings_text { &frame::UPDATE } else { &frame::NOTE }, text)
            .map(|text| InjectMessage::new(InjectFrame::WhenNeeded, vec![words(text)], files))
    }

    pub(super) fn reminder(&self) -> Option<InjectMessage> {
        let situation = self.inputs.situation;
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
