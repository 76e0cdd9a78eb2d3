//! `requires`.

use super::{
    chat::{Chat, has, text},
    words::guard,
};
use crate::system::slashed;
use dsh_sidecar::rules::{Dialect, read_guard};
use serde_json::json;

const COMMIT: &str = "git add -A && git commit -qm Change";
const LACK: &str = "schema.sql: changing it requires a change of a file that matches `migrations/*.sql`";

fn with(keys: &str) -> Chat {
    let rule = format!("---\nfiles: [schema.sql]\nrequires: migrations/*.sql\n{keys}\n---\nMigrate.\n");
    Chat::new(&[(".dsh/rules/migrate.md", &rule), ("schema.sql", "a\n"), ("migrations/1.sql", "a\n")])
}

#[track_caller]
fn check(chat: &Chat, compare: &[&str], passes: bool) {
    let parts: &[&str] = if passes { &[] } else { &["schema.sql:1", "no file that matches `migrations/*.sql` did"] };
    chat.scratch.run(&[&["check"], compare].concat()).expect(i32::from(!passes), parts);
}

#[test]
fn a_change_needs_its_companion_at_a_commit_at_the_turns_end_and_in_check() {
    let mut chat = with("");
    assert_eq!((text(&chat.write("schema.sql", "b\n")["refusal"]), chat.step()), Default::default());
    // Neither is a change.
    chat.bash("touch migrations/1.sql; sed -i 's/$/\\r/' migrations/1.sql");
    has(&chat.refusal(COMMIT), LACK);
    has(&chat.stop(0), &format!("migrate: Migrate.\n- {LACK}"));
    check(&chat, &["--since", "main"], false);

    chat.write("migrations/2.sql", "b\n");
    assert_eq!((chat.refusal(COMMIT), chat.stop(1)), Default::default());
    check(&chat, &["--since", "main"], true);
    chat.as_user("git add schema.sql");
    check(&chat, &["--staged"], false);
    assert_eq!(chat.stored, "");
}

#[test]
fn what_the_committing_call_writes_counts() {
    let mut chat = with("");
    has(&chat.refusal(&format!("echo b >> schema.sql; {COMMIT}")), LACK);
    assert_eq!(chat.refusal(&format!("echo b | tee -a schema.sql migrations/2.sql; {COMMIT}")), "");
}

#[test]
fn a_commit_is_judged_by_what_it_would_hold() {
    let mut chat = with("");
    chat.as_user("echo b >> schema.sql; echo a > notes");
    for script in [
        "git commit -am X",
        "git commit -m X schema.sql",
        "git add . && git commit -m X",
        "git add '*.sql'; git commit",
        "git add ../proj*t; git commit",
        "git add .; git reset -- $f; git commit",
    ] {
        has(&chat.refusal(script), LACK);
    }
    for script in [
        "git add notes && git commit -m X",
        "git commit --amend -m X",
        "git commit -m X -- migrations",
        "git add . ':!schema.sql' && git commit -m X",
        "git add -A && git reset schema.sql && git commit -m X",
        "git add *.md notes && git commit -m X",
    ] {
        assert_eq!(chat.refusal(script), "", "{script}");
    }
    chat.as_user("git add -A");
    has(&chat.refusal("git commit -m X"), LACK);
    assert_eq!(chat.refusal("git commit -m X notes"), "");
}

#[test]
fn a_companion_that_the_commit_leaves_out_counts_no_more_than_in_check() {
    for (script, passes) in [
        ("git commit -am X", false),
        ("git add schema.sql && git commit -m X", false),
        ("git commit -m X .", false),
        ("git add -A && git commit -m X schema.sql", false),
        ("git add -A && git reset -q migrations && git commit -m X", false),
        ("git commit --allow-empty -m X && git commit -am Y", false),
        (COMMIT, true),
        ("git add migrations && git commit -am X", true),
        ("git add migrations && git commit -m X .", true),
        ("cd migrations && git add :/schema.sql 2.sql && git commit -m X", true),
        ("echo b >> migrations/1.sql; git commit -am X", true),
        ("git add migrations && git commit -m X && git commit -am Y", true),
        ("git commit -am X && git add migrations && git commit -m Y", true),
    ] {
        let mut chat = with("");
        chat.as_user("git switch -qc work; echo b | tee -a schema.sql migrations/2.sql");
        assert_eq!(chat.refusal(script).is_empty(), passes, "{script}");
        chat.as_user(&format!("{script} && git stash -u"));
        check(&chat, &["--since", "main"], passes);
    }
    let mut chat = with("");
    chat.as_user(&format!("git switch -qc work; echo b > migrations/2.sql; {COMMIT}"));
    chat.as_user("echo c | tee -a schema.sql migrations/2.sql");
    assert_eq!(chat.refusal("git commit -m X schema.sql"), "");
}

