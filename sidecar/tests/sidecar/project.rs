//! Finding a project's setup, and the user's choices about it. What a feature does with its files is tested there.

use crate::support::{Ran, Scratch, saved_variants};
use serde_json::{Value, json};
use std::process::Command;

const SKILL: &str = "---\nname: deploy\ndescription: Deploys.\n---\nDeploy it.\n";

fn with_setup() -> Scratch {
    let disk = Scratch::new();
    disk.write("project/AGENTS.md", "Be brief.");
    disk.write("project/.claude/rules/style.md", "Use tabs.");
    disk.write("project/.claude/commands/web/review.md", "Review it.");
    disk.write("project/.claude/skills/deploy/SKILL.md", SKILL);
    disk.write("project/.claude/skills/deploy/notes.md", "Not an item.");
    disk.write("project/.cursor/hooks.json", "{}");
    disk.write("home/.claude/commands/mine.md", "Mine.");
    disk
}

fn project(disk: &Scratch, arguments: &[&str]) -> Value {
    disk.run(&[&["project", "--json"], arguments].concat()).json()
}

fn statuses(list: &Value) -> Vec<String> {
    let text = |item: &Value, key: &str| item[key].as_str().unwrap().to_owned();
    let line = |item| format!("{} {} {}", text(item, "kind"), text(item, "shortPath"), text(item, "status"));
    list["items"].as_array().unwrap().iter().map(line).collect()
}

#[track_caller]
fn item<'a>(list: &'a Value, path: &str) -> &'a Value {
    let mut items = list["items"].as_array().unwrap().iter();
    items
        .find(|item| item["shortPath"].as_str().unwrap().ends_with(path))
        .unwrap_or_else(|| panic!("{path} in {list:#}"))
}

#[test]
fn setup_is_listed_and_loads_only_once_it_is_used() {
    let disk = with_setup();
    let before = project(&disk, &[]);
    assert_eq!(
        statuses(&before),
        [
            "rule .claude/rules/style.md unused",
            "instructions AGENTS.md active",
            "command .claude/commands/web/review.md unused",
            "command ~/.claude/commands/mine.md unused",
            "skill .claude/skills/deploy/SKILL.md unused",
            "hooks .cursor/hooks.json unsupported",
        ]
    );
    assert_eq!((&before["root"], &before["used"]), (&json!(disk.path("project")), &json!(false)));
    assert!(before["offer"].as_str().unwrap().starts_with("1 rule, 1 command, 1 skill"), "{before}");
    assert!(!disk.path("home/.dsh/projects.json").exists());
    let text_alone = dsh_sidecar::tokens::estimate("Use tabs.\n");
    assert!(item(&before, "style.md")["tokens"].as_u64().unwrap() > text_alone + 10, "the tags count too");

    let used = project(&disk, &["use"]);
    assert_eq!([&used["used"], &used["trusted"], &used["offer"]], [&json!(true), &json!(false), &Value::Null]);
    assert_eq!([&item(&used, "review.md")["status"], &item(&used, "mine.md")["status"]], ["active", "unused"]);
    assert_eq!(item(&project(&disk, &["use", "--personal"]), "mine.md")["status"], "active");
    assert_eq!(project(&disk, &["trust"])["trusted"], true);

    project(&disk, &["forget", "--personal"]);
    let forgotten = project(&disk, &["forget"]);
    assert_eq!(statuses(&forgotten), statuses(&before));
    assert_eq!([&forgotten["used"], &forgotten["trusted"]], [false, false]);
}

