//! The guards that are in force together.

use super::{
    FileChange, Guard, Mark, Offence, Restriction, Version, Violation,
    kinds::FileText,
    mark::Marker,
    tally::{Author, Tallies},
    version::Marks,
};
use crate::pattern::Sieve;
use std::{cell::LazyCell, collections::BTreeSet, path::Path, sync::OnceLock};

/// `check` names this many new matches of one pattern in one file, and counts the rest.
pub const MAX_NAMED_MATCHES: usize = 10_000;

#[derive(Debug, Default)]
pub struct Guards {
    pub list: Vec<Guard>,
    /// Over `searches`, in their order.
    sieve: OnceLock<Sieve>,
}

#[derive(Default)]
struct Searched {
    marks: Marks,
    waivers_in_use: BTreeSet<(u32, u32)>,
    /// The restrictions for which the text is past a limit.
    unsearched: BTreeSet<u32>,
}

impl Guards {
    pub fn new(list: Vec<Guard>) -> Self {
        Self { list, sieve: OnceLock::new() }
    }

    /// Whether a guard needs to know the content of this file.
    pub fn watch(&self, path: &Path) -> bool {
        self.list.iter().any(|guard| guard.locks(path).is_some() || guard.searches_in(path))
    }

    /// What the guards need to know of a file with this content.
    pub fn version(&self, path: &Path, bytes: &[u8]) -> Version {
        self.version_with(None, path, bytes)
    }

    /// [`Self::version`] for a content that has a digest already, as a blob has in its id. Line ends then count.
    pub fn version_as(&self, digest: &str, path: &Path, bytes: &[u8]) -> Version {
        self.version_with(Some(digest.to_owned()), path, bytes)
    }

    fn version_with(&self, digest: Option<String>, path: &Path, bytes: &[u8]) -> Version {
        Version::new(bytes, digest, |text| {
            let searched = self.marks_in(&FileText::new(path, text), |guard| guard.searches_in(path));
            (searched.marks, searched.unsearched)
        })
    }

    /// The waivers in a text that cover something, each as the id of its guard's waivers and its line.
    pub fn waivers_in_use(&self, path: &Path, text: &str) -> BTreeSet<(u32, u32)> {
        self.marks_in(&FileText::new(path, text), |guard| guard.searches_in(path)).waivers_in_use
    }

    /// The forbidden parts of a text, without those that `except` or a waiver in the text covers.
    fn marks_in(&self, file: &FileText, applies: impl Fn(&Guard) -> bool) -> Searched {
        let searches = || self.list.iter().flat_map(|guard| guard.searches().map(move |search| (guard, search)));
        let sieve = self.sieve.get_or_init(|| Sieve::new(searches().map(|(_, (_, search))| search.precondition())));
        let marker = LazyCell::new(|| Marker::new(file.text));
        let Searched { mut marks, mut waivers_in_use, mut unsearched } = Searched::default();
        for ((guard, (Restriction { id, .. }, search)), may_match) in searches().zip(sieve.sift(file.text)) {
            if !may_match || marks.contains_key(id) || !applies(guard) {
                continue;
            }
            let mut found = Vec::new();
            let mut is_excepted = guard.exemptions.excepts_parts(file.text, search);
            let outcome = search.find(file, &mut |bytes| {
                if *id == guard.waivers().id || !is_excepted(&bytes) {
                    found.push(marker.mark(bytes));
                }
            });
            unsearched.extend(outcome.is_err().then_some(*id));
            // A guard's waivers come before its other restrictions.
            if let Some(waivers) = marks.get(&guard.waivers().id) {
                let has_waiver = |line: &u32| waivers.binary_search_by_key(line, |waiver| waiver.span.line).is_ok();
                found.retain(|Mark { span, .. }| {
                    let lines = [span.line - 1, span.line, marker.last_line(*span)];
                    waivers_in_use.extend(lines.into_iter().filter(has_waiver).map(|line| (guard.waivers().id, line)));
                    !lines.iter().any(has_waiver)
                });
            }
            marks.extend((!found.is_empty()).then_some((*id, found)));
        }
        Searched { marks, waivers_in_use, unsearched }
    }

    /// What the text would break as a new file, if every rule were for that file.
    pub fn judge_sample(&self, path: &Path, text: &str) -> Vec<Violation<'_>> {
        let marks = self.marks_in(&FileText::new(path, text), |_| true).marks;
        let mut violations = Vec::new();
        for guard in &self.list {
            for (restriction, _) in guard.searches().skip(1) {
                let mut found = marks.get(&restriction.id).cloned().unwrap_or_default();
                found.dedup_by_key(|mark| mark.span.line);
                let offences = found.into_iter().map(|mark| Offence::Text { path: path.to_owned(), mark, more: 0 });
                violations.extend(offences.map(|offence| Violation { guard, restriction, offence }));
            }
        }
        violations
    }

    /// What these changes break together. Give a rename as a deletion and a new file.
    pub fn check_changes<'a>(&self, changes: impl IntoIterator<Item = &'a FileChange>) -> Vec<Violation<'_>> {
        let guards = Vec::from_iter(&self.list);
        let mut tallies = Tallies::default();
        for change in changes {
            tallies.record(&guards, change, &Author::anyone(), MAX_NAMED_MATCHES);
        }
        let is_generated =
            |one: &Violation| matches!(one.offence, Offence::ReadOnly { .. }) && one.guard.exemptions.has_generators();
        tallies.open(&guards).into_iter().map(|open| open.violation).filter(|one| !is_generated(one)).collect()
    }
}
