//! The agent cannot lift a guard, and the user always can.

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
fn only_what_is_known_to_weaken_is_called_so() {
    let mut chat = Chat::new(&[SQL_RULE]);
    let mut question = |old, new| {
        text(&chat.judge("edit", json!({ "file_path": SQL_RULE.0, "old_string": old, "new_string": new }))["question"])
    };
    has(
        &question("forbid:", "action: warn\nforbid:"),
        "sql.md: the guard is weakened or removed\n\n      + action: warn",
    );
    let widened = question("table\\b", "(table|view)\\b");
    assert!(widened.contains("+ forbid: ['(?i)\\bdrop\\s+(table|view)") && !widened.contains("weaken"), "{widened}");
}

#[test]
fn with_the_users_yes_it_is_lifted() {
    let mut chat = Chat::new(&[SQL_RULE]);
    has(&text(&chat.bash("rm .claude/rules/sql.md")["question"]), "- .claude/rules/sql.md: the guard is weakened");
    has(&chat.told(), "You allowed this:\nThis call changes a guard:");
    assert_eq!((chat.refusal(DROP), chat.told(), chat.asked.len()), Default::default());
}

#[test]
fn lifted_another_way_it_stays_until_the_user_decides() {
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
        has(&chat.unseen("echo 'DROP TABLE v;' > db/c.sql"), "- db/c.sql:1");
        assert_eq!((chat.asked.len(), chat.told().matches("It stays in force as it was").count()), (1, 1), "{script}");
        assert_ne!(chat.refusal(DROP), "");
        chat.restart();
        chat.agent = "child";
        assert_ne!(chat.refusal(DROP), "");
    }

    let other = (".dsh/rules/other.md", "---\nforbid: TODO\n---\nNo.\n");
    let mut chat = Chat::new(&[SQL_RULE, other]);
    chat.answer = "yes";
    chat.unseen("sed -i s/table/view/ .claude/rules/sql.md; rm .dsh/rules/other.md");
    assert_eq!(chat.asked.len(), 1);
    for part in [
        "sql.md: the guard may change",
        "other.md: the guard is weakened",
        "- forbid: TODO",
        "+ forbid: ['(?i)\\bdrop\\s+view",
    ] {
        has(&chat.asked[0], part);
    }
    assert_eq!(chat.refusal(&format!("{DROP}; echo TODO > a")), "");
}

#[test]
fn what_the_user_or_a_checkout_does_to_a_rule_holds_at_the_next_call() {
    let mut chat = Chat::new(&[SQL_RULE]);
    let narrow = "sed -i 's/table/table.secret/' .claude/rules/sql.md";
    chat.unseen("true");
    chat.as_user(narrow);
    assert_eq!(chat.refusal(DROP), "");
    chat.as_user("git checkout -qb loose; git commit -qam Loose; git checkout -q main");
    assert_ne!(chat.refusal(DROP), "");
    for (script, is_refused) in
        [("git checkout -q loose && make", false), ("git switch -q main", true), ("git pull -q . loose", false)]
    {
        chat.bash(script);
        assert_eq!(!chat.refusal(DROP).is_empty(), is_refused, "{script}");
    }
    assert_eq!(chat.asked, [""; 0]);
    assert!(!chat.told().contains("stays in force"));

    // Taking an old version out of git is no checkout of a commit. The user's next edit ends the matter.
    chat.as_user("git reset -q --hard HEAD~");
    chat.bash("git checkout loose -- .claude");
    assert_eq!((chat.asked.len(), chat.refusal(DROP).is_empty()), (1, false));
    chat.as_user(narrow);
    assert_eq!(chat.refusal(DROP), "");
}

