//! Status, diffs, publishing and the review.

use crate::commit_support::{Project, assert_has, edited, numbered};
use crate::system::{is_allowed_name, symlink};
use serde_json::{Value, json};
use std::fs;

#[test]
fn planning_changes_neither_index_nor_files_nor_refs() {
    let mut project = Project::new(&[("a.txt", &numbered(30)), ("gone.txt", "gone\n")]);
    project.write("a.txt", edited(&[2]));
    project.git("add a.txt");
    project.write("a.txt", edited(&[2, 20]));
    project.write("new/b.txt", "b\n");
    fs::remove_file(project.root.join("gone.txt")).unwrap();
    project.hook("post-index-change", "touch woken");
    let state = |project: &Project| {
        (project.work_tree(), fs::read(project.root.join(".git/index")).unwrap(), project.git("show-ref --head"))
    };
    let before = state(&project);

    let status = project.status();
    for line in [" staged modified a.txt +1 -1", " unstaged modified a.txt", "added new/b.txt +1 -0", " Start\n"] {
        assert_has(&status, line);
    }
    assert_has(&project.tool("diff", json!({})), "-line 20\n+edit 20\n");
    assert!(!project.tool("diff", json!({ "paths": ["./new/"] })).contains("a.txt"));
    let revision = project.publish_paths(&["a.txt", "new"]);
    assert_has(&project.tool("diff", json!({ "commit": 2 })), "=== added new/b.txt +1 -0\n@@ -0,0 +1 @@\n+b\n");
    project.approve(revision);
    assert_has(&project.status(), "Revision 1 is approved");
    assert!(state(&project) == before);
}

#[test]
fn hunks_of_a_partly_staged_file_go_to_different_commits() {
    let mut project = Project::new(&[("a.txt", &numbered(30))]);
    project.write("a.txt", edited(&[2, 12]));
    project.git("add a.txt");
    project.write("a.txt", edited(&[2, 4, 12, 20, 28]));
    let (staged, unstaged) = (project.id("a.txt", true), project.id("a.txt", false));
    let diff = project.tool("diff", json!({ "changes": [unstaged] }));
    assert_has(&diff, &format!("[hunk {unstaged}.2]\n-line 20\n+edit 20\n"));

    let revision = project.publish(json!({
        "commits": [
            { "message": "One", "changes": [format!("{unstaged}.2")] },
            { "message": "Two", "changes": [format!("{staged}.1"), unstaged] },
        ],
        "excluded": [{ "changes": [staged, format!("{unstaged}.3")], "reason": "later" }],
    }));
    assert_has(&project.run(revision), "is completed: 2 of 2");
    assert_eq!(project.git("show HEAD~:a.txt"), edited(&[20]));
    assert_eq!(project.git("show HEAD:a.txt"), edited(&[2, 4, 20]));
    assert_eq!(project.git("show :a.txt"), edited(&[2, 4, 12, 20]));
}

#[test]
fn every_kind_of_change_is_committed() {
    let mut project = Project::new(&[
        ("old name.txt", &numbered(30)),
        ("run.sh", "true\n"),
        ("becomes-link", "text\n"),
        ("becomes-folder", "file\n"),
        ("was-folder/inner", "inner\n"),
        ("gone", "gone\n"),
        (".gitattributes", "*.crlf text\n"),
    ]);
    let root = project.root.clone();
    for path in ["old name.txt", "becomes-link", "becomes-folder", "gone"] {
        fs::remove_file(root.join(path)).unwrap();
    }
    fs::remove_dir_all(root.join("was-folder")).unwrap();
    project.write("新 name.txt", edited(&[2, 20]));
    project.make_executable("run.sh");
    project.write("becomes-folder/below", "below\n");
    // Git for Windows keeps no links unless it is told to.
    if cfg!(unix) {
        symlink("run.sh", &root.join("becomes-link"));
        symlink("becomes-folder", &root.join("was-folder"));
    }
    project.write("image.bin", b"\0\x01\xff");
    project.write("dos.crlf", "a\r\nb\r\n");
    project.write("intended", "");
    project.git("add -N intended");
    for name in ["-rf", ":(glob)*", "a\nb", "tab\t\"q\" [x].txt", " lead", "diff --git a"]
        .into_iter()
        .filter(|name| is_allowed_name(name))
    {
        project.write(name, format!("diff --git {name}\n@@ -1 +1 @@\n"));
    }
    #[cfg(target_os = "linux")]
    project.write(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"latin\xe9"), b"caf\xe9\n");
    let status = project.status();
    for line in ["renamed old name.txt -> 新 name.txt +2 -2, 2 hunks", "(binary"] {
        assert_has(&status, line);
    }
    if cfg!(unix) {
        assert_has(&status, "100644 -> 100755");
        assert_has(&status, "\"a\\nb\"");
    }

    let (before, renamed) = (project.work_tree(), project.id("新 name.txt", false));
    let commits =
        json!([{ "message": "Rename", "changes": [format!("{renamed}.2")] }, { "message": "Rest", "paths": ["."] }]);
    let revision = project.publish(json!({ "commits": commits }));
    assert_has(&project.run(revision), "is completed");
    assert_eq!(project.git("show 'HEAD~:新 name.txt'"), edited(&[20]));
    assert_eq!(project.git("show HEAD:dos.crlf"), "a\nb\n");
    assert_eq!(project.git("status --porcelain -uall"), "");
    assert!(project.work_tree() == before);
}

