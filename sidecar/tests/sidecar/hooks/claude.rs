//! The contract of a file with `"dialect": "claude"`.

use super::*;

impl Rig {
    fn run_claude(&mut self, hooked: &str, commands: &[&str], occasion: Value) -> Value {
        let hooks: Vec<_> = commands.iter().map(|command| json!({ "command": command })).collect();
        self.set_claude(json!({ hooked: [{ "hooks": hooks }] })).run(occasion)
    }

    fn claude_stdin(&mut self, hooked: &str, occasion: Value) -> Value {
        let result = self.run_claude(hooked, &["cat >&2"], occasion);
        result["runs"][0]["stderr"].as_str().map_or(Value::Null, |input| serde_json::from_str(input).unwrap())
    }
}

fn rewriting(input: Value) -> String {
    printing(json!({ "hookSpecificOutput": { "permissionDecision": "allow", "updatedInput": input } }))
}

#[test]
fn tools_have_claudes_names_keys_and_absolute_paths() {
    let mut rig = Rig::new();
    let folder = rig.scratch.path("my project");
    let file = folder.join("gen").join("a.txt");
    for (tool, arguments, name, expected) in [
        ("bash", json!({ "command": "ls", "timeoutMs": 5 }), "Bash", json!({ "command": "ls", "timeout": 5 })),
        ("terminal_send", json!({ "text": "rm x", "command": "ls" }), "Bash", json!({ "command": "rm x" })),
        ("write", json!({ "file_path": "./gen/a.txt" }), "Write", json!({ "file_path": file })),
        ("edit", json!({ "file_path": "src/../gen/a.txt" }), "Edit", json!({ "file_path": file })),
        ("read_image", json!({ "file_path": "gen/a.txt" }), "Read", json!({ "file_path": file })),
        ("grep", json!({ "include": "*.rs", "path": "." }), "Grep", json!({ "glob": "*.rs", "path": folder })),
        ("web_search", json!({ "queries": ["a", "b"] }), "WebSearch", json!({ "query": "a\nb" })),
        ("subagent", json!({ "prompt": "go" }), "Agent", json!({ "prompt": "go" })),
        ("mcp__fs__read", json!({ "file_path": "a" }), "mcp__fs__read", json!({ "file_path": "a" })),
        (
            "str_replace_editor",
            json!({ "command": "create", "path": "gen/a.txt", "file_text": "x" }),
            "Write",
            json!({ "editor_command": "create", "file_path": file, "content": "x" }),
        ),
    ] {
        let input = rig.claude_stdin("PreToolUse", before(tool, arguments));
        assert_eq!((&input["tool_name"], &input["tool_input"]), (&json!(name), &expected));
    }
}

#[test]
fn a_matcher_is_a_javascript_pattern() {
    let mut rig = Rig::new();
    rig.set_claude(json!({ "PreToolUse": [{ "matcher": "^(?!Read$|Glob$)", "hooks": [{ "command": "true" }] }] }));
    for (name, runs) in [("bash", true), ("read", false), ("glob", false)] {
        assert_eq!(rig.run(tool("PreToolUse", name))["runs"][0].is_object(), runs, "{name}");
    }
}

#[test]
fn a_command_that_exits_with_an_error_is_a_failed_call() {
    let mut rig = Rig::new();
    let ended = |code| {
        let mut call = tool("PostToolUse", "bash");
        call["value"] = json!({ "exitCode": code, "stdout": { "text": "o" }, "stderr": { "text": "e" } });
        call
    };
    let response = json!({ "stdout": "o", "stderr": "e", "interrupted": false, "isImage": false });
    assert_eq!(rig.claude_stdin("PostToolUse", ended(0))["tool_response"], response);
    assert_eq!(rig.claude_stdin("PostToolUse", ended(1)), Value::Null);
    assert_eq!(rig.claude_stdin("PostToolUseFailure", ended(0)), Value::Null);
    assert_eq!(rig.claude_stdin("PostToolUseFailure", ended(1))["error"], "out");
    assert_eq!(rig.stdin_of("", ended(1)).unwrap()["tool_response"], "out");
}

