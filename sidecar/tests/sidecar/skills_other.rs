//! The skills that we load ourselves, as Claude Code does.

use crate::{
    other_tools::{add_plugin, call, choose, listed},
    support::{Scratch, saved_variants},
};
use serde_json::{Value, json};

fn project(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (path, text) in files {
        let path = if path.ends_with(".md") || !path.contains("skills/") {
            path.to_string()
        } else {
            format!("{path}/SKILL.md")
        };
        scratch.write(format!("project/{path}"), text);
    }
    scratch
}

/// The model's list, once it has touched these files.
fn catalog(scratch: &Scratch, touched: &[&str]) -> String {
    let touched: Vec<_> = touched.iter().map(|file| scratch.path(format!("project/{file}"))).collect();
    let skills = call(scratch, "skills/offer", json!({ "touched": touched })).unwrap()["skills"].take();
    let for_model = skills.as_array().unwrap().iter().filter(|skill| skill["invocation"]["modelInvocable"] == true);
    for_model.map(|skill| format!("{}: {}\n", skill["name"], skill["description"]).replace('"', "")).collect()
}

/// `line` is the skill's name and its arguments.
fn run(scratch: &Scratch, caller: &str, line: &str) -> Result<Value, String> {
    let (name, input) = line.split_once(' ').unwrap_or((line, ""));
    let answer = call(scratch, "skills/run", json!({ "name": name, "input": input, "caller": caller }));
    answer.map_err(|error| error["message"].to_string())
}

#[test]
fn every_skill_that_claude_code_loads_is_offered_and_passes_check() {
    let scratch = project(&[
        (".dsh/skills/same", "---\nname: same\ndescription: dsh's\n---\n"),
        (".claude/skills/same", "Claude's"),
        (".claude/skills/bare", "# No header\n\nText"),
        (".claude/skills/under_score", "---\ndescription: Use when: editing\nargument-hint: [a] [b]\n---\n"),
        (
            ".claude/skills/folder",
            "---\nname: Code Review X\ndescription: Odd\nwhen_to_use: At dawn\nlicense: MIT\n---\nF",
        ),
        (".claude/skills/one", "---\nname: copied\ndescription: One\nallowed-tools: Read\n---\n1"),
        (".claude/skills/two", "---\nname: copied\ndescription: Two\n---\n2"),
        (".claude/skills/twice", "---\ndescription: First\njunk\ndescription: Last\nuser-invocable: maybe\n---\n"),
        (".claude/skills/open", "---\ndescription: Never closed\nText"),
        (".claude/skills/empty", ""),
        (".claude/skills/审查", "Review"),
        (".claude/skills/manual", "---\ndisable-model-invocation: true\n---\nM"),
        (".claude/skills/web/forms", "Grouped"),
        (".claude/skills/bare/examples/inner", "Part of another skill"),
        (".claude/skills/notes.md", "Not a skill"),
        (".agents/skills/shared", "---\ndescription: Use when: dsh refuses it\n---\n"),
        (".github/skills/one", "---\nname: copied\ndescription: A copy\n---\n1"),
        (".claude/commands/git/commit.md", "Commit $ARGUMENTS"),
        (".claude/commands/deploy.md", "---\ndisable-model-invocation: true\n---\nDeploy"),
        (".cursor/commands/tidy.md", "Tidy"),
    ]);
    assert_eq!(
        (catalog(&scratch, &[]), &run(&scratch, "model", "bare").unwrap()["name"]),
        (String::new(), &Value::Null)
    );
    scratch.run(&["check"]).expect(0, &[]);
    choose(&scratch, &["use"]);
    insta::assert_snapshot!(format!("{}\n{}", catalog(&scratch, &[]), listed(&scratch, "skill")));

    for (caller, line, text) in [
        ("model", "folder a b", "F\n\nARGUMENTS: a b"),
        ("model", "code-review-x", "F"),
        ("model", "one", "1"),
        ("model", "two", "2"),
        ("model", "web:forms", "Grouped"),
        ("user", "审查", "Review"),
        ("model", "git:commit it", "Commit it"),
        ("user", "manual", "M"),
    ] {
        assert_eq!(run(&scratch, caller, line).unwrap()["text"], text, "{line}");
    }
    for name in ["manual", "deploy", "tidy", "same", "inner"] {
        assert_eq!(run(&scratch, "model", name).unwrap()["name"], Value::Null, "{name}");
    }
}

