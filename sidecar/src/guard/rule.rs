//! One rule's guard, and the files that it covers.

use super::{GuardAction, Offence, Violation};
use crate::{
    files::spelling,
    pattern::glob::{self, BareGlob, Glob},
    permission::lists::{Listed, Permission, PermissionSource},
    rules::{
        self, Dialect, RuleFolder,
        sources::{self, DiskView, Source},
    },
};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// A rule file may be too large to send and still hold a guard.
pub(super) const MAX_RULE_BYTES: u64 = 8 << 20;

/// All that a guard is made from, so that it can be made again after its file has changed.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct GuardSource {
    pub rule: PathBuf,
    /// Its real path, where a link makes that differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<PathBuf>,
    /// The rule's text up to its body.
    pub header: String,
    /// What its globs start from.
    pub base: PathBuf,
    /// It lies below the session's folder, and so holds only for commands that run inside `base`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_nested: bool,
    /// The `when.files` of the entry that lists it. They count where the header has no globs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entry_globs: Vec<String>,
    /// The digest of the project's own settings at the time. They can unload a rule, and the agent can edit them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team_settings: Option<String>,
    /// Present where `rule` is a settings file. It then has no header.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permission: Option<PermissionSource>,
}

impl From<Listed> for GuardSource {
    fn from(Listed { file, base, source }: Listed) -> Self {
        Self { rule: file, base, permission: Some(source), ..Self::default() }
    }
}

impl GuardSource {
    pub fn new(rule: &Path, text: &str, base: &Path) -> Self {
        Self {
            rule: rule.to_owned(),
            header: Self::header_of(text).to_owned(),
            base: base.to_owned(),
            ..Self::default()
        }
    }

    pub fn header_of(text: &str) -> &str {
        rules::header_text(text)
    }

    /// Whether its file still says what it said.
    pub fn is_on_disk(&self, view: &DiskView) -> bool {
        let Some((file, header)) = sources::guard_header(view.locator, &view.boundary, &self.rule) else {
            return false;
        };
        match self.permission {
            Some(_) => view.read_up_to(&file, MAX_RULE_BYTES).is_ok_and(|text| self.is_in(&text.content)),
            None => header.content == self.header,
        }
    }

    fn is_in(&self, text: &str) -> bool {
        let Some(own) = &self.permission else { return Self::header_of(text) == self.header };
        own.is_kept_by(text, &self.rule)
    }

    pub fn is_at(&self, path: &Path) -> bool {
        self.rule == path || self.target.as_deref() == Some(path)
    }

    /// `None` unless `source` is a loaded rule with a guard.
    pub fn of(view: &DiskView, source: &Source) -> Option<Self> {
        source.guard()?;
        let scope = source.scope.as_ref()?;
        let path = source.file();
        let (located, text) = sources::guard_header(view.locator, &view.boundary, path)?;
        let base = if scope.worktree.is_some() { &scope.holder } else { &scope.base };
        Some(Self {
            target: Some(located.real).filter(|real| real != path),
            is_nested: scope.is_nested,
            entry_globs: source.origin.globs.iter().map(|glob| glob.typed.clone()).collect(),
            ..Self::new(path, &text.content, base)
        })
    }
}

#[derive(Debug)]
pub struct Guard {
    pub source: GuardSource,
    pub keys: Keys,
    pub permission: Option<Permission>,
    home: Option<PathBuf>,
}

impl Guard {
    /// `None` when the header has no guard.
    pub fn new(source: GuardSource, home: Option<&Path>) -> Option<Self> {
        if let Some(entry) = &source.permission {
            let permission = Permission::new(entry, &source.base, home)?;
            let action = if entry.asks { GuardAction::Ask } else { GuardAction::Block };
            let keys = Keys { action, read_only: permission.is_about_edits().then_some(1), ..Default::default() };
            return Some(Self { source, keys, permission: Some(permission), home: None });
        }
        let dialect = RuleFolder::of(&source.rule).map_or(Dialect::Dsh, |folder| folder.dialect);
        let mut keys = Keys::from(rules::read_guard(&source.header, dialect)?);
        if keys.globs.is_empty() {
            let globs = source.entry_globs.iter().filter_map(|typed| Glob::trigger(typed, BareGlob::AnyDepth).ok());
            keys.globs = globs.collect();
        }
        Some(Self { source, keys, permission: None, home: home.map(Path::to_owned) })
    }

    pub fn rule(&self) -> &Path {
        &self.source.rule
    }

    pub fn action(&self) -> GuardAction {
        self.keys.action
    }

    /// Whether `path` is one of the rule's files.
    pub fn covers(&self, path: &Path) -> bool {
        if let Some(permission) = &self.permission {
            return permission.is_about_edits() && permission.covers_path(path);
        }
        let (globs, base) = (&self.keys.globs, &self.source.base);
        let selects = || glob::any_selects(globs, |glob| glob.matches_from(base, path, self.home.as_deref()));
        if globs.iter().all(|glob| glob.is_exclusion) {
            spelling::is_within(path, base) && (globs.is_empty() || selects())
        } else {
            selects()
        }
    }

    pub fn restricts_files(&self) -> bool {
        !self.keys.forbid.is_empty() || self.keys.read_only.is_some() || self.keys.verify.is_some()
    }

    /// No part of it could be read.
    pub fn is_only_broken(&self) -> bool {
        match &self.permission {
            Some(permission) => permission.doubt.is_some(),
            None => !self.restricts_files() && self.keys.forbid_commands.is_empty(),
        }
    }

    /// A rule file may quote what it forbids.
    pub fn forbids_lines_in(&self, path: &Path) -> bool {
        !self.keys.forbid.is_empty() && self.covers(path) && !self.source.is_at(path) && RuleFolder::of(path).is_none()
    }

