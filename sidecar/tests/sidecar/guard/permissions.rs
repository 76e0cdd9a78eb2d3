//! The `deny` and `ask` lists of Claude Code's settings.

use super::chat::{Chat, has, text};
use crate::{support::saved_variants, system::slashed};
use serde_json::json;

const FILE: &str = ".claude/settings.json";
const SETTINGS: &str = r#"{ "permissions": {
  "allow": ["Bash(curl *)"],
  "deny": ["Read(./.env)", "Read(secrets/**)", "Edit(/dist/**)", "Bash(curl:*)", "WebFetch", "mcp__db"],
  "ask": ["Bash(git push *)"] } }
"#;

fn used(settings: &str) -> Chat {
    let mut chat = Chat::new(&[(FILE, settings), (".env", "A=1"), ("secrets/a", "1"), ("dist/a.js", "1")]);
    assert_eq!(chat.refusal("curl x"), "");
    chat.scratch.run(&["project", "use"]).expect(0, &[]);
    chat
}

#[test]
fn a_denied_file_is_not_read_through_a_link() {
    let mut chat = used(SETTINGS);
    chat.scratch.link("project/innocent", "project/.env");
    assert!(chat.judge("read", json!({ "file_path": "innocent" }))["refusal"].is_string());
}

#[test]
fn deny_refuses_ask_asks_and_allow_does_nothing() {
    let mut chat = used(SETTINGS);
    let bash = |script| ("bash", json!({ "command": script }));
    for ((tool, arguments), is_refused) in [
        (("read", json!({ "file_path": ".env" })), true),
        (("read", json!({ "file_path": "dist/a.js" })), false),
        (("grep", json!({ "pattern": "x", "path": "secrets" })), true),
        (("write", json!({ "file_path": "dist/b.js", "content": "" })), true),
        (("web_fetch", json!({ "url": "http://localhost/" })), true),
        (("mcp__db__query", json!({})), true),
        (("mcp__dbx__query", json!({})), false),
        (bash("cd secrets; cat *"), true),
        (bash("cp .e?v /tmp/x"), true),
        (bash("wc -l < .env"), true),
        (bash("rm dist/a.js"), true),
        (bash("true && sudo curl x"), true),
        (bash("echo .env >> .gitignore; ls secrets; curlie x"), false),
    ] {
        assert_eq!(chat.judge(tool, arguments.clone())["refusal"].is_string(), is_refused, "{arguments}");
    }
    has(&chat.refusal("cat .env"), ".env: reading it falls under `Read(./.env)` (rule .claude/settings.json)");
    has(&text(&chat.judge("bash", json!({ "command": "git push" }))["question"]), "`Bash(git push *)`");
    // What a program writes is free, as in Claude Code.
    assert_eq!((chat.unseen("echo 2 > dist/a.js"), chat.stop(0), chat.asked.len()), Default::default());
}

/// Each script is also run, to see that the refused ones are those that show a denied file.
#[test]
fn find_may_not_hand_a_denied_file_to_a_reader() {
    let mut chat = used(SETTINGS);
    chat.as_user(
        "mkdir -p src secrets/deep; echo open > src/a.ts; echo HIDDEN | tee .env secrets/a secrets/deep/b.Key",
    );
    for script in [
        "find secrets -type f -exec cat {} +",
        "find secrets | xargs cat",
        "find secrets/ -type f -print0 | sort -z | xargs -0 -n 1 head -n 1",
        "find sec* -type f | head -n 5 | xargs -I % sh -c 'cat %'",
        "find . -iname '*.key' -exec grep H {} ';'",
        "find -maxdepth 1 -type f -size -9k ! -empty | xargs -I{} cat {}",
        r"find . \( -name '*.ts' -o -name .env \) -exec cat {} +",
        "cd src && find .. -path '*/deep/*' | while read -r f; do cat \"$f\"; done",
        "cat $(find secrets -type f)",
        "find secrets | while read f; do [ -f $f ] && cat $f; done",
        "for f in $(find secrets -type f); do cat $f; done",
        "find . -name '*.ts' -exec cat {} +",
        "find . -name '*.ts' | xargs cat",
        "find secrets -type f -exec ls -l {} +",
        "find secrets | xargs -n 1 basename; find secrets | xargs; find secrets | wc -l",
        "find secrets -type f; echo src/a.ts | xargs cat",
        "find secrets -type f -exec cat src/a.ts ';'",
        "find secrets -maxdepth 1 -name '*.Key' -exec cat {} +",
        "find . -mindepth 2 -type f -not -path './secrets/*' ! -path './.git/*' -exec cat {} +",
        r"find . \( -name secrets -o -name '.?*' \) -prune -o -type f -print | xargs cat",
        "find . -name .env -o -name '*.ts' -exec cat {} +",
        "find . -type f | grep '[.]ts$' | xargs cat",
        "cat $(find . -type f | grep '[.]ts$')",
        "find . -type f -size +900k -exec cat {} +",
        "find . -type f -mtime +9 | xargs cat",
        r"find . -type f -exec test -x {} \; -exec head -n 1 {} \;",
        "d=$(ls -d sec*); find . -name '*.Key' -not -path \"./$d/*\" -exec cat {} +",
        "find . -type f | while read f; do if [ ${f##*.} = ts ]; then cat $f; fi; done",
        "find . | while read f; do echo $f; done; find src -type f | while read f; do cat $f; done",
        "find . -regex '.*[.]ts' -exec cat {} +",
    ] {
        let shows = chat.as_user(&format!("{script}; true")).contains("HIDDEN");
        assert_eq!(chat.refusal(script).contains("reading it falls under"), shows, "{script}");
    }
}

