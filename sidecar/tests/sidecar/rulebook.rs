//! The Rules tab's methods, and `rule list`. The tab itself is driven in tests/browser/guards.test.js.

use crate::{
    guard::chat::{Chat, SQL_RULE, has, text},
    stats::{Log, absolute},
    support::{Sidecar, saved_variants, seeded},
};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::fs;

const NEW: &str = ".dsh/rules/new.md";

/// The guards that a new chat has. `place` has its `session`, and may have a `config`.
pub fn guards_in_force(sidecar: &mut Sidecar, place: Value) -> Vec<Value> {
    let list = sidecar.call("rules/list", json!({ "place": place }));
    let all = |value: &Value, key: &str| value[key].as_array().unwrap().clone();
    let files = all(&list, "rules").into_iter().flat_map(|rule| all(&rule, "files"));
    files.flat_map(|file| all(&file, "guards")).filter(|guard| guard["holds"] == true).collect()
}

fn used(files: &[(&str, &str)]) -> Chat {
    let mut chat = Chat::without_git(files);
    chat.loads_all_rules = false;
    chat.scratch.run(&["project", "use"]).expect(0, &[]);
    chat
}

fn ask(chat: &mut Chat, method: &str, mut params: Value) -> Result<Value, Value> {
    params["place"] = chat.context();
    chat.sidecar.try_call(method, params)
}

fn rows(chat: &mut Chat) -> Vec<Value> {
    ask(chat, "rules/list", json!({})).unwrap()["rules"].as_array().unwrap().clone()
}

