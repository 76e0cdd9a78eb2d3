//! What is pending in a work tree, in two layers: HEAD to the index, and the index to the files.

use super::{
    diff::{self, FileDiff, display, name_some},
    git::{self, Oid, Position, Repo},
    index::{Edits, IndexCopy},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::text,
    message,
    message::Message,
};
use std::{
    collections::{HashMap, HashSet},
    fs,
};
use tempfile::TempDir;

const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 512 << 20;
const ID_LENGTH: usize = 10;

/// One file's change in one layer.
pub struct Change {
    /// Made from the layer, paths, modes and contents, so it names exactly this change.
    pub id: String,
    pub staged: bool,
    pub file: FileDiff,
    /// The same file's change in the other layer, when both only edit its lines.
    pub other_layer: Option<usize>,
}

impl Change {
    fn new(file: FileDiff, staged: bool) -> Self {
        let sides = [&file.old, &file.new].map(|side| {
            side.as_ref()
                .map_or_else(Vec::new, |entry| [entry.mode.as_bytes(), entry.oid.as_bytes(), &entry.path].concat())
        });
        let mut id = text::sha256([&[u8::from(staged)][..], &sides[0], b"\0", &sides[1]].concat());
        id.truncate(ID_LENGTH);
        Self { id, staged, file, other_layer: None }
    }

    fn has_lines(&self) -> bool {
        let regular_sides = self.file.entries().filter(|entry| entry.is_regular()).count();
        regular_sides == 2 && !self.file.hunks.is_empty() && !self.file.is_secret
    }

    fn only_edits_lines(&self) -> bool {
        let mut sides = self.file.entries().map(|entry| (&entry.path, &entry.mode));
        self.has_lines() && sides.next() == sides.next()
    }

    /// Into how many commits it can be split.
    pub fn parts(&self) -> usize {
        if self.has_lines() { self.file.hunks.len() } else { 1 }
    }

    pub fn part_id(&self, part: usize) -> String {
        if self.parts() == 1 { self.id.clone() } else { format!("{}.{}", self.id, part + 1) }
    }

    pub fn path(&self) -> String {
        display(self.file.path())
    }
}

pub struct Snapshot<'a> {
    pub repo: &'a Repo,
    pub position: Position,
    pub head_tree: Oid,
    pub index_tree: Oid,
    pub work_tree: Oid,
    /// Why nothing can be planned. With one of these, `changes` may be empty.
    pub blockers: Vec<Message>,
    /// What was passed over.
    pub notes: Vec<Message>,
    /// The staged ones first.
    pub changes: Vec<Change>,
    /// Holds `work_tree`.
    pub index: IndexCopy<'a>,
    pub scratch: TempDir,
}

impl<'a> Snapshot<'a> {
    pub fn take(repo: &'a Repo) -> Result<Self> {
        let scratch = tempfile::tempdir().map_err(Failure::io("create a folder in", &std::env::temp_dir()))?;
        let index = IndexCopy::new(repo, scratch.path().join("index"))?;
        let position = repo.position()?;
        let head_tree = format!("{}^{{tree}}", position.head.as_deref().unwrap_or("HEAD"));
        let [head_tree, picked, reverted] = repo.resolve([&head_tree, "CHERRY_PICK_HEAD", "REVERT_HEAD"])?;
        let head_tree = head_tree.map_or_else(|| repo.git(&["mktree"]).text(), Ok)?;

        let status = ["status", "--porcelain=v2", "-z", "--untracked-files=all", "--no-renames"];
        let status = repo.git(&status).index(&index.path).bytes()?;
        let listing = StatusPaths::parse(&status);
        let mut blockers = Vec::from_iter(unfinished_operation(repo, picked.is_some(), reverted.is_some()));
        blockers.extend(listing.blockers(repo));

        let (index_tree, work_tree) = (head_tree.clone(), head_tree.clone());
        let (notes, changes) = (listing.notes(), Vec::new());
        let mut snapshot =
            Self { repo, position, head_tree, index_tree, work_tree, blockers, notes, changes, index, scratch };
        if snapshot.blockers.is_empty() {
            snapshot.read_changes(&listing)?;
        }
        Ok(snapshot)
    }

    pub fn ensure_unblocked(&self) -> Result<()> {
        if self.blockers.is_empty() {
            return Ok(());
        }
        let all = Message::compose(|| self.blockers.iter().map(Message::to_string).collect::<Vec<_>>().join(" "));
        Err(Failure::new(ErrorCode::Blocked, all))
    }

    fn read_changes(&mut self, listing: &StatusPaths) -> Result<()> {
        self.index_tree = self.index.tree()?;
        let mut deletions = Edits::default();
        for path in &listing.deleted {
            deletions.remove(path, &self.head_tree);
        }
        self.index.apply(&deletions)?;
        self.index.add(&listing.written)?;
        self.work_tree = self.index.tree()?;

        let staged = diff::between(self.repo, &self.head_tree, &self.index_tree)?;
        let unstaged = diff::between(self.repo, &self.index_tree, &self.work_tree)?;
        self.changes.extend(staged.into_iter().map(|file| Change::new(file, true)));
        self.changes.extend(unstaged.into_iter().map(|file| Change::new(file, false)));
        // `git status` can be configured to hide these.
        let is_submodule = |file: &&FileDiff| file.entries().any(|entry| entry.mode == "160000");
        let submodules = self.changes.iter().map(|change| &change.file).filter(is_submodule);
        self.blockers.extend(submodule_blocker(&submodules.map(FileDiff::path).collect::<Vec<_>>()));
        self.spread_secrecy();
        self.pair_layers();
        Ok(())
    }

