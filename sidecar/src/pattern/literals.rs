//! The plain texts that a pattern cannot match without. Most texts lack them, so most patterns are never compiled.

use super::Regex;
use aho_corasick::AhoCorasick;
use regex_syntax::hir::{Class, Hir, HirKind};

/// Every match holds one of these, apart from the case of ASCII letters. Empty where nothing is known.
pub(super) fn required(pattern: &Hir) -> Vec<Vec<u8>> {
    match pattern.kind() {
        HirKind::Capture(group) => required(&group.sub),
        HirKind::Repetition(repeated) if repeated.min > 0 => required(&repeated.sub),
        HirKind::Alternation(choices) => {
            let each: Vec<_> = choices.iter().map(required).collect();
            if each.iter().any(Vec::is_empty) { Vec::new() } else { each.concat() }
        }
        HirKind::Concat(parts) => {
            let runs = parts.split(|part| plain_text(part).is_none()).filter(|run| !run.is_empty());
            let runs = runs.map(|run| vec![run.iter().filter_map(plain_text).flatten().collect()]);
            let shortest = |texts: &Vec<Vec<u8>>| texts.iter().map(Vec::len).min();
            runs.chain(parts.iter().map(required)).max_by_key(shortest).unwrap_or_default()
        }
        _ => Vec::from_iter(plain_text(pattern)),
    }
}

/// Under `(?i)` a letter is a class of its two cases.
fn plain_text(part: &Hir) -> Option<Vec<u8>> {
    match part.kind() {
        HirKind::Literal(literal) => Some(literal.0.to_vec()),
        HirKind::Class(Class::Unicode(class)) => {
            let mut members = class.iter().flat_map(|range| range.start()..=range.end());
            let (upper, lower) = (members.next()?, members.next()?);
            (members.next().is_none() && upper.eq_ignore_ascii_case(&lower)).then(|| vec![lower as u8])
        }
        _ => None,
    }
}

/// Finds, in one pass over a text, which of many patterns are worth trying on it.
#[derive(Debug)]
pub struct Sieve {
    literals: Option<AhoCorasick>,
    /// For each literal, the number of its pattern.
    owners: Vec<usize>,
    /// For each pattern, whether it must be tried on every text.
    always: Vec<bool>,
}

impl Sieve {
    /// `None` stands for a pattern of another kind, which always passes.
    pub fn new<'a>(patterns: impl Iterator<Item = Option<&'a Regex>>) -> Self {
        let required: Vec<&[Vec<u8>]> =
            patterns.map(|regex| regex.map_or(&[][..], |regex| &regex.0.required)).collect();
        let literals = AhoCorasick::builder().ascii_case_insensitive(true).build(required.concat()).ok();
        Self {
            owners: required.iter().enumerate().flat_map(|(number, texts)| texts.iter().map(move |_| number)).collect(),
            always: required.iter().map(|texts| texts.is_empty() || literals.is_none()).collect(),
            literals,
        }
    }

    /// For each pattern, whether it may match.
    pub fn sift(&self, text: &str) -> Vec<bool> {
        let mut may_match = self.always.clone();
        for found in self.literals.iter().flat_map(|literals| literals.find_overlapping_iter(text)) {
            may_match[self.owners[found.pattern()]] = true;
        }
        may_match
    }
}
