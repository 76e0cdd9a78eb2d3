//! Scratch folders, the real binary, and seeded property tests.

use crate::system;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, Stdio},
};

/// For `home/.gitconfig`. Git's installer for Windows turns `autocrlf` on for the whole machine.
pub const GIT_SETTINGS: &str =
    "[user]\nname = Test\nemail = test@example.com\n[maintenance]\nauto = false\n[core]\nautocrlf = false\n";

/// For `#![proptest_config(seeded(64))]`.
///
/// `DSH_TEST_CASE_DIVISOR` is for a run under Wine or qemu, where starting a program takes many times as long.
pub fn seeded(cases: u32) -> Config {
    let cases = cases.div_ceil(std::env::var("DSH_TEST_CASE_DIVISOR").map_or(1, |divisor| divisor.parse().unwrap()));
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A temporary folder with `home/` (whose `.dsh` is `DSH_HOME`) and `project/`, which has a `.git` folder.
pub struct Scratch {
    pub root: PathBuf,
    _removed_on_drop: tempfile::TempDir,
}

impl Scratch {
    pub fn new() -> Self {
        Self::in_folder(tempfile::tempdir().unwrap())
    }

    pub fn in_folder(folder: tempfile::TempDir) -> Self {
        let root = dunce::canonicalize(folder.path()).unwrap();
        for path in ["home/.dsh", "project/.git"] {
            fs::create_dir_all(root.join(path)).unwrap();
        }
        Self { root, _removed_on_drop: folder }
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        let relative = relative.as_ref();
        relative.to_str().map_or_else(|| self.root.join(relative), |text| self.root.join(system::native(text)))
    }

    /// `text` with its paths spelled from the project's folder, and `/` between names.
    pub fn without_project(&self, text: &str) -> String {
        system::slashed(text).replace(&(system::slashed(self.path("project")) + "/"), "")
    }

    /// `text` with `mark` for this folder, and `/` between names.
    pub fn shorten(&self, text: &str, mark: &str) -> String {
        system::slashed(text).replace(&system::slashed(&self.root), mark)
    }

    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn link(&self, relative: impl AsRef<Path>, target: impl AsRef<Path>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        system::symlink(self.path(target), &path);
        path
    }

    /// The real binary, started in `project/`, with this folder's home and nothing else of the environment but PATH.
    pub fn command(&self) -> Command {
        let words = system::sidecar_words();
        let mut command = Command::new(&words[0]);
        system::isolate(command.args(&words[1..]), &self.path("home")).env("DSH_HOME", self.path("home/.dsh"));
        command.current_dir(self.path("project"));
        command
    }

    /// Runs the binary to its end.
    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.command().args(arguments))
    }

    pub fn serve(&self) -> Sidecar {
        Sidecar::start(self.command().arg("serve"))
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.stdin(Stdio::null()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// Checks the exit code, and that the output holds each of the parts.
    #[track_caller]
    pub fn expect(&self, code: i32, parts: &[&str]) {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        for part in parts {
            assert!(
                self.stdout.contains(part) || self.stderr.contains(part),
                "no {part:?} in:\n{}{}",
                self.stdout,
                self.stderr
            );
        }
    }
}

/// A running `dsh-sidecar serve`. Killed on drop.
pub struct Sidecar {
    pub child: Child,
    output: BufReader<ChildStdout>,
}

impl Sidecar {
    /// The most memory that it has held, where the system says so.
    pub fn peak_mebibytes(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"))?;
        Some(peak.parse::<u64>().ok()? >> 10)
    }

    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub fn send(&mut self, line: impl std::fmt::Display) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// The result, or the error object.
    pub fn try_call(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        let mut answer = self.receive();
        answer.get("error").cloned().map_or_else(|| Ok(answer["result"].take()), Err)
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.try_call(method, params).unwrap()
    }
}

impl Drop for Sidecar {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// One text as editors and systems save it: with a BOM, with CRLF, and as UTF-16 of both byte orders.
pub fn saved_variants(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    vec![
        ("bom", format!("\u{feff}{text}").into()),
        ("crlf", crlf.into()),
        ("utf-16le", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("utf-16be", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("bom and crlf", marked.into()),
    ]
}
