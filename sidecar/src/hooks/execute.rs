//! Running one hook with the user's rights, outside dsh's sandbox.

use super::job::HookProcess;
use crate::{
    library_errors, message,
    message::Message,
    process::{self, Cancel, Ending, Limits},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// How a hook's process ended, here or in the sandbox.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookOutcome {
    pub ending: HookEnding,
    pub stdout: String,
    pub stderr: String,
    /// stdout was over the limit.
    pub truncated: bool,
    /// It failed in the sandbox, with words that dsh takes for a refusal of the sandbox's.
    #[serde(default)]
    pub denied: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum HookEnding {
    Exited {
        code: i32,
    },
    Killed {
        /// The signal, where it is known.
        signal: Option<String>,
    },
    TimedOut,
    Cancelled,
    /// It could not be started, or the sidecar died while it ran.
    Failed {
        cause: String,
        /// Of `cause`, for the user.
        #[serde(default, skip_serializing_if = "Message::is_needless_translation")]
        translation: Message,
    },
}

impl HookOutcome {
    fn failed(cause: Message) -> Self {
        let ending = HookEnding::Failed { cause: cause.english().to_owned(), translation: cause };
        Self { ending, stdout: String::new(), stderr: String::new(), truncated: false, denied: false }
    }

    pub(super) fn code(&self) -> Option<i32> {
        if let HookEnding::Exited { code } = self.ending { Some(code) } else { None }
    }
}

/// Windows has no signals. A crash gives a negative code there, and Git's bash gives a signal's number times 256.
fn is_crash(code: i32) -> bool {
    cfg!(windows) && (code < 0 || (code > 0 && code % 256 == 0))
}

pub fn run(process: &HookProcess, cancel: &Cancel) -> HookOutcome {
    let program = process.words.first().map_or("", String::as_str);
    let mut command = process::program::command(program, &process.cwd, &process.env);
    if process.clears_env {
        command.env_clear();
    }
    command.args(process.words.iter().skip(1)).current_dir(&process.cwd).envs(&process.env);
    let limits =
        Limits { timeout: Duration::from_millis(process.timeout_ms), max_output_bytes: process.max_output_bytes };
    let outcome = match process::run_watched(command, process.stdin.as_bytes(), limits, cancel) {
        Ok(outcome) => outcome,
        Err(error) => {
            let (folder, error) = (process.cwd.display(), library_errors::io(&error));
            return HookOutcome::failed(message!(
                "{program} could not be started in {folder}: {error}",
                "无法在 {folder} 中启动 {program}：{error}"
            ));
        }
    };
    let ending = match outcome.ending {
        Ending::TimedOut => HookEnding::TimedOut,
        Ending::Cancelled => HookEnding::Cancelled,
        Ending::Exited(status) => match status.code().filter(|code| !is_crash(*code)) {
            Some(code) => HookEnding::Exited { code },
            None => HookEnding::Killed { signal: Some(status.to_string()) },
        },
    };
    HookOutcome {
        ending,
        stdout: outcome.stdout.text(),
        stderr: outcome.stderr.text(),
        truncated: outcome.stdout.truncated,
        denied: false,
    }
}
