//! Reading the keys of a header that restrict the agent.

use dsh_sidecar::{
    files::{disk::LiveDisk, locate::Locator, paths::UserFolders},
    rules::{
        Dialect, GuardAction, GuardHeader, SessionFacts,
        config::InjectConfig,
        guard_keys::{Subject, VERIFY},
        read_guard,
        sources::{self, DiskView},
    },
};
use serde_json::json;

fn guard(header: &str) -> GuardHeader {
    read_guard(&format!("---\n{header}\n---\nbody"), Dialect::Claude).expect(header)
}

#[test]
fn a_pattern_arrives_as_it_was_written_with_its_line() {
    for (header, expected) in [
        (r"forbid: \bfoo, bar\b # why", vec![(2, r"\bfoo, bar\b")]),
        (r"forbid: [a-z]+\d", vec![(2, r"[a-z]+\d")]),
        (r#"forbid: ['(?i)\bdrop\s+table\b', "\bx\\.y\"", a{1,3}, 'it''s #1']"#, {
            [r"(?i)\bdrop\s+table\b", r#"\bx\.y""#, "a{1,3}", "it's #1"].map(|text| (2, text)).into()
        }),
        ("forbid: [\n  'TODO: x', # later\n  'y',\n]", vec![(3, "TODO: x"), (4, "y")]),
        ("forbid:\n  - 'a: b'\n\n  # - off\n  - \"c,d\"  \n  -\n", vec![(3, "a: b"), (6, "c,d")]),
        ("Forbid:\n- -rf\n- '#fff'", vec![(3, "-rf"), (4, "#fff")]),
        ("forbid: |\n  one, two\n  #three", vec![(3, "one, two"), (4, "#three")]),
    ] {
        let guard = guard(header);
        let found: Vec<_> = guard.clauses.iter().map(|clause| (clause.line, clause.text.as_str())).collect();
        assert_eq!(found, expected, "{header}");
        assert!(guard.broken.is_empty(), "{header}");
    }
}

#[test]
fn every_key_is_read() {
    let all = guard(
        "paths: db/**\nforbid-commands: rm -rf\nreadOnly: True\nverify: sqlfluff lint {files}, twice\naction: Ask\n\
         refuses: ['DROP TABLE a, b;']\nallows:\n  - ls",
    );
    let clauses: Vec<_> = all.clauses.iter().map(|clause| format!("{}: {}", clause.key.name, clause.text)).collect();
    assert_eq!(clauses, ["forbidCommands: rm -rf", "readOnly: true", "verify: sqlfluff lint {files}, twice"]);
    assert_eq!((all.globs[0].typed.as_str(), all.action), ("db/**", GuardAction::Ask));
    assert_eq!((all.refuses[0].value.as_str(), all.allows[0].line), ("DROP TABLE a, b;", 9));

    for (header, script) in [
        ("verify: |\n  cd db\n  make check", "cd db\nmake check"),
        ("verify: [npm test, 'npm run lint']", "npm test && npm run lint"),
        ("verify: [ -f ok ]", "[ -f ok ]"),
        ("verify: \"my tool\" --strict", "\"my tool\" --strict"),
    ] {
        assert_eq!(guard(header).values(VERIFY).next(), Some(script));
    }
    assert!(read_guard("---\nreadOnly: false\naction: whatever\n---\nx", Dialect::Dsh).is_none());
}

#[test]
fn what_cannot_be_read_is_reported_and_never_widens_the_guard() {
    let partly = guard("forbid: [ok, '(']");
    assert_eq!((partly.clauses.len(), partly.broken[0].subject), (1, Some(Subject::Files)));
    for header in [
        "path: db/**\nreadOnly: true",
        "paths: '{a'\nreadOnly: true",
        "paths: []\nreadOnly: true",
        "readOnly: true\noops",
    ] {
        let guard = guard(header);
        assert_eq!((guard.clauses.len(), guard.broken[0].subject), (0, None), "{header}");
    }
}

#[test]
fn a_guard_loads_even_where_its_text_is_not_sent() {
    let disk = crate::support::Scratch::new();
    for (name, header, body) in [
        ("manual", "alwaysApply: false", "text".into()),
        ("large", "", "x".repeat(70_000)),
        ("empty", "", String::new()),
        ("off", "", "text".into()),
        ("subagents", "audience: subagents", "text".into()),
    ] {
        disk.write(format!("project/.dsh/rules/{name}.md"), format!("---\nforbid: x\n{header}\n---\n{body}"));
    }
    let off = json!({ "path": ".dsh/rules/off.md", "mode": "whenNeeded", "enabled": false });
    let config: InjectConfig = serde_json::from_value(json!({ "projectRules": true, "entries": [off] })).unwrap();
    let user = UserFolders { home: None, dsh_home: disk.path("home/.dsh"), agents_home: disk.path("home/.agents") };
    let live = LiveDisk::default();
    let locator = Locator::new(&live);
    let view = DiskView::new(&locator, &user, &config, Some(&disk.path("project")));
    let sources = sources::gather(&view, &SessionFacts::default(), std::iter::empty());
    let guarded: Vec<_> =
        sources.iter().filter(|source| source.guard().is_some()).map(|source| source.name()).collect();
    assert_eq!(guarded, ["empty", "large", "manual"]);
}
