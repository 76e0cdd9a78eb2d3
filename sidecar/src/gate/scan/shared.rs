//! One project's snapshots. All its chats share them, so sixteen chats cost little more than one.

use super::{
    history::Position,
    tree::Tree,
    update::{self, TooManyNames},
};
use crate::{
    files::cache::{Cache, Weighed},
    gate::known::KnownGuards,
};
use std::{
    collections::{BTreeMap, HashMap, HashSet, VecDeque},
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

/// Chats with different guards see different things in a file, and each set has a snapshot of its own.
const MAX_GUARD_SETS: usize = 3;
const MAX_HELD: usize = 128;
const MAX_CLAIMS: usize = 20_000;
const BYTES_PER_NAME: usize = 200;
/// The user may have added to an ignore file meanwhile.
const RETRY_TOO_LARGE: Duration = Duration::from_secs(300);

static PROJECTS: Cache<PathBuf, (), Cached> = Cache::with_mebibytes(256);

#[derive(Default)]
pub struct Snapshot {
    pub tree: Arc<Tree>,
    pub checkouts: BTreeMap<PathBuf, Position>,
    pub is_too_large: bool,
}

/// A snapshot that a chat's next scan is compared with.
#[derive(Clone)]
pub struct Held {
    chat: String,
    number: u64,
    pub snapshot: Arc<Snapshot>,
    pub taken_at: Instant,
}

#[derive(Default)]
pub struct Snapshots {
    /// The newest first, each with the start of its last full scan. Locked while the disk is looked at.
    latest: Mutex<Vec<(Arc<Snapshot>, Option<Instant>)>>,
    held: Mutex<VecDeque<Held>>,
    /// By path, the chat whose call last named it, and when.
    claims: Mutex<HashMap<PathBuf, (String, Instant)>>,
}

/// The cache needs a weight that stays as it is.
#[derive(Clone, Default)]
struct Cached {
    snapshots: Arc<Snapshots>,
    names: usize,
}

impl Weighed for Cached {
    fn bytes(&self) -> usize {
        self.names * BYTES_PER_NAME
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Snapshots {
    pub fn of(root: &Path) -> Arc<Self> {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = locked(&ONE_AT_A_TIME);
        PROJECTS.get_or_load(root, &(), Cached::default).snapshots
    }

    /// The project as it is now. With `only`, the rest is as it was last seen.
    pub fn refresh(self: &Arc<Self>, root: &Path, known: &KnownGuards, only: Option<&[PathBuf]>) -> Arc<Snapshot> {
        let asked_at = Instant::now();
        let mut latest = locked(&self.latest);
        let own = latest.iter().position(|(snapshot, _)| snapshot.tree.guards_key == known.scan_key);
        let (start, scanned_at) = latest.get(own.unwrap_or(0)).cloned().unwrap_or_default();
        let is_given_up = start.is_too_large && scanned_at.is_some_and(|time| time.elapsed() < RETRY_TOO_LARGE);
        // Another chat's scan that began while this one waited has seen all that this one would.
        if is_given_up || (own.is_some() && scanned_at.is_some_and(|time| time >= asked_at)) {
            return start;
        }

        let (began_at, only) = (Instant::now(), only.filter(|_| own.is_some()));
        let now = Arc::new(match update::updated(&start.tree, root, known, only) {
            Err(TooManyNames) => Snapshot { is_too_large: true, ..Snapshot::default() },
            Ok(tree) => {
                let tree = tree.map_or_else(|| start.tree.clone(), Arc::new);
                let roots =
                    tree.folders.iter().filter(|(_, folder)| folder.is_checkout).map(|(path, _)| PathBuf::from(path));
                let positions = || roots.map(|root| (root.clone(), Position::of(&root))).collect();
                let checkouts = if only.is_some() { start.checkouts.clone() } else { positions() };
                Snapshot { tree, checkouts, is_too_large: false }
            }
        });
        own.map(|index| latest.remove(index));
        latest.insert(0, (now.clone(), if only.is_some() { scanned_at } else { Some(began_at) }));
        latest.truncate(MAX_GUARD_SETS);
        let names = latest.iter().map(|(snapshot, _)| snapshot.tree.names).sum();
        PROJECTS.insert(root.to_owned(), (), Cached { snapshots: self.clone(), names });
        now
    }

    pub fn held(&self, number: u64) -> Option<Held> {
        locked(&self.held).iter().find(|held| held.number == number).cloned()
    }

    /// The snapshot `since` stays too, in case the answer with the new number never arrives.
    pub fn hold(&self, chat: &str, since: Option<u64>, snapshot: Arc<Snapshot>) -> u64 {
        // Random, so that the numbers of an earlier sidecar mean nothing here.
        let (number, taken_at) = (RandomState::new().hash_one(chat), Instant::now());
        let mut held = locked(&self.held);
        held.retain(|held| held.chat != chat || Some(held.number) == since);
        held.push_front(Held { chat: chat.to_owned(), number, snapshot, taken_at });
        held.truncate(MAX_HELD);
        number
    }

    pub fn claim(&self, chat: &str, paths: &[PathBuf]) {
        let mut claims = locked(&self.claims);
        if claims.len() > MAX_CLAIMS {
            claims.clear();
        }
        claims.extend(paths.iter().map(|path| (path.clone(), (chat.to_owned(), Instant::now()))));
    }

    pub fn claimed_by_others(&self, chat: &str, since: Instant) -> HashSet<PathBuf> {
        let claims = locked(&self.claims);
        claims
            .iter()
            .filter(|(_, (owner, time))| owner != chat && *time >= since)
            .map(|(path, _)| path.clone())
            .collect()
    }
}
