//! What the shim must put into force when it sends a command's or a skill's text.

use super::conduct::Conduct;
use crate::{permission::limit::ToolLimit, project::SetupFile};
use schemars::JsonSchema;
use serde::Serialize;
use std::path::PathBuf;

#[derive(Debug, Serialize, JsonSchema)]
pub struct CommandEffect {
    file: PathBuf,
    limit: Option<ToolLimit>,
    /// The text is a subagent's task.
    fork: Option<CommandFork>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CommandFork {
    label: String,
    /// One that no file defines is an ordinary subagent.
    agent: Option<String>,
    /// The model gets one of these in place of the text: before the subagent's id, its answer, or why it has none.
    before_id: String,
    before_answer: String,
    before_failure: String,
}

impl CommandEffect {
    pub fn of(name: &str, source: &SetupFile, Conduct { forks, agent, denied, .. }: &Conduct) -> Self {
        let limit = ToolLimit { owner: format!("/{name}"), deny: denied.clone(), ..ToolLimit::default() };
        let fork = forks.then(|| CommandFork {
            label: format!("/{name}"),
            agent: agent.clone(),
            before_id: format!(
                "The user's /{name} runs in a subagent. Do not do its work yourself. You are notified when it \
                 finishes; report its result then. Its id is "
            ),
            before_answer: format!("/{name} has run in a subagent. Its result:\n\n"),
            before_failure: format!("The subagent that ran /{name} did not finish: "),
        });
        Self { file: source.path.clone(), limit: Some(limit).filter(|limit| !limit.deny.is_empty()), fork }
    }
}
