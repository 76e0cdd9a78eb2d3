//! Publishing a revision, and deciding whether one still holds.

use super::{
    assign::{self, Draft, Places},
    compose::Composer,
    diff::{self, FileDiff, display, name_some},
    git::{Repo, short},
    report, rewording,
    snapshot::{Change, Snapshot},
    store::{CommitExclusion, CommitState, Plan, PlannedCommit, Record, Revision, Store},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    message,
    message::Message,
};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// Turns a draft into the record's newest revision.
pub fn publish(record: &mut Record, session: &str, snapshot: &Snapshot, draft: &Draft) -> Result<()> {
    let changes = &snapshot.changes;
    let places = assign::assign(draft, changes)?;
    let commit_count = draft.commits.len();
    let committed = changes.iter().zip(&places).filter(|(_, at)| at.iter().any(|place| *place < commit_count));
    let committed_paths = committed.flat_map(|(change, _)| paths_of(change)).collect();
    let reformatted = record.revisions.iter().rev().find_map(Revision::reformatted_files);
    let mut plan = Plan {
        session: session.into(),
        revision: record.revisions.len() + 1,
        root: snapshot.repo.root.clone(),
        position: snapshot.position.clone(),
        base_tree: snapshot.head_tree.clone(),
        commits: Vec::new(),
        excluded: exclusions(draft, changes, &places),
        basis: changes_at(snapshot, &committed_paths),
        secret_paths: changes.iter().filter(|change| change.file.is_secret).flat_map(paths_of).collect(),
        reformatted_earlier: reformatted.unwrap_or_default().to_vec(),
        reworded_by_user: false,
    };

    let mut composer = Composer::new(snapshot);
    for (index, commit) in draft.commits.iter().enumerate() {
        let tree =
            composer.tree(&places.iter().map(|at| at.iter().map(|place| *place <= index).collect()).collect())?;
        let before = plan.tree_before(index);
        if tree == before {
            let why = "it has no changes, or they undo each other";
            return Err(assign::invalid(&format!("Commit {} would be empty: {why}.", index + 1)));
        }
        let files = diff_hiding_secrets(snapshot.repo, &plan, before, &tree)?.iter().map(FileDiff::summary).collect();
        plan.commits.push(PlannedCommit {
            message: assign::tidy_message(&commit.message),
            rationale: commit.rationale.trim().into(),
            parts: parts_at(changes, &places, index).map(|(change, part)| change.part_id(part)).collect(),
            tree,
            files,
        });
    }
    rewording::carry_over(record, draft, &mut plan.commits);
    record.add(plan);
    Ok(())
}

fn paths_of(change: &Change) -> Vec<String> {
    let mut paths: Vec<_> = change.file.entries().map(|entry| display(&entry.path)).collect();
    paths.dedup();
    paths
}

fn changes_at(snapshot: &Snapshot, paths: &HashSet<String>) -> BTreeMap<String, Vec<String>> {
    let all = snapshot.changes.iter().map(|change| (change.id.clone(), paths_of(change)));
    all.filter(|(_, own)| own.iter().any(|path| paths.contains(path))).collect()
}

fn parts_at<'a>(changes: &'a [Change], places: &'a Places, place: usize) -> impl Iterator<Item = (&'a Change, usize)> {
    let parts = changes.iter().zip(places);
    parts.flat_map(move |(change, at)| {
        (0..at.len()).filter(move |part| at[*part] == place).map(move |part| (change, part))
    })
}

fn exclusions(draft: &Draft, changes: &[Change], places: &Places) -> Vec<CommitExclusion> {
    let numbered = draft.excluded.iter().zip(draft.commits.len()..);
    let exclusions = numbered.map(|(entry, place)| {
        let mut paths = BTreeSet::new();
        for (change, at) in changes.iter().zip(places).filter(|(_, at)| at.contains(&place)) {
            // A rename has two paths. It is made with the first of its hunks that is committed.
            let is_wholly_excluded = at.iter().all(|place| *place >= draft.commits.len());
            paths.extend(if is_wholly_excluded { paths_of(change) } else { vec![change.path()] });
        }
        CommitExclusion { paths: Vec::from_iter(paths), reason: entry.reason.trim().into() }
    });
    exclusions.filter(|exclusion| !exclusion.paths.is_empty()).collect()
}

