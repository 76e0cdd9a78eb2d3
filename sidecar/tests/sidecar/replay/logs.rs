//! Damage, folders and the report. That the walk is true to dsh's real logs is shown in tests/host/replay.test.js.

use crate::support::{Scratch, saved_variants};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

/// Turns of two steps, each reading `a.py`, with a compaction after the second turn.
fn log_lines(disk: &Scratch, turns: u64) -> Vec<String> {
    let mut lines = vec![json!({ "type": "session", "version": 4, "id": "s1", "cwd": disk.path("project") })];
    let text = |kind: &str| json!({ "role": "user", "content": [{ "type": "text", "text": "Some words." }], "source": { "kind": kind } });
    for turn in 1..=turns {
        let mut add = |kind: &str, data: Value, surface: Value| {
            lines.push(json!({ "type": kind, "seq": lines.len() - 1, "data": data, "surfaceOp": surface }));
        };
        add("step/start", json!({ "turn": turn, "step": 1 }), Value::Null);
        add("user/message", text("user"), "append".into());
        add("assistant/message", json!({ "message": text("model") }), "append".into());
        add("tool/call", json!({ "callId": "c", "name": "read", "arguments": r#"{"file_path":"a.py"}"# }), Value::Null);
        add("tool/result", json!({ "message": { "toolCallId": "c", "isError": false } }), "append".into());
        add("step/start", json!({ "turn": turn, "step": 2 }), Value::Null);
        add("assistant/message", json!({ "message": text("model") }), "append".into());
        if turn == 2 {
            add("user/message", text("compact-checkpoint"), json!({ "op": "replace", "startSeq": 1, "endSeq": 13 }));
        }
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn frames(lines: &[String]) -> Vec<u8> {
    lines.iter().flat_map(|line| compress_to_vec(line.as_bytes(), CompressionLevel::Fastest)).collect()
}

fn project() -> Scratch {
    let disk = Scratch::new();
    disk.write("project/py.md", "0123456789");
    disk.write("project/sql.md", "Never.");
    let rule = |path, glob| json!({ "path": path, "mode": "whenNeeded", "when": { "files": [glob] } });
    disk.write(
        "project/needed.json",
        json!({ "entries": [rule("py.md", "*.py"), rule("sql.md", "*.sql"), rule("lost.md", "*")] }).to_string(),
    );
    disk.write("project/round.yml", "entries:\n  - {path: py.md, mode: everyRound}\n");
    disk
}

fn totals(disk: &Scratch, input: &str) -> (Value, String) {
    let report = disk.run(&["replay", input, "--config", "needed.json", "--json"]).json();
    (json!([report["steps"], report["injections"], report["injectedBytes"]]), report["warnings"].to_string())
}

#[test]
fn a_log_gives_the_same_however_it_is_saved() {
    let disk = project();
    let lines = log_lines(&disk, 4);
    let saved = [("plain", lines.concat().into()), ("zstd", frames(&lines))];
    for (variant, bytes) in saved.into_iter().chain(saved_variants(&format!("\n{}", lines.join(" \n")))) {
        disk.write("project/log", bytes);
        assert_eq!(totals(&disk, "log"), (json!([8, 2, 20]), "[]".into()), "{variant}");
    }
}

#[test]
fn a_torn_end_is_reported_and_the_rest_is_used() {
    let disk = project();
    let lines = log_lines(&disk, 4);
    for (bytes, told) in [(lines.concat().into_bytes(), "last line, 30, is torn"), (frames(&lines), "a frame is torn")]
    {
        disk.write("project/log", &bytes[..bytes.len() - 9]);
        let (numbers, warnings) = totals(&disk, "log");
        assert_eq!(numbers, json!([8, 2, 20]));
        assert!(warnings.contains(told), "{warnings}");
    }
}

#[test]
fn a_damaged_frame_costs_only_its_own_lines() {
    let disk = project();
    let lines = log_lines(&disk, 4);
    // The line is the first turn's last answer, which no total depends on.
    let (start, length) = (frames(&lines[..7]).len(), frames(&lines[7..8]).len());
    for offset in [0, 4, 6, 8, length / 2, length - 1] {
        let mut bytes = frames(&lines);
        bytes[start + offset] ^= 0xff;
        disk.write("project/log", bytes);
        let (numbers, warnings) = totals(&disk, "log");
        assert_eq!(numbers, json!([8, 2, 20]), "byte {offset}");
        assert!(warnings.contains("a frame is torn or damaged at line 8"), "byte {offset}: {warnings}");
    }
}

#[test]
fn a_line_of_countless_values_is_passed_over_before_it_is_parsed() {
    let disk = project();
    let mut lines = log_lines(&disk, 4);
    lines.insert(3, format!("{{\"type\":\"x\",\"seq\":0,\"data\":[{}0]}}\n", "0,".repeat(2_000_000)));
    lines.insert(3, format!("{{\"type\":\"x\",\"seq\":0,\"data\":\"\\\"{}\"}}\n", ",".repeat(2_000_001)));
    disk.write("project/log", lines.concat());
    let (numbers, warnings) = totals(&disk, "log");
    assert_eq!(numbers, json!([8, 2, 20]));
    assert!(
        warnings.contains("line 5") && warnings.contains("JSON values") && !warnings.contains("line 4"),
        "{warnings}"
    );
}

#[test]
fn a_folder_gives_its_logs_with_progress_and_names_what_it_passes_over() {
    let disk = project();
    let lines = log_lines(&disk, 1);
    for session in 0..10 {
        disk.write(format!("project/sessions/w/{session}/session.v4.jsonl.zstd"), frames(&lines));
    }
    disk.write("project/sessions/w/0/session.v4.jsonl", lines.concat());
    disk.write("project/sessions/w/0/session.lock", "");
    disk.write("project/sessions/old/session.v3.jsonl", r#"{"type":"session","version":3}"#);
    let (numbers, warnings) = totals(&disk, "sessions");
    assert_eq!(numbers, json!([20, 10, 100]));
    assert!(warnings.contains("session.v3.jsonl: a dsh session log of version 3"), "{warnings}");
    disk.run(&["replay", "sessions", "--config", "round.yml"]).expect(0, &["Replayed 5 of 10 logs"]);
    disk.run(&["replay", "sessions/old", "--config", "round.yml"]).expect(2, &["holds no usable", "version 3"]);
    disk.run(&["replay", "sessions/old/session.v3.jsonl", "--config", "round.yml"]).expect(2, &["version 3"]);
    disk.run(&["replay", "sessions"]).expect(2, &["--config"]);
}

#[test]
fn configs_are_compared_side_by_side() {
    let disk = project();
    disk.write("project/log", log_lines(&disk, 4).concat());
    let mut ran = disk.run(&["replay", "log", "--verbose", "--config", "needed.json", "--config", "round.yml"]);
    ran.stdout = ran.stdout.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    ran.expect(
        0,
        &[
            "turn 1 step 2, turn 3 step 2\n",
            "a.py)",
            "turn 3 step 1, and 1 more up to turn 4",
            "py.md 10 (2) 20 (4)",
            "Files appended 2 4",
            "Context over the 8 steps of s1",
            "█",
            "Never fired under needed.json",
            "sql.md: waits for a file matching *.sql",
            "lost.md: not found",
        ],
    );
}

#[test]
fn a_log_from_elsewhere_is_walked_in_the_folder_that_is_named() {
    let disk = project();
    let here = disk.path("project").to_string_lossy().replace('\\', "\\\\");
    disk.write("project/log", log_lines(&disk, 1).concat().replace(&here, "/gone").replace("a.py", "/gone/a.py"));
    assert!(totals(&disk, "log").1.contains("/gone is gone; --cwd names another"));
    assert_eq!(disk.run(&["replay", "log", "--config", "needed.json", "--cwd", ".", "--json"]).json()["injections"], 1);
}
