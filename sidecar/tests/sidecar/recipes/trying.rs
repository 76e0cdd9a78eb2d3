//! `rule try`.

use super::verdict;
use crate::{
    commit_support::Project,
    support::{Ran, Scratch},
};
use serde_json::json;
use std::fs::{self, File};

fn guarded() -> Project {
    Project::new(&[
        (".dsh/rules/sql.md", "---\nfiles: [db/**]\nforbid: DROP\nverify: touch verified\n---\nKeep the data.\n"),
        (".claude/rules/deploy.md", "---\nforbidCommands: ^deploy\naction: ask\n---\nAsk first.\n"),
        (".dsh/rules/sleep.md", "---\nforbidCommands: ^sleep\naction: warn\n---\nWait on state.\n"),
        ("web/.dsh/rules/npm.md", "---\nforbidCommands: ^npm\n---\nNot here.\n"),
        (".claude/settings.json", r#"{ "permissions": { "deny": ["Bash(deploy prod)"] } }"#),
        ("db/old.sql", "DROP a;\n"),
    ])
}

#[test]
fn a_call_gets_the_gates_verdict_and_nothing_changes() {
    let project = guarded();
    let scratch = &project.scratch;
    scratch.run(&["project", "trust"]).expect(0, &[]);
    let state = || (project.work_tree(), fs::read_dir(scratch.path("home/.dsh")).unwrap().count());
    let before = state();
    for (flags, expected) in [
        (&["--command", "touch made && git commit -am Fix"][..], "allow"),
        (&["--command", "sleep 1"], "warn"),
        (&["--command", "deploy test"], "ask"),
        (&["--command", "deploy prod"], "refuse"),
        (&["--command", "echo DROP > db/new.sql"], "refuse"),
        (&["--command", "npm test"], "allow"),
        (&["--command", "npm test", "--cwd", "web"], "refuse"),
        (&["--command", "rm .dsh/rules/sql.md"], "ask"),
        (&["--file", "db/new.sql", "--text", "-- DROP b;"], "refuse"),
        (&["--file", "new.sql", "--text", "DROP b;", "--cwd", "db"], "refuse"),
        (&["--file", "new.sql", "--text", "DROP b;"], "allow"),
        (&["--file", "db/old.sql", "--text", "SELECT 1;\nDROP a;\n"], "allow"),
    ] {
        assert_eq!(verdict(scratch, flags), expected, "{flags:?}");
    }
    assert!(state() == before);
}

#[test]
fn the_answer_names_the_rule_and_says_when_it_does_not_hold_yet() {
    let project = guarded();
    let scratch = &project.scratch;
    let from_stdin = |more: &[&str]| {
        let text = File::open(scratch.write("text", "SELECT 1;\nDROP b;\n")).unwrap();
        let mut command = scratch.command();
        let output = command.args(["rule", "try", "--file", "db/b.sql", "--text", "-"]).args(more).stdin(text).output();
        let output = output.unwrap();
        Ran {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: "".into(),
        }
    };
    from_stdin(&[]).expect(1, &["would be refused", "Keep the data.", "b.sql:2", "dsh-sidecar project use"]);
    assert_eq!(from_stdin(&["--json"]).json()["inUse"], false);
    scratch.run(&["project", "use"]).expect(0, &[]);
    assert!(!from_stdin(&[]).stdout.contains("project use"));
    let answer = from_stdin(&["--json"]).json();
    assert_eq!((&answer["rules"], &answer["inUse"]), (&json!(["sql"]), &json!(true)));
    let answer = scratch.run(&["rule", "try", "--json", "--command", "deploy test"]).json();
    assert_eq!(answer["rules"], json!(["deploy"]));
}

#[test]
fn a_denial_is_a_guard_also_before_the_project_is_used() {
    let denial = r#"{ "permissions": { "deny": ["Read(vault/**)"] } }"#;
    for (path, text) in [(".cursorignore", "vault/\n"), (".claude/settings.json", denial)] {
        let scratch = Scratch::new();
        scratch.write(format!("project/{path}"), text);
        for (status, guards) in [("unused", 0), ("active", 1)] {
            scratch.run(&["rule", "try", "--command", "cat vault/key"]).expect(1, &["would be refused", path]);
            scratch.run(&["rule", "try", "--command", "cat notes"]).expect(0, &["It would run.\n"]);
            let list = scratch.run(&["rule", "list", "--json"]).json();
            assert_eq!([&list["rules"][0]["status"], &list["totals"]["guards"]], [&json!(status), &json!(guards)]);
            scratch.run(&["project", "use"]).expect(0, &[]);
        }
    }
}

#[test]
fn unusable_input_is_told_apart_from_a_refusal() {
    let scratch = Scratch::new();
    scratch.run(&["rule", "try", "--command", "ls"]).expect(0, &["no guards"]);
    for flags in ["", "--file a", "--text a", "--command a --text b", "--command a --file b", "--command a --cwd no"] {
        Ran::of(scratch.command().args(["rule", "try"]).args(flags.split_whitespace())).expect(2, &[]);
    }
    scratch.write("project/.dsh/rules/bad.md", "---\nforbidCommands: '(a'\n---\nText.\n");
    scratch.run(&["rule", "try", "--command", "ls"]).expect(1, &["asked", "bad.md"]);
}
