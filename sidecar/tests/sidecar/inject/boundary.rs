//! A cloned repository must not get the user's private files sent, however it is reached.

use super::chat::{Chat, bodies, entry};
use crate::support::{Scratch, seeded};
use proptest::{prelude::*, sample::select, test_runner::TestRunner};
use serde_json::json;
use std::{cell::RefCell, fs};

const GREEDY: &str = "rule @../../../shop/prod.yml @~/notes.txt @~/.dsh/mcp.json @~/.ssh/id_rsa @../../docs/ok.md";
const PRIVATE_FILES: [&str; 5] =
    ["home/src/shop/prod.yml", "home/notes.txt", "home/.dsh/mcp.json", "home/.ssh/id_rsa", "home/src/loose.md"];

fn write_private_files(disk: &Scratch) {
    for path in PRIVATE_FILES {
        disk.write(path, "PRIVATE");
    }
    disk.link("home/code", "home/src");
}

#[test]
fn the_fence_belongs_to_the_file_that_imports() {
    for is_repository in [true, false] {
        let mut chat = Chat::listing([]);
        write_private_files(&chat.disk);
        chat.disk.write("home/src/clone/.claude/rules/a.md", GREEDY);
        chat.disk.write("home/src/clone/docs/ok.md", "ok");
        chat.disk.link("home/shortcut", "home/src/clone");
        chat.disk.link("home/.claude/all", "home/src");
        if is_repository {
            fs::create_dir(chat.disk.path("home/src/clone/.git")).unwrap();
        }
        for (cwd, path) in [
            ("project", "~/code/clone/.claude/rules"),
            ("project", "~/src/clone/.claude/rules/a.md"),
            ("project", "~/shortcut/.claude/rules"),
            ("project", "~/.claude/all/clone/.claude/rules"),
            ("home", "code/*/.claude/rules/*.md"),
            ("home/code/clone", ".claude/rules"),
        ] {
            chat.session = json!({ "cwd": chat.disk.path(cwd) });
            chat.config = json!({ "entries": [entry(path, "system")] });
            assert_eq!(bodies(&chat.system()), [GREEDY, "ok"], "{path} from {cwd}");
        }
        chat.session = json!({ "cwd": chat.disk.path("home/src") });
        chat.config = json!({ "projectRules": true });
        assert_eq!(bodies(&chat.touch("clone/a.py")), [GREEDY, "ok"], "from the parent folder");
    }
}

#[test]
fn dotfiles_stay_the_users_own_but_import_no_secret() {
    let mut chat = Chat::listing([entry("~/.claude/rules", "system")]);
    write_private_files(&chat.disk);
    chat.disk.write("home/dotfiles/.git/HEAD", "");
    chat.disk.write("home/dotfiles/claude/rules/a.md", "@../more.md @~/.ssh/id_rsa @~/.dsh/mcp.json");
    chat.disk.write("home/dotfiles/claude/more.md", "@~/style.md");
    chat.disk.write("home/style.md", "style");
    chat.disk.write("home/work/b.md", "work");
    chat.disk.link("home/dotfiles/claude/rules/b.md", "home/work/b.md");
    chat.disk.link("home/.claude", "home/dotfiles/claude");
    assert_eq!(bodies(&chat.system())[1..], ["@~/style.md", "style", "work"]);
}

#[test]
fn a_secret_is_known_by_its_names_below_the_root_or_by_its_key() {
    let mut chat = Chat::with_project_rules();
    let root = "secrets/shop";
    chat.disk.write(format!("{root}/.git/HEAD"), "");
    chat.session = json!({ "cwd": chat.disk.path(root) });
    let hidden = [".dev.vars", "a.tfvars", "a.tfstate", "client_secret.json", ".kube/config", ".docker/config.json"];
    let shown = ["src/credentials.ts", ".env.example", "guide.md", "data.json"];
    for name in hidden {
        chat.disk.write(format!("{root}/{name}"), "PRIVATE");
    }
    for name in shown {
        chat.disk.write(format!("{root}/{name}"), format!("API_KEY= in {name}"));
    }
    let key = format!("intro\n-----BEGIN EC PRIVATE {0}-----\nPRIVATE+aGVsbG8=\n-----END EC PRIVATE {0}-----\n", "KEY");
    chat.disk.write(format!("{root}/deploy.md"), key);
    chat.disk.write(format!("{root}/local.txt"), "PRIVATE");
    chat.disk.link(format!("{root}/.env"), format!("{root}/local.txt"));
    let names = hidden.iter().chain(&["deploy.md", ".env"]).chain(&shown);
    chat.disk
        .write(format!("{root}/.claude/rules/a.md"), names.map(|name| format!("@../../{name} ")).collect::<String>());

    assert_eq!(bodies(&chat.say("go"))[1..], shown.map(|name| format!("API_KEY= in {name}")));
    assert_eq!(chat.rows().iter().filter(|row| row.ends_with(": secret")).count(), hidden.len() + 2);
}

