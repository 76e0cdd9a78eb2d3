use super::chat::{Chat, bodies, entry};
use crate::support::saved_variants;
use serde_json::json;
use std::fs;

#[test]
fn a_file_gives_the_same_text_however_it_was_saved() {
    let mut chat = Chat::listing([entry("a.md", "system")]);
    for (variant, bytes) in saved_variants("one\n中文\n") {
        chat.write("a.md", bytes);
        assert_eq!(bodies(&chat.system()), ["one\n中文"], "{variant}");
    }
    chat.write("a.md", [0xff, 0xfe, 0x68, 0, 0x69, 0]);
    assert_eq!(bodies(&chat.system()), ["hi"]);
}

#[test]
fn each_bad_file_has_its_reason_and_the_rest_still_go() {
    let names = ["lost.md", "empty.md", "big.md", "gbk.md", "good.md"];
    let mut chat = Chat::listing(names.map(|name| entry(name, "system")));
    chat.write("empty.md", "\u{feff} \r\n");
    chat.write("big.md", "中".repeat(21_846));
    chat.write("gbk.md", [0xd6, 0xd0, 0xce, 0xc4]);
    chat.write("good.md", "good");

    let codes = ["missing", "empty", "too-large", "undecodable", "injected"];
    assert_eq!(chat.rows(), names.iter().zip(codes).map(|(name, code)| format!("{name}: {code}")).collect::<Vec<_>>());
    assert_eq!(chat.reason(2), "too large: 65538 bytes, over the cap of 65536 (maxFileBytes)");
    assert!(chat.reason(3).contains("save it as UTF-8"));
    assert_eq!(bodies(&chat.system()), ["good"]);
}

#[cfg(unix)]
#[test]
fn a_fifo_and_a_device_are_not_read() {
    let mut chat = Chat::listing(["fifo", "/dev/zero", "good.md"].map(|name| entry(name, "system")));
    assert!(std::process::Command::new("mkfifo").arg(chat.disk.path("project/fifo")).status().unwrap().success());
    chat.write("good.md", "good");
    assert_eq!(chat.rows(), ["fifo: not-regular", "/dev/zero: not-regular", "good.md: injected"]);
    assert_eq!(bodies(&chat.system()), ["good"]);
}

#[test]
fn a_loop_of_links_is_unreadable() {
    let mut chat = Chat::listing(["loop.md", "good.md"].map(|name| entry(name, "system")));
    chat.disk.link("project/loop.md", "project/loop.md");
    chat.write("good.md", "good");
    assert_eq!(chat.rows(), ["loop.md: unreadable", "good.md: injected"]);
    assert_eq!(bodies(&chat.system()), ["good"]);
}

#[test]
fn a_path_may_be_pasted_with_quotes_spaces_and_a_tilde() {
    let mut chat = Chat::listing([entry("\"~/Library/Mobile Documents/com~apple~CloudDocs/r.md\" ", "system")]);
    chat.disk.write("home/Library/Mobile Documents/com~apple~CloudDocs/r.md", "cloud");
    assert_eq!(bodies(&chat.system()), ["cloud"]);
}

#[test]
fn a_path_that_exists_is_no_glob() {
    let mut chat = Chat::listing([entry("notes [v2].md", "system"), entry("app/[id]/rules.md", "system")]);
    for path in ["notes [v2].md", "notes v.md", "app/[id]/rules.md", "app/i/rules.md"] {
        chat.write(path, path);
    }
    assert_eq!(bodies(&chat.system()), ["notes [v2].md", "app/[id]/rules.md"]);
}

#[test]
fn a_relative_path_never_falls_back_to_the_process_folder() {
    let mut chat = Chat::listing([entry("a.md", "system")]);
    chat.write("a.md", "a");
    chat.session = json!({});
    assert_eq!(chat.rows(), ["a.md: no-folder"]);
}

