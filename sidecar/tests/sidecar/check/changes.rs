//! `--staged` and `--since` report what the change brings, in any kind of checkout.

use super::{SQL_RULE, SQL_RULE_PATH, check, findings, guarded};
use crate::{commit_support::Project, support::Ran};
use std::fs;

const LOCK: &str = "---\npaths: ['gen/**']\nreadOnly: true\n---\nGenerated.\n";
const NONE: [&str; 0] = [];

/// What both kinds of diff find, once all is staged.
#[track_caller]
fn brought(project: &Project) -> Vec<String> {
    let unstaged = findings(&project.scratch, "--since HEAD");
    project.git("add -A");
    assert_eq!(findings(&project.scratch, "--staged"), unstaged);
    unstaged
}

#[test]
fn older_faults_of_the_setup_do_not_count_against_a_change() {
    let project = Project::new(&[
        (".claude/skills/a/SKILL.md", "---\ndisallowed-tools: [Write\n---\n"),
        (".dsh/skills/b/SKILL.md", "---\nname: [\n"),
        (".claude/rules/a.md", "[gone](gone.md) [here](../../docs/here.md)\r\n"),
        (".claude/settings.json", "{ \"hooks\": [ }"),
        (".cursorignore", "secret\n"),
        ("docs/here.md", ""),
    ]);
    project.write("README.md", "Hello.\n");
    assert_eq!(brought(&project), NONE);
    check(&project.scratch, "--staged --strict --max-tokens 1").expect(0, &["Passed", "older findings in the setup"]);
    for flags in ["", "--staged --all", "--staged .claude/skills"] {
        check(&project.scratch, flags).expect(1, &[".claude/skills/a/SKILL.md"]);
    }

    project.write(".claude/settings.json", "\n\n{ \"hooks\": [ }");
    project.write(".claude/rules/a.md", "New.\n\n[gone](gone.md) [here](../../docs/here.md)\n");
    assert_eq!(brought(&project), NONE);
    check(&project.scratch, "--staged --max-tokens 1").expect(1, &["too-many-tokens"]);
    project.commit_all("Move lines");
    project.git("mv .claude/rules/a.md .claude/rules/b.md");
    assert_eq!(brought(&project), NONE);
}

const BROKEN_SKILL: &str = "---\nname: [\n---\nBuild the image.\nPush it to the registry.\n";

fn moved(project: &Project, from: &str, to: &str) {
    fs::create_dir_all(project.root.join(to).parent().unwrap()).unwrap();
    fs::rename(project.root.join(from), project.root.join(to)).unwrap();
}

#[test]
fn moving_a_faulty_file_brings_nothing() {
    let project = Project::new(&[
        (".dsh/skills/a1/SKILL.md", BROKEN_SKILL),
        (".claude/skills/b/SKILL.md", "---\ndisallowed-tools: [Write\n---\n"),
        (".gemini/commands/c.toml", "prompt = [\n"),
        (".dsh/rules/guard.md", "---\nforbidCommands: '('\n---\nNo.\n"),
        (".claude/rules/import.md", "@gone.md\n[gone](gone.md)\n"),
        (".cursor/rules/open.mdc", "---\nglobs: '*.ts'\nUse types.\n"),
        (".dsh/rules/empty.md", ""),
    ]);
    let older = findings(&project.scratch, "").len();
    moved(&project, ".dsh/skills/a1", ".dsh/skills/deploy");
    project.write(".dsh/skills/deploy/SKILL.md", format!("{BROKEN_SKILL}Tag it.\n").replace('\n', "\r\n"));
    moved(&project, ".claude/skills/b", ".claude/skills/review");
    moved(&project, ".gemini/commands/c.toml", ".gemini/commands/git/commit.toml");
    moved(&project, ".dsh/rules/guard.md", ".dsh/rules/brackets.md");
    moved(&project, ".claude/rules/import.md", ".claude/rules/web/setup.md");
    moved(&project, ".cursor/rules/open.mdc", ".cursor/rules/types.mdc");
    moved(&project, ".dsh/rules/empty.md", ".dsh/rules/later.md");
    assert_eq!((older, findings(&project.scratch, "").len()), (8, 8));
    assert_eq!(brought(&project), NONE);
    project.commit_all("Move");
    assert_eq!(findings(&project.scratch, "--since HEAD~"), NONE);

    project.write(".dsh/rules/all.md", "---\nforbid: '('\n---\nNo.\n");
    project.commit_all("Break a guard that is about all files");
    moved(&project, ".dsh/rules/all.md", ".dsh/rules/everywhere.md");
    assert_eq!(brought(&project), NONE);
    project.write("README.md", "(\n");
    assert_eq!(brought(&project), [".dsh/rules/everywhere.md:2 warning not-checked"]);
}

