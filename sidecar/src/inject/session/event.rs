//! What can happen in a session, as far as the injector cares.

use crate::{
    dsh::instructions::InstructionChange,
    inject::situation::{Delivery, ObservedCall},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf};

/// A position is the number of an event in dsh's session log.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[schemars(rename = "InjectEvent")]
pub enum SessionEvent {
    /// A turn started.
    Turn { turn: u64 },
    /// The session moved to another folder.
    Folder { cwd: PathBuf },
    /// The user wrote this.
    Prompt { text: String },
    /// A tool call succeeded, or we held it.
    Call { call: ObservedCall },
    /// A look at the disk showed that these files have changed.
    FilesChanged {
        paths: Vec<PathBuf>,
        /// Someone other than this session's agent may have changed them.
        #[serde(default)]
        is_uncertain: bool,
    },
    /// The agent broke a guard of this rule file, so it needs the rule's text.
    RuleBroken { rule: String },
    /// The system prompt holds this block. An empty text means that it has none.
    SystemBlock { text: String },
    /// dsh logged a message of ours, or one that has our notes.
    Message {
        position: u64,
        #[serde(default)]
        files: Vec<Delivery>,
        #[serde(default)]
        notes: Notes,
        /// It is ours, so a step of this turn has been answered, and the every-turn files are not due again.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        serves_turn: bool,
    },
    /// dsh logged a message with instruction files, such as AGENTS.md.
    Instructions { position: u64, changes: Vec<InstructionChange> },
    /// dsh took these messages from the model, usually in a compaction.
    Removed {
        positions: Vec<u64>,
        /// The last message that a compaction reached. Only a replay under another config reads it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        compacted_through: Option<u64>,
    },
}

/// What must survive a restart but is no delivery. Stored in the log, in the `source` of one message of its step.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[schemars(rename = "InjectNotes")]
pub struct Notes {
    /// The keywords and `@names` that a rule waited for and a prompt contained.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub heard: Vec<String>,
    /// The keys of the notices that the user gets only once in a session.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub told: Vec<String>,
    /// The files and scripts whose calls were held before this step, each with its count of held steps in this turn.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub held: BTreeMap<String, u32>,
    /// The sidecar was down when the system block was needed, so the shim must ask for it again.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub missed_block: bool,
}

impl Notes {
    pub fn is_empty(&self) -> bool {
        self.heard.is_empty() && self.told.is_empty() && self.held.is_empty() && !self.missed_block
    }
}
