//! `dsh-sidecar rule backtest`, and `check` on whole files. Real dsh logs are judged in tests/host/gate.test.js.

use crate::{
    guard::chat::{Chat, LOCK_RULE, SQL_RULE, has, text},
    stats::Log,
    support::{saved_variants, seeded},
};
use proptest::{prelude::*, sample::select};
use serde_json::{Value, json};

const ADD_ONLY: (&str, &str) = (".dsh/rules/applied.md", "---\nfiles: [db/**]\nreadOnly: existing\n---\nAdd one.\n");
const NOTED: (&str, &str) = (".dsh/rules/noted.md", "---\nfiles: [vendor/**]\nrequires: notes.md\n---\nSay why.\n");

fn backtest(chat: &Chat, arguments: &[&str]) -> Value {
    chat.scratch.run(&[&["rule", "backtest", "--json"], arguments].concat()).json()
}

fn totals(part: &Value) -> (u64, u64) {
    (part["checked"].as_u64().unwrap(), part["refused"].as_u64().unwrap())
}

/// Five commits, of which one adds a forbidden line unasked.
fn history() -> Chat {
    let chat = Chat::new(&[SQL_RULE, ("db/a.sql", "SELECT 1;\n"), (".gitignore", "ignored.sql")]);
    chat.as_user(
        "echo 'DROP TABLE a;' >> db/a.sql; git commit -qam 'Drop a'
        git mv db/a.sql db/b.sql; git commit -qm Rename
        git switch -qc side; echo 'drop table b;' >> db/b.sql; git commit -qam 'Drop b' -m 'dsh-allow sql: unused'
        git switch -q main; git merge -q --no-ff side -m Merge; git commit -q --allow-empty -m Nothing",
    );
    chat
}

#[test]
fn it_counts_the_tree_and_the_commits_and_touches_nothing() {
    let chat = history();
    chat.as_user("git config core.fsmonitor 'touch ../ran'; git config diff.external 'touch ../ran'");
    let state = || chat.as_user("find . .. -maxdepth 2 -type f | sort | xargs cksum");
    let before = state();
    let rule = backtest(&chat, &[])["rules"][0].take();
    assert_eq!(
        (&rule["name"], &rule["tree"]["matches"], &rule["tree"]["files"]),
        (&json!("sql"), &json!(2), &json!(1))
    );
    assert_eq!((totals(&rule["commits"]), totals(&rule["sessions"])), ((5, 1), (0, 0)));
    has(&text(&rule["commits"]["examples"][0]["at"]), " Drop a");
    has(&text(&rule["commits"]["examples"][0]["text"]), "db/a.sql:2: the line `DROP TABLE a;`");
    assert_eq!(totals(&backtest(&chat, &["SQL", "--commits", "3"])["rules"][0]["commits"]), (3, 0));
    chat.scratch.run(&["rule", "backtest"]).expect(0, &["1 of 5", "db/b.sql:2"]);
    assert_eq!(state(), before);
}

#[test]
fn a_rule_is_tried_before_it_is_in_the_project_however_it_was_saved() {
    let chat = history();
    for (name, bytes) in saved_variants("---\nforbid: SELECT\n---\nNo queries.\n") {
        chat.scratch.write("draft.md", bytes);
        let rule = backtest(&chat, &["../draft.md"])["rules"][0].take();
        assert_eq!((&rule["tree"]["matches"], totals(&rule["commits"])), (&json!(1), (5, 1)), "{name}");
    }
    chat.scratch.run(&["rule", "backtest", "nonsense"]).expect(2, &["neither the name nor the file"]);
}

#[test]
fn list_try_and_backtest_see_the_rules_of_one_profile() {
    let chat = history();
    chat.scratch.write("home/team/.dsh/rules/queries.md", "---\nforbid: SELECT\n---\nNo queries.\n");
    let config = "{entries: [{path: ~/team/.dsh/rules, mode: whenNeeded}], exclude: ['**/sql.md']}";
    chat.scratch.write("home/.dsh/profiles/work/package.json", "{}");
    chat.scratch
        .write("home/.dsh/profiles/work/cordis.patch.yml", format!("- id: prompt-file-injector\n  config: {config}\n"));
    for (flags, name) in [(&[][..], "sql"), (&["--profile", "work"], "queries")] {
        let run =
            |words: &[&str]| chat.scratch.run(&[&["rule"], words, &["--json"], flags].concat()).json()["rules"].take();
        let names = |rules: Value, is_wanted: fn(&&Value) -> bool| {
            Vec::from_iter(rules.as_array().unwrap().iter().filter(is_wanted).map(|rule| text(&rule["name"])))
        };
        assert_eq!(names(run(&["list"]), |rule| rule["files"][0]["guards"][0].is_object()), [name]);
        assert_eq!(run(&["try", "--file", "db/c.sql", "--text", "SELECT 1; DROP TABLE c;"]), json!([name]));
        assert_eq!(names(run(&["backtest"]), |_| true), [name]);
    }
}

