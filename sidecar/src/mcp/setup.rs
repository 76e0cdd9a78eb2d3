//! The servers of a project, of the user's other tools and of plugins: which may run, and what the user must trust.

use super::{
    document::Servers,
    endpoint::{McpEndpoint, Values},
    entry::{self, Entry, McpTransport},
    expand::{self, Expansion, ServerFolders},
    names,
};
use crate::{
    failure::Result,
    files::{edit::Edit, json, text},
    message,
    project::{
        Definition, Invocation, Item, Kind, Loads, Obstacle, Project, Scope, SetupFile, settings::DISABLED_SERVERS,
    },
    secrets,
};
use serde_json::{Value, json};

/// One server of a setup file, or a whole file that gives none.
pub struct SetupServer {
    pub item: Item,
    /// `None` for a file.
    pub server: Option<(Entry, Expansion)>,
}

/// What a server can get besides dsh's own environment.
struct Variables<'a> {
    /// Variables of dsh that the sidecar did not inherit.
    given: &'a Values,
    /// `env` of all the settings in use.
    of_settings: Values,
    of_project: Values,
}

impl Variables<'_> {
    /// The user's own `env` may hold secrets, so a project's or a plugin's server gets one of those only by its name.
    fn expand(&self, entry: &Entry, folders: Option<&ServerFolders>, scope: Scope) -> Expansion {
        if folders.is_none() {
            return expand::expand(entry, self.given, None);
        }
        let known = self.given.iter().chain(&self.of_settings).map(|(name, value)| (name.clone(), value.clone()));
        let mut expansion = expand::expand(entry, &known.collect(), folders);
        if let McpEndpoint::Stdio { env, .. } = &mut expansion.endpoint {
            for (name, value) in if scope == Scope::Personal { &self.of_settings } else { &self.of_project } {
                env.entry(name.clone()).or_insert_with(|| value.clone());
            }
        }
        expansion
    }
}

pub fn survey(project: &Project) -> Vec<Item> {
    read_all(project, &Values::new()).into_iter().map(|found| found.item).collect()
}

/// dsh's own mcp.json comes first, and its items are fixed. `variables` are those that the sidecar did not inherit.
pub fn read_all(project: &Project, variables: &Values) -> Vec<SetupServer> {
    let mut all = Vec::new();
    let variables = Variables {
        given: variables,
        of_settings: project.variables(),
        of_project: project.variables_from(|scope| scope == Scope::Project),
    };
    for file in project.files(Kind::Mcp) {
        let mut file_item = Item::of(&file);
        let is_readable = matches!(file.obstacle, None | Some(Obstacle::Unused | Obstacle::SwitchedOff));
        match servers_in(project, &file) {
            Ok(servers) if is_readable => {
                for (name, value) in &servers {
                    let found = read_server(project, &file, name, value, &variables, &all);
                    all.push(found);
                }
                continue;
            }
            Ok(_) => {}
            Err(failure) => file_item.refuse(Obstacle::Broken(failure.message)),
        }
        all.push(SetupServer { item: file_item, server: None });
    }
    all
}

fn servers_in(project: &Project, file: &SetupFile) -> Result<json::Object> {
    let text = project.read(file, Edit::default().cap)?;
    Ok(Servers::of(&json::parse(&text.content, file.path.display())?)?.entries)
}

