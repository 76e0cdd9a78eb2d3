//! The points of a session at which hooks run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum HookEvent {
    SessionStart,
    UserPromptSubmit,
    PreToolUse,
    PermissionRequest,
    PostToolUse,
    PostToolUseFailure,
    Notification,
    SubagentStart,
    SubagentStop,
    Stop,
    PreCompact,
    PostCompact,
    SessionEnd,
}

/// What an event's matcher is compared with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "HookSubject")]
pub enum Subject {
    Nothing,
    Tool,
    AgentType,
    OneOf(&'static [&'static str]),
}

/// dsh does not say why a session closes.
pub const END_REASON: &str = "other";

impl HookEvent {
    pub const ALL: [Self; 13] = [
        Self::SessionStart,
        Self::UserPromptSubmit,
        Self::PreToolUse,
        Self::PermissionRequest,
        Self::PostToolUse,
        Self::PostToolUseFailure,
        Self::Notification,
        Self::SubagentStart,
        Self::SubagentStop,
        Self::Stop,
        Self::PreCompact,
        Self::PostCompact,
        Self::SessionEnd,
    ];

    pub fn named(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|event| event.to_string().eq_ignore_ascii_case(key.trim()))
    }

    pub fn subject(self) -> Subject {
        match self {
            Self::UserPromptSubmit | Self::Stop => Subject::Nothing,
            Self::PreToolUse | Self::PermissionRequest | Self::PostToolUse | Self::PostToolUseFailure => Subject::Tool,
            Self::SubagentStart | Self::SubagentStop => Subject::AgentType,
            Self::SessionStart => Subject::OneOf(&["startup", "resume", "compact", "fork"]),
            Self::Notification => Subject::OneOf(&["permission_prompt", "elicitation_dialog", "idle_prompt"]),
            Self::PreCompact | Self::PostCompact => Subject::OneOf(&["manual", "auto"]),
            Self::SessionEnd => Subject::OneOf(&[END_REASON]),
        }
    }

    /// Whether a hook's objection changes what happens next.
    pub fn takes_objections(self) -> bool {
        matches!(self.subject(), Subject::Tool | Subject::Nothing) || self == Self::SubagentStop
    }

    pub fn runs_in_subagents(self) -> bool {
        matches!(self.subject(), Subject::Tool | Subject::AgentType)
    }
}

impl fmt::Display for HookEvent {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}
