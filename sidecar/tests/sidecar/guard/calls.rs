//! What is refused before it runs.

use super::chat::{Chat, LOCK_RULE, SQL_RULE, has, text};
use crate::support::saved_variants;
use serde_json::json;

const COMMAND_RULE: (&str, &str) = (
    ".cursor/rules/git.mdc",
    "---\nalwaysApply: false\nforbidCommands: '^git push.*(--force|-f)\\b'\n---\nNo force.\n",
);

#[test]
fn a_refusal_names_the_line_the_pattern_and_the_rule() {
    let mut chat = Chat::new(&[SQL_RULE, LOCK_RULE, COMMAND_RULE, ("vendor/a.js", "a\n")]);
    let script = "printf 'a\\ndrop  table t;\\n' > db/a.sql; rm vendor/a.js; touch vendor/b.js; git push -f";
    insta::assert_snapshot!(chat.refusal(script), @r"
    Refused by the user's rules, so none of this call was run:
    sql: Never drop a table.
    - db/a.sql:2: the line `drop  table t;` matches the forbidden pattern `(?i)\bdrop\s+table\b` (rule .claude/rules/sql.md)

    git: No force.
    - the command `git push -f` matches the forbidden pattern `^git push.*(--force|-f)\b` (rule .cursor/rules/git.mdc)

    vendor: Leave it.
    - vendor/a.js: the file is read-only (rule .dsh/rules/vendor.md)
    - vendor/b.js: no file may be made in this read-only place (rule .dsh/rules/vendor.md)
    It will be refused every time, unless the user allows it. Follow the rule, or tell the user why you cannot.
    ");
    has(&chat.told(), "git, sql, vendor refused a call of bash:\nsql: Never drop a table.\n- db/a.sql:2");
}

#[test]
fn only_added_lines_count_also_when_an_edit_assembles_them() {
    let mut chat = Chat::new(&[SQL_RULE, ("db/a.sql", "DROP TABLE old;\r\nDROP INDEX i;\r\nDROP VIEW v;\r\n")]);
    let edit = |old, new| ("edit", json!({ "file_path": "db/a.sql", "old_string": old, "new_string": new }));
    let write = |path, content| ("write", json!({ "file_path": path, "content": content }));
    let insert = json!({ "command": "insert", "path": "db/a.sql", "insert_line": 1, "new_str": "DROP TABLE b;" });
    let replace_all =
        json!({ "file_path": "db/a.sql", "old_string": "DROP", "new_string": "DROP TABLE", "replace_all": true });
    for ((tool, arguments), is_refused) in [
        (edit("INDEX", "TABLE"), true),
        (edit("i;\r\nDROP VIEW", "i;\nDROP TABLE"), true),
        (edit("INDEX i", "INDEX j"), false),
        (edit("absent", "DROP TABLE x;"), false),
        (("edit", replace_all), true),
        (("str_replace_editor", insert), true),
        (write("db/a.sql", "-- moved and indented\n  DROP TABLE old;\n"), false),
        (write("db/a.sql", "DROP TABLE old;\nDROP TABLE old;\n"), true),
        (write("db/new/b.sql", "DROP TABLE old;"), true),
        (write("web/../db/b.sql", "DROP TABLE t;"), true),
        (write("db/b.sql", "\0DROP TABLE binary;"), false),
        (write("notes.md", "DROP TABLE t;"), false),
    ] {
        assert_eq!(chat.judge(tool, arguments.clone())["refusal"].is_string(), is_refused, "{arguments}");
    }
}

#[test]
fn plain_shell_writes_and_commands_are_judged() {
    let files = [("db/old.sql", "DROP TABLE old;\n"), ("drafts/x.sql", "DROP TABLE x;\n"), ("vendor/lib/a.js", "a\n")];
    let mut chat = Chat::new(&[&[SQL_RULE, LOCK_RULE, COMMAND_RULE], &files[..]].concat());
    for script in [
        "cd db && echo 'DROP TABLE t;' | tee -a a.sql",
        "cat > db/a.sql <<E\nDROP TABLE t;\nE",
        "printf 'DROP ' > db/a.sql; echo 'TABLE t;' >> db/a.sql",
        "echo 'DROP TABLE t;' > t.txt && mv t.txt db/a.sql",
        "cp drafts/*.sql db/",
        "cp -r drafts db",
        "cp db/old.sql db/copy.sql",
        "sed -i s/a/b/ vendor/*/*.js",
        "rm -rf vendor",
        "mv vendor/lib elsewhere",
        "sudo env X=1 bash -c '(/usr/bin/git -C . push --force)'",
    ] {
        assert_ne!(chat.refusal(script), "", "{script}");
    }
    for script in [
        "mv db/old.sql db/renamed.sql",
        "echo 'SELECT 1;' >> db/old.sql; grep 'DROP TABLE' db/*.sql > found.txt",
        "cp vendor/lib/a.js mine.js; touch vendor/lib/a.js; rm -f vendor/absent.js",
        "git commit -m 'git push --force'; git push",
    ] {
        assert_eq!(chat.refusal(script), "", "{script}");
    }
}

#[test]
fn a_write_through_a_link_is_judged() {
    let mut chat = Chat::new(&[SQL_RULE, ("db/old.sql", "")]);
    chat.scratch.link("project/shortcut", "project/db");
    assert_ne!(chat.refusal("echo 'DROP TABLE t;' > shortcut/a.sql"), "");
}

#[test]
fn a_nested_rule_guards_its_own_folder_and_a_worktree_has_the_projects_guards() {
    let nested = ("web/.dsh/rules/a.md", "---\nforbid: console\nforbidCommands: ^npm\n---\nUse pnpm.\n");
    let mut chat = Chat::new(&[SQL_RULE, nested, (".gitignore", ".worktrees\n")]);
    chat.as_user("git worktree add -q .worktrees/x");
    assert_eq!(chat.refusal("echo console > a.js; npm test"), "");
    has(&chat.refusal("echo console > web/src/a.js"), "(rule web/.dsh/rules/a.md)");
    has(&chat.refusal("cd web && npm test"), "`^npm`");
    assert_eq!(chat.refusal("echo console > a.js; npm test"), "");
    has(&chat.refusal("echo 'DROP TABLE t;' > .worktrees/x/db/a.sql"), "DROP TABLE t;");
}

#[test]
fn a_rule_file_may_quote_what_is_forbidden() {
    let mut chat = Chat::new(&[(".dsh/rules/a.md", "---\nforbid: TODO\n---\nNo TODO.\n")]);
    assert!(chat.write(".cursor/rules/b.mdc", "No TODO either.")["refusal"].is_null());
    assert!(chat.write("a.txt", "TODO")["refusal"].is_string());
    assert_eq!(chat.stop(0), "");
}

#[test]
fn a_guard_holds_however_its_file_was_saved() {
    let mut chat = Chat::without_git(&[]);
    for (index, (name, bytes)) in saved_variants("---\nforbid:\n  - 'bad, NUMBER'\n---\nNo.\n").into_iter().enumerate()
    {
        chat.scratch.write(format!("project/.dsh/rules/{index}.md"), bytes);
        has(&format!("{name}: {}", chat.refusal("echo bad, NUMBER > a")), &format!("rules/{index}.md"));
    }
}

#[test]
fn what_cannot_be_evaluated_is_put_to_the_user() {
    let broken = (".dsh/rules/a.md", "---\nfiles: ['*.sql']\nforbid: ['(', good]\n---\nText.\n");
    let mut chat = Chat::new(&[broken, COMMAND_RULE]);
    has(&text(&chat.write("a.sql", "x")["question"]), ".dsh/rules/a.md cannot be evaluated: line 3");
    assert_eq!(chat.write("a.txt", "x")["ruling"]["kind"], "go");
    assert!(chat.write("a.sql", "good")["refusal"].is_string());
    let deep = chat.judge("bash", json!({ "command": "$(".repeat(100) }));
    has(&text(&deep["question"]), "too intricate");
}

#[test]
fn ignore_files_do_not_hide_what_a_guard_names() {
    let rule = |globs: &str| format!("---\nfiles: [{globs}]\nreadOnly: true\n---\nRaw data stays.\n");
    for ignored in ["data/", "data/raw/*", "*.csv"] {
        let (rule, ignore) = (rule("data/raw/**, '*.lock'"), format!("{ignored}\n.venv\n__pycache__\n"));
        let files = [
            ("data/raw/a.csv", "1"),
            ("data/out/b.csv", "1"),
            (".venv/x.lock", ""),
            ("data/raw/__pycache__/a.pyc", ""),
        ];
        let mut chat =
            Chat::new(&[&[(".dsh/rules/data.md", rule.as_str()), (".gitignore", &ignore)], &files[..]].concat());
        for script in ["rm -rf data", "mv data/raw x", "rm -r ./*"] {
            has(&chat.refusal(script), "data/raw/a.csv: the file is read-only");
        }
        for script in ["git clean -fdx", "find data -delete", "find . -name '*.csv' -delete"] {
            has(&chat.question(script), "cannot bring back:\n- data/raw/a.csv");
        }
        for script in [
            "rm -rf data/out .venv",
            "git clean -fd",
            "git clean -ndx",
            "find . -name '*.pyc' -delete",
            "rm -r data/raw/__pycache__",
        ] {
            assert_eq!(chat.judge("bash", json!({ "command": script }))["ruling"]["kind"], "go", "{ignored}: {script}");
        }
        assert_eq!(chat.unseen("echo 2 | tee data/out/b.csv .venv/x.lock data/raw/__pycache__/a.pyc"), "");
        has(&chat.unseen("rm -r data"), "data/raw/a.csv: the file is read-only");
    }
}

#[test]
fn add_only_files_may_be_added_and_changed_until_they_are_committed() {
    let rule = (".dsh/rules/migrations.md", "---\nfiles: [migrations/**]\nreadOnly: existing\n---\nAdd a new one.\n");
    let mut chat = Chat::new(&[rule, ("migrations/1.sql", "one\n")]);
    for script in ["echo more >> migrations/1.sql", "rm migrations/1.sql", "mv migrations/1.sql migrations/0.sql"] {
        has(&chat.refusal(script), "migrations/1.sql: the file is read-only");
    }
    for script in
        ["echo two > migrations/2.sql", "sed -i s/two/2/ migrations/2.sql", "mv migrations/2.sql migrations/3.sql"]
    {
        assert_eq!(chat.bash(script)["ruling"]["kind"], "go", "{script}");
    }
    assert_eq!(
        chat.unseen("echo more >> migrations/3.sql; touch migrations/4.sql; git add -A; git commit -qm More"),
        ""
    );
    assert_eq!(chat.stop(0), "");
    chat.scratch.run(&["check", "--since", "HEAD~"]).expect(0, &[]);
    has(&chat.refusal("echo again >> migrations/3.sql"), "read-only");
    has(&chat.unseen("echo again >> migrations/3.sql"), "migrations/3.sql: the file is read-only");
    chat.scratch.run(&["check", "--since", "HEAD"]).expect(1, &["migrations/3.sql"]);

    let mut chat = Chat::without_git(&[rule, ("migrations/1.sql", "one\n")]);
    has(&chat.question("rm migrations/1.sql"), "git cannot say which files are committed");
}

#[test]
fn branches_goes_by_the_branch_on_which_the_command_will_run() {
    let rule = (".dsh/rules/main.md", "---\nbranches: main\nforbidCommands: ^git commit\n---\nUse a branch.\n");
    for format in ["", "--ref-format=reftable"] {
        let mut chat = Chat::without_git(&[rule, ("a", "")]);
        if chat.as_user(&format!("git init -q -b main --template= {format} || echo too old")).contains("too old") {
            continue;
        }
        chat.as_user("git add -A; git commit -qm Start; git worktree add -q -b feature ../feature");
        for (script, is_refused) in [
            ("git commit", true),
            ("git switch -c x && git commit", false),
            ("git checkout -q -b x origin/main; git commit", false),
            ("git checkout a; git commit", true),
            ("git switch -c x; git switch -; git commit", true),
            ("git -C ../feature commit", false),
            ("cd ../feature && git commit", false),
            ("cd ../feature && git -C ../project commit", true),
            ("git worktree add -b y inside && cd inside && git commit", false),
        ] {
            assert_eq!(!chat.refusal(script).is_empty(), is_refused, "{format} {script}");
        }
        chat.as_user("git switch -qc other");
        assert_eq!(chat.refusal("git commit"), "");
        assert_ne!(chat.refusal("git switch main && git commit"), "");
        has(&chat.question("git switch $(cat a) && git commit"), "on which branch its command will run");
    }
}

#[test]
fn a_call_is_judged_by_the_checkout_that_it_touches() {
    let settings = (".claude/settings.local.json", r#"{ "permissions": { "deny": ["Read(/vault/**)"] } }"#);
    let mut chat =
        Chat::new(&[SQL_RULE, COMMAND_RULE, settings, (".gitignore", "inside\n*.local.json\n"), ("vault/k", "k")]);
    chat.scratch.run(&["project", "use"]).expect(0, &[]);
    chat.as_user(
        "git worktree add -q inside; git worktree add -q ../beside; git init -q ../other; mkdir -p ../other/.dsh/rules",
    );
    chat.scratch.write("other/.dsh/rules/own.md", "---\nforbid: TODO\nforbidCommands: ^make\n---\nNo.\n");
    for tree in ["inside", "../beside"] {
        for script in ["echo 'DROP TABLE t;' > db/a.sql", "git push -f", "cat vault/k"] {
            assert_eq!(chat.refusal(&format!("cd {tree} && {script}")).matches("(rule ").count(), 1, "{tree} {script}");
        }
        let verdict = chat.judge("bash", json!({ "command": "make", "workdir": tree }));
        chat.follow(&verdict, |chat| {
            drop(chat.as_user(&format!("cd {tree}; mkdir db; echo 'DROP TABLE t;' > db/a.sql")))
        });
        has(&crate::system::slashed(chat.step()), "/db/a.sql:1");
    }
    // A worktree's own version of a rule holds there, and only there.
    chat.as_user("sed -i s/table/view/ inside/.claude/rules/sql.md");
    assert_eq!(chat.refusal("echo 'DROP TABLE t;' > inside/db/b.sql; echo 'DROP VIEW v;' > db/b.sql"), "");
    assert_ne!(chat.refusal("echo 'DROP VIEW v;' > inside/db/b.sql"), "");

    assert_ne!(chat.refusal("echo TODO > ../other/a"), "");
    assert_ne!(chat.refusal("cd ../other; make"), "");
    assert_eq!(chat.refusal("echo TODO > a; make"), "");
    chat.told();
    chat.bash("git worktree remove --force inside; git worktree remove --force ../beside");
    assert_eq!((chat.asked.len(), chat.told()), Default::default());
}
