//! Session environments. The interpreters here are scripts that print their own path and arguments.

mod choosing;
mod discovery;
mod powershell;
#[cfg(unix)]
mod shell;
mod stored;

use crate::{
    support::{Scratch, Sidecar},
    system,
};
use serde_json::{Value, json};
use std::{fs, path::PathBuf};

struct World {
    scratch: Scratch,
    sidecar: Sidecar,
    config: Value,
    session: Value,
}

impl World {
    /// PATH is `bin/`, then `project/bin/`, then the system's.
    fn new() -> Self {
        let scratch = Scratch::new();
        let session = json!({ "id": "s", "workspace": scratch.path("project") });
        Self { sidecar: Self::serve(&scratch, &[]), scratch, config: json!({}), session }
    }

    fn search_path(scratch: &Scratch) -> String {
        let folders = [scratch.path("bin"), scratch.path("project/bin"), "/usr/bin".into(), "/bin".into()];
        std::env::join_paths(folders).unwrap().into_string().unwrap()
    }

    fn serve(scratch: &Scratch, variables: &[(&str, &str)]) -> Sidecar {
        let variables = variables.iter().map(|(name, relative)| (name, scratch.path(relative)));
        Sidecar::start(scratch.command().arg("serve").env("PATH", Self::search_path(scratch)).envs(variables))
    }

    fn text(&self, relative: &str) -> String {
        self.scratch.path(relative).to_str().unwrap().to_owned()
    }

    fn script(&self, relative: &str, body: &str) -> PathBuf {
        system::write_program(&self.scratch.path(relative), body)
    }

    fn programs(&self, prefix: &str, relatives: &[&str]) {
        for relative in relatives {
            self.script(&format!("{prefix}/{relative}"), r#"echo "$0" "$@""#);
        }
    }

    fn venv(&self, prefix: &str) {
        self.scratch.write(format!("{prefix}/pyvenv.cfg"), "home = /usr/bin\nversion = 3.11.7\n");
        self.programs(prefix, &["bin/python", "bin/python3", "bin/pip", "bin/pip3"]);
    }

    fn conda(&self, prefix: &str, programs: &[&str]) {
        for record in ["history", "python-dateutil-2.9.0-0.json", "python-3.12.4-h1_0.json", "r-base-4.3.3-h2_1.json"] {
            self.scratch.write(format!("{prefix}/conda-meta/{record}"), "");
        }
        self.programs(prefix, programs);
    }

    fn try_call(&mut self, method: &str, mut params: Value) -> Result<Value, Value> {
        params["session"] = self.session.clone();
        params["config"] = self.config.clone();
        self.sidecar.try_call(&format!("envs/{method}"), params)
    }

    #[track_caller]
    fn call(&mut self, method: &str) -> Value {
        self.try_call(method, json!({})).unwrap()
    }

    /// The answer to `/env INPUT`, with the scratch folder as `@`.
    #[track_caller]
    fn env(&mut self, input: &str) -> String {
        let answer = self.try_call("command", json!({ "input": input })).unwrap();
        self.short(answer["text"].as_str().unwrap())
    }

    /// The code and message of a refused `/env INPUT`.
    #[track_caller]
    fn refusal(&mut self, input: &str) -> String {
        let error = self.try_call("command", json!({ "input": input })).unwrap_err();
        self.short(&format!("{}: {}", error["data"]["code"].as_str().unwrap(), error["message"].as_str().unwrap()))
    }

    fn short(&self, text: &str) -> String {
        self.scratch.shorten(text, "@")
    }

    /// The listing without what this machine has of its own.
    fn listed(&mut self) -> Vec<String> {
        self.env("list").lines().filter(|line| line.contains('@')).map(str::to_owned).collect()
    }

    /// The prefix in a slot, or nothing.
    fn chosen(&mut self, slot: &str) -> String {
        let status = self.call("get");
        self.short(status["selection"][slot]["prefix"].as_str().unwrap_or_default())
    }

    fn become_session(&mut self, id: &str, ancestors: &[&str]) {
        self.session["id"] = id.into();
        self.session["ancestors"] = ancestors.into();
    }

    fn stored(&self, name: &str) -> String {
        fs::read_to_string(self.scratch.path("home/.dsh").join(name)).unwrap()
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
