//! What hooks that were written for Claude Code rely on.

use super::*;

impl Rig {
    fn run_commands(&mut self, hooked: &str, commands: &[&str], occasion: Value) -> Value {
        let hooks: Vec<_> = commands.iter().map(|command| json!({ "command": command })).collect();
        self.set_all(json!({ hooked: [{ "hooks": hooks }] })).run(occasion)
    }

    fn stdin_at(&mut self, hooked: &str, occasion: Value) -> Value {
        let result = self.run_commands(hooked, &["cat >&2"], occasion);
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
        let input = rig.stdin_at("PreToolUse", before(tool, arguments));
        assert_eq!((&input["tool_name"], &input["tool_input"]), (&json!(name), &expected));
    }
}

#[test]
fn a_matcher_is_a_javascript_pattern() {
    let mut rig = Rig::new();
    rig.set_all(json!({ "PreToolUse": [{ "matcher": "^(?!Read$|Glob$)", "hooks": [{ "command": "true" }] }] }));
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
    assert_eq!(rig.stdin_at("PostToolUse", ended(0))["tool_response"], response);
    assert_eq!(rig.stdin_at("PostToolUse", ended(1)), Value::Null);
    assert_eq!(rig.stdin_at("PostToolUseFailure", ended(0)), Value::Null);
    assert_eq!(rig.stdin_at("PostToolUseFailure", ended(1))["error"], "Exit code 1\no\ne");
    assert_eq!(rig.stdin_of("Bash", ended(1)), None);
    assert_eq!(rig.stdin_of("bash", ended(1)).unwrap()["hook_event_name"], "PostToolUse");
}

#[test]
fn exit_code_1_of_a_search_or_a_comparison_is_an_answer() {
    let mut rig = Rig::new();
    for (command, code, error) in [
        ("cat a | grep z", 1, None),
        ("cd web && X=1 git -C . diff --exit-code", 1, None),
        ("[ -f z ]", 1, None),
        ("grep z a", 2, Some("Exit code 2\nout")),
        ("grep z a && echo found", 1, Some("Exit code 1\nout")),
        ("false $(grep z a)", 1, Some("Exit code 1\nout")),
        ("git push", 1, Some("Exit code 1\nout")),
    ] {
        let mut call = tool("PostToolUse", "bash");
        call["call"]["input"]["command"] = json!(command);
        // As the shell that stays open reports it.
        call["response"] = json!(format!("out\n[Command finished with exit code {code}]"));
        assert_eq!(rig.stdin_at("PostToolUseFailure", call.clone())["error"].as_str(), error, "{command}");
        assert_eq!(rig.stdin_at("PostToolUse", call).is_object(), error.is_none(), "{command}");
    }
}

#[test]
fn an_edits_patch_has_three_lines_around_each_change() {
    let mut call = tool("PostToolUse", "edit");
    call["value"] = json!({ "before": "1\n2\n3\n4\n5\n6\n", "after": "1\n2\n3\n4\n5\nsix" });
    let lines = [" 3", " 4", " 5", "-6", "+six", "\\ No newline at end of file"];
    let patch = json!([{ "oldStart": 3, "oldLines": 4, "newStart": 3, "newLines": 4, "lines": lines }]);
    assert_eq!(Rig::new().stdin_at("PostToolUse", call)["tool_response"]["structuredPatch"], patch);
}

#[test]
fn hooks_run_side_by_side_with_the_timeouts_of_their_file() {
    let mut rig = Rig::new();
    let meeting =
        |own, other| format!("touch {own}; for _ in $(seq 600); do [ -e {other} ] && exit; sleep 0.05; done; exit 1");
    let result = rig.run_commands("Stop", &[&meeting("a", "b"), &meeting("b", "a")], occasion("Stop"));
    assert_eq!((&result["runs"][0]["status"], &result["runs"][1]["status"]), (&json!("passed"), &json!("passed")));

    rig.choose(&["use", "--personal"]);
    for (event, milliseconds) in [("PreToolUse", 600_000), ("UserPromptSubmit", 30_000), ("SessionEnd", 1500)] {
        let claudes = json!({ "hooks": { event: [{ "hooks": [{ "command": "echo" }] }] } });
        rig.scratch.write("home/.claude/settings.json", claudes.to_string());
        let params = rig.set(event, json!({ "hooks": [{ "command": "true" }] })).params(occasion(event));
        let jobs = rig.sidecar.call("hooks/plan", params)["jobs"].take();
        assert_eq!([&jobs[0]["process"]["timeoutMs"], &jobs[1]["process"]["timeoutMs"]], [60_000, milliseconds]);
    }
}

#[test]
fn json_decides_at_any_exit_code_and_stops_context_continues_the_turn() {
    let mut rig = Rig::new();
    let context = printing(json!({ "hookSpecificOutput": { "additionalContext": "more" } }));
    let verdict = rig.run_commands("Stop", &[&format!("{context}; exit 1")], occasion("Stop"))["verdict"].take();
    assert_eq!(verdict["context"], "<hook-context event=\"Stop\">\nmore\n</hook-context>");
    assert_eq!(notices(&verdict), "");
    let last = json!({ "event": "Stop", "continuations": 3, "lastMessage": "" });
    assert_eq!(rig.run(last)["verdict"]["context"], Value::Null);

    let both = format!("{}; echo stderr >&2; exit 2", printing(json!({ "decision": "block", "reason": "json" })));
    let result = rig.run_commands("PreToolUse", &[&both], occasion("PreToolUse"));
    assert_eq!(result["verdict"]["objection"]["reason"], "Denied by a hook: json");
}

