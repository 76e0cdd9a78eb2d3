//! Finding environments. Files answer first; only conda and WSL are ever run.

mod conda;
mod found;
pub mod probe;
mod project;
mod r;
mod user;
pub mod wsl;

use super::{
    address::{self, ListedEnvironment},
    entry::Environment,
    layout, pins,
    scope::EnvScope,
};
use crate::{
    files::{boundary::Boundary, disk::LiveDisk, locate::Locator, paths},
    message::Message,
    process::Cancel,
};
use found::Discovered;
use probe::Prober;
use schemars::JsonSchema;
use serde::Serialize;
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    thread,
};

#[derive(Debug, Serialize, JsonSchema)]
pub struct EnvListing {
    pub entries: Vec<ListedEnvironment>,
    /// The pinned paths, with those that have vanished.
    pub pins: Vec<String>,
    pub warnings: Vec<Message>,
}

/// `refresh` runs conda and WSL again even if their last answers are recent.
pub fn list(scope: &EnvScope, refresh: bool, cancel: &Cancel) -> EnvListing {
    let (config, (folders, projects)) = (&scope.config, project_folders(scope));
    let max_age = if refresh { Default::default() } else { config.list_ttl() };
    let prober = Prober::new(config.probe_timeout(), max_age, &projects, cancel);
    let mut found = thread::scope(|threads| {
        let has_wsl = cfg!(windows) && config.wsl_enabled;
        let in_wsl = if has_wsl { Some(threads.spawn(|| wsl::find(&prober))) } else { None };
        let mut found = project::find(&folders);
        found.append(conda::find(&config.conda_command, &prober));
        found.append(user::find(&folders));
        found.append(r::find(&config.standalone_r_roots));
        found.append(in_wsl.and_then(|thread| thread.join().ok()).unwrap_or_default());
        found
    });
    let mut seen = HashSet::new();
    found.entries.retain(|entry| entry.is_wsl() || seen.insert(layout::real(entry.root())));

    let Discovered { entries, mut warnings } = found;
    let pinned = pins::read(&mut warnings);
    warnings.extend(config.warnings());
    let pins = pinned.iter().map(|pin| pin.path.clone()).collect();
    let working_pins = pinned.into_iter().filter_map(|pin| Some((pin.entry?, Some(pin.path))));
    let all = entries.into_iter().map(|entry| (entry, None)).chain(working_pins);
    let entries = address::assign(all.map(|(entry, pin)| (Environment::new(entry, &scope.session), pin)).collect());
    EnvListing { entries, pins, warnings }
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
