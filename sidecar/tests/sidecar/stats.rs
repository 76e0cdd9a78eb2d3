//! The sums and the report. That they agree with what a real dsh sent is shown in tests/host/replay.test.js.

use crate::support::Scratch;
use dsh_sidecar::tokens::estimate;
use serde_json::{Value, json};

/// A session log that is written one event at a time.
pub struct Log {
    pub lines: Vec<Value>,
}

impl Log {
    pub fn new(disk: &Scratch, cwd: &str) -> Self {
        Self { lines: vec![json!({ "type": "session", "version": 4, "id": "s", "cwd": disk.path(cwd) })] }
    }

    pub fn add(&mut self, kind: &str, data: Value, surface: Value) -> usize {
        let seq = self.lines.len() - 1;
        self.lines.push(json!({ "type": kind, "seq": seq, "time": 0, "data": data, "surfaceOp": surface }));
        seq
    }

    pub fn deliver(&mut self, frame: &str, path: &str, text: &str, trigger: Value) -> usize {
        let files = json!([{ "path": path, "action": "sent", "turn": 1, "trigger": trigger }]);
        let source = json!({ "kind": "prompt-file-injector", "frame": frame, "files": files });
        let content = json!([{ "type": "text", "text": format!("<pfi-update>\n{}</pfi-update>", framed(path, text)) }]);
        self.add("user/message", json!({ "content": content, "source": source }), "append".into())
    }

    pub fn requests(&mut self, count: usize) -> usize {
        let usage = json!({ "inputTokens": 10, "cacheReadTokens": 90, "outputTokens": 5 });
        (0..count).map(|_| self.add("assistant/message", json!({ "usage": usage }), "append".into())).last().unwrap()
    }

    pub fn save(&self, disk: &Scratch, name: &str) {
        let text: String = self.lines.iter().map(|line| format!("{line}\n")).collect();
        disk.write(format!("home/.dsh/sessions/any/{name}/session.v4.jsonl"), text);
    }
}

fn framed(path: &str, text: &str) -> String {
    format!("<pfi-file path=\"{path}\">\n{text}\n</pfi-file>\n")
}

pub fn absolute(disk: &Scratch, path: &str) -> String {
    disk.path("project").join(path).to_string_lossy().into_owned()
}

#[test]
fn a_copy_counts_for_each_request_until_a_compaction_and_a_fork_counts_only_its_own() {
    let disk = Scratch::new();
    let rule = absolute(&disk, "sql.md");
    let mut log = Log::new(&disk, "project");
    log.requests(1);
    let first = log.deliver("whenNeeded", &rule, "Never drop a table.", json!({ "kind": "always" }));
    let last = log.requests(3);
    let summary = json!({ "source": { "kind": "compact-checkpoint" } });
    log.add("user/message", summary, json!({ "op": "replace", "startSeq": first, "endSeq": last }));
    log.requests(2);
    log.deliver("whenNeeded", &rule, "Never drop a table.", json!({ "kind": "always" }));
    log.requests(1);
    log.save(&disk, "parent");
    log.add("session/end-seed", json!({ "inherited": true }), Value::Null);
    log.requests(2);
    log.save(&disk, "fork");
    Log::new(&disk, "project").save(&disk, "blank");
    let mut elsewhere = Log::new(&disk, "other");
    elsewhere.requests(5);
    elsewhere.save(&disk, "elsewhere");

    let stats = disk.run(&["stats", "--json"]).json();
    assert_eq!([&stats["sessions"], &stats["requests"]], [2, 9]);
    assert_eq!(stats["provider"], json!({ "inputTokens": 90, "cacheReadTokens": 810, "outputTokens": 45 }));
    let row = &stats["rules"][0];
    assert_eq!(json!([row["path"], row["sessions"], row["deliveries"]]), json!(["sql.md", 2, 2]));
    assert_eq!(row["carriedTokens"], estimate(&framed(&rule, "Never drop a table.")) * (3 + 1 + 2));
}

#[test]
fn the_report_ranks_the_rules_and_names_remedies() {
    let disk = Scratch::new();
    disk.write("project/.claude/rules/idle.md", "---\npaths: [\"docs/**\"]\n---\nKeep it short.");
    disk.run(&["project", "use"]).expect(0, &[]);
    let mut log = Log::new(&disk, "project");
    let guide = "## Part\nSome words about it.\n".repeat(300);
    log.deliver("whenNeeded", "guide.md", &guide, json!({ "kind": "always" }));
    log.deliver("whenNeeded", "team.md", &"word ".repeat(400), json!({ "kind": "always" }));
    for _ in 0..2 {
        log.deliver("everyRound", "status.md", &"word ".repeat(400), json!({ "kind": "always" }));
        log.requests(1);
    }
    for file in ["db/a.sql", "db/b.sql"] {
        let arguments = json!({ "file_path": file, "content": "" }).to_string();
        log.add("tool/call", json!({ "callId": file, "name": "write", "arguments": arguments }), Value::Null);
        let error = json!({ "code": dsh_sidecar::inject::session::HELD_CODE });
        log.add(
            "tool/result",
            json!({ "message": { "toolCallId": file, "isError": true }, "error": error }),
            "append".into(),
        );
    }
    log.deliver("whenNeeded", "sql.md", "Never.", json!({ "kind": "path", "value": absolute(&disk, "db/a.sql") }));
    log.requests(1);
    log.save(&disk, "one");
    disk.write("home/.dsh/sessions/any/old/session.v3.jsonl", r#"{"type":"session","version":3}"#);

    let ran = disk.run(&["stats"]);
    ran.expect(0, &[]);
    insta::assert_snapshot!(ran.stdout.replace(&*disk.root.to_string_lossy(), "ROOT").replace('\\', "/"));
}

#[test]
fn a_project_without_sessions_says_so() {
    Scratch::new().run(&["stats"]).expect(0, &["no session of"]);
}

#[test]
fn what_came_of_a_guard_is_counted_from_its_rows() {
    let disk = Scratch::new();
    let rule = absolute(&disk, "sql.md");
    let mut log = Log::new(&disk, "project");
    log.requests(1);
    let error = json!({ "code": "GUARD_REFUSED", "reason": rule });
    log.add("tool/result", json!({ "message": { "isError": true }, "error": error }), "append".into());
    log.save(&disk, "without-rows");
    for kind in ["refused", "continued", "continued", "continued", "mended", "rejected", "allowed"] {
        let row = json!({ "version": 1, "kind": kind, "rules": [{ "path": rule }] });
        log.add("plugin:prompt-file-injector/guard-notice", row, Value::Null);
    }
    for is_always in [false, true, true] {
        let leave = json!({ "version": 1, "names": ["sql"], "isAlways": is_always });
        log.add("plugin:prompt-file-injector/guard-leave", leave, Value::Null);
    }
    log.save(&disk, "with-rows");

    let row = &disk.run(&["stats", "--json"]).json()["rules"][0];
    assert_eq!(["callsRefused", "continuations", "rejections", "waivers"].map(|key| &row[key]), [2, 3, 1, 2]);
    disk.run(&["stats"]).expect(0, &["sent back 3, rejected 1, waived 2"]);
}
