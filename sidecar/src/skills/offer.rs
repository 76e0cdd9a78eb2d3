//! The skills that we give to dsh's list: other tools', plugins', and Claude Code's commands. dsh reads none of these
//! files itself, so all of their text passes the project boundary here.

use super::{
    SkillInvocation,
    find::{self, FoundSkill},
};
use crate::{
    commands::expand::CommandCall,
    failure::{ErrorCode, Failure, Result},
    message,
    pattern::glob,
    project::{Kind, Location, Project, Scope},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

#[derive(Deserialize, JsonSchema)]
pub struct SkillOfferParams {
    location: Location,
    /// The last answer's `touched`, and the files that the model has read or edited since.
    #[serde(default)]
    touched: Vec<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
pub struct SkillOfferResult {
    skills: Vec<SkillOffered>,
    /// The files that have brought a skill into the offer.
    touched: BTreeSet<PathBuf>,
    /// A change to one of these can change the offer.
    watch: BTreeSet<PathBuf>,
    /// What dsh's tool `skill` lacks: the JSON schema of `args`. Absent where we have no skill.
    parameter: Option<serde_json::Value>,
}

#[derive(Serialize, JsonSchema)]
struct SkillOffered {
    path: PathBuf,
    name: String,
    description: String,
    invocation: SkillInvocation,
}

#[derive(Deserialize, JsonSchema)]
pub struct SkillLoadParams {
    location: Location,
    path: PathBuf,
}

#[derive(Serialize, JsonSchema)]
pub struct SkillLoadResult {
    /// The instructions, with only `${CLAUDE_SKILL_DIR}` and the like filled in.
    text: String,
}

pub fn offer(SkillOfferParams { location, touched }: SkillOfferParams) -> Result<SkillOfferResult> {
    Ok(location.open(|project| {
        let real: Vec<PathBuf> = touched.iter().map(|file| project.locator.resolve(file)).collect();
        let found = callable(project, &real);
        let files = || found.iter().map(|skill| skill.source.path.clone());
        let mut watch = project.paths_to_watch(Kind::Skill, files());
        watch.extend(project.paths_to_watch(Kind::Command, files()).into_iter().chain(files()));

        let (mut skills, mut kept) = (Vec::new(), BTreeSet::new());
        for skill in &found {
            if skill.awaits_file(project) {
                let Some(index) = real.iter().position(|file| skill.is_for(project, file)) else { continue };
                kept.insert(touched[index].clone());
            }
            let (path, name, description) = (skill.source.path.clone(), skill.name.clone(), skill.description.clone());
            skills.extend(skill.invocation.map(|invocation| SkillOffered { path, name, description, invocation }));
        }
        let parameter =
            serde_json::json!({ "type": "string", "description": "Arguments, for a skill that takes any." });
        SkillOfferResult { skills, touched: kept, watch, parameter: Some(parameter).filter(|_| !found.is_empty()) }
    }))
}

pub fn load(SkillLoadParams { location, path }: SkillLoadParams) -> Result<SkillLoadResult> {
    location.open(|project| {
        let found = callable(project, std::slice::from_ref(&path)).into_iter().find(|skill| skill.source.path == path);
        let Some(FoundSkill { source, file: Some(file), .. }) = found else {
            let problem =
                message!("{path} is not a skill in use here", "{path} 不是此处已启用的技能", path = path.display());
            return Err(Failure::new(ErrorCode::NotFound, problem));
        };
        let variables = CommandCall::default().variables(project, location.cwd.as_deref(), &source);
        let fill = |text: String, (name, value): (&str, String)| text.replace(&format!("${{{name}}}"), &value);
        Ok(SkillLoadResult { text: variables.into_iter().fold(file.template, fill) })
    })
}

/// The project is searched for nested skills only once a file leads to some. Their names depend on all of them.
pub(super) fn callable(project: &Project, touched: &[PathBuf]) -> Vec<FoundSkill> {
    let is_below_root = |folder: &&Path| {
        project.root().is_some_and(|root| folder.starts_with(root)) && !project.folders.iter().any(|own| own == folder)
    };
    let folders = touched.iter().flat_map(|file| file.ancestors().skip(1).take_while(is_below_root));
    let folders: BTreeSet<&Path> = folders.collect();
    let mut places = project.places(Kind::Skill, |place| project.loads(place));
    if folders.iter().any(|folder| !project.places_in(Kind::Skill, folder).is_empty()) {
        places.extend(find::nested_places(project));
    }
    find::callable(project, places)
}

impl FoundSkill {
    pub(super) fn awaits_file(&self, project: &Project) -> bool {
        find::is_nested(project, &self.source) || self.file.as_ref().is_some_and(|file| !file.conduct.paths.is_empty())
    }

    /// Whether the skill is offered once the model has touched `file`.
    pub(super) fn is_for(&self, project: &Project, file: &Path) -> bool {
        let origin = &self.source.origin;
        let base = if origin.scope == Scope::Project { Some(origin.folder.as_path()) } else { project.root() };
        let globs = self.file.as_ref().map_or(&[][..], |file| &file.conduct.paths);
        let (base, home) = (base.unwrap_or(Path::new("")), project.user.home.as_deref());
        file.starts_with(base)
            && (globs.is_empty() || glob::any_selects(globs, |glob| glob.matches_from(base, file, home)))
    }
}