#[test]
fn a_first_commit_a_linked_worktree_and_a_detached_head_work() {
    let mut project = Project::new(&[]);
    project.write("a", "a\n");
    project.write("sub/b", "b\n");
    assert_has(&project.status(), "HEAD: no commit yet");
    let revision = project.publish_paths(&["a", "sub"]);
    project.run(revision);
    assert_eq!(project.subjects(), ["a", "sub"]);

    project.git("worktree add -q --detach ../linked");
    project.root = project.scratch.path("linked/sub");
    project.write("c", "c\n");
    assert_has(&project.status(), "detached HEAD");
    let revision = project.publish_paths(&["sub/c"]);
    project.run(revision);
    assert_eq!(project.subjects(), ["a", "sub", "sub/c"]);
    assert_eq!(project.git("status --porcelain"), "");
    assert_eq!(project.git("rev-list --count main"), "2\n");
}

#[test]
fn blockers_name_their_cause() {
    let mut project = Project::new(&[("a", "base\n")]);
    project.git("checkout -q -b other");
    project.write("a", "theirs\n");
    project.commit_all("Theirs");
    project.git("checkout -q main");
    project.write("a", "ours\n");
    project.commit_all("Ours");
    let draft = json!({ "commits": [{ "message": "All", "paths": ["."] }] });
    for operation in ["merge", "rebase", "cherry-pick"] {
        assert!(!project.try_git(&format!("{operation} other")).status.success());
        assert_has(&project.status(), &format!("BLOCKED: A {operation} is in progress"));
        assert_has(&project.refusal("publish_plan", draft.clone(), "blocked"), "These files have conflicts: a.");
        project.git(&format!("{operation} --abort"));
    }

    project.git("init -q inner");
    project.git("-C inner commit -q --allow-empty -m One");
    assert_has(&project.status(), "Note: These are repositories of their own, whose files are left out: inner/.");
    project.git("add inner");
    assert_has(
        &project.refusal("publish_plan", draft.clone(), "blocked"),
        "Submodule changes cannot be planned: inner",
    );
    project.commit_all("Add a submodule");
    project.write("inner/draft", "x");
    assert_has(&project.status(), "left out: inner.");
    project.git("-C inner commit -q --allow-empty -m Two");
    assert_has(&project.refusal("publish_plan", draft, "blocked"), "Submodule changes cannot be planned: inner");
}

