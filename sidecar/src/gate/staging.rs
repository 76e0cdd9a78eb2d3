//! Which changed files each `git commit` of a script would hold. Where the words do not say, it may hold any.

use super::pathspecs::Pathspecs;
use crate::{
    rules::sources::DiskView,
    shell::{Arguments, Command},
};
use std::path::Path;

#[derive(Clone, Copy)]
enum Effect {
    Stages,
    StagesTracked,
    Unstages,
    Commits {
        /// Given paths, a commit leaves the rest of the index out.
        takes_index: bool,
        /// It also takes the tracked files that its pathspecs name.
        takes_tracked: bool,
    },
}

/// The steps of a script that change or commit the index, each with its place among the commands.
pub struct Staging(Vec<(usize, Effect, Pathspecs)>);

pub fn is_commit(command: &Command) -> bool {
    command.is_git("commit") && !command.words.iter().any(|word| word == "--dry-run")
}

impl Staging {
    pub fn of(commands: &[Command], view: &DiskView) -> Self {
        let step = |(index, command): (usize, &Command)| {
            let (subcommand, given) = (command.git_subcommand()?, Arguments::of_git(command));
            let words = Vec::from_iter(given.operands.iter().skip(1).copied().filter(|word| *word != "HEAD"));
            let effect = match subcommand {
                "add" | "stage" if given.has("-u|--update") => Effect::StagesTracked,
                "add" | "stage" | "rm" | "mv" | "update-index" => Effect::Stages,
                "reset" if !given.has("--soft") => Effect::Unstages,
                "restore" if given.has("-S|--staged") => Effect::Unstages,
                _ if is_commit(command) => Effect::Commits {
                    takes_index: words.is_empty() || given.has("-i|--include"),
                    takes_tracked: !words.is_empty() || given.has("-a|--all|-p|--patch|--pathspec-from-file"),
                },
                _ => return None,
            };
            Some((index, effect, Pathspecs::new(&words, command, view)))
        };
        Self(commands.iter().enumerate().filter_map(step).collect())
    }

    /// The places of the commits that may hold the file.
    pub fn commits_of(&self, path: &Path, mut is_staged: bool, was_tracked: bool) -> Vec<usize> {
        let mut commits = Vec::new();
        for (index, effect, pathspecs) in &self.0 {
            let is_tracked = was_tracked || is_staged;
            match *effect {
                Effect::Stages => is_staged |= pathspecs.may_name(path),
                Effect::StagesTracked => is_staged |= is_tracked && pathspecs.may_name(path),
                Effect::Unstages => is_staged &= !pathspecs.name(path),
                Effect::Commits { takes_index, takes_tracked } => {
                    if (takes_index && is_staged) || (takes_tracked && is_tracked && pathspecs.may_name(path)) {
                        commits.push(*index);
                        is_staged = false;
                    }
                }
            }
        }
        commits
    }
}
