//! Running a child with a deadline, bounded output and a kill that reaches its whole group. Knows no feature.

#[cfg(windows)]
mod job;
pub mod program;
#[cfg(unix)]
pub mod watchdog;

#[cfg(windows)]
pub use job::WatchedTree;
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use std::{
    io,
    process::{Command, ExitStatus, Stdio},
    time::Duration,
};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt},
    time::{Instant, sleep, timeout_at},
};
pub use tokio_util::sync::CancellationToken as Cancel;
#[cfg(unix)]
pub use watchdog::WatchedTree;

/// How long a background process that inherited the pipes may keep them open after the child's end.
const LINGER: Duration = Duration::from_millis(100);
/// The most that a pipe can still hold when the child ends.
const PIPE_CAPACITY: usize = 1 << 20;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub timeout: Duration,
    /// For each of stdout and stderr. The rest is read and dropped, so the child never blocks on it.
    pub max_output_bytes: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Cancelled,
}

#[derive(Debug, Default)]
pub struct Output {
    pub bytes: Vec<u8>,
    pub truncated: bool,
}

#[derive(Debug)]
pub struct Outcome {
    pub ending: Ending,
    pub stdout: Output,
    pub stderr: Output,
}

impl Output {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

impl Outcome {
    /// `None` after a signal, a timeout or a cancel.
    pub fn code(&self) -> Option<i32> {
        if let Ending::Exited(status) = self.ending { status.code() } else { None }
    }
}

/// Blocks until the child has ended. An error means that it could not be started or waited for.
pub fn run(command: Command, stdin: &[u8], limits: Limits, cancel: &Cancel) -> io::Result<Outcome> {
    block_on(supervise(command, stdin, limits, cancel, false))
}

/// Like [`run`], and the child's group is also ended if this process is killed while the child runs.
pub fn run_watched(command: Command, stdin: &[u8], limits: Limits, cancel: &Cancel) -> io::Result<Outcome> {
    block_on(supervise(command, stdin, limits, cancel, true))
}

fn block_on(work: impl Future<Output = io::Result<Outcome>>) -> io::Result<Outcome> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(work);
    // On Windows a pipe is read by a thread, which a background process could hold up.
    runtime.shutdown_background();
    outcome
}

async fn supervise(
    mut command: Command,
    input: &[u8],
    limits: Limits,
    cancel: &Cancel,
    is_watched: bool,
) -> io::Result<Outcome> {
    if cancel.is_cancelled() {
        return Ok(Outcome { ending: Ending::Cancelled, stdout: Output::default(), stderr: Output::default() });
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut watch = if is_watched { WatchedTree::start() } else { None };
    let mut child = spawn_group(command, watch.as_mut())?;
    let (stdin, stdout, stderr) = (child.stdin().take(), child.stdout().take(), child.stderr().take());

    let ended = Cancel::new();
    let feed = ended.run_until_cancelled(async {
        // A child need not read its input.
        if let Some(mut stdin) = stdin {
            let _ = stdin.write_all(input).await;
        }
    });
    let wait = async {
        let _ends = (ended.clone().drop_guard(), watch);
        let ending = tokio::select! {
            // The inner child: the group's own `wait` would wait for background processes too.
            status = child.inner_mut().wait() => return status.map(Ending::Exited),
            () = sleep(limits.timeout) => Ending::TimedOut,
            () = cancel.cancelled() => Ending::Cancelled,
        };
        // Fails only when the group is gone already.
        let _ = child.start_kill();
        child.inner_mut().wait().await.map(|_| ending)
    };
    let cap = limits.max_output_bytes;
    let (_, ending, stdout, stderr) =
        tokio::join!(feed, wait, collect(stdout, cap, &ended), collect(stderr, cap, &ended));
    Ok(Outcome { ending: ending?, stdout, stderr })
}

async fn collect(pipe: Option<impl AsyncRead + TryInto<Stdio> + Unpin>, cap: usize, ended: &Cancel) -> Output {
    let mut output = Output::default();
    let Some(mut pipe) = pipe else { return output };
    let mut buffer = vec![0; 64 << 10];
    let mut keep = |chunk: &[u8]| {
        let room = cap - output.bytes.len();
        output.truncated |= chunk.len() > room;
        output.bytes.extend_from_slice(&chunk[..chunk.len().min(room)]);
    };
    while let Some(Ok(count @ 1..)) = ended.run_until_cancelled(pipe.read(&mut buffer)).await {
        keep(&buffer[..count]);
    }
    let (deadline, mut left) = (Instant::now() + LINGER, PIPE_CAPACITY);
    while left > 0
        && let Ok(read) = timeout_at(deadline, pipe.read(&mut buffer)).await
    {
        let Ok(count @ 1..) = read else { return output };
        keep(&buffer[..count]);
        left = left.saturating_sub(count);
    }
    if let Ok(pipe) = pipe.try_into() {
        discard_rest(pipe);
    }
    output
}

/// A background process still holds the pipe, and would die of SIGPIPE at its next write if we closed our end.
/// `cat` takes that end over, so the process also outlives us, and exits when the process closes the pipe.
fn discard_rest(pipe: Stdio) {
    let mut reader = if cfg!(windows) { helper("findstr", &["^"]) } else { helper("cat", &[]) };
    if let Ok(mut reader) = reader.stdin(pipe).spawn() {
        std::thread::spawn(move || reader.wait());
    }
}

/// A silent process that holds no folder, and that a Ctrl-C in dsh's terminal does not reach.
fn helper(program: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments).current_dir("/").stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}

/// Starts a child in a process group of its own. With a `watch`, the group ends even if this process is killed.
#[cfg(unix)]
pub fn spawn_group(command: Command, watch: Option<&mut WatchedTree>) -> io::Result<Box<dyn ChildWrapper>> {
    let mut command = CommandWrap::from(tokio::process::Command::from(command));
    let child = command.wrap(process_wrap::tokio::ProcessGroup::leader()).spawn()?;
    if let (Some(watch), Some(group)) = (watch, child.id()) {
        watch.add_group(group);
    }
    Ok(child)
}

/// On Windows a job object stands for the group. `process_wrap`'s `KillOnDrop` is no substitute for `watch`: it does not reach the job.
#[cfg(windows)]
pub fn spawn_group(command: Command, watch: Option<&mut WatchedTree>) -> io::Result<Box<dyn ChildWrapper>> {
    let mut command = CommandWrap::from(tokio::process::Command::from(command));
    command.wrap(process_wrap::tokio::JobObject);
    if let Some(watch) = watch {
        watch.add_command(&mut command);
    }
    command.spawn()
}