#[test]
fn a_bad_plan_is_refused_with_its_faults() {
    let mut project = Project::new(&[("a", &numbered(30)), ("spot", "file\n")]);
    project.write("a", edited(&[2]));
    project.git("add a");
    project.write("a", edited(&[3]));
    fs::remove_file(project.root.join("spot")).unwrap();
    project.write("spot/below", "other\n");
    let (unstaged, below) = (project.id("a", false), project.id("spot/below", false));
    let rest = json!({ "message": "Rest", "paths": ["."] });
    let one = |changes: Value| json!({ "message": "One", "changes": changes });
    for (commits, fault) in [
        (json!([]), "1 to 50 commits"),
        (json!([one(json!([below]))]), "neither in a commit nor excluded"),
        (json!([one(json!(["feedface"])), rest]), "has the id \"feedface\""),
        (json!([{ "message": "One", "paths": ["nowhere"] }, rest]), "Nothing is pending at \"nowhere\""),
        (json!([one(json!([below])), one(json!([below])), rest]), "named in two places"),
        (json!([one(json!([unstaged])), rest]), "(a) builds on"),
        (json!([one(json!([below])), rest]), "(spot/below) builds on"),
        (json!([one(json!([])), rest]), "Commit 1 would be empty"),
        (json!([{ "message": " \n", "paths": ["."] }]), "has no message"),
        (json!([{ "message": "a\u{1b}[2J", "paths": ["."] }]), "control character"),
    ] {
        assert_has(&project.refusal("publish_plan", json!({ "commits": commits }), "invalid-plan"), fault);
    }
    let unreasoned = json!({ "commits": [rest], "excluded": [{ "changes": [below], "reason": " " }] });
    assert_has(&project.refusal("publish_plan", unreasoned, "invalid-plan"), "has no reason");
    assert_eq!(project.plan(), Value::Null);

    for (tool, arguments, fault) in [
        ("publish_plan", json!({}), "missing field `commits`"),
        ("publish_plan", json!({ "commits": [{ "message": 1 }] }), "commits[0].message"),
        ("status", json!({ "cwd": "/" }), "unknown field `cwd`"),
        ("status", json!([]), "must be an object"),
        ("status", json!({ "offset": 999 }), "past the end"),
        ("diff", json!({ "paths": ["../home"] }), "Nothing is pending"),
        ("execute_plan", json!({ "revision": 1, "approved": true }), "unknown field `approved`"),
    ] {
        assert_has(&project.refusal(tool, arguments, "bad-arguments"), fault);
    }
    assert_has(&project.tool("diff", json!({ "changes": null, "commit": null })), "+other");
}

#[test]
fn a_secrets_content_is_in_no_answer_and_the_review_warns() {
    let kept = format!("{}TOKEN=hunter2-old\n", numbered(30));
    let mut project = Project::new(&[("prod.env", &kept), ("gone.pem", "hunter2-gone\n")]);
    project.write(".env", "KEY=hunter2-new\n");
    project.write("notes.txt", "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2-key\n");
    project.git("mv prod.env plain.txt");
    project.write("plain.txt", kept.replace("old", "edited"));
    project.git("rm -q gone.pem");
    project.hook("pre-commit", "test -e once || { touch once; exit 0; }; cat .env; exit 1");

    let mut seen = vec![project.status(), project.tool("diff", json!({})), json!(project.changes()).to_string()];
    let first = project.id("plain.txt", true);
    let commits = json!([{ "message": "Move", "changes": [first] }, { "message": "Rest", "paths": ["."] }]);
    seen.push(project.tool("publish_plan", json!({ "commits": commits })));
    assert_has(&seen[3], "look like secrets: .env, gone.pem, notes.txt, plain.txt");
    for commit in [1, 2] {
        seen.push(project.tool("diff", json!({ "commit": commit })));
        seen.push(project.call("commit/diff", json!({ "commit": commit })).to_string());
    }
    let detail = project.review(1)["detail"].as_str().unwrap().to_owned();
    assert!(detail.split("\n\n").nth(1).unwrap().starts_with("**Warning: this commits files that look like secrets"));
    let outcome = project.run(1);
    assert_has(&outcome, "the output is only in");
    seen.extend([detail, outcome, project.plan().to_string(), project.status()]);
    for text in seen {
        assert!(!text.contains("hunter2"), "{text}");
    }
}

