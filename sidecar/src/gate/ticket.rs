//! What is known about a call before it runs, and needed afterwards to tell whether a change is its work.

use crate::{
    call::{Action, Call, tools},
    shell::{Command, PickedFiles},
};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The git commands that put committed or stashed content into the work tree, and write nothing of their own.
const GIT_BRINGERS: [&str; 12] = [
    "checkout",
    "switch",
    "restore",
    "reset",
    "pull",
    "merge",
    "rebase",
    "cherry-pick",
    "revert",
    "stash",
    "sparse-checkout",
    "worktree",
];

/// What a call may change besides the files that it names.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reach {
    #[default]
    Nothing,
    WhatGitBrings,
    Anything,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    #[default]
    Running,
    /// It is over, and no scan has shown its changes yet.
    Ended,
    /// It was typed into a terminal, and nothing says when it ends.
    InTerminal,
    /// It passed its timeout, and goes on as a job.
    AsJob,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Ticket {
    pub id: String,
    pub agent: String,
    pub phase: Phase,
    /// The real paths of the files and folders that it says it writes. Sorted.
    pub named: Vec<PathBuf>,
    pub reach: Reach,
    /// It is a file tool's, whose path brings its rules without a scan.
    pub is_file_tool: bool,
    /// A scan around it came late, or it has outlasted its answer, so a change of a named file may still be someone else's.
    pub is_blurred: bool,
    /// Each rule with a file in which the call may break it: the user agreed, or a warning was given.
    pub approved: Vec<(PathBuf, PathBuf)>,
    /// The rules whose `changedBy` it runs, which frees their files from `readOnly` alone.
    pub generated_rules: Vec<PathBuf>,
    /// The rules that its commit's message waives, with the user's approval.
    pub waived_rules: Vec<PathBuf>,
    /// The files into which it copies an old violation, perhaps to move it.
    pub copies_into: Vec<PathBuf>,
    /// The rules whose `requires` its commit need not meet.
    pub excused_rules: Vec<PathBuf>,
    /// The rule files that the user was asked about.
    pub released_rules: Vec<PathBuf>,
    /// Present when it checks out, merges or stashes: the words that may name a revision.
    pub git_revisions: Option<Vec<String>>,
    pub leaves_background_work: bool,
    pub is_typed_into_terminal: bool,
    /// The shell that stays open after it, and the folder that it leaves that shell in.
    pub shell: Option<(String, Option<PathBuf>)>,
}

impl Ticket {
    pub fn new(id: &str, agent: &str, call: &Call) -> Self {
        let is_open_ended = call.action == Action::Unknown || call.script.is_cut_short;
        let mut ticket = Self {
            id: id.to_owned(),
            agent: agent.to_owned(),
            reach: if is_open_ended { Reach::Anything } else { Reach::Nothing },
            is_file_tool: matches!(call.action, Action::Write { .. }),
            leaves_background_work: call.script.leaves_background_work,
            is_typed_into_terminal: call.tool == tools::TERMINAL_SEND,
            ..Self::default()
        };
        for command in &call.script.commands {
            let reach = match revisions_brought_by(command) {
                // Single files from another commit are the agent's choice, unless a merge was bringing them anyway.
                Some(_) if PickedFiles::of(command).is_some_and(|picked| !picked.is_index_only) => {
                    ticket.git_revisions.get_or_insert_default();
                    Reach::Anything
                }
                Some(revisions) => {
                    ticket.git_revisions.get_or_insert_default().extend(revisions);
                    Reach::WhatGitBrings
                }
                None if command.writes_only_what_it_names() => Reach::Nothing,
                None => Reach::Anything,
            };
            ticket.reach = ticket.reach.max(reach);
        }
        ticket
    }

    pub fn may_write(&self) -> bool {
        self.reach != Reach::Nothing || !self.named.is_empty()
    }

    pub fn names(&self, path: &Path) -> bool {
        path.ancestors().any(|path| self.named.binary_search_by(|named| named.as_path().cmp(path)).is_ok())
    }
}

fn revisions_brought_by(command: &Command) -> Option<Vec<String>> {
    GIT_BRINGERS.iter().find(|subcommand| command.is_git(subcommand) && !command.has_unknown_write)?;
    let words = command.git_arguments()[1..].iter().take_while(|word| *word != "--");
    // git stops at a `stash@{3}` that is out of range, and the stashes are known anyway.
    let is_revision = |word: &&str| !word.starts_with(['-', ':']) && !word.contains([' ', '\n', '{']);
    Some(words.map(|word| word.trim_start_matches("--source=")).filter(is_revision).map(str::to_owned).collect())
}
