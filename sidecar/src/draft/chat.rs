//! The end of the chat that asked for a draft: what the agent did, and what the user said to that.

use super::framed;
use crate::{
    call::{Action, Call, Change, tools},
    check::backtest::LoggedCall,
    files::paths,
    rules::sources::DiskView,
    secrets,
    shell::{Write, WriteKind},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use std::{collections::BTreeSet, path::Path};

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
    pub fn of(entries: Vec<ChatEntry>, view: &DiskView) -> Self {
        let (mut kept, mut prompts, mut calls) = (Vec::new(), 0, 0);
        for mut entry in entries.into_iter().rev() {
            let text = match &mut entry {
                ChatEntry::Prompt(_) if prompts == MAX_PROMPTS => break,
                ChatEntry::Prompt(text) => {
                    (prompts, calls) = (prompts + 1, 0);
                    clipped(text, MAX_PROMPT_CHARS)
                }
                ChatEntry::Call(call) => {
                    if calls == MAX_CALLS {
                        continue;
                    }
                    drop_secrets(call, view);
                    let Some(text) = summary(call) else { continue };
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

/// Takes out what the call wrote to a secret file, since the call is shown to the model and stored.
fn drop_secrets(logged: &mut LoggedCall, view: &DiskView) {
    let call = Call::new(&logged.tool, &logged.arguments, Some(&logged.folder), view.home(), view.locator);
    let is_secret = |path: &Path| secrets::is_secret_file(path) || secrets::is_secret_file(&view.locator.resolve(path));
    if matches!(call.action, Action::Write { .. }) {
        if call.file.as_deref().is_none_or(is_secret) {
            let is_kept = |key: &str| matches!(key, "file_path" | "path" | "command");
            logged.arguments.as_object_mut().into_iter().for_each(|all| all.retain(|key, _| is_kept(key)));
            logged.meta = Value::Null;
        }
        return;
    }
    let has_text = |write: &&Write| {
        matches!(write.kind, WriteKind::Replace(_) | WriteKind::Append(_) | WriteKind::Edit | WriteKind::Patch(_))
    };
    let files = call.writes().filter(has_text).filter(|write| is_secret(&write.path));
    let files = BTreeSet::from_iter(files.map(|write| paths::with_slashes(&write.path)));
    // Any part of a script may hold the text: a pipe, a variable, a pattern of `sed`.
    if !files.is_empty() {
        let writes = files.iter().flat_map(|file| shlex::try_quote(file)).map(|file| format!("\necho … >> {file}"));
        let script =
            format!("# This command wrote a secret file, so its text is left out.{}", String::from_iter(writes));
        (logged.tool, logged.arguments) = (tools::BASH.to_owned(), json!({ "command": script }));
    }
    // Only a file tool's is needed for the proof.
    logged.meta = Value::Null;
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
