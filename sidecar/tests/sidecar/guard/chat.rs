//! A chat in a real repository. It hands the gate's state back as the shim does, and runs each call that is let through.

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
    pub id: &'static str,
    pub agent: &'static str,
    pub has_jobs: bool,
    /// What the user answers to a question about a change: `yes`, `no` or `none`.
    pub answer: &'static str,
    /// Those questions.
    pub asked: Vec<String>,
    /// The names of the files that were to bring their rules.
    pub changed: Vec<String>,
    /// The setting `projectRules`.
    pub loads_all_rules: bool,
    /// What dsh would have stored for the chat.
    pub stored: Value,
    notices: Vec<String>,
    messages: Vec<String>,
    guards: Value,
    state: Value,
    calls: u32,
}

impl Chat {
    /// With a first commit of `files`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let chat = Self::without_git(files);
        chat.as_user("git init -q -b main --template= && git add -A && git commit -qm Start");
        chat
    }

    pub fn without_git(files: &[(&str, &str)]) -> Self {
        let scratch = Scratch::new();
        fs::remove_dir(scratch.path("project/.git")).unwrap();
        scratch.write("home/.gitconfig", GIT_SETTINGS);
        for (path, text) in files {
            scratch.write(format!("project/{path}"), text);
        }
        let (notices, messages, asked, changed, state, calls) = Default::default();
        let (sidecar, guards, stored) = (scratch.serve(), json!(""), json!(""));
        let (id, agent, answer) = ("main", "main", "none");
        Self {
            sidecar,
            scratch,
            id,
            agent,
            has_jobs: false,
            answer,
            asked,
            changed,
            loads_all_rules: true,
            stored,
            notices,
            messages,
            guards,
            state,
            calls,
        }
    }

    /// Forgets all that a killed dsh would.
    pub fn restart(&mut self) {
        (self.sidecar, self.guards, self.state) = (self.scratch.serve(), json!(""), Value::Null);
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

    pub fn context(&self) -> Value {
        let session =
            json!({ "id": self.agent, "cwd": self.scratch.path("project"), "subagent": self.agent != "main" });
        json!({
            "config": { "projectRules": self.loads_all_rules }, "session": session, "chat": self.id, "followsWrites": true,
            "hasJobs": self.has_jobs,
            "guards": self.guards, "state": self.state, "stored": self.stored,
        })
    }

    pub fn send(&mut self, method: &str, mut params: Value) -> Value {
        params["guards"] = self.context();
        let answer = self.sidecar.call(method, params);
        self.take_update(&answer);
        if let Some(question) = answer.get("question") {
            self.asked.push(format!("{}\n{}", text(&question["text"]), text(&question["detail"])));
            self.send("gate/answer", json!({ "topic": question["topic"], "answer": self.answer }));
        }
        answer
    }

    pub fn take_update(&mut self, answer: &Value) {
        let chat = &answer["chat"];
        if chat["guards"].is_string() {
            self.guards = chat["guards"].clone();
        }
        (self.state, self.stored) = (chat["state"].clone(), chat["stored"].clone());
        self.hear(&chat["report"]);
        let root = format!("{}/", slashed(self.scratch.path("project")));
        let paths = chat["changed"].as_array().unwrap().iter().flat_map(|group| group["paths"].as_array().unwrap());
        self.changed.extend(paths.map(|path| slashed(text(path)).replace(&root, "")));
    }

    fn hear(&mut self, report: &Value) {
        self.notices.extend(report["notices"].as_array().unwrap().iter().map(|notice| text(&notice["text"])));
        self.messages.extend(report["message"].as_str().map(str::to_owned));
    }

    /// Sends a request, and again with the outcomes if its answer has checks to run.
    fn send_verified(&mut self, method: &str, mut params: Value) -> Value {
        let answer = self.send(method, params.clone());
        let Some(runs) = answer["runs"].as_array() else { return answer };
        let outcome = |run: &Value| {
            // On Windows the command is for PowerShell, which doubles a quote inside quotes.
            let command =
                if cfg!(windows) { text(&run["command"]).replace("''", r"'\''") } else { text(&run["command"]) };
            let Ran { code, stdout, stderr } = self.shell(&format!("cd {}; {command}", run["cwd"]));
            json!({ "rule": run["rule"], "written": run["written"], "cwd": run["cwd"], "exitCode": code, "stdout": stdout, "stderr": stderr })
        };
        params["outcomes"] = runs.iter().map(outcome).collect();
        self.send(method, params)
    }

    /// What the model is told at its next step, or nothing.
    pub fn step(&mut self) -> String {
        std::mem::take(&mut self.messages).join("\n")
    }

    /// The gate's answer, with the words of its ruling as `refusal` or `question`.
    pub fn judge(&mut self, tool: &str, arguments: Value) -> Value {
        self.calls += 1;
        let call = json!({ "id": self.calls.to_string(), "name": tool, "input": arguments });
        let mut answer = self.send_verified("gate/before", json!({ "call": call }));
        (answer["refusal"], answer["question"]) =
            (answer["ruling"]["reason"].clone(), answer["ruling"]["text"].clone());
        answer
    }

    /// Why the script would be refused, or nothing.
    pub fn refusal(&mut self, script: &str) -> String {
        text(&self.judge("bash", json!({ "command": script }))["refusal"])
    }

    /// What the user would be asked about the script, or nothing.
    pub fn question(&mut self, script: &str) -> String {
        text(&self.judge("bash", json!({ "command": script }))["question"])
    }

    /// Runs the script unless it is refused, and says yes to any question about the call. Gives the verdict.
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
        if verdict["refusal"].is_string() {
            return;
        }
        self.hear(&verdict["passage"]["report"]);
        let ticket =
            Some(json!({ "ticket": verdict["passage"]["ticket"] })).filter(|params| params["ticket"].is_string());
        ticket.iter().for_each(|params| drop(self.send("gate/start", params.clone())));
        run(self);
        ticket.iter().for_each(|params| drop(self.send("gate/after", params.clone())));
    }

    /// The message with which the turn goes on, or nothing if it ends.
    pub fn stop(&mut self, continuations: u32) -> String {
        self.messages.clear();
        while self.send_verified("gate/stop", json!({ "continuations": continuations }))["question"].is_object()
            && self.messages.is_empty()
        {}
        self.step()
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