#[test]
fn a_search_leaves_denied_files_out() {
    let mut chat = used(SETTINGS);
    assert_eq!(chat.judge("grep", json!({ "pattern": "A" }))["passage"]["hidesResults"], true);
    for (found, kept) in [
        (json!({ "matches": [{ "path": ".env" }, { "path": "a" }] }), json!({ "matches": [{ "path": "a" }] })),
        (json!({ "root": ".", "paths": ["secrets/a", "b"] }), json!({ "root": ".", "paths": ["b"] })),
        (json!({ "root": ".", "paths": ["b"] }), json!(null)),
    ] {
        assert_eq!(chat.send("gate/filter", json!({ "value": found }))["value"], kept);
    }
}

#[test]
fn the_agent_cannot_shorten_the_list_but_the_user_can_stop_using_it() {
    let mut chat = used(SETTINGS);
    let edit = |old, new| json!({ "file_path": FILE, "old_string": old, "new_string": new });
    assert!(chat.judge("edit", edit("\"WebFetch\",", ""))["question"].is_string());
    assert!(chat.judge("edit", edit("Bash(curl *)", "Bash(ls)"))["question"].is_null());
    chat.unseen("sed -i s/curl:/wget:/ .claude/settings.json");
    has(&chat.told(), "The guard in .claude/settings.json changed while the agent's call ran");
    assert!(!chat.refusal("curl x").is_empty() && !chat.refusal("wget x").is_empty());

    let mut chat = used(SETTINGS);
    chat.scratch.run(&["project", "forget"]).expect(0, &[]);
    assert_eq!((chat.refusal("curl x"), chat.told()), Default::default());
}

