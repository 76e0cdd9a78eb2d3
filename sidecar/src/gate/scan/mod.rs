//! Finds which files really changed since a chat's last scan, with or without git.
//!
//! A scan only observes. What its findings mean is decided in `account`, which a replay can run again.

mod compare;
mod history;
mod shared;
mod tree;
mod update;

pub use tree::MAX_NAMES;

use super::known::KnownGuards;
use crate::guard::{FileChange, Mark, Marks, Version};
use serde::{Deserialize, Serialize};
use shared::{Snapshot, Snapshots};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

pub struct Request {
    /// The id of the session that the user sees. Its subagents share its snapshot.
    pub chat: String,
    pub root: PathBuf,
    /// The `snapshot` of the chat's last findings.
    pub since: Option<u64>,
    pub known: Arc<KnownGuards>,
    /// Look only at these files and folders.
    pub only: Option<Vec<PathBuf>>,
    /// Those that the chat's git commands name.
    pub git_revisions: Option<Vec<String>>,
    /// The files with open violations, which are reported as they are now if there is no earlier snapshot.
    pub followed: Vec<PathBuf>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Findings {
    pub snapshot: Option<u64>,
    pub changes: Vec<Changed>,
    pub gap: Option<Gap>,
    /// A checkout, a pull or the like has put another commit in place.
    pub has_head_moved: bool,
    /// The folders below the root that may have rules of their own.
    pub rule_holders: Vec<PathBuf>,
}

/// Why changes may be missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Gap {
    /// The scan goes on, and the next one will have its findings.
    Late,
    NoSnapshot,
    TooManyNames,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Changed {
    pub change: FileChange,
    /// The whole new content is that of a commit or stash which git brought.
    pub is_from_git: bool,
    pub marks_from_git: Marks,
    /// Another chat's call named the file.
    pub is_claimed: bool,
    /// Nobody can be blamed: the earlier content, or git's part in it, is not known.
    pub is_unclear: bool,
    /// The parent of the first commit that was made since the last scan.
    pub before_own_commits: Option<String>,
}

pub fn scan(request: Request, deadline: Instant) -> Findings {
    let (snapshots, chat, since) = (Snapshots::of(&request.root), request.chat.clone(), request.since);
    let earlier = since.and_then(|number| snapshots.held(number));
    let scanned = by_deadline(deadline, {
        let snapshots = snapshots.clone();
        move || {
            let now =
                snapshots.refresh(&request.root, &request.known, request.only.as_deref().filter(|_| earlier.is_some()));
            let mut findings = findings(&request, earlier.as_ref().map(|held| &*held.snapshot), &now);
            if let Some(earlier) = earlier.filter(|_| !findings.changes.is_empty()) {
                let claimed = snapshots.claimed_by_others(&request.chat, earlier.taken_at);
                let is_claimed = |path: &Path| path.ancestors().any(|path| claimed.contains(path));
                findings.changes.iter_mut().for_each(|found| found.is_claimed = is_claimed(&found.change.path));
            }
            (now, findings)
        }
    });
    match scanned {
        Some((now, findings)) => Findings { snapshot: Some(snapshots.hold(&chat, since, now)), ..findings },
        None => Findings { gap: Some(Gap::Late), ..Findings::default() },
    }
}

pub fn claim(root: &Path, chat: &str, paths: &[PathBuf]) {
    Snapshots::of(root).claim(chat, paths);
}

/// Late work goes on, so that the project's snapshot is there for the next scan.
fn by_deadline<T: Send + 'static>(deadline: Instant, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(work()));
    let received = receiver.recv_timeout(deadline.saturating_duration_since(Instant::now()));
    assert!(!matches!(received, Err(mpsc::RecvTimeoutError::Disconnected)), "the scan failed");
    received.ok()
}

fn findings(request: &Request, earlier: Option<&Snapshot>, now: &Snapshot) -> Findings {
    let holders = now.tree.folders.iter().filter(|(_, folder)| folder.holds_rules).map(|(path, _)| PathBuf::from(path));
    let mut findings =
        Findings { rule_holders: holders.filter(|path| *path != request.root).collect(), ..Findings::default() };
    findings.rule_holders.sort_unstable();
    match earlier {
        _ if now.is_too_large => findings.gap = Some(Gap::TooManyNames),
        Some(earlier) => {
            findings.changes = compare::changes_between(&earlier.tree, &now.tree, &request.known.guards);
            findings.has_head_moved = consult_git(request, earlier, now, &mut findings.changes);
        }
        None => {
            findings.gap = Some(Gap::NoSnapshot);
            let as_it_is = |path: &PathBuf| {
                let (before, after) =
                    (Some(Version::unread(String::new())), now.tree.file(path).map(tree::File::known_version));
                Changed {
                    change: FileChange { path: path.clone(), before, after, is_committed: false },
                    is_unclear: true,
                    ..Changed::default()
                }
            };
            findings.changes = request.followed.iter().map(as_it_is).collect();
        }
    }
    findings
}

/// Gives whether the head of a checkout with changes has moved.
fn consult_git(request: &Request, earlier: &Snapshot, now: &Snapshot, changes: &mut [Changed]) -> bool {
    let mut by_checkout: BTreeMap<&PathBuf, Vec<&mut Changed>> = BTreeMap::new();
    for found in changes {
        let mut around = found.change.path.ancestors().filter_map(|folder| now.checkouts.get_key_value(folder));
        if let Some((checkout, _)) = around.next() {
            by_checkout.entry(checkout).or_default().push(found);
        }
    }
    let mut has_moved = false;
    for (checkout, mut changes) in by_checkout {
        let earlier = earlier.checkouts.get(checkout).cloned().unwrap_or_default();
        let course = history::Course::between(&earlier, &now.checkouts[checkout], request.git_revisions.as_deref());
        has_moved |= course.has_head_moved;
        if course.explain(checkout, &mut changes, &request.known.guards).is_none() {
            changes.iter_mut().for_each(|found| found.is_unclear = true);
        }
    }
    has_moved
}

/// A file, the id of a restriction, and a match of that restriction in the file.
pub type Sought = (PathBuf, u32, Mark);

/// Those of the matches that are copies of one in another file.
pub fn copies_among(root: &Path, known: &Arc<KnownGuards>, mut sought: Vec<Sought>) -> Vec<Sought> {
    const WAIT: Duration = Duration::from_secs(2);
    let (root, known) = (root.to_owned(), known.clone());
    let copies = by_deadline(Instant::now() + WAIT, move || {
        let snapshot = Snapshots::of(&root).refresh(&root, &known, None);
        let files =
            snapshot.tree.folders.iter().flat_map(|(path, folder)| folder.files.iter().map(move |file| (path, file)));
        let marked: Vec<_> = files
            .filter_map(|(path, file)| Some((path, file, &file.version.as_ref()?.marks)))
            .filter(|(.., marks)| !marks.is_empty())
            .collect();
        sought.retain(|(path, id, mark)| {
            marked.iter().any(|(folder, file, marks)| {
                marks.get(id).is_some_and(|marks| marks.iter().any(|other| mark.is_copy_of(other)))
                    && Path::new(folder).join(&file.name) != *path
            })
        });
        sought
    });
    copies.unwrap_or_default()
}
