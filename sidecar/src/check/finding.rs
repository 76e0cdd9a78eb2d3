//! One thing to mend, with its place and its remedy.

use super::{frame::Frame, git::SUBMODULE_FILE};
use crate::{files::paths, guard::Guard, secrets};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeSet,
    fmt::Display,
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Never fails the check.
    Note,
    /// Fails it under `--strict`.
    Warning,
    Error,
}

/// Codes are public: add, but never rename. The lints come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Broken,
    BadGuard,
    BadHeader,
    UnknownKey,
    IgnoredFile,
    EmptyRule,
    UnmatchedGlob,
    DeadLink,
    BadImport,
    Unsupported,
    FailedExample,
    TooManyTokens,
    ForbiddenLine,
    ReadOnly,
    MissingChange,
    GuardRemoved,
    NotChecked,
    Waived,
    UnusedWaiver,
    FailedVerify,
}

impl Code {
    /// Whether it is about the setup itself, whatever the change is.
    pub fn is_lint(self) -> bool {
        self <= Self::TooManyTokens
    }

    /// Whether a change breaks a rule's guard.
    pub fn is_breach(self) -> bool {
        matches!(self, Self::ForbiddenLine | Self::ReadOnly | Self::MissingChange | Self::FailedVerify)
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Broken => "An item of the agent setup cannot be loaded",
            Self::BadGuard => "A guard cannot be evaluated",
            Self::BadHeader => "A rule's header may not mean what it says",
            Self::UnknownKey => "A rule's header has an unknown key",
            Self::IgnoredFile => "A file in a rule folder is ignored by the folder's tool",
            Self::EmptyRule => "A rule has neither text nor a guard",
            Self::UnmatchedGlob => "A glob matches no file",
            Self::DeadLink => "A link leads to no file",
            Self::BadImport => "An import cannot be sent",
            Self::Unsupported => "An item is recognised but not used",
            Self::FailedExample => "A guard disagrees with one of its examples",
            Self::TooManyTokens => "What is always on is over the token budget",
            Self::ForbiddenLine => "An added line is forbidden by a rule",
            Self::ReadOnly => "A read-only file was changed",
            Self::MissingChange => "A change lacks the change that a rule requires with it",
            Self::GuardRemoved => "A guard was removed or weakened",
            Self::NotChecked => "Something could not be checked",
            Self::Waived => "A waiver was honoured",
            Self::UnusedWaiver => "A waiver waives nothing",
            Self::FailedVerify => "A rule's `verify` command failed",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Finding {
    /// From the project's root, with `/`.
    pub path: String,
    /// 1 for a finding about a whole file.
    pub line: usize,
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub remedy: String,
    /// For a finding in the diff: the rule whose guard it breaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    #[serde(skip)]
    pub frame: Option<Frame>,
    #[serde(skip)]
    pub guard: Option<GuardWords>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct GuardWords {
    pub name: String,
    /// The first of the rule's text, which may have none.
    pub sentence: String,
}

impl Finding {
    pub fn about(self, guard: &Guard) -> Self {
        let words = GuardWords { name: guard.source.name().to_owned(), sentence: guard.source.sentence.clone() };
        Self { guard: Some(words), ..self }
    }

    /// The words of the rule that the change breaks.
    pub fn broken_rule(&self) -> Option<&GuardWords> {
        self.guard.as_ref().filter(|_| self.code.is_breach())
    }
}

/// A file and a line in it.
pub type At<'a> = (&'a Path, usize);

pub struct Findings {
    pub root: PathBuf,
    all: BTreeSet<Finding>,
}

impl Findings {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), all: BTreeSet::new() }
    }

    pub fn error(&mut self, code: Code, at: At, message: impl Display, remedy: impl Display) {
        self.add(self.finding(Severity::Error, code, at, message, remedy));
    }

    pub fn warning(&mut self, code: Code, at: At, message: impl Display, remedy: impl Display) {
        self.add(self.finding(Severity::Warning, code, at, message, remedy));
    }

    pub fn add(&mut self, finding: Finding) {
        self.all.insert(finding);
    }

    pub fn extend(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.all.extend(findings);
    }

    pub fn finding(
        &self,
        severity: Severity,
        code: Code,
        at: At,
        message: impl Display,
        remedy: impl Display,
    ) -> Finding {
        let root = format!("{}{MAIN_SEPARATOR}", self.root.display());
        let tidy = |text: String| secrets::redact(&text.replace(&root, "")).into_owned();
        let (message, remedy) = (tidy(message.to_string()), tidy(remedy.to_string()));
        let path = self.relative(at.0.parent().filter(|_| at.0.ends_with(SUBMODULE_FILE)).unwrap_or(at.0));
        Finding { path, line: at.1.max(1), code, severity, message, remedy, rule: None, frame: None, guard: None }
    }

    pub fn relative(&self, path: &Path) -> String {
        match paths::with_slashes(path.strip_prefix(&self.root).unwrap_or(path)) {
            empty if empty.is_empty() => ".".into(),
            relative => relative,
        }
    }

    /// By file and line. A line that matches one pattern twice is listed once.
    pub fn sorted(self) -> Vec<Finding> {
        let mut all = Vec::from_iter(self.all);
        all.dedup_by(|a, b| (&a.path, a.line, &a.message, &a.rule) == (&b.path, b.line, &b.message, &b.rule));
        all
    }
}

/// The first line of `text` that holds `part`.
pub fn line_holding(text: &str, part: &str) -> Option<usize> {
    text.find(part).map(|offset| line_at(text, offset))
}

pub fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() + 1
}