    /// A secret that is renamed in one layer is still one in the other.
    fn spread_secrecy(&mut self) {
        let secrets = self.changes.iter().filter(|change| change.file.is_secret);
        let paths: HashSet<_> = secrets.flat_map(|change| change.file.entries()).map(|at| at.path.clone()).collect();
        for change in &mut self.changes {
            let is_secret = change.file.entries().any(|entry| paths.contains(&entry.path));
            change.file.is_secret = is_secret;
        }
    }

    fn pair_layers(&mut self) {
        let mut staged = HashMap::new();
        for index in 0..self.changes.len() {
            if self.changes[index].only_edits_lines()
                && let Some(first) = staged.insert(self.changes[index].file.path().to_vec(), index)
            {
                self.changes[index].other_layer = Some(first);
                self.changes[first].other_layer = Some(index);
            }
        }
    }
}

fn unfinished_operation(repo: &Repo, picking: bool, reverting: bool) -> Option<Message> {
    let has = |name| repo.git_dir.join(name).exists();
    let operations = [
        (has("rebase-apply/applying"), "`git am`"),
        (has("rebase-merge") || has("rebase-apply"), "rebase"),
        (has("MERGE_HEAD"), "merge"),
        (picking, "cherry-pick"),
        (reverting, "revert"),
        (has("sequencer"), "cherry-pick or revert"),
        (has("BISECT_LOG"), "bisect"),
    ];
    let (_, name) = operations.iter().find(|(is_open, _)| *is_open)?;
    Some(message!("A {name} is in progress. Finish or abort it first.", "{name} 正在进行中。请先完成或中止它。"))
}

fn submodule_blocker(paths: &[&[u8]]) -> Option<Message> {
    let names = names_of(paths)?;
    Some(message!(
        "Submodule changes cannot be planned: {names}. Commit or undo them first.",
        "无法规划子模块的改动：{names}。请先提交或撤销它们。"
    ))
}

fn names_of(paths: &[&[u8]]) -> Option<Message> {
    if paths.is_empty() { None } else { Some(name_some(paths.iter().map(|path| display(path)))) }
}

/// The paths of `git status`, by what we do with them.
#[derive(Default)]
struct StatusPaths<'a> {
    count: usize,
    written: Vec<&'a [u8]>,
    deleted: Vec<&'a [u8]>,
    conflicted: Vec<&'a [u8]>,
    submodules: Vec<&'a [u8]>,
    inner_repositories: Vec<&'a [u8]>,
}

impl<'a> StatusPaths<'a> {
    fn parse(status: &'a [u8]) -> Self {
        let mut listing = Self::default();
        for record in status.split(|byte| *byte == 0) {
            let field_count = match record.first() {
                Some(b'1') => 9,
                Some(b'u') => 11,
                Some(b'?') => 2,
                _ => continue,
            };
            let fields: Vec<_> = record.splitn(field_count, |byte| *byte == b' ').collect();
            listing.count += 1;
            let list = match fields[..] {
                [b"u", ..] => &mut listing.conflicted,
                [b"?", [.., b'/']] | [b"1", b".M", [b'S', b'.', ..], ..] => &mut listing.inner_repositories,
                [b"1", _, [b'S', ..], ..] => &mut listing.submodules,
                [b"1", [_, b'.'], ..] => continue,
                [b"1", [_, b'D'], ..] => &mut listing.deleted,
                _ => &mut listing.written,
            };
            list.extend(fields.last());
        }
        listing
    }

    fn notes(&self) -> Vec<Message> {
        let Some(names) = names_of(&self.inner_repositories) else { return Vec::new() };
        vec![message!(
            "These are repositories of their own, whose files are left out: {names}. Plan their commits inside them.",
            "以下是独立的仓库，其中的文件不在计划之内：{names}。请在这些仓库中分别规划提交。"
        )]
    }

    fn blockers(&self, repo: &Repo) -> impl Iterator<Item = Message> {
        let conflicts = names_of(&self.conflicted).map(|names| {
            message!(
                "These files have conflicts: {names}. Resolve and stage them first.",
                "以下文件存在冲突：{names}。请先解决冲突并暂存。"
            )
        });
        [conflicts, submodule_blocker(&self.submodules), self.over_limit(repo)].into_iter().flatten()
    }

    fn over_limit(&self, repo: &Repo) -> Option<Message> {
        let (count, advice) = (self.count, git::advice_on_size());
        if count > MAX_FILES {
            return Some(message!(
                "{count} files have changed, over the limit of {MAX_FILES}. {advice}",
                "有 {count} 个文件发生改动，超过 {MAX_FILES} 个的上限。{advice}"
            ));
        }
        let size =
            |path| fs::symlink_metadata(repo.root.join(&*String::from_utf8_lossy(path))).map_or(0, |at| at.len());
        let sizes: Vec<_> = self.written.iter().map(|path| (size(path), *path)).collect();
        let total: u64 = sizes.iter().map(|(size, _)| size).sum();
        if total <= MAX_BYTES {
            return None;
        }
        let (total, limit, largest) = (total >> 20, MAX_BYTES >> 20, display(sizes.iter().max()?.1));
        Some(message!(
            "The changed files hold {total} MiB, over the limit of {limit}; the largest is {largest}. {advice}",
            "改动的文件共 {total} MiB，超过 {limit} MiB 的上限，其中最大的是 {largest}。{advice}"
        ))
    }
}
