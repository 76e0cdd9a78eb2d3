//! What mcp.json asks for: a view of each server for the page, and a launch for each that can run.

use super::{
    CONTAINERS, Servers,
    entry::{Entry, McpSettings},
    expand::{Expander, McpEndpoint, Values},
    key_in, names,
};
use crate::{failure::Result, files::json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeSet, HashMap},
    path::PathBuf,
};

const STARTUP_WAIT_MS: u32 = 10_000;
const TOOL_CALL_TIMEOUT_MS: u32 = 60_000;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct McpPlanParams {
    /// The `serverName` of each server that the profile has switched on.
    profile_namespaces: Vec<String>,
    /// Registered tools that did not come from mcp.json.
    foreign_tools: Vec<String>,
    /// Values for the `unsetVariables` of an earlier answer.
    variables: Values,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct McpPlan {
    path: PathBuf,
    servers: Vec<McpServer>,
    /// Holds secret values: for dsh's MCP client alone.
    launches: Vec<McpLaunch>,
    unset_variables: BTreeSet<String>,
    warnings: Vec<String>,
}

/// Holds no value of `env` or `headers`.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct McpServer {
    name: String,
    /// Its tools are `mcp__NAMESPACE__TOOL`.
    namespace: String,
    /// Hand it back to save.
    version: String,
    enabled: bool,
    settings: McpSettings,
    /// The names in `env` or `headers`.
    secret_names: Vec<String>,
    unused_keys: Vec<String>,
    /// Why it is not started.
    problem: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct McpLaunch {
    namespace: String,
    endpoint: McpEndpoint,
    tool_call_timeout_ms: u32,
    /// How long after the server's start a new session still waits for its tools.
    startup_wait_ms: u32,
    /// As dsh would register them.
    disabled_tools: Vec<String>,
    /// The variables that were expanded, so that their values can be kept out of error texts.
    variables: Values,
}

pub fn plan(params: McpPlanParams) -> Result<McpPlan> {
    let path = super::file();
    let document = json::load(&path)?.map(|loaded| loaded.object).unwrap_or_default();
    let Servers { keys, entries } = Servers::of(&document)?;
    let containers = CONTAINERS.iter().filter_map(|container| key_in(&document, &[container]));
    let unread = containers.filter(|key| keys.first().is_some_and(|read| read != key));
    let warnings = unread.map(|key| format!("\"{key}\" is not read; move its servers into \"{}\"", keys[0])).collect();

    let mut plan = McpPlan { path, servers: vec![], launches: vec![], unset_variables: BTreeSet::new(), warnings };
    let mut owners: HashMap<String, String> =
        params.profile_namespaces.iter().map(|taken| (taken.clone(), "a server of the profile".into())).collect();
    for (name, value) in entries {
        let entry = Entry::read(&value);
        let namespace = names::namespace(&name);
        let mut expander = Expander::new(&params.variables);
        let endpoint = entry.problem.clone().map_or_else(|| expander.endpoint(&entry), Err);
        let conflict = || conflict(&namespace, &owners, &params.foreign_tools);
        let problem = endpoint.as_ref().err().cloned().or_else(|| entry.enabled.then(conflict).flatten());
        plan.unset_variables.append(&mut expander.unset);
        if let (Ok(endpoint), None, true) = (endpoint, &problem, entry.enabled) {
            owners.insert(namespace.clone(), format!("the server \"{name}\""));
            plan.launches.push(McpLaunch {
                namespace: namespace.clone(),
                endpoint,
                tool_call_timeout_ms: entry.settings.tool_call_timeout_ms.unwrap_or(TOOL_CALL_TIMEOUT_MS),
                startup_wait_ms: entry.settings.startup_wait_ms.unwrap_or(STARTUP_WAIT_MS),
                disabled_tools: (entry.disabled_tools.iter())
                    .map(|tool| names::public_tool_name(&namespace, tool))
                    .collect(),
                variables: expander.used,
            });
        }
        plan.servers.push(McpServer {
            name,
            namespace,
            version: entry.version(),
            enabled: entry.enabled,
            secret_names: entry.secret_names(),
            settings: entry.settings,
            unused_keys: entry.unused_keys,
            problem,
        });
    }
    Ok(plan)
}

fn conflict(namespace: &str, owners: &HashMap<String, String>, foreign_tools: &[String]) -> Option<String> {
    let prefix = names::tool_prefix(namespace);
    let plugin = || foreign_tools.iter().any(|tool| tool.starts_with(&prefix)).then_some("another plugin");
    let owner = owners.get(namespace).map(String::as_str).or_else(plugin)?;
    Some(format!("conflict: {owner} already has the tool names {prefix}*; rename this server"))
}
