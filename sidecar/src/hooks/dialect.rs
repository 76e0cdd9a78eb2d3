//! Codex and Gemini CLI keep hooks in Claude Code's structure, with names and a few shapes of their own.

use super::{
    event::HookEvent,
    file::Format,
    matcher::Matcher,
    occasion::{HookOccasion, HookToolCall},
};
use crate::{
    call::{claude, tools},
    files::paths,
};
use serde_json::{Value, json};
use std::path::Path;

/// Codex's one tool for writing files.
pub const APPLY_PATCH: &str = "apply_patch";
pub const GEMINI_PROJECT_DIR: &str = "GEMINI_PROJECT_DIR";
/// Older versions of Gemini CLI kept these settings among the events.
pub const GEMINI_SETTINGS: [&str; 3] = ["enabled", "disabled", "notifications"];

const GEMINI_EVENTS: [(&str, HookEvent); 7] = [
    ("SessionStart", HookEvent::SessionStart),
    ("BeforeAgent", HookEvent::UserPromptSubmit),
    ("BeforeTool", HookEvent::PreToolUse),
    ("AfterTool", HookEvent::PostToolUse),
    ("AfterAgent", HookEvent::Stop),
    ("PreCompress", HookEvent::PreCompact),
    ("SessionEnd", HookEvent::SessionEnd),
];

/// Claude Code's name of a tool, and its name in the format. Gemini's arguments have Claude Code's keys.
const TOOLS: [(Format, &str, &str); 13] = [
    (Format::Codex, "Write", APPLY_PATCH),
    (Format::Codex, "Edit", APPLY_PATCH),
    (Format::Codex, "PowerShell", "Bash"),
    (Format::Gemini, "Bash", "run_shell_command"),
    (Format::Gemini, "PowerShell", "run_shell_command"),
    (Format::Gemini, "Write", "write_file"),
    (Format::Gemini, "Edit", "replace"),
    (Format::Gemini, "Read", "read_file"),
    (Format::Gemini, "Glob", "glob"),
    (Format::Gemini, "Grep", "grep_search"),
    (Format::Gemini, "WebFetch", "web_fetch"),
    (Format::Gemini, "WebSearch", "google_web_search"),
    (Format::Gemini, "TodoWrite", "write_todos"),
];

impl Format {
    pub fn event_named(self, key: &str) -> Option<HookEvent> {
        if self != Self::Gemini {
            return HookEvent::named(key);
        }
        GEMINI_EVENTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(key.trim())).map(|(_, event)| *event)
    }

    pub fn name_of_event(self, event: HookEvent) -> String {
        let own = GEMINI_EVENTS.iter().find(|(_, known)| self == Self::Gemini && *known == event);
        own.map_or_else(|| event.to_string(), |(name, _)| (*name).to_owned())
    }

    /// The `tool_name` that a hook of this format gets; `None` when the call does not match.
    pub fn tool_name_for(self, matcher: &Matcher, call: &HookToolCall) -> Option<String> {
        let claude_name = claude::name_of(&call.name, &call.input);
        let own = TOOLS.iter().find(|(format, name, _)| (*format, *name) == (self, claude_name)).map(|row| row.2);
        match (self, own) {
            // Codex takes `Edit` and `Write` for names of its tool too.
            (Self::Codex, Some(APPLY_PATCH)) => {
                [APPLY_PATCH, "Edit", "Write"].iter().any(|name| matcher.matches(name)).then(|| APPLY_PATCH.to_owned())
            }
            (_, Some(name)) => matcher.matches(name).then(|| name.to_owned()),
            (Self::Gemini, None) if call.name.starts_with(tools::MCP_PREFIX) => {
                Some(call.name.replacen("__", "_", 2)).filter(|name| matcher.matches(name))
            }
            _ => matcher.tool_name_for(call),
        }
    }

    pub fn has_tool_for(self, matcher: &Matcher) -> bool {
        TOOLS.iter().any(|(format, _, name)| *format == self && matcher.matches(name))
    }

    /// Turns the input of a hook of Claude Code's into that of this format.
    pub fn adapt_input(self, input: &mut Value, event: HookEvent, occasion: &HookOccasion, cwd: &Path) {
        input["hook_event_name"] = json!(self.name_of_event(event));
        match (self, occasion) {
            (Self::Codex, _) if input["tool_name"] == APPLY_PATCH => {
                input["tool_input"] = json!({ "command": patch_of(&input["tool_input"], cwd) });
            }
            (Self::Gemini, HookOccasion::PostToolUse { response, .. }) => {
                input["tool_response"] = json!({ "llmContent": response, "returnDisplay": response });
            }
            (Self::Gemini, HookOccasion::Stop { last_message, .. }) => input["prompt_response"] = json!(last_message),
            _ => {}
        }
    }
}

/// A `Write` or an `Edit` in Codex's patch format, where a whole new text is always `Add File`.
fn patch_of(input: &Value, cwd: &Path) -> String {
    let text = |key: &str| input[key].as_str().unwrap_or_default();
    let marked = |mark: char, key: &str| text(key).lines().map(|line| format!("{mark}{line}\n")).collect::<String>();
    let path = Path::new(text("file_path"));
    let path = paths::with_slashes(path.strip_prefix(cwd).unwrap_or(path));
    let change = if input["content"].is_string() {
        format!("*** Add File: {path}\n{}", marked('+', "content"))
    } else {
        format!("*** Update File: {path}\n@@\n{}{}", marked('-', "old_string"), marked('+', "new_string"))
    };
    format!("*** Begin Patch\n{change}*** End Patch\n")
}
