//! The first look at a call: the limits of the agent, skills and commands that are at work in its session.

use super::decide::{Refusal, Ruling};
use crate::{
    call::Call,
    failure::Result,
    hooks::occasion::HookToolCall,
    permission::{Folders, limit::ToolLimit},
    project::Location,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GateLimitParams {
    call: HookToolCall,
    /// The user has trusted a shell insert, so only denials hold for it.
    #[serde(default)]
    is_insert: bool,
    limits: Vec<ToolLimit>,
    /// With the folder that the session is in.
    location: Location,
}

#[derive(Serialize, JsonSchema)]
pub struct GateLimitResult {
    /// Absent when the call goes on to the other policies.
    ruling: Option<Ruling>,
}

pub fn limit(GateLimitParams { call, is_insert, limits, location }: GateLimitParams) -> Result<GateLimitResult> {
    let reason =
        location.open(|project| {
            let (cwd, home) =
                (project.locator.resolve(&location.cwd.clone().unwrap_or_default()), project.user.home.as_deref());
            let call = Call::new(&call.name, &call.input, Some(&cwd), home, project.locator);
            let folders = Folders { cwd: &cwd, root: project.root().unwrap_or(&cwd), home };
            limits.iter().find_map(|limit| {
            let owner = &limit.owner;
            if let Some(entry) = limit.denial_of(&call, &folders) {
                return Some(format!("{owner} disallows `{entry}` for this turn. Do without it, or say what you need."));
            }
            let entries = limit.unmet_by(&call, &folders).filter(|_| !is_insert)?.join(", ");
            Some(format!(
                "{owner} may use this tool only as {entries}. In a script, each command must fit, with no variable set \
                 and no redirection into a file. Do without the rest, or report what you need."
            ))
        })
        });
    let ruling = reason.map(|reason| Ruling::Refuse(Refusal::with_code(reason, "LimitedCall", "TOOL_LIMITED", None)));
    Ok(GateLimitResult { ruling })
}
