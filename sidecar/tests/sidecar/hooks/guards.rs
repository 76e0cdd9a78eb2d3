//! A PreToolUse hook that cannot answer never passes for a yes.

use super::*;

const DENIAL: &str = r#"{"hookSpecificOutput":{"permissionDecision":"deny","permissionDecisionReason":"no"}}"#;

#[test]
fn a_guard_that_gives_no_answer_asks_unless_it_is_exempt() {
    let mut rig = Rig::new();
    rig.scratch.write("my project/plain.sh", "exit 0");
    let huge = r#"printf '{"decision":"block","reason":"%s"}' "$(head -c 300000 /dev/zero | tr '\0' x)""#;
    // qemu gives a child its own memory, so glibc cannot pass on why it did not start.
    let not_started = if crate::system::is_emulated() { "exit code 127" } else { "could not be started" };
    for (mut hook, cause) in [
        (json!({ "command": "no-such-program-here" }), "exit code 127"),
        #[cfg(unix)]
        (json!({ "command": "./plain.sh" }), "exit code 126"),
        (json!({ "command": "kill -9 $$" }), if cfg!(windows) { "2304" } else { "SIGKILL" }),
        (json!({ "command": "sleep 300", "timeout": 0.05 }), "timeout of 0.05 s"),
        (json!({ "command": huge }), "more JSON than the output limit"),
        (json!({ "command": r#"echo '{"decision":"block","reason":"rm "x""}'"# }), "JSON that cannot be read"),
        (json!({ "command": format!("echo checking; echo '{DENIAL}'") }), "JSON that cannot be read"),
        (json!({ "command": "/no/such/program", "args": [] }), not_started),
        (json!({ "command": "python3 $CLAUDE_PLUGIN_ROOT/check.py" }), "CLAUDE_PLUGIN_ROOT is not set"),
        (json!({ "type": "script", "path": "a.js" }), "\"script\" is not supported"),
        (json!({ "command": "true", "if": "Bash(" }), "\"if\" cannot be read"),
    ] {
        let verdict = rig.set("PreToolUse", json!({ "hooks": [hook] })).run(occasion("PreToolUse"))["verdict"].take();
        assert!(verdict["failedChecks"][0]["cause"].as_str().unwrap().contains(cause), "{verdict}");

        hook["onFailure"] = json!("allow");
        let verdict = rig.set("PreToolUse", json!({ "hooks": [hook] })).run(occasion("PreToolUse"))["verdict"].take();
        assert!(!has_failed_check(&verdict) && notices(&verdict).contains(cause), "{verdict}");
    }
}

/// Wine has neither program.
#[cfg(unix)]
#[test]
fn a_crash_of_python_or_node_asks_and_a_plain_exit_1_does_not() {
    let mut rig = Rig::new();
    for (program, file, source, crash) in [
        ("python3", "a.py", "import json, sys\njson.load(sys.stdin)['none']", Some("KeyError: 'none'")),
        ("python3", "a.py", "if True print(1)", Some("SyntaxError")),
        ("python3", "a.py", "if True:\nprint(1)", Some("IndentationError")),
        ("python3", "a.py", "import no_such_module", Some("No module named")),
        ("python3", "-m no_such_module", "", Some("No module named")),
        ("python3", "a.py", "print('{\"continue\": true}'); 1 / 0", Some("ZeroDivisionError")),
        ("node", "a.cjs", "null.x", Some("TypeError")),
        ("node", "a.cjs", "throw 'a text'", Some("a text")),
        ("node", "a.cjs", "if (", Some("SyntaxError")),
        ("node", "a.cjs", "require('no-such-module')", Some("Cannot find module")),
        ("node", "a.mjs", "import 'no-such-module'", Some("Cannot find package")),
        ("node", "a.mjs", "await Promise.reject(new Error('late'))", Some("Error: late")),
        ("node", "a.cjs", "try { null.x } catch (e) { console.error(e); process.exit(1) }", Some("TypeError")),
        ("python3", "a.py", "import sys; sys.exit('Error: look at a.py, line 3')", None),
        ("node", "a.cjs", "console.error('Error: at a.js:3:1'); process.exit(1)", None),
    ] {
        rig.scratch.write(Path::new("my project").join(file), source);
        let verdict = rig.verdict("PreToolUse", &[&format!("{program} {file}")]);
        assert_eq!(has_failed_check(&verdict), crash.is_some(), "{source}: {verdict}");
        assert!(notices(&verdict).contains(crash.unwrap_or("failed with exit code 1")), "{verdict}");
    }
    let exempt = json!({ "command": "node -e null.x", "onFailure": "allow" });
    let verdict = rig.set("PreToolUse", json!({ "hooks": [exempt] })).run(occasion("PreToolUse"))["verdict"].take();
    assert!(!has_failed_check(&verdict) && notices(&verdict).contains("crashed"), "{verdict}");
}

#[test]
fn a_deleted_folder_or_a_misshapen_guard_asks() {
    let mut rig = Rig::new();
    for misshapen in [r#"{"PreToolUse": []}"#, r#"{"hooks": {"PreToolUse": [{"command": "true"}]}}"#] {
        rig.scratch.write(FILE, misshapen);
        assert!(rig.sidecar.call("hooks/events", json!({}))["events"].to_string().contains("PreToolUse"));
        assert!(has_failed_check(&rig.run(occasion("PreToolUse"))["verdict"]), "{misshapen}");
    }
    fs::remove_dir(rig.scratch.path("my project")).unwrap();
    assert!(has_failed_check(&rig.verdict("PreToolUse", &["true"])));
}

#[test]
fn a_broken_guard_concerns_only_the_calls_that_it_matches() {
    let mut rig = Rig::new();
    rig.set("PreToolUse", json!({ "matcher": "Bash", "hooks": [{ "type": "agent", "if": "Bash(rm *)" }] }));
    for (name, command, asks) in [("bash", "rm x", true), ("bash", "ls", false), ("read", "rm x", false)] {
        let verdict = rig.run(before(name, json!({ "command": command })))["verdict"].take();
        assert_eq!(has_failed_check(&verdict), asks, "{name} {command}");
    }
}

#[test]
fn a_cause_keeps_its_key_whatever_the_hook_prints() {
    let mut rig = Rig::new();
    let mut key = |command| rig.verdict("PreToolUse", &[command])["failedChecks"][0]["key"].take();
    let noisy = "echo $$ >&2; exit 127";
    assert_eq!(key(noisy), key(noisy));
    assert_ne!(key(noisy), key("exit 127"));
}

#[test]
fn a_json_denial_counts_at_any_exit_code() {
    let mut rig = Rig::new();
    for ending in ["exit 0", "exit 1", "exit 2", "exit 3", "exit 127", "kill -9 $$"] {
        let verdict = rig.verdict("PreToolUse", &[&format!("echo '{DENIAL}'; {ending}"), "exit 126"]);
        assert_eq!(verdict["objection"], json!({ "kind": "deny", "reason": "Denied by a hook: no" }), "{ending}");
        assert_eq!(verdict["failedChecks"], json!([]));
    }
}

#[test]
fn if_narrows_a_hook_by_the_calls_arguments() {
    let mut rig = Rig::new();
    let shell = |command: &str| before("bash", json!({ "command": command }));
    let file = |tool, path: &str| before(tool, json!({ "file_path": path }));
    let deep = format!("{}ls{}", "$(".repeat(100), ")".repeat(100));
    for (rule, call, runs) in [
        ("Bash(rm *)", shell("rm -rf x"), true),
        ("Bash(rm *)", shell("rm"), true),
        ("Bash(rm *)", shell("rmdir x"), false),
        ("Bash(rm *)", shell("echo 'rm -rf x'"), false),
        ("Bash(rm *)", shell("ls && X=1 /bin/rm x"), true),
        ("Bash(rm *)", shell("echo $(sudo rm x)"), true),
        ("Bash(rm *)", shell(&deep), true),
        ("Bash(rm *)", before("terminal_send", json!({ "text": "rm x" })), true),
        ("Bash(git push:*)", shell("git -C web push origin"), true),
        ("Bash(git\u{a0}push  *)", shell("git push origin"), true),
        ("Bash(git * main)", shell("git checkout main"), true),
        ("Bash(npm test)", shell("npm test --watch"), false),
        ("Bash", file("write", "a"), false),
        ("Edit(*.ts)", file("write", "src/a.ts"), true),
        ("Edit(*.ts)", file("edit", "src/a.js"), false),
        ("Write(*.ts)", file("edit", "a.ts"), false),
        ("Edit(/src/**)", file("edit", "x/../src/深/a.ts"), true),
        ("Edit(/src/**)", file("edit", "web/src/a.ts"), false),
        ("Read(./.env)", file("read", ".env"), true),
        ("Read(//etc/**)", file("read", "/etc/hosts"), true),
        ("WebFetch(domain:example.com)", before("web_fetch", json!({ "url": "https://Example.com/a" })), true),
        ("WebFetch(domain:example.com)", before("web_fetch", json!({ "url": "https://example.com.test/" })), false),
        ("mcp__db", before("mcp__db__query", json!({})), true),
        ("mcp__db", before("mcp__dbx__query", json!({})), false),
    ] {
        rig.set("PreToolUse", json!({ "hooks": [{ "command": "exit 2", "if": rule }] }));
        let result = rig.run(call.clone());
        assert_eq!(result["runs"][0].is_object(), runs, "{rule} on {call}");
        assert_eq!(result["verdict"]["failedChecks"], json!([]), "{rule}");
    }
}

#[test]
fn args_reach_the_program_without_a_shell() {
    let mut rig = Rig::new();
    let hook = json!({ "command": crate::system::bash(), "args": ["-c", r#"printf "[%s]" "$@""#, "print", "${CLAUDE_PROJECT_DIR}/a b", "$(touch x); $HOME"] });
    let result = rig.set("PreToolUse", json!({ "hooks": [hook] })).run(occasion("PreToolUse"));
    let folder = rig.scratch.path("my project");
    assert_eq!(result["runs"][0]["stdout"], format!("[{}/a b][$(touch x); $HOME]", folder.display()));
}

#[test]
fn text_for_a_terminal_meets_a_shell_guard() {
    let mut rig = Rig::new();
    for matcher in ["Bash", "bash", "^Bash$"] {
        let input = rig.stdin_of(matcher, before("terminal_send", json!({ "text": "rm -rf x" }))).unwrap();
        assert_eq!(input["tool_name"], matcher.trim_matches(['^', '$']));
        assert_eq!(input["tool_input"]["command"], "rm -rf x");
    }
}

#[test]
fn a_hook_ends_with_a_killed_sidecar() {
    let mut rig = Rig::new();
    let pid_file = rig.scratch.path("my project/pid");
    // It reads its input first: the sidecar writes that only after the watchdog knows of the hook.
    let hooks = json!({ "hooks": [{ "command": "cat >/dev/null; sleep 300 & echo $! > new; mv new pid; wait" }] });
    let params = rig.set("Stop", hooks).params(occasion("Stop"));
    let plan = rig.sidecar.call("hooks/plan", params);
    start_job(&mut rig.sidecar, 0, &plan["jobs"][0]);
    wait_until(|| pid_file.exists());
    rig.sidecar.child.kill().unwrap();
    wait_until(|| !is_running(&pid_file));
}

#[test]
fn a_background_child_can_still_print_after_the_hook_and_the_sidecar_have_ended() {
    let mut rig = Rig::new();
    let wait = "for _ in $(seq 600); do [ -e go ] && break; sleep 0.05; done";
    rig.verdict("Stop", &[&format!("({wait}; echo late && echo late >&2 && touch done) &")]);
    rig.sidecar.child.kill().unwrap();
    rig.sidecar.child.wait().unwrap();
    rig.scratch.write("my project/go", "");
    wait_until(|| rig.scratch.path("my project/done").exists());
}

#[test]
fn colour_codes_reach_neither_the_model_nor_the_tab() {
    let mut rig = Rig::new();
    let hooks = json!({ "hooks": [{ "command": r"printf '\033[31mno\033[0m' >&2; exit 2" }] });
    let result = rig.set("PreToolUse", hooks).run(occasion("PreToolUse"));
    assert_eq!(result["verdict"]["objection"]["reason"], "Denied by a hook: no");
    assert_eq!(result["runs"][0]["stderr"], "no");
}
