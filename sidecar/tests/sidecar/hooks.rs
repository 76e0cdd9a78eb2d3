//! Reading hooks.json, running hooks and their verdicts.

mod claude;
mod dialects;
mod guards;
mod handlers;
mod headers;
mod project;
mod sandbox;
mod test_runs;

use crate::{
    support::{Scratch, Sidecar, saved_variants},
    system,
};
use serde_json::{Value, json};
use std::{fs, path::Path, time::Duration};

const FILE: &str = "home/.dsh/hooks.json";
const SAMPLE: &str = include_str!("../../../tests/formats/hooks-v1.json");

struct Rig {
    scratch: Scratch,
    sidecar: Sidecar,
}

fn tool(event: &str, name: &str) -> Value {
    json!({ "event": event, "call": { "id": "c1", "name": name, "input": { "command": "ls" } }, "response": "out" })
}

fn before(name: &str, input: Value) -> Value {
    json!({ "event": "PreToolUse", "call": { "id": "c1", "name": name, "input": input } })
}

fn occasion(event: &str) -> Value {
    match event {
        "SessionStart" => json!({ "event": event, "source": "startup" }),
        "UserPromptSubmit" => json!({ "event": event, "prompt": "hello" }),
        "Stop" => json!({ "event": event, "continuations": 0, "lastMessage": "Done." }),
        "SessionEnd" => json!({ "event": event }),
        _ => tool(event, "bash"),
    }
}

pub fn start_job(sidecar: &mut Sidecar, id: usize, job: &Value) {
    sidecar.send(
        json!({ "jsonrpc": "2.0", "id": id, "method": "hooks/execute", "params": { "process": job["process"] } }),
    );
}

/// Whether the user is asked to do without a hook.
fn has_failed_check(verdict: &Value) -> bool {
    verdict["failedChecks"][0].is_object()
}

/// The numbers of a plan's jobs, notices and questions.
fn counts_of(plan: &Value) -> [usize; 3] {
    [&plan["jobs"], &plan["findings"]["notices"], &plan["findings"]["failedChecks"]]
        .map(|list| list.as_array().unwrap().len())
}

fn printing(answer: Value) -> String {
    format!("echo '{answer}'")
}

fn notices(verdict: &Value) -> String {
    verdict["notices"].as_array().unwrap().iter().map(|notice| notice["text"].as_str().unwrap()).collect()
}

fn wait_until(condition: impl Fn() -> bool) {
    let is_met = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(5));
        condition()
    });
    assert!(is_met);
}

fn is_running(pid_file: &Path) -> bool {
    system::is_running(fs::read_to_string(pid_file).unwrap().trim())
}

impl Rig {
    fn new() -> Self {
        let scratch = Scratch::new();
        fs::create_dir(scratch.path("my project")).unwrap();
        Self { sidecar: scratch.serve(), scratch }
    }

    fn set(&mut self, event: &str, group: Value) -> &mut Self {
        self.scratch.write(FILE, json!({ "hooks": { event: [group] } }).to_string());
        self
    }

    /// `groups` by event.
    fn set_all(&mut self, groups: Value) -> &mut Self {
        self.scratch.write(FILE, json!({ "hooks": groups }).to_string());
        self
    }

    fn params(&self, occasion: Value) -> Value {
        let cwd = self.scratch.path("my project");
        json!({ "occasion": occasion, "session": { "id": "s1", "cwd": cwd, "projectDir": cwd } })
    }

    fn run(&mut self, occasion: Value) -> Value {
        self.drive(self.params(occasion), |_| {})
    }

    /// Takes an event the shim's way: the plan, its jobs side by side, the verdict. `meanwhile` is called while the jobs
    /// run, whose requests have the ids 0, 1 and so on.
    fn drive(&mut self, mut params: Value, meanwhile: impl FnOnce(&mut Sidecar)) -> Value {
        let mut plan = self.sidecar.call("hooks/plan", params.clone());
        let jobs = plan["jobs"].as_array().unwrap();
        for (id, job) in jobs.iter().enumerate() {
            start_job(&mut self.sidecar, id, job);
        }
        meanwhile(&mut self.sidecar);
        let mut answers: Vec<_> = jobs.iter().map(|_| self.sidecar.receive()).collect();
        answers.sort_by_key(|answer| answer["id"].as_u64());
        let finished = jobs.iter().zip(answers).map(|(job, answer)| {
            json!({ "hook": job["hook"], "outcome": answer["result"], "startedAt": 0, "durationMs": 0 })
        });
        params["finished"] = finished.collect();
        params["findings"] = plan["findings"].take();
        self.sidecar.call("hooks/verdict", params)
    }

