//! A forbidden part of a file, kept as its place and a few digests: enough to know it again, with none of its text.

use serde::{Deserialize, Serialize};
use std::{
    collections::{HashMap, VecDeque},
    hash::Hasher,
    ops::Range,
};

/// Only the start of a statement makes its shape.
const MAX_SHAPE_BYTES: usize = 48;
const MAX_STATEMENT_BYTES: usize = 400;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// Counted from 1.
    pub line: u32,
    /// Bytes from the start of that line. The end may lie on a later line.
    pub start: u32,
    pub end: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub span: Span,
    /// Of its line, without spaces.
    text: u32,
    /// Of the nearest lines that have a letter or a digit; 0 for none.
    above: u32,
    below: u32,
    /// Of its statement without names, layout and the kind of quotes, which formatting and renaming leave as it is.
    shape: u32,
}

/// Ways in which two marks can be alike, from the surest on.
const LIKENESS: [fn(&Mark) -> [u32; 4]; 9] = [
    |mark| [mark.shape, mark.text, mark.above, mark.span.line],
    |mark| [mark.shape, mark.text, mark.above, mark.below],
    |mark| [mark.shape, mark.text, mark.above, 0],
    |mark| [mark.shape, mark.text, 0, mark.below],
    |mark| [mark.shape, mark.text, 0, 0],
    |mark| [mark.shape, 0, mark.above, mark.below],
    |mark| [mark.shape, 0, mark.above, 0],
    |mark| [mark.shape, 0, 0, mark.below],
    |mark| [mark.shape, 0, 0, 0],
];
const LIKENESSES_WITH_TEXT: usize = 5;
/// For two marks of one file that have different shapes.
const SAME_PLACE: [fn(&Mark) -> [u32; 4]; 4] =
    [|mark| [0, 0, mark.above, mark.below], |mark| [0, 0, mark.above, 0], |mark| [0, 0, 0, mark.below], |_| [0; 4]];

impl Mark {
    /// Whether its line and one beside it also stand at `other`, as they do when a block is copied.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let shares = |one: u32, other: u32| one != 0 && one == other;
        self.text == other.text && (shares(self.above, other.above) || shares(self.below, other.below))
    }
}

/// Which of two lists' marks are one and the same.
pub struct Pairing<'a> {
    old: &'a [Mark],
    new: &'a [Mark],
    /// For each new mark, the number of the old one that it is.
    pub origins: Vec<Option<usize>>,
    pub is_taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    /// Pairs the marks that have the same shape.
    pub fn by_shape(old: &'a [Mark], new: &'a [Mark]) -> Self {
        let mut pairing = Self { old, new, origins: vec![None; new.len()], is_taken: vec![false; old.len()] };
        LIKENESS.into_iter().for_each(|key| pairing.pair(key, |_| true));
        pairing
    }

    /// As `by_shape`. A statement of nothing but names has the shape of every other, so its text must be the same.
    pub fn across_files(old: &'a [Mark], new: &'a [Mark]) -> Self {
        let mut pairing = Self { old, new, origins: vec![None; new.len()], is_taken: vec![false; old.len()] };
        let only_names = digest(*b"_");
        for (rank, key) in LIKENESS.into_iter().enumerate() {
            pairing.pair(key, |index| rank < LIKENESSES_WITH_TEXT || old[index].shape != only_names);
        }
        pairing
    }

    /// Also pairs what is left, for the old marks that `may_be_rewritten` picks.
    pub fn and_rewritten(mut self, may_be_rewritten: impl Fn(usize) -> bool) -> Self {
        SAME_PLACE.into_iter().for_each(|key| self.pair(key, &may_be_rewritten));
        self
    }

    pub fn unpaired_new(&self) -> impl Iterator<Item = &'a Mark> {
        self.new.iter().zip(&self.origins).filter(|(_, origin)| origin.is_none()).map(|(mark, _)| mark)
    }

    fn pair(&mut self, key: fn(&Mark) -> [u32; 4], is_offered: impl Fn(usize) -> bool) {
        let mut offered: HashMap<[u32; 4], VecDeque<usize>> = HashMap::new();
        for index in (0..self.old.len()).filter(|index| !self.is_taken[*index] && is_offered(*index)) {
            offered.entry(key(&self.old[index])).or_default().push_back(index);
        }
        if offered.is_empty() {
            return;
        }
        for (mark, origin) in self.new.iter().zip(&mut self.origins).filter(|(_, origin)| origin.is_none()) {
            *origin = offered.get_mut(&key(mark)).and_then(VecDeque::pop_front);
            origin.iter().for_each(|index| self.is_taken[*index] = true);
        }
    }
}

