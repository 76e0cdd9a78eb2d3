//! Finding command files and filling in their templates.

use crate::support::{Scratch, Sidecar, saved_variants, seeded};
use proptest::prelude::*;
use serde_json::{Value, json};

const SAMPLE: &str = include_str!("../../../tests/formats/command-v1.md");

pub struct Rig {
    pub scratch: Scratch,
    sidecar: Sidecar,
    pub place: Value,
}

impl Rig {
    pub fn new() -> Self {
        let scratch = Scratch::new();
        let place = json!({ "cwd": scratch.write("project/src/a.txt", "").parent(), "taken": ["compact"] });
        Self { sidecar: scratch.serve(), scratch, place }
    }

    pub fn personal(&self, file: &str, text: impl AsRef<[u8]>) -> std::path::PathBuf {
        self.scratch.write(format!("home/.dsh/commands/{file}"), text)
    }

    pub fn project(&self, file: &str, text: &str) -> std::path::PathBuf {
        self.scratch.write(format!("project/.dsh/commands/{file}"), text)
    }

    /// The error is `code: message`.
    pub fn call(&mut self, verb: &str, mut params: Value) -> Result<Value, String> {
        params["place"] = self.place.clone();
        let worded = |error: Value| format!("{}: {}", error["data"]["code"].as_str().unwrap(), error["message"]);
        self.sidecar.try_call(&format!("commands/{verb}"), params).map_err(worded)
    }

    pub fn list(&mut self) -> Value {
        self.call("list", json!({})).unwrap()
    }

    pub fn menu_names(&mut self) -> Vec<String> {
        self.list()["menu"].as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap().to_owned()).collect()
    }

    pub fn send(&mut self, name: &str, input: &str) -> Result<Value, String> {
        self.call("expand", json!({ "scope": "personal", "name": name, "input": input }))
    }

    fn expand(&mut self, template: &str, input: &str) -> Value {
        self.personal("x.md", template);
        self.send("x", input).unwrap()
    }

    /// `scope/file status` for each file.
    fn statuses(&mut self) -> Vec<String> {
        let folders = self.list()["folders"].take();
        let rows = folders.as_array().unwrap().iter().flat_map(|folder| {
            let row = |entry: &Value| format!("{}/{} {}", folder["scope"], entry["file"], entry["status"]);
            folder["commands"].as_array().unwrap().iter().map(move |entry| row(entry).replace('"', ""))
        });
        rows.collect()
    }
}

