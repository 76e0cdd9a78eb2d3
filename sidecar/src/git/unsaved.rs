//! The work that a repository has only one copy of. Each answer is `None` when git cannot say.

use super::{
    merged,
    objects::{objects, output, unfiltered_output},
};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{fs, io::Read, path::Path};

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

/// Without its filter, git takes a touched file of Git LFS for changed. The pointer in the index says whether it is.
pub fn clear_touched(root: &Path, files: &mut [Uncommitted]) -> Option<()> {
    let mut changed = Vec::from_iter(files.iter_mut().filter(|file| file.in_work_tree == 'M'));
    let names: String = changed.iter().map(|file| format!("{}\0", file.name)).collect();
    if names.is_empty() {
        return Some(());
    }
    let filters = output(root, &["check-attr", "--stdin", "-z", "filter"], names.as_bytes())?;
    let mut filters = filters.split(|byte| *byte == 0).skip(2).step_by(3);
    changed.retain(|_| filters.next() == Some(b"lfs"));
    let pointers = objects(root, changed.iter().map(|file| format!(":0:{}", file.name)))?;
    for (file, pointer) in changed.into_iter().zip(pointers) {
        if pointer.and_then(|pointer| points_to(&pointer, &root.join(&file.name))) == Some(true) {
            file.in_work_tree = ' ';
        }
    }
    Some(())
}

fn points_to(pointer: &[u8], path: &Path) -> Option<bool> {
    let field = |start: &str| str::from_utf8(pointer).ok()?.lines().find_map(|line| line.strip_prefix(start));
    let size: u64 = field("size ")?.parse().ok()?;
    fs::symlink_metadata(path).ok().filter(|found| found.is_file() && found.len() == size)?;
    let (mut file, mut hash, mut buffer) = (fs::File::open(path).ok()?, Sha256::new(), vec![0; 64 << 10]);
    while let count @ 1.. = file.read(&mut buffer).ok()? {
        hash.update(&buffer[..count]);
    }
    Some(field("oid sha256:")? == String::from_iter(hash.finalize().iter().map(|byte| format!("{byte:02x}"))))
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

/// Whether `tip` has work that neither `keeper` has, nor a tag, nor a branch apart from the `dropped` ones.
pub fn has_lone_work(root: &Path, tip: &str, keeper: Option<&str>, dropped: &[String]) -> Option<bool> {
    let excluded = Vec::from_iter(dropped.iter().map(|branch| format!("--exclude={branch}")));
    let mut keepers = Vec::from_iter(excluded.iter().map(String::as_str));
    keepers.extend(["--branches", "--remotes", "--tags", "--end-of-options"].into_iter().chain(keeper));
    let limit = format!("--max-count={}", merged::MAX_LONE_COMMITS);
    let lone = merged::commits(root, &[&[&limit, tip, "--not"], &keepers[..], &["--"]].concat())?;
    Some(!lone.is_empty() && merged::is_merged(root, &lone, &keepers) != Some(true))
}