#[test]
fn a_list_that_cannot_be_read_asks() {
    let cause = |chat: &mut Chat, tool| text(&chat.judge(tool, json!({ "command": "curl x" }))["question"]);
    let mut chat = used(r#"{ "permissions": { "deny": ["Bash(rm *"] } }"#);
    has(&cause(&mut chat, "bash"), "`Bash(rm *` is not understood");
    assert_eq!(cause(&mut chat, "skill"), "");

    has(&cause(&mut used(r#"{ "permissions": { "deny": "Bash" } }"#), "bash"), "`deny` must be a list");

    let mut chat = Chat::new(&[(FILE, SETTINGS)]);
    chat.scratch.write("home/.dsh/projects.json", "{");
    has(&cause(&mut chat, "bash"), "projects.json");
}

#[test]
fn the_list_is_read_however_it_was_saved() {
    let mut chat = used(SETTINGS);
    for (name, bytes) in saved_variants(SETTINGS) {
        chat.scratch.write(format!("project/{FILE}"), bytes);
        let place = chat.context();
        let listed = crate::rulebook::guards_in_force(&mut chat.sidecar, place);
        assert_eq!(listed[1]["keys"][0]["values"], json!(["Bash(git push *)"]), "{name}");
    }
}

#[test]
fn an_exception_frees_a_file_and_a_read_denial_covers_edits() {
    let mut chat = used(r#"{ "permissions": { "deny": ["Read(.env*)", "Read(!.env.example)"] } }"#);
    for (path, is_refused) in [(".env", true), ("api/.env.new", true), (".env.example", false)] {
        for tool in ["read", "write"] {
            let judged = chat.judge(tool, json!({ "file_path": path, "content": "B=2" }));
            assert_eq!(judged["refusal"].is_string(), is_refused, "{tool} {path}");
        }
    }
}

#[test]
fn an_edit_denial_leaves_a_program_free_to_write_the_file() {
    let mut chat = used(r#"{ "permissions": { "deny": ["Edit(package-lock.json)"] } }"#);
    assert_ne!(chat.refusal("echo {} > package-lock.json"), "");
    let verdict = chat.judge("bash", json!({ "command": "npm install x" }));
    assert_eq!(verdict["ruling"]["kind"], "go");
    chat.told();
    chat.follow(&verdict, |chat| drop(chat.as_user("echo {} > package-lock.json")));
    assert_eq!((chat.step(), chat.stop(0), chat.told(), chat.asked.len()), Default::default());
}

#[test]
fn an_ignore_file_denies_what_git_would_ignore() {
    let lists = [
        "# keys\n*.pem\n!public.pem\n/top\nbuild/\ndocs/private\nvault/**\n!vault/README.md\n\\#notes\n",
        "*\n!*/\n!*.py\n",
    ];
    #[rustfmt::skip]
    let paths = [
        "a.pem", "api/a.pem", "api/public.pem", "top/a", "api/top/a", "api/build/a", "build", "docs/private/a",
        "api/docs/private/a", "vault/k", "vault/README.md", "api/vault/k", "#notes", "keys", "api/a.py",
    ];
    for (file, list) in [".cursorignore", ".geminiignore"].into_iter().zip(lists) {
        let mut chat = Chat::new(&[(file, list)]);
        let is_refused =
            |chat: &mut Chat, path| chat.judge("read", json!({ "file_path": path }))["refusal"].is_string();
        assert!(!is_refused(&mut chat, "a.pem"));
        chat.scratch.run(&["project", "use"]).expect(0, &[]);
        let ignored = chat.as_user(&format!("git -c core.excludesFile={file} check-ignore '{}'", paths.join("' '")));
        let refused: Vec<&str> = paths.into_iter().filter(|path| is_refused(&mut chat, path)).collect();
        assert_eq!(refused, ignored.lines().collect::<Vec<_>>(), "{file}");
    }
}

#[test]
fn the_agent_cannot_shorten_an_ignore_file() {
    let mut chat = Chat::new(&[(".cursorignore", "*.pem\n"), ("a.pem", "1")]);
    chat.scratch.run(&["project", "use"]).expect(0, &[]);
    has(&chat.refusal("cat a.pem"), "`Read(*.pem)` (rule .cursorignore)");
    for (content, asks) in [("", true), ("*.pem\n!a.pem\n", true), ("*.key\n*.pem\n", false)] {
        let judged = chat.judge("write", json!({ "file_path": ".cursorignore", "content": content }));
        assert_eq!(judged["question"].is_string(), asks, "{content}");
    }
}

#[test]
fn a_stored_chat_keeps_a_line_that_was_taken_out_of_an_ignore_file() {
    let mut chat = Chat::new(&[(".cursorignore", "\n")]);
    let stored = include_str!("../../../../tests/formats/kept-guards-v2-ignore.json");
    chat.stored = json!(stored.replace("/project", &slashed(chat.scratch.path("project"))));
    assert_eq!(["cat ./key", "cat ./key.pub"].map(|script| chat.refusal(script).is_empty()), [false, true]);
}

#[test]
fn an_ignore_file_denies_reads_and_no_writes() {
    let mut chat = Chat::new(&[(".cursorignore", "dist/\n*.log\n"), ("dist/a.js", "1"), ("a.js", "2")]);
    chat.scratch.run(&["project", "use"]).expect(0, &[]);
    for script in ["npm test > test.log", "cp a.js dist/", "rm dist/a.js"] {
        assert_eq!(chat.refusal(script), "", "{script}");
    }
    has(&chat.refusal("cat dist/a.js"), "`Read(dist/)`");
}
