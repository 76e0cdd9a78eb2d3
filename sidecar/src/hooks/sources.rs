//! The files that hold a session's hooks, whose each is, and whether the user lets its hooks run.

use super::{
    file::{self, Format, HookFile, MAX_FILE_BYTES},
    hook::Hook,
    job::Owner,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        cache::{Cache, Weighed},
        edit, json, paths, text,
    },
    project::{
        Definition, Invocation, Item, Kind, Obstacle, Program, Project, Scope, SetupFile, Tool, Trust, choices::Grant,
    },
};
use serde_json::{Value, json};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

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
        self.hooks.iter().map(|hook| PER_HOOK + 2 * hook.command_line().len()).sum()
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
}

/// The files whose hooks may run, in the order in which they win over copies. `None` while the tab's switch is off.
pub fn in_use(project: &Project) -> Option<Vec<Source>> {
    let files = project.chosen_files(Kind::Hooks).into_iter();
    let files = files.filter(|setup| matches!(setup.obstacle, None | Some(Obstacle::Broken(_))));
    let sources: Vec<_> = files.map(|setup| Source::read(project, setup)).collect();
    // The switch on the tab is for all hooks. In any other file, `disableAllHooks` reaches only that file's.
    if are_all_disabled(&sources) { None } else { Some(sources) }
}

pub fn are_all_disabled(sources: &[Source]) -> bool {
    sources
        .iter()
        .any(|source| source.is_personal_file() && source.content.as_ref().is_ok_and(|file| file.all_disabled))
}

impl Source {
    pub fn read(project: &Project, setup: SetupFile) -> Self {
        let folder = setup.origin.folder.clone();
        let (owner, format) = match (setup.origin.scope, setup.origin.tool) {
            (Scope::Plugin, _) => (Owner::Plugin(folder), Format::ClaudePlugin),
            (Scope::Project, Tool::Dsh) => (Owner::Project(folder), Format::HooksJson),
            (Scope::Project, _) => (Owner::Project(folder), Format::ClaudeSettings),
            (Scope::Personal, Tool::Dsh) => (Owner::User, Format::HooksJson),
            (Scope::Personal, _) => (Owner::User, Format::ClaudeSettings),
        };
        let text = match &setup.obstacle {
            Some(Obstacle::Broken(problem)) => Err(Failure::new(ErrorCode::Unreadable, problem.clone())),
            _ => project.read(&setup, MAX_FILE_BYTES),
        };
        let content = text.clone().and_then(|text| parse(&setup.path, &text.content, &text.digest, format));
        let may_hide_guard = content.is_err() && text.map_or(true, |text| file::may_hold_guard(&text.content));
        Self { setup, owner, content, may_hide_guard }
    }

    pub fn is_personal_file(&self) -> bool {
        self.owner == Owner::User && self.setup.origin.tool == Tool::Dsh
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
        item.is_restriction = hook.event.is_none();
        match (&hook.problem, &hook.command) {
            _ if self.setup.origin.tool == Tool::Codex && expects_patch(hook) => {
                item.is_restriction = true;
                item.refuse(Obstacle::Unsupported(crate::message!(
                    "it expects Codex's patches, and dsh writes files with other tools",
                    "它期望的是 Codex 的补丁，而 dsh 用其他工具写文件"
                )));
            }
            (Some(problem), None) => item.refuse(Obstacle::Unsupported(problem.clone())),
            (Some(problem), _) if hook.event.is_none() => item.refuse(Obstacle::Unsupported(problem.clone())),
            (Some(problem), _) => item.refuse(Obstacle::Broken(problem.clone())),
            (None, _) if hook.is_for_other_agents() => item.refuse(super::gate_hook::obstacle()),
            (None, _) if file.all_disabled || !hook.enabled => {
                item.refuse(Obstacle::Excluded(crate::message!("switched off in its file", "已在其文件中关闭")));
            }
            (None, _) if self.owner != Owner::User => {
                let mut program = self.program(project, &item, hook, "claude");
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
        let command = hook.command.as_deref().unwrap_or_default();
        let command = match &hook.args {
            Some(args) => Invocation::Words([command].into_iter().chain(args.iter().map(String::as_str)).collect()),
            None => Invocation::Line(command),
        };
        let text = json!({ "event": hook.event, "matcher": hook.matcher, "dialect": dialect, "hook": hook.keys.own });
        let definition = Definition {
            text: format!("{text:#}"),
            commands: vec![command],
            outside_sandbox: !matches!(self.owner, Owner::Project(_)),
            ..Definition::default()
        };
        project.program(item, definition)
    }

    /// Equal for hooks that would do the same thing, of which only the first runs.
    pub fn copy_key(&self, project: &Project, hook: &Hook) -> String {
        let own_folder = match &self.owner {
            Owner::Project(folder) if Some(folder.as_path()) != project.root() => Some(folder),
            Owner::Plugin(folder) => Some(folder),
            _ => None,
        };
        format!("{:?}", (&hook.command, &hook.args, hook.is_async, hook.is_guard(), own_folder))
    }
}

/// To Codex these three names are one tool, whose input is a patch.
fn expects_patch(hook: &Hook) -> bool {
    let names = |wanted: &[&str]| {
        hook.matcher.split(|c: char| !c.is_alphanumeric() && c != '_').any(|name| wanted.contains(&name))
    };
    names(&["apply_patch", "Edit", "Write"]) && !names(&["Bash"])
}

/// Whether the version that lost its trust had the dialect `dsh`. The review must not show that name as a change.
fn was_trusted_as_dsh(project: &Project, program: &Program) -> bool {
    let Trust::Lost { digest } = &program.trust else { return false };
    let mut grants = project.own_choices().into_iter().flat_map(|own| own.trusted.values().flatten());
    let definition = grants.find(|grant| grant.digest == *digest).map(|grant| grant.definition.as_str());
    definition.and_then(|text| serde_json::from_str::<Value>(text).ok()).is_some_and(|old| old["dialect"] == "dsh")
}

/// The guards that the user has trusted here, as they were then. They may have been changed or deleted since.
pub fn trusted_guards<'a>(project: &'a Project) -> impl Iterator<Item = (&'a Grant, Hook)> {
    let is_switched_off =
        |id: &str| project.is_switched_off(id) || project.is_switched_off(id.split('#').next().unwrap_or(id));
    project.granted(Kind::Hooks).filter(move |grant| !is_switched_off(&grant.id)).filter_map(|grant| {
        let definition: Value = serde_json::from_str(&grant.definition).ok()?;
        let hook = Hook::read(
            definition["event"].as_str()?,
            definition.as_object()?,
            definition["hook"].as_object()?,
            Format::ClaudePlugin,
        );
        Some((grant, hook)).filter(|(_, hook)| hook.is_guard())
    })
}
