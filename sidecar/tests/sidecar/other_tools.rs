//! Commands, skills and agents in other tools' folders, in the personal ones and in plugins.

use crate::{
    commands::Rig,
    commands_syntax::claude,
    support::{Scratch, saved_variants},
};
use serde_json::{Value, json};

fn choose(scratch: &Scratch, choice: &[&str]) {
    scratch.run(&[&["project"], choice].concat()).expect(0, &[]);
}

/// One line for each item of a kind.
fn listed(scratch: &Scratch, kind: &str) -> String {
    let items = scratch.run(&["project", "--json"]).json()["items"].take();
    let line = |item: &Value| {
        let [path, status, reason] = ["path", "status", "reason"].map(|key| item[key].as_str().unwrap_or_default());
        scratch.shorten(format!("{path} {status} {reason}").trim_end(), "ROOT").replace("ROOT/", "") + "\n"
    };
    items.as_array().unwrap().iter().filter(|item| item["kind"] == kind).map(line).collect()
}

fn add_plugin(scratch: &Scratch) -> String {
    scratch.write("kit/.claude-plugin/plugin.json", r#"{ "name": "kit" }"#);
    let folder = scratch.path("kit").display().to_string();
    choose(scratch, &["add-plugin", &folder]);
    folder
}

fn call(scratch: &Scratch, method: &str, mut params: Value) -> Result<Value, Value> {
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
}

#[test]
fn skills_are_offered_once_and_one_that_dsh_would_drop_says_why() {
    let scratch = Scratch::new();
    let skill = |name: &str, more: &str| {
        format!("---\nname: {name}\ndescription: About it\n{more}---\nIn ${{CLAUDE_SKILL_DIR}}")
    };
    for (folder, text) in [
        (".dsh/skills/same", skill("same", "")),
        (".claude/skills/same", skill("same", "")),
        (".claude/skills/pdf", skill("pdf", "allowed-tools: Read\n")),
        (".claude/skills/colon", skill("colon", "when: Use when: editing\n")),
        (".claude/skills/named", skill("My Skill", "")),
        (".claude/skills/nameless", "---\ndescription: x\n---\n".into()),
        (".github/skills/review", skill("review", "")),
    ] {
        scratch.write(format!("project/{folder}/SKILL.md"), text);
    }
    scratch.link("project/.claude/skills/out/SKILL.md", scratch.write("home/private.md", skill("private", "")));
    let pdf = json!({ "path": scratch.path("project/.claude/skills/pdf/SKILL.md") });
    assert_eq!(call(&scratch, "skills/offer", json!({})).unwrap()["skills"], json!([]));
    assert!(call(&scratch, "skills/load", pdf.clone()).is_err());

    choose(&scratch, &["use"]);
    assert_eq!(call(&scratch, "skills/offer", json!({})).unwrap()["skills"].as_array().unwrap().len(), 2);
    let text = call(&scratch, "skills/load", pdf).unwrap()["text"].take();
    assert!(text.as_str().unwrap().ends_with(&format!("In {}", scratch.path("project/.claude/skills/pdf").display())));
    assert!(
        call(&scratch, "skills/load", json!({ "path": scratch.path("project/.claude/skills/out/SKILL.md") })).is_err()
    );
    insta::assert_snapshot!(listed(&scratch, "skill"));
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
        ("tools: [Glob, \"Bash(git add, git diff)\", Task, Nonsense]", "glob send_message"),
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
    let tool = call(&scratch, "agents/list", json!({})).unwrap()["tool"].take();
    for (variant, bytes) in saved_variants(&agent("Code Reviewer")) {
        scratch.write(file, bytes);
        assert_eq!(call(&scratch, "agents/list", json!({})).unwrap()["tool"], tool, "{variant}");
    }
    assert_eq!(call(&scratch, "agents/describe", json!({ "name": "scout" })).unwrap()["prompt"], format!("In {kit}"));
    insta::assert_snapshot!(format!("{}\n\n{}", tool["description"].as_str().unwrap(), listed(&scratch, "agent")));
}
