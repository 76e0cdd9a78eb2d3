//! Hooks of the types `prompt`, `agent`, `http` and `mcp_tool`. The shim makes their requests; a host test has that.

use super::*;

impl Rig {
    fn job_of(&mut self, hook: &Value, occasion: Value) -> Value {
        let event = occasion["event"].as_str().unwrap().to_owned();
        let params = self.set(&event, json!({ "hooks": [hook] })).params(occasion);
        self.sidecar.call("hooks/plan", params)["jobs"][0].take()
    }

    fn verdict_on(&mut self, hook: &Value, event: &str, code: i32, text: &str) -> Value {
        let job = self.job_of(hook, occasion(event));
        let outcome = json!({ "ending": { "kind": "exited", "code": code }, "stdout": text, "stderr": "" });
        self.verdict_after(&job, event, outcome)
    }

    pub(super) fn verdict_after(&mut self, job: &Value, event: &str, mut outcome: Value) -> Value {
        outcome["truncated"] = json!(false);
        let mut params = self.params(occasion(event));
        params["finished"] = json!([{ "hook": job["hook"], "outcome": outcome, "startedAt": 0, "durationMs": 0 }]);
        self.sidecar.call("hooks/verdict", params)["verdict"].take()
    }
}

/// Whether it refuses, ends the turn, and makes the call ask.
fn effects(verdict: &Value) -> [bool; 3] {
    [verdict["objection"]["kind"] == "deny", verdict["halt"].is_string(), has_failed_check(verdict)]
}

#[test]
fn a_models_judgement_is_read_however_it_is_wrapped_and_anything_else_asks() {
    let mut rig = Rig::new();
    let prompt = json!({ "type": "prompt", "prompt": "Safe?" });
    let lenient = json!({ "type": "prompt", "prompt": "Safe?", "continueOnBlock": true });
    let agent = json!({ "type": "agent", "prompt": "Safe?" });
    let no = r#"{"ok": false, "reason": "no {rm}"}"#;
    for (hook, text, expected) in [
        (&prompt, r#"{"ok": true, "reason": "fine"}"#, [false, false, false]),
        (&prompt, no, [true, true, false]),
        (&lenient, no, [true, false, false]),
        (&agent, no, [true, false, false]),
        (&agent, &format!("The call has {{\"ok\": true}} in it.\n```json\n{no}\n```"), [true, false, false]),
        (&lenient, r#"{"decision": "block"}"#, [true, false, false]),
        (&prompt, "Looks fine to me.", [false, false, true]),
        (&prompt, r#"{"ok": "false"}"#, [false, false, true]),
        (&prompt, "", [false, false, true]),
    ] {
        assert_eq!(effects(&rig.verdict_on(hook, "PreToolUse", 0, text)), expected, "{hook} {text}");
    }
    assert!(rig.verdict_on(&prompt, "Stop", 0, no)["context"].as_str().unwrap().contains("no {rm}"));
    let hopeless = rig.verdict_on(&prompt, "Stop", 0, r#"{"ok": false, "impossible": true, "reason": "no network"}"#);
    assert_eq!((&hopeless["context"], notices(&hopeless).as_str()), (&Value::Null, "no network"));
}

#[test]
fn a_prompt_gets_the_event_and_a_judge_starts_no_other() {
    let mut rig = Rig::new();
    for (written, start, end) in [("Is $ARGUMENTS safe?", "Is {", "} safe?"), ("Safe?", "Safe?\n\nARGUMENTS: {", "}")] {
        let job = rig.job_of(&json!({ "type": "prompt", "prompt": written }), occasion("PreToolUse"));
        let prompt = job["request"]["prompt"].as_str().unwrap();
        assert!(prompt.starts_with(start) && prompt.ends_with(end) && prompt.contains(r#""command":"ls""#), "{prompt}");
    }
    let hooks = json!([{ "type": "agent", "prompt": "Safe?" }, { "command": "true" }]);
    let mut params = rig.set("PreToolUse", json!({ "hooks": hooks })).params(occasion("PreToolUse"));
    for (is_judge, count) in [(false, 2), (true, 1)] {
        params["session"]["isJudge"] = json!(is_judge);
        assert_eq!(rig.sidecar.call("hooks/plan", params.clone())["jobs"].as_array().unwrap().len(), count);
    }
}

#[test]
fn an_http_hook_sends_only_the_variables_that_it_lists_and_an_error_status_asks() {
    let mut rig = Rig::new();
    rig.sidecar = Sidecar::start(rig.scratch.command().arg("serve").env("LISTED", "a\r\nb").env("OTHER", "secret"));
    let headers = json!({ "X-Key": "$LISTED ${LISTED} <$OTHER>" });
    let hook =
        json!({ "type": "http", "url": "http://127.0.0.1:1/", "headers": headers, "allowedEnvVars": ["LISTED"] });
    let sent = json!({ "content-type": "application/json", "x-key": "ab ab <>" });
    assert_eq!(rig.job_of(&hook, occasion("PreToolUse"))["request"]["headers"], sent);

    let block = r#"{"decision": "block"}"#;
    for (code, text, expected) in
        [(0, block, [true, false, false]), (0, "OK", [false; 3]), (500, block, [false, false, true])]
    {
        assert_eq!(effects(&rig.verdict_on(&hook, "PreToolUse", code, text)), expected, "{code} {text}");
    }
    assert_eq!(rig.verdict_on(&hook, "UserPromptSubmit", 0, "OK")["context"], Value::Null);
}

#[test]
fn a_projects_http_hook_waits_for_trust_and_its_review_names_the_address() {
    let mut rig = Rig::new();
    let file = |url: &str| {
        let hook = json!({ "type": "http", "url": url, "allowedEnvVars": ["TEAM_TOKEN"] });
        json!({ "hooks": { "PreToolUse": [{ "hooks": [hook] }] } }).to_string()
    };
    rig.scratch.write("project/.claude/settings.json", file("http://127.0.0.1:1/a"));
    rig.choose(&["use"]);
    assert_eq!(rig.counts(), [0, 1, 0]);
    rig.scratch.run(&["project"]).expect(0, &["sends what the agent does to http://127.0.0.1:1/a", "your TEAM_TOKEN"]);
    rig.choose(&["trust"]);
    assert_eq!(rig.counts(), [1, 0, 0]);
    rig.scratch.write("project/.claude/settings.json", file("http://127.0.0.1:1/b"));
    assert_eq!(rig.counts(), [0, 1, 1]);
}

#[test]
fn an_mcp_tools_input_is_filled_from_the_event() {
    let input = json!({ "text": "is ${tool_input.command}", "more": ["${tool_input}", "${none}", 1] });
    let hook = json!({ "type": "mcp_tool", "server": "plugin:kit:my.db", "tool": "check", "input": input });
    let filled = json!({ "text": "is ls", "more": [r#"{"command":"ls"}"#, "", 1] });
    let request = json!({ "kind": "tool", "name": "mcp__my-db__check", "input": filled });
    assert_eq!(Rig::new().job_of(&hook, occasion("PreToolUse"))["request"], request);
}
