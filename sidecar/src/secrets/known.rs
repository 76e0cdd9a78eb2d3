//! The secrets in a program's configuration, so that they can be found in whatever the program prints.
//!
//! Hiding too little leaks a token, and hiding too much garbles results: `NODE_ENV=production` must not turn every
//! "production" into a placeholder. So a value counts when its name says so, or when it does not read like words, a
//! number or a path.

use super::{
    text::with_placeholders,
    words::{Meaning, SHORTEST_TOKEN, URL_LOGIN, is_token, is_worth_hiding, meaning_of, pattern, reads_like_words},
};
use base64::{Engine, engine::general_purpose::STANDARD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex::{Captures, Regex};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{collections::BTreeMap, path::Path, sync::LazyLock};

/// For a part of a URL's path, where shorter ids are common.
const SHORTEST_URL_TOKEN: usize = 20;
/// A password such as `admin` is replaced only as a whole word, so that "administrator" stays.
const LONGEST_WORD: usize = 11;

/// What JavaScript's `encodeURIComponent` escapes.
const URL_ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// `name=value` in a query or a connection string, and `"name": "value"` in JSON or a header line.
static PAIR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?<name>[A-Za-z][A-Za-z0-9_-]*)(?:=|"\s*:\s*"|:\s*)(?<value>(?:(?i-u:bearer|basic) +)?[^\s"';&,]+)"#)
});
/// One word without shell syntax, perhaps after its scheme.
static OPAQUE_VALUE: LazyLock<Regex> = LazyLock::new(|| pattern("^(?:Bearer |Basic )?[A-Za-z0-9_.=+/%-]{4,}$"));

/// One spelling of a secret.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SecretText {
    pub text: String,
    /// Shown in its place, in square brackets.
    pub name: String,
}

/// Each secret's name, by its text. The first name stays.
#[derive(Default)]
pub struct KnownSecrets(BTreeMap<String, String>);

impl KnownSecrets {
    pub fn into_list(self) -> Vec<SecretText> {
        self.0.into_iter().map(|(text, name)| SecretText { text, name }).collect()
    }

    /// Also in the spellings that JSON and URLs give it.
    fn add(&mut self, name: &str, secret: &str) {
        if !is_worth_hiding(secret) {
            return;
        }
        let json = serde_json::json!(secret).to_string();
        let json = json[1..json.len() - 1].to_owned();
        let spellings = [
            secret.to_owned(),
            json.replace('/', r"\/"),
            json,
            utf8_percent_encode(secret, URL_ESCAPED).to_string(),
            percent_decode_str(secret).decode_utf8_lossy().into_owned(),
        ];
        for spelling in spellings.into_iter().filter(|spelling| is_worth_hiding(spelling)) {
            self.0.entry(spelling).or_insert_with(|| name.to_owned());
        }
    }

    pub fn in_value(&mut self, name: &str, value: &str) {
        if is_path(value) {
            return;
        }
        let meaning = meaning_of(name);
        if meaning == Meaning::Secret {
            self.add_credentials(name, value);
        }
        if value.contains("://") {
            return self.in_url(name, value);
        }
        self.in_pairs(value);
        if meaning != Meaning::Identifier {
            for part in value.split(|c: char| c.is_whitespace() || ",;\"'".contains(c)) {
                // After the `=` of `--flag=value`, but not the padding of base64.
                let part = part.split_once('=').map(|(_, rest)| rest).filter(|rest| rest.len() > 1).unwrap_or(part);
                if is_token(part, SHORTEST_TOKEN) && !is_path(part) {
                    self.add(name, part);
                }
            }
        }
    }

    /// A value that is known to be secret. A server may quote it without its `Bearer`, or decode its `Basic`.
    fn add_credentials(&mut self, name: &str, value: &str) {
        self.add(name, value);
        let Some((scheme, credentials)) = value.split_once(' ') else { return };
        let (scheme, credentials) = (scheme.to_ascii_lowercase(), credentials.trim());
        if ["bearer", "basic", "token", "apikey"].contains(&scheme.as_str()) {
            self.add(name, credentials);
        }
        if scheme == "basic"
            && let Ok(decoded) = STANDARD.decode(credentials)
            && let Some((_, password)) = String::from_utf8_lossy(&decoded).split_once(':')
        {
            self.add(name, password);
        }
    }

    fn in_pairs(&mut self, text: &str) {
        for pair in PAIR.captures_iter(text) {
            if meaning_of(&pair["name"]) == Meaning::Secret && !is_path(&pair["value"]) {
                self.add_credentials(&pair["name"], &pair["value"]);
            }
        }
    }

