//! `hooks:` in the header of an agent, a skill or a command. These run only while that file is at work.

use super::{
    event::HookEvent,
    file::{Format, HookFile, MAX_FILE_BYTES},
    sources::Source,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{header, json::Object, text},
    message,
    project::{Kind, Obstacle, Project, Root, Scope, SetupFile, Tool, table},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

const KEY: &str = "hooks";

/// What is at work in a session. A subagent has none of its chat's skills.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct HookRoles {
    /// Of a subagent that was started from an agent file: that agent's name.
    pub agent_type: Option<String>,
    /// The names by which skills have been called in it, as its log has them.
    pub skills: Vec<String>,
    /// The agents, skills and commands that this plugin has put to work in it, whatever they were called.
    pub files: Vec<PathBuf>,
}

/// The names by which a file is put to work. It is part of a hook's trusted definition, and so a stored format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Agent(Vec<String>),
    /// Also of a command.
    Skill(Vec<String>),
}

/// The names that earlier files have taken, each with whether it is an agent's.
type Taken = HashSet<(bool, String)>;

/// `Code Review` and `git:commit` are called as `code-review` and `git-commit`.
fn plain(name: &str) -> String {
    text::slug(&name.to_lowercase().replace('_', "-"))
}

impl HookRoles {
    pub fn include(&self, role: &Role) -> bool {
        match role {
            Role::Agent(names) => self.agent_type.iter().any(|name| names.contains(&plain(name))),
            Role::Skill(names) => self.skills.iter().any(|name| names.contains(&plain(name))),
        }
    }

    /// The files among which those at work are, the one that wins a name first.
    pub(super) fn candidates(&self, project: &Project) -> Vec<SetupFile> {
        let has_skills = !self.skills.is_empty();
        let kinds = [(Kind::Agent, self.agent_type.is_some()), (Kind::Skill, has_skills), (Kind::Command, has_skills)];
        let wanted = kinds.into_iter().filter(|(_, is_named)| *is_named || !self.files.is_empty());
        let mut files: Vec<_> = wanted.flat_map(|(kind, _)| project.chosen_files(kind)).collect();
        // A skill may also be in a folder below the session's.
        let is_nested = |folder: &&Path| {
            project.root().is_some_and(|root| folder.starts_with(root))
                && !project.folders.iter().any(|known| known == folder)
        };
        let folders: BTreeSet<_> =
            self.files.iter().flat_map(|file| file.ancestors().skip(1)).filter(is_nested).collect();
        let places = folders.into_iter().flat_map(|folder| project.places_in(Kind::Skill, folder));
        files.extend(project.files_in(places.collect()));
        files
    }
}

/// An agent, a skill or a command.
pub struct RoleFile {
    pub path: PathBuf,
    /// Without the names that an earlier file has taken. A skill that forks has none, as it works in another session.
    pub role: Role,
    /// `None` when it has no hooks.
    pub source: Option<Source>,
}

/// The first file of a name wins.
pub fn read(project: &Project, files: impl IntoIterator<Item = SetupFile>) -> Vec<RoleFile> {
    let mut taken = Taken::new();
    let may_load = |file: &SetupFile| matches!(file.obstacle, None | Some(Obstacle::Unused));
    files.into_iter().filter(may_load).filter_map(|file| read_one(project, file, &mut taken)).collect()
}

fn read_one(project: &Project, file: SetupFile, taken: &mut Taken) -> Option<RoleFile> {
    // The file's own feature tells why it cannot be read.
    let text = project.read(&file, MAX_FILE_BYTES).ok()?;
    let is_agent = file.place.kind == Kind::Agent;
    // A skill, and a command of Claude Code's, loads in spite of a slip in its header, and must not do so unguarded.
    let is_lenient = file.place.kind == Kind::Skill || (!is_agent && file.origin.tool == Tool::Claude);
    let document = header::parse(&text.content).or_else(|error| {
        let (document, _) = header::parse_leniently(&text.content);
        if is_lenient && !document.fields.is_empty() { Ok(document) } else { Err(error) }
    });
    let role_of = if is_agent { Role::Agent } else { Role::Skill };
    let written_name = document.as_ref().ok().and_then(|document| document.get("name")).map(header::Field::word);
    let names = names_of(&file, written_name);
    let mut own_names = names.clone();
    if file.obstacle.is_none() {
        own_names.retain(|name| taken.insert((is_agent, name.clone())));
    }
    if document.as_ref().is_ok_and(|document| document.get("context").is_some_and(|field| field.word() == "fork")) {
        own_names.clear();
    }

    let lines = match &document {
        Ok(document) => document.get(KEY).map(|field| Ok(field.line..=field.last_line())),
        Err(error) => {
            let mut in_header = text.content.lines().skip(1).take_while(|line| !line.starts_with("---"));
            in_header.any(|line| line.starts_with(KEY)).then(|| Err(error.clone()))
        }
    };
    let path = file.path.clone();
    let source = lines.and_then(|lines| {
        let content = match lines {
            Ok(lines) => hooks_in(&file, &text.content, lines),
            Err(error) => Err(Failure::new(
                ErrorCode::Invalid,
                message!("{path}: {error}", "{path}：{error}", path = path.display()),
            )),
        };
        let may_hide_guard = content.is_err() && super::file::may_hold_guard(&text.content);
        Some(Source::new(as_hooks_file(project, file)?, content, may_hide_guard, Some(role_of(names))))
    });
    Some(RoleFile { path, role: role_of(own_names), source })
}

