//! The last commits, each judged against its first parent as `check` judges a diff.

use super::{CommitSpan, Example, MAX_EXAMPLES, Trial, by_rule, is_unsearched};
use crate::{
    check::{
        diff::watched,
        git::{Blob, Git, Side, Step},
        parallel,
    },
    failure::{ErrorCode, Failure, Result},
    guard::{FileChange, Guard, Guards, MAX_FILE_BYTES, Offence, Version, Violation, kinds::waiver},
    message, secrets,
};
use std::{
    collections::{HashMap, HashSet},
    io::Read,
    path::{Path, PathBuf},
};

/// Only this many commits are in memory at once.
const BATCH: usize = 200;
/// With more commits than this, each span of the chart stands for several.
const MAX_SPANS: usize = 200;
const SHORT_ID: usize = 10;

/// By a file's path and its blob's id. One commit's old version is the new one of an earlier commit.
type Versions<'s> = HashMap<(&'s str, &'s str), Version>;

impl<'a> Trial<'a> {
    /// Gives whether the clone is shallow.
    pub fn judge_commits(&mut self, count: usize, branch: Option<String>) -> Result<bool> {
        let git = match Git::open(self.root) {
            Err(failure) if failure.code == ErrorCode::NotARepository => {
                self.warnings.push(message!("no commits were checked: {failure}", "未检查任何提交：{failure}"));
                return Ok(false);
            }
            git => git?,
        };
        let is_shallow = git.line(&["rev-parse", "--is-shallow-repository"])? == "true";
        let judging = self.guards.list.iter().filter(|guard| guard.judges_diffs());
        let (guards, elsewhere): (Vec<&Guard>, Vec<&Guard>) =
            judging.partition(|guard| guard.holds_on(|| branch.clone()));
        self.warnings.extend(elsewhere.iter().map(|guard| guard.source.name()).map(|name| {
            message!(
                "{name} is for other branches, so no commits were checked for it",
                "{name} 用于其他分支，因此未用它检查提交"
            )
        }));
        let mut next = git.commit_named("HEAD").filter(|_| !guards.is_empty());
        let counted =
            |head: &String| git.line(&["rev-list", "--first-parent", "--count", &format!("-n{count}"), head, "--"]);
        let total: usize = next.as_ref().map(counted).transpose()?.and_then(|total| total.parse().ok()).unwrap_or(0);

        let (mut done, mut checked) = (0, 0_usize);
        while let Some(start) = next.take().filter(|_| done < total) {
            let mut steps = git.steps_from(&start, BATCH.min(total - done))?;
            next = steps.last().and_then(|oldest| oldest.parents.first().cloned());
            // The oldest commit of a shallow clone seems to add every file.
            steps.iter_mut().filter(|step| is_shallow && step.parents.is_empty()).for_each(|step| step.changes.clear());
            let versions =
                self.versions(&git, &steps, &guards, |read| (self.show_progress)("commits", done + read, total))?;
            for step in steps.iter().filter(|step| !(is_shallow && step.parents.is_empty())) {
                let refused_as = self.judge_step(&git, step, &guards, &versions)?;
                if checked.is_multiple_of(total.div_ceil(MAX_SPANS)) {
                    self.chart.push(CommitSpan { time: step.time.saturating_mul(1_000), ..CommitSpan::default() });
                }
                if let Some(span) = self.chart.last_mut() {
                    span.add(refused_as);
                }
                checked += 1;
            }
            done += steps.len();
        }
        self.chart.reverse();
        for guard in guards {
            self.records.entry(guard.rule()).and_modify(|record| record.commits.checked = checked);
        }
        Ok(is_shallow)
    }

