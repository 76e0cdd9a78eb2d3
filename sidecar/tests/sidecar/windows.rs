//! What only Windows has: drive letters, several spellings of one file, `.cmd` programs, and files that are in use.

use crate::{
    commit_support::wait_until,
    guard::chat::{Chat as GuardedChat, LOCK_RULE, SQL_RULE, has},
    inject::chat::{Chat, NOTHING, bodies, entry},
    support::{Scratch, Sidecar},
    system::{self, slashed},
};
use dsh_sidecar::files::edit::Edit;
use serde_json::{Value, json};
use std::{
    fs,
    io::{BufRead, BufReader},
    os::windows::fs::OpenOptionsExt,
    path::Path,
    process::{Command, Stdio},
};

/// Other ways to write the project's file `folder/name`.
fn spellings(scratch: &Scratch, folder: &str, name: &str) -> Vec<String> {
    let whole = scratch.path(format!("project/{folder}/{name}")).display().to_string();
    vec![
        format!(r"{folder}\{name}"),
        format!(r".\{folder}/{name}"),
        format!("{folder}/{name}").to_uppercase(),
        format!(r"{folder}.\{name}. "),
        format!(r"{folder}\{name}::$DATA"),
        format!(r"\\?\{whole}"),
        format!(r"\\.\{whole}"),
        whole[2..].to_owned(),
        whole.to_lowercase(),
        whole.to_uppercase(),
        slashed(&whole),
    ]
}

fn refuses(chat: &mut GuardedChat, tool: &str, arguments: Value) -> bool {
    chat.judge(tool, arguments)["refusal"].is_string()
}

#[test]
fn no_spelling_of_a_path_gets_past_a_rules_guard() {
    let mut chat = GuardedChat::new(&[LOCK_RULE, SQL_RULE, ("vendor/a.js", "a\n")]);
    // An existing file, a new one, and a new one in a new folder.
    for (folder, name) in [("vendor", "a.js"), ("vendor", "new.js"), ("db", "new.sql")] {
        for path in spellings(&chat.scratch, folder, name) {
            assert!(refuses(&mut chat, "write", json!({ "file_path": path, "content": "DROP TABLE t;" })), "{path}");
            let script = format!("Set-Content -Path '{path}' -Value 'DROP TABLE t;'");
            assert!(folder == "db" || refuses(&mut chat, "pwsh", json!({ "command": script })), "{script}");
        }
    }
    assert!(!refuses(&mut chat, "write", json!({ "file_path": r"vendors\a.js", "content": "" })));
    has(&chat.write(r".DSH\Rules\VENDOR.md", "")["question"].to_string(), "vendor.md");
}

#[test]
fn no_spelling_of_a_path_or_a_pattern_gets_past_a_permission_rule() {
    for folder in ["private", r".\PRIVATE", r"\private", r"{root}\private", "//{drive}/private", "//**/private"] {
        let mut chat = GuardedChat::without_git(&[("Private/pay.txt", "1"), (".git/HEAD", "")]);
        let root = chat.scratch.path("project").display().to_string();
        // Claude Code spells `C:\work` as `//c/work`.
        let with_drive_as_folder = slashed(&root).to_lowercase().replacen(':', "", 1);
        let folder = folder.replace("{root}", &root).replace("{drive}", &with_drive_as_folder);
        let settings = json!({ "permissions": { "deny": [format!("Read({folder}/**)")] } });
        chat.scratch.write("project/.claude/settings.json", settings.to_string());
        chat.scratch.run(&["project", "use"]).expect(0, &[]);
        chat.step();
        for path in spellings(&chat.scratch, "Private", "pay.txt") {
            assert!(refuses(&mut chat, "read", json!({ "file_path": path })), "{path} under {folder}");
        }
        assert!(!refuses(&mut chat, "read", json!({ "file_path": "public.txt" })), "{folder}");
    }
}

#[test]
fn a_forbidden_command_is_known_in_any_case_and_with_any_ending() {
    let mut chat = GuardedChat::new(&[(".dsh/rules/npm.md", "---\nforbidCommands: '^npm publish'\n---\nNo.\n")]);
    for script in ["npm.cmd publish", "NPM publish", r"C:\node\Npm.CMD publish", r#"CMD.exe /C "npm publish""#] {
        assert!(refuses(&mut chat, "pwsh", json!({ "command": script })), "{script}");
    }
    assert!(!refuses(&mut chat, "pwsh", json!({ "command": "npm.cmd test" })));
}

