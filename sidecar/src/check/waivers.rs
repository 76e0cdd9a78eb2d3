//! The waivers of a diff, in its lines and in its commits' messages: which were honoured, and which waive nothing.

use super::{
    content::stored_version,
    diff::watched,
    finding::{At, Code, Finding, Findings, Severity},
    git::{Git, GitListing},
};
use crate::{
    failure::Result,
    guard::{
        FileChange, Guard, Guards, MAX_NAMED_MATCHES, Offence, Version, Violation,
        kinds::waiver::{self, KEYWORD, Waiver},
        quoted,
        tally::{Author, Blame, Tallies},
    },
    secrets,
};
use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::{Path, PathBuf},
};

const SHORT_ID: usize = 10;

/// For each waiver of a changed file that is new, or stands above a new line.
pub fn in_file(
    guards: &Guards,
    path: &Path,
    before: &[u8],
    after: &[u8],
    may_quote: impl Fn() -> bool,
    findings: &Findings,
) -> Vec<Finding> {
    // The keyword's bytes are not there in UTF-16, which has a NUL beside each.
    let may_waive = memchr::memmem::find(after, KEYWORD.as_bytes()).is_some() || memchr::memchr(0, after).is_some();
    let Some(text) = may_waive.then(|| Version::text_of(after)).flatten().filter(|text| text.contains(KEYWORD)) else {
        return Vec::new();
    };
    let earlier = Version::text_of(before).unwrap_or_default();
    let earlier: Vec<&str> = earlier.split('\n').map(str::trim).chain([""]).collect();
    let earlier: HashSet<&[&str]> = earlier.windows(2).collect();
    let lines: Vec<&str> = text.split('\n').map(str::trim).chain([""]).collect();

    let in_use = guards.waivers_in_use(path, &text);
    let mut found = Vec::new();
    for (index, pair) in lines.windows(2).enumerate().filter(|(_, pair)| !earlier.contains(pair)) {
        let at = (path, index + 1);
        for (waiver, named) in with_rules(guards, pair[0]) {
            let reason = Some(waiver.reason).filter(|_| may_quote() && !secrets::is_secret_file(path));
            found.push(match named.iter().find(|guard| in_use.contains(&(guard.waivers().id, at.1 as u32))) {
                Some(guard) => honoured(findings, at, guard, "this line", reason),
                None => unused(findings, at, &named, "this line", "forbids nothing here or on the next line"),
            });
        }
    }
    found
}

/// The waivers in a text, each with the guards that it names. One in quotes that names no rule is prose about waivers.
fn with_rules<'t, 'g>(guards: &'g Guards, text: &'t str) -> impl Iterator<Item = (Waiver<'t>, Vec<&'g Guard>)> {
    waiver::all_in(text).filter_map(move |waiver| {
        let named = Vec::from_iter(guards.list.iter().filter(|guard| waiver.is_for(guard.source.name())));
        let is_prose = named.is_empty() && text[..waiver.bytes.start].ends_with(['`', '"', '\'']);
        (!is_prose).then_some((waiver, named))
    })
}

fn honoured(findings: &Findings, at: At, guard: &Guard, who: &str, reason: Option<&str>) -> Finding {
    let reason = reason.map(|reason| format!(": {}", quoted(reason))).unwrap_or_default();
    let message = format!("{who} waives the rule {}{reason}", guard.source.name());
    let finding = findings.finding(Severity::Note, Code::Waived, at, message, "none, if you agree with the reason");
    Finding { rule: Some(findings.relative(guard.rule())), ..finding }
}

fn unused(findings: &Findings, at: At, named: &[&Guard], who: &str, why: &str) -> Finding {
    let (why, remedy) = match named.first() {
        Some(guard) => (format!("the rule {} {why}", guard.source.name()), "remove the waiver"),
        None => ("no guard has that name".to_owned(), "give the name of the rule's file, without its extension"),
    };
    let message = format!("the waiver in {who} waives nothing: {why}");
    let finding = findings.finding(Severity::Warning, Code::UnusedWaiver, at, message, remedy);
    Finding { rule: named.first().map(|guard| findings.relative(guard.rule())), ..finding }
}

/// The commits from `base` to HEAD.
pub struct History<'a, 'g> {
    pub git: &'a Git,
    pub guards: &'g Guards,
    pub base: &'a str,
    pub findings: &'a Findings,
}

