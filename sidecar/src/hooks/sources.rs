//! The files that hold a session's hooks, whose each is, and whether the user lets its hooks run.

use super::{
    file::{self, Format, HookFile, MAX_FILE_BYTES},
    handler::{self, Handler},
    headers::{self, HookRoles, Role},
    hook::Hook,
    job::Owner,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        cache::{Cache, Weighed},
        edit, json, paths, text,
    },
    message,
    project::{
        Definition, FoundPlace, Invocation, Item, Kind, Obstacle, Program, Project, Scope, SetupFile, Tool, Trust,
        choices::Grant,
    },
    secrets,
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// The names that a trusted definition has for the formats that are not read as Claude Code's.
const DIALECTS: [(Format, &str); 2] = [(Format::Codex, "codex"), (Format::Gemini, "gemini")];

/// The user's own file, which the Hooks tab edits.
pub fn personal_path() -> PathBuf {
    paths::dsh_home().join("hooks.json")
}

/// A missing file has no hooks.
pub fn personal() -> Result<Arc<HookFile>> {
    let path = personal_path();
    let text = edit::load(&path, MAX_FILE_BYTES)?.map(|loaded| loaded.text).unwrap_or_default();
    parse(&path, &text, &text::digest(&text), Format::HooksJson)
}

impl Weighed for HookFile {
    fn bytes(&self) -> usize {
        const PER_HOOK: usize = 1000;
        // The command is kept as it was read and as the file has it.
        self.hooks.iter().map(|hook| PER_HOOK + 2 * hook.title.len()).sum()
    }
}

fn parse(path: &Path, text: &str, digest: &str, format: Format) -> Result<Arc<HookFile>> {
    static PARSED: Cache<(PathBuf, Format), String, Arc<HookFile>> = Cache::with_mebibytes(16);
    let (key, version) = ((path.to_owned(), format), digest.to_owned());
    if let Some(file) = PARSED.get(&key, &version) {
        return Ok(file);
    }
    let file = Arc::new(HookFile::read(path, &json::parse(text, path.display())?, format)?);
    PARSED.insert(key, version, file.clone());
    Ok(file)
}

pub struct Source {
    pub setup: SetupFile,
    pub owner: Owner,
    pub content: Result<Arc<HookFile>>,
    /// Of a file that cannot be read: it may hold a PreToolUse hook.
    pub may_hide_guard: bool,
    /// Of a header: what must be at work for its hooks to run.
    pub role: Option<Role>,
    /// The file whose `disableAllHooks` switches its hooks off.
    pub disabled_by: Option<PathBuf>,
    /// That file is one of the user's own.
    is_disabled_by_user: bool,
}

/// What counts for one session.
pub struct InUse {
    /// The files whose hooks may run, in the order in which they win over copies.
    pub sources: Vec<Source>,
    /// The agents, skills and commands that are at work, with or without hooks.
    pub role_files: Vec<PathBuf>,
    /// The ids of the files whose guards rest for a good reason, and so are not missed.
    resting: Vec<String>,
}

/// `None` while the tab's switch is off, which is for all hooks.
pub fn in_use(project: &Project, roles: &HookRoles) -> Option<InUse> {
    let files = project.chosen_files(Kind::Hooks).into_iter();
    let mut sources: Vec<_> = files.map(|setup| Source::read(project, setup)).collect();
    let (mut role_files, mut resting) = (Vec::new(), Vec::new());
    for file in headers::read(project, roles.candidates(project)) {
        if roles.files.contains(&file.path) || roles.include(&file.role) {
            role_files.push(file.path);
            sources.extend(file.source);
        } else {
            resting.extend(file.source.map(|source| source.setup.id));
        }
    }
    sources.retain(|source| matches!(source.setup.obstacle, None | Some(Obstacle::Broken(_))));
    apply_claudes_switches(&mut sources);
    resting.extend(sources.iter().filter(|source| source.is_disabled_by_user).map(|source| source.setup.id.clone()));
    (!are_all_disabled(&sources)).then_some(InUse { sources, role_files, resting })
}

/// Every file with hooks, whether or not they may run.
pub fn all(project: &Project, nested_skills: Vec<FoundPlace>) -> Vec<Source> {
    let mut sources: Vec<_> = project.files(Kind::Hooks).into_iter().map(|file| Source::read(project, file)).collect();
    let files = [Kind::Agent, Kind::Skill, Kind::Command].into_iter().flat_map(|kind| project.files(kind));
    let files = files.chain(project.files_in(nested_skills));
    sources.extend(headers::read(project, files).into_iter().filter_map(|file| file.source));
    apply_claudes_switches(&mut sources);
    sources
}

