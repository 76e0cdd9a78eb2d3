//! Running an approved revision from start to end, and closing a run whose process was killed.

use super::{
    compose::{ChosenParts, Composer},
    config::CommitConfig,
    diff::{self, FileDiff, display, name_some},
    formatting,
    git::{self, Oid, Repo},
    index::IndexCopy,
    plan, report,
    run::{self, Run},
    snapshot::Snapshot,
    store::{CommitState, Lock, Plan, Revision, Store},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::text,
    message,
    message::Message,
    process::Cancel,
};
use std::{
    collections::HashSet,
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::Path,
};

const SHOWN_OUTPUT_BYTES: u64 = 6000;

pub(super) fn busy() -> Message {
    message!(
        "Commits are being made in this repository right now. Try again when that run has ended.",
        "此仓库正在创建提交。请在那次运行结束后重试。"
    )
}

/// Runs the revision, once. Returns the report for the model.
pub(super) fn execute(
    repo: &Repo,
    config: &CommitConfig,
    store: &Store,
    number: usize,
    cancel: &Cancel,
) -> Result<String> {
    let refuse_as_busy = || Failure::new(ErrorCode::Busy, busy());
    let lock_name = format!("{}.lock", text::digest(repo.common_dir.as_os_str().as_encoded_bytes()));
    let lock_file = config.lock_dir()?.map(|folder| folder.join(lock_name));
    let _repository_lock = lock_file.map(|file| Lock::try_take(&file)?.ok_or_else(refuse_as_busy)).transpose()?;
    if recover(repo, config)? {
        return Err(refuse_as_busy());
    }
    let _session_lock = store.lock()?;
    let mut record = store.load()?;
    let revision = plan::open_revision(&mut record, number)?;
    if revision.approved_digest != Some(revision.digest()) {
        let message = message!(
            "The user has not approved revision {number}, so nothing was committed.",
            "第 {number} 版尚未获得批准，因此未提交任何内容。"
        );
        return Err(Failure::new(ErrorCode::NotApproved, message));
    }
    let snapshot = Snapshot::take(repo)?;
    plan::ensure_current(store, &mut record, &snapshot)?;
    let revision = record.newest()?;
    revision.index_trees = index_trees(&revision.plan, &snapshot)?;

    let repo = &repo.uncancellable();
    let mut run = Run::new(repo, store, record);
    run.lock.wait_until_free()?;
    let saved_index = IndexCopy::new(repo, store.folder.join("index"))?.path;
    run.start()?;
    let (state, problem) = match commit_all(&mut run, repo, store, &snapshot, cancel) {
        Ok(()) => (CommitState::Completed, None),
        Err(failure) if failure.code == ErrorCode::Cancelled => (CommitState::Cancelled, None),
        Err(failure) => (CommitState::Failed, Some(failure.message)),
    };
    // When the index cannot be updated, the run stays unfinished and keeps its lock, and the next status tries again.
    if let Err(failure) = run.end_commit(false) {
        let (commits, next) = (report::commits(run.revision()), "Once that is mended, read the status.");
        return Ok(format!("The run stopped because the index could not be updated: {failure}\n{next}\n{commits}"));
    }
    run.finish(state, problem)?;
    if state == CommitState::Completed {
        let _ = fs::remove_file(saved_index);
    }
    Ok(report::revision(run.revision()) + &edited_meanwhile(repo, &snapshot.work_tree).unwrap_or_default())
}

fn commit_all(run: &mut Run, repo: &Repo, store: &Store, snapshot: &Snapshot, cancel: &Cancel) -> Result<()> {
    let stop = |why: Message| Failure::new(ErrorCode::CommitFailed, why);
    for number in 1..=run.revision().plan.commits.len() {
        if cancel.is_cancelled() {
            return Err(Failure::new(ErrorCode::Cancelled, "cancelled"));
        }
        let is_missing = |run: &Run| run.revision().landed.len() < number;
        // Looked at again, so that what the user saved during earlier commits is not taken for a formatter's work.
        let accepts_formatting = run.revision().plan.accepts_formatting();
        let before = (accepts_formatting && number > 1).then(|| formatting::work_tree(repo)).flatten();
        let before = before.as_ref().unwrap_or(&snapshot.work_tree);
        let mut succeeded = attempt(run, &[])?;
        if is_missing(run) {
            let rewritten = formatting::rewritten_files(repo, run.revision(), before)?;
            let paths: Vec<_> = rewritten.iter().map(|file| display(file.path())).collect();
            if !paths.is_empty() && !accepts_formatting {
                let (names, output) = (name_some(paths.clone()), git_output(store, snapshot));
                run.note_rewritten_and_refused(paths)?;
                return Err(stop(message!(
                    "Commit {number} was not made: a hook rewrote {names} and refused it. {output}",
                    "第 {number} 个提交未创建：钩子改写了 {names} 并拒绝了该提交。{output}"
                )));
            }
            if !paths.is_empty() && formatting::may_enter(repo, run.revision(), number, &paths, before)? {
                succeeded = attempt(run, &rewritten)?;
            }
        }
        if is_missing(run) {
            let output = git_output(store, snapshot);
            return Err(stop(message!("Commit {number} was not made. {output}", "第 {number} 个提交未创建。{output}")));
        }
        if !succeeded {
            return Err(stop(message!(
                "Commit {number} was made, but git reported an error. {output}",
                "第 {number} 个提交已创建，但 git 报告了错误。{output}",
                output = git_output(store, snapshot)
            )));
        }
        if let Some(why) = run.deviation()
            && !formatting::is_accepted(repo, run.revision(), &snapshot.work_tree)?
        {
            return Err(stop(why));
        }
    }
    Ok(())
}

