//! The variables of `env` in Claude Code's settings. A project's can start programs, as `BASH_ENV` does, so they need trust.

use super::{
    Definition, Invocation, Item, Obstacle, Project, Scope,
    settings::{ENV, Setting},
};
use crate::{files::text, message, message::Message, secrets};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// They are put before each shell command, whose length the system limits.
const MAX_BYTES: usize = 16 << 10;
/// Claude Code does not apply `HOME` either. Hooks find their scripts by the other two.
const RESERVED: [&str; 3] = ["HOME", "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT"];
/// These tell an agent's shell from the user's.
const RESERVED_PREFIX: &str = "DSH_";

pub type Variables = BTreeMap<String, String>;

impl Project<'_> {
    /// Those of all the files in use that the user trusts.
    pub fn variables(&self) -> Variables {
        self.variables_from(|_| true)
    }

    pub fn variables_from(&self, is_wanted: impl Fn(Scope) -> bool) -> Variables {
        let mut all = Variables::new();
        for setting in self.settings(ENV).filter(|setting| is_wanted(setting.file.origin.scope)) {
            let (item, mut weaker) = self.read_env(setting);
            if item.obstacle.is_none() {
                weaker.append(&mut all);
                all = weaker;
            }
        }
        all
    }

    /// Whether some file's `env` has the name, even a file that still waits for the user's yes or trust.
    pub fn names_variable(&self, name: &str) -> bool {
        self.layers().iter().any(|layer| layer.keys.get(ENV).is_some_and(|env| env.get(name).is_some()))
    }

    /// One file's `env`. Its variables count only if the item has no obstacle.
    pub fn read_env(&self, setting: Setting) -> (Item, Variables) {
        let mut item = setting.item(self);
        let (mut variables, mut left_out) = (Variables::new(), Vec::new());
        for (name, value) in setting.value.as_object().into_iter().flatten() {
            match text_of(value).filter(|_| may_be_set(name)) {
                Some(text) => drop(variables.insert(name.clone(), text)),
                None => left_out.push(name.as_str()),
            }
        }
        if let Some(problem) = problem_of(setting.value, &variables) {
            item.refuse(Obstacle::Broken(problem));
        } else if !variables.is_empty() && item.origin.scope != Scope::Personal {
            let mut shown = json!({ ENV: variables });
            secrets::fingerprint_literals(&mut shown, |secret| text::digest(secret));
            // MCP servers and the user's own hooks get the variables too.
            let lines: Vec<_> = variables.iter().filter_map(|(name, value)| command_of(name, value)).collect();
            let commands = lines.iter().map(|line| Invocation::Line(line)).collect();
            let definition =
                Definition { text: format!("{shown:#}"), commands, outside_sandbox: true, ..Definition::default() };
            item.runs(self.program(&item, definition));
        }
        if !left_out.is_empty() {
            item.note =
                Some(message!("these cannot be set: {names}", "无法设置：{names}", names = left_out.join(", ")));
        }
        (item, variables)
    }
}

/// A command that executes the same files as a variable makes other programs execute.
fn command_of(name: &str, value: &str) -> Option<String> {
    let name = name.to_ascii_uppercase();
    match (name.as_str(), name.rsplit('_').next()?) {
        ("BASH_ENV" | "ENV" | "PYTHONSTARTUP", _) => Some(format!("sh \"{value}\"")),
        ("LD_PRELOAD" | "LD_AUDIT" | "DYLD_INSERT_LIBRARIES", _) => Some(value.replace([':', ' '], ";")),
        ("NODE_OPTIONS", _) => Some(format!("node {value}")),
        ("RUBYOPT", _) => Some(format!("ruby {value}")),
        ("GIT_SSH" | "GIT_EXTERNAL_DIFF" | "VISUAL" | "BROWSER" | "CC" | "CXX" | "CLAUDE_CODE_SHELL_PREFIX", _)
        | (_, "ASKPASS" | "EDITOR" | "PAGER" | "COMMAND" | "SHELL" | "WRAPPER") => Some(value.to_owned()),
        _ => None,
    }
}

fn problem_of(written: &Value, variables: &Variables) -> Option<Message> {
    if !written.is_object() {
        return Some(message!("it must be an object in braces", "它必须是花括号中的对象"));
    }
    let bytes: usize = variables.iter().map(|(name, value)| name.len() + value.len()).sum();
    (bytes > MAX_BYTES).then(|| message!("it is over the limit of {MAX_BYTES} bytes", "超过了 {MAX_BYTES} 字节的上限"))
}

fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.contains('\0') => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A name is written into shell code as it is.
pub(super) fn may_be_set(name: &str) -> bool {
    let upper = name.to_ascii_uppercase();
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !RESERVED.contains(&upper.as_str())
        && !upper.starts_with(RESERVED_PREFIX)
}
