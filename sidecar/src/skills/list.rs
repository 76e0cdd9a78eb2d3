//! Every skill by source: the ones in force, the shadowed ones and the files that dsh refuses.

use super::{
    MAIN_FILE, SkillAddress, SkillInvocation, SkillRoot,
    find::{self, FoundSkill},
    refusal::Refusal,
};
use crate::{
    commands::folders::catalog_tokens,
    failure::Result,
    message,
    message::Message,
    project::{FoundPlace, Location, Obstacle, Origin, Project, Scope},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SkillsListParams {
    roots: Vec<SkillRoot>,
    /// What the file providers accepted, shadowed ones included.
    files: Vec<SkillFound>,
    /// What other providers offer.
    provided: Vec<SkillFound>,
    /// The skill in force for each name, in each scope.
    winners: Vec<SkillFound>,
    /// What the file providers logged.
    warnings: Vec<String>,
    /// With it, other tools' and plugins' skills are listed too.
    location: Option<Location>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SkillFound {
    name: String,
    description: String,
    invocation: SkillInvocation,
    source: String,
    provider: String,
    /// With links followed.
    path: Option<PathBuf>,
    /// As it was found in its root.
    found_at: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SkillsList {
    groups: Vec<SkillGroup>,
    /// Where a new skill can go.
    destinations: Vec<SkillDestination>,
    /// An estimate for the names and descriptions that the model is offered.
    catalog_tokens: u64,
}

#[derive(Serialize, JsonSchema)]
struct SkillDestination {
    place: Scope,
    path: PathBuf,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SkillGroup {
    id: String,
    /// A root's source, `plugin` for one of dsh's plugins, or `other` for a folder with an `origin`.
    source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
    path: Option<PathBuf>,
    /// Where a project's root really is, when that is outside the project. Nothing is added or deleted there.
    outside: Option<PathBuf>,
    skills: Vec<Skill>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Skill {
    name: String,
    description: String,
    /// Absent for a read-only skill.
    address: Option<SkillAddress>,
    path: Option<PathBuf>,
    /// What deleting removes.
    kind: Option<SkillKind>,
    /// The real file, when a link leads to it.
    target: Option<PathBuf>,
    /// Absent when dsh refuses the file.
    invocation: Option<SkillInvocation>,
    /// The source of the skill that is used in its place.
    shadowed_by: Option<String>,
    /// Why dsh refuses the file.
    problem: Option<Message>,
    /// Why another tool's skill is not in use, though nothing is wrong with it.
    reason: Option<Message>,
    /// What it asks for and does not get.
    note: Option<Message>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum SkillKind {
    Folder,
    File,
    Link,
}

struct Lister<'a> {
    files: HashMap<&'a Path, &'a SkillFound>,
    winners: HashMap<&'a str, Vec<&'a SkillFound>>,
    /// dsh's reasons, by the path that they name.
    refusals: HashMap<&'a Path, Refusal>,
}

pub fn list(params: SkillsListParams) -> Result<SkillsList> {
    let mut lister = Lister {
        files: params.files.iter().filter_map(|file| Some((file.found_at.as_deref()?, file))).collect(),
        winners: HashMap::new(),
        refusals: params.warnings.iter().filter_map(|warning| Refusal::from_log(warning)).collect(),
    };
    params.winners.iter().for_each(|winner| lister.winners.entry(&winner.name).or_default().push(winner));

    let mut seen = HashSet::new();
    let roots = params.roots.iter().filter(|root| seen.insert(&root.path));
    let mut groups: Vec<_> = roots.map(|root| lister.group(root)).collect();
    let provided: BTreeMap<_, _> =
        params.provided.iter().map(|skill| ((&skill.name, &skill.provider), skill)).collect();
    let skills = provided.into_values().map(|skill| lister.accepted(skill)).collect();
    groups.push(SkillGroup {
        id: "plugin".into(),
        source: "plugin".into(),
        origin: None,
        path: None,
        outside: None,
        skills,
    });
    if let Some(location) = &params.location {
        let ours = location.open(groups_of_other_tools);
        // dsh refuses some skills of `.agents/skills` that we load.
        let loaded = ours.iter().flat_map(|group| &group.skills).filter(|skill| skill.invocation.is_some());
        let loaded: HashSet<PathBuf> = loaded.filter_map(|skill| skill.path.as_deref().map(super::resolve)).collect();
        let is_loaded =
            |skill: &Skill| skill.path.as_deref().is_some_and(|path| loaded.contains(&super::resolve(path)));
        groups.iter_mut().for_each(|group| group.skills.retain(|skill| skill.problem.is_none() || !is_loaded(skill)));
        groups.extend(ours);
    }
    groups.retain(|group| !group.skills.is_empty());

    let destination = |place: Scope| {
        Some(SkillDestination { place, path: super::destination(place, &params.roots).ok()?.path.clone() })
    };
    let offered = lister.winners.values().map(|winners| winners[0]).filter(|skill| skill.invocation.model_invocable);
    Ok(SkillsList {
        groups,
        destinations: [Scope::Project, Scope::Personal].into_iter().filter_map(destination).collect(),
        catalog_tokens: offered.map(|skill| catalog_tokens(&skill.name, &skill.description)).sum(),
    })
}

fn groups_of_other_tools(project: &Project) -> Vec<SkillGroup> {
    let places = find::all_places(project);
    let surveyed = find::read(project, places.clone());
    let group = |found: FoundPlace| {
        let own = surveyed.iter().filter(|skill| !skill.is_dshs_own && skill.source.path.starts_with(&found.path));
        SkillGroup {
            id: found.path.display().to_string(),
            source: "other".into(),
            skills: own.map(Skill::of_other_tool).collect(),
            origin: Some(found.origin),
            path: Some(found.path),
            outside: None,
        }
    };
    places.into_iter().map(group).collect()
}

impl Skill {
    fn of_other_tool(skill: &FoundSkill) -> Self {
        let FoundSkill { source, item, .. } = skill;
        let (problem, reason) = match &item.obstacle {
            Some(Obstacle::Broken(problem)) => (Some(problem.clone()), None),
            other => (None, other.as_ref().map(Obstacle::reason)),
        };
        let folder_name = source.relative.split('/').next().unwrap_or_default();
        Self {
            name: item.name.clone().unwrap_or_else(|| folder_name.to_owned()),
            description: skill.description.clone(),
            path: Some(source.path.clone()),
            invocation: skill.invocation.filter(|_| skill.holds_name()),
            problem,
            reason,
            note: item.note.clone(),
            ..Self::default()
        }
    }
}

impl Lister<'_> {
    fn group(&self, root: &SkillRoot) -> SkillGroup {
        let mut skills: Vec<_> = if root.is_read_only() {
            // Not read from the disk: dsh's own may lie inside its executable.
            let own =
                self.files.iter().filter(|(path, file)| file.source == root.source && path.starts_with(&root.path));
            own.map(|(_, file)| self.accepted(file)).collect()
        } else {
            let (id, real_root) = (root.id(), super::resolve(&root.path));
            let entries = fs::read_dir(&root.path).into_iter().flatten().flatten();
            entries.filter_map(|entry| self.editable(root, &id, &real_root, &entry)).collect()
        };
        skills.sort_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));
        let (source, path) = (root.source.clone(), Some(root.path.clone()));
        SkillGroup { id: root.id(), source, origin: None, path, outside: root.outside_target(), skills }
    }

    fn accepted(&self, found: &SkillFound) -> Skill {
        let winners = self.winners.get(found.name.as_str()).map_or(&[][..], Vec::as_slice);
        let is_it = |winner: &&SkillFound| {
            (&winner.provider, &winner.source, &winner.path) == (&found.provider, &found.source, &found.path)
        };
        Skill {
            name: found.name.clone(),
            description: found.description.clone(),
            path: found.found_at.clone(),
            invocation: Some(found.invocation),
            shadowed_by: winners.first().filter(|_| !winners.iter().any(is_it)).map(|winner| winner.source.clone()),
            ..Skill::default()
        }
    }

    fn editable(&self, root: &SkillRoot, id: &str, real_root: &Path, entry: &fs::DirEntry) -> Option<Skill> {
        let name = entry.file_name().into_string().ok()?;
        let file = root.file_of(&name)?;
        let found = self.files.get(file.as_path());
        let real = found.and_then(|found| found.path.clone()).or_else(|| dunce::canonicalize(&file).ok());
        let unlinked = real_root.join(file.strip_prefix(&root.path).ok()?);
        let kind = match entry.file_type().ok()? {
            kind if kind.is_symlink() => SkillKind::Link,
            kind if kind.is_dir() => SkillKind::Folder,
            _ => SkillKind::File,
        };
        let skill = found.map_or_else(
            || Skill { name: name.clone(), problem: Some(self.problem(&file, &name)), ..Skill::default() },
            |found| self.accepted(found),
        );
        Some(Skill {
            address: Some(SkillAddress { root: id.into(), entry: name }),
            kind: Some(kind),
            target: real.filter(|real| *real != unlinked),
            path: Some(file),
            ..skill
        })
    }

    fn problem(&self, file: &Path, entry: &str) -> Message {
        match self.refusals.get(file) {
            Some(refusal) => refusal.message(),
            None if !file.exists() => message!("the link's target does not exist", "链接的目标不存在"),
            None if !file.ends_with(entry) && !file.ends_with(MAIN_FILE) => Refusal::WrongFileName.message(),
            None => message!("dsh has not read it", "dsh 尚未读取它"),
        }
    }
}
