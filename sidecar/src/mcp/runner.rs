//! `dsh-sidecar mcp-run`: the process that dsh starts in the place of a local server.
//!
//! dsh's client lets a server's stderr through to the terminal, never learns how it ended, and stops only the process
//! that it started (`npx`, not the server below it). This process passes the protocol through untouched, redacts
//! stderr, records the ending, and stops the whole process group.

use super::{endpoint::Values, printed::Printed, redact};
use crate::{
    process::{Cancel, WatchedTree, program, spawn_group},
    secrets::SecretText,
};
use process_wrap::tokio::ChildWrapper;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};
use tokio::time::{sleep, timeout};

/// Holds a [`ServerJob`] as JSON. Arguments would show its secrets to every user of the machine.
pub const JOB_VARIABLE: &str = "DSH_MCP_RUN";

/// For a server to end by itself after its input has closed. dsh sends SIGTERM after the same time.
const EXIT_WAIT: Duration = Duration::from_secs(2);
/// Between SIGTERM and SIGKILL. dsh may kill this process one second after its own SIGTERM.
const TERMINATE_WAIT: Duration = Duration::from_millis(500);
/// For the last output, which a process outside the group could hold open for ever.
const DRAIN_WAIT: Duration = Duration::from_millis(300);

#[derive(Deserialize)]
pub struct ServerJob {
    command: String,
    args: Vec<String>,
    env: Values,
    cwd: String,
    #[serde(default)]
    secrets: Vec<SecretText>,
    /// The inherited variables that the server must not get.
    #[serde(default)]
    withheld: Vec<String>,
    /// Where to write the [`McpEnding`].
    report: PathBuf,
    /// Where to keep its last lines until it has answered.
    progress: PathBuf,
}

/// How a local server's process ended. It holds no secrets.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum McpEnding {
    NotFound {
        command: String,
    },
    NotStarted {
        command: String,
        cause: String,
    },
    /// By itself. `status` is the system's own wording, and there is no `code` after a signal.
    Exited {
        code: Option<i32>,
        status: String,
        output: Vec<String>,
    },
    /// At dsh's request.
    Stopped {
        output: Vec<String>,
    },
}

/// Returns once the server and its group are gone, with whether it ended well.
pub fn run(job: ServerJob) -> io::Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let printed = Arc::new(Printed::new(job.secrets.clone(), job.progress.clone()));
    let outcome = runtime.block_on(supervise(&job, &printed));
    let command = redact::diagnostic(&job.command, &job.secrets);
    let ending = match &outcome {
        Ok(Some(status)) => {
            McpEnding::Exited { code: status.code(), status: status.to_string(), output: printed.last_lines() }
        }
        Ok(None) => McpEnding::Stopped { output: printed.last_lines() },
        Err(error) if error.kind() == io::ErrorKind::NotFound => McpEnding::NotFound { command },
        Err(error) => McpEnding::NotStarted { command, cause: error.to_string() },
    };
    // The folder is gone when dsh no longer cares.
    let _ = fs::write(&job.report, serde_json::to_vec(&ending)?);
    Ok(outcome.is_ok_and(|status| status.is_none_or(|status| status.success())))
}

/// The exit status, or `None` when the server was told to stop.
async fn supervise(job: &ServerJob, printed: &Arc<Printed>) -> io::Result<Option<ExitStatus>> {
    let stop_signal = stop_signal()?;
    let (server_stdin, mut to_server) = io::pipe()?;
    let (from_server, server_stdout) = io::pipe()?;
    let (server_errors, server_stderr) = io::pipe()?;
    let mut command = command_for(job);
    command.stdin(server_stdin).stdout(server_stdout).stderr(server_stderr);
    // On Windows, dsh always ends this process without warning.
    let mut watch = WatchedTree::start();
    let mut server = spawn_group(command, watch.as_mut())?;

    let input_closed = Cancel::new();
    let on_close = input_closed.clone();
    thread::spawn(move || {
        // A write fails when the server has ended, which `wait` reports.
        if relay(io::stdin(), &mut to_server, |_| {}).is_ok() {
            on_close.cancel();
        }
    });
    // Each thread holds a sender, so the channel closes when both have finished.
    let (reading, drained) = mpsc::channel::<()>();
    let (output, errors) = ((printed.clone(), reading.clone()), (printed.clone(), reading));
    thread::spawn(move || {
        let (printed, _reading) = output;
        relay(from_server, io::stdout(), |bytes| printed.note_stdout(bytes))
    });
    thread::spawn(move || {
        let (printed, _reading) = errors;
        printed.relay_stderr(server_errors)
    });

    let status = tokio::select! {
        // The inner child, because the group's own `wait` would wait for background processes too.
        status = server.inner_mut().wait() => Some(status?),
        () = async { input_closed.cancelled().await; sleep(EXIT_WAIT).await } => None,
        () = stop_signal => None,
    };
    let status = status.filter(|status| !(input_closed.is_cancelled() && status.success()));
    end_group(server.as_mut()).await;
    let _ = drained.recv_timeout(DRAIN_WAIT);
    Ok(status)
}

fn command_for(job: &ServerJob) -> Command {
    let folder = if job.cwd.is_empty() { Path::new(".") } else { Path::new(&job.cwd) };
    let found = program::find(job.command.as_ref(), folder, &job.env);
    let mut command = Command::new(found.unwrap_or_else(|| job.command.clone().into()));
    command.args(&job.args).current_dir(folder).env_remove(JOB_VARIABLE);
    for name in &job.withheld {
        command.env_remove(name);
    }
    // While this is set, `dsh-sidecar project trust` refuses to run: a server cannot make the user's choices.
    command.env("DSH_PROJECT_DIR", std::path::absolute(folder).unwrap_or_default());
    command.envs(&job.env);
    command
}

/// Signalling fails only when the group is gone already.
async fn end_group(server: &mut dyn ChildWrapper) {
    #[cfg(unix)]
    if server.signal(rustix::process::Signal::TERM.as_raw()).is_ok() {
        let group_gone = async {
            let _ = server.inner_mut().wait().await;
            // SIGCONT is harmless, and fails once the group is empty.
            while server.signal(rustix::process::Signal::CONT.as_raw()).is_ok() {
                sleep(Duration::from_millis(10)).await;
            }
        };
        let _ = timeout(TERMINATE_WAIT, group_gone).await;
    }
    let _ = server.start_kill();
    let _ = timeout(TERMINATE_WAIT, server.inner_mut().wait()).await;
}

/// The server is in a group of its own, so Ctrl-C and a closed terminal reach only this process.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {}, _ = hangup.recv() => {} }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(std::future::pending())
}

/// Copies without buffering, until `from` ends.
fn relay(mut from: impl Read, mut to: impl Write, mut observe: impl FnMut(&[u8])) -> io::Result<()> {
    let mut buffer = vec![0; 64 << 10];
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        observe(&buffer[..count]);
        to.write_all(&buffer[..count])?;
        to.flush()?;
    }
    Ok(())
}
