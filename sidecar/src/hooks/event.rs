//! The six events, and what a hook reads on stdin for each.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{fmt, path::PathBuf};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum HookEvent {
    SessionStart,
    UserPromptSubmit,
    PreToolUse,
    PostToolUse,
    Stop,
    SessionEnd,
}

impl HookEvent {
    pub const ALL: [Self; 6] =
        [Self::SessionStart, Self::UserPromptSubmit, Self::PreToolUse, Self::PostToolUse, Self::Stop, Self::SessionEnd];

    pub fn named(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|event| event.to_string().eq_ignore_ascii_case(key.trim()))
    }

    /// Only these run in subagents.
    pub fn is_about_a_tool(self) -> bool {
        matches!(self, Self::PreToolUse | Self::PostToolUse)
    }

    pub fn has_matcher(self) -> bool {
        !matches!(self, Self::UserPromptSubmit | Self::Stop)
    }

    /// All that its matcher can meet, where that is a closed list.
    pub fn subjects(self) -> Option<&'static [&'static str]> {
        match self {
            Self::SessionStart => Some(&["startup", "resume", "compact"]),
            Self::SessionEnd => Some(&[END_REASON]),
            _ => None,
        }
    }
}

impl fmt::Display for HookEvent {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

/// What happened.
#[derive(Debug, Deserialize, JsonSchema)]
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
    },
    PostToolUse {
        call: HookToolCall,
        response: String,
    },
    Stop {
        /// How often hooks have made this turn go on.
        continuations: u32,
        last_message: String,
    },
    SessionEnd,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct HookToolCall {
    pub id: String,
    pub name: String,
    pub input: Value,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookSession {
    pub id: String,
    /// Where the session is now.
    pub cwd: PathBuf,
    /// Where it started.
    pub project_dir: PathBuf,
    #[serde(default)]
    pub transcript_path: String,
    #[serde(default)]
    pub is_subagent: bool,
}

/// dsh does not say why a session closes.
const END_REASON: &str = "other";

impl HookOccasion {
    pub fn event(&self) -> HookEvent {
        match self {
            Self::SessionStart { .. } => HookEvent::SessionStart,
            Self::UserPromptSubmit { .. } => HookEvent::UserPromptSubmit,
            Self::PreToolUse { .. } => HookEvent::PreToolUse,
            Self::PostToolUse { .. } => HookEvent::PostToolUse,
            Self::Stop { .. } => HookEvent::Stop,
            Self::SessionEnd => HookEvent::SessionEnd,
        }
    }

    /// What a matcher is held against.
    pub fn subject(&self) -> &str {
        match self {
            Self::SessionStart { source } => source,
            Self::PreToolUse { call } | Self::PostToolUse { call, .. } => &call.name,
            Self::SessionEnd => END_REASON,
            Self::UserPromptSubmit { .. } | Self::Stop { .. } => "",
        }
    }

    /// One line of JSON. `tool_name` is the tool as the hook's matcher spells it.
    pub fn input(&self, session: &HookSession, tool_name: &str) -> String {
        let mut input = json!({
            "session_id": session.id,
            "transcript_path": session.transcript_path,
            "cwd": session.cwd.to_string_lossy(),
            "hook_event_name": self.event(),
        });
        if let Self::PreToolUse { call } | Self::PostToolUse { call, .. } = self {
            input["tool_name"] = json!(tool_name);
            input["tool_input"] = call.input.clone();
            input["tool_use_id"] = json!(call.id);
        }
        match self {
            Self::SessionStart { source } => input["source"] = json!(source),
            Self::UserPromptSubmit { prompt } => input["prompt"] = json!(prompt),
            Self::PreToolUse { .. } => {}
            Self::PostToolUse { response, .. } => input["tool_response"] = json!(response),
            Self::Stop { continuations, last_message } => {
                input["stop_hook_active"] = json!(*continuations > 0);
                input["last_assistant_message"] = json!(last_message);
            }
            Self::SessionEnd => input["reason"] = json!(END_REASON),
        }
        format!("{input}\n")
    }

    /// Made-up data for a test run. `subject` is the tool or source to pretend.
    pub fn sample(event: HookEvent, subject: &str) -> Self {
        let input = match subject.to_ascii_lowercase().as_str() {
            "bash" | "pwsh" => json!({ "command": "echo hello", "description": "Print a greeting" }),
            "read" => json!({ "file_path": "example.txt" }),
            "write" => json!({ "file_path": "example.txt", "content": "hello\n" }),
            "edit" => json!({ "file_path": "example.txt", "old_string": "hello", "new_string": "goodbye" }),
            "glob" | "grep" => json!({ "pattern": "example" }),
            _ => json!({}),
        };
        let call = HookToolCall { id: "test-call".into(), name: subject.into(), input };
        match event {
            HookEvent::SessionStart => Self::SessionStart { source: subject.into() },
            HookEvent::UserPromptSubmit => Self::UserPromptSubmit { prompt: "This is a test prompt.".into() },
            HookEvent::PreToolUse => Self::PreToolUse { call },
            HookEvent::PostToolUse => Self::PostToolUse { call, response: "hello\n".into() },
            HookEvent::Stop => Self::Stop { continuations: 0, last_message: "This is a test answer.".into() },
            HookEvent::SessionEnd => Self::SessionEnd,
        }
    }
}
