//! The hooks of Codex and Gemini CLI.

use super::*;

const CODEX: &str = "project/.codex/hooks.json";
const GEMINI: &str = "project/.gemini/settings.json";

impl Rig {
    fn trust(&mut self, file: &str, event: &str, matcher: &str, hook: Value) {
        let content = json!({ "hooks": { event: [{ "matcher": matcher, "hooks": [hook] }] } });
        self.scratch.write(file, content.to_string());
        self.choose(&["trust"]);
    }

    fn run_in_project(&mut self, occasion: Value) -> Value {
        let cwd = self.scratch.path("project");
        self.drive(json!({ "occasion": occasion, "session": { "id": "s1", "cwd": cwd, "projectDir": cwd } }), |_| {})
    }
}

#[test]
fn each_gets_a_call_in_its_own_words() {
    let write = before("write", json!({ "file_path": "gen/a.txt", "content": "one\n" }));
    let edit = before("edit", json!({ "file_path": "a.txt", "old_string": "x", "new_string": "y" }));
    let added = "*** Begin Patch\n*** Add File: gen/a.txt\n+one\n*** End Patch\n";
    let updated = "*** Begin Patch\n*** Update File: a.txt\n@@\n-x\n+y\n*** End Patch\n";
    let (shell, mcp) = (occasion("PreToolUse"), tool("PreToolUse", "mcp__db__drop"));
    for (file, event, matcher, call, expected) in [
        (CODEX, "PreToolUse", "^Bash$", &shell, Some(["Bash", "ls"])),
        (CODEX, "PreToolUse", "apply_patch", &write, Some(["apply_patch", added])),
        (CODEX, "PreToolUse", "Edit|Write", &edit, Some(["apply_patch", updated])),
        (CODEX, "PreToolUse", "apply_patch", &shell, None),
        (GEMINI, "BeforeTool", "run_shell_.*", &shell, Some(["run_shell_command", "ls"])),
        (GEMINI, "BeforeTool", "mcp_db_.*", &mcp, Some(["mcp_db_drop", "ls"])),
        (GEMINI, "BeforeTool", "write_file|replace", &shell, None),
    ] {
        let mut rig = Rig::new();
        rig.trust(file, event, matcher, json!({ "command": "cat >&2" }));
        let result = rig.run_in_project(call.clone());
        let input = result["runs"][0]["stderr"].as_str().map(|text| serde_json::from_str::<Value>(text).unwrap());
        let got =
            input.map(|input| json!([input["hook_event_name"], input["tool_name"], input["tool_input"]["command"]]));
        assert_eq!(got, expected.map(|[name, command]| json!([event, name, command])), "{matcher}");
        assert!(!rig.scratch.run(&["project", "--json"]).stdout.contains("fits no tool"), "{matcher}");

        // A guard that is deleted is missed for the same calls.
        rig.scratch.write(file, "{}");
        assert_eq!(has_failed_check(&rig.run_in_project(call.clone())["verdict"]), expected.is_some(), "{matcher}");
    }
}

#[test]
fn geminis_answers_timeouts_and_switches_count() {
    let mut rig = Rig::new();
    let change = json!({ "hookSpecificOutput": { "hookEventName": "BeforeTool", "tool_input": { "content": "new" } } });
    rig.scratch.write("project/guard.sh", printing(change));
    let hook = json!({ "name": "guard", "command": "bash \"$GEMINI_PROJECT_DIR/guard.sh\"", "timeout": 90_000 });
    rig.trust(GEMINI, "BeforeTool", "*", hook.clone());
    let verdict = rig.run_in_project(before("write", json!({ "file_path": "a", "content": "old" })))["verdict"].take();
    assert_eq!(verdict["rewrite"]["arguments"], json!({ "file_path": "a", "content": "new" }), "{verdict}");
    assert_eq!(rig.plan_in("project", occasion("PreToolUse"))["jobs"][0]["process"]["timeoutMs"], 90_000);
    rig.scratch.write("project/guard.sh", "true");
    assert_eq!(rig.counts(), [0, 1, 1]);

    rig.trust(GEMINI, "AfterTool", "", json!({ "command": printing(json!({ "decision": "deny", "reason": "Key" })) }));
    assert_eq!(
        rig.run_in_project(occasion("PostToolUse"))["verdict"]["updatedOutput"],
        "A hook has withheld this result."
    );

    let hooks = json!({ "BeforeTool": [{ "hooks": [hook] }], "BeforeModel": [{ "hooks": [hook] }] });
    for (config, jobs) in [(json!({}), 1), (json!({ "disabled": ["guard"] }), 0), (json!({ "enabled": false }), 0)] {
        rig.scratch.write(GEMINI, json!({ "hooksConfig": config, "hooks": hooks }).to_string());
        rig.choose(&["trust"]);
        assert_eq!(rig.counts(), [jobs, 0, 0], "{config}");
    }
    rig.scratch.run(&["project", "--json"]).expect(0, &["the event BeforeModel is not supported"]);
}
