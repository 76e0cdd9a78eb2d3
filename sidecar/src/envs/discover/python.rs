//! Virtual environments, Poetry, pixi and pyenv.

use super::{Found, absolute, from_variable};
use crate::{
    envs::{
        entry::{Entry, Kind, spelled},
        layout::{self, SMALL_FILE},
    },
    files::text::{self, Fault},
};
use base64::{Engine, engine::general_purpose::URL_SAFE};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};

pub fn in_project(folders: &[PathBuf]) -> Found {
    let mut found = Found::default();
    let mut prefixes = Vec::new();
    for folder in folders {
        let children = layout::children(folder);
        let own = [".venv", "venv"].map(|name| folder.join(name)).into_iter().chain(children.iter().cloned());
        let of_packages = children.iter().flat_map(|child| [child.join(".venv"), child.join("venv")]);
        prefixes.extend(own.chain(of_packages).filter(|prefix| layout::is_venv(prefix)));
        prefixes.extend(pixi(&folder.join(".pixi")));
        if folder.join("pyproject.toml").is_file() {
            prefixes.extend(poetry(folder, &mut found.warnings));
        }
    }
    prefixes.extend(from_variable("VIRTUAL_ENV").filter(|prefix| layout::is_venv(prefix)));
    for entry in prefixes.iter().map(|prefix| Entry::at(Kind::Custom, prefix)) {
        if entry.python.is_some() || layout::is_conda(entry.root()) {
            found.entries.push(entry);
        } else {
            let warning = format!("{} is broken: the Python that it was made from is gone.", entry.prefix);
            found.warnings.extend((!found.warnings.contains(&warning)).then_some(warning));
        }
    }
    found
}

pub fn of_user() -> Found {
    let pyenv = from_variable("PYENV_ROOT").or_else(|| absolute("~/.pyenv"));
    let versions = pyenv.iter().flat_map(|root| ["versions", "pyenv-win/versions"].map(|at| layout::below(root, at)));
    let mut prefixes: Vec<_> = versions.flat_map(|folder| layout::children(&folder)).collect();
    prefixes.retain(|prefix| layout::python(prefix).is_some());
    // 3.9 before 3.10
    prefixes.sort_by_cached_key(|prefix| {
        layout::name_of(prefix).split('.').map(|number| number.parse().unwrap_or(u32::MAX)).collect::<Vec<_>>()
    });
    prefixes.extend(from_variable("PIXI_HOME").or_else(|| absolute("~/.pixi")).iter().flat_map(|home| pixi(home)));
    Found { entries: prefixes.iter().map(|prefix| Entry::at(Kind::Custom, prefix)).collect(), warnings: Vec::new() }
}

fn pixi(home: &Path) -> Vec<PathBuf> {
    layout::children(&home.join("envs")).into_iter().filter(|prefix| layout::is_conda(prefix)).collect()
}

/// Poetry keeps all projects' environments in one folder, as `NAME-HASH-pyX.Y` with a hash of the project's real path.
fn poetry(project: &Path, warnings: &mut Vec<String>) -> Vec<PathBuf> {
    let path = if cfg!(windows) { spelled(project).to_lowercase() } else { spelled(project) };
    let mark = format!("-{}-py", URL_SAFE.encode(&Sha256::digest(path)[..6]));
    let all = poetry_folder(project, warnings).map(|folder| layout::children(&folder)).unwrap_or_default();
    all.into_iter().filter(|prefix| layout::name_of(prefix).contains(&mark)).collect()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct PoetrySettings {
    cache_dir: Option<String>,
    virtualenvs: PoetryVirtualenvs,
}

#[derive(Default, Deserialize)]
struct PoetryVirtualenvs {
    path: Option<String>,
}

fn poetry_folder(project: &Path, warnings: &mut Vec<String>) -> Option<PathBuf> {
    let base = |variable, default| from_variable(variable).or_else(|| absolute(default));
    let (config, cache) = if cfg!(windows) {
        (from_variable("APPDATA"), from_variable("LOCALAPPDATA"))
    } else if cfg!(target_os = "macos") {
        (absolute("~/Library/Application Support"), absolute("~/Library/Caches"))
    } else {
        (base("XDG_CONFIG_HOME", "~/.config"), base("XDG_CACHE_HOME", "~/.cache"))
    };
    let config = from_variable("POETRY_CONFIG_DIR").or_else(|| Some(config?.join("pypoetry")));
    let files = [Some(project.join("poetry.toml")), config.map(|folder| folder.join("config.toml"))];
    let read =
        |file: PathBuf| poetry_settings(&file).map_err(|why| warnings.push(format!("{}: {why}", file.display()))).ok();
    let layers: Vec<_> = files.into_iter().flatten().filter_map(read).collect();
    let setting = |variable, pick: fn(&PoetrySettings) -> &Option<String>| {
        std::env::var(variable).ok().or_else(|| layers.iter().find_map(|layer| pick(layer).clone()))
    };
    let default_cache = layout::below(&cache?, if cfg!(windows) { "pypoetry/Cache" } else { "pypoetry" });
    let cache = setting("POETRY_CACHE_DIR", |layer| &layer.cache_dir).unwrap_or_else(|| spelled(&default_cache));
    let folder = setting("POETRY_VIRTUALENVS_PATH", |layer| &layer.virtualenvs.path);
    let folder = folder.as_deref().unwrap_or("{cache-dir}/virtualenvs").replace("{cache-dir}", &cache);
    Some(absolute(&folder).unwrap_or_else(|| project.join(folder)))
}

fn poetry_settings(file: &Path) -> Result<PoetrySettings, String> {
    match text::read(file, SMALL_FILE) {
        Ok(text) => toml::from_str(&text).map_err(|error| error.message().to_owned()),
        Err(Fault::Missing) => Ok(PoetrySettings::default()),
        Err(fault) => Err(fault.to_string()),
    }
}
