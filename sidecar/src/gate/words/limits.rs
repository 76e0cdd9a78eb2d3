//! What could not be evaluated or followed, and why.

use crate::{
    gate::{account::MAX_FOLLOWED_FILES, scan::MAX_NAMES},
    guard::{MAX_FILE_BYTES, shown},
    message,
    message::Message,
    syntax::PastLimit,
};
use std::{fmt::Display, path::Path};

pub fn broken_guard(root: &Path, rule: &Path, problem: impl Display) -> Message {
    message!(
        "The guard in {rule} cannot be evaluated: {problem}.",
        "无法执行 {rule} 中的守卫：{problem}。",
        rule = shown(root, rule)
    )
}

pub fn call_too_complex() -> Message {
    message!(
        "The call is too large or too intricate to be checked against the guards.",
        "这次调用过大或过于复杂，无法按守卫检查。"
    )
}

pub fn unread_notice(root: &Path, path: &Path) -> Message {
    message!(
        "{path} was changed and not checked for forbidden lines: it is over {limit} MiB, or could not be read.",
        "{path} 已被改动，但未检查被禁止的行：它超过 {limit} MiB 或无法读取。",
        path = shown(root, path),
        limit = MAX_FILE_BYTES >> 20
    )
}

pub fn unparsed(root: &Path, path: &Path) -> Message {
    message!(
        "The change of {path} cannot be checked for forbidden code: {limits}.",
        "无法检查 {path} 的改动是否含有被禁止的代码：{limits}。",
        path = shown(root, path),
        limits = PastLimit::message()
    )
}

pub fn too_many_names(root: &Path) -> Message {
    message!(
        "Changes made by commands cannot be followed: {root} holds over {MAX_NAMES} files that git does not ignore. Calls are still checked before they run.",
        "无法跟踪命令造成的改动：{root} 中未被 git 忽略的文件超过 {MAX_NAMES} 个。调用在运行前仍会被检查。",
        root = root.display()
    )
}

pub fn snapshot_lost() -> Message {
    message!(
        "What a call changed was not checked against your rules: the record of the files before it was lost, as it is when the sidecar restarts.",
        "某次调用的改动未按你的规则检查：调用前的文件记录已丢失（sidecar 重启时会如此）。"
    )
}

pub fn unknown_branch(root: &Path, rule: &Path) -> Message {
    let problem = message!(
        "the call does not show on which branch its command will run",
        "无法从调用中看出命令将在哪个分支上运行"
    );
    broken_guard(root, rule, problem)
}

pub fn no_history(root: &Path, rule: &Path) -> Message {
    broken_guard(root, rule, message!("git cannot say which files are committed", "git 无法确定哪些文件已提交"))
}

pub fn too_many_violations() -> Message {
    message!(
        "Over {MAX_FOLLOWED_FILES} files have changed against your rules in this turn, and no more are followed. `dsh-sidecar check` lists them all.",
        "本轮已有超过 {MAX_FOLLOWED_FILES} 个文件的改动涉及你的规则，不再继续跟踪。`dsh-sidecar check` 可列出全部。"
    )
}
