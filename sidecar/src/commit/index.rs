//! Copies of the index. All work is done in a copy, and the real index is only ever replaced by one.

use super::{
    diff::{self, Entry, FileDiff},
    git::{Oid, Repo},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::in_use,
    message,
};
use std::{
    collections::HashSet,
    fs::{self, File},
    io,
    path::PathBuf,
};

pub struct IndexCopy<'a> {
    repo: &'a Repo,
    pub path: PathBuf,
}

impl<'a> IndexCopy<'a> {
    pub fn new(repo: &'a Repo, path: PathBuf) -> Result<Self> {
        let copy = || {
            // A git that was killed may have left the lock of an earlier copy.
            let _ = fs::remove_file(path.with_extension("lock"));
            let mut real = match File::open(repo.git_dir.join("index")) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => return fs::remove_file(&path).or(Ok(())),
                other => other?,
            };
            let mut copy = File::create(&path)?;
            io::copy(&mut real, &mut copy)?;
            // git needs the index's own time to see an edit that was made in the same instant.
            copy.set_modified(real.metadata()?.modified()?)
        };
        copy().map_err(Failure::io("copy the index to", &path))?;
        Ok(Self { repo, path })
    }

    /// A copy that was made earlier. git would take a missing one for an empty index.
    pub fn existing(repo: &'a Repo, path: PathBuf) -> Option<Self> {
        path.is_file().then_some(Self { repo, path })
    }

    pub fn tree(&self) -> Result<Oid> {
        self.repo.git(&["write-tree"]).index(&self.path).text()
    }

    /// Takes in these files as the work tree has them, through the user's filters.
    pub fn add(&self, paths: &[&[u8]]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let update = self.repo.git(&["update-index", "--add", "--remove", "--replace", "-z", "--stdin"]);
        update.index(&self.path).input(&paths.join(&0)).bytes().map(drop)
    }

    pub fn apply(&self, edits: &Edits) -> Result<()> {
        let input = [&edits.removals[..], &edits.entries].concat();
        if input.is_empty() {
            return Ok(());
        }
        self.repo.git(&["update-index", "-z", "--index-info"]).index(&self.path).input(&input).bytes().map(drop)
    }

    pub fn become_tree(&self, tree: &str) -> Result<()> {
        self.apply(&Edits::of(&diff::entries_between(self.repo, &self.tree()?, tree)?))?;
        if self.tree()? == tree {
            Ok(())
        } else {
            Err(Failure::new(ErrorCode::Git, message!("tree {tree} cannot be staged", "无法暂存树对象 {tree}")))
        }
    }

    /// What this index holds that `tree` does not.
    pub fn changes_since(&self, tree: &str) -> Result<Vec<FileDiff>> {
        let compare = ["diff-index", "--cached", "--raw", "-z", "--no-renames", "--ita-invisible-in-index", tree, "--"];
        diff::parse_entries(&mut &self.repo.git(&compare).index(&self.path).bytes()?[..])
    }

    /// Applies each change whose path is still as in one of the `expected` trees. So it can be repeated after a crash,
    /// and never undoes what the user has staged since.
    pub fn apply_where_untouched(&self, changes: &[FileDiff], expected: &[&str]) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let mut touched: HashSet<&[u8]> = changes.iter().map(FileDiff::path).collect();
        for tree in expected {
            let differences = self.changes_since(tree)?;
            let differing: HashSet<_> = differences.iter().map(FileDiff::path).collect();
            touched.retain(|path| differing.contains(path));
        }
        self.apply(&Edits::of(changes.iter().filter(|change| !touched.contains(change.path()))))
    }

    /// Only while we hold `index.lock`.
    pub fn replace_real_index(self) -> Result<()> {
        // The new entries have no file times yet. This fails whenever some file is modified.
        let _ = self.repo.git(&["update-index", "-q", "--refresh"]).index(&self.path).bytes();
        let real = self.repo.git_dir.join("index");
        // Like git, write through a link and keep the file's permissions.
        let real = fs::canonicalize(&real).unwrap_or(real);
        if let Ok(metadata) = fs::metadata(&real) {
            let _ = fs::set_permissions(&self.path, metadata.permissions());
        }
        in_use::retry(|| fs::rename(&self.path, &real)).map_err(Failure::io("replace", &real))
    }
}

/// Input for `update-index --index-info`. Removals go first, since a file may take a folder's place.
#[derive(Default)]
pub struct Edits {
    removals: Vec<u8>,
    entries: Vec<u8>,
}

impl Edits {
    pub fn of<'a>(files: impl IntoIterator<Item = &'a FileDiff>) -> Self {
        let mut edits = Self::default();
        for file in files {
            match (&file.old, &file.new) {
                (_, Some(new)) => edits.put(new),
                (Some(old), None) => edits.remove(&old.path, &old.oid),
                (None, None) => {}
            }
        }
        edits
    }

    /// git ignores `any_oid`, but wants one of the repository's length.
    pub fn remove(&mut self, path: &[u8], any_oid: &str) {
        self.removals.extend([b"0 ", any_oid.as_bytes(), b"\t", path, b"\0"].concat());
    }

    pub fn put(&mut self, Entry { path, mode, oid }: &Entry) {
        self.entries.extend([mode.as_bytes(), b" ", oid.as_bytes(), b"\t", path, b"\0"].concat());
    }
}
