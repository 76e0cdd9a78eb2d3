//! Which changed files a script's `git commit` would hold. Where the words do not say, it may hold any.

use crate::{
    files::{locate::Locator, paths},
    pattern::glob,
    shell::{Arguments, Command},
};
use std::path::{Path, PathBuf};

/// The files at or below a path that a command stages. An empty path stands for all.
struct Staged {
    place: PathBuf,
    is_for_tracked_only: bool,
}

pub struct Commit {
    /// Given paths, a commit leaves the rest of the index out.
    takes_index: bool,
    staged: Vec<Staged>,
}

impl Commit {
    /// `commands` end with the commit.
    pub fn new(commands: &[Command], locator: &Locator) -> Option<Self> {
        let (commit, earlier) = commands.split_last()?;
        let named_by = |command: &Command, is_for_tracked_only: bool| {
            let place = |word: &&str| {
                let is_plain = !word.starts_with(':') && !word.contains(['$', '`']) && !glob::has_wildcard(word);
                let path = command.resolve(word).filter(|_| is_plain);
                path.map(|path| locator.resolve(&paths::tidy(&path))).unwrap_or_default()
            };
            let mut places = Vec::from_iter(Arguments::of_git(command).operands.iter().skip(1).map(place));
            places.extend(places.is_empty().then(PathBuf::new));
            places.into_iter().map(move |place| Staged { place, is_for_tracked_only })
        };
        let given = Arguments::of_git(commit);
        let has_paths = given.operands.len() > 1;
        let takes_index = !has_paths || given.has("-i|--include");
        let mut staged = Vec::new();
        if has_paths || given.has("-a|--all|-p|--patch|--pathspec-from-file") {
            staged.extend(named_by(commit, !has_paths));
        }
        for command in earlier.iter().filter(|_| takes_index) {
            match command.git_subcommand() {
                Some("add" | "stage" | "rm" | "mv") => {
                    staged.extend(named_by(command, Arguments::of_git(command).has("-u|--update")));
                }
                Some("update-index") => staged.push(Staged { place: PathBuf::new(), is_for_tracked_only: false }),
                _ => {}
            }
        }
        Some(Self { takes_index, staged })
    }

    pub fn holds(&self, path: &Path, is_staged: bool, is_tracked: bool) -> bool {
        let stages = |staged: &Staged| path.starts_with(&staged.place) && (is_tracked || !staged.is_for_tracked_only);
        (self.takes_index && is_staged) || self.staged.iter().any(stages)
    }
}
