//! Trusting some of a project's programs, and keeping that trust.

use crate::support::Scratch;
use serde_json::{Value, json};

fn write_servers(disk: &Scratch, names: &[&str]) {
    let servers: Value = names.iter().map(|&name| (name, json!({ "command": "sh", "args": ["serve.sh"] }))).collect();
    disk.write("project/.mcp.json", json!({ "mcpServers": servers }).to_string());
}

fn with_servers(names: &[&str]) -> Scratch {
    let disk = Scratch::new();
    disk.write("project/serve.sh", "echo serving\n");
    write_servers(&disk, names);
    disk
}

/// As the pages get them.
fn items(disk: &Scratch) -> Vec<Value> {
    let list = disk.serve().call("project/list", json!({ "cwd": disk.path("project") }));
    list["items"].as_array().unwrap().clone()
}

fn statuses(disk: &Scratch) -> Vec<Value> {
    items(disk).iter().map(|item| item["status"].clone()).collect()
}

fn new_ones(disk: &Scratch) -> Vec<Value> {
    items(disk).iter().filter(|item| item["programs"][0]["isNew"] == true).map(|item| item["name"].clone()).collect()
}

fn chat(disk: &Scratch, input: &str) -> String {
    let answer = disk.serve().call("project/command", json!({ "cwd": disk.path("project"), "input": input }));
    answer["text"].as_str().unwrap().to_owned()
}

#[test]
fn only_the_named_item_is_trusted() {
    let disk = with_servers(&["a", "b", "c"]);
    disk.run(&["project", "trust", "--only", "x"]).expect(2, &["is called x", "mcp:.mcp.json#a"]);
    disk.run(&["project", "trust", "--only", ".mcp.json"]).expect(2, &["several items"]);
    assert_eq!(statuses(&disk), ["unused"; 3]);
    disk.run(&["project", "trust", "--only", "b"]).expect(0, &["mcp:.mcp.json#b", "wait for your trust: 2"]);
    assert_eq!(statuses(&disk), ["untrusted", "active", "untrusted"]);
    chat(&disk, "trust --only 'mcp:.mcp.json#c'");
    assert_eq!(statuses(&disk), ["untrusted", "active", "active"]);
}

#[test]
fn a_server_that_is_switched_off_keeps_its_trust_unless_it_changes() {
    let disk = with_servers(&["a", "b"]);
    let switch = |on: bool| {
        let choice = json!({ "action": "switch", "id": "mcp:.mcp.json#a", "on": on });
        disk.serve().call("project/choose", json!({ "cwd": disk.path("project"), "choice": choice }));
    };
    chat(&disk, "trust");
    switch(false);
    chat(&disk, "trust");
    switch(true);
    assert_eq!(statuses(&disk), ["active", "active"]);

    switch(false);
    disk.write("project/serve.sh", "echo changed\n");
    chat(&disk, "trust");
    switch(true);
    assert_eq!(statuses(&disk), ["untrusted", "active"]);
}

#[test]
fn a_program_is_new_until_the_user_has_chosen_with_it_there() {
    let disk = with_servers(&["a"]);
    assert_eq!(chat(&disk, "use").lines().count(), 1);
    assert!(new_ones(&disk).is_empty());
    write_servers(&disk, &["a", "b", "c"]);
    assert_eq!(new_ones(&disk), ["b", "c"]);
    let printed = disk.run(&["project", "--json"]).stdout;
    assert!(!printed.contains("isNew") && !printed.contains("scriptTexts"), "{printed}");
    chat(&disk, "trust --only b");
    assert!(new_ones(&disk).is_empty());

    let sample = include_str!("../../../tests/formats/projects-left-untrusted-v1.json");
    disk.write("home/.dsh/projects.json", sample.replace("\"/srv/shop\"", &json!(disk.path("project")).to_string()));
    assert_eq!(new_ones(&disk), ["b", "c"]);
}

#[test]
fn the_review_shows_a_script_as_text() {
    let disk = with_servers(&["a"]);
    disk.write("project/serve.sh", "echo \u{1b}[2Khidden\n");
    let shown = r"echo \u{1b}[2Khidden";
    assert_eq!(items(&disk)[0]["programs"][0]["scriptTexts"][0]["content"], format!("{shown}\n"));
    assert!(chat(&disk, "--verbose").contains(shown));
    assert!(!chat(&disk, "").contains("hidden"));
}