#[test]
fn a_link_in_the_project_stays_inside_it() {
    let mut chat = Chat::listing([entry("rules.md", "system")]);
    let target = chat.disk.write("private/diary.md", "private");
    let link = chat.disk.link("project/rules.md", "private/diary.md");
    let reason = chat.reason(0);
    assert!(reason.contains(target.to_str().unwrap()) && reason.contains("allowedRoots"), "{reason}");

    chat.disk.link("project/docs", "private");
    chat.write(".env", "KEY=1");
    chat.write(".git/config", "[remote]");
    chat.disk.link("project/env.md", "project/.env");
    chat.disk.link("project/git.md", "project/.git/config");
    for typed in [link.to_str().unwrap(), "docs/diary.md", "docs", "docs/*.md", ".", "**/*.md", "env.md", "git.md"] {
        chat.config = json!({ "entries": [entry(typed, "system")] });
        assert_eq!(chat.system(), "", "{typed}");
    }

    let roots = [chat.disk.path("private"), chat.disk.path("project")];
    chat.config = json!({ "entries": [entry("rules.md", "system"), entry("env.md", "system")], "allowedRoots": roots });
    assert_eq!(chat.rows(), ["rules.md: injected", "env.md: secret"]);
}

#[test]
fn the_users_own_paths_and_links_go_anywhere() {
    let mut chat = Chat::listing([entry("~/rules.md", "system"), entry("../private/b.md", "system")]);
    chat.disk.write("private/a.md", "a");
    chat.disk.write("private/b.md", "b");
    chat.disk.link("home/rules.md", "private/a.md");
    assert_eq!(bodies(&chat.system()), ["a", "b"]);

    fs::create_dir(chat.disk.path("home/.git")).unwrap();
    chat.session = json!({ "cwd": chat.disk.path("home") });
    assert_eq!(bodies(&chat.system()), ["a", "b"], "the home folder is never a project");
}

#[test]
fn a_file_listed_twice_in_a_mode_is_sent_once() {
    let mut chat = Chat::listing([entry("a.md", "system"), entry("link.md", "system"), entry("a.md", "everyRound")]);
    chat.write("a.md", "a");
    chat.disk.link("project/link.md", "project/a.md");
    assert_eq!(chat.rows(), ["a.md: injected", "link.md: duplicate", "a.md: injected"]);
    assert_eq!(bodies(&chat.system()), ["a"]);
}

#[test]
fn a_rewrite_of_the_same_size_and_time_is_noticed() {
    let mut chat = Chat::listing([entry("a.md", "everyRound")]);
    let (path, other) = (chat.disk.path("project/a.md"), chat.disk.path("project/other"));
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000);
    for round in 100..300 {
        let written = if round % 2 == 0 { &path } else { &other };
        fs::write(written, round.to_string()).unwrap();
        fs::File::options().write(true).open(written).unwrap().set_modified(long_ago).unwrap();
        fs::rename(written, &path).unwrap();
        assert_eq!(bodies(&chat.say("go")), [round.to_string()]);
    }
}

#[test]
fn earlier_entries_win_each_block() {
    let entries = [entry("a", "system"), entry("b", "system"), entry("c", "system"), entry("b", "everyRound")];
    let mut chat = Chat::new(json!({ "entries": entries, "maxTotalBytes": 10 }));
    for (name, text) in [("a", "aaaaaa"), ("b", "bbbbbb"), ("c", "cccc")] {
        chat.write(name, text);
    }
    assert_eq!(chat.rows(), ["a: injected", "b: over-total", "c: injected", "b: injected"]);
}

