//! Hooks from a project, from the user's Claude Code settings and from plugins.

use super::*;

const SETTINGS: &str = "project/.claude/settings.json";

fn settings(matcher: &str, command: &str) -> String {
    let hooks = json!({ "PreToolUse": [{ "matcher": matcher, "hooks": [{ "type": "command", "command": command }] }] });
    json!({ "model": "opus", "hooks": hooks }).to_string()
}

impl Rig {
    pub(super) fn choose(&self, arguments: &[&str]) {
        self.scratch.run(&[&["project"], arguments].concat()).expect(0, &[]);
    }

    pub(super) fn plan_in(&mut self, folder: &str, occasion: Value) -> Value {
        let cwd = self.scratch.path(folder);
        let session = json!({ "id": "s1", "cwd": cwd, "projectDir": cwd });
        let plan = self.sidecar.call("hooks/plan", json!({ "occasion": occasion, "session": session }));
        // The shim asks for a plan only when the event is listed.
        if plan["jobs"][0].is_object() || plan["findings"]["notices"][0].is_object() {
            let events = self.sidecar.call("hooks/events", json!({ "location": { "cwd": cwd } }))["events"].to_string();
            assert!(events.contains(occasion["event"].as_str().unwrap()), "{events}");
        }
        plan
    }

    /// The numbers of jobs, notices and questions for a shell call in the project.
    pub(super) fn counts(&mut self) -> [usize; 3] {
        counts_of(&self.plan_in("project", occasion("PreToolUse")))
    }
}

#[test]
fn a_projects_hook_waits_for_trust_and_then_runs_only_in_the_sandbox() {
    let mut rig = Rig::new();
    rig.scratch.write(SETTINGS, settings("Bash", "touch marker"));
    assert_eq!(rig.counts(), [0, 0, 0]);
    rig.choose(&["use"]);
    assert_eq!(rig.counts(), [0, 1, 0]);
    rig.choose(&["trust"]);
    assert_eq!(rig.counts(), [1, 0, 0]);
    assert_eq!(rig.plan_in("my project", occasion("PreToolUse"))["jobs"], json!([]));

    let job = rig.plan_in("project", occasion("PreToolUse"))["jobs"][0].take();
    assert!(job["sandboxCommand"].is_string() && job["hook"]["mayApprove"] == false, "{job}");
    rig.choose(&["forget"]);
    assert_eq!(rig.counts(), [0, 0, 0]);
}

