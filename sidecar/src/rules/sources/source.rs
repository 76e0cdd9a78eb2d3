use super::{Content, Origin, RuleScope};
use crate::{
    message,
    message::Message,
    pattern::glob::Glob,
    rules::{Activation, GuardHeader, Rule, config::InjectMode, reason::Reason},
};
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

/// One file that an entry leads to, or the entry itself where it leads to none.
#[derive(Debug)]
pub struct Source {
    /// Absolute, with links left as they are. For a section it ends with `#Heading`.
    pub path: String,
    pub origin: Arc<Origin>,
    /// How it is delivered. A trigger or a header can make that differ from the entry's mode.
    pub mode: InjectMode,
    pub scope: Option<Arc<RuleScope>>,
    /// The index of the source that imports it, whose conditions it shares.
    pub importer: Option<usize>,
    /// The entry names this very file, not a folder or a glob.
    pub is_named: bool,
    /// Present even when the file is refused, if it could be read.
    pub content: Option<Arc<Content>>,
    pub refusal: Option<Reason>,
    /// Where `path` ends and the heading starts.
    pub(super) file_length: usize,
    /// It was read and is meant for this session, whether or not its text can be sent.
    pub(super) is_in_force: bool,
    /// The files about which nothing is known because of the refusal.
    pub(super) unseen: Option<Box<Unseen>>,
}

#[derive(Debug)]
pub(super) struct Unseen {
    pub path: PathBuf,
    /// Narrows it to some of the files below `path`.
    pub glob: Option<Glob>,
}

/// The word after `@` that asks for a rule.
pub fn rule_name(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.strip_suffix(".instructions").unwrap_or(stem)
}

impl Source {
    pub(super) fn new(origin: &Arc<Origin>, path: &Path, heading: Option<&str>) -> Self {
        let mut path = path.to_string_lossy().into_owned();
        let file_length = path.len();
        path.extend(heading.into_iter().flat_map(|heading| ["#", heading]));
        Self {
            path,
            mode: if origin.has_triggers() { InjectMode::WhenNeeded } else { origin.mode },
            origin: origin.clone(),
            scope: None,
            importer: None,
            is_named: false,
            content: None,
            refusal: None,
            file_length,
            is_in_force: false,
            unseen: None,
        }
    }

    pub(super) fn refuse(&mut self, reason: Reason) {
        if reason.is_failure_to_look() {
            self.unseen = Some(Box::new(Unseen { path: self.path.clone().into(), glob: None }));
        }
        self.refusal = Some(reason);
    }

    /// `path` without a section's heading.
    pub fn file(&self) -> &Path {
        self.path[..self.file_length].as_ref()
    }

    pub fn heading(&self) -> Option<&str> {
        self.path.get(self.file_length + 1..)
    }

    pub fn name(&self) -> &str {
        rule_name(&self.path[..self.file_length])
    }

    pub fn rule(&self) -> Option<&Rule> {
        self.content.as_ref()?.rule.as_ref()
    }

    /// A guard holds wherever its rule is loaded, also when the text is not sent.
    pub fn guard(&self) -> Option<&GuardHeader> {
        self.content.as_ref().filter(|_| self.is_in_force)?.guard.as_ref()
    }

    pub fn activation(&self) -> Activation {
        self.rule().map(|rule| rule.activation).unwrap_or_default()
    }

    pub fn is_triggered(&self) -> bool {
        self.is_gated_from_outside() || self.activation() != Activation::Always
    }

    /// Whether its entry or its place makes it wait, whatever its header says.
    pub fn is_gated_from_outside(&self) -> bool {
        self.origin.has_triggers() || self.scope.as_ref().is_some_and(|scope| scope.is_nested)
    }

    pub fn is_failure_to_look(&self) -> bool {
        self.unseen.is_some()
    }

    /// Whether we failed to look where `path` is. Such a file may be unchanged, so it must not be withdrawn.
    pub fn hides(&self, path: &(impl AsRef<Path> + ?Sized)) -> bool {
        let Some(Unseen { path: top, glob }) = self.unseen.as_deref() else { return false };
        let path = path.as_ref();
        path.starts_with(top) && glob.as_ref().is_none_or(|glob| glob.matches_from(top, path, None))
    }
}

/// A notice for each place where we could not look.
pub fn failures_to_look<'a>(sources: impl IntoIterator<Item = &'a Source>) -> Vec<Message> {
    const MAX_NOTICES: usize = 5;
    let mut seen = HashSet::new();
    let failed = sources.into_iter().filter(|source| source.is_failure_to_look() && seen.insert(&source.path));
    let notice = |source: &Source| {
        let (path, reason) = (&source.path, source.refusal.as_ref()?);
        Some(message!(
            "{path}: {reason}. What the model already has from there stays in force.",
            "{path}：{reason}。模型已从那里得到的内容仍然有效。"
        ))
    };
    failed.filter_map(notice).take(MAX_NOTICES).collect()
}
