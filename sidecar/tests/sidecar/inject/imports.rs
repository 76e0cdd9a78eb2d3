use super::chat::{Chat, bodies, entry};
use serde_json::json;

fn importing(path: &str) -> Chat {
    Chat::listing([json!({ "path": path, "mode": "whenNeeded", "imports": true })])
}

#[test]
fn only_a_path_outside_code_is_an_import() {
    let mut chat = importing("docs/a.md");
    let text =
        "@param @scope/pkg me@example.com `see @x.md`\n```\n@x.md\n```\nSee @sub/b.md, (@my\\ c.md) and @lost.md.";
    chat.write("docs/a.md", text);
    for (path, text) in [
        ("x.md", "x"),
        ("example.com", "mail"),
        ("sub/b.md", "b @../a.md @d.json"),
        ("my c.md", "c"),
        ("sub/d.json", "d"),
    ] {
        chat.write(&format!("docs/{path}"), text);
    }
    assert_eq!(bodies(&chat.say("go")), [text, "b @../a.md @d.json", "c", "d"]);
    assert!(chat.rows().contains(&"docs/lost.md: missing".into()));

    chat.write("docs/my c.md", "c, edited");
    assert_eq!(bodies(&chat.say("go")), ["c, edited"]);
    chat.config = json!({ "entries": [entry("docs/a.md", "system")] });
    assert_eq!(bodies(&chat.system()), [text]);
}

#[test]
fn imports_end_five_deep() {
    let mut chat = importing("0.md");
    for depth in 0..8 {
        chat.write(&format!("{depth}.md"), format!("@{}.md", depth + 1));
    }
    assert_eq!(bodies(&chat.say("go")).len(), 6);
    assert_eq!(chat.reason(6), "over the limit of 5 imports deep");
}

#[test]
fn a_projects_import_stays_inside_it_and_away_from_secrets() {
    let mut chat = Chat::with_project_rules();
    chat.write(".claude/rules/a.md", "@.env @../../.env @../../.git/config @~/diary.md");
    for path in ["project/.env", "project/.git/config", "home/diary.md"] {
        chat.disk.write(path, "private");
    }
    assert!(!chat.say("go").contains("private"));
    let codes: Vec<_> = chat.rows().iter().map(|row| row.rsplit(' ').next().unwrap().to_owned()).collect();
    assert_eq!(codes, ["injected", "secret", "secret", "secret", "outside"]);

    chat.config["allowedRoots"] = json!(["~"]);
    chat.disk.write("home/diary.md", "allowed @../elsewhere.md");
    chat.disk.write("elsewhere.md", "private");
    assert_eq!(bodies(&chat.say("go")), ["allowed @../elsewhere.md"]);
}

#[test]
fn an_import_is_relative_to_the_real_file_and_waits_with_its_rule() {
    let mut chat = Chat::listing([entry("~/.claude/rules", "system")]);
    chat.disk.write("dotfiles/py.md", "---\npaths: \"*.py\"\n---\n@../common/more.md");
    chat.disk.write("common/more.md", "more");
    chat.disk.link("home/.claude/rules/py.md", "dotfiles/py.md");
    assert_eq!(chat.say("go"), "");
    assert_eq!(chat.reason(1), chat.reason(0));
    assert_eq!(bodies(&chat.touch("a.py")), ["@../common/more.md", "more"]);
    assert_eq!(chat.say("go"), "");
}
