//! Tells what a checkout, pull, merge or stash brought from what the agent wrote.

use super::Changed;
use crate::{
    files::{disk::LiveDisk, locate::Locator},
    git::{self, Checkout},
    guard::{Guards, Version, kinds::Lock},
};
use std::{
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

/// What git did in a checkout between two scans.
pub struct Course {
    /// The commit that was in place at first.
    start: String,
    /// The revisions whose content git may have put into the work tree. None holds a commit that was made between the
    /// scans, since that has the agent's own lines.
    brought: Vec<String>,
    /// The revisions that the call's own git commands name. Each may have been brought too, unless it is an own commit.
    named: Vec<String>,
    own_commits: Vec<String>,
    pub has_head_moved: bool,
}

impl Course {
    /// `named` are the revisions in a call's own git commands.
    pub fn between(before: &Position, now: &Position, named: Option<&[String]>) -> Self {
        let log = log_from(&now.head_log, before.head_log_bytes);
        let entries: Vec<LogEntry> = log.lines().filter_map(entry).collect();
        // A reftable keeps no log that can be read as text.
        let mut has_head_moved = now.head_log_bytes == 0 && named.is_some();
        let (mut brought, mut own_commits) = (Vec::new(), Vec::new());
        for LogEntry { old, new, message } in &entries {
            let is_checkout = message.starts_with("checkout")
                || message.contains("(start)")
                || message.starts_with("reset")
                || message.ends_with(": Fast-forward");
            if message.starts_with("commit") || message.starts_with("am") || (!own_commits.is_empty() && !is_checkout) {
                own_commits.push(new);
                // What a merge took in is its second parent.
                brought.extend((!message.starts_with("commit:")).then(|| format!("{new}^2")));
            } else if !own_commits.contains(&new) {
                brought.push((*new).to_owned());
                has_head_moved |= old != new;
            }
        }
        let start = entries.first().map_or("HEAD", |first| first.old).to_owned();
        if !brought.is_empty() || named.is_some() || before.stashes != now.stashes {
            brought.reverse();
            brought.truncate(MAX_REVISIONS);
            brought.push(start.clone());
            brought.extend(UNFINISHED.map(str::to_owned));
            // A stash keeps untracked files in its third parent.
            brought.extend(before.stashes.iter().flat_map(|stash| [stash.clone(), format!("{stash}^3")]));
        }
        let named = named.unwrap_or_default().iter().take(MAX_REVISIONS).cloned().collect();
        let own_commits = own_commits.into_iter().map(|id| (*id).to_owned()).collect();
        Self { start, brought, named, own_commits, has_head_moved }
    }

    /// Notes in each change what git holds of it. `None` when git could not say.
    pub fn explain(&self, checkout: &Path, changes: &mut [&mut Changed], guards: &Guards) -> Option<()> {
        let before_own_commits = self.own_commits.first().map(|first| format!("{first}^"));
        changes.iter_mut().for_each(|found| found.before_own_commits.clone_from(&before_own_commits));
        let revisions = Vec::from_iter(self.brought.iter().chain(&self.named));
        let own_commits = self.own_commits.iter().filter(|_| !self.named.is_empty());
        let names = revisions.iter().copied().chain(own_commits).map(|revision| format!("{revision}^{{commit}}"));
        let commits = git::objects(checkout, names)?;
        let own_commits = &commits[revisions.len()..];
        let is_brought = |commit: &Option<Vec<u8>>| commit.is_some() && !own_commits.contains(commit);
        for (revision, _) in revisions.iter().zip(&commits).filter(|(_, commit)| is_brought(commit)) {
            let mut waiting: Vec<_> = changes.iter_mut().filter(|found| !found.is_from_git).collect();
            let blobs = git::files_at(checkout, revision, waiting.iter().map(|found| found.change.path.as_path()))?;
            for (found, blob) in waiting.iter_mut().zip(blobs) {
                let version = blob.map(|blob| guards.version(&found.change.path, &blob));
                let is_absent_from_untracked = version.is_none() && revision.ends_with("^3");
                found.is_from_git = Version::digest_of(&version) == Version::digest_of(&found.change.after)
                    && !is_absent_from_untracked;
                for (id, marks) in version.map(|version| version.marks).unwrap_or_default() {
                    crate::guard::add_missing(found.marks_from_git.entry(id).or_default(), &marks);
                }
            }
        }

        let is_add_only =
            |path: &Path| guards.list.iter().any(|guard| matches!(guard.locks(path), Some((_, Lock::Committed))));
        let mut waiting: Vec<_> =
            changes.iter_mut().filter(|found| !found.is_from_git && is_add_only(&found.change.path)).collect();
        let blobs = git::files_at(checkout, &self.start, waiting.iter().map(|found| found.change.path.as_path()))?;
        waiting.iter_mut().zip(blobs).for_each(|(found, blob)| found.change.is_committed = blob.is_some());
        Some(())
    }
}
