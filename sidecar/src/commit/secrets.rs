//! Which changed files must not have their content shown.

use super::{diff::FileDiff, git::Repo};
use crate::{failure::Result, secrets};
use std::{
    collections::{BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
};

pub fn mark(repo: &Repo, files: &mut [FileDiff]) -> Result<()> {
    let linked = targets_of_secret_links(repo, files);
    for file in files.iter_mut() {
        let has_secret_name = paths_of(file).any(|path| secrets::is_secret_file(&path) || linked.contains(&path));
        file.is_secret = has_secret_name;
    }

    // The whole file is searched: a patch for a line deep inside a key shows neither end of the key.
    let with_lines = files.iter().filter(|file| !file.is_secret && !file.hunks.is_empty());
    let blobs = with_lines.flat_map(FileDiff::entries).filter(|entry| entry.is_regular());
    let mut with_key = HashSet::new();
    repo.read_blobs(&blobs.map(|entry| entry.oid.as_str()).collect(), |id, content| {
        if secrets::holds_private_key(content) {
            with_key.insert(id.to_owned());
        }
    })?;
    for file in files {
        let holds_key = file.entries().any(|entry| with_key.contains(&entry.oid));
        file.is_secret |= holds_key;
    }
    Ok(())
}

fn paths_of(file: &FileDiff) -> impl Iterator<Item = PathBuf> {
    file.entries().map(|entry| PathBuf::from(&*String::from_utf8_lossy(&entry.path)))
}

/// With `.env -> config/local`, `config/local` is the secret. Such a link is usually ignored by git, so it is looked
/// for on disk, in the folders above the changed files.
fn targets_of_secret_links(repo: &Repo, files: &[FileDiff]) -> HashSet<PathBuf> {
    let paths: Vec<_> = files.iter().flat_map(paths_of).collect();
    let folders: BTreeSet<&Path> = paths.iter().flat_map(|path| path.ancestors().skip(1)).collect();
    let root = dunce::canonicalize(&repo.root).unwrap_or_else(|_| repo.root.clone());
    let mut targets = HashSet::new();
    for folder in folders {
        for entry in fs::read_dir(root.join(folder)).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_symlink())
                && secrets::is_secret_file(&folder.join(entry.file_name()))
                && let Ok(target) = dunce::canonicalize(entry.path())
                && let Ok(inside) = target.strip_prefix(&root)
            {
                targets.insert(inside.to_owned());
            }
        }
    }
    targets
}
