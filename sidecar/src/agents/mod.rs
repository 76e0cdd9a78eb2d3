//! Claude Code's agent files, as subagents that the model can start. See docs/agents.md.

mod file;
mod model;
mod tools;

use crate::{
    call::tools::START_AGENT,
    failure::Result,
    message,
    message::Message,
    permission::limit::ToolLimit,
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
    /// The agents with their descriptions. They come as a message, because a change to a tool costs the prompt cache.
    list: String,
    /// A change to one of these can change the list.
    watch: BTreeSet<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct AgentStartTool {
    name: &'static str,
    description: &'static str,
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
    /// The chat's model, then its provider's others.
    #[serde(default)]
    models: Vec<String>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentDescribeResult {
    /// As the subagent's id will spell it. Absent when there is no such agent; the rest then allows nothing.
    name: Option<String>,
    /// For the start of its system prompt.
    prompt: String,
    /// Absent when it may use every tool.
    tools: Option<AgentTools>,
    /// What the model is told when it calls another tool.
    denial: String,
    file: Option<PathBuf>,
    /// For the gate.
    limit: Option<ToolLimit>,
    skills: Vec<String>,
    /// Absent for the chat's.
    model: Option<String>,
    /// For the user, when the file's model is not to be had.
    notice: Option<Message>,
    max_turns: Option<AgentTurns>,
}

#[derive(Serialize, JsonSchema)]
struct AgentTurns {
    /// The most requests to the model in one turn.
    count: u32,
    /// What the parent is told when the subagent is stopped for that.
    report: String,
}

pub fn list(AgentListParams { location }: AgentListParams) -> Result<AgentListResult> {
    Ok(location.open(|project| {
        let agents = read(project, project.chosen_files(Kind::Agent));
        let watch = project.paths_to_watch(Kind::Agent, agents.iter().map(|(item, _)| item.path.clone()));
        let lines: String = usable(agents).iter().map(line_of).collect();
        if lines.is_empty() {
            return AgentListResult { tool: None, list: lines, watch };
        }
        AgentListResult { tool: Some(start_tool()), list: format!("The agents for `{START_AGENT}`:{lines}"), watch }
    }))
}

pub fn describe(AgentDescribeParams { location, name, models }: AgentDescribeParams) -> Result<AgentDescribeResult> {
    let mut agents = location.open(|project| usable(read(project, project.chosen_files(Kind::Agent))));
    let wanted = file::name_of(&name);
    let known: Vec<&str> = agents.iter().map(|agent| agent.name.as_str()).collect();
    let missing = format!("There is no agent \"{name}\" here now. The agents are: {}.", known.join(", "));
    let position = |name_of: fn(&AgentFile) -> &str| agents.iter().position(|agent| name_of(agent) == wanted);
    let Some(index) = position(|agent| &agent.name).or_else(|| position(|agent| &agent.full_name)) else {
        return Ok(AgentDescribeResult { tools: Some(AgentTools::none()), denial: missing, ..Default::default() });
    };
    let AgentFile { name, path, prompt, tools, skills, max_turns, model, .. } = agents.swap_remove(index);
    let owner = format!("The agent \"{name}\"");
    let only = tools.as_ref().map(|tools| tools.only.clone()).filter(|only| !only.is_empty());
    let wish = model.zip(models.first());
    let chosen = wish.as_ref().and_then(|(written, own)| model::choose(written, &models, own));
    let notice = wish.as_ref().filter(|_| chosen.is_none()).map(|(written, own)| {
        message!(
            "The agent {name} runs on {own}, because its provider has no model `{written}`.",
            "代理 {name} 使用 {own} 运行，因为其提供方没有模型 `{written}`。"
        )
    });
    let max_turns = max_turns.map(|count| AgentTurns {
        count: count.get(),
        report: format!("{owner} was stopped at its limit of {count} turns. Send it a message to let it go on."),
    });
    Ok(AgentDescribeResult {
        denial: format!("{owner} may not use this tool. Do without it, or report what you need."),
        limit: only.map(|only| ToolLimit { owner, only, ..ToolLimit::default() }),
        model: chosen.map(str::to_owned),
        name: Some(name),
        file: Some(path),
        prompt,
        tools,
        skills,
        notice,
        max_turns,
    })
}

/// Whether an agent of this name loads. With `or_unused`, also whether it would once its place is in use.
pub fn exists(project: &Project, name: &str, or_unused: bool) -> bool {
    let wanted = file::name_of(name);
    let mut agents = read(project, project.files(Kind::Agent)).into_iter();
    agents.any(|(item, agent)| {
        let may_load = item.obstacle.is_none() || (or_unused && item.obstacle == Some(Obstacle::Unused));
        may_load && agent.is_some_and(|agent| agent.name == wanted || agent.full_name == wanted)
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
        let mut agent = match AgentFile::read(project, source) {
            Ok(agent) => agent,
            Err(problem) => {
                item.refuse(Obstacle::Broken(problem));
                agents.push((item, None));
                continue;
            }
        };
        // Claude Code has a plugin's agents under the plugin's name, so there they clash with nothing.
        if holders.contains_key(&agent.name) {
            agent.name = agent.full_name.clone();
        }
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
    format!("\n- {}: {}", agent.name, crate::secrets::redact(&agent.description))
}

fn start_tool() -> AgentStartTool {
    let description = "Start one of the specialised subagents that this conversation lists, on a task that fits its \
                       description. It has its own instructions and tools, and does not see this conversation. The \
                       call returns its id at once, and you are notified when it finishes.";
    let parameters = json!({
        "type": "object",
        "properties": {
            "agent": { "type": "string", "description": "Its name in the list." },
            "description": { "type": "string", "description": "The task in 3 to 5 words, for display." },
            "prompt": { "type": "string", "description": "The complete task, with all that the agent needs to know." },
        },
        "required": ["agent", "description", "prompt"],
    });
    AgentStartTool {
        name: START_AGENT,
        description,
        parameters,
        before_id: "started subagent ",
        without_prompt: "`prompt` must hold the task.",
    }
}
