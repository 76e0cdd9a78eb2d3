//! Samples of tests/formats that were taken from whole runs. The others are opened beside their feature's tests.

use crate::support::Scratch;
use serde_json::json;

#[test]
fn a_plan_that_hooks_and_the_user_have_changed_opens() {
    let (disk, session) = (Scratch::new(), "session-git-commit-1");
    let stored = format!("home/.dsh/commit-agent/plans/{}/plan.json", dsh_sidecar::files::text::digest(session));
    disk.write(stored, include_str!("../../../tests/formats/commit-plan-hooks-v1.json"));
    let mut sidecar = disk.serve();
    let mut plan = |revision| {
        sidecar.call("commit/plan", json!({ "session": session, "revision": revision, "config": {} }))["plan"].take()
    };
    let (first, last) = (plan(1), plan(3));
    assert_eq!(json!([first["stoppedByFormatter"], first["commits"][0]["message"]]), json!([true, "JIRA-1 a"]));
    assert_eq!(json!([last["state"], last["commits"][0]["message"]]), json!(["rejected", "Better"]));
}

#[test]
fn a_log_with_a_refusal_and_the_guards_messages_is_counted() {
    let disk = Scratch::new();
    let root = json!(disk.path("project")).to_string();
    let log = include_str!("../../../tests/formats/session-guards-v1.jsonl");
    disk.write("home/.dsh/sessions/a/b/session.v4.jsonl", log.replace("\"/tmp/sample/project\"", &root));
    let stats = disk.run(&["stats", "--json"]).json();
    let rules = stats["rules"].as_array().unwrap();
    let sql = rules.iter().find(|rule| rule["path"].as_str().unwrap().ends_with("sql.md")).unwrap();
    assert_eq!(json!([stats["requests"], rules.len(), sql["deliveries"], sql["callsRefused"]]), json!([5, 2, 1, 1]));
}

/// A recording replays only on a system with its kind of paths.
#[cfg(unix)]
#[test]
fn the_guards_of_an_old_recording_are_shown_as_recorded() {
    let disk = Scratch::new();
    disk.write("calls.jsonl", include_str!("../../../tests/formats/recording-guards-v1.jsonl"));
    disk.run(&["replay", "../calls.jsonl"])
        .expect(0, &["guard/call, as recorded", "It will be refused every time.", "Answers that differ: 0."]);
}

#[test]
fn a_plan_that_a_refusing_formatter_stopped_opens() {
    let (disk, session) = (Scratch::new(), "session-git-commit-1");
    let stored = format!("home/.dsh/commit-agent/plans/{}/plan.json", dsh_sidecar::files::text::digest(session));
    disk.write(stored, include_str!("../../../tests/formats/commit-plan-refused-v1.json"));
    let plan = disk.serve().call("commit/plan", json!({ "session": session, "config": {} }))["plan"].take();
    assert_eq!(json!([plan["stoppedByFormatter"], plan["nextStep"]]), json!([true, "continue"]));
}

#[test]
fn a_plan_that_kept_a_hooks_file_out_opens() {
    let (disk, session) = (Scratch::new(), "session-git-commit-1");
    let stored = format!("home/.dsh/commit-agent/plans/{}/plan.json", dsh_sidecar::files::text::digest(session));
    disk.write(stored, include_str!("../../../tests/formats/commit-plan-kept-out-v1.json"));
    let plan = disk.serve().call("commit/plan", json!({ "session": session, "config": {} }))["plan"].take();
    assert_eq!(json!([plan["state"], plan["keptOut"]]), json!(["completed", [".env"]]));
}
