//! The user's choices: use, trust, forget, plugins and single switches.

use super::{ProjectListParams, ProjectListResult, list::may_be_trusted};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::paths,
    layout::printable,
    message,
    message::Message,
    project::{
        self, Item, Kind, Project, Scope,
        choices::{Choices, Grant},
    },
    rules::RuleFolder,
};
use schemars::JsonSchema;
use serde::Deserialize;
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

/// dsh sets the first two in the agent's shells, and this plugin sets the last two for hooks.
const AGENT_VARIABLES: [&str; 3] = ["DSH_SHELL", "DSH_SESSION_ID", "DSH_PROJECT_DIR"];

#[derive(Deserialize, JsonSchema)]
pub struct ProjectChooseParams {
    #[serde(flatten)]
    pub place: ProjectListParams,
    pub choice: Choice,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "camelCase")]
#[schemars(rename = "SetupChoice")]
pub enum Choice {
    /// Load what is text, or only restricts.
    Use,
    /// Also run the project's and the plugins' programs whose digests are in `seen`. Without `seen`, run all.
    Trust {
        seen: Option<Vec<String>>,
        /// In place of `seen`: the items to trust, as the user typed them.
        #[serde(default)]
        only: Vec<String>,
    },
    Forget,
    /// Do not offer this project's setup again.
    Decline,
    UsePersonal,
    ForgetPersonal,
    /// Adds the folder, and trusts its programs as `Trust` does.
    AddPlugin {
        folder: String,
        seen: Option<Vec<String>>,
    },
    RemovePlugin {
        folder: String,
    },
    Switch {
        id: String,
        on: bool,
    },
    /// For the files of one rule that is kept for several tools.
    SwitchAll {
        ids: Vec<String>,
        on: bool,
    },
    /// Load the project's rule folders of one name, such as `.cursor/rules`, without the rest of its setup.
    LoadFolder {
        folder: String,
        on: bool,
    },
    /// Run the trusted hook with this digest outside dsh's sandbox, for as long as that version is trusted.
    LeaveSandbox {
        digest: String,
    },
}

/// Whether this process runs in an agent's shell or in a hook.
pub fn is_started_by_agent() -> bool {
    AGENT_VARIABLES.iter().any(|name| std::env::var_os(name).is_some())
}

pub fn choose(ProjectChooseParams { place, choice }: ProjectChooseParams) -> Result<ProjectListResult> {
    if is_started_by_agent() {
        let refusal = message!(
            "Only the user chooses what a project may load and run, and this is an agent's shell or a hook. Type /project in the chat, or use a terminal of your own.",
            "只有用户能决定项目可以加载和运行什么，而这里是代理的 shell 或钩子。请在对话中输入 /project，或使用你自己的终端。"
        );
        return Err(Failure::new(ErrorCode::Protected, refusal));
    }
    let dsh_home = paths::dsh_home();
    let digests_before = place.with_project(|project| granted_digests(project.choices()));
    match choice {
        Choice::UsePersonal => Choices::edit(&dsh_home, |choices| choices.personal = true)?,
        Choice::ForgetPersonal => Choices::edit(&dsh_home, |choices| choices.personal = false)?,
        Choice::AddPlugin { folder, seen } => add_plugin(&place, &folder, seen.as_deref())?,
        Choice::RemovePlugin { folder } => remove_plugin(&place, &folder)?,
        Choice::Use => use_project(&place)?,
        Choice::Decline => edit_project(&place, |own| own.declined = true)?,
        // The user knows what the project has, so it is not offered again. Its switches stay for a later `use`.
        Choice::Forget => edit_project(&place, |own| {
            own.declined |= own.used;
            own.used = false;
            own.folders.clear();
            own.trusted.clear();
            own.left_untrusted.clear();
        })?,
        Choice::Switch { id, on: true } => edit_project(&place, |own| own.off.retain(|off| *off != id))?,
        Choice::Switch { id, on: false } => edit_project(&place, |own| own.off.extend([id]))?,
        Choice::SwitchAll { ids, on: true } => edit_project(&place, |own| own.off.retain(|off| !ids.contains(off)))?,
        Choice::SwitchAll { ids, on: false } => edit_project(&place, |own| own.off.extend(ids))?,
        Choice::LoadFolder { folder, on } => load_folder(&place, folder, on)?,
        Choice::LeaveSandbox { digest } => edit_project(&place, |own| {
            let grants = own.trusted.values_mut().flatten().filter(|grant| grant.digest == digest);
            grants.for_each(|grant| grant.has_left_sandbox = true);
        })?,
        Choice::Trust { seen, only } => {
            let seen = if only.is_empty() { seen } else { Some(digests_of(&place.list(), &only)?) };
            place.with_project(|project| trust(project, &place, seen.as_deref(), only.is_empty()))?;
            use_project(&place)?;
        }
    }
    let digests_after = place.with_project(|project| granted_digests(project.choices()));
    project::discard_reviewed(&dsh_home, digests_before.difference(&digests_after).map(String::as_str));
    Ok(place.list())
}

