//! A file's guards, as they are listed.

use crate::{
    guard::{Guard, GuardAction, verification},
    message::Message,
    project::Project,
    rules::{
        GuardHeader,
        guard_keys::{Subject, VERIFY},
        sources::Source,
    },
};
use schemars::JsonSchema;
use serde::Serialize;

/// One rule's guard, or one list of a settings file.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListedGuard {
    pub action: GuardAction,
    /// A new chat has it.
    pub holds: bool,
    /// Empty for all files. Null for a guard that is not about files.
    files: Option<Vec<String>>,
    pub keys: Vec<ListedGuardKey>,
    /// `verify` is not run until the user trusts it.
    pub needs_trust: bool,
    /// What cannot be evaluated.
    pub problems: Vec<Message>,
}

#[derive(Serialize, JsonSchema)]
pub struct ListedGuardKey {
    /// `permissions` for a list of a settings file.
    pub key: &'static str,
    pub values: Vec<String>,
}

impl ListedGuard {
    pub fn of_rule(project: &Project, source: &Source, header: &GuardHeader, holds: bool) -> Self {
        let clauses = Vec::from_iter(header.clauses.iter().chain(&header.exemptions));
        let keys = clauses.chunk_by(|one, other| one.key == other.key).map(|clauses| ListedGuardKey {
            key: clauses[0].key.name,
            values: clauses.iter().flat_map(|clause| clause.text.lines()).map(str::to_owned).collect(),
        });
        let globs = if header.globs.is_empty() { &source.origin.globs } else { &header.globs };
        let may_run = |command| verification::program(project, source.file(), command).may_run();
        Self {
            action: header.action,
            holds,
            files: header.is_about(Subject::Files).then(|| globs.iter().map(|glob| glob.typed.clone()).collect()),
            keys: keys.collect(),
            needs_trust: header.values(VERIFY).any(|command| !may_run(command)),
            problems: header.broken.iter().map(|broken| Message::compose(|| broken.error.to_string())).collect(),
        }
    }

    /// `guards` share a settings file and an action.
    pub fn of_permissions(guards: &[Guard], holds: bool) -> Self {
        let permissions = || guards.iter().filter_map(|guard| guard.permission.as_ref());
        let mut problems: Vec<Message> = permissions().filter_map(|one| one.doubt.clone()).collect();
        problems.dedup();
        let entries =
            ListedGuardKey { key: "permissions", values: permissions().map(|one| one.entry.clone()).collect() };
        Self { action: guards[0].header.action, holds, keys: vec![entries], problems, ..Self::default() }
    }
}