#[test]
fn arguments_go_into_the_template() {
    let mut rig = Rig::new();
    let fence = "Run:\n```sh\nawk '{print $1}'\n```";
    for (template, input, expected) in [
        (r"Cost \$1.20; do $ARGUMENTS", " $& $2 100$$", "Cost $1.20; do $& $2 100$$"),
        (fence, "", fence),
        (fence, "a b", &format!("{fence}\n\na b")),
        ("```\n$ARGUMENTS $1\n```\n$1", "a", "```\na $1\n```\na"),
        ("$2 then $1", r#""$2 b" $ARGUMENTS"#, "$ARGUMENTS then $2 b"),
        ("$1 and $2 and $3", "a", "a and $2 and $3"),
        ("$1|$2|$3", r#"C:\new\ "D:\My Files\" \\server\share"#, r"C:\new\|D:\My Files\|\\server\share"),
        ("$1|$2|$3|$4", "don't 'it's fine' #1 dogs'", "don't|it's fine|#1|dogs'"),
        ("$1|$2|$3", "“一 二”\u{3000}\"\" \"open", "一 二||\"open"),
        ("$0 $10 $ARGUMENTS_X $HOME $1st $ARGUMENTS[1]", "a b", "$0 $10 $ARGUMENTS_X $HOME ast b"),
        ("检查$ARGUMENTS文件", "a\n  b", "检查a\n  b文件"),
        ("Plain.\n", "  more  words ", "Plain.\n\nmore  words"),
        ("Only $2.", "one", "Only $2.\n\none"),
        ("Do $ARGUMENTS", "", "Do"),
    ] {
        assert_eq!(rig.expand(template, input), json!({ "text": expected, "note": null }), "{template}");
    }
    assert!(rig.expand("Fix $1", "a b c")["note"].as_str().unwrap().ends_with("no place for it: b c."));
}

proptest! {
    #![proptest_config(seeded(4))]
    #[test]
    fn any_input_arrives_as_typed(inputs in prop::collection::vec(r#"[a$1\\'"“” `\n&中]{0,30}"#, 20)) {
        let mut rig = Rig::new();
        for input in inputs {
            prop_assert_eq!(&rig.expand("<$ARGUMENTS>", &input)["text"], &format!("<{}>", input.trim()));
        }
    }
}

#[test]
fn limits_are_named() {
    let mut rig = Rig::new();
    rig.personal("x.md", "$ARGUMENTS ".repeat(50_000));
    assert!(rig.send("x", &"y".repeat(1 << 20)).unwrap_err().contains("limit of 4194304"));
    rig.personal("x.md", "y".repeat((1 << 20) + 1));
    assert!(rig.send("x", "").unwrap_err().contains("cap of 1048576"));
    (0..1000).for_each(|number| drop(rig.personal(&format!("c{number}.md"), "x")));
    assert!(rig.list()["folders"][1]["problems"][0].as_str().unwrap().contains("limit of 1000"));
}

#[test]
fn the_stored_sample_reads_the_same_however_it_is_saved() {
    let mut rig = Rig::new();
    let padded = ("padded", format!("\n\n{}\n\n", SAMPLE.replace('\n', " \t\n")).into_bytes());
    for (name, bytes) in saved_variants(SAMPLE).into_iter().chain([padded, ("clean", SAMPLE.into())]) {
        rig.personal("Review.MD", bytes);
        let item = json!({ "name": "review", "scope": "personal", "description": "Review: one path", "hint": "[path] [focus]" });
        assert_eq!(rig.list()["menu"], json!([item]), "{name}");
        assert_eq!(rig.send("review", "a b").unwrap()["text"], "Review a.\n\nFocus on b, 谢谢.", "{name}");
    }
}

#[test]
fn each_file_has_a_status() {
    let mut rig = Rig::new();
    for file in ["both.md", "compact.md", "mine.md", "off.md", "bad name.md", ".hidden.md", "notes.txt", "sub/x.md"] {
        rig.personal(file, "# Personal");
    }
    rig.project("both.md", "Project");
    rig.project("off.md", "---\nenabled: no\n---\nProject");
    let expected = [
        "project/both.md active",
        "project/off.md off",
        "personal/bad name.md invalid",
        "personal/both.md overridden",
        "personal/compact.md conflict",
        "personal/mine.md active",
        "personal/off.md active",
    ];
    assert_eq!(rig.statuses(), expected);
    let listed = rig.list();
    assert_eq!(listed["menu"].as_array().unwrap().len(), 3);
    assert_eq!(listed["menu"][1]["description"], "Personal");
    assert_eq!(listed["folders"][1]["problems"], json!(["the subfolder sub is not read"]));
    assert_eq!(rig.send("both", "").unwrap()["text"], "Project");
    assert_eq!(rig.send("off", "").unwrap()["text"], "# Personal");
    assert!(rig.call("report", json!({})).unwrap()["text"].as_str().unwrap().contains("/both: overridden"));

    rig.place["cwd"] = json!(rig.scratch.path("home"));
    assert_eq!(rig.list()["folders"].as_array().unwrap().len(), 1);
}

#[test]
fn a_bad_project_file_never_falls_back() {
    let mut rig = Rig::new();
    rig.personal("x.md", "Personal");
    for text in ["---\ndescription: open\nBody", "---\nenabled: perhaps\n---\nBody", " \n", "a\0b"] {
        rig.project("x.md", text);
        assert_eq!(rig.statuses(), ["project/x.md invalid", "personal/x.md overridden"]);
        assert!(rig.send("x", "").unwrap_err().contains("project"), "{text}");
    }
    std::fs::remove_file(rig.project("x.md", "")).unwrap();
    assert!(rig.call("expand", json!({ "scope": "project", "name": "x" })).unwrap_err().starts_with("missing"));
}

#[test]
fn claude_codes_extras_are_marked_and_not_applied() {
    let mut rig = Rig::new();
    let prompt = rig.expand("---\nallowed-tools: Bash(git:*)\n---\nStatus: !`touch ran`", "");
    assert_eq!(prompt["text"], "Status: !`touch ran`");
    assert_eq!(prompt["note"], "Note: `allowed-tools` is not applied; !`command` is not run; it is sent as text.");
    assert_eq!(rig.list()["folders"][1]["commands"][0]["warnings"].as_array().unwrap().len(), 2);
    assert_eq!(rig.expand("Use `println!` and `!`.\n```\n!`x`\n```", "")["note"], Value::Null);
}

#[test]
fn a_projects_links_stay_inside_it() {
    let mut rig = Rig::new();
    rig.scratch.write("elsewhere/private.md", "PRIVATE");
    rig.scratch.write("project/.env", "PRIVATE");
    rig.scratch.write("project/docs/ok.md", "Inside");
    rig.scratch.link("project/.dsh/commands/out.md", "elsewhere/private.md");
    rig.scratch.link("project/.dsh/commands/env.md", "project/.env");
    rig.scratch.link("project/.dsh/commands/ok.md", "project/docs/ok.md");
    assert!(rig.send("out", "").unwrap_err().contains("allowedRoots"));
    assert!(rig.send("env", "").unwrap_err().contains("secret"));
    assert_eq!(rig.send("ok", "").unwrap()["text"], "Inside");
    assert!(!rig.list().to_string().contains("PRIVATE"));

    rig.scratch.link("home/.dsh/commands/own.md", "elsewhere/private.md");
    assert_eq!(rig.send("own", "").unwrap()["text"], "PRIVATE");
    rig.place["allowedRoots"] = json!([rig.scratch.path("elsewhere")]);
    assert_eq!(rig.send("out", "").unwrap()["text"], "PRIVATE");
}
