//! What a name says about its value, and what a value looks like.

use regex::Regex;
use std::sync::LazyLock;

/// Hiding `1` or `on` would garble every message and protect nothing.
const SHORTEST_SECRET: usize = 4;
/// For a value that only its looks give away.
pub const SHORTEST_TOKEN: usize = 8;

/// Anywhere in a name, as in `PGPASSWORD`.
const SECRET_STEMS: [&str; 9] =
    ["token", "secret", "password", "passwd", "passphrase", "credential", "cookie", "apikey", "authorization"];
/// As a whole word of a name: `KEY` counts, and `KEYBOARD` does not.
const SECRET_WORDS: [&str; 10] = ["key", "pass", "pwd", "pat", "pin", "auth", "bearer", "sig", "signature", "webhook"];
/// Code uses these for much that is not secret, as in `SORT_KEY`.
const AMBIGUOUS_WORDS: [&str; 4] = ["key", "sig", "signature", "webhook"];
/// Beside one of these, a key or a token is a secret.
const QUALIFYING_WORDS: [&str; 8] =
    ["api", "access", "refresh", "private", "master", "encryption", "signing", "license"];
/// A name that ends in one of these describes a secret and does not hold it, as `TOKEN_FILE` or `MAX_TOKENS`.
const DESCRIBING_WORDS: [&str; 19] = [
    "file", "path", "dir", "url", "uri", "endpoint", "mode", "type", "method", "provider", "header", "enabled",
    "limit", "tokens", "ttl", "scope", "scopes", "stdin", "env",
];
/// A name that ends in one of these holds something that results mention and the model needs, however random it looks.
const IDENTIFYING_WORDS: [&str; 12] =
    ["id", "name", "host", "region", "user", "username", "email", "project", "database", "bucket", "model", "version"];
const SWITCH_VALUES: [&str; 6] = ["true", "false", "none", "null", "enabled", "disabled"];

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// `://USER:PASSWORD@`. The password runs to the last `@`, because people leave that character unescaped.
pub static URL_LOGIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"://(?<user>[^\s/:@"']*)(?::(?<password>[^\s/"']*))?@"#));
static NAME_WORD: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Z]?[a-z]+|[A-Z]+"));
/// Such as `production`, `ReadOnly`, `python3`, `20241022` or `4o`.
static PLAIN_WORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern("^(?:(?:[A-Z]?[a-z]{2,15}(?:[A-Z][a-z]{2,15})*|[A-Z]{2,15})[0-9]{0,3}|[0-9]{1,10}|[A-Za-z0-9]{0,4})$")
});

/// What a name says about its value.
#[derive(PartialEq, Eq)]
pub enum Meaning {
    Secret,
    Identifier,
    Unknown,
}

pub fn meaning_of(name: &str) -> Meaning {
    let words: Vec<_> = NAME_WORD.find_iter(name).map(|word| word.as_str().to_ascii_lowercase()).collect();
    let last = words.last().map_or("", String::as_str);
    let mentions_secret = words.iter().any(|word| SECRET_WORDS.contains(&word.as_str()) || has_secret_stem(word));
    let is_identifier = IDENTIFYING_WORDS.contains(&last);
    if mentions_secret && !is_identifier && !DESCRIBING_WORDS.contains(&last) {
        Meaning::Secret
    } else if is_identifier && !mentions_secret && !words.iter().any(|word| word == "session") {
        Meaning::Identifier
    } else {
        Meaning::Unknown
    }
}

/// Whether a name that mentions a secret may well mean something else. So may `token` in code, such as a parser's.
pub fn is_ambiguous(name: &str, is_setting: bool) -> bool {
    NAME_WORD.find_iter(name).map(|word| word.as_str().to_ascii_lowercase()).all(|word| {
        let word = word.as_str();
        let is_telling = SECRET_WORDS.contains(&word) || QUALIFYING_WORDS.contains(&word) || has_secret_stem(word);
        !is_telling || AMBIGUOUS_WORDS.contains(&word) || word == "token" && !is_setting
    })
}

pub fn has_secret_stem(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    SECRET_STEMS.iter().any(|stem| text.contains(stem))
}

pub fn reads_like_words(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphanumeric()).all(|word| PLAIN_WORD.is_match(word))
}

pub fn is_token(text: &str, shortest: usize) -> bool {
    text.len() >= shortest && (!reads_like_words(text) || has_secret_stem(text) && text.contains(['-', '_']))
}

/// False for a value that is too short to hide, or that only switches something on or off.
pub fn is_worth_hiding(value: &str) -> bool {
    value.chars().count() >= SHORTEST_SECRET && !SWITCH_VALUES.iter().any(|word| value.eq_ignore_ascii_case(word))
}
