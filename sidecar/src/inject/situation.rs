//! What a request says about a session: its facts, what just happened in it, and what the model has been given.

use super::{frame, session::SessionEvent};
use crate::{
    call::{Action, tools},
    message,
    message::Message,
    rules::SessionFacts,
    rules::config::InjectConfig,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

/// Everything that a decision depends on, apart from the disk. `{}` is a new session with no settings.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Situation {
    pub config: Arc<InjectConfig>,
    pub session: SessionFacts,
    pub history: Arc<InjectHistory>,
    /// Counted from 1.
    pub turn: u64,
    /// The turn's first step is not done yet.
    pub starts_turn: bool,
    /// The user's messages since the last step.
    pub prompts: Vec<String>,
    /// The tool calls since the last step that succeeded or that we held.
    pub calls: Vec<ObservedCall>,
    /// The digests of the texts that the caller has, which an answer need not repeat.
    pub known_texts: Vec<String>,
    /// The files that the agent has changed since the last step, as a look at the disk showed.
    pub changed: Vec<PathBuf>,
    /// Files that have changed since then, but perhaps not through the agent.
    pub maybe_changed: Vec<PathBuf>,
    /// The rule files whose guards the agent has broken since then.
    pub broken_rules: Vec<String>,
    /// For a report: the session's events from its start. With any, only `config` and `session` are read besides, and
    /// the situation is that of the next turn's first step.
    pub events: Vec<SessionEvent>,
}

/// What happened since the last step. [`Situation`] describes the fields.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[schemars(rename = "InjectActivity")]
pub struct Activity {
    pub prompts: Vec<String>,
    pub calls: Vec<ObservedCall>,
    pub changed: Vec<PathBuf>,
    pub maybe_changed: Vec<PathBuf>,
    pub broken_rules: Vec<String>,
}

impl Activity {
    pub fn is_empty(&self) -> bool {
        let Self { prompts, calls, changed, maybe_changed, broken_rules } = self;
        prompts.len() + calls.len() + changed.len() + maybe_changed.len() + broken_rules.len() == 0
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct InjectHistory {
    /// The files of the system block. Missing until the block is fixed; empty when it was fixed as none.
    pub block: Option<Vec<BlockFile>>,
    /// Oldest first. A step needs only each path's newest `kept`, `rescoped` and other record.
    pub deliveries: Vec<Delivery>,
    /// The keywords and `@names` that earlier steps answered as heard.
    pub heard: Vec<String>,
    /// The keys of the once-a-session notices that the user has had.
    pub told: Vec<String>,
    /// The instruction files that the model has from dsh, each with the position of its message in the log.
    pub instructions: BTreeMap<String, u64>,
    /// The number of the log's next event. Only a replay under another config reads it.
    pub position: Option<u64>,
    /// The number of the last message that a compaction has folded, for the same reader.
    pub compacted_through: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BlockFile {
    pub path: String,
    pub digest: String,
    pub bytes: u64,
    pub tokens: u64,
}

/// What one of our messages did about one file. Stored in the session log, in the message's `source.files`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    pub path: String,
    pub action: DeliveryAction,
    pub turn: u64,
    pub trigger: Trigger,
    /// Of the text that was sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// Only the difference from this other file was sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub like: Option<NearCopyOf>,
    /// A key for each place where the model was told that the text applies. None means everywhere.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scopes: Vec<String>,
    /// For the index: the rules that a trigger put into it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub listed: Vec<String>,
    /// The record is about the index of rules, and `path` is only a label.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_index: bool,
    /// Never stored: the number of the message's event in the log.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<u64>,
    /// Never stored: it is added once a compaction has taken the message from the model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub removed_in_turn: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum DeliveryAction {
    Sent,
    Withdrawn,
    /// A file that a path had fired was then asked for by a word, and now stays for the session.
    Kept,
    /// The model has the text, and was told anew where it applies.
    Rescoped,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NearCopyOf {
    pub path: String,
    pub digest: String,
    /// An estimate for the difference as it was sent.
    pub tokens: u64,
}

impl DeliveryAction {
    /// Of a file's records in one slot, only the newest matters.
    pub fn slot(self) -> Self {
        if self == Self::Withdrawn { Self::Sent } else { self }
    }
}

/// What made a file due.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", content = "value", rename_all = "camelCase")]
pub enum Trigger {
    Always,
    Path(String),
    Keyword(String),
    Mention(String),
    Command(String),
    /// The agent broke one of the rule's guards.
    Guard,
}

impl Trigger {
    /// Whether the file stays due after a compaction removes it.
    pub fn lasts(&self) -> bool {
        matches!(self, Self::Keyword(_) | Self::Mention(_))
    }

    pub fn message(&self) -> Message {
        match self {
            Self::Always => message!("always due", "始终发送"),
            Self::Path(path) => message!("fired by {path}", "由 {path} 触发"),
            Self::Keyword(keyword) => message!("fired by the keyword \"{keyword}\"", "由关键词“{keyword}”触发"),
            Self::Mention(name) => message!("fired by @{name}", "由 @{name} 触发"),
            Self::Command(command) => message!("fired by the command `{command}`", "由命令 `{command}` 触发"),
            Self::Guard => message!("fired by its guard", "由其守卫触发"),
        }
    }
}

impl std::fmt::Display for Trigger {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.message().fmt(out)
    }
}

impl Delivery {
    pub fn new(path: &str, action: DeliveryAction, turn: u64, trigger: Trigger) -> Self {
        Self {
            path: path.into(),
            action,
            turn,
            trigger,
            digest: None,
            like: None,
            scopes: Vec::new(),
            listed: Vec::new(),
            is_index: false,
            position: None,
            removed_in_turn: None,
        }
    }

    /// Older logs mark the index by its label alone.
    pub fn is_of_index(&self) -> bool {
        self.is_index || self.path == frame::INDEX_PATH
    }

    pub fn is_visible(&self) -> bool {
        self.removed_in_turn.is_none()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ObservedCall {
    pub tool: String,
    /// As dsh's tool takes them. Arguments that name no path, script or written text may be left out.
    pub arguments: Value,
    /// The session's folder at the time of the call.
    pub cwd: Option<PathBuf>,
    /// We refused it, because the model lacked a rule.
    pub held: bool,
}

impl ObservedCall {
    /// For a path that a person typed, in which `~` is their home.
    pub fn read(path: &str) -> Self {
        let path =
            &crate::files::paths::expand_home(path, crate::files::paths::home().as_deref()).display().to_string();
        Self { tool: tools::READ.into(), arguments: tools::read_arguments(path), ..Self::default() }
    }

    pub fn action(&self) -> Action<'_> {
        Action::of(&self.tool, &self.arguments)
    }
}
