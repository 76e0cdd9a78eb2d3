//! A hook as the editor has it.

use super::{
    event::{HookEvent, Subject},
    hook::{HookKeys, HookOnFailure},
    keys,
    matcher::Matcher,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::json::Object,
    message,
    message::Message,
    permission,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookDraft {
    pub event: HookEvent,
    #[serde(default)]
    pub matcher: String,
    pub command: String,
    /// In seconds.
    pub timeout: Option<f64>,
    /// Its `if`. Empty removes that; absent leaves it as it is.
    pub condition: Option<String>,
    /// Absent leaves it as it is.
    pub on_failure: Option<HookOnFailure>,
    /// Of the hook that the draft was opened from. A test, and a hook that is saved as a new one, keep every other key.
    pub original: Option<HookKeys>,
}

/// What a draft says about one key of a hook.
pub struct Field {
    pub key: &'static str,
    pub value: Value,
    /// The key is not needed with this value.
    pub is_default: bool,
}

impl HookDraft {
    /// Empty for an event that has nothing to match.
    pub(super) fn matcher(&self) -> &str {
        if self.event.subject() == Subject::Nothing { "" } else { self.matcher.trim() }
    }

    pub(super) fn check(&self) -> Result<()> {
        let invalid = |problem: Message| Failure::new(ErrorCode::Invalid, problem);
        if self.command.trim().is_empty() {
            return Err(invalid(message!("the command is empty", "命令是空的")));
        }
        Matcher::parse(self.matcher()).map_err(invalid)?;
        if let Some(timeout) = self.timeout {
            keys::seconds(&json!(timeout)).map_err(invalid)?;
        }
        if let Some(condition) = self.condition.as_deref().filter(|condition| !condition.trim().is_empty()) {
            permission::Rule::parse(condition).map_err(invalid)?;
        }
        Ok(())
    }

    pub(super) fn fields(&self) -> Vec<Field> {
        let timeout = match self.timeout {
            Some(seconds) if seconds.fract() == 0.0 => json!(seconds as u64),
            other => json!(other),
        };
        let mut fields = vec![
            Field { key: "command", value: json!(self.command.trim()), is_default: false },
            Field { key: "timeout", value: timeout, is_default: self.timeout.is_none() },
        ];
        if let Some(condition) = self.condition.as_deref().map(str::trim) {
            fields.push(Field { key: "if", value: json!(condition), is_default: condition.is_empty() });
        }
        if let Some(on_failure) = self.on_failure {
            fields.push(Field {
                key: "onFailure",
                value: json!(on_failure),
                is_default: on_failure == HookOnFailure::Ask,
            });
        }
        fields
    }

    /// The keys of `original`, or of a new hook, with the draft's values.
    pub(super) fn to_object(&self) -> Object {
        let original = self.original.as_ref().map(|keys| keys.own.clone());
        let mut object = original.unwrap_or_else(|| Object::from_iter([("type".into(), json!("command"))]));
        for Field { key, value, is_default } in self.fields() {
            if is_default {
                object.shift_remove(key);
            } else {
                object.insert(key.into(), value);
            }
        }
        object
    }

    /// The keys of its group, without `hooks`.
    pub(super) fn group(&self) -> Object {
        let matcher = Some(self.matcher()).filter(|matcher| !matcher.is_empty());
        let others = self.original.iter().flat_map(|keys| keys.group.clone());
        matcher.map(|matcher| ("matcher".to_owned(), json!(matcher))).into_iter().chain(others).collect()
    }
}
