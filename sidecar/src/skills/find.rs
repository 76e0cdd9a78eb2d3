//! Every skill file of a project, who loads it, and the names that call it.

use super::{MAIN_FILE, MAX_FILE_BYTES, SkillInvocation, header, is_valid_name, refusal::Refusal};
use crate::{
    commands::{
        file::CommandFile,
        folders::{self, NameClaim, SlashCommand, catalog_tokens},
        inserts,
    },
    files::{
        disk::{Excerpt, Node},
        paths,
        text::{self, Fault},
    },
    git::{ignore::IgnoreRules, walk::Walk},
    message,
    message::Message,
    project::{FoundPlace, Item, Kind, Loads, Obstacle, Project, Scope, SetupFile, Status, Tool, table},
    tokens,
};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

pub(super) struct FoundSkill {
    pub source: SetupFile,
    pub item: Item,
    /// In dsh's list. Empty when the file cannot be read.
    pub name: String,
    /// What else calls it, as Claude Code spells it. The earliest that is free gives `name`.
    pub spellings: Vec<String>,
    pub description: String,
    pub invocation: Option<SkillInvocation>,
    /// Absent unless we are the ones who load it.
    pub file: Option<CommandFile>,
    /// It lies where dsh looks, and dsh has the last word on it.
    pub is_dshs_own: bool,
}

/// The skills' lines in the project's list.
pub fn survey(project: &Project) -> Vec<Item> {
    read(project, all_places(project)).into_iter().map(|skill| skill.item).collect()
}

pub(super) fn all_places(project: &Project) -> Vec<FoundPlace> {
    let mut places = project.places(Kind::Skill, |_| true);
    places.extend(nested_places(project));
    places
}

/// The places in the project's other folders, such as `api/.claude/skills`, except where git ignores them.
pub fn nested_places(project: &Project) -> Vec<FoundPlace> {
    let root = project.root().and_then(|root| project.locator.folder(root).ok());
    let walked = root.and_then(|root| Walk::new(project.locator).run_to_limit(&root, IgnoreRules::default()).ok());
    let mut folders = walked.map(|(tree, _)| tree.folders).unwrap_or_default();
    folders.retain(|folder| {
        let mut first_names = table::places(Kind::Skill).filter_map(|place| Some(place.path.split_once('/')?.0));
        first_names.any(|name| folder.listing.contains(name))
            && !folder.prefix.split('/').any(|name| name.starts_with('.'))
            && !project.folders.contains(&folder.located.real)
    });
    folders.sort_by(|one, other| one.prefix.cmp(&other.prefix));
    folders.iter().flat_map(|folder| project.places_in(Kind::Skill, &folder.located.real)).collect()
}

pub(super) fn read(project: &Project, places: Vec<FoundPlace>) -> Vec<FoundSkill> {
    let mut skills = read_unnamed(project, places);
    settle_names(&mut skills);
    skills
}

/// The skills that can be called, and then the commands that the model may call as skills.
pub(super) fn callable(project: &Project, places: Vec<FoundPlace>) -> Vec<FoundSkill> {
    let mut skills = read_unnamed(project, places);
    if !project.places(Kind::Command, |place| place.tool == Tool::Claude && project.loads(place)).is_empty() {
        let commands = folders::read(project, &[]).into_iter().flat_map(|folder| folder.commands);
        skills.extend(commands.filter(|command| command.claim == NameClaim::Holds).filter_map(FoundSkill::of_command));
    }
    settle_names(&mut skills);
    skills.retain(|skill| skill.file.is_some() && skill.holds_name());
    skills
}

fn read_unnamed(project: &Project, places: Vec<FoundPlace>) -> Vec<FoundSkill> {
    let mut files = project.files_in(places);
    // Installers link `.claude/skills/NAME` to `.agents/skills/NAME`. Such a skill must work as it does in Claude Code.
    let in_dshs_folders = files.iter().enumerate().filter(|(_, file)| file.place.loads == Loads::Always);
    let mut targets: HashMap<PathBuf, usize> =
        in_dshs_folders.map(|(index, file)| (file.path.clone(), index)).collect();
    for index in 0..files.len() {
        if let (Some(Obstacle::Duplicate(first)), Tool::Claude) = (&files[index].obstacle, files[index].place.tool)
            && let Some(target) = targets.remove(first)
        {
            files[target].obstacle = Some(Obstacle::Duplicate(files[index].path.clone()));
            files[index].obstacle = None;
        }
    }
    files.into_iter().map(|source| FoundSkill::read(project, source)).collect()
}

