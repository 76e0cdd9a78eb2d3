//! What the files ask for: a view of each server for the page, and a launch for each that can run.

use super::{
    document::{self, Servers},
    endpoint::{McpEndpoint, Values},
    entry::{Entry, McpSettings, McpTransport},
    expand::{self, Expansion},
    inherit, names, redact,
    setup::{self, SetupServer},
};
use crate::{
    failure::Result,
    files::{boundary::Boundary, disk::LiveDisk, json, locate::Locator, paths::UserFolders},
    message,
    message::Message,
    project::{Item, Obstacle, Origin, Project, Scope, Status},
    secrets::{KnownSecrets, SecretText},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeSet, HashMap},
    path::PathBuf,
};

const STARTUP_WAIT_MS: u32 = 10_000;
const TOOL_CALL_TIMEOUT_MS: u32 = 60_000;

const SCHEDULE: McpSchedule = McpSchedule {
    retry_delays_ms: &[1000, 4000, 15_000, 60_000, 300_000],
    start_timeout_ms: 600_000,
    stable_after_ms: 30_000,
    probe_interval_ms: 5000,
    probe_timeout_ms: 5000,
    gone_statuses: &[502, 503, 504],
    idle_after_ms: 900_000,
};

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

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct McpPlanWorkspaceParams {
    /// The folder that the sessions started in.
    cwd: PathBuf,
    /// The injector's setting: where a project's links may lead.
    #[serde(default)]
    allowed_roots: Vec<String>,
    #[serde(flatten)]
    shared: McpPlanParams,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct McpPlan {
    path: PathBuf,
    servers: Vec<McpServer>,
    /// Holds secret values: for dsh's MCP client alone.
    launches: Vec<McpLaunch>,
    unset_variables: BTreeSet<String>,
    warnings: Vec<Message>,
    schedule: McpSchedule,
}

/// When to reconnect, and when to check on a remote server. The shim can follow it during an outage of the sidecar.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct McpSchedule {
    /// The wait after the first failure in a row, after the second, and so on. After the last there is no retry.
    retry_delays_ms: &'static [u32],
    /// How long a local server may take to answer. A first `npx -y` downloads it.
    start_timeout_ms: u32,
    /// A connection that lasts this long resets the count of failures.
    stable_after_ms: u32,
    /// The least time between two checks.
    probe_interval_ms: u32,
    probe_timeout_ms: u32,
    /// What a gateway answers when the server behind it is down.
    gone_statuses: &'static [u16],
    /// A workspace's servers are stopped when none of its sessions has run for this long.
    idle_after_ms: u32,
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
    /// The command line or URL, without secrets.
    summary: String,
    /// The names in `env` or `headers`, whichever its transport uses.
    secret_names: Vec<String>,
    /// The names in the other of the two, kept from before a change of transport.
    other_secret_names: Vec<String>,
    unused_keys: Vec<String>,
    /// Why it is not started.
    problem: Option<Message>,
    /// Absent for a server of mcp.json.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    setup: Option<McpSetup>,
}

/// A server as an item of the project's setup.
#[derive(Serialize, JsonSchema)]
struct McpSetup {
    id: String,
    path: PathBuf,
    origin: Origin,
    status: Status,
    /// Whether the Project tab's switch for it is on. Absent when that switch would change nothing.
    switch: Option<bool>,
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
    /// The environment variables that were expanded into the endpoint.
    variables: Values,
    /// For `mcp/redact` and `mcp/explain`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    secrets: Vec<SecretText>,
    /// The only environment variables that it may inherit. Absent when it inherits all that dsh passes on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    inherits: Option<Vec<&'static str>>,
}

pub fn plan(params: McpPlanParams) -> Result<McpPlan> {
    let path = document::own_file();
    let document = json::load(&path)?.map(|loaded| loaded.object).unwrap_or_default();
    let servers = Servers::of(&document)?;
    let mut planner = ServerPlanner::new(path, &params);
    planner.plan.warnings = servers.warnings(&document);
    for (name, value) in servers.entries {
        let entry = Entry::read(&value);
        let expansion = expand::expand(&entry, &params.variables, None);
        planner.add(name, entry, expansion, None);
    }
    Ok(planner.plan)
}

/// The servers that run for one workspace alone: the project's, those of the user's other tools, and plugins'.
pub fn plan_workspace(
    McpPlanWorkspaceParams { cwd, allowed_roots, shared }: McpPlanWorkspaceParams,
) -> Result<McpPlan> {
    let (disk, user) = (LiveDisk::default(), UserFolders::of_this_user());
    let locator = Locator::new(&disk);
    let start = Some(cwd.as_path()).filter(|cwd| cwd.is_absolute());
    let boundary = Boundary::of_this_user(&locator, start, &allowed_roots);
    let project = Project::open(&locator, &boundary, &user, start);

    let mut planner = ServerPlanner::new(cwd.clone(), &shared);
    planner.plan.warnings.extend(project.problem.clone().map(|failure| failure.message));
    let is_chosen = |item: &Item| project.candidate_paths(item.kind).contains(&item.path);
    for SetupServer { item, server } in setup::read_all(&project, &shared.variables) {
        match (server, &item.obstacle) {
            _ if item.is_fixed => {}
            (Some((entry, expansion)), _) => {
                planner.add(item.name.clone().unwrap_or_default(), entry, expansion, Some(&item));
                // Whatever is wrong with a server that the user never asked for is no failure of their session.
                if let Some(server) = planner.plan.servers.last_mut().filter(|_| item.obstacle.is_some()) {
                    server.enabled &= is_chosen(&item);
                }
            }
            (None, Some(Obstacle::Broken(problem))) if is_chosen(&item) => planner.plan.warnings.push(problem.clone()),
            (None, _) => {}
        }
    }
    Ok(planner.plan)
}

