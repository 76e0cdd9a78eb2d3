//! Changing command files.

use crate::commands::Rig;
use serde_json::{Value, json};
use std::fs;

fn creation(scope: &str, name: &str) -> Value {
    json!({ "scope": scope, "draft": { "name": name, "description": "", "argumentHint": "", "template": "New" } })
}

/// The params that would save it unchanged.
fn open(rig: &mut Rig, file: &str) -> Value {
    let mut opened = rig.call("open", json!({ "scope": "personal", "file": file })).unwrap();
    opened["scope"] = json!("personal");
    opened
}

#[test]
fn what_is_saved_is_what_opens() {
    let mut rig = Rig::new();
    let draft =
        json!({ "name": "x", "description": "Use: \"a\" #1 中", "argumentHint": "[a] [b]", "template": "Do $1\n" });
    rig.call("save", json!({ "scope": "personal", "draft": draft })).unwrap();
    assert_eq!(open(&mut rig, "x.md")["draft"], draft);
    rig.call("save", creation("project", " /Deploy ")).unwrap();
    assert_eq!(fs::read_to_string(rig.scratch.path("project/.dsh/commands/deploy.md")).unwrap(), "New\n");
}

#[test]
fn an_edit_keeps_the_rest_of_the_file() {
    let mut rig = Rig::new();
    let before = "\u{feff}---\r\n# mine\r\nmodel: big\r\nargument-hint: [a] [b]\r\n---\r\n\r\nOld\r\n";
    let path = rig.personal("x.md", before);
    let switch = |enabled| json!({ "scope": "personal", "file": "x.md", "enabled": enabled });
    rig.call("switch", switch(false)).unwrap();
    assert_eq!(rig.list()["menu"], json!([]));
    rig.call("switch", switch(true)).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), before);

    let mut params = open(&mut rig, "x.md");
    params["draft"]["template"] = json!("New");
    params["draft"]["name"] = json!("y");
    rig.call("save", params).unwrap();
    assert!(!path.exists());
    assert_eq!(fs::read_to_string(path.with_file_name("y.md")).unwrap(), before.replace("Old", "New"));
    rig.call("delete", json!({ "scope": "personal", "file": "y.md" })).unwrap();
    assert_eq!(rig.list()["menu"], json!([]));
}

#[test]
fn a_template_that_starts_like_a_header_stays_the_template() {
    let mut rig = Rig::new();
    for template in ["---\ntitle: Post\n---\nWrite it.\n", "---\nopen: block\n", "---\n\nAfter a rule.\n"] {
        let path = rig.personal("x.md", "---\ndescription: Old\n---\nOld");
        let mut params = open(&mut rig, "x.md");
        (params["draft"]["description"], params["draft"]["template"]) = (json!(""), json!(template));
        rig.call("save", params.clone()).unwrap();
        for enabled in [false, true] {
            rig.call("switch", json!({ "scope": "personal", "file": "x.md", "enabled": enabled })).unwrap();
        }
        assert_eq!(open(&mut rig, "x.md")["draft"], params["draft"]);
        assert_eq!(rig.send("x", "").unwrap()["text"], template.trim());

        fs::remove_file(path).unwrap();
        rig.call("save", json!({ "scope": "personal", "draft": params["draft"] })).unwrap();
        assert_eq!(rig.send("x", "").unwrap()["text"], template.trim());
    }
}

#[test]
fn a_file_with_a_bad_header_opens_whole_to_be_mended() {
    let mut rig = Rig::new();
    for (broken, cause) in
        [("---\ndescription: D\nBody\n", "no `---` closes it"), ("---\nenabled: nah\n---\nBody\n", "true or false")]
    {
        rig.personal("x.md", broken);
        let mut params = open(&mut rig, "x.md");
        assert_eq!(params["draft"]["template"], broken);
        assert!(params["problem"].as_str().unwrap().contains(cause));
        assert!(rig.call("save", params.clone()).unwrap_err().contains(cause));
        params["draft"]["template"] = json!("---\ndescription: D\n---\nBody\n");
        rig.call("save", params).unwrap();
        assert_eq!(rig.send("x", "").unwrap()["text"], "Body");
    }
}

#[test]
fn a_refused_save_changes_nothing() {
    let mut rig = Rig::new();
    let (path, other) = (rig.personal("x.md", "Old"), rig.personal("Other.md", "Other"));
    let opened = open(&mut rig, "x.md");
    for (name, template, code) in [
        ("other", "New", "exists"),
        ("compact", "New", "name-taken"),
        ("../x", "New", "invalid-name"),
        ("x", " ", "malformed"),
    ] {
        let mut params = opened.clone();
        (params["draft"]["name"], params["draft"]["template"]) = (json!(name), json!(template));
        assert!(rig.call("save", params).unwrap_err().starts_with(code), "{name} {template}");
    }
    assert!(rig.call("save", creation("personal", "x")).unwrap_err().starts_with("exists"));
    assert_eq!([&path, &other].map(|path| fs::read_to_string(path).unwrap()), ["Old", "Other"]);

    fs::write(&path, "By hand").unwrap();
    assert!(rig.call("save", opened.clone()).unwrap_err().starts_with("conflict"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "By hand");
    fs::remove_file(&path).unwrap();
    assert!(rig.call("save", opened).unwrap_err().starts_with("conflict"));
}

#[test]
fn only_one_of_many_creations_of_a_name_succeeds() {
    let rig = Rig::new();
    let request =
        |id| json!({ "jsonrpc": "2.0", "id": id, "method": "commands/save", "params": creation("personal", "x") });
    let mut sidecar = rig.scratch.serve();
    (0..10).for_each(|id| sidecar.send(request(id)));
    assert_eq!((0..10).filter(|_| sidecar.receive().get("result").is_some()).count(), 1);
}

#[test]
fn no_name_or_link_reaches_outside_the_folder() {
    let mut rig = Rig::new();
    rig.personal("x.md", "X");
    let neighbour = rig.scratch.write("home/.dsh/AGENTS.md", "Kept");
    for file in ["../AGENTS.md", neighbour.to_str().unwrap()] {
        for verb in ["open", "delete", "switch"] {
            let refusal = rig.call(verb, json!({ "scope": "personal", "file": file, "enabled": false })).unwrap_err();
            assert!(refusal.starts_with("missing"));
        }
    }

    let link = rig.scratch.link("project/.dsh/commands/out.md", "home/.dsh/AGENTS.md");
    let out = json!({ "scope": "project", "file": "out.md", "enabled": false });
    assert!(rig.call("open", out.clone()).unwrap_err().starts_with("outside-project"));
    assert!(rig.call("switch", out.clone()).unwrap_err().starts_with("outside-project"));
    rig.call("delete", out).unwrap();
    assert!(!link.is_symlink());
    rig.scratch.link("project/.dsh/commands/dangling.md", "home/made.md");
    assert!(rig.call("save", creation("project", "dangling")).unwrap_err().starts_with("exists"));

    fs::remove_dir_all(rig.scratch.path("project/.dsh")).unwrap();
    rig.scratch.link("project/.dsh", "home");
    assert!(rig.call("save", creation("project", "new")).unwrap_err().starts_with("outside-project"));
    assert_eq!(fs::read_dir(rig.scratch.path("home")).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(neighbour).unwrap(), "Kept");
}
