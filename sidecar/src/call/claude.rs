//! dsh's tool calls as Claude Code spells them, for hooks and permission rules that were written for it.

use super::{
    Action, Change,
    tools::{
        self, BASH, EDIT, EDITOR, GLOB, GREP, PWSH, READ, READ_IMAGE, TERMINAL_SEND, Tool, WEB_FETCH, WEB_SEARCH, WRITE,
    },
};
use crate::{
    files::{disk::LiveDisk, locate::Locator},
    shell::{self, ShellSyntax},
};
use serde_json::{Map, Value, json};
use std::{path::Path, time::Duration};

/// Claude Code's name for a subagent that no agent file defines.
pub const DEFAULT_AGENT_TYPE: &str = "general-purpose";

/// A hook from Claude Code does not know these arguments, so they stay when its `updatedInput` lacks them.
const DSH_ONLY: [&str; 8] =
    ["description", "workdir", "cwd", "sessionId", "submit", "justification", "editor_command", "insert_line"];
/// With this argument a call asks to leave the sandbox. No hook may set it.
const WIDER_ACCESS: &str = "sandbox_permissions";

/// After that, a patch is no longer the shortest one.
const DIFF_TIME: Duration = Duration::from_millis(200);

/// The tool, if Claude Code has it too.
fn row(tool: &str) -> Option<&'static Tool> {
    tools::named(tool).filter(|row| row.claude_name != row.name)
}

/// A tool that Claude Code lacks keeps dsh's name, and an MCP tool has the same name in both.
pub fn name_of<'a>(tool: &'a str, arguments: &Value) -> &'a str {
    match (tool, Action::of(tool, arguments)) {
        (EDITOR, Action::Read { .. }) => "Read",
        (EDITOR, Action::Write { change: Change::Whole { .. }, .. }) => "Write",
        _ => row(tool).map_or(tool, |row| row.claude_name),
    }
}

/// dsh's usual tool for a name in either spelling.
pub fn tool_named(name: &str) -> &str {
    tools::TOOLS.iter().find(|tool| tool.is_called(name)).map_or(name, |tool| tool.name)
}

/// The call's `tool_input`, with absolute paths.
pub fn input_of(tool: &str, arguments: &Value, cwd: &Path) -> Value {
    let (Some(row), Some(arguments)) = (row(tool), arguments.as_object()) else { return arguments.clone() };
    // A renamed argument comes last, so that a stray one of the same name cannot hide it.
    let (renamed, same): (Vec<_>, Vec<_>) = arguments.iter().partition(|(key, _)| claude_key(row, key) != *key);
    let mut input: Map<_, _> =
        same.into_iter().chain(renamed).map(|(key, value)| (claude_key(row, key).to_owned(), value.clone())).collect();
    let path_key = if matches!(tool, GLOB | GREP) { "path" } else { "file_path" };
    if let Some(Value::String(path)) = input.get_mut(path_key) {
        *path = Locator::new(&LiveDisk::default()).tidy(&cwd.join(&path)).display().to_string();
    }
    if tool == WEB_SEARCH {
        let queries =
            arguments.get("queries").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        input.shift_remove("queries");
        input.insert("query".into(), json!(queries.collect::<Vec<_>>().join("\n")));
    }
    Value::Object(input)
}

fn claude_key<'a>(row: &Tool, key: &'a str) -> &'a str {
    row.renamed_keys.iter().find(|(dsh, _)| *dsh == key).map_or(key, |(_, claude)| claude)
}

/// dsh's arguments for a hook's `updatedInput`. What the hook left as it was keeps the spelling of `original`.
pub fn arguments_of(tool: &str, updated: &Map<String, Value>, original: &Value, cwd: &Path) -> Value {
    let mut updated = updated.clone();
    let Some(row) = row(tool) else { return Value::Object(updated) };
    let shown = input_of(tool, original, cwd);
    updated.shift_remove(WIDER_ACCESS);
    for key in DSH_ONLY.into_iter().chain([WIDER_ACCESS]) {
        if let Some(value) = shown.get(key) {
            updated.entry(key).or_insert_with(|| value.clone());
        }
    }
    let mut arguments = Map::new();
    for (key, value) in updated {
        let dsh_key = row.renamed_keys.iter().find(|(_, claude)| *claude == key).map_or(key.as_str(), |(dsh, _)| dsh);
        match (tool, dsh_key, value.as_str()) {
            (WEB_SEARCH, "query", Some(query)) => arguments.insert("queries".into(), query.lines().collect()),
            _ if shown.get(&key) == Some(&value) => arguments.insert(dsh_key.into(), original[dsh_key].clone()),
            _ => arguments.insert(dsh_key.into(), value),
        };
    }
    Value::Object(arguments)
}

pub fn asks_for_wider_access(arguments: &Value) -> bool {
    !arguments[WIDER_ACCESS].is_null()
}