struct ServerPlanner<'a> {
    plan: McpPlan,
    /// Who has each namespace, in words.
    owners: HashMap<String, Message>,
    foreign_tools: &'a [String],
}

impl<'a> ServerPlanner<'a> {
    fn new(path: PathBuf, params: &'a McpPlanParams) -> Self {
        let profile = message!("a server of the profile", "profile 中的服务器");
        let (servers, launches, warnings) = Default::default();
        Self {
            plan: McpPlan { path, servers, launches, warnings, unset_variables: BTreeSet::new(), schedule: SCHEDULE },
            owners: params.profile_namespaces.iter().map(|taken| (taken.clone(), profile.clone())).collect(),
            foreign_tools: &params.foreign_tools,
        }
    }

    /// `item` is given for a server that is not from mcp.json.
    fn add(&mut self, name: String, entry: Entry, mut expansion: Expansion, item: Option<&Item>) {
        self.plan.unset_variables.append(&mut expansion.unset);
        let namespace = names::namespace(&name);
        let obstacle = item.and_then(|item| item.obstacle.as_ref());
        let is_off = obstacle.is_some_and(|obstacle| matches!(obstacle.status(), Status::Unused | Status::Excluded));
        let enabled = entry.enabled && !is_off;

        let mut problem = obstacle.map(Obstacle::reason).or(entry.problem.clone()).or(expansion.problem.take());
        if problem.is_none() && enabled {
            problem = self.claim(&name, &namespace).err();
        }
        if problem.is_none() && enabled {
            let is_users_own = item.is_none_or(|item| item.origin.scope == Scope::Personal);
            self.plan.launches.push(launch(&namespace, &entry, expansion, is_users_own));
        }
        self.plan.servers.push(McpServer {
            name,
            namespace,
            version: entry.version(),
            enabled,
            summary: summary(&entry.settings),
            secret_names: entry.secret_names(),
            other_secret_names: entry.other_secret_names,
            settings: entry.settings,
            unused_keys: entry.unused_keys,
            problem,
            setup: item.map(McpSetup::of),
        });
    }

    fn claim(&mut self, name: &str, namespace: &str) -> Result<(), Message> {
        let prefix = names::tool_prefix(namespace);
        let mut owner = self.owners.get(namespace).cloned();
        if owner.is_none() && self.foreign_tools.iter().any(|tool| tool.starts_with(&prefix)) {
            owner = Some(message!("another plugin", "另一个插件"));
        }
        if let Some(owner) = owner {
            return Err(message!(
                "conflict: {owner} already has the tool names {prefix}*; rename this server",
                "冲突：{owner}已占用工具名称 {prefix}*；请重命名此服务器"
            ));
        }
        self.owners.insert(namespace.to_owned(), message!("the server \"{name}\"", "服务器“{name}”"));
        Ok(())
    }
}

impl McpSetup {
    fn of(item: &Item) -> Self {
        let switch = match item.obstacle {
            None | Some(Obstacle::Untrusted | Obstacle::ChangedSinceTrusted) => Some(true),
            Some(Obstacle::SwitchedOff) => Some(false),
            Some(_) => None,
        };
        Self {
            id: item.id.clone(),
            path: item.path.clone(),
            origin: item.origin.clone(),
            status: item.status(),
            switch,
        }
    }
}

fn launch(
    namespace: &str,
    entry: &Entry,
    Expansion { endpoint, used, .. }: Expansion,
    is_users_own: bool,
) -> McpLaunch {
    McpLaunch {
        namespace: namespace.to_owned(),
        secrets: redact::find(&endpoint, &used),
        endpoint,
        tool_call_timeout_ms: entry.settings.tool_call_timeout_ms.unwrap_or(TOOL_CALL_TIMEOUT_MS),
        startup_wait_ms: entry.settings.startup_wait_ms.unwrap_or(STARTUP_WAIT_MS),
        disabled_tools: entry.disabled_tools.iter().map(|tool| names::public_tool_name(namespace, tool)).collect(),
        variables: used,
        inherits: if is_users_own { None } else { Some(inherit::harmless_names()) },
    }
}

fn summary(settings: &McpSettings) -> String {
    let written = match settings.transport {
        McpTransport::Stdio => [std::slice::from_ref(&settings.command), &settings.args].concat(),
        McpTransport::Http => vec![settings.url.clone()],
    };
    let line = written.join(" ");
    // `command` may be a whole line.
    let mut known = KnownSecrets::default();
    known.in_arguments(&line.split(' ').map(str::to_owned).collect::<Vec<_>>());
    known.in_arguments(&written);
    let mut secrets = known.into_list();
    secrets.retain(|secret| !secret.text.contains("${"));
    redact::diagnostic(&line, &secrets)
}
