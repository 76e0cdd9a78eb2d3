//! Plans on disk: one folder a session, with every revision in `plan.json`. docs/commit.md describes the format.

use super::{
    config::CommitConfig,
    diff::CommitFile,
    git::{Oid, Position},
    hooks::CommitEnvironment,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        edit::{self, Edit},
        text,
    },
    message,
    message::{Language, Message},
    secrets,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub language: Language,
    pub revisions: Vec<Revision>,
}

/// A plan, and what became of it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    pub plan: Plan,
    pub state: CommitState,
    pub approved_digest: Option<String>,
    /// Why it is stale, or why its run stopped.
    problem: Option<String>,
    #[serde(default)]
    problem_in_chinese: Option<String>,
    /// What the review named for the git hooks.
    #[serde(default)]
    pub environment: Option<CommitEnvironment>,
    /// What the real index holds before the run and after each commit.
    pub index_trees: Vec<Oid>,
    /// The tree that git was given for each commit that was started. It keeps what hooks changed in earlier ones.
    #[serde(default)]
    pub staged_trees: Vec<Oid>,
    pub landed: Vec<Landed>,
    /// Excluded or secret files that a hook staged, and that were taken out again before the commit.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub kept_out: BTreeSet<String>,
    /// The own files of the commit that the run stopped at, if a hook rewrote them and then refused that commit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rewritten_and_refused: Vec<String>,
}

/// Never changes once it is published. A new field is left out while it is empty, so that old digests still hold.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub session: String,
    pub revision: usize,
    pub root: PathBuf,
    pub position: Position,
    pub base_tree: Oid,
    pub commits: Vec<PlannedCommit>,
    pub excluded: Vec<CommitExclusion>,
    /// The id and the paths of every change, committed or not, to a file that the plan commits.
    pub basis: BTreeMap<String, Vec<String>>,
    /// Pending files whose content must not be shown.
    pub secret_paths: BTreeSet<String>,
    /// Files that a hook reformatted in an earlier run. If there are any, this plan lets hooks do the same.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reformatted_earlier: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reworded_by_user: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PlannedCommit {
    pub message: String,
    pub rationale: String,
    /// Ids of whole changes and of hunks.
    pub parts: Vec<String>,
    pub tree: Oid,
    pub files: Vec<CommitFile>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct CommitExclusion {
    pub paths: Vec<String>,
    pub reason: String,
}

/// A commit that git has made.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Landed {
    pub id: Oid,
    pub tree: Oid,
    /// Its tree, its parent and its branch are the planned ones.
    pub as_planned: bool,
    #[serde(default)]
    pub has_other_parent: bool,
    /// Where HEAD was, if the commit is not on the planned branch.
    #[serde(default)]
    pub elsewhere: Option<Position>,
    /// Its message, if a hook rewrote it.
    #[serde(default)]
    pub message: Option<String>,
    #[serde(default)]
    pub changed_by_hooks: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CommitState {
    Proposed,
    Approved,
    // The user asked for changes.
    Declined,
    // The user wants none of the commits that are not made.
    Rejected,
    Superseded,
    Stale,
    Running,
    Completed,
    Failed,
    Cancelled,
    Interrupted,
}

impl CommitState {
    /// Whether it can still be approved or run.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Proposed | Self::Approved | Self::Declined)
    }
}

impl Plan {
    pub fn accepts_formatting(&self) -> bool {
        !self.reformatted_earlier.is_empty()
    }

    /// People and the model count commits from 1.
    pub fn commit_index(&self, number: usize) -> Result<usize> {
        let (revision, count) = (self.revision, self.commits.len());
        if !(1..=count).contains(&number) {
            let message = message!(
                "Revision {revision} has commits 1 to {count}.",
                "第 {revision} 版只有第 1 到 {count} 个提交。"
            );
            return Err(Failure::new(ErrorCode::NoCommit, message));
        }
        Ok(number - 1)
    }

    pub fn tree_before(&self, commit: usize) -> &str {
        commit.checked_sub(1).map_or(&self.base_tree, |previous| &self.commits[previous].tree)
    }

    /// Also for a file that the plan does not know: one that git ignores, or that a hook has written since.
    pub fn is_secret(&self, path: &str) -> bool {
        self.secret_paths.contains(path) || secrets::is_secret_file(Path::new(path))
    }

    pub fn committed_secrets(&self) -> BTreeSet<&str> {
        let files = self.commits.iter().flat_map(|commit| &commit.files);
        files.filter(|file| file.secret).map(|file| file.path.as_str()).collect()
    }
}

impl Revision {
    /// A hash of everything that the user approves, so that an approval cannot apply to a changed plan.
    pub fn digest(&self) -> String {
        let mut json = serde_json::to_vec(&self.plan).expect("a plan is JSON");
        if let Some(environment) = &self.environment {
            json.extend(serde_json::to_vec(environment).expect("an environment is JSON"));
        }
        text::sha256(json)
    }

    /// Every change of state ends an approval.
    pub fn enter(&mut self, state: CommitState, problem: Option<Message>) {
        self.state = state;
        self.approved_digest = None;
        self.problem = problem.as_ref().map(|problem| problem.english().to_owned());
        self.problem_in_chinese = problem.map(|problem| Language::Chinese.apply(|| problem.to_string()));
    }

    pub fn problem(&self) -> Option<Message> {
        let english = self.problem.as_ref()?;
        Some(Message::new(|| english.clone(), || self.problem_in_chinese.as_ref().unwrap_or(english).clone()))
    }

    pub fn staged_tree(&self, commit: usize) -> &str {
        self.staged_trees.get(commit).unwrap_or(&self.plan.commits[commit].tree)
    }

