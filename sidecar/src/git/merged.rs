//! Whether a branch was squashed or rebased into another, which leaves its changes there under other commits.
//!
//! `git merge-tree` could say so, but it writes objects and runs merge drivers. So git only lists and reads here.

use super::objects::{objects, output};
use similar::{Algorithm, DiffTag};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    time::{Duration, Instant},
};

/// Past one of these limits, a branch counts as unmerged.
pub(super) const MAX_LONE_COMMITS: usize = 1_000;
const MAX_CANDIDATES: usize = 100;
const MAX_TIME: Duration = Duration::from_secs(3);
/// The files by which the candidates are found. They must fit on a command line.
const MAX_PATHSPECS: usize = 100;
const MAX_LAST_COMMITS: usize = 20;

pub(super) struct Commit {
    time: u64,
    id: String,
    parents: Vec<String>,
}

/// A file in one commit. An absent one has zeros for both.
#[derive(PartialEq)]
struct Entry {
    mode: String,
    id: String,
}

/// By name, each file as it was and as it is.
type Changes = BTreeMap<String, (Entry, Entry)>;

/// The commits that `git rev-list` gives for these arguments, children first.
pub(super) fn commits(root: &Path, arguments: &[&str]) -> Option<Vec<Commit>> {
    let arguments = [&["rev-list", "--timestamp", "--parents", "--topo-order", "--ignore-missing"], arguments].concat();
    let commit = |line: &str| {
        let mut words = line.split(' ').map(str::to_owned);
        Some(Commit { time: words.next()?.parse().ok()?, id: words.next()?, parents: words.collect() })
    };
    text(root, &arguments)?.lines().map(commit).collect()
}

/// Whether one commit of `keepers` has all that the `lone` commits change. `keepers` are arguments of `git rev-list`.
pub(super) fn is_merged(root: &Path, lone: &[Commit], keepers: &[&str]) -> Option<bool> {
    let deadline = Instant::now() + MAX_TIME;
    let tip = lone.first().filter(|_| lone.len() < MAX_LONE_COMMITS)?;
    let mut kept = BTreeSet::from_iter(lone.iter().flat_map(|commit| &commit.parents).map(String::as_str));
    kept.retain(|id| lone.iter().all(|commit| commit.id != *id));
    let base = text(root, &Vec::from_iter(["merge-base", &tip.id].into_iter().chain(kept)))?;
    let own = changes(root, base.trim(), &tip.id)?;
    if own.is_empty() {
        // The other branch was merged back after the squash. Without a merge, work was made and then reverted.
        return Some(tip.parents.len() > 1);
    }

    let not_own = format!("^{}", tip.id);
    let pathspecs = Vec::from_iter(own.keys().take(MAX_PATHSPECS).map(|name| format!(":(top,literal){name}")));
    let mut arguments = [&[not_own.as_str()], keepers, &["--"]].concat();
    arguments.extend(pathspecs.iter().map(String::as_str));
    let mut candidates = commits(root, &arguments)?;
    // A merge tends to come soon after the branch's last commit.
    candidates.sort_by_key(|commit| (commit.time < tip.time, commit.time.abs_diff(tip.time)));

    // A commit that only takes some of the branch's own lines back does not show in `own`.
    let last_commits = || lone[..lone.len() - 1].iter().take_while(|one| one.parents.len() == 1).take(MAX_LAST_COMMITS);
    for candidate in candidates.iter().take(MAX_CANDIDATES).take_while(|_| Instant::now() < deadline) {
        let further = changes(root, &tip.id, &candidate.id)?;
        let are_kept = |made: &Changes| keeps_all(root, made, &further, deadline);
        if are_kept(&own)
            && last_commits().all(|one| changes(root, &one.parents[0], &tip.id).is_some_and(|made| are_kept(&made)))
        {
            return Some(true);
        }
    }
    Some(false)
}

/// Whether the `further` changes take none of those back that were `made` before them.
fn keeps_all(root: &Path, made: &Changes, further: &Changes, deadline: Instant) -> bool {
    let mut changed_again = made.iter().filter_map(|(name, (old, own))| Some((old, own, &further.get(name)?.1)));
    changed_again.all(|(old, own, new)| {
        if old == new || (own.mode != old.mode && own.mode != new.mode) {
            return false;
        }
        let blobs = objects(root, [&old.id, &own.id, &new.id]).unwrap_or_default();
        let [old, Some(own), Some(new)] = &blobs[..] else { return false };
        let old = old.as_deref().unwrap_or_default();
        // A line that one step adds and the other removes would make the way through `own` longer than the direct one.
        distance(old, own, deadline) + distance(own, new, deadline) == distance(old, new, deadline)
            && Instant::now() < deadline
    })
}

/// The fewest lines to remove and add. It may be more after the deadline.
fn distance(old: &[u8], new: &[u8], deadline: Instant) -> usize {
    let [old, new] = [old, new].map(|bytes| Vec::from_iter(bytes.split_inclusive(|byte| *byte == b'\n')));
    let steps = similar::capture_diff_slices_deadline(Algorithm::RawMyers, &old, &new, Some(deadline));
    let edits = steps.iter().filter(|step| step.tag() != DiffTag::Equal);
    edits.map(|step| step.old_range().len() + step.new_range().len()).sum()
}

fn changes(root: &Path, from: &str, to: &str) -> Option<Changes> {
    let listed = text(root, &["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to, "--"])?;
    let change = |record: &[&str]| {
        let [old_mode, mode, old_id, id, _] = Vec::from_iter(record[0].get(1..)?.split(' '))[..] else { return None };
        let entry = |mode: &str, id: &str| Entry { mode: mode.into(), id: id.into() };
        Some(((*record.get(1)?).to_owned(), (entry(old_mode, old_id), entry(mode, id))))
    };
    Vec::from_iter(listed.split_terminator('\0')).chunks(2).map(change).collect()
}

fn text(root: &Path, arguments: &[&str]) -> Option<String> {
    Some(String::from_utf8_lossy(&output(root, arguments, b"")?).into_owned())
}
