//! A session's Python, R and command-line environment. See docs/envs.md.

mod address;
pub mod command;
pub mod config;
pub mod context;
pub mod discover;
pub mod entry;
mod layout;
pub mod pins;
pub mod selection;
pub mod shell;
mod store;
pub mod tool;

use crate::files::paths;
use config::EnvsConfig;
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// What every request carries.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct EnvScope {
    pub session: EnvSession,
    #[serde(default)]
    pub config: EnvsConfig,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EnvSession {
    pub id: String,
    /// The sessions that it was delegated or forked from, the nearest first.
    #[serde(default)]
    pub ancestors: Vec<String>,
    /// The folder that it started in.
    pub workspace: Option<PathBuf>,
    /// The folder that it is in now, if it has moved.
    pub cwd: Option<PathBuf>,
}

impl EnvSession {
    fn folders(&self) -> impl Iterator<Item = &Path> {
        [&self.cwd, &self.workspace].into_iter().flatten().map(PathBuf::as_path).filter(|path| path.is_absolute())
    }

    /// A path as the user typed it, made absolute. `None` for a relative one in a session without a folder.
    fn locate(&self, typed: &str) -> Option<PathBuf> {
        let path = paths::typed(typed, paths::home().as_deref());
        let path = if path.is_absolute() { path } else { self.folders().next()?.join(path) };
        Some(paths::tidy(&path))
    }
}