#[test]
fn a_shallow_clone_says_so_and_a_folder_without_git_has_its_tree() {
    let chat = history();
    chat.as_user("git clone -q --no-local --depth 3 . ../shallow");
    let shallow = backtest(&chat, &["--cwd", "../shallow"]);
    assert_eq!((&shallow["isShallow"], totals(&shallow["rules"][0]["commits"])), (&json!(true), (2, 0)));

    let plain = backtest(&Chat::without_git(&[SQL_RULE, ("db/a.sql", "DROP TABLE a;")]), &[]);
    assert_eq!(plain["rules"][0]["tree"]["matches"], 1);
    has(&text(&plain["warnings"][0]), "no commits were checked");
}

fn for_page(chat: &mut Chat, commits: usize) -> Value {
    chat.sidecar.call("rules/backtest", json!({ "place": chat.context(), "commits": commits }))
}

#[test]
fn the_chart_has_each_commit_and_a_draft_is_judged_in_the_place_of_its_file() {
    let mut chat = history();
    let refused =
        |answer: &Value| Vec::from_iter(answer["chart"].as_array().unwrap().iter().map(|span| span["refused"].clone()));
    let saved = for_page(&mut chat, 200);
    assert_eq!(refused(&saved), [0, 1, 0, 0, 0]);
    has(&text(&saved["chart"][1]["example"]), " Drop a");
    let draft = json!({ "path": SQL_RULE.0, "text": SQL_RULE.1, "fields": { "forbid": "SELECT" } });
    let drafted =
        chat.sidecar.call("rules/backtest", json!({ "place": chat.context(), "commits": 200, "draft": draft }));
    assert_eq!(refused(&drafted), [1, 0, 0, 0, 0]);
}

#[test]
fn a_long_history_is_read_in_batches_without_a_gap_and_in_the_same_memory() {
    let mut chat = Chat::new(&[SQL_RULE]);
    let commit = |number: usize| {
        let sql = format!("-- {number}\n{}", "DROP TABLE t;\n".repeat(number % 2));
        let parent = if number == 1 { "from refs/heads/main^0\n" } else { "" };
        format!(
            "commit refs/heads/main\ncommitter T <t@example.com> 1 +0000\ndata 0\n{parent}M 644 inline db/a.sql\ndata {}\n{sql}\n",
            sql.len()
        )
    };
    chat.scratch.write("stream", String::from_iter((1..=1_999).map(commit)));
    chat.as_user("git fast-import --quiet < ../stream");
    assert_eq!(totals(&for_page(&mut chat, 200)["backtest"]["rules"][0]["commits"]), (200, 100));
    let earlier_peak = chat.sidecar.peak_mebibytes();
    let long = for_page(&mut chat, 5_000);
    assert_eq!(totals(&long["backtest"]["rules"][0]["commits"]), (2_000, 1_000));
    let spans = long["chart"].as_array().unwrap();
    assert!(spans.len() == 200 && spans.iter().all(|span| span["commits"] == 10 && span["refused"] == 5));
    assert!(chat.sidecar.peak_mebibytes() <= earlier_peak.map(|peak| peak + 3));
}

#[test]
fn a_rule_or_the_first_commit_may_bring_read_only_files_and_line_ends_are_no_change() {
    let chat = Chat::new(&[LOCK_RULE, NOTED, ("vendor/x", "x\n"), ("notes.md", "n\n")]);
    chat.as_user("printf 'x\\r\\n' > vendor/x; git commit -qam Windows");
    chat.scratch.write("project/.dsh/rules/raw.md", "---\nfiles: [raw/**]\nreadOnly: true\n---\n");
    chat.as_user("mkdir raw; echo 1 > raw/a; git add -A; git commit -qm Raw");
    chat.scratch.run(&["check", "--since", "HEAD~2"]).expect(0, &[]);
    for rule in backtest(&chat, &[])["rules"].as_array().unwrap() {
        assert_eq!(totals(&rule["commits"]), (3, 0), "{rule}");
    }
    chat.as_user(
        "git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),raw/library; git commit -qm Submodule",
    );
    assert_eq!(totals(&backtest(&chat, &["raw"])["rules"][0]["commits"]), (4, 1));
}

#[test]
fn what_could_not_be_judged_is_named() {
    let chat = Chat::new(&[SQL_RULE, (".dsh/rules/release.md", "---\nbranches: release\nforbid: TODO\n---\n")]);
    chat.scratch.write("project/db/dump.sql", vec![b'a'; 9 << 20]);
    chat.as_user("git add -A; git commit -qm Dump; git rm -q db/dump.sql; git commit -qm Gone");
    chat.scratch
        .run(&["rule", "backtest"])
        .expect(0, &["db/dump.sql is past a limit", "release is for other branches"]);
}

