//! One bad file, pattern or folder costs only itself.

use super::chat::{Chat, bodies, entry};
use serde_json::json;

#[test]
fn a_path_thousands_of_folders_deep_is_just_a_path() {
    let deep = "a/".repeat(30_000);
    let mut chat = Chat::new(json!({ "projectRules": true, "entries": [entry(&format!("{deep}x.md"), "system")] }));
    chat.write(".claude/rules/a.md", format!("@{deep}b.md"));
    chat.write(".claude/rules/b.md", "good");
    assert_eq!(bodies(&chat.touch(&format!("{}c.py", "a/".repeat(3_000))))[1..], ["good"]);
    assert_eq!(chat.reason(0), "cannot be read: over the limit of 256 folders deep");
}

#[test]
fn a_pattern_that_would_never_finish_is_refused() {
    let mut chat = Chat::with_project_rules();
    chat.session["model"] = json!("deepseek-flash");
    chat.write(".dsh/rules/a.md", format!("---\nmodels: [\"{}x\"]\n---\nbad", "{,,,,,,,,,}".repeat(10)));
    chat.write(".dsh/rules/b.md", "good");
    assert_eq!(bodies(&chat.say("go")), ["good"]);
    assert!(chat.reason(0).contains("over the limit of 1000 alternatives"));
}

#[test]
fn a_file_that_many_rules_import_is_counted_once() {
    let mut chat = Chat::with_project_rules();
    for number in 0..100 {
        chat.write(&format!("docs/{number}.md"), format!("{number} {}", "x".repeat(5_000)));
    }
    chat.write("docs/index.md", (0..100).map(|number| format!("@{number}.md\n")).collect::<String>());
    for number in 100..400 {
        let rule = format!("---\npaths: \"{number}/**\"\n---\n{number} @../../docs/index.md");
        chat.write(&format!(".claude/rules/{number}.md"), rule);
    }
    let sent = chat.touch("399/a.py");
    assert_eq!((bodies(&sent)[0], bodies(&sent).len()), ("399 @../../docs/index.md", 102));
}

#[test]
fn ignored_folders_are_not_the_project() {
    let mut chat = Chat::new(json!({ "projectRules": true, "entries": [entry("**/*.md", "system")] }));
    chat.write(".gitignore", "\u{feff}.venv/\r\n*.local.md\r\n/.claude\r\nvendor\r\n");
    chat.write("docs/.gitignore", "draft*\n!draft-kept.md\n");
    chat.write(".git/info/exclude", "scratch.md");
    let kept = [".claude/rules/mine.local.md", "README.md", "docs/draft-kept.md"];
    let ignored = [".claude/notes.md", ".venv/lib/README.md", "docs/a.local.md", "docs/draft.md", "scratch.md"];
    for path in kept.iter().chain(&ignored) {
        chat.write(path, path);
    }
    chat.write("vendor/dep/.cursor/rules/a.mdc", "---\nalwaysApply: true\n---\ndependency");
    assert_eq!(bodies(&chat.system()), kept);
    assert_eq!(bodies(&chat.touch("vendor/dep/index.js")).len(), 0);
    assert!(chat.reason(3).starts_with(".gitignore leaves out 5 of its files"), "{:?}", chat.rows());

    chat.config = json!({ "entries": [entry(".venv/**/*.md", "system"), entry("docs/draft.md", "system")] });
    assert_eq!(bodies(&chat.system()), [".venv/lib/README.md", "docs/draft.md"], "what an entry names is wanted");

    chat.config = json!({ "projectRules": true });
    chat.session = json!({ "cwd": chat.disk.path("project/vendor") });
    assert!(chat.touch("dep/index.js").contains("dependency"), "the session started in there");
}

#[test]
fn an_ignored_worktree_keeps_its_rules_and_a_submodule_is_no_worktree() {
    let mut chat = Chat::with_project_rules();
    chat.write(".gitignore", ".worktrees/");
    chat.write(".worktrees/x/.git", "gitdir: ../../.git/worktrees/x\n");
    chat.write(".worktrees/x/lib/.git", "gitdir: ../../../.git/worktrees/x/modules/lib\n");
    chat.write(".worktrees/x/.claude/rules/lib.md", "---\npaths: lib/**\n---\nlibrary");
    assert!(chat.is_held(".worktrees/x/lib/a.c"));
}

#[test]
fn an_entry_decides_for_a_project_rule() {
    let mut chat = Chat::with_project_rules();
    chat.session["subagent"] = json!(true);
    chat.session["workspaceId"] = json!("here");
    for path in [".claude/rules/off.md", ".claude/rules/main.md", ".claude/rules/kept.md", ".dsh/rules/a.md"] {
        chat.write(path, format!("{path} @../../imported.md"));
    }
    chat.config["entries"] = json!([
        { "path": ".claude/rules/off.md", "mode": "whenNeeded", "enabled": false },
        { "path": "./.claude/rules/main.md", "mode": "whenNeeded", "audience": "main" },
        { "path": ".claude/rules/kept.md", "mode": "whenNeeded", "enabled": false, "workspaceId": "elsewhere" },
        { "path": ".dsh/rules", "mode": "whenNeeded", "enabled": false },
    ]);
    assert_eq!(bodies(&chat.say("go")), [".claude/rules/kept.md @../../imported.md"]);
}

#[test]
fn a_rule_can_be_for_some_branches() {
    let mut chat = Chat::with_project_rules();
    chat.config["entries"] = json!([{ "path": "a.md", "mode": "whenNeeded", "when": { "branches": "!main" } }]);
    chat.write("a.md", "not main");
    chat.write(".cursor/rules/a.mdc", "---\nalwaysApply: true\nbranches: [release/*]\n---\nrelease");
    for (head, codes) in [
        ("ref: refs/heads/main\n", ["filtered", "filtered"]),
        ("ref: refs/heads/release/1.0\n", ["injected", "injected"]),
        ("0123456789abcdef0123456789abcdef01234567\n", ["unknown-fact", "unknown-fact"]),
    ] {
        chat.write(".git/HEAD", head);
        assert_eq!(chat.rows(), [format!("a.md: {}", codes[0]), format!(".cursor/rules/a.mdc: {}", codes[1])]);
    }
}

#[test]
fn a_failure_to_look_withdraws_nothing_and_is_told() {
    let mut chat = Chat::with_project_rules();
    chat.write(".claude/rules/a.md", "rule @../../more.md");
    chat.write("more.md", "more");
    chat.write(".dsh/rules/gone.md", "gone");
    assert_eq!(bodies(&chat.say("go")).len(), 3);

    chat.remove(".dsh/rules/gone.md");
    std::fs::remove_dir_all(chat.disk.path("project/.claude/rules")).unwrap();
    chat.disk.link("project/.claude/rules", "project/.claude/rules");
    let notices = |chat: &mut Chat| chat.preview(&[], &[])["notices"].to_string();
    assert!(notices(&mut chat).contains(".claude/rules: cannot be read: its links form a loop"));
    let update = chat.say("go");
    assert!(update.contains("gone.md no longer applies") && update.matches("no longer").count() == 1, "{update}");
    assert_eq!(notices(&mut chat), "null", "it is told once");
}
