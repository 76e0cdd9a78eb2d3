use super::chat::{Chat, NOTHING, bodies};
use crate::support::saved_variants;
use serde_json::json;

/// `expected` is the activation and the globs, or the reason for skipping.
#[track_caller]
fn check(chat: &mut Chat, path: &str, header: &str, expected: &str) {
    chat.write(path, format!("---\n{header}\n---\nbody\n"));
    let file = chat.explain()["files"][0].take();
    chat.remove(path);
    let globs = file["header"]["globs"].as_array().into_iter().flatten().map(|glob| glob.as_str().unwrap());
    let reading = file["header"]["activation"].as_str().into_iter().chain(globs).collect::<Vec<_>>().join(" ");
    assert_eq!(
        if file["status"] == "skipped" { file["reason"].as_str().unwrap() } else { &reading },
        expected,
        "{header}"
    );
}

#[test]
fn a_rule_with_bare_carriage_returns_is_still_scoped() {
    let mut chat = Chat::with_project_rules();
    chat.write(".claude/rules/a.md", "---\rpaths: '**/*.py'\r---\rOne\rtwo");
    assert_eq!(chat.say("hello"), "");
    assert!(chat.touch("a.py").contains(">\nOne\ntwo\n<"));
}

#[test]
fn each_tool_is_read_in_its_own_dialect() {
    let chat = &mut Chat::with_project_rules();
    let cursor = ".cursor/rules/a.mdc";
    check(chat, cursor, "alwaysApply: true\nglobs: *.ts", "always");
    check(chat, cursor, "description: \nglobs: \nalwaysApply: false", "manual");
    check(chat, cursor, "description: Use when: editing", "described");
    check(chat, cursor, "globs: *.ts,*.tsx # comment\ndescription: x", "scoped *.ts *.tsx");
    check(chat, cursor, "globs: \"**/*.{ts,tsx}, *.md\"", "scoped **/*.{ts,tsx} *.md");
    check(chat, cursor, "Globs : ['a/*', \"b/*\"]\nALWAYSAPPLY: False", "scoped a/* b/*");
    check(chat, cursor, "alwaysApply: \"true\"", "always");
    check(chat, ".cursor/rules/a.md", "alwaysApply: true", "only .mdc files in this folder are rules; rename it");
    check(chat, ".claude/rules/a.md", "description: x", "always");
    check(chat, ".claude/rules/a.md", "paths:\n  - \"src/**\"\n\n  - lib/*.rs", "scoped src/** lib/*.rs");
    check(chat, ".claude/rules/a.md", "paths: [\"{a\", b/*]", "scoped b/*");
    check(chat, ".github/instructions/a.instructions.md", "applyTo: '**'", "always **");
    check(chat, ".github/instructions/a.instructions.md", "applyTo: \"**/*.py,**/*.pyi\"", "scoped **/*.py **/*.pyi");
    check(chat, ".github/instructions/a.instructions.md", "name: a", "manual");
    check(chat, ".clinerules/a.txt", "paths: []", "disabled");
    check(chat, ".github/instructions/a.instructions.md", "applyTo: \"**, *.py\"", "always ** *.py");
    check(chat, ".continue/rules/a.md", "regex: ^import", "scoped");
    check(chat, ".continue/rules/a.md", "invokable: true", "not a rule: its tool counts it among the commands");
    check(chat, ".clinerules/workflows/release.md", "", "not a rule: its tool counts it among the workflows");
    check(chat, ".clinerules/skills/a/SKILL.md", "name: a", "not a rule: its tool counts it among the skills");
    check(chat, ".clinerules/web/workflows/a.md", "", "always");
    check(chat, ".claude/rules/notes.txt", "", "only .md files in this folder are rules; rename it");
    check(chat, ".claude/rules/a.md", "contains: 'from \"react\"'", "scoped");
    check(chat, ".clinerules/a.md", "paths: src/**", "scoped src/**");
    check(chat, ".continue/rules/a.md", "description: x", "always");
    check(chat, ".continue/rules/a.md", "description: x\nalwaysApply: false", "described");
    check(chat, ".windsurf/rules/a.md", "trigger: always_on\nglobs: *.ts", "always");
    check(chat, ".windsurf/rules/a.md", "trigger: glob\nglobs: *.ts", "scoped *.ts");
    check(chat, ".windsurf/rules/a.md", "trigger: model_decision\ndescription: x", "described");
    check(chat, ".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: [\"*.js\"]", "scoped *.js");
    check(chat, ".kiro/steering/a.md", "inclusion: Manual", "manual");
    check(chat, ".dsh/rules/a.md", "files: [\"*.sql\"]\npaths: db/**", "scoped *.sql db/**");
    check(chat, ".dsh/rules/a.md", "when:\n  keywords: [migration]", "scoped");
    check(chat, ".dsh/rules/a.md", "description: x", "described");
    check(chat, ".dsh/rules/a.md", "audience: subagents", "only for subagents");
}