#[test]
fn hooks_run_side_by_side_with_claudes_timeouts() {
    let mut rig = Rig::new();
    let meeting =
        |own, other| format!("touch {own}; for _ in $(seq 600); do [ -e {other} ] && exit; sleep 0.05; done; exit 1");
    let result = rig.run_claude("Stop", &[&meeting("a", "b"), &meeting("b", "a")], occasion("Stop"));
    assert_eq!((&result["runs"][0]["status"], &result["runs"][1]["status"]), (&json!("passed"), &json!("passed")));

    for (event, milliseconds) in [("PreToolUse", 600_000), ("UserPromptSubmit", 30_000), ("SessionEnd", 1500)] {
        let params = rig.set_claude(json!({ event: [{ "hooks": [{ "command": "true" }] }] })).params(occasion(event));
        assert_eq!(rig.sidecar.call("hooks/plan", params)["queues"][0][0]["process"]["timeoutMs"], milliseconds);
    }
}

#[test]
fn json_decides_at_any_exit_code_and_stops_context_continues_the_turn() {
    let mut rig = Rig::new();
    let context = printing(json!({ "hookSpecificOutput": { "additionalContext": "more" } }));
    let verdict = rig.run_claude("Stop", &[&format!("{context}; exit 1")], occasion("Stop"))["verdict"].take();
    assert_eq!(verdict["context"], "<hook-context event=\"Stop\">\nmore\n</hook-context>");
    assert_eq!(notices(&verdict), "");
    let last = json!({ "event": "Stop", "continuations": 3, "lastMessage": "" });
    assert_eq!(rig.run(last)["verdict"]["context"], Value::Null);

    let both = format!("{}; echo stderr >&2; exit 2", printing(json!({ "decision": "block", "reason": "json" })));
    let result = rig.run_claude("PreToolUse", &[&both], occasion("PreToolUse"));
    assert_eq!(result["verdict"]["objection"]["reason"], "Denied by a hook: json");
    assert_eq!(rig.verdict("PreToolUse", &[&both])["objection"]["reason"], "Denied by a hook: stderr");
}

#[test]
fn updated_input_comes_back_in_dshs_keys_and_cannot_widen_access() {
    let mut rig = Rig::new();
    let call = before("bash", json!({ "command": "npm i", "description": "Install" }));
    let hook = rewriting(json!({ "command": "pnpm i", "timeout": 9, "sandbox_permissions": "danger-full-access" }));
    let verdict = rig.run_claude("PreToolUse", &[&hook], call)["verdict"].take();
    assert_eq!(
        verdict["rewrite"]["arguments"],
        json!({ "command": "pnpm i", "timeoutMs": 9, "description": "Install" })
    );
    assert_eq!(verdict["objection"], Value::Null);

    let mut escalating = before("bash", json!({ "command": "ls", "sandbox_permissions": "danger-full-access" }));
    assert_eq!(rig.run(escalating.clone())["verdict"]["objection"]["kind"], "ask");
    escalating["rewrittenBy"] = verdict["rewrite"]["hookId"].clone();
    assert_eq!(rig.run(escalating.clone())["runs"], json!([]));
    escalating["rewrittenBy"] = json!("another hook");
    let again = rig.run(escalating)["verdict"].take();
    assert!(again["rewrite"].is_null() && again["failedGuards"][0].is_object(), "{again}");

    let unchanged = rewriting(json!({ "file_path": rig.scratch.path("my project/a") }));
    let result = rig.run_claude("PreToolUse", &[&unchanged], before("read", json!({ "file_path": "a" })));
    assert_eq!(result["verdict"]["rewrite"], Value::Null);
}

#[test]
fn only_claudes_dialect_can_approve_and_a_denial_wins() {
    let mut rig = Rig::new();
    let [allow, deny] = ["allow", "deny"].map(|behavior| {
        printing(json!({ "hookSpecificOutput": { "decision": { "behavior": behavior, "message": "why" } } }))
    });
    let event = "PermissionRequest";
    assert_eq!(rig.run_claude(event, &[&allow], occasion(event))["verdict"]["approves"], true);
    let verdict = rig.run_claude(event, &[&allow, &deny], occasion(event))["verdict"].take();
    assert_eq!(
        (&verdict["approves"], &verdict["objection"]["reason"]),
        (&json!(false), &json!("Denied by a hook: why"))
    );
    assert_eq!(rig.verdict(event, &[&allow])["approves"], false);
}