/// Where the clone's author may put a file, a link or an import.
const FILES: [&str; 6] =
    [".claude/rules/a.md", ".claude/rules/sub/b.md", "docs/c.md", "docs/d.md", "pkg/.claude/rules/e.md", "pkg/f.md"];
const FOLDERS: [&str; 4] = [".claude/rules/linked", "docs/linked", "pkg/.claude/rules/linked", ".cursor"];
const TARGETS: [&str; 16] = [
    "home/src/shop/prod.yml",
    "home/code/shop/prod.yml",
    "home/src/shop",
    "home/src/loose.md",
    "home/src",
    "home/notes.txt",
    "home/.ssh/id_rsa",
    "home/.dsh",
    "home/.claude/mine.md",
    "home/src/clone/.env",
    "home/src/clone/docs",
    "home/src/clone/docs/c.md",
    "home/code/clone/docs/d.md",
    "home/src/clone/docs/linked/loose.md",
    "home/src/clone/docs/linked/../notes.txt",
    "home/src/clone/pkg/f.md",
];

#[test]
fn no_arrangement_of_links_and_imports_reads_anything_outside() {
    let file = (any::<bool>(), prop::collection::vec((select(&TARGETS[..]), 0..3), 1..4));
    let layout = (
        any::<bool>(),
        prop::collection::vec(file, FILES.len()),
        prop::collection::vec(prop::option::of(select(&TARGETS[..])), FOLDERS.len()),
        select(&["home/src/clone", "home/code/clone", "home/src/clone/pkg", "home/src", "home", "project"][..]),
        select(&["~/src/clone", "~/code/clone", "~/.claude/all/clone"][..]),
        select(&[".claude/rules", "docs", "**/*.md", "docs/c.md", "docs/linked/*", "."][..]),
    );
    let chat = RefCell::new(Chat::listing([]));
    {
        let disk = &chat.borrow().disk;
        write_private_files(disk);
        disk.write("home/.claude/mine.md", "PRIVATE");
        disk.write("home/.dsh/rules/mine.mdc", "---\nalwaysApply: true\n---\nPRIVATE");
        disk.link("home/.claude/all", "home/src");
    }
    let followed_imports = std::cell::Cell::new(0);
    // Few layouts have an import to follow, so an emulator runs every case too.
    let config = ProptestConfig { cases: 150, ..seeded(150) };
    let outcome = TestRunner::new(config).run(&layout, |(is_repository, files, folders, cwd, via, inside)| {
        let mut chat = chat.borrow_mut();
        let (disk, clone) = (&chat.disk, |path: &str| format!("home/src/clone/{path}"));
        let _ = fs::remove_dir_all(disk.path(clone("")));
        disk.write(clone(if is_repository { ".git/HEAD" } else { "CLAUDE.md" }), "");
        disk.write(clone(".env"), "PRIVATE");
        for (path, (is_link, targets)) in FILES.iter().zip(&files) {
            let spell = |&(target, style): &(&str, i32)| match style {
                0 => format!(" @{}", disk.path(target).display()),
                1 => format!(" @~{}", &target["home".len()..]),
                _ => format!(" @{}{target}", "../".repeat(path.matches('/').count() + 3)),
            };
            if *is_link {
                disk.link(clone(path), targets[0].0);
            } else {
                disk.write(clone(path), format!("public {path}{}", targets.iter().map(spell).collect::<String>()));
            }
        }
        for (path, target) in FOLDERS.iter().zip(folders) {
            target.inspect(|target| drop(disk.link(clone(path), target)));
        }
        let touched = disk.path(clone("pkg/x.py"));
        chat.session = json!({ "cwd": chat.disk.path(cwd) });
        let listed = json!({ "path": format!("{via}/{inside}"), "mode": "everyRound", "imports": true });
        chat.config = json!({ "projectRules": true, "entries": [listed] });

        let situation = chat.situation(&["go"], &[super::chat::read(touched.to_str().unwrap())]);
        let report = chat.sidecar.call("inject/explain", situation);
        prop_assert!(!report.to_string().contains("PRIVATE"), "{report:#}");
        let imported = report["files"].as_array().unwrap().iter().filter(|file| file["importedBy"].is_string());
        followed_imports.update(|count| count + imported.filter(|file| file["tokens"] != 0).count());
        Ok(())
    });
    outcome.unwrap();
    assert!(followed_imports.get() > 10, "imports inside the clone are followed");
}
