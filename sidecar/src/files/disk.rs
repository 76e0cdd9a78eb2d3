//! The three questions that readers ask of a file system, so that a recording can stand in for one.

use super::text::{self, Fault};
use quick_cache::{Weighter, sync::Cache};
use serde::{Deserialize, Serialize};
use std::{
    ffi::OsString,
    fs::{self, Metadata},
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

pub trait Disk {
    /// What is at `path`; a link there is not followed.
    fn inspect(&self, path: &Path) -> Result<Node, Fault>;
    /// The text of the file that `inspect` just gave `stamp` for.
    fn read(&self, path: &Path, stamp: Stamp, cap: u64) -> Result<Arc<Text>, Fault>;
    /// The names in the folder that `inspect` just gave `stamp` for.
    fn list(&self, path: &Path, stamp: Stamp) -> Result<Arc<Listing>, Fault>;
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

/// A folder's names, each kind sorted.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub folders: Vec<String>,
    pub links: Vec<String>,
    /// Everything else.
    pub files: Vec<String>,
    /// How many names were left out because they are not Unicode.
    pub unspellable: usize,
}

impl Listing {
    /// A longer folder is not read to its end.
    pub const MAX_NAMES: usize = 200_000;

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.folders.iter().chain(&self.links).chain(&self.files)
    }

    pub fn count(&self) -> usize {
        self.folders.len() + self.links.len() + self.files.len() + self.unspellable
    }
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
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

    /// Whether any change from now on must give another stamp. Until then, what was read may not be reused.
    fn is_settled(&self) -> bool {
        // Times in whole hundredths betray a coarse file system, such as FAT with its 2 s.
        let is_coarse = self.changed.subsec_nanos().is_multiple_of(10_000_000);
        let tick = Duration::from_millis(if is_coarse { 2_100 } else { 20 });
        SystemTime::now().duration_since(UNIX_EPOCH).is_ok_and(|now| now > self.changed + tick)
    }
}

/// The real file system, with bounded caches that are checked against it at every use.
pub struct LiveDisk {
    texts: Cache<OsString, Kept<Text>, ByBytes>,
    listings: Cache<OsString, Kept<Listing>, ByBytes>,
}

const CACHE_BYTES: u64 = 32 << 20;

impl Default for LiveDisk {
    fn default() -> Self {
        Self { texts: byte_cache(CACHE_BYTES), listings: byte_cache(CACHE_BYTES) }
    }
}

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

    fn read(&self, path: &Path, stamp: Stamp, cap: u64) -> Result<Arc<Text>, Fault> {
        let text = reuse(&self.texts, path, stamp, || text::read(path, cap).map(Text::new))?;
        text::within(&text.content, cap)?;
        Ok(text)
    }

    fn list(&self, path: &Path, stamp: Stamp) -> Result<Arc<Listing>, Fault> {
        reuse(&self.listings, path, stamp, || read_folder(path))
    }
}

fn read_folder(path: &Path) -> Result<Listing, Fault> {
    let mut listing = Listing::default();
    for entry in fs::read_dir(path)?.take(Listing::MAX_NAMES + 1) {
        let entry = entry?;
        match (entry.file_name().into_string(), entry.file_type()) {
            (Err(_), _) => listing.unspellable += 1,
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

type Kept<T> = (Stamp, Arc<T>);

fn reuse<T: Weighed>(
    cache: &Cache<OsString, Kept<T>, ByBytes>,
    path: &Path,
    stamp: Stamp,
    load: impl FnOnce() -> Result<T, Fault>,
) -> Result<Arc<T>, Fault> {
    if let Some((_, value)) = cache.get(path.as_os_str()).filter(|(kept, _)| *kept == stamp) {
        return Ok(value);
    }
    let was_settled = stamp.is_settled();
    let value = Arc::new(load()?);
    if was_settled {
        cache.insert(path.into(), (stamp, value.clone()));
    }
    Ok(value)
}

/// Roughly how much memory a cached value holds.
pub trait Weighed {
    fn bytes(&self) -> usize;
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

impl<T: Weighed> Weighed for Arc<T> {
    fn bytes(&self) -> usize {
        T::bytes(self)
    }
}

impl<T: Weighed> Weighed for Kept<T> {
    fn bytes(&self) -> usize {
        self.1.bytes()
    }
}

#[derive(Clone)]
pub struct ByBytes;

impl<K, V: Weighed> Weighter<K, V> for ByBytes {
    fn weight(&self, _: &K, value: &V) -> u64 {
        const KEY_AND_SLOT: u64 = 400;
        value.bytes() as u64 + KEY_AND_SLOT
    }
}

/// A cache that holds about `capacity` bytes.
pub fn byte_cache<K: Eq + std::hash::Hash, V: Weighed + Clone>(capacity: u64) -> Cache<K, V, ByBytes> {
    // One shard, or a large file would not fit into any.
    let options =
        quick_cache::OptionsBuilder::new().estimated_items_capacity(4096).weight_capacity(capacity).shards(1).build();
    Cache::with_options(options.expect("both capacities are set"), ByBytes, Default::default(), Default::default())
}