#[test]
fn the_review_shows_messages_and_diffs_as_text() {
    let mut project = Project::new(&[("a.md", "old\n")]);
    project.write("a.md", "````\n# Not a heading\n");
    project.write("long.txt", numbered(60_000));
    let message = "![x](http://example.com) <b>  \r\n\r\n\r\n#12 body";
    let commit = json!({ "message": message, "paths": ["."], "rationale": "why\n# not" });
    let revision = project.publish(json!({ "commits": [commit] }));
    let review = project.review(revision);
    let detail = review["detail"].as_str().unwrap();
    assert!(detail.starts_with("# 1 commit on main\n"));
    assert_has(detail, "## 1. \\!&#91;x&#93;(http\\:\\/\\/example\\.com) \\<b\\>\n\nwhy \\# not\n");
    assert_has(detail, "`````diff\ndiff --git a/a.md b/a.md\n");
    assert_has(detail, "-old\n+````\n+# Not a heading\n`````");
    assert_has(detail, "has their diffs:\n\n```text\nadded long.txt +60000 -0");
    assert_has(
        project.call("commit/diff", json!({ "commit": 1 }))["files"][1]["patch"].as_str().unwrap(),
        "line 60000",
    );

    project.git("config commit.cleanup strip");
    project.run(revision);
    assert_eq!(project.git("log -1 --format=%B"), "![x](http://example.com) <b>\n\n#12 body\n\n");
}

#[test]
fn many_files_come_in_pages_and_start_no_more_processes() {
    let count_processes = |files: usize| {
        let mut project = Project::new(&[("keep", "")]);
        (0..files).for_each(|number| project.write(format!("src/file-{number}"), numbered(30)));
        project.commit_all("Files");
        (0..files).for_each(|number| project.write(format!("src/file-{number}"), edited(&[2, 20])));
        let hunks: Vec<_> = project.changes().iter().map(|at| format!("{}.1", at["id"].as_str().unwrap())).collect();

        let trace = project.scratch.path("trace");
        project.sidecar =
            crate::support::Sidecar::start(project.scratch.command().env("GIT_TRACE", &trace).arg("serve"));
        let status = project.status();
        project
            .publish(json!({ "commits": [{ "message": "A", "changes": hunks }, { "message": "B", "paths": ["."] }] }));
        (fs::read_to_string(trace).unwrap().matches("built-in: git").count(), status, project)
    };
    let ((few, ..), (many, first_page, mut project)) = (count_processes(2), count_processes(700));
    assert!(few > 0);
    assert_eq!(few, many);

    project.session.push('b');
    let offset: usize = first_page.rsplit(' ').next().unwrap().trim_end_matches(']').parse().unwrap();
    let both = first_page + &project.tool("status", json!({ "offset": offset }));
    assert_eq!(both.matches("modified src/file-").count(), 700);
}

#[test]
fn input_past_the_limits_is_a_blocker() {
    let mut project = Project::new(&[]);
    fs::File::create(project.root.join("disk.img")).unwrap().set_len(600 << 20).unwrap();
    assert_has(&project.status(), "600 MiB, over the limit of 512; the largest is disk.img");
    (0..10_000).for_each(|number| fs::write(project.root.join(number.to_string()), "").unwrap());
    assert_has(&project.status(), "10001 files have changed, over the limit of 10000");
}

#[test]
fn settings_choose_folders_language_and_model() {
    let mut project = Project::new(&[("sub/a", "a\n")]);
    let host_model = json!({ "provider": "host", "model": "default", "reasoningEffort": "high" });
    let asked = json!({ "guidance": " two commits ", "uiLanguage": "zh-CN", "hostModel": host_model });
    let prepared = project.call("commit/prepare", asked.clone());
    assert_eq!(prepared["prompt"], "请为待提交的改动规划提交，在我批准计划后执行。\n\ntwo commits");
    assert_eq!(prepared["model"], host_model);
    assert_has(project.call("commit/describe", json!({}))["instructions"].as_str().unwrap(), "提交会话");
    assert!(project.scratch.path("home/.dsh/commit-agent/plans").is_dir());

    project.config = json!({
        "dataDir": " \"~/my plans\" ", "lockDir": null, "promptLanguage": "en",
        "agentOptions": { "provider": "mine", "model": "weak", "maxTokens": 900 },
        "defaultModel": { "provider": "", "model": "strong" },
    });
    let prepared = project.call("commit/prepare", asked);
    assert_has(prepared["prompt"].as_str().unwrap(), "Plan commits");
    assert_eq!(prepared["model"], json!({ "provider": "mine", "model": "strong", "maxTokens": 900 }));
    assert!(
        project.scratch.path("home/my plans/plans").is_dir() && !project.scratch.path("home/my plans/locks").exists()
    );

    let workspace = std::mem::replace(&mut project.root, project.scratch.path("project/sub"));
    assert_eq!(project.call("commit/prepare", json!({ "workspace": workspace }))["cwd"], json!(workspace));
    let elsewhere = json!({ "workspace": project.scratch.path("home") });
    assert_eq!(project.call("commit/prepare", elsewhere)["cwd"], json!(project.root));

    let file = project.scratch.write("a-file", "");
    for (config, fault) in [
        (json!({ "dataDir": file }), "dataDir cannot be used"),
        (json!({ "lockDir": file }), "lockDir cannot be used"),
        (json!({ "dataDir": "plans" }), "must be absolute"),
    ] {
        project.config = config;
        let error = project.sidecar.try_call("commit/prepare", project.params(json!({}))).unwrap_err();
        assert_has(error["message"].as_str().unwrap(), fault);
    }
    project.root = project.scratch.path("home");
    assert_has(&project.refusal("status", json!({}), "not-a-repository"), "is in no git work tree");
}

