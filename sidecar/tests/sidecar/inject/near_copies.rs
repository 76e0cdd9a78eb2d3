//! Near-copies are sent as differences, and every rule says where it applies.

use super::chat::{Chat, bodies, entry};
use crate::{support::seeded, system::slashed};
use proptest::{prelude::*, test_runner::TestRunner};
use serde_json::json;
use std::{cell::Cell, collections::BTreeMap};

fn lines(count: usize) -> Vec<String> {
    (1..=count)
        .map(|number| format!("- Point {number}: keep each module small, and name it after its one job.\n"))
        .collect()
}

fn without_root(chat: &Chat, text: &str) -> String {
    chat.disk.without_project(text)
}

#[test]
fn a_near_copy_is_sent_as_its_difference_with_its_own_scope() {
    let mut chat = Chat::with_project_rules();
    let body = format!("# Style\n{}## Never\n- Use tabs.\n", lines(10).concat());
    chat.write(".claude/rules/a.md", format!("---\npaths: [\"src/**\", \"!src/old/**\"]\n---\n{body}"));
    chat.write(".cursor/rules/a.mdc", format!("---\nglobs: *.sql\n---\n{}", body.replace("tabs", "SELECT *")));
    assert!(chat.touch("src/a.py").contains("\nOnly for files matching src/** other than src/old/**:\n<pfi-file"));
    let second = chat.touch("db/a.sql");
    insta::assert_snapshot!(without_root(&chat, &second), @r#"
    <pfi-update>
    The user's instructions, from files. Follow them, unless the user directly asks otherwise.
    A file with `like` is a rule of its own. Its text is that of the named file, without the lines marked - and with those marked +. @@ gives the line and the section.
    Only for files matching *.sql:
    <pfi-file path=".cursor/rules/a.mdc" like=".claude/rules/a.md">
    @@ 13 ## Never
    -- Use tabs.
    +- Use SELECT *.
    </pfi-file>
    </pfi-update>
    "#);
    assert_eq!(chat.say("go on"), "");
}

#[test]
fn a_near_copy_is_sent_whole_once_the_other_is_compacted_edited_or_withdrawn() {
    let (first, second) = (lines(20).concat(), lines(21).concat());
    let events: [fn(&mut Chat); 3] =
        [|chat| chat.compact_oldest(1), |chat| chat.write("a.md", lines(19).concat()), |chat| chat.remove("a.md")];
    for event in events {
        let mut chat = Chat::listing([entry("a.md", "whenNeeded"), entry("b.md", "whenNeeded")]);
        chat.write("a.md", &first);
        chat.write("b.md", &second);
        assert!(chat.say("go").contains(" like="));
        event(&mut chat);
        assert_eq!(bodies(&chat.say("go")).last(), Some(&second.trim_end()));
        assert_eq!(chat.say("go"), "");
    }
}

#[test]
fn only_a_close_copy_that_comes_out_shorter_is_a_near_copy() {
    let with_other_lines =
        |count: usize| [lines(20 - count), vec!["- Something else.\n".into(); count]].concat().concat();
    for (first, second, is_near) in [
        (lines(20).concat(), with_other_lines(4), true),
        (lines(20).concat(), with_other_lines(5), false),
        (lines(200).concat(), lines(20).concat(), false),
        ("a\nb\nc\nd\ne\n".into(), "a\nb\nc\nd\nf\n".into(), false),
    ] {
        let mut chat = Chat::listing([entry("a.md", "whenNeeded"), entry("b.md", "whenNeeded")]);
        chat.write("a.md", first);
        chat.write("b.md", &second);
        assert_eq!(chat.say("go").contains(" like="), is_near, "{second}");
    }
}

#[test]
fn one_text_with_two_scopes_keeps_both() {
    let mut chat = Chat::with_project_rules();
    chat.write(".claude/rules/a.md", "---\npaths: docs/**\n---\nKeep it short.");
    chat.write(".cursor/rules/a.mdc", "---\nglobs: *.txt\n---\nKeep it short.");
    chat.touch("docs/a.md");
    let note = chat.touch("b.txt");
    assert_eq!(
        without_root(&chat, &note),
        "<pfi-update>\n.claude/rules/a.md now holds for files matching docs/**, and for files matching *.txt.\n</pfi-update>"
    );
    chat.restart();
    assert_eq!([chat.touch("c.txt"), chat.touch("docs/b.md"), chat.say("go")], ["", "", ""]);

    chat.write(".claude/rules/a.md", "Keep it short.");
    assert!(chat.say("go").contains("a.md now applies to all your work."));
}

#[test]
fn each_kind_of_trigger_is_put_into_words() {
    let mut chat = Chat::with_project_rules();
    chat.config["entries"] =
        json!([{ "path": "db.md", "mode": "system", "when": { "keywords": ["<pfi-x>", "table"] } }]);
    chat.write("db.md", "db");
    chat.write(".claude/rules/all.md", "all");
    chat.write(".claude/rules/git.md", "---\ncommands: ^git push\ncontains: import x\n---\ngit");
    chat.write("web/.claude/rules/a.md", "web @b.txt");
    chat.write("web/.claude/rules/b.txt", "imported");
    chat.write("web/.cursor/rules/css.mdc", "---\nglobs: *.css\n---\ncss");
    let sent = chat.say("a table in web/a.css, see @git");
    let sent = without_root(&chat, &sent);
    insta::assert_snapshot!(sent.lines().filter(|line| line.starts_with("Only")).collect::<Vec<_>>().join("\n"), @r"
    Only for tasks about &lt;pfi-x> or table:
    Only for files whose text matches /import x/, and for shell commands matching /^git push/:
    Only for work under web:
    Only for the rules that import it:
    Only for files under web matching *.css:
    ");
    assert!(!sent.contains("replaces"));
    chat.write("db.md", "edited");
    assert!(chat.say("go").contains("This replaces the earlier copy:\nOnly for tasks about"));
}

/// Each file's text as a reader gets it from these messages alone. `None` where a difference has nothing to apply to.
fn rebuild(messages: &[String]) -> BTreeMap<String, Option<String>> {
    let part = regex::Regex::new(
        r#"(?s)<pfi-file path="([^"]*)"(?: like="([^"]*)")?>\n(.*?)</pfi-file>|(\S+) no longer applies"#,
    )
    .unwrap();
    let mut newest = BTreeMap::new();
    for found in messages.iter().flat_map(|message| part.captures_iter(message)) {
        match found.get(4) {
            Some(withdrawn) => newest.remove(withdrawn.as_str()),
            None => newest.insert(found[1].to_owned(), (found.get(2).map(|like| like.as_str()), found[3].to_owned())),
        };
    }
    let text_of = |(like, body): &(Option<&str>, String)| match like {
        None => Some(body.clone()),
        Some(other) => newest.get(*other).filter(|(like, _)| like.is_none()).and_then(|(_, old)| apply(old, body)),
    };
    newest.iter().map(|(path, copy)| (path.clone(), text_of(copy))).collect()
}

fn apply(old: &str, difference: &str) -> Option<String> {
    let old: Vec<&str> = old.split_inclusive('\n').collect();
    let (mut new, mut next) = (String::new(), 0);
    for line in difference.split_inclusive('\n') {
        match line.split_at(1) {
            ("+", added) => new += added,
            ("-", dropped) if old.get(next) == Some(&dropped) => next += 1,
            ("@", place) => {
                let at = place.split_whitespace().nth(1)?.parse::<usize>().ok()? - 1;
                new += &old.get(next..at)?.concat();
                next = at;
            }
            _ => return None,
        }
    }
    Some(new + &old[next..].concat())
}

#[derive(Debug, Clone)]
enum Event {
    /// The file, and the lines in which it differs from the common text.
    Write(usize, Vec<(usize, &'static str)>),
    Delete(usize),
    CompactOldest(usize),
    Restart,
}

#[test]
fn every_due_rule_can_be_rebuilt_exactly_from_what_is_in_view() {
    let odd_line =
        proptest::sample::select(vec!["", "\n", "+ plus\n", "- minus\n", "@@ 1\n", "# Head\n", "one\ntwo\n"]);
    let event = prop_oneof![
        6 => (0..4usize, prop::collection::vec((0..20usize, odd_line), 0..5)).prop_map(|(file, edits)| Event::Write(file, edits)),
        1 => (0..4usize).prop_map(Event::Delete),
        2 => (1..3usize).prop_map(Event::CompactOldest),
        1 => Just(Event::Restart),
    ];
    let near_copies = Cell::new(0);
    let steps = prop::collection::vec(prop::collection::vec(event, 1..4), 1..14);
    let config = seeded(60);
    let enough = 100 * config.cases as usize / 60;
    let outcome = TestRunner::new(config).run(&steps, |steps| {
        let mut chat = Chat::with_project_rules();
        let (mut on_disk, mut messages, mut record_counts, mut compacted) = (BTreeMap::new(), Vec::new(), vec![0], 0);
        for events in steps {
            for event in events {
                match event {
                    Event::Write(file, edits) => {
                        let mut text = lines(20);
                        edits.into_iter().for_each(|(at, line)| text[at] = line.into());
                        let text = format!("# Rule\n{}", text.concat());
                        chat.write(&format!(".claude/rules/{file}.md"), &text);
                        on_disk.insert(file, text);
                    }
                    Event::Delete(file) if on_disk.remove(&file).is_some() => {
                        chat.remove(&format!(".claude/rules/{file}.md"))
                    }
                    Event::Delete(_) => {}
                    Event::CompactOldest(count) => {
                        compacted = messages.len().min(compacted + count);
                        chat.compact_oldest(record_counts[compacted]);
                    }
                    Event::Restart => chat.restart(),
                }
            }
            messages.push(chat.say("go"));
            record_counts.push(chat.deliveries.len());
            near_copies.update(|count| count + messages.last().unwrap().matches(" like=").count());

            // Files with one text are sent once, so the texts are compared and not the paths.
            let rebuilt = rebuild(&messages[compacted..]);
            let known: std::collections::BTreeSet<_> = rebuilt.values().map(Option::as_ref).collect();
            prop_assert_eq!(known, on_disk.values().map(Some).collect(), "{:#?}", &messages[compacted..]);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(near_copies.get() > enough, "only {} near-copies were sent", near_copies.get());
}

#[test]
fn stored_records_of_a_near_copy_still_count() {
    let mut chat = Chat::listing([entry("a.md", "whenNeeded"), entry("b.md", "whenNeeded")]);
    chat.write("a.md", "Use tabs.\n");
    chat.write("b.md", "Status.\n");
    let stored = include_str!("../../../../tests/formats/near-copy-records-v1.json");
    let separator = std::path::MAIN_SEPARATOR.escape_default().to_string();
    let records = stored.replace("ROOT", &slashed(chat.disk.path("project"))).replace('/', &separator);
    let mut situation = chat.situation(&["go"], &[]);
    situation["history"]["deliveries"] = serde_json::from_str(&records).unwrap();
    assert_eq!(chat.sidecar.call("inject/step", situation.clone())["messages"], json!([]));

    situation["history"]["deliveries"][0]["removedInTurn"] = json!(2);
    let message = chat.sidecar.call("inject/step", situation)["messages"][0].take();
    assert_eq!(bodies(message["parts"][0]["text"].as_str().unwrap()), ["Use tabs.", "Status."]);
}
