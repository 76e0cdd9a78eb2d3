//! One file of a row.

use super::guards::ListedGuard;
use crate::{files::disk::Text, message::Message, project::Tool};
use schemars::JsonSchema;
use serde::Serialize;
use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum RuleKind {
    /// A file such as `AGENTS.md`, which dsh sends itself.
    Instructions,
    #[default]
    Rule,
    /// The lists of Claude Code's settings, or a file such as `.cursorignore`.
    Permissions,
}

/// A row has the first of its files' statuses.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum RuleStatus {
    Broken,
    #[default]
    Active,
    Off,
    Unused,
    Skipped,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListedRuleFile {
    /// From the project's root, or from `~`.
    pub path: String,
    pub tool: Option<Tool>,
    /// It lies outside the project.
    pub is_personal: bool,
    pub status: RuleStatus,
    /// Why its text is not sent.
    pub reason: Option<Message>,
    pub is_editable: bool,
    pub guards: Vec<ListedGuard>,
    pub warnings: Vec<Message>,
}

/// A file, with what its row takes from it.
#[derive(Default)]
pub struct Member {
    pub file: ListedRuleFile,
    pub kind: RuleKind,
    pub name: String,
    pub sent: Option<Message>,
    pub tokens: u64,
    pub tokens_on_demand: u64,
    /// Its ids among the user's choices. Empty for a file that has no switch for this project.
    pub switch_ids: BTreeSet<String>,
    pub body: Option<Arc<Text>>,
    /// The folder whose work it is about.
    pub base: PathBuf,
    /// `None` for a file that is a tool's place by itself, as `GEMINI.md` is.
    pub rule_folder: Option<PathBuf>,
}
