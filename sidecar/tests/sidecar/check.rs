//! `dsh-sidecar check`: lints, examples, diffs and output formats.

mod changes;
mod formats;

use crate::{
    commit_support::Project,
    support::{Ran, Scratch, saved_variants},
    system::slashed,
};
use serde_json::Value;
use std::fs;

const SQL_RULE: &str = "---
paths: ['db/**/*.sql']
forbid: ['(?i)\\bdrop\\s+table\\b']
refuses: ['DROP TABLE orders;']
allows: ['DROP INDEX by_day;']
---
Never drop a table.
";
const SQL_RULE_PATH: &str = ".claude/rules/sql.md";

fn files(list: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (path, text) in list {
        scratch.write(format!("project/{path}"), text);
    }
    scratch
}

fn check(scratch: &Scratch, flags: &str) -> Ran {
    Ran::of(scratch.command().arg("check").args(flags.split_whitespace()))
}

/// Each as `path:line severity code`.
#[track_caller]
fn findings(scratch: &Scratch, flags: &str) -> Vec<String> {
    let report = check(scratch, &format!("{flags} --format json")).json();
    let brief = |found: &Value| {
        assert!(!found["remedy"].as_str().unwrap().is_empty());
        format!("{}:{} {} {}", found["path"], found["line"], found["severity"], found["code"]).replace('"', "")
    };
    report["findings"].as_array().unwrap().iter().map(brief).collect()
}

/// On the branch `work`, which has left `main` with an old violation in it.
fn guarded() -> Project {
    let locked = "---\npaths: ['gen/**']\nreadOnly: true\n---\nGenerated.\n";
    let project = Project::new(&[
        (SQL_RULE_PATH, SQL_RULE),
        (".dsh/rules/gen.md", locked),
        ("db/old.sql", "select 1;\nDROP TABLE legacy;\n"),
        ("gen/api.ts", "generated\n"),
    ]);
    project.git("switch -q -c work");
    project
}

#[test]
fn a_sound_setup_passes_however_it_was_saved() {
    check(&files(&[]), "--strict").expect(0, &["Passed"]);
    for (name, bytes) in saved_variants(SQL_RULE) {
        let scratch = files(&[("db/a.sql", "")]);
        scratch.write(format!("project/{SQL_RULE_PATH}"), bytes);
        scratch.write("home/.dsh/hooks.json", "{ not the project's");
        let ran = check(&scratch, "--strict --format json");
        assert_eq!((ran.code, &ran.json()["examples"]), (0, &2.into()), "{name}: {ran:?}");
    }
}

#[test]
fn doubts_fail_only_a_strict_check() {
    let scratch = files(&[
        (".claude/rules/api.md", "---\npaths:\n  - src/**\n  - api/**/*.go\n  - dist/**\n---\nKeep it small.\n"),
        (".cursor/rules/style.md", "Use tabs.\n"),
        (".cursor/rules/README.md", "About these rules.\n"),
        (".cursor/rules/ui.mdc", "---\nglobs: src/**\npriorty: 1\n---\nSee [a](mdc:src/a.ts) and [b](mdc:src/b.ts).\n"),
        (
            "web/AGENTS.md",
            "[ok](../src/a.ts#top) [web](https://example.com/a.md) `[code](x.md)`\n\n[gone](my%20doc.md)\n",
        ),
        ("src/a.ts", ""),
        (".gitignore", "dist/\nvendor/\n"),
        ("vendor/x/.cursor/rules/theirs.md", "Not ours.\n"),
    ]);
    check(&scratch, "").expect(0, &["Passed: 0 errors, 5 warnings"]);
    let strict = check(&scratch, "--strict");
    assert_eq!(strict.code, 1);
    insta::assert_snapshot!(strict.stdout.split_once(" About ").unwrap().0);
}