/// Makes the marks of one text.
pub struct Marker<'a> {
    text: &'a str,
    line_starts: Vec<u32>,
    /// For each line, its digest and those of its neighbours.
    digests: Vec<[u32; 3]>,
}

impl<'a> Marker<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut line_starts, mut digests, mut start, mut above) = (Vec::new(), Vec::new(), 0, 0);
        let mut waiting_for_below = 0;
        for (index, line) in text.split('\n').enumerate() {
            let own = digest(line.bytes().filter(|byte| !byte.is_ascii_whitespace()));
            line_starts.push(start);
            digests.push([own, above, 0]);
            start += line.len() as u32 + 1;
            if line.chars().any(char::is_alphanumeric) {
                digests[waiting_for_below..index].iter_mut().for_each(|earlier| earlier[2] = own);
                (above, waiting_for_below) = (own, index);
            }
        }
        Self { text, line_starts, digests }
    }

    pub fn mark(&self, bytes: Range<usize>) -> Mark {
        let index = self.line_starts.partition_point(|start| *start as usize <= bytes.start) - 1;
        let (line_start, [text, above, below]) = (self.line_starts[index], self.digests[index]);
        let span =
            Span { line: index as u32 + 1, start: bytes.start as u32 - line_start, end: bytes.end as u32 - line_start };
        let (shape, _) = shape(&self.text.as_bytes()[bytes.start..], MAX_SHAPE_BYTES);
        Mark { span, text, above, below, shape: digest(shape) }
    }

    /// The line on which the marked statement ends. A formatter that wraps the statement moves its comment there.
    pub fn last_line(&self, Span { line, start, end }: Span) -> u32 {
        let line_start = self.line_starts[line as usize - 1];
        let (_, length) = shape(&self.text.as_bytes()[(line_start + start) as usize..], usize::MAX);
        let last_byte = line_start + end.saturating_sub(1).max(start + length.unwrap_or_default() as u32);
        self.line_starts.partition_point(|start| *start <= last_byte) as u32
    }
}

/// The statement that starts here: up to the bracket that closes its first one, or else to a comma or its end.
/// Each run of names becomes `_`, and the texts in quotes stay. Also gives where it ends, if that was reached.
fn shape(statement: &[u8], max_bytes: usize) -> (Vec<u8>, Option<usize>) {
    let (mut shape, mut depth, mut quote) = (Vec::new(), 0, None);
    for (index, &byte) in statement.iter().take(MAX_STATEMENT_BYTES).enumerate() {
        match (quote, byte) {
            _ if shape.len() == max_bytes => break,
            (_, b'\n') if depth == 0 && (quote.is_some() || !is_wrapped_at(statement, index)) => {
                return (shape, Some(index));
            }
            (Some(open), _) if byte == open || byte == b'\n' => quote = None,
            (Some(_), b'\\' | b'"' | b'\'') => {}
            (Some(_), _) => shape.push(byte),
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b';' | b',') if depth == 0 => return (shape, Some(index)),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') if depth <= 1 => return (shape, Some(index)),
            (None, b')' | b']' | b'}') => depth -= 1,
            // A formatter adds and removes these.
            (None, b',' | b';' | b' ' | b'\t' | b'\n') => {}
            (None, _) if byte.is_ascii_punctuation() && !matches!(byte, b'_' | b'$') => shape.push(byte),
            (None, _) => shape.extend((shape.last() != Some(&b'_')).then_some(b'_')),
        }
    }
    (shape, None)
}

/// Whether a statement goes on after this line break. Formatters break it before or after an operator.
fn is_wrapped_at(statement: &[u8], line_break: usize) -> bool {
    let (before, after) = statement[..statement.len().min(MAX_STATEMENT_BYTES)].split_at(line_break);
    before.trim_ascii_end().last().is_some_and(|byte| b"?&|+*=".contains(byte))
        || after.trim_ascii_start().first().is_some_and(|byte| b"?&|+.:".contains(byte))
}

/// FNV, because these digests are stored, and Rust's own hasher may change between releases.
pub(super) fn digest(bytes: impl IntoIterator<Item = u8>) -> u32 {
    let mut hasher = fnv::FnvHasher::default();
    bytes.into_iter().for_each(|byte| hasher.write_u8(byte));
    let hash = hasher.finish();
    (hash ^ (hash >> 32)) as u32
}

/// Makes `marks` hold each shape as often as it or `more` does.
pub fn add_missing(marks: &mut Vec<Mark>, more: &[Mark]) {
    let missing: Vec<Mark> = Pairing::by_shape(marks, more).unpaired_new().copied().collect();
    marks.extend(missing);
}
