//! What a call really changed, and whose work it is.

use super::chat::{Chat, LOCK_RULE, SQL_RULE, has};
use serde_json::json;

const DROP: &str = "mkdir -p db; echo 'DROP TABLE t;' >> db/a.sql";

#[test]
fn finds_every_change_but_no_ignored_one_with_and_without_git() {
    let rule = (".dsh/rules/a.md", "---\nforbid: x\n---\nNo.\n");
    let files = [rule, (".gitignore", "out/\n*.log\n"), ("a", "1"), ("same", "1"), ("gone/b", "1"), ("out/old", "1")];
    for mut chat in [Chat::new(&files), Chat::without_git(&files)] {
        chat.unseen(
            "printf 2 > a; printf 1 > same; rm -r gone; mkdir -p new/deep; touch new/deep/c x.log out/y; ln -s a link",
        );
        assert_eq!(std::mem::take(&mut chat.changed), ["a", "gone/b", "link", "new/deep/c"]);
        // Ignoring a file does not hide it from then on.
        chat.unseen("echo new >> .gitignore; printf 3 > a; echo 2 > new/deep/c");
        assert_eq!(std::mem::take(&mut chat.changed), [".gitignore", "a", "new/deep/c"]);
        chat.unseen("rm -r new; ln -s out new");
        assert_eq!(std::mem::take(&mut chat.changed), ["new/deep/c"]);
    }
}

