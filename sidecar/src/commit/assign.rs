//! From the model's draft to a place for every part of every change. Pure.

use super::{diff::name_some, snapshot::Change};
use crate::{
    failure::{ErrorCode, Failure, Result},
    message,
    message::Message,
};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};

const MAX_COMMITS: usize = 50;
const MAX_MESSAGE_CHARS: usize = 20_000;
const MAX_PROBLEMS: usize = 30;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Draft {
    /// In the order in which they will be made.
    pub commits: Vec<DraftCommit>,
    /// Changes that stay uncommitted.
    #[serde(default)]
    pub excluded: Vec<DraftExclusion>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DraftCommit {
    /// The whole commit message: a subject, and after a blank line any body.
    pub message: String,
    /// Change ids and hunk ids. A change id takes those of its hunks that are named nowhere else.
    #[serde(default)]
    pub changes: Vec<String>,
    /// Files or folders, from the repository's root ("." is everything). Takes the changes there that no id and no longer path takes.
    #[serde(default)]
    pub paths: Vec<String>,
    /// For the reviewer: why these belong together. Not committed.
    #[serde(default)]
    pub rationale: String,
    /// Only when the user asks you to change a message that they edited. Otherwise their words are kept.
    #[serde(default)]
    pub overrides_users_message: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DraftExclusion {
    /// Change ids and hunk ids, as in a commit.
    #[serde(default)]
    pub changes: Vec<String>,
    /// Files or folders, as in a commit.
    #[serde(default)]
    pub paths: Vec<String>,
    /// Why they are left out.
    pub reason: String,
}

/// For each change, for each of its parts, the index of its commit. Exclusions are numbered on after the commits.
pub type Places = Vec<Vec<usize>>;

/// Refuses with every problem at once, so that one more try can mend them all.
pub fn assign(draft: &Draft, changes: &[Change]) -> Result<Places> {
    let mut problems = draft.wording_problems();
    let places = draft.place(changes, &mut problems);
    if problems.is_empty() {
        check_order(changes, &places, draft.commits.len(), &mut problems);
    }
    if problems.is_empty() {
        return Ok(places);
    }
    let more = problems.len().saturating_sub(MAX_PROBLEMS);
    problems.truncate(MAX_PROBLEMS);
    if more > 0 {
        problems.push(format!("{more} more problems."));
    }
    Err(invalid(&problems.join("\n- ")))
}

pub fn invalid(problems: &str) -> Failure {
    Failure::new(ErrorCode::InvalidPlan, format!("The plan was not published:\n- {problems}"))
}

/// As `git commit --cleanup=whitespace` will store it.
pub fn tidy_message(message: &str) -> String {
    let mut lines: Vec<_> = message.trim_start_matches('\u{feff}').trim().lines().map(str::trim_end).collect();
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    lines.join("\n")
}

pub fn message_problem(message: &str, number: usize) -> Option<Message> {
    let message = tidy_message(message);
    if message.is_empty() {
        Some(message!("Commit {number} has no message.", "第 {number} 个提交没有提交信息。"))
    } else if message.chars().count() > MAX_MESSAGE_CHARS {
        Some(message!(
            "Commit {number}'s message is over {MAX_MESSAGE_CHARS} characters.",
            "第 {number} 个提交的信息超过 {MAX_MESSAGE_CHARS} 个字符。"
        ))
    } else if message.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')) {
        Some(message!("Commit {number}'s message holds a control character.", "第 {number} 个提交的信息含有控制字符。"))
    } else {
        None
    }
}

/// `path` as the model may spell it, without `./` or a last slash. The root is empty.
pub fn tidy_path(path: &str) -> &str {
    if path == "." { "" } else { path.trim_start_matches("./").trim_end_matches('/') }
}

/// The path itself, each folder above it, and the root.
pub fn scopes_of(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    let folders = (0..path.len()).rev().filter(|at| path[*at] == b'/').map(|at| &path[..at]);
    std::iter::once(path).chain(folders).chain([&path[..0]])
}

/// The ids or paths that the draft names, each with its place and whether it has matched a pending change.
struct Claims<'a>(BTreeMap<&'a [u8], (usize, bool)>);

impl<'a> Claims<'a> {
    fn new(names: impl Iterator<Item = (&'a str, usize)>, problems: &mut Vec<String>) -> Self {
        let mut claims = BTreeMap::new();
        for (name, place) in names {
            if claims.insert(name.as_bytes(), (place, false)).is_some_and(|(earlier, _)| earlier != place) {
                problems.push(format!("\"{name}\" is named in two places."));
            }
        }
        Self(claims)
    }

    fn place_of(&mut self, name: &[u8]) -> Option<usize> {
        let (place, is_known) = self.0.get_mut(name)?;
        *is_known = true;
        Some(*place)
    }

    fn unknown(&self) -> Option<String> {
        let unknown = self.0.iter().filter(|(_, (_, is_known))| !is_known);
        let names = name_some(unknown.map(|(name, _)| format!("\"{}\"", String::from_utf8_lossy(name))));
        Some(names.to_string()).filter(|names| !names.is_empty())
    }
}

impl Draft {
    fn wording_problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        if !(1..=MAX_COMMITS).contains(&self.commits.len()) {
            problems.push(format!("A plan has 1 to {MAX_COMMITS} commits, not {}.", self.commits.len()));
        }
        for (commit, number) in self.commits.iter().zip(1..) {
            problems.extend(message_problem(&commit.message, number).map(|problem| problem.to_string()));
        }
        for (_, number) in self.excluded.iter().zip(1..).filter(|(entry, _)| entry.reason.trim().is_empty()) {
            problems.push(format!("Exclusion {number} has no reason."));
        }
        problems
    }