#[test]
fn every_spelling_of_a_path_or_a_glob_fires_a_rule() {
    let mut chat = Chat::with_project_rules();
    chat.write("src/api/a.ts", "");
    let whole = chat.disk.path("project/src/api").display().to_string();
    for glob in ["src/api/", r"src\api\*.TS", "A.ts", &format!(r"{whole}\**"), &slashed(whole.to_lowercase())] {
        chat.write(".claude/rules/api.md", format!("---\npaths: ['{glob}']\n---\nRule."));
        for path in spellings(&chat.disk, "src/api", "a.ts") {
            chat.compact();
            assert_eq!(bodies(&chat.touch(&path)), ["Rule."], "{path} under {glob}");
        }
    }
}

#[test]
fn a_tilde_may_have_a_backslash() {
    let mut chat =
        Chat::listing([json!({ "path": r"~\a.md", "mode": "whenNeeded", "when": { "files": [r"~\notes\*"] } })]);
    chat.disk.write("home/a.md", "Mine.");
    assert_eq!(bodies(&chat.touch("notes/x")), NOTHING);
    let in_home = chat.disk.path("home/notes/x").display().to_string();
    assert_eq!(bodies(&chat.touch(&in_home)), ["Mine."]);
}

/// What the model gets when `a.md` imports `path`.
fn importing(chat: &mut Chat, path: &str) -> String {
    chat.write("a.md", format!("See @{path}"));
    chat.system()
}

#[test]
fn the_boundary_and_secrets_hold_in_every_spelling() {
    let mut chat = Chat::listing([json!({ "path": "a.md", "mode": "system", "imports": true })]);
    let outside = chat.disk.write("outside/b.md", "PRIVATE").display().to_string();
    for path in [".git/b.md", ".ssh/b.md", "docs/b.md"] {
        chat.write(path, if path == "docs/b.md" { "SHARED" } else { "PRIVATE" });
    }
    let inside = chat.disk.path("project/docs/b.md").display().to_string();
    for path in [r"DOCS\b.md", &inside.to_lowercase(), &inside.replace("project", "PROJECT")] {
        has(&importing(&mut chat, path), "SHARED");
    }
    for path in [r"..\outside\b.md", &outside, &outside[2..], r".GIT\b.md", r".git.\b.md", r".ssh.\b.md"] {
        let block = importing(&mut chat, path);
        assert!(!block.contains("PRIVATE"), "{block}");
        assert!(chat.reason(1).contains("leads to"), "{path}: {:?}", chat.rows());
    }
}

#[test]
fn a_short_name_is_judged_as_the_long_one() {
    let mut chat = GuardedChat::new(&[
        (".dsh/rules/lock.md", "---\nfiles: [generated_code/**]\nreadOnly: true\n---\nLeave it.\n"),
        ("generated_code/a.js", ""),
    ]);
    let mut cmd = Command::new("cmd");
    cmd.args(["/c", "for", "%f", "in", "(generated_code)", "do", "@echo", "%~sf"]);
    let short = String::from_utf8(cmd.current_dir(chat.scratch.path("project")).output().unwrap().stdout).unwrap();
    // On a volume that makes no short names, this is the long one.
    let path = format!(r"{}\a.js", short.trim());
    assert!(refuses(&mut chat, "write", json!({ "file_path": path, "content": "x" })), "{path}");
}

#[test]
fn a_recording_knows_the_spellings_that_the_disk_gave() {
    let mut chat = Chat::listing([entry("DOCS/A.MD", "whenNeeded"), entry("docs/a.md", "whenNeeded")]);
    chat.write("docs/a.md", "Once.");
    chat.sidecar = Sidecar::start(chat.disk.command().args(["serve", "--record", "../calls.jsonl"]));
    assert_eq!(bodies(&chat.say("hello")), ["Once."]);
    chat.remove("docs/a.md");
    assert!(fs::read_to_string(chat.disk.path("calls.jsonl")).unwrap().contains("storedNames"));
    chat.disk.run(&["replay", "../calls.jsonl"]).expect(0, &["Answers that differ: 0."]);
}

#[test]
fn an_edit_waits_for_a_program_that_has_the_file_open() {
    const SHARE_READING_ONLY: u32 = 1;
    let scratch = Scratch::new();
    let path = scratch.write("a/file", "old");
    let open = || fs::File::options().read(true).share_mode(SHARE_READING_ONLY).open(&path).unwrap();
    let edit = || Edit::default().apply(&path, |_| Ok("new".into()));

    let scanner = open();
    assert!(edit().is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(scratch.path("a")).unwrap().count(), 1);

    std::thread::scope(|scope| {
        let editing = scope.spawn(edit);
        wait_until(|| fs::read(scratch.path("a/.dsh-sidecar.tmp")).is_ok_and(|draft| draft == b"new"));
        drop(scanner);
        editing.join().unwrap().unwrap();
    });
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
}

