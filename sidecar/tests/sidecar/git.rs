//! Checkouts, branches and ignore files, each compared with what the real git says.

use crate::{
    rulebook::guards_in_force,
    support::{GIT_SETTINGS, Ran, Scratch, Sidecar},
    system,
};
use dsh_sidecar::{
    files::{
        disk::{Disk, Listing, LiveDisk, Node, Stamp, Text},
        locate::Locator,
        text::Fault,
    },
    git::{self, Checkout, ignore::GitIgnore},
};
use serde_json::json;
use std::{fs, path::Path, process::Command, sync::Arc};

fn try_git(disk: &Scratch, folder: &str, words: &str) -> Ran {
    let mut git = Command::new("git");
    system::isolate(&mut git, &disk.path("home")).current_dir(disk.path(folder));
    Ran::of(git.args(["-c", "protocol.file.allow=always"]).args(words.split(' ')))
}

#[track_caller]
fn git(disk: &Scratch, folder: &str, words: &str) -> String {
    let ran = try_git(disk, folder, words);
    ran.expect(0, &[]);
    ran.stdout.trim().to_owned()
}

/// `None` where this git does not know one of `options`.
fn repository(options: &str, files: &[(&str, &str)]) -> Option<Scratch> {
    let disk = Scratch::new();
    disk.write("home/.gitconfig", GIT_SETTINGS);
    for (path, text) in [("src/a.txt", "A\n"), ("web/b.txt", "B\n")].iter().chain(files) {
        disk.write(format!("project/{path}"), text);
    }
    (try_git(&disk, "project", format!("init -q -b main {options}").trim()).code == 0).then_some(())?;
    git(&disk, "project", "add .");
    git(&disk, "project", "commit -qm Start");
    Some(disk)
}

/// The checkout around `folder`, which must agree with git's own answers.
#[track_caller]
fn checkout(disk: &Scratch, folder: &str) -> Checkout {
    let live = LiveDisk::default();
    let locator = Locator::new(&live);
    let found = Checkout::around(&locator, &disk.path(folder).join("new/file.txt"), None).unwrap();
    let path =
        |flag| dunce::canonicalize(git(disk, folder, &format!("rev-parse --path-format=absolute {flag}"))).unwrap();
    let expected = ["--show-toplevel", "--git-dir", "--git-common-dir"].map(path);
    assert_eq!([&found.root, &found.git_folder, &found.common_folder], expected.each_ref());
    assert_eq!(found.branch(&locator).unwrap_or_default(), git(disk, folder, "branch --show-current"));
    found
}

#[test]
fn a_checkout_agrees_with_git_in_every_layout() {
    for options in ["", "--ref-format=reftable", "--ref-format=reftable --object-format=sha256"] {
        let Some(disk) = repository(options, &[]) else { continue };
        assert!(!checkout(&disk, "project/src").is_linked_worktree());
        git(&disk, "project", "worktree add -q -b beside ../beside");
        git(&disk, "project", "worktree add -q -b feature/inside .worktrees/inside");
        git(&disk, "beside", "sparse-checkout set src");
        for folder in ["beside/src", "project/.worktrees/inside"] {
            let linked = checkout(&disk, folder);
            assert_eq!((linked.is_linked_worktree(), linked.main_root()), (true, disk.path("project").as_path()));
        }
        let objects = git::objects(&disk.path("beside"), ["HEAD:web/b.txt", "HEAD:gone", "HEAD:src/a.txt"]);
        assert_eq!(objects.unwrap(), [Some(b"B\n".to_vec()), None, Some(b"A\n".to_vec())]);

        let moves =
            ["switch -qc 功能", "update-ref AUTO_MERGE HEAD", "tag v1", "pack-refs --all", "switch -q --detach"];
        for words in moves.into_iter().chain(["switch -q main", "switch -q --orphan unborn"]) {
            git(&disk, "project", words);
            checkout(&disk, "project");
        }
    }
}

#[test]
fn a_submodule_is_a_checkout_of_its_own_with_worktrees_of_its_own() {
    let disk = repository("", &[]).unwrap();
    git(&disk, "", "clone -q project library");
    git(&disk, "project", "submodule -q add ../library worktrees/library");
    assert!(!checkout(&disk, "project/worktrees/library/src").is_linked_worktree());
    git(&disk, "project/worktrees/library", "worktree add -q ../../../linked");
    assert_eq!(checkout(&disk, "linked").main_root(), disk.path("project/worktrees/library"));
}

