//! A live chat, which sees every step, and `check --since`, which sees one diff, find the same violations.

use super::chat::{Chat, LOCK_RULE, SQL_RULE, text};
use crate::support::seeded;
use proptest::{prelude::*, sample::select};
use serde_json::Value;

const FILES: [&str; 8] =
    ["db/a.sql", "db/d.js", "db/e.py", "db/b.sql", "db/deep/c.sql", "notes.md", "vendor/x", "vendor/y"];
const LINES: [&str; 7] =
    ["eval(a)", "/* eval(b) */", "DROP TABLE a;", "  DROP TABLE a;", "drop table b;", "DROP INDEX i;", "SELECT 1;"];

const CODE_RULE: [(&str, &str); 2] =
    [(".dsh/rules/eval.md", "---\nforbidCode: eval($$$)\n---\nNo eval.\n"), ("db/d.js", "eval(a)\n")];

/// `gen/a` and `gen/b` change only by `seq`, since `check` does not judge them.
const NEWER_RULES: [(&str, &str); 4] = [
    (".dsh/rules/index.md", "---\nfiles: [db/**]\nforbid: (?i)drop\nexcept: ['^ ', ' b;']\n---\nNo drops.\n"),
    (".dsh/rules/notes.md", "---\nfiles: [db/*.sql]\nrequires: [notes.md, vendor/y]\n---\nNote it.\n"),
    (".dsh/rules/gen.md", "---\nfiles: [gen/**]\nreadOnly: true\nchangedBy: seq\n---\nGenerate it.\n"),
    (".dsh/rules/copy.md", "---\nforbidRun: cp vendor/*\nexcept: notes\n---\nNo copies.\n"),
];

fn edit() -> impl Strategy<Value = String> {
    let (file, line) = (|| select(&FILES[..]), || select(&LINES[..]));
    prop_oneof![
        3 => (file(), line()).prop_map(|(file, line)| format!("echo '{line}' >> {file}")),
        1 => (file(), line()).prop_map(|(file, line)| format!("echo '{line}' > {file}")),
        2 => (file(), select(&["1d", "$d", "s/INDEX/TABLE/", "s/^ *//", "s/$/\\r/"][..]))
            .prop_map(|(file, script)| format!("sed -i '{script}' {file}")),
        3 => (select(&["mv", "cp"][..]), file(), file()).prop_map(|(program, from, to)| format!("{program} {from} {to}")),
        1 => file().prop_map(|file| format!("rm -f {file}")),
        1 => Just("git add -A; git commit -qm More".to_owned()),
    ]
}

/// `path:line` for a line, and the path alone for a whole file.
fn place_of(finding: &Value) -> Option<String> {
    match finding["code"].as_str()? {
        "forbidden-line" => Some(format!("{}:{}", text(&finding["path"]), finding["line"])),
        "read-only" | "missing-change" => Some(text(&finding["path"])),
        _ => None,
    }
}

proptest! {
    #![proptest_config(seeded(36))]

    #[test]
    fn a_live_chat_and_check_agree(edits in prop::collection::vec((edit(), prop::bool::weighted(0.8), 0..6usize), 1..7)) {
        let files = [("db/a.sql", "DROP TABLE a;\nDROP INDEX i;\n"), ("db/deep/c.sql", "SELECT 1;\n"), ("vendor/x", "SELECT 1;\n")];
        let mut chat = Chat::new(&[&[SQL_RULE, LOCK_RULE, ("notes.md", "drop table b;\n")], &files[..], &NEWER_RULES, &CODE_RULE].concat());
        let start = chat.as_user("git switch -qc work; mkdir gen; git rev-parse HEAD");
        for (script, is_hidden, generated) in edits {
            if generated < 2 {
                chat.bash(&format!("seq {} >> gen/{}", generated + 1, ["a", "b"][generated]));
            }
            // A script that the guards can read may be refused, and then changes nothing for either side.
            if is_hidden {
                chat.unseen(&format!("{script}; true"));
            } else {
                chat.bash(&script);
            }
        }

        // What the agent is not sent back for is in the user's last notice.
        chat.told();
        chat.stop(3);
        let message = chat.told();
        let mut live: Vec<String> =
            message.lines().filter_map(|line| Some(line.strip_prefix("- ")?.split_once(": ")?.0.to_owned())).collect();
        let report = chat.scratch.run(&["check", "--since", start.trim(), "--format", "json"]).json();
        let mut checked: Vec<String> = report["findings"].as_array().unwrap().iter().filter_map(place_of).collect();
        live.sort();
        checked.sort();
        prop_assert_eq!(live, checked);
    }
}
