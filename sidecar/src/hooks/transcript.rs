//! A session's messages as plain JSON lines in Claude Code's shape, for hooks that read `transcript_path`.
//! dsh's own log is compressed, and has another schema.

use super::{clip, sandbox};
use crate::{
    call::claude,
    dsh::events,
    failure::{Failure, Result},
    files::{paths, text},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{
    fs,
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::Duration,
};

/// A transcript is only a copy, and is written again when a hook needs it.
const KEPT_FOR: Duration = Duration::from_secs(24 * 60 * 60);
/// Nothing else empties the hooks' temporary folders.
const TEMPORARY_FILES_KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// How much of a transcript's end is read for a model that judges a turn, and how much of that the model gets.
const READ_FOR_JUDGE_BYTES: u64 = 4 << 20;
const MAX_CONVERSATION_BYTES: usize = 128 << 10;
const MAX_MESSAGE_BYTES: usize = 4 << 10;

/// The next part of a session's log.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookLog {
    pub(super) session_id: String,
    #[serde(default)]
    cwd: PathBuf,
    /// Where in the transcript `events` belong; 0 starts it afresh.
    bytes: u64,
    events: Vec<HookLogEvent>,
    /// The number of the log's first event after `events`.
    next_seq: u64,
    /// More events wait than one request may carry.
    has_more: bool,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct HookLogEvent {
    r#type: String,
    /// In ISO 8601.
    timestamp: String,
    data: Value,
}

/// How far a transcript is written, which is where the next `HookLog` starts.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookLogMark {
    seq: u64,
    bytes: u64,
    is_behind: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookConversationParams {
    session_id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct HookConversationResult {
    text: String,
}

fn folder() -> PathBuf {
    paths::dsh_home().join("hook-transcripts")
}

pub(super) fn path(session_id: &str) -> PathBuf {
    let is_plain = !session_id.is_empty() && session_id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let name = if is_plain { session_id.to_owned() } else { text::digest(session_id) };
    folder().join(format!("{name}.jsonl"))
}

/// Calls that run side by side send overlapping parts, in any order. A part that is there already changes nothing.
pub fn append(log: &HookLog) -> Result<HookLogMark> {
    static WRITING: Mutex<()> = Mutex::new(());
    let path = path(&log.session_id);
    let text: String =
        log.events.iter().filter_map(|event| line_of(event, log)).map(|line| format!("{line}\n")).collect();
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    if log.bytes == 0 {
        delete_old(&folder(), KEPT_FOR);
        for project in fs::read_dir(sandbox::temporary_folders()).into_iter().flatten().flatten() {
            delete_old(&project.path(), TEMPORARY_FILES_KEPT_FOR);
        }
    } else if fs::metadata(&path).map_or(true, |file| file.len() < log.bytes) {
        return Ok(HookLogMark { seq: 0, bytes: 0, is_behind: true });
    }
    write_at(&path, log.bytes, text.as_bytes()).map_err(Failure::io("write", &path))?;
    Ok(HookLogMark { seq: log.next_seq, bytes: log.bytes + text.len() as u64, is_behind: log.has_more })
}

fn write_at(path: &Path, offset: u64, text: &[u8]) -> io::Result<()> {
    super::create_private_folder(&folder())?;
    let mut file = fs::File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    let mut present = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    (&file).take(text.len() as u64).read_to_end(&mut present)?;
    if present == text {
        return Ok(());
    }
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(text)?;
    file.set_len(offset + text.len() as u64)
}

fn delete_old(folder: &Path, kept_for: Duration) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > kept_for) {
            // The next session tries again.
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}

/// The last messages of a transcript, one a line, for a model that judges whether a turn may end.
pub fn conversation(params: HookConversationParams) -> Result<HookConversationResult> {
    let path = path(&params.session_id);
    let mut end = Vec::new();
    let mut read = || {
        let mut file = fs::File::open(&path)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(READ_FOR_JUDGE_BYTES)))?;
        file.read_to_end(&mut end)
    };
    read().map_err(Failure::io("read", &path))?;
    let (mut messages, mut bytes) = (Vec::new(), 0);
    for mut line in end.rsplit(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Value>(line).ok()) {
        if let Some(blocks) = line.pointer_mut("/message/content").and_then(Value::as_array_mut) {
            blocks.retain(|block| block["type"] != "thinking");
        }
        let (role, content) = (line["type"].as_str().unwrap_or_default(), line["message"]["content"].to_string());
        let message = format!("{role}: {}\n", clip(&content, MAX_MESSAGE_BYTES));
        bytes += message.len();
        if bytes > MAX_CONVERSATION_BYTES {
            break;
        }
        messages.push(message);
    }
    messages.reverse();
    Ok(HookConversationResult {
        text: format!("The end of the conversation:\n{}\nThe user's text:\n", messages.concat()),
    })
}

fn line_of(event: &HookLogEvent, log: &HookLog) -> Option<Value> {
    let message = if event.r#type == events::USER_MESSAGE { &event.data } else { &event.data["message"] };
    let blocks = message["content"].as_array()?;
    let texts = || blocks.iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n");
    let (role, content) = match event.r#type.as_str() {
        events::USER_MESSAGE => ("user", json!(texts())),
        events::ASSISTANT_MESSAGE => {
            ("assistant", blocks.iter().filter_map(|block| block_of(block, &log.cwd)).collect())
        }
        events::TOOL_RESULT => {
            let (id, is_error) = (&message["toolCallId"], message["isError"] == true);
            ("user", json!([{ "type": "tool_result", "tool_use_id": id, "content": texts(), "is_error": is_error }]))
        }
        _ => return None,
    };
    let mut line = json!({
        "type": role,
        "uuid": message["id"],
        "timestamp": event.timestamp,
        "sessionId": log.session_id,
        "cwd": log.cwd.to_string_lossy(),
        "message": { "role": role, "content": content },
    });
    if event.r#type == events::USER_MESSAGE && message["source"]["kind"] != events::FROM_USER {
        line["isMeta"] = json!(true);
    }
    if let Some(usage) = event.data.get("usage").filter(|usage| usage.is_object()) {
        let count = |key: &str| usage[key].as_u64().unwrap_or(0);
        line["message"]["usage"] = json!({
            "input_tokens": count("inputTokens"),
            "cache_read_input_tokens": count("cacheReadTokens"),
            "output_tokens": count("outputTokens"),
        });
    }
    Some(line)
}

fn block_of(block: &Value, cwd: &Path) -> Option<Value> {
    match block["type"].as_str()? {
        "text" => Some(json!({ "type": "text", "text": block["text"] })),
        "reasoning" => Some(json!({ "type": "thinking", "thinking": block["text"] })),
        "tool-call" => {
            let tool = block["name"].as_str()?;
            let arguments =
                block["arguments"].as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(json!({}));
            let (name, input) = (claude::name_of(tool, &arguments), claude::input_of(tool, &arguments, cwd));
            Some(json!({ "type": "tool_use", "id": block["id"], "name": name, "input": input }))
        }
        _ => None,
    }
}
