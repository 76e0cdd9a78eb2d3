//! What a finding looks like in each format, and what it must not show.

use super::{SQL_RULE, SQL_RULE_PATH, check, guarded};
use crate::commit_support::Project;
use serde_json::json;

const FORMATS: [&str; 4] = ["text", "json", "sarif", "github"];

#[test]
fn a_finding_has_the_rules_sentence_a_frame_and_a_way_out() {
    let project = guarded();
    let long = format!("{} drop table wide; {}", "select 1;".repeat(50_000), "select 2;".repeat(50_000));
    let lines = ["select '表';\tDROP TABLE a; drop table b;", &long, "DROP TABLE c; -- dsh-allow sql: it is empty"];
    project.write("db/new.sql", lines.join("\n"));
    project.write("gen/api.ts", "by hand\n");
    project.write("AGENTS.md", "See [the guide](docs/guide.md).\n");
    insta::assert_snapshot!(check(&project.scratch, "--since main").stdout.split_once(" About ").unwrap().0);
}

#[test]
fn sarif_has_each_broken_rule_with_its_text() {
    let project = guarded();
    project.write(SQL_RULE_PATH, format!("{SQL_RULE}\nRename it *first*.\n"));
    project.write("db/new.sql", "/* 表 */ DROP TABLE t;\n");
    project.write("gen/api.ts", "by hand\n");
    let sarif = check(&project.scratch, "--since main --format sarif").json();
    let (rules, results) = (&sarif["runs"][0]["tool"]["driver"]["rules"], &sarif["runs"][0]["results"]);
    for (index, help) in ["Never drop a table.\n\nRename it *first*.", "Generated."].into_iter().enumerate() {
        assert_eq!((&rules[index]["id"], &rules[index]["help"]["text"]), (&results[index]["ruleId"], &help.into()));
    }
    assert_eq!((&sarif["version"], &results[0]["level"]), (&"2.1.0".into(), &"error".into()));
    let region = &results[0]["locations"][0]["physicalLocation"]["region"];
    assert_eq!(region, &json!({ "startLine": 1, "startColumn": 9, "endColumn": 19 }));

    let report = check(&project.scratch, "--since main --format json").json();
    let keys = |object: &serde_json::Value| Vec::from_iter(object.as_object().unwrap().keys().cloned()).join(" ");
    assert_eq!(keys(&report), "root passed files examples alwaysOnTokens changedFiles findings");
    assert_eq!(keys(&report["findings"][0]), "path line code severity message remedy rule");
}

#[test]
fn no_frame_shows_a_secret() {
    let rule = "---\nforbid: ['TODO', 'acme_\\w', 'hunter', 'MIIE']\n---\nNo.\n";
    let denial = r#"{ "permissions": { "deny": ["Read(vault/**)"] } }"#;
    let project = Project::new(&[(".dsh/rules/a.md", rule), (".claude/settings.json", denial)]);
    let (key, padding) = ("Zk3Lq9XwT7vB2nRm8YcD4hJs6PfU1aGe", "x = 1; ".repeat(40));
    project.write("a.py", format!("token = '{key}' # TODO: --password letmein\nuse(acme_9fK2mQ7xZ)\n"));
    project.write("b.py", format!("{padding}password = 'my hunter42' {padding}\n"));
    project.write("c.txt", format!("-----BEGIN {0} KEY-----\nMIIE{key}{key}\n-----END {0} KEY-----\n", "PRIVATE"));
    project.write(".env", "TODO=letmein\n");
    project.write("vault/a", "TODO letmein\n");
    for format in FORMATS {
        let ran = check(&project.scratch, &format!("--since HEAD --format {format}"));
        ran.expect(1, &["a.py", "b.py", "c.txt", ".env", "vault/a"]);
        for secret in [&key[..8], "letmein", "9fK2mQ7xZ", "hunter42"] {
            assert!(!ran.stdout.contains(secret), "{secret} in {}", ran.stdout);
        }
    }
    let marked = "1 | token = '[redacted]' # TODO: --password [redacted]\n  |                        ^^^^ matches";
    check(&project.scratch, "a.py")
        .expect(1, &["a.py:1:46", marked, "2 | use([redacted])\n  |     ^^^^^^^^^^ matches"]);
}

#[cfg(unix)]
#[test]
fn odd_names_and_lines_stay_text() {
    let project = guarded();
    project.write("db/a,b: 100%.sql", "DROP TABLE t; -- 100%0A::error::\n");
    let annotations = check(&project.scratch, "--since main --format github").stdout;
    let start = r"::error file=db/a%2Cb%3A 100%25.sql,line=1,title=forbidden-line::sql: Never drop a table.%0A`DROP TABLE t; -- 100%250A::error::` matches";
    assert!(annotations.starts_with(start) && annotations.lines().count() == 2, "{annotations}");
    let sarif = check(&project.scratch, "--since main --format sarif").json();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "db/a%2Cb%3A%20100%25.sql");

    let odd = "\u{1b}[2J\u{9b}\u{202e}\u{7f}\r";
    let name = format!("db/{odd}\n::error::.sql");
    project.write(&name, format!("{odd}DROP TABLE t; {odd};\n"));
    let rule = format!("---\nforbid: DROP\nverify: cat db/*; false\n---\nNo {odd} [a](<{odd}.md>).\n");
    project.write(format!(".dsh/rules/{odd}\n::error::.md"), rule);
    for format in FORMATS {
        let flags = ["check", "--since", "main", "--verify", "--format", format];
        let ran = crate::support::Ran::of(project.scratch.command().env("CLICOLOR_FORCE", "1").args(flags));
        ran.expect(1, &["failed-verify"]);
        let steers = ran.stdout.contains(['\u{9b}', '\u{202e}', '\u{7f}', '\r']) || ran.stdout.contains("\u{1b}[2J");
        assert!(!steers && !ran.stdout.lines().any(|line| line.trim().starts_with("::error::")), "{}", ran.stdout);
    }
    let report = check(&project.scratch, "--since main --format json").json();
    assert!(report["findings"].as_array().unwrap().iter().any(|finding| finding["path"] == name));
}

#[cfg(unix)]
#[test]
fn the_trust_dialog_gets_names_as_text() {
    let mut project = Project::new(&[(".dsh/rules/a\u{202e}\n.md", "---\nverify: echo \u{202e}\n---\nA.\n")]);
    let item = project.sidecar.call("project/list", json!({ "cwd": project.root }))["items"][0].take();
    assert_eq!(item["shortPath"], r".dsh/rules/a\u{202e}\n.md");
    assert_eq!(item["programs"][0]["definition"], r"echo \u{202e}");
}

#[test]
fn a_key_that_one_rule_finds_is_hidden_in_another_rules_finding() {
    let project = crate::commit_support::Project::new(&[
        (".dsh/rules/keys.md", "---\nforbid: 'ACME-\\w{16}'\n---\nNo keys.\n"),
        (".dsh/rules/later.md", "---\nforbid: later\n---\nDo it now.\n"),
    ]);
    project.write("a.js", "connect('ACME-a8Kd92LmQ0zX71Bp') // later\n");
    for format in ["text", "json", "github", "sarif"] {
        let ran = project.scratch.run(&["check", "--since", "HEAD", "--format", format]);
        ran.expect(1, &["connect(", "later"]);
        assert!(!ran.stdout.contains("a8Kd92"), "{}", ran.stdout);
    }
}
