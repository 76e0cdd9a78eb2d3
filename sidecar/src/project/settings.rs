//! The one reader of Claude Code's settings files, and which of them wins.

use super::{Item, Kind, Loads, Obstacle, Place, Project, Scope, SetupFile, table::Shape};
use crate::{
    failure::{Failure, Result},
    files::{
        cache::{Cache, Weighed},
        json::{self, Object},
        paths,
    },
    pattern::glob::Glob,
};
use serde_json::Value;
use std::{
    cmp::Reverse,
    path::{Path, PathBuf},
    sync::Arc,
};

pub const MAX_SETTINGS_BYTES: u64 = 1 << 20;

pub const AGENT: &str = "agent";
pub const ATTRIBUTION: &str = "attribution";
pub const DEFAULT_MODE: &str = "permissions.defaultMode";
pub const DISABLED_SERVERS: &str = "disabledMcpjsonServers";
pub const ENABLED_PLUGINS: &str = "enabledPlugins";
pub const ENV: &str = "env";
pub const EXCLUDES: &str = "claudeMdExcludes";
pub const LANGUAGE: &str = "language";
pub const OUTPUT_STYLE: &str = "outputStyle";

#[derive(Debug)]
pub struct SettingsKeys {
    pub object: Object,
    bytes: usize,
}

impl Weighed for SettingsKeys {
    fn bytes(&self) -> usize {
        self.bytes
    }
}

impl SettingsKeys {
    /// A dot leads into an object, as in [`DEFAULT_MODE`]. A null counts as no value.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let value = match key.split_once('.') {
            Some((outer, inner)) => self.object.get(outer)?.get(inner),
            None => self.object.get(key),
        };
        value.filter(|value| !value.is_null())
    }
}

/// One settings file that can be read.
pub(super) struct Layer {
    pub file: SetupFile,
    pub keys: Arc<SettingsKeys>,
}

/// One key of one file.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub file: &'a SetupFile,
    pub key: &'a str,
    pub value: &'a Value,
}

impl<'a> Setting<'a> {
    pub fn item(&self, project: &Project) -> Item {
        Item::part_of(project, self.file, self.key)
    }

    pub fn texts(self) -> impl Iterator<Item = &'a str> {
        self.value.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::trim)
    }
}

/// The patterns of `claudeMdExcludes`.
pub struct ClaudeExcludes(Vec<Glob>);

impl ClaudeExcludes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As in Claude Code, a pattern is compared with the whole absolute path.
    pub fn pattern_for(&self, path: &Path) -> Option<&str> {
        self.0.iter().find(|glob| glob.matches(&paths::with_slashes(path))).map(|glob| glob.typed.as_str())
    }
}

pub(super) fn is_layer(place: &Place) -> bool {
    place.kind == Kind::Settings && place.shape == Shape::File && place.loads != Loads::Never
}

impl Project<'_> {
    pub fn read_settings(&self, file: &SetupFile) -> Result<Arc<SettingsKeys>> {
        static PARSED: Cache<PathBuf, String, Arc<SettingsKeys>> = Cache::with_mebibytes(8);
        /// A parsed value takes several times the room of its text.
        const GROWTH: usize = 4;
        let text = self.read(file, MAX_SETTINGS_BYTES)?;
        if let Some(keys) = PARSED.get(&file.path, &text.digest) {
            return Ok(keys);
        }
        let object = json::parse(&text.content, file.path.display())?;
        let keys = Arc::new(SettingsKeys { object, bytes: GROWTH * text.content.len() });
        PARSED.insert(file.path.clone(), text.digest.clone(), keys.clone());
        Ok(keys)
    }

    /// The values that a key has in the files in use, the one that wins first: the nearest folder's before the
    /// root's, `settings.local.json` before `settings.json`, and the user's own last.
    pub fn settings<'s>(&'s self, key: &'s str) -> impl Iterator<Item = Setting<'s>> {
        let layers = if self.is_used() || self.choices.personal { self.layers() } else { &[] };
        let in_use = layers.iter().filter(|layer| layer.file.obstacle.is_none());
        let all = in_use.filter_map(move |layer| Some(Setting { file: &layer.file, key, value: layer.keys.get(key)? }));
        all.filter(|setting| setting.item(self).obstacle.is_none())
    }

    /// The text that wins.
    pub fn setting_text<'s>(&'s self, key: &'s str) -> Option<&'s str> {
        self.settings(key).find_map(|setting| setting.value.as_str()).map(str::trim).filter(|text| !text.is_empty())
    }

    pub fn claude_excludes(&self) -> ClaudeExcludes {
        let patterns = self.settings(EXCLUDES).flat_map(Setting::texts);
        ClaudeExcludes(patterns.filter_map(|pattern| Glob::exact(pattern).ok()).collect())
    }

    /// In the order of [`Self::settings`]. The project's are here even while it is unused, to show what they would load.
    pub(super) fn layers(&self) -> &[Layer] {
        self.layers.get_or_init(|| {
            let mut files = self.files_in(self.places(Kind::Settings, is_layer));
            files.retain(|file| match file.obstacle {
                Some(Obstacle::Unused) => file.origin.scope == Scope::Project,
                _ => file.obstacle.is_none(),
            });
            files.sort_by_key(|file| (file.origin.scope != Scope::Project, Reverse(file.origin.folder.iter().count())));
            let layer = |file: SetupFile| Some(Layer { keys: self.read_settings(&file).ok()?, file });
            files.into_iter().filter_map(layer).collect()
        })
    }

    /// Why each of the files in use that cannot be read gives no settings.
    pub fn settings_failures(&self) -> Vec<Failure> {
        let files = self.chosen_files(Kind::Settings).into_iter().filter(|file| is_layer(file.place));
        let files = files.filter(|file| matches!(file.obstacle, None | Some(Obstacle::Broken(_))));
        files.filter_map(|file| self.read_settings(&file).err()).collect()
    }

    /// A change to one of these can change a setting, or which plugins are enabled.
    pub fn settings_paths(&self) -> Vec<PathBuf> {
        let mut paths = self.paths_of_chosen(super::table::places(Kind::Settings).filter(|place| is_layer(place)));
        if self.settings(ENABLED_PLUGINS).next().is_some() {
            paths.extend(self.plugin_lists().into_iter().flatten());
        }
        paths
    }
}
