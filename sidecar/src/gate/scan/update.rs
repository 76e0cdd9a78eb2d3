//! Brings a snapshot up to date. No program is started.

use super::tree::{File, Folder, MAX_NAMES, Tree};
use crate::{
    files::{
        disk::{LiveDisk, Stamp},
        locate::Locator,
    },
    gate::known::KnownGuards,
    git::{
        Checkout,
        ignore::{GitIgnore, IGNORE_FILE},
        walk::SKIPPED_FOLDERS,
    },
    guard::{BINARY_PROBE_BYTES, Guards, MAX_FILE_BYTES, NamedPlaces, Version},
    rules::RuleFolder,
};
use std::{
    ffi::OsString,
    fs::{self, DirEntry, Metadata},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

/// Files without a guard are read only to tell a real change from a new timestamp, which is not worth more than this.
const MAX_UNGUARDED_BYTES: u64 = 64 << 20;

pub struct TooManyNames;

/// `None` when nothing has changed. With `only`, just the folders at those paths are looked at.
pub fn updated(
    old: &Tree,
    root: &Path,
    known: &KnownGuards,
    only: Option<&[PathBuf]>,
) -> Result<Option<Tree>, TooManyNames> {
    let has_new_guards = old.guards_key != known.scan_key;
    let stale: Vec<PathBuf> = match only {
        _ if old.folders.is_empty() => vec![root.to_owned()],
        _ if has_new_guards => old.folders.keys().map(PathBuf::from).collect(),
        Some(paths) => old.folders_at(paths),
        None => old.stale_folders(),
    };
    if stale.is_empty() {
        return Ok(None);
    }
    let disk = LiveDisk::default();
    let locator = Locator::new(&disk);
    let ignore = GitIgnore::new(&locator, root);
    let mut update = Update {
        old,
        new: Tree { guards_key: known.scan_key.clone(), searches: known.searches.clone(), ..old.clone() },
        named: NamedPlaces::new(&known.guards, &ignore),
        ignore,
        locator: &locator,
        root,
        guards: &known.guards,
        has_new_guards,
        unguarded_bytes: 0,
    };
    update.run(stale)?;
    Ok(Some(update.new))
}

struct Update<'a> {
    old: &'a Tree,
    new: Tree,
    ignore: GitIgnore<'a>,
    locator: &'a Locator<'a>,
    root: &'a Path,
    guards: &'a Guards,
    /// What the guards' globs spell out, and no ignore file may hide.
    named: NamedPlaces,
    has_new_guards: bool,
    unguarded_bytes: u64,
}

