//! Skills in other tools' folders and in plugins. The shim hands their text to dsh, so that all of it passes the
//! project boundary here.

use super::{
    MAIN_FILE, MAX_FILE_BYTES,
    header::{self, SkillHeader},
    refusal::Refusal,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        disk::{Excerpt, Node},
        text::Fault,
    },
    message,
    message::Message,
    project::{Item, Kind, Loads, Location, Obstacle, Place, Project, Scope, SetupFile},
    tokens,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeSet, HashMap},
    path::PathBuf,
};

#[derive(Deserialize, JsonSchema)]
pub struct SkillOfferParams {
    location: Location,
}

#[derive(Serialize, JsonSchema)]
pub struct SkillOfferResult {
    skills: Vec<SkillOffered>,
    /// A change to one of these can change the offer.
    watch: BTreeSet<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
struct SkillOffered {
    path: PathBuf,
    /// The file without its instructions.
    header: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct SkillLoadParams {
    location: Location,
    path: PathBuf,
}

#[derive(Serialize, JsonSchema)]
pub struct SkillLoadResult {
    /// The file, with `${CLAUDE_SKILL_DIR}` and the like filled in.
    text: String,
}

pub(super) struct SurveyedSkill {
    pub source: SetupFile,
    pub item: Item,
    pub header: Option<SkillHeader>,
}

impl SurveyedSkill {
    /// dsh reads its own folders without us.
    pub fn is_dshs_own(&self) -> bool {
        self.source.place.loads == Loads::Always
    }
}

pub fn offer(SkillOfferParams { location }: SkillOfferParams) -> Result<SkillOfferResult> {
    Ok(location.open(|project| {
        let skills = chosen(project);
        let watch = project.paths_to_watch(Kind::Skill, skills.iter().map(|skill| skill.source.path.clone()));
        let active = skills.into_iter().filter(|skill| skill.item.obstacle.is_none());
        let offered =
            active.filter_map(|skill| Some(SkillOffered { path: skill.source.path, header: skill.header?.text }));
        SkillOfferResult { skills: offered.collect(), watch }
    }))
}

pub fn load(SkillLoadParams { location, path }: SkillLoadParams) -> Result<SkillLoadResult> {
    location.open(|project| {
        let is_it = |skill: &SurveyedSkill| skill.source.path == path && skill.item.obstacle.is_none();
        let Some(SurveyedSkill { source, header: Some(header), .. }) = chosen(project).into_iter().find(is_it) else {
            let problem =
                message!("{path} is not a skill in use here", "{path} 不是此处已启用的技能", path = path.display());
            return Err(Failure::new(ErrorCode::NotFound, problem));
        };
        let text = project.read(&source, MAX_FILE_BYTES)?;
        let mut body = text.content.strip_prefix(&header.text).unwrap_or(&text.content).to_owned();
        let plugin = Some(source.origin.folder.as_path()).filter(|_| source.origin.scope == Scope::Plugin);
        let variables = [("SKILL_DIR", path.parent()), ("PROJECT_DIR", project.root()), ("PLUGIN_ROOT", plugin)];
        for (name, folder) in variables.into_iter().filter_map(|(name, folder)| Some((name, folder?))) {
            body = body.replace(&format!("${{CLAUDE_{name}}}"), &folder.to_string_lossy());
        }
        Ok(SkillLoadResult { text: header.text + &body })
    })
}

/// The skills' lines in the project's list.
pub fn survey(project: &Project) -> Vec<Item> {
    read(project, project.files(Kind::Skill)).into_iter().map(|skill| skill.item).collect()
}

/// The other tools' skills that the user has said yes to.
fn chosen(project: &Project) -> Vec<SurveyedSkill> {
    let is_other = |place: &Place| place.loads != Loads::Always && project.loads(place);
    if project.places(Kind::Skill, is_other).is_empty() {
        return Vec::new();
    }
    let mut skills = read(project, project.chosen_files(Kind::Skill));
    skills.retain(|skill| !skill.is_dshs_own());
    skills
}

/// The first file of a name wins.
pub(super) fn read(project: &Project, files: Vec<SetupFile>) -> Vec<SurveyedSkill> {
    let mut holders: HashMap<String, PathBuf> = HashMap::new();
    let mut skills = Vec::new();
    for source in files {
        let mut item = Item::of(&source);
        let header = match judge(project, &source, &mut item) {
            Ok(header) => Some(header),
            Err(obstacle) => {
                item.refuse(obstacle);
                None
            }
        };
        if let Some(header) = &header {
            item.name = Some(header.name.clone());
            if header.invocation.model_invocable {
                item.tokens = super::catalog_tokens(&header.name, &header.description);
            }
            if item.obstacle.is_none() {
                let holder = holders.entry(header.name.clone()).or_insert_with(|| source.path.clone());
                if *holder != source.path {
                    item.refuse(Obstacle::Duplicate(holder.clone()));
                }
            }
        }
        skills.push(SurveyedSkill { source, item, header });
    }
    skills
}

fn judge(project: &Project, source: &SetupFile, item: &mut Item) -> Result<SkillHeader, Obstacle> {
    let text = if source.place.loads == Loads::Always {
        read_as_dsh_does(project, source, item)?
    } else {
        project.read(source, MAX_FILE_BYTES).map_err(|failure| Obstacle::Broken(failure.message))?.content.clone()
    };
    let header = header::read(&text).map_err(|refusal| Obstacle::Broken(refusal.message()))?;
    item.tokens_on_demand = tokens::estimate(&text[header.text.len()..]);
    item.note = Message::join(&header.warnings);
    Ok(header)
}

/// dsh follows every link, and is strict about the file's place, name and encoding.
fn read_as_dsh_does(project: &Project, source: &SetupFile, item: &mut Item) -> Result<String, Obstacle> {
    if source.origin.scope == Scope::Project && project.root() != Some(source.origin.folder.as_path()) {
        let reason = message!("dsh reads this folder only at the project's root", "dsh 只读取项目根目录下的这个文件夹");
        return Err(Obstacle::Unsupported(reason));
    }
    // Only through the locator: `check` also judges the skills of a commit.
    let locator = project.locator;
    let is_folder = locator.folder(&source.path).is_ok_and(|found| found.is_folder());
    let file = if is_folder { source.path.join(MAIN_FILE) } else { source.path.clone() };
    let read = locator.folder(&file).and_then(|found| match found.node {
        Node::File(stamp) => locator.disk.read(&found.real, stamp, MAX_FILE_BYTES),
        _ => Err(Fault::NotRegular),
    });
    let text = read.map_err(|fault| Obstacle::Broken(fault.message()))?.content.clone();
    if source.relative.contains('/') && locator.folder(&file.with_file_name(MAIN_FILE)).is_err() {
        return Err(Obstacle::Broken(Refusal::WrongFileName.message()));
    }
    if !locator.excerpt(&file, &UTF8_FAULT).is_ok_and(|fault| fault.content.is_empty()) {
        return Err(Obstacle::Broken(Refusal::NotText.message()));
    }
    if matches!(item.obstacle, Some(Obstacle::Broken(_))) && header::read(&text).is_ok() {
        item.obstacle = None;
    }
    Ok(text)
}

/// Empty for a file in UTF-8.
const UTF8_FAULT: Excerpt = Excerpt {
    name: "UTF-8 fault",
    max_bytes: 4 * MAX_FILE_BYTES,
    take: |bytes| str::from_utf8(bytes).err().map(|fault| fault.to_string()).unwrap_or_default(),
};
