//! Rules that fire on what the agent does: the paths in its commands, the commands themselves, and text.

use super::{
    chat::{NOTHING, bodies, read},
    session::{Session, shell, write},
};
use serde_json::json;

const DB_RULE: (&str, &str) = (".claude/rules/db.md", "---\npaths: [\"db/**\"]\n---\ndb");

fn with_db() -> Session {
    Session::new(&[DB_RULE, ("db/a.sql", "x"), ("web/a.js", "x")])
}

#[test]
fn a_path_fires_wherever_a_script_has_it() {
    let yes = [
        "(cd web && make); cat db/a.sql",
        "cd db 2>/dev/null && cat a.sql",
        "pushd web; popd; cat db/a.sql",
        "echo $((1<<2))\ncat db/a.sql",
        "git show HEAD~1:db/a.sql",
        "git -C db diff a.sql",
        "grep -rn x db",
        "sudo env X=1 bash -c 'cd db; wc -l a.sql'",
    ];
    let no = ["(cd db); cat a.sql", "grep -rn x web", "ls .", "git apply fix.patch"];
    let mut session = with_db();
    for script in yes.into_iter().chain(no) {
        session.compact();
        assert_eq!(bodies(&session.after(shell(script))) == ["db"], yes.contains(&script), "{script}");
    }
}

#[test]
fn a_terminal_and_a_file_link_fire_too() {
    let mut session = with_db();
    let typed = json!({ "tool": "terminal_send", "arguments": { "sessionId": "1", "text": "echo y > db/a.sql" } });
    assert!(session.would_hold(&typed));
    assert_eq!(bodies(&session.after(typed)), ["db"]);

    let project = session.disk.path("project").display().to_string();
    for link in [format!("file://{project}/db/a.sql"), format!("[a](file://localhost{project}/d%62/my%20a.sql#L3).")] {
        session.compact();
        assert_eq!(bodies(&session.step(&[&format!("see {link}")])), ["db"], "{link}");
    }
}

#[test]
fn a_folder_fires_the_globs_that_start_in_it() {
    let rule = |glob| format!("---\npaths: '{glob}'\n---\n{glob}");
    let (own, deeper, any) = (rule("src/**/*.ts"), rule("src/api/**"), rule("**/*.py"));
    let files = [(".claude/rules/a.md", &*own), (".claude/rules/b.md", &deeper), (".claude/rules/c.md", &any)];
    let mut session = Session::new(&[&files[..], &[("src/api/v1/a.txt", "")]].concat());
    assert_eq!(bodies(&session.after(shell("grep -r x src"))), ["src/**/*.ts"]);
    assert_eq!(bodies(&session.after(shell("ls src/api/v1"))), ["src/api/**"]);
}

#[test]
fn a_plain_shell_write_is_held_like_a_write() {
    let held = [
        "echo x > db/a.sql",
        "make | tee -a db/a.sql",
        "sed -i s/a/b/ db/*.sql",
        "cp web/a.js db",
        "mv db/a.sql web/",
        "cd db && rm a.sql",
        "rm -r db",
    ];
    let mut session = with_db();
    for script in held.into_iter().chain(["cat db/a.sql > web/b", "cp db/a.sql web", "sed s/a/b/ db/a.sql"]) {
        assert_eq!(session.would_hold(&shell(script)), held.contains(&script), "{script}");
    }
    let text = session.after_held(shell("cat > db/b.sql <<E\nx\nE"));
    assert_eq!(bodies(&text), ["db"]);
    assert!(text.contains("Held and not run: `cat > db/b.sql <<E …`") && !text.contains("Already"), "{text}");
    assert!(!session.would_hold(&shell(held[0])));
}

#[test]
fn the_rule_for_a_command_arrives_before_it_runs() {
    let mut session = Session::new(&[(".claude/rules/git.md", "---\ncommands: '^git commit'\n---\nSign off.")]);
    let held = ["git commit -m x", "make && (cd web; sudo git -C .. commit)", "bash -c 'X=1 /usr/bin/git commit'"];
    for script in held.into_iter().chain(["git status", "echo git commit", "cat <<E\ngit commit\nE"]) {
        assert_eq!(session.would_hold(&shell(script)), held.contains(&script), "{script}");
    }
    assert_eq!(bodies(&session.after_held(shell(held[0]))), ["Sign off."]);
    assert!(!session.would_hold(&shell(held[0])));
    assert_eq!(session.after(shell(held[0])), "");

    session.compact();
    assert_eq!(session.step(&[]), "");
    session.config["holdWrites"] = false.into();
    assert!(!session.would_hold(&shell(held[0])));
    assert_eq!(bodies(&session.after(shell(held[0]))), ["Sign off."]);
}

