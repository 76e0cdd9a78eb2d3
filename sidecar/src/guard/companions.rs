//! What a rule's `requires` makes of a set of changed files.

use super::{Guard, Offence, Restriction, Violation};
use crate::pattern::glob::{self, Glob};
use std::path::{Path, PathBuf};

impl Guard {
    pub fn requirement(&self) -> Option<(&Restriction, &[Glob])> {
        self.restrictions.iter().find_map(|one| Some((one, one.kind.companions()?)))
    }

    pub fn is_companion(&self, path: &Path) -> bool {
        let matches = |glob: &Glob| glob.matches_from(&self.source.base, path, None);
        self.requirement().is_some_and(|(_, globs)| glob::any_selects(globs, matches))
    }

    pub fn needs_companion(&self, path: &Path) -> bool {
        self.requirement().is_some() && self.covers(path) && !self.is_companion(path) && !self.source.is_at(path)
    }

    /// The violation that a change of this file is while no companion has changed.
    pub fn unaccompanied(&self, path: &Path) -> Option<Violation<'_>> {
        let (restriction, _) = self.requirement().filter(|_| self.needs_companion(path))?;
        Some(Violation { guard: self, restriction, offence: Offence::Unaccompanied { path: path.to_owned() } })
    }

    /// What these files break if they are all that has changed.
    pub fn judge_companions(&self, changed: &[PathBuf]) -> Vec<Violation<'_>> {
        if changed.iter().any(|path| self.is_companion(path)) {
            return Vec::new();
        }
        changed.iter().filter_map(|path| self.unaccompanied(path)).collect()
    }
}
