//! Whole reports, as people read them in a terminal.

use crate::support::{Ran, Scratch};
use serde_json::{Value, json};

const PACKAGE: &str = "dsh-prompt-file-injector";

/// The same on every system, wherever the scratch folder is.
fn portable(disk: &Scratch, ran: &Ran) -> String {
    let text = ran.stdout.replace(&*disk.root.to_string_lossy(), "ROOT").replace('\\', "/");
    format!("{}\n[exit code {}]", text.trim_end().replace(env!("CARGO_PKG_VERSION"), "VERSION"), ran.code)
}

fn project() -> Scratch {
    let disk = Scratch::new();
    let hooks =
        json!({ "PostToolUse": [{ "matcher": "Write", "hooks": [{ "type": "command", "command": "npm run lint" }] }] });
    for (path, text) in [
        ("db/a.sql", "SELECT 1;\n"),
        (".claude/rules/sql.md", "---\npaths: ['db/**']\nforbid: ['(']\n---\nNever drop a table.\n"),
        (".claude/rules/web.md", "---\npaths: ['web/**']\n---\nSee [the guide](../../docs/gone.md).\n"),
        (".cursor/rules/open.mdc", "---\nglobs: '*.ts'\nUse types.\n"),
        (".claude/commands/review.md", "Review $ARGUMENTS.\n"),
        (".claude/settings.json", &json!({ "hooks": hooks }).to_string()),
    ] {
        disk.write(format!("project/{path}"), text);
    }
    disk
}

#[test]
fn project_before_and_after_each_choice() {
    let disk = project();
    let steps = [&["project"][..], &["project", "use"], &["project", "trust"]];
    let outputs = steps.map(|words| format!("$ {}\n{}", words.join(" "), portable(&disk, &disk.run(words))));
    insta::assert_snapshot!(outputs.join("\n\n"));
}

#[test]
fn check_of_a_project_with_mistakes() {
    let disk = project();
    insta::assert_snapshot!(portable(&disk, &disk.run(&["check"])));
}

#[test]
fn doctor_of_a_profile_with_a_missing_file() {
    let disk = Scratch::new();
    let write = |name: &str, text: &str| disk.write(format!("home/.dsh/profiles/web/{name}"), text);
    let manifest = json!({ "dependencies": { PACKAGE: "0" }, "dsh": { "profile": { "bundles": [PACKAGE] } } });
    write("package.json", &manifest.to_string());
    write(&format!("node_modules/{PACKAGE}/package.json"), include_str!("../../../package.json"));
    let entries = "[{path: a.md, mode: system}, {path: ~/gone.md, mode: system}]";
    write("cordis.patch.yml", &format!("- id: prompt-file-injector\n  config: {{entries: {entries}, remind: true}}\n"));
    disk.write("project/a.md", "A");

    let sidecar = env!("CARGO_BIN_EXE_dsh-sidecar");
    let mut ran = Ran::of(
        disk.command().args(["doctor", "--verbose"]).env("PATH", disk.path("home")).env("DSH_SIDECAR", sidecar),
    );
    // Each system has its own words for a program that is not there.
    let no_dsh = regex::Regex::new("cannot be started: .*").unwrap();
    ran.stdout = no_dsh.replace(&ran.stdout.replace(sidecar, "SIDECAR"), "cannot be started: CAUSE").into_owned();
    insta::assert_snapshot!(portable(&disk, &ran));
}

/// Three turns, each of which reads `a.py` and then answers.
pub fn session_log(disk: &Scratch) -> String {
    let mut lines = vec![json!({ "type": "session", "version": 4, "id": "s1", "cwd": disk.path("project") })];
    let mut add = |kind: &str, data: Value| {
        let surface = if kind.ends_with("/message") || kind == "tool/result" { "append".into() } else { Value::Null };
        lines.push(json!({ "type": kind, "seq": lines.len() - 1, "data": data, "surfaceOp": surface }));
    };
    let said = |by: &str| json!({ "content": [{ "type": "text", "text": "Some words." }], "source": { "kind": by } });
    for turn in 1..=3 {
        add("step/start", json!({ "turn": turn, "step": 1 }));
        add("user/message", said("user"));
        add("assistant/message", json!({ "message": said("model") }));
        add("tool/call", json!({ "callId": "c", "name": "read", "arguments": r#"{"file_path":"a.py"}"# }));
        add("tool/result", json!({ "message": { "toolCallId": "c", "isError": false } }));
        add("step/start", json!({ "turn": turn, "step": 2 }));
        add("assistant/message", json!({ "message": said("model") }));
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

#[test]
fn replay_of_a_log_under_two_configs() {
    let disk = Scratch::new();
    disk.write("project/log.jsonl", session_log(&disk));
    disk.write("project/py.md", "Use type hints.");
    disk.write("project/sql.md", "Never drop a table.");
    let rule = |path, glob| json!({ "path": path, "mode": "whenNeeded", "when": { "files": [glob] } });
    let needed = [rule("py.md", "*.py"), rule("sql.md", "*.sql"), rule("gone.md", "*")];
    disk.write("project/needed.json", json!({ "entries": needed }).to_string());
    disk.write("project/round.yml", "entries:\n  - {path: py.md, mode: everyRound}\n");

    let report =
        portable(&disk, &disk.run(&["replay", "log.jsonl", "-v", "--config", "needed.json", "--config", "round.yml"]));
    // A file's frame holds its absolute path, so the tokens, their chart and a column's width depend on the scratch folder.
    let varying = [
        (r"(?m)^(~Tokens [a-z ]*[a-z]) .*$", "$1  N  N"),
        (r"\d+( \(\d+\))", "N$1"),
        (r"~\d+", "~N"),
        ("[▁-█]", "▄"),
        (r"(\S) {2,}", "$1  "),
    ];
    let mask =
        |text: String, (pattern, by): (&str, &str)| regex::Regex::new(pattern).unwrap().replace_all(&text, by).into();
    insta::assert_snapshot!(varying.into_iter().fold(report, mask));
}
