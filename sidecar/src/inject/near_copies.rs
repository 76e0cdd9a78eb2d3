//! Teams keep one rule for several tools, a few lines apart. Such a file is sent as its difference from the other.

use super::frame;
use similar::{Algorithm, DiffOp};
use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

const MIN_SHARED_PERCENT: usize = 80;
/// At worst, comparing two texts takes time in proportion to the square of their lines.
const MAX_LINES: usize = 3_000;
/// A line that more texts than this have says little about any of them, and would make the search quadratic.
const MAX_TEXTS_PER_LINE: usize = 16;
const MAX_COMPARISONS: usize = 3;

/// A text that the model has in full.
#[derive(Clone, Copy)]
pub struct WholeText<'a> {
    pub path: &'a str,
    pub digest: &'a str,
    pub body: &'a str,
}

#[derive(Default)]
pub struct WholeTexts<'a> {
    texts: Vec<WholeText<'a>>,
    /// Which of the first `indexed` texts have each line. Most steps send nothing, so this is filled on demand.
    by_line: HashMap<&'a str, Vec<usize>>,
    indexed: usize,
}

impl<'a> WholeTexts<'a> {
    pub fn add(&mut self, text: WholeText<'a>) {
        self.texts.push(text);
    }

    /// The text that `body` is a near-copy of, and the shortest frame that gives it as a difference.
    pub fn shortest_difference(&mut self, path: &str, body: &str) -> Option<(WholeText<'a>, String)> {
        if self.texts.is_empty() || is_too_long(body) {
            return None;
        }
        self.index();
        let mut shared: HashMap<usize, usize> = HashMap::new();
        for text in filled_lines(body).filter_map(|line| self.by_line.get(line)).flatten() {
            *shared.entry(*text).or_default() += 1;
        }
        let mut candidates: Vec<_> = shared.into_iter().collect();
        candidates.sort_unstable_by_key(|&(text, count)| (Reverse(count), text));

        let likeliest = candidates.iter().take(MAX_COMPARISONS).map(|&(text, _)| self.texts[text]);
        let close = likeliest.filter(|other| other.path != path && is_near_copy(body, other.body));
        let framed = close.map(|other| (other, frame::near_copy(path, other.path, &difference(other.body, body))));
        framed.min_by_key(|(_, frame)| frame.len())
    }

    fn index(&mut self) {
        let new = self.texts.iter().enumerate().skip(self.indexed);
        for (number, text) in new.filter(|(_, text)| !is_too_long(text.body)) {
            for line in filled_lines(text.body) {
                let texts = self.by_line.entry(line).or_default();
                if texts.len() < MAX_TEXTS_PER_LINE && texts.last() != Some(&number) {
                    texts.push(number);
                }
            }
        }
        self.indexed = self.texts.len();
    }
}

fn is_too_long(body: &str) -> bool {
    memchr::memchr_iter(b'\n', body.as_bytes()).nth(MAX_LINES).is_some()
}

fn filled_lines(body: &str) -> impl Iterator<Item = &str> {
    body.split_terminator('\n').filter(|line| !line.trim().is_empty())
}

pub fn is_near_copy(body: &str, other: &str) -> bool {
    let others: HashSet<&str> = filled_lines(other).collect();
    let shared = filled_lines(body).filter(|line| others.contains(line)).count();
    shared * 100 >= filled_lines(body).count() * MIN_SHARED_PERCENT
}

/// The lines to drop from `old` and to add, which give exactly `new`. Both end with a line end.
///
/// Each change starts with `@@`, its line in `old`, and the heading above it: a line means something else under "Never".
fn difference(old: &str, new: &str) -> String {
    let old: Vec<&str> = old.split_inclusive('\n').collect();
    let new: Vec<&str> = new.split_inclusive('\n').collect();
    let (mut text, mut heading, mut old_line, mut follows_change) = (String::new(), "", 0, false);
    for change in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (dropped, added) = (&old[change.old_range()], &new[change.new_range()]);
        let is_change = !matches!(change, DiffOp::Equal { .. });
        if is_change {
            if !follows_change {
                text += format!("@@ {} {heading}", old_line + 1).trim_end();
                text.push('\n');
            }
            text.extend(dropped.iter().flat_map(|line| ["-", line]));
            text.extend(added.iter().flat_map(|line| ["+", line]));
        }
        heading = added.iter().rfind(|line| is_heading(line)).unwrap_or(&heading);
        (old_line, follows_change) = (old_line + dropped.len(), is_change);
    }
    text
}

fn is_heading(line: &str) -> bool {
    const MAX_BYTES: usize = 80;
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ') && line.len() <= MAX_BYTES
}
