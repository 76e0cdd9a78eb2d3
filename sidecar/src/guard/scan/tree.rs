//! A snapshot of a project's files, and how it is brought up to date. No program is started.
//!
//! Folders that did not change are shared with the snapshot before, so a scan costs one `lstat` a file.

use crate::{
    files::{
        cache::Weighed,
        disk::{LiveDisk, Stamp},
        locate::Locator,
    },
    git::{
        ignore::{GitIgnore, IGNORE_FILE},
        walk::SKIPPED_FOLDERS,
    },
    guard::{Guards, MAX_FILE_BYTES, Version, version::BINARY_PROBE_BYTES},
    rules::RuleFolder,
};
use std::{
    collections::HashMap,
    ffi::{OsStr, OsString},
    fs::{self, DirEntry, Metadata},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
    thread,
    time::SystemTime,
};

pub const MAX_NAMES: usize = 400_000;
/// Files without a guard are read only to tell a real change from a new timestamp, which is not worth more than this.
const MAX_UNGUARDED_BYTES: u64 = 64 << 20;
const MIN_NAMES_PER_THREAD: usize = 1_000;
const MAX_THREADS: usize = 8;

#[derive(Clone, Default)]
pub struct Tree {
    pub folders: HashMap<Arc<OsStr>, Arc<Folder>>,
    /// Names the guards that the files' versions were made for.
    pub guards_key: String,
    pub names: usize,
}

pub struct Folder {
    stamp: Stamp,
    listed_at: SystemTime,
    /// Sorted by name.
    pub files: Vec<File>,
    subfolders: Vec<OsString>,
    pub is_checkout: bool,
    pub holds_rules: bool,
}

#[derive(Clone)]
pub struct File {
    pub name: OsString,
    pub stamp: Stamp,
    /// `None` where the content was not needed.
    pub version: Option<Arc<Version>>,
    /// It is older than its entry here: an ignore file hid it until now.
    pub was_hidden: bool,
}

pub struct TooManyNames;

impl Weighed for Tree {
    fn bytes(&self) -> usize {
        self.names * 200
    }
}

impl Folder {
    pub fn file(&self, name: &OsStr) -> Option<&File> {
        self.files.binary_search_by(|file| file.name.as_os_str().cmp(name)).ok().map(|index| &self.files[index])
    }

    fn names(&self) -> usize {
        1 + self.files.len()
    }

    /// A stamp that was fresh when it was taken could hide a second change.
    fn is_same(&self, known: &Stamp, now: &Stamp) -> bool {
        known == now && known.is_settled_at(self.listed_at)
    }

    fn is_current(&self, path: &OsStr) -> bool {
        let mut path = PathBuf::from(path);
        let is_same =
            |path: &Path, known| fs::symlink_metadata(path).is_ok_and(|now| self.is_same(known, &Stamp::of(&now)));
        is_same(&path, &self.stamp)
            && self.files.iter().all(|file| {
                path.push(&file.name);
                let is_same = is_same(&path, &file.stamp);
                path.pop();
                is_same
            })
    }
}

impl Tree {
    /// `None` when nothing has changed. With `only`, just the folder of that file is looked at.
    pub fn updated(
        &self,
        root: &Path,
        guards: &Guards,
        guards_key: &str,
        only: Option<&Path>,
    ) -> Result<Option<Self>, TooManyNames> {
        let has_new_guards = self.guards_key != guards_key;
        let stale: Vec<PathBuf> = match only {
            _ if self.folders.is_empty() => vec![root.to_owned()],
            _ if has_new_guards => self.folders.keys().map(PathBuf::from).collect(),
            Some(file) => {
                let known = file.ancestors().skip(1).find(|folder| self.folders.contains_key(folder.as_os_str()));
                known.map(Path::to_owned).into_iter().collect()
            }
            None => self.stale_folders(),
        };
        if stale.is_empty() {
            return Ok(None);
        }
        let disk = LiveDisk::default();
        let locator = Locator::new(&disk);
        let mut update = Update {
            old: self,
            new: Self { guards_key: guards_key.to_owned(), ..self.clone() },
            ignore: GitIgnore::new(&locator, root),
            guards,
            has_new_guards,
            unguarded_bytes: 0,
        };
        update.run(stale)?;
        Ok(Some(update.new))
    }

    fn stale_folders(&self) -> Vec<PathBuf> {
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

    fn remove(&mut self, path: PathBuf) {
        let mut pending = vec![path];
        while let Some(path) = pending.pop() {
            if let Some(folder) = self.folders.remove(path.as_os_str()) {
                self.names -= folder.names();
                pending.extend(folder.subfolders.iter().map(|name| path.join(name)));
            }
        }
    }
}

struct Update<'a> {
    old: &'a Tree,
    new: Tree,
    ignore: GitIgnore<'a>,
    guards: &'a Guards,
    has_new_guards: bool,
    unguarded_bytes: u64,
}

impl Update<'_> {
    fn run(&mut self, mut stale: Vec<PathBuf>) -> Result<(), TooManyNames> {
        // Outer folders go first, so that one which has become a link is not entered through its former subfolders.
        stale.sort_unstable_by(|one, other| other.cmp(one));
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
        for (name, metadata) in entries {
            let path = path.join(&name);
            folder.is_checkout |= name == ".git";
            folder.holds_rules |= name.as_encoded_bytes().starts_with(b".") && is_rule_place(&path);
            if SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped) {
                continue;
            }
            if metadata.is_dir() {
                if self.old.folders.contains_key(path.as_os_str()) || !self.ignore.is_ignored(&path, true) {
                    folder.subfolders.push(name);
                }
                continue;
            }
            let stamp = Stamp::of(&metadata);
            let known = old.and_then(|old| old.file(&name));
            let is_unchanged = old.zip(known).is_some_and(|(old, known)| old.is_same(&known.stamp, &stamp));
            match known {
                Some(known) if is_unchanged && !self.has_new_guards => folder.files.push(known.clone()),
                None if self.ignore.is_ignored(&path, false) => {}
                _ => {
                    let is_news =
                        !is_unchanged && (!self.old.folders.is_empty() || !stamp.is_settled_at(folder.listed_at));
                    let version = self.version(&path, &metadata, is_news).map(Arc::new);
                    let was_hidden = old_ignores_until.is_some_and(|time| stamp.is_settled_at(time));
                    folder.files.push(File { name, stamp, version, was_hidden });
                }
            }
        }
        folder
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

pub fn is_rule_place(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    RuleFolder::places().any(|place| place.path.split('/').next().is_some_and(|first| name.eq_ignore_ascii_case(first)))
}
