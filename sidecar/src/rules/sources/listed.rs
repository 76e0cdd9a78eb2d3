//! The files that entries lead to. An entry decides for its file, so a rule folder or a project does not add it again.

use super::Source;
use crate::rules::reason::Reason;
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

#[derive(Default)]
pub struct Listed(HashMap<PathBuf, Vec<Claim>>);

struct Claim {
    /// `None` for the whole file.
    heading: Option<String>,
    reason: Reason,
}

impl Listed {
    /// `reason` is why the file is not added again: the entry sends it, or says that it is not to be sent.
    pub fn add(&mut self, source: &Source, reason: Reason) {
        let claims = self.0.entry(source.file().to_owned()).or_default();
        // If one entry sends a file and another does not, it is sent.
        let place = if reason == Reason::ListedByEntry { 0 } else { claims.len() };
        claims.insert(place, Claim { heading: source.heading().map(str::to_owned), reason });
    }

    /// Adds the files that `later` lists inside `folder`.
    pub fn add_within(&mut self, later: Self, folder: &Path) {
        for (path, claims) in later.0.into_iter().filter(|(path, _)| path.starts_with(folder)) {
            self.0.entry(path).or_default().extend(claims);
        }
    }

    /// Two different sections of a file have nothing to do with each other.
    pub fn reason(&self, path: &Path, heading: Option<&str>) -> Option<&Reason> {
        let overlaps = |claim: &&Claim| match (&claim.heading, heading) {
            (Some(listed), Some(wanted)) => listed.to_lowercase() == wanted.to_lowercase(),
            _ => true,
        };
        self.0.get(path)?.iter().find(overlaps).map(|claim| &claim.reason)
    }
}
