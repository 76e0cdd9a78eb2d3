//! git's own `index.lock`. While it exists, every git command that would write the index is refused.

use super::git::Repo;
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::in_use,
    message,
};
use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
    thread::sleep,
    time::Duration,
};
use tempfile::NamedTempFile;

/// An editor that refreshes its git view holds the lock for a moment.
const RETRIES: usize = 20;
const PAUSE: Duration = Duration::from_millis(100);

/// Dropping it releases nothing: after a crash, the lock must stay until the index has caught up with HEAD.
pub struct IndexLock {
    git_dir: PathBuf,
    path: PathBuf,
    /// Tells our lock from git's, also for another process that finishes the same run.
    content: String,
}

impl IndexLock {
    pub fn new(repo: &Repo, run_key: &str) -> Self {
        let content = format!("dsh's commit agent is making a commit (run {run_key}).\n");
        Self { git_dir: repo.git_dir.clone(), path: repo.git_dir.join("index.lock"), content }
    }

    pub fn is_ours(&self) -> bool {
        let has_our_size = fs::metadata(&self.path).is_ok_and(|file| file.len() == self.content.len() as u64);
        has_our_size && fs::read(&self.path).is_ok_and(|content| content == self.content.as_bytes())
    }

    pub fn take(&self) -> Result<()> {
        if self.is_ours() {
            return Ok(());
        }
        for _ in 0..RETRIES {
            match self.create() {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => sleep(PAUSE),
                result => return result.map_err(Failure::io("create", &self.path)),
            }
        }
        Err(self.held_by_another())
    }

    /// To refuse a run before it uses up its approval.
    pub fn wait_until_free(&self) -> Result<()> {
        for _ in 0..RETRIES {
            if !self.path.exists() {
                return Ok(());
            }
            sleep(PAUSE);
        }
        Err(self.held_by_another())
    }

    pub fn release(&self) -> Result<()> {
        if self.is_ours() {
            in_use::retry(|| fs::remove_file(&self.path)).map_err(Failure::io("delete", &self.path))?;
        }
        Ok(())
    }

    /// The file appears with its content in one step, so that a kill cannot leave a lock without an owner.
    fn create(&self) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(&self.git_dir)?;
        file.write_all(self.content.as_bytes())?;
        file.persist_noclobber(&self.path).map(drop).map_err(|failed| failed.error)
    }

    fn held_by_another(&self) -> Failure {
        let path = self.path.display();
        let message = message!(
            "{path} exists, so another git command is running or has crashed. Wait for it, or delete that file if \
             none is running.",
            "{path} 已存在，说明另一个 git 命令正在运行或已崩溃。请等它结束；若没有命令在运行，请删除该文件。"
        );
        Failure::new(ErrorCode::Busy, message)
    }
}
