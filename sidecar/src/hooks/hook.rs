//! One hook of a file: what it runs, when, and what keeps it from running.

use super::{
    event::HookEvent,
    file::Format,
    handler::Handler,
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
use std::path::{Path, PathBuf};

/// How long a model may take to judge, unless the hook says.
const JUDGE_SECONDS: f64 = 60.0;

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
    /// What it runs, as one text: its command and arguments, or its type with its prompt, address or tool.
    pub title: String,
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
    /// Of a hook that is no command.
    pub handler: Option<Handler>,
    /// dsh has no such type or event, or cannot run this type at this event.
    pub is_unsupported: bool,
    /// Set when the hook's only problem is that this variable has no value. The settings may give it one.
    pub unset_variable: Option<String>,
    /// It is in the header of an agent, a skill or a command.
    pub is_in_header: bool,
    /// Claude Code gives a skill's hooks this as `CLAUDE_PLUGIN_ROOT`.
    pub skill_folder: Option<PathBuf>,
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
        self.timeout.unwrap_or_else(|| match self.parsed.handler {
            Some(Handler::Model { .. }) => JUDGE_SECONDS,
            _ => self.parsed.format.default_seconds(self.event),
        })
    }

    /// `dsh-sidecar hook`, which would judge a call a second time.
    pub(super) fn is_for_other_agents(&self) -> bool {
        super::gate_hook::is_gate_hook(&self.title)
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
            return self.parsed.format.tool_name_for(matcher, call);
        }
        let subject = occasion.subject(session);
        // In hooks.json, `startup` stands for every new session.
        let is_fork_in_own_file = subject == "fork" && self.parsed.format == Format::HooksJson;
        let mut subjects = [subject].into_iter().chain(is_fork_in_own_file.then_some("startup"));
        subjects.find(|subject| matcher.matches(subject)).map(str::to_owned)
    }

    /// A shell command that exits with an error is a failed call in Claude Code, and a finished one in dsh. So a
    /// PostToolUse hook that asks for the tool by dsh's name, as `subject` tells, gets that command too, as does
    /// one of Codex or Gemini, which have no event for failures.
    pub(super) fn runs_at(&self, occasion: &HookOccasion, subject: &str) -> bool {
        let takes_failures = occasion.call().is_some_and(|call| call.name == subject)
            || matches!(self.parsed.format, Format::Codex | Format::Gemini);
        self.event == Some(occasion.claude_event()) || (takes_failures && self.event == Some(occasion.event()))
    }

    /// A command that cannot be parsed meets every condition, so that the hook gets to see it.
    /// A path pattern such as `/src/**` starts at `root`.
    pub(super) fn meets_condition(&self, call: Option<&Call>, session: &HookSession, root: &Path) -> bool {
        let (Some(rule), Some(call)) = (&self.parsed.condition, call) else { return true };
        let home = paths::home();
        let folders = permission::Folders { cwd: &session.cwd, root, home: home.as_deref() };
        rule.covers(call, &folders) != Coverage::No
    }

    /// The start of its title, to name it in a message.
    pub(super) fn label(&self) -> String {
        // A token that is cut short can no longer be recognised.
        let command = secrets::redact_definition(&self.title).into_owned();
        let start: String = command.lines().next().unwrap_or_default().chars().take(80).collect();
        if start.len() < command.len() { start + "…" } else { start }
    }
}
