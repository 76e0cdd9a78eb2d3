//! What the current branch has changed.
//!
//! `git status` and `git diff` would run the project's filters on the work tree's files. So git only lists names and
//! hashes bytes here.

use super::objects::{objects, output};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

/// A larger file whose bytes differ from the commit's has changed, whatever its line ends.
const MAX_COMPARED_BYTES: u64 = 1 << 20;
const FILES_PER_READ: usize = 100;

/// Where HEAD left the default branch, or else HEAD. `None` before the first commit.
///
/// `git` runs git with some arguments, and gives its one line if it succeeds.
pub fn branch_base(git: impl Fn(&[&str]) -> Option<String>) -> Option<String> {
    const REMOTE: &str = "refs/remotes/origin/";
    let of_remote = git(&["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]);
    let mut names = of_remote.iter().filter_map(|name| name.strip_prefix(REMOTE)).chain(["main", "master"]);
    let commit = |name: &str| git(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")]);
    // Either of the two may be behind the other.
    let tips = names.find_map(|name| {
        let tips = Vec::from_iter([REMOTE, "refs/heads/"].iter().filter_map(|place| commit(&format!("{place}{name}"))));
        (!tips.is_empty()).then_some(tips)
    });
    let merge_base = |tips: Vec<String>| {
        git(&Vec::from_iter(["merge-base", "HEAD"].into_iter().chain(tips.iter().map(String::as_str))))
    };
    tips.and_then(merge_base).or_else(|| commit("HEAD"))
}

/// The wanted files that are new, changed or gone since [`branch_base`], committed or not. `None` when git cannot say.
///
/// The commits after `since` count too, even on the default branch.
pub fn changed_on_branch(root: &Path, since: Option<&str>, is_wanted: impl Fn(&Path) -> bool) -> Option<Vec<PathBuf>> {
    let text = |arguments: &[&str], input: &str| {
        Some(String::from_utf8_lossy(&output(root, arguments, input.as_bytes())?).into_owned())
    };
    let path_of = |name: &str| root.iter().chain(Path::new(name)).collect::<PathBuf>();
    let listed = text(&["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"], "")?;
    let line = |arguments: &[&str]| Some(text(arguments, "")?.trim().to_owned());
    let earlier = |base: String| since.and_then(|since| line(&["merge-base", &base, since])).unwrap_or(base);
    let tree = match branch_base(line).map(earlier) {
        Some(base) => text(&["ls-tree", "-r", "-z", &base], "")?,
        None => String::new(),
    };
    let blobs = tree.split('\0').filter_map(|record| {
        let (fields, name) = record.split_once('\t')?;
        Some((name, fields.split_once(" blob ")?.1))
    });
    let mut ids: BTreeMap<&str, &str> = blobs.filter(|(name, _)| is_wanted(&path_of(name))).collect();

    let (mut changed, mut to_hash, mut to_compare) = (Vec::new(), Vec::new(), Vec::new());
    let listed: BTreeSet<(&str, &str)> = listed.split('\0').filter_map(|record| record.split_once(' ')).collect();
    for (tag, name) in listed.into_iter().filter(|(_, name)| is_wanted(&path_of(name))) {
        match (ids.remove(name), fs::symlink_metadata(path_of(name)).ok().filter(|found| !found.is_dir())) {
            // A sparse checkout leaves the file out.
            (Some(_), None) if tag == "S" => {}
            (None, None) => {}
            (Some(id), Some(found)) if found.is_file() && !name.contains(['\n', '\r', '"']) => to_hash.push((name, id)),
            (Some(id), Some(_)) => to_compare.push((name, id)),
            _ => changed.push(name),
        }
    }
    changed.extend(ids.into_keys());

    let names: String = to_hash.iter().map(|(name, _)| format!("{name}\n")).collect();
    let hashes = text(&["hash-object", "--no-filters", "--stdin-paths"], &names)?;
    to_compare.extend(to_hash.into_iter().zip(hashes.lines()).filter(|((_, id), hash)| id != hash).map(|(one, _)| one));
    for files in to_compare.chunks(FILES_PER_READ) {
        let mut stored = objects(root, files.iter().map(|(_, id)| id)).unwrap_or_default().into_iter();
        let differs = |name: &&str| !stored.next().flatten().is_some_and(|bytes| has_content(&path_of(name), &bytes));
        changed.extend(files.iter().map(|(name, _)| *name).filter(differs));
    }
    changed.sort_unstable();
    Some(changed.into_iter().map(path_of).collect())
}

/// The wanted files that the commits since [`branch_base`] change. `None` when git cannot say.
pub fn committed_on_branch(root: &Path, is_wanted: impl Fn(&Path) -> bool) -> Option<Vec<PathBuf>> {
    let text = |arguments: &[&str]| Some(String::from_utf8_lossy(&output(root, arguments, b"")?).into_owned());
    let Some(base) = branch_base(|arguments| Some(text(arguments)?.trim().to_owned())) else { return Some(Vec::new()) };
    let names = text(&["diff-tree", "-r", "-z", "--no-renames", "--name-only", &base, "HEAD", "--"])?;
    let paths = names.split_terminator('\0').map(|name| root.iter().chain(Path::new(name)).collect::<PathBuf>());
    Some(paths.filter(|path| is_wanted(path)).collect())
}

/// Line ends do not count, since git may convert them.
fn has_content(path: &Path, stored: &[u8]) -> bool {
    let is_kept = |byte: &&u8| **byte != b'\r';
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_file() && found.len() <= MAX_COMPARED_BYTES => {
            fs::read(path).is_ok_and(|bytes| bytes.iter().filter(is_kept).eq(stored.iter().filter(is_kept)))
        }
        _ => fs::read_link(path).is_ok_and(|target| target.as_os_str().as_encoded_bytes() == stored),
    }
}
