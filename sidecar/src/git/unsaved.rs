//! The work that a repository has only one copy of. Each answer is `None` when git cannot say.

use super::objects::{objects, output, unfiltered_output};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// One line of `git status`, with its two letters.
#[derive(Debug, Serialize, Deserialize)]
pub struct Uncommitted {
    /// From the root of the checkout.
    pub name: String,
    pub in_index: char,
    pub in_work_tree: char,
}

impl Uncommitted {
    pub fn is_untracked(&self) -> bool {
        self.in_index == '?'
    }

    pub fn is_staged(&self) -> bool {
        !matches!(self.in_index, ' ' | '?')
    }

    pub fn is_conflict(&self) -> bool {
        matches!((self.in_index, self.in_work_tree), ('U', _) | (_, 'U') | ('A', 'A') | ('D', 'D'))
    }
}

/// `pathspecs` start from `folder`. None stands for the whole checkout.
pub fn files(folder: &Path, pathspecs: &[String], with_untracked: bool) -> Option<Vec<Uncommitted>> {
    // A submodule has filters of its own.
    let mut arguments = vec!["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty"];
    arguments.extend([if with_untracked { "-uall" } else { "-uno" }, "--"]);
    arguments.extend(pathspecs.iter().map(String::as_str));
    let line = |record: &str| {
        let mut letters = record.chars();
        Some(Uncommitted { in_index: letters.next()?, in_work_tree: letters.next()?, name: record.get(3..)?.into() })
    };
    String::from_utf8_lossy(&unfiltered_output(folder, &arguments)?).split_terminator('\0').map(line).collect()
}

/// The untracked files that `revision` has too.
pub fn overwritten(folder: &Path, revision: &str, pathspecs: &[String]) -> Option<Vec<String>> {
    let untracked = files(folder, pathspecs, true)?.into_iter().filter(Uncommitted::is_untracked);
    let names = Vec::from_iter(untracked.map(|file| file.name));
    let stored = objects(folder, names.iter().map(|name| format!("{revision}:{name}")))?;
    Some(names.into_iter().zip(stored).filter_map(|(name, blob)| blob.map(|_| name)).collect())
}

/// What `git clean` would delete with these flags and pathspecs.
pub fn cleaned(folder: &Path, flags: &[String], pathspecs: &[String]) -> Option<Vec<String>> {
    let mut arguments = vec!["-c", "core.quotePath=false", "clean", "--dry-run"];
    arguments.extend(flags.iter().map(String::as_str).chain(["--"]).chain(pathspecs.iter().map(String::as_str)));
    let printed = String::from_utf8_lossy(&output(folder, &arguments, b"")?).into_owned();
    // In another language than English, the whole line stands for the name.
    Some(printed.lines().map(|line| line.trim_start_matches("Would remove ").to_owned()).collect())
}

pub fn is_commit(folder: &Path, name: &str) -> bool {
    output(folder, &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")], b"")
        .is_some()
}

/// Whether `tip` has a commit that neither `keeper` has, nor a tag, nor a branch apart from the `dropped` ones.
pub fn has_lone_commit(folder: &Path, tip: &str, keeper: Option<&str>, dropped: &[String]) -> Option<bool> {
    let excluded = Vec::from_iter(dropped.iter().map(|branch| format!("--exclude={branch}")));
    let mut arguments = vec!["rev-list", "--max-count=1", "--ignore-missing", tip, "--not"];
    arguments.extend(excluded.iter().map(String::as_str).chain(["--branches", "--remotes", "--tags"]));
    arguments.extend(["--end-of-options"].into_iter().chain(keeper).chain(["--"]));
    Some(!output(folder, &arguments, b"")?.is_empty())
}