fn read_server(
    project: &Project,
    file: &SetupFile,
    name: &str,
    value: &Value,
    variables: &Variables,
    earlier: &[SetupServer],
) -> SetupServer {
    let entry = Entry::read(value);
    let mut item = Item::part_of(project, file, name);
    let folders = folders_for(project, file);
    let expansion = variables.expand(&entry, folders.as_ref(), file.origin.scope);
    let mut switches = project.settings(DISABLED_SERVERS).filter(|_| file.origin.scope == Scope::Project);
    let switch = switches.find(|setting| setting.texts().any(|off| names::namespace(off) == names::namespace(name)));

    if !entry.enabled {
        item.refuse(Obstacle::Excluded(message!("switched off in its file", "已在其文件中关闭")));
    } else if let Some(setting) = switch {
        item.refuse(Obstacle::Excluded(message!(
            "switched off by `{DISABLED_SERVERS}` in {path}",
            "已被 {path} 中的 `{DISABLED_SERVERS}` 关闭",
            path = setting.file.path.display()
        )));
    } else if let Some(problem) = entry.problem.clone() {
        item.refuse(if entry.is_unsupported { Obstacle::Unsupported(problem) } else { Obstacle::Broken(problem) });
    } else if entry.settings.command.is_empty() && entry.settings.url.is_empty() {
        item.refuse(Obstacle::Broken(message!("it has neither a command nor a url", "它既没有 command 也没有 url")));
    } else if let Some(winner) = earlier.iter().map(|other| &other.item).find(|other| replaces(other, &item)) {
        item.refuse(Obstacle::Duplicate(winner.path.clone()));
    } else if let Some(problem) = expansion.unsupported.clone() {
        item.refuse(Obstacle::Unsupported(problem));
    } else if let Some(problem) = leaves_project(project, &item, &expansion) {
        item.refuse(Obstacle::Broken(problem));
    } else {
        // An unset variable or a missing `.env` is this machine's matter, and no fault of the file.
        item.note = expansion.problem.clone();
        let program = project.program(&item, definition(name, value, &entry, &expansion));
        if item.origin.scope != Scope::Personal {
            item.runs(program);
        }
    }
    SetupServer { item, server: Some((entry, expansion)) }
}

/// `None` for dsh's own mcp.json, whose servers are shared by all workspaces.
fn folders_for(project: &Project, file: &SetupFile) -> Option<ServerFolders> {
    if file.place.loads == Loads::Always {
        return None;
    }
    let own = file.origin.folder.clone();
    let workspace = match file.origin.scope {
        Scope::Project => Some(own.clone()),
        Scope::Personal | Scope::Plugin => project.root().map(Into::into),
    };
    // Only a project's server starts in the project. Another one would run a clone's files, as `python -m server` does.
    Some(ServerFolders { workspace, is_plugin: file.origin.scope == Scope::Plugin, start: own })
}

/// Whether an earlier server of the same name is used in the place of `item`. A copy in the same project loses even
/// while the first one waits for trust or is switched off, so that the user is asked about one of them only.
fn replaces(earlier: &Item, item: &Item) -> bool {
    let namespace = |item: &Item| item.name.as_deref().map(names::namespace);
    let is_pending = matches!(
        earlier.obstacle,
        Some(Obstacle::Unused | Obstacle::Untrusted | Obstacle::ChangedSinceTrusted | Obstacle::SwitchedOff)
    );
    let wins = earlier.obstacle.is_none() || is_pending && earlier.origin.scope == item.origin.scope;
    wins && namespace(earlier) == namespace(item)
}

/// A project's server may read the project's own `.env`, and no file of the user's.
fn leaves_project(project: &Project, item: &Item, expansion: &Expansion) -> Option<message::Message> {
    let file = expansion.env_file.as_ref().filter(|_| item.origin.scope == Scope::Project)?;
    let real = project.locator.resolve(file);
    if project.root().is_some_and(|root| real.starts_with(root)) {
        return None;
    }
    let real = real.display();
    Some(message!("its \"envFile\" is {real}, outside the project", "其“envFile”是 {real}，位于项目之外"))
}

/// What the user reviews and trusts.
fn definition<'a>(name: &str, value: &Value, entry: &Entry, expansion: &'a Expansion) -> Definition<'a> {
    let mut shown = value.clone();
    // These change nothing that runs, so editing them should not ask again.
    if let Some(fields) = shown.as_object_mut() {
        for field in [entry::DISABLED, entry::ENABLED, entry::DISABLED_TOOLS] {
            super::edit::put(fields, field, None);
        }
    }
    secrets::fingerprint_literals(&mut shown, |secret| text::digest(secret));

    let mut given: Vec<_> = expansion.used.keys().chain(&expansion.unset).cloned().collect();
    given.sort();
    given.extend(expansion.from_env_file.iter().map(|variable| format!("{variable} ({})", entry.env_file)));
    let mut definition = Definition {
        text: format!("{:#}", json!({ name: shown })),
        secrets: given,
        outside_sandbox: entry.settings.transport == McpTransport::Stdio,
        ..Definition::default()
    };
    if let McpEndpoint::Stdio { command, args, cwd, .. } = &expansion.endpoint {
        definition.commands = vec![Invocation::Words([command].into_iter().chain(args).map(String::as_str).collect())];
        definition.folder = Some(cwd.as_ref());
    }
    definition
}
