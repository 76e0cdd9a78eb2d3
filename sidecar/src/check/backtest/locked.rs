//! The read-only files that a past call may have met. The disk alone cannot say, since the call may have deleted them.

use crate::{
    files::{locate::Locator, paths},
    git::{self, walk},
    guard::Guard,
};
use std::{
    cell::{OnceCell, RefCell},
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

/// A file that is gone from the last commit is known if one of this many commits deleted it.
const RECENT_COMMITS: &str = "-n200";

pub struct LockedFiles<'a> {
    root: &'a Path,
    guards: &'a [&'a Guard],
    locator: &'a Locator<'a>,
    all: OnceCell<BTreeSet<PathBuf>>,
    /// In seconds since 1970.
    first_commits: RefCell<HashMap<PathBuf, Option<u64>>>,
}

impl<'a> LockedFiles<'a> {
    pub fn new(root: &'a Path, guards: &'a [&'a Guard], locator: &'a Locator<'a>) -> Self {
        Self { root, guards, locator, all: OnceCell::new(), first_commits: RefCell::default() }
    }

    /// Those of the work tree, of the last commit and of recent deletions.
    pub fn all(&self) -> &BTreeSet<PathBuf> {
        self.all.get_or_init(|| {
            let locking = Vec::from_iter(self.guards.iter().filter(|guard| guard.lock().is_some()));
            if locking.is_empty() {
                return BTreeSet::new();
            }
            let ask = |arguments: &[&str], input: &[u8]| git::output(self.root, arguments, input).unwrap_or_default();
            let deletions = ["diff-tree", "--stdin", "--no-commit-id", "--diff-filter=D", "-r", "-z", "--name-only"];
            let mut listed = ask(&["ls-tree", "-r", "-z", "--name-only", "HEAD"], &[]);
            listed.extend(ask(&deletions, &ask(&["rev-list", RECENT_COMMITS, "HEAD", "--"], &[])));
            let listed = String::from_utf8_lossy(&listed);
            let on_disk = walk::project_files(self.locator, self.root).unwrap_or_default();
            let names = listed.split_terminator('\0').chain(on_disk.iter().map(String::as_str));
            // `data/*` stands for the files of a place that git ignores.
            let places = locking.iter().flat_map(|guard| guard.named_places());
            let files = names.map(|name| self.root.join(name)).chain(places.flat_map(|place| [place.join("*"), place]));
            files.filter(|file| locking.iter().any(|guard| guard.covers(file))).collect()
        })
    }

    /// `readOnly: existing` lets a file change until its first commit.
    pub fn was_committed_before(&self, path: &Path, milliseconds: u64) -> bool {
        let look_up = || {
            let name = paths::with_slashes(path.strip_prefix(self.root).ok()?);
            let arguments = ["--literal-pathspecs", "rev-list", "--timestamp", "HEAD", "--", &name];
            let listed = git::output(self.root, &arguments, &[])?;
            String::from_utf8_lossy(&listed).lines().filter_map(|line| line.split(' ').next()?.parse().ok()).min()
        };
        let first = *self.first_commits.borrow_mut().entry(path.to_owned()).or_insert_with(look_up);
        first.is_some_and(|seconds| seconds < milliseconds / 1_000)
    }
}
