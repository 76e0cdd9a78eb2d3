//! The editor's test run and preview.

use super::*;

#[test]
fn a_test_run_uses_the_real_matcher_and_the_given_input() {
    let mut rig = Rig::new();
    let mut test = |matcher: &str, condition: &str, command: Option<&str>| {
        let hook = json!({ "event": "PreToolUse", "matcher": matcher, "condition": condition, "command": "exit 2" });
        let input =
            command.map(|command| json!({ "tool_name": "Bash", "tool_input": { "command": command } }).to_string());
        rig.sidecar.call("hooks/test", json!({ "hook": hook, "input": input }))
    };
    for (matcher, condition, command, status) in [
        ("Bash(rm *)", "", None, "notMatched"),
        ("Bash(rm *)", "", Some("rm x"), "notMatched"),
        ("Write", "", Some("rm x"), "notMatched"),
        ("Bash", "Bash(rm *)", Some("ls"), "notMatched"),
        ("Bash", "Bash(rm *)", Some("rm x"), "blocked"),
        ("mcp__db__query", "", None, "blocked"),
    ] {
        assert_eq!(test(matcher, condition, command)["run"]["status"], status, "{matcher} {condition} {command:?}");
    }
    // A session would send dsh's spelling here, so the test must too.
    assert!(test("bash", "", Some("rm x"))["input"].as_str().unwrap().contains(r#""tool_name":"bash""#));
}

#[test]
fn every_event_has_a_sample_that_its_hook_accepts() {
    let mut rig = Rig::new();
    for (event, matcher) in [
        ("SessionStart", "resume"),
        ("SessionStart", "fork"),
        ("UserPromptSubmit", ""),
        ("PermissionRequest", "Edit"),
        ("PostToolUse", "Web.*"),
        ("PostToolUseFailure", "Bash"),
        ("Notification", "idle_prompt"),
        ("SubagentStart", "reviewer"),
        ("SubagentStop", ""),
        ("PreCompact", "auto"),
        ("PostCompact", "manual"),
        ("SessionEnd", ""),
    ] {
        let hook = json!({ "event": event, "matcher": matcher, "command": "cat" });
        let mut params = json!({ "hook": hook });
        let preview = rig.sidecar.call("hooks/preview", params.clone());
        assert_eq!(preview["warnings"], json!([]), "{event}");
        params["input"] = preview["input"].clone();
        assert_eq!(rig.sidecar.call("hooks/test", params)["run"]["status"], "passed", "{event}");
    }
}

#[test]
fn a_matcher_that_fits_no_tool_and_bad_input_are_explained() {
    let mut rig = Rig::new();
    let draft = |matcher| json!({ "event": "PreToolUse", "matcher": matcher, "command": "true" });
    for (matcher, told) in
        [("Bash(rm *)", "belongs in"), ("Bsh", "fits no tool"), ("MultiEdit|Edit", "[]"), ("mcp__.*", "[]")]
    {
        let warnings = rig.sidecar.call("hooks/preview", json!({ "hook": draft(matcher) }))["warnings"].to_string();
        assert!(warnings.contains(told), "{matcher}: {warnings}");
    }
    let error = rig.sidecar.try_call("hooks/test", json!({ "hook": draft(""), "input": "{\n\"a\": 1 \"b\": 2}" }));
    assert!(error.unwrap_err()["message"].as_str().unwrap().starts_with("the input: a comma is missing on line 2"));
}