#[test]
fn a_past_call_may_change_a_file_until_that_is_committed() {
    let chat = Chat::new(&[ADD_ONLY]);
    chat.as_user("mkdir db; echo 1 > db/a.sql; git add -A; GIT_COMMITTER_DATE='@1500000000 +0000' git commit -qm Add");
    let mut log = Log::new(&chat.scratch, "project");
    for (seconds, command) in [
        (1_400_000_000_u64, "echo 0 >> db/a.sql"),
        (1_600_000_000, "echo 2 > db/a.sql"),
        (1_600_000_000, "rm db/new.sql"),
        (1_400_000_000, "rm -r db"),
        (1_600_000_000, "rm -r db"),
    ] {
        let arguments = json!({ "command": command }).to_string();
        log.add("tool/call", json!({ "callId": command, "name": "bash", "arguments": arguments }), Value::Null);
        log.add("tool/result", json!({ "message": { "toolCallId": command } }), Value::Null);
        log.lines.last_mut().unwrap()["time"] = json!(seconds * 1_000);
    }
    log.save(&chat.scratch, "one");
    let sessions = backtest(&chat, &[])["rules"][0]["sessions"].take();
    assert_eq!(
        (totals(&sessions), text(&sessions["examples"][0]["text"])),
        ((5, 2), "db/a.sql: the file is read-only".into())
    );
}

#[test]
fn a_generator_frees_only_its_own_writes_as_in_a_chat() {
    let rule = (".dsh/rules/lock.md", "---\nfiles: [lock]\nreadOnly: true\nchangedBy: seq\n---\nGenerate it.\n");
    let mut chat = Chat::new(&[rule, ("lock", "1\n")]);
    let mut log = Log::new(&chat.scratch, "project");
    for (command, passes) in [
        ("seq 2 > lock", true),
        ("rm lock && seq 2", true),
        ("seq 2 && sed -i s/1/2/ lock", false),
        ("seq 2 && rm lo*", false),
    ] {
        assert_eq!(chat.refusal(command).is_empty(), passes, "{command}");
        let arguments = json!({ "command": command }).to_string();
        log.add("tool/call", json!({ "callId": command, "name": "bash", "arguments": arguments }), Value::Null);
        log.add("tool/result", json!({ "message": { "toolCallId": command } }), Value::Null);
    }
    log.save(&chat.scratch, "one");
    assert_eq!(totals(&backtest(&chat, &[])["rules"][0]["sessions"]), (4, 2));
}

#[test]
fn check_holds_whole_files_to_the_guards() {
    let chat = history();
    chat.as_user(
        "echo 'DROP TABLE c;' > db/ignored.sql; printf -- '-- dsh-allow sql: old\\nDROP TABLE d;' > db/waived.sql",
    );
    let places = |arguments: &[&str]| {
        let report = chat.scratch.run(&[&["check", "--format", "json"], arguments].concat()).json();
        let findings = report["findings"].as_array().unwrap().iter();
        Vec::from_iter(findings.map(|found| format!("{}:{}", text(&found["path"]), found["line"])))
    };
    assert_eq!(places(&[]), [""; 0]);
    for arguments in [&["--all"][..], &["db"], &["--all", "--cwd", "db"], &["--cwd", "db", "b.sql", "waived.sql"]] {
        assert_eq!(places(arguments), ["db/b.sql:2", "db/b.sql:3"], "{arguments:?}");
    }
    assert_eq!(places(&["db/ignored.sql"]), ["db/ignored.sql:1"]);
    chat.scratch.run(&["check", "--all"]).expect(1, &["DROP TABLE a;"]);
    chat.scratch.run(&["check", "db/none.sql"]).expect(2, &["none.sql"]);
}

fn edit() -> impl Strategy<Value = String> {
    let file = || select(&["db/a.sql", "db/b.sql", "notes.md", "vendor/x"][..]);
    prop_oneof![
        3 => (file(), select(&["DROP TABLE a;", "SELECT 1;"][..])).prop_map(|(file, line)| format!("echo '{line}' >> {file}")),
        2 => (file(), select(&["1d", "s/^/ /", "s/SELECT 1/drop table b/"][..])).prop_map(|(file, script)| format!("sed -i '{script}' {file}")),
        2 => (file(), file()).prop_map(|(from, to)| format!("mv {from} {to}")),
        1 => file().prop_map(|file| format!("chmod +x {file}")),
    ]
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn it_agrees_with_check_run_commit_by_commit(commits in prop::collection::vec(prop::collection::vec(edit(), 1..4), 8)) {
        let chat = Chat::new(&[SQL_RULE, LOCK_RULE, ADD_ONLY, NOTED, ("db/a.sql", "DROP TABLE a;\n"), ("vendor/x", "x\n")]);
        let mut reports = Vec::new();
        for edits in &commits {
            chat.as_user(&format!("{}; git add -A; git commit -q --allow-empty -m More", edits.join("; ")));
            reports.push(chat.scratch.run(&["check", "--since", "HEAD^", "--format", "json"]).json());
        }
        for rule in backtest(&chat, &["--commits", "8"])["rules"].as_array().unwrap() {
            let breaks_it = |report: &&Value| report["findings"].as_array().unwrap().iter().any(|found| found["rule"] == rule["path"]);
            prop_assert_eq!(totals(&rule["commits"]), (8, reports.iter().filter(breaks_it).count() as u64), "{}", rule);
        }
    }
}
