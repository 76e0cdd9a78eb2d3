//! One hook of a file: what it runs, when, and what keeps it from running.

use super::{
    event::{HookDialect, HookEvent},
    matcher::Matcher,
    occasion::{HookOccasion, HookSession},
    shell::Shell,
};
use crate::{
    call::{Call, tools},
    files::{disk::LiveDisk, json::Object, locate::Locator, paths},
    message::Message,
    permission::{self, Coverage},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// What a hook takes from the file that holds it.
#[derive(Debug, Clone, Copy, Default)]
pub struct FileContext {
    pub dialect: HookDialect,
    pub is_plugin: bool,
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
    #[serde(skip)]
    pub(super) parsed: Parsed,
}

/// The parts of a hook that no page shows.
#[derive(Debug, Clone, Default)]
pub(super) struct Parsed {
    pub dialect: HookDialect,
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
    /// Its keys as the file has them.
    pub fields: Object,
}

impl Hook {
    pub(super) fn seconds(&self) -> f64 {
        self.timeout.unwrap_or_else(|| self.parsed.dialect.default_seconds(self.event))
    }

    /// Whether a call must ask the user when this hook cannot check it.
    pub(super) fn is_guard(&self) -> bool {
        self.event == Some(HookEvent::PreToolUse)
            && self.on_failure == HookOnFailure::Ask
            && !self.is_async
            && !self.parsed.is_meant_to_be_off
    }

    /// When the matcher fits: the event's subject as the matcher spells it.
    pub(super) fn matched_subject(&self, occasion: &HookOccasion, session: &HookSession) -> Option<String> {
        let (matcher, dialect) = (self.parsed.matcher.as_ref().unwrap_or(&Matcher::Everything), self.parsed.dialect);
        match occasion.call() {
            Some(call) => matcher.spelling_of(call, dialect),
            None => Some(occasion.subject(session, dialect).to_owned()).filter(|subject| matcher.matches(subject)),
        }
    }

    /// A command that cannot be parsed meets every condition, so that the hook gets to see it.
    /// A path pattern such as `/src/**` starts at `root`.
    pub(super) fn meets_condition(&self, occasion: &HookOccasion, session: &HookSession, root: &Path) -> bool {
        let (Some(rule), Some(call)) = (&self.parsed.condition, occasion.call()) else { return true };
        let home = paths::home();
        let folders = permission::Folders { cwd: &session.cwd, root, home: home.as_deref() };
        let call =
            Call::new(&call.name, &call.input, Some(&session.cwd), folders.home, &Locator::new(&LiveDisk::default()));
        rule.covers(&call, &folders) != Coverage::No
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
        let command = self.command_line();
        let start: String = command.lines().next().unwrap_or_default().chars().take(80).collect();
        if start.len() < command.len() { start + "…" } else { start }
    }

    /// In dsh's dialect such a hook gets each tool's name as it spells it.
    pub(super) fn names_its_tools(&self) -> bool {
        matches!(self.parsed.matcher, Some(Matcher::Names(_)))
    }

    /// Whether a guard that was written for Claude Code could miss calls in dsh's dialect: it would get a tool's name
    /// in another spelling, or a relative path.
    pub(super) fn may_miss_calls(&self) -> bool {
        let Some(matcher) = &self.parsed.matcher else { return false };
        let gets_paths = matcher
            .tools(HookDialect::Dsh)
            .any(|tool| tool == tools::READ || tools::with_effect(&[tools::Effect::Writes]).contains(&tool));
        let gets_dsh_names = !self.names_its_tools() && matcher.matches(tools::BASH);
        self.event == Some(HookEvent::PreToolUse)
            && self.enabled
            && self.problem.is_none()
            && (gets_paths || gets_dsh_names)
    }
}
