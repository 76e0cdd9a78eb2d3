//! What one hook said, by its exit code and its output.

use super::{clip, event::HookEvent};
use crate::process::{Ending, Outcome, Output};
use serde_json::{Map, Value};

const BLOCKING_CODE: i32 = 2;
/// For each text that goes on to the model or the user.
const MAX_TEXT_BYTES: usize = 32 << 10;
const MAX_PROBLEM_BYTES: usize = 500;

/// Each objection holds its reason, which may be empty.
#[derive(Debug, Default)]
pub struct Reply {
    pub block: Option<String>,
    pub ask: Option<String>,
    /// `continue: false`
    pub halt: Option<String>,
    pub context: Option<String>,
    /// For the user.
    pub message: Option<String>,
    /// Each completes "The hook …".
    pub problems: Vec<String>,
}

pub fn text_of(output: &Output) -> String {
    output.text().trim_start_matches('\u{feff}').trim().replace("\r\n", "\n")
}

impl Reply {
    pub fn failed(problem: String) -> Self {
        Self { problems: vec![problem], ..Self::default() }
    }

    pub fn of(event: HookEvent, outcome: &Outcome, seconds: f64) -> Self {
        let status = match outcome.ending {
            Ending::Exited(status) => status,
            Ending::TimedOut => return Self::failed(format!("was ended after its timeout of {seconds} s")),
            // An unfinished check has not passed.
            Ending::Cancelled if event == HookEvent::PreToolUse => {
                return Self {
                    ask: Some("A hook was cancelled before it had checked this call.".into()),
                    ..Self::default()
                };
            }
            Ending::Cancelled => return Self::default(),
        };
        let stderr = text_of(&outcome.stderr);
        match status.code() {
            Some(0) => Self::of_success(event, &text_of(&outcome.stdout), outcome.stdout.truncated),
            Some(BLOCKING_CODE) => Self { block: Some(clip(&stderr, MAX_TEXT_BYTES)), ..Self::default() },
            code => {
                let how = code.map_or_else(|| status.to_string(), |code| format!("exit code {code}"));
                let detail = if stderr.is_empty() { stderr } else { format!(": {}", clip(&stderr, MAX_PROBLEM_BYTES)) };
                Self::failed(format!("failed with {how}{detail}"))
            }
        }
    }

    fn of_success(event: HookEvent, stdout: &str, is_truncated: bool) -> Self {
        let takes_text = matches!(event, HookEvent::SessionStart | HookEvent::UserPromptSubmit);
        let parsed = stdout.starts_with('{').then(|| serde_json::from_str::<Map<String, Value>>(stdout));
        match parsed {
            Some(Ok(answer)) if !takes_text || answer.is_empty() || answer.keys().any(|key| is_protocol_key(key)) => {
                Self::of_json(event, answer)
            }
            _ if takes_text => Self { context: filled(stdout), ..Self::default() },
            Some(Err(_)) if is_truncated => Self::failed("printed more JSON than the output limit allows".into()),
            Some(Err(error)) => Self::failed(format!("printed JSON that cannot be read: {error}")),
            _ => Self::default(),
        }
    }

    fn of_json(event: HookEvent, mut answer: Map<String, Value>) -> Self {
        let mut reply = Self::default();
        if let Some(Value::Object(specific)) = answer.remove("hookSpecificOutput") {
            match specific.get("hookEventName").and_then(Value::as_str) {
                Some(name) if HookEvent::named(name) != Some(event) => {
                    reply.problems.push(format!("answered for the event {name}, so that answer was not applied"));
                }
                _ => answer.extend(specific),
            }
        }
        let text = |key| answer.get(key).and_then(Value::as_str).and_then(filled);
        let word = |key| text(key).map(|word| word.to_ascii_lowercase());
        reply.context = text("additionalContext");
        reply.message = text("systemMessage");
        if answer.get("continue") == Some(&Value::Bool(false)) {
            reply.halt = Some(text("stopReason").unwrap_or_default());
        }
        let reason = || text("permissionDecisionReason").or_else(|| text("reason")).unwrap_or_default();
        let is_a_gate = event == HookEvent::PreToolUse;
        for decision in [word("decision"), word("permissionDecision").filter(|_| is_a_gate)].into_iter().flatten() {
            match decision.as_str() {
                "block" | "deny" => reply.block = Some(reason()),
                "approve" | "allow" => {}
                "ask" if is_a_gate => reply.ask = Some(reason()),
                unknown => {
                    reply.problems.push(format!("gave the decision \"{unknown}\", which is not supported"));
                    reply.ask = is_a_gate.then(reason);
                }
            }
        }
        let rewrites = ["updatedInput", "updatedToolOutput", "updatedMCPToolOutput"];
        for key in rewrites.iter().filter(|key| answer.get(**key).is_some_and(|value| !value.is_null())) {
            reply.problems.push(format!("gave {key}, which is not supported and was not applied"));
        }
        reply
    }
}

/// JSON with none of these is data that the hook printed for the model.
fn is_protocol_key(key: &str) -> bool {
    matches!(
        key,
        "continue" | "decision" | "systemMessage" | "suppressOutput" | "hookSpecificOutput" | "additionalContext"
    )
}

fn filled(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(|text| clip(text, MAX_TEXT_BYTES))
}
