//! Entries that repeat an earlier one.

use crate::{
    files::paths,
    rules::config::{InjectEntry, InjectMode},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::{collections::HashMap, path::Path};

/// Both are indices in `entries`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct RepeatedEntry {
    pub entry: usize,
    pub earlier: usize,
}

/// This reads the settings alone, so it also finds a repeat that shows only in another workspace.
pub fn repeated_entries(entries: &[InjectEntry]) -> Vec<RepeatedEntry> {
    let mut by_target: HashMap<_, Vec<usize>> = HashMap::new();
    let mut repeats = Vec::new();
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.enabled) {
        let Some((path, mode)) = entry.target() else { continue };
        let same_target = by_target.entry((paths::tidy(Path::new(path)), mode)).or_default();
        let is_twin = |&other: &usize| mode == InjectMode::Agents || apply_together(entry, &entries[other]);
        if let Some(earlier) = same_target.iter().copied().find(is_twin) {
            repeats.push(RepeatedEntry { entry: index, earlier });
        }
        same_target.push(index);
    }
    repeats
}

fn apply_together(a: &InjectEntry, b: &InjectEntry) -> bool {
    let share_a_workspace = a.workspace().zip(b.workspace()).is_none_or(|(a, b)| a == b);
    share_a_workspace && a.audience == b.audience && a.when == b.when
}
