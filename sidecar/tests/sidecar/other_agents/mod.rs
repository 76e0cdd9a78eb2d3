//! `dsh-sidecar hook`, with input in the shapes that the real agents send. tests/agents/ runs those agents themselves.

mod calls;
mod install;
mod patches;

use crate::{commit_support::Project, support::Scratch};
use serde_json::{Map, Value, json};
use std::{
    io::Write,
    process::{Command, Stdio},
};

const AGENTS: [&str; 4] = ["claude", "codex", "gemini", "copilot"];
const SQL_RULE: &str = "---\npaths: ['db/**']\nforbid: DROP TABLE\n---\nNever drop a table.\n";

fn guarded() -> Project {
    Project::new(&[
        (".dsh/rules/sql.md", SQL_RULE),
        (".dsh/rules/vendor.md", "---\npaths: ['vendor/**']\nreadOnly: true\n---\nLeave vendored code alone.\n"),
        (".cursor/rules/push.mdc", "---\nforbidCommands: 'git push.*--force'\n---\nNever force a push.\n"),
        (".claude/rules/deploy.md", "---\nforbidRun: deploy\naction: ask\n---\nAsk before a deploy.\n"),
        (".dsh/rules/sleep.md", "---\nforbidRun: sleep\naction: warn\n---\nWait on state.\n"),
        ("db/a.sql", "BEGIN;\n  SELECT 'one';\nCOMMIT;\n"),
        ("db/old.sql", "DROP TABLE old;\nSELECT 1;\n"),
        ("notes/plan.txt", "DROP TABLE later;\n"),
        ("vendor/lib.js", "lib\n"),
    ])
}

#[derive(Debug, Clone, Copy)]
enum Step<'a> {
    Write(&'a str, &'a str),
    /// Whole lines, since Codex edits by patch.
    Edit(&'a str, &'a str, &'a str),
    Shell(&'a str),
}

fn patch(body: &str) -> String {
    format!("*** Begin Patch\n{body}\n*** End Patch\n")
}

/// The tool and its input.
fn spell(scratch: &Scratch, agent: &str, step: Step) -> (&'static str, Value) {
    let whole = |path: &str| scratch.path(format!("project/{path}"));
    let marked = |mark: &str, text: &str| Vec::from_iter(text.lines().map(|line| format!("{mark}{line}"))).join("\n");
    let by_patch = |body: String| ("apply_patch", json!({ "command": patch(&body) }));
    match (agent, step) {
        ("gemini", Step::Shell(command)) => ("run_shell_command", json!({ "command": command })),
        (_, Step::Shell(command)) => ("Bash", json!({ "command": command })),
        ("claude", Step::Write(path, text)) => ("Write", json!({ "file_path": whole(path), "content": text })),
        ("codex", Step::Write(path, text)) => by_patch(format!("*** Add File: {path}\n{}", marked("+", text))),
        ("gemini", Step::Write(path, text)) => ("write_file", json!({ "file_path": path, "content": text })),
        (_, Step::Write(path, text)) => ("Write", json!({ "path": whole(path), "file_text": text })),
        ("claude", Step::Edit(path, old, new)) => {
            ("Edit", json!({ "file_path": whole(path), "old_string": old, "new_string": new, "replace_all": false }))
        }
        ("codex", Step::Edit(path, old, new)) => {
            by_patch(format!("*** Update File: {path}\n@@\n{}\n{}", marked("-", old), marked("+", new)))
        }
        ("gemini", Step::Edit(path, old, new)) => {
            ("replace", json!({ "file_path": path, "instruction": "i", "old_string": old, "new_string": new }))
        }
        (_, Step::Edit(path, old, new)) => ("Edit", json!({ "path": whole(path), "old_str": old, "new_str": new })),
    }
}

fn event(scratch: &Scratch, agent: &str, (tool, input): (&str, Value)) -> Value {
    let name = if agent == "gemini" { "BeforeTool" } else { "PreToolUse" };
    let cwd = scratch.path("project");
    let mut event =
        json!({ "hook_event_name": name, "session_id": "s", "cwd": cwd, "tool_name": tool, "tool_input": input });
    event[if matches!(agent, "claude" | "codex") { "tool_use_id" } else { "timestamp" }] = json!("1");
    event
}

/// The fields of all its lines, or null. Gemini would show what stands on stderr, and any other exit code would refuse the call.
#[track_caller]
fn pipe(command: &mut Command, input: impl ToString) -> Value {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command that finds no program reads nothing.
    let _ = child.stdin.take().unwrap().write_all(input.to_string().as_bytes());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Map<String, Value>>();
    let fields: Map<String, Value> = lines.flat_map(Result::unwrap).collect();
    if output.stdout.is_empty() { Value::Null } else { fields.into() }
}

#[track_caller]
fn answer_to(scratch: &Scratch, agent: &str, call: (&str, Value)) -> Value {
    pipe(scratch.command().args(["hook", agent]), event(scratch, agent, call))
}

#[track_caller]
fn answer(scratch: &Scratch, agent: &str, step: Step) -> Value {
    answer_to(scratch, agent, spell(scratch, agent, step))
}

/// `expected` is empty for a call that runs, and else the decision and a part of its reason, as `deny Never drop`.
#[track_caller]
fn expect(answer: &Value, expected: &str, case: impl std::fmt::Debug) {
    let Some((decision, part)) = expected.split_once(' ') else {
        return assert_eq!(*answer, Value::Null, "{case:?}");
    };
    let specific = &answer["hookSpecificOutput"];
    let reason = specific["permissionDecisionReason"].as_str().unwrap_or_default();
    assert!(specific["permissionDecision"] == decision && reason.contains(part), "{case:?}: {answer:#}");
    assert!(!reason.contains("/rule ") && !reason.contains("this chat"), "{reason}");
}
