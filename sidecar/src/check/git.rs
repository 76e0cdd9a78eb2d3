//! Reading a repository with git's plumbing alone, so that no filter, hook or file monitor of the project starts.

use crate::{
    failure::{ErrorCode, Failure, Result},
    git,
    process::{self, Cancel, Limits},
};
use std::{
    cell::RefCell,
    collections::BTreeMap,
    io::{self, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, Stdio},
    time::Duration,
};

const STEP_LIMITS: Limits = Limits { timeout: Duration::from_secs(300), max_output_bytes: 512 << 20 };
const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";

/// A file as git stores it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Blob {
    pub id: String,
    pub is_link: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Side {
    Absent,
    Stored(Blob),
    /// Whatever is on disk, which git has not read.
    WorkTree,
}

/// By path from the root.
pub type GitListing = BTreeMap<String, Blob>;

pub struct Commit {
    pub id: String,
    pub message: String,
}

/// A commit, with what it changed against its first parent.
pub struct Step {
    pub id: String,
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
        // Even git's low-level commands run a file's clean filter when its timestamps cannot show whether it has
        // changed.
        for key in git.records(&["config", "--list", "--name-only", "-z"])? {
            if let Some((filter, _)) = key.rsplit_once('.').filter(|_| key.starts_with("filter.")) {
                let off = [("clean", ""), ("process", ""), ("required", "false")];
                git.settings.extend(off.map(|(name, value)| (format!("{filter}.{name}"), value)));
            }
        }
        Ok(git)
    }

    /// It inherits `GIT_INDEX_FILE`, through which a pre-commit hook sees what is being committed.
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = git::offline_command(&self.root);
        command.args(arguments);
        // Not `-c`, which cannot spell a filter with `=` in its name. Containers pass `safe.directory` this way too.
        let inherited: usize = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
        for ((key, value), number) in self.settings.iter().zip(inherited..) {
            command.env(format!("GIT_CONFIG_KEY_{number}"), key).env(format!("GIT_CONFIG_VALUE_{number}"), value);
        }
        command.env("GIT_CONFIG_COUNT", (inherited + self.settings.len()).to_string());
        command
    }

    pub fn line(&self, arguments: &[&str]) -> Result<String> {
        let output = self.command(arguments).stdin(Stdio::null()).output().map_err(cannot_start)?;
        if !output.status.success() {
            let printed = String::from_utf8_lossy(&output.stderr);
            return Err(Failure::new(ErrorCode::Git, format!("git {} failed: {}", arguments[0], printed.trim())));
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches(['\r', '\n']).to_owned())
    }

    fn records(&self, arguments: &[&str]) -> Result<Vec<String>> {
        Ok(self.line(arguments)?.split_terminator('\0').map(str::to_owned).collect())
    }

    pub fn commit_named(&self, name: &str) -> Option<String> {
        self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")]).ok()
    }

    pub fn empty_tree(&self) -> Result<String> {
        self.line(&["hash-object", "-t", "tree", "--stdin"])
    }

    pub fn files_of(&self, commit: &str) -> Result<GitListing> {
        Ok(listing(self.records(&["ls-tree", "-r", "-z", commit])?, 2))
    }

    /// The commits from `base` to HEAD whose message holds `word`, parents first.
    pub fn commits_saying(&self, word: &str, base: &str) -> Result<Vec<Commit>> {
        let (grep, range) = (format!("--grep={word}"), format!("{base}..HEAD"));
        let order = ["rev-list", "--topo-order", "--reverse", "--encoding=UTF-8", "--format=%x00%H%n%B%x00"];
        let records = self.records(&[&order[..], &["--fixed-strings", &grep, &range, "--"]].concat())?;
        // Between two records stands the line with which `rev-list` heads each commit.
        let commits = records.iter().skip(1).step_by(2).filter_map(|record| record.split_once('\n'));
        Ok(commits.map(|(id, message)| Commit { id: id.to_owned(), message: message.to_owned() }).collect())
    }

    pub fn files_changed_by(&self, commit: &str) -> Result<Vec<PathBuf>> {
        let names = self.records(&["diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", commit])?;
        Ok(names.iter().map(|name| self.root.join(name)).collect())
    }

    /// Up to `count` commits along the first parents of `start`, the newest first.
    pub fn steps_from(&self, start: &str, count: usize) -> Result<Vec<Step>> {
        let listed = self.line(&["rev-list", "--first-parent", "--parents", &format!("-n{count}"), start, "--"])?;
        let mut steps = Vec::from_iter(listed.lines().map(|line| {
            let mut ids = line.split(' ').map(str::to_owned);
            Step { id: ids.next().unwrap_or_default(), parents: ids.collect(), changes: Vec::new() }
        }));
        let pair = |step: &Step| {
            format!("{}{}\n", step.id, step.parents.first().map(|id| format!(" {id}")).unwrap_or_default())
        };
        let mut command =
            self.command(&["diff-tree", "--stdin", "-r", "--raw", "-z", "--no-renames", "--root", "--always"]);
        command.args(["--ignore-submodules=all"]);
        let input: String = steps.iter().map(pair).collect();
        let outcome = process::run(command, input.as_bytes(), STEP_LIMITS, &Cancel::new()).map_err(cannot_start)?;
        if outcome.code() != Some(0) || outcome.stdout.truncated {
            return Err(Failure::new(
                ErrorCode::Git,
                format!("git could not list what the commits from {start} changed"),
            ));
        }
        // Each commit's id comes before its changes, and each change before its path.
        let printed = String::from_utf8_lossy(&outcome.stdout.bytes);
        let (mut records, mut later, mut step) = (printed.split_terminator('\0'), steps.iter_mut(), None::<&mut Step>);
        while let Some(record) = records.next() {
            match (sides(record), step.as_deref_mut()) {
                (Some((before, after)), Some(Step { changes, .. })) => {
                    changes.push((records.next().unwrap_or_default().to_owned(), before, after));
                }
                _ => step = later.next(),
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

    pub fn staged_files(&self) -> Result<GitListing> {
        Ok(listing(self.records(&["ls-files", "--stage", "-z"])?, 1))
    }

    /// Each path that may differ from `base`, in the index or in the work tree. A rename is a deletion and a new file.
    pub fn changes(&self, base: &str, staged_only: bool) -> Result<BTreeMap<String, (Side, Side)>> {
        let mut arguments = vec!["diff-index", "--raw", "-z", "--no-renames", "--ignore-submodules=all"];
        if staged_only {
            arguments.extend(["--cached", "--ita-invisible-in-index"]);
        }
        let mut changes = BTreeMap::new();
        for record in self.records(&[&arguments[..], &[base, "--"]].concat())?.chunks_exact(2) {
            changes.extend(sides(&record[0]).map(|sides| (record[1].clone(), sides)));
        }
        if !staged_only {
            for path in self.records(&["ls-files", "--others", "--exclude-standard", "-z"])? {
                changes.entry(path).or_insert((Side::Absent, Side::Absent)).1 = Side::WorkTree;
            }
        }
        Ok(changes)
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

/// From `:MODE MODE ID ID STATUS`.
fn sides(record: &str) -> Option<(Side, Side)> {
    let [old_mode, new_mode, old_id, new_id, _] = record.strip_prefix(':')?.split(' ').collect::<Vec<_>>()[..] else {
        return None;
    };
    Some((side(old_mode, old_id), side(new_mode, new_id)))
}

fn side(mode: &str, id: &str) -> Side {
    match mode {
        "000000" | SUBMODULE_MODE => Side::Absent,
        _ if id.bytes().all(|digit| digit == b'0') => Side::WorkTree,
        _ => Side::Stored(Blob { id: id.to_owned(), is_link: mode == LINK_MODE }),
    }
}

/// Each record is `MODE … TAB PATH`, with the id in the field `id_field`.
fn listing(records: Vec<String>, id_field: usize) -> GitListing {
    let entry = |record: &String| {
        let (fields, path) = record.split_once('\t')?;
        let fields: Vec<_> = fields.split(' ').collect();
        match side(fields[0], fields.get(id_field)?) {
            Side::Stored(blob) => Some((path.to_owned(), blob)),
            _ => None,
        }
    };
    records.iter().filter_map(entry).collect()
}
