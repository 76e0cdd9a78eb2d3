//! The one kind of cache: a `static` that is bounded in bytes, and whose values are checked at every use.
//!
//! ```text
//! static RULES: Cache<OsString, Digest, Arc<Rule>> = Cache::with_mebibytes(32);
//! let rule = RULES.get_or_load(path.as_os_str(), &digest, || parse(text));
//! ```
//!
//! Each value is stored with the version of its input, such as a file's stamp or a text's digest. A lookup with
//! another version misses, and the new value replaces the old. Use `()` where the key is the whole input.

use quick_cache::{OptionsBuilder, Weighter};
use std::{
    borrow::Borrow,
    hash::Hash,
    sync::{Arc, OnceLock},
};

/// Roughly how much memory a cached value holds.
pub trait Weighed {
    fn bytes(&self) -> usize;
}

impl<T: Weighed> Weighed for Arc<T> {
    fn bytes(&self) -> usize {
        T::bytes(self)
    }
}

pub struct Cache<Key, Version, Value> {
    capacity: u64,
    entries: OnceLock<quick_cache::sync::Cache<Key, (Version, Value), ByBytes>>,
}

impl<Key: Eq + Hash, Version: Clone + PartialEq, Value: Clone + Weighed> Cache<Key, Version, Value> {
    pub const fn with_mebibytes(capacity: u64) -> Self {
        Self { capacity: capacity << 20, entries: OnceLock::new() }
    }

    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q, version: &Version) -> Option<Value>
    where
        Key: Borrow<Q>,
    {
        let (stored_version, value) = self.entries().get(key)?;
        (stored_version == *version).then_some(value)
    }

    pub fn insert(&self, key: Key, version: Version, value: Value) {
        self.entries().insert(key, (version, value));
    }

    pub fn get_or_load<Q>(&self, key: &Q, version: &Version, load: impl FnOnce() -> Value) -> Value
    where
        Q: Eq + Hash + ToOwned<Owned = Key> + ?Sized,
        Key: Borrow<Q>,
    {
        self.get(key, version).unwrap_or_else(|| {
            let value = load();
            self.insert(key.to_owned(), version.clone(), value.clone());
            value
        })
    }

    fn entries(&self) -> &quick_cache::sync::Cache<Key, (Version, Value), ByBytes> {
        self.entries.get_or_init(|| {
            // Use one shard: the capacity is divided between shards, and a large value might fit into none.
            let options =
                OptionsBuilder::new().estimated_items_capacity(1024).weight_capacity(self.capacity).shards(1).build();
            let options = options.expect("both capacities are set");
            quick_cache::sync::Cache::with_options(options, ByBytes, Default::default(), Default::default())
        })
    }
}

#[derive(Clone)]
struct ByBytes;

impl<Key, Version, Value: Weighed> Weighter<Key, (Version, Value)> for ByBytes {
    fn weight(&self, _: &Key, (_, value): &(Version, Value)) -> u64 {
        const KEY_AND_SLOT: u64 = 400;
        value.bytes() as u64 + KEY_AND_SLOT
    }
}