fn granted_digests(choices: &Choices) -> HashSet<String> {
    let of_projects = choices.projects.values().flat_map(|own| own.trusted.values().flatten());
    let of_plugins = choices.plugins.values().flat_map(|plugin| &plugin.trusted);
    of_projects.chain(of_plugins).map(|grant| grant.digest.clone()).collect()
}

fn edit_project(place: &ProjectListParams, change: impl FnOnce(&mut project::choices::ProjectChoices)) -> Result<()> {
    place.with_project(|project| {
        let key = project.key().ok_or_else(no_project)?;
        Choices::edit(&project.user.dsh_home, |choices| change(choices.project(key)))
    })
}

fn load_folder(place: &ProjectListParams, folder: String, on: bool) -> Result<()> {
    if !on {
        return edit_project(place, |own| own.folders.retain(|loaded| *loaded != folder));
    }
    if !RuleFolder::places().any(|known| known.path == folder) {
        let refusal = message!("{folder} is not a rule folder", "{folder} 不是规则文件夹");
        return Err(Failure::new(ErrorCode::NotFound, refusal));
    }
    edit_project(place, |own| own.folders.extend([folder]))
}

fn no_project() -> Failure {
    let advice = message!(
        "The home folder is not a project. Start in a project's folder, or add --personal for your own setup.",
        "主目录不是项目。请在项目文件夹中开始，或加上 --personal 以使用你自己的配置。"
    );
    Failure::new(ErrorCode::NoProject, advice)
}

fn use_project(place: &ProjectListParams) -> Result<()> {
    let items = place.with_project(|project| {
        let mut items = super::survey(project, &place.config);
        items.retain(|item| project.holds_trust_for(&item.origin));
        items
    });
    let own_programs = items.iter().flat_map(|item| &item.programs);
    let untrusted = own_programs.filter(|program| !program.may_run()).map(|program| program.digest.clone());
    edit_project(place, |own| (own.used, own.declined, own.left_untrusted) = (true, false, untrusted.collect()))
}

/// The programs of the items that `trust --only` names. Each name must fit exactly one item.
fn digests_of(list: &ProjectListResult, names: &[String]) -> Result<Vec<String>> {
    let runnable = || list.items.iter().filter(|item| !item.programs.is_empty());
    let mut digests = Vec::new();
    for name in names {
        let meant: Vec<_> = runnable().filter(|item| item.is_called(name)).collect();
        let refusal = match meant.as_slice() {
            [item] => {
                digests.extend(item.programs.iter().map(|reviewed| reviewed.program.digest.clone()));
                continue;
            }
            [] => message!("No item that runs a program is called {name}.", "没有名为 {name} 且会运行程序的条目。"),
            _ => message!("{name} fits several items, so name one by its id.", "{name} 对应多个条目，请改用其 id。"),
        };
        let offered = if meant.is_empty() { runnable().collect() } else { meant };
        let ids: String = offered.iter().map(|item| format!("\n  {}", printable(&item.id))).collect();
        return Err(Failure::new(ErrorCode::NotFound, Message::compose(|| format!("{refusal}{ids}"))));
    }
    Ok(digests)
}

