//! Holds a diff to `requires`. The companion may also be in an earlier commit of the branch.

use super::{diff::Diff, git::Side};
use crate::{
    failure::Result,
    git,
    guard::{Guard, Guards, Violation, kinds::waiver},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

type Changes = BTreeMap<String, (Side, Side)>;

impl Diff<'_> {
    pub fn unaccompanied<'g>(&self, guards: &'g Guards, base: &str, changes: &Changes) -> Result<Vec<Violation<'g>>> {
        let (mut violations, mut on_branch) = (Vec::new(), None);
        for guard in guards.list.iter().filter(|guard| guard.requirement().is_some()) {
            let needing: Vec<PathBuf> =
                self.changed(changes, |path| guard.needs_companion(path)).collect::<Result<_>>()?;
            if needing.is_empty() || self.has_companion(guard, changes)? {
                continue;
            }
            let on_branch = match &mut on_branch {
                Some(known) => known,
                unknown => unknown.insert(self.changes_on_branch()?),
            };
            if !self.has_companion(guard, on_branch)? {
                violations.extend(guard.judge_companions(&self.not_waived(guard, base, needing)?));
            }
        }
        Ok(violations)
    }

    /// Leaves out each file whose last change is in a commit that waives the rule.
    fn not_waived(&self, guard: &Guard, base: &str, mut files: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
        let commits = if self.staged_only { Vec::new() } else { self.git.commits_saying(waiver::KEYWORD, base)? };
        for commit in commits {
            if !waiver::all_in(&commit.message).any(|waiver| waiver.is_for(guard.source.name())) {
                continue;
            }
            let mut waived: BTreeSet<PathBuf> = self.git.files_changed_by(&commit.id)?.into_iter().collect();
            let since = self.git.changes(&commit.id, false)?;
            for path in self.changed(&since, |path| guard.needs_companion(path)) {
                waived.remove(&path?);
            }
            files.retain(|path| !waived.contains(path));
        }
        Ok(files)
    }

    fn changes_on_branch(&self) -> Result<Changes> {
        let base = git::branch_base(|arguments| self.git.line(arguments).ok());
        base.map_or_else(|| Ok(Changes::new()), |base| self.git.changes(&base, self.staged_only))
    }

    fn has_companion(&self, guard: &Guard, changes: &Changes) -> Result<bool> {
        Ok(self.changed(changes, |path| guard.is_companion(path)).next().transpose()?.is_some())
    }

    /// git also lists a file that was only touched.
    fn changed(&self, changes: &Changes, is_wanted: impl Fn(&Path) -> bool) -> impl Iterator<Item = Result<PathBuf>> {
        let paths = changes.iter().map(|(relative, sides)| (self.rules.root.join(relative), sides));
        paths.filter(move |(path, _)| is_wanted(path)).filter_map(|(path, (before, after))| {
            self.differs(&path, before, after).map(|differs| differs.then_some(path)).transpose()
        })
    }
}
