//! One message a line. The thread that reads a request answers it, after it has handed the input on to another.

use super::dispatch::{Dispatcher, Work, error_answer, join};
use jsonrpsee::types::ErrorCode;
use std::{
    io::{self, BufRead, BufReader, Read, Write},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};
use tokio::{runtime::Handle, sync::mpsc};

pub const MAX_LINE_BYTES: usize = 64 << 20;
/// Past this many requests at work, further ones wait.
const MAX_THREADS: usize = 1024;
/// What cancelled handlers get, after SIGTERM, to end their children.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);

/// Serves until `input` ends and everything pending is answered, or until SIGTERM.
pub fn serve(
    dispatcher: Arc<Dispatcher>,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<()> {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(MAX_THREADS).build()?;
    // Never sent on: it closes when the reader and every request have dropped their end.
    let (busy, mut idle) = mpsc::channel(1);
    let shutdown = dispatcher.shutdown.clone();
    let server =
        Server { dispatcher, output: Mutex::new(Box::new(output)), workers: runtime.handle().clone(), _busy: busy };
    // A thread, because tokio's stdin hangs the exit and its pipes refuse Node's socket pairs.
    runtime.spawn_blocking(move || Arc::new(server).lead(BufReader::with_capacity(64 << 10, input)));
    runtime.block_on(async {
        tokio::select! {
            _ = idle.recv() => {}
            Ok(()) = terminated() => {
                shutdown.cancel();
                let _ = tokio::time::timeout(SHUTDOWN_GRACE, idle.recv()).await;
            }
        }
    });
    runtime.shutdown_background();
    Ok(())
}

#[cfg(unix)]
async fn terminated() -> io::Result<()> {
    use std::io::IsTerminal;
    use tokio::signal::unix::{SignalKind, signal};
    // Ctrl-C reaches dsh's whole group, and dsh still needs us while it shuts down.
    let _ignored = (!io::stdin().is_terminal()).then(|| signal(SignalKind::interrupt()));
    signal(SignalKind::terminate())?.recv().await;
    Ok(())
}

#[cfg(not(unix))]
async fn terminated() -> io::Result<()> {
    std::future::pending().await
}

struct Server {
    dispatcher: Arc<Dispatcher>,
    output: Mutex<Box<dyn Write + Send>>,
    workers: Handle,
    _busy: mpsc::Sender<()>,
}

impl Server {
    /// Passing the request on, not the input, would put a thread's waking into every answer's time.
    fn lead(self: Arc<Self>, mut input: impl BufRead + Send + 'static) {
        let line = self.read_line(&mut input).inspect_err(|error| tracing::error!(%error, "cannot read requests"));
        let Ok(Some(line)) = line else { return };
        let Work { jobs, is_batch } = self.dispatcher.accept(&line);
        drop(line);
        let next = self.clone();
        self.workers.spawn_blocking(move || next.lead(input));

        let count = jobs.len();
        let shares = std::iter::repeat_n(Arc::new(Mutex::new(vec![None; count])), count);
        for (index, (job, answers)) in jobs.into_iter().zip(shares).enumerate() {
            let server = self.clone();
            let work = move || {
                let answer = server.dispatcher.run(job);
                answers.lock().unwrap_or_else(PoisonError::into_inner)[index] = answer;
                // The job that ends last answers for the line.
                let Some(answers) = Arc::into_inner(answers) else { return };
                let answers = answers.into_inner().unwrap_or_else(PoisonError::into_inner);
                if let Some(line) = join(answers.into_iter().flatten().collect(), is_batch) {
                    server.write(line);
                }
            };
            if is_batch { drop(self.workers.spawn_blocking(work)) } else { work() }
        }
    }

    /// The next line that is neither blank nor too long. `None` at the end.
    fn read_line(&self, input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
        loop {
            let mut line = Vec::new();
            if input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
            if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
                drop(line);
                let detail = format!("the line is over the limit of {} MiB", MAX_LINE_BYTES >> 20);
                self.write(error_answer("null", ErrorCode::InvalidRequest, detail));
                input.skip_until(b'\n')?;
            } else if !line.trim_ascii().is_empty() {
                return Ok(Some(line));
            }
        }
    }

    fn write(&self, mut answer: String) {
        answer.push('\n');
        let mut output = self.output.lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(error) = output.write_all(answer.as_bytes()).and_then(|()| output.flush()) {
            tracing::debug!(%error, "nobody reads the answer");
        }
    }
}
