//! What a request says about a session: its facts, what just happened in it, and what the model has been given.

use super::config::InjectConfig;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// Our section of the system prompt. It is always registered, so an assembly without it has an owner.
pub const SECTION_NAME: &str = "prompt-file-injector";

/// Everything that a decision depends on, apart from the disk. `{}` is a new session with no settings.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Situation {
    pub config: InjectConfig,
    pub session: SessionFacts,
    pub history: InjectHistory,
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
}

/// A missing fact is unknown, and a condition on it fails.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct SessionFacts {
    /// No decision reads it: it tells the sessions of a recording apart.
    pub id: Option<String>,
    /// The folder that the session started in.
    pub cwd: Option<PathBuf>,
    /// Where it is now, if it has moved.
    pub current_folder: Option<PathBuf>,
    pub workspace_id: Option<String>,
    pub preset: Option<String>,
    pub model: Option<String>,
    pub subagent: bool,
    /// The names of the system prompt's assembled sections. Missing: an ordinary prompt.
    pub sections: Option<Vec<String>>,
    /// The file names that dsh itself loads for this session. Missing: dsh's defaults and ours.
    pub instruction_names: Option<Vec<String>>,
}

impl SessionFacts {
    pub fn is_prompt_owned(&self) -> bool {
        self.sections.as_ref().is_some_and(|names| !names.iter().any(|name| name == SECTION_NAME))
    }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct InjectHistory {
    /// The files of the system block. Missing until the block is fixed; empty when it was fixed as none.
    pub block: Option<Vec<BlockFile>>,
    /// Oldest first. A step needs only each path's newest `kept` record and its newest other one.
    pub deliveries: Vec<Delivery>,
    /// The keywords and `@names` that earlier steps answered as heard.
    pub heard: Vec<String>,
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
    /// For the index: the rules that a trigger put into it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub listed: Vec<String>,
    /// Never stored: the caller adds it once a compaction has taken the message from the model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub removed_in_turn: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum DeliveryAction {
    Sent,
    Withdrawn,
    /// A file that a path had fired was then asked for by a word, and now stays for the session.
    Kept,
}

/// What made a file due.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", content = "value", rename_all = "camelCase")]
pub enum Trigger {
    Always,
    Path(String),
    Keyword(String),
    Mention(String),
}

impl Trigger {
    /// Whether the file stays due after a compaction removes it.
    pub fn lasts(&self) -> bool {
        matches!(self, Self::Keyword(_) | Self::Mention(_))
    }
}

impl std::fmt::Display for Trigger {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Always => write!(out, "always due"),
            Self::Path(path) => write!(out, "fired by {path}"),
            Self::Keyword(keyword) => write!(out, "fired by the keyword \"{keyword}\""),
            Self::Mention(name) => write!(out, "fired by @{name}"),
        }
    }
}

impl Delivery {
    pub fn is_visible(&self) -> bool {
        self.removed_in_turn.is_none()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ObservedCall {
    pub tool: String,
    pub arguments: CallArguments,
    /// The session's folder at the time of the call.
    pub cwd: Option<PathBuf>,
    /// We refused it, because the model lacked a rule.
    pub held: bool,
}

/// The arguments that can name a path, spelled as in dsh's tools.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CallArguments {
    pub file_path: Option<String>,
    pub path: Option<String>,
    pub command: Option<String>,
    pub workdir: Option<String>,
}

impl ObservedCall {
    pub const WRITING_TOOLS: [&str; 3] = ["write", "edit", "str_replace_editor"];

    /// The file that one of dsh's file tools reads or changes.
    pub fn file(&self) -> Option<&str> {
        match self.tool.as_str() {
            "read" | "read_image" | "write" | "edit" => self.arguments.file_path.as_deref(),
            "str_replace_editor" => self.arguments.path.as_deref(),
            _ => None,
        }
    }

    pub fn shell_command(&self) -> Option<&str> {
        self.arguments.command.as_deref().filter(|_| matches!(self.tool.as_str(), "bash" | "pwsh"))
    }

    pub fn writes(&self) -> bool {
        Self::WRITING_TOOLS.contains(&self.tool.as_str()) && self.arguments.command.as_deref() != Some("view")
    }
}
