//! Finding secrets in any text: a command line, a URL, a line of a config file or of code.
//!
//! Code that only handles a secret, such as `token = next_token()` or `--api-key $KEY`, stays readable.

use super::{
    TOKEN_PATTERNS,
    keys::key_blocks,
    words::{
        Meaning, SHORTEST_TOKEN, URL_LOGIN, has_secret_stem, is_token, is_worth_hiding, meaning_of, pattern,
        reads_like_words,
    },
};
use regex::{Regex, bytes};
use std::{borrow::Cow, cmp::Reverse, ops::Range, sync::LazyLock};

const PLACEHOLDER: &str = "redacted";
/// Where code could name a variable, a value without digits must be this long to count as random.
const SHORTEST_RANDOM_LETTERS: usize = 16;
/// Each of [`TOKEN_PATTERNS`] has a run of letters, digits, `_` and `-` that is this long.
const SHORTEST_KNOWN_TOKEN: usize = 13;
const TYPE_NAMES: [&str; 5] = ["string", "text", "varchar", "bytes", "required"];

static TOKEN: LazyLock<bytes::Regex> = LazyLock::new(|| {
    let kinds: Vec<_> = TOKEN_PATTERNS.iter().map(|(_, source)| *source).collect();
    bytes::Regex::new(&format!("(?-u){}", kinds.join("|"))).expect("valid patterns")
});
/// A flag or a name, and what stands between it and its value. A flag may be an item of a JSON list.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"--(?<flag>[A-Za-z][A-Za-z0-9_-]*)(?:=|\\?["'],[ \t\r\n]*|[ \t]+)"#,
        r#"|(?<name>[A-Za-z_][A-Za-z0-9_-]*)(?:\\?["']\]?)?(?<sign>[ \t]*(?::=|=>|[:=])[ \t]*)"#,
    ))
});
static LONG_WORD: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Za-z0-9_+-]{20,}"));
static SCHEME: LazyLock<Regex> = LazyLock::new(|| pattern("^(?i-u:bearer|basic|token|apikey) +"));
/// The secrets that no name stands before: a bearer token, and the password of `curl -u`.
static UNNAMED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"[Bb]earer +(?<token>[A-Za-z0-9._~+/=-]+)|curl (?:[^\n]*? )??(?:-u|--user)[ =]?["']?[^ \n:]*:(?<password>[^ \n"']+)"#,
    )
});

/// Puts `[redacted]` in the place of each secret. Redacting the result again changes nothing.
pub fn redact(text: &str) -> Cow<'_, str> {
    with_placeholders(text, secret_spans(text).map(|span| (span, PLACEHOLDER)).collect())
}

/// For a program's whole definition, where a secret may have any name: every long, random word is hidden too.
pub fn redact_definition(text: &str) -> Cow<'_, str> {
    let random =
        LONG_WORD.find_iter(text).filter(|word| looks_random(word.as_str()) && !reads_like_words(word.as_str()));
    let spans = secret_spans(text).chain(random.map(|word| word.range()));
    with_placeholders(text, spans.map(|span| (span, PLACEHOLDER)).collect())
}

/// Every message comes here, and compiling a pattern costs more than the quick look that shows it is not needed.
fn secret_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut spans: Vec<_> = key_blocks(text.as_bytes()).collect();
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c));
    if words.any(|word| word.len() >= SHORTEST_KNOWN_TOKEN) {
        spans.extend(TOKEN.find_iter(text.as_bytes()).map(|token| token.range()));
    }
    if text.contains("://") {
        for login in URL_LOGIN.captures_iter(text) {
            let password = login.name("password").filter(|password| !password.is_empty());
            let secret = password.or(login.name("user").filter(|user| is_token(user.as_str(), SHORTEST_TOKEN)));
            spans.extend(secret.filter(|secret| !is_reference(secret.as_str())).map(|secret| secret.range()));
        }
    }
    if text.contains("earer ") || text.contains("curl ") {
        for found in UNNAMED.captures_iter(text) {
            let token = found.name("token").filter(|token| looks_random(token.as_str()));
            let secret = token.or(found.name("password"));
            spans.extend(secret.filter(|secret| is_literal(secret.as_str())).map(|secret| secret.range()));
        }
    }
    if text.contains([':', '=']) || text.contains("--") {
        spans.extend(labelled_values(text));
    }
    spans.into_iter()
}

/// Puts `[NAME]` in the place of each span. Spans that overlap become one placeholder.
pub fn with_placeholders<'a>(text: &'a str, mut spans: Vec<(Range<usize>, &str)>) -> Cow<'a, str> {
    if spans.is_empty() {
        return text.into();
    }
    spans.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
    let (mut hidden, mut copied) = (String::with_capacity(text.len()), 0);
    for (span, name) in spans {
        if span.start >= copied {
            hidden.extend([&text[copied..span.start], "[", name, "]"]);
        }
        copied = copied.max(span.end);
    }
    (hidden + &text[copied..]).into()
}

