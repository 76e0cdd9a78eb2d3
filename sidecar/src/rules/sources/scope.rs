use super::DiskView;
use crate::rules::{Dialect, RuleFolder};
use std::path::{Path, PathBuf};

/// What follows from where a rule lies.
#[derive(Debug)]
pub struct RuleScope {
    pub dialect: Dialect,
    /// The real path of the folder that holds the rule folder.
    pub holder: PathBuf,
    /// What its globs are relative to. For a rule in a worktree, that is the same folder in the project itself.
    pub base: PathBuf,
    pub worktree: Option<PathBuf>,
    /// It lies below or beside the session's folder, and so covers only its holder's subtree.
    pub is_nested: bool,
}

impl RuleScope {
    /// `None` outside rule folders.
    pub(super) fn of(view: &DiskView, path: &Path) -> Option<Self> {
        if let Some(RuleFolder { dialect, holder, .. }) = RuleFolder::of(path) {
            return Some(Self::new(view, dialect, &holder));
        }
        let dsh_home = &view.places.dsh_home;
        path.starts_with(dsh_home.join("rules")).then(|| Self::new(view, Dialect::Dsh, dsh_home))
    }

    pub(super) fn new(view: &DiskView, dialect: Dialect, holder: &Path) -> Self {
        let holder = view.locator.resolve(holder);
        if !view.boundary.project.as_ref().is_some_and(|project| holder.starts_with(project)) {
            // A personal rule is about whichever project the session is in.
            let base = view.root().unwrap_or(&holder).to_owned();
            return Self { dialect, holder, base, worktree: None, is_nested: false };
        }
        let worktree = view.worktree_of(&holder);
        let is_nested = !view.start.as_ref().is_some_and(|start| start.starts_with(&holder));
        Self { dialect, base: view.in_project(&holder, worktree.as_deref()), holder, worktree, is_nested }
    }

    /// The folder from which the rule's text names the project's files.
    pub(super) fn link_base(&self) -> &Path {
        if self.worktree.is_some() { &self.holder } else { &self.base }
    }
}