#[test]
fn faults_name_their_file_and_line() {
    let scratch = files(&[
        (".dsh/rules/pattern.md", "---\nforbid:\n  - fine\n  - '(unclosed'\n---\nText.\n"),
        (
            ".dsh/rules/examples.md",
            "---\nforbidCommands: ['^git push']\nrefuses:\n  - cd x && git push\n  - git pull\nallows:\n  - sudo git push\n---\nText.\n",
        ),
        (".dsh/rules/no-guard.md", "---\nrefuses: [x]\n---\nText.\n"),
        ("pkg/.claude/rules/imports.md", "First.\n\nSee @../../gone.md\n"),
        ("CLAUDE.md", "# Project\n@docs/missing.md\n"),
        (".dsh/injector.yml", "entries:\n  - path: lost.md\n    mode: system\n"),
    ]);
    assert_eq!(
        findings(&scratch, ""),
        [
            ".dsh/injector.yml:2 error bad-import",
            ".dsh/rules/examples.md:5 error failed-example",
            ".dsh/rules/examples.md:7 error failed-example",
            ".dsh/rules/no-guard.md:2 error failed-example",
            ".dsh/rules/pattern.md:4 error bad-guard",
            "CLAUDE.md:2 error bad-import",
            "pkg/.claude/rules/imports.md:3 error bad-import",
        ]
    );
    assert_eq!(findings(&scratch, "--cwd pkg"), findings(&scratch, ""));
}

#[test]
fn every_kind_of_item_is_checked() {
    let scratch = files(&[
        (".claude/commands/a.md", "---\ndisallowed-tools: [Write\n---\nLook.\n"),
        (".claude/skills/b/SKILL.md", "---\nname: b\ndescription: Does b.\n---\nRun [it](scripts/run.py).\n"),
        (".claude/agents/c.md", "---\nname: [\nnever closed\n"),
        (".claude/settings.json", "{ \"hooks\": { \"PreToolUse\": [ }"),
        (".mcp.json", "{ \"mcpServers\": { \"a\": { \"command\": 3 } } }"),
        (".cursor/hooks.json", "{}"),
    ]);
    let found = findings(&scratch, "").join("\n");
    for file in [".claude/commands/a.md", ".claude/agents/c.md", ".claude/settings.json", ".mcp.json"] {
        assert!(found.lines().any(|line| line.starts_with(file) && line.ends_with("error broken")), "{file}:\n{found}");
    }
    assert!(found.contains("SKILL.md:5 warning dead-link") && found.contains(".cursor/hooks.json:1 note"), "{found}");
}

#[test]
fn max_tokens_bounds_only_what_is_always_on() {
    let long = "word ".repeat(1000);
    let scratch =
        files(&[("AGENTS.md", &long), (".dsh/rules/a.md", &format!("---\npaths: ['*.md']\n---\n{long}{long}"))]);
    check(&scratch, "--max-tokens 1500").expect(0, &["Passed"]);
    scratch.write("project/.claude/rules/always.md", "other ".repeat(900));
    check(&scratch, "--max-tokens 1500")
        .expect(1, &["error[too-many-tokens]", "AGENTS.md:1", "over the limit of 1500", "always.md ("]);
}

#[test]
fn staged_judges_the_index_and_only_added_lines() {
    let project = guarded();
    project.git("mv db/old.sql db/moved.sql");
    project.write("db/new.sql", "select 1;\r\n  drop table t;\r\n");
    project.write("notes.sql", "DROP TABLE elsewhere;\n");
    assert_eq!(findings(&project.scratch, "--staged"), [""; 0]);
    project.git("add -A");
    project.write("db/new.sql", "mended, but not staged\n");
    assert_eq!(findings(&project.scratch, "--staged"), ["db/new.sql:2 error forbidden-line"]);

    let unborn = Project::new(&[]);
    unborn.write(SQL_RULE_PATH, SQL_RULE);
    unborn.write("db/a.sql", "DROP TABLE t;\n");
    unborn.git("add db");
    check(&unborn.scratch, "--staged").expect(1, &["db/a.sql:1:1", "DROP TABLE t;", SQL_RULE_PATH]);
}

#[test]
fn since_starts_at_the_merge_base_and_includes_what_is_not_committed() {
    let project = guarded();
    project.write("db/committed.sql", "DROP TABLE a;\n");
    project.commit_all("Work");
    project.git("switch -q main");
    project.write("gen/api.ts", "generated again, upstream\n");
    project.commit_all("Upstream");
    project.git("switch -q work");
    project.write("db/old.sql", "select 1;\nDROP TABLE legacy;\nDROP TABLE legacy;\n");
    project.write("gen/untracked.ts", "");
    let expected = [
        "db/committed.sql:1 error forbidden-line",
        "db/old.sql:3 error forbidden-line",
        "gen/untracked.ts:1 error read-only",
    ];
    assert_eq!(findings(&project.scratch, "--since main"), expected);

    project.git("merge -q --no-commit --no-ff main");
    assert_eq!(findings(&project.scratch, "--staged"), [""; 0]);
    check(&project.scratch, "--since origin/nowhere").expect(2, &["no such commit", "fetch-depth"]);
    check(&files(&[]), "--staged").expect(2, &["needs a git repository"]);
}

