//! One run of an approved revision: its commits, one by one, under git's own lock.
//!
//! Like `git commit -- PATHS`, each commit takes `index.lock`, is made from a copy of the index, and then updates the
//! real index before the lock goes. A user's git command is therefore refused or sees HEAD and the index agree.
//!
//! Up to three processes can finish a commit, so `catch_up` can be repeated: `git commit` through its hook scripts, the
//! sidecar that started it, and after a crash the next sidecar.

use super::{
    diff::{self, FileDiff, display, name_some},
    git::{self, Logged, Position, Repo, short, subject},
    hooks::GitCommit,
    index::{Edits, IndexCopy},
    index_lock::IndexLock,
    left_out,
    store::{CommitState, Landed, Record, Revision, Store},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::in_use,
    message,
    message::Message,
};
use std::{
    collections::HashSet,
    fs::{self, File},
    path::{Path, PathBuf},
};

/// In the git folder, followed by the store's key. It exists while a run is unfinished, for every session to find.
pub const FOLDER_PREFIX: &str = "dsh-commit-";
const MESSAGE_FILE: &str = "message";
const INDEX_COPY: &str = "index";
/// This file exists whenever no commit is under way, so that the real index needs no update.
const INDEX_IS_CURRENT: &str = "index-is-current";

/// It is always the newest revision that runs.
pub struct Run<'a> {
    repo: &'a Repo,
    store: &'a Store,
    record: Record,
    folder: PathBuf,
    pub lock: IndexLock,
}

impl<'a> Run<'a> {
    pub fn new(repo: &'a Repo, store: &'a Store, record: Record) -> Self {
        let folder = repo.git_dir.join(format!("{FOLDER_PREFIX}{}", store.key));
        Self { repo, store, record, folder, lock: IndexLock::new(repo, &store.key) }
    }

    pub fn revision(&self) -> &Revision {
        self.record.revisions.last().expect("a run has a revision")
    }

    pub fn is_running(&self) -> bool {
        self.record.revisions.last().is_some_and(|revision| revision.state == CommitState::Running)
    }

    pub fn start(&mut self) -> Result<()> {
        fs::create_dir_all(&self.folder).map_err(Failure::io("create", &self.folder))?;
        self.mark_index_current()?;
        self.record.newest()?.enter(CommitState::Running, None);
        self.store.save(&self.record)
    }

    /// Takes the lock and stages the next commit in the copy. `formatting` goes in as if a hook had staged it.
    pub fn stage_next(&mut self, formatting: &[FileDiff]) -> Result<()> {
        self.lock.take()?;
        let Revision { plan, landed, .. } = self.revision();
        let next = landed.len();
        if self.repo.position()? != self.position_before(next) {
            let why = message!("something else has moved HEAD.", "HEAD 已被其他操作移动。");
            return Err(Failure::new(ErrorCode::Stale, why));
        }
        let index = IndexCopy::new(self.repo, self.folder.join(INDEX_COPY))?;
        self.ensure_not_restaged(&index, next)?;
        index.become_tree(&plan.commits[next].tree)?;
        // What hooks changed in the earlier commits must stay.
        if let Some(previous) = landed.last().filter(|previous| previous.tree != plan.tree_before(next)) {
            index.apply(&Edits::of(&diff::entries_between(self.repo, plan.tree_before(next), &previous.tree)?))?;
        }
        let staged_trees = &mut self.record.newest()?.staged_trees;
        staged_trees.truncate(next);
        staged_trees.push(index.tree()?);
        index.apply(&Edits::of(formatting))?;
        self.store.save(&self.record)?;
        let marker = self.folder.join(INDEX_IS_CURRENT);
        fs::remove_file(&marker).map_err(Failure::io("delete", &marker))
    }

    /// The index is unlocked between commits. One of this commit's files that was unstaged then would undo it later.
    fn ensure_not_restaged(&self, index: &IndexCopy, commit: usize) -> Result<()> {
        let Revision { plan, index_trees, .. } = self.revision();
        let moved = index.changes_since(&index_trees[commit])?;
        if moved.is_empty() {
            return Ok(());
        }
        let own = diff::entries_between(self.repo, plan.tree_before(commit), &plan.commits[commit].tree)?;
        let own: HashSet<_> = own.iter().map(FileDiff::path).collect();
        let clashes: Vec<_> = moved.iter().map(FileDiff::path).filter(|path| own.contains(path)).map(display).collect();
        if clashes.is_empty() {
            return Ok(());
        }
        let names = name_some(clashes);
        let why = message!("these were staged or unstaged meanwhile: {names}.", "以下文件的暂存状态已改变：{names}。");
        Err(Failure::new(ErrorCode::Stale, why))
    }

