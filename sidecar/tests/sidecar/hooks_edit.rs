//! Changing hooks.json, also from several processes at once.

use crate::support::{Scratch, Sidecar};
use serde_json::{Value, json};
use std::{collections::HashSet, fs};

const FILE: &str = "home/.dsh/hooks.json";
const MINE: &str = r#"{
  // mine
  "model": "kept",
  "hooks": {
    "Notification": [{ "hooks": [{ "type": "command", "command": "ring" }] }],
    "PreToolUse": [
      {
        "matcher": "Bash",
        "hooks": [
          { "type": "command", "command": "one", "async": true }, // first
          { "type": "command", "command": "two" }
        ]
      }
    ]
  }
}
"#;

fn hooks(sidecar: &mut Sidecar) -> Vec<Value> {
    sidecar.call("hooks/list", json!({}))["hooks"].as_array().unwrap().clone()
}

fn hook(sidecar: &mut Sidecar, command: &str) -> Value {
    hooks(sidecar).into_iter().find(|hook| hook["command"] == command).unwrap()
}

fn addition(id: usize, command: &str) -> Value {
    let params = json!({ "hook": { "event": "Stop", "command": command } });
    json!({ "jsonrpc": "2.0", "id": id, "method": "hooks/save", "params": params })
}

#[test]
fn a_first_hook_makes_a_file_in_claude_codes_structure() {
    let scratch = Scratch::new();
    let draft = json!({ "event": "PreToolUse", "matcher": " bash ", "command": "echo \"a\\b\"\nls", "timeout": 30 });
    scratch.serve().call("hooks/save", json!({ "hook": draft }));
    let hooks = json!([{ "type": "command", "command": "echo \"a\\b\"\nls", "timeout": 30 }]);
    let saved: Value = serde_json::from_slice(&fs::read(scratch.path(FILE)).unwrap()).unwrap();
    assert_eq!(saved, json!({ "hooks": { "PreToolUse": [{ "matcher": "bash", "hooks": hooks }] } }));
}

#[test]
fn an_edit_changes_only_its_own_hook() {
    let scratch = Scratch::new();
    let path = scratch.write(FILE, MINE);
    let sidecar = &mut scratch.serve();
    let id = hook(sidecar, "one")["id"].clone();
    for target in [&id, &Value::Null] {
        sidecar.call("hooks/switch", json!({ "id": target, "enabled": false }));
        let listed = sidecar.call("hooks/list", json!({}));
        assert_eq!(listed["hooks"][1]["enabled"], target.is_null());
        assert_eq!(listed["allDisabled"], target.is_null());
        sidecar.call("hooks/switch", json!({ "id": target, "enabled": true }));
        assert_eq!(hooks(sidecar)[1]["enabled"], true);
    }

    fs::write(&path, MINE).unwrap();
    sidecar.call(
        "hooks/save",
        json!({ "id": id, "hook": { "event": "PreToolUse", "matcher": "Bash", "command": "uno" } }),
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), MINE.replace("\"one\"", "\"uno\""));
}

#[test]
fn a_moved_hook_keeps_its_keys_and_leaves_its_neighbour() {
    let scratch = Scratch::new();
    let path = scratch.write(FILE, MINE);
    let sidecar = &mut scratch.serve();
    for (event, matcher) in [("PreToolUse", "edit"), ("PreToolUse", ""), ("PostToolUse", "read")] {
        let id = hook(sidecar, "one")["id"].clone();
        sidecar
            .call("hooks/save", json!({ "id": id, "hook": { "event": event, "matcher": matcher, "command": "one" } }));
        let moved = hook(sidecar, "one");
        assert_eq!((&moved["event"], &moved["matcher"]), (&json!(event), &json!(matcher)));
        assert_eq!(moved["isAsync"], true);
        assert_eq!(hook(sidecar, "two")["matcher"], "Bash");
    }
    for command in ["one", "two"] {
        let id = hook(sidecar, command)["id"].clone();
        sidecar.call("hooks/delete", json!({ "id": id }));
    }
    let left = fs::read_to_string(path).unwrap();
    assert!(left.contains("// mine") && left.contains("kept") && left.contains("ring") && !left.contains("ToolUse"));
}

