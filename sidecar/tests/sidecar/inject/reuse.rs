//! A sidecar reuses the files that an earlier request found. It must still answer as a new one would.

use crate::support::{Scratch, Sidecar};
use dsh_sidecar::files::{
    disk::{Disk, LiveDisk, Node, Stamp},
    evidence::observe,
    locate::Locator,
};
use serde_json::{Value, json};
use std::{fs, path::Path, time::SystemTime};

/// Nothing is reused while a file is so new that a second change could leave its stamp as it is.
fn wait_until_settled(path: &Path) {
    let metadata = fs::symlink_metadata(path).unwrap();
    while !Stamp::of(&metadata).is_settled_at(SystemTime::now()) {
        std::thread::yield_now();
    }
    for entry in fs::read_dir(path).into_iter().flatten() {
        wait_until_settled(&entry.unwrap().path());
    }
}

struct Project {
    disk: Scratch,
    sidecar: Sidecar,
    request: Value,
    last_answer: Value,
}

impl Project {
    #[track_caller]
    fn expect_new_answer(&mut self) {
        wait_until_settled(&self.disk.root);
        let expected = self.disk.serve().call("inject/step", self.request.clone());
        assert_ne!(expected, self.last_answer, "the change has no effect, so it tests nothing");
        for _ in ["loaded", "reused"] {
            assert_eq!(self.sidecar.call("inject/step", self.request.clone()), expected);
        }
        self.last_answer = expected;
    }

    #[track_caller]
    fn write(&mut self, path: &str, text: &str) {
        self.disk.write(path, text);
        self.expect_new_answer();
    }

    #[track_caller]
    fn set(&mut self, pointer: &str, value: Value) {
        *self.request.pointer_mut(pointer).unwrap() = value;
        self.expect_new_answer();
    }
}

#[test]
fn every_kind_of_change_reaches_the_next_step() {
    let disk = Scratch::new();
    disk.write("project/.git/HEAD", "ref: refs/heads/main\n");
    disk.write("project/.dsh/rules/branch.md", "---\nbranches: release\n---\nbranch");
    disk.write("project/.dsh/rules/model.md", "---\nmodels: [pro]\n---\nmodel");
    disk.write("project/web/.dsh/rules/nested.md", "nested");
    disk.write("project/GEMINI.md", "gemini");
    let entries = json!([{ "path": "docs/**/*.md", "mode": "everyRound", "imports": true }]);
    let request = json!({
        "config": { "projectRules": true, "entries": entries, "exclude": [] },
        "session": { "cwd": disk.path("project"), "model": "flash" },
        "turn": 1, "startsTurn": true, "prompts": [],
    });
    let mut project = Project { sidecar: disk.serve(), disk, request, last_answer: Value::Null };

    project.write("project/.claude/rules/a.md", "in a new rule folder");
    project.write("project/.claude/rules/a.md", "IN A NEW RULE FOLDER");
    project.write("project/.claude/rules/b.md", "beside it");
    project.write("project/.claude/rules/deep/c.md", "below it");
    fs::remove_file(project.disk.path("project/.claude/rules/b.md")).unwrap();
    project.expect_new_answer();
    project.write("project/docs/guide/one.md", "See @../../later.txt");
    project.write("project/later.txt", "an import that was missing");
    project.write("project/docs/two.md", "two");
    project.write("project/.gitignore", "two.md");
    project.write("project/.git/HEAD", "ref: refs/heads/release\n");
    project.set("/session/model", json!("pro"));
    project.set("/config/exclude", json!(["a.md"]));
    project.set("/prompts", json!(["See web/index.html"]));
    assert_eq!(project.disk.run(&["project", "use"]).code, 0);
    project.expect_new_answer();
    project.write("project/.dsh/injector.yml", "exclude: [c.md]");
}

#[test]
fn evidence_outlives_only_the_changes_that_cannot_matter() {
    let scratch = Scratch::new();
    let (folder, file) = (scratch.path("project"), scratch.write("project/a.md", "a"));
    let disk = LiveDisk::default();
    let look = |disk: &dyn Disk| {
        disk.inspect(&folder).unwrap();
        let Ok(Node::File(stamp)) = disk.inspect(&file) else { panic!("a.md is a file") };
        disk.read(&file, stamp, 10).unwrap();
    };
    wait_until_settled(&folder);
    let evidence = observe(&disk, look).1;
    // Windows has no stamp that vouches for a text, so there is never evidence for one.
    assert_eq!(evidence.is_none(), cfg!(windows));
    let Some(evidence) = evidence else { return };
    scratch.write("project/b.md", "the folder was not listed");
    assert!(evidence.still_holds(&Locator::new(&disk)));

    let changing = |disk: &dyn Disk| {
        fs::write(&file, "ab").unwrap();
        look(disk);
    };
    assert!(observe(&disk, changing).1.is_none());
    assert!(!evidence.still_holds(&Locator::new(&disk)));
}
