//! What is known about a call before it runs, and needed afterwards to tell whether a change is its work.

use crate::shell::{Command, Script};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The git commands that put committed or stashed content into the work tree.
const GIT_BRINGERS: [&str; 9] =
    ["checkout", "switch", "restore", "reset", "pull", "merge", "rebase", "cherry-pick", "stash"];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Ticket {
    pub agent: String,
    pub root: PathBuf,
    /// The real paths of the files that it says it writes.
    pub files: Vec<PathBuf>,
    /// It may change any other file too.
    pub is_open_ended: bool,
    /// It is a file tool's, whose path brings its rules without a scan.
    pub is_file_tool: bool,
    /// Each rule with a file for which the user was asked, or a warning was given.
    pub approved: Vec<(PathBuf, PathBuf)>,
    /// The rule files that the user was asked about.
    pub released_rules: Vec<PathBuf>,
    /// Present when it checks out, merges or stashes: the words that may name a revision.
    pub git_revisions: Option<Vec<String>>,
}

impl Ticket {
    pub fn note_script(&mut self, script: &Script) {
        self.is_open_ended = script.is_cut_short || !script.commands.iter().all(Command::writes_only_what_it_names);
        for command in script.commands.iter().filter(|command| command.program() == Some("git")) {
            let Some((subcommand, arguments)) = command.git_arguments().split_first() else { continue };
            if GIT_BRINGERS.contains(&subcommand.as_str()) {
                let words =
                    arguments.iter().take_while(|word| *word != "--").map(|word| word.trim_start_matches("--source="));
                // git stops at a `stash@{3}` that is out of range, and the stashes are known anyway.
                let is_revision = |word: &&str| !word.starts_with(['-', ':']) && !word.contains([' ', '\n', '{']);
                self.git_revisions.get_or_insert_default().extend(words.filter(is_revision).map(str::to_owned));
            }
        }
    }

    pub fn names(&self, path: &Path) -> bool {
        self.files.binary_search_by(|file| file.as_path().cmp(path)).is_ok()
    }

    pub fn may_have_changed(&self, path: &Path) -> bool {
        self.names(path) || (self.is_open_ended && path.starts_with(&self.root))
    }
}
