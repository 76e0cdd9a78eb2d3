//! What the cards and other plugins may read.

use super::{
    config::CommitConfig,
    diff::{CommitFile, FileDiff},
    execute,
    git::{Repo, subject},
    plan,
    store::{CommitExclusion, CommitState, Landed, PlannedCommit, Revision, Store},
    tools,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    message,
    message::Message,
    process::Cancel,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::HashSet, path::PathBuf};

const MAX_PATCH_BYTES: usize = 16 << 20;

#[derive(Deserialize, JsonSchema)]
pub struct CommitStatusParams {
    cwd: PathBuf,
    #[serde(default)]
    config: CommitConfig,
}

#[derive(Serialize, JsonSchema)]
pub struct CommitStatus {
    root: PathBuf,
    branch: Option<String>,
    head: Option<String>,
    blockers: Vec<Message>,
    notes: Vec<Message>,
    changes: Vec<CommitChange>,
}

#[derive(Serialize, JsonSchema)]
struct CommitChange {
    id: String,
    staged: bool,
    /// When over 1, its hunks have the ids `ID.1` and up.
    parts: usize,
    file: CommitFile,
}

pub fn status(params: CommitStatusParams, cancel: &Cancel) -> Result<CommitStatus> {
    let repo = Repo::open(&params.cwd, cancel)?;
    let snapshot = tools::recover_and_snapshot(&repo, &params.config)?;
    let changes = snapshot.changes.iter().map(|change| CommitChange {
        id: change.id.clone(),
        staged: change.staged,
        parts: change.parts(),
        file: change.file.summary(),
    });
    Ok(CommitStatus {
        root: repo.root.clone(),
        changes: changes.collect(),
        branch: snapshot.position.branch,
        head: snapshot.position.head,
        blockers: snapshot.blockers,
        notes: snapshot.notes,
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct CommitPlanParams {
    session: String,
    /// Default: the newest.
    revision: Option<usize>,
    #[serde(default)]
    config: CommitConfig,
}

#[derive(Serialize, JsonSchema)]
pub struct CommitPlanResult {
    plan: Option<CommitPlan>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CommitPlan {
    revision: usize,
    state: CommitState,
    problem: Option<Message>,
    root: PathBuf,
    branch: Option<String>,
    commits: Vec<CommitEntry>,
    excluded: Vec<CommitExclusion>,
    /// Excluded or secret files that a hook staged, and that were taken out again.
    kept_out: Vec<String>,
    /// Files in its commits that look like secrets.
    secrets: Vec<String>,
    /// What the session's earlier revisions committed.
    earlier_commits: Vec<CommitMade>,
    /// The environment that its review named for the git hooks.
    environment: Option<String>,
    /// Its run stopped because a hook reformatted a commit's own files.
    stopped_by_formatter: bool,
    /// What the user can do with it from its card.
    next_step: Option<CommitNextStep>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum CommitNextStep {
    // It can be reviewed, reworded or declined.
    Review,
    // Its remaining commits can become a new revision, or be declined.
    Continue,
}

#[derive(Serialize, JsonSchema)]
struct CommitMade {
    revision: usize,
    id: String,
    subject: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CommitEntry {
    /// As git has it once the commit is made, and as planned until then.
    message: String,
    /// Only if a hook rewrote it.
    planned_message: Option<String>,
    rationale: String,
    files: Vec<CommitFile>,
    /// Once it is made.
    id: Option<String>,
    /// It was made, with another tree, parent or branch than planned.
    differs: bool,
    changed_by_hooks: Vec<String>,
}

impl CommitEntry {
    fn new(planned: &PlannedCommit, made: Option<&Landed>) -> Self {
        let rewritten = made.and_then(|made| made.message.as_ref());
        Self {
            message: rewritten.unwrap_or(&planned.message).clone(),
            planned_message: rewritten.map(|_| planned.message.clone()),
            rationale: planned.rationale.clone(),
            files: planned.files.clone(),
            id: made.map(|made| made.id.clone()),
            differs: made.is_some_and(|made| !made.as_planned),
            changed_by_hooks: made.map(|made| made.changed_by_hooks.clone()).unwrap_or_default(),
        }
    }
}

impl CommitPlanParams {
    fn load(&self) -> Result<Vec<Revision>> {
        Ok(Store::of(&self.config, &self.session)?.load()?.revisions)
    }

    fn index_in(&self, revisions: &[Revision]) -> Option<usize> {
        revisions.iter().rposition(|found| self.revision.is_none_or(|number| number == found.plan.revision))
    }
}

pub fn plan(params: CommitPlanParams, cancel: &Cancel) -> Result<CommitPlanResult> {
    let mut revisions = params.load()?;
    if let Some(running) = revisions.last().filter(|revision| revision.state == CommitState::Running) {
        execute::recover(&Repo::open(&running.plan.root, cancel)?, &params.config)?;
        revisions = params.load()?;
    }
    let Some(index) = params.index_in(&revisions) else { return Ok(CommitPlanResult { plan: None }) };
    let revision @ Revision { plan, landed, .. } = &revisions[index];
    let next_step = if index + 1 < revisions.len() {
        None
    } else if revision.state.is_open() {
        Some(CommitNextStep::Review)
    } else if revision.has_commits_left() {
        Some(CommitNextStep::Continue)
    } else {
        None
    };
    let commits = plan.commits.iter().enumerate().map(|(at, commit)| CommitEntry::new(commit, landed.get(at)));
    // A hook that makes a commit of its own can still put any file into it.
    let by_hooks: HashSet<&str> = landed.iter().flat_map(|made| &made.changed_by_hooks).map(String::as_str).collect();
    let excluded = plan.excluded.iter().cloned().filter_map(|mut exclusion| {
        exclusion.paths.retain(|path| !by_hooks.contains(path.as_str()));
        (!exclusion.paths.is_empty()).then_some(exclusion)
    });
    let mut secrets = plan.committed_secrets();
    secrets.extend(by_hooks.iter().copied().filter(|path| plan.is_secret(path)));
    let plan = CommitPlan {
        revision: plan.revision,
        state: revision.state,
        problem: revision.problem(),
        root: plan.root.clone(),
        branch: plan.position.branch.clone(),
        commits: commits.collect(),
        excluded: excluded.collect(),
        kept_out: revision.kept_out.iter().filter(|path| !by_hooks.contains(path.as_str())).cloned().collect(),
        secrets: secrets.into_iter().map(str::to_owned).collect(),
        earlier_commits: revisions[..index].iter().flat_map(commits_made).collect(),
        environment: revision.environment.as_ref().map(|environment| environment.label.clone()),
        stopped_by_formatter: revision.is_stopped_by_formatter(),
        next_step,
    };
    Ok(CommitPlanResult { plan: Some(plan) })
}

fn commits_made(Revision { plan, landed, .. }: &Revision) -> impl Iterator<Item = CommitMade> {
    landed.iter().zip(&plan.commits).map(|(made, planned)| CommitMade {
        revision: plan.revision,
        id: made.id.clone(),
        subject: subject(made.message.as_ref().unwrap_or(&planned.message)).to_owned(),
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CommitDiffParams {
    #[serde(flatten)]
    plan: CommitPlanParams,
    /// Counted from 1.
    commit: usize,
    /// In place of the planned changes: what hooks changed besides, once the commit is made.
    #[serde(default)]
    by_hooks: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct CommitDiffResult {
    files: Vec<CommitPatch>,
}

#[derive(Serialize, JsonSchema)]
struct CommitPatch {
    file: CommitFile,
    /// As git prints it. `null` for a secret, and past 16 MiB a commit.
    patch: Option<String>,
}

pub fn diff(params: CommitDiffParams, cancel: &Cancel) -> Result<CommitDiffResult> {
    let revisions = params.plan.load()?;
    let no_plan = || Failure::new(ErrorCode::NoPlan, message!("There is no such plan.", "没有这个计划。"));
    let revision @ Revision { plan, landed, .. } = &revisions[params.plan.index_in(&revisions).ok_or_else(no_plan)?];
    let index = plan.commit_index(params.commit)?;
    let (from, to) = if params.by_hooks {
        let staged = revision.staged_tree(index);
        (staged, landed.get(index).map_or(staged, |made| &made.tree))
    } else {
        (plan.tree_before(index), plan.commits[index].tree.as_str())
    };
    let repo = Repo::open(&plan.root, cancel)?;
    if repo.resolve([&format!("{from}^{{tree}}"), &format!("{to}^{{tree}}")])?.contains(&None) {
        let message = message!(
            "This diff can no longer be shown, because git has cleaned up its content.",
            "git 已清理相关内容，无法再显示此 diff。"
        );
        return Err(Failure::new(ErrorCode::Missing, message));
    }

    let mut budget = MAX_PATCH_BYTES;
    let show = |file: &FileDiff| {
        let patch = if file.patch_bytes() <= budget { file.patch()? } else { None };
        budget -= patch.as_ref().map_or(0, Vec::len);
        Ok(CommitPatch { file: file.summary(), patch: patch.map(|patch| String::from_utf8_lossy(&patch).into_owned()) })
    };
    let files = plan::diff_hiding_secrets(&repo, plan, from, to)?;
    Ok(CommitDiffResult { files: files.iter().map(show).collect::<Result<_>>()? })
}