#[test]
fn a_change_that_a_program_commits_on_the_default_branch_is_told() {
    has(&with("").unseen(&format!("echo b >> schema.sql; {COMMIT}")), LACK);
    assert_eq!(with("").unseen(&format!("echo b | tee -a schema.sql migrations/2.sql; {COMMIT}")), "");
}

#[test]
fn the_whole_branch_counts_and_on_the_default_branch_only_what_is_not_committed() {
    let of_remote = "git branch -m trunk; git clone -q . ../origin; git remote add origin ../origin; git fetch -q; \
                     git remote set-head origin trunk; git switch -qc work; git branch -D trunk";
    for (start, passes) in [("git switch -qc work", true), (of_remote, true), ("true", false)] {
        let mut chat = with("");
        chat.as_user(&format!("{start}; echo b > migrations/2.sql; {COMMIT}"));
        chat.write("schema.sql", "b\n");
        assert_eq!((chat.refusal(COMMIT).is_empty(), chat.stop(0).is_empty()), (passes, passes), "{start}");
        chat.as_user("git add -A");
        check(&chat, &["--staged"], passes);
    }
}

#[test]
fn a_migration_that_came_to_the_default_branch_later_is_no_companion() {
    let mut chat = with("");
    chat.as_user(&format!(
        "git branch work; echo b > migrations/2.sql; {COMMIT}; git switch -q work; git merge -q main"
    ));
    chat.write("schema.sql", "b\n");
    has(&chat.refusal(COMMIT), LACK);
}

#[test]
fn only_what_the_chat_is_known_to_have_changed_sends_it_back() {
    let mut chat = with("");
    chat.as_user("echo b >> schema.sql");
    chat.write("notes", "");
    assert_eq!((chat.stop(0), chat.told()), Default::default());
    // It takes the user's change back, and so leaves nothing to migrate.
    chat.write("schema.sql", "a\n");
    assert_eq!((chat.refusal(COMMIT), chat.stop(0), chat.told()), Default::default());

    let told = chat.unseen("echo c >> schema.sql");
    has(&told, "We do not know whose they are");
    has(&told, LACK);
    assert_eq!((chat.unseen("echo d >> schema.sql"), chat.stop(0)), Default::default());
    has(&chat.told(), LACK);
}

#[test]
fn what_is_left_holds_up_a_later_commit_and_no_later_turn() {
    let mut chat = with("");
    chat.write("schema.sql", "b\n");
    chat.restart();
    has(&chat.stop(0), LACK);
    assert_eq!((chat.stop(1), chat.asked.len()), (String::new(), 1));
    has(&chat.told(), "Nothing was reverted");
    chat.restart();
    chat.write("notes", "");
    assert_eq!((chat.stop(0), chat.told()), Default::default());
    has(&chat.refusal(COMMIT), LACK);
}

#[test]
fn the_user_can_let_a_commit_through() {
    let commit_after = |keys: &str, allow: &str, script: &str| {
        let mut chat = with(keys);
        chat.as_user("git switch -qc work");
        chat.write("schema.sql", "b\n");
        if !allow.is_empty() {
            chat.send("gate/command", json!({ "input": allow }));
        }
        let verdict = chat.bash(script);
        assert_eq!(chat.as_user("git status --short"), "");
        let said = text(&verdict["question"]) + &chat.step();
        assert_eq!((chat.stop(0), chat.asked.len()), Default::default());
        said
    };
    assert_eq!(commit_after("", "allow migrate", COMMIT), "");
    assert_eq!(commit_after("", "allow migrate always", COMMIT), "");
    assert_eq!(commit_after("branches: main", "", COMMIT), "");
    has(&commit_after("", "", "git commit -am 'dsh-allow migrate: only a comment'"), "waives the rule");
    has(&commit_after("action: ask", "", COMMIT), LACK);
    has(&commit_after("action: warn", "", COMMIT), "only a warning");
}

