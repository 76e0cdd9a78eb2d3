//! What a local server prints besides the protocol.

use super::redact;
use crate::secrets::SecretText;
use std::{
    collections::VecDeque,
    fs,
    io::{self, BufRead, BufReader, Read, Write},
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

const KEPT_LINES: usize = 20;
const KEPT_LINE_CHARS: usize = 300;
/// A longer line is dropped whole, because a secret that was cut in two would not be recognised.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// What the server has printed that could explain its end.
#[derive(Default)]
pub struct Printed {
    secrets: Vec<SecretText>,
    /// The file in which the MCP tab follows a start.
    progress: PathBuf,
    /// The last lines of stderr, redacted.
    stderr: Mutex<VecDeque<String>>,
    /// The start of stdout, where some programs print their complaint. Not yet redacted.
    stdout: Mutex<Vec<u8>>,
}

impl Printed {
    const KEPT_STDOUT_BYTES: usize = 64 << 10;

    pub fn new(secrets: Vec<SecretText>, progress: PathBuf) -> Self {
        Self { secrets, progress, ..Self::default() }
    }

    pub fn note_stdout(&self, bytes: &[u8]) {
        let mut kept = self.stdout.lock().unwrap_or_else(PoisonError::into_inner);
        let room = Self::KEPT_STDOUT_BYTES - kept.len();
        kept.extend(bytes.iter().take(room));
    }

    /// Passes it on to our own stderr, line by line and redacted.
    pub fn relay_stderr(&self, stderr: impl Read) -> io::Result<()> {
        let mut reader = BufReader::new(stderr);
        loop {
            let mut line = Vec::new();
            let length = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
            if length == 0 {
                return Ok(());
            }
            if length as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
                reader.skip_until(b'\n')?;
                line = format!("[a line of over {} MiB was left out]", MAX_LINE_BYTES >> 20).into();
            }
            let line = redact::diagnostic(String::from_utf8_lossy(&line).trim_end(), &self.secrets);
            keep_line(&mut self.stderr.lock().unwrap_or_else(PoisonError::into_inner), &line);
            // Reading goes on without a terminal, or the server would block.
            let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
            if !reader.buffer().contains(&b'\n') && !self.has_answered() {
                // The folder is gone when dsh no longer cares.
                let _ = fs::write(&self.progress, self.last_lines().join("\n"));
            }
        }
    }

    fn has_answered(&self) -> bool {
        let stdout = self.stdout.lock().unwrap_or_else(PoisonError::into_inner);
        stdout.len() == Self::KEPT_STDOUT_BYTES || memchr::memmem::find(&stdout, b"\"jsonrpc\"").is_some()
    }

    pub fn last_lines(&self) -> Vec<String> {
        let mut lines = self.stderr.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if lines.is_empty() {
            let stdout = self.stdout.lock().unwrap_or_else(PoisonError::into_inner);
            let text = String::from_utf8_lossy(&stdout);
            let is_cut = stdout.len() == Self::KEPT_STDOUT_BYTES;
            let whole_lines = if is_cut { text.rsplit_once('\n').unwrap_or_default().0 } else { &text };
            // A line that starts with a brace is a message of the protocol.
            for line in whole_lines.lines().filter(|line| !line.starts_with('{')) {
                keep_line(&mut lines, &redact::diagnostic(line, &self.secrets));
            }
        }
        lines.into()
    }
}

fn keep_line(lines: &mut VecDeque<String>, line: &str) {
    // A progress bar redraws its line after each carriage return.
    let line = line.rsplit('\r').next().unwrap_or(line);
    // The frames of a JavaScript or Java stack would push out the error above them.
    if line.trim().is_empty() || line.starts_with(char::is_whitespace) && line.trim_start().starts_with("at ") {
        return;
    }
    if lines.len() == KEPT_LINES {
        lines.pop_front();
    }
    lines.push_back(line.chars().take(KEPT_LINE_CHARS).collect());
}
