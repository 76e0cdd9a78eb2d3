//! The difference between two trees, file by file.

use super::{
    git::{Oid, Repo},
    secrets,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    message,
    message::Message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    borrow::Cow,
    env,
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    ops::Range,
    rc::Rc,
};
use tempfile::NamedTempFile;

const DIFF_TREE: [&str; 5] = ["diff-tree", "-r", "-z", "--raw", "--ignore-submodules=none"];
/// git reports a larger file as binary.
const TEXT_LIMIT: &str = "core.bigFileThreshold=2m";
const SECTION_START: &[u8] = b"diff --git ";

/// A file as a tree holds it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub path: Vec<u8>,
    pub mode: String,
    pub oid: Oid,
}

/// One unbroken run of changed lines. Lines count from 0.
#[derive(Debug, Clone)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
    /// Where its first line starts in the patch.
    pub offset: usize,
}

#[derive(Debug, Default)]
pub struct FileDiff {
    pub old: Option<Entry>,
    pub new: Option<Entry>,
    pub hunks: Vec<Hunk>,
    pub is_secret: bool,
    is_binary: bool,
    patch: Option<StoredPatch>,
}

/// Patches stay in a temporary file, since together they can be twice as large as the changed files.
#[derive(Debug)]
struct StoredPatch {
    file: Rc<File>,
    start: u64,
    length: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CommitFileKind {
    Added,
    Deleted,
    Modified,
    Renamed,
}

/// A file's change, without its content.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CommitFile {
    pub path: String,
    pub old_path: Option<String>,
    pub kind: CommitFileKind,
    /// Such as `100644 -> 100755`.
    pub mode_change: Option<String>,
    pub added: usize,
    pub removed: usize,
    /// Or too large to compare.
    pub binary: bool,
    pub secret: bool,
}

impl Entry {
    pub fn is_regular(&self) -> bool {
        self.mode.starts_with("100")
    }
}

impl FileDiff {
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.old.iter().chain(&self.new)
    }

    /// Its path afterwards, or the one that it had.
    pub fn path(&self) -> &[u8] {
        self.entries().last().map_or(&[], |entry| &entry.path)
    }

    /// The file's patch, unless the file is a secret. All readers go through here, so none can leak one.
    pub fn patch(&self) -> Result<Option<Vec<u8>>> {
        let Some(stored) = self.patch.as_ref().filter(|_| !self.is_secret) else { return Ok(None) };
        let (mut file, mut patch) = (&*stored.file, vec![0; stored.length]);
        file.seek(SeekFrom::Start(stored.start)).and_then(|_| file.read_exact(&mut patch)).map_err(unreadable)?;
        Ok(Some(patch))
    }

    pub fn patch_bytes(&self) -> usize {
        self.patch.as_ref().map_or(0, |stored| stored.length)
    }

    pub fn summary(&self) -> CommitFile {
        let both = self.old.as_ref().zip(self.new.as_ref());
        let old_path = both.filter(|(old, new)| old.path != new.path).map(|(old, _)| display(&old.path));
        let kind = match (&self.old, &self.new) {
            (None, _) => CommitFileKind::Added,
            (_, None) => CommitFileKind::Deleted,
            _ if old_path.is_some() => CommitFileKind::Renamed,
            _ => CommitFileKind::Modified,
        };
        CommitFile {
            path: display(self.path()),
            old_path,
            kind,
            mode_change: both.filter(|(a, b)| a.mode != b.mode).map(|(a, b)| format!("{} -> {}", a.mode, b.mode)),
            added: self.hunks.iter().map(|hunk| hunk.new.len()).sum(),
            removed: self.hunks.iter().map(|hunk| hunk.old.len()).sum(),
            binary: self.is_binary,
            secret: self.is_secret,
        }
    }
}

/// With patches, with renames found, and with secrets marked.
pub fn between(repo: &Repo, from: &str, to: &str) -> Result<Vec<FileDiff>> {
    if from == to {
        return Ok(Vec::new());
    }
    let output = NamedTempFile::new().map_err(Failure::io("create a file in", &env::temp_dir()))?;
    let to_file = format!("--output={}", output.path().display());
    let settings = ["-c", TEXT_LIMIT, "-c", "core.quotePath=false", "-c", "diff.suppressBlankEmpty=false"];
    let options = ["-M", "-p", "-U3", "--histogram", "--no-ext-diff", "--no-textconv", "--no-color"];
    repo.git(&[&settings[..], &DIFF_TREE, &options, &[&to_file, from, to]].concat()).bytes()?;

    let output = Rc::new(output.into_file());
    let mut reader = BufReader::new(&*output);
    let mut files = parse_entries(&mut reader)?;
    let mut start = reader.stream_position().map_err(unreadable)?;
    let mut next_line = Vec::new();
    reader.read_until(b'\n', &mut next_line).map_err(unreadable)?;
    for file in &mut files {
        let mut patch = read_section(&mut reader, &mut next_line)?;
        // git writes a change of type as a deletion and an addition.
        if file.old.as_ref().zip(file.new.as_ref()).is_some_and(|(old, new)| old.mode[..2] != new.mode[..2]) {
            patch.extend(read_section(&mut reader, &mut next_line)?);
        }
        file.hunks = hunks(&patch);
        file.is_binary = file.hunks.is_empty() && lines(&patch).any(|line| line.starts_with(b"Binary files "));
        file.patch = Some(StoredPatch { file: output.clone(), start, length: patch.len() });
        start += patch.len() as u64;
    }
    // If patches and names were paired wrongly, a secret's patch could be shown under another file's name.
    if !next_line.is_empty() {
        return Err(garbled());
    }
    secrets::mark(repo, &mut files)?;
    Ok(files)
}

