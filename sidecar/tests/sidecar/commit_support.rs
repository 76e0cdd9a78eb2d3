//! A real repository with a commit session on it.

use crate::{
    support::{GIT_SETTINGS, Scratch, Sidecar},
    system,
};
use serde_json::{Value, json};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
    time::{Duration, Instant},
};

pub struct Project {
    pub sidecar: Sidecar,
    pub scratch: Scratch,
    pub root: PathBuf,
    pub session: String,
    pub config: Value,
}

pub fn numbered(count: usize) -> String {
    (1..=count).map(|number| format!("line {number}\n")).collect()
}

/// `numbered(30)` with these lines edited.
pub fn edited(lines: &[usize]) -> String {
    (1..=30).map(|at| if lines.contains(&at) { format!("edit {at}\n") } else { format!("line {at}\n") }).collect()
}

pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "waited in vain");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

impl Project {
    /// With a first commit of `files`, unless there are none.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let scratch = Scratch::new();
        scratch.write("home/.gitconfig", GIT_SETTINGS);
        let (root, sidecar) = (scratch.path("project"), scratch.serve());
        let project = Self { scratch, sidecar, root, session: "session-git-commit-1".into(), config: json!({}) };
        project.git("init -q -b main --template=");
        if !files.is_empty() {
            files.iter().for_each(|(path, content)| project.write(path, content));
            project.commit_all("Start");
        }
        project
    }

    /// Another process, on the same home.
    pub fn restart(&mut self) -> Sidecar {
        std::mem::replace(&mut self.sidecar, self.scratch.serve())
    }

    pub fn try_git(&self, line: &str) -> Output {
        let mut git = Command::new("git");
        system::isolate(&mut git, &self.scratch.path("home"));
        git.env("GIT_OPTIONAL_LOCKS", "0").current_dir(&self.root).args(shlex::split(line).unwrap()).output().unwrap()
    }

    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        let output = self.try_git(line);
        assert!(output.status.success(), "git {line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub fn commit_all(&self, message: &str) {
        self.git("add -A");
        self.git(&format!("commit -q -m '{message}'"));
    }

    /// Oldest first.
    pub fn subjects(&self) -> Vec<String> {
        self.git("log --reverse --format=%s").lines().map(str::to_owned).collect()
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        self.scratch.write(self.root.join(path), content);
    }

    pub fn make_executable(&self, path: impl AsRef<Path>) {
        system::make_executable(&self.root.join(path));
    }

    pub fn hook(&self, name: &str, script: &str) {
        self.make_executable(
            self.scratch.write(format!("project/.git/hooks/{name}"), format!("#!/bin/sh\n{script}\n")),
        );
    }

    /// Every file's mode, time and bytes.
    pub fn work_tree(&self) -> BTreeMap<PathBuf, (fs::Permissions, std::time::SystemTime, Vec<u8>)> {
        let (mut files, mut folders) = (BTreeMap::new(), vec![self.root.clone()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap().flatten().filter(|entry| entry.file_name() != ".git") {
                let (path, metadata) = (entry.path(), entry.metadata().unwrap());
                if metadata.is_dir() {
                    folders.push(path);
                    continue;
                }
                let link = fs::read_link(&path).map(|target| target.into_os_string().into_encoded_bytes());
                let bytes = link.or_else(|_| fs::read(&path)).unwrap();
                files.insert(path, (metadata.permissions(), metadata.modified().unwrap(), bytes));
            }
        }
        files
    }

    pub fn params(&self, mut more: Value) -> Value {
        (more["session"], more["cwd"], more["config"]) = (json!(self.session), json!(self.root), self.config.clone());
        more
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, more: Value) -> Value {
        let params = self.params(more);
        self.sidecar.call(method, params)
    }

    pub fn tool_params(&self, name: &str, arguments: Value) -> Value {
        self.params(json!({ "name": format!("commit_agent_{name}"), "arguments": arguments }))
    }

    pub fn try_tool(&mut self, name: &str, arguments: Value) -> Result<Value, Value> {
        let params = self.tool_params(name, arguments);
        self.sidecar.try_call("commit/tool", params)
    }

    /// What the model reads.
    #[track_caller]
    pub fn tool(&mut self, name: &str, arguments: Value) -> String {
        self.try_tool(name, arguments).unwrap()["text"].as_str().unwrap().into()
    }

    /// The message, which must come with this code.
    #[track_caller]
    pub fn refusal(&mut self, name: &str, arguments: Value, code: &str) -> String {
        let error = self.try_tool(name, arguments).unwrap_err();
        assert_eq!(error["data"]["code"], code, "{error}");
        error["message"].as_str().unwrap().into()
    }

    pub fn status(&mut self) -> String {
        self.tool("status", json!({}))
    }

    pub fn changes(&mut self) -> Vec<Value> {
        serde_json::from_value(self.call("commit/status", json!({}))["changes"].take()).unwrap()
    }

    #[track_caller]
    pub fn id(&mut self, path: &str, staged: bool) -> String {
        let changes = self.changes();
        let change = changes.iter().find(|change| change["file"]["path"] == path && change["staged"] == staged);
        change.unwrap()["id"].as_str().unwrap().into()
    }

    pub fn plan(&mut self) -> Value {
        self.call("commit/plan", json!({}))["plan"].take()
    }

    #[track_caller]
    pub fn publish(&mut self, draft: Value) -> u64 {
        self.try_tool("publish_plan", draft).unwrap()["revision"].as_u64().unwrap()
    }

    /// One commit a path, named after it. The rest is excluded.
    #[track_caller]
    pub fn publish_paths(&mut self, paths: &[&str]) -> u64 {
        let commits: Vec<_> = paths.iter().map(|path| json!({ "message": path, "paths": [path] })).collect();
        let excluded = if paths.contains(&".") { json!([]) } else { json!([{ "paths": ["."], "reason": "later" }]) };
        self.publish(json!({ "commits": commits, "excluded": excluded }))
    }

    #[track_caller]
    pub fn review(&mut self, revision: u64) -> Value {
        self.try_tool("request_approval", json!({ "revision": revision })).unwrap()["review"].take()
    }

    pub fn try_answer(&mut self, review: &Value, answer: Value) -> Result<Value, Value> {
        let params =
            self.params(json!({ "revision": review["revision"], "digest": review["digest"], "answer": answer }));
        self.sidecar.try_call("commit/answer", params)
    }

    #[track_caller]
    pub fn approve(&mut self, revision: u64) {
        let review = self.review(revision);
        self.try_answer(&review, json!({ "kind": "answered", "selected": [review["approve"]] })).unwrap();
    }

    /// Approves and executes.
    #[track_caller]
    pub fn run(&mut self, revision: u64) -> String {
        self.approve(revision);
        self.tool("execute_plan", json!({ "revision": revision }))
    }
}
