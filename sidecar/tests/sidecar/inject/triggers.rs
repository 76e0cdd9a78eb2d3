use super::chat::{Chat, NOTHING, bodies};
use serde_json::{Value, json};

fn gated(when: Value) -> Chat {
    let chat = Chat::listing([json!({ "path": "rule.md", "mode": "system", "when": when })]);
    chat.write("rule.md", "rule");
    chat
}

fn fires(chat: &mut Chat, prompts: &[&str], calls: &[Value]) -> bool {
    let answer = chat.preview(prompts, calls);
    answer["messages"][0]["source"]["frame"] == "whenNeeded"
}

#[test]
fn keywords_are_whole_words_in_spaced_scripts() {
    let mut chat = gated(json!({ "keywords": ["Migration", "数据库", "テスト", "code review", "C++", "école"] }));
    let yes = [
        "a MIGRATION.",
        "(migration)",
        "修改数据库表",
        "写migration脚本",
        "単体テストを書く",
        "code\n review",
        "c++17",
        "ÉCOLE",
    ];
    let no = ["migrations", "emigration", "run_migration", "数据", "decode review", "abc++", "préécole"];
    for prompt in yes.into_iter().chain(no) {
        assert_eq!(fires(&mut chat, &[prompt], &[]), yes.contains(&prompt), "{prompt}");
    }
}

#[test]
fn a_path_in_a_prompt_fires() {
    let mut chat = gated(json!({ "files": ["src/**/*.py", "Makefile", "文档/**"] }));
    chat.write("Makefile", "all:");
    let absolute = format!("see {}", chat.disk.path("project/src/a.py").display());
    let yes = [
        "fix src/a.py.",
        "at `src/a.py:12:3`",
        "@src/a.py",
        "[a](src/a.py#L4)",
        "请修改src/a.py的第三行",
        "看看 文档/说明.md",
        "\"src/my file.py\"",
        "the Makefile, please",
        "./src/x/../a.py",
        &absolute,
    ];
    let no = ["fix a.py", "https://example.com/src/a.py", "../other/src/a.py", "src/a.pyc"];
    for prompt in yes.into_iter().chain(no) {
        assert_eq!(fires(&mut chat, &[prompt], &[]), yes.contains(&prompt), "{prompt}");
    }
    assert!(!fires(&mut gated(json!({ "files": ["**"] })), &["plain words, version 1.2"], &[]));
}

#[test]
fn a_path_in_a_shell_command_fires() {
    let mut chat = gated(json!({ "files": ["db/*.sql"] }));
    let yes = [
        "cat db/a.sql",
        "echo x>db/a.sql",
        "x 2>>'db/my file.sql'",
        "cd db && psql -f a.sql",
        "x --file=db/a.sql|y",
        "cat db/my\\ file.sql",
        "bash -c \"cat db/a.sql\"",
        "cat <<'E' >db/a.sql\nit's\nE",
        "cat <<E\nx\nE\nwc db/a.sql",
        "echo $(cat db/a.sql) 'open",
    ];
    let no = ["cat a.sql", "ls # db/a.sql", "cat <<E\ndb/a.sql\nE", "cd /tmp; cat db/a.sql"];
    for command in yes.into_iter().chain(no) {
        let call = json!({ "tool": "bash", "arguments": { "command": command } });
        assert_eq!(fires(&mut chat, &[], &[call]), yes.contains(&command), "{command}");
    }
    assert!(fires(
        &mut chat,
        &[],
        &[json!({ "tool": "bash", "arguments": { "command": "cat a.sql", "workdir": "db" } })]
    ));
}

#[test]
fn globs_are_read_as_people_write_them() {
    let cases: [(&[&str], &str, &str); 8] = [
        (&["*.py"], "a/b/c.py", "../outside.py"),
        (&["./src/*.py"], "src/a.py", "x/src/a.py"),
        (&["/src/*.py"], "src/a.py", "src/x/a.py"),
        (&["src/api/"], "src/api/x/a.py", "src/apis/a.py"),
        (&["src\\**\\*.ts"], "src/x/a.ts", "a.ts"),
        (&["app/[id]/*.tsx"], "app/[id]/page.tsx", "app/x/page.tsx"),
        (&["*.ts", "!*.test.ts"], "x/.hidden/a.ts", "x/a.test.ts"),
        (&["~/notes/**"], "../home/notes/a.md", "~/notes/a.md"),
    ];
    for (globs, yes, no) in cases {
        let mut chat = gated(json!({ "files": globs }));
        assert_eq!((bodies(&chat.touch(no)).len(), bodies(&chat.touch(yes)).len()), (0, 1), "{globs:?}");
    }
}

