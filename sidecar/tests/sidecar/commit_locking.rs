//! A run beside the user's own git commands, kills, and hooks that use git themselves.

use crate::{
    commit_execute::{first, planned, release, start_until},
    commit_support::{Project, assert_has, wait_until},
    support::seeded,
    system,
};
use proptest::prelude::*;
use serde_json::json;
use std::fs;

const HOOKS: [&str; 4] = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"];

fn is_locked(project: &Project) -> bool {
    project.root.join(".git/index.lock").exists()
}

fn terminate_sidecar(project: &mut Project) {
    let mut old = project.restart();
    #[cfg(unix)]
    rustix::process::kill_process(rustix::process::Pid::from_child(&old.child), rustix::process::Signal::TERM).unwrap();
    // Windows has no gentler way, and Node's `kill` does the same there.
    #[cfg(windows)]
    old.child.kill().unwrap();
    old.child.wait().unwrap();
}

fn report_of_run(project: &mut Project) -> String {
    project.sidecar.receive()["result"]["text"].as_str().unwrap().into()
}

#[test]
fn a_commit_that_lands_after_sigterm_updates_and_unlocks_the_index_by_itself() {
    let mut project = planned();
    start_until(&mut project, "pre-commit", 1);
    terminate_sidecar(&mut project);
    assert!(!project.try_git("add b").status.success());
    release(&project);
    wait_until(|| !is_locked(&project));

    project.git("add b");
    project.git("commit -q -m Mine");
    assert_eq!(project.subjects(), ["Start", "a", "Mine"]);
    assert_eq!(project.git("show HEAD:a"), "a\n");
    // A late recovery must not stage our commit again after the user has taken it out.
    project.git("revert --no-edit HEAD~");
    wait_until(|| project.plan()["state"] == "interrupted");
    assert_eq!(project.git("status --porcelain"), "");
}

#[test]
fn a_hook_that_fails_after_the_sidecar_died_unlocks_the_index() {
    let mut project = planned();
    project.hook("commit-msg", "exit 1");
    start_until(&mut project, "pre-commit", 1);
    drop(project.restart());
    release(&project);
    wait_until(|| !is_locked(&project));
    assert_eq!(project.git("status --porcelain"), " M a\n M b\nM  c\nM  kept\n");
}

#[test]
fn during_a_post_commit_hook_the_index_is_current_and_a_commit_is_refused() {
    let mut project = planned();
    start_until(&mut project, "post-commit", 1);
    assert_eq!(project.git("status --porcelain"), " M b\nM  c\nM  kept\n");
    assert_has(&String::from_utf8_lossy(&project.try_git("commit -m Mine").stderr), "index.lock");
    release(&project);
    assert_has(&report_of_run(&mut project), "is completed: 3 of 3");
}

#[test]
fn a_leftover_lock_refuses_the_run_and_keeps_the_approval() {
    let mut project = planned();
    project.approve(1);
    project.write(".git/index.lock", "");
    assert_has(&project.refusal("execute_plan", first(), "busy"), "index.lock exists");
    assert_eq!(project.subjects(), ["Start"]);
    fs::remove_file(project.root.join(".git/index.lock")).unwrap();
    assert_has(&project.tool("execute_plan", first()), "is completed");
}

#[test]
fn a_commit_on_a_branch_made_during_the_hook_is_reported_there() {
    let mut project = planned();
    start_until(&mut project, "pre-commit", 1);
    project.git("switch -q -c x");
    release(&project);
    let report = report_of_run(&mut project);
    assert_has(&report, "1 of 3 commits were made");
    assert_has(&report, &format!("made as {}, but on the branch x", &project.git("rev-parse x")[..10]));
    assert_eq!(project.git("rev-list --count main"), "1\n");
    assert_eq!(project.git("status --porcelain"), " M b\nM  c\nM  kept\n");
}

#[test]
fn a_file_that_was_unstaged_between_two_commits_stops_the_run() {
    let mut project = planned();
    project.hook("post-commit", "rm .git/index.lock; env -u GIT_INDEX_FILE git restore --staged c");
    assert_has(&project.run(1), "Commit 3 was not started, because these were staged or unstaged meanwhile: c.");
    assert_eq!(project.git("status --porcelain"), " M c\nM  kept\n");
}

