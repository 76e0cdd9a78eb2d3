//! The user's commands that run at points of a session, in Claude Code's protocol. See docs/hooks.md.
//!
//! An event takes three requests, because a project's hooks run in dsh's sandbox, which only the shim can reach:
//! 1. [`plan`] reads the files and turns the hooks that match into jobs.
//! 2. Each job runs: in [`execute`], in the sandbox, or as a request that the shim makes.
//! 3. [`verdict`] reads what the hooks printed, and says what dsh is to do.

pub mod changed_files;
mod dialect;
mod draft;
pub mod edit;
mod env_file;
pub mod event;
pub mod execute;
mod file;
pub mod findings;
pub mod gate_hook;
mod handler;
mod headers;
mod hook;
mod input;
pub mod job;
mod keys;
pub mod list;
mod matcher;
pub mod occasion;
pub mod plan;
pub mod record;
mod reply;
pub mod sandbox;
pub mod shell;
mod sources;
pub mod test_run;
pub mod transcript;
pub mod verdict;

use crate::message::{Language, Message};
use regex::Regex;
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::LazyLock;

/// A message that the shim keeps, and shows later on a page in either language.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct HookText {
    en: String,
    zh: String,
}

impl From<&Message> for HookText {
    fn from(message: &Message) -> Self {
        Self { en: message.english().to_owned(), zh: Language::Chinese.apply(|| message.to_string()) }
    }
}

/// The start of `text`, with a mark when that is not all of it.
fn clip(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.to_owned();
    }
    let end = (0..=max_bytes).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    format!("{}\n[cut at {max_bytes} bytes]", &text[..end])
}

fn create_private_folder(folder: &std::path::Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

fn join(messages: &[Message]) -> Message {
    Message::compose(|| messages.iter().map(Message::to_string).collect::<Vec<_>>().join("; "))
}

fn paragraphs(messages: &[Message]) -> Message {
    Message::compose(|| messages.iter().map(Message::to_string).collect::<Vec<_>>().join("\n\n"))
}

static FRAME_TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)<(\s*/?\s*hook-(?:context|feedback))").expect("a valid pattern"));

/// Wraps a text for the model. A hook often prints what a repository holds, which must not be able to close the frame.
fn frame(kind: &str, event: event::HookEvent, text: &str) -> String {
    format!("<hook-{kind} event=\"{event}\">\n{}\n</hook-{kind}>", FRAME_TAG.replace_all(text, "&lt;$1"))
}
