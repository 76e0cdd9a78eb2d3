//! The last commits, each judged against its first parent as `check` judges a diff.

use super::{Example, MAX_EXAMPLES, Trial, by_rule};
use crate::{
    check::{
        diff::{HashedContent, stored_version},
        git::{Git, Side, Step},
    },
    failure::{ErrorCode, Result},
    guard::{FileChange, Guard, Version, Violation, kinds::waiver},
    secrets,
};
use std::{collections::HashMap, path::PathBuf};

/// Only this many commits are in memory at once.
const BATCH: usize = 50;
const SHORT_ID: usize = 10;

/// A file's older version is the newer one of the commit that changed it before, so each is searched once.
type Versions = HashMap<(PathBuf, String), Version>;

impl<'a> Trial<'a> {
    /// Gives whether the clone is shallow.
    pub fn judge_commits(&mut self, count: usize, branch: Option<String>) -> Result<bool> {
        let git = match Git::open(self.root) {
            Err(failure) if failure.code == ErrorCode::NotARepository => {
                self.warnings.push(format!("no commits were checked: {failure}").into());
                return Ok(false);
            }
            git => git?,
        };
        let is_shallow = git.line(&["rev-parse", "--is-shallow-repository"])? == "true";
        let guards = Vec::from_iter(
            self.guards.list.iter().filter(|guard| guard.judges_diffs() && guard.holds_on(|| branch.clone())),
        );
        let mut next = git.commit_named("HEAD").filter(|_| !guards.is_empty());
        let total = match &next {
            Some(head) => git
                .line(&["rev-list", "--first-parent", "--count", &format!("-n{count}"), head, "--"])?
                .parse()
                .unwrap_or(0),
            None => 0,
        };
        let mut done = 0;
        while let Some(start) = next.take().filter(|_| done < total) {
            let mut versions = Versions::new();
            for step in git.steps_from(&start, BATCH.min(total - done))? {
                // The oldest commit of a shallow clone seems to add every file.
                if !(is_shallow && step.parents.is_empty()) {
                    self.judge_step(&git, &step, &guards, &mut versions)?;
                }
                next = step.parents.into_iter().next();
                done += 1;
                (self.show_progress)("commits", done, total);
            }
        }
        Ok(is_shallow)
    }

    fn judge_step(&mut self, git: &Git, step: &Step, guards: &[&'a Guard], versions: &mut Versions) -> Result<()> {
        let (mut changes, mut paths) = (Vec::new(), Vec::new());
        // A new mode alone changes nothing.
        for (name, before, after) in step.changes.iter().filter(|(_, before, after)| before != after) {
            let path = self.root.join(name);
            if self.guards.watch(&path) {
                let mut version = |side: &Side| -> Result<Option<Version>> {
                    let Side::Stored(blob) = side else { return Ok(None) };
                    let key = (path.clone(), blob.id.clone());
                    let version =
                        versions.remove(&key).map_or_else(|| stored_version(git, self.guards, &path, blob), Ok)?;
                    versions.extend((side == before).then(|| (key, version.clone())));
                    Ok(Some(version))
                };
                let (after, before) = (version(after)?, version(before)?);
                changes.push(FileChange { path: path.clone(), is_committed: before.is_some(), before, after });
            }
            paths.push(path);
        }
        let mut violations = self.guards.check_changes(&changes);
        violations.retain(|violation| !violation.is_waiver());
        violations.extend(guards.iter().flat_map(|guard| guard.judge_companions(&paths)));

        let message = if violations.is_empty() { String::new() } else { messages_of(git, step)? };
        let subject = secrets::redact(message.lines().next().unwrap_or_default());
        let by_rule = by_rule(&violations);
        for guard in guards {
            let is_waived = || waiver::all_in(&message).any(|waiver| waiver.is_for(guard.source.name()));
            let first = by_rule.get(guard.rule()).filter(|_| !is_waived()).map(|of_rule| of_rule[0]);
            let has_room =
                self.records.get(guard.rule()).is_some_and(|record| record.commits.examples.len() < MAX_EXAMPLES);
            let example = first.filter(|_| has_room).map(|violation| Example {
                at: Some(format!("{} {subject}", &step.id[..SHORT_ID])),
                text: self.describe(violation, self.text_after(git, step, violation).as_deref()),
            });
            let Some(record) = self.records.get_mut(guard.rule()) else { continue };
            record.commits.checked += 1;
            record.commits.refused += usize::from(first.is_some());
            record.commits.examples.extend(example);
        }
        Ok(())
    }

    fn text_after(&self, git: &Git, step: &Step, violation: &Violation) -> Option<String> {
        let path = violation.offence.path()?;
        let (_, _, Side::Stored(blob)) = step.changes.iter().find(|(name, ..)| self.root.join(name) == path)? else {
            return None;
        };
        Version::text_of(&git.read(&blob.id, |_, content| HashedContent::read(content)).ok()?.start)
    }
}

/// The commit's own message, and below it those of the commits that it merged.
fn messages_of(git: &Git, step: &Step) -> Result<String> {
    let mut messages = git.message_of(&step.id)?;
    if let [first, _, ..] = &step.parents[..] {
        messages += &git.line(&["rev-list", "--format=%B", &format!("{first}..{}", step.id), "--"])?;
    }
    Ok(messages)
}
