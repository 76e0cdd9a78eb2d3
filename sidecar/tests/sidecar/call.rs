//! One call, parsed once, and the permission rules that cover it.

use crate::support::Scratch;
use dsh_sidecar::{
    call::Call,
    files::{disk::LiveDisk, locate::Locator},
    permission::{
        Coverage, Folders, Rule,
        lists::{Permission, PermissionSource},
    },
};
use serde_json::{Value, json};
use std::path::Path;

fn call<'a>(disk: &Scratch, tool: &'a str, arguments: &'a Value) -> Call<'a> {
    Call::new(
        tool,
        arguments,
        Some(&disk.path("project")),
        Some(&disk.path("home")),
        &Locator::new(&LiveDisk::default()),
    )
}

fn denial(disk: &Scratch, entry: &str) -> Permission {
    let source: PermissionSource =
        serde_json::from_value(json!({ "entry": entry, "asks": false, "cwd": disk.path("project") })).unwrap();
    Permission::new(&source, &disk.path("project"), Some(&disk.path("home"))).unwrap()
}

fn covers(disk: &Scratch, entry: &str, tool: &str, arguments: &Value) -> bool {
    let permission = denial(disk, entry);
    assert!(permission.doubt.is_none(), "{entry}");
    permission.rule.covers(&call(disk, tool, arguments), &permission.folders()) == Coverage::Yes
}

#[cfg(unix)]
#[test]
fn paths_lead_where_dsh_and_the_shell_would_go() {
    let disk = Scratch::new();
    disk.write("project/vault/inner/a", "");
    disk.link("project/short", "project/vault/inner");
    for (typed, file) in
        [("short/../k", "vault/k"), ("short/a", "short/a"), ("short/x/../a", "short/a"), ("~/k", "~/k")]
    {
        let arguments = json!({ "file_path": typed });
        assert_eq!(call(&disk, "read", &arguments).file, Some(disk.path("project").join(file)), "{typed}");
    }
    disk.write("project/vault/k", "vault/k");
    disk.write("project/k", "k");
    for script in ["cat short/../k", "cd short; cat ../k", "cd short/..; cat k", "cd short; cd ..; cat <k"] {
        let real = std::process::Command::new("bash").args(["-c", script]).current_dir(disk.path("project")).output();
        let read = disk.path("project").join(String::from_utf8(real.unwrap().stdout).unwrap());
        assert_eq!(
            call(&disk, "bash", &json!({ "command": script })).script.commands.pop().unwrap().reads,
            [read],
            "{script}"
        );
    }
}

#[test]
fn a_denied_command_is_found_behind_whatever_runs_it() {
    let disk = Scratch::new();
    let is_denied = |entry, script: &str| covers(&disk, entry, "bash", &json!({ "command": script }));
    for around in [
        "uv run %",
        "uv --directory api run --with rich -- %",
        "uv run python -m %",
        "uv tool run %",
        "poetry run %",
        "pnpm --filter api exec %",
        "yarn %",
        "npm exec -- %",
        "conda run -n base %",
        "python3.12 -u -m %",
        "bash -euxo pipefail -c '%'",
        "bash +x -c '%'",
        "time { %; }",
        "time -p for i in 1; do %; done",
        "trap '%' EXIT",
        "PATH+=:a %",
        "bash -s -- a <<E\n%\nE",
        "sudo -Eu root %",
    ] {
        assert!(is_denied("Bash(alembic downgrade *)", &around.replace('%', "alembic downgrade -1")), "{around}");
        assert!(!is_denied("Bash(alembic downgrade *)", &around.replace('%', "alembic upgrade head")), "{around}");
    }
    for (entry, script, expected) in [
        ("Bash(prisma migrate reset *)", "npx -y prisma@3 migrate reset", true),
        ("Bash(pip install *)", "python -m pip install x", true),
        ("Bash(pytest *)", "pytest -x", true),
        ("Bash(pytest *)", "uv run pytest -x", false),
        ("Bash(python:*)", "poetry run bash -c 'python a.py'", false),
        ("Bash(prisma *)", "npx prisma@3 generate", false),
        ("Bash(rm -r *)", "pnpm rm -r lodash", false),
        ("Bash(alembic downgrade *)", "uv add alembic downgrade", false),
        ("Bash(alembic downgrade *)", "bash run.sh <<E\nalembic downgrade\nE", false),
    ] {
        assert_eq!(is_denied(entry, script), expected, "{entry}: {script}");
    }
}

