//! What the model has been given, looked up by file.

use super::situation::{BlockFile, Delivery, DeliveryAction, NearCopyOf, Trigger};
use std::collections::{BTreeMap, HashMap, HashSet};

#[derive(Default)]
pub struct Delivered<'a> {
    /// Each file's newest copy or withdrawal.
    newest: BTreeMap<&'a str, &'a Delivery>,
    /// The newest copy or withdrawal of the index of rules.
    newest_index: Option<&'a Delivery>,
    kept: HashMap<&'a str, &'a Trigger>,
    /// Where the model was told that a file applies, if that was after its newest copy.
    rescoped: HashMap<&'a str, &'a Delivery>,
    /// Files that were sent as a difference from a second file, which has since changed or left the history. The
    /// model cannot rebuild their text.
    orphans: HashSet<&'a str>,
}

impl<'a> Delivered<'a> {
    /// `block` holds the files of the system block.
    pub fn new(deliveries: &'a [Delivery], block: &[BlockFile]) -> Self {
        let mut delivered = Self::default();
        let mut order = HashMap::new();
        for (number, delivery) in deliveries.iter().enumerate() {
            let path = delivery.path.as_str();
            match delivery.action {
                _ if delivery.is_of_index() => delivered.newest_index = Some(delivery),
                DeliveryAction::Kept => drop(delivered.kept.insert(path, &delivery.trigger)),
                DeliveryAction::Rescoped => drop(delivered.rescoped.insert(path, delivery)),
                DeliveryAction::Sent | DeliveryAction::Withdrawn => {
                    delivered.newest.insert(path, delivery);
                    delivered.rescoped.remove(path);
                    order.insert(path, number);
                }
            }
        }
        let is_orphan = |copy: &&Delivery| {
            let Some(NearCopyOf { path, digest, .. }) = &copy.like else { return false };
            let is_as_it_was = |other: &Delivery| {
                other.digest.as_ref() == Some(digest) && order[path.as_str()] < order[copy.path.as_str()]
            };
            let is_in_block = block.iter().any(|file| file.path == *path && file.digest == *digest);
            !is_in_block && !delivered.copy(path).is_some_and(is_as_it_was)
        };
        let orphans = delivered.copies().filter(is_orphan).map(|copy| copy.path.as_str()).collect();
        Self { orphans, ..delivered }
    }

    /// The copies of files that the model can see and has not been told to disregard, orphans included.
    pub fn copies(&self) -> impl Iterator<Item = &'a Delivery> {
        self.newest.values().copied().filter(|delivery| is_in_force(delivery))
    }

    /// The copy from which the model knows this file's text.
    pub fn copy(&self, path: &str) -> Option<&'a Delivery> {
        self.newest.get(path).copied().filter(|delivery| is_in_force(delivery) && !self.is_orphan(path))
    }

    pub fn is_orphan(&self, path: &str) -> bool {
        self.orphans.contains(path)
    }

    /// The keys of the scopes that the model knows for `copy`.
    pub fn scopes(&self, copy: &'a Delivery) -> &'a [String] {
        &self.rescoped.get(copy.path.as_str()).copied().filter(|note| note.is_visible()).unwrap_or(copy).scopes
    }

    /// The index of rules, if the model has one.
    pub fn index(&self) -> Option<&'a Delivery> {
        self.newest_index.filter(|delivery| is_in_force(delivery))
    }

    /// An earlier trigger that still counts. It outlives a withdrawal, so a file that comes back is due again.
    pub fn trigger(&self, path: &str) -> Option<&'a Trigger> {
        if let Some(&trigger) = self.kept.get(path) {
            return Some(trigger);
        }
        let delivery = self.newest.get(path).filter(|delivery| delivery.trigger != Trigger::Always)?;
        Some(&delivery.trigger).filter(|trigger| trigger.lasts() || delivery.is_visible())
    }

    /// The files that must be found again, even if no path of this step leads to their folder.
    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        let fired = self.newest.keys().copied().filter(|path| self.trigger(path).is_some());
        fired.chain(self.index().into_iter().flat_map(|index| &index.listed).map(String::as_str))
    }
}

fn is_in_force(delivery: &Delivery) -> bool {
    delivery.action == DeliveryAction::Sent && delivery.is_visible()
}
