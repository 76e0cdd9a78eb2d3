//! The `git` program, started without a shell.

use crate::{
    failure::{ErrorCode, Failure, Result},
    files::text,
    library_errors, message,
    message::Message,
    process::{self, Cancel, Ending, Limits},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

const LIMITS: Limits = Limits { timeout: Duration::from_secs(120), max_output_bytes: 1 << 30 };
/// How much of many blobs is in memory at a time.
const BLOB_BATCH_BYTES: usize = 32 << 20;

/// Inherited from a hook or a script, these would point git at another repository or bend its output.
const FOREIGN_VARIABLES: [&str; 9] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_DIFF_OPTS",
];

/// The hex id of a git object.
pub type Oid = String;

/// One work tree.
#[derive(Clone)]
pub struct Repo {
    pub root: PathBuf,
    pub git_dir: PathBuf,
    /// Shared by linked worktrees.
    pub common_dir: PathBuf,
    cancel: Cancel,
}

/// What HEAD is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// `None` when HEAD is detached.
    pub branch: Option<String>,
    /// `None` before the first commit.
    pub head: Option<Oid>,
}

pub struct Logged {
    pub id: Oid,
    pub tree: Oid,
    /// Separated by spaces.
    pub parents: String,
    pub message: String,
}

impl Repo {
    pub fn open(folder: &Path, cancel: &Cancel) -> Result<Self> {
        if !folder.is_dir() {
            return Err(Failure::new(
                ErrorCode::NotARepository,
                message!("The folder {folder} does not exist.", "文件夹 {folder} 不存在。", folder = folder.display()),
            ));
        }
        let mut repo =
            Self { root: folder.into(), git_dir: PathBuf::new(), common_dir: PathBuf::new(), cancel: cancel.clone() };
        let ask = ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"];
        let answer = repo.git(&ask).text().map_err(|failure| match failure.code {
            ErrorCode::Git => {
                let folder = folder.display();
                let text = if failure.message.english().contains("not a git repository") {
                    message!("{folder} is in no git work tree: {failure}", "{folder} 不在 git 工作区中。")
                } else {
                    message!("{folder} is in no git work tree: {failure}", "{folder} 不在 git 工作区中：{failure}")
                };
                Failure::new(ErrorCode::NotARepository, text)
            }
            _ => failure,
        })?;
        let [root, git_dir, common_dir] = answer.lines().collect::<Vec<_>>()[..] else {
            return Err(Failure::new(
                ErrorCode::Git,
                message!(
                    "git 2.31 or later is needed; this one answered: {answer}",
                    "需要 git 2.31 或更高版本；当前版本的回答是：{answer}"
                ),
            ));
        };
        (repo.root, repo.git_dir, repo.common_dir) = (root.into(), git_dir.into(), common_dir.into());
        Ok(repo)
    }

    /// For work that must reach its end once it has begun.
    pub fn uncancellable(&self) -> Self {
        Self { cancel: Cancel::new(), ..self.clone() }
    }

    /// git as the user would run it here.
    pub fn command(&self) -> Command {
        let mut command = Command::new("git");
        for variable in FOREIGN_VARIABLES {
            command.env_remove(variable);
        }
        command.current_dir(&self.root).env("GIT_TERMINAL_PROMPT", "0");
        command
    }

    pub fn git<'a>(&'a self, arguments: &[&'a str]) -> GitRun<'a> {
        GitRun { repo: self, arguments: arguments.to_vec(), index: None, input: &[] }
    }

    /// The object behind each name, or `None`.
    pub fn resolve<const N: usize>(&self, names: [&str; N]) -> Result<[Option<Oid>; N]> {
        let input = names.join("\n");
        let answer = self.git(&["cat-file", "--batch-check=%(objectname)"]).input(input.as_bytes()).text()?;
        let mut lines = answer.lines();
        Ok(names.map(|_| lines.next().filter(|line| !line.contains(' ')).map(str::to_owned)))
    }

    pub fn position(&self) -> Result<Position> {
        let branch = self.git(&["branch", "--show-current"]).text()?;
        let [head] = self.resolve(["HEAD"])?;
        Ok(Position { branch: Some(branch).filter(|name| !name.is_empty()), head })
    }

    /// Newest first, unless `selection` says otherwise.
    pub fn log(&self, selection: &[&str]) -> Result<Vec<Logged>> {
        let log = ["log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H%n%T%n%P%n%B"];
        let answer = self.git(&[&log, selection, &["--"]].concat()).text()?;
        let parse = |record: &str| {
            let mut fields = record.splitn(4, '\n').map(|field| field.trim().to_owned());
            let mut next = || fields.next().unwrap_or_default();
            Logged { id: next(), tree: next(), parents: next(), message: next() }
        };
        Ok(answer.split_terminator('\0').map(parse).collect())
    }

    /// Calls `each` with the id and the content of every blob.
    pub fn read_blobs<'a>(&self, ids: &BTreeSet<&'a str>, mut each: impl FnMut(&'a str, &[u8])) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let cat_file =
            |mode: &str, ids: &[&str]| self.git(&["cat-file", mode]).input(ids.join("\n").as_bytes()).bytes();
        let unreadable =
            |id: &str| Failure::new(ErrorCode::Git, message!("git cannot read object {id}", "git 无法读取对象 {id}"));
        let ids = Vec::from_iter(ids.iter().copied());
        let sizes = cat_file("--batch-check=%(objectsize)", &ids)?;
        let sizes = String::from_utf8_lossy(&sizes);
        let sizes = sizes.lines().zip(&ids).map(|(size, id)| size.parse().map_err(|_| unreadable(id)));
        let sizes: Vec<usize> = sizes.collect::<Result<_>>()?;

        let mut start = 0;
        while start < sizes.len() {
            let (mut end, mut bytes) = (start, 0);
            while end < sizes.len() && bytes < BLOB_BATCH_BYTES {
                bytes += sizes[end];
                end += 1;
            }
            // Each blob comes as `ID\nCONTENT\n`.
            let answer = cat_file("--batch=%(objectname)", &ids[start..end])?;
            let mut offset = 0;
            for (id, size) in ids[start..end].iter().zip(&sizes[start..end]) {
                offset += id.len() + 1;
                each(id, answer.get(offset..offset + size).ok_or_else(|| unreadable(id))?);
                offset += size + 1;
            }
            start = end;
        }
        Ok(())
    }
}

/// One run of git whose output we read.
pub struct GitRun<'a> {
    repo: &'a Repo,
    arguments: Vec<&'a str>,
    index: Option<&'a Path>,
    input: &'a [u8],
}