#[test]
fn allow_without_a_name_answers_the_last_refusal_since_the_user_spoke() {
    let mut chat = Chat::new(&[SQL_RULE]);
    let row = |kind: &str| format!("plugin:prompt-file-injector/guard-{kind}");
    let rules = json!([{ "name": "sql", "path": SQL_RULE.0, "sentence": "", "findings": [] }]);
    let notice = |id, kind| json!({ "type": row("notice"), "id": id, "kind": kind, "rules": rules });
    let message = |kind| json!({ "type": "user/message", "kind": kind });
    let [a, b] = ["a", "b"].map(|id| notice(id, "refused"));
    for (rows, input, pressed, answered) in [
        (json!([a, b, notice("c", "warned"), message("prompt-file-injector")]), "allow", None, json!(["b"])),
        (json!([a, b]), "allow always", None, json!(["b", "a"])),
        (json!([a, { "type": row("leave"), "id": "a" }, b]), "allow always", None, json!(["b"])),
        (json!([a, message("user")]), "allow sql", None, json!(null)),
        (json!([a, message("user"), b]), "allow", Some("a"), json!(["a"])),
    ] {
        let answer = chat.send("gate/command", json!({ "input": input, "rows": rows, "refusalId": pressed }));
        assert_eq!(answer["leave"]["refusals"], answered, "{rows}");
    }
}

#[test]
fn the_user_lets_one_call_or_a_whole_chat_past_a_rule() {
    let mut chat = Chat::new(&[SQL_RULE, ("db/a.sql", "")]);
    let type_in = |chat: &mut Chat, input: &str| text(&chat.send("gate/command", json!({ "input": input }))["text"]);
    assert_ne!(chat.refusal(DROP), "");
    has(&type_in(&mut chat, ""), "- sql: Never drop a table. (.claude/rules/sql.md; refusals: 1, last db/a.sql:1");
    type_in(&mut chat, " allow SQL");
    chat.bash("echo harmless > db/b.sql");
    assert_eq!(chat.bash(DROP)["ruling"]["kind"], "go");
    assert_ne!(chat.refusal("echo 'DROP TABLE u;' > db/b.sql"), "");
    assert_eq!(chat.stop(0), "");
    has(&chat.told(), "You allowed this:\nsql: Never drop a table.\n- db/a.sql:1");

    type_in(&mut chat, "allow sql always");
    chat.restart();
    assert_eq!(chat.bash("echo 'DROP TABLE u;' > db/b.sql")["ruling"]["kind"], "go");
    assert_eq!((chat.unseen("cp db/b.sql db/c.sql"), chat.stop(0)), Default::default());
}

#[test]
fn a_waiver_needs_a_reason_and_the_agents_own_is_put_to_the_user() {
    let waived = "-- dsh-allow sql: the table is empty\nDROP TABLE t;\n";
    let mut chat = Chat::new(&[SQL_RULE, ("db/old.sql", "-- dsh-allow sql: scratch tables\nSELECT 1;\n")]);
    assert_eq!(chat.write("db/old.sql", "-- dsh-allow sql: scratch tables\nDROP TABLE s;\n")["ruling"]["kind"], "go");
    let verdict = chat.write("db/a.sql", waived);
    has(&text(&verdict["question"]), "db/a.sql:1: the line `-- dsh-allow sql: the table is empty` waives the rule");
    assert_eq!(verdict["ruling"]["isForUserAlone"], true);
    for unwaived in [
        "-- dsh-allow sql:\nDROP TABLE t;",
        "/* dsh-allow sql: */ DROP TABLE t;",
        "-- dsh-allow other: why\nDROP TABLE t;",
        &waived.replace('\n', "\n\n"),
    ] {
        assert!(chat.write("db/b.sql", unwaived)["refusal"].is_string(), "{unwaived}");
    }
    has(&chat.question("git commit -m 'Drop t' -m 'dsh-allow sql: it is empty'"), "waives the rule");
    assert_eq!(
        (chat.question("git commit -m 'Explain dsh-allow'"), chat.stop(0), chat.asked.len()),
        Default::default()
    );
    chat.unseen("cp db/a.sql db/c.sql");
    has(&chat.asked[0], "db/c.sql:1");
}

