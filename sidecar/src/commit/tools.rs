//! The five tools: what the model is told about them, and what each call does.

use super::{
    assign::{Draft, scopes_of, tidy_path},
    config::CommitConfig,
    diff::name_some,
    execute,
    git::Repo,
    hooks::CommitEnvironment,
    plan, report,
    review::{self, CommitAnswer, CommitReview},
    rewording,
    snapshot::{Change, Snapshot},
    store::{CommitState, Store},
};
use crate::{
    call::confined::{ToolDeclaration, parse_arguments},
    failure::{ErrorCode, Failure, Result},
    process::Cancel,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{collections::HashSet, path::PathBuf};

const STATUS: &str = "commit_agent_status";
const DIFF: &str = "commit_agent_diff";
const PUBLISH: &str = "commit_agent_publish_plan";
const REQUEST_APPROVAL: &str = "commit_agent_request_approval";
pub(super) const EXECUTE: &str = "commit_agent_execute_plan";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct StatusArguments {
    /// The line to go on from, when a result says that there is more.
    #[serde(default)]
    offset: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DiffArguments {
    /// Only the changes with these ids.
    #[serde(default)]
    changes: Vec<String>,
    /// Only the changes in these files or folders.
    #[serde(default)]
    paths: Vec<String>,
    /// In place of pending changes: this commit of the newest revision, counted from 1.
    commit: Option<usize>,
    /// The line to go on from, when a result says that there is more.
    #[serde(default)]
    offset: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RevisionArguments {
    /// The number of the newest revision.
    revision: usize,
}

pub fn declarations() -> Vec<ToolDeclaration> {
    vec![
        ToolDeclaration::of::<StatusArguments>(
            STATUS,
            "Start here. Lists the repository's pending changes with their ids, recent commit messages, anything that \
             blocks committing, and the state of this session's plan. A partly staged file is two changes. An id \
             changes when its file does.",
        ),
        ToolDeclaration::of::<DiffArguments>(
            DIFF,
            "Shows the diffs of pending changes (all, unless narrowed), or of one planned commit. In a change that can \
             be split, a line [hunk ID] comes before each hunk. Files that look like secrets are never shown.",
        ),
        ToolDeclaration::of::<Draft>(
            PUBLISH,
            "Publishes a new revision of the commit plan, in place of any earlier one. It commits nothing. Every \
             pending change must be in exactly one commit or excluded with a reason. To split a file between \
             commits, name its hunks.",
        ),
        ToolDeclaration::of::<RevisionArguments>(
            REQUEST_APPROVAL,
            "Shows the user each commit's message and diff, and waits for their decision. This is the only way to \
             approval: agreement in the chat does not count.",
        ),
        ToolDeclaration::of::<RevisionArguments>(
            EXECUTE,
            "Makes the commits of the approved revision, in order, with the user's git hooks. It refuses if a planned \
             file has changed, stops at the first failure, and runs once. It never pushes.",
        ),
    ]
}

/// A commit session, as dsh knows it.
#[derive(Deserialize, JsonSchema)]
pub struct CommitSession {
    pub session: String,
    /// The folder that the session started in.
    pub cwd: PathBuf,
    #[serde(default)]
    pub config: CommitConfig,
}

#[derive(Deserialize, JsonSchema)]
pub struct CommitToolParams {
    #[serde(flatten)]
    target: CommitSession,
    name: String,
    /// As the model sent them.
    arguments: Value,
    /// What the session has chosen. A review names it, and only then do git hooks get it.
    environment: Option<CommitEnvironment>,
}

#[derive(Deserialize, JsonSchema)]
pub struct CommitAnswerParams {
    #[serde(flatten)]
    target: CommitSession,
    revision: usize,
    digest: String,
    answer: CommitAnswer,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct CommitToolResult {
    /// For the model.
    pub(super) text: String,
    /// The revision that the call's card shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) revision: Option<usize>,
    /// Put this to the user. The tool's result is then that of `commit/answer`, which may be another review.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) review: Option<CommitReview>,
    /// The answer approved the revision.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) approved: bool,
}

impl CommitToolResult {
    pub(super) fn about(revision: usize, text: String) -> Self {
        Self { text, revision: Some(revision), ..Self::default() }
    }

    pub(super) fn asking(review: CommitReview) -> Self {
        Self { review: Some(review), ..Self::default() }
    }

    fn page(text: &str, offset: usize) -> Result<Self> {
        Ok(Self { text: report::page(text, offset)?, ..Self::default() })
    }
}

/// What is pending, after closing any run whose process was killed.
pub(super) fn recover_and_snapshot<'a>(repo: &'a Repo, config: &CommitConfig) -> Result<Snapshot<'a>> {
    let is_busy = execute::recover(repo, config)?;
    let mut snapshot = Snapshot::take(repo)?;
    if is_busy {
        snapshot.blockers.push(execute::busy());
    }
    Ok(snapshot)
}

pub fn call(params: CommitToolParams, cancel: &Cancel) -> Result<CommitToolResult> {
    let CommitToolParams { target, name, arguments, environment } = params;
    let (repo, store) = (&Repo::open(&target.cwd, cancel)?, &target.store()?);
    match name.as_str() {
        STATUS => target.status(repo, store, parse_arguments(arguments)?),
        DIFF => target.diff(repo, store, parse_arguments(arguments)?),
        PUBLISH => target.publish(repo, store, &parse_arguments(arguments)?),
        REQUEST_APPROVAL => target.request_approval(repo, store, parse_arguments(arguments)?, environment),
        EXECUTE => {
            let RevisionArguments { revision } = parse_arguments(arguments)?;
            Ok(CommitToolResult::about(revision, execute::execute(repo, &target.config, store, revision, cancel)?))
        }
        _ => Err(Failure::new(ErrorCode::UnknownTool, format!("There is no tool {name}."))),
    }
}

pub fn answer(params: CommitAnswerParams, cancel: &Cancel) -> Result<CommitToolResult> {
    let CommitAnswerParams { target, revision, digest, answer } = params;
    let open_repo = || Repo::open(&target.cwd, cancel);
    target.store()?.change(|record| review::answer(open_repo, record, revision, &digest, answer))
}

impl CommitSession {
    pub(super) fn store(&self) -> Result<Store> {
        Store::of(&self.config, &self.session)
    }

    fn status(&self, repo: &Repo, store: &Store, arguments: StatusArguments) -> Result<CommitToolResult> {
        let snapshot = recover_and_snapshot(repo, &self.config)?;
        let head = snapshot.position.head.as_ref();
        let recent = head.map(|head| repo.log(&["--no-merges", "--max-count=10", head])).transpose()?;
        let mut record = store.load()?;
        let users_messages = rewording::report(&record);
        let earlier_plan = record.revisions.pop().map(|mut revision| {
            let can_go_stale = revision.state.is_open() && snapshot.blockers.is_empty();
            if let Some(why) = plan::staleness(&revision.plan, &snapshot).filter(|_| can_go_stale) {
                revision.enter(CommitState::Stale, Some(why));
            }
            report::revision(&revision) + &users_messages
        });
        CommitToolResult::page(&report::status(&snapshot, &recent.unwrap_or_default(), earlier_plan), arguments.offset)
    }

    fn diff(&self, repo: &Repo, store: &Store, arguments: DiffArguments) -> Result<CommitToolResult> {
        let text = match arguments.commit {
            Some(_) if !arguments.changes.is_empty() || !arguments.paths.is_empty() => {
                return Err(Failure::new(ErrorCode::BadArguments, "Give either commit, or changes and paths."));
            }
            Some(number) => report::planned_diff(&plan::commit_diff(repo, &store.load()?.newest()?.plan, number)?)?,
            None => {
                let snapshot = recover_and_snapshot(repo, &self.config)?;
                snapshot.ensure_unblocked()?;
                report::pending_diff(&arguments.select(&snapshot.changes)?)?
            }
        };
        CommitToolResult::page(&text, arguments.offset)
    }

    fn publish(&self, repo: &Repo, store: &Store, draft: &Draft) -> Result<CommitToolResult> {
        let snapshot = recover_and_snapshot(repo, &self.config)?;
        // Before the lock, which a live run would hold.
        snapshot.ensure_unblocked()?;
        store.change(|record| {
            plan::publish(record, &self.session, &snapshot, draft)?;
            let users_messages = rewording::report(record);
            let published = record.newest()?;
            Ok(CommitToolResult::about(published.plan.revision, report::published(published) + &users_messages))
        })
    }

    fn request_approval(
        &self,
        repo: &Repo,
        store: &Store,
        asked: RevisionArguments,
        environment: Option<CommitEnvironment>,
    ) -> Result<CommitToolResult> {
        let snapshot = recover_and_snapshot(repo, &self.config)?;
        snapshot.ensure_unblocked()?;
        store.change(|record| {
            plan::open_revision(record, asked.revision)?;
            plan::ensure_current(store, record, &snapshot)?;
            review::open(repo, record, environment).map(CommitToolResult::asking)
        })
    }
}

impl DiffArguments {
    fn select<'a>(&self, changes: &'a [Change]) -> Result<Vec<&'a Change>> {
        let ids = self.changes.iter().map(|id| plan::change_of(id.trim()));
        let wanted: Vec<_> = ids.chain(self.paths.iter().map(|path| tidy_path(path))).map(str::as_bytes).collect();
        let names = |change: &'a Change| {
            change.file.entries().flat_map(|entry| scopes_of(&entry.path)).chain([change.id.as_bytes()])
        };
        let known: HashSet<_> = changes.iter().flat_map(names).collect();
        let unknown = wanted.iter().filter(|name| !known.contains(**name));
        let unknown = name_some(unknown.map(|name| format!("\"{}\"", String::from_utf8_lossy(name))));
        if !unknown.english().is_empty() {
            return Err(Failure::new(
                ErrorCode::BadArguments,
                format!("Nothing is pending for {unknown}. Read the status."),
            ));
        }
        let wanted: HashSet<_> = wanted.into_iter().collect();
        Ok(changes.iter().filter(|change| wanted.is_empty() || names(change).any(|at| wanted.contains(at))).collect())
    }
}
