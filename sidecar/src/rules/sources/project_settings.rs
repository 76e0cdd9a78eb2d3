//! `.dsh/injector.yml`: the settings that a team commits with its project.

use super::DiskView;
use crate::{
    files::{
        cache::{Cache, Weighed},
        text::Fault,
    },
    library_errors, message,
    message::Message,
    pattern::glob::{BareGlob, Glob},
    project::{Kind, Place, Project, table},
    rules::{
        config::{InjectConfig, InjectEntry, InjectMode},
        config_file,
        reason::Reason,
    },
};
use serde_json::Value;
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
};

const KEYS: [&str; 3] = ["entries", "exclude", "holdWrites"];
/// `check` alone reads it, so it is no key of the injector's config.
const LINTS_KEY: &str = "excludeLints";
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Empty unless the project is used and has the file.
#[derive(Default)]
pub struct ProjectSettings {
    pub place: Option<&'static Place>,
    pub path: PathBuf,
    pub entries: Vec<InjectEntry>,
    pub exclude: Vec<String>,
    /// Each lint's code, with the globs of the files in which `check` does not report it.
    pub excluded_lints: Vec<(String, Vec<String>)>,
    /// `holdWrites: false`. The user's own `false` counts too, so a project cannot turn holding on.
    pub lets_writes_pass: bool,
    /// What is wrong with the file or with a part of it. The other parts still count.
    pub problems: Vec<Reason>,
}

pub fn is_settings_file(place: &Place) -> bool {
    place.path.ends_with(".yml")
}

impl ProjectSettings {
    pub fn read(view: &DiskView, project: &Project) -> Arc<Self> {
        let is_on = |path: &Path| !project.is_switched_off(&project.id_of(Kind::Instructions, path, None));
        let settings = project.is_used().then(|| Self::read_even_if_unused(view, project));
        settings.filter(|settings| is_on(&settings.path)).unwrap_or_default()
    }

    pub fn read_even_if_unused(view: &DiskView, project: &Project) -> Arc<Self> {
        static PARSED: Cache<OsString, String, Arc<ProjectSettings>> = Cache::with_mebibytes(4);
        let place = table::places(Kind::Instructions).find(|place| is_settings_file(place));
        let (Some(place), Some(root)) = (place, project.root()) else { return Arc::default() };
        let path = root.join(place.path.replace('/', std::path::MAIN_SEPARATOR_STR));
        let empty = || Self { place: Some(place), path: path.clone(), ..Self::default() };
        let text = match view.locator.folder(&path) {
            Err(Fault::Missing) => return Arc::default(),
            Err(fault) => Err(fault.into()),
            Ok(file) => match view.boundary.admit(&file) {
                Ok(()) => view.read_up_to(&file, MAX_FILE_BYTES).map_err(Reason::from),
                Err(breach) => Err(breach.into()),
            },
        };
        match text {
            Ok(text) => PARSED.get_or_load(path.as_os_str(), &text.digest, || Arc::new(empty().parse(&text.content))),
            Err(reason) => Arc::new(Self { problems: vec![reason], ..empty() }),
        }
    }

    fn parse(mut self, text: &str) -> Self {
        let mut problems = Vec::new();
        match self.parse_config(text, &mut problems) {
            Ok(config) => {
                problems.extend(config.warnings());
                self.lets_writes_pass = !config.hold_writes;
                (self.entries, self.exclude) = (config.entries, config.exclude);
            }
            Err(problem) => problems.push(problem),
        }
        if self.entries.extract_if(.., |entry| entry.mode == Some(InjectMode::Agents)).count() > 0 {
            problems.push(message!(
                "agents mode holds for every project, so only your own settings can use it; choose whenNeeded",
                "agents 模式对所有项目生效，只能在你自己的设置中使用；请改用 whenNeeded"
            ));
        }
        self.problems = problems.into_iter().map(|problem| Reason::BadSettings { problem }).collect();
        self
    }

    fn parse_config(&mut self, text: &str, problems: &mut Vec<Message>) -> Result<InjectConfig, Message> {
        let mut keys = match config_file::parse(&self.path, text).map_err(|failure| failure.message)? {
            Value::Null => Default::default(),
            Value::Object(keys) => keys,
            _ => {
                return Err(message!(
                    "expected the keys entries, exclude, excludeLints and holdWrites",
                    "应当包含 entries、exclude、excludeLints 和 holdWrites 这些键"
                ));
            }
        };
        if let Some(lints) = keys.shift_remove(LINTS_KEY) {
            problems.extend(self.add_lints(lints).err());
        }
        // The other settings, such as allowedRoots, are the user's alone.
        for key in keys.keys().filter(|key| !KEYS.contains(&key.as_str())) {
            problems.push(message!(
                "{key} is not read: a project may set only entries, exclude, excludeLints and holdWrites",
                "不会读取 {key}：项目只能设置 entries、exclude、excludeLints 和 holdWrites"
            ));
        }
        keys.retain(|key, _| KEYS.contains(&key.as_str()));
        let config: InjectConfig = serde_path_to_error::deserialize(Value::Object(keys))
            .map_err(|error| library_errors::wrong_value(&error))?;
        config.validate().map_err(|failure| failure.message)?;
        Ok(config)
    }

    /// A code, codes with their globs, or a list of either.
    fn add_lints(&mut self, lints: Value) -> Result<(), Message> {
        let wrong_shape = || {
            message!(
                "{LINTS_KEY} takes a list of codes, each alone or with globs, as in [unsupported, dead-link: [docs/]]",
                "{LINTS_KEY} 应当是代码列表，每个代码可单独写或带上 glob，例如 [unsupported, dead-link: [docs/]]"
            )
        };
        match lints {
            Value::Null => {}
            Value::String(code) => self.excluded_lints.push((code, vec!["**".into()])),
            Value::Array(list) => list.into_iter().try_for_each(|item| self.add_lints(item))?,
            Value::Object(by_code) => {
                for (code, globs) in by_code {
                    let globs: Vec<String> = match globs {
                        Value::String(glob) => vec![glob],
                        list => serde_json::from_value(list).map_err(|_| wrong_shape())?,
                    };
                    if let Some(bad) = globs.iter().find_map(|glob| Glob::trigger(glob, BareGlob::AnyDepth).err()) {
                        return Err(Message::compose(|| format!("{LINTS_KEY}: {bad}")));
                    }
                    self.excluded_lints.push((code, globs));
                }
            }
            _ => return Err(wrong_shape()),
        }
        Ok(())
    }
}

/// Whether a change of the file excludes more, or drops or changes an entry. `after` is `None` where it is not known.
pub fn may_load_less(path: &Path, before: &str, after: Option<&str>) -> bool {
    let read = |text: &str| ProjectSettings { path: path.to_owned(), ..ProjectSettings::default() }.parse(text);
    let Some(after) = after else { return !before.is_empty() };
    let (old, new) = (read(before), read(after));
    new.exclude.iter().any(|glob| !old.exclude.contains(glob))
        || old.entries.iter().any(|entry| !new.entries.contains(entry))
}

impl Weighed for ProjectSettings {
    fn bytes(&self) -> usize {
        500 * (self.entries.len() + self.problems.len() + self.excluded_lints.len()) + 100 * self.exclude.len()
    }
}
