//! A project's hook that dsh's sandbox has refused a write. A host test has the sandbox itself.

use super::*;

const SETTINGS: &str = "project/.claude/settings.json";
const REFUSED: &str = "guard.sh: line 2: /home/me/log: Read-only file system";

fn trusted(event: &str, hook: Value) -> Rig {
    let rig = Rig::new();
    rig.scratch.write(SETTINGS, json!({ "hooks": { event: [{ "hooks": [hook] }] } }).to_string());
    rig.choose(&["trust"]);
    rig
}

fn denied(code: i32, stdout: &str, stderr: &str) -> Value {
    let ending = json!({ "kind": "exited", "code": code });
    json!({ "ending": ending, "stdout": stdout, "stderr": stderr, "truncated": false, "denied": true })
}

#[test]
fn it_is_neither_a_yes_nor_a_no_but_a_hooks_own_refusal_is_a_no() {
    let mut rig = trusted("PreToolUse", json!({ "command": "./guard.sh" }));
    let job = rig.plan_in("project", occasion("PreToolUse"))["jobs"][0].take();
    for (outcome, asks, refuses) in [
        (denied(1, "", REFUSED), true, false),
        (denied(2, "", "error: no cache\n  Caused by: Permission denied (os error 13)"), true, false),
        (denied(1, "", "PermissionError: [Errno 1] Operation not permitted: '/Users/me/log'"), true, false),
        (denied(2, "", "Permission denied: no rm -rf here"), false, true),
        (denied(2, "", "BLOCKED: Permission denied for rm -rf /srv"), false, true),
        (denied(2, "", "[guard] Permission denied"), false, true),
        (denied(1, "", "touch: cannot touch 'log': Permission denied"), true, false),
        (denied(1, "", "g.sh: line 2: /home/my logs/a: Operation not permitted"), true, false),
        (denied(1, "", "rsync: /home/me/a: Permission denied (13)"), true, false),
        (denied(1, "", "zsh: permission denied: /home/me/a"), true, false),
        (denied(1, "", "Error: EACCES: permission denied, open '/a'"), true, false),
        (denied(1, r#"{"decision": "block"}"#, REFUSED), false, true),
    ] {
        let question = rig.sidecar.call("hooks/question", json!({ "hook": job["hook"], "outcome": outcome }));
        let verdict = rig.verdict_after(&job, "PreToolUse", outcome.clone());
        let seen = (question["question"].is_object(), has_failed_check(&verdict), verdict["objection"].is_object());
        assert_eq!(seen, (asks, asks, refuses), "{outcome}");
    }
    let not_executable = denied(126, "", "bash: ./guard.sh: Permission denied");
    let question = rig.sidecar.call("hooks/question", json!({ "hook": job["hook"], "outcome": not_executable }));
    assert_eq!(question["question"], Value::Null);
}

#[test]
fn what_may_have_been_a_refusal_still_stops_a_call_a_prompt_or_the_end_of_a_turn() {
    for (event, objection) in [("PreToolUse", json!("ask")), ("UserPromptSubmit", json!("deny")), ("Stop", Value::Null)]
    {
        let mut rig = trusted(event, json!({ "command": "./guard.sh", "onFailure": "allow" }));
        let job = rig.plan_in("project", occasion(event))["jobs"][0].take();
        let verdict = rig.verdict_after(&job, event, denied(2, "", REFUSED));
        let works_on = verdict["context"].as_str().is_some_and(|feedback| feedback.contains(REFUSED));
        assert_eq!((&verdict["objection"]["kind"], works_on), (&objection, event == "Stop"), "{event}");
        assert!(notices(&verdict).contains("sandbox refused it a write"), "{verdict}");
    }
}

#[test]
fn the_choice_to_leave_it_is_stored_with_the_trust_and_ends_with_that_version() {
    let mut rig = trusted("PreToolUse", json!({ "command": "bash guard.sh" }));
    let (cwd, sample) =
        (rig.scratch.path("project"), include_str!("../../../../tests/formats/projects-outside-sandbox-v1.json"));
    let job = |rig: &mut Rig| rig.plan_in("project", occasion("PreToolUse"))["jobs"][0].take();
    let choice = json!({ "action": "leaveSandbox", "digest": job(&mut rig)["hook"]["trustDigest"] });
    rig.sidecar.call("project/choose", json!({ "cwd": cwd, "choice": choice }));
    rig.choose(&["trust"]);
    let outside = job(&mut rig);
    assert!(outside["sandboxCommand"].is_null() && outside["hook"]["mayApprove"] == false, "{outside}");
    rig.scratch.run(&["project", "--json"]).expect(0, &["\"outsideSandbox\": true"]);

    rig.scratch.write("home/.dsh/projects.json", sample.replace("\"/srv/shop\"", &json!(cwd).to_string()));
    assert_eq!(job(&mut rig), outside);
    rig.scratch.write("project/guard.sh", "true");
    rig.choose(&["trust"]);
    assert!(job(&mut rig)["sandboxCommand"].is_string());
}