/// One `git commit` for the next commit. Returns whether git succeeded.
fn attempt(run: &mut Run, formatting: &[FileDiff]) -> Result<bool> {
    let number = run.revision().landed.len() + 1;
    run.stage_next(formatting).map_err(|why| {
        let message = message!("Commit {number} was not started, because {why}", "第 {number} 个提交未开始：{why}");
        Failure::new(ErrorCode::CommitFailed, message)
    })?;
    let succeeded = run.git_commit()?;
    run.end_commit(succeeded)?;
    Ok(succeeded)
}

/// Builds every tree again, which also brings back objects that `git gc` has dropped since the review.
fn index_trees(plan: &Plan, snapshot: &Snapshot) -> Result<Vec<Oid>> {
    let (mut composer, mut chosen) = (Composer::new(snapshot), HashSet::new());
    let mut trees = vec![snapshot.index_tree.clone()];
    for commit in &plan.commits {
        chosen.extend(&commit.parts);
        let choice = |with_staged: bool| -> ChosenParts {
            let parts = snapshot.changes.iter().map(|change| {
                let is_in = |part| (with_staged && change.staged) || chosen.contains(&change.part_id(part));
                (0..change.parts()).map(is_in).collect()
            });
            parts.collect()
        };
        if composer.tree(&choice(false))? != commit.tree {
            let message = message!(
                "The changes no longer give the approved trees, so nothing was committed. Publish again.",
                "当前改动已无法得到批准的内容，因此未提交。请重新规划。"
            );
            return Err(Failure::new(ErrorCode::Stale, message));
        }
        trees.push(composer.tree(&choice(true))?);
    }
    Ok(trees)
}

fn edited_meanwhile(repo: &Repo, before: &str) -> Option<String> {
    let after = formatting::work_tree(repo).filter(|after| after != before)?;
    let names = name_some(diff::paths_between(repo, before, &after).ok()?);
    Some(format!("\nA hook or another program changed these files during the run: {names}."))
}

fn git_output(store: &Store, snapshot: &Snapshot) -> Message {
    let path = store.git_output_file();
    if snapshot.changes.iter().any(|change| change.file.is_secret) {
        return message!(
            "A hook may have quoted a secret file, so the output is only in {path}.",
            "钩子的输出可能含有机密文件的内容，因此只保存在 {path} 中。",
            path = path.display()
        );
    }
    let mut tail = Vec::new();
    let read = File::open(&path).and_then(|mut file| {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(SHOWN_OUTPUT_BYTES)))?;
        file.take(SHOWN_OUTPUT_BYTES).read_to_end(&mut tail)
    });
    match (read, git::printed_text(&tail).as_str()) {
        (Err(error), _) => Failure::io("read", &path)(error).message,
        (_, "") => message!("git and its hooks printed nothing.", "git 及其钩子没有任何输出。"),
        (_, printed) => {
            message!("The end of what git and its hooks printed:\n{printed}", "git 及其钩子的最后一段输出：\n{printed}")
        }
    }
}

/// Closes every run in this work tree whose process has died. Returns whether one is still alive.
pub(super) fn recover(repo: &Repo, config: &CommitConfig) -> Result<bool> {
    let repo = &repo.uncancellable();
    let mut is_alive = false;
    for entry in fs::read_dir(&repo.git_dir).map_err(Failure::io("list", &repo.git_dir))?.flatten() {
        let name = entry.file_name();
        let Some(key) = name.to_str().and_then(|name| name.strip_prefix(run::FOLDER_PREFIX)) else { continue };
        let store = Store::by_key(config, key.into())?;
        // A dsh with another `dataDir` looks after its own runs.
        if !store.file().exists() {
            is_alive |= run::git_is_running(&entry.path());
            continue;
        }
        match store.try_lock()? {
            Some(_lock) if !run::git_is_running(&entry.path()) => close(Run::new(repo, &store, store.load()?))?,
            _ => is_alive = true,
        }
    }
    Ok(is_alive)
}

fn close(mut run: Run) -> Result<()> {
    if !run.is_running() {
        run.lock.release()?;
        return run.remove_folder();
    }
    run.end_commit(false)?;
    let Revision { plan, landed, .. } = run.revision();
    match run.deviation() {
        Some(why) => run.finish(CommitState::Failed, Some(why)),
        None if landed.len() == plan.commits.len() => run.finish(CommitState::Completed, None),
        None => run.finish(CommitState::Interrupted, None),
    }
}

/// What a hook script reports from inside `git commit`.
#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum GitHookEvent {
    /// A hook may have staged files, and git is about to commit them.
    Staged,
    /// A hook has refused the commit.
    Aborted,
    /// The commit exists, and the user's `post-commit` hook is next.
    Committed,
    /// The commit exists, and no hook is left.
    Finished,
}

/// Takes no session lock: the sidecar that holds it is waiting for git, and if it has died, `recover` waits for git.
pub fn on_hook_event(plan_folder: &Path, event: GitHookEvent) -> Result<()> {
    let store = Store::in_folder(plan_folder);
    let mut record = store.load()?;
    let repo = Repo::open(&record.newest()?.plan.root, &Cancel::new())?;
    let mut run = Run::new(&repo, &store, record);
    match event {
        _ if !run.is_running() => Ok(()),
        GitHookEvent::Staged => run.keep_out(),
        GitHookEvent::Aborted => run.end_commit(false),
        GitHookEvent::Committed => run.catch_up(true),
        GitHookEvent::Finished => run.end_commit(true),
    }
}
