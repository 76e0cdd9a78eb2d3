//! The file system as a small trait, so that replay can answer from a recording instead.

use super::{
    cache::{Cache, Weighed},
    spelling,
    text::{self, Fault},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::{
    ffi::{OsStr, OsString},
    fs::{self, Metadata},
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

pub trait Disk {
    /// What is at `path`; a link there is not followed.
    fn inspect(&self, path: &Path) -> Result<Node, Fault>;
    /// The name that the file or folder has on the disk, where `path` spells it otherwise.
    fn stored_name(&self, _path: &Path) -> Option<String> {
        None
    }
    /// The text of the file that `inspect` just gave `stamp` for.
    fn read(&self, path: &Path, stamp: Stamp, cap: u64) -> Result<Arc<Text>, Fault>;
    /// What `excerpt` takes from the file, which need not be text. A disk that has bytes must not keep this default.
    fn excerpt(&self, path: &Path, stamp: Stamp, excerpt: &Excerpt) -> Result<Arc<Text>, Fault> {
        Ok(Arc::new(excerpt.of(self.read(path, stamp, excerpt.max_bytes)?.content.as_bytes())))
    }
    /// An environment variable that says where files are. An empty one counts as unset.
    fn variable(&self, name: &str) -> Option<String> {
        variable(name)
    }
    /// The names in the folder that `inspect` just gave `stamp` for.
    fn list(&self, path: &Path, stamp: Stamp) -> Result<Arc<Listing>, Fault>;
    /// What only a program or a scan can say, as JSON. A recording keeps the answer under `question`. See [`consult`].
    fn consult(&self, _question: &str, find_out: &mut dyn FnMut() -> Value) -> Value {
        find_out()
    }
    /// Whether this is the real file system and nobody records it. Only then may a request reuse an earlier one's work.
    fn is_live(&self) -> bool {
        false
    }
}

/// The result of `find_out`, which a replay takes from its recording.
pub fn consult<T: Serialize + DeserializeOwned + Default>(
    disk: &dyn Disk,
    question: &str,
    find_out: impl FnOnce() -> T,
) -> T {
    if disk.is_live() {
        return find_out();
    }
    let mut find_out = Some(find_out);
    let answer =
        disk.consult(question, &mut || serde_json::to_value(find_out.take().map(|once| once())).unwrap_or_default());
    serde_json::from_value(answer).unwrap_or_default()
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Node {
    File(Stamp),
    Folder(Stamp),
    Link(PathBuf),
    /// A FIFO, socket or device.
    Special,
}

/// Differs whenever the content does, unless two changes fall into one tick of the file system's clock.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stamp {
    identity: (u64, u64),
    size: u64,
    modified: Duration,
    changed: Duration,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Text {
    pub content: String,
    pub digest: String,
}

impl Text {
    pub fn new(mut content: String) -> Self {
        content.shrink_to_fit();
        Self { digest: text::digest(&content), content }
    }
}

/// A way to take a text from the start of a file. Only that text is cached and recorded.
pub struct Excerpt {
    /// Tells it from the other excerpts of the same file.
    pub name: &'static str,
    pub max_bytes: u64,
    pub take: fn(&[u8]) -> String,
}

impl Excerpt {
    pub fn of(&self, bytes: &[u8]) -> Text {
        Text::new((self.take)(bytes))
    }

    /// What the excerpt of the file at `path` is cached and recorded under. No path holds a NUL.
    pub fn key(&self, path: &Path) -> PathBuf {
        let mut key = path.as_os_str().to_owned();
        key.extend(["\0", self.name].map(OsString::from));
        key.into()
    }
}

/// A folder's names, each kind sorted.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub folders: Vec<String>,
    pub links: Vec<String>,
    /// Everything else.
    pub files: Vec<String>,
    /// How many names were left out because they are not Unicode.
    #[serde(rename = "unspellable")]
    pub non_unicode: usize,
}

impl Listing {
    /// A longer folder is not read to its end.
    pub const MAX_NAMES: usize = 200_000;

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.folders.iter().chain(&self.links).chain(&self.files)
    }

    pub fn contains(&self, name: &str) -> bool {
        let holds = |names: &Vec<String>| names.binary_search_by(|other| other.as_str().cmp(name)).is_ok();
        [&self.folders, &self.links, &self.files].into_iter().any(holds)
    }

    pub fn count(&self) -> usize {
        self.folders.len() + self.links.len() + self.files.len() + self.non_unicode
    }
}

impl Stamp {
    /// On Windows, Rust gives only the time that a program can set back, as one does that copies or unpacks a file.
    pub const VOUCHES_FOR_TEXT: bool = cfg!(unix);

    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let modified = modified.unwrap_or_default();
        #[cfg(unix)]
        let (identity, changed) = {
            use std::os::unix::fs::MetadataExt;
            let changed = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
            ((metadata.dev(), metadata.ino()), changed)
        };
        #[cfg(not(unix))]
        let (identity, changed) = ((0, 0), modified);
        Self { identity, size: metadata.len(), modified, changed }
    }

    pub fn was_changed_before(&self, other: Self) -> bool {
        self.changed < other.modified
    }

    /// Whether the clock has ticked since the last change. Until it has, another change could keep the same stamp.
    pub fn is_settled_at(&self, time: SystemTime) -> bool {
        // A time in whole hundredths of a second suggests a file system with a coarse clock, such as FAT's 2 s.
        let is_coarse = self.changed.subsec_nanos().is_multiple_of(10_000_000);
        let tick = Duration::from_millis(if is_coarse { 2_100 } else { 20 });
        time.duration_since(UNIX_EPOCH).is_ok_and(|time| time > self.changed + tick)
    }
}

