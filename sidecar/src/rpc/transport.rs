//! JSON-RPC over a pair of streams, one message per line.
//!
//! The thread that reads a request also answers it. If that takes more than a millisecond, another thread takes over
//! reading. Handing every request to a new thread would slow each answer down, and use more memory.

use super::dispatch::{Dispatcher, Work, error_answer, join};
use jsonrpsee::types::ErrorCode;
use std::{
    io::{self, BufRead, BufReader, Read, Write},
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Duration,
};
use tokio::{
    runtime::Handle,
    sync::{Notify, mpsc},
};

pub const MAX_LINE_BYTES: usize = 64 << 20;
/// When this many requests are running, further ones wait.
const MAX_THREADS: usize = 1024;
/// About the longest that one request keeps the next from being read.
const HAND_OVER_AFTER: Duration = Duration::from_millis(1);
/// How long cancelled handlers get, after SIGTERM, to end their child processes.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);

/// Serves until `input` ends and everything pending is answered, or until SIGTERM.
pub fn serve(
    dispatcher: Arc<Dispatcher>,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<()> {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(MAX_THREADS).build()?;
    // Nothing is sent on this channel. It closes once the reader and every request have finished.
    let (busy, mut idle) = mpsc::channel(1);
    let shutdown = dispatcher.shutdown.clone();
    let parked = Arc::new(Parked::default());
    let (output, workers) = (Mutex::new(Box::new(output) as _), runtime.handle().clone());
    let server = Arc::new(Server { dispatcher, parked: parked.clone(), output, workers, _busy: busy });
    runtime.spawn(hand_over(parked, Arc::downgrade(&server)));
    // A thread, because tokio's stdin hangs the exit and its pipes refuse Node's socket pairs.
    runtime.spawn_blocking(move || server.read_and_answer(Box::new(BufReader::with_capacity(64 << 10, input))));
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

type RequestStream = Box<dyn BufRead + Send>;

/// Holds the input while the thread that was reading it answers a request, so that another thread can take it.
#[derive(Default)]
struct Parked {
    input: Mutex<Option<RequestStream>>,
    arrival: Notify,
}

impl Parked {
    fn put(&self, input: RequestStream) {
        *self.input.lock().unwrap_or_else(PoisonError::into_inner) = Some(input);
        self.arrival.notify_one();
    }

    fn take(&self) -> Option<RequestStream> {
        self.input.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

async fn hand_over(parked: Arc<Parked>, server: Weak<Server>) {
    loop {
        parked.arrival.notified().await;
        tokio::time::sleep(HAND_OVER_AFTER).await;
        if let Some(server) = server.upgrade()
            && let Some(input) = parked.take()
        {
            tokio::task::spawn_blocking(move || server.read_and_answer(input));
        }
    }
}

struct Server {
    dispatcher: Arc<Dispatcher>,
    parked: Arc<Parked>,
    output: Mutex<Box<dyn Write + Send>>,
    workers: Handle,
    _busy: mpsc::Sender<()>,
}

impl Server {
    /// Reads and answers until the input ends, or another thread has taken it.
    fn read_and_answer(self: Arc<Self>, input: RequestStream) {
        let mut next = Some(input);
        while let Some(mut input) = next {
            let line = self.read_line(&mut input).inspect_err(|error| tracing::error!(%error, "cannot read requests"));
            let Some(work) = line.ok().flatten().map(|line| self.dispatcher.accept(&line)) else { return };
            self.parked.put(input);
            self.answer(work);
            next = self.parked.take();
        }
    }

    fn answer(self: &Arc<Self>, Work { jobs, is_batch }: Work) {
        let count = jobs.len();
        let shares = std::iter::repeat_n(Arc::new(Mutex::new(vec![None; count])), count);
        for (index, (job, answers)) in jobs.into_iter().zip(shares).enumerate() {
            let server = self.clone();
            let work = move || {
                let answer = server.dispatcher.run(job);
                answers.lock().unwrap_or_else(PoisonError::into_inner)[index] = answer;
                // The job that ends last writes the answer for the whole line.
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
