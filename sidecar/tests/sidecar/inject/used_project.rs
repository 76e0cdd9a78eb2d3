//! What loads without an entry, once the user has said yes to a project's setup.

use super::chat::{Chat, bodies, entry};
use serde_json::json;

fn choose(chat: &Chat, arguments: &[&str]) {
    chat.disk.run(&[&["project"], arguments].concat()).expect(0, &[]);
}

#[test]
fn each_further_tool_is_read_in_its_own_dialect() {
    let mut chat = Chat::with_project_rules();
    let rules = [
        (".cline/rules/a.md", "paths: [src/**]", "waiting"),
        (".devin/rules/a.md", "trigger: glob\nglobs: src/**", "waiting"),
        (".trae/rules/a.md", "alwaysApply: false\ndescription: x", "indexed"),
        (".trae/rules/commit.md", "alwaysApply: true\nscene: git_message", "waiting"),
        (".qoder/rules/a.md", "trigger: glob\nglob: src/**\nalwaysApply: true", "waiting"),
        (".codebuddy/rules/a.md", "enabled: false", "disabled"),
        (".qwen/rules/a.md", "description: x", "injected"),
        (".roo/rules/a.txt", "", "injected"),
        (".augment/rules/a.md", "type: \"agent_requested\"\ndescription: x", "indexed"),
        (".agents/rules/a.md", "trigger: always_on", "injected"),
    ];
    for (path, header, _) in rules {
        chat.write(path, format!("---\n{header}\n---\n{path}"));
    }
    chat.write("src/a.ts", "");
    assert_eq!(chat.rows(), rules.map(|(path, _, code)| format!("{path}: {code}")));
    assert_eq!(chat.warnings(), "[]");
    assert!(bodies(&chat.touch("src/a.ts")).contains(&".qoder/rules/a.md"));
}

#[test]
fn each_instruction_text_reaches_the_model_once() {
    let mut chat = Chat::listing([]);
    for (path, text) in [
        ("AGENTS.md", "agents @docs/more.md"),
        (".claude/CLAUDE.md", "@../AGENTS.md"),
        ("CLAUDE.md", "See @docs/setup.md."),
        ("docs/setup.md", "setup"),
        ("docs/more.md", "more"),
        (".github/copilot-instructions.md", "copilot @../docs/no.md"),
        ("docs/no.md", "Copilot has no imports"),
        (".cursorrules", "legacy"),
        (".windsurfrules", "legacy"),
        ("GEMINI.md", "gemini @./docs/setup.md"),
        ("web/CLAUDE.md", "@AGENTS.md @style.md"),
        ("web/AGENTS.md", "dsh sends this one"),
        ("web/style.md", "web style"),
    ] {
        chat.write(path, text);
    }
    assert_eq!(chat.say("go"), "");
    choose(&chat, &["use"]);
    assert_eq!(
        bodies(&chat.say("go")),
        ["setup", "@../AGENTS.md", "more", "copilot @../docs/no.md", "legacy", "gemini @./docs/setup.md"]
    );
    assert_eq!(bodies(&chat.touch("web/a.css")), ["dsh sends this one", "@AGENTS.md @style.md", "web style"]);
    assert_eq!(chat.say("go"), "");

    choose(&chat, &["forget"]);
    assert!(chat.say("go").contains(&crate::system::native("docs/setup.md no longer applies")));
}

