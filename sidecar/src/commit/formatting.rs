//! What a formatter in a git hook may change, once the user has accepted that.
//!
//! One kind, such as lint-staged, stages what it rewrote. The other, such as pre-commit, leaves that in the work tree
//! and refuses the commit, which then has to be staged and tried again.

use super::{
    diff::{self, FileDiff, display},
    git::{Oid, Repo},
    snapshot::Snapshot,
    store::Revision,
};
use crate::failure::Result;
use std::collections::HashSet;

/// The tree of the files as they are now. `None` when something keeps git from telling.
pub fn work_tree(repo: &Repo) -> Option<Oid> {
    Snapshot::take(repo).ok().filter(|now| now.blockers.is_empty()).map(|now| now.work_tree)
}

/// Of the commit that was just refused, its own files that have been edited since the work tree was `before`.
pub fn rewritten_files(repo: &Repo, Revision { plan, landed, .. }: &Revision, before: &str) -> Result<Vec<FileDiff>> {
    let Some(now) = work_tree(repo) else { return Ok(Vec::new()) };
    let own: HashSet<_> = plan.commits[landed.len()].files.iter().map(|file| &file.path).collect();
    let mut files = diff::entries_between(repo, before, &now)?;
    files.retain(|file| file.entries().count() == 2 && own.contains(&display(file.path())));
    Ok(files)
}

/// Whether the last commit differs from the plan only by formatting that the user has accepted.
pub fn is_accepted(repo: &Repo, revision: &Revision, before: &str) -> Result<bool> {
    match revision.reformatted_files().filter(|_| revision.plan.accepts_formatting()) {
        Some(paths) => may_enter(repo, revision, revision.landed.len(), paths, before),
        None => Ok(false),
    }
}

/// Adding a file again also adds its other pending edits. So commit `number` takes only files that had none `before`.
pub fn may_enter(repo: &Repo, revision: &Revision, number: usize, paths: &[String], before: &str) -> Result<bool> {
    let (made, later) = revision.plan.commits.split_at(number);
    let mut pending: HashSet<_> = diff::paths_between(repo, &made[number - 1].tree, before)?.into_iter().collect();
    pending.extend(later.iter().flat_map(|commit| &commit.files).map(|file| file.path.clone()));
    Ok(!paths.iter().any(|path| pending.contains(path)))
}
