//! The one table of tools: their names in dsh and in Claude Code, their argument keys, and what they do to files.

use Effect::{Nothing, Reads, RunsScript, Searches, Unknown, Writes};
use serde_json::{Value, json};

pub const BASH: &str = "bash";
pub const PWSH: &str = "pwsh";
/// Types text into a terminal that stays open between calls.
pub const TERMINAL_SEND: &str = "terminal_send";
pub const TERMINAL_OPEN: &str = "terminal_open";
pub const READ: &str = "read";
pub const READ_IMAGE: &str = "read_image";
pub const WRITE: &str = "write";
pub const EDIT: &str = "edit";
/// One tool that views, creates or edits a file, as its `command` argument says.
pub const EDITOR: &str = "str_replace_editor";
/// Not dsh's: the tool by which Codex and Copilot change several files at once.
pub const APPLY_PATCH: &str = "apply_patch";
pub const GLOB: &str = "glob";
pub const GREP: &str = "grep";
/// Runs a program that calls other tools. dsh reports each of those calls too.
pub const RUN_CODE: &str = "run_code";
pub const SUBAGENT: &str = "subagent";
pub const SUBAGENT_FORK: &str = "subagent_fork";
/// Ours: starts a subagent from an agent file.
pub const START_AGENT: &str = "start_agent";
/// Ours: the one tool of a drafting session.
pub const PROPOSE_RULE: &str = "propose_rule";
pub const SKILL: &str = "skill";
pub const WEB_FETCH: &str = "web_fetch";
pub const WEB_SEARCH: &str = "web_search";
pub const TODO_WRITE: &str = "todo_write";
pub const ASK_USER: &str = "ask_user_question";
pub const JOB_OUTPUT: &str = "job_output";
/// An MCP server's tool is named `mcp__SERVER__TOOL`.
pub const MCP_PREFIX: &str = "mcp__";

/// How the names of the system prompt's sections about tools start. Some stay when their tool is hidden.
pub const ADVICE_SECTIONS: [&str; 3] = ["tool:", "mcp:", "mcp-resource-servers"];

/// How a subagent reports to its parent.
pub const SEND_MESSAGE: &str = "send_message";
/// Patterns for the tools that watch background commands, and for those that drive a terminal.
pub const ANY_JOB_TOOL: &str = "job_*";
pub const ANY_TERMINAL_TOOL: &str = "terminal_*";
/// The tools that have other tools called: by another agent, by a program, or later.
pub const INDIRECT: [&str; 7] = [SUBAGENT, SUBAGENT_FORK, START_AGENT, "workflow", "ralph", "schedule_*", RUN_CODE];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// On the one file that the call names, and likewise `Writes`.
    Reads,
    Writes,
    RunsScript,
    Searches,
    /// It changes no file itself. A subagent's calls are reported in its own session.
    Nothing,
    Unknown,
}

type Names = &'static [&'static str];

pub struct Tool {
    pub name: &'static str,
    pub effect: Effect,
    /// Claude Code's name for it. A tool that Claude Code lacks keeps dsh's.
    pub claude_name: &'static str,
    /// Other names whose hooks and permission rules are about this tool too.
    pub aliases: Names,
    /// Whether an agent's file can give it to the agent.
    pub is_grantable: bool,
    /// The name of a tool that Claude Code once had, which agents' files still list.
    pub former_name: Option<&'static str>,
    /// The arguments that name the file or hold the script.
    pub target_keys: Names,
    pub new_text_keys: Names,
    /// dsh's argument, then Claude Code's. The others have the same name in both.
    pub renamed_keys: &'static [(&'static str, &'static str)],
}

const fn tool(name: &'static str, effect: Effect) -> Tool {
    Tool {
        name,
        effect,
        claude_name: name,
        aliases: &[],
        is_grantable: false,
        former_name: None,
        target_keys: &[],
        new_text_keys: &[],
        renamed_keys: &[],
    }
}

impl Tool {
    const fn claude(self, claude_name: &'static str) -> Self {
        Self { claude_name, ..self }
    }

    const fn also(self, aliases: Names) -> Self {
        Self { aliases, ..self }
    }

    const fn grantable(self) -> Self {
        Self { is_grantable: true, ..self }
    }

    const fn formerly(self, name: &'static str) -> Self {
        Self { former_name: Some(name), ..self }
    }

    const fn keys(self, target_keys: Names, new_text_keys: Names) -> Self {
        Self { target_keys, new_text_keys, ..self }
    }

    const fn renames(self, renamed_keys: &'static [(&'static str, &'static str)]) -> Self {
        Self { renamed_keys, ..self }
    }

    /// In dsh's spelling or in Claude Code's, in any letter case.
    pub fn is_called(&self, name: &str) -> bool {
        [self.name, self.claude_name].iter().chain(self.aliases).any(|known| known.eq_ignore_ascii_case(name))
    }
}

const AGENT: Names = &["Task", "Agent"];
const SCRIPT_KEYS: Names = &["command", "workdir"];
const TIMEOUT: &[(&str, &str)] = &[("timeoutMs", "timeout")];

