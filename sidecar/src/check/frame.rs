//! The line of a file that a finding shows, with the part of it that is marked.

use crate::{layout::printable, secrets};
use std::ops::Range;
use textwrap::core::display_width;

/// On each side of the mark, enough of a long line to tell whether it is a secret.
const KEPT_CHARS: usize = 500;
const MAX_SHOWN_COLUMNS: usize = 160;
/// As the renderer shows one.
const TAB_COLUMNS: usize = 4;
/// Counting the columns of a longer line for each of its matches would take quadratic time.
const MAX_COUNTED_BYTES: usize = 64 << 10;
const SHORTEST_KEY: usize = 12;
const HIDDEN: &str = "[redacted]";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame {
    /// The first marked character and the one after the last, counted from 1.
    pub columns: Option<(usize, usize)>,
    /// Before the mark, under it and after it. They may hold a secret, so only `shown` reads them.
    parts: [String; 3],
    /// The words of the line that are hidden because a match has them.
    keys: Vec<String>,
    /// What stands beside the mark.
    pub label: Option<String>,
}

impl Frame {
    /// A span that goes on below is marked to the end of its first line.
    pub fn new(line: &str, span: Range<usize>) -> Option<Self> {
        let end = span.end.min(line.len());
        let (before, marked, after) = (line.get(..span.start)?, line.get(span.start..end)?, line.get(end..)?);
        let columns = (end <= MAX_COUNTED_BYTES).then(|| {
            let first = before.chars().count() + 1;
            (first, first + marked.chars().count())
        });
        let marked_start = head(marked, KEPT_CHARS);
        let after = if marked_start.len() < marked.len() { "" } else { head(after, KEPT_CHARS) };
        Some(Self {
            columns,
            parts: [tail(before, KEPT_CHARS), marked_start, after].map(str::to_owned),
            keys: Vec::new(),
            label: None,
        })
    }

    pub fn of_breach(line: &str, span: Range<usize>, label: &str, keys: Vec<String>) -> Option<Self> {
        Some(Self { keys, label: Some(label.to_owned()), ..Self::new(line, span)? })
    }

    /// The three parts without secrets and control characters, and cut to fit into `room` columns.
    pub fn shown(&self, room: usize) -> [String; 3] {
        let [before, _, after] = &self.parts;
        let line = self.parts.concat();
        let hide = |text: &str| without_keys(&secrets::redact_definition(text), &self.keys);
        // A secret may reach across the mark, so the line is redacted whole, and the mark is found in it again.
        let hidden = hide(&line);
        let start = shared_bytes(hidden.chars(), hide(before).chars());
        let end = hidden.len() - shared_bytes(hidden[start..].chars().rev(), hide(after).chars().rev());

        let [before, marked, after] = [&hidden[..start], &hidden[start..end], &hidden[end..]];
        let is_short = columns_of(&hidden) <= room.min(MAX_SHOWN_COLUMNS);
        // Each part may get an ellipsis.
        let mut room = if is_short { room } else { room.saturating_sub(3).min(MAX_SHOWN_COLUMNS) };
        let (all, half) = (room, if is_short { room } else { room / 2 });
        let mut fit = |text: &str, most: usize, keeps_end: bool| {
            let mut used = 0;
            let fits = |character: &char| {
                used += columns_of(character.encode_utf8(&mut [0; 4]));
                used <= most.min(room)
            };
            let kept = match keeps_end {
                true => tail(text, text.chars().rev().take_while(fits).count()),
                false => head(text, text.chars().take_while(fits).count()),
            };
            room = room.saturating_sub(columns_of(kept));
            let spelled = Vec::from_iter(kept.split('\t').map(printable)).join("\t");
            match (kept.len() < text.len(), keeps_end) {
                (false, _) => spelled,
                (true, true) => format!("…{spelled}"),
                (true, false) => format!("{spelled}…"),
            }
        };
        [fit(before, half, true), fit(marked, half, false), fit(after, all, false)]
    }

    /// A rule may forbid a kind of key that we do not know, so a word of its match that looks like one is hidden.
    pub fn matched_keys(&self) -> Vec<String> {
        let [before, marked, after] = &self.parts;
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_-+/".contains(c);
        let word_start = &before[before.trim_end_matches(is_in_word).len()..];
        let word_end = &after[..after.len() - after.trim_start_matches(is_in_word).len()];
        let words = format!("{word_start}{marked}{word_end}");
        let keys = words.split(|c| !is_in_word(c)).filter(|word| secrets::is_token(word, SHORTEST_KEY));
        keys.map(str::to_owned).collect()
    }
}

/// How wide a part of a line is once it is shown.
pub fn columns_of(text: &str) -> usize {
    display_width(&printable(&text.replace('\t', &" ".repeat(TAB_COLUMNS))))
}

pub fn without_keys(text: &str, keys: &[String]) -> String {
    keys.iter().fold(text.to_owned(), |text, key| text.replace(key, HIDDEN))
}

fn head(text: &str, chars: usize) -> &str {
    text.char_indices().nth(chars).map_or(text, |(end, _)| &text[..end])
}

fn tail(text: &str, chars: usize) -> &str {
    &text[text.char_indices().rev().take(chars).last().map_or(text.len(), |(start, _)| start)..]
}

fn shared_bytes(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).map(|(shared, _)| shared.len_utf8()).sum()
}
