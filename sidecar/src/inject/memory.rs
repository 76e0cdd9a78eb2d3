//! What the model has, as the session's history tells it.

use super::situation::{Delivery, DeliveryAction, Trigger};
use std::collections::{BTreeMap, HashMap};

pub struct Memory<'a> {
    /// Each path's newest copy or withdrawal.
    newest: BTreeMap<&'a str, &'a Delivery>,
    kept: HashMap<&'a str, &'a Trigger>,
}

impl<'a> Memory<'a> {
    pub fn new(deliveries: &'a [Delivery]) -> Self {
        let (mut newest, mut kept) = (BTreeMap::new(), HashMap::new());
        for delivery in deliveries {
            match delivery.action {
                DeliveryAction::Kept => drop(kept.insert(delivery.path.as_str(), &delivery.trigger)),
                _ => drop(newest.insert(delivery.path.as_str(), delivery)),
            }
        }
        Self { newest, kept }
    }

    /// The copies that the model sees and has not been told to disregard.
    pub fn copies(&self) -> impl Iterator<Item = &'a Delivery> {
        self.newest.values().copied().filter(|delivery| is_standing(delivery))
    }

    pub fn copy(&self, path: &str) -> Option<&'a Delivery> {
        self.newest.get(path).copied().filter(|delivery| is_standing(delivery))
    }

    /// An earlier trigger that still holds. A withdrawal keeps it, so that a file that comes back is due again.
    pub fn trigger(&self, path: &str) -> Option<&'a Trigger> {
        let holds = |delivery: &&&Delivery| match delivery.trigger {
            Trigger::Path(_) => delivery.is_visible(),
            _ => delivery.trigger.lasts(),
        };
        self.kept.get(path).copied().or_else(|| self.newest.get(path).filter(holds).map(|delivery| &delivery.trigger))
    }

    /// The files that must be found again, though no path of this step leads to their folder.
    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        let fired = self.newest.keys().copied().filter(|path| self.trigger(path).is_some());
        fired.chain(self.copies().flat_map(|delivery| &delivery.listed).map(String::as_str))
    }
}

fn is_standing(delivery: &Delivery) -> bool {
    delivery.action == DeliveryAction::Sent && delivery.is_visible()
}
