//! What a plan's card shows, and what the user can do from it.

use crate::{
    commit_execute::{first, planned},
    commit_support::{Project, assert_has, edited, numbered},
};
use serde_json::{Value, json};

const FORMATTER: &str = "for file in $(git diff --cached --name-only); do echo formatted >> $file; git add $file; done";

fn approve(project: &mut Project, review: &Value) -> Value {
    project.try_answer(review, json!({ "kind": "answered", "selected": [review["approve"]] })).unwrap()
}

/// Go on, Approve, and the run that follows.
fn go_on(project: &mut Project) -> Value {
    let review = project.call("commit/resume", json!({}))["review"].take();
    assert_eq!(approve(project, &review)["approved"], true);
    project.call("commit/run", json!({ "revision": review["revision"] }));
    review
}

#[test]
fn a_rewritten_message_is_shown_as_git_has_it() {
    let mut project = planned();
    project.hook("commit-msg", "grep -qx b \"$1\" || exit 0; echo 'JIRA-1 b' > \"$1\"");
    assert_has(&project.run(1), "A hook rewrote its message to \"JIRA-1 b\"");
    let commits = project.plan()["commits"].take();
    assert_eq!((&commits[1]["message"], &commits[1]["plannedMessage"]), (&json!("JIRA-1 b"), &json!("b")));
    assert_eq!(commits[0]["plannedMessage"], Value::Null);
}

#[test]
fn a_later_revision_names_the_commits_of_earlier_ones() {
    let mut project = planned();
    project.hook("commit-msg", "grep -qx a \"$1\" || { printf '\\033[31mno\\033[0m\\n'; exit 1; }");
    assert!(project.run(1).ends_with("printed:\nno"));
    project.publish_paths(&["b"]);
    let id = project.git("rev-parse HEAD");
    assert_eq!(project.plan()["earlierCommits"], json!([{ "revision": 1, "id": id.trim(), "subject": "a" }]));

    let params = project.params(json!({ "revision": 1 }));
    project
        .sidecar
        .send(json!({ "jsonrpc": "2.0", "id": 1, "method": "commit/plan", "params": params, "language": "zh" }));
    let plan = project.sidecar.receive()["result"]["plan"].take();
    assert_eq!(plan["problem"], "第 2 个提交未创建。git 及其钩子的最后一段输出：\nno");
    assert_eq!(plan["nextStep"], Value::Null);
}

#[test]
fn declining_closes_the_revision_even_against_a_late_approval() {
    let mut project = planned();
    let review = project.review(1);
    project.call("commit/decline", first());
    assert_has(approve(&mut project, &review)["text"].as_str().unwrap(), "The user declined revision 1");
    project.refusal("execute_plan", first(), "closed");
    project.refusal("request_approval", first(), "closed");
    assert_eq!(project.plan()["state"], "rejected");
}

