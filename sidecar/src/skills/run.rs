//! From a call of a skill to its text. It takes the same rounds as a command does: see `commands/expand.rs`.

use super::{
    find::{FoundSkill, to_skill_name},
    offer,
};
use crate::{
    call::{Call, tools},
    commands::expand::{CommandCall, CommandPrompt, Target},
    failure::{ErrorCode, Failure, Result},
    message,
    permission::{
        Coverage,
        lists::{self, Permission},
    },
    project::{Location, Project},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(Deserialize, JsonSchema)]
pub struct SkillRunParams {
    location: Location,
    /// As for `skills/offer`.
    #[serde(default)]
    touched: Vec<PathBuf>,
    /// In dsh's spelling or in Claude Code's.
    name: String,
    /// The file that dsh's list has under that name, if any. No other skill is run in its place.
    listed: Option<PathBuf>,
    caller: SkillCaller,
    #[serde(flatten)]
    call: CommandCall,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum SkillCaller {
    Model,
    User,
    /// An agent's file names the skill.
    Agent,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct SkillRunResult {
    /// Absent when it is none of ours, or not for this caller. dsh then answers the call.
    name: Option<String>,
    #[serde(flatten)]
    prompt: CommandPrompt,
}

pub fn run(params: SkillRunParams) -> Result<SkillRunResult> {
    let result = params.location.open(|project| {
        let Some(skill) = params.find(project) else { return Ok(SkillRunResult::default()) };
        let FoundSkill { name, source, item, file: Some(file), .. } = &skill else {
            return Ok(SkillRunResult::default());
        };
        let cwd = params.location.cwd.as_deref();
        if let Some(cwd) = cwd.filter(|_| params.caller == SkillCaller::Model) {
            check_other_names(project, cwd, &skill, &params.name)?;
        }
        let prompt =
            params.call.fill(project, cwd, &Target { name, source, item, file }, params.caller == SkillCaller::User)?;
        Ok(SkillRunResult { name: Some(name.clone()), prompt })
    });
    result.map_err(|failure: Failure| {
        let name = &params.name;
        let problem = message!("The skill {name} was not loaded: {failure}", "未加载技能 {name}：{failure}");
        Failure::new(failure.code, problem)
    })
}

impl SkillRunParams {
    fn find(&self, project: &Project) -> Option<FoundSkill> {
        let touched: Vec<PathBuf> = self.touched.iter().map(|file| project.locator.resolve(file)).collect();
        let (wanted, listed) =
            (to_skill_name(&self.name), self.listed.as_ref().map(|file| project.locator.resolve(file)));
        let is_it = |skill: &FoundSkill| match &listed {
            Some(listed) => project.locator.resolve(&skill.source.path) == *listed,
            None => {
                let is_known = self.caller != SkillCaller::Model
                    || !skill.awaits_file(project)
                    || touched.iter().any(|file| skill.is_for(project, file));
                is_known && skill.spellings.iter().any(|spelling| to_skill_name(spelling) == wanted)
            }
        };
        let skill = offer::callable(project, &touched).into_iter().find(is_it)?;
        let invocation = skill.invocation?;
        let may_call =
            if self.caller == SkillCaller::User { invocation.user_invocable } else { invocation.model_invocable };
        may_call.then_some(skill)
    }
}

/// The gate has judged the name that the model used. `Skill(git:commit)` must also hold for `git-commit`.
fn check_other_names(project: &Project, cwd: &Path, skill: &FoundSkill, used: &str) -> Result<()> {
    let home = project.user.home.as_deref();
    for listed in lists::load(project, cwd) {
        let Some(permission) = Permission::new(&listed.source, &listed.base, home) else { continue };
        let covers = |name: &str| {
            let arguments = json!({ "name": name });
            let call = Call::new(tools::SKILL, &arguments, Some(cwd), home, project.locator);
            permission.rule.covers(&call, &permission.folders()) != Coverage::No
        };
        let mut names = skill.spellings.iter().chain([&skill.name]);
        let Some(name) = names.find(|name| covers(name)).filter(|_| !covers(used)) else { continue };
        let (file, entry) = (listed.file.display(), &permission.entry);
        let problem = match listed.source.asks {
            true => message!(
                "{file} asks about it with `{entry}`, so call it as `{name}`.",
                "{file} 通过 `{entry}` 要求先询问，请用 `{name}` 调用它。"
            ),
            false => message!("{file} denies it with `{entry}`.", "{file} 通过 `{entry}` 禁止了它。"),
        };
        return Err(Failure::new(ErrorCode::Blocked, problem));
    }
    Ok(())
}
