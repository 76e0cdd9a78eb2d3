//! The end of the chat that asked for a draft: what the agent did, and what the user said to that.

use super::framed;
use crate::{
    call::{Action, Change},
    check::backtest::LoggedCall,
    secrets,
};
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::Path;

const MAX_PROMPTS: usize = 3;
/// Before each of those prompts, and after the last.
const MAX_CALLS: usize = 40;
const MAX_PROMPT_CHARS: usize = 4_000;
const MAX_CALL_CHARS: usize = 800;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "DraftChatEntry")]
pub enum ChatEntry {
    Prompt(String),
    Call(LoggedCall),
}

#[derive(Default)]
pub struct RecentChat {
    /// For the model.
    pub text: String,
    /// Those that run a command or write a file.
    pub calls: Vec<LoggedCall>,
    /// The user has written since one of the calls, and may have corrected it.
    pub has_reply: bool,
}

impl RecentChat {
    /// `entries` are oldest first.
    pub fn of(entries: Vec<ChatEntry>) -> Self {
        let (mut kept, mut prompts, mut calls) = (Vec::new(), 0, 0);
        for entry in entries.into_iter().rev() {
            let text = match &entry {
                ChatEntry::Prompt(_) if prompts == MAX_PROMPTS => break,
                ChatEntry::Prompt(text) => {
                    (prompts, calls) = (prompts + 1, 0);
                    clipped(text, MAX_PROMPT_CHARS)
                }
                ChatEntry::Call(call) => {
                    let Some(text) = (calls < MAX_CALLS).then(|| summary(call)).flatten() else { continue };
                    calls += 1;
                    text
                }
            };
            kept.push((entry, text));
        }
        let mut chat = Self::default();
        for (entry, text) in kept.into_iter().rev() {
            if let ChatEntry::Call(call) = entry {
                let attributes = [("number", (chat.calls.len() + 1).to_string()), ("tool", call.tool.clone())];
                chat.text += &framed("call", &attributes, &text);
                chat.calls.push(call);
            } else {
                chat.text += &framed("user", &[], &text);
                chat.has_reply |= !chat.calls.is_empty();
            }
        }
        chat
    }
}

/// `None` for a call that no drafted guard could refuse.
fn summary(call: &LoggedCall) -> Option<String> {
    let text = match Action::of(&call.tool, &call.arguments) {
        Action::Shell { script, .. } => script.to_owned(),
        Action::Write { path, .. } if secrets::is_secret_file(Path::new(path)) => path.to_owned(),
        Action::Write { path, change: Change::Whole { text } } => format!("{path} became:\n{text}"),
        Action::Write { path, change } => format!("{path} got:\n{}", change.new_text()),
        _ => return None,
    };
    Some(clipped(&text, MAX_CALL_CHARS))
}

/// It is redacted first, since half a key is no longer known for one.
fn clipped(text: &str, max_chars: usize) -> String {
    let text = secrets::redact(text);
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}… (cut short)", &text[..end]),
        None => text.into_owned(),
    }
}
