//! Claude Code's agent files, as subagents that the model can start. See docs/agents.md.

mod file;
mod tools;

use crate::{
    call::tools::START_AGENT,
    failure::Result,
    message::Message,
    project::{Item, Kind, Location, Obstacle, Project, SetupFile},
    tokens,
};
use file::AgentFile;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{
    collections::{BTreeSet, HashMap},
    path::PathBuf,
};
use tools::AgentTools;

#[derive(Deserialize, JsonSchema)]
pub struct AgentListParams {
    location: Location,
}

#[derive(Serialize, JsonSchema)]
pub struct AgentListResult {
    /// The tool that starts them. Absent when there is no agent, so that the request stays as it is.
    tool: Option<AgentStartTool>,
    /// A change to one of these can change the tool.
    watch: BTreeSet<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct AgentStartTool {
    name: &'static str,
    description: String,
    /// A JSON schema.
    parameters: Value,
    /// The call's result is this text and the new subagent's id.
    before_id: &'static str,
    /// The error for a call whose `prompt` is missing or blank.
    without_prompt: &'static str,
}

#[derive(Deserialize, JsonSchema)]
pub struct AgentDescribeParams {
    location: Location,
    name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct AgentDescribeResult {
    /// As the subagent's id will spell it. Absent when there is no such agent; the rest then allows nothing.
    name: Option<String>,
    /// For the start of its system prompt.
    prompt: String,
    /// Absent when it may use every tool.
    tools: Option<AgentTools>,
    /// What the model is told when it calls another tool.
    denial: String,
}

pub fn list(AgentListParams { location }: AgentListParams) -> Result<AgentListResult> {
    Ok(location.open(|project| {
        let agents = read(project, project.chosen_files(Kind::Agent));
        let watch = project.paths_to_watch(Kind::Agent, agents.iter().map(|(item, _)| item.path.clone()));
        AgentListResult { tool: start_tool(&usable(agents)), watch }
    }))
}

pub fn describe(AgentDescribeParams { location, name }: AgentDescribeParams) -> Result<AgentDescribeResult> {
    let agents = location.open(|project| usable(read(project, project.chosen_files(Kind::Agent))));
    let wanted = file::name_of(&name);
    let known: Vec<&str> = agents.iter().map(|agent| agent.name.as_str()).collect();
    let missing = format!("There is no agent \"{name}\" here now. The agents are: {}.", known.join(", "));
    Ok(match agents.into_iter().find(|agent| agent.name == wanted) {
        Some(AgentFile { name, prompt, tools, .. }) => {
            let denial = format!("The agent \"{name}\" may not use this tool. Do without it, or report what you need.");
            AgentDescribeResult { name: Some(name), prompt, tools, denial }
        }
        None => {
            AgentDescribeResult { name: None, prompt: String::new(), tools: Some(AgentTools::none()), denial: missing }
        }
    })
}

/// Whether an agent of this name loads. With `or_unused`, also whether it would once its place is in use.
pub fn exists(project: &Project, name: &str, or_unused: bool) -> bool {
    let wanted = file::name_of(name);
    let mut agents = read(project, project.files(Kind::Agent)).into_iter();
    agents.any(|(item, agent)| {
        let may_load = item.obstacle.is_none() || (or_unused && item.obstacle == Some(Obstacle::Unused));
        may_load && agent.is_some_and(|agent| agent.name == wanted)
    })
}

/// The agents' lines in the project's list.
pub fn survey(project: &Project) -> Vec<Item> {
    read(project, project.files(Kind::Agent)).into_iter().map(|(item, _)| item).collect()
}

/// The first file of a name wins.
fn read(project: &Project, files: Vec<SetupFile>) -> Vec<(Item, Option<AgentFile>)> {
    let mut holders: HashMap<String, PathBuf> = HashMap::new();
    let mut agents = Vec::new();
    for source in files.iter().filter(|file| !file.relative.to_lowercase().ends_with("readme.md")) {
        let mut item = Item::of(source);
        let agent = match AgentFile::read(project, source) {
            Ok(agent) => agent,
            Err(problem) => {
                item.refuse(Obstacle::Broken(problem));
                agents.push((item, None));
                continue;
            }
        };
        item.name = Some(agent.name.clone());
        item.note = Message::join(&agent.warnings);
        item.tokens = tokens::estimate(&line_of(&agent));
        item.tokens_on_demand = tokens::estimate(&agent.prompt);
        if item.obstacle.is_none() {
            let holder = holders.entry(agent.name.clone()).or_insert_with(|| source.path.clone());
            if *holder != source.path {
                item.refuse(Obstacle::Duplicate(holder.clone()));
            }
        }
        agents.push((item, Some(agent)));
    }
    agents
}

fn usable(agents: Vec<(Item, Option<AgentFile>)>) -> Vec<AgentFile> {
    agents.into_iter().filter(|(item, _)| item.obstacle.is_none()).filter_map(|(_, agent)| agent).collect()
}

fn line_of(agent: &AgentFile) -> String {
    format!("\n- {}: {}", agent.name, agent.description)
}

fn start_tool(agents: &[AgentFile]) -> Option<AgentStartTool> {
    if agents.is_empty() {
        return None;
    }
    let intro = "Start one of these specialised subagents on a task that fits its description. It has its own \
                 instructions and tools, and does not see this conversation. The call returns its id at once, and \
                 you are notified when it finishes.";
    let names: Vec<&str> = agents.iter().map(|agent| agent.name.as_str()).collect();
    let parameters = json!({
        "type": "object",
        "properties": {
            "agent": { "type": "string", "enum": names },
            "description": { "type": "string", "description": "The task in 3 to 5 words, for display." },
            "prompt": { "type": "string", "description": "The complete task, with all that the agent needs to know." },
        },
        "required": ["agent", "description", "prompt"],
    });
    let description = agents.iter().fold(intro.to_owned(), |text, agent| text + &line_of(agent));
    Some(AgentStartTool {
        name: START_AGENT,
        description,
        parameters,
        before_id: "started subagent ",
        without_prompt: "`prompt` must hold the task.",
    })
}
