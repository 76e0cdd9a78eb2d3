//! Finding environments. Files answer first; only conda and WSL are ever run.

mod conda;
pub mod probe;
mod python;
mod r;
pub mod wsl;

use super::{
    EnvScope, address,
    entry::{Entry, Environment},
    layout, pins,
};
use crate::{
    files::{boundary::Boundary, disk::LiveDisk, locate::Locator, paths},
    process::Cancel,
};
use probe::Prober;
use schemars::JsonSchema;
use serde::Serialize;
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    thread,
};

#[derive(Debug, Clone, Default)]
pub struct Found {
    pub entries: Vec<Entry>,
    pub warnings: Vec<String>,
}

impl Found {
    fn warning(text: String) -> Self {
        Self { entries: Vec::new(), warnings: vec![text] }
    }

    fn absorb(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.warnings.extend(other.warnings);
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ListedEnvironment {
    /// The shortest form that names it alone in this listing.
    pub address: String,
    #[serde(flatten)]
    pub environment: Environment,
    /// The path in envsel-pinned.json that it comes from.
    pub pin: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct EnvListing {
    pub entries: Vec<ListedEnvironment>,
    /// The pinned paths, with those that have vanished.
    pub pins: Vec<String>,
    pub warnings: Vec<String>,
}

/// `refresh` runs conda and WSL again even if their last answers are recent.
pub fn list(scope: &EnvScope, refresh: bool, cancel: &Cancel) -> EnvListing {
    let (config, (folders, projects)) = (&scope.config, project_folders(scope));
    let max_age = if refresh { Default::default() } else { config.list_ttl() };
    let prober = Prober::new(config.probe_timeout(), max_age, &projects, cancel);
    let mut found = thread::scope(|threads| {
        let wsl = (cfg!(windows) && config.wsl_enabled).then(|| threads.spawn(|| wsl::find(&prober)));
        let mut found = python::in_project(&folders);
        found.absorb(conda::find(&config.conda_command, &prober));
        found.absorb(python::of_user());
        found.absorb(r::find(&config.standalone_r_roots));
        found.absorb(wsl.and_then(|thread| thread.join().ok()).unwrap_or_default());
        found
    });
    let mut seen = HashSet::new();
    found.entries.retain(|entry| entry.is_wsl() || seen.insert(layout::real(entry.root())));

    let pinned = pins::entries(&mut found.warnings);
    let pins = pinned.iter().map(|(path, _)| path.clone()).collect();
    let pinned = pinned.into_iter().filter_map(|(path, entry)| Some((entry?, Some(path))));
    let entries = found.entries.into_iter().map(|entry| (entry, None)).chain(pinned);
    let entries = address::assign(entries.map(|(entry, pin)| (entry.into(), pin)).collect());
    found.warnings.extend(config.warnings());
    EnvListing { entries, pins, warnings: found.warnings }
}

/// The session's folders with those above them in the same project, and the projects themselves.
fn project_folders(scope: &EnvScope) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let disk = LiveDisk::default();
    let locator = Locator::new(&disk);
    let (mut folders, mut projects) = (Vec::new(), Vec::new());
    for start in scope.session.folders() {
        let project = Boundary::new(&locator, Some(start), paths::home().as_deref(), &[]).project;
        let start = locator.resolve(start);
        let top = project.as_ref().unwrap_or(&start);
        for folder in start.ancestors().take_while(|folder| folder.starts_with(top)).map(Path::to_owned) {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        projects.extend(project);
    }
    (folders, projects)
}

fn from_variable(name: &str) -> Option<PathBuf> {
    absolute(&std::env::var(name).ok()?)
}

fn absolute(typed: &str) -> Option<PathBuf> {
    Some(paths::tidy(&paths::typed(typed, paths::home().as_deref()))).filter(|path| path.is_absolute())
}
