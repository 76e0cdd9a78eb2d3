//! A session against the real sidecar. The product's own state machine keeps track of what the model has.

use crate::support::{Scratch, Sidecar};
use dsh_sidecar::inject::session::{SessionEvent, SessionState};
use serde_json::{Value, json};

pub struct Chat {
    pub disk: Scratch,
    pub sidecar: Sidecar,
    pub config: Value,
    pub session: Value,
    pub turn: u64,
    /// Every record so far. Its index is its position in the log.
    pub deliveries: Vec<Value>,
    state: SessionState,
    log: Vec<SessionEvent>,
}

pub fn entry(path: &str, mode: &str) -> Value {
    json!({ "path": path, "mode": mode })
}

pub fn read(path: &str) -> Value {
    json!({ "tool": "read", "arguments": { "file_path": path } })
}

impl Chat {
    pub fn new(config: Value) -> Self {
        let disk = Scratch::new();
        let session = json!({ "cwd": disk.path("project") });
        Self {
            sidecar: disk.serve(),
            disk,
            config,
            session,
            turn: 0,
            deliveries: Vec::new(),
            state: SessionState::default(),
            log: Vec::new(),
        }
    }

    pub fn listing(entries: impl IntoIterator<Item = Value>) -> Self {
        Self::new(json!({ "entries": Vec::from_iter(entries) }))
    }

    pub fn with_project_rules() -> Self {
        Self::new(json!({ "projectRules": true }))
    }

    /// Writes a file of the project.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        self.disk.write(format!("project/{path}"), content);
    }

    pub fn remove(&self, path: &str) {
        std::fs::remove_file(self.disk.path("project").join(path)).unwrap();
    }

    pub fn situation(&self, prompts: &[&str], calls: &[Value]) -> Value {
        json!({
            "config": self.config, "session": self.session, "history": self.state.history, "turn": self.turn,
            "startsTurn": !prompts.is_empty(), "prompts": prompts, "calls": calls,
        })
    }

    /// All that a turn's first step appends.
    pub fn say(&mut self, prompt: &str) -> String {
        self.turn += 1;
        self.step(&[prompt], &[])
    }

    /// All that the step after reading this file appends.
    pub fn touch(&mut self, path: &str) -> String {
        self.step(&[], &[read(path)])
    }

    pub fn step(&mut self, prompts: &[&str], calls: &[Value]) -> String {
        let answer = self.sidecar.call("inject/step", self.situation(prompts, calls));
        let notes = json!({ "heard": answer["heard"], "told": answer.get("told").unwrap_or(&json!([])) });
        self.append(json!({ "type": "message", "position": self.deliveries.len(), "notes": notes }));
        let mut text = String::new();
        for message in answer["messages"].as_array().unwrap() {
            for file in message["source"]["files"].as_array().into_iter().flatten() {
                self.append(json!({ "type": "message", "position": self.deliveries.len(), "files": [file] }));
                self.deliveries.push(file.clone());
            }
            text.extend(message["parts"].as_array().unwrap().iter().map(|part| part["text"].as_str().unwrap()));
        }
        text
    }

    /// Takes our oldest `count` records from the model.
    pub fn compact_oldest(&mut self, count: usize) {
        self.append(json!({ "type": "turn", "turn": self.turn }));
        self.append(json!({ "type": "removed", "positions": Vec::from_iter(0..count.min(self.deliveries.len())) }));
    }

    fn append(&mut self, event: Value) {
        let event: SessionEvent = serde_json::from_value(event).unwrap();
        self.log.push(event.clone());
        self.state.apply(event);
    }

    pub fn compact(&mut self) {
        self.compact_oldest(usize::MAX);
    }

    /// Only the session's log is left.
    pub fn restart(&mut self) {
        self.sidecar = self.disk.serve();
        self.state = SessionState::default();
        self.log.iter().for_each(|event| self.state.apply(event.clone()));
    }

    pub fn is_held(&mut self, path: &str) -> bool {
        let call = json!({ "tool": "write", "arguments": { "file_path": path } });
        let params = json!({ "situation": self.situation(&[], &[]), "call": call });
        self.sidecar.call("inject/hold", params)["reason"].is_string()
    }

    pub fn explain(&mut self) -> Value {
        self.sidecar.call("inject/explain", self.situation(&["hello"], &[]))
    }

    pub fn describe(&mut self, query: &str) -> String {
        let params = json!({ "situation": self.situation(&[], &[]), "query": query });
        self.sidecar.call("inject/describe", params)["text"].as_str().unwrap().into()
    }

    pub fn system(&mut self) -> String {
        self.sidecar.call("inject/system", self.situation(&[], &[]))["block"].as_str().unwrap_or_default().into()
    }

    /// Each row of the explanation as `path from the project: the reason's code, or injected`.
    pub fn rows(&mut self) -> Vec<String> {
        let files = self.explain()["files"].take();
        let row = |file: &Value| {
            let path = self.disk.without_project(file["path"].as_str().unwrap());
            format!("{path}: {}", file["why"]["code"].as_str().unwrap_or("injected"))
        };
        files.as_array().unwrap().iter().map(row).collect()
    }

    pub fn reason(&mut self, row: usize) -> String {
        self.explain()["files"][row]["reason"].as_str().unwrap_or_default().into()
    }

    pub fn warnings(&mut self) -> String {
        self.explain()["warnings"].to_string()
    }
}

/// The text of each framed file, without its last line end.
pub fn bodies(text: &str) -> Vec<&str> {
    let framed = text.split("<pfi-file path=\"").skip(1);
    framed.map(|file| file.split_once("\">\n").unwrap().1.split_once("\n</pfi-file>").unwrap().0).collect()
}

pub const NOTHING: [&str; 0] = [];
