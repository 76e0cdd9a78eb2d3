//! The error that a feature hands to its caller, and the check that gave no answer.

use crate::{library_errors, message, message::Message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{io, path::Path};

/// A request that could not be carried out. Programs read `code`; people read `message`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, JsonSchema)]
#[error("{message}")]
pub struct Failure {
    pub code: ErrorCode,
    pub message: Message,
}

pub type Result<T, E = Failure> = std::result::Result<T, E>;

impl Failure {
    pub fn new(code: ErrorCode, message: impl Into<Message>) -> Self {
        Self { code, message: message.into() }
    }

    /// For `map_err`: `fs::remove_file(path).map_err(Failure::io("delete", path))`.
    pub fn io(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| {
            let (path, error) = (path.display(), library_errors::io(&error));
            let action = match verb.split(' ').next() {
                Some("read" | "list" | "open") => "读取",
                Some("write" | "replace" | "record") => "写入",
                Some("copy") => "复制",
                Some("create") if verb.ends_with(" in") => "写入",
                Some("create") => "创建",
                Some("delete") => "删除",
                Some("rename") => "重命名",
                Some("lock") => "锁定",
                _ => "访问",
            };
            Self::new(ErrorCode::Io, message!("cannot {verb} {path}: {error}", "无法{action} {path}：{error}"))
        }
    }
}

/// Why a request was refused, by the sidecar or by the shim's route. Codes are public: add, but never rename.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorCode {
    Ambiguous,
    BadArguments,
    BadRequest,
    Blocked,
    BrokenLink,
    Busy,
    Cancelled,
    Closed,
    CommitFailed,
    Config,
    Conflict,
    CorruptState,
    Cwd,
    EntryNotFound,
    Exists,
    Git,
    Incompatible,
    Internal,
    Invalid,
    InvalidName,
    InvalidPath,
    InvalidPlan,
    InvalidServer,
    InvalidSkill,
    Io,
    Malformed,
    Missing,
    NameNeeded,
    NameTaken,
    NoCommit,
    NoDestination,
    NoFolder,
    NoGit,
    NoInterpreter,
    NoPlan,
    NoProject,
    NoServers,
    NoWorkspace,
    NotARecording,
    NotARepository,
    NotApproved,
    NotFound,
    NotNewest,
    NotRegular,
    NotSwitched,
    NothingChosen,
    OutsideProject,
    Params,
    Profile,
    Protected,
    ReadOnly,
    Replay,
    Request,
    Scripted,
    SessionNotFound,
    SidecarUnavailable,
    Stale,
    TooLarge,
    TooMany,
    TooSlow,
    Undecodable,
    UnknownMethod,
    UnknownSlot,
    UnknownTool,
    Unreadable,
    UnreadablePlan,
    UnusableFolder,
    Usage,
    WorkspaceNotFound,
}

/// A hook or a guard that could have refused a call, and gave no answer. The user is asked whether to do without it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct FailedCheck {
    /// Equal for failures with the same cause.
    pub key: String,
    /// Whole sentences in English, which the model reads if the call is refused.
    pub cause: String,
    /// Of `cause`, for the user.
    #[serde(default, skip_serializing_if = "Message::is_needless_translation")]
    pub translation: Message,
}

impl From<Message> for FailedCheck {
    fn from(cause: Message) -> Self {
        Self { key: cause.english().to_owned(), cause: cause.english().to_owned(), translation: cause }
    }
}
