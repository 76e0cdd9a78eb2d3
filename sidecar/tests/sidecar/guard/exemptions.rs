//! `except` and `changedBy`.

use super::{
    chat::{Chat, has, text},
    words::{check, guard},
};
use dsh_sidecar::guard::Revision;
use serde_json::json;

const ZOD: (&str, &str) = (".dsh/rules/zod.md", "---\nforbid: '\"zod\":'\nexcept: '\"3\\.22\\.4\"'\n---\nOne zod.\n");
const LOCK: (&str, &str) =
    (".dsh/rules/lock.md", "---\nfiles: [lock]\nreadOnly: true\nchangedBy: ['sh gen.sh', 'seq']\n---\nGenerate it.\n");

fn with_generator() -> Chat {
    Chat::new(&[LOCK, ("lock", "1\n"), ("gen.sh", "echo more >> lock")])
}

#[test]
fn except_lets_through_the_one_command_that_matches() {
    check(
        "forbidRun: git clean\nforbidCommands: '^git restore'\nexcept: ['^git clean.* -[a-z]*n', '^git restore --staged']",
        &["git clean -f", "git clean -n; git clean -f", "bash -c 'git clean -f; echo -n'", "git restore a"],
        &["git clean -fdn", "sudo git -C web clean -n", "git restore --staged a"],
    );
}

#[test]
fn except_lets_a_line_through_before_a_call_after_a_scan_and_in_check() {
    let mut chat = Chat::new(&[ZOD]);
    let findings = |chat: &Chat| chat.scratch.run(&["check", "--since", "HEAD"]);
    assert_eq!(text(&chat.write("a.json", "\"zod\": \"3.22.4\"\n")["refusal"]), "");
    has(&text(&chat.write("a.json", "\"zod\": \"4\"\n\"b\": \"3.22.4\"\n")["refusal"]), "a.json:1");
    assert_eq!(chat.unseen("cp a.json b.json"), "");
    findings(&chat).expect(0, &[]);
    has(&chat.unseen("sed -i s/22/23/ b.json"), "b.json:1");
    findings(&chat).expect(1, &["b.json:1"]);
}

#[test]
fn except_does_not_hide_a_waiver_from_the_user() {
    let mut chat = Chat::new(&[ZOD]);
    let content = "# \"3.22.4\" dsh-allow zod: why not\n\"zod\": \"4\"\n";
    has(&text(&chat.write("a.yml", content)["question"]), "waives the rule");
}

#[test]
fn a_new_exemption_weakens_a_rule() {
    for (old, new, revision) in [
        ("forbid: a", "forbid: a\nexcept: b", Revision::Weakened),
        ("forbid: a\nexcept: b", "forbid: a", Revision::Upheld),
        ("forbid: a\nexcept: b", "forbid: a\nexcept: c", Revision::Changed),
        ("forbid: a", "forbid: [a, b]\nexcept: bb", Revision::Changed),
        ("readOnly: true", "readOnly: true\nchangedBy: make", Revision::Weakened),
        ("forbidRun: a", "forbidRun: a\nexceptOutside: true", Revision::Weakened),
        ("forbidRun: [a, b]", "forbidRun: a", Revision::Weakened),
    ] {
        assert_eq!(guard(old).revision_by(Some(&guard(new))), revision, "{new}");
    }
}

#[test]
fn a_kept_guard_does_not_take_the_agents_new_except() {
    let mut chat = Chat::new(&[ZOD]);
    chat.answer = "no";
    chat.unseen("sed -i 's/^except.*/except: zod/' .dsh/rules/zod.md");
    has(&text(&chat.write("a.json", "\"zod\": \"4\"\n")["refusal"]), "a.json:1");
}

#[test]
fn an_exemption_without_its_key_is_a_bad_guard() {
    let mut chat = Chat::new(&[
        (".dsh/rules/a.md", "---\nfiles: [lock]\nchangedBy: make\n---\nA.\n"),
        (".dsh/rules/b.md", "---\nfiles: [b]\nreadOnly: true\nexcept: c\n---\nB.\n"),
        (".dsh/rules/c.md", "---\nforbidRun: make\nexcept: '('\n---\nC.\n"),
        (".dsh/rules/d.md", "---\nforbidRun: ninja\nexceptMatches: clean\n---\nD.\n"),
        (".dsh/rules/e.md", "---\nforbid: TODO\nexceptOutside: true\n---\nE.\n"),
    ]);
    chat.scratch.run(&["check"]).expect(1, &["a.md:3", "without `readOnly: true`", "b.md:4", "c.md:3"]);
    chat.scratch.run(&["check"]).expect(1, &["d.md:3", "`exceptMatches` is for", "e.md:3", "`exceptOutside` is for"]);
    has(&chat.question("echo > lock"), "`changedBy` protects nothing");
    has(&chat.refusal("make"), "c: C.");
    assert_eq!(chat.question("ls; echo > other"), "");
}

#[test]
fn a_generator_changes_its_file_unasked_and_check_passes() {
    let mut chat = with_generator();
    for script in [
        "sh gen.sh",
        "cd . && env A=1 sh gen.sh | tail -1",
        "seq 3 > lock",
        "timeout 9 seq 4 >> lock",
        "rm lock && sh gen.sh",
    ] {
        let before = chat.as_user("cat lock");
        assert_eq!(chat.bash(script)["ruling"], chat.judge("bash", json!({ "command": "ls" }))["ruling"], "{script}");
        assert_ne!(chat.as_user("cat lock"), before);
    }
    assert_eq!((chat.step(), chat.stop(0), chat.told(), chat.asked.len()), Default::default());
    chat.scratch.run(&["check", "--since", "HEAD"]).expect(0, &[]);
}