/// One file's patch. `next_line` is its first line, and afterwards that of the following patch.
fn read_section(reader: &mut impl BufRead, next_line: &mut Vec<u8>) -> Result<Vec<u8>> {
    if !next_line.starts_with(SECTION_START) {
        return Err(garbled());
    }
    let mut section = std::mem::take(next_line);
    loop {
        let end = section.len();
        if reader.read_until(b'\n', &mut section).map_err(unreadable)? == 0 || section[end..].starts_with(SECTION_START)
        {
            *next_line = section.split_off(end);
            return Ok(section);
        }
    }
}

/// Path by path, without patches.
pub fn entries_between(repo: &Repo, from: &str, to: &str) -> Result<Vec<FileDiff>> {
    if from == to {
        return Ok(Vec::new());
    }
    parse_entries(&mut &repo.git(&[&DIFF_TREE[..], &["--no-renames", from, to]].concat()).bytes()?[..])
}

pub fn paths_between(repo: &Repo, from: &str, to: &str) -> Result<Vec<String>> {
    Ok(entries_between(repo, from, to)?.iter().map(|file| display(file.path())).collect())
}

fn garbled() -> Failure {
    Failure::new(ErrorCode::Git, message!("git printed an unexpected diff", "git 输出了无法识别的 diff"))
}

fn unreadable(error: io::Error) -> Failure {
    Failure::io("read a diff in", &env::temp_dir())(error)
}

/// Reads `:mode mode id id status NUL path NUL [path NUL]` records, up to the first patch.
pub fn parse_entries(reader: &mut impl BufRead) -> Result<Vec<FileDiff>> {
    let mut field = || {
        let mut field = Vec::new();
        reader.read_until(0, &mut field).map_err(unreadable)?;
        field.pop();
        Ok::<_, Failure>(field)
    };
    let mut files = Vec::new();
    // The records end with an empty field, or with the output.
    while let [b':', head @ ..] = &field()?[..] {
        let head = String::from_utf8_lossy(head);
        let [old_mode, new_mode, old_id, new_id, status] = head.split(' ').collect::<Vec<_>>()[..] else {
            return Err(garbled());
        };
        let old_path = field()?;
        let new_path = if status.starts_with('R') { field()? } else { old_path.clone() };
        let entry = |path: Vec<u8>, mode: &str, oid: &str| {
            (mode != "000000").then(|| Entry { path, mode: mode.into(), oid: oid.into() })
        };
        let (old, new) = (entry(old_path, old_mode, old_id), entry(new_path, new_mode, new_id));
        files.push(FileDiff { old, new, ..FileDiff::default() });
    }
    Ok(files)
}

fn hunks(patch: &[u8]) -> Vec<Hunk> {
    // `-3,0` names the line before an empty range, and any other form the range's first line.
    let first_line = |range: Option<&str>| {
        let range = range?.get(1..)?;
        let (start, count) = range.split_once(',').unwrap_or((range, "1"));
        Some(start.parse::<usize>().ok()?.saturating_sub(usize::from(count != "0")))
    };
    let mut hunks: Vec<Hunk> = Vec::new();
    let (mut cursor, mut in_run, mut offset) = (None, false, 0);
    for line in lines(patch) {
        match (line[0], &mut cursor) {
            (b'@', _) => {
                let header = String::from_utf8_lossy(line);
                let mut ranges = header.split(' ').skip(1);
                cursor = first_line(ranges.next()).zip(first_line(ranges.next()));
                in_run = false;
            }
            (b' ', Some((old, new))) => (*old, *new, in_run) = (*old + 1, *new + 1, false),
            (sign @ (b'-' | b'+'), Some((old, new))) => {
                let unfinished = if in_run { hunks.pop() } else { None };
                let mut hunk = unfinished.unwrap_or(Hunk { old: *old..*old, new: *new..*new, offset });
                *(if sign == b'-' { &mut *old } else { &mut *new }) += 1;
                (hunk.old.end, hunk.new.end, in_run) = (*old, *new, true);
                hunks.push(hunk);
            }
            (b'\\', _) => {}
            _ => cursor = None,
        }
        offset += line.len();
    }
    hunks
}

/// Each line, with its line ending.
pub fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n')
}

/// A path on one line. One that holds a control character or is not UTF-8 is quoted and escaped.
pub fn display(path: &[u8]) -> String {
    match String::from_utf8_lossy(path) {
        Cow::Borrowed(text) if !text.contains(char::is_control) => text.to_owned(),
        Cow::Borrowed(text) => format!("{text:?}"),
        Cow::Owned(_) => format!("\"{}\"", path.escape_ascii()),
    }
}

/// The first few, and how many more there are.
pub fn name_some(names: impl IntoIterator<Item = String>) -> Message {
    const SHOWN: usize = 20;
    let mut names = names.into_iter();
    let shown = names.by_ref().take(SHOWN).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown.into(),
        more => message!("{shown} and {more} more", "{shown}，另有 {more} 个"),
    }
}