#[test]
fn a_copy_another_file_and_what_a_move_breaks_are_brought() {
    let project = Project::new(&[
        (".dsh/skills/a/SKILL.md", BROKEN_SKILL),
        (".dsh/skills/b/SKILL.md", "---\nname: [\n---\nRead the whole diff first.\n"),
        (".claude/rules/a.md", "[gone](gone.md) [here](here.md)\n"),
        (".claude/rules/here.md", "Here.\n"),
    ]);
    moved(&project, ".dsh/skills/a", ".dsh/skills/c");
    project.write(".dsh/skills/copy/SKILL.md", BROKEN_SKILL);
    moved(&project, ".dsh/skills/b", ".dsh/skills/other");
    project.write(".dsh/skills/other/SKILL.md", "---\nname: [\n---\nTranslate each new text.\n");
    moved(&project, ".claude/rules/a.md", ".dsh/rules/a.md");
    let expected = [
        ".dsh/rules/a.md:1 warning dead-link",
        ".dsh/skills/copy/SKILL.md:1 error broken",
        ".dsh/skills/other/SKILL.md:1 error broken",
    ];
    assert_eq!(brought(&project), expected);
}

#[test]
fn a_change_answers_for_the_faults_that_it_causes_in_any_file() {
    let skill = "---\nname: b\ndescription: Does b.\n---\nB.\n";
    let project = Project::new(&[
        (".dsh/skills/b/SKILL.md", skill),
        ("CLAUDE.md", "@docs/here.md\n[gone](gone.md)\n"),
        ("docs/here.md", "Here.\n"),
    ]);
    fs::remove_file(project.root.join("docs/here.md")).unwrap();
    project.write(".dsh/skills/b/SKILL.md", "---\nname: [\n");
    project.write(".dsh/rules/new.md", "---\nforbid: '('\n---\nNo.\n");
    assert_eq!(findings(&project.scratch, "--staged"), NONE);
    let expected = [
        ".dsh/rules/new.md:2 error bad-guard",
        ".dsh/skills/b/SKILL.md:1 error broken",
        "CLAUDE.md:1 error bad-import",
    ];
    assert_eq!(brought(&project), expected);
    project.write(".dsh/skills/b/SKILL.md", skill);
    assert_eq!(findings(&project.scratch, "--staged"), expected);
}

#[test]
fn an_older_fault_in_a_guard_is_named_where_the_change_needs_that_guard() {
    let project = Project::new(&[(".dsh/rules/a.md", "---\npaths: [db/]\nforbid: '('\n---\nNo.\n"), ("db/a", "")]);
    project.write("README.md", "");
    assert_eq!(brought(&project), NONE);
    project.write("db/a", "(\n");
    assert_eq!(brought(&project), [".dsh/rules/a.md:3 warning not-checked"]);
}

#[test]
fn a_sparse_checkout_is_judged_by_all_that_git_has() {
    let project = guarded();
    project.write("AGENTS.md", "[api](gen/api.ts)\n");
    project.write("CLAUDE.md", "@gen/api.ts\n");
    project.git("add -A");
    project.git("commit -q -m Notes");
    project.git("sparse-checkout set db");
    assert!(!project.root.join(SQL_RULE_PATH).exists());
    assert_eq!(findings(&project.scratch, "--since main"), NONE);
    project.write("db/new.sql", "DROP TABLE t;\n");
    assert_eq!(brought(&project), ["db/new.sql:1 error forbidden-line"]);

    project.git("config uploadpack.allowFilter true");
    project.git("clone -q --no-local --sparse --filter=blob:none . ../partial");
    project.scratch.write("partial/README.md", "");
    let unread = [".claude/rules/sql.md:1 warning not-checked", ".dsh/rules/gen.md:1 warning not-checked"];
    assert_eq!(findings(&project.scratch, "--cwd ../partial --since HEAD"), unread);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_judged_like_any_other() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let project = guarded();
    project.write(OsStr::from_bytes(b"db/\xb1\xed.sql"), "select 1;\n");
    assert_eq!(findings(&project.scratch, "--since main"), NONE);
    project.write(OsStr::from_bytes(b"db/\xb0\xed.sql"), "DROP TABLE t;\n");
    assert_eq!(brought(&project), [r"db/\\xb0\\xed.sql:1 error forbidden-line"]);
}