#[test]
fn a_scoped_rule_never_becomes_always_on() {
    let chat = &mut Chat::with_project_rules();
    let mut refused =
        |path, header, problem: &str| check(chat, path, header, &format!("header not understood, {problem}"));
    let claude = ".claude/rules/a.md";
    refused(claude, "paths: [\"src/**\"", "line 2: `paths` has a `[` that is not closed");
    refused(claude, "name: a\npaths src/**", "line 3: `paths src/**` is not `key: value`");
    refused(claude, "path: src/**", "line 2: `path` is unknown; did you mean `paths`?");
    refused(".dsh/rules/a.md", "keyword: db", "line 2: `keyword` is unknown; did you mean `keywords`?");
    refused(".kiro/steering/a.md", "inclusion: fileMatch", "line 2: `inclusion` needs a glob, and there is none");
    refused(".cursor/rules/a.mdc", "alwaysApply: maybe", "line 2: `alwaysApply` must be true or false, not `maybe`");
    refused(
        ".continue/rules/a.md",
        "regex: (import",
        "line 2: the pattern `(import` is not understood: unclosed group",
    );
    refused(".dsh/rules/a.md", "undr: ~/src", "line 2: `undr` is unknown; did you mean `under`?");
    refused(".dsh/rules/a.md", "paths: a/*\nundr: ~/src", "line 3: `undr` is unknown; did you mean `under`?");
    refused(".dsh/rules/a.md", "whn:\n  files: [a]", "line 2: `whn` is unknown; did you mean `when`?");
    for empty in ["paths: []", "paths:\n  # - src/**"] {
        refused(claude, empty, "line 2: `paths` is empty; list something, or remove the key to send the rule always");
    }
    check(chat, claude, "globs: src/**", "scoped src/**");
    for opening in ["--- # note", "---yaml"] {
        chat.write(claude, format!("{opening}\npaths: src/**\n---\nbody\n"));
        assert_eq!(chat.rows(), [".claude/rules/a.md: waiting"], "{opening}");
    }
    chat.write(claude, "---\npaths: src/**\nbody\n");
    assert_eq!(chat.reason(0), "header not understood, line 1: no `---` closes it");
}

#[test]
fn a_rule_is_still_scoped_however_it_was_saved() {
    let clean = "---\napplyTo:\n  - \"**/*.py\"\n  - docs/**\n---\nUse types.\n";
    let sloppy = [
        "\n\n---  \napplyTo:  \n\n  - \"**/*.py\" \n  - docs/**\t\n\n--- \n\nUse types.\n".into(),
        format!("<!-- note -->\n{clean}"),
    ];
    for (variant, bytes) in saved_variants(clean).into_iter().chain(sloppy.map(|text| ("sloppy", text.into()))) {
        let mut chat = Chat::with_project_rules();
        chat.write(".github/instructions/py.instructions.md", bytes);
        assert_eq!(chat.explain()["files"][0]["header"]["globs"], json!(["**/*.py", "docs/**"]), "{variant}");
        assert_eq!(chat.touch("a.js"), "", "{variant}");
        assert_eq!(bodies(&chat.touch("src/a.py")), ["Use types."], "{variant}");
    }
}

#[test]
fn a_glob_matches_where_its_tool_matches_it() {
    let mut chat = Chat::with_project_rules();
    for (path, header) in [
        (".claude/rules/claude.md", "paths: [\"*.ts\"]"),
        (".claude/rules/groups.md", "paths: [\"src/**/*.@(ts|tsx)\"]"),
        (".claude/rules/rooted.md", "paths: [\"api/**/*.ts\"]"),
        (".cursor/rules/cursor.mdc", "globs: *.ts"),
        (".github/instructions/copilot.instructions.md", "applyTo: \"api/**/*.ts\""),
        (".clinerules/cline.md", "paths: [\"*.ts\"]"),
        (".windsurf/rules/windsurf.md", "trigger: glob\nglobs: *.ts"),
    ] {
        let name = path.rsplit('/').next().unwrap().split('.').next().unwrap();
        chat.write(path, format!("---\n{header}\n---\n{name}"));
    }
    assert_eq!(bodies(&chat.touch("a.py")), NOTHING);
    assert_eq!(bodies(&chat.touch("src/api/a.ts")), ["claude", "groups", "cursor", "copilot", "windsurf"]);
    assert!(chat.describe("deep/a.ts").contains("means the top folder only; write **/*.ts"));
    assert_eq!(bodies(&chat.touch("a.ts")), ["cline"]);
}