#[test]
fn garbage_collection_that_is_due_keeps_what_is_only_staged() {
    let mut project = planned();
    project.write("kept", "newer than what is staged\n");
    for name in ["one", "two"] {
        project.git(&format!("tag -a -m {name} {name}"));
        project.git("repack -q");
    }
    for setting in ["maintenance.auto true", "gc.autoPackLimit 1", "gc.autoDetach false", "gc.pruneExpire now"] {
        project.git(&format!("config {setting}"));
    }
    assert_has(&project.run(1), "is completed");
    assert_eq!(project.git("show :kept"), "kept\n");
    project.git("fsck");
}

#[test]
fn a_split_index_that_expires_at_once_survives() {
    let mut project = planned();
    for setting in ["core.splitIndex true", "splitIndex.sharedIndexExpire now", "splitIndex.maxPercentChange 0"] {
        project.git(&format!("config {setting}"));
    }
    project.git("update-index --split-index");
    project.hook("pre-commit", "git update-index --force-write-index");
    assert_has(&project.run(1), "is completed");
    assert_eq!(project.git("status --porcelain"), "M  kept\n");
}

#[test]
fn a_hook_can_use_a_repository_of_its_own() {
    let mut project = planned();
    project.git("init -q ../log");
    project.scratch.write("log/old", "old\n");
    project.git("-C ../log add old");
    let by_folder = "(cd ../log && echo x >> new && git add new && git commit -qm Entry)";
    project.hook("pre-commit", &format!("set -e; {by_folder}; echo y >> ../log/more; git -C ../log add more"));
    assert_has(&project.run(1), "is completed: 3 of 3");
    assert_eq!(project.git("ls-tree --name-only HEAD"), "a\nb\nc\nkept\n");
    assert_eq!(project.git("-C ../log ls-tree --name-only HEAD"), "more\nnew\nold\n");
}

#[test]
fn hooks_are_found_as_git_finds_them_and_see_the_users_settings() {
    let mut project = planned();
    project.git("config core.hooksPath \"../it's hooks\"");
    let script = "mkdir -p ../project/sub; cd sub; git diff --cached --name-only >> ../../seen; git config core.hooksPath > ../../path";
    // On Windows, git runs a script only with a `#!` line, and needs no permission to run it.
    let first_line = if cfg!(windows) { "#!/bin/sh\n" } else { "" };
    project.make_executable(project.scratch.write("it's hooks/pre-commit", format!("{first_line}{script}")));
    if cfg!(unix) {
        project.scratch.write("it's hooks/commit-msg", "#!/bin/sh\nexit 1\n");
    }
    assert_has(&project.run(1), "is completed");
    assert_eq!(fs::read_to_string(project.scratch.path("seen")).unwrap(), "a\nb\nc\n");
    assert_eq!(fs::read_to_string(project.scratch.path("path")).unwrap(), "../it's hooks\n");
}

#[test]
fn a_commit_that_a_post_commit_hook_amends_is_reported_as_amended() {
    let mut project = planned();
    let amend = "touch ../once; echo 2 > version; git add version; git commit -q --amend --no-edit";
    project.hook("post-commit", &format!("[ -e ../once ] || {{ {amend}; }}"));
    assert_has(&project.run(1), "differs from what was approved in: version.");
    assert_eq!(project.plan()["commits"][0]["id"], project.git("rev-parse HEAD").trim());
    assert_eq!(project.git("status --porcelain"), " M b\nM  c\nM  kept\n");
}

#[test]
fn hooks_get_only_the_environment_that_the_review_named() {
    let mut project = planned();
    for (name, script) in [("lint", "echo \"$VIRTUAL_ENV ${HOME-unset}\" > ../linted"), ("git", "touch ../wrong-git")] {
        project.make_executable(project.scratch.write(format!("my venv/bin/{name}"), format!("#!/bin/sh\n{script}\n")));
    }
    project.hook("pre-commit", "git --version && lint");
    let variables = json!({ "VIRTUAL_ENV": "it's $(here)", "HOME": null });
    let environment =
        json!({ "label": ".venv", "path": [project.scratch.path("my venv/bin")], "variables": variables });
    let with_environment = |project: &mut Project, tool: &str, revision: u64| {
        let mut params = project.tool_params(tool, json!({ "revision": revision }));
        params["environment"] = environment.clone();
        project.sidecar.call("commit/tool", params)
    };

    project.approve(1);
    assert_has(with_environment(&mut project, "execute_plan", 1)["text"].as_str().unwrap(), "failed: 0 of 3");

    let revision = project.publish_paths(&["a"]);
    let review = with_environment(&mut project, "request_approval", revision)["review"].take();
    assert_has(review["detail"].as_str().unwrap().split("\n\n").nth(1).unwrap(), "with the environment \\.venv");
    project.try_answer(&review, json!({ "kind": "answered", "selected": ["Approve"] })).unwrap();
    assert_has(&project.tool("execute_plan", json!({ "revision": revision })), "is completed");
    assert_eq!(fs::read_to_string(project.scratch.path("linted")).unwrap(), "it's $(here) unset\n");
    assert!(!project.scratch.path("wrong-git").exists());
}

