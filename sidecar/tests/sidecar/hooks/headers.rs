//! Hooks in the header of an agent, a skill or a command.

use super::*;

const SKILL: &str = "project/.claude/skills/review/SKILL.md";

fn headed(keys: &str, event: &str, command: &str) -> String {
    let hooks = format!("hooks:\n  {event}:\n    - hooks:\n        - type: command\n          command: {command}");
    format!("---\n{keys}\nargument-hint: [a] [b]\n{hooks}\ndescription: Do: this\n---\nBody.\n")
}

impl Rig {
    /// The plan of a session in the project, which has the fields of `roles`.
    fn plan_with(&mut self, roles: &Value, occasion: Value) -> Value {
        let (cwd, mut session) = (self.scratch.path("project"), roles.clone());
        session["location"] = json!({ "cwd": cwd });
        let events = self.sidecar.call("hooks/events", session.clone())["events"].take();
        (session["id"], session["cwd"], session["projectDir"]) = (json!("s1"), json!(cwd), json!(cwd));
        let plan = self.sidecar.call("hooks/plan", json!({ "occasion": occasion, "session": session }));
        assert!(counts_of(&plan) == [0; 3] || events.as_array().unwrap().contains(&occasion["event"]), "{events}");
        plan
    }

    fn counts_with(&mut self, roles: &Value) -> [usize; 3] {
        counts_of(&self.plan_with(roles, occasion("PreToolUse")))
    }
}

#[test]
fn they_need_trust_and_run_only_while_their_file_is_at_work() {
    for (file, roles) in [
        (SKILL, json!({ "skills": ["review"] })),
        (SKILL, json!({ "skills": ["other", "code-review"] })),
        ("project/.agents/skills/review/SKILL.md", json!({ "skills": ["review"] })),
        ("project/.claude/commands/git/review.md", json!({ "skills": ["git:review"] })),
        ("project/.claude/agents/a.md", json!({ "agentType": "code-review" })),
    ] {
        let mut rig = Rig::new();
        let text = headed("name: Code Review", "PreToolUse", "exit 2");
        rig.scratch.write(file, &text);
        assert_eq!(rig.counts_with(&roles), [0, 0, 0], "{file}");
        rig.choose(&["use"]);
        assert_eq!(rig.counts_with(&roles), [0, 1, 0], "{file}");
        rig.choose(&["trust"]);
        for (variant, bytes) in saved_variants(&text) {
            rig.scratch.write(file, bytes);
            assert_eq!(rig.counts_with(&roles), [1, 0, 0], "{file} {variant}");
        }
        let others = json!({ "agentType": "review", "skills": ["a"] });
        for taken_away in
            [text.clone(), text.replace("exit 2", "exit 0"), text.replace("exit 2", "a: b: c"), String::new()]
        {
            rig.scratch.write(file, &taken_away);
            assert_eq!(rig.counts_with(&roles)[2], usize::from(taken_away != text), "{file} {taken_away}");
            assert_eq!([rig.counts_with(&others), rig.counts()], [[0; 3]; 2], "{file} {taken_away}");
        }
    }
}

#[test]
fn a_skills_script_is_trusted_with_it_and_a_copy_in_another_skill_runs_too() {
    let mut rig = Rig::new();
    for name in ["review", "ship"] {
        let text = headed("", "PreToolUse", "bash ${CLAUDE_PLUGIN_ROOT}/guard.sh");
        rig.scratch.write(format!("project/.claude/skills/{name}/SKILL.md"), text);
        rig.scratch.write(format!("project/.claude/skills/{name}/guard.sh"), format!("echo {name}"));
    }
    rig.choose(&["trust"]);
    rig.choose(&["trust"]);
    let roles = json!({ "skills": ["review", "ship"] });
    let job = rig.plan_with(&roles, occasion("PreToolUse"))["jobs"][1].take();
    assert_eq!(rig.sidecar.call("hooks/execute", json!({ "process": job["process"] }))["stdout"], "ship\n");
    rig.scratch.write("project/.claude/skills/ship/guard.sh", "true");
    assert_eq!(rig.counts_with(&roles), [1, 1, 1]);
}

#[test]
fn an_agents_stop_is_its_end_and_a_personal_skills_hooks_wait_for_a_yes() {
    let mut rig = Rig::new();
    rig.scratch.write("project/.claude/agents/a.md", headed("name: a", "Stop", "exit 2"));
    rig.scratch.write("home/.dsh/skills/mine/SKILL.md", headed("name: mine", "PreToolUse", "exit 2"));
    rig.choose(&["trust"]);
    let end = json!({ "event": "SubagentStop", "continuations": 0, "lastMessage": "" });
    assert_eq!(counts_of(&rig.plan_with(&json!({ "agentType": "a", "isSubagent": true }), end)), [1, 0, 0]);

    let roles = json!({ "skills": ["mine"] });
    assert_eq!(rig.counts_with(&roles), [0, 0, 0]);
    rig.choose(&["use", "--personal"]);
    assert_eq!(rig.plan_with(&roles, occasion("PreToolUse"))["jobs"][0]["hook"]["mayApprove"], false);
    rig.scratch.write("home/.dsh/skills/mine/SKILL.md", headed("name: mine", "PreToolUse", "a: b: c"));
    let plan = rig.plan_with(&roles, occasion("PreToolUse"));
    assert!(plan["findings"]["failedChecks"][0]["cause"].as_str().unwrap().contains("YAML at line 8"), "{plan}");

    // The project's skill of that name is the one that loads.
    rig.scratch.write("project/.dsh/skills/mine/SKILL.md", "---\nname: mine\ndescription: Plain\n---\n");
    assert_eq!(rig.counts_with(&roles), [0, 0, 0]);
}

#[test]
fn a_nested_skills_hooks_are_trusted_from_the_root() {
    let mut rig = Rig::new();
    let file = rig.scratch.write("project/api/.claude/skills/db/SKILL.md", headed("", "PreToolUse", "exit 2"));
    rig.choose(&["trust"]);
    rig.choose(&["trust"]);
    assert_eq!([rig.counts(), rig.counts_with(&json!({ "files": [file] }))], [[0, 0, 0], [1, 0, 0]]);
    let choices = fs::read_to_string(rig.scratch.path("home/.dsh/projects.json")).unwrap();
    assert_eq!(choices.matches("\"digest\"").count(), 1);
}

#[test]
fn a_skill_that_forks_has_its_hooks_only_where_its_file_works() {
    let mut rig = Rig::new();
    let file = rig.scratch.write(SKILL, headed("context: fork", "PreToolUse", "exit 2"));
    rig.choose(&["trust"]);
    assert_eq!(rig.counts_with(&json!({ "skills": ["review"] })), [0, 0, 0]);
    let subagent = json!({ "files": [file], "isSubagent": true });
    assert_eq!(rig.counts_with(&subagent), [1, 0, 0]);
    fs::remove_file(file).unwrap();
    assert_eq!(rig.counts_with(&subagent), [0, 1, 1]);
}

#[test]
fn a_slip_elsewhere_in_a_skills_header_does_not_take_them_away() {
    let mut rig = Rig::new();
    rig.scratch.write(SKILL, headed("when_to_use: Use this when\nyou deploy", "PreToolUse", "exit 2"));
    rig.choose(&["trust"]);
    assert_eq!(rig.counts_with(&json!({ "skills": ["review"] })), [1, 0, 0]);
}