#[test]
fn stored_plans_open_and_unknown_ones_are_left_alone() {
    let mut project = Project::new(&[]);
    project.write("a", "a\n");
    let sample = include_str!("../../../tests/formats/commit-plan-v1.json");
    let stored =
        format!("home/.dsh/commit-agent/plans/{}/plan.json", dsh_sidecar::files::text::digest(&project.session));
    project.scratch.write(&stored, sample);
    let plan = project.plan();
    assert_eq!((&plan["revision"], &plan["state"]), (&json!(2), &json!("failed")));
    assert!(plan["commits"][0]["id"].is_string() && plan["commits"][1]["id"].is_null());
    assert_eq!(project.call("commit/plan", json!({ "revision": 1 }))["plan"]["state"], "superseded");

    for (content, fault) in [("{\"version\":2}", "has format 2"), (&sample[..200], "is damaged")] {
        let file = project.scratch.write(&stored, content);
        let draft = json!({ "commits": [{ "message": "A", "paths": ["."] }] });
        assert_has(&project.refusal("publish_plan", draft, "unreadable-plan"), fault);
        assert_eq!(fs::read_to_string(file).unwrap(), content);
    }
}

#[test]
fn secrets_are_told_by_every_name_by_a_link_and_by_a_whole_key() {
    let key = |deep: &str| {
        let half = "aHVudGVyMg+hunter2+QUJDREVGR0hJSktMTU5PUFFSU1RVVldYWVowMTIzNDU2\n".repeat(10);
        format!("-----BEGIN RSA PRIVATE KEY-----\n{half}{deep}\n{half}-----END RSA PRIVATE KEY-----\n")
    };
    let mut project = Project::new(&[("deploy", &key("old")), (".gitignore", ".env\n")]);
    project.write("deploy", key("new"));
    let by_name = [".dev.vars", "a.tfvars", "a.tfstate", "client_secret.json", ".kube/config", ".docker/config.json"];
    for name in by_name.into_iter().chain(["config/local"]) {
        project.write(name, "hunter2\n");
    }
    project.scratch.link("project/.env", "project/config/local");
    let shown = ["src/credentials.ts", ".env.example", "guide.md"];
    for name in shown {
        project.write(name, format!("API_KEY= in {name}, or -----BEGIN PRIVATE KEY----- and so on\n"));
    }

    project.publish_paths(&["."]);
    let review = project.review(1)["detail"].as_str().unwrap().to_owned();
    for text in [project.tool("diff", json!({})), project.tool("diff", json!({ "commit": 1 })), review] {
        assert!(!text.contains("hunter2"), "{text}");
        shown.iter().for_each(|name| assert_has(&text, &format!("+API_KEY= in {name}")));
    }
}

#[test]
fn text_of_more_than_256_mib_is_planned_without_holding_it_in_memory() {
    let mut project = Project::new(&[("keep", "")]);
    project.git("config core.compression 0");
    let content = format!("{}\n", "x".repeat(19_999)).repeat(100);
    (0..138).for_each(|number| project.write(format!("data/{number}"), &content));
    assert_has(&project.status(), "Pending changes (138)");
    assert!(project.sidecar.peak_mebibytes() < Some(128));
}
