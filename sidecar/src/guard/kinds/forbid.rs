//! `forbid`: a regular expression that no added line may match.

use super::{FileText, GuardKind, TextSearch};
use crate::{
    pattern::{self, Regex},
    syntax::PastLimit,
};
use std::ops::Range;

#[derive(Debug)]
pub struct Forbid(Regex);

impl Forbid {
    pub fn new(pattern: &str) -> Option<Self> {
        pattern::regex(pattern).ok().map(Self)
    }
}

impl GuardKind for Forbid {
    fn as_text_search(&self) -> Option<&dyn TextSearch> {
        Some(self)
    }
}

impl TextSearch for Forbid {
    fn find(&self, file: &FileText, found: &mut dyn FnMut(Range<usize>)) -> Result<(), PastLimit> {
        let mut line_start = 0;
        for line in file.text.split_terminator('\n') {
            // A pattern such as `x*` matches nothing at every place, which counts once.
            let matches = self.0.find_iter(line).enumerate().filter(|(index, one)| *index == 0 || !one.is_empty());
            matches.for_each(|(_, one)| found(line_start + one.start()..line_start + one.end()));
            line_start += line.len() + 1;
        }
        Ok(())
    }

    fn is_by_line(&self) -> bool {
        true
    }

    fn precondition(&self) -> Option<&Regex> {
        Some(&self.0)
    }
}