#[test]
fn updated_input_comes_back_in_dshs_keys_and_cannot_widen_access() {
    let mut rig = Rig::new();
    let call = before("bash", json!({ "command": "npm i", "description": "Install" }));
    let hook = rewriting(json!({ "command": "pnpm i", "timeout": 9, "sandbox_permissions": "danger-full-access" }));
    let verdict = rig.run_commands("PreToolUse", &[&hook], call)["verdict"].take();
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
    assert!(again["rewrite"].is_null() && again["failedChecks"][0].is_object(), "{again}");

    let unchanged = rewriting(json!({ "file_path": rig.scratch.path("my project/a") }));
    let result = rig.run_commands("PreToolUse", &[&unchanged], before("read", json!({ "file_path": "a" })));
    assert_eq!(result["verdict"]["rewrite"], Value::Null);
}

#[test]
fn a_personal_hook_can_approve_and_a_denial_wins() {
    let mut rig = Rig::new();
    let [allow, deny] = ["allow", "deny"].map(|behavior| {
        printing(json!({ "hookSpecificOutput": { "decision": { "behavior": behavior, "message": "why" } } }))
    });
    let event = "PermissionRequest";
    assert_eq!(rig.run_commands(event, &[&allow], occasion(event))["verdict"]["approves"], true);
    let verdict = rig.run_commands(event, &[&allow, &deny], occasion(event))["verdict"].take();
    assert_eq!(
        (&verdict["approves"], &verdict["objection"]["reason"]),
        (&json!(false), &json!("Denied by a hook: why"))
    );
}

#[test]
fn the_env_file_becomes_a_one_line_prelude_and_stays_out_of_the_record() {
    let mut rig = Rig::new();
    let hook = r#"printf '%s\n' '# a comment' "export A=\"it's 中!\"" 'B="$A\z"' >> "$CLAUDE_ENV_FILE"; echo said; echo note >&2"#;
    let result = rig.run_commands("SessionStart", &[hook], occasion("SessionStart"));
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
fn a_stored_dialect_changes_nothing_and_is_not_flagged() {
    let mut rig = Rig::new();
    let hooks = json!({ "PreToolUse": [{ "matcher": "Write", "hooks": [{ "command": "true" }] }] });
    let params = rig.set_all(hooks.clone()).params(before("write", json!({ "file_path": "gen/a.txt" })));
    let (plan, listed) = (rig.sidecar.call("hooks/plan", params.clone()), rig.list());
    assert_eq!(json!([listed["problems"], listed["warnings"], plan["findings"]["notices"]]), json!([[], [], []]));
    for dialect in ["dsh", "claude"] {
        rig.scratch.write(FILE, json!({ "dialect": dialect, "hooks": hooks }).to_string());
        assert_eq!((&rig.sidecar.call("hooks/plan", params.clone()), &rig.list()), (&plan, &listed));
    }
}

#[test]
fn in_hooks_json_a_fork_is_also_a_startup() {
    let mut rig = Rig::new();
    for (matcher, source) in [("", "fork"), ("fork", "fork"), ("startup", "startup")] {
        rig.set("SessionStart", json!({ "matcher": matcher, "hooks": [{ "command": "cat" }] }));
        let mut params = rig.params(occasion("SessionStart"));
        params["session"]["isFork"] = json!(true);
        let result = rig.drive(params, |_| {});
        assert!(result["runs"][0]["stdout"].as_str().unwrap().contains(&format!(r#""source":"{source}""#)), "{result}");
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
fn a_transcript_takes_overlapping_parts_in_any_order_and_is_asked_for_again_when_deleted() {
    let mut rig = Rig::new();
    let message = json!({ "id": "m", "content": [{ "type": "text", "text": "hi" }], "source": { "kind": "user" } });
    let event = json!({ "type": "user/message", "timestamp": "t", "data": message });
    let folder = rig.scratch.path("home/.dsh/hook-transcripts");
    let mut plan = |bytes: &Value, count: usize| {
        let mut params = rig.params(occasion("Stop"));
        let events = vec![&event; count];
        params["session"]["logs"] = json!([{ "sessionId": "../s", "cwd": "/", "bytes": bytes, "events": events, "nextSeq": 9, "hasMore": false }]);
        rig.sidecar.call("hooks/plan", params)["transcripts"]["../s"].take()
    };
    let first = plan(&json!(0), 1);
    let [long, _, _] = [plan(&first["bytes"], 2), plan(&first["bytes"], 1), plan(&json!(0), 1)];
    let file = fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    let text = fs::read_to_string(&file).unwrap();
    assert_eq!((text.lines().count(), &long), (3, &json!({ "seq": 9, "bytes": text.len(), "isBehind": false })));
    fs::remove_file(file).unwrap();
    assert_eq!(plan(&long["bytes"], 1), json!({ "seq": 0, "bytes": 0, "isBehind": true }));
}
