//! A chat against the real sidecar, driven by `inject/advance` as the shim drives it.

use crate::support::{Scratch, Sidecar};
use dsh_sidecar::inject::session::SessionState;
use serde_json::{Value, json};

pub struct Chat {
    pub disk: Scratch,
    pub sidecar: Sidecar,
    pub config: Value,
    pub session: Value,
    pub turn: u64,
    /// Every record so far. Its index is its position in the log.
    pub deliveries: Vec<Value>,
    /// The `progress`, `history` and `ticket` of the answers so far.
    pub state: Value,
    log: Vec<Value>,
    /// How many events of the log that state covers.
    sent_events: usize,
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
            state: json!({ "progress": {} }),
            log: Vec::new(),
            sent_events: 0,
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

    /// The params of the stateless `inject/step` and `inject/explain`.
    pub fn situation(&self, prompts: &[&str], calls: &[Value]) -> Value {
        let mut state = SessionState::default();
        self.log.iter().for_each(|event| state.apply(serde_json::from_value(event.clone()).unwrap()));
        json!({
            "config": self.config, "session": self.session, "history": state.history, "turn": self.turn,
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

    /// The params of `inject/advance`.
    pub fn request(&self, ask: Value) -> Value {
        json!({
            "config": self.config, "history": self.state["history"], "progress": self.state["progress"],
            "session": self.session, "events": self.log[self.sent_events..], "ask": ask,
        })
    }

    /// The answer for a step that then does not start, so the chat stays as it is. A prompt opens the next turn.
    pub fn preview(&mut self, prompts: &[&str], calls: &[Value]) -> Value {
        self.ask_step(self.turn + u64::from(!prompts.is_empty()), prompts, calls)
    }

    fn ask_step(&mut self, turn: u64, prompts: &[&str], calls: &[Value]) -> Value {
        let mut request = self.request(json!({ "step": { "turn": turn, "prompts": prompts } }));
        let events = request["events"].as_array_mut().unwrap();
        events.extend(calls.iter().map(|call| json!({ "type": "call", "call": call })));
        self.sidecar.call("inject/advance", request)
    }

    /// All that the step after these prompts and finished calls appends.
    pub fn step(&mut self, prompts: &[&str], calls: &[Value]) -> String {
        self.push(json!({ "type": "turn", "turn": self.turn }));
        let answer = self.ask_step(self.turn, prompts, calls);
        for key in ["progress", "history", "ticket"] {
            self.state[key] = answer.get(key).unwrap_or(&self.state[key]).clone();
        }
        self.sent_events = self.log.len();

        let (position, notes) = (self.deliveries.len(), answer.get("notes").cloned().unwrap_or(json!({})));
        self.push(json!({ "type": "message", "position": position, "notes": notes, "servesTurn": true }));
        if let Some(changes) = answer.pointer("/instructions/source/changes") {
            self.push(json!({ "type": "instructions", "position": position, "changes": changes }));
        }
        let mut text = answer["instructions"]["text"].as_str().unwrap_or_default().to_owned();
        for message in answer["messages"].as_array().into_iter().flatten() {
            for file in message["source"]["files"].as_array().into_iter().flatten() {
                self.push(json!({ "type": "message", "position": self.deliveries.len(), "files": [file] }));
                self.deliveries.push(file.clone());
            }
            text.extend(message["parts"].as_array().unwrap().iter().map(|part| part["text"].as_str().unwrap()));
        }
        text
    }

    pub fn push(&mut self, event: Value) {
        self.log.push(event);
    }

    /// Takes our oldest `count` records from the model.
    pub fn compact_oldest(&mut self, count: usize) {
        self.push(json!({ "type": "removed", "positions": Vec::from_iter(0..count) }));
    }

    pub fn compact(&mut self) {
        self.compact_oldest(self.deliveries.len() + 1);
    }

    /// Only the session's log is left.
    pub fn restart(&mut self) {
        (self.sidecar, self.state, self.sent_events) = (self.disk.serve(), json!({ "progress": {} }), 0);
    }

    /// The only place that knows how a hold is asked for.
    pub fn would_hold(&mut self, call: &Value) -> bool {
        let call = json!({ "id": "1", "name": call["tool"], "input": call["arguments"] });
        let params = json!({ "call": call, "hold": self.request(json!({ "watch": {} })) });
        self.sidecar.call("gate/before", params)["passage"]["verdict"] == "hold"
    }

    pub fn is_held(&mut self, path: &str) -> bool {
        self.would_hold(&json!({ "tool": "write", "arguments": { "file_path": path } }))
    }

    pub fn explain(&mut self) -> Value {
        self.sidecar.call("inject/explain", self.situation(&["hello"], &[]))
    }

    pub fn describe(&mut self, query: &str) -> String {
        let params = json!({ "situation": self.situation(&[], &[]), "query": query });
        self.sidecar.call("inject/describe", params)["text"].as_str().unwrap().into()
    }

    /// The block that the chat would start with now.
    pub fn system(&mut self) -> String {
        self.sidecar.call("inject/advance", self.request(json!({ "system": {} })))["block"].as_str().unwrap().into()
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
