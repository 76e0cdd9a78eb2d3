//! A broken guard, and the one line that describes it.

use super::GuardAction;
use crate::{files::paths, message, message::Message};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const MAX_QUOTED_CHARS: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Violation {
    pub rule: PathBuf,
    pub action: GuardAction,
    pub offence: Offence,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Offence {
    Line {
        path: PathBuf,
        number: usize,
        text: String,
        pattern: String,
    },
    ReadOnly {
        path: PathBuf,
        is_new: bool,
    },
    Command {
        text: String,
        pattern: String,
    },
    /// These two break an entry of a list of permissions.
    Read {
        path: PathBuf,
        entry: String,
    },
    Call {
        entry: String,
    },
}

impl Offence {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Line { path, .. } | Self::ReadOnly { path, .. } | Self::Read { path, .. } => Some(path),
            Self::Command { .. } | Self::Call { .. } => None,
        }
    }

    pub fn pattern(&self) -> Option<&str> {
        match self {
            Self::Line { pattern, .. } | Self::Command { pattern, .. } => Some(pattern),
            Self::Read { entry, .. } | Self::Call { entry } => Some(entry),
            Self::ReadOnly { .. } => None,
        }
    }

    /// Paths are shown from `root`.
    pub fn describe(&self, root: &Path) -> Message {
        let path = self.path().map(|path| shown(root, path)).unwrap_or_default();
        let pattern = self.pattern().map(quoted).unwrap_or_default();
        match self {
            Self::Line { number, text, .. } => message!(
                "{place}the line {text} matches the forbidden pattern {pattern}",
                "{place}行 {text} 匹配被禁止的模式 {pattern}",
                // A sample on the settings page may belong to no file.
                place = if path.is_empty() { String::new() } else { format!("{path}:{number}: ") },
                text = quoted(text)
            ),
            Self::ReadOnly { is_new: true, .. } => {
                message!("{path}: no file may be made in this read-only place", "{path}：此处为只读，不得新建文件")
            }
            Self::ReadOnly { .. } => message!("{path}: the file is read-only", "{path}：此文件为只读"),
            Self::Read { .. } => message!("{path}: reading it falls under {pattern}", "{path}：读取它属于 {pattern}"),
            Self::Call { .. } => message!("the call falls under {pattern}", "此调用属于 {pattern}"),
            Self::Command { text, .. } => message!(
                "the command {text} matches the forbidden pattern {pattern}",
                "命令 {text} 匹配被禁止的模式 {pattern}",
                text = quoted(text)
            ),
        }
    }
}

impl Violation {
    /// The same for one violation while its line moves.
    pub fn identity(&self) -> String {
        let text = if let Offence::Line { text, .. } = &self.offence { text } else { "" };
        format!("{:?}", (&self.rule, self.offence.path(), self.offence.pattern(), text))
    }

    /// With the rule's path.
    pub fn describe(&self, root: &Path) -> Message {
        let (offence, rule) = (self.offence.describe(root), shown(root, &self.rule));
        message!("{offence} (rule {rule})", "{offence}（规则 {rule}）")
    }
}

/// From `root` where it lies below it, and on one line.
pub fn shown(root: &Path, path: &Path) -> String {
    on_one_line(&paths::shortened(path, Some(root), None))
}

pub fn quoted(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("`{}…`", on_one_line(&text[..end])),
        None => format!("`{}`", on_one_line(text)),
    }
}

fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
