//! Counts forbidden texts and changes of locked files over a run of changes, against what was there before the first.
//!
//! Only the differences from that start are kept. How many violations are open depends on the start and the present
//! alone, which is why a live chat, which sees every step, agrees with `check`, which sees one diff.

use super::{
    FileChange, Guard, Mark, Offence, Restriction, Version, Violation, kinds::Lock, mark::Pairing, version::Marks,
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Tallies(BTreeMap<PathBuf, FileTally>);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct FileTally {
    /// By the id of the restriction.
    matches: BTreeMap<u32, MatchTally>,
    /// By rule.
    locks: BTreeMap<PathBuf, LockTally>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct MatchTally {
    /// In the order of the file.
    gained: Vec<(Mark, Blame)>,
    /// Old matches that the agent took out. Each may turn up again, here or in another file.
    lost: Vec<Mark>,
    /// The agent's matches that a stash or a checkout took away. They are still its own when they come back.
    shelved: Vec<(Mark, Blame)>,
    /// How many more were gained and lost than the lists hold.
    more_gained: usize,
    more_lost: usize,
}

/// A digest of `None` is a file that does not exist.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct LockTally {
    original: Option<String>,
    changed_to: Option<String>,
    now: Option<String>,
    blame: Blame,
}

/// Whose a violation is, and how far it has been dealt with.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Blame {
    pub agent: String,
    /// The agent's call did not name the file, so the change may be the user's.
    pub is_uncertain: bool,
    /// It may be the first half of a move, so nothing is said before the turn's end.
    pub is_deferred: bool,
    pub was_put_to_user: bool,
    /// The user was asked, and does not want to keep it.
    pub is_rejected: bool,
    pub was_told_to_model: bool,
}

/// Who made a change.
#[derive(Clone)]
pub enum Author<'a> {
    Agent {
        blame: Blame,
        /// The rules that this change may break.
        approved_rules: Vec<&'a Path>,
        /// What git brought along with the agent's own text.
        from_git: Option<&'a Marks>,
    },
    /// A checkout, merge or stash brought all of it.
    Git,
    Someone,
}

impl Author<'_> {
    pub fn anyone() -> Self {
        Self::Agent { blame: Blame::default(), approved_rules: Vec::new(), from_git: None }
    }

    fn blame_under(&self, guard: &Guard) -> Option<&Blame> {
        match self {
            Self::Agent { blame, approved_rules, .. } if !approved_rules.contains(&guard.rule()) => Some(blame),
            _ => None,
        }
    }
}

/// A violation that has not been mended.
#[derive(Debug, Clone)]
pub struct Open<'g> {
    pub violation: Violation<'g>,
    pub blame: Blame,
}

impl Tallies {
    /// Of one restriction's matches in the file, at most `max_named` are kept by place.
    pub fn record(&mut self, guards: &[&Guard], change: &FileChange, author: &Author, max_named: usize) {
        let mut file = self.0.remove(&change.path).unwrap_or_default();
        let versions = || change.before.iter().chain(&change.after);
        let mut ids: BTreeSet<u32> =
            versions().flat_map(|version| version.marks.keys()).chain(file.matches.keys()).copied().collect();
        ids.retain(|id| change.after.as_ref().is_none_or(|after| after.knows_marks_of(*id)));
        let mut locked_by = BTreeSet::new();
        for guard in guards {
            for (restriction, _) in guard.searches() {
                if ids.contains(&restriction.id) && guard.searches_in(&change.path) && ids.remove(&restriction.id) {
                    let tally = file.matches.entry(restriction.id).or_default();
                    tally.follow(restriction.id, change, author, author.blame_under(guard), max_named);
                }
            }
            if let Some((_, lock)) = guard.locks(&change.path).filter(|_| locked_by.insert(guard.rule())) {
                let is_free = lock == Lock::Committed && (change.before.is_none() || !change.is_committed);
                let is_known = file.locks.contains_key(guard.rule());
                file.follow_lock(guard.rule(), change, author.blame_under(guard).filter(|_| is_known || !is_free));
            }
        }
        file.matches.retain(|_, tally| !(tally.gained.is_empty() && tally.lost.is_empty() && tally.shelved.is_empty()));
        if !file.matches.is_empty() || !file.locks.is_empty() {
            self.0.insert(change.path.clone(), file);
        }
    }

