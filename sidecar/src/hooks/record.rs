//! A hook that has run, and how the tab lists it.

use super::{
    HookText, clip, env_file,
    event::HookEvent,
    execute::{HookEnding, HookOutcome},
    job::HookSummary,
    occasion::{HookOccasion, HookSession},
    reply::{Reply, plain},
};
use crate::message::Message;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_RECORDED_BYTES: usize = 4 << 10;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookFinished {
    pub hook: HookSummary,
    pub outcome: HookOutcome,
    /// Milliseconds since 1970.
    pub started_at: u64,
    pub duration_ms: u64,
}

/// One run, as the tab lists it.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookRun {
    pub event: HookEvent,
    /// What the matcher was compared with, such as the tool; may be empty.
    pub subject: String,
    pub command: String,
    /// Milliseconds since 1970.
    pub started_at: u64,
    pub duration_ms: u64,
    pub status: HookRunStatus,
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub problems: Vec<Message>,
    /// `problems` in both languages.
    pub problem_texts: Vec<HookText>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum HookRunStatus {
    Passed,
    Blocked,
    Asked,
    Stopped,
    Failed,
    TimedOut,
    Cancelled,
    /// Only of a test: the matcher or `if` does not fit the input.
    NotMatched,
}

impl HookRun {
    pub(super) fn of(finished: &HookFinished, reply: &Reply, occasion: &HookOccasion, session: &HookSession) -> Self {
        let HookFinished { hook, outcome, started_at, duration_ms } = finished;
        let status = match outcome.ending {
            HookEnding::TimedOut => HookRunStatus::TimedOut,
            HookEnding::Cancelled => HookRunStatus::Cancelled,
            _ if reply.halt.is_some() => HookRunStatus::Stopped,
            _ if reply.block.is_some() => HookRunStatus::Blocked,
            _ if reply.ask.is_some() => HookRunStatus::Asked,
            _ if !reply.problems.is_empty() => HookRunStatus::Failed,
            _ => HookRunStatus::Passed,
        };
        Self {
            event: hook.event,
            subject: occasion.subject(session).to_owned(),
            command: hook.command.clone(),
            started_at: *started_at,
            duration_ms: *duration_ms,
            status,
            exit_code: outcome.code(),
            stdout: clip(&plain(&outcome.stdout), MAX_RECORDED_BYTES),
            stderr: clip(&plain(env_file::split(&outcome.stderr).0), MAX_RECORDED_BYTES),
            problems: reply.problems.clone(),
            problem_texts: reply.problems.iter().map(HookText::from).collect(),
        }
    }
}
