use crate::{
    inject::chat::{Chat, bodies, entry},
    support::{Ran, Scratch, Sidecar, saved_variants},
};
use serde_json::{Value, json};
use std::fs;

const RECORDING: &str = "../calls.jsonl";

fn recording_sidecar(disk: &Scratch) -> Sidecar {
    Sidecar::start(disk.command().args(["serve", "--record", RECORDING]))
}

fn recorded(disk: &Scratch) -> String {
    fs::read_to_string(disk.path("calls.jsonl")).unwrap()
}

/// Three turns and a read, with an edit and a restart of the sidecar among them.
fn record() -> Chat {
    let mut chat =
        Chat::listing([entry("a.md", "whenNeeded"), entry("lost.md", "system"), entry(".claude/rules", "whenNeeded")]);
    chat.write("a.md", "First text.");
    chat.write("other.md", "Unlisted.");
    chat.write("real.md", "---\npaths: '**/*.py'\n---\nType it.");
    // Making a link takes a special right on Windows, and these tests are not about links.
    if cfg!(windows) {
        chat.write(".claude/rules/py.md", fs::read(chat.disk.path("project/real.md")).unwrap());
    } else {
        chat.disk.link("project/.claude/rules/py.md", "project/real.md");
    }
    chat.sidecar = recording_sidecar(&chat.disk);
    chat.say("one");
    chat.write("a.md", "Second text.");
    chat.say("two");
    chat.sidecar = recording_sidecar(&chat.disk);
    chat.is_held("x.py");
    chat.touch("x.py");
    chat.say("three");
    chat.explain();
    chat
}

