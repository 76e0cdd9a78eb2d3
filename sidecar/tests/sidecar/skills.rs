use crate::support::{Scratch, Sidecar, saved_variants};
use serde_json::{Value, json};
use std::fs;

const ROOT: &str = "project/.dsh/skills";
const SKILL: &str =
    "---\nname: a   # short\ndescription: >\n  Two\n  lines\nmetadata:\n  user-invocable: x\n---\n\nBody\n";

struct Setup {
    scratch: Scratch,
    sidecar: Sidecar,
    roots: Value,
}

impl Setup {
    fn new() -> Self {
        let scratch = Scratch::new();
        let roots =
            json!([{ "path": scratch.path(ROOT), "source": "project-dsh", "projectRoot": scratch.path("project") }]);
        Self { sidecar: scratch.serve(), scratch, roots }
    }

    fn add_root(&mut self, path: &str, source: &str) {
        self.roots.as_array_mut().unwrap().push(json!({ "path": self.scratch.path(path), "source": source }));
    }

    fn call(&mut self, method: &str, mut params: Value) -> Result<Value, Value> {
        params["roots"] = self.roots.clone();
        self.sidecar.try_call(method, params).map_err(|mut error| error["data"]["code"].take())
    }

    fn list(&mut self) -> Value {
        self.call("skills/list", json!({ "files": [], "provided": [], "winners": [], "warnings": [] })).unwrap()
    }

    fn on(&mut self, method: &str, entry: &str, mut params: Value) -> Result<Value, Value> {
        let root = dsh_sidecar::files::text::digest(self.roots[0]["path"].as_str().unwrap());
        params["address"] = json!({ "root": root, "entry": entry });
        self.call(method, params)
    }