/// The call's `tool_response`, from its `tool_input`, dsh's result value, and the text that the model reads.
pub fn response_of(tool: &str, input: &Value, value: &Value, text: &str) -> Value {
    let own = match tool {
        BASH | PWSH | TERMINAL_SEND => {
            return json!({
                "stdout": value["stdout"]["text"].as_str().unwrap_or(text),
                "stderr": value["stderr"]["text"].as_str().unwrap_or_default(),
                "interrupted": value["aborted"] == true,
                "isImage": false,
            });
        }
        WRITE | EDIT | EDITOR => return response_of_write(input, value),
        // The shim sends this when the subagent has ended.
        _ if value["agentId"].is_string() && name_of(tool, input) == "Agent" => {
            return json!({
                "status": "completed",
                "prompt": input["prompt"],
                "agentId": value["agentId"],
                "agentType": input["subagent_type"].as_str().unwrap_or(DEFAULT_AGENT_TYPE),
                "content": [{ "type": "text", "text": text }],
            });
        }
        _ if tool.starts_with(tools::MCP_PREFIX) => {
            return value.get("content").cloned().unwrap_or_else(|| json!([{ "type": "text", "text": text }]));
        }
        READ => {
            let lines = value["lines"].as_array().into_iter().flatten().filter_map(|line| line["text"].as_str());
            let lines: Vec<_> = lines.collect();
            let file = json!({
                "filePath": input["file_path"],
                "content": lines.join("\n"),
                "numLines": lines.len(),
                "startLine": value["offset"],
                "totalLines": value["totalLines"],
            });
            return json!({ "type": "text", "file": file });
        }
        GLOB => json!({ "filenames": value["paths"] }),
        _ => json!({ "content": text }),
    };
    let mut response = own.as_object().cloned().unwrap_or_default();
    response.extend(value.as_object().cloned().unwrap_or_default());
    Value::Object(response)
}

fn response_of_write(input: &Value, value: &Value) -> Value {
    let patch = value["before"].as_str().zip(value["after"].as_str()).map(|(before, after)| hunks(before, after));
    let mut response = json!({
        "filePath": input["file_path"],
        "success": true,
        "originalFile": value["before"],
        "structuredPatch": patch.unwrap_or_default(),
        "userModified": false,
    });
    if input["content"].is_string() {
        response["type"] = json!(value["operation"].as_str().unwrap_or("create"));
        response["content"] = input["content"].clone();
    } else {
        response["oldString"] = input["old_string"].clone();
        response["newString"] = input["new_string"].clone();
        response["replaceAll"] = json!(input["replace_all"] == true);
    }
    response
}

fn hunks(before: &str, after: &str) -> Vec<Value> {
    let diff = similar::TextDiff::configure().timeout(DIFF_TIME).diff_lines(before, after);
    let hunk_of = |group: Vec<similar::DiffOp>| {
        let (first, last) = (group.first()?, group.last()?);
        let (old, new) = (first.old_range().start..last.old_range().end, first.new_range().start..last.new_range().end);
        let mut lines = Vec::new();
        for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
            lines.push(format!("{}{}", change.tag(), change.value().trim_end_matches(['\r', '\n'])));
            lines.extend(change.missing_newline().then(|| "\\ No newline at end of file".to_owned()));
        }
        Some(json!({
            "oldStart": old.start + 1,
            "oldLines": old.len(),
            "newStart": new.start + 1,
            "newLines": new.len(),
            "lines": lines,
        }))
    };
    diff.grouped_ops(3).into_iter().filter_map(hunk_of).collect()
}

/// Whether a shell call that dsh reports as successful ran a command that failed.
pub fn is_failed_command(tool: &str, arguments: &Value, value: &Value, text: &str) -> bool {
    if !matches!(tool, BASH | PWSH) {
        return false;
    }
    match ending_of(value, text) {
        Some((1, _)) => !ends_with_question(tool, arguments["command"].as_str().unwrap_or_default()),
        Some((code, _)) => code != 0,
        // It was ended by a signal. A command that goes on in the background has no such key.
        None => value.get("exitCode").is_some(),
    }
}

/// Whether the script's last command answers with exit code 1.
fn ends_with_question(tool: &str, script: &str) -> bool {
    let syntax = if tool == PWSH { ShellSyntax::PowerShell } else { ShellSyntax::Posix };
    shell::answers_with_exit_code(script, syntax)
}

/// A shell call's exit code, and what it printed.
fn ending_of<'a>(value: &'a Value, text: &'a str) -> Option<(i64, [&'a str; 2])> {
    if value.is_object() {
        let printed = ["stdout", "stderr"].map(|stream| value[stream]["text"].as_str().unwrap_or_default());
        return Some((value["exitCode"].as_i64()?, printed));
    }
    // A persistent shell gives only a text.
    let (printed, code) = text.trim_end().strip_suffix(']')?.rsplit_once("[Command finished with exit code ")?;
    Some((code.parse().ok()?, [printed, ""]))
}

/// The `error` of a shell call whose command failed.
pub fn error_of_command(value: &Value, text: &str) -> String {
    let Some((code, printed)) = ending_of(value, text) else { return text.to_owned() };
    let parts = printed.into_iter().map(str::trim_end).filter(|part| !part.is_empty());
    parts.fold(format!("Exit code {code}"), |error, part| error + "\n" + part)
}

/// Made-up arguments for trying a hook.
pub fn sample_arguments(tool: &str) -> Value {
    match tool {
        BASH | PWSH => json!({ "command": "echo hello", "description": "Print a greeting" }),
        TERMINAL_SEND => json!({ "sessionId": "test-terminal", "text": "echo hello" }),
        READ | READ_IMAGE => json!({ "file_path": "example.txt" }),
        WRITE => json!({ "file_path": "example.txt", "content": "hello\n" }),
        EDIT => json!({ "file_path": "example.txt", "old_string": "hello", "new_string": "goodbye" }),
        GLOB | GREP => json!({ "pattern": "example" }),
        WEB_FETCH => json!({ "url": "https://example.com/" }),
        WEB_SEARCH => json!({ "queries": ["example"] }),
        _ => json!({}),
    }
}