    /// Returns whether git succeeded. It is never killed, and writes to a file that outlives us: a hook that is cut off
    /// may leave the user's edits in a stash.
    pub fn git_commit(&mut self) -> Result<bool> {
        let Revision { plan, landed, environment, .. } = self.revision();
        let parent = self.position_before(landed.len()).head;
        let mut command = GitCommit {
            repo: self.repo,
            run_folder: &self.folder,
            plan_folder: &self.store.folder,
            index_copy: &self.folder.join(INDEX_COPY),
            parent: parent.as_deref(),
            environment: environment.as_ref(),
        }
        .command()?;

        let (message_file, log_file) = (self.folder.join(MESSAGE_FILE), self.store.git_output_file());
        let written = fs::write(&message_file, format!("{}\n", plan.commits[landed.len()].message));
        let stdin = written.and_then(|()| open_for_git(&message_file)).map_err(Failure::io("write", &message_file))?;
        let log = File::create(&log_file).and_then(|log| Ok((log.try_clone()?, log)));
        let (stdout, stderr) = log.map_err(Failure::io("write", &log_file))?;
        let status = command.stdin(stdin).stdout(stdout).stderr(stderr).status().map_err(git::cannot_start)?;
        // The hook scripts have recorded the commit.
        self.record = self.store.load()?;
        Ok(status.success())
    }

    /// Takes out of the copy what a hook has staged against the plan.
    pub fn keep_out(&mut self) -> Result<()> {
        let Some(copy) = IndexCopy::existing(self.repo, self.folder.join(INDEX_COPY)) else { return Ok(()) };
        let paths = left_out::unstage(self.revision(), &copy)?;
        if paths.is_empty() {
            return Ok(());
        }
        self.record.newest()?.kept_out.extend(paths);
        self.store.save(&self.record)
    }

    /// `catch_up`, and then the lock goes.
    pub fn end_commit(&mut self, git_succeeded: bool) -> Result<()> {
        self.catch_up(git_succeeded)?;
        self.mark_index_current()?;
        self.lock.release()
    }

    /// Records the commit if git has made it. Afterwards the real index holds what was staged plus what was committed.
    pub fn catch_up(&mut self, git_succeeded: bool) -> Result<()> {
        if self.folder.join(INDEX_IS_CURRENT).exists() {
            return Ok(());
        }
        self.record_commit(git_succeeded)?;
        let Revision { landed, staged_trees, .. } = self.revision();
        let Some(last) = landed.last().filter(|_| landed.len() >= staged_trees.len()) else { return Ok(()) };
        // If someone has deleted our lock and switched branches, the index is no longer that of our commit.
        let is_in_head = || self.repo.git(&["merge-base", "--is-ancestor", &last.id, "HEAD"]).bytes().is_ok();
        if self.lock.is_ours() || is_in_head() {
            self.lock.take()?;
            self.update_real_index(landed.len() - 1)?;
        }
        Ok(())
    }

    fn update_real_index(&self, commit: usize) -> Result<()> {
        let revision = self.revision();
        let (before, after) = (&revision.index_trees[commit], &revision.index_trees[commit + 1]);
        let (staged, made) = (revision.staged_tree(commit), &revision.landed[commit].tree);
        let next = IndexCopy::new(self.repo, self.folder.join("next-index"))?;
        next.apply_where_untouched(&diff::entries_between(self.repo, before, after)?, &[before])?;

        // What hooks did to the copy, they would have done to the real index under a plain `git commit`.
        let copy = IndexCopy::existing(self.repo, self.folder.join(INDEX_COPY));
        let by_hooks = match copy.filter(|_| !revision.staged_trees.is_empty()) {
            Some(copy) => copy.changes_since(staged)?,
            None => diff::entries_between(self.repo, staged, made)?,
        };
        next.apply_where_untouched(&by_hooks, &[after, made, revision.plan.tree_before(commit)])?;
        next.replace_real_index()
    }

    /// Where HEAD is before this commit, if nothing but this run has moved it.
    fn position_before(&self, commit: usize) -> Position {
        let Revision { plan, landed, .. } = self.revision();
        let head = landed[..commit].last().map(|previous| previous.id.clone()).or(plan.position.head.clone());
        Position { head, ..plan.position.clone() }
    }