    fn import(&mut self, from: &str) -> Result<Value, Value> {
        let from = format!(" \"{}\" ", self.scratch.path(from).display());
        let text = self.call("skills/draftImport", json!({ "from": from }))?["text"].take();
        self.call("skills/add", json!({ "place": "project", "name": "a", "text": text, "from": from }))
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.scratch.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

#[test]
fn a_switch_changes_its_own_field_and_keeps_the_way_the_file_was_saved() {
    let mut setup = Setup::new();
    let off = SKILL.replace("x\n---", "x\nuser-invocable: false\n---");
    for ((variant, before), (_, after)) in saved_variants(SKILL).into_iter().zip(saved_variants(&off)) {
        let file = setup.scratch.write(format!("{ROOT}/a/SKILL.md"), &before);
        assert_eq!(setup.on("skills/read", "a", json!({})).unwrap()["text"], SKILL, "{variant}");
        for (on, expected) in [(false, &after), (true, &before)] {
            let draft = setup.on("skills/draftSwitch", "a", json!({ "userInvocable": on })).unwrap();
            setup.on("skills/save", "a", draft.clone()).unwrap();
            assert_eq!(&fs::read(&file).unwrap(), expected, "{variant}");
            assert_eq!(setup.on("skills/save", "a", draft), Err(json!("conflict")));
        }
    }
    setup.scratch.write(format!("{ROOT}/b.md"), "---\ndisable-model-invocation: yes # costly\n---\n");
    let draft = setup.on("skills/draftSwitch", "b.md", json!({ "modelInvocable": true })).unwrap();
    assert_eq!(draft["text"], "---\ndisable-model-invocation: false # costly\n---\n");
}

#[test]
fn deleting_removes_the_folder_the_file_or_only_the_link() {
    let mut setup = Setup::new();
    for file in ["folder/SKILL.md", "folder/sub/x", "flat.md", "neighbour/SKILL.md"] {
        setup.scratch.write(format!("{ROOT}/{file}"), SKILL);
    }
    setup.scratch.write("elsewhere/SKILL.md", SKILL);
    for (link, target) in
        [("linked", "elsewhere"), ("linked.md", "elsewhere/SKILL.md"), ("folder/out", "elsewhere"), ("broken", "gone")]
    {
        setup.scratch.link(format!("{ROOT}/{link}"), target);
    }
    let skills = setup.list()["groups"][0]["skills"].take();
    let kinds: Vec<_> = skills.as_array().unwrap().iter().map(|skill| skill["kind"].as_str().unwrap()).collect();
    assert_eq!(kinds, ["link", "file", "folder", "link", "link", "folder"]);
    assert_eq!(skills[3]["target"], json!(setup.scratch.path("elsewhere/SKILL.md")));
    for entry in ["folder", "flat.md", "linked", "linked.md", "broken"] {
        setup.on("skills/delete", entry, json!({})).unwrap();
    }
    assert_eq!(setup.names_in(ROOT), ["neighbour"]);
    assert_eq!(setup.names_in("elsewhere"), ["SKILL.md"]);
}

#[test]
fn no_name_reaches_outside_a_root_or_the_root_itself() {
    let mut setup = Setup::new();
    let files = [
        "SKILL.md",
        "../SKILL.md",
        "../x/SKILL.md",
        "../x.md",
        "a/SKILL.md",
        "a/b/SKILL.md",
        ".system/SKILL.md",
        "n.txt",
    ]
    .map(|file| setup.scratch.write(format!("{ROOT}/{file}"), SKILL));
    let version = setup.on("skills/read", "a", json!({})).unwrap()["version"].take();
    let absolute = setup.scratch.path("project/.dsh/x").display().to_string();
    for entry in ["", ".", "..", "../x", "../x.md", "a/", "a/.", "a/b", "a/..", ".system", "n.txt", &absolute] {
        for method in ["skills/delete", "skills/save", "skills/read"] {
            let answer = setup.on(method, entry, json!({ "text": "changed", "version": version }));
            assert_eq!(answer, Err(json!("not-found")), "{method} {entry}");
        }
        let added = setup.call("skills/add", json!({ "place": "project", "name": entry, "text": SKILL }));
        assert_eq!(added, Err(json!("invalid-name")), "{entry}");
    }
    setup.add_root(&format!("{ROOT}/a/b"), "custom");
    assert_eq!(setup.on("skills/delete", "a", json!({})), Err(json!("protected")));
    setup.roots[0]["source"] = json!("bundled");
    assert_eq!(setup.on("skills/delete", "SKILL.md", json!({})), Err(json!("read-only")));
    assert!(files.iter().all(|file| fs::read_to_string(file).unwrap() == SKILL));
}

#[test]
fn nothing_is_added_or_deleted_through_a_project_root_that_links_outside() {
    let mut setup = Setup::new();
    setup.scratch.write("elsewhere/skills/kept/SKILL.md", SKILL);
    setup.scratch.link("project/.dsh", "elsewhere");
    let list = setup.list();
    assert_eq!(list["groups"][0]["outside"], json!(setup.scratch.path("elsewhere/skills")));
    assert_eq!(list["destinations"], json!([]));
    assert_eq!(setup.on("skills/delete", "kept", json!({})), Err(json!("outside-project")));
    assert_eq!(setup.import("elsewhere/skills/kept"), Err(json!("outside-project")));
    assert_eq!(setup.names_in("elsewhere/skills"), ["kept"]);
}

#[test]
fn a_destination_must_be_the_only_one_of_its_kind() {
    let mut setup = Setup::new();
    setup.add_root("home/.dsh/skills", "user-dsh");
    setup.add_root("home/.dsh/skills", "user-dsh");
    assert_eq!(setup.list()["destinations"][1]["place"], "personal");
    setup.add_root("other/skills", "user-dsh");
    assert_eq!(setup.list()["destinations"].as_array().unwrap().len(), 1);
    let added = setup.call("skills/add", json!({ "place": "personal", "name": "a", "text": SKILL }));
    assert_eq!(added, Err(json!("no-destination")));
}

#[test]
fn an_import_copies_the_folder_without_what_lies_outside_it() {
    let mut setup = Setup::new();
    setup.scratch.write("in/skill.md", &saved_variants(SKILL)[2].1);
    for file in ["in/.git/HEAD", "in/lib/node_modules/x", "private.txt", &format!("{ROOT}/.dsh-sidecar-staging/a/old")]
    {
        setup.scratch.write(file, "x");
    }
    crate::system::make_executable(&setup.scratch.write("in/lib/run.sh", "run"));
    setup.scratch.link("in/alias.sh", "in/lib/run.sh");
    setup.scratch.link("in/out.txt", "private.txt");
    assert_eq!(setup.import("in").unwrap()["skipped"], json!(["out.txt"]));
    assert_eq!(setup.names_in(ROOT), ["a"]);
    assert_eq!(setup.names_in(&format!("{ROOT}/a")), ["SKILL.md", "alias.sh", "lib"]);
    assert_eq!(setup.names_in(&format!("{ROOT}/a/lib")), ["run.sh"]);
    let copy = setup.scratch.path(ROOT).join("a");
    assert_eq!(fs::read_to_string(copy.join("SKILL.md")).unwrap(), SKILL);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(copy.join("lib/run.sh")).unwrap()) & 0o111, 0o111);
    assert_eq!(setup.import("in/skill.md"), Err(json!("exists")));
}

#[test]
fn a_name_that_a_header_in_the_folder_has_is_taken() {
    let mut setup = Setup::new();
    let new = |name: &str| json!({ "place": "project", "name": name, "text": SKILL.replace("name: a", &format!("name: {name}")) });
    for (file, name) in [("folder/SKILL.md", "one"), ("flat.md", "two")] {
        setup.scratch.write(format!("{ROOT}/{file}"), new(name)["text"].as_str().unwrap());
        assert_eq!(setup.call("skills/add", new(name)), Err(json!("exists")));
    }
    setup.call("skills/add", new("three")).unwrap();
}