    fn place(&self, changes: &[Change], problems: &mut Vec<String>) -> Places {
        let commits = self.commits.iter().map(|commit| (&commit.changes, &commit.paths));
        let groups = commits.chain(self.excluded.iter().map(|entry| (&entry.changes, &entry.paths))).enumerate();
        let ids = groups.clone().flat_map(|(place, (ids, _))| ids.iter().map(move |id| (id.trim(), place)));
        let paths = groups.flat_map(|(place, (_, paths))| paths.iter().map(move |path| (tidy_path(path), place)));
        let (mut ids, mut paths) = (Claims::new(ids, problems), Claims::new(paths, problems));

        let (mut places, mut unplaced) = (Places::new(), Vec::new());
        for change in changes {
            // Look up every folder above it, so that none is reported as unknown. A rename's new path counts first.
            let mut by_path = None;
            for entry in change.file.new.iter().chain(&change.file.old) {
                by_path = scopes_of(&entry.path).fold(by_path, |found, scope| found.or(paths.place_of(scope)));
            }
            let whole = ids.place_of(change.id.as_bytes()).or(by_path);
            let parts = 0..change.parts();
            let found: Vec<_> = parts.map(|part| ids.place_of(change.part_id(part).as_bytes()).or(whole)).collect();
            if found.iter().all(Option::is_none) {
                unplaced.push(format!("{} ({})", change.id, change.path()));
            } else {
                let missing = (0..found.len()).filter(|part| found[*part].is_none());
                unplaced.extend(missing.map(|part| label(change, part)));
            }
            places.push(found.into_iter().flatten().collect());
        }
        problems.extend(ids.unknown().map(|names| {
            format!("No pending change or hunk has the id {names}. Ids change with the files: read the status again.")
        }));
        problems.extend(paths.unknown().map(|names| format!("Nothing is pending at {names}.")));
        if !unplaced.is_empty() {
            problems.push(format!("These are neither in a commit nor excluded: {}.", name_some(unplaced)));
        }
        places
    }
}

fn label(change: &Change, part: usize) -> String {
    format!("{} ({})", change.part_id(part), change.path())
}

/// A part cannot be committed before one that it builds on.
fn check_order(changes: &[Change], places: &Places, commit_count: usize, problems: &mut Vec<String>) {
    let mut require = |(change, part): (usize, usize), (needed, needed_part): (usize, usize)| {
        let place = places[change][part];
        if change != needed && place < commit_count && places[needed][needed_part] > place {
            let (part, needed) = (label(&changes[change], part), label(&changes[needed], needed_part));
            problems.push(format!("{part} builds on {needed}, which must be in the same commit or an earlier one."));
        }
    };
    let by_place = |change: usize| (0..places[change].len()).map(move |part| (places[change][part], part));
    let earliest = |change| (change, by_place(change).min().map_or(0, |(_, part)| part));
    let latest = |change| (change, by_place(change).max().map_or(0, |(_, part)| part));

    let (mut staged_at, mut vacated) = (HashMap::new(), BTreeMap::<&[u8], Vec<usize>>::new());
    for (index, Change { file, staged, .. }) in changes.iter().enumerate() {
        staged_at.extend(file.entries().filter(|_| *staged).map(|entry| (&entry.path, index)));
        if let Some(old) = file.old.as_ref().filter(|old| file.new.as_ref().is_none_or(|new| new.path != old.path)) {
            vacated.entry(&old.path).or_default().push(index);
        }
    }

    for (index, change) in changes.iter().enumerate() {
        match change.other_layer {
            _ if change.staged => {}
            Some(below) => {
                let staged = &changes[below].file.hunks;
                for (part, hunk) in change.file.hunks.iter().enumerate() {
                    let first = staged.partition_point(|other| other.new.end < hunk.old.start);
                    for touching in (first..staged.len()).take_while(|at| staged[*at].new.start <= hunk.old.end) {
                        require((index, part), (below, touching));
                    }
                }
            }
            None => {
                let mut below: Vec<_> = change.file.entries().filter_map(|at| staged_at.get(&at.path)).collect();
                below.dedup();
                below.into_iter().for_each(|staged| require(earliest(index), latest(*staged)));
            }
        }
        // A file cannot arrive while a folder has its name, nor below a name that is still a file.
        if let Some(new) = &change.file.new {
            let above = scopes_of(&new.path).skip(1).filter_map(|folder| vacated.get(folder));
            let prefix = [&new.path[..], b"/"].concat();
            let inside = vacated.range(&prefix[..]..).take_while(|(path, _)| path.starts_with(&prefix));
            for needed in above.chain(inside.map(|(_, removers)| removers)).flatten() {
                require(earliest(index), latest(*needed));
            }
        }
    }
}