/// `disableAllHooks` in the user's Claude Code settings reaches every hook of Claude Code's. A project's reaches only
/// that project's, because the agent can write it, and settings.local.json overrules settings.json.
fn apply_claudes_switches(sources: &mut [Source]) {
    let switch_of = |source: &Source| {
        let (setup, file) = (&source.setup, source.content.as_ref().ok()?);
        // The yes that loads a project's switch is also the one that would trust its hooks.
        let waits_with_project = setup.obstacle == Some(Obstacle::Unused) && setup.origin.scope == Scope::Project;
        let loads = setup.obstacle.is_none() || waits_with_project;
        let counts = file.has_switch && setup.origin.tool == Tool::Claude && loads;
        counts.then(|| (source.owner.clone(), setup.path.clone(), file.all_disabled))
    };
    let switches: Vec<_> = sources.iter().rev().filter_map(switch_of).collect();
    let of_user = switches.iter().find(|(owner, _, is_off)| *owner == Owner::User && *is_off);
    for source in sources.iter_mut().filter(|source| source.setup.place.tool == Tool::Claude) {
        if let Some((_, path, is_off)) = of_user.or_else(|| switches.iter().find(|(owner, ..)| *owner == source.owner))
        {
            source.disabled_by = is_off.then(|| path.clone());
            source.is_disabled_by_user = of_user.is_some();
        }
    }
}

pub fn are_all_disabled(sources: &[Source]) -> bool {
    sources
        .iter()
        .any(|source| source.is_personal_file() && source.content.as_ref().is_ok_and(|file| file.all_disabled))
}

impl Source {
    pub fn new(setup: SetupFile, content: Result<Arc<HookFile>>, may_hide_guard: bool, role: Option<Role>) -> Self {
        let owner = match setup.origin.scope {
            Scope::Plugin => Owner::Plugin(setup.origin.folder.clone()),
            Scope::Project => Owner::Project(setup.origin.folder.clone()),
            Scope::Personal => Owner::User,
        };
        let disabled_by = content.as_ref().is_ok_and(|file| file.all_disabled).then(|| setup.path.clone());
        Self { setup, owner, content, may_hide_guard, role, disabled_by, is_disabled_by_user: false }
    }

    fn read(project: &Project, setup: SetupFile) -> Self {
        let format = match (setup.origin.scope, setup.origin.tool) {
            (Scope::Plugin, _) => Format::ClaudePlugin,
            (_, Tool::Dsh) => Format::HooksJson,
            (_, Tool::Codex) => Format::Codex,
            (_, Tool::Gemini) => Format::Gemini,
            _ => Format::ClaudeSettings,
        };
        let text = match &setup.obstacle {
            Some(Obstacle::Broken(problem)) => Err(Failure::new(ErrorCode::Unreadable, problem.clone())),
            _ => project.read(&setup, MAX_FILE_BYTES),
        };
        let content = text.clone().and_then(|text| parse(&setup.path, &text.content, &text.digest, format));
        let may_hide_guard = content.is_err() && text.map_or(true, |text| file::may_hold_guard(&text.content));
        Self::new(setup, content, may_hide_guard, None)
    }

    /// Whether one of its hooks is meant to run here, broken or not.
    pub fn is_on(&self, hook: &Hook) -> bool {
        self.disabled_by.is_none() && hook.enabled && !hook.is_for_other_agents()
    }

    pub fn is_personal_file(&self) -> bool {
        self.owner == Owner::User && self.setup.place.tool == Tool::Dsh
    }

    /// The hook at `index` as an item of the project's setup. This reads its scripts, to see whether it is still trusted.
    pub fn item(&self, project: &Project, file: &HookFile, index: usize) -> Item {
        let hook = &file.hooks[index];
        let is_alike = |other: &&Hook| other.event_key == hook.event_key && other.matcher == hook.matcher;
        let mut name = format!("{} {}", hook.event_key, hook.matcher).trim().to_owned();
        let earlier = file.hooks[..index].iter().filter(is_alike).count();
        if earlier > 0 {
            name = format!("{name} ({})", earlier + 1);
        }
        let mut item = Item::part_of(project, &self.setup, &name);
        item.is_restriction = hook.parsed.is_unsupported;
        let is_given = hook.parsed.unset_variable.as_ref().is_some_and(|name| project.names_variable(name));
        match (hook.problem.as_ref().filter(|_| !is_given), &self.disabled_by) {
            (_, Some(path)) if *path != self.setup.path => item.refuse(Obstacle::Excluded(message!(
                "switched off by disableAllHooks in {path}",
                "已被 {path} 中的 disableAllHooks 关闭",
                path = path.display()
            ))),
            (Some(problem), _) if hook.parsed.is_unsupported => item.refuse(Obstacle::Unsupported(problem.clone())),
            (Some(problem), _) => item.refuse(Obstacle::Broken(problem.clone())),
            (None, _) if hook.is_for_other_agents() => item.refuse(super::gate_hook::obstacle()),
            (None, disabled_by) if disabled_by.is_some() || !hook.enabled => {
                item.refuse(Obstacle::Excluded(message!("switched off in its file", "已在其文件中关闭")));
            }
            (None, _) if self.owner != Owner::User => {
                let dialect = DIALECTS.iter().find(|(format, _)| *format == hook.parsed.format);
                let mut program = self.program(project, &item, hook, dialect.map_or("claude", |(_, name)| name));
                // Version 0.1 knew a second contract, and the trust that was given under that name still counts.
                if !program.may_run() && hook.parsed.format == Format::HooksJson {
                    let older = self.program(project, &item, hook, "dsh");
                    if older.may_run() || was_trusted_as_dsh(project, &older) {
                        program = older;
                    }
                }
                item.runs(program);
            }
            (None, _) => {}
        }
        item
    }

