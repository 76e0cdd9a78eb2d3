//! A verdict in each agent's JSON. It always goes with exit code 0: the agents disagree on what the others mean.

use super::{Agent, table::Channel};
use serde_json::{Value, json};
use std::fmt::Display;

#[derive(Default)]
pub struct Verdict {
    pub objection: Option<Objection>,
    pub warning_for_model: Option<String>,
    pub warning_for_user: Option<String>,
}

pub enum Objection {
    Refuse(String),
    Ask(String),
}

impl Verdict {
    pub fn unreadable(cause: impl Display) -> Self {
        let reason = format!("This call cannot be checked against the user's rules, so none of it was run: {cause}");
        Self { objection: Some(Objection::Refuse(reason)), ..Self::default() }
    }

    /// A warning that the user must see.
    pub fn notice(agent: &Agent, text: &str) -> Self {
        let for_model = (agent.to_user == Channel::SystemMessageOrModel).then(|| format!("Tell the user once: {text}"));
        Self { objection: None, warning_for_model: for_model, warning_for_user: Some(text.to_owned()) }
    }

    /// The lines to print; none lets the call go on. No call is ever approved, so the agent's own permissions apply.
    pub fn for_agent(self, agent: &Agent) -> Vec<Value> {
        let decision = match self.objection {
            Some(Objection::Ask(question)) if agent.can_ask => Some(("ask", question)),
            Some(Objection::Ask(question)) => Some((
                "deny",
                format!(
                    "{question}\n\nThe user cannot be asked from a hook of {}, so none of this call was run. Tell the user, who can take this step by hand or change the rule.",
                    agent.title
                ),
            )),
            Some(Objection::Refuse(reason)) => Some(("deny", reason)),
            None => None,
        };
        let (mut answer, mut specific) = (serde_json::Map::new(), serde_json::Map::new());
        if let Some((decision, reason)) = &decision {
            specific.insert("permissionDecision".into(), json!(decision));
            specific.insert("permissionDecisionReason".into(), json!(reason));
        }
        let mut lines = Vec::new();
        if let Some(("deny", reason)) = decision {
            answer.extend([("decision".into(), json!("block")), ("reason".into(), json!(reason))]);
        } else {
            let context = self.warning_for_model.filter(|_| agent.takes_context);
            specific.extend(context.map(|text| ("additionalContext".into(), json!(text))));
            if agent.to_user == Channel::Progress {
                lines.extend(self.warning_for_user.map(|text| json!({ "type": "progress", "message": text })));
            } else {
                answer.extend(self.warning_for_user.map(|text| ("systemMessage".into(), json!(text))));
            }
        }
        if agent.has_flat_answers {
            answer.extend(specific.clone());
        }
        if !specific.is_empty() {
            specific.insert("hookEventName".into(), json!(agent.event));
            answer.insert("hookSpecificOutput".into(), specific.into());
        }
        lines.extend((!answer.is_empty()).then(|| Value::Object(answer)));
        lines
    }
}