#[derive(Debug, Clone, Copy)]
enum Kill {
    Nothing,
    Sidecar,
    /// The sidecar, git and the hook, as when the machine loses power.
    Everything,
}

/// What a user may type while the run waits in a hook. Each may be refused.
const USER_COMMANDS: [&[&str]; 7] = [
    &[],
    &["add mine", "commit -q -m Mine"],
    &["commit -q -a -m Mine"],
    &["switch -q -c other"],
    &["stash -q", "stash pop -q --index"],
    &["restore --staged c"],
    &["gc -q"],
];

/// Waits in the hook's `nth` call, after noting the ids of git, our script and itself.
fn pause_script(nth: usize) -> String {
    let pause =
        "echo $$ $PPID $(cat ../git-pid) > ../pids; touch ../waiting; while [ -e ../waiting ]; do sleep 0.02; done";
    format!(
        "ps -o ppid= -p $PPID > ../git-pid; echo >> ../calls; if [ $(wc -l < ../calls) -eq {nth} ]; then {pause}; fi"
    )
}

fn kill_git_and_hook(project: &Project) {
    let pids = fs::read_to_string(project.scratch.path("pids")).unwrap();
    system::kill(pids.split_whitespace().rev());
}

/// No commit, and nothing that is staged, takes a file back to an earlier content.
#[track_caller]
fn assert_nothing_is_reverted(project: &Project) {
    let changes = project.git("log --all -p --format=") + &project.git("diff --cached");
    let reverts = changes.lines().filter(|line| ["-a", "-b", "-c", "-kept", "-mine"].contains(line));
    assert_eq!(reverts.count(), 0, "{changes}");
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn no_kill_and_no_git_command_of_the_user_loses_or_reverts_a_change(
        hook in prop::sample::select(&HOOKS[..]),
        nth in 1..=3usize,
        kill in prop::sample::select(&[Kill::Nothing, Kill::Sidecar, Kill::Everything][..]),
        commands in prop::sample::select(&USER_COMMANDS[..]),
        deletes_the_lock: bool,
    ) {
        let mut project = planned();
        project.write("mine", "mine\n");
        project.hook(hook, &pause_script(nth));
        project.approve(1);
        let params = project.tool_params("execute_plan", first());
        project.sidecar.send(json!({ "jsonrpc": "2.0", "id": "run", "method": "commit/tool", "params": params }));
        wait_until(|| project.scratch.path("waiting").exists());

        if !matches!(kill, Kill::Nothing) {
            drop(project.restart());
        }
        if matches!(kill, Kill::Everything) {
            kill_git_and_hook(&project);
            // git's own advice, once no git is running.
            if deletes_the_lock {
                fs::remove_file(project.root.join(".git/index.lock")).unwrap();
            }
        }
        assert_nothing_is_reverted(&project);
        let refused = commands.iter().position(|command| !project.try_git(command).status.success());
        assert_nothing_is_reverted(&project);

        release(&project);
        match kill {
            Kill::Nothing => drop(report_of_run(&mut project)),
            Kill::Sidecar => wait_until(|| !is_locked(&project)),
            Kill::Everything => wait_until(|| project.plan()["state"] != "running"),
        }
        prop_assert!(!is_locked(&project));
        if !commands.contains(&"restore --staged c") || refused.is_some() {
            prop_assert_eq!(project.git("show :c"), "c\n");
        }
        prop_assert_eq!(project.git("show :kept"), "kept\n");
        project.git("add mine");
        project.git("commit -q --allow-empty -m Afterwards");
        assert_nothing_is_reverted(&project);

        // The card names exactly the commits that exist, and every edit is still in its file.
        wait_until(|| project.plan()["state"] != "running");
        let plan = project.plan();
        let named = plan["commits"].as_array().unwrap().iter().filter_map(|commit| commit["id"].as_str());
        let made = project.git("log --reverse --format=%H --grep=^[abc]$");
        prop_assert_eq!(named.collect::<Vec<_>>(), made.lines().collect::<Vec<_>>());
        for name in ["a", "b", "c", "kept", "mine"] {
            prop_assert_eq!(fs::read_to_string(project.root.join(name)).unwrap(), format!("{name}\n"));
        }
        assert_nothing_is_reverted(&project);
    }
}