#[test]
fn contains_fires_on_a_file_that_is_read_and_before_such_text_is_written() {
    let uses = "x = 1\nimport pandas\n";
    let rule = (".claude/rules/pandas.md", "---\npaths: '**/*.py'\ncontains: '^import pandas'\n---\npandas");
    let large = "# filler\n".repeat(20_000) + uses;
    let mut session = Session::new(&[rule, ("a.py", uses), ("b.py", "x"), ("a.txt", uses), ("large.py", &large)]);
    for (call, fires) in [
        (read("a.py"), true),
        (read("large.py"), true),
        (shell("cat a.py"), true),
        (read("b.py"), false),
        (read("a.txt"), false),
        (shell("touch a.py"), false),
    ] {
        session.compact();
        assert_eq!(!session.after(call.clone()).is_empty(), fires, "{call}");
    }
    let edit = json!({ "tool": "edit", "arguments": { "file_path": "b.py", "old_string": "x", "new_string": uses } });
    assert!(session.would_hold(&edit) && session.would_hold(&shell("echo 'import pandas' >> c.py")));
    assert!(!session.would_hold(&write("c.py", "x")) && !session.would_hold(&write("c.txt", uses)));
    assert_eq!(bodies(&session.after_held(write("c.py", uses))), ["pandas"]);
}

#[test]
fn an_entry_can_wait_for_text_or_a_command_and_must_agree_with_the_header() {
    let mut session = Session::new(&[("any.md", "any"), DB_RULE]);
    session.config = json!({ "entries": [
        { "path": "any.md", "mode": "system", "when": { "contains": ["TODO"] } },
        { "path": ".claude/rules", "mode": "system", "when": { "commands": ["^psql"] } },
    ] });
    assert_eq!(bodies(&session.after_held(write("notes", "a TODO"))), ["any"]);
    assert_eq!(bodies(&session.after(shell("psql -l"))), NOTHING);
    assert_eq!(bodies(&session.after(shell("cat db/a.sql"))), NOTHING);
    assert_eq!(bodies(&session.after(shell("psql -f db/a.sql"))), ["db"]);
}

#[test]
fn many_paths_fire_what_each_would_fire_alone() {
    let globs = ["src/a/**", "**/*.go", "*.c", "**/{x,y}.rs", "docs/[id]/*", "~/notes/**", "src/b/**", "**/*.java"];
    let mut session = Session::new(&[]);
    for (number, glob) in globs.iter().enumerate() {
        session.disk.write(format!("project/.dsh/rules/{number}.md"), format!("---\npaths: ['{glob}']\n---\n{glob}"));
    }
    let named = "src/a/1.txt z/2.go 3.c z/y.rs 'docs/[id]/4' ~/notes/5 src/bb/6.txt 7.javas 8.txt 9.txt";
    assert_eq!(bodies(&session.after(shell(&format!("cat {named}")))), globs[..6]);
}

#[test]
fn a_nested_instruction_file_is_a_rule_for_its_subtree() {
    let mut session = Session::new(&[
        ("AGENTS.md", "root"),
        ("db/AGENTS.md", "db"),
        ("db/CLAUDE.md", "db\n"),
        ("db/old/AGENTS.md", "old"),
        ("copy/AGENTS.md", "root"),
        ("node_modules/x/AGENTS.md", "dependency"),
        ("build/AGENTS.md", "ignored"),
        (".gitignore", "build\n"),
    ]);
    assert_eq!(session.after(shell("cat a.txt copy/a.txt node_modules/x/a.js build/a.js")), "");
    assert_eq!(bodies(&session.after_held(write("db/new/a.sql", "x"))), ["db"]);
    assert!(!session.would_hold(&write("db/new/a.sql", "x")));

    let changed = session.disk.path("project/db/old/a.sql");
    session.push(json!({ "type": "filesChanged", "paths": [changed] }));
    let text = session.step(&[]);
    assert_eq!((bodies(&text), text.contains(": db/old/a.sql. ")), (vec!["old"], true), "{text}");

    session.compact();
    session.push(
        json!({ "type": "instructions", "position": 99, "changes": [{ "action": "set", "path": "db/AGENTS.md" }] }),
    );
    assert_eq!(bodies(&session.after(shell("cat db/old/a.sql"))), ["old"]);
}

#[test]
fn a_nested_instruction_file_obeys_the_boundary_and_exclude() {
    let mut session = Session::new(&[("web/AGENTS.md", "web")]);
    session.disk.write("home/notes.md", "private");
    session.disk.link("project/db/AGENTS.md", "home/notes.md");
    session.config["exclude"] = json!(["web/**"]);
    assert_eq!(session.after(shell("cat db/a.sql web/a.js")), "");
}
