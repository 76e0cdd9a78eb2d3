//! `defaultMode: "plan"`. dsh's plan mode only asks the model to change nothing, while Claude Code's refuses the change.

use crate::{
    call::{Action, Call},
    failure::Result,
    files::spelling,
    project::{Location, Project, settings::DEFAULT_MODE},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

pub(super) const PLAN: &str = "plan";
const GIT_CHANGES: [&str; 8] = ["commit", "push", "pull", "merge", "rebase", "reset", "cherry-pick", "revert"];
const REFUSAL: &str =
    "Nothing may be changed in plan mode. Present your plan with exit_plan_mode, and wait for the user's approval.";

#[derive(Deserialize, JsonSchema)]
pub struct PlanningJudgeParams {
    location: Location,
    /// The folder that the session is in.
    folder: Option<PathBuf>,
    tool: String,
    input: Value,
}

#[derive(Serialize, JsonSchema)]
pub struct PlanningJudgeResult {
    /// For the model. Null if the call may run.
    refusal: Option<&'static str>,
}

pub fn is_default(project: &Project) -> bool {
    project.setting_text(DEFAULT_MODE) == Some(PLAN)
}

/// Refuses the file tools' writes, a script's plain writes inside the project, and git's changes of history.
pub fn judge(
    PlanningJudgeParams { location, folder, tool, input }: PlanningJudgeParams,
) -> Result<PlanningJudgeResult> {
    Ok(location.open(|project| {
        let call = Call::new(&tool, &input, folder.as_deref(), project.user.home.as_deref(), project.locator);
        let mut writes = call.script.commands.iter().flat_map(|command| &command.writes);
        let is_in_project =
            |path: &Path| project.root().is_none_or(|root| spelling::is_within(&project.locator.resolve(path), root));
        let mut subcommands = call.script.commands.iter().filter_map(|command| command.git_subcommand());
        let is_change = matches!(call.action, Action::Write { .. })
            || subcommands.any(|name| GIT_CHANGES.contains(&name))
            || writes.any(|write| is_in_project(&write.path));
        PlanningJudgeResult { refusal: is_change.then_some(REFUSAL) }
    }))
}