    /// Searches each version once. `show_progress` gets the number of steps that are read.
    fn versions<'s>(
        &self,
        git: &Git,
        steps: &'s [Step],
        guards: &[&Guard],
        show_progress: impl Fn(usize),
    ) -> Result<Versions<'s>> {
        let (root, all, mut seen) = (self.root, self.guards, HashSet::new());
        let has_requirement = |guard: &&Guard, path: &Path| guard.needs_companion(path) || guard.is_companion(path);
        let changes = steps.iter().enumerate().flat_map(|(index, step)| {
            show_progress(index + 1);
            changes_of(step)
        });
        let changes = changes.filter(|(name, ..)| {
            watched(all, root, name).is_some() || guards.iter().any(|guard| has_requirement(guard, &root.join(name)))
        });
        let blobs = changes.flat_map(|(name, before, after)| [after, before].map(|side| Some((name, stored(side)?))));
        let contents =
            blobs.flatten().filter(|(name, blob)| seen.insert((*name, blob.id.as_str()))).map(|(name, blob)| {
                self.check_not_cancelled()?;
                Ok((name, blob.id.as_str(), start_of(git, name, blob)?))
            });
        let versions = parallel::map(contents, |(name, id, bytes)| {
            let path = path_of(all, root, name);
            // The blob's id tells versions apart, except for a guard that must overlook a change of line ends.
            let is_compared = guards.iter().any(|guard| guard.locks(&path).is_some() || has_requirement(guard, &path));
            let is_whole = bytes.len() as u64 <= MAX_FILE_BYTES;
            let version =
                if is_compared && is_whole { all.version(&path, &bytes) } else { all.version_as(id, &path, &bytes) };
            ((name, id), version)
        })?;
        Ok(versions.into_iter().collect())
    }

    /// Gives the commit's id and subject if a guard would have refused it.
    fn judge_step(
        &mut self,
        git: &Git,
        step: &Step,
        guards: &[&'a Guard],
        versions: &Versions,
    ) -> Result<Option<String>> {
        let mut changes = Vec::new();
        for (name, before, after) in changes_of(step) {
            let version = |side: &Side| versions.get(&(name, stored(side)?.id.as_str())).cloned();
            let (before, after) = (version(before), version(after));
            if Version::digest_of(&before) != Version::digest_of(&after) {
                changes.push(FileChange {
                    path: path_of(self.guards, self.root, name),
                    is_committed: before.is_some(),
                    before,
                    after,
                });
            }
        }
        let unsearched = changes.iter().filter(|change| is_unsearched(self.guards, change));
        self.unsearched.extend(unsearched.map(|change| change.path.clone()));
        let mut violations = self.guards.check_changes(&changes);
        // The first commit, and the one that adds a rule, may bring the files that are read-only from then on.
        let added = changes_of(step).filter(|(_, before, _)| !violations.is_empty() && **before == Side::Absent);
        let added: HashSet<PathBuf> = added.map(|(name, ..)| self.root.join(name)).collect();
        let comes_with_its_lock = |one: &Violation| {
            matches!(one.offence, Offence::ReadOnly { is_new: true, .. })
                && (step.parents.is_empty() || added.contains(one.guard.rule()))
        };
        violations.retain(|one| !one.is_waiver() && !comes_with_its_lock(one));
        let paths = Vec::from_iter(changes.into_iter().map(|change| change.path));
        violations.extend(guards.iter().flat_map(|guard| guard.judge_companions(&paths)));
        violations.retain(|one| guards.iter().any(|guard| std::ptr::eq(*guard, one.guard)));
        if violations.is_empty() {
            return Ok(None);
        }

        let message = messages_of(git, step)?;
        let subject = secrets::redact(message.lines().next().unwrap_or_default());
        let at = format!("{} {subject}", &step.id[..SHORT_ID]);
        violations.retain(|one| !waiver::all_in(&message).any(|waiver| waiver.is_for(one.guard.source.name())));
        for (rule, of_rule) in by_rule(&violations) {
            let has_room = self.records.get(rule).is_some_and(|record| record.commits.examples.len() < MAX_EXAMPLES);
            let example = has_room.then(|| Example {
                at: Some(at.clone()),
                text: self.describe(of_rule[0], self.text_after(git, step, of_rule[0]).as_deref()),
            });
            let Some(record) = self.records.get_mut(rule) else { continue };
            record.commits.refused += 1;
            record.refuses_first_commit |= step.parents.is_empty();
            record.commits.examples.extend(example);
        }
        Ok(Some(at).filter(|_| !violations.is_empty()))
    }

    fn text_after(&self, git: &Git, step: &Step, violation: &Violation) -> Option<String> {
        let Offence::Text { path, .. } = &violation.offence else { return None };
        let (name, _, after) = changes_of(step).find(|(name, ..)| self.root.join(name) == *path)?;
        Version::text_of(&start_of(git, name, stored(after)?).ok()?)
    }
}

impl CommitSpan {
    fn add(&mut self, refused_as: Option<String>) {
        self.commits += 1;
        self.refused += usize::from(refused_as.is_some());
        self.example = self.example.take().or(refused_as);
    }
}

/// A new mode alone changes nothing.
fn changes_of(step: &Step) -> impl Iterator<Item = (&str, &Side, &Side)> {
    let changes = step.changes.iter().filter(|(_, before, after)| before != after);
    changes.map(|(name, before, after)| (name.as_str(), before, after))
}

fn path_of(guards: &Guards, root: &Path, name: &str) -> PathBuf {
    watched(guards, root, name).unwrap_or_else(|| root.join(name))
}

fn stored(side: &Side) -> Option<&Blob> {
    if let Side::Stored(blob) = side { Some(blob) } else { None }
}

/// As much of a blob as the guards read.
fn start_of(git: &Git, name: &str, blob: &Blob) -> Result<Vec<u8>> {
    let read = git.read_blob(blob, |size, content| {
        let mut start = Vec::with_capacity(size.min(MAX_FILE_BYTES) as usize + 1);
        content.take(MAX_FILE_BYTES + 1).read_to_end(&mut start).map(|_| start)
    });
    read.map_err(Failure::io("read", name.as_ref()))
}

/// The commit's own message, and below it those of the commits that it merged.
fn messages_of(git: &Git, step: &Step) -> Result<String> {
    let mut messages = git.message_of(&step.id)?;
    if let [first, _, ..] = &step.parents[..] {
        messages += &git.line(&["rev-list", "--format=%B", &format!("{first}..{}", step.id), "--"])?;
    }
    Ok(messages)
}