/// `accepts_removals` also drops the grants of programs that are gone, so that a deleted guard is no longer missed.
fn trust(project: &Project, place: &ProjectListParams, seen: Option<&[String]>, accepts_removals: bool) -> Result<()> {
    let (Some(key), Some(root)) = (project.key(), project.root()) else { return Err(no_project()) };
    let dsh_home = &project.user.dsh_home;
    if project.locator.resolve(dsh_home).starts_with(root) {
        let refusal = message!(
            "{home} lies inside this project, where the agent could grant trust to itself. Set DSH_HOME to a folder outside it.",
            "{home} 位于此项目之内，代理可以在那里自行授予信任。请把 DSH_HOME 设为项目之外的文件夹。",
            home = dsh_home.display()
        );
        return Err(Failure::new(ErrorCode::Protected, refusal));
    }
    let items = super::survey(project, &place.config);
    let earlier = project.own_choices().and_then(|own| own.trusted.get(root)).map_or(&[][..], Vec::as_slice);
    let own_items = items.iter().filter(|item| project.holds_trust_for(&item.origin));
    let mut own_grants = renewed_grants(earlier, own_items, seen, dsh_home)?;
    // Trust outlasts a switch, in the choices or in a server's file, and switching on again asks nothing.
    let is_resting = |grant: &Grant| {
        let is_of =
            |id: &str| grant.id.strip_prefix(id).is_some_and(|rest| rest.is_empty() || rest.starts_with(['#', '@']));
        project.own_choices().is_some_and(|own| own.off.iter().any(|id| is_of(id)))
            || items.iter().any(|item| item.kind == Kind::Mcp && is_of(&item.id))
            || project
                .enabled_plugins()
                .iter()
                .any(|plugin| plugin.folder.as_ref() == Some(&grant.folder) && project.is_switched_off(&plugin.item.id))
    };
    let keep = |grants: &mut Vec<Grant>, earlier: &[Grant]| {
        let is_renewed = |grant: &Grant| grants.iter().any(|new| new.id == grant.id);
        let kept = earlier.iter().filter(|grant| !is_renewed(grant) && (!accepts_removals || is_resting(grant)));
        let kept: Vec<Grant> = kept.cloned().collect();
        grants.extend(kept);
    };
    // What was trusted from another folder of the project is not in this list, and stays.
    let (here, elsewhere): (Vec<Grant>, Vec<Grant>) =
        earlier.iter().cloned().partition(|grant| project.is_in_reach(grant));
    let is_renewed = |old: &Grant| own_grants.iter().any(|new| new.id == old.id);
    let elsewhere: Vec<Grant> = elsewhere.into_iter().filter(|old| !is_renewed(old)).collect();
    own_grants.extend(elsewhere);
    keep(&mut own_grants, &here);
    let mut plugin_grants = Vec::new();
    for (folder, plugin) in &project.choices().plugins {
        let mut grants = renewed_grants(&plugin.trusted, of_plugin(&items, folder), seen, dsh_home)?;
        keep(&mut grants, &plugin.trusted);
        plugin_grants.push((folder, grants));
    }
    // The user's plugins are trusted once for all projects, so what is gone from them is accepted for all too.
    let of_plugins = items.iter().filter(|item| item.origin.scope == Scope::Plugin && may_be_trusted(item));
    let is_granted = |digest: &String| own_grants.iter().any(|grant| grant.digest == *digest);
    let mut programs = of_plugins.filter(|item| project.holds_trust_for(&item.origin)).flat_map(|item| &item.programs);
    let accepts_plugins = accepts_removals && programs.all(|program| is_granted(&program.digest));
    let is_outdated = |grant: &&Grant| {
        let is_current = own_grants.iter().any(|new| new.digest == grant.digest && new.folder == grant.folder);
        accepts_plugins && project.is_as_the_user_enabled_it(grant) && !is_current && !is_resting(grant)
    };
    let outdated: Vec<&Grant> = project.grants_of_all_projects().filter(is_outdated).collect();
    Choices::edit(dsh_home, |choices| {
        for grants in choices.projects.values_mut().flat_map(|choices| choices.trusted.values_mut()) {
            grants.retain(|grant| !outdated.contains(&grant));
        }
        choices.project(key).trusted.insert(root.to_owned(), own_grants);
        for (folder, grants) in plugin_grants {
            if let Some(plugin) = choices.plugins.get_mut(folder) {
                plugin.trusted = grants;
            }
        }
    })
}