    /// It has stopped or gone stale before its last commit.
    pub fn has_commits_left(&self) -> bool {
        use CommitState::{Cancelled, Failed, Interrupted, Stale};
        matches!(self.state, Stale | Failed | Cancelled | Interrupted) && self.landed.len() < self.plan.commits.len()
    }

    pub fn is_stopped_by_formatter(&self) -> bool {
        self.state == CommitState::Failed && !self.plan.accepts_formatting() && self.reformatted_files().is_some()
    }

    /// What hooks changed in the last commit, if they touched only its own files, as a formatter does.
    pub fn reformatted_files(&self) -> Option<&[String]> {
        if !self.rewritten_and_refused.is_empty() {
            return Some(&self.rewritten_and_refused);
        }
        let last = self.landed.last().filter(|last| !last.has_other_parent && last.elsewhere.is_none())?;
        let own: BTreeSet<_> = self.plan.commits[self.landed.len() - 1].files.iter().map(|file| &file.path).collect();
        let changed = &last.changed_by_hooks[..];
        if !changed.is_empty() && changed.iter().all(|path| own.contains(path)) { Some(changed) } else { None }
    }
}

impl Record {
    pub fn newest(&mut self) -> Result<&mut Revision> {
        self.revisions.last_mut().ok_or_else(|| {
            let message = message!("No plan has been published in this session.", "此会话尚未发布计划。");
            Failure::new(ErrorCode::NoPlan, message)
        })
    }

    /// The revision before it can no longer be approved or run.
    pub fn add(&mut self, plan: Plan) -> &mut Revision {
        if let Some(previous) = self.revisions.last_mut().filter(|previous| previous.state.is_open()) {
            previous.enter(CommitState::Superseded, None);
        }
        self.revisions.push(Revision {
            plan,
            state: CommitState::Proposed,
            approved_digest: None,
            problem: None,
            problem_in_chinese: None,
            environment: None,
            index_trees: Vec::new(),
            staged_trees: Vec::new(),
            landed: Vec::new(),
            kept_out: BTreeSet::new(),
            rewritten_and_refused: Vec::new(),
        });
        self.revisions.last_mut().expect("one was just added")
    }
}

/// One session's folder.
pub struct Store {
    pub key: String,
    pub folder: PathBuf,
}

impl Store {
    pub fn of(config: &CommitConfig, session: &str) -> Result<Self> {
        Self::by_key(config, text::digest(session))
    }

    pub fn by_key(config: &CommitConfig, key: String) -> Result<Self> {
        Ok(Self { folder: config.data_dir()?.join("plans").join(&key), key })
    }

    pub fn in_folder(folder: &Path) -> Self {
        Self { key: folder.file_name().unwrap_or_default().to_string_lossy().into_owned(), folder: folder.into() }
    }

    /// What git and its hooks printed during the last commit.
    pub fn git_output_file(&self) -> PathBuf {
        self.folder.join("git-output.txt")
    }

    pub fn file(&self) -> PathBuf {
        self.folder.join("plan.json")
    }

    pub fn load(&self) -> Result<Record> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let file = self.file();
        let Some(loaded) = edit::load(&file, MAX_BYTES)? else {
            return Ok(Record { version: VERSION, language: Language::default(), revisions: Vec::new() });
        };
        let refuse = |why: Message| {
            let file = file.display();
            let message = message!("{file} {why}. Start a new commit session.", "{file} {why}。请开始新的提交会话。");
            Failure::new(ErrorCode::UnreadablePlan, message)
        };
        let damaged = |_| refuse(message!("is damaged", "已损坏"));
        match serde_json::from_str::<Versioned>(&loaded.text).map_err(damaged)?.version {
            VERSION => serde_json::from_str(&loaded.text).map_err(damaged),
            other => Err(refuse(message!(
                "has format {other}, and this release reads format {VERSION}",
                "的格式版本为 {other}，而当前版本只能读取格式 {VERSION}"
            ))),
        }
    }

    /// Only under the session's lock.
    pub fn save(&self, record: &Record) -> Result<()> {
        let json = serde_json::to_string(record).map_err(|error| Failure::new(ErrorCode::Io, error.to_string()))?;
        Edit { cap: MAX_BYTES, private: true, ..Edit::default() }.apply(&self.file(), |_| Ok(json)).map(drop)
    }

    /// Loads, changes and saves the record under the session's lock. Saves nothing if `change` fails.
    pub fn change<T>(&self, change: impl FnOnce(&mut Record) -> Result<T>) -> Result<T> {
        let _lock = self.lock()?;
        let mut record = self.load()?;
        let result = change(&mut record)?;
        self.save(&record)?;
        Ok(result)
    }

    /// A run holds it from start to end, so others can tell a live run from a dead one.
    pub fn try_lock(&self) -> Result<Option<Lock>> {
        Lock::try_take(&self.folder.join("lock"))
    }

    pub fn lock(&self) -> Result<Lock> {
        let path = self.folder.join("lock");
        let file = open_lock(&path)?;
        file.lock().map_err(Failure::io("lock", &path))?;
        Ok(Lock(file))
    }
}

/// A file lock. The system releases it when its process ends, so a crash leaves no stale lock.
pub struct Lock(File);

impl Lock {
    pub fn try_take(path: &Path) -> Result<Option<Self>> {
        let file = open_lock(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(Failure::io("lock", path)(error)),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Unlock explicitly: a child that another thread has forked shares the open file until it calls exec.
        let _ = self.0.unlock();
    }
}

fn open_lock(path: &Path) -> Result<File> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(Failure::io("create", folder))?;
    File::options().create(true).truncate(false).write(true).open(path).map_err(Failure::io("open", path))
}
