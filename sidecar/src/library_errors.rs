//! The errors of libraries and of the system, as messages.
//!
//! The English is the library's own text. The Chinese says what kind of error it is, and quotes that text.

use crate::message::Message;
use std::{fmt::Display, io};

fn quoted(summary: &str, text: impl Display) -> String {
    format!("{summary}（原文：“{text}”）")
}

fn quoting(summary: &str, text: impl Display) -> Message {
    Message::new(|| text.to_string(), || quoted(summary, &text))
}

pub fn io(error: &io::Error) -> Message {
    use io::ErrorKind::*;
    let cause = match error.kind() {
        NotFound => "文件或文件夹不存在",
        PermissionDenied => "没有权限",
        AlreadyExists => "已经存在",
        NotADirectory => "路径中有一段不是文件夹",
        IsADirectory => "这是一个文件夹",
        DirectoryNotEmpty => "文件夹不是空的",
        ReadOnlyFilesystem => "文件系统是只读的",
        StorageFull | QuotaExceeded => "磁盘空间不足",
        InvalidFilename => "名称过长或无效",
        ResourceBusy | ExecutableFileBusy | WouldBlock => "正被其他程序使用",
        TimedOut => "操作超时",
        _ => return quoting("系统报告了错误", error),
    };
    Message::new(|| error.to_string(), || cause.to_owned())
}

/// Without the file's lines, which the library draws around the mistake: one of them may hold a secret.
pub fn yaml(error: &serde_saphyr::Error) -> Message {
    let text = error.without_snippet().to_string();
    let position = error.location().map(|at| format!("第 {} 行第 {} 列", at.line(), at.column()));
    quoting(&(position.unwrap_or_default() + "写法有误"), text.lines().next().unwrap_or_default())
}

pub fn toml(error: &toml::de::Error) -> Message {
    quoting("写法有误", error.message())
}

pub fn regex(cause: &str) -> Message {
    quoting("写法有误", cause)
}

/// Well-formed data that has the wrong type or value somewhere.
pub fn wrong_value(error: &serde_path_to_error::Error<serde_json::Error>) -> Message {
    quoting("值无效", error)
}

/// Why an MCP server was not reached.
pub fn connection(text: &str) -> Message {
    if text.is_empty() { Message::default() } else { quoting("与服务器的通信失败", text) }
}
