//! Carrying what the user filled in, such as a key or a folder, from a stored command line or URL into a pasted one.

use crate::secrets::KnownSecrets;
use regex::Regex;
use std::{
    collections::{BTreeMap, HashSet},
    sync::LazyLock,
};

/// How setup instructions mark what the reader has to fill in.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let marks = r"<.+>|\{[\w :-]+\}|\.\.\.|…|\*\*\*|你的|(?:^|[=/ ])[A-Z_]*(?:KEY|TOKEN|SECRET|PASSWORD|_ID)(?:$|/)";
    let words = r"your|xxx|path[/\\]+to|username|example\.|placeholder|replace|change-?me|[_-]here";
    Regex::new(&format!("{marks}|(?i-u:{words})")).expect("a valid pattern")
});

/// `pasted`, with each stored secret and each stored answer to a placeholder in its place. `None` if a place is unclear.
pub fn fill_in<'a>(stored: &[&'a str], pasted: &[&'a str]) -> Option<Vec<&'a str>> {
    let mut known = KnownSecrets::default();
    known.in_arguments(&Vec::from_iter(stored.iter().map(|word| (*word).to_owned())));
    // `command` may be a whole line.
    known.in_arguments(&Vec::from_iter(stored.iter().flat_map(|word| word.split(' ')).map(str::to_owned)));
    let secrets = known.into_list();
    let is_secret = |word: &str| word.contains("${") || secrets.iter().any(|secret| word.contains(&secret.text));
    let (gone, mut brought) = (values_by_name(stored, pasted), values_by_name(pasted, stored));
    let (mut filled, mut drops_a_value) = (pasted.to_vec(), false);
    for (name, old) in gone {
        let new = brought.remove(&name).unwrap_or_default();
        if old.len() != new.len() {
            if old.iter().any(|&at| is_secret(stored[at])) {
                return None;
            }
            drops_a_value = true;
            brought.insert(name, new);
            continue;
        }
        for (from, to) in old.into_iter().zip(new) {
            if is_secret(stored[from]) || PLACEHOLDER.is_match(pasted[to]) {
                filled[to] = stored[from];
            } else {
                drops_a_value |= stored[from].contains(' ');
            }
        }
    }
    let has_open_place = brought.values().flatten().any(|&at| PLACEHOLDER.is_match(pasted[at]));
    (!(drops_a_value && has_open_place)).then_some(filled)
}

/// What tells one value from the others of its line.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Name<'a> {
    /// The program, or a URL's address.
    First,
    /// The start of `name=value` or `Name: value`.
    Prefix(&'a str),
    /// The flag before the value.
    Flag(&'a str),
    Positional,
}

/// The indexes of the values that `words` has and `other` lacks.
fn values_by_name<'a>(words: &[&'a str], other: &[&str]) -> BTreeMap<Name<'a>, Vec<usize>> {
    let is_flag = |word: &str| word.starts_with('-') && !word.contains('=');
    let other: HashSet<&str> = other.iter().copied().collect();
    let mut values: BTreeMap<Name, Vec<usize>> = BTreeMap::new();
    for (at, word) in words.iter().enumerate().filter(|(_, word)| !is_flag(word) && !other.contains(**word)) {
        let name = match word.split_once(['=', ':']) {
            _ if at == 0 => Name::First,
            Some((prefix, _)) => Name::Prefix(prefix),
            None if is_flag(words[at - 1]) => Name::Flag(words[at - 1]),
            None => Name::Positional,
        };
        values.entry(name).or_default().push(at);
    }
    values
}