/// The values that a flag or a name marks as secret. The search goes on after each value, which keeps it linear.
fn labelled_values(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut next) = (Vec::new(), 0);
    while let Some(label) = LABEL.captures_at(text, next) {
        let Some(name) = label.name("flag").or(label.name("name")) else { break };
        next = label.get_match().end();
        let (before, name) = (&text[..name.start()], name.as_str());
        if name.starts_with("no-") || meaning_of(name) != Meaning::Secret {
            continue;
        }
        let sign = label.name("sign").map(|sign| sign.as_str());
        let is_query = sign == Some("=") && before.ends_with(['?', '&']);
        let value = Value::at(text, next, is_query);
        next = value.span.end;
        let written = &text[value.span.clone()];
        let lowercase = name.to_ascii_lowercase();

        // No code is written in these forms, so even a plain word is the secret itself.
        let is_setting = match sign {
            None => true,
            Some("=") => is_query || before.ends_with(';') || !name.contains(char::is_lowercase),
            Some(_) => lowercase.starts_with("x-") || ["authorization", "api-key"].contains(&lowercase.as_str()),
        };
        // `key` and `pin` alone name many things that are not secret.
        let is_telling = has_secret_stem(name) || lowercase.contains("api") || lowercase.contains("access");
        let ends_line = text[next..].chars().next().is_none_or(|c| c == '\n' || c == '\r');
        let is_plain_password = lowercase.contains("passw")
            && ends_line
            && written.chars().all(char::is_alphanumeric)
            && !has_secret_stem(written)
            && !TYPE_NAMES.iter().any(|kind| written.eq_ignore_ascii_case(kind));
        let is_secret = if value.is_quoted {
            is_setting || value.has_scheme || is_telling || is_token(written, SHORTEST_TOKEN)
        } else {
            let is_call = text[next..].starts_with(['(', '[', '<']);
            !is_call
                && !written.starts_with(['-', '=', ':'])
                && (is_setting || value.has_scheme || is_plain_password || looks_random(written))
        };
        if is_secret && is_literal(written) {
            spans.push(value.span);
        }
    }
    spans
}

/// A value, without its quotes and without a scheme such as `Bearer`.
struct Value {
    span: Range<usize>,
    is_quoted: bool,
    has_scheme: bool,
}

impl Value {
    fn at(text: &str, start: usize, is_query: bool) -> Self {
        let quote = ["\"", "'", "\\\""].into_iter().find(|quote| text[start..].starts_with(quote));
        let start = start + quote.map_or(0, str::len);
        let scheme = SCHEME.find(&text[start..]);
        let start = start + scheme.map_or(0, |scheme| scheme.end());
        let rest = &text[start..];
        let ends_value = |&(index, c): &(usize, char)| match quote {
            Some(quote) => c == '\n' || rest[index..].starts_with(quote) && !rest[..index].ends_with('\\'),
            None => {
                let ends_word = rest[index + c.len_utf8()..].chars().next().is_none_or(char::is_whitespace);
                c.is_whitespace()
                    || !c.is_ascii() && !c.is_alphanumeric()
                    || "\"'`\\;([<)".contains(c)
                    || c == '&' && (is_query || ends_word || rest[index..].starts_with("&&"))
                    || ",}".contains(c) && ends_word
            }
        };
        let length = rest.char_indices().find(ends_value).map_or(rest.len(), |(index, _)| index);
        Self { span: start..start + length, is_quoted: quote.is_some(), has_scheme: scheme.is_some() }
    }
}

/// A variable, a placeholder such as `<your key>` or our own, or a command, which nobody may be asked to approve unseen.
fn is_reference(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|rest| {
        rest.starts_with('{') || rest.chars().all(|c| c.is_ascii_alphanumeric() || "_:".contains(c))
    });
    let runs_command = value.contains("$(") || value.contains('`');
    is_variable || runs_command || value.starts_with(['{', '<', '[']) || value.starts_with('%') && value.ends_with('%')
}

fn is_literal(value: &str) -> bool {
    let is_path = ["./", "../", "~/", "$", "/"].iter().any(|start| value.starts_with(start))
        && value.contains('/')
        && reads_like_words(value);
    is_worth_hiding(value) && !is_reference(value) && !is_path
}

/// Whether a bare word is unlike a name in code, a file's path or a word of a sentence.
fn looks_random(word: &str) -> bool {
    if !word.contains(|c: char| c.is_ascii_digit()) {
        return word.len() >= SHORTEST_RANDOM_LETTERS && !word.contains('.') && !reads_like_words(word);
    }
    let has_letters = word.contains(|c: char| c.is_ascii_alphabetic());
    has_letters && word.len() > 6 && (!word.contains(['.', '/']) || !reads_like_words(word))
}
