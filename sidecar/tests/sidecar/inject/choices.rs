//! The settings page's choices about one project: a file's switch, and a rule folder that is loaded alone.

use super::chat::{Chat, entry};
use serde_json::{Value, json};

fn choose(chat: &mut Chat, choice: Value) -> Result<Value, Value> {
    let params = json!({ "cwd": chat.session["cwd"], "config": chat.config, "choice": choice });
    chat.sidecar.try_call("project/choose", params)
}

fn sent(chat: &mut Chat) -> String {
    chat.explain()["append"].to_string()
}

#[test]
fn a_switch_holds_for_one_file_of_one_project_however_the_file_is_reached() {
    let with_imports = json!({ "path": "top.md", "mode": "whenNeeded", "imports": true });
    for config in [
        json!({ "projectRules": true }),
        json!({ "entries": [entry(".dsh/rules", "whenNeeded")] }),
        json!({ "entries": [entry(".dsh/rules/*.md", "whenNeeded")], "projectRules": true }),
        json!({ "entries": [with_imports] }),
    ] {
        let mut chat = Chat::new(config);
        let files = [
            (".dsh/rules/a.md", "alpha"),
            (".dsh/rules/b.md", "beta"),
            ("top.md", "@.dsh/rules/a.md @.dsh/rules/b.md"),
        ];
        for (path, text) in files {
            chat.write(path, text);
            chat.disk.write(format!("other/{path}"), text);
        }
        let switch = |chat: &mut Chat| {
            let is_a = |file: &&Value| file["path"].as_str().unwrap().ends_with("a.md");
            chat.explain()["files"].as_array().unwrap().iter().find(is_a).unwrap()["switch"].clone()
        };
        for on in [false, true, false] {
            let id = switch(&mut chat)["id"].take();
            choose(&mut chat, json!({ "action": "switch", "id": id, "on": on })).unwrap();
            assert_eq!(switch(&mut chat)["isOn"], on, "{}", chat.config);
            let text = sent(&mut chat);
            assert_eq!((text.contains("alpha"), text.contains("beta")), (on, true), "{}", chat.config);
        }
        chat.session["cwd"] = json!(chat.disk.path("other"));
        assert!(sent(&mut chat).contains("alpha"), "{}", chat.config);
    }
}

#[test]
fn a_loaded_folder_brings_nothing_else_and_goes_when_the_project_is_forgotten() {
    let mut chat = Chat::new(json!({}));
    for (path, text) in [("kept", "alpha"), ("legacy", "beta")] {
        chat.write(&format!(".cursor/rules/{path}.mdc"), format!("---\nalwaysApply: true\n---\n{text}"));
    }
    chat.write(".claude/rules/a.md", "gamma");
    let root = json!(chat.disk.path("project")).to_string();
    let sample = include_str!("../../../../tests/formats/projects-folders-v1.json");
    chat.disk.write("home/.dsh/projects.json", sample.replace("\"/srv/shop\"", &root));
    let text = sent(&mut chat);
    assert_eq!(["alpha", "beta", "gamma"].map(|word| text.contains(word)), [true, false, false]);

    choose(&mut chat, json!({ "action": "loadFolder", "folder": ".mcp.json", "on": true })).unwrap_err();
    choose(&mut chat, json!({ "action": "forget" })).unwrap();
    assert_eq!(sent(&mut chat), "null");
}

#[test]
fn loading_a_folder_leaves_alone_a_project_whose_setup_was_declined() {
    let mut chat = Chat::new(json!({}));
    let rule = "---\nalwaysApply: true\n---\nalpha";
    chat.write(".cursor/rules/a.mdc", rule);
    chat.disk.write("other/.cursor/rules/a.mdc", rule);
    let (declined, loading) = (json!(chat.disk.path("other")), json!(chat.disk.path("project")));
    chat.session["cwd"] = declined.clone();
    choose(&mut chat, json!({ "action": "decline" })).unwrap();

    chat.session["cwd"] = loading;
    choose(&mut chat, json!({ "action": "loadFolder", "folder": ".cursor/rules", "on": true })).unwrap();
    assert!(sent(&mut chat).contains("alpha"));
    chat.session["cwd"] = declined.clone();
    assert_eq!(sent(&mut chat), "null");
    let list = chat.disk.serve().call("project/list", json!({ "cwd": declined }));
    assert_eq!(json!([list["used"], list["offer"]]), json!([false, null]));
}
