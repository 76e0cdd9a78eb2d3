//! Running the few programs that know more than files do, under one deadline.

use super::found::Discovered;
use crate::{
    envs::layout,
    files::{
        cache::{Cache, Weighed},
        paths,
    },
    library_errors, message,
    message::Message,
    process::{self, Cancel, Ending, Limits},
};
use std::{
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

/// By the program that gave them.
static ANSWERS: Cache<PathBuf, (), ProbeAnswer> = Cache::with_mebibytes(16);

#[derive(Clone)]
struct ProbeAnswer {
    given_at: Instant,
    found: Discovered,
}

impl Weighed for ProbeAnswer {
    fn bytes(&self) -> usize {
        const ROUGH_ENTRY_BYTES: usize = 512;
        (1 + self.found.entries.len()) * ROUGH_ENTRY_BYTES
    }
}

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
    pub(super) fn consult(&self, program: &Path, ask: impl FnOnce() -> Result<Discovered, Message>) -> Discovered {
        let shown = program.display();
        if self.is_in_project(program) {
            return Discovered::warning(message!(
                "{shown} was not run, because it is inside the workspace.",
                "{shown} 位于工作区内，因此未运行。"
            ));
        }
        if let Some(answer) = ANSWERS.get(program, &()).filter(|answer| answer.given_at.elapsed() < self.max_age) {
            return answer.found;
        }
        let found = ask().unwrap_or_else(|why| {
            Discovered::warning(message!(
                "{shown} {why}. Some environments may not be listed.",
                "{shown} {why}。部分环境可能未列出。"
            ))
        });
        if !self.cancel.is_cancelled() {
            ANSWERS.insert(program.to_owned(), (), ProbeAnswer { given_at: Instant::now(), found: found.clone() });
        }
        found
    }

    /// The standard output, or what went wrong as the rest of a sentence about the program.
    pub(super) fn run(&self, program: &Path, arguments: &[&str]) -> Result<Vec<u8>, Message> {
        let mut command = Command::new(program);
        // A wrapper script looks its interpreter up on PATH, and Python imports from the current folder.
        let path = layout::search_path().into_iter().filter(|folder| !self.is_in_project(folder));
        command.args(arguments).env("PATH", std::env::join_paths(path).unwrap_or_default());
        command.env_remove("PYTHONPATH").env_remove("WSL_UTF8");
        command.current_dir(paths::home().filter(|home| home.is_dir()).unwrap_or_else(std::env::temp_dir));
        let limits = Limits { timeout: self.timeout.saturating_sub(self.started.elapsed()), max_output_bytes: 4 << 20 };
        let outcome = process::run(command, b"", limits, self.cancel).map_err(|error| {
            message!("could not start: {cause}", "无法启动：{cause}", cause = library_errors::io(&error))
        })?;
        match outcome.ending {
            Ending::Exited(status) if status.success() => Ok(outcome.stdout.bytes),
            Ending::Exited(status) => {
                let complaint = outcome.stderr.text();
                let last_line = complaint.trim().lines().last().unwrap_or("no message");
                Err(message!("failed ({status}): {last_line:.300}", "运行失败（{status}）：{last_line:.300}"))
            }
            Ending::TimedOut => Err(message!(
                "did not answer within {ms} ms (probeTimeoutMs)",
                "在 {ms} 毫秒内没有响应（probeTimeoutMs）",
                ms = self.timeout.as_millis()
            )),
            Ending::Cancelled => Err(message!("was cancelled", "已取消")),
        }
    }
}