#[test]
fn a_condition_on_the_session_passes_fails_or_is_unknown() {
    let check = |condition: serde_json::Value, facts: serde_json::Value, code: &str| {
        let mut chat = Chat::listing([entry("a.md", "everyRound")]);
        chat.write("a.md", "a");
        let text = condition.to_string().replace("ROOT", &crate::system::slashed(&chat.disk.root));
        chat.config["entries"][0]
            .as_object_mut()
            .unwrap()
            .extend(serde_json::from_str::<serde_json::Map<_, _>>(&text).unwrap());
        chat.session.as_object_mut().unwrap().extend(facts.as_object().unwrap().clone());
        assert_eq!(chat.rows(), [format!("a.md: {code}")], "{condition} with {facts}");
    };
    check(json!({ "enabled": false }), json!({}), "disabled");
    check(json!({ "workspaceId": "w" }), json!({ "workspaceId": "w" }), "injected");
    check(json!({ "workspaceId": "w" }), json!({ "workspaceId": "x" }), "other-workspace");
    check(json!({ "workspaceId": "w" }), json!({}), "unknown-fact");
    check(json!({ "audience": "main" }), json!({ "subagent": true }), "audience");
    check(json!({ "audience": "subagents" }), json!({}), "audience");
    check(json!({ "when": { "models": ["DeepSeek-*"] } }), json!({ "model": "deepseek-flash" }), "injected");
    check(json!({ "when": { "models": ["deepseek-*"] } }), json!({ "model": "other" }), "filtered");
    check(json!({ "when": { "presets": ["standard"] } }), json!({}), "unknown-fact");
    check(json!({ "when": { "under": ["ROOT/"] } }), json!({}), "injected");
    check(json!({ "when": { "under": ["ROOT/proj", "~"] } }), json!({}), "filtered");
    check(json!({ "when": { "files": [], "keywords": [" ", null], "models": null } }), json!({}), "injected");
    check(json!({ "when": { "files": ["{a"] } }), json!({}), "bad-glob");
    check(json!({}), json!({ "sections": ["persona"] }), "prompt-owned");
}

#[test]
fn a_text_that_the_caller_has_is_not_repeated() {
    let mut chat = Chat::listing([entry("a.md", "everyRound")]);
    chat.write("a.md", "the text");
    let mut situation = chat.situation(&["go"], &[]);
    let part = chat.sidecar.call("inject/step", situation.clone())["messages"][0]["parts"][1].clone();
    assert_eq!(part["text"], "the text\n");
    situation["knownTexts"] = json!([part["digest"]]);
    assert_eq!(
        chat.sidecar.call("inject/step", situation)["messages"][0]["parts"][1],
        json!({ "digest": part["digest"] })
    );
}

#[test]
fn agents_mode_takes_bare_names() {
    let mut chat = Chat::listing(["TEAM.md", "docs/X.md", " TEAM.md", "LATER.md"].map(|name| entry(name, "agents")));
    chat.write("TEAM.md", "team");
    assert_eq!(chat.explain()["candidates"], json!(["TEAM.md", "LATER.md"]));
    let rows = ["TEAM.md: injected", "docs/X.md: not-bare-name", "TEAM.md: duplicate", "LATER.md: no-such-instruction"];
    assert_eq!(chat.rows(), rows);
}

#[test]
fn a_path_is_completed_from_the_workspace_or_the_home() {
    let mut chat = Chat::listing([]);
    chat.write("docs/Style.md", "x");
    chat.disk.write("home/notes.md", "x");
    let cwd = chat.disk.path("project");
    for (typed, paths) in [
        ("", json!(["docs/"])),
        ("docs/st", json!(["docs/Style.md"])),
        ("~/n", json!(["~/notes.md"])),
        ("x/", json!([])),
    ] {
        assert_eq!(chat.sidecar.call("inject/complete", json!({ "cwd": cwd, "typed": typed }))["paths"], paths);
    }
}

#[test]
fn without_the_pages_a_skipped_file_is_told_once() {
    let mut chat = Chat::listing((0..12).map(|number| entry(&format!("gone-{number}.md"), "everyRound")));
    let notices = |chat: &mut Chat| chat.preview(&["go"], &[])["notices"].take();
    assert_eq!(notices(&mut chat), json!(null));
    chat.session["withoutPages"] = json!(true);
    let told = notices(&mut chat);
    assert!(told[0].as_str().unwrap().contains("gone-0.md is not sent"), "{told}");
    assert!(told[10].as_str().unwrap().starts_with("2 more files"), "{told}");
    chat.say("go");
    assert_eq!(notices(&mut chat), json!(null));
}
