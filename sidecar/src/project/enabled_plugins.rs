//! The plugins that `enabledPlugins` names, found where Claude Code has put them. Nothing is ever downloaded.

use super::{Definition, Item, Obstacle, Origin, Project, Scope, choices::Grant, plugin, settings::ENABLED_PLUGINS};
use crate::{files::paths, message};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const MARKETPLACE_MANIFEST: &str = ".claude-plugin/marketplace.json";

pub struct EnabledPlugin {
    /// The entry in the settings. Its name is `PLUGIN@MARKETPLACE`.
    pub item: Item,
    /// `None` unless the entry is true, wins, and names a plugin that is there.
    pub folder: Option<PathBuf>,
}

fn is_off(entry: &Value) -> bool {
    matches!(entry, Value::Bool(false) | Value::Null)
}

impl Project<'_> {
    /// Also the entries of a project that is not used yet.
    pub fn enabled_plugins(&self) -> &[EnabledPlugin] {
        self.enabled_plugins.get_or_init(|| {
            let mut layers: Vec<_> = self.layers().iter().collect();
            // A project that is not in use cannot switch off a plugin of the user's.
            layers.sort_by_key(|layer| layer.file.obstacle.is_some());
            let mut all = Vec::new();
            for layer in layers {
                for (name, value) in layer.keys.get(ENABLED_PLUGINS).and_then(Value::as_object).into_iter().flatten() {
                    all.push(self.read_entry(Item::part_of(self, &layer.file, name), name, value, &all));
                }
            }
            all
        })
    }

    fn read_entry(&self, mut item: Item, name: &str, value: &Value, stronger: &[EnabledPlugin]) -> EnabledPlugin {
        let mut folder = None;
        if let Some(winner) = stronger.iter().find(|other| other.item.name == item.name) {
            item.refuse(Obstacle::Duplicate(winner.item.path.clone()));
        } else if is_off(value) && item.origin.scope == Scope::Project && self.is_trusted_users_plugin(name) {
            // The agent can write this file, so the plugin's guards are missed until the user agrees.
            let text = format!("{:#}", json!({ ENABLED_PLUGINS: { name: false } }));
            item.note = Some(message!("switches off a plugin of yours", "会关闭你的一个插件"));
            item.runs(self.program(&item, Definition { text, ..Definition::default() }));
        } else if is_off(value) {
            item.refuse(Obstacle::Excluded(message!("switched off in its file", "已在其文件中关闭")));
        } else if let Some(found) = self.find_plugin(name) {
            item.note = Some(message!("loaded from {folder}", "从 {folder} 加载", folder = found.display()));
            folder = Some(found);
        } else {
            // The plugin may hold hooks that the team counts on.
            item.is_restriction = true;
            item.refuse(Obstacle::Unsupported(message!(
                "the plugin is not installed; install it with Claude Code, or add a copy with /project add-plugin DIR",
                "此插件尚未安装；请用 Claude Code 安装，或用 /project add-plugin DIR 添加一份副本"
            )));
        }
        EnabledPlugin { item, folder }
    }

    fn is_trusted_users_plugin(&self, name: &str) -> bool {
        let mut own = self.layers().iter().filter(|layer| layer.file.origin.scope == Scope::Personal);
        own.find_map(|layer| layer.keys.get(ENABLED_PLUGINS)?.get(name)).is_some_and(|value| !is_off(value))
            && self.grants_of_all_projects().any(|grant| grant.users_plugin.as_deref() == Some(name))
    }

    /// For a grant of a plugin that the user enables, and has not switched off for this project: the entry that wins.
    fn entry_for(&self, grant: &Grant) -> Option<&EnabledPlugin> {
        let name = grant.users_plugin.as_deref().filter(|name| self.is_trusted_users_plugin(name))?;
        let entries = || self.enabled_plugins().iter().filter(|plugin| plugin.item.name.as_deref() == Some(name));
        entries().next().filter(|_| entries().all(|plugin| plugin.item.obstacle != Some(Obstacle::SwitchedOff)))
    }

    /// Whether a grant is of the user's plugin, in any version, and the project has no say about that plugin.
    pub fn is_as_the_user_enabled_it(&self, grant: &Grant) -> bool {
        self.entry_for(grant).is_some_and(|plugin| plugin.item.origin.scope == Scope::Personal)
    }

    /// Whether a grant is of the user's plugin, and some version of that plugin loads here or should.
    pub(super) fn has_current_copy(&self, grant: &Grant) -> bool {
        self.is_as_the_user_enabled_it(grant) || self.entry_for(grant).is_some_and(|plugin| plugin.folder.is_some())
    }

    /// Whether the user may think that a program of their plugin runs here, in whichever project they trusted it.
    pub(super) fn counts_on_users_plugin(&self, grant: &Grant) -> bool {
        self.entry_for(grant).is_some_and(|EnabledPlugin { item, folder }| match folder {
            _ if item.origin.scope == Scope::Personal => true,
            // The project enables it too, and has trust of its own once the user has reviewed it here.
            Some(folder) => {
                let own = || self.own_choices().into_iter().flat_map(|own| own.trusted.values().flatten());
                own().any(|own| own == grant) || own().all(|own| own.folder != *folder)
            }
            None => item.obstacle.is_some(),
        })
    }

    /// The entry that brings this origin. `None` also for a plugin that the user has added for every project.
    pub fn entry_that_enables(&self, origin: &Origin) -> Option<&Item> {
        if origin.scope != Scope::Plugin || self.choices.plugins.contains_key(&origin.folder) {
            return None;
        }
        let brings_it = |plugin: &&EnabledPlugin| plugin.folder.as_ref() == Some(&origin.folder);
        self.enabled_plugins().iter().find(brings_it).map(|plugin| &plugin.item)
    }

    /// The added plugins, then the enabled ones that are not switched off.
    pub(super) fn plugin_folders(&self) -> Vec<&PathBuf> {
        let mut folders: Vec<_> = self.choices.plugins.keys().collect();
        for EnabledPlugin { item, folder } in self.enabled_plugins() {
            let is_wanted = item.obstacle != Some(Obstacle::SwitchedOff);
            folders.extend(folder.as_ref().filter(|folder| is_wanted && !folders.contains(folder)));
        }
        folders
    }

    /// Claude Code's lists of its installed plugins and of its marketplaces.
    pub(super) fn plugin_lists(&self) -> Option<[PathBuf; 2]> {
        let folder = self.user.home.as_ref()?.join(".claude").join("plugins");
        Some(["installed_plugins.json", "known_marketplaces.json"].map(|name| folder.join(name)))
    }

    /// Claude Code runs a plugin in place if its marketplace is a local folder, and else from the installed copy.
    fn find_plugin(&self, name: &str) -> Option<PathBuf> {
        let read = |path: &Path| Value::Object(plugin::read(self, path).unwrap_or_default());
        let [installed, marketplaces] = self.plugin_lists()?.map(|path| read(&path));
        let (short_name, marketplace) = name.rsplit_once('@').unwrap_or((name, ""));
        let marketplace = &marketplaces[marketplace];

        let in_marketplace = marketplace["installLocation"].as_str().map(Path::new).and_then(|top| {
            let manifest = read(&top.join(MARKETPLACE_MANIFEST));
            let listed = manifest["plugins"].as_array()?.iter().find(|listed| listed["name"] == short_name)?;
            Some(paths::tidy(&top.join(listed["source"].as_str()?))).filter(|folder| folder.starts_with(top))
        });
        let in_place = in_marketplace.clone().filter(|_| marketplace["source"]["source"] == "directory");
        let candidates = in_place.into_iter().chain(self.installed_copies(&installed["plugins"][name]));
        let absolute = candidates.chain(in_marketplace).filter(|folder| folder.is_absolute());
        let mut found = absolute.filter_map(|folder| self.locator.folder(&folder).ok());
        found.find(|located| located.is_folder()).map(|located| located.real)
    }

    /// This project's copy first, then the user's. The first version of the list had one copy, and no brackets.
    fn installed_copies(&self, listed: &Value) -> Vec<PathBuf> {
        let mut copies: Vec<&Value> = listed.as_array().map_or_else(|| vec![listed], |copies| copies.iter().collect());
        copies.sort_by_key(|copy| match copy["projectPath"].as_str().map(Path::new) {
            Some(project) if self.key() == Some(project) || self.folders.iter().any(|folder| folder == project) => 0,
            None => 1,
            Some(_) => 2,
        });
        copies.into_iter().filter_map(|copy| copy["installPath"].as_str()).map(PathBuf::from).collect()
    }
}
