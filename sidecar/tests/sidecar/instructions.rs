use crate::support::{Scratch, Sidecar};
use serde_json::{Value, json};
use std::fs;

struct Setup {
    scratch: Scratch,
    sidecar: Sidecar,
    max_bytes: u64,
}

impl Setup {
    fn new() -> Self {
        let scratch = Scratch::new();
        Self { sidecar: scratch.serve(), scratch, max_bytes: 1000 }
    }

    /// As dsh reports the project, whose first candidate was cut short.
    fn facts(&self) -> Value {
        let file = self.scratch.path("project/AGENTS.md");
        let discovered =
            Vec::from_iter(file.is_file().then(|| json!({ "absolutePath": file, "displayPath": "AGENTS.md" })));
        let loader = json!({
            "maxBytes": self.max_bytes, "maxSourceBytes": 100, "candidates": ["AGENTS.md", "../x.md", ".."],
            "discovered": discovered, "rendered": "", "omitted": [],
            "truncated": [{ "displayPath": "AGENTS.md", "includedBytes": 4 }],
        });
        json!({ "cwd": self.scratch.path("project"), "loaders": [loader] })
    }

    fn files(&mut self) -> Vec<Value> {
        serde_json::from_value(self.sidecar.call("instructions/list", self.facts())["files"].take()).unwrap()
    }

    fn project_file(&mut self) -> Value {
        self.files().into_iter().find(|file| file["personal"] == false).unwrap()
    }

    fn call(&mut self, verb: &str, mut params: Value) -> Result<Value, Value> {
        params["facts"] = self.facts();
        self.sidecar.try_call(&format!("instructions/{verb}"), params).map_err(|mut error| error["data"]["code"].take())
    }
}

#[test]
fn a_file_is_created_once_measured_and_kept_within_the_limit() {
    let mut setup = Setup::new();
    assert_eq!(setup.files().iter().map(|file| &file["status"]).collect::<Vec<_>>(), ["absent", "absent"]);
    let id = setup.project_file()["id"].take();
    assert_eq!(setup.call("save", json!({ "id": id, "text": "中".repeat(34) })), Err(json!("too-large")));
    setup.call("save", json!({ "id": id, "text": "中".repeat(10) })).unwrap();
    assert_eq!(setup.call("save", json!({ "id": id, "text": "second" })), Err(json!("exists")));
    assert_eq!(setup.call("save", json!({ "id": id, "text": "stale", "version": "0" })), Err(json!("conflict")));
    let file = setup.project_file();
    let seen = json!([file["status"], file["bytes"], file["tokens"], file["includedBytes"]]);
    assert_eq!(seen, json!(["truncated", 30, 6, 4]));
}

#[test]
fn only_a_listed_file_can_be_named() {
    let mut setup = Setup::new();
    let neighbours = ["x.md", "project/README.md"].map(|file| setup.scratch.write(file, "kept"));
    let digests = neighbours.iter().map(|path| json!(dsh_sidecar::files::text::digest(path.to_str().unwrap())));
    for id in digests.chain([json!("../x.md"), json!("README.md"), json!(neighbours[0])]) {
        for verb in ["read", "save", "delete"] {
            assert_eq!(setup.call(verb, json!({ "id": id, "text": "changed" })), Err(json!("not-found")));
        }
    }
    assert!(neighbours.iter().all(|path| fs::read_to_string(path).unwrap() == "kept"));

    let id = setup.project_file()["id"].take();
    setup.max_bytes = 0;
    assert_eq!(setup.files(), [Value::Null; 0]);
    assert_eq!(setup.call("save", json!({ "id": id, "text": "x" })), Err(json!("not-found")));
}

#[test]
fn saving_a_link_updates_its_target_and_deleting_removes_only_the_link() {
    for (target, outside) in
        [("project/docs/rules.md", false), ("notes.md", true), ("project/.git/config", true), ("project/.env", true)]
    {
        let mut setup = Setup::new();
        let real = setup.scratch.write(target, "old\r\n");
        let link = setup.scratch.link("project/AGENTS.md", target);
        let file = setup.project_file();
        assert_eq!(json!([file["outside"], file["target"]]), json!([outside, real]), "{target}");
        let mut params = json!({ "id": file["id"], "text": "new\n" });
        if outside {
            params["acceptedTarget"] = json!("/another/target");
            for verb in ["read", "save"] {
                assert_eq!(setup.call(verb, params.clone()), Err(json!("outside-project")));
            }
            params["acceptedTarget"] = json!(real);
        }
        params["version"] = setup.call("read", params.clone()).unwrap()["version"].take();
        setup.call("save", params.clone()).unwrap();
        assert!(link.is_symlink());
        setup.call("delete", params).unwrap();
        assert!(!link.is_symlink());
        assert_eq!(fs::read_to_string(real).unwrap(), "new\r\n");
    }
}

#[test]
fn nothing_is_created_through_a_broken_link() {
    let mut setup = Setup::new();
    setup.scratch.link("project/AGENTS.md", "home/.profile");
    let file = setup.project_file();
    assert_eq!(file["status"], "brokenLink");
    assert_eq!(setup.call("save", json!({ "id": file["id"], "text": "x" })), Err(json!("broken-link")));
    assert!(!setup.scratch.path("home/.profile").exists());
    setup.call("delete", json!({ "id": file["id"] })).unwrap();
    assert_eq!(setup.project_file()["status"], "absent");
}

#[test]
fn a_deleted_file_above_the_workspace_can_be_written_again() {
    let mut setup = Setup::new();
    let mut facts = setup.facts();
    facts["cwd"] = json!(setup.scratch.write("project/app/a.txt", "").parent());
    for (file, may_be_written) in [("project/AGENTS.md", true), ("home/.agents/AGENTS.md", true), ("AGENTS.md", false)]
    {
        let file = setup.scratch.path(file);
        let id = dsh_sidecar::files::text::digest(file.to_str().unwrap());
        let saved = setup.sidecar.try_call("instructions/save", json!({ "facts": facts, "id": id, "text": "Mine" }));
        assert_eq!((saved.is_ok(), file.exists()), (may_be_written, may_be_written), "{file:?}");
    }
}
