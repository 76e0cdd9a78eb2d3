//! Where the value after a name or a flag ends.
//!
//! People approve commands by their redacted text, so a value ends before anything that a shell could run.

use super::words::pattern;
use regex::Regex;
use std::{ops::Range, sync::LazyLock};

const OPERATORS: [char; 10] = [';', '|', '&', '<', '>', '(', ')', '\\', '"', '\''];
/// These run a command or split a word, also between double quotes.
const EXPANSIONS: [&str; 4] = ["`", "$(", "${", "$IFS"];
/// After one of these, counting quotes no longer tells which of them open.
const UNCOUNTABLE: [&str; 6] = ["#", "<<", "$'", "$(", "${", "`"];
/// Both keep the search linear.
const MAX_COUNTED_BYTES: usize = 16 << 10;
const MAX_CALL_CHARS: usize = 200;

static SCHEME: LazyLock<Regex> = LazyLock::new(|| pattern("^(?i-u:bearer|basic|token|apikey) +"));
/// The start of `${NAME:-default}`.
static DEFAULT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\$\{[A-Za-z0-9_]+:?[-=]"));

/// A value, without its quotes and without a scheme such as `Bearer`.
pub struct Value {
    pub span: Range<usize>,
    pub quote: Option<&'static str>,
    pub has_scheme: bool,
}

impl Value {
    /// `is_setting`: the value stands where no code is written, as after a flag.
    pub fn at(text: &str, start: usize, is_setting: bool) -> Self {
        let before = &text[..start];
        let quote = ["\"", "'", "\\\""].into_iter().find(|quote| text[start..].starts_with(quote));
        let start = start + quote.map_or(0, str::len);
        let scheme = SCHEME.find(&text[start..]);
        let start = start + scheme.map_or(0, |scheme| scheme.end());
        let default = DEFAULT.find(&text[start..]);
        let start = start + default.map_or(0, |default| default.end());
        let rest = &text[start..];
        let length = match quote {
            _ if default.is_some() => word_length(rest, |_, c| c == '}' || OPERATORS.contains(&c)),
            Some(quote) => quoted_length(before, quote, rest),
            None => bare_length(rest, is_setting),
        };
        Self { span: start..start + length, quote, has_scheme: scheme.is_some() }
    }
}

/// Up to white space, an expansion, or the first character that `ends` takes, given its index.
fn word_length(text: &str, ends: impl Fn(usize, char) -> bool) -> usize {
    let expands = |at: usize| EXPANSIONS.iter().any(|start| text[at..].starts_with(start));
    text.char_indices().find(|&(at, c)| c.is_whitespace() || expands(at) || ends(at, c)).map_or(text.len(), |end| end.0)
}

/// The length of the start of `text` that a shell can only take as part of one word.
pub fn inert_length(text: &str) -> usize {
    word_length(text, |_, c| OPERATORS.contains(&c))
}

/// What follows a single operator is joined to `@host`, and so names no command.
pub fn url_password_length(password: &str) -> usize {
    if password.matches(OPERATORS).count() > 1 { inert_length(password) } else { word_length(password, |_, _| false) }
}

fn bare_length(rest: &str, is_setting: bool) -> usize {
    word_length(rest, |at, c| {
        let after = &rest[at + c.len_utf8()..];
        let ends_word = after.chars().next().is_none_or(char::is_whitespace);
        match c {
            // A bracket that never closes is no call, and no shell runs it.
            '(' if is_setting && !ends_word => {
                let mut following = after.chars().take(MAX_CALL_CHARS + 1).enumerate();
                following.any(|(count, c)| c == ')' || count == MAX_CALL_CHARS)
            }
            ',' | '}' => ends_word,
            _ => c == '[' || OPERATORS.contains(&c) || !c.is_ascii() && !c.is_alphanumeric(),
        }
    })
}

/// All that the quotes hold if that is surely one literal: a phrase, or a word with punctuation. Otherwise its inert start.
fn quoted_length(before: &str, quote: &str, rest: &str) -> usize {
    let closes = |&(at, c): &(usize, char)| c == '\n' || rest[at..].starts_with(quote) && !rest[..at].ends_with('\\');
    let value = &rest[..rest.char_indices().find(closes).map_or(rest.len(), |(at, _)| at)];
    let inert = inert_length(value);
    if inert == value.len() || before.len() > MAX_COUNTED_BYTES || EXPANSIONS.iter().any(|start| value.contains(start))
    {
        return inert;
    }
    let other_quote = if quote == "'" { '"' } else { '\'' };
    let may_be_code = value.contains(OPERATORS)
        && (value.contains(char::is_whitespace)
            || value.contains(other_quote) && before.contains(other_quote)
            || UNCOUNTABLE.iter().any(|mark| before.contains(mark)));
    if !may_be_code && opens(before, quote) { value.len() } else { inert }
}

/// Whether `quote` starts a quoted text after `before`. It may do so inside other quotes, as in JSON or after `sh -c`.
fn opens(before: &str, quote: &str) -> bool {
    let (mut chars, mut open) = (before.char_indices(), None);
    while let Some((at, c)) = chars.next() {
        match (open, c) {
            (None | Some((_, '"')), '\\') => drop(chars.next()),
            (None, '"' | '\'') => open = Some((at, c)),
            (Some((_, opening)), _) if c == opening => open = None,
            _ => {}
        }
    }
    match open {
        None => !quote.starts_with('\\'),
        Some((_, opening)) if quote.starts_with(opening) => false,
        Some((at, '"')) => {
            let inner: Vec<_> = before[at + 1..].split(r"\\").map(|part| part.replace("\\\"", "\"")).collect();
            opens(&inner.join("\\"), quote.trim_start_matches('\\'))
        }
        Some((at, _)) => opens(&before[at + 1..], quote),
    }
}