/// dsh's tools, in any preset or bundle, and ours. The commonest are first, so where several have one name in Claude
/// Code, the usual one is found.
#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    tool(BASH, RunsScript).claude("Bash").grantable().keys(SCRIPT_KEYS, &[]).renames(TIMEOUT),
    tool(EDIT, Writes).claude("Edit").formerly("MultiEdit").grantable().keys(&["file_path"], &["new_string"]),
    tool(WRITE, Writes).claude("Write").grantable().keys(&["file_path"], &["content"]),
    tool(READ, Reads).claude("Read").grantable().keys(&["file_path"], &[]),
    tool(GLOB, Searches).claude("Glob").formerly("LS").grantable(),
    tool(GREP, Searches).claude("Grep").grantable().renames(&[("include", "glob")]),
    tool(PWSH, RunsScript).claude("PowerShell").also(&["PowerShell", "Bash"]).grantable()
        .keys(SCRIPT_KEYS, &[]).renames(TIMEOUT),
    tool(READ_IMAGE, Reads).claude("Read").grantable().keys(&["file_path"], &[]),
    tool(EDITOR, Writes).claude("Edit").keys(&["command", "path"], &["file_text", "new_str"]).renames(&[
        ("command", "editor_command"), ("path", "file_path"), ("file_text", "content"), ("old_str", "old_string"),
        ("new_str", "new_string"),
    ]),
    tool(RUN_CODE, Unknown),
    tool(SUBAGENT, Nothing).claude("Agent").also(AGENT),
    tool(SUBAGENT_FORK, Nothing).claude("Agent").also(AGENT),
    tool(START_AGENT, Nothing).claude("Agent").also(AGENT).renames(&[("agent", "subagent_type")]),
    tool(SKILL, Nothing).claude("Skill").grantable().renames(&[("name", "skill")]),
    tool(WEB_FETCH, Nothing).claude("WebFetch").grantable(),
    tool(WEB_SEARCH, Nothing).claude("WebSearch").grantable(),
    tool(TODO_WRITE, Nothing).claude("TodoWrite").grantable(),
    tool(ASK_USER, Nothing).claude("AskUserQuestion"),
    tool(TERMINAL_SEND, RunsScript).claude("Bash").also(&["Bash", BASH]).keys(&["text"], &[])
        .renames(&[("text", "command")]),
    tool(TERMINAL_OPEN, Nothing),
    tool("terminal_read", Nothing),
    tool("terminal_signal", Unknown),
    tool("terminal_list", Nothing),
    tool("terminal_close", Unknown),
    tool("job_list", Nothing),
    tool(JOB_OUTPUT, Nothing).formerly("BashOutput").grantable(),
    tool("job_kill", Unknown),
    tool("list_agents", Nothing),
    tool(SEND_MESSAGE, Unknown),
    tool("wait_agent", Nothing),
    tool("interrupt_agent", Unknown),
    tool("create_goal", Unknown),
    tool("get_goal", Unknown),
    tool("update_goal", Unknown),
    tool("schedule_create", Unknown),
    tool("schedule_list", Unknown),
    tool("schedule_update", Unknown),
    tool("schedule_delete", Unknown),
    tool("exit_plan_mode", Nothing).claude("ExitPlanMode"),
    tool("present", Nothing),
    tool("workflow", Unknown).also(AGENT),
    tool("ralph", Unknown).also(AGENT),
    tool("working_directory", Nothing),
    tool(PROPOSE_RULE, Nothing),
];

/// By dsh's name.
pub fn named(name: &str) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| tool.name == name)
}

pub fn with_effect(effects: &[Effect]) -> Vec<&'static str> {
    TOOLS.iter().filter(|tool| effects.contains(&tool.effect)).map(|tool| tool.name).collect()
}

/// Whether we make anything of the tool's arguments. Those of the others, such as MCP tools, may hold secrets.
pub fn has_known_arguments(name: &str) -> bool {
    named(name).is_some_and(|tool| tool.effect != Unknown)
}

/// Names the shell that stays open after this call, among those of one agent. A new terminal gets its name later.
pub fn open_shell<'a>(name: &'a str, arguments: &'a Value, is_persistent: bool) -> Option<&'a str> {
    match name {
        TERMINAL_SEND => arguments["sessionId"].as_str(),
        TERMINAL_OPEN => Some(name),
        BASH | PWSH if is_persistent => Some(name),
        _ => None,
    }
}

/// dsh's name, then the names that a matcher from Claude Code may use for it: `web_fetch`, `WebFetch`.
pub fn spellings(name: &str) -> Vec<String> {
    let capitalise = |word: &str| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect::<String>()
    };
    let mut all = vec![name.to_owned()];
    if !name.starts_with(MCP_PREFIX) {
        all.push(name.split('_').map(capitalise).collect());
    }
    all.extend(named(name).iter().flat_map(|tool| tool.aliases).map(|alias| (*alias).to_owned()));
    all
}

/// The arguments of a call of [`READ`].
pub fn read_arguments(path: &str) -> Value {
    json!({ "file_path": path })
}