impl Update<'_> {
    fn run(&mut self, mut stale: Vec<PathBuf>) -> Result<(), TooManyNames> {
        // Outer folders go first, so that one which has become a link is not entered through its former subfolders.
        stale.sort_unstable_by(|one, other| other.cmp(one));
        stale.dedup();
        // With each folder, the time at which an ignore file above it was last seen unchanged, if it has changed since.
        let mut pending: Vec<(PathBuf, Option<SystemTime>, bool)> =
            stale.into_iter().map(|path| (path, None, false)).collect();
        while let Some((path, mut old_ignores_until, is_new)) = pending.pop() {
            let old = self.old.folders.get(path.as_os_str());
            let is_waiting =
                old.zip(self.new.folders.get(path.as_os_str())).is_some_and(|(old, new)| Arc::ptr_eq(old, new));
            if !is_waiting && !is_new && !self.old.folders.is_empty() {
                continue;
            }
            let listed_at = SystemTime::now();
            let (stamp, entries) = match list(&path) {
                Ok(listed) => listed,
                // What cannot be seen is not known to have changed.
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => continue,
                Err(_) => {
                    self.new.remove(path);
                    continue;
                }
            };
            if let Some(old) = old {
                let now = entries.iter().find(|(name, _)| name == IGNORE_FILE).map(|(_, metadata)| Stamp::of(metadata));
                if now != old.file(IGNORE_FILE.as_ref()).map(|file| file.stamp) {
                    old_ignores_until = Some(old.listed_at);
                }
            }
            let empty =
                Folder { stamp, listed_at, files: vec![], subfolders: vec![], is_checkout: false, holds_rules: false };
            let folder = self.fill(empty, &path, entries, old_ignores_until);

            for name in
                old.iter().flat_map(|old| &old.subfolders).filter(|name| folder.subfolders.binary_search(name).is_err())
            {
                self.new.remove(path.join(name));
            }
            for subfolder in folder.subfolders.iter().map(|name| path.join(name)) {
                let is_new = !self.old.folders.contains_key(subfolder.as_os_str());
                if is_new || old_ignores_until.is_some() {
                    pending.push((subfolder, old_ignores_until, is_new));
                }
            }
            self.new.names += folder.names();
            let replaced = self.new.folders.insert(path.as_os_str().into(), Arc::new(folder));
            self.new.names -= replaced.map_or(0, |folder| folder.names());
            if self.new.names > MAX_NAMES {
                return Err(TooManyNames);
            }
        }
        Ok(())
    }

    /// A name that is followed stays so when it becomes ignored, as a tracked file does in git.
    fn fill(
        &mut self,
        mut folder: Folder,
        path: &Path,
        entries: Entries,
        old_ignores_until: Option<SystemTime>,
    ) -> Folder {
        let old = self.old.folders.get(path.as_os_str());
        let has_git_file = entries.iter().any(|(name, metadata)| name == ".git" && metadata.is_file());
        // A worktree is a project of its own, which is scanned once a call reaches it.
        if has_git_file
            && path != self.root
            && Checkout::at(self.locator, path).is_some_and(|one| one.looks_like_worktree())
        {
            return folder;
        }
        for (name, metadata) in entries {
            let path = path.join(&name);
            folder.is_checkout |= name == ".git";
            folder.holds_rules |= RuleFolder::may_start_with(&name);
            if SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped) {
                continue;
            }
            if metadata.is_dir() {
                if self.old.folders.contains_key(path.as_os_str()) || !self.is_hidden(&path, true) {
                    folder.subfolders.push(name);
                }
                continue;
            }
            let stamp = Stamp::of(&metadata);
            let known = old.and_then(|old| old.file(&name));
            let is_unchanged = old.zip(known).is_some_and(|(old, known)| old.is_same(&known.stamp, &stamp));
            match known {
                Some(known) if is_unchanged && !self.has_new_guards => folder.files.push(known.clone()),
                None if self.is_hidden(&path, false) => {}
                _ => {
                    let is_news =
                        !is_unchanged && (!self.old.folders.is_empty() || !stamp.is_settled_at(folder.listed_at));
                    let version = self.version(&path, &metadata, is_news).map(Arc::new);
                    let was_hidden = old_ignores_until.is_some_and(|time| stamp.is_settled_at(time))
                        || (self.ignore.is_ignored(&path, false)
                            && (self.has_new_guards || !self.named.is_in_ignored_place(&path)));
                    folder.files.push(File { name, stamp, version, was_hidden });
                }
            }
        }
        folder
    }

    fn is_hidden(&self, path: &Path, is_folder: bool) -> bool {
        self.ignore.is_ignored(path, is_folder) && !self.named.reveal(self.guards, &self.ignore, path, is_folder)
    }

    fn version(&mut self, path: &Path, metadata: &Metadata, is_news: bool) -> Option<Version> {
        if !self.guards.watch(path) {
            if !is_news || self.unguarded_bytes > MAX_UNGUARDED_BYTES {
                return None;
            }
            self.unguarded_bytes += metadata.len().min(MAX_FILE_BYTES);
        }
        let unread = || Version::unread(format!("{}:{:?}", metadata.len(), metadata.modified().ok()));
        Some(match content(path, metadata) {
            Ok(head) if metadata.len() > MAX_FILE_BYTES => Version { is_unread: !head.contains(&0), ..unread() },
            Ok(bytes) => self.guards.version(path, &bytes),
            Err(_) => unread(),
        })
    }
}

/// Sorted by name. Links are not followed.
type Entries = Vec<(OsString, Metadata)>;

fn list(folder: &Path) -> io::Result<(Stamp, Entries)> {
    let metadata = fs::symlink_metadata(folder)?;
    if !metadata.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    let entries = fs::read_dir(folder)?.flatten().take(MAX_NAMES + 1);
    // A Windows folder keeps its own copy of each file's size and time, which lags while the file is open.
    let metadata_of =
        |entry: &DirEntry| if cfg!(windows) { fs::symlink_metadata(entry.path()) } else { entry.metadata() };
    let mut entries: Entries =
        entries.filter_map(|entry| Some((entry.file_name(), metadata_of(&entry).ok()?))).collect();
    entries.sort_unstable_by(|one, other| one.0.cmp(&other.0));
    Ok((Stamp::of(&metadata), entries))
}

/// Of a link, its target, as git stores it. Of a file that is too large, only the start.
fn content(path: &Path, metadata: &Metadata) -> io::Result<Vec<u8>> {
    if metadata.is_symlink() {
        return Ok(fs::read_link(path)?.into_os_string().into_encoded_bytes());
    }
    let mut bytes = Vec::new();
    if metadata.is_file() {
        let limit = if metadata.len() > MAX_FILE_BYTES { BINARY_PROBE_BYTES as u64 } else { MAX_FILE_BYTES + 1 };
        bytes.reserve(metadata.len().min(limit) as usize + 1);
        fs::File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
