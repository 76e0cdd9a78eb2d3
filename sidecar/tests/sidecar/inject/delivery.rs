use super::chat::{Chat, NOTHING, bodies, entry};
use crate::support::seeded;
use proptest::prelude::*;
use serde_json::json;

fn on_python_or_word() -> Chat {
    let chat = Chat::listing([
        json!({ "path": "r.md", "mode": "everyRound", "when": { "files": ["*.py"], "keywords": ["snake"] } }),
    ]);
    chat.write("r.md", "rule");
    chat
}

#[test]
fn the_newest_copy_counts() {
    let mut chat = Chat::listing([entry("a.md", "whenNeeded"), entry("b.md", "whenNeeded")]);
    chat.write("b.md", "b");
    for (text, sent) in [("one", &["one", "b"][..]), ("one", &[]), ("two", &["two"]), ("one", &["one"])] {
        chat.write("a.md", text);
        assert_eq!(bodies(&chat.touch("x")), sent);
    }
}

#[test]
fn a_deleted_or_unlisted_file_is_withdrawn_once() {
    let mut chat = on_python_or_word();
    chat.touch("a.py");
    chat.remove("r.md");
    assert_eq!(chat.say("go").matches("r.md no longer applies").count(), 1);
    assert_eq!(chat.say("go"), "");
    chat.write("r.md", "rule");
    assert_eq!(bodies(&chat.say("go")), ["rule"]);
    chat.config = json!({});
    assert!(chat.say("go").contains("r.md no longer applies"));
}

#[test]
fn a_file_is_sent_again_after_its_turns() {
    let mut chat = Chat::listing([json!({ "path": "a.md", "mode": "whenNeeded", "resendAfterTurns": 3 })]);
    chat.write("a.md", "a");
    let sent_in: Vec<_> = (1..=8).filter(|_| !(chat.say("go") + &chat.touch("x")).is_empty()).collect();
    assert_eq!(sent_in, [1, 4, 7]);
}

#[test]
fn a_word_makes_a_rule_that_a_path_fired_stay() {
    let mut chat = on_python_or_word();
    chat.touch("a.py");
    chat.compact();
    assert_eq!(chat.say("go"), "");
    assert_eq!(bodies(&chat.touch("b.py")), ["rule"]);
    assert_eq!(bodies(&chat.say("a snake")), NOTHING);
    chat.restart();
    chat.compact();
    assert_eq!(bodies(&chat.say("go")), ["rule"]);

    let story = chat.describe("@r");
    let story = chat.disk.without_project(&story);
    let lines = [
        "r.md",
        "  now: whenNeeded, injected, sent in turn 3; fired by the keyword \"snake\"",
        "  turn 0: sent, fired by a.py; a compaction removed it in turn 0",
        "  turn 1: sent, fired by b.py; a compaction removed it in turn 2",
        "  turn 2: kept for the session, fired by the keyword \"snake\"",
        "  turn 3: sent, fired by the keyword \"snake\"",
    ];
    assert_eq!(story, lines.join("\n"));
}

#[test]
fn a_write_is_held_only_for_a_rule_that_can_come_and_is_not_there() {
    let mut chat = on_python_or_word();
    assert_eq!((chat.is_held("a.py"), chat.is_held("a.js")), (true, false));
    for (key, value) in [("holdWrites", json!(false)), ("maxFileBytes", json!(2)), ("maxTotalBytes", json!(2))] {
        chat.config[key] = value;
        assert!(!chat.is_held("a.py"), "{key}");
        chat.config[key] = json!(null);
    }
    let write = json!({ "tool": "write", "arguments": { "file_path": "a.py" }, "held": true });
    let next = chat.step(&[], &[write.clone(), write]);
    assert_eq!(bodies(&next), ["rule"]);
    assert!(next.contains(&format!("not written: {}. ", chat.disk.path("project/a.py").display())), "{next}");
    assert!(!chat.is_held("a.py"));
    chat.compact();
    assert!(chat.is_held("a.py"));
}

#[derive(Debug, Clone)]
enum Event {
    Edit { file: usize, version: Option<u8> },
    Touch(usize),
    Say(usize),
    Compact(usize),
    Restart,
}

fn events() -> impl Strategy<Value = Vec<Event>> {
    let event = prop_oneof![
        3 => (0..4usize, prop::option::weighted(0.8, 0..3u8)).prop_map(|(file, version)| Event::Edit { file, version }),
        3 => (0..4usize).prop_map(Event::Touch),
        2 => (0..4usize).prop_map(Event::Say),
        2 => (0..12usize).prop_map(Event::Compact),
        1 => Just(Event::Restart),
    ];
    prop::collection::vec(event, 1..40)
}

proptest! {
    #![proptest_config(seeded(60))]

    /// File 0 is unconditional, 1 fires on a path, 2 on a word, and 3 on either.
    #[test]
    fn never_absent_when_due_and_never_repeated(events in events()) {
        let conditions = [json!({}), json!({ "files": ["*.e1"] }), json!({ "keywords": ["w2"] }), json!({ "files": ["*.e3"], "keywords": ["w3"] })];
        let entries = conditions.iter().enumerate().map(|(file, when)| json!({ "path": format!("{file}.md"), "mode": "whenNeeded", "when": when }));
        let mut chat = Chat::listing(entries);
        let mut on_disk: Vec<Option<String>> = (0..4).map(|file| Some(format!("{file} v0"))).collect();
        (0..4).for_each(|file| chat.write(&format!("{file}.md"), format!("{file} v0")));
        // What the model reads, oldest first: the count of records up to each message, and its text.
        let mut visible: Vec<(usize, String)> = Vec::new();
        let mut by_word = [true, false, false, false];
        let newest = |visible: &[(usize, String)], file: usize| visible.iter().rev().find_map(|(_, text)| {
            let copy = bodies(text).into_iter().find(|body| body.starts_with(&file.to_string())).map(str::to_owned);
            (copy.is_some() || text.contains(&format!("{file}.md no longer"))).then_some(copy)
        }).flatten();

        for event in events {
            let (mut prompt, mut touched) = (String::from("go"), None);
            match event {
                Event::Edit { file, version } => {
                    chat.write(&format!("{file}.md"), format!("{file} v{}", version.unwrap_or(9)));
                    on_disk[file] = version.map(|version| format!("{file} v{version}"));
                    if version.is_none() {
                        chat.remove(&format!("{file}.md"));
                    }
                }
                Event::Touch(file) => touched = Some(file),
                Event::Say(file) => {
                    prompt = format!("w{file}");
                    by_word[file] |= file >= 2 && on_disk[file].is_some();
                }
                Event::Compact(count) => {
                    let removed = visible.drain(..count.min(visible.len())).next_back();
                    chat.compact_oldest(removed.map_or(0, |(records, _)| records));
                }
                Event::Restart => chat.restart(),
            }
            let before: Vec<_> = (0..4).map(|file| newest(&visible, file)).collect();
            let text = match touched {
                Some(file) => chat.touch(&format!("a.e{file}")),
                None => chat.say(&prompt),
            };
            for body in bodies(&text) {
                prop_assert!(!before.contains(&Some(body.into())), "{body} was sent again");
            }
            visible.extend((!text.is_empty()).then_some((chat.deliveries.len(), text)));
            for file in 0..4 {
                if by_word[file] || before[file].is_some() || (touched == Some(file) && file % 2 == 1) {
                    prop_assert_eq!(&newest(&visible, file), &on_disk[file]);
                }
            }
        }
    }
}