/// The first file of a name wins. A later one that has another name too goes by that.
fn settle_names(skills: &mut [FoundSkill]) {
    let mut holders: HashMap<String, PathBuf> = HashMap::new();
    for skill in skills.iter_mut().filter(|skill| !skill.spellings.is_empty()) {
        let names: Vec<String> = skill.spellings.iter().map(|spelling| to_skill_name(spelling)).collect();
        let free = names.iter().find(|name| !holders.contains_key(*name));
        skill.name = free.filter(|_| skill.holds_name()).unwrap_or(&names[0]).clone();
        skill.item.name = Some(skill.name.clone());
        if !skill.holds_name() {
            continue;
        }
        if free.is_none() {
            skill.item.obstacle = Some(Obstacle::Duplicate(holders[&names[0]].clone()));
        }
        skill.spellings.retain(|spelling| !holders.contains_key(&to_skill_name(spelling)));
        for name in names {
            holders.entry(name).or_insert_with(|| skill.source.path.clone());
        }
    }
}

/// Fits any name to dsh's rule: `Code_Review` and `code:review` become `code-review`.
pub(super) fn to_skill_name(written: &str) -> String {
    let lower = written.to_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = words.join("-");
    // Leaving out other letters would give unrelated skills one name.
    if is_valid_name(&name) { name } else { format!("skill-{}", &text::sha256(&name)[..6]) }
}

impl FoundSkill {
    fn unread(source: SetupFile) -> Self {
        let (item, name, description) = (Item::of(&source), String::new(), String::new());
        Self {
            source,
            item,
            name,
            spellings: Vec::new(),
            description,
            invocation: None,
            file: None,
            is_dshs_own: false,
        }
    }

    fn read(project: &Project, source: SetupFile) -> Self {
        let is_at_top = source.origin.scope != Scope::Project || project.root() == Some(&source.origin.folder);
        if source.place.loads == Loads::Always && is_at_top && source.relative.matches('/').count() <= 1 {
            let mut skill = Self { is_dshs_own: true, ..Self::unread(source.clone()) };
            let judged = skill.read_for_dsh(project);
            // Other tools share `.agents`, so a skill there need not be to dsh's taste.
            if judged.is_ok() || source.place.tool == Tool::Dsh {
                judged.unwrap_or_else(|obstacle| skill.item.refuse(obstacle));
                return skill;
            }
        }
        let mut skill = Self::unread(source);
        if std::mem::take(&mut skill.item.is_fixed) && skill.item.obstacle.is_none() {
            let is_used = if skill.source.origin.scope == Scope::Project {
                project.is_used()
            } else {
                project.choices().personal
            };
            skill.item.obstacle = match is_used {
                true => project.is_switched_off(&skill.item.id).then_some(Obstacle::SwitchedOff),
                false => Some(Obstacle::Unused),
            };
        }
        skill.read_for_us(project).unwrap_or_else(|obstacle| skill.item.refuse(obstacle));
        skill
    }

    fn read_for_dsh(&mut self, project: &Project) -> Result<(), Obstacle> {
        let text = read_as_dsh_does(project, &self.source, &mut self.item)?;
        let header = header::read(&text).map_err(|refusal| Obstacle::Broken(refusal.message()))?;
        if header.invocation.model_invocable {
            self.item.tokens = catalog_tokens(&header.name, &header.description);
        }
        self.item.tokens_on_demand = tokens::estimate(&text[header.text.len()..]);
        self.item.note = Message::join(&header.warnings);
        self.spellings = vec![header.name];
        Ok(())
    }

