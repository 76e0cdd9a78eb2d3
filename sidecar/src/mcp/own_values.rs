//! Carrying the user's values from a stored command line or URL into a pasted one.
//!
//! No look tells a real value from a README's example. So every stored word counts as the user's, except a flag, a
//! program's bare name, and a package's name or version.

use regex::Regex;
use std::{collections::BTreeMap, sync::LazyLock};

const PACKAGE_RUNNERS: [&str; 6] = ["npx", "pnpx", "bunx", "uvx", "pipx", "dlx"];
/// What may stand between a runner and its package.
const BEFORE_PACKAGE: [&str; 8] = ["-y", "--yes", "-q", "--quiet", "-p", "--package", "--from", "run"];

/// `-pSECRET` and `--port=1` hold values, and are not such flags.
static FLAG: LazyLock<Regex> = LazyLock::new(|| pattern("^(?:--[A-Za-z0-9_.-]*|-[A-Za-z]|-[a-z]{2,3})$"));
static PACKAGE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:@[a-z0-9_.-]+/)?[A-Za-z0-9][A-Za-z0-9_.,\[\]-]*(?:(?:@|==)[A-Za-z0-9.^~+-]+)?$"));
static IMAGE: LazyLock<Regex> = LazyLock::new(|| pattern("^([a-z0-9_.-]+(?:/[a-z0-9_.-]+)+)(?::[A-Za-z0-9_.-]+)?$"));
/// A part of a URL's path that only names a version of the service or of the protocol.
static VERSION: LazyLock<Regex> = LazyLock::new(|| pattern("^(?:v[0-9]{1,2}|sse|mcp|)$"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// `pasted`, with each stored value in its place. `None` if one has no clear place. The first word of both is the program,
/// or the URL's address.
pub fn fill_in<'a>(stored: &[&'a str], pasted: &[&'a str]) -> Option<Vec<&'a str>> {
    let mut filled = pasted.to_vec();
    filled[0] = first_word(stored[0], pasted[0])?;
    let mut places = values_by_name(pasted, stored);
    for (name, old) in values_by_name(stored, pasted) {
        let new = places.remove(&name)?;
        if old.len() == new.len() {
            old.into_iter().zip(new).for_each(|(from, to)| filled[to] = stored[from]);
            continue;
        }
        let mut brought = new.into_iter().map(|at| pasted[at]);
        if !old.into_iter().all(|at| brought.any(|word| word == stored[at])) {
            return None;
        }
    }
    Some(filled)
}

fn first_word<'a>(stored: &'a str, pasted: &'a str) -> Option<&'a str> {
    if stored.contains("://") && !stored.contains(' ') {
        let own_parts = |address: &'a str| address.split('/').filter(|part| !VERSION.is_match(part));
        return Some(if own_parts(stored).eq(own_parts(pasted)) { pasted } else { stored });
    }
    if !stored.contains(['/', '\\', ' ', '$']) {
        return Some(pasted);
    }
    // The pasted arguments suit the user's own copy of that program, and no other.
    (program_name(stored) == program_name(pasted)).then_some(stored)
}

fn program_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path).trim_end_matches(".exe").trim_end_matches(".cmd")
}

/// What tells one value from the others of its line.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Name<'a> {
    /// The flag before the value.
    flag: Option<&'a str>,
    /// The start of `name=value` or `Name: value`.
    prefix: Option<&'a str>,
}

/// The indexes of the values in `words`.
fn values_by_name<'a>(words: &[&'a str], other: &[&str]) -> BTreeMap<Name<'a>, Vec<usize>> {
    let package = package_in(words).or_else(|| shared_image(words, other));
    let mut values: BTreeMap<Name, Vec<usize>> = BTreeMap::new();
    for (at, word) in words.iter().enumerate().skip(1).filter(|(at, word)| Some(*at) != package && !FLAG.is_match(word))
    {
        let flag = Some(words[at - 1]).filter(|before| FLAG.is_match(before) && !word.starts_with("--"));
        let prefix = word.split_once(['=', ':']).map(|(prefix, _)| prefix);
        values.entry(Name { flag, prefix }).or_default().push(at);
    }
    values
}

fn package_in(words: &[&str]) -> Option<usize> {
    let runner = words.iter().position(|word| PACKAGE_RUNNERS.contains(&program_name(word)))?;
    (runner + 1..words.len()).find(|&at| !BEFORE_PACKAGE.contains(&words[at])).filter(|&at| PACKAGE.is_match(words[at]))
}

/// The container image that both lines run, whatever its tag.
fn shared_image(words: &[&str], other: &[&str]) -> Option<usize> {
    let first_image = |words: &[&str]| {
        words.iter().enumerate().skip(1).find_map(|(at, word)| Some((at, IMAGE.captures(word)?[1].to_owned())))
    };
    let ((at, name), (_, other_name)) = (first_image(words)?, first_image(other)?);
    (["docker", "podman"].contains(&program_name(words[0])) && name == other_name).then_some(at)
}