fn names_of(file: &SetupFile, written: Option<String>) -> Vec<String> {
    let without_ending = file.relative.rsplit_once('.').map_or(file.relative.as_str(), |(start, _)| start);
    let by_path = match file.place.kind {
        Kind::Agent => None,
        Kind::Skill => without_ending.rsplit('/').find(|part| !part.eq_ignore_ascii_case("skill")),
        _ => Some(without_ending),
    };
    let written = written.filter(|_| file.place.kind != Kind::Command);
    let mut names: Vec<String> = written.as_deref().into_iter().chain(by_path).map(plain).collect();
    names.retain(|name| !name.is_empty());
    names.dedup();
    names
}

/// `lines` are those of the key `hooks`, counted from 1.
fn hooks_in(file: &SetupFile, text: &str, lines: std::ops::RangeInclusive<usize>) -> Result<Arc<HookFile>> {
    // Every other line is left empty, since it need not be YAML.
    let own = text.lines().zip(1..=*lines.end()).map(|(line, number)| if lines.contains(&number) { line } else { "" });
    let yaml: String = own.flat_map(|line| [line, "\n"]).collect();
    let options = serde_saphyr::options! { strict_booleans: true };
    let fields = serde_saphyr::from_str_with_options::<Object>(&yaml, options).map_err(|error| {
        let (path, line) = (file.path.display(), error.location().map_or(*lines.start(), |at| at.line() as usize));
        let problem = message!(
            "{path}: `hooks` is not valid YAML at line {line}; put a command in quotes",
            "{path}：`hooks` 的第 {line} 行不是有效的 YAML；请给命令加上引号"
        );
        Failure::new(ErrorCode::Invalid, problem)
    })?;
    let format = match (file.origin.scope, file.place.kind) {
        (Scope::Plugin, _) => Format::ClaudePlugin,
        (_, Kind::Skill) => Format::ClaudeSkill,
        _ => Format::ClaudeSettings,
    };
    let content = fields.into_iter().map(|(_, events)| (KEY.to_owned(), events)).collect();
    let mut hooks = HookFile::read(&file.path, &content, format)?;
    for hook in &mut hooks.hooks {
        hook.parsed.is_in_header = true;
        hook.parsed.skill_folder = file.path.parent().filter(|_| format == Format::ClaudeSkill).map(Into::into);
        if file.place.kind == Kind::Agent && hook.event == Some(HookEvent::Stop) {
            hook.event = Some(HookEvent::SubagentStop);
        }
    }
    Ok(Arc::new(hooks))
}

/// dsh loads the skills of its own folders unasked. Their hooks need the same yes as those in Claude Code's settings.
fn as_hooks_file(project: &Project, file: SetupFile) -> Option<SetupFile> {
    let root = match file.origin.scope {
        Scope::Project => Root::Project,
        Scope::Personal => Root::Home,
        Scope::Plugin => Root::Plugin,
    };
    let place = table::places(Kind::Hooks).find(|place| place.tool == Tool::Claude && place.root == root)?;
    let id = project.id_of(Kind::Hooks, &file.path, None);
    let obstacle = if file.obstacle.is_some() || !project.loads(place) {
        Some(Obstacle::Unused)
    } else {
        project.is_switched_off(&id).then_some(Obstacle::SwitchedOff)
    };
    Some(SetupFile { place, id, obstacle, ..file })
}
