//! Which files with findings a change has moved. git cannot say, since it pairs no untracked file with a deleted one.

use super::{finding::Finding, git_disk::GitDisk};
use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap, HashSet},
    path::Path,
};

/// As for git's own renames.
const MIN_SHARED_PERCENT: usize = 50;

/// A file that only one side of the change has.
struct LoneFile<'a> {
    path: &'a str,
    lines: HashSet<String>,
}

/// The old path of each moved file, by its new one. A file that was moved and copied is paired with one of the two.
pub fn earlier_paths<'a>(
    (before, old_findings): (&GitDisk, &'a [Finding]),
    (after, new_findings): (&GitDisk, &'a [Finding]),
) -> HashMap<&'a str, &'a str> {
    let (removed, added) = (lone_files(old_findings, before, after), lone_files(new_findings, after, before));
    let pairs = added.iter().flat_map(|new| removed.iter().map(move |old| (shared_percent(old, new), old, new)));
    let mut pairs = Vec::from_iter(pairs.filter(|(percent, ..)| *percent >= MIN_SHARED_PERCENT));
    let name = |file: &LoneFile<'a>| Path::new(file.path).file_name();
    pairs.sort_by_key(|(percent, old, new)| Reverse((*percent, name(old) == name(new))));

    let (mut earlier, mut taken) = (HashMap::new(), HashSet::new());
    for (_, old, new) in pairs {
        if !earlier.contains_key(new.path) && taken.insert(old.path) {
            earlier.insert(new.path, old.path);
        }
    }
    earlier
}

fn lone_files<'a>(findings: &'a [Finding], own: &GitDisk, other: &GitDisk) -> Vec<LoneFile<'a>> {
    let paths = BTreeSet::from_iter(findings.iter().map(|finding| finding.path.as_str()));
    let read = |path| {
        let lines = String::from_utf8_lossy(&own.content_of(path)).lines().map(str::to_owned).collect();
        LoneFile { path, lines }
    };
    paths.into_iter().filter(|path| !other.has(path)).map(read).collect()
}

/// Of the longer file's bytes, those in lines that both files have.
fn shared_percent(one: &LoneFile, other: &LoneFile) -> usize {
    let shared: usize = one.lines.intersection(&other.lines).map(String::len).sum();
    let bytes = |file: &LoneFile| file.lines.iter().map(String::len).sum::<usize>();
    (shared * 100).checked_div(bytes(one).max(bytes(other))).unwrap_or(100)
}