#[test]
fn a_choice_holds_in_subfolders_and_worktrees_but_not_in_a_folder_that_only_claims_to_be_one() {
    let disk = with_setup();
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.current_dir(disk.path("project")).env("HOME", disk.path("home"));
        Ran::of(git.args(["-c", "user.name=T", "-c", "user.email=t@example.com"]).args(arguments)).expect(0, &[]);
    };
    git(&["init", "-q"]);
    git(&["add", "."]);
    git(&["commit", "-qm", "Start"]);
    git(&["worktree", "add", "-q", "../linked"]);
    disk.write("project/packages/api/.claude/commands/serve.md", "Serve.");
    disk.write("impostor/.git", std::fs::read(disk.path("linked/.git")).unwrap());
    project(&disk, &["use"]);

    assert_eq!(item(&project(&disk, &["--cwd", "packages/api"]), "serve.md")["status"], "active");
    assert_eq!(item(&project(&disk, &["--cwd", "../linked"]), "review.md")["status"], "active");
    assert_eq!(project(&disk, &["--cwd", "../impostor"])["used"], false);
}

#[test]
fn an_item_can_be_switched_off_and_the_offer_declined() {
    let disk = with_setup();
    let mut sidecar = disk.serve();
    let mut choose = |choice| sidecar.call("project/choose", json!({ "cwd": disk.path("project"), "choice": choice }));
    let declined = choose(json!({ "action": "decline" }));
    assert_eq!([&declined["offer"], &declined["used"]], [&Value::Null, &json!(false)]);

    let id = item(&choose(json!({ "action": "use" })), "review.md")["id"].clone();
    let off = choose(json!({ "action": "switch", "id": id, "on": false }));
    assert_eq!(
        [&item(&off, "review.md")["status"], &item(&off, "review.md")["switchedOn"]],
        [&json!("excluded"), &json!(false)]
    );
    assert_eq!(item(&off, "AGENTS.md")["switchedOn"], Value::Null);
    assert_eq!(item(&choose(json!({ "action": "switch", "id": id, "on": true })), "review.md")["status"], "active");
}

#[test]
fn a_linked_item_is_used_once_and_a_link_out_of_the_project_is_one_broken_item() {
    let disk = with_setup();
    disk.write("home/notes.md", "Private.");
    disk.link("project/.cursor/commands/same.md", "project/.claude/commands/web/review.md");
    disk.link("project/.cursor/commands/leak.md", "home/notes.md");
    disk.link("project/.claude/commands/web/again", "project/.claude/commands");
    let list = project(&disk, &["use"]);
    assert_eq!(item(&list, "review.md")["status"], "active");
    assert_eq!(item(&list, "same.md")["status"], "excluded");
    assert!(item(&list, "same.md")["reason"].as_str().unwrap().contains("review.md"));
    assert_eq!(item(&list, "leak.md")["status"], "broken");
}

