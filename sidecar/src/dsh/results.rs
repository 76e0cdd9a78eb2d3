//! What the results of dsh's tools say.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Keeps the files and matches of a search whose path passes `keep`. A path is absolute, or from the session's folder.
pub fn retain_found(result: &mut Value, mut keep: impl FnMut(&str) -> bool) {
    for key in ["paths", "matches"] {
        if let Some(found) = result.get_mut(key).and_then(Value::as_array_mut) {
            found.retain(|one| one.as_str().or(one["path"].as_str()).is_none_or(&mut keep));
        }
    }
}

/// What a tool gave back.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CallResult {
    pub value: Value,
    /// What the model reads.
    pub text: String,
}

/// How a call of a shell or a terminal ended.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Ending {
    /// It was started as a job.
    pub is_in_background: bool,
    /// It passed its timeout, and goes on as a job.
    pub has_become_job: bool,
    /// The persistent shell starts again in the session's folder.
    pub has_reset_shell: bool,
    pub opened_terminal: Option<String>,
}

impl Ending {
    pub fn of(CallResult { value, text }: &CallResult) -> Self {
        Self {
            is_in_background: value["kind"] == "background",
            has_become_job: value["kind"] == "promoted",
            // The persistent shell's result is a text alone.
            has_reset_shell: text.lines().next_back().is_some_and(|line| line.contains("shell was reset;")),
            opened_terminal: value.get("motd").and(value["sessionId"].as_str()).map(str::to_owned),
        }
    }
}
