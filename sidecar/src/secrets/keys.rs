//! Private keys, found by their content.

use super::words::{pattern, reads_like_words};
use regex::bytes::Regex;
use std::{ops::Range, sync::LazyLock};

pub fn holds_private_key(content: &[u8]) -> bool {
    key_blocks(content).next().is_some()
}

/// The lines of each private key in `content`, counted from 1, with its `BEGIN` and `END` lines.
///
/// A diff shows too little around a changed line to tell, so pass the whole file.
pub fn private_key_lines(content: &[u8]) -> Vec<Range<usize>> {
    let count_line_ends = |bytes: &[u8]| memchr::memchr_iter(b'\n', bytes).count();
    let (mut ranges, mut line, mut counted_to) = (Vec::new(), 1, 0);
    for block in key_blocks(content) {
        let last_byte = block.end - 1;
        let first_line = line + count_line_ends(&content[counted_to..block.start]);
        line = first_line + count_line_ends(&content[block.start..last_byte]);
        counted_to = last_byte;
        ranges.push(first_line..line + 1);
    }
    ranges
}

/// The base64 of each key. Whatever else stands between a key's first and last line could be code, and is left out.
pub fn key_material(text: &str) -> Vec<Range<usize>> {
    const SHORTEST_FULL_LINE: usize = 40;
    static PIECE: LazyLock<regex::Regex> = LazyLock::new(|| pattern(r"\\[nr]|[A-Za-z0-9+/=]{2,}"));
    let mut spans: Vec<Range<usize>> = Vec::new();
    for block in key_blocks(text.as_bytes()) {
        let mut may_be_short = false;
        for piece in PIECE.find_iter(&text[block.clone()]).filter(|piece| !piece.as_str().starts_with('\\')) {
            let is_base64 = (may_be_short || piece.len() >= SHORTEST_FULL_LINE) && !reads_like_words(piece.as_str());
            // The last line is shorter, and so is a first line that was cut off.
            may_be_short = is_base64 || piece.as_str() == "KEY";
            if !is_base64 {
                continue;
            }
            let span = block.start + piece.start()..block.start + piece.end();
            match spans.last_mut().filter(|last| matches!(text[last.end..span.start].trim(), "" | r"\n")) {
                Some(last) => last.end = span.end,
                None => spans.push(span),
            }
        }
    }
    spans
}

/// The bytes of each key. A text that only names the `BEGIN` line, or has `...` for the key, holds none.
fn key_blocks(content: &[u8]) -> impl Iterator<Item = Range<usize>> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        // A key inside JSON or source code has `\n` for its line ends, and may have quotes around each line.
        let line_end = r#"(?:[ \t"',+]*(?:\r?\n|\\r|\\n)[ \t"'#>+]*)"#;
        let header = r"[A-Za-z-]+: [^\r\n\\]*";
        let marker = r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----";
        let key_line = format!(r"{line_end}+(?:{header}{line_end}+)*[A-Za-z0-9][A-Za-z0-9+/=_-]*(?:{line_end}|$)");
        let pem = format!(r"{marker}(?:{key_line}|\s*[A-Za-z0-9+/]{{40}})");
        let others = r"PuTTY-User-Key-File-[0-9]: [a-z]|AGE-SECRET-KEY-1[A-Z0-9]{58}";
        Regex::new(&format!("(?-u){pem}|{others}")).expect("a valid pattern")
    });
    static END: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"-----END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-*|Private-MAC:(?: [0-9a-f]+)?").expect("a valid pattern")
    });

    // Compiling the patterns costs more than this search, and nearly no file needs them.
    let has_marker = |marker: &str| memchr::memmem::find(content, marker.as_bytes()).is_some();
    let may_hold_key = ["PRIVATE KEY", "PuTTY-User-Key", "AGE-SECRET-KEY"].into_iter().any(has_marker);
    let mut next = if may_hold_key { 0 } else { content.len() };
    std::iter::from_fn(move || {
        if next >= content.len() {
            return None;
        }
        let start = START.find_at(content, next)?;
        // Where the end is missing, the key could go on for any length.
        next = END.find_at(content, start.start()).map_or(content.len(), |end| end.end());
        Some(start.start()..next)
    })
}
