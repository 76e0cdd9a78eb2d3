//! `dsh-sidecar check`: lints, examples, diffs and output formats.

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
    insta::assert_snapshot!(strict.stdout.split_once(" About ").unwrap().0, @r"
    .claude/rules/api.md:4: warning: the glob `api/**/*.go` matches no file [unmatched-glob]
      remedy: correct it, or remove it
    .cursor/rules/style.md:1: warning: only .mdc files in this folder are rules, so this one is ignored [ignored-file]
      remedy: rename it to end in .mdc
    .cursor/rules/ui.mdc:3: warning: unknown key `priorty` [unknown-key]
      remedy: it has no effect here, so remove it
    .cursor/rules/ui.mdc:5: warning: the link to `src/b.ts` leads to no file [dead-link]
      remedy: correct it, or remove it
    web/AGENTS.md:3: warning: the link to `my doc.md` leads to no file [dead-link]
      remedy: correct it, or remove it
    Failed: 0 errors, 5 warnings. Checked 3 setup files, 0 examples.
    ");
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
        (".claude/commands/a.md", "---\ndescription: [\nnever closed\n"),
        (".claude/skills/b/SKILL.md", "---\nname: b\ndescription: Does b.\n---\nRun [it](scripts/run.py).\n"),
        (".claude/agents/c.md", "---\nname: [\nnever closed\n"),
        (".claude/settings.json", "{ \"hooks\": { \"PreToolUse\": [ }"),
        (".mcp.json", "{ \"mcpServers\": { \"a\": { \"command\": 3 } } }"),
        (".cursorignore", "secret\n"),
    ]);
    let found = findings(&scratch, "").join("\n");
    for file in [".claude/commands/a.md", ".claude/agents/c.md", ".claude/settings.json", ".mcp.json"] {
        assert!(found.lines().any(|line| line.starts_with(file) && line.ends_with("error broken")), "{file}:\n{found}");
    }
    assert!(found.contains("SKILL.md:5 warning dead-link") && found.contains(".cursorignore:1 note"), "{found}");
}

#[test]
fn max_tokens_bounds_only_what_is_always_on() {
    let long = "word ".repeat(1000);
    let scratch =
        files(&[("AGENTS.md", &long), (".dsh/rules/a.md", &format!("---\npaths: ['*.md']\n---\n{long}{long}"))]);
    check(&scratch, "--max-tokens 1500").expect(0, &["Passed"]);
    scratch.write("project/.claude/rules/always.md", "other ".repeat(900));
    check(&scratch, "--max-tokens 1500").expect(1, &["AGENTS.md:1: error", "over the limit of 1500", "always.md ("]);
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
    check(&unborn.scratch, "--staged").expect(1, &["db/a.sql:1: error: `DROP TABLE t;`", SQL_RULE_PATH]);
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
        check(&project.scratch, "--since main").expect(1, &["guard-removed", "db/new.sql:1: error"]);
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
    assert!(String::from_utf8_lossy(&refused.stderr).contains("db/old.sql:1: error"), "{refused:?}");
    project.publish_paths(&["db"]);
    assert!(project.run(1).contains("db/old.sql:1: error"));
    project.write("db/old.sql", "select 2;\n");
    project.git("commit -q -a -m Fine");
}

#[test]
fn sarif_and_annotations_keep_odd_names_as_text() {
    let project = guarded();
    project.write("db/a,b: 100%.sql", "DROP TABLE t; -- 100%0A::error::\n");
    let annotations = check(&project.scratch, "--since main --format github").stdout;
    insta::assert_snapshot!(annotations.lines().next().unwrap(), @r"::error file=db/a%2Cb%3A 100%25.sql,line=1,title=forbidden-line::`DROP TABLE t; -- 100%250A::error::` matches the forbidden pattern `(?i)\bdrop\s+table\b`%0ARemedy: change the line as .claude/rules/sql.md says");

    let sarif = check(&project.scratch, "--since main --format sarif").json();
    let (run, result) = (&sarif["runs"][0], &sarif["runs"][0]["results"][0]);
    assert_eq!((&sarif["version"], &result["level"]), (&"2.1.0".into(), &"error".into()));
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], result["ruleId"]);
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "db/a%2Cb%3A%20100%25.sql");
}
