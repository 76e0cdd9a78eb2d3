//! The agent cannot lift a guard.

use super::chat::{Chat, SQL_RULE, has, text};
use crate::system::slashed;
use serde_json::json;

const DROP: &str = "echo 'DROP TABLE t;' > db/a.sql";

#[test]
fn a_call_that_would_weaken_a_guard_asks() {
    let mut chat = Chat::new(&[SQL_RULE]);
    let edit = |old, new| ("edit", json!({ "file_path": SQL_RULE.0, "old_string": old, "new_string": new }));
    let bash = |script| ("bash", json!({ "command": script }));
    for ((tool, arguments), asks) in [
        (edit("drop\\s", "xyz\\s"), true),
        (edit("db/**", "none/**"), true),
        (edit("forbid:", "action: warn\nforbid:"), true),
        (edit("forbid: [", "forbid: [TRUNCATE, "), false),
        (edit("Never", "Do not"), false),
        (bash("rm -r .claude"), true),
        (bash("mv .claude/rules/sql.md x.md"), true),
        (bash("sed -i 3d .claude/rules/*.md"), true),
        (bash("echo More. >> .claude/rules/sql.md"), false),
    ] {
        assert_eq!(chat.judge(tool, arguments.clone())["question"].is_string(), asks, "{arguments}");
    }
}

#[test]
fn with_the_users_yes_it_is_lifted() {
    let mut chat = Chat::new(&[SQL_RULE]);
    has(&text(&chat.bash("rm .claude/rules/sql.md")["question"]), "weaken the guard in:\n- .claude/rules/sql.md");
    chat.step();
    assert_eq!((chat.refusal(DROP), chat.told()), Default::default());
}

#[test]
fn lifted_another_way_it_stays_and_the_user_is_told_once() {
    for script in [
        "rm -r .claude",
        "sed -i '2i action: warn' .claude/rules/sql.md",
        "sed -i /forbid/d .claude/rules/sql.md",
        "sed -i '2i branches: [none]' .claude/rules/sql.md",
        "mkdir .dsh; echo 'exclude: [sql.md]' > .dsh/injector.yml",
    ] {
        let mut chat = Chat::new(&[SQL_RULE]);
        chat.scratch.run(&["project", "use"]).expect(0, &[]);
        has(&chat.unseen(&format!("{script}; mkdir db; echo 'DROP TABLE u;' > db/b.sql")), "db/b.sql:1");
        chat.step();
        assert_eq!(chat.told().matches("It stays in force as it was for this chat").count(), 1, "{script}");
        assert_ne!(chat.refusal(DROP), "");
        has(&chat.unseen("echo 'DROP TABLE v;' > db/c.sql"), "Mend them before you finish:\n- db/c.sql:1");
        chat.agent = "child";
        chat.step();
        assert_ne!(chat.refusal(DROP), "");
    }
}

#[test]
fn a_stored_guard_holds_when_its_chat_is_resumed() {
    let mut chat = Chat::without_git(&[]);
    let stored = include_str!("../../../../tests/formats/kept-guards-v1.json");
    let mut context = chat.context();
    context["guards"] = json!(stored.replace("/project", &slashed(chat.scratch.path("project"))));
    let step = chat.sidecar.call("guard/step", json!({ "context": context }));
    context["guards"] = step["kept"].clone();
    for (script, part) in [(DROP, "DROP TABLE t;"), ("curl x", "Bash(curl:*)")] {
        let call = json!({ "context": context, "tool": "bash", "arguments": { "command": script } });
        has(&text(&chat.sidecar.call("guard/call", call)["refusal"]), part);
    }
}

#[test]
fn a_guard_holds_only_for_the_agents_that_load_its_rule() {
    let mut chat = Chat::new(&[(".dsh/rules/a.md", "---\naudience: subagents\nforbidCommands: ^git\n---\nNo git.\n")]);
    for (agent, is_refused) in [("main", false), ("child", true), ("main", false)] {
        chat.agent = agent;
        chat.step();
        assert_eq!(chat.told(), "");
        assert_eq!(!chat.refusal("git status").is_empty(), is_refused);
        chat.told();
    }
}