#[test]
fn a_diff_cannot_lift_the_guard_that_it_breaks() {
    type Lift = fn(&Project);
    let ways: [Lift; 4] = [
        |project| fs::remove_file(project.root.join(SQL_RULE_PATH)).unwrap(),
        |project| project.write(SQL_RULE_PATH, SQL_RULE.replace("db/**/*.sql", "db/old.sql")),
        |project| project.write(SQL_RULE_PATH, SQL_RULE.replace("forbid", "action: warn\nforbid")),
        |project| project.write(".dsh/injector.yml", "exclude: ['.claude/**']\n"),
    ];
    for lift in ways {
        let project = guarded();
        lift(&project);
        project.git("add -A");
        assert_eq!(findings(&project.scratch, "--staged"), [".claude/rules/sql.md:1 warning guard-removed"]);
        project.write("db/new.sql", "DROP TABLE t;\n");
        check(&project.scratch, "--since main").expect(1, &["guard-removed", "db/new.sql:1:1"]);
    }

    let project = guarded();
    project.git(&format!("mv {SQL_RULE_PATH} .dsh/rules/renamed.md"));
    check(&project.scratch, "--staged --strict").expect(0, &["Passed"]);
}

#[test]
fn a_file_too_large_to_read_does_not_pass() {
    let project = guarded();
    project.write("db/dump.sql", "select 1;\n".repeat(900_000));
    assert_eq!(findings(&project.scratch, "--since main"), ["db/dump.sql:1 error not-checked"]);
}

#[test]
fn nothing_of_the_projects_is_run() {
    let project = guarded();
    let program =
        project.scratch.write("mark", format!("#!/bin/sh\ntouch {}; cat\n", slashed(project.scratch.path("ran"))));
    project.make_executable(&program);
    let program = slashed(program);
    project.write(".dsh/rules/verify.md", format!("---\nverify: {program}\n---\nText.\n"));
    project.write(".mcp.json", format!(r#"{{ "mcpServers": {{ "a": {{ "command": "{program}" }} }} }}"#));
    project.write(".claude/commands/a.md", format!("!`{program}`\n"));
    project.write(".gitattributes", "* filter=a=b diff=a\n");
    project.write("db/new.sql", "DROP TABLE t;\n");
    project.git("add -A");
    // An index as old as its files makes git compare their contents.
    let index = fs::File::options().write(true).open(project.root.join(".git/index")).unwrap();
    index.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1)).unwrap();
    for key in ["core.fsmonitor", "filter.a=b.clean", "diff.a.textconv", "diff.external"] {
        project.git(&format!("config {key} {program}"));
    }
    for flags in ["--staged", "--since main"] {
        assert_eq!(findings(&project.scratch, flags), ["db/new.sql:1 error forbidden-line"]);
    }
    assert!(!project.scratch.path("ran").exists());
    project.git("-c core.fsmonitor=false diff-index main");
    assert!(project.scratch.path("ran").exists());
}

#[test]
fn as_a_pre_commit_hook_it_sees_what_is_being_committed() {
    let mut project = guarded();
    project.hook("pre-commit", &format!("exec {} check --staged", crate::system::sidecar_line()));
    project.write("db/old.sql", format!("DROP TABLE t;\n{}", project.git("show HEAD:db/old.sql")));
    let refused = project.try_git("commit -a -m Drop");
    assert!(String::from_utf8_lossy(&refused.stderr).contains("db/old.sql:1:1"), "{refused:?}");
    project.publish_paths(&["db"]);
    assert!(project.run(1).contains("db/old.sql:1:1"));
    project.write("db/old.sql", "select 2;\n");
    project.git("commit -q -a -m Fine");
}

