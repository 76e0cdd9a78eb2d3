//! One side of a diff, seen as the project's folder. The usual loaders then find the setup that it has.

use super::{
    content::HashedContent,
    git::{Blob, Changes, Git, GitListing, Side},
    rules::Rules,
};
use crate::{
    files::{
        disk::{Disk, Excerpt, Listing, LiveDisk, Node, Stamp, Text},
        locate::Locator,
        paths,
        text::{self, Fault},
    },
    rules::sources::DiskView,
};
use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashMap},
    io::Read,
    ops::Bound,
    path::Path,
    rc::Rc,
    sync::Arc,
};

/// The loaders read a file several times, and each read is a request to git.
const MAX_KEPT_BLOB_BYTES: u64 = 64 << 10;

pub struct GitDisk<'a> {
    git: &'a Git,
    root: &'a Path,
    files: BTreeMap<String, Side>,
    blobs: RefCell<HashMap<String, Rc<[u8]>>>,
    /// The files whose blobs git could not read, as in a partial clone. The loaders take them for missing.
    pub unread: RefCell<BTreeSet<String>>,
}

impl<'a> GitDisk<'a> {
    /// The files of a commit, with `changes` made to them.
    pub fn new(git: &'a Git, root: &'a Path, commit: &GitListing, changes: &Changes) -> Self {
        let unchanged = commit.iter().filter(|(name, _)| !changes.contains_key(*name));
        let changed = changes.iter().filter(|(_, (_, after))| *after != Side::Absent);
        let files = (unchanged.map(|(name, blob)| (name.clone(), Side::Stored(blob.clone()))))
            .chain(changed.map(|(name, (_, after))| (name.clone(), after.clone())))
            .collect();
        Self { git, root, files, blobs: RefCell::default(), unread: RefCell::default() }
    }

    /// Gives `work` the rules of this side, and the sorted names of all its files.
    pub fn with_rules<T>(&self, live: &DiskView, work: impl FnOnce(&Rules, &[String]) -> T) -> T {
        let (locator, names) = (Locator::new(self), Vec::from_iter(self.files.keys().cloned()));
        let view = DiskView::new(&locator, live.places, live.config, Some(self.root));
        work(&Rules::gather(&view, self.root, &names), &names)
    }

    /// Whether anything is at this path from the root, be it a link that leads nowhere.
    pub fn has(&self, name: &str) -> bool {
        let path = self.root.join(name);
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return true };
        self.inspect(&Locator::new(self).resolve(folder).join(name)).is_ok()
    }

    /// The start of the file that this path from the root leads to. Empty where it leads to no file of this side.
    pub fn content_of(&self, name: &str) -> Vec<u8> {
        let stored = self.stored_path(&Locator::new(self).resolve(&self.root.join(name)));
        let content = stored.and_then(|stored| HashedContent::of_side(self.git, self.files.get(&stored)?).ok()?);
        content.map(|content| content.start).unwrap_or_default()
    }

    /// `None` for what git does not store: the folders above the project, and `.git`.
    fn stored_path(&self, path: &Path) -> Option<String> {
        path.strip_prefix(self.root).ok().filter(|inside| !inside.starts_with(".git")).map(paths::with_slashes)
    }

    /// `None` for a file that is to be read from the disk.
    fn blob_at(&self, path: &Path) -> Result<Option<&Blob>, Fault> {
        match self.stored_path(path).map(|stored| self.files.get(&stored)) {
            Some(Some(Side::Stored(blob))) => Ok(Some(blob)),
            Some(None) => Err(Fault::Missing),
            _ => Ok(None),
        }
    }

    /// The files below a folder, each by its path from there.
    fn below(&self, folder: &str) -> impl Iterator<Item = (&str, &Side)> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let from_here = self.files.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        from_here.map_while(move |(path, side)| Some((path.strip_prefix(&prefix)?, side)))
    }

    /// The blob's size, and its first `max_bytes`.
    fn start_of(&self, path: &Path, blob: &Blob, max_bytes: u64) -> Result<(u64, Vec<u8>), Fault> {
        let start = |whole: &[u8]| whole[..(whole.len() as u64).min(max_bytes) as usize].to_vec();
        if let Some(whole) = self.blobs.borrow().get(&blob.id) {
            return Ok((whole.len() as u64, start(whole)));
        }
        let mut bytes = Vec::new();
        let read = self.git.read_blob(blob, |size, content| {
            content.take(max_bytes.max(MAX_KEPT_BLOB_BYTES)).read_to_end(&mut bytes).map(|_| size)
        });
        let Ok(size) = read else {
            self.unread.borrow_mut().extend(self.stored_path(path));
            return Err(Fault::Missing);
        };
        if size <= MAX_KEPT_BLOB_BYTES {
            self.blobs.borrow_mut().insert(blob.id.clone(), bytes.as_slice().into());
        }
        Ok((size, start(&bytes)))
    }
}

impl Disk for GitDisk<'_> {
    fn inspect(&self, path: &Path) -> Result<Node, Fault> {
        const MAX_LINK_BYTES: u64 = 4096;
        let Some(stored) = self.stored_path(path) else { return LiveDisk::default().inspect(path) };
        match self.files.get(&stored) {
            Some(Side::Stored(blob)) if blob.is_link => {
                let (_, target) = self.start_of(path, blob, MAX_LINK_BYTES)?;
                Ok(Node::Link(String::from_utf8_lossy(&target).into_owned().into()))
            }
            Some(Side::Stored(_)) => Ok(Node::File(Stamp::default())),
            Some(_) => LiveDisk::default().inspect(path),
            None if stored.is_empty() || self.below(&stored).next().is_some() => Ok(Node::Folder(Stamp::default())),
            None => Err(Fault::Missing),
        }
    }

    fn read(&self, path: &Path, stamp: Stamp, cap: u64) -> Result<Arc<Text>, Fault> {
        let Some(blob) = self.blob_at(path)? else { return LiveDisk::default().read(path, stamp, cap) };
        match self.start_of(path, blob, cap)? {
            (size, _) if size > cap => Err(Fault::TooLarge { bytes: size, cap }),
            (_, bytes) => Ok(Arc::new(Text::new(text::normalise(text::decode(&bytes)?)))),
        }
    }

    fn excerpt(&self, path: &Path, stamp: Stamp, excerpt: &Excerpt) -> Result<Arc<Text>, Fault> {
        let Some(blob) = self.blob_at(path)? else { return LiveDisk::default().excerpt(path, stamp, excerpt) };
        Ok(Arc::new(excerpt.of(&self.start_of(path, blob, excerpt.max_bytes)?.1)))
    }

    fn variable(&self, _name: &str) -> Option<String> {
        None
    }

    fn list(&self, path: &Path, stamp: Stamp) -> Result<Arc<Listing>, Fault> {
        let Some(stored) = self.stored_path(path) else { return LiveDisk::default().list(path, stamp) };
        let mut listing = Listing::default();
        for (inner, side) in self.below(&stored) {
            let (names, name) = match (inner.split_once('/'), side) {
                (Some((folder, _)), _) => (&mut listing.folders, folder),
                (None, Side::Stored(blob)) if blob.is_link => (&mut listing.links, inner),
                (None, Side::WorkTree(file)) if file.is_symlink() => (&mut listing.links, inner),
                (None, _) => (&mut listing.files, inner),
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