/// For the stamps of many files of one folder: the system then walks the folder's path only once.
pub struct OpenFolder(#[cfg(unix)] std::os::fd::OwnedFd, #[cfg(not(unix))] PathBuf);

#[cfg(unix)]
impl OpenFolder {
    pub fn at(path: &Path) -> io::Result<Self> {
        use rustix::fs::{Mode, OFlags};
        Ok(Self(rustix::fs::open(path, OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty())?))
    }

    /// An empty name is the folder itself. A link is not followed.
    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
    pub fn stamp_of(&self, name: &OsStr) -> io::Result<Stamp> {
        use rustix::fs::{AtFlags, fstat, statat};
        let stat = if name.is_empty() { fstat(&self.0) } else { statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW) }?;
        let time = |seconds: i64, nanos: u32| {
            u64::try_from(seconds).map(|seconds| Duration::new(seconds, nanos)).unwrap_or_default()
        };
        Ok(Stamp {
            identity: (stat.st_dev as u64, stat.st_ino as u64),
            size: stat.st_size as u64,
            modified: time(stat.st_mtime as i64, stat.st_mtime_nsec as u32),
            changed: time(stat.st_ctime as i64, stat.st_ctime_nsec as u32),
        })
    }
}

#[cfg(not(unix))]
impl OpenFolder {
    pub fn at(path: &Path) -> io::Result<Self> {
        Ok(Self(path.to_owned()))
    }

    pub fn stamp_of(&self, name: &OsStr) -> io::Result<Stamp> {
        let path = if name.is_empty() { self.0.clone() } else { self.0.join(name) };
        fs::symlink_metadata(path).map(|metadata| Stamp::of(&metadata))
    }
}

/// The real file system. What it reads is cached, and compared with the file's stamp at every use.
#[derive(Default)]
pub struct LiveDisk {
    hides_variables: bool,
}

impl LiveDisk {
    /// For a result that must be the same for every user. Without `HOME`, git's personal settings are not found.
    pub fn without_variables() -> Self {
        Self { hides_variables: true }
    }
}

static TEXTS: Cache<OsString, Stamp, Arc<Text>> = Cache::with_mebibytes(32);
static LISTINGS: Cache<OsString, Stamp, Arc<Listing>> = Cache::with_mebibytes(32);

impl Disk for LiveDisk {
    fn inspect(&self, path: &Path) -> Result<Node, Fault> {
        let metadata = fs::symlink_metadata(path)?;
        Ok(match metadata.file_type() {
            kind if kind.is_file() => Node::File(Stamp::of(&metadata)),
            kind if kind.is_dir() => Node::Folder(Stamp::of(&metadata)),
            kind if kind.is_symlink() => Node::Link(dunce::simplified(&fs::read_link(path)?).to_owned()),
            _ => Node::Special,
        })
    }

    fn stored_name(&self, path: &Path) -> Option<String> {
        spelling::stored_name(path)
    }

    fn read(&self, path: &Path, stamp: Stamp, cap: u64) -> Result<Arc<Text>, Fault> {
        if !Stamp::VOUCHES_FOR_TEXT {
            return Ok(Arc::new(Text::new(text::read(path, cap)?)));
        }
        let text = cached(&TEXTS, path, stamp, || text::read(path, cap).map(Text::new))?;
        text::within(&text.content, cap)?;
        Ok(text)
    }

    fn excerpt(&self, path: &Path, stamp: Stamp, excerpt: &Excerpt) -> Result<Arc<Text>, Fault> {
        let load = || Ok(excerpt.of(&text::read_start(path, excerpt.max_bytes)?));
        if Stamp::VOUCHES_FOR_TEXT { cached(&TEXTS, &excerpt.key(path), stamp, load) } else { load().map(Arc::new) }
    }

    fn list(&self, path: &Path, stamp: Stamp) -> Result<Arc<Listing>, Fault> {
        cached(&LISTINGS, path, stamp, || read_folder(path))
    }

    fn variable(&self, name: &str) -> Option<String> {
        variable(name).filter(|_| !self.hides_variables)
    }

    fn is_live(&self) -> bool {
        !self.hides_variables
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn read_folder(path: &Path) -> Result<Listing, Fault> {
    let mut listing = Listing::default();
    for entry in fs::read_dir(path)?.take(Listing::MAX_NAMES + 1) {
        let entry = entry?;
        match (entry.file_name().into_string(), entry.file_type()) {
            (Err(_), _) => listing.non_unicode += 1,
            (Ok(name), Ok(kind)) if kind.is_dir() => listing.folders.push(name),
            (Ok(name), Ok(kind)) if kind.is_symlink() => listing.links.push(name),
            (Ok(name), _) => listing.files.push(name),
        }
    }
    for names in [&mut listing.folders, &mut listing.links, &mut listing.files] {
        names.sort_unstable();
    }
    Ok(listing)
}

fn cached<T: Weighed>(
    cache: &Cache<OsString, Stamp, Arc<T>>,
    path: &Path,
    stamp: Stamp,
    load: impl FnOnce() -> Result<T, Fault>,
) -> Result<Arc<T>, Fault> {
    if let Some(value) = cache.get(path.as_os_str(), &stamp) {
        return Ok(value);
    }
    let was_settled = stamp.is_settled_at(SystemTime::now());
    let value = Arc::new(load()?);
    if was_settled {
        cache.insert(path.into(), stamp, value.clone());
    }
    Ok(value)
}

impl Weighed for Text {
    fn bytes(&self) -> usize {
        self.content.capacity()
    }
}

impl Weighed for Listing {
    fn bytes(&self) -> usize {
        self.names().map(|name| name.len() + 40).sum()
    }
}
