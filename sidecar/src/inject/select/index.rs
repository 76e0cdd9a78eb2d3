//! The index: one line for each rule that has only a description. The model reads such a rule when it sees fit.

use super::{SourceChoice, Verdict};
use crate::{
    files::disk::Text,
    inject::{delivered::Delivered, frame, triggers::Triggers},
    rules::{Activation, reason::Reason},
};
use std::collections::{HashMap, HashSet};

const MAX_DESCRIPTION_CHARS: usize = 400;

pub struct Index {
    pub body: Text,
    /// The rules that are listed only because their entry's trigger fired or their folder was reached.
    pub gated: Vec<String>,
}

pub fn make_index(
    choices: &mut [SourceChoice],
    triggers: &Triggers,
    delivered: &Delivered,
    mut left: u64,
    cap: u64,
) -> Option<Index> {
    let listed_before: HashSet<&String> = delivered.index().iter().flat_map(|copy| &copy.listed).collect();
    let (mut body, mut gated, mut first_with) = (String::new(), Vec::new(), HashMap::new());
    for choice in choices.iter_mut().filter(|choice| choice.source.activation() == Activation::Described) {
        let source = choice.source;
        let Some(content) = source.content.as_deref().filter(|_| !matches!(choice.verdict, Verdict::Not(_))) else {
            continue;
        };
        if source.is_gated_from_outside() && !listed_before.contains(&source.path) && !triggers.reaches(source) {
            continue;
        }
        let description = content.rule.as_ref().and_then(|rule| rule.description.as_deref()).unwrap_or_default();
        let line = frame::index_line(&source.path, &shorten(description));
        let first = *first_with.entry(&content.body.digest).or_insert(source);
        let reason = if !std::ptr::eq(first, source) {
            Reason::Duplicate { of: first.path.clone() }
        } else if line.len() as u64 > left {
            Reason::OverTotal { left, cap }
        } else {
            left -= line.len() as u64;
            body.push_str(&line);
            gated.extend(source.is_gated_from_outside().then(|| source.path.clone()));
            Reason::Indexed { name: source.name().into() }
        };
        // A rule that `@name` fired is due and stays listed too. Otherwise the whole index would be sent again.
        if matches!(choice.verdict, Verdict::Waiting) {
            choice.verdict = Verdict::Not(reason);
        }
    }
    (!body.is_empty()).then(|| Index { body: Text::new(body), gated })
}

fn shorten(description: &str) -> String {
    let cut = description.char_indices().nth(MAX_DESCRIPTION_CHARS);
    cut.map_or_else(|| description.to_owned(), |(at, _)| format!("{}…", &description[..at]))
}