#[test]
fn an_edited_message_is_a_new_revision_that_needs_its_own_approval() {
    let mut project = planned();
    project.approve(1);
    let shown = project.review(1);
    for (commit, message) in [(1, " \n"), (4, "Fine")] {
        let params = project.params(json!({ "revision": 1, "commit": commit, "message": message }));
        project.sidecar.try_call("commit/reword", params).unwrap_err();
    }
    project.call("commit/reword", json!({ "revision": 1, "commit": 2, "message": "Better \r\n\r\nWhy.\r\n" }));
    project.refusal("execute_plan", json!({ "revision": 2 }), "not-approved");

    let next = project.try_answer(&shown, json!({ "kind": "withdrawn" })).unwrap()["review"].take();
    assert_has(next["detail"].as_str().unwrap(), "Better\n\nWhy.");
    insta::assert_snapshot!(approve(&mut project, &next)["text"].as_str().unwrap(), @r"
    The user edited a message, which made revision 2:
    1. a (files: 1): not committed
    2. Better (files: 1): not committed
    3. c (files: 1): not committed
    The user approved revision 2. Now call commit_agent_execute_plan.
    ");
    project.tool("execute_plan", json!({ "revision": 2 }));
    assert_eq!(project.subjects(), ["Start", "a", "Better", "c"]);
}

#[test]
fn a_formatter_stops_the_run_once_and_going_on_accepts_its_changes() {
    let mut project = planned();
    project.hook("pre-commit", FORMATTER);
    assert_has(&project.run(1), "failed: 1 of 3");
    let plan = project.plan();
    assert_eq!((&plan["stoppedByFormatter"], &plan["nextStep"]), (&json!(true), &json!("continue")));
    let by_hooks = project.call("commit/diff", json!({ "commit": 1, "byHooks": true }));
    assert_has(by_hooks["files"][0]["patch"].as_str().unwrap(), " a\n+formatted\n");

    let review = go_on(&mut project);
    let detail = review["detail"].as_str().unwrap().split("\n\n").collect::<Vec<_>>();
    insta::assert_snapshot!(detail[1].split_once(" Revision 2").unwrap().0, @"Approving also accepts what hooks change in a commit's own files, as one did in a. Your git hooks will run. Nothing is pushed.");
    assert_eq!(project.plan()["state"], "completed");
    assert_eq!(project.plan()["excluded"], json!([{ "paths": ["kept"], "reason": "later" }]));
    assert_eq!(project.subjects(), ["Start", "a", "b", "c"]);
    assert_eq!(project.git("show HEAD:a HEAD:b HEAD:c"), "a\nformatted\nb\nformatted\nc\nformatted\n");
    assert_eq!(project.git("status --porcelain"), "M  kept\n");
}

/// As pre-commit runs a formatter: it stages nothing, and fails if it had to change a file.
const REFUSING_FORMATTER: &str = "for file in $(git diff --cached --name-only); do \
    grep -qx formatted $file || { echo formatted >> $file; status=1; }; done; exit $status";

#[test]
fn a_formatter_that_refuses_what_it_rewrites_also_stops_the_run_only_once() {
    let mut project = planned();
    project.hook("pre-commit", REFUSING_FORMATTER);
    assert_has(&project.run(1), "a hook rewrote a and refused it");
    assert_eq!(project.plan()["stoppedByFormatter"], true);
    assert_has(go_on(&mut project)["detail"].as_str().unwrap(), "also accepts what hooks change");
    let plan = project.plan();
    assert_eq!(json!([plan["state"], plan["commits"][2]["changedByHooks"]]), json!(["completed", ["c"]]));
    assert_eq!(project.subjects(), ["Start", "a", "b", "c"]);
    assert_eq!(project.git("show HEAD~2:a HEAD~:b HEAD:c"), "a\nformatted\nb\nformatted\nc\nformatted\n");
    assert_eq!(project.git("status --porcelain"), "M  kept\n");
}

#[test]
fn a_refused_commit_is_tried_again_only_once_and_never_with_other_edits() {
    let meanwhile = format!("grep -q mine b || echo mine >> b; {REFUSING_FORMATTER}");
    for (hook, subjects) in [(&*meanwhile, &["Start", "a"][..]), ("echo again >> a; exit 1", &["Start"][..])] {
        let mut project = planned();
        project.hook("pre-commit", REFUSING_FORMATTER);
        project.run(1);
        project.hook("pre-commit", hook);
        go_on(&mut project);
        assert_eq!(project.plan()["state"], "failed");
        assert_eq!(project.subjects(), subjects);
    }
}

#[test]
fn the_rest_of_a_stopped_plan_can_be_declined() {
    let mut project = planned();
    project.hook("commit-msg", "grep -qx a \"$1\"");
    project.run(1);
    project.call("commit/decline", first());
    assert_has(&project.status(), "stopped after 1 of 3 commits. The user declined the rest.");
    assert_eq!(project.plan()["nextStep"], Value::Null);
    assert_eq!(project.subjects(), ["Start", "a"]);
    for method in ["commit/decline", "commit/resume"] {
        let refusal = project.sidecar.try_call(method, project.params(first())).unwrap_err();
        assert_eq!(refusal["message"], "Revision 1 has ended, is running or was replaced, so nothing was done.");
    }
}

#[test]
fn a_run_from_the_card_that_finds_its_plan_stale_says_so_on_the_card_alone() {
    let mut project = planned();
    project.approve(1);
    project.write("b", "edited\n");
    project.call("commit/run", first());
    assert_eq!(project.plan()["state"], "stale");
}

#[test]
fn accepted_formatting_covers_neither_other_files_nor_excluded_hunks() {
    for (hook, state, count) in [(FORMATTER, "completed", 4), ("echo x > other; git add other", "failed", 3)] {
        let mut project = Project::new(&[("a", "0\n"), ("split", &numbered(30)), ("z", "0\n")]);
        project.write("a", "a\n");
        project.write("split", edited(&[2, 20]));
        project.write("z", "z\n");
        let hunk = format!("{}.1", project.id("split", false));
        let commits = json!([
            { "message": "a", "paths": ["a"] }, { "message": "Half", "changes": [hunk] }, { "message": "z", "paths": ["z"] },
        ]);
        project.publish(json!({ "commits": commits, "excluded": [{ "paths": ["."], "reason": "later" }] }));
        project.hook("pre-commit", FORMATTER);
        project.run(1);
        project.hook("pre-commit", hook);
        go_on(&mut project);
        assert_eq!(project.plan()["state"], state);
        assert_eq!(project.subjects(), ["Start", "a", "Half", "z"][..count]);
        assert_eq!(project.git("show HEAD:split"), edited(&[2]));
    }
}

#[test]
fn a_stale_plan_goes_on_by_path_unless_a_split_file_has_changed() {
    let mut project = planned();
    project.approve(1);
    project.write("b", "mended\n");
    project.write("new", "new\n");
    assert_eq!(go_on(&mut project)["revision"], 2);
    assert_eq!(project.git("show HEAD~:b"), "mended\n");
    assert_eq!(project.git("status --porcelain"), "M  kept\n?? new\n");

    let mut project = Project::new(&[("split", &numbered(30))]);
    project.write("split", edited(&[2, 20]));
    let id = project.id("split", false);
    project.publish(
        json!({ "commits": [{ "message": "1", "changes": [format!("{id}.1")] }, { "message": "2", "changes": [id] }] }),
    );
    project.write("split", edited(&[2, 10, 20]));
    assert_has(project.call("commit/resume", json!({}))["prompt"].as_str().unwrap(), "plan commits for what is left");
}

#[test]
fn the_users_words_outlive_the_models_next_plan() {
    const MINE: &str = "Better\n\nMy reason.";
    let next = |message: &str, paths: &[&str]| json!({ "message": message, "paths": paths });
    let overriding = json!({ "message": "Short", "paths": ["b"], "overrides_users_message": true });
    let mut project = planned();
    for (commit, expected) in [
        (next("Better", &["b"]), MINE),
        (next("b", &["b"]), MINE),
        (next("Better\n\nThe model's reason.", &["b"]), MINE),
        (next("Better\n\nMy reason.\n\nRefs: 1", &["b"]), "Better\n\nMy reason.\n\nRefs: 1"),
        (next("Both\n\nTogether.", &["a", "b"]), "Better\n\nTogether.\n\nMy reason."),
        (next("Another file", &["a"]), "Another file"),
        (overriding, "Short"),
    ] {
        project.session.push('x');
        project.publish_paths(&["a", "b", "c"]);
        project.call("commit/reword", json!({ "revision": 1, "commit": 2, "message": MINE }));
        assert_has(&project.status(), "    Better\n    \n    My reason.");
        for _twice in 0..2 {
            let excluded = json!([{ "paths": ["."], "reason": "later" }]);
            project.publish(json!({ "commits": [next("c", &["c"]), commit], "excluded": excluded }));
            let commits = project.plan()["commits"].take();
            assert_eq!([&commits[0]["message"], &commits[1]["message"]], ["c", expected]);
        }
    }
}

/// Publishes one commit for each message and path, and gives the messages that the plan then has.
fn replan(project: &mut Project, commits: &[(&str, &str)]) -> Vec<String> {
    let commits: Vec<_> =
        commits.iter().map(|(message, path)| json!({ "message": message, "paths": [path] })).collect();
    project.publish(json!({ "commits": commits, "excluded": [{ "paths": ["."], "reason": "later" }] }));
    let plan = project.plan();
    plan["commits"].as_array().unwrap().iter().map(|commit| commit["message"].as_str().unwrap().into()).collect()
}

fn reword(project: &mut Project, commit: usize, message: &str) {
    let revision = project.plan()["revision"].take();
    project.call("commit/reword", json!({ "revision": revision, "commit": commit, "message": message }));
}

#[test]
fn only_the_part_that_the_user_changed_is_theirs_and_it_outlives_an_exclusion() {
    let mut project = planned();
    for (edited, expected) in [
        ("Mine\n\nOld body.", "Mine\n\nNew body."),
        ("Old\n\nMy body.", "New\n\nMy body."),
        ("Mine\n\nMy body.", "Mine\n\nMy body."),
        ("Old", "New"),
    ] {
        project.session.push('x');
        replan(&mut project, &[("Old\n\nOld body.", "b")]);
        reword(&mut project, 1, edited);
        assert_eq!(replan(&mut project, &[("a", "a")]), ["a"]);
        assert_eq!(replan(&mut project, &[("a", "a"), ("New\n\nNew body.", "b")]), ["a", expected]);
    }
}

#[test]
fn two_edited_commits_that_become_one_keep_all_the_users_words() {
    let mut project = Project::new(&[("d/a", "0\n"), ("d/b", "0\n")]);
    ["d/a", "d/b", "other"].iter().for_each(|name| project.write(name, "1\n"));
    replan(&mut project, &[("a", "d/a"), ("b", "d/b")]);
    reword(&mut project, 1, "One\n\nFirst.");
    reword(&mut project, 2, "Two\n\nSecond.");
    for _twice in 0..2 {
        assert_eq!(replan(&mut project, &[("Both", "d")]), ["One\n\nFirst.\n\nTwo\n\nSecond."]);
    }
}

#[test]
fn the_users_words_outlive_going_on_and_end_with_their_commit() {
    let mut project = planned();
    reword(&mut project, 1, "First");
    reword(&mut project, 2, "Mine\n\nMy body.");
    project.hook("commit-msg", "grep -qx First \"$1\"");
    project.run(3);
    go_on(&mut project);
    assert_eq!(project.subjects(), ["Start", "First"]);
    assert_eq!(project.plan()["commits"][0]["message"], "Mine\n\nMy body.");
    project.write("a", "again\n");
    assert_eq!(replan(&mut project, &[("a", "a"), ("New", "b")]), ["a", "Mine\n\nMy body."]);
}

#[test]
fn a_message_that_was_overridden_does_not_come_back() {
    let mut project = planned();
    reword(&mut project, 2, "Mine\n\nMy body.");
    let commit = json!({ "message": "Asked for", "paths": ["b"], "overrides_users_message": true });
    project.publish(json!({ "commits": [commit], "excluded": [{ "paths": ["."], "reason": "later" }] }));
    assert_eq!(project.plan()["commits"][0]["message"], "Asked for");
    assert!(!project.status().contains("The user edited"));
    assert_eq!(replan(&mut project, &[("b", "b")]), ["b"]);
}

#[test]
fn a_hook_commits_neither_half_of_an_excluded_rename() {
    for is_staged in [false, true] {
        let mut project = Project::new(&[("a", "0\n"), ("old", &numbered(30))]);
        project.write("a", "1\n");
        std::fs::rename(project.root.join("old"), project.root.join("new")).unwrap();
        if is_staged {
            project.git("add old new");
        }
        let pending = project.git("status --porcelain old new");
        project.hook("pre-commit", "git add -A");
        project.publish_paths(&["a"]);
        assert_has(&project.run(1), "is completed");
        assert_eq!(project.git("show --name-only --format="), "a\n");
        assert_eq!(project.git("status --porcelain"), pending);
    }
}

fn with_secret() -> Project {
    let mut project = Project::new(&[("a", "0\n"), ("notes", "0\n"), (".gitignore", ".env.local\n")]);
    ["a", "notes", ".env", ".env.local"].iter().for_each(|name| project.write(name, "1\n"));
    project.publish_paths(&["a"]);
    project
}

#[test]
fn what_is_left_uncommitted_stays_so_whatever_a_hook_stages() {
    let amend = "[ -e ../once ] || { touch ../once; git add .env; git commit -q --amend --no-edit; }";
    for (hook, script, kept_out) in [
        ("pre-commit", "git add .env", ".env"),
        ("pre-commit", "git add -A", ".env, notes"),
        ("pre-commit", "git add -f .env.local", ".env.local"),
        ("prepare-commit-msg", "git add .env", ".env"),
        ("commit-msg", "git add .env", ".env"),
        ("post-commit", amend, ".env"),
    ] {
        let mut project = with_secret();
        project.hook(hook, script);
        let report = project.run(1);
        assert_has(&report, "is completed");
        assert_has(&report, &format!("that was undone: {kept_out}."));
        assert_eq!(project.git("show --name-only --format="), "a\n", "{hook}: {script}");
        assert_eq!(project.git("status --porcelain"), " M notes\n?? .env\n", "{hook}: {script}");
    }
}

#[test]
fn a_secret_that_a_hook_commits_by_itself_is_not_shown_as_uncommitted() {
    let mut project = with_secret();
    project
        .hook("post-commit", "[ -e ../once ] || { touch ../once; git add -N .env; git commit -qa --amend --no-edit; }");
    project.run(1);
    let plan = project.plan();
    assert_eq!(json!([plan["state"], plan["secrets"], plan["excluded"]]), json!(["failed", [".env"], []]));
}
