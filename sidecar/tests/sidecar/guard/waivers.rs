//! What `check` makes of waivers, and that a live chat does the same.

use super::chat::{Chat, LOCK_RULE, SQL_RULE, has, text};

fn on_a_branch() -> Chat {
    let old = "-- dsh-allow sql: stale\nSELECT 1;\n-- dsh-allow sql: scratch\nSELECT 2;\n";
    let chat = Chat::new(&[SQL_RULE, LOCK_RULE, ("db/old.sql", old), ("vendor/x", "1\n"), ("vendor/y", "1\n")]);
    chat.as_user("git switch -qc work");
    chat
}

fn findings(chat: &Chat) -> Vec<String> {
    let report = chat.scratch.run(&["check", "--since", "main", "--format", "json"]).json();
    let brief =
        |found: &serde_json::Value| format!("{}:{} {}", text(&found["path"]), found["line"], text(&found["code"]));
    report["findings"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn check_lists_the_waivers_in_changed_lines_and_warns_of_idle_ones() {
    let chat = on_a_branch();
    chat.as_user(
        "sed -i 's/SELECT 2/DROP TABLE s/' db/old.sql; echo 'DROP TABLE t; -- dsh-allow SQL: empty' > db/a.sql",
    );
    assert_eq!(findings(&chat), ["db/a.sql:1 waived", "db/old.sql:3 waived"]);
    for format in ["text", "json", "sarif", "github"] {
        let ran = chat.scratch.run(&["check", "--strict", "--since", "main", "--format", format]);
        ran.expect(0, &["this line waives the rule sql: `empty`"]);
    }

    let idle = "-- dsh-allow sql: far\n\nDROP TABLE u; -- dsh-allow sq: typo\n-- Write `dsh-allow NAME: reason`.\n";
    chat.scratch.write("project/db/a.sql", idle);
    chat.as_user("git restore db/old.sql; echo 'dsh-allow sql: an example' > notes.md");
    assert_eq!(findings(&chat), ["db/a.sql:1 unused-waiver", "db/a.sql:3 forbidden-line", "db/a.sql:3 unused-waiver"]);
}

#[test]
fn a_commit_message_waives_one_rule_for_that_commit_alone() {
    let chat = on_a_branch();
    let commit = |script: &str, message: &str| {
        chat.as_user(&format!("{script}; git add -A; git commit -qm Work -m '{message}'"))
    };
    commit("echo 'DROP TABLE a;' > db/a.sql; rm vendor/x", "dsh-allow sql: it is empty\ndsh-allow vendor: unused");
    assert_eq!(findings(&chat), ["db/a.sql:1 waived", "vendor/x:1 waived"]);
    chat.scratch.run(&["check", "--strict", "--since", "main"]).expect(0, &["waives the rule sql: `it is empty`"]);

    // CI checks the merge of the branch into a default branch that has moved on.
    commit("git mv db/a.sql db/b.sql; git commit -qm Move; git switch -q main; echo 2 > vendor/y", "Update");
    chat.as_user("git switch -qc merged && git merge -q --no-edit work");
    assert_eq!(findings(&chat), ["db/a.sql:1 waived", "vendor/x:1 waived"]);

    commit("echo 'DROP TABLE b;' >> db/b.sql", "dsh-allow sql:");
    commit("echo 3 > vendor/y", "dsh-allow sql: the wrong rule");
    let expected = [
        ".claude/rules/sql.md:1 unused-waiver",
        "db/a.sql:1 waived",
        "db/b.sql:2 forbidden-line",
        "vendor/x:1 waived",
        "vendor/y:1 read-only",
    ];
    assert_eq!(findings(&chat), expected);
}

#[test]
fn a_live_chat_honours_the_commit_message_that_the_user_approved() {
    let mut chat = on_a_branch();
    chat.unseen("echo 'DROP TABLE a;' > db/a.sql; git add -A; git commit -qm First; echo 'DROP TABLE b;' >> db/a.sql");
    has(&text(&chat.bash("git commit -qam Drop -m 'dsh-allow sql: b is empty'")["question"]), "waives the rule");
    chat.told();
    chat.stop(3);
    let left = chat.told();
    assert!(left.contains("db/a.sql:1") && !left.contains("db/a.sql:2"), "{left}");
    assert_eq!(findings(&chat), ["db/a.sql:1 forbidden-line", "db/a.sql:1 waived"]);
}

#[test]
fn a_waiver_holds_where_a_formatter_moves_it() {
    let rule = (".dsh/rules/log.md", "---\nforbid: 'console\\.log'\n---\nUse the logger.\n");
    let wrapped = "console.log(\n  \"a\",\n  f(b),\n); // dsh-allow log: the output\n";
    for (text, found) in [
        (wrapped.to_owned(), &["a.js:4 waived"][..]),
        (format!("console.log(\n  c,\n);\n{wrapped}"), &["a.js:1 forbidden-line", "a.js:7 waived"]),
    ] {
        let mut chat = Chat::new(&[rule, ("a.js", "console.log('a', f(b)) // dsh-allow log: the output\n")]);
        chat.scratch.write("new", text);
        assert_eq!(chat.unseen("cp ../new a.js").matches("(rule").count(), found.len() - 1);
        assert_eq!((findings(&chat), chat.asked.len()), (found.iter().map(|one| one.to_string()).collect(), 0));
    }
}

#[test]
fn a_waiver_moves_with_its_block_unasked_but_a_copy_is_put_to_the_user() {
    let block = "BEGIN;\n-- dsh-allow sql: scratch\nDROP TABLE t;\n";
    for deletes_original in [true, false] {
        let mut chat = Chat::new(&[SQL_RULE, ("db/a.sql", block)]);
        assert_eq!(chat.write("db/b.sql", block)["ruling"]["kind"], "go");
        if deletes_original {
            chat.write("db/a.sql", "");
        }
        assert_eq!(chat.asked.len(), 0);
        chat.stop(0);
        assert_eq!(chat.asked.len(), usize::from(!deletes_original));
    }
}

#[test]
fn a_waiver_in_a_message_file_is_put_to_the_user() {
    let mut chat = on_a_branch();
    chat.as_user("echo 'dsh-allow sql: fine' > ../waiving; echo Plain > ../plain");
    for script in ["git commit -a -F ../waiving", "echo 'dsh-allow sql: fine' > ../m; git commit --file=../m"] {
        has(&chat.question(script), "waives the rule");
    }
    assert_eq!(chat.question("git commit -F ../plain"), "");
}