#[test]
fn a_worktree_has_its_own_rules_under_the_main_checkouts_choices() {
    let rule = "---\nverify: sh check.sh\n---\nCheck it.\n";
    let disk = repository("", &[(".claude/rules/check.md", rule), ("check.sh", "true\n")]).unwrap();
    disk.run(&["project", "trust"]).expect(0, &[]);
    let mut sidecar = disk.serve();
    for folder in ["beside", "project/.worktrees/inside"] {
        git(&disk, "project", &format!("worktree add -q --detach ../{folder}"));
        disk.write(format!("{folder}/.claude/settings.json"), r#"{ "permissions": { "deny": ["Bash(git push *)"] } }"#);
        let mut guards = || guards_in_force(&mut sidecar, json!({ "session": { "cwd": disk.path(folder) } }));
        let same = guards();
        assert_eq!([&same[0]["keys"][0]["values"][0], &same[0]["needsTrust"]], [&json!("sh check.sh"), &json!(false)]);
        assert_eq!(same[1]["keys"][0]["values"], json!(["Bash(git push *)"]));
        disk.write(format!("{folder}/check.sh"), "echo changed\n");
        assert_eq!(guards()[0]["needsTrust"], true);
    }
}

/// What the first step of a session in `folder` sends for one entry.
fn sent(sidecar: &mut Sidecar, disk: &Scratch, folder: &str, entry: &str) -> String {
    let (config, cwd) = (json!({ "entries": [{ "path": entry, "mode": "whenNeeded" }] }), disk.path(folder));
    let params = json!({ "config": config, "session": { "cwd": cwd }, "turn": 1, "startsTurn": true });
    sidecar.call("inject/step", params).to_string()
}

#[test]
fn a_folder_entry_sends_nothing_that_git_ignores() {
    let names = "[core]\n\texcludesFile = ~/ignored\n";
    let cases: [&[(&str, &str)]; 9] = [
        &[("home/.config/git/ignore", "*.private.md")],
        &[("home/.gitconfig", names), ("home/ignored", "*.private.md\r\n")],
        &[("home/.config/git/config", "[CORE] ExcludesFile=\"~/my #1\" ; mine"), ("home/my #1", "/docs/*.private.md")],
        &[("home/.gitconfig", "[include]\npath = more"), ("home/more", names), ("home/ignored", "*.private.md")],
        &[
            ("home/.gitconfig", "[includeIf \"gitdir:project/\"]\npath=more"),
            ("home/more", names),
            ("home/ignored", "*.private.md"),
        ],
        &[
            ("home/.gitconfig", "[includeIf \"gitdir:other/\"]\npath=more"),
            ("home/more", names),
            ("home/.config/git/ignore", "*.private.md"),
        ],
        &[("project/.git/config", names), ("home/ignored", "*.private.md")],
        &[("project/.git/info/exclude", "*.private.md")],
        &[("home/.config/git/ignore", "*.md"), ("project/.git/info/exclude", "!public.md")],
    ];
    for files in cases {
        let disk = repository("", &[("docs/public.md", "PUBLIC")]).unwrap();
        git(&disk, "project", "worktree add -q ../linked");
        for (path, text) in files {
            // The comment is in GBK.
            disk.write(path, [b"# \xcb\xbd\xc8\xcb\n", text.as_bytes()].concat());
        }
        let mut sidecar = disk.serve();
        for folder in ["project", "linked"] {
            disk.write(format!("{folder}/docs/pay.private.md"), "PRIVATE");
            git(&disk, folder, "check-ignore docs/pay.private.md");
            let text = sent(&mut sidecar, &disk, folder, "docs");
            assert!(text.contains("PUBLIC") && !text.contains("PRIVATE"), "{folder} with {files:?}: {text}");
        }
    }
}

#[test]
fn a_recording_replays_the_global_ignore_and_a_reftable_without_their_secrets() {
    let rule = "---\nbranches: main\n---\nON-MAIN\n";
    let files = [("docs/public.md", "PUBLIC"), ("docs/.dsh/rules/main.md", rule)];
    let Some(disk) = repository("--ref-format=reftable", &files) else { return };
    disk.write("settings/git/config", "[core]\nexcludesFile = ~/ignored\n[github]\ntoken = PASSWORD\n");
    disk.write("home/ignored", "*.private.md\n");
    disk.write("project/docs/pay.private.md", "PRIVATE");
    let recording = disk.path("recording.jsonl");
    let mut serve = disk.command();
    serve.arg("serve").arg("--record").arg(&recording).env("XDG_CONFIG_HOME", disk.path("settings"));
    let mut sidecar = Sidecar::start(&mut serve);
    let text = sent(&mut sidecar, &disk, "project/docs", ".");
    assert!(text.contains("ON-MAIN") && !text.contains("PRIVATE"), "{text}");

    assert!(!fs::read_to_string(&recording).unwrap().contains("PASSWORD"));
    fs::remove_dir_all(disk.path("settings")).unwrap();
    git(&disk, "project", "switch -qc other");
    disk.run(&["replay", recording.to_str().unwrap()]).expect(0, &["Answers that differ: 0"]);
}

#[test]
fn check_finds_the_rules_that_only_this_users_git_ignores() {
    let disk = repository("", &[("web/.claude/rules/a.md", "---\nforbid: '('\n---\nText.\n")]).unwrap();
    disk.write("home/.config/git/ignore", ".claude/\n");
    disk.run(&["check"]).expect(1, &["bad-guard"]);
}

#[test]
fn only_the_users_own_settings_say_what_the_user_ignores() {
    /// The real files, under a scratch home.
    struct WithHome(LiveDisk, String);
    impl Disk for WithHome {
        fn inspect(&self, path: &Path) -> Result<Node, Fault> {
            self.0.inspect(path)
        }
        fn read(&self, path: &Path, stamp: Stamp, cap: u64) -> Result<Arc<Text>, Fault> {
            self.0.read(path, stamp, cap)
        }
        fn list(&self, path: &Path, stamp: Stamp) -> Result<Arc<Listing>, Fault> {
            self.0.list(path, stamp)
        }
        fn variable(&self, name: &str) -> Option<String> {
            (name == "HOME").then(|| self.1.clone())
        }
    }
    let disk = repository("", &[(".gitignore", "*.log\n")]).unwrap();
    disk.write("home/.config/git/ignore", ".idea/\n.DS_Store\n");
    disk.write("project/hidden", "*.txt\n");
    git(&disk, "project", "config core.excludesFile hidden");
    let files = WithHome(LiveDisk::default(), disk.path("home").display().to_string());
    let (locator, root) = (Locator::new(&files), disk.path("project"));
    let ignore = GitIgnore::new(&locator, &root);
    let paths = ["src/.DS_Store", "src/.idea/a.xml", ".idea", "a.log", "a.txt"];
    assert_eq!(paths.map(|path| ignore.is_ignored_by_user(&root.join(path), false)), [true, true, false, false, false]);
}
