//! Paths as users type them, and the well-known folders. Nothing here touches the disk.

use super::spelling;
use serde::{Deserialize, Serialize};
use std::{
    env,
    path::{Component, Path, PathBuf},
};

/// The user's own folders.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UserFolders {
    pub home: Option<PathBuf>,
    pub dsh_home: PathBuf,
    pub agents_home: PathBuf,
}

impl UserFolders {
    pub fn of_this_user() -> Self {
        Self { home: home(), dsh_home: dsh_home(), agents_home: agents_home() }
    }
}

pub fn home() -> Option<PathBuf> {
    env::home_dir().filter(|home| home.is_absolute())
}

/// `$DSH_HOME`, else `~/.dsh`, as dsh reads it.
pub fn dsh_home() -> PathBuf {
    folder_from_env("DSH_HOME", "~/.dsh")
}

/// `$DSH_AGENTS_HOME`, else `~/.agents`.
pub fn agents_home() -> PathBuf {
    folder_from_env("DSH_AGENTS_HOME", "~/.agents")
}

fn folder_from_env(variable: &str, default: &str) -> PathBuf {
    let value = env::var(variable).ok().filter(|value| !value.trim().is_empty());
    let path = expand_home(value.as_deref().unwrap_or(default), home().as_deref());
    std::path::absolute(&path).unwrap_or(path)
}

/// Drops the spaces and the one pair of quotes that come with a pasted path.
pub fn unquote(typed: &str) -> &str {
    let typed = typed.trim();
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')]
        .iter()
        .find_map(|&(open, close)| typed.strip_prefix(open)?.strip_suffix(close))
        .map_or(typed, str::trim)
}

/// Only a leading `~` that is a whole component expands.
pub fn expand_home(path: &str, home: Option<&Path>) -> PathBuf {
    match (Path::new(path).strip_prefix("~"), home) {
        (Ok(rest), Some(home)) if rest.as_os_str().is_empty() => home.to_owned(),
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// A path from a setting: unquoted, with `~` expanded.
pub fn typed(path: &str, home: Option<&Path>) -> PathBuf {
    expand_home(unquote(path), home)
}

/// The folders of a setting such as `allowedRoots`. Blank and relative ones are dropped.
pub fn typed_roots(roots: &[String], home: Option<&Path>) -> Vec<PathBuf> {
    roots.iter().map(|root| typed(root, home)).filter(|root| root.is_absolute()).collect()
}

/// With `/` between its names on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// For people to read: from the project's root, else from `~`, else whole.
pub fn shortened(path: &Path, root: Option<&Path>, home: Option<&Path>) -> String {
    let below = |folder: Option<&Path>| path.strip_prefix(folder?).ok().map(with_slashes);
    below(root).or_else(|| below(home).map(|rest| format!("~/{rest}"))).unwrap_or_else(|| path.display().to_string())
}

/// Removes `.` and `..`, and what Windows would ignore, by spelling alone.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            Component::ParentDir if tidy.has_root() => {}
            Component::Prefix(prefix) => tidy.push(spelling::plain_prefix(prefix)),
            Component::Normal(name) => tidy.push(spelling::plain_name(name)),
            other => tidy.push(other),
        }
    }
    tidy
}