    /// What the user reviews before trusting a hook. Stored trust is a digest of this text, `dialect` included.
    fn program(&self, project: &Project, item: &Item, hook: &Hook, dialect: &str) -> Program {
        let commands = hook.command.iter().map(|command| match &hook.args {
            Some(args) => Invocation::Words([command].into_iter().chain(args).map(String::as_str).collect()),
            None => Invocation::Line(command),
        });
        let event = hook.event.map(|event| hook.parsed.format.name_of_event(event));
        let mut text = json!({ "event": event, "matcher": hook.matcher, "dialect": dialect, "hook": hook.keys.own });
        if matches!(hook.parsed.handler, Some(Handler::Http { .. }))
            && let Some(headers) = text["hook"].get_mut("headers")
        {
            secrets::fingerprint_literals(headers, |secret| text::digest(secret));
        }
        if let Some(role) = &self.role {
            text["onlyIn"] = json!(role);
        }
        let mut definition = Definition {
            text: format!("{text:#}"),
            commands: commands.collect(),
            folder: hook.parsed.skill_folder.as_deref(),
            ..Definition::default()
        };
        match &hook.parsed.handler {
            Some(Handler::Http { url, allowed_variables, .. }) => {
                (definition.address, definition.secrets) = (Some(url.clone()), allowed_variables.clone());
            }
            Some(Handler::McpTool { .. }) => definition.outside_sandbox = true,
            Some(Handler::Model { .. }) => {}
            None => definition.outside_sandbox = !matches!(self.owner, Owner::Project(_)),
        }
        project.program(item, definition)
    }

    /// Equal for hooks that would do the same thing, of which only the first runs.
    pub fn copy_key(&self, project: &Project, hook: &Hook) -> String {
        let own_folder = match &self.owner {
            Owner::Project(folder) if Some(folder.as_path()) != project.root() => Some(folder),
            Owner::Plugin(folder) => Some(folder),
            _ => None,
        };
        let action = (&hook.command, &hook.args, &hook.parsed.handler);
        format!("{:?}", (action, hook.is_async, hook.is_guard(), own_folder, &hook.parsed.skill_folder))
    }
}

/// Whether the version that lost its trust had the dialect `dsh`. The review must not show that name as a change.
fn was_trusted_as_dsh(project: &Project, program: &Program) -> bool {
    let Trust::Lost { digest } = &program.trust else { return false };
    let mut grants = project.own_choices().into_iter().flat_map(|own| own.trusted.values().flatten());
    let definition = grants.find(|grant| grant.digest == *digest).map(|grant| grant.definition.as_str());
    definition.and_then(|text| serde_json::from_str::<Value>(text).ok()).is_some_and(|old| old["dialect"] == "dsh")
}

impl InUse {
    /// The guards that the user has trusted for such a session, as they were then. They may have been changed or deleted
    /// since.
    pub fn trusted_guards<'a>(&self, project: &'a Project, roles: &HookRoles) -> Vec<(&'a Grant, Hook)> {
        let is_resting = |id: &str| {
            let file = id.split('#').next().unwrap_or(id);
            project.is_switched_off(id) || project.is_switched_off(file) || self.resting.iter().any(|id| id == file)
        };
        let guard_of = |grant: &'a Grant| {
            let definition: Value = serde_json::from_str(&grant.definition).ok()?;
            let role = Role::deserialize(&definition["onlyIn"]).ok();
            let dialect = DIALECTS.iter().find(|(_, name)| definition["dialect"] == *name);
            let mut hook = Hook::read(
                definition["event"].as_str()?,
                definition.as_object()?,
                definition["hook"].as_object()?,
                dialect.map_or(Format::ClaudePlugin, |(format, _)| *format),
            );
            // With a secret left out, an address is no longer valid, but it still names the hook.
            if let (Some(url), None) = (definition["hook"]["url"].as_str(), &hook.command) {
                hook.title = handler::title_of_post(url);
            }
            let is_its_file = |path: &PathBuf| grant.id.starts_with(&project.id_of(Kind::Hooks, path, Some("")));
            let is_at_work = role.is_none_or(|role| roles.include(&role) || roles.files.iter().any(is_its_file));
            (hook.is_guard() && is_at_work).then_some((grant, hook))
        };
        project.granted(Kind::Hooks).filter(|grant| !is_resting(&grant.id)).filter_map(guard_of).collect()
    }
}