#[test]
fn a_recording_replays_without_its_files_and_holds_each_version_once() {
    let chat = record();
    for name in ["a.md", "real.md"] {
        chat.remove(name);
    }
    chat.disk.run(&["replay", RECORDING]).expect(0, &["Calls replayed: 6. Answers that differ: 0."]);
    let text = recorded(&chat.disk);
    assert_eq!(text.matches(r#","text":"Second text."}"#).count(), 1);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(fs::metadata(chat.disk.path("calls.jsonl")).unwrap().permissions().mode() & 0o777, 0o600);
    }
    for (variant, bytes) in saved_variants(&text.replace('\n', "  \n\n")) {
        chat.disk.write("project/saved.jsonl", bytes);
        let report = chat.disk.run(&["replay", "saved.jsonl", "--json"]).json();
        assert_eq!(
            report,
            json!({ "calls": 6, "otherCalls": 0, "asRecorded": [], "differences": [], "warnings": [] }),
            "{variant}"
        );
    }
}

#[test]
fn a_changed_answer_is_shown_as_a_diff() {
    let chat = record();
    chat.disk.write("calls.jsonl", recorded(&chat.disk).replace(r"\nFirst text.\n", r"\nForged.\n"));
    let parts = ["the answer to inject/advance differs", "-  | Forged.", "+  | First text.", "Answers that differ: 1."];
    chat.disk.run(&["replay", RECORDING]).expect(1, &parts);
}

#[test]
fn another_config_is_tried_on_the_recorded_files_and_says_which_are_todays() {
    let chat = record();
    chat.write("a.md", "Today.");
    chat.write("new.yml", "entries: [{path: a.md, mode: everyRound}, {path: other.md, mode: whenNeeded}]");
    let report = chat.disk.run(&["replay", RECORDING, "--config", "new.yml", "--json", "--text"]).json();
    assert_eq!((&report["steps"], &report["injections"]), (&json!(4), &json!(4)));
    let moments = report["sessions"][0]["timeline"].as_array().unwrap();
    let texts: String =
        moments.iter().flat_map(|moment| moment["texts"].as_array().unwrap()).filter_map(Value::as_str).collect();
    assert_eq!(bodies(&texts), ["First text.", "Unlisted.", "Second text.", "Second text."]);
    assert!(report["warnings"].to_string().contains("other.md is not in the recording"), "{report}");
}

#[test]
fn other_features_are_recorded_by_name_and_never_run() {
    let disk = Scratch::new();
    let hook = json!({ "event": "Stop", "matcher": "", "command": "echo s3cret" });
    recording_sidecar(&disk).call("hooks/save", json!({ "hook": hook }));
    fs::remove_file(disk.path("home/.dsh/hooks.json")).unwrap();
    assert_eq!(recorded(&disk).lines().skip(1).collect::<Vec<_>>(), [r#"{"method":"hooks/save"}"#]);
    disk.run(&["replay", RECORDING]).expect(0, &["not run: 1"]);
    assert!(!disk.path("home/.dsh/hooks.json").exists());
}

#[test]
fn a_torn_line_is_reported_and_recording_goes_on_after_it() {
    let mut chat = record();
    let torn =
        r#"{"digest":"DIGEST","text":"Third te"#.replace("DIGEST", &dsh_sidecar::files::text::digest("Third text."));
    chat.disk.write("calls.jsonl", recorded(&chat.disk) + &torn);
    chat.disk.run(&["replay", RECORDING]).expect(0, &["Calls replayed: 6.", "is torn"]);
    chat.write("a.md", "Third text.");
    chat.say("four");
    chat.say("five");
    chat.disk.run(&["replay", RECORDING]).expect(0, &["Calls replayed: 8. Answers that differ: 0.", "is torn"]);
}

#[test]
fn two_sidecars_share_one_recording() {
    let disk = Scratch::new();
    disk.write("project/a.md", "Shared. ".repeat(8000));
    let params = json!({ "config": { "entries": [entry("a.md", "everyRound")] }, "session": { "cwd": disk.path("project") }, "startsTurn": true });
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let mut sidecar = recording_sidecar(&disk);
                (0..20).for_each(|_| drop(sidecar.call("inject/step", params.clone())));
            });
        }
    });
    let report = disk.run(&["replay", RECORDING, "--json"]).json();
    assert_eq!(report, json!({ "calls": 40, "otherCalls": 0, "asRecorded": [], "differences": [], "warnings": [] }));
    assert_eq!(recorded(&disk).matches(r#","text":"Shared."#).count(), 1);
}

#[test]
fn a_file_of_another_kind_or_version_is_refused_by_name_and_left_alone() {
    let disk = Scratch::new();
    let newer = "{\"format\":\"dsh-prompt-file-injector/recording\",\"version\":2}\n";
    for (content, cause) in [("My notes\n", "neither a recording nor"), (newer, "a recording of version 2")] {
        disk.write("calls.jsonl", content);
        disk.run(&["replay", RECORDING]).expect(2, &["calls.jsonl", cause]);
        disk.run(&["serve", "--record", RECORDING]).expect(2, &["calls.jsonl is not a recording of version 1"]);
        let mut under_dsh = Sidecar::start(disk.command().arg("serve").env("DSH_SIDECAR_RECORD", RECORDING));
        assert!(
            under_dsh.call("sidecar/hello", json!({}))["warning"].as_str().unwrap().starts_with("Nothing is recorded")
        );
        assert_eq!(recorded(&disk), content);
    }
    Ran::of(disk.command().args(["serve", "--record", "."])).expect(2, &["not a regular file"]);
    disk.run(&["replay", "lost.jsonl"]).expect(2, &["lost.jsonl: not found"]);
}

#[test]
fn a_recording_of_version_1_still_replays() {
    for (name, paths, calls) in [("recording-v1.jsonl", "unix", 4), ("recording-windows-v1.jsonl", "windows", 1)] {
        let sample = format!("{}/../tests/formats/{name}", env!("CARGO_MANIFEST_DIR"));
        let ran = Scratch::new().run(&["replay", &sample]);
        if paths == std::env::consts::FAMILY {
            ran.expect(0, &[&format!("Calls replayed: {calls}. Answers that differ: 0.")]);
        } else {
            ran.expect(2, &[&format!("recorded with {paths} paths")]);
        }
    }
}

/// The sample has Unix paths, which Windows refuses to replay.
#[cfg(unix)]
#[test]
fn an_old_recording_is_compared_by_its_decisions_and_not_its_wording() {
    let disk = Scratch::new();
    let sample = include_str!("../../../../tests/formats/recording-v1.jsonl");
    for (then, instead, differences) in
        [("Keep the <pfi-system> block in mind.", "Other words.", 0), (r#""action":"sent""#, r#""action":"kept""#, 1)]
    {
        assert!(sample.contains(then), "{then}");
        disk.write("calls.jsonl", sample.replace(then, instead));
        disk.run(&["replay", RECORDING]).expect(differences, &[&format!("Answers that differ: {differences}.")]);
    }
}

#[cfg(unix)]
#[test]
fn a_call_that_cannot_be_run_again_is_shown_as_recorded_and_counted() {
    let disk = Scratch::new();
    let sample = include_str!("../../../../tests/formats/recording-v1.jsonl");
    disk.write("calls.jsonl", sample);
    let parts = ["inject/system, as recorded: ", "Use tabs.", "inject/hold, as recorded: ", "shown as recorded: 2."];
    disk.run(&["replay", RECORDING]).expect(0, &parts);

    // A method that is still there may have lost an ask.
    let sample = include_str!("../../../../tests/formats/recording-guards-v1.jsonl");
    disk.write("calls.jsonl", sample.replace(r#""ask":{"hold":"#, r#""ask":{"gone":"#));
    let report = disk.run(&["replay", RECORDING, "--json"]).json();
    let outdated = report["asRecorded"].as_array().unwrap();
    assert_eq!(outdated.iter().filter(|call| call["method"] == "inject/advance").count(), 2);
    assert_eq!(report["calls"].as_u64().unwrap() + outdated.len() as u64, 20);
    assert_eq!(json!([report["differences"], report["warnings"]]), json!([[], []]));
    disk.write("project/new.yml", "projectRules: true");
    assert_eq!(disk.run(&["replay", RECORDING, "--config", "new.yml", "--json"]).json()["steps"], 5);
}
