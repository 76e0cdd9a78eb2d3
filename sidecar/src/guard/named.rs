//! Which of the files that git ignores are guarded all the same: those that a guard names.

use super::{Guard, Guards, kinds::Lock};
use crate::git::ignore::GitIgnore;
use std::path::{Path, PathBuf};

/// Python writes this beside any source that it runs.
const CACHE_FOLDER: &str = "__pycache__";

/// The files and folders that the guards' globs spell out, each with whether git ignores the place itself.
pub struct NamedPlaces(Vec<(PathBuf, bool)>);

impl NamedPlaces {
    /// What is ignored below a place of a `forbid` is a build's output, unless the place itself is ignored.
    pub fn new(guards: &Guards, ignore: &GitIgnore) -> Self {
        let places_of = |guard: &Guard| {
            let places = guard.named_places().into_iter().map(|place| (ignore.is_ignored(&place, true), place));
            places
                .filter(|(is_ignored, _)| *is_ignored || guard.lock().is_some())
                .map(|(is_ignored, place)| (place, is_ignored))
                .collect::<Vec<_>>()
        };
        Self(
            guards
                .list
                .iter()
                .filter(|guard| guard.follows_files() || guard.lock().is_some())
                .flat_map(places_of)
                .collect(),
        )
    }

    pub fn is_in_ignored_place(&self, path: &Path) -> bool {
        self.0.iter().any(|(place, is_ignored)| *is_ignored && path.starts_with(place))
    }

    /// Whether an ignored file or folder counts. A glob such as `*.pem` names files, but leads into no ignored folder.
    pub fn reveal(&self, guards: &Guards, ignore: &GitIgnore, path: &Path, is_folder: bool) -> bool {
        if self.0.iter().any(|(place, _)| place.starts_with(path)) {
            return true;
        }
        let is_below_place = self.0.iter().any(|(place, _)| path.starts_with(place));
        let is_locked = || guards.list.iter().any(|guard| guard.locks(path).is_some_and(|(_, lock)| lock == Lock::All));
        let is_in_open_folder = || path.parent().is_some_and(|folder| !ignore.is_ignored(folder, true));
        let is_named = match is_below_place {
            true => is_folder || guards.list.iter().any(|guard| guard.covers(path)),
            false => !is_folder && is_in_open_folder() && is_locked(),
        };
        is_named && !path.iter().any(|name| name == CACHE_FOLDER) && !ignore.is_ignored_by_user(path, is_folder)
    }
}