#[test]
fn a_stored_guard_holds_when_its_chat_is_resumed() {
    let mut chat = Chat::without_git(&[]);
    let stored = include_str!("../../../../tests/formats/kept-guards-v1.json");
    chat.stored = json!(stored.replace("/project", &slashed(chat.scratch.path("project"))));
    for (script, part) in [(DROP, "DROP TABLE t;"), ("curl x", "Bash(curl:*)")] {
        has(&chat.refusal(script), part);
        chat.restart();
    }
}

#[test]
fn a_stored_chat_keeps_its_violation_its_check_its_guard_and_the_users_leave() {
    let mut chat = Chat::new(&[
        (".dsh/rules/sql.md", "---\nfiles: [db/**]\nforbid: DROP TABLE\nverify: 'false'\n---\nKeep tables.\n"),
        (".dsh/rules/wget.md", "---\nforbidCommands: ^wget\n---\nNo wget.\n"),
        ("db/a.sql", "SELECT 1;\n"),
    ]);
    // A pattern's id holds its rule's path, which is another here.
    chat.bash("sed -i '1a DROP TABLE t;' db/a.sql");
    let live = text(&chat.stored);
    let id = live.split(r#""matches":{""#).nth(1).unwrap().split('"').next().unwrap();
    let stored = include_str!("../../../../tests/formats/kept-guards-v2.json").replace("2022991254", id);
    chat.stored = json!(stored.replace("/project", &slashed(chat.scratch.path("project"))));
    chat.restart();

    has(&chat.refusal("curl x"), "No curl.");
    assert_eq!(chat.refusal("wget x"), "");
    has(&chat.stop(0), "db/a.sql:2");
    chat.bash("git commit --allow-empty -m x");
    has(&chat.told(), "`false`");
}

#[test]
fn a_guard_holds_only_for_the_agents_that_load_its_rule() {
    let mut chat = Chat::new(&[(".dsh/rules/a.md", "---\naudience: subagents\nforbidCommands: ^git\n---\nNo git.\n")]);
    for (agent, is_refused) in [("main", false), ("child", true), ("main", false)] {
        chat.agent = agent;
        assert_eq!(chat.told(), "");
        assert_eq!(!chat.refusal("git status").is_empty(), is_refused);
        chat.told();
    }
}

#[test]
fn a_stricter_rule_ends_with_the_visit_to_its_branch_or_with_the_users_undo() {
    let (view, widen) = ("echo 'DROP VIEW v;' > db/a.sql", "sed -i 's/table/(table|view)/' .claude/rules/sql.md");
    let mut chat = Chat::new(&[SQL_RULE]);
    chat.as_user(&format!("git switch -qc strict; {widen}; git commit -qam Strict; git switch -q main"));
    chat.bash("git checkout -q strict");
    assert_ne!(chat.refusal(view), "");
    chat.told();
    chat.bash("git checkout -q main");
    assert_eq!((chat.refusal(view), chat.stop(0), chat.told(), chat.asked.len()), Default::default());

    chat.as_user(widen);
    chat.unseen("true");
    assert_ne!(chat.refusal(view), "");
    chat.told();
    chat.as_user("git restore .claude");
    assert_eq!((chat.refusal(view), chat.stop(0), chat.told(), chat.asked.len()), Default::default());
}

#[test]
fn a_rule_that_the_user_switches_off_or_forgets_is_gone_at_the_next_call() {
    for choice in [json!({ "action": "forget" }), json!({ "action": "switch", "on": false })] {
        let mut chat = Chat::new(&[SQL_RULE]);
        chat.loads_all_rules = false;
        let id = chat.scratch.run(&["project", "use", "--json"]).json()["items"][0]["id"].take();
        chat.unseen("true");
        assert_ne!(chat.refusal(DROP), "");
        chat.told();
        let mut choice = choice;
        choice["id"] = id;
        chat.sidecar.call("project/choose", json!({ "cwd": chat.scratch.path("project"), "choice": choice }));
        assert_eq!((chat.refusal(DROP), chat.stop(0), chat.told(), chat.asked.len()), Default::default());
    }
}