    pub fn in_url(&mut self, name: &str, url: &str) {
        for login in URL_LOGIN.captures_iter(url) {
            match login.name("password") {
                Some(password) if !password.is_empty() => self.add("password", password.as_str()),
                _ if is_token(&login["user"], SHORTEST_TOKEN) => self.add(name, &login["user"]),
                _ => {}
            }
        }
        // Each on its own, or `url=https://host?token=x` would read as one pair.
        url.split(['?', '&', ';']).for_each(|part| self.in_pairs(part));
        let after_host = url.split(['/', '?', '&', '=', '#']).skip(3);
        after_host.filter(|part| is_token(part, SHORTEST_URL_TOKEN)).for_each(|part| self.add(name, part));
    }

    /// Only by name: an argument that looks random is more often a folder, a version or an id.
    pub fn in_arguments(&mut self, arguments: &[String]) {
        for argument in arguments {
            if argument.contains("://") {
                self.in_url("url", argument);
            } else {
                self.in_pairs(argument);
            }
        }
        for pair in arguments.windows(2) {
            // Without quotes, a command line splits a header after its scheme.
            if pair[0].to_ascii_lowercase().ends_with(":bearer") {
                self.in_pairs(&pair.join(" "));
            }
            let (Some(flag), value) = (pair[0].strip_prefix("--"), &pair[1]) else { continue };
            let takes_secret = !flag.contains('=') && !flag.starts_with("no-") && meaning_of(flag) == Meaning::Secret;
            if takes_secret && !value.starts_with('-') && !is_path(value) {
                self.add_credentials(flag, value);
            }
        }
    }
}

/// Puts `[NAME]` in the place of each secret. Secrets that overlap become one placeholder.
pub fn hide_known(text: &str, secrets: &[SecretText]) -> String {
    let mut matches = Vec::new();
    for secret in secrets.iter().filter(|secret| !secret.text.is_empty()) {
        let is_word = secret.text.len() <= LONGEST_WORD
            && (secret.text.chars().all(|c| c.is_ascii_alphabetic())
                || secret.text.chars().all(|c| c.is_ascii_digit()));
        for (start, found) in text.match_indices(&secret.text) {
            let end = start + found.len();
            if !is_word || !is_inside_word(&text[..start], &text[end..]) {
                matches.push((start..end, secret.name.as_str()));
            }
        }
    }
    with_placeholders(text, matches).into_owned()
}

fn is_inside_word(before: &str, after: &str) -> bool {
    // The last character of `\n` in JSON, or of `%3D` in a URL, is not part of a word.
    let follows_escape = matches!(before.as_bytes(), [.., b'\\', _] | [.., b'%', _, _]);
    let is_word_character = |c: char| c.is_ascii_alphanumeric();
    before.ends_with(is_word_character) && !follows_escape || after.starts_with(is_word_character)
}

/// Prepares a server's entry for the trust review, which the browser and the session's log get. A token that is written
/// out in it is replaced by its digest, so that another token is still a change. Whatever could be a command stays.
pub fn fingerprint_literals(value: &mut Value, digest: fn(&str) -> String) {
    let fingerprint = |secret: &str| format!("[secret {}]", digest(secret));
    let is_opaque = |text: &str| OPAQUE_VALUE.is_match(text) && !is_path(text);
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                match field.as_str() {
                    Some(text) if meaning_of(name) == Meaning::Secret && is_opaque(text) => {
                        *field = fingerprint(text).into();
                    }
                    _ => fingerprint_literals(field, digest),
                }
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| fingerprint_literals(item, digest)),
        Value::String(text) => {
            let hide = |login: &Captures| match login.name("password").map(|password| password.as_str()) {
                Some(password) if is_opaque(password) => format!("://{}:{}@", &login["user"], fingerprint(password)),
                _ => login[0].to_owned(),
            };
            *text = URL_LOGIN.replace_all(text, hide).into_owned();
        }
        _ => {}
    }
}

/// A key in base64 can start with `/` too, so the first folder must exist or the whole must read like words.
fn is_path(text: &str) -> bool {
    let path = Path::new(text);
    if !path.is_absolute() {
        return text.starts_with("./") || text.starts_with("../");
    }
    let first_folder = path.ancestors().filter(|folder| folder.parent().is_some()).last();
    first_folder.is_none_or(Path::is_dir) || reads_like_words(text)
}
