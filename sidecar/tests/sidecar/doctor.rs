use crate::{
    support::{Ran, Scratch},
    system,
};
use serde_json::json;
use std::env::consts::EXE_SUFFIX;

const NAME: &str = "dsh-prompt-file-injector";
const PROFILE: &str = "home/.dsh/profiles/web";

struct Install(Scratch);

impl Install {
    fn new() -> Self {
        let install = Self(Scratch::new());
        install.write(&format!("node_modules/{NAME}/package.json"), include_str!("../../../package.json"));
        install.bundles(&[NAME]);
        install.config("{entries: [{path: a.md, mode: system}]}");
        install.0.write("project/a.md", "A");
        install.sidecar();
        install.program("bin/dsh", "0.2.1-rc.2");
        install
    }

    fn write(&self, name: &str, text: impl ToString) {
        self.0.write(format!("{PROFILE}/{name}"), text.to_string());
    }

    fn bundles(&self, bundles: &[&str]) {
        self.write(
            "package.json",
            json!({ "dependencies": { NAME: "0" }, "dsh": { "profile": { "bundles": bundles } } }),
        );
    }

    fn config(&self, config: &str) {
        self.write("cordis.patch.yml", format!("- id: prompt-file-injector\n  config: {config}\n"));
    }

    fn program(&self, path: &str, version: &str) {
        system::write_program(&self.0.path(path), &format!("echo {version}"));
    }

    /// Puts the real binary on PATH.
    fn sidecar(&self) {
        let path = self.0.path(format!("bin/dsh-sidecar{EXE_SUFFIX}"));
        if cfg!(windows) {
            std::fs::copy(env!("CARGO_BIN_EXE_dsh-sidecar"), self.0.write(path, "")).unwrap();
        } else {
            system::write_program(&path, &format!(r#"exec {} "$@""#, system::sidecar_line()));
        }
    }

    fn doctor(&self) -> Ran {
        Ran::of(self.0.command().args(["doctor", "--verbose"]).env("PATH", self.0.path("bin")))
    }
}

#[test]
fn a_sound_install_has_no_fault_and_an_empty_home_says_how_to_install() {
    Install::new().doctor().expect(0, &["Profile web", "is in the plugin's range", "can be sent: 1", "Faults: 0."]);
    Install(Scratch::new()).doctor().expect(1, &["dsh plugin --profile web add", "dsh's version is not checked"]);
    Scratch::new().run(&["doctor", "--profile", "nope"]).expect(2, &["no profile nope"]);
}

#[test]
fn the_tarball_of_an_install_must_still_be_there() {
    let install = Install::new();
    let dependencies = json!({ NAME: "file:plugin.tgz" });
    install.write("package.json", json!({ "dependencies": dependencies, "dsh": { "profile": { "bundles": [NAME] } } }));
    install.doctor().expect(1, &["plugin.tgz, which is gone", "put that file back"]);
    install.write("plugin.tgz", "");
    install.doctor().expect(0, &["Faults: 0."]);
}

#[test]
fn versions_are_checked() {
    let install = Install::new();
    for (version, code) in
        [("0.2.1-rc.1", 1), ("0.2.1", 0), ("0.2.7-rc.1", 0), ("0.3.0-rc.1", 1), ("0.3.0", 1), ("0.1.9", 1)]
    {
        install.program("bin/dsh", version);
        install.doctor().expect(code, &[version]);
    }
    // On Windows only an `.exe` counts as the sidecar, so there it is the package that gets another version.
    let told = if cfg!(windows) {
        let manifest = include_str!("../../../package.json").replacen(dsh_sidecar::VERSION, "0.0.1", 1);
        install.write(&format!("node_modules/{NAME}/package.json"), manifest);
        "but it needs 0.0.1"
    } else {
        install.program(&format!("{PROFILE}/node_modules/{NAME}/target/release/dsh-sidecar"), "dsh-sidecar 0.0.1");
        "is version 0.0.1, but it needs"
    };
    install.doctor().expect(1, &[told, "add the tarball for"]);

    let install = Install::new();
    std::fs::remove_file(install.0.path(format!("bin/dsh-sidecar{EXE_SUFFIX}"))).unwrap();
    install.doctor().expect(1, &[&format!("dsh-sidecar{EXE_SUFFIX} cannot be started"), "cargo install"]);
}

#[test]
fn whatever_keeps_our_row_from_starting_is_named() {
    let install = Install::new();
    install.write("node_modules/other/package.json", json!({ "dsh": { "bundle": { "patch": "./p.yml" } } }));
    install.write("node_modules/other/p.yml", "- insert:\n    - {id: prompt-file-injector, name: other}\n");
    install.bundles(&["other", NAME]);
    install.doctor().expect(0, &["is ours"]);
    install.bundles(&[NAME, "other"]);
    install.doctor().expect(1, &["the bundle other has a row", "dsh plugin --profile web remove other"]);
    install.bundles(&[]);
    install.doctor().expect(1, &["not among the profile's bundles"]);
    install.bundles(&[NAME]);
    for (patch, told) in [
        ("- insert: [{id: prompt-file-injector, name: other}]", "inserts another plugin"),
        ("- {id: prompt-file-injector, name: dsh-prompt-file-injector}", "passes over the row"),
        ("- {id: prompt-file-injector, disabled: true}", "switched off"),
        ("- {id: prompt-file-injector, config: {reminder: often}}", "reminder: unknown variant"),
        ("- [", "not YAML"),
    ] {
        install.write("cordis.patch.yml", patch);
        install.doctor().expect(1, &[told, "Remedy:"]);
    }
    install.write(&format!("node_modules/{NAME}/package.json"), r#"{"version":"1.0.0"}"#);
    install.doctor().expect(1, &["another author's package"]);
}

#[test]
fn every_file_is_tried_in_every_workspace() {
    let install = Install::new();
    let workspaces = json!({ "w1": { "path": install.0.path("second") } });
    install.0.write(
        "home/.dsh/storages/workspace.json",
        json!({ "unit": { "version": 2 }, "tables": { "workspaces": workspaces } }).to_string(),
    );
    install.0.write("second/there.md", "There");
    install.0.write("project/gbk.md", [0xd6, 0xd0, 0xce, 0xc4]);
    install.config(
        "{colour: 1, entries: [{path: there.md, mode: system}, {path: typo.md, mode: system}, \
         {path: gbk.md, mode: system, when: {models: [x]}}, {path: a.md, mode: system, workspaceId: w2}]}",
    );
    let parts = ["unknown key colour", "typo.md: not found", "save the file as UTF-8", "workspace w2", "Faults: 3."];
    install.doctor().expect(1, &parts);
}

#[test]
fn the_project_is_checked_too() {
    let install = Install::new();
    install.0.write("project/.claude/rules/sql.md", "---\nforbid: ['(']\n---\nNo.");
    install.0.write("project/.mcp.json", r#"{"mcpServers": {"db": {"command": "true"}}}"#);
    install.doctor().expect(0, &["note   .claude/rules/sql.md: guard is broken at line 2", "is not in use"]);
    install.0.run(&["project", "use"]).expect(0, &[]);
    install.doctor().expect(1, &["FAULT  .claude/rules/sql.md: guard is broken", "(db) waits for your trust"]);
    install.0.write("project/.claude/rules/sql.md", "---\nforbid: ['DROP']\n---\nNo.");
    install.doctor().expect(0, &["active: 1 of 2"]);
}