#[test]
fn a_hand_edit_is_refused_with_the_commands_and_another_program_asks() {
    let mut chat = with_generator();
    has(&text(&chat.write("lock", "2")["refusal"]), "lock: the file may be changed only by `sh gen.sh`, `seq`");
    for script in ["echo 2 >> lock", "sh gen.sh && sed -i s/1/2/ lock", "seq 3 > lock; rm lock", "seq 3 | tee lock"] {
        has(&chat.refusal(script), "may be changed only by");
    }
    chat.unseen("echo 2 >> lock");
    has(&chat.asked[0], "Keep them?\nlock: Generate it.");
    // Generating the file anew mends that.
    chat.bash("seq 5 > lock");
    chat.told();
    assert_eq!((chat.stop(0), chat.told()), Default::default());
}

#[test]
fn a_bare_runner_may_lock_anew_and_does_not_cover_a_program_that_names_the_file() {
    let rule = (".dsh/rules/uv.md", "---\nfiles: [uv.lock]\nreadOnly: true\nchangedBy: uv\n---\nLet uv.\n");
    let edit = "open('uv.lock', 'a').write('x')";
    let mut chat = Chat::new(&[rule, ("uv.lock", "1\n"), ("edit.py", edit), ("main.py", "print(1)")]);
    chat.answer = "yes";
    for (script, asks) in [
        ("uv run pytest", false),
        ("uv run python main.py && git commit uv.lock -m 'Update uv.lock'", false),
        ("uv run grep x uv.lock", false),
        ("uv lock && uv run python edit.py", false),
        ("rm uv.lock && uv run main.py", false),
        ("uv run python edit.py", true),
        ("uv run edit.py", true),
        ("uv run python main.py uv.lock", true),
        (&format!("uv run python - <<E\n{edit}\nE"), true),
        (&format!("cat > new.py <<E\n{edit}\nE\nuv run python new.py"), true),
    ] {
        let verdict = chat.judge("bash", json!({ "command": script }));
        assert_eq!(verdict["ruling"]["kind"], "go", "{script}");
        chat.follow(&verdict, |chat| drop(chat.as_user("echo more >> uv.lock")));
        assert_eq!(std::mem::take(&mut chat.asked).len(), usize::from(asks), "{script}");
    }
}

#[test]
fn a_generator_may_run_beside_another_call() {
    let mut chat = with_generator();
    let generator = chat.judge("bash", json!({ "command": "sh gen.sh" }));
    chat.follow(&generator, |chat| drop(chat.unseen("sh gen.sh")));
    assert_eq!((chat.stop(0), chat.told(), chat.asked.len()), Default::default());
}

#[test]
fn examples_test_the_new_keys() {
    let run = |keys: &str| {
        let chat = Chat::new(&[(".dsh/rules/a.md", &format!("---\nfiles: [lock]\n{keys}\n---\nA.\n")), ("lock", "")]);
        chat.scratch.run(&["check"])
    };
    for (keys, refused, allowed) in [
        ("forbidRun: git clean\nexcept: ' -n'", "git clean -f", "git clean -n"),
        ("forbid: zod\nexcept: zod 3", "zod 4", "zod 3"),
        ("forbid: key_\\w+\nexceptMatches: xx", "key_1 key_xx", "key_xx"),
        ("forbidRun: make\nexceptOutside: true", "cd a; make", "cd ..; make"),
        ("readOnly: true\nchangedBy: seq", "echo 1 > lock", "seq 1 > lock"),
        ("requires: notes/", "lock", "lock notes/a.md"),
    ] {
        run(&format!("{keys}\nrefuses: ['{refused}']\nallows: ['{allowed}']")).expect(0, &[]);
        run(&format!("{keys}\nrefuses: ['{allowed}']\nallows: ['{refused}']"))
            .expect(1, &["should be refused", "should be allowed"]);
    }
}

#[test]
fn a_generator_is_still_held_to_the_rules_other_keys() {
    let rule = LOCK.1.replace("readOnly", "forbid: more\nreadOnly");
    let mut chat = Chat::new(&[(LOCK.0, &rule), ("lock", "1\n"), ("gen.sh", "echo more >> lock")]);
    chat.bash("sh gen.sh");
    let told = chat.step();
    assert!(told.contains("lock:2") && !told.contains("only by") && chat.asked.is_empty(), "{told}");
    chat.scratch.run(&["check", "--since", "HEAD"]).expect(1, &["1 error", "forbidden-line"]);
}

#[test]
fn the_arguments_of_a_test_or_a_script_are_no_subcommand() {
    let mut chat = Chat::new(&[(".dsh/rules/a.md", "---\nforbidRun: ['npm|cargo|go add|get|deploy']\n---\n")]);
    for script in ["npm test -- -t add", "npm exec -- shadcn add x", "cargo run -- add milk", "go run . get key"] {
        assert_eq!(chat.refusal(script), "", "{script}");
    }
    for script in ["npm add test", "cargo +nightly add x", "npm run deploy"] {
        has(&chat.refusal(script), "Refused");
    }
}
