//! What a rule is waiting for.

use crate::{message, message::Message};
use schemars::JsonSchema;
use serde::Serialize;
use std::path::PathBuf;

/// The triggers of an entry or of a rule's header. Any one of them is enough.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Awaited {
    pub globs: Vec<String>,
    /// With no globs, any file below this folder.
    pub folder: Option<PathBuf>,
    pub keywords: Vec<String>,
    /// Regular expressions on a file's text. With globs, one file must match both.
    pub contains: Vec<String>,
    pub commands: Vec<String>,
    pub name: Option<String>,
}

/// `items`, with a word such as "or" between them.
pub(super) fn joined(items: &[impl ToString], separator: &Message) -> Message {
    Message::compose(|| items.iter().map(ToString::to_string).collect::<Vec<_>>().join(&separator.to_string()))
}

impl Awaited {
    pub(super) fn message(&self) -> Message {
        let or = message!(" or ", " 或 ");
        let mut ways = Vec::new();
        if let Some(folder) = &self.folder {
            let (folder, globs) = (folder.display(), joined(&self.globs, &or));
            ways.push(if self.globs.is_empty() {
                message!("a file under {folder}", "{folder} 下的文件")
            } else {
                message!("a file matching {globs} under {folder}", "{folder} 下匹配 {globs} 的文件")
            });
        }
        if !self.contains.is_empty() {
            let (file, patterns) =
                (ways.pop().unwrap_or_else(|| message!("a file", "文件")), joined(&self.contains, &or));
            ways.push(message!("{file} that contains {patterns}", "包含 {patterns} 的{file}"));
        }
        if !self.commands.is_empty() {
            let patterns = joined(&self.commands, &or);
            ways.push(message!("a command matching {patterns}", "匹配 {patterns} 的命令"));
        }
        if !self.keywords.is_empty() {
            ways.push(message!("the keyword {words}", "关键词 {words}", words = joined(&self.keywords, &or)));
        }
        if let Some(name) = &self.name {
            ways.push(message!("@{name} in a prompt", "消息中的 @{name}"));
        }
        joined(&ways, &or)
    }
}
