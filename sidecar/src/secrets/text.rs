//! Finding secrets in any text: a command line, a URL, a line of a config file or of code.
//!
//! Code that only handles a secret, such as `token = next_token()` or `--api-key $KEY`, stays readable.

use super::{
    TOKEN_PATTERNS,
    keys::key_material,
    value::{Value, inert_length, url_password_length},
    words::{
        Meaning, SHORTEST_TOKEN, URL_LOGIN, has_secret_stem, is_ambiguous, is_token, is_worth_hiding, meaning_of,
        pattern, reads_like_words,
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
static QUERY_VALUE: LazyLock<Regex> = LazyLock::new(|| pattern("[?&][A-Za-z0-9_-]+=(?<value>[A-Za-z0-9._~%+/=-]+)"));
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
    with_placeholders(text, definition_spans(text).map(|span| (span, PLACEHOLDER)).collect())
}

/// In a URL's query, a shorter random word counts too.
pub(super) fn definition_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let random =
        LONG_WORD.find_iter(text).filter(|word| looks_random(word.as_str()) && !reads_like_words(word.as_str()));
    let values = text.contains("://").then(|| QUERY_VALUE.captures_iter(text)).into_iter().flatten();
    let in_query = values.filter_map(|pair| pair.name("value")).filter(|value| looks_random(value.as_str()));
    let in_query = in_query.filter(|value| is_token(value.as_str(), SHORTEST_TOKEN));
    secret_spans(text).chain(random.chain(in_query).map(|word| word.range()))
}

/// Every message comes here, and compiling a pattern costs more than the quick look that shows it is not needed.
fn secret_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut spans = key_material(text);
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c));
    if words.any(|word| word.len() >= SHORTEST_KNOWN_TOKEN) {
        spans.extend(TOKEN.find_iter(text.as_bytes()).map(|token| token.range()));
    }
    if text.contains("://") {
        for login in URL_LOGIN.captures_iter(text) {
            let password = login.name("password").filter(|password| !password.is_empty());
            let secret = password.or(login.name("user").filter(|user| is_token(user.as_str(), SHORTEST_TOKEN)));
            let secret = secret.filter(|secret| !is_reference(secret.as_str()));
            spans.extend(secret.map(|secret| secret.start()..secret.start() + url_password_length(secret.as_str())));
        }
    }
    if text.contains("earer ") || text.contains("curl ") {
        for found in UNNAMED.captures_iter(text) {
            let token = found.name("token").filter(|token| looks_random(token.as_str()));
            let secret = token.or(found.name("password"));
            let secret = secret.filter(|secret| is_literal(secret.as_str()));
            spans.extend(secret.map(|secret| secret.start()..secret.start() + inert_length(secret.as_str())));
        }
    }
    if text.contains([':', '=']) || text.contains("--") {
        spans.extend(labelled_values(text));
    }
    spans.into_iter().filter(|span| !span.is_empty())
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
        let lowercase = name.to_ascii_lowercase();

        // No code is written in these forms, so even a plain word is the secret itself.
        let is_setting = match sign {
            None => true,
            Some("=") => is_query || before.ends_with(';') || !name.contains(char::is_lowercase),
            Some(_) => lowercase.starts_with("x-") || ["authorization", "api-key"].contains(&lowercase.as_str()),
        };
        let value = Value::at(text, next, is_setting);
        next = value.span.end;
        let written = &text[value.span.clone()];
        if !is_query && !value.has_scheme && is_ambiguous(name, is_setting) && reads_like_words(written) {
            continue;
        }
        // `key` and `pin` alone name many things that are not secret.
        let is_telling = has_secret_stem(name) || lowercase.contains("api") || lowercase.contains("access");
        let ends_line = text[next..].chars().next().is_none_or(|c| c == '\n' || c == '\r');
        let is_plain_password = lowercase.contains("passw")
            && ends_line
            && written.chars().all(char::is_alphanumeric)
            && !has_secret_stem(written)
            && !TYPE_NAMES.iter().any(|kind| written.eq_ignore_ascii_case(kind));
        let is_secret = if value.quote.is_some() {
            is_setting || value.has_scheme || is_telling || is_token(written, SHORTEST_TOKEN)
        } else {
            let is_call = sign.is_some() && text[next..].starts_with(['(', '[', '<']);
            !is_call
                && !written.starts_with(['-', '=', ':'])
                && (is_setting || value.has_scheme || is_plain_password || looks_random(written))
        };
        // Single quotes expand nothing. `'$TOKEN'` is still a variable where other quotes surround it.
        let is_dollar_text = value.quote == Some("'") && written.contains(char::is_lowercase);
        let literal = written.strip_prefix('$').filter(|_| is_dollar_text).unwrap_or(written);
        if is_secret && is_literal(literal) {
            spans.push(value.span);
        }
    }
    spans
}

/// A variable, a placeholder such as `<your key>` or our own, or a command, which nobody may be asked to approve unseen.
fn is_reference(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|rest| {
        rest.starts_with('{') || rest.chars().all(|c| c.is_ascii_alphanumeric() || "_:".contains(c))
    });
    let runs_command = value.contains("$(") || value.contains('`');
    is_variable || runs_command || value.starts_with(['{', '<', '[']) || value.starts_with('%') && value.ends_with('%')
}

pub(super) fn is_literal(value: &str) -> bool {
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
