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
    - db/a.sql:2: the line `drop  table t;` matches the forbidden pattern `(?i)\bdrop\s+table\b` (rule .claude/rules/sql.md)
    - vendor/a.js: the file is read-only (rule .dsh/rules/vendor.md)
    - vendor/b.js: no file may be made in this read-only place (rule .dsh/rules/vendor.md)
    - the command `git push -f` matches the forbidden pattern `^git push.*(--force|-f)\b` (rule .cursor/rules/git.mdc)
    It will be refused every time. Follow the rule, or tell the user why you cannot.
    ");
    has(&chat.told(), ".dsh/rules/vendor.md refused a call of bash:\n- db/a.sql:2");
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
        chat.step();
        has(&format!("{name}: {}", chat.refusal("echo bad, NUMBER > a")), &format!("rules/{index}.md"));
    }
}

#[test]
fn what_cannot_be_evaluated_is_put_to_the_user() {
    let broken = (".dsh/rules/a.md", "---\nfiles: ['*.sql']\nforbid: ['(', good]\n---\nText.\n");
    let mut chat = Chat::new(&[broken, COMMAND_RULE]);
    has(&text(&chat.write("a.sql", "x")["failedGuards"][0]["cause"]), ".dsh/rules/a.md cannot be evaluated: line 3");
    assert_eq!(chat.write("a.txt", "x")["failedGuards"], json!([]));
    assert!(chat.write("a.sql", "good")["refusal"].is_string());
    let deep = chat.judge("bash", json!({ "command": "$(".repeat(100) }));
    has(&text(&deep["failedGuards"][0]["cause"]), "too intricate");
}

#[test]
fn the_page_lists_guards_and_tries_a_sample() {
    let checked = ("web/.dsh/rules/a.md", "---\nverify: npm test\naction: warn\n---\nTest.\n");
    let mut chat = Chat::new(&[SQL_RULE, LOCK_RULE, COMMAND_RULE, checked]);
    let rules = chat.sidecar.call("guard/list", chat.context())["rules"].take();
    assert_eq!((&rules[0]["globs"], &rules[2]["readOnly"]), (&json!(["db/**/*.sql"]), &json!(true)));
    assert_eq!((&rules[3]["verify"], &rules[3]["needsTrust"]), (&json!("npm test"), &json!(true)));
    for (sample, path, count) in
        [("drop table t", "", 1), ("drop table t", "a.txt", 0), ("x", " vendor/a ", 1), ("sudo git push -f", "", 1)]
    {
        let mut params = chat.context();
        (params["text"], params["path"]) = (json!(sample), json!(path));
        assert_eq!(
            chat.sidecar.call("guard/try", params)["matches"].as_array().unwrap().len(),
            count,
            "{sample} {path}"
        );
    }
}