#[test]
fn a_trusted_guard_asks_however_it_was_taken_away() {
    let guard = settings("Bash", "bash \"$CLAUDE_PROJECT_DIR\"/guard.sh");
    for (file, content) in [
        ("project/guard.sh", "exit 0".to_owned()),
        (SETTINGS, settings("Bash", "true")),
        (SETTINGS, guard.replace("\"Bash\"", "\"Write\"")),
        (SETTINGS, guard.replace("PreToolUse", "PostToolUse")),
        (SETTINGS, guard.replace("\"type\"", "\"enabled\":false,\"type\"")),
        (SETTINGS, guard.replace("\"type\"", "\"onFailure\":\"allow\",\"type\"")),
        (SETTINGS, guard.replace("\"model\":\"opus\"", "\"disableAllHooks\":true")),
        ("project/.claude/settings.local.json", r#"{ "disableAllHooks": true }"#.into()),
        (SETTINGS, "{}".into()),
        (SETTINGS, "{".into()),
    ] {
        let mut rig = Rig::new();
        rig.scratch.write(SETTINGS, &guard);
        rig.scratch.write("project/guard.sh", "exit 2");
        rig.choose(&["trust"]);
        assert_eq!(rig.counts(), [1, 0, 0]);
        rig.scratch.write(file, &content);
        let [jobs, _, questions] = rig.counts();
        assert_eq!((jobs, questions), (0, 1), "{content}");
        assert_eq!(rig.plan_in("project", tool("PreToolUse", "read"))["findings"]["failedChecks"], json!([]));
        rig.choose(&["trust"]);
        assert_eq!(rig.counts()[2], 0, "{content}");
    }
}

#[test]
fn trust_that_was_given_in_the_dsh_dialect_still_counts() {
    let mut rig = Rig::new();
    rig.scratch.write("project/.dsh/hooks.json", settings("bash", "exit 2"));
    rig.choose(&["trust"]);
    // Version 0.1 had the other name in the reviewed text, and so in its digest.
    let reviewed =
        fs::read_dir(rig.scratch.path("home/.dsh/projects-trusted")).unwrap().next().unwrap().unwrap().path();
    let old_text = fs::read_to_string(&reviewed).unwrap().replace("\"claude\"", "\"dsh\"");
    let old_digest = dsh_sidecar::files::text::sha256(&old_text);
    rig.scratch.write(format!("home/.dsh/projects-trusted/{old_digest}.txt"), old_text);
    let choices = fs::read_to_string(rig.scratch.path("home/.dsh/projects.json")).unwrap();
    let old = choices
        .replace(reviewed.file_stem().unwrap().to_str().unwrap(), &old_digest)
        .replace(r#"\"claude\""#, r#"\"dsh\""#);
    assert!(old.contains(&old_digest) && old.contains(r#"\"dsh\""#), "{old}");
    rig.scratch.write("home/.dsh/projects.json", old);
    assert_eq!(rig.counts(), [1, 0, 0]);
    rig.scratch.write("project/.dsh/hooks.json", settings("bash", "true"));
    assert_eq!(rig.counts(), [0, 1, 1]);

    let review = rig.scratch.run(&["project"]).stdout;
    let changes: Vec<_> = review.lines().filter(|line| line.trim_start().starts_with("+ ")).collect();
    assert!(matches!(changes[..], [only] if only.contains("\"true\"")), "{review}");
    rig.choose(&["trust"]);
    assert_eq!(rig.counts(), [1, 0, 0]);
}

#[test]
fn unreadable_choices_ask_and_a_project_cannot_switch_off_the_users_hooks() {
    let mut rig = Rig::new();
    rig.set("PreToolUse", json!({ "matcher": "Bash", "hooks": [{ "command": "exit 2" }] }));
    rig.scratch.write(SETTINGS, r#"{ "disableAllHooks": true }"#);
    rig.choose(&["trust"]);
    assert_eq!(rig.counts(), [1, 0, 0]);
    rig.scratch.write("home/.dsh/projects.json", "{");
    assert_eq!(rig.counts(), [1, 1, 1]);
}

#[test]
fn every_place_is_read_and_a_copy_runs_once() {
    let mut rig = Rig::new();
    rig.scratch.write(
        "project/.dsh/hooks.json",
        settings("Bash", "echo shared").replace("\"model\":\"opus\"", "\"dialect\":\"claude\""),
    );
    rig.scratch.write(SETTINGS, settings("Bash", "echo shared"));
    rig.scratch.write("project/.claude/settings.local.json", "{ \"hooks\": ");
    rig.scratch.write("project/.cursor/hooks.json", "{}");
    rig.scratch.write("home/.claude/settings.json", settings("Bash", "echo personal"));
    rig.scratch.write("kit/hooks/hooks.json", settings("Bash", "cat ${CLAUDE_PLUGIN_ROOT}/word"));
    for _ in 0..2 {
        rig.choose(&["trust"]);
        assert_eq!(rig.counts(), [1, 0, 0]);
    }
    rig.choose(&["use", "--personal"]);
    rig.choose(&["add-plugin", rig.scratch.path("kit").to_str().unwrap()]);

    let plan = rig.plan_in("project", occasion("PreToolUse"));
    let jobs = plan["jobs"].as_array().unwrap();
    let rights: Vec<_> =
        jobs.iter().map(|job| (job["sandboxCommand"].is_string(), job["hook"]["mayApprove"] == true)).collect();
    assert_eq!(rights, [(true, false), (false, true), (false, false)]);
    rig.scratch.write("kit/word", "from the plugin");
    assert_eq!(
        rig.sidecar.call("hooks/execute", json!({ "process": jobs[2]["process"] }))["stdout"],
        "from the plugin"
    );

    let report =
        rig.sidecar.call("hooks/report", json!({ "location": { "cwd": rig.scratch.path("project") } }))["text"].take();
    insta::assert_snapshot!("project_report", rig.scratch.shorten(report.as_str().unwrap(), ""));
    let listed = rig.scratch.run(&["project", "--json"]).json();
    let statuses: Vec<_> = listed["items"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|item| item["kind"] == "hooks")
        .map(|item| item["status"].as_str().unwrap())
        .collect();
    assert_eq!(statuses.iter().filter(|status| **status == "active").count(), 3, "{listed}");
    assert!(["excluded", "broken", "unsupported"].iter().all(|status| statuses.contains(status)), "{listed}");
}

#[test]
fn the_hook_for_other_agents_is_neither_run_nor_offered_for_trust() {
    let mut rig = Rig::new();
    rig.scratch.run(&["hook", "install"]).expect(0, &[]);
    rig.choose(&["use"]);
    assert_eq!(rig.counts(), [0, 0, 0]);
    let listed = rig.scratch.run(&["project", "--verbose"]);
    listed.expect(0, &["dsh checks the guards itself"]);
    assert!(!listed.stdout.contains("trust") && !listed.stdout.contains("Copilot's hooks"), "{}", listed.stdout);
    for (command, jobs) in [("npx dsh-sidecar hook claude", 0), ("dsh-sidecar hook claude && lint", 1)] {
        rig.scratch.write(SETTINGS, settings("", command));
        rig.choose(&["trust"]);
        assert_eq!(rig.counts(), [jobs, 0, 0], "{command}");
    }
}

#[test]
fn disable_all_hooks_reaches_across_claudes_layers_but_from_a_project_never_to_the_users() {
    let files = ["home/.claude/settings.json", SETTINGS, "project/.claude/settings.local.json"];
    for (switches, running) in [
        ([None, None, None], "dsh 1 2 0"),
        ([None, None, Some(true)], "dsh 0"),
        ([None, Some(true), None], "dsh 0"),
        ([None, Some(true), Some(false)], "dsh 1 2 0"),
        ([Some(true), Some(false), None], "dsh"),
    ] {
        let mut rig = Rig::new();
        rig.scratch.write("project/.dsh/hooks.json", settings("Bash", "dsh"));
        rig.choose(&["use", "--personal"]);
        // The project is trusted before the user's own switch is set, and no guard is missed for that.
        for index in (0..3).rev() {
            let switch = format!("\"disableAllHooks\":{}", json!(switches[index]));
            rig.choose(&["trust"]);
            rig.scratch
                .write(files[index], settings("Bash", &index.to_string()).replace("\"model\":\"opus\"", &switch));
        }
        let plan = rig.plan_in("project", occasion("PreToolUse"));
        let commands: Vec<_> =
            plan["jobs"].as_array().unwrap().iter().map(|job| job["hook"]["command"].as_str().unwrap()).collect();
        assert_eq!((commands.join(" ").as_str(), &counts_of(&plan)[1..]), (running, &[0, 0][..]), "{switches:?}");
    }
}
