//! The shape of `explain --json` and of `inject/explain`.

use super::repeats::RepeatedEntry;
use crate::{
    inject::situation::Trigger,
    message::Message,
    rules::{
        Activation, Dialect, GuardHeader, Rule,
        config::{Audience, InjectMode},
        reason::{Awaited, Reason},
        sources::{FileSwitch, RuleScope},
    },
};
use schemars::JsonSchema;
use serde::Serialize;
use std::path::PathBuf;

/// A text that is not sent is null.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InjectReport {
    /// In the order of their entries.
    pub files: Vec<InjectFile>,
    pub system: Option<String>,
    /// The step's `everyRound` and `whenNeeded` messages, with a blank line between them.
    pub append: Option<String>,
    pub reminder: Option<String>,
    /// What dsh loads itself, without the sentences that it puts around them.
    pub instructions: Option<String>,
    pub instruction_files: Vec<DshFile>,
    /// The names that agents mode adds to dsh's list.
    pub candidates: Vec<String>,
    /// Every warning in words, including the warnings about single files and unloaded folders.
    pub warnings: Vec<Message>,
    /// The warnings that no other field of the report shows.
    pub other_warnings: Vec<Message>,
    /// Present when `costs` are over `warnTokens`.
    pub size_warning: Option<Message>,
    pub costs: InjectCosts,
    pub unloaded_folders: Vec<UnloadedFolder>,
    /// The rule folders, such as `.cursor/rules`, that the user has loaded for this project alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loaded_folders: Vec<String>,
    pub repeated_entries: Vec<RepeatedEntry>,
    /// A new session would get another system block than this one has.
    pub is_block_outdated: bool,
}

/// Estimated tokens of the texts as they are sent, with frames and paths.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InjectCosts {
    /// Once a session.
    pub system: u64,
    /// Again in every turn.
    pub every_round: u64,
    /// Once, and again after a change or a compaction.
    pub when_needed: u64,
    pub agents: u64,
    /// Not sent until a trigger fires.
    pub waiting: u64,
    pub reminder: u64,
    /// All that this step adds because of the settings: everything here but `waiting` and `dshOwn`.
    pub total: u64,
    /// The instruction files that dsh would load without us.
    pub dsh_own: u64,
}

/// A file that dsh loads at the session's start.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DshFile {
    pub path: String,
    pub bytes: u64,
    /// With the heading that dsh gives it.
    pub tokens: u64,
    /// An entry in agents mode names it, so it is among `files` too.
    pub is_listed: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct UnloadedFolder {
    pub path: PathBuf,
    /// The entry's path that would load it.
    pub entry: &'static str,
    pub dialect: Dialect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "InjectStatus")]
pub enum FileStatus {
    Injected,
    Waiting,
    Skipped,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InjectFile {
    pub path: String,
    pub mode: InjectMode,
    pub status: FileStatus,
    /// In words. Null for an injected file.
    pub reason: Option<Message>,
    pub bytes: u64,
    /// An estimate for the text alone.
    pub tokens: u64,
    /// The reason for programs.
    pub why: Option<Reason>,
    /// The user has something to mend.
    pub is_fault: bool,
    /// Its index in `entries`. Null under `projectRules`.
    pub entry: Option<usize>,
    pub trigger: Option<Trigger>,
    pub header: Option<RuleReading>,
    pub imported_by: Option<String>,
    /// The turn of the `whenNeeded` copy that the model has.
    pub given_in_turn: Option<u64>,
    /// The session's system block has an older text of it.
    pub is_outdated: bool,
    pub warnings: Vec<Message>,
    /// The item of `exclude` that would switch off this file alone. Null where that makes no sense.
    pub exclude_glob: Option<String>,
    /// Its switch for this project. Absent outside a project, and for a file that an entry names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub switch: Option<FileSwitch>,
    #[serde(skip)]
    pub(super) digest: Option<String>,
    #[serde(skip)]
    pub(super) guard: Option<GuardHeader>,
}

/// How a rule's header was understood.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RuleReading {
    pub dialect: Dialect,
    pub activation: Activation,
    pub globs: Vec<String>,
    /// What the globs are relative to.
    pub base: PathBuf,
    pub keywords: Vec<String>,
    pub contains: Vec<String>,
    pub commands: Vec<String>,
    pub description: Option<String>,
    pub audience: Audience,
}

impl RuleReading {
    pub(super) fn new(rule: &Rule, scope: &RuleScope) -> Self {
        Self {
            dialect: scope.dialect,
            activation: rule.activation,
            globs: rule.globs.iter().map(|glob| glob.typed.clone()).collect(),
            base: if scope.is_nested { scope.holder.clone() } else { scope.base.clone() },
            keywords: rule.when.keywords.clone(),
            contains: rule.contains.iter().map(|pattern| pattern.as_str().to_owned()).collect(),
            commands: rule.commands.iter().map(|pattern| pattern.as_str().to_owned()).collect(),
            description: rule.description.clone(),
            audience: rule.audience,
        }
    }
}

impl InjectFile {
    pub(super) fn new(path: &str, mode: InjectMode, why: Option<Reason>) -> Self {
        let mut file = Self {
            path: path.into(),
            mode,
            status: FileStatus::Injected,
            reason: None,
            bytes: 0,
            tokens: 0,
            why: None,
            is_fault: false,
            entry: None,
            trigger: None,
            header: None,
            imported_by: None,
            given_in_turn: None,
            is_outdated: false,
            warnings: Vec::new(),
            exclude_glob: None,
            switch: None,
            digest: None,
            guard: None,
        };
        file.set_why(why);
        file
    }

    pub(super) fn set_why(&mut self, why: Option<Reason>) {
        self.status = match &why {
            None => FileStatus::Injected,
            Some(reason) if reason.is_waiting() => FileStatus::Waiting,
            Some(_) => FileStatus::Skipped,
        };
        self.reason = why.as_ref().map(Reason::message);
        self.is_fault = why.as_ref().is_some_and(Reason::is_fault);
        self.why = why;
    }

    /// A keyword cannot trigger a subfolder's rule until the model has touched a file in that folder.
    pub(super) fn still_unreached(mut self) -> Self {
        if self.why.is_none() {
            let folder = self.header.as_ref().map(|header| header.base.clone());
            self.trigger = None;
            self.set_why(Some(Reason::Waiting { gates: vec![Awaited { folder, ..Awaited::default() }] }));
        }
        self
    }
}
