//! The JSON that a hook reads on stdin.

use super::{
    event::HookEvent,
    occasion::{HookOccasion, HookSession, HookWait},
    transcript,
};
use crate::call::claude;
use serde_json::{Value, json};

/// `subject` is what the hook's matcher took, such as the tool's name.
pub fn of(event: HookEvent, occasion: &HookOccasion, session: &HookSession, subject: &str) -> Value {
    let main_id = session.main_id.as_ref().unwrap_or(&session.id);
    let mut input = json!({
        "session_id": main_id,
        "transcript_path": transcript::path(main_id).to_string_lossy(),
        "cwd": session.cwd.to_string_lossy(),
        "hook_event_name": event,
        "permission_mode": if session.has_full_access { "bypassPermissions" } else { "default" },
    });
    // As in Claude Code, which names the model only once it has been called.
    if let Some(id) = session.prompt_id.as_ref().filter(|_| event != HookEvent::SessionStart) {
        input["prompt_id"] = json!(id);
    }
    let is_before_model = matches!(event, HookEvent::SessionStart | HookEvent::UserPromptSubmit);
    if let Some(model) = session.model.as_ref().filter(|_| !is_before_model) {
        input["model"] = json!(model);
    }
    if session.is_subagent || matches!(event, HookEvent::SubagentStart | HookEvent::SubagentStop) {
        input["agent_id"] = json!(session.id);
        input["agent_type"] = json!(session.agent_type());
    }
    if let Some(call) = occasion.call() {
        input["tool_name"] = json!(subject);
        input["tool_input"] = claude::input_of(&call.name, &call.input, &session.cwd);
        input["tool_use_id"] = json!(call.id);
    }
    add_event_fields(&mut input, event, occasion, session, json!(subject));
    input
}

fn add_event_fields(
    input: &mut Value,
    event: HookEvent,
    occasion: &HookOccasion,
    session: &HookSession,
    subject: Value,
) {
    match occasion {
        HookOccasion::SessionStart { .. } => input["source"] = subject,
        HookOccasion::UserPromptSubmit { prompt } => input["prompt"] = json!(prompt),
        HookOccasion::PreToolUse { .. } | HookOccasion::PermissionRequest { .. } | HookOccasion::SubagentStart => {}
        HookOccasion::PostToolUse { call, response, value, duration_ms } => {
            if event == HookEvent::PostToolUseFailure {
                add_failure(input, &claude::error_of_command(value, response), *duration_ms);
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
            if event == HookEvent::SubagentStop {
                input["agent_transcript_path"] = json!(transcript::path(&session.id).to_string_lossy());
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
