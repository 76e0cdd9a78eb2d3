use super::*;
use crate::support::saved_variants;
#[cfg(unix)]
use crate::system;
use dsh_sidecar::{
    files::json,
    other_agents::{Agent, install},
};
use std::fs;

const FILES: [&str; 4] =
    [".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json", ".github/hooks/dsh-sidecar.json"];

fn names_in(scratch: &Scratch, folder: &str) -> Vec<String> {
    let names = fs::read_dir(scratch.path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names = Vec::from_iter(names.map(|name| name.into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn install_says_what_is_left_to_do_and_remove_takes_what_it_made() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("project/.github")).unwrap();
    scratch.write("project/sub/.gitkeep", "");
    scratch.write("project/.gitignore", ".gemini\n");
    let contents = || FILES.map(|file| fs::read(scratch.path(format!("project/{file}"))).unwrap());
    let told = ["added to .codex/hooks.json", "under /hooks", "git ignores this file", "Commit these files"];
    scratch.run(&["hook", "install", "--cwd", "sub"]).expect(0, &told);
    let first = contents();
    scratch.run(&["hook", "install"]).expect(0, &["already in .claude/settings.json"]);
    assert_eq!(contents(), first);
    assert_eq!(serde_json::from_slice::<Value>(&first[3]).unwrap()["version"], 1);
    scratch.run(&["hook", "remove", "codex"]).expect(0, &["removed from .codex/hooks.json"]);
    scratch.run(&["hook", "remove"]).expect(0, &["Codex: not installed", "removed from .claude"]);
    assert_eq!(names_in(&scratch, "project"), [".git", ".github", ".gitignore", "sub"]);
    assert!(names_in(&scratch, "project/.github").is_empty());
}

#[test]
fn any_file_keeps_its_content_and_gets_its_bytes_back() {
    let scratch = Scratch::new();
    let (agent, root) = (Agent::named("claude").unwrap(), scratch.path("project"));
    let own = r#"{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "lint" }] }"#;
    let texts = [
        "",
        "\n",
        "// nothing yet",
        "{}",
        "{}\n",
        "{ }\n",
        "{\n}\n",
        "{ // empty\n}\n",
        r#"{"model":"opus"}"#,
        r#"{"hooks":{}}"#,
        "{\n  \"hooks\": {\n    \"PreToolUse\": []\n  }\n}\n",
        "{\n  \"hooks\": {\n    \"PreToolUse\": [ /* none */ ]\n  }\n}\n",
        "// ours\n{\n\t\"a\": [1, 2], // why  \n\t\"é\": 1.50 /* b */\n\n\t// end\n}",
        "{\n    \"a\": 1, // why\n}\n",
        "{\r\n  \"mixed\": 1\n}\r\n",
        &format!("{{\n    \"hooks\": {{\n        \"Stop\": [{own}]\n    }},\n    \"z\": null\n}}\n"),
        &format!("{{ \"hooks\": {{ \"PreToolUse\": [{own} // mine\n] }} }}"),
    ];
    let saved = saved_variants(texts[12]).into_iter().map(|(_, bytes)| bytes);
    for bytes in texts.iter().map(|text| text.as_bytes().to_vec()).chain(saved) {
        let (path, shown) = (scratch.write("project/.claude/settings.json", &bytes), String::from_utf8_lossy(&bytes));
        let load = || Value::from(json::load(&path).unwrap().unwrap().object);
        let mut expected = load();
        assert!(install::install(agent, &root).unwrap() && !install::install(agent, &root).unwrap(), "{shown}");
        let mut list = expected["hooks"]["PreToolUse"].as_array().cloned().unwrap_or_default();
        list.push(load()["hooks"]["PreToolUse"][list.len()].take());
        assert!(list[list.len() - 1].to_string().contains("dsh-sidecar hook claude"), "{shown}");
        expected["hooks"]["PreToolUse"] = list.into();
        assert_eq!(load(), expected, "{shown}");
        assert!(install::remove(agent, &root).unwrap());
        assert_eq!(fs::read(&path).ok().as_ref(), Some(&bytes), "{shown}");
    }
    let path = scratch.write("project/.claude/settings.json", "{\r\n\t\"a\": 1 // why\r\n}\r\n");
    install::install(agent, &root).unwrap();
    let text = fs::read_to_string(path).unwrap();
    assert!(text.starts_with("{\r\n\t\"a\": 1, // why\r\n\t\"hooks\": {\r\n\t\t\"PreToolUse\": [\r\n"), "{text}");
}

#[test]
fn what_the_user_wrote_since_stays_and_a_bad_file_holds_up_no_other() {
    let scratch = Scratch::new();
    scratch.run(&["hook", "install", "claude"]).expect(0, &[]);
    let path = scratch.path("project/.claude/settings.json");
    let read = || serde_json::from_slice::<Value>(&fs::read(&path).unwrap()).unwrap();
    let mut settings = read();
    settings["hooks"]["PreToolUse"][0]["hooks"].as_array_mut().unwrap().push(json!({ "command": "lint" }));
    fs::write(&path, settings.to_string()).unwrap();
    scratch.run(&["hook", "remove"]).expect(0, &[]);
    assert_eq!(read(), json!({ "hooks": { "PreToolUse": [{ "hooks": [{ "command": "lint" }] }] } }));

    let own = json!({ "hooks": { "PreToolUse": [{ "hooks": [{ "command": "lint; dsh-sidecar hook claude" }] }] } });
    fs::write(&path, own.to_string()).unwrap();
    scratch.write("project/.claude/settings.local.json", r#"{ "disableAllHooks": true }"#);
    scratch.write("project/.codex/hooks.json", "{ \"hooks\": [] }");
    scratch.write("project/.gemini/settings.json", "{\n  \"a\" 1 }");
    let told = ["already in .claude", "switches the hook off", "must be an object", "line 2", "added to .github"];
    scratch.run(&["hook", "install"]).expect(2, &told);
    scratch.run(&["hook", "remove", "claude"]).expect(2, &["take it out by hand"]);
    assert_eq!(read(), own);

    let linked = Scratch::new();
    linked.write("home/.claude/settings.json", "{}");
    linked.link("project/.claude", "home/.claude");
    linked.run(&["hook", "install", "claude"]).expect(2, &["outside the project"]);
    linked.run(&["hook", "install", "--cwd", "../home"]).expect(2, &["not in a project"]);
    assert_eq!(fs::read(linked.path("home/.claude/settings.json")).unwrap(), b"{}");
}

#[cfg(unix)]
#[test]
fn the_installed_command_finds_the_program_or_warns_and_lets_the_call_run() {
    let project = guarded();
    let scratch = &project.scratch;
    scratch.run(&["hook", "install"]).expect(0, &[]);
    fs::create_dir(scratch.path("bin")).unwrap();
    // Some installations start PowerShell by a script.
    for program in ["git", "dirname"] {
        scratch.link(format!("bin/{program}"), which::which(program).unwrap());
    }
    // PowerShell is slow to start, and gets one agent's command.
    let shells = AGENTS.iter().map(|agent| (*agent, "/bin/sh".into()));
    let shells = Vec::from_iter(shells.chain(which::which("pwsh").map(|pwsh| ("gemini", pwsh))));
    let check = |is_found: bool| {
        for (agent, shell) in &shells {
            let settings = json::load(&project.root.join(Agent::named(agent).unwrap().file)).unwrap().unwrap().object;
            let entry = &settings["hooks"].as_object().unwrap().values().next().unwrap()[0];
            let line = entry["bash"].as_str().or(entry["hooks"][0]["command"].as_str()).unwrap();
            let mut command = Command::new(shell);
            system::isolate(&mut command, &scratch.path("home")).env("PATH", scratch.path("bin")).args(["-c", line]);
            command.env("CLAUDE_PROJECT_DIR", &project.root).env("POWERSHELL_TELEMETRY_OPTOUT", "1");
            command.current_dir(project.root.join(if matches!(*agent, "claude" | "codex") { "db" } else { "" }));
            let answer =
                pipe(&mut command, event(scratch, agent, spell(scratch, agent, Step::Shell("git push --force"))));
            if is_found {
                expect(&answer, "deny Never force", (agent, shell));
            } else {
                let text = answer.to_string();
                assert!(text.contains("missing or too old") && !text.contains("ecision"), "{text}");
            }
        }
    };
    let real = format!("exec {} \"$@\"", system::sidecar_line());
    check(false);
    system::write_program(&scratch.path("bin/dsh-sidecar"), "exit 2");
    check(false);
    let local = system::write_program(&scratch.path("project/node_modules/.bin/dsh-sidecar"), &real);
    check(true);
    fs::rename(local, scratch.path("bin/dsh-sidecar")).unwrap();
    check(true);
}
