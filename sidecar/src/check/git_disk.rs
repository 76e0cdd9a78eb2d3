//! A commit or the index, seen as the project's folder. The usual loaders then find the guards that it had.

use super::git::{Git, GitListing};
use crate::files::{
    disk::{Disk, Excerpt, Listing, LiveDisk, Node, Stamp, Text},
    paths,
    text::{self, Fault},
};
use std::{cell::RefCell, io, ops::Bound, path::Path, sync::Arc};

pub struct GitDisk<'a> {
    git: &'a Git,
    root: &'a Path,
    pub files: GitListing,
    /// A blob that git could not read. The loaders would only skip its rule.
    pub failure: RefCell<Option<io::Error>>,
}

impl<'a> GitDisk<'a> {
    pub fn new(git: &'a Git, root: &'a Path, files: GitListing) -> Self {
        Self { git, root, files, failure: RefCell::default() }
    }

    /// `None` for what git does not store: the folders above the project, and `.git`.
    fn stored_path(&self, path: &Path) -> Option<String> {
        path.strip_prefix(self.root).ok().filter(|inside| !inside.starts_with(".git")).map(paths::with_slashes)
    }

    /// The files below a folder, each by its path from there.
    fn below(&self, folder: &str) -> impl Iterator<Item = (&str, bool)> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let from_here = self.files.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        from_here.map_while(move |(path, blob)| Some((path.strip_prefix(&prefix)?, blob.is_link)))
    }

    fn bytes(&self, path: &str, cap: u64) -> Result<Vec<u8>, Fault> {
        let blob = self.files.get(path).ok_or(Fault::Missing)?;
        let read = self.git.read(&blob.id, |size, content| {
            if size > cap {
                return Ok(Err(Fault::TooLarge { bytes: size, cap }));
            }
            let mut bytes = Vec::new();
            content.read_to_end(&mut bytes).map(|_| Ok(bytes))
        });
        read.unwrap_or_else(|error| {
            self.failure.replace(Some(error));
            Err(Fault::Missing)
        })
    }
}

impl Disk for GitDisk<'_> {
    fn inspect(&self, path: &Path) -> Result<Node, Fault> {
        const MAX_LINK_BYTES: u64 = 4096;
        let Some(stored) = self.stored_path(path) else { return LiveDisk::default().inspect(path) };
        match self.files.get(&stored) {
            Some(blob) if blob.is_link => {
                Ok(Node::Link(String::from_utf8_lossy(&self.bytes(&stored, MAX_LINK_BYTES)?).into_owned().into()))
            }
            Some(_) => Ok(Node::File(Stamp::default())),
            None if stored.is_empty() || self.below(&stored).next().is_some() => Ok(Node::Folder(Stamp::default())),
            None => Err(Fault::Missing),
        }
    }

    fn read(&self, path: &Path, stamp: Stamp, cap: u64) -> Result<Arc<Text>, Fault> {
        match self.stored_path(path) {
            Some(stored) => Ok(Arc::new(Text::new(text::decode(&self.bytes(&stored, cap)?)?))),
            None => LiveDisk::default().read(path, stamp, cap),
        }
    }

    fn excerpt(&self, path: &Path, stamp: Stamp, excerpt: &Excerpt) -> Result<Arc<Text>, Fault> {
        match self.stored_path(path) {
            Some(stored) => Ok(Arc::new(excerpt.of(&self.bytes(&stored, excerpt.max_bytes)?))),
            None => LiveDisk::default().excerpt(path, stamp, excerpt),
        }
    }

    fn variable(&self, _name: &str) -> Option<String> {
        None
    }

    fn list(&self, path: &Path, stamp: Stamp) -> Result<Arc<Listing>, Fault> {
        let Some(stored) = self.stored_path(path) else { return LiveDisk::default().list(path, stamp) };
        let mut listing = Listing::default();
        for (inner, is_link) in self.below(&stored) {
            let (names, name) = match inner.split_once('/') {
                Some((folder, _)) => (&mut listing.folders, folder),
                None if is_link => (&mut listing.links, inner),
                None => (&mut listing.files, inner),
            };
            if names.last().is_none_or(|last| last != name) {
                names.push(name.to_owned());
            }
        }
        // `a-b/` comes before `a/` as a path, and after it as a name.
        listing.folders.sort();
        Ok(Arc::new(listing))
    }
}
