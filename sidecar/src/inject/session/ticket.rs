//! A ticket stands for a config and a history, so that a request need not repeat them while they stay the same.
//!
//! What a ticket stands for never changes, so it cannot be stale. Losing one costs only a second, longer request.

use crate::{
    failure::{ErrorCode, Failure, Result},
    files::cache::{Cache, Weighed},
    inject::situation::InjectHistory,
    rules::config::InjectConfig,
};
use std::{
    hash::{BuildHasher, RandomState},
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU64, Ordering},
    },
};

/// A ticket is `SLOT-VERSION`. A session keeps its slot, so its new ticket replaces its old one.
static TICKETS: Cache<String, String, Ticketed> = Cache::with_mebibytes(8);
/// It starts at a random number, so that the tickets of an earlier sidecar mean nothing here.
static NEXT_NUMBER: LazyLock<AtomicU64> = LazyLock::new(|| RandomState::new().hash_one(0).into());

#[derive(Clone)]
pub struct Ticketed {
    pub config: Arc<InjectConfig>,
    pub history: Arc<InjectHistory>,
}

impl Weighed for Ticketed {
    fn bytes(&self) -> usize {
        const BYTES_PER_ITEM: usize = 500;
        let block_files = self.history.block.as_ref().map_or(0, Vec::len);
        (1 + self.config.entries.len() + self.history.deliveries.len() + block_files) * BYTES_PER_ITEM
    }
}

pub fn issue(value: Ticketed, replaced: Option<&str>) -> String {
    let version = format!("{:x}", NEXT_NUMBER.fetch_add(1, Ordering::Relaxed));
    let slot = replaced.and_then(|ticket| ticket.split_once('-')).map_or(version.as_str(), |(slot, _)| slot);
    TICKETS.insert(slot.into(), version.clone(), value);
    format!("{slot}-{version}")
}

pub fn redeem(ticket: &str) -> Result<Ticketed> {
    let value = ticket.split_once('-').and_then(|(slot, version)| TICKETS.get(slot, &version.into()));
    value.ok_or_else(|| Failure::new(ErrorCode::Stale, "the ticket is not known here; send the config and the history"))
}