    /// By file. What no guard of `guards` forbids any more is not among them.
    pub fn open<'g>(&self, guards: &[&'g Guard]) -> Vec<Open<'g>> {
        let ids: BTreeSet<u32> = self.0.values().flat_map(|file| file.matches.keys()).copied().collect();
        let mut open = Vec::new();
        // The strictest first, since an edited rule and its earlier version may share a restriction.
        let mut guards = guards.to_vec();
        guards.sort_by_key(|guard| std::cmp::Reverse(guard.header.action));
        let mut seen = BTreeSet::new();
        for guard in guards {
            for (restriction, _) in guard.searches().filter(|(restriction, _)| ids.contains(&restriction.id)) {
                let files = self.0.iter().filter_map(|(path, file)| Some((path, file.matches.get(&restriction.id)?)));
                let files = files.filter(|(path, _)| guard.covers(path) && seen.insert((*path, Ok(restriction.id))));
                open.extend(added(guard, restriction, &files.collect::<Vec<_>>()));
            }
            for (path, file) in self.0.iter().filter(|_| guard.lock().is_some()) {
                let Some(tally) = file.locks.get(guard.rule()).filter(|tally| tally.is_open()) else { continue };
                if let Some((restriction, _)) = guard.locks(path).filter(|_| seen.insert((path, Err(guard.rule())))) {
                    let offence = Offence::ReadOnly { path: path.clone(), is_new: tally.original.is_none() };
                    open.push(Open {
                        violation: Violation { guard, restriction, offence },
                        blame: tally.blame.clone(),
                    });
                }
            }
        }
        open.sort_by(|one, other| one.violation.offence.place().cmp(&other.violation.offence.place()));
        open
    }

    /// Changes the blame for each of `open`. One for which `keep` gives false counts as old from now on.
    pub fn update(&mut self, open: &[Open], mut keep: impl FnMut(&mut Blame) -> bool) {
        for Open { violation, .. } in open {
            let Some(file) = violation.offence.path().and_then(|path| self.0.get_mut(path)) else { continue };
            if let Offence::Text { mark, .. } = &violation.offence {
                let Some(tally) = file.matches.get_mut(&violation.restriction.id) else { continue };
                tally.gained.retain_mut(|(gained, blame)| gained != mark || keep(blame));
            } else {
                file.locks.retain(|rule, lock| rule != violation.guard.rule() || keep(&mut lock.blame));
            }
        }
    }

    /// The file counts as unchanged for this rule's `readOnly`.
    pub fn forget_lock(&mut self, path: &Path, rule: &Path) {
        let Some(file) = self.0.get_mut(path) else { return };
        file.locks.remove(rule);
        if file.locks.is_empty() && file.matches.is_empty() {
            self.0.remove(path);
        }
    }

    pub fn paths(&self) -> impl ExactSizeIterator<Item = &PathBuf> {
        self.0.keys()
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }
}

/// The gained matches that no lost one accounts for: neither one of the same shape in any file, which has moved, nor
/// another of the same file, which was rewritten.
fn added<'g>(guard: &'g Guard, restriction: &'g Restriction, files: &[(&PathBuf, &MatchTally)]) -> Vec<Open<'g>> {
    let lost: Vec<Mark> = files.iter().flat_map(|(_, tally)| &tally.lost).copied().collect();
    let gained: Vec<Mark> = files.iter().flat_map(|(_, tally)| &tally.gained).map(|(mark, _)| *mark).collect();
    let moves = Pairing::across_files(&lost, &gained);
    let (mut has_moved, mut has_arrived) = (moves.is_taken.iter(), moves.origins.iter().map(Option::is_some));
    let mut spare: usize = files.iter().map(|(_, tally)| tally.more_lost).sum();
    let mut open = Vec::new();
    for (path, tally) in files {
        let lost: Vec<Mark> = tally.lost.iter().filter(|_| has_moved.next() == Some(&false)).copied().collect();
        let gained: Vec<&(Mark, Blame)> = tally.gained.iter().filter(|_| has_arrived.next() == Some(false)).collect();
        let marks: Vec<Mark> = gained.iter().map(|(mark, _)| *mark).collect();
        let origins = Pairing::by_shape(&lost, &marks).and_rewritten(|_| true).origins;
        let mut named: Vec<_> =
            gained.iter().zip(origins).filter(|(_, from)| from.is_none()).map(|(one, _)| *one).collect();

        let covered = spare.min(named.len() + tally.more_gained);
        let total = named.len() + tally.more_gained - covered;
        spare -= covered;
        named.truncate(total);
        if named.is_empty() && total > 0 {
            named.extend(tally.gained.last());
        }
        open.extend(named.iter().enumerate().map(|(index, (mark, blame))| {
            let more = if index + 1 == named.len() { total - named.len() } else { 0 };
            let offence = Offence::Text { path: (*path).clone(), mark: *mark, more };
            Open { violation: Violation { guard, restriction, offence }, blame: blame.clone() }
        }));
    }
    open
}

