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

#[test]
fn a_login_in_an_address_is_sent_as_a_header() {
    let hook = json!({ "type": "http", "url": "http://ann:p%40ss@127.0.0.1:1/a@b?c=d" });
    let request = Rig::new().job_of(&hook, occasion("PreToolUse"))["request"].take();
    assert_eq!(request["url"], "http://127.0.0.1:1/a@b?c=d");
    assert_eq!(request["headers"]["authorization"], "Basic YW5uOnBAc3M=");
}

impl Rig {
    fn stored_trust(&self) -> String {
        let kept = fs::read_dir(self.scratch.path("home/.dsh/projects-trusted")).unwrap();
        let files = kept.map(|file| file.unwrap().path()).chain([self.scratch.path("home/.dsh/projects.json")]);
        files.map(|file| fs::read_to_string(file).unwrap()).collect()
    }
}

#[test]
fn a_secret_in_a_hook_is_neither_stored_nor_told_and_its_trust_works_as_any_other() {
    const SECRET: &str = "q7Zx9Kp2";
    let post = |url: &str| json!({ "type": "http", "url": url });
    for hook in [
        post("http://127.0.0.1:1/check?team=shop&token=q7Zx9Kp2"),
        post("http://127.0.0.1:1/check?t=q7Zx9Kp2"),
        post("http://ann:q7Zx9Kp2@127.0.0.1:1/check"),
        post("http://q7Zx9Kp2@127.0.0.1:1/check"),
        post("http://127.0.0.1:1/check/q7Zx9Kp2W4mB8vN1c5Rt3Yh6"),
        json!({ "type": "http", "url": "http://127.0.0.1:1/check", "headers": { "Authorization": "Token q7Zx9Kp2" } }),
        json!({ "command": "true 127.0.0.1:1/check -H \"Authorization: Bearer q7Zx9Kp2\"" }),
    ] {
        let mut rig = Rig::new();
        // This matcher looks random too, and must be stored as it is.
        let group = json!({ "matcher": "Bash|mcp__k3J9x2Lq8Zr5Tn7Wb4Vc", "hooks": [hook] });
        let file = json!({ "hooks": { "PreToolUse": [group] } }).to_string();
        rig.scratch.write("project/.claude/settings.json", &file);
        rig.choose(&["trust"]);
        let stored = rig.stored_trust();
        assert!(!stored.contains(SECRET) && stored.matches("k3J9x2Lq8Zr5Tn7Wb4Vc").count() > 2, "{stored}");
        let plan = rig.plan_in("project", occasion("PreToolUse"));
        assert_eq!(counts_of(&plan), [1, 0, 0], "{hook}");
        let job = &plan["jobs"][0];
        assert!(!format!("{} {}", job["activity"], job["hook"]["label"]).contains(SECRET), "{job}");

        for changed in [file.replace(SECRET, "m4Hd6Fs1"), "{}".into()] {
            rig.scratch.write("project/.claude/settings.json", changed);
            let plan = rig.plan_in("project", occasion("PreToolUse"));
            assert_eq!(counts_of(&plan), [0, 1, 1], "{hook}");
            let told = plan["findings"].to_string();
            assert!(told.contains("127.0.0.1:1/check") && !told.contains(SECRET) && !told.contains("m4Hd"), "{told}");
        }
    }
}

#[test]
fn trust_that_was_stored_with_its_secret_still_counts() {
    let mut rig = Rig::new();
    let hooks = json!({ "PreToolUse": [{ "hooks": [{ "command": "true --token q7Zx9Kp2" }] }] });
    rig.scratch.write("project/.claude/settings.json", json!({ "hooks": hooks }).to_string());
    rig.choose(&["trust"]);
    let stored = fs::read_to_string(rig.scratch.path("home/.dsh/projects.json")).unwrap();
    let fingerprint = format!("[secret {:.6}]", dsh_sidecar::files::text::digest("q7Zx9Kp2"));
    assert!(stored.contains(&fingerprint), "{stored}");
    rig.scratch.write("home/.dsh/projects.json", stored.replace(&fingerprint, "q7Zx9Kp2"));
    assert_eq!(rig.counts(), [1, 0, 0]);
    rig.choose(&["trust"]);
    assert!(!rig.stored_trust().contains("q7Zx9Kp2"));
}

#[test]
fn a_secret_in_a_servers_address_or_arguments_is_not_stored_either() {
    let rig = Rig::new();
    let servers = json!({
        "remote": { "url": "http://ann:hunter22@127.0.0.1:1/mcp?key=q7Zx9Kp2&team=shop" },
        "local": { "command": "true", "args": ["--api-key", "swordfish", "--mode", "careful"] },
    });
    rig.scratch.write("project/.mcp.json", json!({ "mcpServers": servers }).to_string());
    rig.choose(&["trust"]);
    let stored = rig.stored_trust();
    let found = ["hunter22", "q7Zx9Kp2", "swordfish", "team=shop", "careful"].map(|word| stored.contains(word));
    assert_eq!(found, [false, false, false, true, true], "{stored}");
}