    /// Looks for the commit that is under way. A second look finds the one that a `post-commit` hook has amended.
    fn record_commit(&mut self, git_succeeded: bool) -> Result<()> {
        let revision = self.revision();
        // A run of the first release has no `staged_trees`.
        let index = revision.staged_trees.len().checked_sub(1).unwrap_or(revision.landed.len());
        let Some(planned) = revision.plan.commits.get(index) else { return Ok(()) };
        let (expected, staged) = (self.position_before(index), revision.staged_tree(index));
        let parent = expected.head.as_deref();
        let branch = expected.branch.as_ref().map_or("HEAD".into(), |branch| format!("refs/heads/{branch}"));
        let now = self.repo.position()?;
        let on_branch = self.commits_after(parent, &branch)?;
        // `git switch -c` needs no lock, so the commit can land on another branch.
        let on_head = if now.branch == expected.branch { Vec::new() } else { self.commits_after(parent, "HEAD")? };

        let has_parent = |made: &Logged| made.parents == parent.unwrap_or_default();
        // A hook can change the tree or the message.
        let is_alike = |made: &Logged| made.tree == staged || subject(&made.message) == subject(&planned.message);
        let mut candidates = on_branch.iter().chain(&on_head);
        let found = if git_succeeded {
            candidates.clone().find(|made| is_alike(made)).or(candidates.next())
        } else {
            candidates.find(|made| has_parent(made) && is_alike(made))
        };
        let Some(made) = found else { return Ok(()) };

        let is_on_branch = on_branch.iter().any(|commit| commit.id == made.id);
        let by_hooks = diff::entries_between(self.repo, staged, &made.tree)?;
        let landed = Landed {
            id: made.id.clone(),
            tree: made.tree.clone(),
            as_planned: is_on_branch && has_parent(made) && by_hooks.is_empty(),
            has_other_parent: !has_parent(made),
            elsewhere: Some(now).filter(|_| !is_on_branch),
            message: Some(made.message.clone()).filter(|message| *message != planned.message),
            changed_by_hooks: by_hooks.iter().map(|file| display(file.path())).collect(),
        };
        let all = &mut self.record.newest()?.landed;
        all.truncate(index);
        all.push(landed);
        self.store.save(&self.record)
    }

    /// Oldest first.
    fn commits_after(&self, parent: Option<&str>, name: &str) -> Result<Vec<Logged>> {
        let [Some(tip)] = self.repo.resolve([name])? else { return Ok(Vec::new()) };
        let range = parent.map_or(tip.clone(), |parent| format!("{parent}..{tip}"));
        self.repo.log(&["--first-parent", "--reverse", &range])
    }

    /// How the last commit differs from the plan.
    pub fn deviation(&self) -> Option<Message> {
        let landed = &self.revision().landed;
        let last = landed.last().filter(|last| !last.as_planned)?;
        let how = match &last.elsewhere {
            Some(Position { branch: Some(branch), .. }) => message!(
                "on the branch {branch}, to which HEAD was switched meanwhile",
                "它位于分支 {branch} 上，因为 HEAD 在此期间被切换了"
            ),
            Some(_) => {
                message!("on no branch, because HEAD was detached meanwhile", "HEAD 在此期间已游离，它不在任何分支上")
            }
            None if last.has_other_parent => message!("it has another parent than planned", "它的父提交与计划不同"),
            None if last.changed_by_hooks.is_empty() => message!("it is not as planned", "它与计划不符"),
            None => message!(
                "a hook changed it, and it differs from what was approved in: {paths}",
                "钩子修改了它，以下文件与已批准的内容不同：{paths}",
                paths = name_some(last.changed_by_hooks.iter().cloned())
            ),
        };
        let (number, id) = (landed.len(), short(&last.id));
        Some(message!(
            "Commit {number} was made as {id}, but {how}. It was left in place.",
            "第 {number} 个提交已创建为 {id}，但{how}。该提交已保留。"
        ))
    }

    /// `finish` saves it.
    pub fn note_rewritten_and_refused(&mut self, paths: Vec<String>) -> Result<()> {
        self.record.newest()?.rewritten_and_refused = paths;
        Ok(())
    }

    pub fn finish(&mut self, state: CommitState, problem: Option<Message>) -> Result<()> {
        self.record.newest()?.enter(state, problem);
        self.store.save(&self.record)?;
        self.remove_folder()
    }

    /// Never while git runs: it would take the missing index for an empty one, and commit that.
    pub fn remove_folder(&self) -> Result<()> {
        match in_use::retry(|| fs::remove_dir_all(&self.folder)) {
            Err(error) if self.folder.exists() => Err(Failure::io("delete", &self.folder)(error)),
            _ => Ok(()),
        }
    }

    fn mark_index_current(&self) -> Result<()> {
        let marker = self.folder.join(INDEX_IS_CURRENT);
        fs::write(&marker, "").map_err(Failure::io("write", &marker))
    }
}

/// `git commit` outlives a killed sidecar. Its stdin is the locked message file, so the lock lasts as long as it does.
pub fn git_is_running(run_folder: &Path) -> bool {
    match File::options().write(true).open(run_folder.join(MESSAGE_FILE)) {
        Ok(file) => file.try_lock().map(|()| drop(file.unlock())).is_err(),
        Err(error) => error.kind() != std::io::ErrorKind::NotFound,
    }
}

fn open_for_git(message_file: &Path) -> std::io::Result<File> {
    let mut options = File::options();
    // On Windows a lock ends with the process that took it, but an inherited handle still keeps writers out.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
    let file = options.read(true).open(message_file)?;
    file.lock_shared()?;
    Ok(file)
}