#[test]
fn a_refused_save_changes_nothing() {
    let scratch = Scratch::new();
    let path = scratch.write(FILE, MINE);
    let sidecar = &mut scratch.serve();
    let id = hook(sidecar, "one")["id"].clone();
    let good = json!({ "event": "Stop", "command": "x" });
    for (text, draft, code) in [
        (MINE.replace("\"one\"", "\"by hand\""), good.clone(), "conflict"),
        (MINE.replace("\"kept\",", "\"kept\""), good, "malformed"),
        (MINE.into(), json!({ "event": "Stop", "command": " " }), "invalid"),
        (MINE.into(), json!({ "event": "Stop", "command": "x", "timeout": 0 }), "invalid"),
        (MINE.into(), json!({ "event": "PreToolUse", "matcher": "[", "command": "x" }), "invalid"),
    ] {
        fs::write(&path, &text).unwrap();
        let error = sidecar.try_call("hooks/save", json!({ "id": id, "hook": draft })).unwrap_err();
        assert_eq!(error["data"]["code"], code);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn fifty_edits_from_two_sidecars_lose_none() {
    let scratch = Scratch::new();
    let mut sidecars = [scratch.serve(), scratch.serve()];
    for number in 0..50 {
        sidecars[number % 2].send(addition(number, &format!("echo {number}")));
    }
    for number in 0..50 {
        assert_eq!(sidecars[number % 2].receive()["result"], json!({}));
    }
    let commands: HashSet<_> = hooks(&mut sidecars[0]).into_iter().map(|hook| hook["command"].clone()).collect();
    assert_eq!(commands, (0..50).map(|number| json!(format!("echo {number}"))).collect());
}

#[test]
fn a_kill_in_mid_write_leaves_the_old_file_or_the_new() {
    let scratch = Scratch::new();
    let old = json!({ "padding": "x".repeat(300_000) }).to_string();
    let path = scratch.write(FILE, &old);
    let mut finisher = scratch.serve();
    finisher.send(addition(1, "new"));
    finisher.receive();
    let new = fs::read_to_string(&path).unwrap();

    let draft = path.with_file_name(".dsh-sidecar.tmp");
    let was_caught_writing = |_: &usize| {
        fs::write(&path, &old).unwrap();
        let _ = fs::remove_file(&draft);
        let mut sidecar = scratch.serve();
        sidecar.send(addition(1, "new"));
        while !draft.exists() && fs::metadata(&path).unwrap().len() == old.len() as u64 {}
        drop(sidecar);
        let found = fs::read_to_string(&path).unwrap();
        assert!(found == old || found == new);
        draft.exists()
    };
    assert!((0..200).filter(was_caught_writing).nth(1).is_some());
    finisher.send(addition(1, "after"));
    assert_eq!(finisher.receive()["result"], json!({}));
    assert!(!draft.exists());
}

const COMMENTED: &str = r#"{
  "hooks": {
    // before a call
    "PreToolUse": [
      {
        "matcher": "Bash", // shells
        "hooks": [
          // { "type": "command", "command": "retired" },
          { "type": "command", "command": "one" }, // first
          {
            "type": "command",
            "command": "two", // second
            "timeout": "30" // slow on CI
          },
          { "type": "command", "command": "three" } // third
        ]
      },
      // the last word
      { "matcher": "Write", "hooks": [{ "command": "four" }] }
    ],
    "Stop": [
      {
        "hooks": [
          // { "command": "also retired" },
          { "command": "five" } // fifth
        ]
      }
    ]
  }
}
"#;

/// The file after one save of the hook `command`, with these values changed.
fn edited(command: &str, changes: Value) -> (String, Vec<Value>) {
    let scratch = Scratch::new();
    let path = scratch.write(FILE, COMMENTED);
    let sidecar = &mut scratch.serve();
    let mut draft = hook(sidecar, command);
    draft.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    sidecar.call("hooks/save", json!({ "id": draft["id"], "hook": draft }));
    (fs::read_to_string(path).unwrap(), hooks(sidecar))
}

#[test]
fn only_the_edited_value_changes() {
    for (command, changes, old, new) in [
        ("two", json!({ "command": "dos" }), r#""two""#, r#""dos""#),
        ("two", json!({ "timeout": null }), r#""30""#, "null"),
        ("four", json!({ "matcher": "Edit" }), r#""Write""#, r#""Edit""#),
        ("five", json!({ "event": "SubagentStop" }), r#""Stop""#, r#""SubagentStop""#),
    ] {
        assert_eq!(edited(command, changes).0, COMMENTED.replace(old, new));
    }
}

#[test]
fn a_new_matcher_or_event_keeps_every_comment_and_the_order() {
    let comments = |text: &str| {
        let mut all: Vec<_> = text.lines().filter_map(|line| Some(line.split_once("//")?.1.to_owned())).collect();
        all.sort();
        all
    };
    let summary = |hook: &Value| format!("{} {} {}", hook["command"], hook["event"], hook["matcher"]);
    let (_, original) = edited("one", json!({}));
    for (index, command) in ["one", "two", "three", "four", "five"].into_iter().enumerate() {
        let event = &original[index]["event"];
        let matcher = if event == "Stop" { "" } else { "Edit" };
        for changes in [
            json!({ "event": event, "matcher": matcher }),
            json!({ "event": event, "matcher": "" }),
            json!({ "event": "PostToolUse", "matcher": "Read" }),
            json!({ "event": "PreToolUse", "matcher": "Grep" }),
            json!({ "event": "Stop", "matcher": "" }),
        ] {
            let (text, hooks) = edited(command, changes.clone());
            assert_eq!(comments(&text), comments(COMMENTED), "{text}");
            let mut expected = original.clone();
            expected[index].as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
            let [mut found, mut expected] =
                [hooks, expected].map(|hooks| hooks.iter().map(summary).collect::<Vec<_>>());
            if changes["event"] != *event {
                found.sort();
                expected.sort();
            }
            assert_eq!(found, expected, "{text}");
        }
    }
    insta::assert_snapshot!("split_group", edited("two", json!({ "matcher": "Edit" })).0);
    insta::assert_snapshot!("moved_hook", edited("one", json!({ "event": "PostToolUse" })).0);
}

#[test]
fn deleting_the_last_hook_keeps_one_that_is_commented_out() {
    let scratch = Scratch::new();
    let path = scratch.write(FILE, COMMENTED);
    let sidecar = &mut scratch.serve();
    let id = hook(sidecar, "five")["id"].clone();
    sidecar.call("hooks/delete", json!({ "id": id }));
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains("also retired") && !text.contains("five"), "{text}");
}

#[test]
fn a_draft_keeps_every_key_of_a_hook_that_is_gone() {
    let scratch = Scratch::new();
    let sidecar = &mut scratch.serve();
    let hook = json!({ "type": "command", "command": crate::system::bash(), "args": ["-c", "echo ran"], "async": true,
        "statusMessage": "Checking", "shell": "bash", "enabled": false, "mine": [1] });
    let mut file = json!({ "hooks": { "PreToolUse": [{ "matcher": "Bash", "note": "why", "hooks": [hook] }] } });
    let path = scratch.write(FILE, file.to_string());
    let opened = sidecar.call("hooks/list", json!({}))["hooks"][0].take();
    fs::remove_file(&path).unwrap();

    let draft = json!({ "event": "PreToolUse", "matcher": "Bash", "command": opened["command"], "timeout": 5, "original": opened["keys"] });
    assert_eq!(sidecar.call("hooks/test", json!({ "hook": draft }))["run"]["stdout"], "ran");
    sidecar.call("hooks/save", json!({ "hook": draft }));
    file["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = json!(5);
    assert_eq!(serde_json::from_str::<Value>(&fs::read_to_string(path).unwrap()).unwrap(), file);
}

#[test]
fn a_list_in_a_json_file_keeps_the_comments_of_unchanged_elements() {
    use dsh_sidecar::files::{edit::Edit, json};
    let scratch = Scratch::new();
    let text = "{\n  \"args\": [\n    \"-y\", // no prompt\n    \"old\", // the package\n    \"x\"\n  ]\n}\n";
    let path = scratch.write("a.json", text);
    let set = |value: Value| {
        let change = |root: &_, _: &_| {
            json::set(root, "args", &value);
            Ok(())
        };
        json::edit(&path, Edit::default(), change).unwrap();
        assert_eq!(json::load(&path).unwrap().unwrap().object["args"], value);
        fs::read_to_string(&path).unwrap()
    };
    assert_eq!(set(json!(["-y", "new", "x"])), text.replace("old", "new"));
    let text = set(json!(["first", "-y", "new", 1, 2]));
    assert!(text.contains("\"-y\", // no prompt") && text.contains("\"new\", // the package"), "{text}");
    set(json!([2]));
}
