//! All that a guard is made from, so that it can be made again after its file has changed.

use crate::{
    permission::lists::{Listed, PermissionSource},
    rules::{
        self,
        config::MAX_CAP_BYTES,
        sources::{self, DiskView, Source},
    },
    secrets,
};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const MAX_SENTENCE_CHARS: usize = 200;

/// A stored format: a chat that is resumed gets its kept guards back in this form.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct GuardSource {
    pub rule: PathBuf,
    /// Its real path, where a link makes that differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<PathBuf>,
    /// The rule's text up to its body.
    pub header: String,
    /// The first of its body.
    pub sentence: String,
    /// What its globs start from.
    pub base: PathBuf,
    /// The worktree or other project that it holds in, unless that is the chat's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkout: Option<PathBuf>,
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
        Self { rule: rule.to_owned(), header: Self::header_of(text), base: base.to_owned(), ..Self::default() }
    }

    /// `None` unless `source` is a loaded rule with a guard.
    pub fn of(view: &DiskView, source: &Source) -> Option<Self> {
        source.guard()?;
        let (scope, path) = (source.scope.as_ref()?, source.file());
        let (located, text) = sources::guard_header(view.locator, &view.boundary, path)?;
        let base = if scope.worktree.is_some() { &scope.holder } else { &scope.base };
        Some(Self {
            target: Some(located.real).filter(|real| real != path),
            sentence: source.content.as_ref().map(|content| first_sentence(&content.body.content)).unwrap_or_default(),
            is_nested: scope.is_nested,
            entry_globs: source.origin.globs.iter().map(|glob| glob.typed.clone()).collect(),
            ..Self::new(path, &text.content, base)
        })
    }

    pub fn header_of(text: &str) -> String {
        rules::header_text(text).to_owned()
    }

    /// What waivers and `/rule allow` call it. Each entry of a list of permissions goes by itself.
    pub fn name(&self) -> &str {
        let of_file = || sources::rule_name(self.rule.to_str().unwrap_or_default());
        self.permission.as_ref().map_or_else(of_file, |permission| permission.entry.as_str())
    }

    pub fn is_at(&self, path: &Path) -> bool {
        self.rule == path || self.target.as_deref() == Some(path)
    }

    /// The header of its file as that is now, or all of a settings file.
    pub fn text_on_disk(&self, view: &DiskView) -> Option<String> {
        let (file, header) = sources::guard_header(view.locator, &view.boundary, &self.rule)?;
        let text = if self.permission.is_some() { view.read_up_to(&file, MAX_CAP_BYTES).ok()? } else { header };
        Some(text.content.clone())
    }

    /// Whether its file still says what it said.
    pub fn is_on_disk(&self, view: &DiskView) -> bool {
        self.text_on_disk(view).is_some_and(|text| self.is_in(&text))
    }

    pub(super) fn is_in(&self, text: &str) -> bool {
        let Some(own) = &self.permission else { return Self::header_of(text) == self.header };
        own.is_kept_by(text, &self.rule)
    }

    /// The same guard for a worktree that lacks its file, as one does that is not committed.
    pub fn lent_to(&self, view: &DiskView, project: &Path, worktree: &Path) -> Option<Self> {
        let twin = |path: &Path| Some(worktree.iter().chain(path.strip_prefix(project).ok()?).collect::<PathBuf>());
        view.locator.folder(&twin(&self.rule)?).err()?;
        let permission = self.permission.clone().map(|entry| PermissionSource { cwd: worktree.to_owned(), ..entry });
        Some(Self { base: twin(&self.base)?, permission, ..self.clone() })
    }
}

/// Of the first paragraph that is no heading, on one line.
fn first_sentence(body: &str) -> String {
    let is_text = |line: &&str| !line.is_empty() && !line.starts_with(['#', '`', '<']);
    let mut lines = body.lines().map(str::trim).skip_while(|line| !is_text(line));
    let first = lines.next().unwrap_or_default().trim_start_matches(['-', '*', '>', ' ']);
    let wrapped = lines.take_while(|line| is_text(line) && !line.starts_with(['-', '*'])).take(3);
    let paragraph: String = wrapped.fold(first.to_owned(), |text, line| text + " " + line);
    let ends = [". ", "! ", "。", "！"].map(|mark| paragraph.find(mark).map(|at| at + mark.trim_end().len()));
    let sentence = secrets::redact(&paragraph[..ends.into_iter().flatten().min().unwrap_or(paragraph.len())]);
    sentence.replace("**", "").replace(char::is_control, " ").chars().take(MAX_SENTENCE_CHARS).collect()
}