fn of_plugin<'a>(items: &'a [Item], folder: &'a Path) -> impl Iterator<Item = &'a Item> {
    items.iter().filter(move |item| item.origin.scope == Scope::Plugin && item.origin.folder == folder)
}

/// Grants for the programs that the user saw. One that changed again meanwhile keeps its old grant, and so stays stopped.
fn renewed_grants<'a>(
    earlier: &[Grant],
    items: impl Iterator<Item = &'a Item>,
    seen: Option<&[String]>,
    dsh_home: &Path,
) -> Result<Vec<Grant>> {
    let mut grants = Vec::new();
    for program in items.filter(|item| may_be_trusted(item)).flat_map(|item| &item.programs) {
        if program.may_run() || seen.is_none_or(|seen| seen.contains(&program.digest)) {
            grants.push(program.grant(dsh_home)?);
        } else {
            grants.extend(earlier.iter().find(|grant| grant.id == program.id).cloned());
        }
    }
    Ok(grants)
}

fn plugin_folder(place: &ProjectListParams, typed: &str) -> PathBuf {
    let path = paths::typed(typed, paths::home().as_deref());
    let path = place.cwd.as_deref().unwrap_or(Path::new("")).join(path);
    place.with_project(|project| project.locator.resolve(&paths::tidy(&path)))
}

fn add_plugin(place: &ProjectListParams, typed: &str, seen: Option<&[String]>) -> Result<()> {
    let folder = plugin_folder(place, typed);
    if !folder.is_absolute() || !project::is_plugin(&folder) {
        let refusal = message!(
            "{folder} is not a Claude Code plugin: it has no .claude-plugin/plugin.json, commands, agents, skills, hooks or .mcp.json",
            "{folder} 不是 Claude Code 插件：其中没有 .claude-plugin/plugin.json、commands、agents、skills、hooks 或 .mcp.json",
            folder = folder.display()
        );
        return Err(Failure::new(ErrorCode::InvalidPath, refusal));
    }
    let dsh_home = paths::dsh_home();
    Choices::edit(&dsh_home, |choices| {
        choices.plugins.entry(folder.clone()).or_default();
    })?;
    let grants = place.with_project(|project| {
        let earlier = project.choices().plugins.get(&folder).map_or(&[][..], |plugin| &plugin.trusted);
        renewed_grants(earlier, of_plugin(&super::survey(project, &place.config), &folder), seen, &dsh_home)
    })?;
    Choices::edit(&dsh_home, |choices| choices.plugins.entry(folder).or_default().trusted = grants)
}

fn remove_plugin(place: &ProjectListParams, typed: &str) -> Result<()> {
    let folder = plugin_folder(place, typed);
    let mut was_added = false;
    Choices::edit(&paths::dsh_home(), |choices| was_added = choices.plugins.remove(&folder).is_some())?;
    if was_added {
        return Ok(());
    }
    let refusal = message!("{folder} is not an added plugin", "{folder} 不是已添加的插件", folder = folder.display());
    Err(Failure::new(ErrorCode::NotFound, refusal))
}