impl<'g> History<'_, 'g> {
    /// Takes from `violations`, which are those of `changes`, what a commit added whose message waives the rule.
    ///
    /// The diff is counted again in steps, and such a commit is a step that the user has approved, as in a live chat.
    pub fn honour_waivers(&self, changes: &[FileChange], violations: &mut Vec<Violation<'g>>) -> Result<Vec<Finding>> {
        let commits = self.git.commits_saying(KEYWORD, self.base)?;
        if commits.is_empty() {
            return Ok(Vec::new());
        }
        let (guards, mut tallies, mut found) = (Vec::from_iter(&self.guards.list), Tallies::default(), Vec::new());
        let mut record = |step: &[FileChange], approved_rules: Vec<&Path>| {
            let author = Author::Agent { blame: Blame::default(), approved_rules, from_git: None };
            step.iter().for_each(|change| tallies.record(&guards, change, &author, MAX_NAMED_MATCHES));
        };
        let start = self.git.files_of(self.base)?;
        let (mut reached, mut waived_rules) = (start.clone(), BTreeSet::new());
        for commit in &commits {
            let parent = self.git.commit_named(&format!("{}^", commit.id));
            let parent = parent.map_or_else(|| Ok(GitListing::new()), |parent| self.git.files_of(&parent))?;
            record(&self.step(&reached, &parent, &start)?, Vec::new());
            reached = self.git.files_of(&commit.id)?;
            let own = self.step(&parent, &reached, &start)?;
            let (mut broken, files) = (self.guards.check_changes(&own), self.git.files_changed_by(&commit.id)?);
            broken.extend(guards.iter().flat_map(|guard| guard.judge_companions(&files)));

            let (who, mut approved) = (format!("commit {}", &commit.id[..SHORT_ID]), Vec::new());
            for (waiver, named) in with_rules(self.guards, &commit.message) {
                approved.extend(named.iter().map(|guard| guard.rule()));
                let waived = broken.iter().filter(|one| !one.is_waiver() && waiver.is_for(one.guard.source.name()));
                let notes = Vec::from_iter(waived.filter_map(|one| {
                    Some(honoured(self.findings, (one.offence.path()?, 1), one.guard, &who, Some(waiver.reason)))
                }));
                if notes.is_empty() {
                    let at = (named.first().map_or(self.findings.root.as_path(), |guard| guard.rule()), 1);
                    found.push(unused(self.findings, at, &named, &who, "forbids nothing in that commit"));
                }
                found.extend(notes);
            }
            waived_rules.extend(approved.iter().copied());
            record(&own, approved);
        }

        let mut last = BTreeMap::from_iter(self.step(&reached, &start, &start)?.into_iter().map(by_path));
        for change in changes {
            let before = last.remove(&change.path).map_or_else(|| change.before.clone(), |undone| undone.before);
            last.insert(change.path.clone(), FileChange { before, ..change.clone() });
        }
        record(&Vec::from_iter(last.into_values()), Vec::new());

        // A step may undo an earlier one, so only what the whole diff breaks as well is left.
        let subject = |one: &Violation| (one.restriction.id, one.offence.path().map(Path::to_owned));
        let is_waived = |one: &mut Violation| {
            waived_rules.contains(one.guard.rule())
                && matches!(one.offence, Offence::Text { .. } | Offence::ReadOnly { .. })
        };
        let doubted: BTreeSet<_> = violations.extract_if(.., is_waived).map(|one| subject(&one)).collect();
        let left = tallies.open(&guards).into_iter().map(|open| open.violation);
        violations.extend(left.filter(|one| doubted.contains(&subject(one))));
        Ok(found)
    }

    /// The guarded files that differ between two commits. `start` has the files of the diff's base.
    fn step(&self, from: &GitListing, to: &GitListing, start: &GitListing) -> Result<Vec<FileChange>> {
        let mut changes = Vec::new();
        let names = from.keys().chain(to.keys().filter(|name| !from.contains_key(*name)));
        for name in names.filter(|name| from.get(*name) != to.get(*name)) {
            if let Some(path) = watched(self.guards, &self.findings.root, name) {
                let version = |files: &GitListing| {
                    files.get(name).map(|blob| stored_version(self.git, self.guards, &path, blob)).transpose()
                };
                let (before, after) = (version(from)?, version(to)?);
                changes.push(FileChange { path, before, after, is_committed: start.contains_key(name) });
            }
        }
        Ok(changes)
    }
}

fn by_path(change: FileChange) -> (PathBuf, FileChange) {
    (change.path.clone(), change)
}
