//! One hook of a file: what it runs, when, and what keeps it from running.

use super::{
    event::HookEvent,
    file::Format,
    matcher::Matcher,
    occasion::{HookOccasion, HookSession},
    shell::Shell,
};
use crate::{
    call::Call,
    files::{json::Object, paths},
    message::Message,
    permission::{self, Coverage},
    secrets,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// A hook as its file has it, with the keys that the editor does not show.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct HookKeys {
    pub own: Object,
    /// Its group's, without `matcher` and `hooks`.
    pub group: Object,
}

/// What becomes of a call when a PreToolUse hook cannot check it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum HookOnFailure {
    #[default]
    Ask,
    Allow,
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hook {
    /// Made from its content, so an edit of a hook that has changed since finds nothing.
    pub id: String,
    /// As the file spells it.
    pub event_key: String,
    /// Null when dsh has no such event.
    pub event: Option<HookEvent>,
    pub matcher: String,
    /// Its `if`: a permission rule such as `Bash(git *)`, or empty.
    pub condition: String,
    /// Null for a hook of another type.
    pub command: Option<String>,
    /// With these, `command` is a program and no shell is used.
    pub args: Option<Vec<String>>,
    /// In seconds.
    pub timeout: Option<f64>,
    pub enabled: bool,
    /// The session does not wait for it.
    pub is_async: bool,
    pub on_failure: HookOnFailure,
    /// Why it does not run.
    pub problem: Option<Message>,
    pub warnings: Vec<Message>,
    pub keys: HookKeys,
    #[serde(skip)]
    pub(super) parsed: Parsed,
}

/// The parts of a hook that no page shows.
#[derive(Debug, Clone, Default)]
pub(super) struct Parsed {
    pub format: Format,
    /// `None` when it is invalid, and likewise `condition`: the hook then counts as matching.
    pub matcher: Option<Matcher>,
    pub condition: Option<permission::Rule>,
    pub shell: Shell,
    pub wakes_model: bool,
    pub status_message: Option<String>,
    /// It says `"disabled": true`, which is not our spelling but leaves no doubt.
    pub is_meant_to_be_off: bool,
    /// The index of its group, and its own in there.
    pub place: (usize, usize),
}

impl Hook {
    pub(super) fn seconds(&self) -> f64 {
        self.timeout.unwrap_or_else(|| self.parsed.format.default_seconds(self.event))
    }

    /// `dsh-sidecar hook`, which would judge a call a second time.
    pub(super) fn is_for_other_agents(&self) -> bool {
        super::gate_hook::is_gate_hook(&self.command_line())
    }

    /// Whether a call must ask the user when this hook cannot check it.
    pub(super) fn is_guard(&self) -> bool {
        self.event == Some(HookEvent::PreToolUse)
            && self.on_failure == HookOnFailure::Ask
            && !self.is_async
            && !self.parsed.is_meant_to_be_off
    }

    /// When the matcher fits: the name by which the hook is told the event's subject.
    pub(super) fn matched_subject(&self, occasion: &HookOccasion, session: &HookSession) -> Option<String> {
        let matcher = self.parsed.matcher.as_ref().unwrap_or(&Matcher::Everything);
        if let Some(call) = occasion.call() {
            return matcher.tool_name_for(call);
        }
        let subject = occasion.subject(session);
        // In hooks.json, `startup` stands for every new session.
        let is_fork_in_own_file = subject == "fork" && self.parsed.format == Format::HooksJson;
        let mut subjects = [subject].into_iter().chain(is_fork_in_own_file.then_some("startup"));
        subjects.find(|subject| matcher.matches(subject)).map(str::to_owned)
    }

    /// A shell command that exits with an error is a failed call in Claude Code, and a finished one in dsh. So a
    /// PostToolUse hook that asks for the tool by dsh's name, as `subject` tells, gets that command too.
    pub(super) fn runs_at(&self, occasion: &HookOccasion, subject: &str) -> bool {
        let uses_dsh_name = occasion.call().is_some_and(|call| call.name == subject);
        self.event == Some(occasion.claude_event()) || (uses_dsh_name && self.event == Some(occasion.event()))
    }

    /// A command that cannot be parsed meets every condition, so that the hook gets to see it.
    /// A path pattern such as `/src/**` starts at `root`.
    pub(super) fn meets_condition(&self, call: Option<&Call>, session: &HookSession, root: &Path) -> bool {
        let (Some(rule), Some(call)) = (&self.parsed.condition, call) else { return true };
        let home = paths::home();
        let folders = permission::Folders { cwd: &session.cwd, root, home: home.as_deref() };
        rule.covers(call, &folders) != Coverage::No
    }

    /// Its command and arguments as one text.
    pub(super) fn command_line(&self) -> String {
        let mut line = self.command.clone().unwrap_or_else(|| "(no command)".into());
        for argument in self.args.iter().flatten() {
            line = format!("{line} {argument}");
        }
        line
    }

    /// The start of its command, to name it in a message.
    pub(super) fn label(&self) -> String {
        // A token that is cut short can no longer be recognised.
        let command = secrets::redact_definition(&self.command_line()).into_owned();
        let start: String = command.lines().next().unwrap_or_default().chars().take(80).collect();
        if start.len() < command.len() { start + "…" } else { start }
    }
}
