//! Reading a repository with git's plumbing alone, so that no filter, hook or file monitor of the project starts.

use crate::{
    failure::{ErrorCode, Failure, Result},
    git,
    process::{self, Cancel, Limits},
};
use std::{
    cell::RefCell,
    collections::BTreeMap,
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, Stdio},
    time::Duration,
};

const STEP_LIMITS: Limits = Limits { timeout: Duration::from_secs(300), max_output_bytes: 512 << 20 };
/// With `dirty`, git compares a submodule's commit alone, and starts nothing inside it.
const RAW: [&str; 4] = ["--raw", "-z", "--no-renames", "--ignore-submodules=dirty"];
const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";
/// A submodule is listed as this one file in its folder, which holds its commit.
pub const SUBMODULE_FILE: &str = ".git";

/// A file as git stores it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Blob {
    pub id: String,
    pub is_link: bool,
    pub is_submodule: bool,
}

impl Blob {
    fn new(mode: &str, id: &str) -> Self {
        Self { id: id.to_owned(), is_link: mode == LINK_MODE, is_submodule: mode == SUBMODULE_MODE }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Side {
    Absent,
    Stored(Blob),
    /// Whatever is on disk at this path, which git has not read.
    WorkTree(PathBuf),
}

/// By path from the root.
pub type GitListing = BTreeMap<String, Blob>;
/// By path from the root: what was there before, and what is there after.
pub type Changes = BTreeMap<String, (Side, Side)>;

pub struct Commit {
    pub id: String,
    pub message: String,
}

/// A commit, with what it changed against its first parent.
pub struct Step {
    pub id: String,
    /// In seconds since 1970.
    pub time: u64,
    pub parents: Vec<String>,
    pub changes: Vec<(String, Side, Side)>,
}

pub struct Git {
    root: PathBuf,
    /// Passed to every command.
    settings: Vec<(String, &'static str)>,
    /// One `cat-file --batch` serves every read.
    reader: RefCell<Option<(Child, BufReader<ChildStdout>)>>,
}

impl Git {
    pub fn open(root: &Path) -> Result<Self> {
        let settings = vec![("core.hooksPath".into(), "/dev/null")];
        let mut git = Self { root: root.to_owned(), settings, reader: RefCell::default() };
        let prefix = git.line(&["rev-parse", "--show-prefix"]).map_err(|failure| match failure.code {
            ErrorCode::Git => {
                Failure::new(ErrorCode::NotARepository, format!("a diff needs a git repository: {failure}"))
            }
            _ => failure,
        })?;
        if !prefix.is_empty() {
            let message = format!("a diff needs the project, {}, to be the top of its repository", root.display());
            return Err(Failure::new(ErrorCode::NotARepository, message));
        }
        let keys = git.records(&["config", "--list", "--name-only", "-z"])?;
        git.settings.extend(git::filters_off(keys.iter().map(String::as_str)));
        Ok(git)
    }

    /// It inherits `GIT_INDEX_FILE`, through which a pre-commit hook sees what is being committed.
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = git::offline_command(&self.root);
        command.args(arguments);
        // Containers pass `safe.directory` this way.
        let inherited: usize = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
        git::add_settings(&mut command, &self.settings, inherited);
        command
    }

    fn output(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = self.command(arguments).stdin(Stdio::null()).output().map_err(cannot_start)?;
        if !output.status.success() {
            let printed = String::from_utf8_lossy(&output.stderr);
            return Err(Failure::new(ErrorCode::Git, format!("git {} failed: {}", arguments[0], printed.trim())));
        }
        Ok(output.stdout)
    }

    pub fn line(&self, arguments: &[&str]) -> Result<String> {
        Ok(spelled(&self.output(arguments)?).trim_end_matches(['\r', '\n']).to_owned())
    }

    fn records(&self, arguments: &[&str]) -> Result<Vec<String>> {
        Ok(self.line(arguments)?.split_terminator('\0').map(str::to_owned).collect())
    }

    pub fn commit_named(&self, name: &str) -> Option<String> {
        self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")]).ok()
    }

    /// Where HEAD left the commit `name`. Before the first commit there is the empty tree.
    pub fn merge_base(&self, name: &str) -> Result<String> {
        let refuse = |why: &str| {
            let advice = "A CI job needs the whole history, such as with `fetch-depth: 0`";
            Failure::new(ErrorCode::Git, format!("--since {name}: {why}. {advice}"))
        };
        if self.commit_named("HEAD").is_none() {
            return self.empty_tree();
        }
        if let Some(commit) = self.commit_named(name) {
            return self.line(&["merge-base", &commit, "HEAD"]).map_err(|_| refuse("it shares no commit with HEAD"));
        }
        let child = ["~", "^", "~1", "^1"].iter().find_map(|parent| self.commit_named(name.strip_suffix(parent)?));
        if child.is_some() && self.line(&["rev-parse", "--is-shallow-repository"])? == "false" {
            return self.empty_tree();
        }
        Err(refuse("git knows no such commit"))
    }

    pub fn head_or_empty_tree(&self) -> Result<String> {
        self.commit_named("HEAD").map_or_else(|| self.empty_tree(), Ok)
    }

    fn empty_tree(&self) -> Result<String> {
        self.line(&["hash-object", "-t", "tree", "--stdin"])
    }

    pub fn files_of(&self, commit: &str) -> Result<GitListing> {
        Ok(self.records(&["ls-tree", "-r", "-z", commit])?.iter().filter_map(|record| tree_entry(record)).collect())
    }

    /// The commits from `base` to HEAD whose message holds `word`, parents first.
    pub fn commits_saying(&self, word: &str, base: &str) -> Result<Vec<Commit>> {
        let (grep, range) = (format!("--grep={word}"), format!("{base}..HEAD"));
        let order = ["rev-list", "--topo-order", "--reverse", "--encoding=UTF-8", "--format=%x00%H%n%B%x00"];
        let records = match self.records(&[&order[..], &["--fixed-strings", &grep, &range, "--"]].concat()) {
            Err(_) if self.commit_named("HEAD").is_none() => Vec::new(),
            records => records?,
        };
        // Between two records stands the line with which `rev-list` heads each commit.
        let commits = records.iter().skip(1).step_by(2).filter_map(|record| record.split_once('\n'));
        Ok(commits.map(|(id, message)| Commit { id: id.to_owned(), message: message.to_owned() }).collect())
    }

    pub fn files_changed_by(&self, commit: &str) -> Result<Vec<PathBuf>> {
        let changes = self.diff(&["diff-tree", "-r", "--root", "--no-commit-id", commit])?;
        Ok(changes.keys().map(|name| self.root.join(name)).collect())
    }

    /// Up to `count` commits along the first parents of `start`, the newest first.
    pub fn steps_from(&self, start: &str, count: usize) -> Result<Vec<Step>> {
        let listed =
            self.line(&["rev-list", "--first-parent", "--timestamp", "--parents", &format!("-n{count}"), start, "--"])?;
        let mut steps = Vec::from_iter(listed.lines().map(|line| {
            let mut ids = line.split(' ').map(str::to_owned);
            let time = ids.next().and_then(|time| time.parse().ok()).unwrap_or_default();
            Step { time, id: ids.next().unwrap_or_default(), parents: ids.collect(), changes: Vec::new() }
        }));
        let pair = |step: &Step| {
            format!("{}{}\n", step.id, step.parents.first().map(|id| format!(" {id}")).unwrap_or_default())
        };
        let command = self.command(&[&["diff-tree"], &RAW[..], &["--stdin", "-r", "--root", "--always"]].concat());
        let input: String = steps.iter().map(pair).collect();
        let outcome = process::run(command, input.as_bytes(), STEP_LIMITS, &Cancel::new()).map_err(cannot_start)?;
        if outcome.code() != Some(0) || outcome.stdout.truncated {
            return Err(Failure::new(
                ErrorCode::Git,
                format!("git could not list what the commits from {start} changed"),
            ));
        }
        // Each commit's id comes before its changes, and each change before its path.
        let (mut records, mut later, mut step) = (split(&outcome.stdout.bytes), steps.iter_mut(), None::<&mut Step>);
        while let Some(record) = records.next() {
            match step.as_deref_mut().filter(|_| record.starts_with(b":")) {
                Some(Step { changes, .. }) => {
                    changes.extend(self.sides(record, records.next().unwrap_or_default()));
                }
                None => step = later.next(),
            }
        }
        Ok(steps)
    }

    pub fn message_of(&self, commit: &str) -> Result<String> {
        let mut object = Vec::new();
        self.read(commit, |_, content| content.read_to_end(&mut object))
            .map_err(Failure::io("read a commit of", &self.root))?;
        Ok(String::from_utf8_lossy(&object).split_once("\n\n").unwrap_or_default().1.to_owned())
    }

    /// Each path that may differ from `base`, in the index or in the work tree. A rename is a deletion and a new file.
    pub fn changes(&self, base: &str, staged_only: bool) -> Result<Changes> {
        if staged_only {
            return self.diff(&["diff-index", "--cached", "--ita-invisible-in-index", base, "--"]);
        }
        let mut changes = self.diff(&["diff-index", base, "--"])?;
        let untracked = self.output(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        // A name that ends with a slash is another repository.
        for name in split(&untracked).filter(|name| !name.ends_with(b"/")) {
            changes.entry(spelled(name)).or_insert((Side::Absent, Side::Absent)).1 = self.on_disk(name);
        }
        Ok(changes)
    }

    fn diff(&self, arguments: &[&str]) -> Result<Changes> {
        let printed = self.output(&[&arguments[..1], &RAW[..], &arguments[1..]].concat())?;
        let records = Vec::from_iter(split(&printed));
        let changes = records.chunks_exact(2).flat_map(|record| self.sides(record[0], record[1]));
        Ok(changes.map(|(name, before, after)| (name, (before, after))).collect())
    }

    /// From `:MODE MODE ID ID STATUS`. A file that becomes a submodule is two changes.
    fn sides(&self, record: &[u8], name: &[u8]) -> Vec<(String, Side, Side)> {
        let record = spelled(record);
        let [old_mode, new_mode, old_id, new_id, _] = Vec::from_iter(record.trim_start_matches(':').split(' '))[..]
        else {
            return Vec::new();
        };
        let change = |is_submodule: bool| {
            let side = |mode: &str, id: &str| match mode {
                _ if mode == "000000" || (mode == SUBMODULE_MODE) != is_submodule => Side::Absent,
                _ if !is_submodule && id.bytes().all(|digit| digit == b'0') => self.on_disk(name),
                _ => Side::Stored(Blob::new(mode, id)),
            };
            (listed_name(&spelled(name), is_submodule), side(old_mode, old_id), side(new_mode, new_id))
        };
        let is_change = |(_, before, after): &(String, Side, Side)| *before != Side::Absent || *after != Side::Absent;
        [false, true].into_iter().map(change).filter(is_change).collect()
    }

    fn on_disk(&self, name: &[u8]) -> Side {
        #[cfg(unix)]
        let name = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name);
        #[cfg(not(unix))]
        let name = spelled(name);
        Side::WorkTree(self.root.join(name))
    }

    /// As `read`. A submodule reads as a binary file, so that no guard searches in its commit's id.
    pub fn read_blob<T>(&self, blob: &Blob, read: impl FnOnce(u64, &mut dyn Read) -> io::Result<T>) -> io::Result<T> {
        if !blob.is_submodule {
            return self.read(&blob.id, read);
        }
        let content = format!("\0{}", blob.id);
        read(content.len() as u64, &mut content.as_bytes())
    }

    /// Hands `read` the blob's size and content.
    pub fn read<T>(&self, id: &str, read: impl FnOnce(u64, &mut dyn Read) -> io::Result<T>) -> io::Result<T> {
        let mut slot = self.reader.borrow_mut();
        if slot.is_none() {
            let mut command = self.command(&git::BATCH);
            let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
            let output = BufReader::new(child.stdout.take().expect("stdout is piped"));
            *slot = Some((child, output));
        }
        let (child, output) = slot.as_mut().expect("it was just started");
        child.stdin.as_mut().expect("stdin is piped").write_all(format!("{id}\n").as_bytes())?;
        let missing = || io::Error::other(format!("git does not have the object {id}; use a clone without --filter"));
        // Some versions of git exit at an object that a partial clone lacks.
        if output.fill_buf()?.is_empty() {
            child.wait()?;
            *slot = None;
            return Err(missing());
        }
        git::read_object(output, read)?.ok_or_else(missing)
    }
}

impl Drop for Git {
    fn drop(&mut self) {
        if let Some((mut child, _)) = self.reader.take() {
            // This closes git's stdin, which makes it exit.
            let _ = child.wait();
        }
    }
}

fn cannot_start(error: io::Error) -> Failure {
    Failure::new(ErrorCode::NoGit, format!("a diff needs git, which could not be started: {error}"))
}

fn split(printed: &[u8]) -> impl Iterator<Item = &[u8]> {
    printed.split(|byte| *byte == 0).filter(|record| !record.is_empty())
}

/// A byte that is not UTF-8 is written as `\xNN`, so that two names stay two.
fn spelled(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

fn listed_name(name: &str, is_submodule: bool) -> String {
    if is_submodule { format!("{name}/{SUBMODULE_FILE}") } else { name.to_owned() }
}

/// From `MODE TYPE ID TAB PATH`.
fn tree_entry(record: &str) -> Option<(String, Blob)> {
    let (fields, name) = record.split_once('\t')?;
    let blob = Blob::new(fields.split_once(' ')?.0, fields.rsplit_once(' ')?.1);
    Some((listed_name(name, blob.is_submodule), blob))
}
