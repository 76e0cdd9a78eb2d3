//! How each agent runs a hook. A new agent is one row here and one function in `decode`.

use super::{
    decode::{self, Decoded, ToolUse},
    launcher::Launcher,
};
use crate::{message, message::Message, rules::config::Caller};
use serde_json::{Value, json};

pub struct Agent {
    /// As in `dsh-sidecar hook NAME`.
    pub name: &'static str,
    pub title: &'static str,
    /// The file of hooks, from the project's root.
    pub file: &'static str,
    /// What a user must still do after `hook install`.
    pub next_step: fn() -> Message,
    /// The text of a new file.
    pub(super) blank_file: &'static str,
    pub(super) event: &'static str,
    /// The member of the event's list.
    pub(super) entry: fn(&Launcher) -> Value,
    /// What leads from the hook's folder to the project's root, in sh and in PowerShell.
    pub(super) to_root: [&'static str; 2],
    /// Holds the folder in which the session started.
    pub(super) folder_variable: Option<&'static str>,
    /// The files that can switch hooks off, from the project's root or from the home folder.
    pub(super) switch_files: &'static [&'static str],
    pub(super) decode: fn(&ToolUse) -> Decoded,
    pub(super) caller: Caller,
    /// Codex ignores an `ask`. Gemini waits for ever where nobody can answer, and does not tell its hooks when that is.
    pub(super) can_ask: bool,
    /// The model reads `additionalContext` before a call.
    pub(super) takes_context: bool,
    /// The answer's fields also stand at its top level, where Codex would take them for a mistake.
    pub(super) has_flat_answers: bool,
    pub(super) to_user: Channel,
}

/// How a hook's text reaches the user.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Channel {
    SystemMessage,
    /// `codex exec` does not print the `systemMessage`, so the model must pass it on.
    SystemMessageOrModel,
    /// A line of its own, before the answer.
    Progress,
}

pub const AGENTS: [&Agent; 4] = [&CLAUDE, &CODEX, &GEMINI, &COPILOT];

pub(super) static CLAUDE: Agent = Agent {
    name: "claude",
    title: "Claude Code",
    file: ".claude/settings.json",
    next_step: || {
        message!(
            "Start it in the project's root: in a subfolder it runs none of the root's hooks.",
            "请在项目根目录启动它：在子文件夹中它不会运行根目录的钩子。"
        )
    },
    blank_file: "{}\n",
    event: "PreToolUse",
    // On Windows, Copilot runs this file's commands in PowerShell.
    entry: |run| json!({ "hooks": [{ "type": "command", "command": run.in_either_shell() }] }),
    to_root: ["$CLAUDE_PROJECT_DIR/", "$env:CLAUDE_PROJECT_DIR/"],
    folder_variable: Some("CLAUDE_PROJECT_DIR"),
    switch_files: &[".claude/settings.json", ".claude/settings.local.json"],
    decode: decode::claude,
    caller: Caller::ClaudeCode,
    can_ask: true,
    takes_context: true,
    has_flat_answers: false,
    to_user: Channel::SystemMessage,
};

static CODEX: Agent = Agent {
    name: "codex",
    title: "Codex",
    file: ".codex/hooks.json",
    next_step: || {
        message!(
            "Trust the project, and then the hook under /hooks. Until then Codex skips it.",
            "请先信任项目，再在 /hooks 中信任该钩子。在此之前 Codex 会跳过它。"
        )
    },
    blank_file: "{}\n",
    event: "PreToolUse",
    entry: |run| json!({ "hooks": [{ "type": "command", "command": run.in_sh(), "commandWindows": run.in_powershell() }] }),
    to_root: ["$(git rev-parse --show-cdup 2>/dev/null)./", "$(git rev-parse --show-cdup)./"],
    folder_variable: None,
    switch_files: &[".codex/config.toml"],
    decode: decode::codex,
    caller: Caller::OtherAgent,
    can_ask: false,
    takes_context: true,
    has_flat_answers: false,
    to_user: Channel::SystemMessageOrModel,
};

static GEMINI: Agent = Agent {
    name: "gemini",
    title: "Gemini CLI",
    file: ".gemini/settings.json",
    next_step: || {
        message!(
            "Trust the folder, and start it in the project's root: in a subfolder it runs none of the root's hooks.",
            "请信任该文件夹，并在项目根目录启动它：在子文件夹中它不会运行根目录的钩子。"
        )
    },
    blank_file: "{}\n",
    event: "BeforeTool",
    entry: |run| json!({ "hooks": [{ "name": "dsh-sidecar", "type": "command", "command": run.in_either_shell() }] }),
    to_root: ["./", "./"],
    folder_variable: Some("GEMINI_PROJECT_DIR"),
    switch_files: &[".gemini/settings.json"],
    decode: decode::gemini,
    caller: Caller::OtherAgent,
    can_ask: false,
    takes_context: false,
    has_flat_answers: false,
    to_user: Channel::SystemMessage,
};

pub(super) static COPILOT: Agent = Agent {
    name: "copilot",
    title: "Copilot CLI",
    file: ".github/hooks/dsh-sidecar.json",
    next_step: || {
        message!(
            "Trust the folder. Until then Copilot skips the hook.",
            "请信任该文件夹。在此之前 Copilot 会跳过该钩子。"
        )
    },
    blank_file: "{\n  \"version\": 1\n}\n",
    event: "PreToolUse",
    entry: |run| json!({ "type": "command", "bash": run.in_sh(), "powershell": run.in_powershell() }),
    to_root: ["./", "./"],
    folder_variable: Some("COPILOT_PROJECT_DIR"),
    switch_files: &[
        ".github/hooks/dsh-sidecar.json",
        ".github/copilot/settings.json",
        ".github/copilot/settings.local.json",
        ".copilot/settings.json",
    ],
    decode: decode::copilot,
    caller: Caller::OtherAgent,
    can_ask: true,
    takes_context: true,
    has_flat_answers: true,
    to_user: Channel::Progress,
};

impl Agent {
    pub fn named(name: &str) -> Option<&'static Self> {
        AGENTS.into_iter().find(|agent| agent.name == name)
    }
}
