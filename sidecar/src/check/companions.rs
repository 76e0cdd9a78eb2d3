//! Holds a diff to `requires`. The companion may also be in an earlier commit of the branch.

use super::{diff::Diff, git::Side};
use crate::{
    failure::Result,
    git,
    guard::{Guard, Guards, Violation},
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

type Changes = BTreeMap<String, (Side, Side)>;

impl Diff<'_> {
    pub fn unaccompanied<'g>(&self, guards: &'g Guards, changes: &Changes) -> Result<Vec<Violation<'g>>> {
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
                violations.extend(guard.judge_companions(&needing));
            }
        }
        Ok(violations)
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