#[test]
fn a_failed_import_leaves_nothing() {
    let mut setup = Setup::new();
    for file in ["big/SKILL.md", "project/SKILL.md", "empty/README.txt"] {
        setup.scratch.write(file, SKILL);
    }
    fs::File::create(setup.scratch.path("big/data")).unwrap().set_len(101 << 20).unwrap();
    for (from, code) in [("big", "too-large"), ("project", "invalid-path"), ("empty", "missing"), ("absent", "missing")]
    {
        assert_eq!(setup.import(from), Err(json!(code)), "{from}");
    }
    // This one fails after the staging folder was made.
    let added = setup.call("skills/add", json!({ "place": "project", "name": "a", "text": "x".repeat(2 << 20) }));
    assert_eq!(added, Err(json!("too-large")));
    assert_eq!(setup.names_in(ROOT), [""; 0]);
}

#[test]
fn a_file_is_imported_alone_and_a_folder_only_as_it_was_shown() {
    let mut setup = Setup::new();
    for file in ["SKILL.md", "taxes.pdf", "keys/.env"] {
        setup.scratch.write(format!("home/Downloads/{file}"), SKILL);
    }
    setup.import("home/Downloads/SKILL.md").unwrap();
    assert_eq!(setup.names_in(&format!("{ROOT}/a")), ["SKILL.md"]);

    let shown = setup.call("skills/draftImport", json!({ "from": "~/Downloads" })).unwrap()["folder"].take();
    let file = |path: &str, looks_secret| json!({ "path": path, "bytes": SKILL.len(), "looksSecret": looks_secret });
    assert_eq!(shown["files"], json!([file(&crate::system::native("keys/.env"), true), file("taxes.pdf", false)]));
    let add =
        json!({ "place": "project", "name": "b", "text": SKILL, "from": "~/Downloads", "listing": shown["listing"] });
    let late = setup.scratch.write("home/Downloads/late.pdf", "x");
    assert_eq!(setup.call("skills/add", add.clone()), Err(json!("conflict")));
    fs::remove_file(late).unwrap();
    setup.call("skills/add", add).unwrap();
    assert_eq!(setup.names_in(&format!("{ROOT}/b")), ["SKILL.md", "keys", "taxes.pdf"]);
}

#[test]
fn switching_a_skill_off_and_on_gives_it_to_nobody_new() {
    let mut setup = Setup::new();
    for fields in ["", "disable-model-invocation: true # costly\n", "user-invocable: false\n"] {
        let before = format!("---\nname: a\n{fields}---\nBody\n");
        let file = setup.scratch.write(format!("{ROOT}/a.md"), &before);
        // Each twice, as from a second tab that is out of date.
        for enabled in [false, false, true, true] {
            let draft = setup.on("skills/draftSwitch", "a.md", json!({ "enabled": enabled })).unwrap();
            setup.on("skills/save", "a.md", draft).unwrap();
            let text = fs::read_to_string(&file).unwrap();
            let is_off = text.contains("disable-model-invocation: true") && text.contains("user-invocable: false");
            assert_eq!(is_off, !enabled, "{text}");
        }
        assert_eq!(fs::read_to_string(&file).unwrap(), before);
    }
}

#[test]
fn a_skill_that_was_deleted_under_its_editor_can_be_written_again() {
    let mut setup = Setup::new();
    for (entry, file) in [("a", "a/SKILL.md"), ("flat.md", "flat.md")] {
        let file = setup.scratch.write(format!("{ROOT}/{file}"), SKILL);
        let opened = setup.on("skills/read", entry, json!({})).unwrap();
        fs::remove_dir_all(setup.scratch.path(ROOT)).unwrap();
        assert_eq!(setup.on("skills/save", entry, opened), Err(json!("conflict")));
        setup.on("skills/save", entry, json!({ "text": "Mine" })).unwrap();
        assert_eq!(setup.on("skills/save", entry, json!({ "text": "Theirs" })), Err(json!("exists")));
        assert_eq!(fs::read_to_string(file).unwrap(), "Mine");
    }
}

#[test]
fn the_stored_sample_of_a_switched_off_skill_returns_to_the_user_alone() {
    let mut setup = Setup::new();
    setup.scratch.write(format!("{ROOT}/a.md"), include_str!("../../../tests/formats/skill-off-v1.md"));
    let draft = setup.on("skills/draftSwitch", "a.md", json!({ "enabled": true })).unwrap();
    assert_eq!(draft["text"], "---\nname: deploy\ndescription: Deploys\ndisable-model-invocation: true\n---\nBody\n");
}
