//! Finds which files really changed since a chat's last scan, with or without git.
//!
//! A scan only observes. What its findings mean is decided in `live`, which a replay can run again.

mod git;
mod tree;

pub use tree::{MAX_NAMES, is_rule_place};

use super::{
    Change, Guards, Line, Version,
    live::{Opaque, PinnedGuards, State, Ticket},
};
use crate::{
    failure::Result,
    files::cache::{Cache, Weighed},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};
use tree::{File, Folder, Tree};

/// Changes to unguarded files only trigger rules, and a sample of them is enough for that.
const MAX_UNGUARDED_CHANGES: usize = 1_000;

/// Each chat's last snapshot, under its number. The newest of each project also stands under its root, with number 0.
static SNAPSHOTS: Cache<String, u64, Arc<Snapshot>> = Cache::with_mebibytes(256);

#[derive(Default)]
struct Snapshot {
    /// Empty when the project is too large.
    tree: Arc<Tree>,
    checkouts: BTreeMap<PathBuf, git::Position>,
}

impl Weighed for Snapshot {
    fn bytes(&self) -> usize {
        self.tree.bytes()
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GuardScanParams {
    /// The id of the session that the user sees. Its subagents share its snapshot.
    pub chat: String,
    pub guards: String,
    #[serde(default)]
    pub state: Opaque<State>,
    /// The `snapshot` of the last answer.
    pub since: Option<u64>,
    /// The chat's calls that ran since then.
    #[serde(default)]
    pub calls: Vec<Opaque<Ticket>>,
    /// Look only at this file's folder.
    pub file: Option<PathBuf>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GuardScanResult {
    pub snapshot: Option<u64>,
    /// For `guard/changed`. Null when there is nothing to tell.
    pub findings: Option<Opaque<Findings>>,
    /// The folders below the root that may have rules of their own. For `guard/step`.
    pub rule_holders: Vec<PathBuf>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Findings {
    pub changes: Vec<Found>,
    pub gap: Option<Gap>,
}

/// Why changes may be missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Gap {
    SnapshotLost,
    TooManyNames,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Found {
    pub change: Change,
    /// The whole new content is that of a commit or stash which git brought.
    pub is_from_git: bool,
    pub lines_from_git: Vec<Line>,
    pub was_committed: bool,
    /// Nobody can be blamed: the earlier content, or git's part in it, is not known.
    pub is_unclear: bool,
}

pub fn scan(params: GuardScanParams) -> Result<GuardScanResult> {
    let pinned = PinnedGuards::read(&params.guards)?;
    let (root, guards) = (pinned.root(), &pinned.guards);
    if params.since.is_none() && params.file.is_some() && guards.list.is_empty() {
        return Ok(GuardScanResult::default());
    }
    let root_key = root.to_string_lossy().into_owned();
    let before = params.since.and_then(|since| SNAPSHOTS.get(&params.chat, &since));
    if before.as_ref().is_some_and(|before| before.tree.folders.is_empty()) {
        return Ok(GuardScanResult { snapshot: params.since, ..GuardScanResult::default() });
    }
    let start = before.clone().or_else(|| SNAPSHOTS.get(&root_key, &0)).unwrap_or_default();
    let only = params.file.as_deref().filter(|_| before.is_some());

    let mut findings = Findings::default();
    let tree = match start.tree.updated(root, guards, &pinned.digest, only) {
        Ok(updated) => updated.map_or_else(|| start.tree.clone(), Arc::new),
        Err(tree::TooManyNames) => {
            findings.gap = Some(Gap::TooManyNames);
            Arc::default()
        }
    };
    let folders_where = |is_wanted: fn(&Folder) -> bool| {
        tree.folders.iter().filter(move |(_, folder)| is_wanted(folder)).map(|(path, _)| PathBuf::from(path))
    };
    let mut rule_holders: Vec<PathBuf> =
        folders_where(|folder| folder.holds_rules).filter(|path| path != root).collect();
    rule_holders.sort_unstable();
    let checkouts = match only {
        Some(_) => start.checkouts.clone(),
        None => {
            folders_where(|folder| folder.is_checkout).map(|path| (path.clone(), git::Position::of(&path))).collect()
        }
    };
    let now = Arc::new(Snapshot { tree, checkouts });

    match before {
        _ if findings.gap.is_some() => {}
        Some(before) => {
            findings.changes = changes_between(&before.tree, &now.tree, guards);
            consult_git(&before, &now, &params.calls, guards, &mut findings.changes);
        }
        None if params.since.is_some() => {
            findings.gap = Some(Gap::SnapshotLost);
            findings.changes = params.state.0.tallies.paths().map(|path| as_it_is_now(&now.tree, path)).collect();
        }
        None => {}
    }
    let number = params.since.unwrap_or(0) + 1;
    SNAPSHOTS.insert(root_key, 0, now.clone());
    SNAPSHOTS.insert(params.chat, number, now);
    let has_news = findings.gap.is_some() || !findings.changes.is_empty();
    Ok(GuardScanResult { snapshot: Some(number), findings: has_news.then_some(Opaque(findings)), rule_holders })
}

fn version_of(file: &File) -> Version {
    file.version.as_deref().cloned().unwrap_or_else(|| Version::unread(String::new()))
}

fn as_it_is_now(tree: &Tree, path: &Path) -> Found {
    let file = path.parent().and_then(|folder| tree.folders.get(folder.as_os_str())?.file(path.file_name()?));
    let change =
        Change { path: path.to_owned(), before: Some(Version::unread(String::new())), after: file.map(version_of) };
    Found { change, is_unclear: true, ..Found::default() }
}

fn changes_between(old: &Arc<Tree>, new: &Arc<Tree>, guards: &Guards) -> Vec<Found> {
    if Arc::ptr_eq(old, new) {
        return Vec::new();
    }
    let mut changes = Vec::new();
    let mut add = |folder: &Path, name: &Path, before: Option<&File>, after: Option<&File>| {
        let mut before = before.map(version_of);
        if old.guards_key != new.guards_key {
            before = before.map(|version| Version::unread(version.digest));
        }
        // JSON can name a file only in Unicode.
        let path = folder.join(name).to_string_lossy().into_owned().into();
        changes.push(Found { change: Change { path, before, after: after.map(version_of) }, ..Found::default() });
    };
    let is_shared =
        |other: &Tree, path, folder| other.folders.get(path).is_some_and(|other| Arc::ptr_eq(other, folder));
    for (path, folder) in new.folders.iter().filter(|(path, folder)| !is_shared(old, *path, folder)) {
        for file in &folder.files {
            let before = old.folders.get(path).and_then(|folder| folder.file(&file.name));
            let is_changed =
                match (before, before.and_then(|before| before.version.as_ref()).zip(file.version.as_ref())) {
                    (None, _) => !file.was_hidden,
                    (Some(_), Some((before, after))) => before.digest != after.digest,
                    (Some(before), None) => before.stamp != file.stamp,
                };
            if is_changed {
                add(Path::new(&**path), file.name.as_ref(), before, Some(file));
            }
        }
    }
    for (path, folder) in old.folders.iter().filter(|(path, folder)| !is_shared(new, *path, folder)) {
        let now = new.folders.get(path);
        for file in folder.files.iter().filter(|file| now.is_none_or(|now| now.file(&file.name).is_none())) {
            add(Path::new(&**path), file.name.as_ref(), Some(file), None);
        }
    }

    changes.sort_unstable_by(|one, other| one.change.path.cmp(&other.change.path));
    let mut unguarded = 0;
    changes.retain(|found| {
        let is_guarded = guards.list.iter().any(|guard| guard.covers(&found.change.path) && guard.restricts_files());
        unguarded += usize::from(!is_guarded);
        is_guarded || unguarded <= MAX_UNGUARDED_CHANGES
    });
    changes
}

fn consult_git(before: &Snapshot, now: &Snapshot, calls: &[Opaque<Ticket>], guards: &Guards, changes: &mut [Found]) {
    let mut by_checkout: BTreeMap<&PathBuf, Vec<&mut Found>> = BTreeMap::new();
    for found in changes {
        let mut around = found.change.path.ancestors().filter_map(|folder| now.checkouts.get_key_value(folder));
        if let Some((checkout, _)) = around.next() {
            by_checkout.entry(checkout).or_default().push(found);
        }
    }
    let named = calls.iter().filter_map(|call| call.0.git_revisions.clone()).reduce(|one, other| [one, other].concat());
    for (checkout, mut changes) in by_checkout {
        let earlier = before.checkouts.get(checkout).cloned().unwrap_or_default();
        let revisions = git::revisions_brought(&earlier, &now.checkouts[checkout], named.as_deref());
        if git::mark_brought(checkout, &revisions, &mut changes, guards).is_none() {
            changes.iter_mut().for_each(|found| found.is_unclear = true);
        }
        changes.retain(|found| !found.is_from_git && guards.list.iter().any(|guard| guard.locks(&found.change.path)));
        git::mark_committed(checkout, &mut changes, guards);
    }
}
