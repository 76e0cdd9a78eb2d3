//! Every skill by source: the ones in force, the shadowed ones and the files that dsh refuses.

use super::{MAIN_FILE, SkillAddress, SkillPlace, SkillRoot};
use crate::tokens;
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

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SkillInvocation {
    model_invocable: bool,
    user_invocable: bool,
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
    place: SkillPlace,
    path: PathBuf,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SkillGroup {
    id: String,
    /// A root's source, or `plugin`.
    source: String,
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
    problem: Option<String>,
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
    refusals: HashMap<&'a Path, &'a str>,
}

pub fn list(params: SkillsListParams) -> SkillsList {
    let mut lister = Lister {
        files: params.files.iter().filter_map(|file| Some((file.found_at.as_deref()?, file))).collect(),
        winners: HashMap::new(),
        refusals: params.warnings.iter().filter_map(|warning| refusal(warning)).collect(),
    };
    params.winners.iter().for_each(|winner| lister.winners.entry(&winner.name).or_default().push(winner));

    let mut seen = HashSet::new();
    let roots = params.roots.iter().filter(|root| seen.insert(&root.path));
    let mut groups: Vec<_> = roots.map(|root| lister.group(root)).collect();
    let provided: BTreeMap<_, _> =
        params.provided.iter().map(|skill| ((&skill.name, &skill.provider), skill)).collect();
    let skills = provided.into_values().map(|skill| lister.accepted(skill)).collect();
    groups.push(SkillGroup { id: "plugin".into(), source: "plugin".into(), path: None, outside: None, skills });
    groups.retain(|group| !group.skills.is_empty());

    let destination =
        |place: SkillPlace| Some(SkillDestination { place, path: place.root(&params.roots).ok()?.path.clone() });
    let offered = lister.winners.values().map(|winners| winners[0]).filter(|skill| skill.invocation.model_invocable);
    SkillsList {
        groups,
        destinations: [SkillPlace::Project, SkillPlace::Personal].into_iter().filter_map(destination).collect(),
        catalog_tokens: offered
            .map(|skill| tokens::estimate(&format!("- `{}`: {}\n", skill.name, skill.description)))
            .sum(),
    }
}

fn refusal(warning: &str) -> Option<(&Path, &str)> {
    let (path, reason) = warning.strip_prefix("skill file ")?.split_once(" ignored: ")?;
    Some((Path::new(path), reason))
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
        SkillGroup { id: root.id(), source, path, outside: root.escape(), skills }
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

    fn problem(&self, file: &Path, entry: &str) -> String {
        match self.refusals.get(file) {
            Some(reason) if reason.starts_with("failed to read text file") => "not UTF-8 text; save it as UTF-8".into(),
            Some(reason) => (*reason).into(),
            None if !file.exists() => "the link's target does not exist".into(),
            None if !file.ends_with(entry) && !file.ends_with(MAIN_FILE) => {
                format!("its file must be named {MAIN_FILE}, in these letter cases")
            }
            None => "dsh has not read it".into(),
        }
    }
}