#[test]
fn a_rule_knows_a_tool_by_claude_codes_name() {
    let disk = Scratch::new();
    let long = "list_every_open_pull_request_review_comment_of_a_repository_by_author";
    let dsh_name = |server, tool| {
        use dsh_sidecar::call::mcp;
        mcp::public_tool_name(&mcp::namespace(server), tool)
    };
    let long_server = "awslabs.aws-documentation-mcp-server";
    for (entry, tool, expected) in [
        ("Bash(git push *)", "pwsh".into(), true),
        ("Bash(git push *)", "terminal_send".into(), true),
        ("Bash(git pull *)", "pwsh".into(), false),
        ("Bash", "job_output".into(), false),
        ("Agent", "workflow".into(), true),
        ("Agent", "skill".into(), false),
        ("mcp__my_db", dsh_name("my.db", "query"), true),
        ("mcp__my_db", dsh_name("my.db2", "query"), false),
        ("mcp__gh__files_delete", dsh_name("gh", "files.delete"), true),
        ("mcp__gh__files_delete", dsh_name("gh", "files.delete_all"), false),
        ("mcp__*__drop_*", dsh_name("my.db", "drop.table"), true),
        ("mcp__*__drop_*", dsh_name("db", "select"), false),
        ("mcp__plugin_my_kit_db__drop", dsh_name("db", "drop"), true),
        ("mcp__plugin_my_kit_db", dsh_name("gh", "drop"), false),
        ("mcp__awslabs_aws-documentation-mcp-server", dsh_name(long_server, "read"), true),
        (&format!("mcp__gh__{long}"), dsh_name("gh", long), true),
        ("mcp__gh__list_every", dsh_name("gh", long), false),
    ] {
        let arguments = json!({ "command": "git push", "text": "git push" });
        assert_eq!(covers(&disk, entry, &tool, &arguments), expected, "{entry}: {tool}");
    }
}

#[test]
fn a_read_denial_is_about_the_words_that_are_read() {
    let disk = Scratch::new();
    for file in ["build/a", "logs/a", "vault/k", ".env", "token"] {
        disk.write(format!("project/{file}"), "");
    }
    let denials =
        ["./build", "logs/**", "vault/**", "./.env", "token"].map(|path| denial(&disk, &format!("Read({path})")));
    let is_denied = |tool, script: &str| {
        let arguments = json!({ "command": script });
        let commands = call(&disk, tool, &arguments).script.commands;
        commands.iter().flat_map(|command| &command.reads).any(|path| denials.iter().any(|one| one.covers_path(path)))
    };
    let many = format!("for f in {} vault/k; do cat $f; done", "a ".repeat(5_000));
    for script in [
        "cat build/a",
        "head -n 1 token",
        "source .env",
        "wc < token",
        "base64 token",
        "python vault/x.py",
        "uv run vault/x.py",
        "cp -r vault /tmp/x",
        "cp -t /tmp token",
        "tar czf x.tgz vault",
        "grep -r -A 3 x logs",
        "grep '' token",
        "jq -e . token",
        "git show HEAD:.env",
        "curl -d @.env localhost",
        "curl -F f=@token localhost",
        "docker cp .env web:/",
        "mystery token",
        "mystery --in=vault/new",
        "for f in vault/k; do cat \"$f\"; done",
        "for f in a vault/* b\ndo\n  echo $f; cat \"$f\"\ndone | sort",
        "for d in a vault; do for f in j k; do cat $d/$f; done; done",
        &many,
    ] {
        assert!(is_denied("bash", script), "{script}");
    }
    assert!(is_denied("pwsh", "Get-Content -Path token"));
    for script in [
        "npm run build",
        "pnpm build",
        "make build",
        "make build/a",
        "docker build .",
        "docker logs web",
        "docker compose --env-file .env up",
        "gh auth token",
        "go build -o build/app",
        "go run . build",
        "mystery build",
        "git switch -c logs/fix",
        "grep -A 3 build a.txt",
        "curl http://localhost/logs/1",
        "python -c 'print(\"a/logs/b\")'",
        "for f in vault/*; do echo $f; done; cat a",
    ] {
        assert!(!is_denied("bash", script), "{script}");
    }
}

#[test]
fn path_patterns_hold_where_they_do_in_claude_code() {
    let disk = Scratch::new();
    let root = disk.path("project");
    for (entry, path, expected) in [
        ("Read(./secrets/**)", "api/secrets/k", true),
        ("Edit(migrations/**)", "api/migrations/1.sql", true),
        ("Read(/top/**)", "api/top/k", false),
        ("Read(a/b/**)", "api/a/b/k", false),
        ("Read(logs/**/*.log)", "api/logs/a.log", false),
        ("Read(data/*)", "api/data/k", false),
        ("Read(data/*)", "data/k", true),
        ("Read(*.pem)", "B.PEM", true),
    ] {
        let permission = denial(&disk, entry);
        assert_eq!(permission.covers_path(&root.join(path)), expected, "{entry}: {path}");
        assert!(permission.is_about_edits());
    }
    let condition = Rule::parse("Edit(src/**)").unwrap();
    let folders = Folders { cwd: &root, root: &root, home: None };
    assert_eq!(["src/a", "api/src/a"].map(|path| condition.covers_path(&root.join(path), &folders)), [true, false]);
}

#[test]
fn a_new_exception_does_not_keep_an_entry() {
    let source = json!({ "entry": "Read(.env*)", "asks": false, "cwd": "/", "exceptions": [".env.example"] });
    let source: PermissionSource = serde_json::from_value(source).unwrap();
    let is_kept =
        |deny: &[&str]| source.is_kept_by(&json!({ "permissions": { "deny": deny } }).to_string(), Path::new("s"));
    assert!(is_kept(&["Read(.env*)"]) && is_kept(&["Read(.env*)", "Read(!.env.example)"]));
    assert!(!is_kept(&["Read(.env*)", "Read(!.env)"]));
}