#[test]
fn an_inserts_argument_reaches_powershell_as_a_variable() {
    let scratch = Scratch::new();
    scratch.write("home/.dsh/commands/x.md", crate::commands_syntax::claude(r#"!`echo "<$ARGUMENTS>"`"#));
    let params = json!({ "scope": "personal", "name": "x", "input": "$(rm a); `b" });
    let run = scratch.serve().call("commands/expand", params)["run"].take();
    let (name, _) = run["env"].as_object().unwrap().iter().find(|(_, value)| *value == "$(rm a); `b").unwrap();
    assert_eq!(run["command"], format!(r#"echo "<${{env:{name}}}>""#));
}

/// With `tool` on PATH as npm installs it: a shell script, and a `.cmd` file beside it.
fn with_tool(batch: &str) -> (Scratch, Command) {
    let scratch = Scratch::new();
    scratch.write("my tools/tool", "#!/bin/sh\nexit 9\n");
    scratch.write("my tools/tool.cmd", format!("@echo off\r\n{batch}\r\n"));
    let mut command = scratch.command();
    command.env("PATH", scratch.path("my tools"));
    (scratch, command)
}

fn start_hook(scratch: &Scratch, command: &mut Command) -> Sidecar {
    let hooks = json!({ "hooks": { "Stop": [{ "hooks": [{ "command": "tool", "args": ["a b"] }] }] } });
    scratch.write("home/.dsh/hooks.json", hooks.to_string());
    let session = json!({ "id": "s", "cwd": scratch.path("project"), "projectDir": scratch.path("project") });
    let params = json!({ "occasion": { "event": "Stop", "continuations": 0, "lastMessage": "" }, "session": session });
    let mut sidecar = Sidecar::start(command.arg("serve"));
    let plan = sidecar.call("hooks/plan", params);
    crate::hooks::start_job(&mut sidecar, 1, &plan["jobs"][0]);
    sidecar
}

fn start_server(scratch: &Scratch, command: &mut Command) -> std::process::Child {
    let job = json!({ "command": "tool", "args": ["a b"], "env": {}, "cwd": "", "report": scratch.path("end"), "progress": scratch.path("progress") });
    command.args(["mcp-run", "s"]).env("DSH_MCP_RUN", job.to_string());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_cmd_program_is_found_for_a_hook_and_a_server() {
    let (scratch, mut command) = with_tool("echo got %1");
    let mut sidecar = start_hook(&scratch, &mut command);
    assert_eq!(sidecar.receive()["result"]["stdout"].as_str().unwrap().trim(), r#"got "a b""#);

    let (scratch, mut command) = with_tool("echo got %1");
    let mut server = start_server(&scratch, &mut command);
    let mut line = String::new();
    BufReader::new(server.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line.trim(), r#"got "a b""#);
    server.wait().unwrap();
}

/// A tool whose own child runs for ten minutes, and keeps the file `project/held` open meanwhile.
fn with_lasting_tool() -> (Scratch, Command) {
    with_tool(&format!(r#""{}" -c "touch started; sleep 600" > held"#, system::bash().display()))
}

/// Waits for the tool's child to run, calls `end`, and waits for the child to be gone.
fn assert_ends_the_tree(project: &Path, end: impl FnOnce()) {
    let is_held = || fs::File::options().read(true).share_mode(0).open(project.join("held")).is_err();
    wait_until(|| project.join("started").exists());
    assert!(is_held());
    end();
    wait_until(|| !is_held());
}

#[test]
fn the_tree_below_a_cmd_program_ends_with_a_killed_sidecar() {
    let (scratch, mut command) = with_lasting_tool();
    let sidecar = start_hook(&scratch, &mut command);
    assert_ends_the_tree(&scratch.path("project"), || drop(sidecar));

    for is_killed in [true, false] {
        let (scratch, mut command) = with_lasting_tool();
        let mut server = start_server(&scratch, &mut command);
        let end = || if is_killed { server.kill().unwrap() } else { drop(server.stdin.take()) };
        assert_ends_the_tree(&scratch.path("project"), end);
        server.wait().unwrap();
    }
}