impl MatchTally {
    /// `blame` is `None` where what the change adds counts as old.
    fn follow(&mut self, id: u32, change: &FileChange, author: &Author, blame: Option<&Blame>, max_named: usize) {
        let earlier = std::mem::take(&mut self.gained);
        let earlier_marks: Vec<Mark> = earlier.iter().map(|(mark, _)| *mark).collect();
        let is_before_known = change.before.as_ref().is_none_or(|before| before.knows_marks_of(id));
        let before = if is_before_known { marks_of(&change.before, id) } else { &earlier_marks };
        let (after, blame) = (marks_of(&change.after, id), blame.filter(|_| is_before_known));

        let mut owners = owners(&earlier, before, std::mem::take(&mut self.more_gained));
        // An old match that gets another text is lost and gained, so that it cannot move on under that text.
        let pairing = Pairing::across_files(before, after).and_rewritten(|index| owners[index].is_some());
        for (index, mark) in before.iter().enumerate().filter(|(index, _)| !pairing.is_taken[*index]) {
            match (owners[index].take(), author) {
                (Some(owner), Author::Git) if self.shelved.len() < max_named => {
                    self.shelved.push((*mark, owner.clone()))
                }
                (None, _) if blame.is_some() && self.lost.len() < max_named => self.lost.push(*mark),
                (None, _) if blame.is_some() => self.more_lost += 1,
                _ => {}
            }
        }

        let arrived: Vec<Mark> = pairing.unpaired_new().copied().collect();
        let shelved: Vec<Mark> = self.shelved.iter().map(|(mark, _)| *mark).collect();
        let from_git: Vec<Mark> = match author {
            Author::Agent { from_git: Some(marks), .. } => {
                Pairing::by_shape(before, marks.get(&id).map_or(&[], Vec::as_slice)).unpaired_new().copied().collect()
            }
            _ => Vec::new(),
        };
        let returned = Pairing::by_shape(&shelved, &arrived);
        let mut sources = returned.origins.iter().zip(Pairing::by_shape(&from_git, &arrived).origins);
        for (mark, origin) in after.iter().zip(&pairing.origins) {
            let owner = match origin.ok_or_else(|| sources.next()) {
                Ok(index) => owners[index],
                Err(Some((Some(shelf), _))) => Some(&self.shelved[*shelf].1),
                Err(Some((None, None))) => blame,
                Err(_) => None,
            };
            match owner {
                Some(owner) if self.gained.len() < max_named => self.gained.push((*mark, owner.clone())),
                Some(_) => self.more_gained += 1,
                None => {}
            }
        }
        let mut has_returned = returned.is_taken.iter();
        self.shelved.retain(|_| has_returned.next() == Some(&false));
    }
}

fn marks_of(version: &Option<Version>, id: u32) -> &[Mark] {
    version.as_ref().and_then(|version| version.marks.get(&id)).map_or(&[], Vec::as_slice)
}

/// For each of a file's marks, who answers for it. The `unnamed` gained ones are the last that nobody else has.
fn owners<'a>(gained: &'a [(Mark, Blame)], marks: &[Mark], unnamed: usize) -> Vec<Option<&'a Blame>> {
    let mut owners = vec![None; marks.len()];
    // The file may have changed unseen, and then a mark is no longer in its place.
    let mut displaced = Vec::new();
    for (mark, blame) in gained {
        let place = |mark: &Mark| (mark.span.line, mark.span.start, std::cmp::Reverse(mark.span.end));
        match marks.binary_search_by_key(&place(mark), place).ok().filter(|index| marks[*index] == *mark) {
            Some(index) => owners[index] = Some(blame),
            None => displaced.push((*mark, blame)),
        }
    }
    let sought: Vec<Mark> = displaced.iter().map(|(mark, _)| *mark).collect();
    for (owner, origin) in owners.iter_mut().zip(Pairing::by_shape(&sought, marks).origins) {
        *owner = owner.or(origin.map(|index| displaced[index].1));
    }
    for owner in owners.iter_mut().rev().filter(|owner| owner.is_none()).take(unnamed) {
        *owner = gained.last().map(|(_, blame)| blame);
    }
    owners
}

impl LockTally {
    /// Once someone else has changed the file again, it is no longer the agent's to put back.
    fn is_open(&self) -> bool {
        self.now == self.changed_to && self.now != self.original
    }
}

impl FileTally {
    fn follow_lock(&mut self, rule: &Path, change: &FileChange, blame: Option<&Blame>) {
        let after = Version::digest_of(&change.after);
        let tally = match (self.locks.remove(rule), blame) {
            (earlier, None) => earlier,
            // The file may still hold someone else's change, whoever made this one.
            (Some(earlier), Some(_)) if earlier.is_open() || earlier.now == after => {
                Some(LockTally { changed_to: after.clone(), ..earlier })
            }
            (_, Some(blame)) => {
                let original = Version::digest_of(&change.before);
                Some(LockTally { original, changed_to: after.clone(), now: None, blame: blame.clone() })
            }
        };
        self.locks.extend(tally.map(|tally| (rule.to_owned(), LockTally { now: after, ..tally })));
    }
}
