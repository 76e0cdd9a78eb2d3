//! `requires`: when the rule's files change, a file that matches must change too. Such a file is a companion.

use super::GuardKind;
use crate::pattern::glob::{BareGlob, Glob};

#[derive(Debug)]
pub struct Requires(Vec<Glob>);

impl Requires {
    /// `globs` has one on each line.
    pub fn new(globs: &str) -> Self {
        Self(globs.lines().flat_map(|typed| Glob::trigger(typed, BareGlob::AnyDepth)).collect())
    }
}

impl GuardKind for Requires {
    fn companions(&self) -> Option<&[Glob]> {
        Some(&self.0)
    }
}
