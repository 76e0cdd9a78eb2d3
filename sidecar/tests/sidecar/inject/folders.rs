use super::chat::{Chat, NOTHING, bodies, entry};
use crate::system::native;
use serde_json::json;

const ON_PYTHON: &str = "---\npaths: \"**/*.py\"\n---\n";

#[test]
fn a_folder_is_its_text_files_in_a_stable_order() {
    let mut chat = Chat::listing([entry("docs/", "system")]);
    for path in ["b.md", "a/z.TXT", "a/deep/y.markdown", "code.py", "node_modules/x.md", ".git/x.md", "secrets.txt"] {
        chat.write(&format!("docs/{path}"), path);
    }
    chat.disk.link("project/docs/a/cycle", "project/docs");
    assert_eq!(bodies(&chat.system()), ["a/deep/y.markdown", "a/z.TXT", "b.md"]);

    chat.config = json!({ "entries": [entry("docs/*.{py,md}", "system"), entry("**/deep/*", "system"), entry("*.no", "system")] });
    assert_eq!(
        chat.rows(),
        ["docs/b.md: injected", "docs/code.py: injected", "docs/a/deep/y.markdown: injected", "*.no: no-match"]
    );
}

#[test]
fn a_new_file_is_noticed_at_the_next_step() {
    let mut chat = Chat::listing([entry("**/*.rule", "whenNeeded")]);
    chat.write("a/b/one.rule", "one");
    assert_eq!(bodies(&chat.say("go")), ["one"]);
    chat.write("a/b/two.rule", "two");
    assert_eq!(bodies(&chat.touch("x")), ["two"]);
}

#[test]
fn a_monorepo_has_rules_above_the_session_and_beside_it() {
    for mut chat in [Chat::with_project_rules(), Chat::listing([entry(".claude/rules", "whenNeeded")])] {
        for (folder, text) in
            [("", "root"), ("packages/api/", "api"), ("packages/web/", "web"), ("node_modules/x/", "dependency")]
        {
            chat.write(&format!("{folder}.claude/rules/a.md"), text);
        }
        chat.write("packages/web/.claude/rules/src.md", "---\npaths: src/**\n---\nweb source");
        chat.session = json!({ "cwd": chat.disk.path("project/packages/api") });
        assert!(
            chat.reason(2).starts_with("waits for a file under") && chat.reason(2).ends_with(&native("packages/web"))
        );

        assert_eq!(bodies(&chat.say("go")), ["root", "api"]);
        assert_eq!(chat.touch("../../node_modules/x/index.js"), "");
        assert_eq!(bodies(&chat.touch("../web/index.html")), ["web"]);
        assert_eq!(chat.touch("src/a.ts"), "", "a nested folder covers only its subtree");
        assert_eq!(bodies(&chat.touch("../web/src/a.ts")), ["web source"]);

        chat.restart();
        chat.write("packages/web/.claude/rules/a.md", "web, edited");
        assert_eq!(bodies(&chat.say("go")), ["web, edited"]);
        chat.compact();
        assert_eq!(bodies(&chat.say("go")), ["root", "api"]);
    }
}

fn with_worktree(header: &str, worktree_text: &str) -> Chat {
    let chat = Chat::with_project_rules();
    chat.write(".claude/rules/py.md", format!("{header}main"));
    chat.write(".worktrees/x/.claude/rules/py.md", format!("{header}{worktree_text}"));
    chat.write(".worktrees/x/.git", "gitdir: ../../.git/worktrees/x\n");
    chat
}

#[test]
fn a_worktree_uses_its_own_copy_and_never_both() {
    let mut chat = with_worktree(ON_PYTHON, "main");
    let first = chat.touch(".worktrees/x/a.py");
    assert!(bodies(&first) == ["main"] && first.contains(&native(".worktrees/x/.claude/rules/py.md")), "{first}");
    assert_eq!(chat.touch("a.py"), "");

    for header in [ON_PYTHON, ""] {
        let mut chat = with_worktree(header, "branch");
        assert_eq!(bodies(&chat.touch("a.py")), ["main"]);
        let moved = chat.touch(".worktrees/x/a.py");
        assert!(
            bodies(&moved) == ["branch"] && moved.contains(&native("project/.claude/rules/py.md no longer applies")),
            "{moved}"
        );
        assert_eq!(chat.say("go on"), "");
    }

    let mut chat = with_worktree("", "branch");
    chat.session = json!({ "cwd": chat.disk.path("project/.worktrees/x") });
    assert_eq!(bodies(&chat.say("go")), ["branch"]);
}

#[test]
fn personal_rules_are_relative_to_the_project() {
    let mut chat = Chat::listing([entry("~/.claude/rules", "system"), entry("~/.dsh/rules", "system")]);
    chat.disk.write("home/.claude/rules/src.md", "---\npaths: src/*.rs\n---\nrust");
    chat.disk.write("home/.dsh/rules/always.md", "always");
    assert_eq!(bodies(&chat.system()), ["always"]);
    assert_eq!(bodies(&chat.touch("~/src/a.rs")), NOTHING);
    assert_eq!(bodies(&chat.touch("src/a.rs")), ["rust"]);
}

#[test]
fn a_text_is_sent_once_and_dshs_own_files_not_again() {
    let mut chat = Chat::with_project_rules();
    chat.write("AGENTS.md", "agents");
    chat.disk.link("project/.claude/rules/agents.md", "project/AGENTS.md");
    chat.write(".claude/rules/py.md", format!("{ON_PYTHON}python"));
    chat.write(".cursor/rules/py.mdc", "---\nglobs: **/*.py\n---\npython\n");
    assert_eq!(bodies(&chat.touch("a.py")), ["python"]);
    assert_eq!(chat.touch("b.py"), "");
    assert_eq!(chat.rows()[0], ".claude/rules/agents.md: loaded-by-dsh");
    chat.session["instructionNames"] = json!([]);
    assert_eq!(bodies(&chat.say("go")), ["agents"]);
}

#[test]
fn an_explanation_names_unloaded_folders_and_idle_globs() {
    let mut chat = Chat::listing([entry(".claude/rules", "whenNeeded")]);
    chat.write("web/.claude/rules/a.md", "---\npaths: [\"src/*.ts\", \"*.rb\"]\n---\na");
    chat.write("web/src/a.ts", "");
    chat.write("web/.cursor/rules/b.mdc", "b");
    assert_eq!(chat.rows(), ["web/.claude/rules/a.md: waiting"]);
    assert_eq!(chat.explain()["unloadedFolders"][0]["entry"], ".cursor/rules");
    let warnings = chat.warnings();
    assert!(warnings.contains("the glob *.rb matches no file") && !warnings.contains("src/*.ts"), "{warnings}");
    assert!(warnings.contains("nothing loads the rule folder"));

    let verdicts = chat.describe("web/src/b.ts").split_whitespace().collect::<Vec<_>>().join(" ");
    for verdict in ["src/*.ts matches", "*.rb no match"] {
        assert!(verdicts.contains(&format!("{verdict} the glob starts in web")), "{verdicts}");
    }
}