#[test]
fn an_entry_and_a_header_must_both_pass() {
    let listing = |when| {
        let chat = Chat::listing([json!({ "path": ".claude/rules", "mode": "system", "when": when })]);
        chat.write(".claude/rules/sql.md", "---\npaths: \"**/*.sql\"\n---\nsql");
        chat
    };
    let mut chat = listing(json!({ "keywords": ["migration"] }));
    assert_eq!(bodies(&chat.touch("a.sql")), NOTHING);
    assert_eq!(bodies(&chat.say("a migration")), NOTHING);
    assert_eq!(bodies(&chat.touch("a.sql")), ["sql"]);

    let mut chat = listing(json!({ "files": ["db/**"] }));
    assert!(chat.reason(0).contains("db/**") && chat.reason(0).contains(", and for a file matching **/*.sql"));
    assert_eq!(bodies(&chat.say("db/a.md and x/a.sql")), NOTHING);
    assert_eq!(bodies(&chat.touch("db/a.sql")), ["sql"]);
    assert_eq!(chat.system(), "", "a triggered file is never in the block");
}

#[test]
fn too_many_paths_in_one_prompt_are_told() {
    let mut chat = gated(json!({ "files": ["*.py"] }));
    let prompt: String = (0..1_001).map(|number| format!("f{number}.js ")).collect();
    let answer = chat.preview(&[&prompt], &[]);
    assert!(answer["notices"][0].as_str().unwrap().contains("first 1000 paths"));
}

#[test]
fn a_glob_is_called_idle_only_when_no_file_would_fire_it() {
    let files = ["a.py", "src/[id]/page.tsx", "src/deep/b.rs", "z/last.md"];
    let firing =
        ["**/a.py", "/src/**", "src/**/b.rs", "src/[id]/*.tsx", "src/{deep,x}/?.rs", "[]a].py", "z/", "*", "*.md"];
    let idle = ["**/deep/a.py", "src/*.rs", "{x,y}/last.md", "*.go"];
    for (glob, fires) in firing.map(|glob| (glob, true)).into_iter().chain(idle.map(|glob| (glob, false))) {
        let mut chat = Chat::listing([json!({ "path": "a.py", "mode": "whenNeeded", "when": { "files": [glob] } })]);
        files.iter().for_each(|file| chat.write(file, "text"));
        assert_eq!(!chat.warnings().contains("matches no file"), fires, "{glob}");
        assert_eq!(files.iter().any(|file| !chat.touch(file).is_empty()), fires, "{glob}");
    }
}

#[test]
fn a_rule_can_wait_until_its_guard_is_broken() {
    for (path, scope) in [
        (".claude/rules/sql.md", "paths: db/**\n"),
        (".cursor/rules/sql.mdc", "alwaysApply: true\n"),
        (".dsh/rules/sql.md", "description: SQL\n"),
    ] {
        let mut chat = Chat::with_project_rules();
        chat.write(path, format!("---\n{scope}forbid: DROP\nsend: whenBroken\n---\nNever drop."));
        assert_eq!([chat.say("hello"), chat.touch("db/a.sql")], ["", ""], "{path}");
        assert!(!chat.is_held("db/b.sql"));
        assert_eq!(chat.rows(), [format!("{path}: guard-unbroken")]);
        assert!(chat.reason(0).contains("only once the agent breaks its guard"));

        let rule = chat.explain()["files"][0]["path"].take();
        chat.push(json!({ "type": "ruleBroken", "rule": rule }));
        assert_eq!(bodies(&chat.step(&[], &[])), ["Never drop."]);
        assert_eq!(chat.say("go on"), "");
        chat.compact();
        assert_eq!(chat.touch("db/a.sql"), "");
        assert_eq!(bodies(&chat.say("see @sql")), ["Never drop."]);
    }
}

#[test]
fn send_needs_a_guard_and_a_known_word() {
    let mut chat = Chat::with_project_rules();
    for (header, problem) in [("send: whenBroken", "needs a guard"), ("send: later\nforbid: x", "one of whenBroken")] {
        chat.write(".dsh/rules/a.md", format!("---\n{header}\n---\nText."));
        assert_eq!(chat.rows(), [".dsh/rules/a.md: bad-header"]);
        assert!(chat.reason(0).contains("line 2") && chat.reason(0).contains(problem), "{}", chat.reason(0));
    }
}
