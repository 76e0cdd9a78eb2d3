//! Calls that overlap one another, a question, a check or the end of their turn.

use super::chat::{Chat, LOCK_RULE, SQL_RULE, has, text};
use serde_json::{Value, json};

const DROP: &str = "echo 'DROP TABLE t;' >> db/a.sql";

fn chat() -> Chat {
    Chat::new(&[SQL_RULE, LOCK_RULE, ("db/a.sql", ""), ("vendor/a", "A")])
}

/// Lets a call of `agent` begin, and gives what ends it.
fn begin(chat: &mut Chat, agent: &'static str, tool: &str, arguments: Value) -> Value {
    chat.agent = agent;
    let ticket = json!({ "ticket": chat.judge(tool, arguments)["passage"]["ticket"] });
    chat.send("gate/start", ticket.clone());
    ticket
}

fn make(chat: &mut Chat, agent: &'static str) -> Value {
    begin(chat, agent, "bash", json!({ "command": "make" }))
}

#[test]
fn a_file_that_a_terminal_or_a_job_once_named_may_be_the_users_again() {
    for (tool, arguments, value) in [
        ("terminal_send", json!({ "sessionId": "t", "text": "echo >> db/a.sql" }), json!({})),
        ("bash", json!({ "command": "echo >> db/a.sql && npm run dev" }), json!({ "kind": "promoted" })),
    ] {
        let mut chat = chat();
        let mut ending = begin(&mut chat, "main", tool, arguments);
        ending["result"] = json!({ "value": value });
        chat.has_jobs = true;
        chat.send("gate/after", ending);
        chat.as_user(DROP);
        let told = chat.stop(0);
        has(&told, "Mend only what your own command wrote");
        assert!(!told.contains("Remove or rewrite"), "{told}");

        assert_eq!(chat.stop(1), "");
        chat.as_user(&format!("echo B > vendor/a; rm {}", SQL_RULE.0));
        assert_eq!((chat.refusal(DROP), chat.stop(0), chat.asked.len()), Default::default());
    }
}

#[test]
fn a_yes_accepts_only_what_its_question_showed() {
    let mut chat = chat();
    let mut ending = make(&mut chat, "main");
    chat.as_user(&format!("rm {}", SQL_RULE.0));
    ending["guards"] = chat.context();
    let answer = chat.sidecar.call("gate/after", ending);
    assert!(!text(&answer["question"]["text"]).contains("vendor"));
    chat.take_update(&answer);

    make(&mut chat, "child");
    chat.as_user(&format!("rm {}", LOCK_RULE.0));
    chat.agent = "main";
    chat.send("gate/answer", json!({ "topic": answer["question"]["topic"], "answer": "yes" }));
    assert_eq!(chat.refusal(DROP), "");
    has(&chat.refusal("rm vendor/a"), "read-only");
    has(&chat.asked[0], "vendor.md");
}

#[test]
fn a_new_guard_that_one_call_finds_leaves_the_other_calls_baseline() {
    let mut chat = chat();
    chat.as_user("git worktree add -q ../other");
    let ending = make(&mut chat, "main");
    chat.agent = "child";
    chat.bash("cat ../other/db/a.sql");
    chat.as_user(DROP);
    chat.agent = "main";
    chat.send("gate/after", ending);
    has(&chat.step(), "db/a.sql:1");
    assert_eq!(chat.told(), "");
}

#[test]
fn the_main_agent_hears_of_what_either_of_two_subagents_may_have_written() {
    let mut chat = chat();
    let endings = ["one", "two"].map(|agent| (agent, make(&mut chat, agent)));
    chat.as_user(DROP);
    for (agent, ending) in endings {
        chat.agent = agent;
        chat.send("gate/after", ending);
        assert_eq!((chat.step(), chat.stop(0)), Default::default());
    }
    chat.agent = "main";
    has(&chat.stop(0), "db/a.sql:1");
}

#[test]
fn a_check_that_passes_says_nothing_of_a_file_that_changed_while_it_ran() {
    let mut chat = Chat::new(&[(".dsh/rules/lint.md", "---\nfiles: ['*.py']\nverify: '! grep bad {files}'\n---\n")]);
    chat.scratch.run(&["project", "trust"]).expect(0, &[]);
    chat.write("a.py", "good");
    let mut passed = chat.send("gate/stop", json!({}))["runs"][0].take();
    chat.agent = "child";
    chat.write("b.py", "bad");
    chat.agent = "main";
    passed["exitCode"] = json!(0);
    chat.send("gate/stop", json!({ "outcomes": [passed] }));
    has(&chat.refusal("git commit -am x"), "failed with exit code 1");
}
