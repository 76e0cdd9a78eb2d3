//! The state that `inject/advance` carries from step to step. tests/shim/session.test.js drives the shim itself.

use super::chat::{Chat, NOTHING, bodies};
use serde_json::{Value, json};
use std::ops::{Deref, DerefMut};

/// A chat in the middle of its first turn, whose texts have paths from the project.
pub struct Session(Chat);

impl Deref for Session {
    type Target = Chat;

    fn deref(&self) -> &Chat {
        &self.0
    }
}

impl DerefMut for Session {
    fn deref_mut(&mut self) -> &mut Chat {
        &mut self.0
    }
}

pub fn shell(command: &str) -> Value {
    json!({ "tool": "bash", "arguments": { "command": command } })
}

pub fn write(path: &str, content: &str) -> Value {
    json!({ "tool": "write", "arguments": { "file_path": path, "content": content } })
}

impl Session {
    /// With `projectRules`, and these files in the project.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let chat = Chat::with_project_rules();
        files.iter().for_each(|(path, text)| chat.write(path, text));
        let mut session = Self(chat);
        session.turn = 1;
        session
    }

    /// All that the next step adds.
    pub fn step(&mut self, prompts: &[&str]) -> String {
        let text = self.0.step(prompts, &[]);
        self.disk.without_project(&text)
    }

    /// The step after a call that succeeded.
    pub fn after(&mut self, call: Value) -> String {
        let text = self.0.step(&[], &[call]);
        self.disk.without_project(&text)
    }

    /// The step after a call that must be held.
    #[track_caller]
    pub fn after_held(&mut self, mut call: Value) -> String {
        assert!(self.would_hold(&call), "{call} is not held");
        call["held"] = true.into();
        self.after(call)
    }
}

const SQL_RULE: (&str, &str) = (".claude/rules/sql.md", "---\npaths: '**/*.sql'\n---\nsql");

#[test]
fn spellings_of_one_file_share_a_count_of_holds_for_the_turn() {
    let mut session = Session::new(&[SQL_RULE]);
    for path in ["a.sql", "./a.sql"] {
        session.after_held(write(path, "x"));
        session.compact();
    }
    assert!(!session.would_hold(&write("db/../a.sql", "x")), "it never loops");
    assert!(session.would_hold(&write("b.sql", "x")));
    session.push(json!({ "type": "turn", "turn": 2 }));
    assert!(session.would_hold(&write("a.sql", "x")));
}

#[test]
fn the_state_does_not_grow_with_the_session() {
    let mut session = Session::new(&[]);
    let mut size_after = |edits: std::ops::Range<u32>| {
        for edit in edits {
            session.disk.write("project/.claude/rules/a.md", format!("version {edit}"));
            session.turn += 1;
            assert_eq!(bodies(&session.after(write(&format!("{edit}.txt"), "x"))).len(), 1);
        }
        session.state.to_string().len()
    };
    assert_eq!(size_after(0..20), size_after(20..80));
}

#[test]
fn a_ticket_stands_for_the_config_and_the_history_but_not_for_the_files() {
    let mut session = Session::new(&[(".claude/rules/a.md", "one")]);
    assert_eq!((bodies(&session.step(&[])).len(), session.step(&[]).len()), (1, 0));
    let mut short = session.request(json!({ "step": { "turn": 1 } }));
    (short["ticket"], short["config"], short["history"]) = (session.state["ticket"].clone(), Value::Null, Value::Null);

    let unchanged = session.sidecar.call("inject/advance", short.clone());
    assert_eq!(Vec::from_iter(unchanged.as_object().unwrap().keys()), ["progress", "ticket"]);
    session.disk.write("project/.claude/rules/a.md", "two");
    let edited = session.sidecar.call("inject/advance", short.clone());
    assert_eq!(bodies(edited["messages"][0]["parts"][0]["text"].as_str().unwrap()), ["two"]);
    assert_eq!(session.disk.serve().try_call("inject/advance", short).unwrap_err()["data"]["code"], "stale");
}

#[test]
fn a_broken_guard_brings_its_rule_once() {
    let mut session = Session::new(&[(".cursor/rules/drop.mdc", "---\nalwaysApply: false\n---\nNever drop.")]);
    let broken = json!({ "type": "ruleBroken", "rule": session.disk.path("project/.cursor/rules/drop.mdc") });
    assert_eq!(bodies(&session.step(&[])), NOTHING);
    for expected in [&["Never drop."][..], &[]] {
        session.push(broken.clone());
        assert_eq!(bodies(&session.step(&[])), expected);
    }
    assert_eq!(session.step(&[]), "", "it is not withdrawn");
}

#[test]
fn changed_files_fire_their_rules_and_are_named_if_the_rule_came_too_late() {
    let mut session = Session::new(&[SQL_RULE]);
    let paths = ["a.sql", "db/b.sql", "c.txt"].map(|path| session.disk.path("project").join(path));
    session.push(json!({ "type": "filesChanged", "paths": paths }));
    let text = session.step(&[]);
    assert_eq!(bodies(&text), ["sql"]);
    assert!(text.contains("Already changed") && text.contains(": a.sql, db/b.sql. "), "{text}");
    session.push(json!({ "type": "filesChanged", "paths": paths }));
    assert_eq!(session.step(&[]), "");

    session.compact();
    session.push(json!({ "type": "filesChanged", "paths": paths, "isUncertain": true }));
    let text = session.step(&[]);
    assert_eq!((bodies(&text), text.contains("Already changed")), (vec!["sql"], false));
}
