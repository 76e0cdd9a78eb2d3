//! A project's own environments: virtual environments in its folders, pixi's, and those that Poetry keeps for it.

use super::{
    found::{Discovered, absolute, from_variable},
    user,
};
use crate::{
    envs::{
        entry::{Entry, EnvironmentKind, path_text},
        layout::{self, SMALL_FILE},
    },
    files::text::{self, Fault},
    message,
    message::Message,
};
use base64::{Engine, engine::general_purpose::URL_SAFE};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};

const USUAL_NAMES: [&str; 2] = [".venv", "venv"];
/// Where a monorepo keeps its packages, each of which may have an environment.
const PACKAGE_FOLDERS: [&str; 6] = ["packages", "apps", "services", "libs", "projects", "python"];
/// Their children are environments.
const TOOL_FOLDERS: [&str; 2] = [".tox", ".direnv"];

pub fn find(folders: &[PathBuf]) -> Discovered {
    let mut found = Discovered::default();
    let mut prefixes = Vec::new();
    for folder in folders {
        prefixes.extend(virtual_environments(folder));
        prefixes.extend(user::pixi_environments(&folder.join(".pixi")));
        if folder.join("pyproject.toml").is_file() {
            prefixes.extend(poetry(folder, &mut found.warnings));
        }
    }
    prefixes.extend(from_variable("VIRTUAL_ENV").filter(|prefix| layout::is_venv(prefix)));
    for entry in prefixes.iter().map(|prefix| Entry::at(EnvironmentKind::Custom, prefix)) {
        if entry.python.is_some() || layout::is_conda(entry.root()) {
            found.entries.push(entry);
            continue;
        }
        let warning = message!(
            "{prefix} is broken: the Python that it was made from is gone.",
            "{prefix} 已损坏：创建它所用的 Python 已不存在。",
            prefix = entry.prefix
        );
        if !found.warnings.contains(&warning) {
            found.warnings.push(warning);
        }
    }
    found
}

fn virtual_environments(folder: &Path) -> Vec<PathBuf> {
    let usual_in = |folder: &PathBuf| USUAL_NAMES.map(|name| folder.join(name));
    let inside =
        |names: &[&str]| names.iter().flat_map(|name| layout::children(&folder.join(name))).collect::<Vec<_>>();
    let children = layout::children(folder);

    let mut candidates = usual_in(&folder.to_owned()).to_vec();
    candidates.extend(children.iter().cloned());
    candidates.extend(children.iter().chain(&inside(&PACKAGE_FOLDERS)).flat_map(usual_in));
    candidates.extend(inside(&TOOL_FOLDERS));
    candidates.retain(|prefix| layout::is_venv(prefix));
    candidates
}

/// Poetry keeps all projects' environments in one folder, as `NAME-HASH-pyX.Y` with a hash of the project's real path.
fn poetry(project: &Path, warnings: &mut Vec<Message>) -> Vec<PathBuf> {
    let path = if cfg!(windows) { path_text(project).to_lowercase() } else { path_text(project) };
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

fn poetry_folder(project: &Path, warnings: &mut Vec<Message>) -> Option<PathBuf> {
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
    let read = |file: PathBuf| poetry_settings(&file).map_err(|problem| warnings.push(problem)).ok();
    let layers: Vec<_> = files.into_iter().flatten().filter_map(read).collect();
    let setting = |variable, pick: fn(&PoetrySettings) -> &Option<String>| {
        std::env::var(variable).ok().or_else(|| layers.iter().find_map(|layer| pick(layer).clone()))
    };
    let usual = cache.map(|cache| layout::below(&cache, if cfg!(windows) { "pypoetry/Cache" } else { "pypoetry" }));
    let cache = setting("POETRY_CACHE_DIR", |layer| &layer.cache_dir).or_else(|| Some(path_text(&usual?)))?;
    let folder = setting("POETRY_VIRTUALENVS_PATH", |layer| &layer.virtualenvs.path);
    let folder = folder.as_deref().unwrap_or("{cache-dir}/virtualenvs").replace("{cache-dir}", &cache);
    Some(absolute(&folder).unwrap_or_else(|| project.join(folder)))
}

fn poetry_settings(file: &Path) -> Result<PoetrySettings, Message> {
    match text::read(file, SMALL_FILE) {
        Ok(text) => toml::from_str(&text).map_err(|error| {
            let line = error.span().map_or(0, |span| text[..span.start].matches('\n').count()) + 1;
            message!("{file}: line {line} cannot be read", "{file}：无法读取第 {line} 行", file = file.display())
        }),
        Err(Fault::Missing) => Ok(PoetrySettings::default()),
        Err(fault) => Err(fault.at(file).message),
    }
}