    fn read_for_us(&mut self, project: &Project) -> Result<(), Obstacle> {
        let SetupFile { path, relative, origin, .. } = &self.source;
        let text = project.read(&self.source, MAX_FILE_BYTES).map_err(|failure| Obstacle::Broken(failure.message))?;
        let file = CommandFile::from_skill(&text.content, path).map_err(|failure| Obstacle::Broken(failure.message))?;
        // A plugin's manifest may name a skill's own folder.
        let is_in_own_folder = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(MAIN_FILE));
        let own_name = match &file.name {
            _ if is_in_own_folder => path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy(),
            Some(name) if !file.description.is_empty() => name.into(),
            _ => {
                return Err(Obstacle::Excluded(message!(
                    "not a skill: it is not a folder's {MAIN_FILE}, and lacks a name or a description",
                    "不是技能：它不是某个文件夹的 {MAIN_FILE}，且缺少 name 或 description"
                )));
            }
        };
        let (valid, odd): (Vec<_>, Vec<_>) = file.name.iter().cloned().partition(|name| is_valid_name(name));
        self.spellings = valid.into_iter().chain([own_name.into_owned()]).collect();
        let nested_in = project.root().filter(|_| is_nested(project, &self.source));
        let nested_in = nested_in.and_then(|root| origin.folder.strip_prefix(root).ok()).map(paths::with_slashes);
        let group = relative.rsplitn(3, '/').nth(2).map(str::to_owned);
        if let Some(prefix) = project.plugin_name(origin).or(nested_in.clone()).or(group) {
            self.spellings.extend(self.spellings.clone().iter().map(|name| format!("{prefix}:{name}")));
        }
        self.spellings.extend(odd);

        self.describe(&file);
        if let Some(folder) = &nested_in {
            self.description += &format!(" (for files under {folder}/)");
        }
        let mut notes = file.warnings.clone();
        if nested_in.is_some() || !file.conduct.paths.is_empty() {
            notes.push(message!(
                "offered once the model reads or edits one of its files",
                "模型读取或编辑相关文件后才会提供"
            ));
        } else if !file.conduct.is_hidden_from_model {
            self.item.tokens = catalog_tokens(&self.spellings[0], &self.description);
        }
        self.item.note = Message::join(&notes);
        self.item.tokens_on_demand = tokens::estimate(&file.template);
        if let Some(program) = inserts::program(project, &self.item, &file) {
            self.item.runs(program);
        }
        self.file = Some(file);
        Ok(())
    }

    /// The user has the `/` menu for it.
    fn of_command(command: SlashCommand) -> Option<Self> {
        command.file_for_model()?;
        let SlashCommand { name, claude_name, source, file, item, .. } = command;
        let mut skill = Self { item, spellings: vec![name, claude_name], ..Self::unread(source) };
        let file = file.ok()?;
        skill.describe(&file);
        skill.invocation = Some(SkillInvocation { model_invocable: true, user_invocable: false });
        Some(Self { file: Some(file), ..skill })
    }

    fn describe(&mut self, file: &CommandFile) {
        let (name, text) = (&self.spellings[0], file.catalog_text());
        self.description = match text.trim() {
            // dsh refuses an empty one.
            "" => name.clone(),
            _ if !name.is_ascii() => format!("{name}: {text}"),
            _ => text,
        };
        let (model_invocable, user_invocable) = (!file.conduct.is_hidden_from_model, !file.conduct.is_hidden_from_user);
        self.invocation = Some(SkillInvocation { model_invocable, user_invocable });
    }

    /// One that waits for trust holds its name too, so that calling it says why and nothing else is loaded.
    pub fn holds_name(&self) -> bool {
        matches!(self.item.status(), Status::Active | Status::Untrusted)
    }
}

/// Whether it lies in a folder of the project that is neither the session's nor above it.
pub(super) fn is_nested(project: &Project, source: &SetupFile) -> bool {
    source.origin.scope == Scope::Project && !project.folders.contains(&source.origin.folder)
}

/// dsh follows every link, and is strict about the file's place, name and encoding.
fn read_as_dsh_does(project: &Project, source: &SetupFile, item: &mut Item) -> Result<String, Obstacle> {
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
