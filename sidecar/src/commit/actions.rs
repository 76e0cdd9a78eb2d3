//! What the user can do from a plan's card, without a call of the model. None of it approves anything.

use super::{
    assign::{self, Draft, DraftCommit, DraftExclusion},
    diff::display,
    execute,
    git::Repo,
    hooks::CommitEnvironment,
    plan,
    review::{self, CommitReview},
    snapshot::{Change, Snapshot},
    store::{CommitState, Plan, Record, Revision},
    tools::{self, CommitSession},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    message,
    process::Cancel,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};

#[derive(Deserialize, JsonSchema)]
pub struct CommitRevisionParams {
    #[serde(flatten)]
    target: CommitSession,
    /// It must be the newest, which is the default.
    revision: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct CommitRevisionResult {
    /// The newest revision afterwards.
    revision: usize,
}

/// The revision of a card, if the user can still act on it. The card may be out of date, as in a second window.
fn actionable(record: &mut Record, number: usize) -> Result<&mut Revision> {
    let newest = record.newest()?;
    if newest.plan.revision == number && (newest.state.is_open() || newest.has_commits_left()) {
        return Ok(newest);
    }
    let message = message!(
        "Revision {number} has ended, is running or was replaced, so nothing was done.",
        "第 {number} 版已经结束、正在运行或已被替换，此操作未生效。"
    );
    Err(Failure::new(ErrorCode::Closed, message))
}

/// Commits that are made stay.
pub fn decline(params: CommitRevisionParams) -> Result<CommitRevisionResult> {
    params.target.store()?.change(|record| {
        let revision = params.revision.unwrap_or(record.revisions.len());
        actionable(record, revision)?.enter(CommitState::Rejected, None);
        Ok(CommitRevisionResult { revision })
    })
}

/// For a revision that the user approved outside a turn, where no model is there to call the tool.
pub fn run(params: CommitRevisionParams, cancel: &Cancel) -> Result<CommitRevisionResult> {
    let CommitRevisionParams { target, revision } = params;
    let store = target.store()?;
    let revision = revision.unwrap_or(store.load()?.revisions.len());
    match execute::execute(&Repo::open(&target.cwd, cancel)?, &target.config, &store, revision, cancel) {
        // These refusals are worded for the model. The card tells the user what became of the revision.
        Err(failure) if failure.code == ErrorCode::Closed || store.load()?.newest()?.state == CommitState::Stale => {}
        outcome => drop(outcome?),
    }
    Ok(CommitRevisionResult { revision })
}

#[derive(Deserialize, JsonSchema)]
pub struct CommitRewordParams {
    #[serde(flatten)]
    target: CommitSession,
    revision: usize,
    /// Counted from 1.
    commit: usize,
    message: String,
}

/// Adds a revision that differs in one message, and so needs an approval of its own.
pub fn reword(params: CommitRewordParams) -> Result<CommitRevisionResult> {
    if let Some(problem) = assign::message_problem(&params.message, params.commit) {
        return Err(Failure::new(ErrorCode::InvalidPlan, problem));
    }
    params.target.store()?.change(|record| {
        actionable(record, params.revision)?;
        let Revision { plan, environment, .. } = plan::open_revision(record, params.revision)?;
        let index = plan.commit_index(params.commit)?;
        let mut reworded = Plan { revision: params.revision + 1, reworded_by_user: true, ..plan.clone() };
        reworded.commits[index].message = assign::tidy_message(&params.message);
        let environment = environment.clone();
        record.add(reworded).environment = environment;
        Ok(CommitRevisionResult { revision: params.revision + 1 })
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct CommitResumeParams {
    #[serde(flatten)]
    target: CommitSession,
    environment: Option<CommitEnvironment>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CommitResumeResult {
    /// Put this to the user.
    Review(CommitReview),
    /// The rest has to be planned again: send this to the model.
    Prompt(String),
}

/// Reviews the newest revision again or, if it has stopped or gone stale, a new one with the commits that are left.
pub fn resume(params: CommitResumeParams, cancel: &Cancel) -> Result<CommitResumeResult> {
    let CommitResumeParams { target, environment } = params;
    let (repo, store) = (Repo::open(&target.cwd, cancel)?, target.store()?);
    let snapshot = tools::recover_and_snapshot(&repo, &target.config)?;
    snapshot.ensure_unblocked()?;
    store.change(|record| {
        let (language, number) = (record.language, record.revisions.len());
        let newest = actionable(record, number)?;
        if !newest.state.is_open() || plan::staleness(&newest.plan, &snapshot).is_some() {
            if snapshot.changes.is_empty() {
                let message = message!("There are no pending changes.", "没有待提交的改动。");
                return Err(Failure::new(ErrorCode::Closed, message));
            }
            let draft = language.apply(|| remaining_commits(newest, &snapshot));
            match draft.map(|draft| plan::publish(record, &target.session, &snapshot, &draft)) {
                Some(Ok(())) => {}
                Some(Err(failure)) if failure.code != ErrorCode::InvalidPlan => return Err(failure),
                _ => {
                    let prompt = message!(
                        "Read the status, and plan commits for what is left.",
                        "请读取状态，并为剩余的改动规划提交。"
                    );
                    return Ok(CommitResumeResult::Prompt(language.apply(|| prompt.to_string())));
                }
            }
        }
        review::open(&repo, record, environment).map(CommitResumeResult::Review)
    })
}

/// The commits that were not made, over today's changes. `None` if a file that was split between them has changed.
fn remaining_commits(revision: &Revision, snapshot: &Snapshot) -> Option<Draft> {
    let Revision { plan, landed, .. } = revision;
    let left = &plan.commits[landed.len()..];
    // Commits are numbered first, then the exclusions, and last the changes that the plan did not know.
    let unplanned = left.len() + plan.excluded.len();
    let mut place_of_part: HashMap<&str, usize> = HashMap::new();
    let mut places_of_path: HashMap<&str, BTreeSet<usize>> = HashMap::new();
    for (place, commit) in left.iter().enumerate() {
        place_of_part.extend(commit.parts.iter().map(|part| (part.as_str(), place)));
        for file in &commit.files {
            for path in file.old_path.iter().chain([&file.path]) {
                places_of_path.entry(path).or_default().insert(place);
            }
        }
    }
    for (exclusion, place) in plan.excluded.iter().zip(left.len()..) {
        for path in &exclusion.paths {
            places_of_path.entry(path).or_default().insert(place);
        }
    }

    let place = |change: &Change, part: usize| {
        let by_path = places_of_path.get(display(change.file.path()).as_str());
        let places = Vec::from_iter(by_path.into_iter().flatten().copied());
        if plan.basis.contains_key(&change.id) {
            let excluded = places.iter().copied().find(|place| *place >= left.len());
            return place_of_part.get(change.part_id(part).as_str()).copied().or(excluded).or(Some(unplanned));
        }
        match places[..] {
            [] => Some(unplanned),
            [first, ..] if places.len() == 1 || first >= left.len() => Some(first),
            _ => None,
        }
    };
    let mut parts = vec![Vec::new(); unplanned + 1];
    for change in &snapshot.changes {
        for part in 0..change.parts() {
            parts[place(change, part)?].push(change.part_id(part));
        }
    }

    let mut parts = parts.into_iter();
    let commits = left.iter().zip(parts.by_ref()).map(|(commit, changes)| DraftCommit {
        message: commit.message.clone(),
        rationale: commit.rationale.clone(),
        changes,
        paths: Vec::new(),
        // Each message stays as it is, the user's too.
        overrides_users_message: true,
    });
    let commits = commits.filter(|commit| !commit.changes.is_empty()).collect();
    let not_planned = message!("Not in the commits that were left.", "不属于剩余的提交。");
    let reasons = plan.excluded.iter().map(|exclusion| exclusion.reason.clone()).chain([not_planned.to_string()]);
    let excluded = reasons.zip(parts).map(|(reason, changes)| DraftExclusion { reason, changes, paths: Vec::new() });
    Some(Draft { commits, excluded: excluded.collect() })
}
