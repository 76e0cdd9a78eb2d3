//! The Pythons and virtual environments that tools keep in the user's own folders.

use super::found::{Discovered, absolute, from_variable};
use crate::{
    envs::{
        entry::{Entry, EnvironmentKind},
        layout::{self, SMALL_FILE, below, children},
        manager::Manager,
    },
    files::text,
};
use std::path::{Path, PathBuf};

/// `project_folders` picks this project's environments out of pipenv's.
pub fn find(project_folders: &[PathBuf]) -> Discovered {
    let mut prefixes = pipenv_and_virtualenvwrapper(project_folders);
    prefixes.extend(hatch());
    for folder in installation_folders() {
        prefixes.extend(installations_in(&folder));
    }
    prefixes.retain(|prefix| layout::python(prefix).is_some());
    let pixi_home = from_variable("PIXI_HOME").or_else(|| absolute("~/.pixi"));
    prefixes.extend(pixi_home.iter().flat_map(|home| pixi_environments(home)));
    Discovered {
        entries: prefixes.iter().map(|prefix| Entry::at(EnvironmentKind::Custom, prefix)).collect(),
        warnings: Vec::new(),
    }
}

pub fn pixi_environments(pixi_folder: &Path) -> Vec<PathBuf> {
    children(&pixi_folder.join("envs")).into_iter().filter(|prefix| layout::is_conda(prefix)).collect()
}

/// The folder in `variable`, or else `relative` in each place where some platform keeps applications' data.
fn data_folders(variable: &str, relative: &str) -> Vec<PathBuf> {
    if let Some(folder) = from_variable(variable) {
        return vec![folder];
    }
    let xdg = from_variable("XDG_DATA_HOME").or_else(|| absolute("~/.local/share"));
    let bases =
        [xdg, absolute("~/Library/Application Support"), from_variable("LOCALAPPDATA"), from_variable("APPDATA")];
    bases.iter().flatten().map(|base| below(base, relative)).collect()
}

/// Both use `WORKON_HOME`. pipenv has one environment for each project, and names that project in `.project`.
fn pipenv_and_virtualenvwrapper(project_folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders = data_folders("WORKON_HOME", "virtualenvs");
    folders.extend(["~/.virtualenvs", "~/Envs"].into_iter().filter_map(absolute));
    let is_another_projects = |prefix: &Path| {
        let Ok(project) = text::read(&prefix.join(".project"), SMALL_FILE) else { return false };
        let project = layout::real(Path::new(project.trim()));
        let is_related = project_folders.iter().any(|folder| project.starts_with(folder));
        !is_related && Manager::of(prefix) == Manager::Pipenv
    };
    let all = folders.iter().flat_map(|folder| children(folder));
    all.filter(|prefix| layout::is_venv(prefix) && !is_another_projects(prefix)).collect()
}

/// `env/virtual/PROJECT/HASH/NAME`
fn hatch() -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        data_folders("HATCH_DATA_DIR", "hatch").iter().map(|data| below(data, "env/virtual")).collect();
    for _level in 0..3 {
        paths = paths.iter().flat_map(|folder| children(folder)).collect();
    }
    paths.retain(|prefix| layout::is_venv(prefix));
    paths
}

/// Where pyenv, uv and mise keep one folder for each version of Python.
fn installation_folders() -> Vec<PathBuf> {
    let pyenv = from_variable("PYENV_ROOT").or_else(|| absolute("~/.pyenv"));
    let mut folders: Vec<_> =
        pyenv.iter().flat_map(|root| ["versions", "pyenv-win/versions"].map(|at| below(root, at))).collect();
    folders.extend(data_folders("UV_PYTHON_INSTALL_DIR", "uv/python"));
    folders.extend(data_folders("MISE_DATA_DIR", "mise").iter().map(|data| below(data, "installs/python")));
    folders
}

/// 3.9 before 3.10. Links such as `latest` come last, so that a version is listed under its own name.
fn installations_in(folder: &Path) -> Vec<PathBuf> {
    let mut prefixes = children(folder);
    prefixes.sort_by_cached_key(|prefix| {
        let numbers = layout::name_of(prefix).split(['.', '-']).map(|number| number.parse().unwrap_or(u32::MAX));
        (prefix.is_symlink(), numbers.collect::<Vec<_>>())
    });
    prefixes
}
