//! A chat in a real repository. It calls the sidecar as the shim does, and runs each call that is let through.

use crate::{
    support::{GIT_SETTINGS, Ran, Scratch, Sidecar},
    system::{self, slashed},
};
use serde_json::{Value, json};
use std::{fs, process::Command};

pub const SQL_RULE: (&str, &str) = (
    ".claude/rules/sql.md",
    "---\npaths: [\"db/**/*.sql\"]\nforbid: ['(?i)\\bdrop\\s+table\\b']\n---\nNever drop a table.\n",
);
pub const LOCK_RULE: (&str, &str) =
    (".dsh/rules/vendor.md", "---\nfiles: [vendor/**]\nreadOnly: true\n---\nLeave it.\n");

pub struct Chat {
    pub sidecar: Sidecar,
    pub scratch: Scratch,
    pub agent: &'static str,
    /// What the user has been told.
    pub notices: Vec<String>,
    /// The names of the files that were to bring their rules.
    pub changed: Vec<String>,
    /// The tickets of another chat's calls, which run all the time.
    pub other_calls: Vec<Value>,
    guards: Value,
    state: Option<Value>,
    snapshot: Value,
    rule_holders: Value,
}

impl Chat {
    /// With a first commit of `files`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let mut chat = Self::without_git(files);
        chat.as_user("git init -q -b main --template= && git add -A && git commit -qm Start");
        chat.step();
        chat
    }

    pub fn without_git(files: &[(&str, &str)]) -> Self {
        let scratch = Scratch::new();
        fs::remove_dir(scratch.path("project/.git")).unwrap();
        scratch.write("home/.gitconfig", GIT_SETTINGS);
        for (path, text) in files {
            scratch.write(format!("project/{path}"), text);
        }
        let (notices, changed, other_calls) = Default::default();
        let (guards, snapshot, rule_holders) = (json!(""), Value::Null, json!([]));
        let sidecar = scratch.serve();
        Self {
            sidecar,
            scratch,
            agent: "main",
            notices,
            changed,
            other_calls,
            guards,
            state: None,
            snapshot,
            rule_holders,
        }
    }

    fn shell(&self, script: &str) -> Ran {
        let mut command = Command::new(system::bash());
        system::isolate(&mut command, &self.scratch.path("home"));
        Ran::of(command.current_dir(self.scratch.path("project")).args(["--norc", "-c", script]))
    }

    #[track_caller]
    pub fn as_user(&self, script: &str) -> String {
        let ran = self.shell(script);
        ran.expect(0, &[]);
        ran.stdout
    }

    fn with_state(&self, mut params: Value) -> Value {
        params["guards"] = self.guards.clone();
        if let Some(state) = &self.state {
            params["state"] = state.clone();
        }
        params
    }

    pub fn context(&self) -> Value {
        let session =
            json!({ "id": self.agent, "cwd": self.scratch.path("project"), "subagent": self.agent != "main" });
        self.with_state(json!({ "config": { "projectRules": true }, "session": session }))
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        let answer = self.sidecar.call(method, params);
        if answer["guards"].is_string() {
            self.guards = answer["guards"].clone();
        }
        self.state = answer.get("state").cloned().or(self.state.take());
        let notices = answer["report"]["notices"].as_array().into_iter().flatten();
        self.notices.extend(notices.map(|notice| notice.as_str().unwrap().to_owned()));
        answer
    }

    /// What the model is told, or nothing.
    pub fn step(&mut self) -> String {
        text(
            &self.ask("guard/step", json!({ "context": self.context(), "ruleHolders": self.rule_holders }))["report"]["message"],
        )
    }

    pub fn judge(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("guard/call", json!({ "context": self.context(), "tool": tool, "arguments": arguments }))
    }

    /// Why the script would be refused, or nothing.
    pub fn refusal(&mut self, script: &str) -> String {
        text(&self.judge("bash", json!({ "command": script }))["refusal"])
    }

    /// Runs the script unless it is refused, and says yes to any question. Gives the verdict.
    pub fn bash(&mut self, script: &str) -> Value {
        let verdict = self.judge("bash", json!({ "command": script }));
        self.follow(&verdict, |chat| drop(chat.shell(script)));
        verdict
    }

    /// Runs a script that the guards cannot read, and gives what the model is told at the next step.
    #[track_caller]
    pub fn unseen(&mut self, script: &str) -> String {
        let file = self.scratch.write("script.sh", script);
        let verdict = self.judge("bash", json!({ "command": format!("bash {}", slashed(file)) }));
        self.follow(&verdict, |chat| drop(chat.as_user(script)));
        self.step()
    }

    pub fn write(&mut self, path: &str, content: &str) -> Value {
        let verdict = self.judge("write", json!({ "file_path": path, "content": content }));
        self.follow(&verdict, |chat| drop(chat.scratch.write(format!("project/{path}"), content)));
        verdict
    }

    pub fn follow(&mut self, verdict: &Value, run: impl FnOnce(&mut Self)) {
        if verdict["refusal"].is_null() {
            self.scan(&[], &verdict["file"]);
            run(self);
            self.scan(std::slice::from_ref(&verdict["ticket"]), &verdict["file"]);
        }
    }

    fn scan(&mut self, calls: &[Value], file: &Value) {
        let params = self.with_state(json!({ "chat": "main", "since": self.snapshot, "calls": calls, "file": file }));
        let scan = self.sidecar.call("guard/scan", params);
        self.snapshot = scan["snapshot"].clone();
        let params =
            json!({ "chat": "main", "findings": scan["findings"], "calls": calls, "otherCalls": self.other_calls });
        let answer = self.ask("guard/changed", self.with_state(params));
        let root = format!("{}/", slashed(self.scratch.path("project")));
        let paths = answer["changed"].as_array().unwrap().iter().flat_map(|group| group["paths"].as_array().unwrap());
        self.changed.extend(paths.map(|path| slashed(text(path)).replace(&root, "")));
        if scan["ruleHolders"] != self.rule_holders {
            self.rule_holders = scan["ruleHolders"].clone();
            self.step();
            self.scan(calls, file);
        }
    }

    /// The message with which the turn goes on, or nothing if it ends.
    pub fn stop(&mut self, continuations: u32) -> String {
        self.scan(&[], &Value::Null);
        let mut answer = self.ask("guard/stop", json!({ "context": self.context(), "continuations": continuations }));
        let outcome = |run: &Value| {
            // On Windows the command is for PowerShell, which doubles a quote inside quotes.
            let command =
                if cfg!(windows) { text(&run["command"]).replace("''", r"'\''") } else { text(&run["command"]) };
            let Ran { code, stdout, stderr } = self.shell(&format!("cd {}; {command}", run["cwd"]));
            json!({ "rule": run["rule"], "written": run["written"], "exitCode": code, "stdout": stdout, "stderr": stderr })
        };
        let outcomes: Vec<Value> = answer["runs"].as_array().unwrap().iter().map(outcome).collect();
        if !outcomes.is_empty() {
            let params = json!({ "context": self.context(), "continuations": continuations, "outcomes": outcomes });
            answer = self.ask("guard/stop", params);
        }
        text(&answer["report"]["message"])
    }

    /// What the user has been told since this was last asked.
    pub fn told(&mut self) -> String {
        std::mem::take(&mut self.notices).join("\n")
    }
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

#[track_caller]
pub fn has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
