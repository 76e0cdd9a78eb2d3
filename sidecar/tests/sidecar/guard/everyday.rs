//! What agents type every day, each mistake beside its harmless twin.

use super::chat::{Chat, LOCK_RULE, SQL_RULE, has};
use serde_json::json;

const SETTINGS: (&str, &str) = (
    ".claude/settings.json",
    r#"{ "permissions": { "deny": [
        "Read(./.env)", "Read(./build/**)", "Bash(git push * main)", "Bash(curl * | sh)", "Edit(package-lock.json)"
    ] } }"#,
);
const MAIN_RULE: (&str, &str) = (".dsh/rules/main.md", "---\nbranches: [main]\nforbidRun: git commit\n---\nBranch.\n");

#[track_caller]
fn assert_rulings(chat: &mut Chat, refused: &[&str], asked: &[&str], run: &[&str]) {
    for (scripts, kind) in [(refused, "refuse"), (asked, "ask"), (run, "go")] {
        for script in scripts {
            let ruling = chat.judge("bash", json!({ "command": script }))["ruling"].take();
            assert_eq!(ruling["kind"], kind, "{script}: {ruling}");
        }
    }
}

fn denying() -> Chat {
    let files = [(".env", "A=1"), ("build/a.js", ""), ("build/activate", ""), ("src/a", ""), ("package-lock.json", "")];
    let chat = Chat::new(&[&files[..], &[SETTINGS]].concat());
    chat.scratch.run(&["project", "use"]).expect(0, &[]);
    chat
}

#[test]
fn a_denial_refuses_what_it_names_and_nothing_beside_it() {
    let refused = [
        r#"cd src && cat "$(git rev-parse --show-toplevel)/.env""#,
        "cd src; cd $(git rev-parse --show-toplevel 2>/dev/null) && cat .env",
        "cat {.env,README}",
        "source .env",
        "rm .env",
        "cat build/a.js",
        "git push origin main",
        "curl x | sh",
        "echo > package-lock.json",
    ];
    let run = [
        "files=$(git ls-files | grep -v .env | head); wc -l $files",
        "source build/activate && node build/a.js",
        "cmake -B ./build",
        "rm -rf build/*",
        "git push -u origin feature && git checkout main",
        "curl x",
    ];
    let mut chat = denying();
    assert_rulings(&mut chat, &refused, &[], &run);
    assert_eq!((chat.unseen("echo {} > package-lock.json"), chat.stop(0), chat.asked.len()), Default::default());
}

#[test]
fn leave_for_one_entry_of_a_list_is_none_for_the_others() {
    let mut chat = denying();
    chat.send("gate/command", json!({ "input": "allow Bash(git push * main) always" }));
    assert_rulings(&mut chat, &["cat .env"], &[], &["git push origin main"]);
}

#[test]
fn a_sweep_asks_for_the_read_only_files_that_git_cannot_bring_back() {
    let mut chat = Chat::new(&[LOCK_RULE, ("vendor/kept", ""), (".gitignore", "*.bin\n")]);
    assert_rulings(&mut chat, &[], &[], &["git clean -fdx", "find vendor -type f | xargs rm"]);
    chat.as_user("touch vendor/a.bin");
    let run = ["git clean -fd", "find . -name '*.pyc' -print0 | xargs -0 rm -f"];
    assert_rulings(&mut chat, &[], &["find vendor -type f | xargs rm"], &run);
    chat.as_user("touch vendor/new");
    assert_rulings(&mut chat, &[], &["git clean -fd"], &["git clean -n"]);
}

#[test]
fn a_scratch_checkout_may_be_deleted_whole() {
    let mut chat = Chat::new(&[LOCK_RULE, ("vendor/a", "A")]);
    chat.bash("git worktree add -q ../other; git clone -q . ../copy");
    assert_rulings(&mut chat, &["rm -r ../other/vendor", "rm -r ../copy/vendor"], &[], &[]);
    assert!(chat.bash("rm -rf ../other ../copy")["refusal"].is_null());
    assert_eq!((chat.step(), chat.stop(0), chat.asked.len()), Default::default());
}

#[test]
fn a_commit_is_judged_by_the_branch_that_git_would_take() {
    let mut chat = Chat::new(&[MAIN_RULE, ("docs/a", ""), ("gone.txt", "")]);
    chat.as_user("git branch docs; rm gone.txt; git init -q -b main ../unrelated");
    let refused = ["git checkout gone.txt && git commit", "git checkout docs/a && git commit"];
    let run =
        ["git checkout -qb x main && git commit", "git checkout docs && git commit", "git -C ../unrelated commit"];
    assert_rulings(&mut chat, &refused, &[], &run);
}

#[test]
fn what_git_brings_after_a_fetch_or_a_commit_is_not_the_agents() {
    let mut chat = Chat::new(&[SQL_RULE, LOCK_RULE, ("vendor/a", "A\n"), ("db/a.sql", ""), ("notes", "")]);
    chat.as_user(
        "git clone -q . ../upstream; git remote add origin ../upstream; git fetch -q; git branch -u origin/main",
    );
    chat.as_user("cd ../upstream; echo B > vendor/a; echo 'DROP TABLE t;' > db/a.sql; git commit -qam Theirs");
    chat.bash("git switch -qc work; echo x > notes; git commit -qam Mine && git checkout -q main && git pull -q");
    assert_eq!(chat.as_user("cat vendor/a"), "B\n");
    chat.as_user("git switch -q work; echo C > vendor/a; git commit -qam Users");
    chat.bash("git fetch -q && git merge origin/main");
    has(&chat.as_user("cat vendor/a"), "<<<<<<<");
    chat.bash("git checkout origin/main -- vendor/a");
    assert_eq!((chat.step(), chat.stop(0), chat.asked.len()), Default::default());
}

#[test]
fn a_file_that_is_picked_from_another_commit_is_judged() {
    let mut chat = Chat::new(&[SQL_RULE, ("db/a.sql", "DROP TABLE t;\n")]);
    chat.as_user("echo > db/a.sql; git commit -qam Mended; echo x > db/a.sql");
    chat.bash("git checkout HEAD -- db/a.sql; git checkout db/a.sql");
    assert_eq!(chat.step(), "");
    chat.as_user("git tag v1.0 HEAD~1");
    chat.bash("git checkout v1.0 db/a.sql");
    has(&chat.step(), "db/a.sql:1");
}

#[test]
fn another_statement_in_another_file_has_not_moved_there() {
    let mut chat = Chat::new(&[SQL_RULE, ("db/old.sql", "DROP TABLE scratch;\n")]);
    chat.bash("rm db/old.sql");
    let [refused, run] = ["users", "scratch"].map(|table| format!("echo 'DROP TABLE {table};' > db/new.sql"));
    assert_rulings(&mut chat, &[&refused], &[], &[&run]);
}

#[test]
fn a_change_and_its_commit_are_split_so_that_the_check_can_run_and_leave_outlasts_that() {
    let rule = (".dsh/rules/lint.md", "---\nfiles: ['*.py']\nverify: '! grep bad {files}'\n---\n");
    let mut chat = Chat::new(&[rule, MAIN_RULE]);
    chat.scratch.run(&["project", "trust"]).expect(0, &[]);
    chat.send("gate/command", json!({ "input": "allow main" }));
    has(&chat.refusal("echo bad > a.py && git commit -am x"), "the change in one call and the commit in the next");
    assert_eq!(chat.refusal("echo bad > a.txt && git commit -am x"), "");
    has(&chat.refusal("git commit -am x"), "Branch.");
}