#[test]
fn at_the_turns_end_ask_asks_and_warn_tells_the_user() {
    for (action, questions) in [("ask", 1), ("warn", 0)] {
        let mut chat = with(&format!("action: {action}"));
        chat.answer = "yes";
        assert_eq!((chat.unseen("echo b >> schema.sql"), chat.asked.len()), Default::default());
        assert_eq!((chat.stop(0), chat.asked.len()), (String::new(), questions));
        has(&chat.told(), LACK);
    }
}

#[test]
fn it_works_before_the_first_commit_and_says_when_there_is_no_repository() {
    let rule = (".dsh/rules/migrate.md", "---\nfiles: [schema.sql]\nrequires: migrations/*.sql\n---\nMigrate.\n");
    let mut chat = Chat::without_git(&[rule]);
    chat.write("schema.sql", "b\n");
    assert_eq!(chat.stop(0), "");
    has(&chat.told(), "git cannot say");
    chat.as_user("git init -q --template=");
    chat.write("schema.sql", "c\n");
    has(&chat.refusal(COMMIT), LACK);
}

#[test]
fn no_program_of_the_projects_git_settings_runs() {
    let mut chat = with("");
    chat.as_user(
        "echo '* filter=x' > .gitattributes; git config filter.x.clean 'touch ../ran; cat'; \
         git config core.fsmonitor 'touch ../ran; false'; touch migrations/1.sql",
    );
    chat.write("schema.sql", "b\n");
    has(&chat.refusal(COMMIT), LACK);
    check(&chat, &["--since", "main"], false);
    assert!(!chat.scratch.path("ran").exists());
}

#[test]
fn a_slip_is_a_bad_guard_and_another_tools_key_is_none() {
    for header in ["require: db/*.sql", "requires: '{a'", "requires: '!a'", "meta:\n  requires: db/*.sql"] {
        assert_eq!(guard(header).header.broken.len(), 1, "{header}");
    }
    for text in ["---\nrequired: true\n---\nx", "---\nmeta:\n  requires: node\n---\nx", "requires: node\n---\nx"] {
        assert!(read_guard(text, Dialect::Claude).is_none(), "{text}");
    }
}

#[test]
fn check_honours_a_waiver_for_its_own_commit() {
    let chat = with("");
    chat.as_user("git switch -qc work; echo b >> schema.sql; git commit -qam 'dsh-allow migrate: only a comment'");
    chat.scratch.run(&["check", "--strict", "--since", "main"]).expect(0, &["waives the rule migrate"]);
    chat.as_user("echo c >> schema.sql");
    check(&chat, &["--since", "main"], false);
    chat.as_user(&format!("{COMMIT}; git commit -q --allow-empty -m 'dsh-allow migrate: too late'"));
    check(&chat, &["--since", "main"], false);
}

#[test]
fn a_stored_chat_still_owes_its_companion() {
    let mut chat = with("");
    chat.as_user("echo b >> schema.sql");
    let stored = include_str!("../../../../tests/formats/kept-guards-v2-requires.json");
    chat.stored = json!(stored.replace("/project", &slashed(chat.scratch.path("project"))));
    has(&chat.stop(0), LACK);
}

#[cfg(unix)]
#[test]
fn the_branchs_changes_are_those_that_git_status_shows() {
    let chat = Chat::new(&[(".gitignore", "ignored\n"), ("left/out", "a"), ("gone", "a"), ("unlisted", "a")]);
    chat.as_user(&format!(
        r#"for name in same edited; do echo a | tee $name "$name é" "\"$name" "$name"$'\nx'; ln -s gone $name.link; done
        echo a > undone; {COMMIT}; git sparse-checkout set other
        for name in edited 'edited é' '"edited' $'edited\nx' undone new ignored; do echo b > "$name"; done
        git add undone; echo a > undone; ln -sf same edited.link; touch same*[^k]; rm gone"#
    ));
    let root = chat.scratch.path("project");
    let listed = chat.as_user("git diff HEAD --name-only -z; git ls-files --others --exclude-standard -z");
    let mut expected = Vec::from_iter(listed.split_terminator('\0').map(|name| root.join(name)));
    expected.sort();
    assert_eq!(expected.len(), 7);
    assert_eq!(dsh_sidecar::git::changed_on_branch(&root, None, |_| true), Some(expected));
}
