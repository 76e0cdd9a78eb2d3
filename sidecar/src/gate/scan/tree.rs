//! A snapshot of a project's files, and which of its folders are out of date.
//!
//! Folders that did not change are shared with the snapshot before, so a scan costs one `lstat` a file.

use crate::{
    files::disk::{OpenFolder, Stamp},
    gate::known::Searches,
    guard::Version,
};
use std::{
    collections::HashMap,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    sync::Arc,
    thread,
    time::SystemTime,
};

pub const MAX_NAMES: usize = 400_000;
const MIN_NAMES_PER_THREAD: usize = 1_000;
const MAX_THREADS: usize = 8;

#[derive(Clone, Default)]
pub struct Tree {
    pub folders: HashMap<Arc<OsStr>, Arc<Folder>>,
    /// Names the guards that the files' versions were made for.
    pub guards_key: String,
    pub searches: Searches,
    pub names: usize,
}

pub struct Folder {
    pub stamp: Stamp,
    pub listed_at: SystemTime,
    /// Sorted by name.
    pub files: Vec<File>,
    pub subfolders: Vec<OsString>,
    pub is_checkout: bool,
    pub holds_rules: bool,
}

#[derive(Clone)]
pub struct File {
    pub name: OsString,
    pub stamp: Stamp,
    /// `None` where the content was not needed.
    pub version: Option<Arc<Version>>,
    /// Its arrival in the snapshot is no news: an ignore file hid it until now, or covers files of its kind.
    pub was_hidden: bool,
}

impl File {
    pub fn known_version(&self) -> Version {
        self.version.as_deref().cloned().unwrap_or_else(|| Version::unread(String::new()))
    }
}

impl Folder {
    pub fn file(&self, name: &OsStr) -> Option<&File> {
        self.files.binary_search_by(|file| file.name.as_os_str().cmp(name)).ok().map(|index| &self.files[index])
    }

    pub fn names(&self) -> usize {
        1 + self.files.len()
    }

    /// A stamp that was fresh when it was taken could hide a second change.
    pub fn is_same(&self, known: &Stamp, now: &Stamp) -> bool {
        known == now && known.is_settled_at(self.listed_at)
    }

    fn is_current(&self, path: &OsStr) -> bool {
        let Ok(folder) = OpenFolder::at(path.as_ref()) else { return false };
        let is_same = |name: &OsStr, known| folder.stamp_of(name).is_ok_and(|now| self.is_same(known, &now));
        is_same("".as_ref(), &self.stamp) && self.files.iter().all(|file| is_same(&file.name, &file.stamp))
    }
}

impl Tree {
    pub fn file(&self, path: &Path) -> Option<&File> {
        self.folders.get(path.parent()?.as_os_str())?.file(path.file_name()?)
    }

    /// The folders that hold these files and folders, or would, and those below them.
    pub fn folders_at(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let (mut folders, mut pending) = (Vec::new(), paths.to_vec());
        for path in paths {
            let known = path.ancestors().skip(1).find(|folder| self.folders.contains_key(folder.as_os_str()));
            folders.extend(known.map(Path::to_owned));
        }
        while let Some(path) = pending.pop() {
            let Some(folder) = self.folders.get(path.as_os_str()) else { continue };
            pending.extend(folder.subfolders.iter().map(|name| path.join(name)));
            folders.push(path);
        }
        folders
    }

    pub fn stale_folders(&self) -> Vec<PathBuf> {
        let folders: Vec<_> = self.folders.iter().collect();
        let check = |share: &[(&Arc<OsStr>, &Arc<Folder>)]| -> Vec<PathBuf> {
            share
                .iter()
                .filter(|(path, folder)| !folder.is_current(path))
                .map(|(path, _)| PathBuf::from(path))
                .collect()
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = (self.names / MIN_NAMES_PER_THREAD).clamp(1, cores.min(MAX_THREADS));
        let mut shares = folders.chunks(folders.len().div_ceil(threads));
        let own_share = shares.next().unwrap_or_default();
        thread::scope(|scope| {
            let helpers: Vec<_> = shares.map(|share| scope.spawn(move || check(share))).collect();
            let mut stale = check(own_share);
            stale
                .extend(helpers.into_iter().flat_map(|helper| helper.join().expect("looking at files does not panic")));
            stale
        })
    }

    pub fn remove(&mut self, path: PathBuf) {
        let mut pending = vec![path];
        while let Some(path) = pending.pop() {
            if let Some(folder) = self.folders.remove(path.as_os_str()) {
                self.names -= folder.names();
                pending.extend(folder.subfolders.iter().map(|name| path.join(name)));
            }
        }
    }
}