    pub fn locks(&self, path: &Path) -> bool {
        self.keys.read_only.is_some() && self.covers(path)
    }

    pub fn patterns_matching<'a>(&'a self, line: &'a str) -> impl Iterator<Item = &'a str> {
        self.keys.forbid.iter().filter(|pattern| pattern.value.is_match(line)).map(|pattern| pattern.value.as_str())
    }

    pub fn check_command(&self, command: &crate::shell::Command) -> Option<Violation> {
        let folder = command.folder.as_deref();
        if self.source.is_nested && folder.is_some_and(|folder| !spelling::is_within(folder, &self.source.base)) {
            return None;
        }
        let mut patterns = self.keys.forbid_commands.iter().map(|pattern| &pattern.value);
        let pattern = patterns.find(|pattern| command.matches(|text| pattern.is_match(text)))?;
        Some(self.violation(Offence::Command {
            text: command.spellings().first()?.clone(),
            pattern: pattern.as_str().to_owned(),
        }))
    }

    pub fn check_read(&self, path: &Path) -> Option<Violation> {
        let permission = self
            .permission
            .as_ref()
            .filter(|permission| permission.is_about_reads() && permission.covers_path(path))?;
        Some(self.violation(Offence::Read { path: path.to_owned(), entry: permission.entry.clone() }))
    }

    /// Whether the guard would still hold if its file had this text.
    pub fn is_upheld_by(&self, text: &str) -> bool {
        if self.permission.is_some() {
            return self.is_only_broken() || self.source.is_in(text);
        }
        let source = GuardSource { header: GuardSource::header_of(text).to_owned(), ..self.source.clone() };
        Self::new(source, self.home.as_deref()).is_some_and(|newer| self.is_kept_by(&newer))
    }

    /// The pattern that refuses an example, which may be lines of a file or a script.
    pub fn pattern_refusing(&self, example: &str) -> Option<String> {
        let as_lines = example.lines().find_map(|line| self.patterns_matching(line).next().map(str::to_owned));
        as_lines.or_else(|| {
            let script = crate::shell::parse(example, crate::shell::ShellSyntax::Posix, None, None);
            let violation = script.commands.iter().find_map(|command| self.check_command(command))?;
            violation.offence.pattern().map(str::to_owned)
        })
    }

    /// Whether `newer` still refuses all that this guard does. A pattern that was reworded counts as removed.
    pub fn is_kept_by(&self, newer: &Self) -> bool {
        if self.permission.is_some() {
            return self.source.permission == newer.source.permission;
        }
        let (old, new) = (&self.keys, &newer.keys);
        let has_all = |old: &[rules::OnLine<crate::pattern::Regex>], new: &[rules::OnLine<crate::pattern::Regex>]| {
            old.iter().all(|old| new.iter().any(|new| new.value.as_str() == old.value.as_str()))
        };
        let verify = |keys: &Keys| keys.verify.as_ref().map(|command| command.value.clone());
        self.is_only_broken()
            || (has_all(&old.forbid, &new.forbid)
                && has_all(&old.forbid_commands, &new.forbid_commands)
                && (old.read_only.is_none() || new.read_only.is_some())
                && (old.verify.is_none() || verify(old) == verify(new))
                && strictness(new.action) >= strictness(old.action)
                && (!self.restricts_files() || covers_no_less(&old.globs, &new.globs)))
    }

    pub fn violation(&self, offence: Offence) -> Violation {
        Violation { rule: self.source.rule.clone(), action: self.action(), offence }
    }
}

pub(super) fn strictness(action: GuardAction) -> u8 {
    match action {
        GuardAction::Warn => 0,
        GuardAction::Ask => 1,
        GuardAction::Block => 2,
    }
}

/// By the globs' spelling alone.
fn covers_no_less(old: &[Glob], new: &[Glob]) -> bool {
    let has = |globs: &[Glob], glob: &Glob| globs.iter().any(|other| other.typed == glob.typed);
    let includes_all = |globs: &[Glob]| globs.iter().all(|glob| glob.is_exclusion);
    let keeps_inclusions = !includes_all(old) && old.iter().all(|glob| glob.is_exclusion || has(new, glob));
    (includes_all(new) || keeps_inclusions) && new.iter().all(|glob| !glob.is_exclusion || has(old, glob))
}

#[derive(Debug, Default)]
pub struct Keys {
    pub globs: Vec<Glob>,
    pub forbid: Vec<rules::OnLine<crate::pattern::Regex>>,
    pub forbid_commands: Vec<rules::OnLine<crate::pattern::Regex>>,
    pub read_only: Option<usize>,
    pub verify: Option<rules::OnLine<String>>,
    pub action: GuardAction,
    pub refuses: Vec<rules::OnLine<String>>,
    pub allows: Vec<rules::OnLine<String>>,
    pub broken: Vec<rules::BrokenKey>,
}

impl From<rules::GuardHeader> for Keys {
    fn from(header: rules::GuardHeader) -> Self {
        use rules::guard_keys::*;
        let patterns = |key| {
            let compiled = header.values(key).flat_map(crate::pattern::regex);
            compiled.map(|value| rules::OnLine { value, line: 1 }).collect()
        };
        let (forbid, forbid_commands) = (patterns(FORBID), patterns(FORBID_COMMANDS));
        let read_only = header.values(READ_ONLY).next().map(|_| 1);
        let verify = header.values(VERIFY).next().map(|value| rules::OnLine { value: value.to_owned(), line: 1 });
        let rules::GuardHeader { globs, action, refuses, allows, broken, .. } = header;
        Self { globs, forbid, forbid_commands, read_only, verify, action, refuses, allows, broken }
    }
}
