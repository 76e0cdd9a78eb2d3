//! Commands and agents in other tools' folders, in the personal ones and in plugins.

use crate::{
    commands::Rig,
    commands_syntax::claude,
    support::{Scratch, saved_variants},
};
use serde_json::{Value, json};

pub fn choose(scratch: &Scratch, choice: &[&str]) {
    scratch.run(&[&["project"], choice].concat()).expect(0, &[]);
}

/// One line for each item of a kind.
pub fn listed(scratch: &Scratch, kind: &str) -> String {
    let items = scratch.run(&["project", "--json"]).json()["items"].take();
    let line = |item: &Value| {
        let [path, status, reason] = ["path", "status", "reason"].map(|key| item[key].as_str().unwrap_or_default());
        scratch.shorten(format!("{path} {status} {reason}").trim_end(), "ROOT").replace("ROOT/", "") + "\n"
    };
    items.as_array().unwrap().iter().filter(|item| item["kind"] == kind).map(line).collect()
}

pub fn add_plugin(scratch: &Scratch) -> String {
    scratch.write("kit/.claude-plugin/plugin.json", r#"{ "name": "kit" }"#);
    let folder = scratch.path("kit").display().to_string();
    choose(scratch, &["add-plugin", &folder]);
    folder
}

pub fn call(scratch: &Scratch, method: &str, mut params: Value) -> Result<Value, Value> {
    params["location"] = json!({ "cwd": scratch.path("project") });
    scratch.serve().try_call(method, params)
}

#[test]
fn each_tools_commands_are_read_in_its_own_format_once_the_project_is_used() {
    let mut rig = Rig::new();
    for (file, text) in [
        (".dsh/commands/same.md", "Ours"),
        (".claude/commands/same.md", "Claude's"),
        (".claude/commands/compact.md", "Taken"),
        (".claude/commands/web/v1.2.md", "---\nmodel: opus\n---\nClaude $0"),
        (".claude/commands/中文.md", "Unnameable"),
        (".cursor/commands/tidy.md", "# Tidy up"),
        (".github/prompts/form.prompt.md", "---\nname: new-form\n---\n${input:name:Its name} in ${input:dir}"),
        (".clinerules/workflows/release.md", "Release"),
        (".gemini/commands/git/log.toml", "description = 'Log'\nprompt = '''\n$1 {{args}} @{src/a.txt}'''"),
        (".gemini/commands/bad.toml", "description = 'x'\nprompt = oops"),
    ] {
        rig.scratch.write(format!("project/{file}"), text);
    }
    assert_eq!(rig.menu_names(), ["same"]);
    let unused = rig.call("match", json!({ "text": "/tidy" })).unwrap();
    assert!(unused["kind"] == "text" && unused["note"].as_str().unwrap().contains("not in use"), "{unused}");

    choose(&rig.scratch, &["use"]);
    for (line, expected) in [
        ("/same", "Ours"),
        ("/web:v1.2 a", "Claude a"),
        ("/tidy", "# Tidy up"),
        ("/new-form Login src", "Login in src"),
        ("/new-form dir=lib", "${input:name:Its name} in lib"),
        ("/release", "Release"),
        ("/git:log a b", "$1 a b @{src/a.txt}\n\nContents of src/a.txt:\n```\n\n```"),
    ] {
        assert_eq!(rig.type_line(line).unwrap()["text"], expected);
    }
    let report = rig.call("report", json!({})).unwrap()["text"].take();
    let report = rig.scratch.shorten(report.as_str().unwrap(), "ROOT").replace("ROOT/", "");
    insta::assert_snapshot!(format!("{report}\n\n{}", listed(&rig.scratch, "command")));
}

#[test]
fn a_projects_inserts_wait_for_trust_and_lose_it_with_their_script() {
    let mut rig = Rig::new();
    rig.scratch.write("project/status.sh", "echo ran >>log; echo fine");
    rig.scratch.write("project/.claude/commands/status.md", "Status: !`bash status.sh`");
    rig.scratch.write("project/.gemini/commands/say.toml", "prompt = \"!{printf '[%s]' {{args}} | awk '{print}'}\"");
    rig.project("own.md", &claude("!`echo ran >>log`"));
    rig.personal("own.md", "Personal");
    choose(&rig.scratch, &["use"]);
    for line in ["/status", "/say", "/own"] {
        let refusal = rig.type_line(line).unwrap_err();
        assert!(refusal.starts_with("not-approved") && refusal.contains("not trusted"), "{refusal}");
    }
    assert!(!rig.scratch.path("project/log").exists());

    choose(&rig.scratch, &["trust"]);
    assert_eq!(rig.type_line("/say a; b").unwrap()["text"], "[a; b]");
    rig.scratch.write("project/.claude/commands/status.md", "Reworded: !`bash status.sh`");
    assert_eq!(rig.type_line("/status").unwrap()["text"], "Reworded: fine");
    rig.scratch.write("project/status.sh", "echo edited >>log");
    assert!(rig.type_line("/status").unwrap_err().contains("changed since you trusted it"));
    assert_eq!(std::fs::read_to_string(rig.scratch.path("project/log")).unwrap(), "ran\n");
}

#[test]
fn a_read_denial_covers_a_mentioned_file() {
    let mut rig = Rig::new();
    rig.scratch.write("project/.claude/settings.json", r#"{ "permissions": { "deny": ["Read(./hr/**)"] } }"#);
    rig.scratch.link("project/alias.md", rig.scratch.write("project/hr/pay.md", "PRIVATE"));
    rig.scratch.write("project/.claude/commands/show.md", "Show @$1");
    choose(&rig.scratch, &["use"]);
    for path in ["hr/pay.md", "alias.md"] {
        let prompt = rig.type_line(&format!("/show {path}")).unwrap();
        assert_eq!(prompt["text"], format!("Show @{path}"));
        assert!(prompt["note"].as_str().unwrap().contains("Read(./hr/**)"), "{prompt}");
    }
}

#[test]
fn personal_and_plugin_commands_come_after_the_projects() {
    let mut rig = Rig::new();
    for folder in ["project/.claude", "home/.claude", "kit"] {
        rig.scratch.write(format!("{folder}/commands/all.md"), folder);
    }
    rig.scratch.write("home/.claude/commands/mine.md", "!`echo mine`");
    let insert = if cfg!(windows) {
        r#"!`echo "${CLAUDE_PLUGIN_ROOT}" | tail -c 4`"#
    } else {
        "!`basename ${CLAUDE_PLUGIN_ROOT}`"
    };
    rig.scratch.write("kit/commands/kit.md", format!("{insert} @${{CLAUDE_PLUGIN_ROOT}}/guide.md"));
    rig.scratch.write("kit/guide.md", "GUIDE");
    let kit = add_plugin(&rig.scratch);
    let text = rig.type_line("/kit").unwrap()["text"].take();
    assert_eq!(text, format!("kit @{kit}/guide.md\n\nContents of {kit}/guide.md:\n```\nGUIDE\n```"));
    assert_eq!(rig.type_line("/all").unwrap()["text"], "kit");
    choose(&rig.scratch, &["use", "--personal"]);
    assert_eq!(rig.type_line("/all").unwrap()["text"], "home/.claude");
    assert_eq!(rig.type_line("/mine").unwrap()["text"], "mine");
    choose(&rig.scratch, &["use"]);
    assert_eq!(rig.type_line("/all").unwrap()["text"], "project/.claude");
    assert_eq!(rig.type_line("/kit:all").unwrap()["text"], "kit");
    assert_eq!(rig.type_line("/kit:kit").unwrap()["text"], text);
    assert!(rig.menu_names().contains(&"kit-all".to_owned()));
}

#[test]
fn an_agents_tools_are_translated_and_what_cannot_be_enforced_is_left_out() {
    let scratch = Scratch::new();
    choose(&scratch, &["use"]);
    let describe = |fields: &str| {
        scratch.write("project/.claude/agents/a.md", format!("---\nname: a\ndescription: A\n{fields}\n---\nBe A."));
        call(&scratch, "agents/describe", json!({ "name": "a" })).unwrap()["tools"].take()
    };
    for (fields, allowed) in [
        ("tools: Read, Grep", "grep read read_image send_message"),
        ("tools: Glob grep", "glob grep send_message"),
        ("tools:\n  - Write\n  - mcp__db\n  - mcp__web__get", "mcp__db__* mcp__web__get send_message write"),
        ("tools: [Glob, \"Bash(git add, git diff)\", Task, Nonsense]", "bash glob job_* pwsh send_message"),
        ("tools: Glob, WebSearch(x)", "glob send_message"),
        ("tools: []", "send_message"),
        ("disallowedTools: Write", "* send_message"),
        // A list that cannot be read makes the agent unusable; it never means every tool.
        ("tools: [Read", "send_message"),
        ("tools:\n  write: false", "send_message"),
    ] {
        assert_eq!(describe(fields)["allow"], json!(allowed.split(' ').collect::<Vec<_>>()), "{fields}");
    }
    let denied = describe("disallowedTools: Bash(rm *), Edit")["deny"].take();
    for tool in ["bash", "terminal_*", "edit", "str_replace_editor", "subagent", "run_code"] {
        assert!(denied.as_array().unwrap().contains(&json!(tool)), "{tool}");
    }
    assert_eq!(describe("model: inherit"), Value::Null);
    for mode in ["plan", "Plan", "'plan' # it only reads"] {
        let denied = describe(&format!("permissionMode: {mode}"))["deny"].take();
        assert!(denied.as_array().unwrap().contains(&json!("write")), "{mode}");
    }
}

#[test]
fn agents_are_offered_in_one_tool_however_their_files_were_saved() {
    let scratch = Scratch::new();
    let agent = |name: &str| {
        format!("---\nname: {name}\ndescription: Use when: reviewing\nmodel: opus\n---\nIn ${{CLAUDE_PLUGIN_ROOT}}\n")
    };
    let file = "project/.claude/agents/team/review.md";
    scratch.write(file, agent("Code Reviewer"));
    scratch.write("project/.claude/agents/README.md", "About these agents");
    scratch.write("project/.claude/agents/notes.md", "No header");
    scratch.write("kit/agents/review.md", agent("code-reviewer"));
    scratch.write("kit/agents/scout.md", agent("scout"));
    assert_eq!(call(&scratch, "agents/list", json!({})).unwrap()["tool"], Value::Null);

    choose(&scratch, &["use"]);
    let kit = add_plugin(&scratch);
    let offer = call(&scratch, "agents/list", json!({})).unwrap();
    for (variant, bytes) in saved_variants(&agent("Code Reviewer")) {
        scratch.write(file, bytes);
        assert_eq!(call(&scratch, "agents/list", json!({})).unwrap(), offer, "{variant}");
    }
    assert_eq!(call(&scratch, "agents/describe", json!({ "name": "scout" })).unwrap()["prompt"], format!("In {kit}"));
    insta::assert_snapshot!(format!("{}\n\n{}", offer["list"].as_str().unwrap(), listed(&scratch, "agent")));

    assert_eq!(call(&scratch, "agents/describe", json!({ "name": "kit:scout" })).unwrap()["name"], "scout");
    scratch.write(file, agent("another").replace("reviewing", "testing"));
    assert_eq!(call(&scratch, "agents/list", json!({})).unwrap()["tool"], offer["tool"]);
}

#[test]
fn an_agents_model_is_one_that_the_provider_has() {
    let scratch = Scratch::new();
    choose(&scratch, &["use"]);
    let deepseek = ["own", "deepseek-flash", "deepseek-v4-pro"];
    let claude = ["claude-opus-5", "claude-haiku-5", "claude-sonnet-5"];
    for (written, models, expected) in [
        ("haiku", deepseek, "deepseek-flash"),
        ("claude-opus-4-1", deepseek, "deepseek-v4-pro"),
        ("Sonnet # it is enough", deepseek, "own"),
        ("deepseek-v4-pro", deepseek, "deepseek-v4-pro"),
        ("sonnet", claude, "claude-sonnet-5"),
        ("inherit", deepseek, ""),
        ("gpt-5", deepseek, ""),
    ] {
        scratch.write("project/.claude/agents/a.md", format!("---\nname: a\ndescription: A\nmodel: {written}\n---\nA"));
        let described = call(&scratch, "agents/describe", json!({ "name": "a", "models": models })).unwrap();
        assert_eq!(described["model"].as_str().unwrap_or_default(), expected, "{written}");
        assert_eq!(described["notice"].is_string(), written == "gpt-5", "{written}");
    }
}

/// Each call that runs starts with `+`, and each that is refused with `-`.
fn check_limit(scratch: &Scratch, limit: &Value, calls: &[&str]) {
    let mut sidecar = scratch.serve();
    for line in calls {
        let (name, target) = line[1..].split_once(' ').unwrap();
        let input = json!({ if name == "bash" { "command" } else { "file_path" }: target });
        let (call, location) =
            (json!({ "id": "1", "name": name, "input": input }), json!({ "cwd": scratch.path("project") }));
        let answer = sidecar.try_call("gate/limit", json!({ "call": call, "limits": [limit], "location": location }));
        assert_eq!(answer.unwrap()["ruling"].is_null(), line.starts_with('+'), "{line}");
    }
}

#[test]
fn a_pattern_in_an_agents_tools_gives_those_calls_and_no_others() {
    let scratch = Scratch::new();
    choose(&scratch, &["use"]);
    let limit = |tools: &str| {
        scratch.write("project/.claude/agents/a.md", format!("---\nname: a\ndescription: A\ntools: {tools}\n---\nA"));
        call(&scratch, "agents/describe", json!({ "name": "a" })).unwrap()["limit"].take()
    };
    let calls = [
        "+bash git log",
        "+bash git log -3 --format='%h > %s' && git diff 2>&1",
        "+bash git log 2>/dev/null",
        "+bash uv run pytest",
        "+read src/a.ts",
        "+write docs/a.md",
        "-write src/a.ts",
        "-write docs/../src/a.ts",
        "-bash touch x",
        "-bash git logs",
        "-bash git log; touch x",
        "-bash git log | sh",
        "-bash git log $(touch x)",
        "-bash uv run pytest $(touch x)",
        "-bash uv run pytest; touch x",
        "-bash git log > x",
        "-bash { git log; } >> x",
        "-bash git log > $OUT",
        "-bash GIT_PAGER=x git log",
        "-bash PATH=bin; git log",
        "-bash git -c core.pager=x log",
        "-bash ./git log",
        "-bash sudo git log",
    ];
    check_limit(&scratch, &limit("Read, Write(docs/**), Bash(git log:*, git diff:*) Bash(uv run *)"), &calls);
    assert_eq!(limit("Bash(git log:*), Bash"), Value::Null);
}

#[test]
fn a_commands_disallowed_tools_refuse_those_calls_alone() {
    let mut rig = Rig::new();
    let header = "disallowed-tools: Write, Bash(git push *) Read(hr/**)";
    rig.scratch.write("project/.claude/commands/look.md", format!("---\n{header}\n---\nLook"));
    rig.scratch.write("project/.claude/commands/open.md", "---\ndisallowed-tools: [Write\n---\nLook");
    choose(&rig.scratch, &["use"]);
    let prompt = rig.type_line("/look").unwrap();
    let calls = [
        "-write a.md",
        "-bash git status && git -C . push",
        "-read hr/pay.md",
        "-bash cat hr/pay.md",
        "+edit a.md",
        "+bash git status",
        "+read a.md",
    ];
    check_limit(&rig.scratch, &prompt["effect"]["limit"], &calls);
    assert_eq!(prompt["note"], Value::Null);
    assert!(rig.type_line("/open").unwrap_err().contains("not closed"));
}