impl<'a> GitRun<'a> {
    /// Works on another index than the real one.
    pub fn index(self, index: &'a Path) -> Self {
        Self { index: Some(index), ..self }
    }

    pub fn input(self, input: &'a [u8]) -> Self {
        Self { input, ..self }
    }

    pub fn text(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes()?).trim_end_matches(['\r', '\n']).to_owned())
    }

    pub fn bytes(self) -> Result<Vec<u8>> {
        let mut command = self.repo.command();
        command.env("GIT_OPTIONAL_LOCKS", "0");
        if let Some(index) = self.index {
            // Writing our private index must not run the `post-index-change` hook, or expire the real one's shared
            // index file.
            command.env("GIT_INDEX_FILE", index).args([
                "-c",
                "core.hooksPath=/dev/null",
                "-c",
                "core.splitIndex=false",
            ]);
        }
        command.args(&self.arguments);
        let outcome = process::run(command, self.input, LIMITS, &self.repo.cancel).map_err(cannot_start)?;
        let name = self.arguments.iter().find(|word| !word.starts_with('-') && !word.contains('=')).unwrap_or(&"");
        let (code, why) = match outcome.ending {
            Ending::Cancelled => (ErrorCode::Cancelled, message!("was cancelled", "已取消")),
            Ending::TimedOut => {
                let (seconds, advice) = (LIMITS.timeout.as_secs(), advice_on_size());
                (
                    ErrorCode::TooSlow,
                    message!("did not end within {seconds} s. {advice}", "未在 {seconds} 秒内结束。{advice}"),
                )
            }
            Ending::Exited(_) if outcome.stdout.truncated => {
                let (limit, advice) = (LIMITS.max_output_bytes >> 20, advice_on_size());
                (
                    ErrorCode::TooLarge,
                    message!("printed more than {limit} MiB. {advice}", "的输出超过 {limit} MiB。{advice}"),
                )
            }
            Ending::Exited(status) if status.success() => return Ok(outcome.stdout.bytes),
            Ending::Exited(_) => {
                let printed = printed_text(&outcome.stderr.bytes);
                (ErrorCode::Git, message!("failed: {printed}", "失败：{printed}"))
            }
        };
        Err(Failure::new(code, message!("git {name} {why}", "git {name} {why}")))
    }
}

pub fn advice_on_size() -> Message {
    message!(
        "Add what does not belong in git to .gitignore, or commit a part by hand.",
        "请把不该进入 git 的内容加入 .gitignore，或先手动提交一部分。"
    )
}

pub fn cannot_start(error: std::io::Error) -> Failure {
    let error = library_errors::io(&error);
    let message = message!(
        "git could not be started ({error}). Install it and put it on dsh's PATH.",
        "无法启动 git（{error}）。请安装 git，并把它加入 dsh 的 PATH。"
    );
    Failure::new(ErrorCode::NoGit, message)
}

/// What git or a hook printed, without a terminal's colour codes.
pub fn printed_text(bytes: &[u8]) -> String {
    text::without_terminal_codes(&String::from_utf8_lossy(bytes)).trim().to_owned()
}

pub fn short(id: &str) -> &str {
    id.get(..10).unwrap_or(id)
}

pub fn subject(message: &str) -> &str {
    message.lines().next().unwrap_or_default()
}
