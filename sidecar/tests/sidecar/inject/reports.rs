//! The reports that people read.

use super::chat::{Chat, entry};
use crate::support::Scratch;
use serde_json::{Value, json};

const ON_SQL: &str = "---\npaths: [\"db/**/*.sql\", \"!db/old/**\"]\n---\nPlural table names.";

fn without_folder(chat: &Chat, text: &str) -> String {
    chat.disk.shorten(text, "")
}

fn explain(scratch: &Scratch, args: &[&str]) -> String {
    let output = scratch.command().arg("explain").args(args).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn explain_needs_no_profile_and_gives_each_globs_verdict() {
    let scratch = Scratch::new();
    scratch.write("project/.claude/rules/sql.md", ON_SQL);
    scratch.write("project/.clinerules/top.md", "---\npaths: [\"*.sql\"]\n---\nUpper case.");
    scratch.write("project/AGENTS.md", "Be kind.");
    scratch.write("project/db/a.sql", "");
    let report: Value = serde_json::from_str(&explain(&scratch, &["--touch", "db/a.sql", "--json"])).unwrap();
    let verdicts: Vec<&Value> =
        report["touched"][0]["globs"].as_array().unwrap().iter().map(|glob| &glob["verdict"]).collect();
    assert_eq!(verdicts, ["matches", "no-match", "top-folder-only"]);

    // The scratch folder's name changes a column's width and the tokens of a path.
    let text = scratch.shorten(&explain(&scratch, &["--touch", "db/a.sql"]), "");
    let text = text
        .replace(&format!(" {} ", report["costs"]["total"]), " N ")
        .replace(&format!(" {},", report["costs"]["total"]), " N,");
    let lines: Vec<String> = text
        .lines()
        .map(|line| line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" | "))
        .collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn injected_keeps_what_the_model_has_apart_from_what_is_predicted() {
    let mut chat =
        Chat::listing([entry("kept.md", "whenNeeded"), entry("off.md", "whenNeeded"), entry("turn.md", "everyRound")]);
    for name in ["kept.md", "off.md", "turn.md", "new.md"] {
        chat.write(name, format!("The rule in {name}."));
    }
    let step = chat.preview(&["hello"], &[]);
    chat.turn = 1;
    let text = |message: &Value| -> String {
        message["parts"].as_array().unwrap().iter().map(|part| part["text"].as_str().unwrap()).collect()
    };
    let messages = step["messages"].as_array().unwrap();
    let view: Vec<Value> =
        messages.iter().map(|message| json!({ "text": text(message), "source": message["source"] })).collect();
    let deliveries = &messages[1]["source"]["files"];

    chat.write("kept.md", "A longer rule than there was before.");
    chat.config["entries"][1]["enabled"] = json!(false);
    chat.config["entries"]
        .as_array_mut()
        .unwrap()
        .extend([entry("new.md", "whenNeeded"), entry("lost.md", "whenNeeded")]);
    let situation = json!({
        "config": chat.config, "session": chat.session, "turn": 2, "startsTurn": true,
        "history": { "block": [], "deliveries": deliveries },
    });
    let params = json!({ "situation": situation, "view": { "messages": view } });
    let report = chat.sidecar.call("inject/conversation", params.clone());
    let mut text = chat.sidecar.call("inject/describe", params.clone())["text"].as_str().unwrap().to_owned();
    for part in ["given", "next"] {
        text = text.replace(&format!("about {} tokens", report[part]["tokens"]), "about N tokens");
    }
    insta::assert_snapshot!(without_folder(&chat, &text));

    let mut by_name = params;
    by_name["query"] = json!("new");
    let story = chat.sidecar.call("inject/describe", by_name);
    assert_eq!(
        without_folder(&chat, story["text"].as_str().unwrap()),
        "/project/new.md\n  now: whenNeeded, due with the next message"
    );
}

#[test]
fn a_conversation_lists_a_rule_once_however_many_ways_lead_to_it() {
    let mut chat = Chat::new(json!({ "projectRules": true, "entries": [entry(".claude/rules", "whenNeeded")] }));
    chat.write(".claude/rules/sql.md", ON_SQL);
    chat.write(".claude/rules/always.md", "Be brief.");
    chat.write(".claude/rules/empty.md", "");
    let params = json!({ "situation": chat.situation(&[], &[]), "view": {} });
    let others = chat.sidecar.call("inject/conversation", params)["others"].take();
    let row = |file: &Value| format!("{} {}", without_folder(&chat, file["path"].as_str().unwrap()), file["status"]);
    let rows: Vec<_> = others.as_array().unwrap().iter().map(row).collect();
    assert_eq!(rows, [r#"/project/.claude/rules/empty.md "skipped""#, r#"/project/.claude/rules/sql.md "waiting""#]);
}

#[test]
fn a_text_in_the_system_block_and_in_every_turn_is_marked() {
    let mut chat = Chat::listing([entry("a.md", "system"), entry("a.md", "everyRound")]);
    chat.write("a.md", "alpha");
    let files = chat.explain()["files"].take();
    assert_eq!(files[0]["warnings"], json!([]));
    assert_eq!(files[1]["warnings"], json!(["sent twice: the system block has the same text"]));
}

#[test]
fn dshs_own_files_are_shown_beside_ours() {
    let mut chat = Chat::listing([entry("TEAM.md", "agents")]);
    chat.write("TEAM.md", "Team rule.");
    chat.write("AGENTS.md", "Be kind.");
    let report = chat.explain();
    assert_eq!(
        report["instructions"],
        "Instructions from: AGENTS.md\n\nBe kind.\n\nInstructions from: TEAM.md\n\nTeam rule."
    );
    let (files, costs) = (&report["instructionFiles"], &report["costs"]);
    assert_eq!(
        [&costs["dshOwn"], &costs["agents"], &costs["total"]],
        [&files[0]["tokens"], &files[1]["tokens"], &files[1]["tokens"]]
    );
}

#[test]
fn only_an_entry_for_the_whole_folder_takes_its_offer_away() {
    for (path, is_offered) in [
        (".claude/rules/sql.md", true),
        (".claude/rules/s*.md", true),
        (".claude/rules/", false),
        (".claude/rules/**/*.md", false),
    ] {
        let mut chat = Chat::listing([entry(path, "whenNeeded")]);
        chat.write(".claude/rules/sql.md", ON_SQL);
        assert_eq!(chat.explain()["unloadedFolders"] != json!([]), is_offered, "{path}");
    }
}

#[test]
fn a_rule_that_an_entry_lists_too_has_a_code_of_its_own() {
    let mut chat = Chat::new(json!({ "projectRules": true, "entries": [entry(".claude/rules/a.md", "system")] }));
    chat.write(".claude/rules/a.md", "alpha");
    assert_eq!(chat.explain()["files"][1]["why"], json!({ "code": "listed-by-entry" }));
}

#[test]
fn an_entry_repeats_another_only_where_both_apply() {
    let in_workspace = |id: &str| json!({ "path": "a.md", "mode": "system", "workspaceId": id });
    let mut chat = Chat::listing([
        in_workspace("w1"),
        in_workspace("w2"),
        json!({ "path": "a.md", "mode": "system", "audience": "main" }),
        json!({ "path": "a.md", "mode": "system", "enabled": false }),
        entry("a.md", "everyRound"),
        entry(" ./a.md", "system"),
    ]);
    assert_eq!(chat.explain()["repeatedEntries"], json!([{ "entry": 5, "earlier": 0 }]));
}

#[test]
fn a_files_exclude_glob_switches_off_that_file_alone() {
    let names = ["a.md", "[a].md", "(a).md", "{a,b}.md", "deep/a.md"];
    let mut chat = Chat::listing([entry(".", "whenNeeded")]);
    names.iter().for_each(|name| chat.write(name, name));
    for index in 0..names.len() {
        chat.config["exclude"] = json!([chat.explain()["files"][index]["excludeGlob"]]);
        let excluded: Vec<bool> = chat.rows().iter().map(|row| row.ends_with("excluded")).collect();
        assert_eq!(excluded, Vec::from_iter((0..names.len()).map(|other| other == index)), "{}", chat.config);
    }
}

#[test]
fn warn_tokens_names_the_largest_files_and_zero_is_never() {
    let mut chat = Chat::listing([entry("small.md", "system"), entry("large.md", "whenNeeded")]);
    chat.write("small.md", "word ".repeat(100));
    chat.write("large.md", "word ".repeat(900));
    let total = chat.explain()["costs"]["total"].as_u64().unwrap();
    for (limit, warns) in [(0, false), (total, false), (total - 1, true)] {
        chat.config["warnTokens"] = json!(limit);
        assert_eq!(chat.warnings().contains("The largest: large.md"), warns, "{limit}");
    }
}

#[test]
fn a_number_past_its_type_is_refused_in_plain_words() {
    let scratch = Scratch::new();
    let params = json!({ "config": { "entries": [{ "resendAfterTurns": 99_999_999_999_u64 }] } }).to_string();
    let output = scratch.command().args(["call", "inject/explain", &params]).output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(error.contains("entries[0].resendAfterTurns") && error.contains("a whole number from 0 to"), "{error}");
    assert!(!error.contains("column"), "{error}");
}
