//! Telling from a path's spelling which tool's rule folder it lies in.

use super::Dialect;
use crate::project::{Kind, Place, Root, table};
use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RuleFolder {
    pub dialect: Dialect,
    pub place: &'static Place,
    /// The folder that holds it: `web` for `web/.claude/rules`.
    pub holder: PathBuf,
}

impl RuleFolder {
    /// The rule folders that a project can have.
    pub fn places() -> impl Iterator<Item = &'static Place> {
        table::places(Kind::Rule).filter(|place| place.root == Root::Project)
    }

    /// Whether a folder that holds this name, such as `.claude`, may hold rules.
    pub fn may_start_with(name: &OsStr) -> bool {
        let is_start =
            |place: &Place| place.path.split('/').next().is_some_and(|first| name.eq_ignore_ascii_case(first));
        name.as_encoded_bytes().starts_with(b".") && Self::places().any(is_start)
    }

    /// The innermost rule folder that `path` is or lies in.
    pub fn of(path: &Path) -> Option<Self> {
        // Every one of them starts with a hidden name, and most paths have none.
        path.iter().find(|name| name.as_encoded_bytes().starts_with(b"."))?;
        path.ancestors().find_map(|folder| {
            Self::places().find_map(|place| {
                Some(Self { dialect: place.tool, place, holder: strip_suffix(folder, place.path)?.to_owned() })
            })
        })
    }

    /// Whether `path` is in a rule folder or, like `.claude`, directly above one.
    pub fn is_on_the_way(path: &Path) -> bool {
        let mut parents = Self::places().filter_map(|place| place.path.rsplit_once('/'));
        parents.any(|(parent, _)| strip_suffix(path, parent).is_some()) || Self::of(path).is_some()
    }

    pub fn path(&self) -> PathBuf {
        self.holder.join(self.place.path.replace('/', std::path::MAIN_SEPARATOR_STR))
    }

    /// The subfolder on the way to `path` in which the tool keeps something other than rules.
    pub fn other_folder(&self, path: &Path) -> Option<&'static str> {
        let depth = self.holder.components().count() + self.place.path.split('/').count();
        let subfolder = path.iter().nth(depth)?;
        self.dialect.format().other_folders.iter().copied().find(|name| subfolder.eq_ignore_ascii_case(name))
    }
}

/// The folder whose rule or instruction file `path` is: `web` for `web/.claude/rules/a.md` and `web/.claude/CLAUDE.md`.
pub fn holder_of(path: &Path) -> Option<PathBuf> {
    let of_instructions = || table::places(Kind::Instructions).filter_map(|place| strip_suffix(path, place.path)).min();
    RuleFolder::of(path).map(|folder| folder.holder).or_else(|| of_instructions().map(Path::to_owned))
}

/// `path` without the names of `suffix` at its end, in any letter case.
fn strip_suffix<'p>(path: &'p Path, suffix: &str) -> Option<&'p Path> {
    let mut rest = path;
    for name in suffix.rsplit('/') {
        if !rest.file_name()?.eq_ignore_ascii_case(name) {
            return None;
        }
        rest = rest.parent()?;
    }
    Some(rest)
}
