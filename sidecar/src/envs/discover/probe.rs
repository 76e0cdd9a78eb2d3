//! Running the few programs that know more than files do, under one deadline.

use super::Found;
use crate::{
    envs::layout,
    files::paths,
    process::{self, Cancel, Ending, Limits},
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::Command,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

static ANSWERS: Mutex<BTreeMap<PathBuf, (Instant, Found)>> = Mutex::new(BTreeMap::new());

pub struct Prober<'a> {
    started: Instant,
    timeout: Duration,
    max_age: Duration,
    /// Nothing inside these is run.
    projects: &'a [PathBuf],
    cancel: &'a Cancel,
}

impl<'a> Prober<'a> {
    pub fn new(timeout: Duration, max_age: Duration, projects: &'a [PathBuf], cancel: &'a Cancel) -> Self {
        Self { started: Instant::now(), timeout, max_age, projects, cancel }
    }

    fn is_in_project(&self, path: &Path) -> bool {
        let lives_in = layout::real(path.parent().unwrap_or(path));
        [lives_in, layout::real(path)].iter().any(|path| self.projects.iter().any(|top| path.starts_with(top)))
    }

    /// What `ask` learns from `program`, or a recent answer. A failure is kept too, so a hung program is waited for once.
    pub(super) fn consult(&self, program: &Path, ask: impl FnOnce() -> Result<Found, String>) -> Found {
        if self.is_in_project(program) {
            return Found::warning(format!("{} was not run, because it is inside the workspace.", program.display()));
        }
        let answers = || ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, found)) = answers().get(program).filter(|(when, _)| when.elapsed() < self.max_age) {
            return found.clone();
        }
        let found = ask().unwrap_or_else(|why| {
            Found::warning(format!("{} {why}. Some environments may not be listed.", program.display()))
        });
        if !self.cancel.is_cancelled() {
            answers().insert(program.to_owned(), (Instant::now(), found.clone()));
        }
        found
    }

    /// The standard output, or what went wrong as the rest of a sentence about the program.
    pub(super) fn run(&self, program: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
        let mut command = Command::new(program);
        // A wrapper script looks its interpreter up on PATH, and Python imports from the current folder.
        let path = layout::search_path().into_iter().filter(|folder| !self.is_in_project(folder));
        command.args(arguments).env("PATH", std::env::join_paths(path).unwrap_or_default());
        command.env_remove("PYTHONPATH").env_remove("WSL_UTF8");
        command.current_dir(paths::home().filter(|home| home.is_dir()).unwrap_or_else(std::env::temp_dir));
        let limits = Limits { timeout: self.timeout.saturating_sub(self.started.elapsed()), max_output_bytes: 4 << 20 };
        let outcome = process::run(command, b"", limits, self.cancel).map_err(|e| format!("could not start: {e}"))?;
        match outcome.ending {
            Ending::Exited(status) if status.success() => Ok(outcome.stdout.bytes),
            Ending::Exited(status) => {
                let complaint = outcome.stderr.text();
                let last_line = complaint.trim().lines().last().unwrap_or("no message");
                Err(format!("failed ({status}): {last_line:.300}"))
            }
            Ending::TimedOut => Err(format!("did not answer within {} ms (probeTimeoutMs)", self.timeout.as_millis())),
            Ending::Cancelled => Err("was cancelled".into()),
        }
    }
}