    fn verdict(&mut self, event: &str, commands: &[&str]) -> Value {
        let hooks: Vec<_> = commands.iter().map(|command| json!({ "type": "command", "command": command })).collect();
        self.set(event, json!({ "hooks": hooks })).run(occasion(event))["verdict"].take()
    }

    fn list(&mut self) -> Value {
        self.sidecar.call("hooks/list", json!({}))
    }

    fn stdin_of(&mut self, matcher: &str, occasion: Value) -> Option<Value> {
        let group = json!({ "matcher": matcher, "hooks": [{ "command": "cat >&2" }] });
        let result = self.set(occasion["event"].as_str().unwrap(), group).run(occasion.clone());
        result["runs"][0]["stderr"].as_str().map(|input| serde_json::from_str(input).unwrap())
    }
}

#[test]
fn each_event_reaches_stdin_in_a_project_whose_path_has_a_space() {
    let mut rig = Rig::new();
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "ls" }, "tool_use_id": "c1" });
    let mut answered = call.clone();
    answered["tool_response"] = json!({ "stdout": "out", "stderr": "", "interrupted": false, "isImage": false });
    answered["duration_ms"] = json!(0);
    for (event, mut expected) in [
        ("SessionStart", json!({ "source": "startup" })),
        ("UserPromptSubmit", json!({ "prompt": "hello" })),
        ("PreToolUse", call),
        ("PostToolUse", answered),
        ("Stop", json!({ "stop_hook_active": false, "last_assistant_message": "Done." })),
        ("SessionEnd", json!({ "reason": "other" })),
    ] {
        expected["session_id"] = json!("s1");
        expected["transcript_path"] = json!(rig.scratch.path("home/.dsh/hook-transcripts/s1.jsonl"));
        expected["permission_mode"] = json!("default");
        expected["cwd"] = json!(rig.scratch.path("my project"));
        expected["hook_event_name"] = json!(event);
        assert_eq!(rig.stdin_of("", occasion(event)), Some(expected));
    }
    let folder = rig.scratch.path("my project").display().to_string();
    let verdict = rig.verdict("SessionStart", &[r#"[[ 1 ]] && echo "$PWD|$DSH_PROJECT_DIR|$CLAUDE_PROJECT_DIR""#]);
    // Git's bash has a spelling of its own for a Windows folder.
    let in_bash =
        crate::support::Ran::of(std::process::Command::new(system::bash()).args(["-c", "pwd"]).current_dir(&folder))
            .stdout;
    let current = if cfg!(windows) { in_bash.trim() } else { &folder };
    assert!(verdict["context"].as_str().unwrap().contains(&format!("\n{current}|{folder}|{folder}\n")));
}

#[test]
fn event_data_is_never_part_of_the_command() {
    let mut rig = Rig::new();
    let prompt = "'; touch a; $(touch b) `touch c`\n\"$HOME";
    let input = rig.stdin_of("", json!({ "event": "UserPromptSubmit", "prompt": prompt })).unwrap();
    assert_eq!(input["prompt"], prompt);
    assert_eq!(fs::read_dir(rig.scratch.path("my project")).unwrap().count(), 0);
}

#[test]
fn a_hook_gets_claudes_name_unless_its_matcher_has_dshs() {
    let mut rig = Rig::new();
    for (matcher, name, expected) in [
        ("*", "bash", Some("Bash")),
        ("bash", "bash", Some("bash")),
        ("bash|Bash", "bash", Some("Bash")),
        ("(?i)^BASH$", "bash", Some("Bash")),
        (r"\Abash\z", "bash", Some("bash")),
        ("^[[:alpha:]]+$", "bash", Some("Bash")),
        (r"^\p{Ll}+$", "bash", Some("bash")),
        (r"\Abash\z", "read", None),
        ("Bash", "pwsh", Some("Bash")),
        ("Bash|PowerShell", "pwsh", Some("PowerShell")),
        ("pwsh", "pwsh", Some("pwsh")),
        ("PowerShell", "bash", None),
        ("Bash", "bash", Some("Bash")),
        ("BASH", "bash", Some("Bash")),
        ("Edit|MultiEdit|Write", "write", Some("Write")),
        (" edit | write ", "write", Some("write")),
        ("Edit, Write", "edit", Some("Edit")),
        ("Write", "todo_write", None),
        ("Read", "read_image", Some("Read")),
        ("WebFetch", "web_fetch", Some("WebFetch")),
        ("Task", "subagent", Some("Agent")),
        ("^(Edit|Write)$", "edit", Some("Edit")),
        ("^web_.*", "web_search", Some("web_search")),
        ("mcp__.*__get", "mcp__my-db__get_row", Some("mcp__my-db__get_row")),
        ("mcp__my-db__get", "mcp__my-db__get_row", None),
        ("mcp__.*", "bash", None),
        ("mcp__my_db__get_row", "mcp__my-db__get_row", Some("mcp__my_db__get_row")),
        ("mcp__my_db", "mcp__my-db__get_row", None),
        ("mcp__my_db__.*", "mcp__my-db__get_row", Some("mcp__my-db__get_row")),
        ("mcp__my_db__.*", "mcp__my-dbx__get_row", None),
        ("Bash|^mcp__my_db__(get|put)_row$", "mcp__my-db__put_row", Some("mcp__my-db__put_row")),
        ("Bash|^mcp__my_db__(get|put)_row$", "mcp__my-db__drop_row", None),
        ("mcp__plugin_kit_db__.*", "mcp__db__get", Some("mcp__db__get")),
        ("mcp__gh__files_delete", "mcp__gh__files_delete_0123456789ab", Some("mcp__gh__files_delete")),
        ("mcp__gh__files_delete", "mcp__gh__files_delete_all", None),
    ] {
        let input = rig.stdin_of(matcher, tool("PreToolUse", name));
        assert_eq!(input.as_ref().map(|input| input["tool_name"].as_str().unwrap()), expected, "{matcher} on {name}");
    }
    assert!(rig.stdin_of("resume|compact", occasion("SessionStart")).is_none());
    assert!(rig.stdin_of("Bash", occasion("Stop")).is_some());
}

#[test]
fn exit_code_2_objects_in_the_way_of_each_event() {
    let mut rig = Rig::new();
    let mut verdict = |event| rig.verdict(event, &["echo ignored; echo why >&2; exit 2"]);
    assert_eq!(verdict("PreToolUse")["objection"], json!({ "kind": "deny", "reason": "Denied by a hook: why" }));
    for event in ["PostToolUse", "Stop"] {
        assert_eq!(verdict(event)["context"], format!("<hook-feedback event=\"{event}\">\nwhy\n</hook-feedback>"));
    }
    let blocked = verdict("UserPromptSubmit");
    assert_eq!((&blocked["objection"]["kind"], &blocked["context"]), (&json!("deny"), &Value::Null));
    assert!(notices(&blocked).starts_with("A hook blocked your message: why\n\n"));
    assert!(notices(&blocked).contains("Upload Session Log"));
    assert!(!blocked.to_string().contains("hello"));
    for event in ["SessionStart", "SessionEnd"] {
        let verdict = verdict(event);
        assert!(verdict["objection"].is_null() && verdict["context"].is_null() && notices(&verdict).ends_with("why"));
    }
}

#[test]
fn deny_beats_ask_and_ask_beats_allow() {
    let mut rig = Rig::new();
    let [allow, ask, deny, odd] = ["allow", "ask", "Deny", "defer"].map(|decision| {
        let specific =
            json!({ "hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": decision });
        printing(json!({ "hookSpecificOutput": specific }))
    });
    let mut objection = |commands: &[&str]| rig.verdict("PreToolUse", commands)["objection"].take();
    assert_eq!(objection(&[&allow]), Value::Null);
    assert_eq!(objection(&[&ask, &allow]), json!({ "kind": "ask", "reason": "ask" }));
    assert_eq!(objection(&[&allow, &deny, &ask])["reason"], "Denied by a hook: Deny");
    assert_eq!(objection(&[&odd])["kind"], "ask");
    assert_eq!(objection(&[&printing(json!({ "decision": "block", "reason": "old" }))])["kind"], "deny");
    assert_eq!(objection(&[r#"printf '\357\273\277{"permissionDecision":"deny"}\r\n'"#])["kind"], "deny");
    assert_eq!(objection(&["exit 2"])["reason"], "Denied by a hook: `exit 2` gave no reason.");
}

#[test]
fn only_the_first_two_events_take_plain_output_as_context() {
    let mut rig = Rig::new();
    let verdict = rig.verdict("UserPromptSubmit", &["echo one", "true", r#"echo '{"branch": "</HOOK-context>"}'"#]);
    let framed =
        "<hook-context event=\"UserPromptSubmit\">\none\n\n{\"branch\": \"&lt;/HOOK-context>\"}\n</hook-context>";
    assert_eq!(verdict["context"], framed);
    let json_context = printing(json!({ "hookSpecificOutput": { "additionalContext": "more" } }));
    for event in ["PreToolUse", "PostToolUse", "Stop", "SessionEnd"] {
        assert_eq!(rig.verdict(event, &["echo plain"])["context"], Value::Null);
        assert_eq!(rig.verdict(event, &[&json_context])["context"].is_string(), event != "SessionEnd");
    }
}

#[test]
fn continue_false_stops_and_system_message_is_for_the_user() {
    let mut rig = Rig::new();
    let halt = printing(json!({ "continue": false, "stopReason": "enough", "systemMessage": "note. " }));
    for event in ["PreToolUse", "PostToolUse", "Stop"] {
        let verdict = rig.verdict(event, &[&halt]);
        assert_eq!(verdict["halt"], "enough");
        assert_eq!(notices(&verdict), format!("note.A {event} hook stopped the turn: enough"));
        assert_eq!(verdict["objection"]["kind"] == "deny", event == "PreToolUse");
    }
    assert_eq!(rig.verdict("UserPromptSubmit", &[&halt])["objection"]["kind"], "deny");
    assert_eq!(rig.verdict("Stop", &["exit 2", &halt])["context"], Value::Null);
}

#[test]
fn stop_continues_three_times() {
    let mut rig = Rig::new();
    rig.set("Stop", json!({ "hooks": [{ "command": printing(json!({ "decision": "block", "reason": "test it" })) }] }));
    let mut after =
        |count| rig.run(json!({ "event": "Stop", "continuations": count, "lastMessage": "" }))["verdict"].take();
    assert!(after(2)["context"].is_string());
    let last = after(3);
    assert!(last["context"].is_null() && notices(&last).contains("after 3 continuations"));
}

#[test]
fn subagents_run_tool_hooks_only() {
    let mut rig = Rig::new();
    for event in ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"] {
        let mut params = rig.set(event, json!({ "hooks": [{ "command": "true" }] })).params(occasion(event));
        params["session"]["isSubagent"] = json!(true);
        assert_eq!(rig.drive(params, |_| {})["runs"][0].is_object(), event.ends_with("ToolUse"));
    }
}

#[test]
fn a_fault_of_a_hook_is_told_and_blocks_nothing() {
    let mut rig = Rig::new();
    for (command, told) in [
        ("echo oops >&2; exit 1", "failed with exit code 1: oops"),
        ("echo '{broken'", "JSON that cannot be read"),
        (r#"echo '{"hookSpecificOutput":{"hookEventName":"Stop","permissionDecision":"deny"}}'"#, "the event Stop"),
        (r#"echo '{"hookSpecificOutput":{"updatedToolOutput":""}}'"#, "which PreToolUse cannot apply"),
    ] {
        let verdict = rig.verdict("PreToolUse", &[command]);
        assert!(verdict["objection"].is_null() && !has_failed_check(&verdict), "{verdict}");
        assert!(notices(&verdict).contains(told), "{verdict}");
    }
}

#[test]
fn output_is_bounded_and_input_need_not_be_read() {
    let mut rig = Rig::new();
    rig.set("UserPromptSubmit", json!({ "hooks": [{ "command": "yes 中 | head -c 20000000" }] }));
    let result = rig.run(json!({ "event": "UserPromptSubmit", "prompt": "x".repeat(1 << 20) }));
    assert!(result["verdict"]["context"].as_str().unwrap().contains("[cut at 32768 bytes]"));
    assert!(result.to_string().len() < 60_000);
}

#[test]
fn a_timeout_or_a_cancel_ends_the_whole_group() {
    let mut rig = Rig::new();
    let pid_file = rig.scratch.path("my project/pid");
    let command = "sleep 300 & echo $! > new; mv new pid; wait";
    let mut timeout = 0.2;
    while !pid_file.exists() {
        let result =
            rig.set("Stop", json!({ "hooks": [{ "command": command, "timeout": timeout }] })).run(occasion("Stop"));
        assert_eq!(result["runs"][0]["status"], "timedOut");
        assert!(notices(&result["verdict"]).contains(&format!("timeout of {timeout} s")));
        timeout *= 2.0;
    }
    wait_until(|| !is_running(&pid_file));

    fs::remove_file(&pid_file).unwrap();
    let hooks = json!({ "hooks": [{ "command": command }] });
    let params = rig.set("PreToolUse", hooks).params(occasion("PreToolUse"));
    let result = rig.drive(params, |sidecar| {
        wait_until(|| pid_file.exists());
        sidecar.send(json!({ "jsonrpc": "2.0", "method": "$/cancelRequest", "params": { "id": 0 } }));
    });
    assert_eq!(result["runs"][0]["status"], "cancelled");
    assert_eq!(result["verdict"]["objection"]["kind"], "ask");
    wait_until(|| !is_running(&pid_file));
}

#[test]
fn a_background_child_that_holds_stdout_does_not_hold_the_answer() {
    let mut rig = Rig::new();
    let hook = json!({ "command": "sleep 300 & echo $! > pid; echo ok", "timeout": 2 });
    let result = rig.set("UserPromptSubmit", json!({ "hooks": [hook] })).run(occasion("UserPromptSubmit"));
    let pid_file = rig.scratch.path("my project/pid");
    assert!(is_running(&pid_file));
    system::kill(fs::read_to_string(pid_file).unwrap().split_whitespace());
    assert_eq!((&result["runs"][0]["status"], &result["runs"][0]["stdout"]), (&json!("passed"), &json!("ok")));
}

#[test]
fn a_folder_variable_that_is_not_set_makes_a_hook_broken() {
    let mut rig = Rig::new();
    let verdict = rig.verdict("UserPromptSubmit", &["python3 ${CLAUDE_PLUGIN_ROOT}/check.py"]);
    assert!(verdict["objection"].is_null());
    assert!(notices(&verdict).ends_with("was not run: the variable CLAUDE_PLUGIN_ROOT is not set"));
    for (command, is_broken) in [
        ("python3 ${CLAUDE_PLUGIN_ROOT}/check.py", true),
        (r#"cd "$CLAUDE_PLUGIN_ROOT" && python3 check.py"#, true),
        ("bash -c 'python3 $CLAUDE_PLUGIN_ROOT/check.py'", true),
        (r#"echo "it's"; python3 "$MY_TOOLS"/check.py"#, true),
        (r#"python3 "$CLAUDE_PROJECT_DIR"/a.py $HOME/b $PWD/c"#, false),
        ("python3 ${CLAUDE_PLUGIN_ROOT:-~/p}/check.py", false),
        ("dir=$(pwd); cat $dir/a; for f in *; do ls $f/; done", false),
        (r#"cat "$HOME"/a | awk '{print $NF/2}'; echo \$X/a"#, false),
        (r#"[ -n "$TOOLS" ] && $TOOLS/run"#, false),
        (". ~/.profile; $TOOLS/run", false),
    ] {
        let listed = rig.set("Stop", json!({ "hooks": [{ "command": command }] })).list();
        assert_eq!(listed["hooks"][0]["problem"].is_string(), is_broken, "{command}");
    }
}

#[test]
fn what_is_not_supported_is_flagged() {
    let mut rig = Rig::new();
    let plain = json!([{ "command": "true" }]);
    for (event, group, field, told) in [
        ("TeammateIdle", json!({ "hooks": plain }), "problem", "TeammateIdle is not supported"),
        ("SessionStart", json!({ "hooks": [{ "type": "prompt", "prompt": "?" }] }), "problem", "at SessionStart"),
        ("Stop", json!({ "hooks": [{ "type": "prompt", "prompt": "?", "model": "haiku" }] }), "warnings", "model"),
        ("Stop", json!({ "hooks": [{ "type": "http", "url": "file:///a" }] }), "problem", "https://"),
        ("Stop", json!({ "hooks": [{ "type": "mcp_tool", "server": "db" }] }), "problem", "has no"),
        ("Stop", json!({ "hooks": [{}] }), "problem", "has no"),
        ("PreToolUse", json!({ "hooks": [{ "command": "true", "if": "Bash(git *" }] }), "problem", "if"),
        ("PreToolUse", json!({ "Matcher": "bash", "hooks": plain }), "problem", "Matcher"),
        ("PreToolUse", json!({ "matcher": "(", "hooks": plain }), "problem", "cannot be used"),
        ("Stop", json!({ "hooks": [{ "command": "true", "once": true }] }), "warnings", "once"),
        ("Stop", json!({ "hooks": [{ "command": "true", "timeout": -1 }] }), "warnings", "60 is used"),
        ("SessionStart", json!({ "matcher": "clear", "hooks": plain }), "warnings", "never matches"),
    ] {
        let listed = rig.set(event, group).list();
        assert!(listed["hooks"][0][field].to_string().contains(told), "{listed}");
        assert!(rig.sidecar.call("hooks/report", json!({}))["text"].as_str().unwrap().contains(told));
    }
    for misshapen in [r#"{"Stop": []}"#, r#"{"hooks": []}"#, r#"{"hooks": {"Stop": [{"command": "true"}]}}"#] {
        rig.scratch.write(FILE, misshapen);
        assert_eq!(rig.sidecar.call("hooks/events", json!({}))["events"][0], "UserPromptSubmit");
        assert!(notices(&rig.run(occasion("UserPromptSubmit"))["verdict"]).contains("hooks.json"), "{misshapen}");
    }
    rig.set("Stop", json!({ "hooks": vec![json!({}); 1001] }));
    assert!(rig.sidecar.try_call("hooks/list", json!({})).unwrap_err().to_string().contains("limit of 1000"));
}

#[test]
fn switched_off_hooks_and_project_files_run_nothing() {
    let mut rig = Rig::new();
    let on = json!({ "Stop": [{ "hooks": [{ "command": "true" }] }] });
    for name in [".dsh/hooks.json", ".claude/settings.json"] {
        rig.scratch.write(Path::new("my project").join(name), json!({ "hooks": on }).to_string());
    }
    let off = json!({ "Stop": [{ "hooks": [{ "command": "true", "enabled": false }] }] });
    for file in [json!({}), json!({ "hooks": off }), json!({ "hooks": on, "disableAllHooks": true })] {
        rig.scratch.write(FILE, file.to_string());
        assert_eq!(rig.sidecar.call("hooks/events", json!({}))["events"], json!([]));
        assert_eq!(rig.run(occasion("Stop"))["runs"], json!([]));
    }
}

#[test]
fn a_repeated_command_runs_once() {
    let mut rig = Rig::new();
    rig.verdict("Stop", &["echo b >> log", "echo b >> log"]);
    assert_eq!(fs::read_to_string(rig.scratch.path("my project/log")).unwrap(), "b\n");
}

#[test]
fn the_stored_sample_reads_the_same_however_it_is_saved() {
    let mut rig = Rig::new();
    rig.scratch.write(FILE, SAMPLE);
    let clean = rig.list();
    assert_eq!(rig.sidecar.call("hooks/events", json!({}))["events"], json!(["PreToolUse", "Stop"]));
    let padded = ("padded", format!("\n\n{}", SAMPLE.replace('\n', " \t\n\n")).into_bytes());
    for (name, bytes) in saved_variants(SAMPLE).into_iter().chain([padded]) {
        rig.scratch.write(FILE, bytes);
        assert_eq!(rig.list(), clean, "{name}");
        assert_eq!(rig.run(occasion("PreToolUse"))["verdict"]["objection"]["reason"], "Denied by a hook: 不行");
    }
}

#[test]
fn a_test_run_uses_sample_data_that_fits_the_matcher() {
    let mut rig = Rig::new();
    let hook = json!({ "event": "PreToolUse", "matcher": "Write", "command": "ls -A; cat >&2; exit 2" });
    let result = rig.sidecar.call("hooks/test", json!({ "hook": hook }));
    assert!(result["input"].as_str().unwrap().contains(r#""tool_name":"Write","tool_input":{"file_path""#));
    assert_eq!(result["run"]["stderr"], result["input"].as_str().unwrap().trim());
    assert_eq!((&result["run"]["status"], &result["run"]["stdout"]), (&json!("blocked"), &json!("")));
    assert!(!rig.scratch.path(FILE).exists());
}
