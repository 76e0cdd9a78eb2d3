//! Tells what a checkout, pull, merge or stash brought from what the agent wrote.
//!
//! The agent can write `.git/config`, and we run outside its sandbox. So the only command used is `cat-file`, which
//! runs no filter, hook or diff driver, and it may fetch nothing.

use super::Found;
use crate::{
    files::{disk::LiveDisk, locate::Locator, paths},
    git::{Checkout, objects},
    guard::{Guards, Line, Version, version::digest_of},
};
use std::{
    collections::HashMap,
    fs,
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

const MAX_LOG_BYTES: u64 = 1 << 20;
const MAX_STASHES: usize = 4;
const MAX_REVISIONS: usize = 24;
/// What an operation that stopped at a conflict was bringing.
const UNFINISHED: [&str; 3] = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"];

/// Where one checkout's history stood at a scan.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Position {
    head_log: PathBuf,
    head_log_bytes: u64,
    /// Newest first.
    stashes: Vec<String>,
}

impl Position {
    pub fn of(checkout: &Path) -> Self {
        let disk = LiveDisk::default();
        let Some(Checkout { git_folder: own, common_folder: shared, .. }) =
            Checkout::at(&Locator::new(&disk), checkout)
        else {
            return Self::default();
        };
        let head_log = own.join("logs/HEAD");
        let stash_log = log_from(&shared.join("logs/refs/stash"), 0);
        let stashes = stash_log.lines().rev().take(MAX_STASHES).filter_map(entry).map(|entry| entry.new.to_owned());
        Self {
            head_log_bytes: fs::metadata(&head_log).map_or(0, |log| log.len()),
            head_log,
            stashes: stashes.collect(),
        }
    }
}

struct LogEntry<'a> {
    old: &'a str,
    new: &'a str,
    message: &'a str,
}

fn entry(line: &str) -> Option<LogEntry<'_>> {
    let (ids, message) = line.split_once('\t').unwrap_or((line, ""));
    let mut ids = ids.split(' ');
    Some(LogEntry { old: ids.next()?, new: ids.next()?, message })
}

fn log_from(path: &Path, start: u64) -> String {
    let mut bytes = Vec::new();
    if let Some(mut file) = path.is_file().then(|| fs::File::open(path).ok()).flatten() {
        let _ = file.seek(SeekFrom::Start(start)).and_then(|_| file.take(MAX_LOG_BYTES).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The revisions whose content git may have put into the work tree between two scans. None holds a commit that was
/// made between them, since that has the agent's own lines. `named` are those in a call's own git commands.
pub fn revisions_brought(before: &Position, now: &Position, named: Option<&[String]>) -> Vec<String> {
    let log = log_from(&now.head_log, before.head_log_bytes);
    let entries: Vec<LogEntry> = log.lines().filter_map(entry).collect();
    let (mut revisions, mut own_commits) = (Vec::new(), Vec::new());
    for LogEntry { new, message, .. } in &entries {
        let is_checkout =
            message.starts_with("checkout") || message.contains("(start)") || message.starts_with("reset");
        if message.starts_with("commit") || message.starts_with("am") || (!own_commits.is_empty() && !is_checkout) {
            own_commits.push(new);
            // What a merge took in is its second parent.
            revisions.extend((!message.starts_with("commit:")).then(|| format!("{new}^2")));
        } else if !own_commits.contains(&new) {
            revisions.push((*new).to_owned());
        }
    }
    if revisions.is_empty() && named.is_none() && before.stashes == now.stashes {
        return revisions;
    }
    revisions.reverse();
    revisions.truncate(MAX_REVISIONS);
    revisions.push(entries.first().map_or("HEAD", |first| first.old).to_owned());
    revisions.extend(UNFINISHED.map(str::to_owned));
    // A stash keeps untracked files in its third parent.
    revisions.extend(before.stashes.iter().flat_map(|stash| [stash.clone(), format!("{stash}^3")]));
    if own_commits.is_empty() {
        revisions.extend(named.unwrap_or_default().iter().take(MAX_REVISIONS).cloned());
    }
    revisions
}

/// Notes in each change what `revisions` hold of it. `None` when git could not say.
pub fn mark_brought(checkout: &Path, revisions: &[String], changes: &mut [&mut Found], guards: &Guards) -> Option<()> {
    let commits = objects(checkout, revisions.iter().map(|revision| format!("{revision}^{{commit}}")))?;
    for (revision, _) in revisions.iter().zip(commits).filter(|(_, commit)| commit.is_some()) {
        let mut waiting: Vec<&mut Found> =
            changes.iter_mut().map(|found| &mut **found).filter(|found| !found.is_from_git).collect();
        let versions = versions_at(checkout, revision, &waiting, guards)?;
        for (found, version) in waiting.iter_mut().zip(versions) {
            let is_absent_from_untracked = version.is_none() && revision.ends_with("^3");
            found.is_from_git = digest_of(&version) == digest_of(&found.change.after) && !is_absent_from_untracked;
            add_missing(&mut found.lines_from_git, version.map(|version| version.lines).unwrap_or_default());
        }
    }
    Some(())
}

/// Notes the files that had no uncommitted work before their change.
pub fn mark_committed(checkout: &Path, changes: &mut [&mut Found], guards: &Guards) {
    let versions = versions_at(checkout, "HEAD", changes, guards).unwrap_or_default();
    for (found, version) in changes.iter_mut().zip(versions) {
        found.was_committed = version.is_some() && digest_of(&version) == digest_of(&found.change.before);
    }
}

/// Makes `lines` hold each text as often as it or `more` does.
fn add_missing(lines: &mut Vec<Line>, mut more: Vec<Line>) {
    let mut held: HashMap<&str, usize> = HashMap::new();
    for line in lines.iter() {
        *held.entry(line.text.trim()).or_default() += 1;
    }
    more.retain(|line| match held.get_mut(line.text.trim()) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    });
    lines.append(&mut more);
}

fn versions_at(
    checkout: &Path,
    revision: &str,
    changes: &[&mut Found],
    guards: &Guards,
) -> Option<Vec<Option<Version>>> {
    let paths = || changes.iter().map(|found| &found.change.path);
    let names =
        paths().map(|path| format!("{revision}:{}", paths::with_slashes(path.strip_prefix(checkout).unwrap_or(path))));
    Some(paths().zip(objects(checkout, names)?).map(|(path, blob)| Some(guards.version(path, &blob?))).collect())
}
