//! The JSON that a hook reads on stdin.

use super::{
    event::{HookDialect, HookEvent},
    occasion::{HookOccasion, HookSession, HookToolCall, HookWait},
    transcript,
};
use crate::call::{Action, claude};
use serde_json::{Value, json};

/// `tool_name` is the tool as the hook's matcher spells it, which counts only in dsh's dialect.
pub fn of(occasion: &HookOccasion, session: &HookSession, dialect: HookDialect, tool_name: &str) -> Value {
    let event = occasion.event_in(dialect);
    let mut input = json!({
        "session_id": session.id,
        "transcript_path": session.transcript_path,
        "cwd": session.cwd.to_string_lossy(),
        "hook_event_name": event,
    });
    if dialect == HookDialect::Claude {
        let main_id = session.main_id.as_ref().unwrap_or(&session.id);
        input["session_id"] = json!(main_id);
        input["transcript_path"] = json!(transcript::path(main_id).to_string_lossy());
        input["permission_mode"] = json!(if session.has_full_access { "bypassPermissions" } else { "default" });
    }
    let is_about_a_subagent = matches!(event, HookEvent::SubagentStart | HookEvent::SubagentStop);
    if is_about_a_subagent || (session.is_subagent && dialect == HookDialect::Claude) {
        input["agent_id"] = json!(session.id);
        input["agent_type"] = json!(session.agent_type());
    }
    if let Some(call) = occasion.call() {
        (input["tool_name"], input["tool_input"]) = match dialect {
            HookDialect::Dsh => (json!(tool_name), with_command(call)),
            HookDialect::Claude => (
                json!(claude::name_of(&call.name, &call.input)),
                claude::input_of(&call.name, &call.input, &session.cwd),
            ),
        };
        input["tool_use_id"] = json!(call.id);
    }
    add_event_fields(&mut input, occasion, session, dialect);
    input
}

/// A guard for shell calls looks at `command`, which text that is typed into a terminal would otherwise lack.
fn with_command(call: &HookToolCall) -> Value {
    let mut arguments = call.input.clone();
    if let Action::Shell { script, .. } = Action::of(&call.name, &call.input) {
        arguments["command"] = json!(script);
    }
    arguments
}

fn add_event_fields(input: &mut Value, occasion: &HookOccasion, session: &HookSession, dialect: HookDialect) {
    let subject = json!(occasion.subject(session, dialect));
    match occasion {
        HookOccasion::SessionStart { .. } => input["source"] = subject,
        HookOccasion::UserPromptSubmit { prompt } => input["prompt"] = json!(prompt),
        HookOccasion::PreToolUse { .. } | HookOccasion::PermissionRequest { .. } | HookOccasion::SubagentStart => {}
        HookOccasion::PostToolUse { response, .. } if dialect == HookDialect::Dsh => {
            input["tool_response"] = json!(response);
        }
        HookOccasion::PostToolUse { call, response, value, duration_ms } => {
            if occasion.event_in(dialect) == HookEvent::PostToolUseFailure {
                add_failure(input, response, *duration_ms);
            } else {
                input["tool_response"] = claude::response_of(&call.name, &input["tool_input"], value, response);
                input["duration_ms"] = json!(duration_ms.unwrap_or(0));
            }
        }
        HookOccasion::PostToolUseFailure { error, duration_ms, .. } => add_failure(input, error, *duration_ms),
        HookOccasion::Notification { waiting_for } => {
            input["title"] = json!("dsh");
            input["notification_type"] = subject;
            input["message"] = json!(match waiting_for {
                HookWait::Approval { tool } => format!("dsh needs your permission to use {tool}"),
                HookWait::Answer { question } => format!("dsh asks: {question}"),
                HookWait::Prompt => "dsh is waiting for your input".to_owned(),
            });
        }
        HookOccasion::Stop { continuations, last_message }
        | HookOccasion::SubagentStop { continuations, last_message } => {
            input["stop_hook_active"] = json!(*continuations > 0);
            input["last_assistant_message"] = json!(last_message);
            if occasion.event() == HookEvent::SubagentStop {
                input["agent_transcript_path"] = match dialect {
                    HookDialect::Dsh => json!(session.transcript_path),
                    HookDialect::Claude => json!(transcript::path(&session.id).to_string_lossy()),
                };
            }
        }
        HookOccasion::PreCompact { .. } => {
            input["trigger"] = subject;
            input["custom_instructions"] = json!("");
        }
        HookOccasion::PostCompact { summary, .. } => {
            input["trigger"] = subject;
            input["compact_summary"] = json!(summary);
        }
        HookOccasion::SessionEnd => input["reason"] = subject,
    }
}

fn add_failure(input: &mut Value, error: &str, duration_ms: Option<u64>) {
    input["error"] = json!(error);
    // The user's Stop also ends the hooks, so none sees an interrupted call.
    input["is_interrupt"] = json!(false);
    input["duration_ms"] = json!(duration_ms.unwrap_or(0));
}