#[test]
fn a_file_that_the_agent_may_not_read_is_not_imported() {
    let mut chat = Chat::listing([]);
    chat.write(".claude/settings.json", r#"{ "permissions": { "deny": ["Read(./data/**)"] } }"#);
    chat.write("CLAUDE.md", "@data/customers.csv @docs/a.md");
    chat.write(".dsh/injector.yml", "entries: [{ path: data/customers.csv, mode: whenNeeded }]");
    chat.write("data/customers.csv", "PRIVATE");
    chat.write("docs/a.md", "a");
    choose(&chat, &["use"]);
    assert_eq!(bodies(&chat.say("go")), ["a"]);
    assert!(chat.reason(1).ends_with("settings.json denies it with `Read(./data/**)`"), "{}", chat.reason(1));
}

#[test]
fn personal_folders_load_in_every_project() {
    let mut chat = Chat::listing([]);
    chat.disk.write("home/.claude/CLAUDE.md", "mine @~/style.md");
    chat.disk.write("home/style.md", "style");
    chat.disk.write("home/.dsh/rules/a.md", "always");
    chat.disk.write("home/.cursor/rules/py.mdc", "---\nglobs: src/*.py\n---\npython");
    choose(&chat, &["use"]);
    assert_eq!(chat.say("go"), "");
    choose(&chat, &["use", "--personal"]);
    assert_eq!(bodies(&chat.say("go")), ["always", "mine @~/style.md", "style"]);
    assert_eq!(bodies(&chat.touch("src/a.py")), ["python"]);
}

#[test]
fn a_projects_settings_count_once_it_is_used_and_stay_inside_it() {
    let mut chat = Chat::new(json!({ "entries": [{ "path": "~/mine.md", "mode": "system" }] }));
    let settings = "entries:\n  - { path: docs/a.md#SQL, mode: system }\n  - { path: ~/diary.md, mode: system }\n  \
        - { path: ../home/*.md, mode: system }\n  - { path: .env, mode: system }\n  - { path: X.md, mode: agents }\n\
        exclude: [.claude/rules/old.md, ~/mine.md]\nallowedRoots: ['~']\n";
    chat.write("docs/a.md", "# SQL\nsql\n# Other\nother");
    chat.write(".claude/rules/old.md", "old");
    chat.write(".env", "PRIVATE");
    chat.write("api/main.py", "");
    chat.disk.write("home/diary.md", "PRIVATE");
    chat.disk.write("home/mine.md", "mine");
    chat.write(".dsh/injector.yml", settings);
    chat.session = json!({ "cwd": chat.disk.path("project/api") });
    assert_eq!(bodies(&chat.system()), ["mine"]);

    choose(&chat, &["use"]);
    for (variant, bytes) in crate::support::saved_variants(settings) {
        chat.write(".dsh/injector.yml", bytes);
        assert_eq!(bodies(&chat.system()), ["mine", "# SQL\nsql"], "{variant}");
    }
    let codes: Vec<_> = chat.rows().iter().map(|row| row.rsplit(' ').next().unwrap().to_owned()).collect();
    assert_eq!(codes[1..], ["bad-settings", "bad-settings", "injected", "outside", "outside", "secret", "excluded"]);

    chat.write(".dsh/injector.yml", "entries: [");
    assert_eq!(chat.rows()[1..], [".dsh/injector.yml: bad-settings", ".claude/rules/old.md: injected"]);
}

#[test]
fn the_projects_list_says_what_each_file_does_and_costs() {
    let chat = Chat::listing([]);
    for (path, text) in [
        ("AGENTS.md", "Shared words."),
        ("CLAUDE.md", "See @docs/setup.md and @AGENTS.md"),
        ("docs/setup.md", "Run make first."),
        (".cursorrules", "Shared words."),
        (".dsh/injector.yml", "entries: [{ path: 'docs/setup.md#Nope', mode: system }]"),
        (".claude/rules/sql.md", "---\npaths: db/**\n---\nUpper case."),
        (".claude/rules/bad.md", "---\npath: db/**\n---\nx"),
        (".cursor/rules/sql.mdc", "---\nglobs: db/**\n---\nUpper case."),
        (".cursor/rules/notes.md", "x"),
        ("web/.claude/rules/a.md", "Use tokens."),
    ] {
        chat.write(path, text);
    }
    let list = |chat: &Chat| {
        let items = chat.disk.run(&["project", "--json"]).json()["items"].take();
        let line = |item: &serde_json::Value| {
            let [path, status, reason] = ["shortPath", "status", "reason"].map(|key| item[key].as_str().unwrap());
            let cost =
                [("tokens", "always"), ("tokensOnDemand", "on demand")].into_iter().find(|(key, _)| item[key] != 0);
            format!("{path} | {status} | {} | {reason}", cost.map_or("free", |(_, when)| when)).trim_end().to_owned()
        };
        let lines: Vec<_> = items.as_array().unwrap().iter().map(line).collect();
        chat.disk.without_project(&lines.join("\n"))
    };
    assert!(list(&chat).contains("docs/setup.md | unused | always"));
    choose(&chat, &["use"]);
    insta::assert_snapshot!(list(&chat), @r#"
    .claude/rules/bad.md | broken | free | header not understood, line 2: `path` is unknown; did you mean `paths`?
    .claude/rules/sql.md | active | on demand | sent for files matching db/**
    web/.claude/rules/a.md | active | on demand | sent for files under its folder
    .cursor/rules/notes.md | unsupported | free | only .mdc files in this folder are rules; rename it
    .cursor/rules/sql.mdc | excluded | on demand | .claude/rules/sql.md is used in its place
    AGENTS.md | active | always | loaded by dsh
    CLAUDE.md | active | always | loaded by dsh
    .dsh/injector.yml | active | free |
    docs/setup.md | broken | free | no heading "Nope": the file has no headings
    docs/setup.md | active | always |
    .cursorrules | excluded | always | AGENTS.md is used in its place
    "#);
}

#[test]
fn the_stored_sample_of_a_projects_settings_opens_whole() {
    let mut chat = Chat::listing([]);
    chat.write(".dsh/injector.yml", include_str!("../../../../tests/formats/project-injector-v1.yml"));
    for path in ["docs/style.md", "docs/react.md", ".cursor/rules/legacy.mdc"] {
        chat.write(path, "# SQL\ntext");
    }
    choose(&chat, &["use"]);
    assert_eq!(
        chat.rows(),
        ["docs/style.md#SQL: injected", "docs/react.md: waiting", ".cursor/rules/legacy.mdc: excluded"]
    );
}

#[test]
fn a_users_section_does_not_hide_the_teams_other_section_of_that_file() {
    let mut chat = Chat::listing([entry("guide.md#Style", "whenNeeded")]);
    chat.write("guide.md", "# Style\nTabs.\n# Tests\nSeeded.\n");
    chat.write(
        ".dsh/injector.yml",
        "entries: [{ path: 'guide.md#style', mode: everyRound }, { path: 'guide.md#Tests', mode: everyRound }]",
    );
    choose(&chat, &["use"]);
    let first = chat.say("go");
    assert_eq!([first.matches("Tabs.").count(), first.matches("Seeded.").count()], [1, 1], "{first}");
    assert_eq!(bodies(&chat.say("again")), ["# Tests\nSeeded."]);
}

#[test]
fn the_team_or_the_user_can_switch_holding_off() {
    for (own, teams, is_used, is_held) in
        [(true, false, true, false), (true, false, false, true), (true, true, true, true), (false, true, true, false)]
    {
        let mut chat = Chat::new(json!({ "projectRules": true, "holdWrites": own }));
        chat.write(".claude/rules/sql.md", "---\npaths: db/**\n---\nUpper case.");
        chat.write(".dsh/injector.yml", format!("holdWrites: {teams}"));
        if is_used {
            choose(&chat, &["use"]);
        }
        assert_eq!(chat.rows(), [".claude/rules/sql.md: waiting"]);
        assert_eq!(chat.is_held("db/a.sql"), is_held, "{own} {teams} {is_used}");
        assert_eq!(bodies(&chat.touch("db/a.sql")), ["Upper case."]);
    }
}