pub fn diff_hiding_secrets(repo: &Repo, plan: &Plan, from: &str, to: &str) -> Result<Vec<FileDiff>> {
    let mut files = diff::between(repo, from, to)?;
    for file in &mut files {
        let was_secret = file.entries().any(|entry| plan.secret_paths.contains(&display(&entry.path)));
        file.is_secret |= was_secret;
    }
    Ok(files)
}

/// Exactly what a planned commit changes. Commits are numbered from 1.
pub fn commit_diff(repo: &Repo, plan: &Plan, number: usize) -> Result<Vec<FileDiff>> {
    let index = plan.commit_index(number)?;
    diff_hiding_secrets(repo, plan, plan.tree_before(index), &plan.commits[index].tree)
}

/// Why the plan no longer fits. A change to a file that it does not commit is no reason.
pub fn staleness(plan: &Plan, snapshot: &Snapshot) -> Option<Message> {
    let (then, now) = (&plan.position, &snapshot.position);
    if plan.root != snapshot.repo.root {
        return Some(message!(
            "The plan was made in {root}.",
            "该计划是在 {root} 中制定的。",
            root = plan.root.display()
        ));
    }
    if then.branch != now.branch {
        return Some(match &now.branch {
            Some(branch) => message!("HEAD is now on {branch}.", "HEAD 现在位于 {branch}。"),
            None => message!("HEAD is now on no branch.", "HEAD 现在不在任何分支上。"),
        });
    }
    if then.head != now.head {
        return Some(match now.head.as_deref().map(short) {
            Some(head) => message!("HEAD has moved to {head}.", "HEAD 已移动到 {head}。"),
            None => message!("HEAD has moved to no commit.", "HEAD 已不指向任何提交。"),
        });
    }
    let planned: HashSet<&str> = plan.commits.iter().flat_map(|commit| &commit.parts).map(|id| change_of(id)).collect();
    let paths = plan.basis.iter().filter(|(id, _)| planned.contains(id.as_str())).flat_map(|(_, paths)| paths);
    let current = changes_at(snapshot, &paths.cloned().collect());
    let gone = plan.basis.iter().filter(|(id, _)| !current.contains_key(*id));
    let new = current.iter().filter(|(id, _)| !plan.basis.contains_key(*id));
    let changed: BTreeSet<_> = gone.chain(new).flat_map(|(_, paths)| paths).cloned().collect();
    if changed.is_empty() {
        return None;
    }
    let names = name_some(changed);
    Some(message!(
        "These were edited, staged or unstaged since: {names}.",
        "以下文件此后被编辑、暂存或取消暂存：{names}。"
    ))
}

pub fn change_of(part_id: &str) -> &str {
    part_id.split_once('.').map_or(part_id, |(change, _)| change)
}

/// The revision with this number, if it is the newest and has not run.
pub fn open_revision(record: &mut Record, number: usize) -> Result<&mut Revision> {
    let newest = record.newest()?;
    if newest.plan.revision != number {
        let message = message!(
            "Only the newest revision counts, and that is {newest}, not {number}.",
            "只有最新的版本有效，即第 {newest} 版，而不是第 {number} 版。",
            newest = newest.plan.revision
        );
        return Err(Failure::new(ErrorCode::NotNewest, message));
    }
    if !newest.state.is_open() {
        return Err(closed(newest));
    }
    Ok(newest)
}

pub fn closed(revision: &Revision) -> Failure {
    let message = Message::new(
        || format!("This call did nothing.\n{}", report::revision(revision)),
        || format!("第 {} 版已经结束或正在运行，此操作未生效。", revision.plan.revision),
    );
    Failure::new(ErrorCode::Closed, message)
}

/// Refuses, and marks the newest revision, if the repository has moved on.
pub fn ensure_current(store: &Store, record: &mut Record, snapshot: &Snapshot) -> Result<()> {
    snapshot.ensure_unblocked()?;
    let revision = record.newest()?;
    let Some(why) = staleness(&revision.plan, snapshot) else { return Ok(()) };
    revision.enter(CommitState::Stale, Some(why.clone()));
    let message = Message::new(|| report::revision(revision), || format!("计划已过期，未提交其中的任何内容。{why}"));
    let refusal = Failure::new(ErrorCode::Stale, message);
    store.save(record)?;
    Err(refusal)
}