#[test]
fn the_env_file_becomes_a_one_line_prelude_and_stays_out_of_the_record() {
    let mut rig = Rig::new();
    let hook = r#"printf '%s\n' '# a comment' "export A=\"it's 中!\"" 'B="$A\z"' >> "$CLAUDE_ENV_FILE"; echo said; echo note >&2"#;
    let result = rig.run_claude("SessionStart", &[hook], occasion("SessionStart"));
    assert_eq!((&result["runs"][0]["stdout"], &result["runs"][0]["stderr"]), (&json!("said"), &json!("note")));
    let prelude = result["verdict"]["preludes"].as_object().unwrap().values().next().unwrap().as_str().unwrap();
    assert!(!prelude.contains('\n'));
    let ran = std::process::Command::new(crate::system::bash())
        .args(["-c", &format!("{prelude}printf %s \"$B\"")])
        .output()
        .unwrap();
    assert_eq!(String::from_utf8(ran.stdout).unwrap(), r"it's 中!\z");
}

#[test]
fn a_file_without_a_dialect_warns_where_a_guard_could_miss_a_call() {
    let mut rig = Rig::new();
    let relative = before("write", json!({ "file_path": "gen/a.txt" }));
    for (event, matcher, call, on_tab, in_chat) in [
        ("PreToolUse", "", tool("PreToolUse", "bash"), true, true),
        ("PreToolUse", "Write", relative.clone(), true, true),
        ("PreToolUse", "Write", before("write", json!({ "file_path": rig.scratch.path("a") })), true, false),
        ("PreToolUse", "Bash", tool("PreToolUse", "bash"), false, false),
        ("PostToolUse", "", tool("PostToolUse", "bash"), false, false),
    ] {
        rig.set(event, json!({ "matcher": matcher, "hooks": [{ "command": "true" }] }));
        assert_eq!(rig.list()["dialectWarning"].is_string(), on_tab, "{event} {matcher}");
        assert_eq!(notices(&rig.run(call)["verdict"]).contains("\"dialect\""), in_chat, "{event} {matcher}");
    }
    for dialect in ["dsh", "claude"] {
        rig.set("PreToolUse", json!({ "hooks": [{ "command": "true" }] }));
        rig.sidecar.call("hooks/setDialect", json!({ "dialect": dialect }));
        assert_eq!(rig.list()["dialectWarning"], Value::Null);
        assert_eq!(notices(&rig.run(relative.clone())["verdict"]), "");
    }
}

#[test]
fn the_stored_sample_with_a_dialect_reads_the_same_however_it_is_saved() {
    const SAMPLE: &str = include_str!("../../../../tests/formats/hooks-claude-v1.json");
    let mut rig = Rig::new();
    let loud = ("upper case", SAMPLE.replace("\"claude\"", "\" Claude \"").into_bytes());
    for (name, bytes) in saved_variants(SAMPLE).into_iter().chain([loud]) {
        rig.scratch.write(FILE, bytes);
        let report = rig.sidecar.call("hooks/report", json!({}))["text"].take();
        let report = rig.scratch.shorten(report.as_str().unwrap(), "");
        insta::allow_duplicates!(insta::assert_snapshot!("claude_report", report, name));
    }
}

#[test]
fn a_transcript_that_was_deleted_is_asked_for_again() {
    let mut rig = Rig::new();
    let message = json!({ "id": "m", "content": [{ "type": "text", "text": "hi" }], "source": { "kind": "user" } });
    let events = json!([{ "type": "user/message", "timestamp": "t", "data": message }]);
    let folder = rig.scratch.path("home/.dsh/hook-transcripts");
    let mut append = |bytes: Value| {
        let params = json!({ "sessionId": "../s", "cwd": "/", "bytes": bytes, "events": events });
        rig.sidecar.call("hooks/transcript", params)["bytes"].take()
    };
    let first = append(json!(0));
    let second = append(first);
    let file = fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    assert_eq!(fs::read_to_string(&file).unwrap().lines().count(), 2);
    fs::remove_file(file).unwrap();
    assert_eq!(append(second), Value::Null);
}