#[test]
fn what_a_healthy_project_may_lack_is_no_finding() {
    let rule = "---\nglobs: *.ts,*.mts,src/*.tsx,Dockerfile\n---\n[a](dist/api.md) [b](lib/README.md) [c](gen.md)\n";
    let scratch = files(&[
        (".cursor/rules/ts.mdc", rule),
        (".gitignore", "dist/\ngen.md\n*.local.md\n"),
        ("CLAUDE.md", "@notes.local.md\n"),
        ("src/a.ts", ""),
    ]);
    fs::create_dir(scratch.path("project/lib")).unwrap();
    assert_eq!(findings(&scratch, ""), [""; 0]);

    scratch.write("project/.cursor/rules/ts.mdc", rule.replace("*.ts,", "").replace("gen.md", "gone.md"));
    let found = findings(&scratch, "").join(" ");
    assert_eq!((found.matches("unmatched-glob").count(), found.matches("dead-link").count()), (3, 1), "{found}");
}

#[test]
fn a_project_can_exclude_a_lint() {
    let link = "[gone](gone.md)\n";
    let scratch = files(&[("AGENTS.md", link), ("web/AGENTS.md", link), (".claude/agents/c.md", "---\nname: [\n")]);
    let [agent, top, web] =
        [".claude/agents/c.md:1 error broken", "AGENTS.md:1 warning dead-link", "web/AGENTS.md:1 warning dead-link"];
    let faulty = ".dsh/injector.yml:1 error broken";
    for (settings, left) in [
        ("excludeLints:", &[agent, top, web][..]),
        ("excludeLints: dead-link", &[agent]),
        ("excludeLints:\n  - broken\n  - dead-link: [web/]", &[top]),
        ("excludeLints: { dead-link: '!web/**' }", &[agent, web]),
        ("exclude: [.claude/agents/]", &[top, web]),
        ("excludeLints: [dead-links, dead-link]", &[agent, faulty]),
        ("excludeLints: [dead-link, forbidden-line]", &[agent, faulty]),
        ("excludeLints: [dead-link, 3]", &[agent, faulty]),
    ] {
        scratch.write("project/.dsh/injector.yml", settings);
        assert_eq!(findings(&scratch, ""), left, "{settings}");
    }
}

#[test]
fn allow_waives_one_rule_for_one_run() {
    let project = guarded();
    project.write("db/new.sql", "DROP TABLE t;\n");
    project.write("gen/api.ts", "by hand\n");
    let one = findings(&project.scratch, "--since main --allow GEN");
    assert_eq!(one, ["db/new.sql:1 error forbidden-line", "gen/api.ts:1 note waived"]);
    fs::remove_file(project.root.join(SQL_RULE_PATH)).unwrap();
    check(&project.scratch, "--since main --strict --allow gen --allow sql")
        .expect(0, &["--allow waives the rule sql"]);
    check(&project.scratch, "--since main --allow sq").expect(2, &["--allow sq: no guard has that name"]);
}

#[cfg(unix)]
#[test]
fn verify_runs_the_commands_of_the_rules_whose_files_are_checked() {
    let rule =
        "---\npaths: ['src/**']\nverify: printf '%s\\n' {files} > ../ran; ! grep -h BAD {files}\n---\nKeep it good.\n";
    let project =
        Project::new(&[(".dsh/rules/good.md", rule), ("src/old", "BAD --password letmein\n"), ("src/gone", "")]);
    let run = |flags: &str, code: i32, parts: &[&str]| {
        let ran = check(&project.scratch, flags);
        ran.expect(code, parts);
        let files = fs::read_to_string(project.scratch.path("ran")).unwrap_or_default();
        let _ = fs::remove_file(project.scratch.path("ran"));
        files
    };
    project.write("README.md", "");
    assert_eq!(run("--since HEAD --verify", 0, &["0 verify commands"]), "");
    project.write("src/$(touch x) b", "good\n");
    fs::remove_file(project.root.join("src/gone")).unwrap();
    assert_eq!(run("--since HEAD", 0, &[]), "");
    assert_eq!(run("--since HEAD --verify", 0, &["1 verify command."]), "src/$(touch x) b\n");

    let failure =
        ["error[failed-verify]: good: Keep it good.", "good.md:3", "exit code 1", "BAD --password [redacted]"];
    assert_eq!(run("--verify", 1, &failure), "src/$(touch x) b\nsrc/old\n");
    assert_eq!(run("--verify src/old", 1, &failure), "src/old\n");
    assert_eq!(run("--verify --allow good", 0, &[]), "");
    project.write(".dsh/rules/good.md", rule.replace("verify", "action: warn\nverify"));
    run("--verify", 0, &["warning[failed-verify]"]);
}
