//! Stands in for `engine.rs` without the Cargo feature `syntax`. No pattern compiles, so each is a bad guard.

use super::{Language, PastLimit};
use std::ops::Range;

pub enum Compiled {}

impl Compiled {
    pub fn new(_: &str, _: Language) -> Option<Self> {
        None
    }

    pub fn may_match(&self, _: &str) -> bool {
        match *self {}
    }

    pub fn find(&self, _: &Tree) -> Result<Vec<Range<usize>>, PastLimit> {
        match *self {}
    }
}

pub enum Tree {}

impl Tree {
    pub fn new(_: &str, _: Language, _: Option<&Self>) -> Result<Self, PastLimit> {
        Err(PastLimit)
    }

    pub fn errors(&self) -> usize {
        match *self {}
    }

    pub fn bytes(&self) -> usize {
        match *self {}
    }
}