#[cfg(unix)]
#[test]
fn a_file_that_vanishes_after_git_listed_it_is_no_change() {
    let project = guarded();
    project.write("gen/scratch.tmp", "");
    project.write("db/tmp/a.sql", "DROP TABLE t;\n");
    let script = "#!/bin/sh\nPATH=${PATH#*:} git \"$@\" || exit\ncase $* in *--others*) rm gen/scratch.tmp db/tmp/a.sql;; esac\n";
    project.make_executable(project.scratch.write("bin/git", script));
    let search_path = format!("{}:{}", project.scratch.path("bin").display(), std::env::var("PATH").unwrap());
    let ran = Ran::of(project.scratch.command().env("PATH", search_path).args(["check", "--since", "main"]));
    ran.expect(0, &["Passed: 0 errors, 0 warnings", "2 changed files"]);
}

#[test]
fn a_change_may_bring_a_read_only_rule_with_its_files() {
    let project = Project::new(&[]);
    project.write(".dsh/rules/gen.md", LOCK);
    project.write("gen/api.ts", "generated\n");
    assert_eq!(brought(&project), NONE);
    project.commit_all("Start");
    assert_eq!(findings(&project.scratch, "--since HEAD~"), NONE);
    check(&project.scratch, "--since HEAD~2").expect(2, &["no such commit"]);

    project.write(".dsh/rules/gen.md", format!("{LOCK}Really.\n"));
    project.write("gen/more.ts", "");
    assert_eq!(brought(&project), ["gen/more.ts:1 error read-only"]);
}

#[test]
fn a_detached_head_goes_by_the_branch_that_ci_names_or_says_that_it_cannot() {
    let project = Project::new(&[(SQL_RULE_PATH, &SQL_RULE.replace("forbid", "branches: release/*\nforbid"))]);
    project.git("switch -q --detach");
    project.write("README.md", "");
    assert_eq!(findings(&project.scratch, "--since main"), NONE);
    project.write("db/new.sql", "DROP TABLE t;\n");
    assert_eq!(findings(&project.scratch, "--since main"), [".claude/rules/sql.md:1 warning not-checked"]);
    for (branch, code) in [("release/1", 1), ("feature", 0)] {
        let mut command = project.scratch.command();
        Ran::of(command.env("GITHUB_HEAD_REF", branch).args(["check", "--since", "main"]))
            .expect(code, &["0 warnings"]);
    }
}

#[test]
fn a_submodule_is_judged_by_its_commit() {
    for (glob, is_locked) in [("gen/**", true), ("gen/*", true), ("gen/lib/**", true), ("gen/api.ts", false)] {
        let project = Project::new(&[(".dsh/rules/gen.md", &LOCK.replace("gen/**", glob)), ("gen/api.ts", "")]);
        let point_at =
            |digit: &str| project.git(&format!("update-index --add --cacheinfo 160000,{},gen/lib", digit.repeat(40)));
        fs::create_dir(project.root.join("gen/lib")).unwrap();
        point_at("1");
        project.git("commit -q -m Add");
        assert_eq!(findings(&project.scratch, "--since HEAD"), NONE);
        point_at("2");
        let expected = &["gen/lib:1 error read-only"][..usize::from(is_locked)];
        assert_eq!(brought(&project), expected, "{glob}");
        project.git("commit -q -m Bump -m 'dsh-allow gen: a fix'");
        check(&project.scratch, "--since HEAD~").expect(0, &[if is_locked { "note[waived]" } else { "unused-waiver" }]);
    }
}

#[test]
fn under_the_pre_commit_framework_staged_follows_what_it_is_run_on() {
    let project = guarded();
    let code = |variable: (&str, &str), files: &[&str]| {
        let mut command = project.scratch.command();
        Ran::of(command.envs([("PRE_COMMIT", "1"), variable]).args(["check", "--staged", "--"]).args(files)).code
    };
    let (by_hand, in_commit) = (("TERM", "dumb"), ("GIT_INDEX_FILE", ".git/index"));
    assert_eq!([code(by_hand, &["db/old.sql", "gen/api.ts"]), code(by_hand, &[]), code(in_commit, &[])], [1, 1, 0]);
    project.write("db/old.sql", "select 2;\nDROP TABLE legacy;\n");
    project.git("add -A");
    assert_eq!([code(in_commit, &["db/old.sql"]), code(by_hand, &["db/old.sql", "gen/api.ts"])], [0, 1]);
    project.commit_all("Fine");
    assert_eq!(code(("PRE_COMMIT_FROM_REF", "main"), &["db/old.sql"]), 0);
    project.write("gen/api.ts", "by hand\n");
    project.commit_all("Wrong");
    assert_eq!(code(("PRE_COMMIT_FROM_REF", "main"), &["gen/api.ts"]), 1);
}