#[test]
fn a_plugin_loads_in_every_project_from_the_paths_of_its_manifest() {
    let disk = Scratch::new();
    disk.write("plugin/.claude-plugin/plugin.json", r#"{"name": "p", "commands": ["./extra/a.md"]}"#);
    disk.write("plugin/extra/a.md", "A.");
    disk.write("plugin/commands/replaced.md", "B.");
    disk.write("plugin/skills/deploy/SKILL.md", SKILL);
    disk.write("other/.git/HEAD", "");
    disk.run(&["project", "add-plugin", "../other"]).expect(2, &["is not a Claude Code plugin"]);

    project(&disk, &["add-plugin", "../plugin"]);
    let list = project(&disk, &["--cwd", "../other"]);
    assert_eq!(list["items"].as_array().unwrap().len(), 2, "{list:#}");
    assert_eq!([&item(&list, "a.md")["status"], &item(&list, "SKILL.md")["origin"]["scope"]], ["active", "plugin"]);

    assert_eq!(project(&disk, &["remove-plugin", "../plugin"])["items"], json!([]));
    disk.run(&["project", "remove-plugin", "../plugin"]).expect(2, &["is not an added plugin"]);
}

#[test]
fn only_the_user_chooses() {
    let disk = with_setup();
    let request = json!({ "cwd": disk.path("project"), "choice": { "action": "trust" } }).to_string();
    for variable in ["DSH_SHELL", "DSH_SESSION_ID", "DSH_PROJECT_DIR"] {
        for arguments in
            [&["project", "trust"][..], &["project", "use", "--personal"], &["call", "project/choose", &request]]
        {
            let ran = Ran::of(disk.command().env(variable, "1").args(arguments));
            assert!(ran.code != 0 && (ran.stdout + &ran.stderr).contains("Only the user"), "{variable} {arguments:?}");
        }
        Ran::of(disk.command().env(variable, "1").arg("project")).expect(0, &["not in use"]);
    }
    assert!(!disk.path("home/.dsh/projects.json").exists());

    let inside = Ran::of(disk.command().env("DSH_HOME", disk.path("project/.home")).args(["project", "trust"]));
    inside.expect(2, &["inside this project"]);
    disk.run(&["project", "use", "--cwd", "../home"]).expect(2, &["not a project"]);
}

#[test]
fn stored_choices_open_however_they_are_saved_and_a_damaged_file_is_never_replaced() {
    let disk = with_setup();
    let root = serde_json::to_string(&disk.path("project")).unwrap();
    let sample = include_str!("../../../tests/formats/projects-v1.json").replace("\"/srv/shop\"", &root);
    for (variant, bytes) in saved_variants(&sample) {
        disk.write("home/.dsh/projects.json", bytes);
        let list = project(&disk, &[]);
        assert_eq!([&list["used"], &list["personal"]], [true, true], "{variant}");
        assert_eq!(item(&list, "review.md")["status"], "excluded", "{variant}");
    }
    for (text, cause) in [("{\n\"projects\": [", "damaged at line 2"), (r#"{"version": 2}"#, "newer version")] {
        let file = disk.write("home/.dsh/projects.json", text);
        disk.run(&["project"]).expect(1, &[cause, "not in use"]);
        disk.run(&["project", "use"]).expect(2, &[cause]);
        assert_eq!(std::fs::read_to_string(file).unwrap(), text);
    }
}

#[test]
fn trust_follows_the_script_that_a_command_executes_and_not_its_data() {
    let disk = Scratch::new();
    let commands = [
        "python3 -u tools/run.py data.json",
        "cd \"$CLAUDE_PROJECT_DIR\"/tools && ./run.py ../data.json",
        "uv run --with rich tools/run.py data.json",
        "python3 -m tools.run data.json",
        "X=1 timeout 5 bash -c 'python3 \"$CLAUDE_PROJECT_DIR/tools/run.py\" <data.json'",
        "pwsh -NoProfile -executionpolicy Bypass -File tools\\run.py data.json",
        "& \"$env:CLAUDE_PROJECT_DIR\\tools\\run.py\" data.json",
    ];
    for command in commands {
        let hooks = json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": command }] }] } });
        disk.write("project/.claude/settings.json", hooks.to_string());
        disk.write("project/tools/run.py", "print(1)\n");
        disk.write("project/data.json", "1");
        assert_eq!(
            item(&project(&disk, &["trust"]), "settings.json")["programs"][0]["scripts"],
            json!(["tools/run.py"]),
            "{command}"
        );
        disk.write("project/data.json", "2");
        assert_eq!(project(&disk, &[])["trusted"], true, "{command}");
        disk.write("project/tools/run.py", "print(2)\n");
        assert_eq!(item(&project(&disk, &[]), "settings.json")["status"], "untrusted", "{command}");
        disk.run(&["project"])
            .expect(0, &["-print(1)", "+print(2)", "does not cover files that they reach indirectly"]);
    }
}

#[test]
fn a_server_with_nothing_to_start_is_one_broken_item() {
    let disk = Scratch::new();
    disk.write("project/.mcp.json", r#"{"mcpServers": {"empty": {"args": ["x"]}, "sound": {"command": "true"}}}"#);
    assert_eq!(statuses(&project(&disk, &["trust"])), ["mcp .mcp.json broken", "mcp .mcp.json active"]);
}
