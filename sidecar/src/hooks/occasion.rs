//! What the shim tells us about one event, and about the session in which it happened.

use super::{
    event::{END_REASON, HookEvent},
    headers::HookRoles,
    transcript::HookLog,
};
use crate::{
    call::{Call, claude},
    files::{disk::LiveDisk, locate::Locator, paths},
    project::Location,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// An event with its data.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(tag = "event", rename_all_fields = "camelCase")]
pub enum HookOccasion {
    SessionStart {
        /// `startup`, `resume` or `compact`.
        source: String,
    },
    UserPromptSubmit {
        prompt: String,
    },
    PreToolUse {
        call: HookToolCall,
        /// The id of the hook whose `updatedInput` this call now has. The other hooks check it again.
        rewritten_by: Option<String>,
    },
    PermissionRequest {
        call: HookToolCall,
    },
    PostToolUse {
        call: HookToolCall,
        /// The result as the model reads it.
        response: String,
        /// The result as dsh's tool returned it.
        #[serde(default)]
        value: Value,
        duration_ms: Option<u64>,
    },
    PostToolUseFailure {
        call: HookToolCall,
        error: String,
        duration_ms: Option<u64>,
    },
    Notification {
        /// What the user is waited for.
        waiting_for: HookWait,
    },
    SubagentStart,
    SubagentStop {
        continuations: u32,
        last_message: String,
    },
    Stop {
        /// How often hooks and guards have made this turn go on.
        continuations: u32,
        last_message: String,
    },
    PreCompact {
        is_manual: bool,
    },
    PostCompact {
        is_manual: bool,
        summary: String,
    },
    SessionEnd,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum HookWait {
    Approval { tool: String },
    Answer { question: String },
    Prompt,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct HookToolCall {
    pub id: String,
    pub name: String,
    pub input: Value,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookSession {
    pub id: String,
    /// Where the session is now.
    pub cwd: PathBuf,
    /// Where it started.
    pub project_dir: PathBuf,
    /// What the transcripts of this session and its conversation lack. Only the plan reads them.
    #[serde(default)]
    pub logs: Vec<HookLog>,
    #[serde(default)]
    pub is_subagent: bool,
    #[serde(default)]
    pub is_fork: bool,
    #[serde(default)]
    pub has_full_access: bool,
    /// Of a subagent: the conversation that started it.
    pub main_id: Option<String>,
    /// The project whose hooks count, by default that of `projectDir`. A subagent has its conversation's.
    pub location: Option<Location>,
    #[serde(flatten)]
    pub roles: HookRoles,
    /// It is the subagent of a hook of the type `agent`, or works for one.
    #[serde(default)]
    pub is_judge: bool,
    /// The id of the user's last prompt.
    pub prompt_id: Option<String>,
    pub model: Option<String>,
}

impl HookSession {
    pub fn agent_type(&self) -> &str {
        self.roles.agent_type.as_deref().unwrap_or(claude::DEFAULT_AGENT_TYPE)
    }

    /// Its current folder, unless that has been deleted.
    pub fn folder(&self) -> &Path {
        if self.cwd.is_dir() { &self.cwd } else { &self.project_dir }
    }
}

impl HookOccasion {
    pub fn event(&self) -> HookEvent {
        match self {
            Self::SessionStart { .. } => HookEvent::SessionStart,
            Self::UserPromptSubmit { .. } => HookEvent::UserPromptSubmit,
            Self::PreToolUse { .. } => HookEvent::PreToolUse,
            Self::PermissionRequest { .. } => HookEvent::PermissionRequest,
            Self::PostToolUse { .. } => HookEvent::PostToolUse,
            Self::PostToolUseFailure { .. } => HookEvent::PostToolUseFailure,
            Self::Notification { .. } => HookEvent::Notification,
            Self::SubagentStart => HookEvent::SubagentStart,
            Self::SubagentStop { .. } => HookEvent::SubagentStop,
            Self::Stop { .. } => HookEvent::Stop,
            Self::PreCompact { .. } => HookEvent::PreCompact,
            Self::PostCompact { .. } => HookEvent::PostCompact,
            Self::SessionEnd => HookEvent::SessionEnd,
        }
    }

    /// A shell command that exits with an error is a failed call in Claude Code, and a successful one in dsh.
    pub fn claude_event(&self) -> HookEvent {
        match self {
            Self::PostToolUse { call, value, response, .. }
                if claude::is_failed_command(&call.name, &call.input, value, response) =>
            {
                HookEvent::PostToolUseFailure
            }
            _ => self.event(),
        }
    }

    pub fn call(&self) -> Option<&HookToolCall> {
        match self {
            Self::PreToolUse { call, .. }
            | Self::PermissionRequest { call }
            | Self::PostToolUse { call, .. }
            | Self::PostToolUseFailure { call, .. } => Some(call),
            _ => None,
        }
    }

    /// For a caller that has not parsed the call itself.
    pub fn parse_call(&self, session: &HookSession) -> Option<Call<'_>> {
        let HookToolCall { name, input, .. } = self.call()?;
        Some(Call::new(name, input, Some(&session.cwd), paths::home().as_deref(), &Locator::new(&LiveDisk::default())))
    }

    /// What a matcher is compared with.
    pub fn subject<'a>(&'a self, session: &'a HookSession) -> &'a str {
        match self {
            Self::SessionStart { source } if source == "startup" && session.is_fork => "fork",
            Self::SessionStart { source } => source,
            Self::Notification { waiting_for: HookWait::Approval { .. } } => "permission_prompt",
            Self::Notification { waiting_for: HookWait::Answer { .. } } => "elicitation_dialog",
            Self::Notification { waiting_for: HookWait::Prompt } => "idle_prompt",
            Self::SubagentStart | Self::SubagentStop { .. } => session.agent_type(),
            Self::PreCompact { is_manual } | Self::PostCompact { is_manual, .. } => {
                if *is_manual {
                    "manual"
                } else {
                    "auto"
                }
            }
            Self::SessionEnd => END_REASON,
            _ => self.call().map_or("", |call| &call.name),
        }
    }
}
