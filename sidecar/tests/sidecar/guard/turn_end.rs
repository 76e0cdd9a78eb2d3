//! When a turn may end.

use super::chat::{Chat, SQL_RULE, has, text};
use serde_json::json;

const DROP: &str = "mkdir -p db; echo 'DROP TABLE t;' >> db/a.sql";
/// It names its file, and does not show the text.
const HIDDEN_DROP: &str = "mkdir -p db; echo ';t ELBAT PORD' | rev >> db/a.sql";

#[test]
fn after_three_tries_the_user_is_told_and_the_next_turn_is_free() {
    let mut chat = Chat::new(&[SQL_RULE]);
    chat.bash(HIDDEN_DROP);
    has(&chat.step(), "Mend them before you finish:\nsql: Never drop a table.\n- db/a.sql:1");
    for continuations in 0..3 {
        has(&chat.stop(continuations), "Remove or rewrite that line.");
        chat.write("notes", &continuations.to_string());
    }
    assert_eq!(
        chat.told().matches("The agent was sent back by sql:\nsql: Never drop a table.\n- db/a.sql:1").count(),
        3
    );
    assert_eq!(chat.stop(3), "");
    has(&chat.told(), "changes that break your rules. Nothing was reverted:\nsql: Never drop a table.\n- db/a.sql:1");
    assert_eq!(chat.as_user("cat db/a.sql"), "DROP TABLE t;\n");
    assert_eq!((chat.stop(0), chat.told()), Default::default());
}

#[test]
fn an_agent_that_changes_nothing_is_not_sent_back_again_unasked() {
    for (answer, goes_on) in [("no", true), ("yes", false), ("none", false)] {
        let mut chat = Chat::new(&[SQL_RULE]);
        chat.answer = answer;
        chat.bash(HIDDEN_DROP);
        assert_eq!((chat.stop(0).is_empty(), chat.asked.len()), (false, 0));
        assert_eq!((chat.stop(1).contains("db/a.sql:1"), chat.asked.len()), (goes_on, 1));
        has(&chat.asked[0], "changed nothing. This is still open:\nsql: Never drop a table.");
        assert_eq!(chat.told().matches("Nothing was reverted").count(), usize::from(!goes_on));
    }
}

#[test]
fn stop_reports_what_is_left_and_the_next_turn_does_not_get_it() {
    let mut chat = Chat::new(&[SQL_RULE]);
    chat.bash(HIDDEN_DROP);
    chat.send("gate/stop", json!({ "isStopped": true }));
    has(&chat.told(), "Nothing was reverted:\nsql: Never drop a table.\n- db/a.sql:1");
    assert_eq!((chat.stop(0), chat.told()), Default::default());
}

#[test]
fn the_main_agent_answers_for_a_subagent_that_was_stopped() {
    let mut chat = Chat::new(&[SQL_RULE]);
    chat.agent = "child";
    chat.bash(HIDDEN_DROP);
    has(&chat.step(), "db/a.sql:1");
    chat.agent = "main";
    assert_eq!(chat.unseen("true"), "");
    has(&chat.stop(0), "db/a.sql:1");
}

#[test]
fn a_warning_or_an_approved_change_never_continues_the_turn() {
    let with_action =
        |action: &str| Chat::new(&[(SQL_RULE.0, &SQL_RULE.1.replace("forbid", &format!("action: {action}\nforbid")))]);
    let mut chat = with_action("warn");
    chat.bash(DROP);
    assert_eq!(chat.step().matches("It is only a warning").count(), 1);
    has(&chat.unseen(DROP), "It is only a warning:\nsql: Never drop a table.\n- db/a.sql:2");
    assert_eq!(chat.stop(0), "");
    assert_eq!(chat.told().matches("a rule that only warns").count(), 2);

    let mut chat = with_action("ask");
    has(&text(&chat.bash(DROP)["question"]), "A rule asks for the user's approval");
    assert_eq!((chat.step(), chat.stop(0), chat.asked.len()), Default::default());
    chat.answer = "yes";
    assert_eq!((chat.unseen(DROP), chat.stop(0)), Default::default());
    has(&chat.asked[0], "db/a.sql:2");
    chat.answer = "no";
    chat.unseen(DROP);
    has(&chat.stop(0), "db/a.sql:3");
}

#[test]
fn verify_runs_before_a_commit_or_a_push_when_its_files_have_changed() {
    let rule =
        (".dsh/rules/lint.md", "---\nfiles: ['*.py']\nverify: echo >> ../runs; ! grep bad {files}\n---\nLint.\n");
    let mut chat = Chat::new(&[rule]);
    chat.scratch.run(&["project", "trust"]).expect(0, &[]);
    assert_eq!(chat.refusal("git commit -m x"), "");
    chat.write("a.py", "bad");
    assert_eq!(chat.refusal("git add -A; git log"), "");
    has(&chat.refusal("git add -A && git commit -m x"), "It must pass before you commit or finish.\nbad");
    chat.stop(3);
    chat.restart();
    assert_eq!(chat.stop(0), "");
    has(&chat.refusal("git push"), "failed with exit code 1");
    chat.write("a.py", "good");
    assert_eq!((chat.refusal("git commit -am x"), chat.refusal("git push"), chat.stop(0)), Default::default());
    assert_eq!(chat.as_user("cat ../runs").len(), 4);
    // No check can run between a program and a commit in one call, so the push is what waits.
    chat.unseen("echo bad > a.py && git add -A && git commit -qm Generate");
    has(&chat.refusal("git push"), "failed with exit code 1");
}

#[test]
fn verify_needs_trust_gets_each_file_as_one_argument_and_runs_until_it_passes() {
    let rule = (".dsh/rules/lint.md", "---\nfiles: ['*.py']\nverify: sh lint.sh \"{files}\"\n---\nLint.\n");
    let lint = ("lint.sh", "printf '<%s>' \"$@\" >> ../runs; echo >> ../runs; ! grep -l bad \"$@\"");
    let mut chat = Chat::new(&[rule, lint, ("gone.py", "")]);
    chat.write("a.py", "bad");
    assert_eq!(chat.stop(0), "");
    has(&chat.told(), "The check `sh lint.sh \"{files}\"` of .dsh/rules/lint.md was not run: you have not trusted it");

    chat.scratch.run(&["project", "trust"]).expect(0, &[]);
    chat.write("a.txt", "bad");
    assert_eq!(chat.stop(0), "");
    chat.write("-it's $(a) b.py", "bad");
    chat.bash("rm gone.py");
    has(&chat.stop(0), "failed with exit code 1. It must pass before you commit or finish.\n./-it's $(a) b.py");
    chat.write("-it's $(a) b.py", "good");
    assert_eq!((chat.stop(1), chat.stop(2)), Default::default());
    has(&chat.told(), "of .dsh/rules/lint.md passed.");
    assert_eq!(chat.as_user("cat ../runs"), "<./-it's $(a) b.py>\n".repeat(2));

    chat.write("b.py", "bad");
    assert_eq!(chat.stop(3), "");
    has(&chat.told(), "failed with exit code 1.\nb.py");

    chat.write("lint.sh", "touch ../lifted");
    chat.write("c.py", "bad");
    assert_eq!(chat.stop(0), "");
    has(&chat.told(), "it has changed since you trusted it");
    assert!(!chat.scratch.path("lifted").exists());
}