#[test]
fn a_warning_has_its_line_and_its_remedy() {
    let mut chat = Chat::with_project_rules();
    chat.write(".cursor/rules/a.mdc", "---\ndescription:\nglobs:\n---\n\n---\nglobs: *.ts\n---\nbody");
    chat.write(".claude/rules/a.md", "---\npaths: [a, \"{b\"]\nforbidd: x\nforbid:\n  - ok\n  - (\n---\nbody");
    chat.write(".windsurf/rules/a.md", "---\n---\nglobs: *.ts\n---\nbody");
    let files = chat.explain()["files"].take();
    let warnings = files.as_array().unwrap().iter().flat_map(|file| file["warnings"].as_array().unwrap());
    insta::assert_snapshot!(warnings.map(|text| text.as_str().unwrap()).collect::<Vec<_>>().join("\n"), @r"
    line 3: `forbidd` is unknown (did you mean `forbid`?); correct it; until then, the calls that it could refuse ask you first
    line 6: the pattern `(` is not understood: unclosed group; correct it; until then, the calls that it could refuse ask you first
    line 2: the pattern `{b` is not understood: a `{` is not closed; correct it; until then, the calls that it could refuse ask you first
    line 6: a second header, with `globs`, is read as part of the text; move its keys into the first header
    line 3: a second header, with `globs`, is read as part of the text; move its keys into the first header
    ");
}

#[test]
fn described_rules_share_one_index_and_manual_ones_wait_for_their_name() {
    let mut chat = Chat::with_project_rules();
    chat.write(".cursor/rules/api.mdc", "---\ndescription: Use when: editing </pfi-index>\n---\napi");
    chat.write(".cursor/rules/db.mdc", "---\ndescription: >\n  Tables\n  and keys\n---\ndb");
    chat.write(".cursor/rules/release-notes.mdc", "notes");
    chat.write(".kiro/steering/plan.md", "---\ninclusion: manual\n---\nplan");
    let first = chat.say("mail me@release-notes about @release-notes-v2 and @release");
    assert!(
        first.contains("api.mdc: Use when: editing &lt;/pfi-index>\n") && first.contains("db.mdc: Tables and keys\n"),
        "{first}"
    );
    assert_eq!((bodies(&first).len(), first.matches("<pfi-index>").count()), (0, 1));

    let second = chat.say("follow @Release-Notes.mdc, @db and #plan.");
    assert_eq!(bodies(&second), ["db", "notes", "plan"]);
    assert!(!second.contains("<pfi-index>"));
}

#[test]
fn a_header_elsewhere_is_text_with_a_warning() {
    let mut chat = Chat::listing([super::chat::entry("docs/a.md", "system")]);
    chat.write("docs/a.md", "---\nglobs: *.ts\n---\nbody");
    assert_eq!(bodies(&chat.system()), ["---\nglobs: *.ts\n---\nbody"]);
    assert!(chat.warnings().contains("sent whole, with `globs` in its header"));
}

#[test]
fn the_dialect_is_that_of_the_path_as_listed() {
    let mut chat = Chat::listing([super::chat::entry(".claude/rules", "system")]);
    chat.write(".cursor/rules/a.mdc", "<!-- for people -->\nno header\n```\n<!-- code -->\n```");
    chat.disk.link("project/.claude/rules/a.md", "project/.cursor/rules/a.mdc");
    assert_eq!(bodies(&chat.system()), ["no header\n```\n<!-- code -->\n```"]);
}

#[test]
fn our_own_header_can_choose_the_mode() {
    let mut chat = Chat::with_project_rules();
    chat.write(".dsh/rules/a.md", "---\nmode: system\ndescription: x\n---\nfixed");
    chat.write(".dsh/rules/b.md", "---\nmode: system\nfiles: \"*.py\"\n---\nscoped");
    assert_eq!(bodies(&chat.system()), ["fixed"]);
    assert_eq!(bodies(&chat.touch("a.py")), ["scoped"]);
}