#[test]
fn a_skill_loads_however_it_was_saved_and_never_from_outside() {
    let scratch = Scratch::new();
    choose(&scratch, &["use"]);
    let outside = scratch.link("project/.claude/skills/out/SKILL.md", scratch.write("home/private.md", "PRIVATE"));
    let path = scratch.path("project/.claude/skills/pdf/SKILL.md");
    for (variant, bytes) in saved_variants("---\ndescription: About it\n---\nIn ${CLAUDE_SKILL_DIR}\n") {
        scratch.write("project/.claude/skills/pdf/SKILL.md", bytes);
        assert_eq!(catalog(&scratch, &[]), "pdf: About it\n", "{variant}");
        let expected = format!("In {}", path.parent().unwrap().display());
        assert_eq!(run(&scratch, "model", "pdf").unwrap()["text"], expected, "{variant}");
        let viewed = call(&scratch, "skills/load", json!({ "path": path })).unwrap();
        assert_eq!(viewed["text"].as_str().unwrap().trim(), expected, "{variant}");
    }
    assert!(call(&scratch, "skills/load", json!({ "path": outside })).is_err());
    assert!(listed(&scratch, "skill").contains("out/SKILL.md broken"));
}

#[test]
fn a_touched_file_brings_nested_skills_and_those_for_its_path() {
    let scratch = project(&[
        (".gitignore", "vendor/\n"),
        (".claude/skills/test", "Root"),
        (".claude/skills/sql", "---\npaths: '*.sql, !old/**'\n---\nSQL"),
        ("api/.claude/skills/test", "API"),
        ("api/.agents/skills/routes", "Routes"),
        ("web/.claude/skills/css", "CSS"),
        ("vendor/.claude/skills/theirs", "Theirs"),
    ]);
    assert_eq!(catalog(&scratch, &["api/a.ts"]), "");
    choose(&scratch, &["use"]);
    assert_eq!(catalog(&scratch, &["a.ts", "old/a.sql", "vendor/a.ts"]), "test: Root\n");
    assert_eq!(run(&scratch, "model", "sql").unwrap()["name"], Value::Null);
    insta::assert_snapshot!(catalog(&scratch, &["api/db/a.sql"]), @r"
    sql: SQL
    test: Root
    routes: Routes (for files under api/)
    api-test: API (for files under api/)
    ");
    let touched = ["a.ts", "api/a.ts", "api/b.ts"].map(|file| scratch.path(format!("project/{file}")));
    assert_eq!(call(&scratch, "skills/offer", json!({ "touched": touched })).unwrap()["touched"], json!([touched[1]]));
    let called = call(&scratch, "skills/run", json!({ "name": "api:test", "caller": "model", "touched": touched }));
    assert_eq!(called.unwrap()["text"], "API");
    let list = listed(&scratch, "skill");
    assert!(list.contains("web/.claude/skills/css/SKILL.md active") && !list.contains("vendor"), "{list}");
}

#[test]
fn a_skills_inserts_wait_for_trust_which_covers_the_script_beside_it() {
    let scratch = project(&[(".claude/skills/log", "!`bash ${CLAUDE_SKILL_DIR}/log.sh $ARGUMENTS \"$0\"`")]);
    scratch.write("project/.claude/skills/log/log.sh", "echo fine");
    choose(&scratch, &["use"]);
    assert!(run(&scratch, "model", "log").unwrap_err().contains("not trusted"));
    choose(&scratch, &["trust"]);
    let insert = run(&scratch, "model", "log push 'a; b'").unwrap()["run"].take();
    assert!(!insert["command"].as_str().unwrap().contains("push"), "{insert}");
    assert!(insert["spelled"].as_str().unwrap().ends_with("/log.sh push 'a; b' \"push\""), "{insert}");
    scratch.write("project/.claude/skills/log/log.sh", "echo edited");
    assert!(run(&scratch, "model", "log").unwrap_err().contains("changed since you trusted it"));
}

#[test]
fn a_link_to_a_skill_in_dshs_folder_takes_arguments_and_a_plugins_keeps_its_name() {
    let scratch = project(&[(".agents/skills/fix", "---\nname: fix\ndescription: Fix\n---\nFix $ARGUMENTS")]);
    scratch.write("kit/skills/fix/SKILL.md", "The plugin's");
    let params = json!({ "name": "fix", "input": "it", "caller": "model", "listed": scratch.path("project/.agents/skills/fix/SKILL.md") });
    choose(&scratch, &["use"]);
    add_plugin(&scratch);
    assert_eq!(call(&scratch, "skills/run", params.clone()).unwrap()["name"], Value::Null);
    scratch.link("project/.claude/skills", scratch.path("project/.agents/skills"));
    assert_eq!(call(&scratch, "skills/run", params).unwrap()["text"], "Fix it");
    assert_eq!(catalog(&scratch, &[]), "fix: Fix\nkit-fix: The plugin's\n");
    assert_eq!(run(&scratch, "user", "kit:fix").unwrap()["text"], "The plugin's");
}

#[test]
fn a_permission_holds_under_each_of_a_skills_names() {
    let scratch = project(&[
        (".claude/settings.json", r#"{ "permissions": { "deny": ["Skill(git:push)"], "ask": ["Skill(ship_it)"] } }"#),
        (".claude/commands/git/push.md", "Push"),
        (".claude/commands/git/log.md", "Log"),
        (".claude/skills/ship_it", "Ship"),
    ]);
    choose(&scratch, &["use"]);
    assert!(run(&scratch, "model", "git-push").unwrap_err().contains("denies it with `Skill(git:push)`"));
    assert!(run(&scratch, "model", "ship-it").unwrap_err().contains("call it as `ship_it`"));
    for (caller, name) in [("model", "git-log"), ("model", "ship_it"), ("user", "ship-it")] {
        assert!(run(&scratch, caller, name).unwrap()["name"].is_string(), "{name}");
    }
}

#[test]
fn only_the_users_arguments_choose_a_file_to_inline() {
    let scratch = project(&[
        (".claude/skills/among", "Follow @style.txt"),
        (".claude/skills/placed", "Follow @style.txt for @$ARGUMENTS"),
        ("style.txt", "STYLE"),
        ("private/a.txt", "SALARIES"),
    ]);
    scratch.run(&["project", "use"]).expect(0, &[]);
    for line in ["among @private/a.txt", "placed private/a.txt"] {
        for caller in ["user", "model"] {
            let text = run(&scratch, caller, line).unwrap()["text"].to_string();
            assert!(text.contains("STYLE") && text.contains("private/a.txt"), "{text}");
            assert_eq!(text.contains("SALARIES"), caller == "user", "{text}");
        }
    }
}

#[test]
fn a_restriction_in_a_header_holds_or_is_listed_as_not_applied() {
    let scratch = project(&[
        (".agents/skills/k", "---\nname: k\ndescription: d\ndisallowed-tools: Bash\n---\nx"),
        (".claude/skills/hidden", "---\ndescription: d\ndisable-model-invocation: true (dangerous)\n---\nx"),
        (".claude/skills/shown", "---\ndescription: d\ndisable-model-invocation: false\n---\nx"),
    ]);
    scratch.run(&["project", "use"]).expect(0, &[]);
    scratch.run(&["project", "--json"]).expect(0, &["`disallowed-tools` is not applied"]);
    assert_eq!(catalog(&scratch, &[]), "shown: d\n");
}