fn outline(rows: &[Value]) -> String {
    let line = |row: &Value| {
        let paths = Vec::from_iter(row["files"].as_array().unwrap().iter().map(|file| text(&file["path"])));
        let switch = row["switch"]["isOn"].as_bool().map_or("fixed", |is_on| if is_on { "on" } else { "off" });
        format!("{} | {} | {switch} | {}", paths.join(" + "), text(&row["status"]), row["sent"].as_str().unwrap_or("-"))
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

fn first_request(chat: &mut Chat) -> String {
    let params = json!({ "session": { "cwd": chat.scratch.path("project") }, "turn": 1, "startsTurn": true });
    chat.sidecar.call("inject/step", params).to_string()
}

fn read(chat: &Chat, path: &str) -> String {
    fs::read_to_string(chat.scratch.path(format!("project/{path}"))).unwrap()
}

#[test]
fn every_kind_of_rule_has_a_row_that_says_when_it_is_sent() {
    let mut chat = used(&[
        SQL_RULE,
        ("AGENTS.md", "Be brief.\n"),
        ("CLAUDE.md", "Be brief.\n"),
        ("web/AGENTS.md", "Use React.\n"),
        ("web/.dsh/rules/a.md", "Use hooks.\n"),
        (".claude/rules/setup.md", "See @../../docs/setup.md\n"),
        ("docs/setup.md", "Run make.\n"),
        (".cursor/rules/ask.mdc", "---\ndescription: Asking\n---\nAsk.\n"),
        (".cursor/rules/lost.md", "Cursor reads only .mdc.\n"),
        (".dsh/rules/bad.md", "---\nforbid: '('\nsend: whenBroken\n---\nBad.\n"),
        (".dsh/rules/child.md", "---\naudience: subagents\nforbidRun: git push\n---\nStay local.\n"),
        (".dsh/rules/release.md", "---\nkeywords: [release]\n---\nTag it.\n"),
        (".claude/settings.json", r#"{ "permissions": { "deny": ["Read(vault/**)"] } }"#),
    ]);
    let rows = rows(&mut chat);
    insta::assert_snapshot!(outline(&rows), @r"
    AGENTS.md + CLAUDE.md | active | fixed | always, by dsh
    web/AGENTS.md | active | fixed | for work under web/
    .claude/rules/setup.md | active | on | always
    .claude/rules/sql.md | active | on | for db/**/*.sql
    .cursor/rules/ask.mdc | active | on | when the model picks it
    .cursor/rules/lost.md | skipped | fixed | -
    .dsh/rules/bad.md | broken | on | once its guard is broken
    .dsh/rules/child.md | skipped | on | always
    .dsh/rules/release.md | active | on | when a prompt says release
    docs/setup.md | active | on | with .claude/rules/setup.md
    web/.dsh/rules/a.md | active | on | for work under web/
    .claude/settings.json | active | fixed | -
    ");
    let guard_of = |name: &str| rows.iter().find(|row| row["name"] == name).unwrap()["files"][0]["guards"][0].clone();
    assert_eq!([&guard_of("sql")["files"], &guard_of("sql")["holds"]], [&json!(["db/**/*.sql"]), &json!(true)]);
    assert_eq!(
        [&guard_of("child")["keys"][0]["key"], &guard_of("child")["holds"]],
        [&json!("forbidRun"), &json!(false)]
    );

    let choice = json!({ "action": "switchAll", "ids": rows[2]["switch"]["ids"], "on": false });
    chat.sidecar.call("project/choose", json!({ "cwd": chat.scratch.path("project"), "choice": choice }));
    has(&outline(&self::rows(&mut chat)), "docs/setup.md | skipped");

    chat.scratch.run(&["project", "forget"]).expect(0, &[]);
    let unused = ask(&mut chat, "rules/list", json!({})).unwrap();
    has(&outline(unused["rules"].as_array().unwrap()), ".claude/rules/sql.md | unused | fixed | for db/**/*.sql");
    assert_eq!([&unused["totals"]["guards"], &unused["unloadedFolders"][0]], [&json!(0), &json!(".claude/rules")]);
}

#[test]
fn the_one_file_of_a_listed_folder_has_a_switch() {
    let mut chat = used(&[("notes/only.md", "Be brief.\n")]);
    let mut place = chat.context();
    place["config"]["entries"] = json!([{ "path": "notes", "mode": "whenNeeded" }]);
    let mut switch = || chat.sidecar.call("rules/list", json!({ "place": place }))["rules"][0]["switch"].take();
    let ids = switch()["ids"].take();
    for on in [false, true] {
        let choice = json!({ "action": "switchAll", "ids": ids, "on": on });
        chat.scratch.serve().call("project/choose", json!({ "cwd": chat.scratch.path("project"), "choice": choice }));
        assert_eq!(switch()["isOn"], on);
    }
}

#[test]
fn a_rule_that_is_kept_for_several_tools_has_one_row_and_one_switch() {
    let long: String = (0..10).map(|number| format!("Keep money in cents, point {number}.\n")).collect();
    let (exact, near) = (format!("---\nalwaysApply: true\n---\n{long}"), format!("{long}One more for Cline.\n"));
    let mut chat = used(&[
        (".claude/rules/money.md", &format!("---\nforbidRun: bc\n---\n{long}")),
        (".cursor/rules/cents.mdc", &exact),
        (".clinerules/money.md", &near),
        (".windsurf/rules/money.md", "Quite another rule.\n"),
        (".dsh/rules/go.md", "---\nfiles: ['*.go']\n---\nAdd a test.\n"),
        (".dsh/rules/py.md", "---\nfiles: ['*.py']\n---\nAdd a test.\n"),
    ]);
    let before = rows(&mut chat);
    insta::assert_snapshot!(outline(&before), @r"
    .claude/rules/money.md + .clinerules/money.md + .cursor/rules/cents.mdc | active | on | always
    .dsh/rules/go.md | active | on | for *.go
    .dsh/rules/py.md | active | on | for *.py
    .windsurf/rules/money.md | active | on | always
    ");
    for on in [false, true] {
        let choice = json!({ "action": "switchAll", "ids": before[0]["switch"]["ids"], "on": on });
        chat.sidecar.call("project/choose", json!({ "cwd": chat.scratch.path("project"), "choice": choice }));
        let (sent, row) = (first_request(&mut chat), rows(&mut chat).remove(0));
        assert!(sent.contains("Quite another") && sent.contains("in cents") == on, "{sent}");
        assert_eq!([&row["id"], &row["switch"]["isOn"]], [&before[0]["id"], &json!(on)]);
        assert_eq!(verdict(&mut chat, json!({ "kind": "command", "text": "bc" }), Value::Null) == "refuse", on);
    }
}

#[test]
fn one_text_under_two_names_is_one_rule_only_with_the_same_triggers() {
    let mut chat = used(&[
        (".claude/rules/web.md", "---\npaths: ['web/**']\n---\nWrite tests.\n"),
        (".cursor/rules/api.mdc", "---\nglobs: api/**\n---\nWrite tests.\n"),
        (".cursor/rules/site.mdc", "---\nglobs: web/**\n---\nWrite tests.\n"),
    ]);
    insta::assert_snapshot!(outline(&rows(&mut chat)), @r"
    .claude/rules/web.md + .cursor/rules/site.mdc | active | on | for web/**
    .cursor/rules/api.mdc | active | on | for api/**
    ");
}

#[test]
fn the_preview_of_a_new_rule_says_that_its_name_is_taken() {
    let mut chat = used(&[SQL_RULE]);
    for (path, is_taken) in [(".dsh/rules/SQL.md", true), (NEW, false), (SQL_RULE.0, false)] {
        let preview = ask(&mut chat, "rules/preview", json!({ "draft": { "path": path, "text": "Text." } })).unwrap();
        assert_eq!(preview["warnings"].to_string().contains(".claude/rules/sql.md has this name too"), is_taken);
    }
}

#[test]
fn a_script_keeps_its_indentation_and_blank_lines() {
    let mut chat = used(&[]);
    let script = "if true; then\n  cat <<X\n\n  a\nX\nfi\n# done";
    let file =
        "---\nverify: |\n  if true; then\n    cat <<X\n\n    a\n  X\n  fi\n  # done\n\naction: ask\n---\nText.\n";
    let draft = json!({ "path": NEW, "text": file, "fields": { "verify": format!("{script}\nmake\n") } });
    let preview = ask(&mut chat, "rules/preview", json!({ "draft": draft })).unwrap();
    assert_eq!(text(&preview["text"]), file.replace("# done\n", "# done\n  make\n"));
    let field = preview["form"]["fields"].as_array().unwrap().iter().find(|field| field["key"] == "verify").unwrap();
    assert_eq!(text(&field["value"]), format!("{script}\nmake"));
}

#[test]
fn the_totals_add_up_and_agree_with_stats_and_explain() {
    let mut chat = used(&[SQL_RULE, ("AGENTS.md", "Be brief.\n"), (".dsh/rules/always.md", "Use tabs.\n")]);
    let mut log = Log::new(&chat.scratch, "project");
    let content = json!([{ "type": "text", "text": "Instructions from: AGENTS.md\n\nBe brief.\n" }]);
    let source = json!({ "kind": "agent-instructions", "changes": [{ "action": "set", "path": "AGENTS.md" }] });
    log.add("user/message", json!({ "content": content, "source": source }), "append".into());
    for path in [SQL_RULE.0, "deleted.md"] {
        log.deliver("whenNeeded", &absolute(&chat.scratch, path), "Some words.", json!({ "kind": "always" }));
    }
    let error = json!({ "code": "GUARD_REFUSED", "reason": absolute(&chat.scratch, SQL_RULE.0) });
    log.add("tool/result", json!({ "message": { "isError": true }, "error": error }), "append".into());
    log.requests(3);
    log.save(&chat.scratch, "one");

    let list = chat.scratch.run(&["rule", "list", "--json"]).json();
    let (rules, usage) = (list["rules"].as_array().unwrap(), &list["usage"]);
    let number = |value: &Value| value.as_u64().unwrap();
    let sum = |pointer: &str| rules.iter().map(|rule| number(rule.pointer(pointer).unwrap())).sum::<u64>();
    let agents_md = number(&rules[0]["usage"]["carriedTokens"]);
    assert!(agents_md > 0 && agents_md == 3 * number(&rules[0]["tokens"]), "{list:#}");
    assert_eq!([&usage["formerPaths"], &rules[1]["usage"]["callsRefused"]], [&json!(["deleted.md"]), &json!(1)]);
    let carried =
        sum("/usage/carriedTokens") + number(&usage["former"]["carriedTokens"]) + number(&usage["framingTokens"]);
    let by_stats = number(&chat.scratch.run(&["stats", "--json"]).json()["carriedTokens"]);
    assert_eq!([carried, by_stats + agents_md], [number(&usage["total"]["carriedTokens"]); 2]);

    let params = json!({ "session": { "cwd": chat.scratch.path("project") }, "turn": 1, "startsTurn": true });
    let costs = chat.sidecar.call("inject/explain", params)["costs"].take();
    let first =
        [sum("/tokens") + number(&list["totals"]["framingTokens"]), number(&costs["total"]) + number(&costs["dshOwn"])];
    assert_eq!(first, [number(&list["totals"]["tokens"]); 2]);
}

fn trial(chat: &mut Chat, call: Value, draft: Value) -> Value {
    ask(chat, "rules/try", json!({ "call": call, "draft": draft })).unwrap()["trial"].take()
}

fn verdict(chat: &mut Chat, call: Value, draft: Value) -> String {
    text(&trial(chat, call, draft)["verdict"])
}

#[test]
fn a_call_is_tried_as_a_chat_would_judge_it_and_with_each_unsaved_edit() {
    let mut chat = used(&[SQL_RULE, (".claude/settings.json", r#"{ "permissions": { "deny": ["Read(vault/**)"] } }"#)]);
    let write = |path: &str| json!({ "kind": "write", "path": path, "text": "DROP TABLE a;" });
    let command = |text: &str| json!({ "kind": "command", "text": text });
    let edited = |fields: Value| json!({ "path": SQL_RULE.0, "text": SQL_RULE.1, "fields": fields });
    let new = json!({ "path": NEW, "text": "", "fields": { "forbidRun": "grep" } });
    for (call, draft, expected) in [
        (write("db/a.sql"), Value::Null, "refuse"),
        (write("a.sql"), Value::Null, "allow"),
        (command("grep -r 'drop table' db"), Value::Null, "allow"),
        (command("cat vault/key"), Value::Null, "refuse"),
        (json!({ "kind": "read", "path": "vault/key" }), Value::Null, "refuse"),
        (write("vault/key"), Value::Null, "refuse"),
        (write("db/a.sql"), edited(json!({ "forbid": "TRUNCATE" })), "allow"),
        (write("db/a.sql"), edited(json!({ "action": "warn" })), "warn"),
        (write("a.sql"), edited(json!({ "paths": "*.sql" })), "refuse"),
        (write("db/a.sql"), edited(json!({ "forbid": "(" })), "ask"),
        (command("grep a b"), new, "refuse"),
        (write("db/a.sql"), Value::Null, "refuse"),
    ] {
        assert_eq!(verdict(&mut chat, call.clone(), draft.clone()), expected, "{call} {draft}");
    }
    let unrelated = trial(&mut chat, command("ls"), edited(json!({ "forbid": "(" })));
    assert_eq!([&unrelated["verdict"], &unrelated["brokenGuards"]], [&json!("allow"), &json!([SQL_RULE.0])]);
    assert!(read(&chat, SQL_RULE.0) == SQL_RULE.1 && !chat.scratch.path("project/.dsh").exists());
}

#[test]
fn an_edit_keeps_every_byte_that_the_user_did_not_change() {
    let mut chat = used(&[]);
    let block = "forbid: # why\n  - \"a\" # first\n  # about b\n  - b\n";
    for (path, before, key, typed, after) in [
        (NEW, block, "forbid", "a\nb\nit's", &*format!("{block}  - 'it''s'\n")),
        (NEW, block, "forbid", "z\nb", "forbid: # why\n  - 'z' # first\n  # about b\n  - b\n"),
        (NEW, block, "forbid", "b", "forbid: # why\n  # about b\n  - b\n"),
        (NEW, block, "forbid", "a\nb\n\n", block),
        (NEW, block, "forbid", "", ""),
        (NEW, "forbid: [\"a #1\",b]  # why\n", "forbid", "c\na #1\nb", "forbid: ['c',\"a #1\",b]  # why\n"),
        (NEW, "forbid: a # why\n", "forbid", "a\n -g", "forbid: ['a', ' -g'] # why\n"),
        (NEW, "forbid: /a/i # why\n", "forbid", "b", "forbid: ['b'] # why\n"),
        (NEW, "forbid: |\n  a\n  b\n", "forbid", "a\nc", "forbid: |\n  a\n  c\n"),
        (NEW, "verify: 'make' # all\n", "verify", "make\nmake test", "verify: | # all\n  make\n  make test\n"),
        (NEW, "paths: src/**\n", "paths", "*.ts", "paths: '*.ts'\n"),
        (NEW, "Read-Only: yes\n", "readOnly", "existing", "Read-Only: existing\n"),
        (NEW, "", "action", "ask", "action: ask\n"),
        (".cursor/rules/a.mdc", "globs: *.ts, *.js\n", "globs", "*.ts\n*.js\n*.go", "globs: *.ts, *.js, *.go\n"),
        (".cursor/rules/a.mdc", "globs:\n", "globs", "*.ts\n*.js", "globs: *.ts,*.js\n"),
        (
            ".github/instructions/a.instructions.md",
            "applyTo: \"*.ts\"\n",
            "applyTo",
            "*.ts\n*.js",
            "applyTo: \"*.ts,*.js\"\n",
        ),
    ] {
        let file = |keys: &str| format!("---\n# Ours\nx-owner:   'team'\n{keys}---\n\n\nText.  \n\n");
        let draft = json!({ "path": path, "text": file(before), "fields": { key: typed }, "body": "Text.  \n\n" });
        assert_eq!(text(&ask(&mut chat, "rules/preview", json!({ "draft": draft })).unwrap()["text"]), file(after));
    }
}

#[test]
fn a_save_keeps_the_encoding_and_loses_no_other_edit() {
    let mut chat = used(&[]);
    let code = |answer: Result<Value, Value>| text(&answer.unwrap_err()["data"]["code"]);
    let file = |pattern: &str| saved_variants(&format!("---\nforbid: '{pattern}' # 注\n---\nText.\n"));
    for ((name, before), (_, after)) in file("a").into_iter().zip(file("b")) {
        let path = chat.scratch.write(format!("project/{NEW}"), before);
        let opened = ask(&mut chat, "rules/open", json!({ "path": NEW })).unwrap();
        let with = |pattern: &str| {
            let draft = json!({ "path": NEW, "text": opened["preview"]["text"], "fields": { "forbid": pattern } });
            json!({ "draft": draft, "version": opened["version"] })
        };
        assert_eq!(code(ask(&mut chat, "rules/save", with("("))), "malformed");
        ask(&mut chat, "rules/save", with("b")).unwrap();
        assert_eq!(code(ask(&mut chat, "rules/save", with("c"))), "conflict");
        assert_eq!(fs::read(path).unwrap(), after, "{name}");
    }
    chat.scratch.write("outside.md", "Not ours.");
    chat.scratch.link("project/.dsh/rules/out.md", "outside.md");
    for (path, expected) in [
        (NEW, "exists"),
        (".dsh/rules/two words.md", "invalid-name"),
        (".dsh/rules/.md", "invalid-name"),
        (".dsh/rules/../../README.md", "invalid-path"),
        ("../other/.dsh/rules/a.md", "invalid-path"),
        (".dsh/rules/out.md", "outside-project"),
    ] {
        let draft = json!({ "path": path, "text": "", "body": "Mine." });
        assert_eq!(code(ask(&mut chat, "rules/save", json!({ "draft": draft }))), expected, "{path}");
    }
    assert_eq!(code(ask(&mut chat, "rules/delete", json!({ "paths": [NEW, "../outside.md"] }))), "invalid-path");
    ask(&mut chat, "rules/delete", json!({ "paths": [NEW, ".dsh/rules/out.md"] })).unwrap();
    assert!(rows(&mut chat).is_empty() && chat.scratch.path("outside.md").exists());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn what_is_typed_into_a_list_reads_back_and_disturbs_no_other_line(
        start in prop::sample::select(&["", "forbid: a\n", "forbid: ['a', \"b\"] # c\n", "forbid:\n- a # c\n- 'b'\n", "forbid: [\n  'a', # c\n  b,\n]\n", "forbid: |\n  a\n"][..]),
        rounds in prop::collection::vec(prop::collection::vec(r#"[ab]|[a#'"\[\],: \\-]{0,3}[ab]"#, 1..4), 1..3),
    ) {
        use dsh_sidecar::rules::{Dialect, RuleForm};
        let mut file = format!("---\nfiles: [x] # mine\n{start}---\nText.\n");
        for items in rounds {
            let typed = items.join("\n");
            file = RuleForm::apply(&file, Dialect::Dsh, &[("forbid".to_owned(), typed.clone())].into(), None).unwrap();
            let form = json!(RuleForm::read(&file, Dialect::Dsh).unwrap());
            let field = form["fields"].as_array().unwrap().iter().find(|field| field["key"] == "forbid").unwrap();
            prop_assert_eq!(text(&field["value"]), typed, "{}", file);
            prop_assert!(file.starts_with("---\nfiles: [x] # mine\nforbid:") && file.ends_with("\n---\nText.\n"), "{}", file);
        }
    }
}
