//! What an answer decided, apart from how it was worded, so that a recording outlives a change of wording.

use crate::inject::{frame, requests};
use serde_json::{Value, json};

/// `answer` is a result or an error, as a recording holds it.
pub fn of(method: &str, answer: &Value) -> Value {
    let Some(result) = answer.get("result") else { return json!({ "error": answer["error"]["code"] }) };
    match method {
        requests::STEP | requests::ADVANCE => json!({
            "block": framed_files(&result["block"]),
            "messages": items(&result["messages"]).map(message).collect::<Value>(),
            "instructions": framed_files(&result["instructions"]["text"]),
        }),
        "inject/explain" => json!({ "files": pick(&result["files"], &["path", "mode", "status"]) }),
        "inject/describe" => json!({}),
        _ if method.starts_with("gate/") => verdict(result),
        _ => result.clone(),
    }
}

/// What the guards pass on to themselves is left out: it is opaque, and quotes their messages.
fn verdict(result: &Value) -> Value {
    json!({
        "verdict": result["passage"]["verdict"],
        "asked": result["question"].is_object(),
        "rules": result["chat"]["report"]["rules"],
        "tellsModel": result["chat"]["report"]["message"].is_string(),
        "changed": pick(&result["chat"]["changed"], &["agent", "paths", "isUncertain"]),
        "runs": pick(&result["runs"], &["rule", "command"]),
    })
}

/// dsh's digest of an instruction file covers its raw bytes, which a recording does not hold.
pub fn without_foreign_digests(mut answer: Value) -> Value {
    let changes = answer.pointer_mut("/result/instructions/source/changes").and_then(Value::as_array_mut);
    for change in changes.into_iter().flatten() {
        change["digest"].take();
    }
    answer
}

fn message(message: &Value) -> Value {
    let source = &message["source"];
    let text: String = items(&message["parts"]).filter_map(|part| part["text"].as_str()).collect();
    // A part without a text stands for one that the caller had.
    let digests: Value = items(&message["parts"]).filter_map(|part| part.get("digest").cloned()).collect();
    let paths: Value = frame::read_block(&text).into_iter().map(|file| file.path).collect();
    match source["frame"].as_str() {
        Some("everyRound") => json!({ "frame": source["frame"], "paths": paths, "digests": digests }),
        _ => json!({ "frame": source["frame"], "files": pick(&source["files"], &["path", "action", "digest"]) }),
    }
}

fn framed_files(text: &Value) -> Value {
    let files = frame::read_block(text.as_str().unwrap_or_default());
    files.into_iter().map(|file| json!({ "path": file.path, "digest": file.digest })).collect()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Each object of `list`, with only these keys.
fn pick(list: &Value, keys: &[&str]) -> Value {
    items(list).map(|item| keys.iter().map(|&key| (key, item[key].clone())).collect::<Value>()).collect()
}
