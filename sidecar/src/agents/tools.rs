//! From the tools that an agent's file names, in Claude Code's spelling, to dsh's.

use crate::{
    call::tools::*,
    message,
    message::Message,
    permission::{Rule, limit::entries},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// Tool names. One that ends in `*` stands for all that start with the rest.
#[derive(Serialize, JsonSchema)]
pub struct AgentTools {
    allow: BTreeSet<String>,
    /// Wins over `allow`.
    deny: BTreeSet<String>,
    /// The tools that it was given only with patterns, as in `Bash(git log:*)`, for the gate to hold it to.
    #[serde(skip)]
    pub only: BTreeMap<String, Vec<String>>,
}

impl AgentTools {
    /// No tools, except the one with which a subagent reports to its parent.
    pub fn none() -> Self {
        // A subagent of its own, or a program that calls tools, would not be held to the list.
        let deny = INDIRECT.iter().map(|name| (*name).to_owned()).collect();
        Self { allow: BTreeSet::from([SEND_MESSAGE.to_owned()]), deny, only: BTreeMap::new() }
    }

    /// `None` when nothing is limited. What cannot be enforced is left out, never let through.
    pub fn translate(allowed: Option<&[String]>, denied: &[String], warnings: &mut Vec<Message>) -> Option<Self> {
        let allowed = allowed.filter(|names| !names.iter().any(|name| name == "*"));
        if allowed.is_none() && denied.is_empty() {
            return None;
        }
        let mut tools = Self::none();
        if allowed.is_none() {
            tools.allow.insert("*".into());
        }
        let mut unlimited = BTreeSet::new();
        for entry in entries(allowed.unwrap_or_default()) {
            let name = entry.split('(').next().unwrap_or_default();
            let names = dsh_names(name, false);
            if names.is_empty() {
                warnings.push(message!("the tool `{entry}` is not available to it", "它无法使用工具 `{entry}`"));
            } else if name == entry || entry.ends_with("(*)") {
                unlimited.extend(names.iter().cloned());
            } else if let Err(problem) = Rule::parse(&entry) {
                warnings
                    .push(message!("the tool `{entry}` is not given: {problem}", "不提供工具 `{entry}`：{problem}"));
                continue;
            } else {
                for limited in names.iter().filter(|name| *name != ANY_JOB_TOOL) {
                    tools.only.entry(limited.clone()).or_default().extend(alternatives(&entry));
                }
            }
            tools.allow.extend(names);
        }
        tools.only.retain(|name, _| !unlimited.contains(name));
        for entry in entries(denied) {
            let name = entry.split('(').next().unwrap_or_default();
            if name != entry {
                warnings.push(message!("`{entry}` takes away all of `{name}`", "`{entry}` 会禁用整个 `{name}`"));
            }
            tools.deny.extend(dsh_names(name, true));
        }
        Some(tools)
    }
}

/// Authors write `Bash(git add:*, git diff:*)` for two entries.
fn alternatives(entry: &str) -> Vec<String> {
    match entry.strip_suffix(')').and_then(|entry| entry.split_once('(')) {
        Some((tool, inside)) if !inside.contains(['{', '"', '\'']) => {
            let patterns = inside.split(',').map(str::trim).filter(|pattern| !pattern.is_empty());
            patterns.map(|pattern| format!("{tool}({pattern})")).collect()
        }
        _ => vec![entry.to_owned()],
    }
}

fn dsh_names(entry: &str, is_denied: bool) -> Vec<String> {
    if let Some(rest) = entry.strip_prefix(MCP_PREFIX) {
        let is_whole_server = !rest.contains("__") && !rest.ends_with('*');
        return vec![if is_whole_server { format!("{entry}__*") } else { entry.to_owned() }];
    }
    let is_named =
        |tool: &&Tool| tool.is_called(entry) || tool.former_name.is_some_and(|name| name.eq_ignore_ascii_case(entry));
    let mut names = Vec::new();
    for tool in TOOLS.iter().filter(is_named).filter(|tool| is_denied || tool.is_grantable) {
        // A command may go on as a job, and the editor and a terminal would do the work of a denied tool.
        names.extend(match tool.effect {
            Effect::RunsScript if is_denied => vec![tool.name, ANY_JOB_TOOL, ANY_TERMINAL_TOOL],
            Effect::RunsScript => vec![tool.name, ANY_JOB_TOOL],
            Effect::Reads | Effect::Writes if is_denied => vec![tool.name, EDITOR],
            _ if tool.name == JOB_OUTPUT => vec![ANY_JOB_TOOL],
            _ => vec![tool.name],
        });
    }
    if names.is_empty() && is_denied {
        names.push(entry);
    }
    names.into_iter().map(str::to_owned).collect()
}