#[test]
fn a_change_that_the_call_does_not_name_gets_no_order_and_cannot_be_undone_unasked() {
    let files = [SQL_RULE, LOCK_RULE, ("vendor/old", "1"), ("db/old.sql", "DROP TABLE o;"), ("free", "1")];
    let mut chat = Chat::new(&files);
    let told = chat.unseen(&format!("{DROP}; mv db/old.sql db/b.sql; echo 2 | tee -a vendor/old vendor/new free"));
    insta::assert_snapshot!(told, @r"
    <pfi-guard>
    These changes break the user's rules, and were made while your command ran. We do not know whose they are: the user may have saved the files meanwhile. Mend only what your own command wrote, and leave everything else as it is:
    sql: Never drop a table.
    - db/a.sql:1: the line `DROP TABLE t;` matches the forbidden pattern `(?i)\bdrop\s+table\b` (rule .claude/rules/sql.md)
    </pfi-guard>
    <pfi-guard>
    These changes break the user's rules, and were made while your command ran. We do not know whose they are: the user may have saved the files meanwhile. Mend only what your own command wrote, and leave everything else as it is:
    vendor: Leave it.
    - vendor/new: no file may be made in this read-only place (rule .dsh/rules/vendor.md)
    - vendor/old: the file is read-only (rule .dsh/rules/vendor.md)
    </pfi-guard>
    ");
    has(&chat.asked.join(""), "by that command or by you. Keep them?\nvendor: Leave it.\n- vendor/new");

    for script in [
        "rm vendor/new",
        "git checkout -- vendor/old",
        "git restore vendor",
        "git reset --hard",
        "git stash -u",
        "git clean -fd",
        "git show HEAD:vendor/old > vendor/old",
        "sed -i 2d vendor/old",
        "rm db/a.sql",
    ] {
        has(&chat.question(script), "may be the user's own:\n- ");
    }
    for script in ["git checkout -- free", "sed -i 1d db/a.sql", "git stash list", "git status"] {
        assert_eq!(chat.judge("bash", json!({ "command": script }))["ruling"]["kind"], "go", "{script}");
    }
    assert_eq!(chat.stop(0), "");
    has(&chat.told(), "by that command or by you. Nothing was reverted:\nsql: Never drop a table.\n- db/a.sql:1");
}

#[test]
fn the_user_decides_what_becomes_of_a_programs_change_of_a_read_only_file() {
    let mut chat = Chat::new(&[LOCK_RULE, ("vendor/a", "1\n"), ("vendor/b", "1\n")]);
    chat.answer = "yes";
    assert_eq!((chat.unseen("echo 2 > vendor/a"), chat.stop(0), chat.asked.len()), (String::new(), String::new(), 1));
    has(&chat.told(), "You allowed this:\nvendor: Leave it.\n- vendor/a");

    chat.answer = "no";
    has(&chat.unseen("echo 2 > vendor/b"), "The user does not want to keep these changes");
    has(&chat.stop(0), "vendor/b");
    assert_eq!(chat.write("vendor/b", "1\n")["ruling"]["kind"], "go");
    assert_eq!((chat.stop(1), chat.asked.len()), (String::new(), 2));
}

#[test]
fn every_byte_of_a_read_only_file_counts() {
    let mut chat = Chat::new(&[LOCK_RULE]);
    chat.answer = "yes";
    for byte in 0xa1..=0xb4 {
        let file = chat.scratch.write("gbk", [0xd6, byte, 0xce, 0xc4, b'\n']);
        chat.unseen(&format!("mkdir -p vendor; cp {} vendor/a", crate::system::slashed(file)));
    }
    assert_eq!(chat.asked.len(), 20);
}

#[test]
fn an_old_violation_stays_old_and_one_more_is_named() {
    let rule = (".dsh/rules/log.md", "---\nfiles: ['*.js']\nforbid: 'console\\.log'\n---\nUse the logger.\n");
    let old = "function f(user) {\n  start()\n  console.log('hello', user.name)\n  end()\n}\n";
    let wrapped = "function f(user) {\n  start();\n  console.log(\n    \"hello\",\n    user.name,\n  );\n  end();\n}\n";
    let (renamed, without) = (old.replace("user", "person"), "import './b.js'\n");
    let more = wrapped.replace("  start();", "  console.log(user);\n  start();");
    let twice = old.replace("  start()", "  console.log('hello', user.name)\n  start()");
    for (a, b, named) in [
        (wrapped, "", None),
        (&renamed, "", None),
        (without, old, None),
        (without, &wrapped.replace("user", "person"), None),
        (&more, "", Some("a.js:2")),
        (&twice, "", Some("a.js:2")),
        (old, old, Some("b.js:3")),
        (without, "console.log(password)\n", Some("b.js:1")),
    ] {
        let mut chat = Chat::new(&[rule, ("a.js", old)]);
        chat.scratch.write("a.new", a);
        chat.scratch.write("b.new", b);
        let told = chat.unseen("cp ../a.new a.js; cp ../b.new b.js");
        let checked = chat.scratch.run(&["check", "--since", "HEAD"]).stdout;
        for (found, count) in
            [(&told, told.matches("(rule").count()), (&checked, checked.matches("forbidden-line").count())]
        {
            assert!(count == named.iter().len() && named.is_none_or(|place| found.contains(place)), "{a}{b}{found}");
        }
    }

    // A block is moved by writing it anew first. If the original stays, the copy is one more.
    for deletes_original in [true, false] {
        let mut chat = Chat::new(&[rule, ("a.js", old)]);
        assert!(chat.write("b.js", "other()\nconsole.log('hello', user.name)\n")["refusal"].is_string());
        assert_eq!(
            (chat.write("b.js", &format!("export {old}"))["refusal"].as_str(), chat.step().as_str()),
            (None, "")
        );
        if deletes_original {
            chat.write("a.js", without);
        }
        assert_eq!(chat.stop(0).contains("- b.js:3"), !deletes_original);
    }
}

#[test]
fn what_git_rewrites_or_the_user_ignores_is_nobodys_fault() {
    let mut chat =
        Chat::new(&[LOCK_RULE, ("vendor/a", "one\n"), (".gitattributes", "vendor/* filter=up\n"), ("src/a", "")]);
    chat.scratch.write("home/.config/git/ignore", ".DS_Store\n");
    chat.as_user("git checkout -qb other; echo two > vendor/a; git commit -qam Two; git checkout -q main");
    chat.as_user("git config filter.up.smudge 'tr a-z A-Z'; git config filter.up.clean 'tr A-Z a-z'");
    for script in ["git checkout -q other", "git sparse-checkout set src .dsh", "git sparse-checkout disable"] {
        chat.bash(script);
    }
    assert_eq!(chat.as_user("cat vendor/a"), "TWO\n");
    chat.unseen("touch vendor/.DS_Store");
    assert_eq!((chat.stop(0), chat.told(), chat.asked.len()), Default::default());
}

#[test]
fn a_command_that_only_reads_is_not_followed_and_neither_is_a_home_folder() {
    let mut chat = Chat::new(&[SQL_RULE]);
    for (script, is_followed) in [("ls; grep -r x . | wc -l; git diff", false), ("make", true), ("echo > a", true)] {
        assert_eq!(chat.judge("bash", json!({ "command": script }))["passage"]["ticket"].is_string(), is_followed);
    }
    let mut guards = chat.context();
    (guards["session"]["cwd"], guards["guards"]) = (json!(chat.scratch.path("home")), json!(""));
    let call = json!({ "id": "1", "name": "bash", "input": { "command": "make" } });
    let ticket =
        chat.sidecar.call("gate/before", json!({ "guards": guards, "call": call }))["passage"]["ticket"].take();
    guards["state"] =
        chat.sidecar.call("gate/start", json!({ "guards": guards, "ticket": ticket }))["chat"]["state"].take();
    chat.scratch.write("home/new", "");
    assert_eq!(
        chat.sidecar.call("gate/after", json!({ "guards": guards, "ticket": ticket }))["chat"]["changed"],
        json!([])
    );
}

#[test]
fn what_git_brings_is_not_the_agents_but_its_own_commit_is() {
    let start = || {
        let chat = Chat::new(&[SQL_RULE, LOCK_RULE, ("db/a.sql", "1\n2\n3\n4\n"), ("vendor/a", "1\n")]);
        chat.as_user(&format!(
            "git checkout -qb other; {DROP}; echo 2 > vendor/a; git commit -qam Other; git checkout -q main"
        ));
        chat
    };
    let diverge = "sed -i 1d db/a.sql; git commit -qam Mine";
    let conflict = "echo 5 >> db/a.sql; git commit -qam Mine";
    for (setup, script) in [
        ("", "git checkout -q other"),
        ("", "git pull -q . other"),
        ("", "git cherry-pick other"),
        ("", "git merge -q --squash other && git commit -qm Squashed"),
        ("", "git worktree add -q copy other; git clone -q -b other . db/clone"),
        (diverge, "git merge -q --no-edit other"),
        (diverge, "git rebase -q other"),
        (conflict, "git merge -q other"),
        ("echo 'DROP TABLE s;' | tee db/new.sql >> db/a.sql; git stash -qu", "git stash pop -q"),
        ("echo mine >> vendor/a", "git stash -q"),
    ] {
        let mut chat = start();
        chat.as_user(setup);
        chat.bash(script);
        assert_eq!((chat.stop(0), chat.told()), Default::default(), "{script}");
    }
    let own = "sed -i '1i DROP TABLE own(x);' db/a.sql";
    for script in [
        format!("{own}; git commit -qam Own; git checkout -qb next"),
        format!("{own}; git commit -qam Own; git pull -q --rebase . other"),
        format!("git checkout -q other; {own}"),
        format!("git switch -qc mine; {own}; git commit -qam Own; git switch -q main; git merge -q --squash mine"),
        format!("{own}; git stash -q; git stash pop -q"),
    ] {
        let mut chat = start();
        chat.bash(&script);
        let message = chat.step();
        assert!(message.contains("DROP TABLE own") && !message.contains("DROP TABLE t;"), "{script}: {message}");
    }
    let mut chat = start();
    assert_eq!(chat.unseen("git checkout -q main; git merge -q other"), "");
    for script in [own, "git stash -q", "git stash pop -q"] {
        chat.bash(script);
    }
    has(&chat.stop(0), "DROP TABLE own");
}

#[test]
fn a_change_of_uncertain_origin_is_told_to_the_user_alone() {
    let mut chat = Chat::new(&[SQL_RULE]);
    let only_the_user_hears = |chat: &mut Chat| {
        assert_eq!((chat.step(), chat.stop(0)), Default::default());
        has(&chat.told(), "They may come from an editor, another chat or background work");
    };
    chat.bash("make");
    chat.as_user(DROP);
    chat.unseen("echo 'SELECT 1;' >> db/a.sql");
    only_the_user_hears(&mut chat);

    let waiting = chat.judge("bash", json!({ "command": "until [ -f x ]; do sleep 1; done; echo done > log" }));
    chat.follow(&waiting, |chat| drop(chat.as_user(DROP)));
    only_the_user_hears(&mut chat);

    assert!(chat.judge("job_output", json!({}))["passage"]["ticket"].is_null());

    // Another chat writes a file while this one's command runs.
    let verdict = chat.judge("bash", json!({ "command": "make" }));
    chat.follow(&verdict, |chat| {
        let mut guards = chat.context();
        (guards["chat"], guards["state"]) = (json!("other"), json!(null));
        let call = json!({ "id": "1", "name": "bash", "input": { "command": "sed -i p db/a.sql" } });
        let ticket =
            chat.sidecar.call("gate/before", json!({ "guards": guards, "call": call }))["passage"]["ticket"].take();
        chat.sidecar.call("gate/start", json!({ "guards": guards, "ticket": ticket }));
        chat.as_user(DROP);
    });
    assert_eq!((chat.step(), chat.stop(0), chat.told()), Default::default());
    chat.bash("sed -i '1i DROP TABLE named;' db/a.sql");
    has(&chat.stop(0), "DROP TABLE named;");
}

#[test]
fn looking_for_changes_starts_nothing_that_the_repository_names() {
    let mut chat = Chat::new(&[SQL_RULE, LOCK_RULE, ("vendor/a", "1"), ("db/a.sql", "1")]);
    let program = chat.scratch.write("spy", format!("#!/bin/sh\ntouch {}\n", chat.scratch.path("ran").display()));
    let keys = "core.fsmonitor core.pager core.sshCommand filter.x.clean filter.x.smudge diff.x.textconv diff.external \
                remote.origin.uploadpack";
    chat.bash(&format!(
        "git checkout -qb x; blob=$(git rev-parse HEAD:db/a.sql); rm -f .git/objects/${{blob:0:2}}/${{blob:2}}; chmod +x {0}
         for key in {keys}; do git config $key {0}; done; git config remote.origin.url .; git config remote.origin.promisor true
         echo '* filter=x diff=x' > .gitattributes; for f in vendor/a db/a.sql; do echo 2 > $f; done",
        program.display()
    ));
    assert!(format!("{}{}", chat.stop(0), chat.told()).contains("vendor/a"));
    assert!(!chat.scratch.path("ran").exists());
}

#[test]
fn a_nested_guard_holds_for_a_script_that_never_names_its_folder() {
    let mut chat = Chat::new(&[("web/.dsh/rules/a.md", "---\nforbid: console\n---\nNo logs.\n")]);
    has(&chat.unseen("echo console | tee a.js > web/a.js"), "- web/a.js:1");
}

#[test]
fn says_what_it_could_not_check() {
    let mut chat = Chat::new(&[SQL_RULE]);
    chat.bash("mkdir db; echo 'drop table t;' | rev | rev > db/a.sql");
    chat.unseen("yes | head -c 8500000 > db/dump.sql");
    has(&chat.told(), "db/dump.sql was changed and not checked");

    // A restart loses the snapshot, but neither the open violation nor its mending.
    let verdict = chat.judge("bash", json!({ "command": "make" }));
    chat.follow(&verdict, |chat| chat.sidecar = chat.scratch.serve());
    has(&chat.told(), "What a call changed was not checked");
    chat.restart();
    has(&chat.stop(0), "drop table t;");
    chat.as_user("rm db/a.sql");
    chat.restart();
    assert_eq!((chat.stop(1), chat.stored), (String::new(), json!("")));
}

#[test]
fn a_recording_of_guards_replays_without_the_project() {
    let mut chat = Chat::without_git(&[SQL_RULE]);
    let recording = chat.scratch.path("recording.jsonl");
    chat.sidecar = crate::support::Sidecar::start(chat.scratch.command().arg("serve").arg("--record").arg(&recording));
    chat.judge("mcp__db__login", json!({ "password": "SWORDFISH" }));
    chat.write("db/a.sql", "DROP TABLE t;");
    chat.unseen(DROP);
    chat.stop(0);
    chat.as_user("rm -r db .claude");
    chat.scratch
        .run(&["replay", recording.to_str().unwrap()])
        .expect(0, &["Calls replayed: 6. Answers that differ: 0."]);

    let text = std::fs::read_to_string(&recording).unwrap();
    assert!(!text.contains("SWORDFISH"));
    chat.scratch.write("recording.jsonl", text.replace(r#""content":"DROP TABLE t;""#, r#""content":"SELECT 1;""#));
    chat.scratch.run(&["replay", recording.to_str().unwrap()]).expect(1, &["the answer to gate/before differs"]);
}

#[test]
fn a_backup_that_sed_makes_is_the_agents_to_delete() {
    let rule = (".dsh/rules/sql.md", "---\nfiles: [db/**]\nforbid: DROP\n---\nNo.\n");
    for edit in ["sed -i.bak s/1/2/ db/a.sql", "perl -pi.bak -e s/1/2/ db/a.sql"] {
        let mut chat = Chat::new(&[rule, ("db/a.sql", "BEGIN;\nDROP TABLE t;\nSELECT 1;\n")]);
        for script in [edit, "rm db/a.sql.bak"] {
            assert_eq!(chat.bash(script)["ruling"]["kind"], "go", "{script}");
        }
        assert_eq!((chat.step(), chat.stop(0), chat.told()), Default::default());
    }
}

#[test]
fn check_knows_an_old_violation_that_was_both_wrapped_and_moved() {
    let rule = (".dsh/rules/env.md", "---\nforbid: 'process\\.env'\n---\nUse the config.\n");
    for (old, new, code) in [
        ("f(process.env.A ?? B)", "f(\n  process.env.A ??\n    B,\n);", 0),
        ("f(process.env.A, 'x')", "f(\n  process.env.A,\n  \"x\",\n);", 0),
        ("process.env.A.split('/')", "process.env.A\n  .split(\"/\");", 0),
        ("x = process.env.A ? b : c", "x = process.env.A\n  ? b\n  : c;", 0),
        ("f(process.env.A ?? B)", "process.env.A = 'x';", 1),
    ] {
        let chat = Chat::new(&[rule, ("a.js", &format!("{old}\n"))]);
        chat.as_user("rm a.js");
        chat.scratch.write("project/b.js", format!("{new}\n"));
        assert_eq!(chat.scratch.run(&["check", "--since", "HEAD"]).code, code, "{new}");
    }
}
