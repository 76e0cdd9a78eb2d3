//! A session as the shim would report it, against the real sidecar.

use crate::support::{Scratch, Sidecar};
use serde_json::{Value, json};

pub struct Chat {
    pub disk: Scratch,
    pub sidecar: Sidecar,
    pub config: Value,
    pub session: Value,
    pub turn: u64,
    pub deliveries: Vec<Value>,
    heard: Vec<Value>,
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
        Self { sidecar: disk.serve(), disk, config, session, turn: 0, deliveries: Vec::new(), heard: Vec::new() }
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
        let history = json!({ "deliveries": self.deliveries, "heard": self.heard });
        json!({
            "config": self.config, "session": self.session, "history": history, "turn": self.turn,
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
        self.heard.extend(answer["heard"].as_array().unwrap().clone());
        let mut text = String::new();
        for message in answer["messages"].as_array().unwrap() {
            self.deliveries.extend(message["source"]["files"].as_array().cloned().unwrap_or_default());
            text.extend(message["parts"].as_array().unwrap().iter().map(|part| part["text"].as_str().unwrap()));
        }
        text
    }

    /// Takes our oldest `count` records from the model.
    pub fn compact_oldest(&mut self, count: usize) {
        for delivery in self.deliveries.iter_mut().take(count).filter(|kept| kept["removedInTurn"].is_null()) {
            delivery["removedInTurn"] = self.turn.into();
        }
    }

    pub fn compact(&mut self) {
        self.compact_oldest(usize::MAX);
    }

    /// Only the session's log is left.
    pub fn restart(&mut self) {
        self.sidecar = self.disk.serve();
        self.heard.clear();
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
        let project = format!("{}/", self.disk.path("project").display());
        let row = |file: &Value| {
            let path = file["path"].as_str().unwrap().replace(&project, "");
            format!("{path}: {}", file["why"]["code"].as_str().unwrap_or("injected"))
        };
        self.explain()["files"].as_array().unwrap().iter().map(row).collect()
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
