//! conda, mamba and micromamba, from the files that `conda env list` itself reads.

use super::{
    found::{Discovered, absolute, from_variable},
    probe::Prober,
};
use crate::{
    envs::{
        config::DEFAULT_CONDA,
        entry::{Entry, EnvironmentKind},
        layout::{self, SMALL_FILE},
    },
    files::{
        paths,
        text::{self, Fault},
    },
    message,
    message::Message,
};
use serde::Deserialize;
use std::{
    env,
    path::{Path, PathBuf},
};

const INSTALLER_FOLDERS: [&str; 8] =
    ["miniforge3", "mambaforge", "miniconda3", "anaconda3", "miniconda", "anaconda", "conda", "micromamba"];
const SETTINGS_FOLDERS: [&str; 7] =
    ["/etc/conda", "/var/lib/conda", "C:/ProgramData/conda", "~/.config/conda", "~/.conda", "~/.mamba", "~"];

pub fn find(command: &str, prober: &Prober) -> Discovered {
    let mut found = Discovered::default();
    let command = paths::unquote(command);
    let program = match absolute(command) {
        Some(path) => Some(path).filter(|path| layout::is_program(path)),
        None => layout::find_program(command, &layout::search_path()),
    };
    if program.is_none() && command != DEFAULT_CONDA {
        found
            .warnings
            .push(message!("condaCommand: there is no program \"{command}\".", "condaCommand：没有程序“{command}”。"));
    }
    let own_root = program.as_deref().and_then(root_of);
    let roots: Vec<_> = own_root.iter().cloned().chain(other_roots()).collect();

    let mut unread = Vec::new();
    let mut prefixes = roots.clone();
    prefixes.extend(envs_folders(&roots, &mut unread).iter().flat_map(|folder| layout::children(folder)));
    prefixes.extend(registered(&mut unread));
    prefixes.extend(from_variable("CONDA_PREFIX"));
    found.entries.extend(prefixes.iter().filter(|prefix| layout::is_conda(prefix)).map(|prefix| entry(prefix)));

    // conda is run only when files cannot answer: it is a wrapper script outside any installation, or a file is damaged.
    let mut base = own_root.clone();
    if let Some(program) = program.filter(|_| own_root.is_none() || !unread.is_empty()) {
        let mut answer = prober.consult(&program, || ask(&program, prober));
        base = base.or_else(|| answer.entries.iter().find(|entry| entry.name == "base").map(|e| e.root().to_owned()));
        answer.entries.retain(|entry| entry.root().is_dir());
        found.append(answer);
    }
    found.warnings.extend(unread);
    let base = base.or_else(|| roots.into_iter().find(|root| layout::is_conda(root)));
    for entry in found.entries.iter_mut().filter(|entry| Some(entry.root()) == base.as_deref()) {
        entry.name = "base".into();
    }
    found
}

fn entry(prefix: &Path) -> Entry {
    Entry::at(EnvironmentKind::Conda, prefix)
}

/// The installation that a program in its `bin`, `condabin`, `Scripts` or `Library/bin` belongs to.
fn root_of(program: &Path) -> Option<PathBuf> {
    layout::real(program).ancestors().skip(1).take(3).find(|folder| layout::is_conda(folder)).map(Path::to_owned)
}

fn other_roots() -> Vec<PathBuf> {
    let active = ["CONDA_EXE", "MAMBA_EXE"].into_iter().filter_map(|name| root_of(&from_variable(name)?));
    let named = ["CONDA_ROOT", "MAMBA_ROOT_PREFIX"].into_iter().filter_map(from_variable);
    let parents = ["~", "~/opt", "/opt"].into_iter().filter_map(absolute);
    let parents = parents.chain(["LOCALAPPDATA", "PROGRAMDATA"].into_iter().filter_map(from_variable));
    let usual = parents.flat_map(|parent| INSTALLER_FOLDERS.map(|name| parent.join(name)));
    let data = [from_variable("XDG_DATA_HOME"), absolute("~/.local/share"), from_variable("APPDATA")];
    let micromamba = data.into_iter().flatten().map(|data| data.join("mamba"));
    active.chain(named).chain(usual).chain(micromamba).filter(|root| root.is_dir()).collect()
}

/// The folders whose children are environments.
fn envs_folders(roots: &[PathBuf], unread: &mut Vec<Message>) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for list in ["CONDA_ENVS_PATH", "CONDA_ENVS_DIRS"].into_iter().filter_map(env::var_os) {
        folders.extend(env::split_paths(&list).filter_map(|folder| absolute(folder.to_str()?)));
    }
    for file in settings_files(roots) {
        match configured_folders(&file) {
            Ok(configured) => folders.extend(configured),
            Err(why) => unread.push(message!("{file}: {why}", "{file}：{why}", file = file.display())),
        }
    }
    let per_user =
        [absolute("~/.conda"), from_variable("LOCALAPPDATA").map(|data| layout::below(&data, "conda/conda"))];
    folders.extend(roots.iter().cloned().chain(per_user.into_iter().flatten()).map(|root| root.join("envs")));
    folders
}

fn settings_files(roots: &[PathBuf]) -> Vec<PathBuf> {
    let from_variables = [from_variable("XDG_CONFIG_HOME").map(|xdg| xdg.join("conda")), from_variable("CONDA_PREFIX")];
    let folders = SETTINGS_FOLDERS.map(absolute).into_iter().chain(from_variables).flatten().chain(roots.to_vec());
    let mut files: Vec<_> = ["CONDARC", "MAMBARC"].into_iter().filter_map(from_variable).collect();
    for folder in folders {
        files.extend([".condarc", "condarc", ".mambarc"].map(|name| folder.join(name)));
        let is_yaml = |file: &PathBuf| file.extension().is_some_and(|ending| ending == "yml" || ending == "yaml");
        files.extend(layout::children(&folder.join("condarc.d")).into_iter().filter(is_yaml));
    }
    files.retain(|file| file.is_file());
    files.sort();
    files.dedup();
    files
}

fn configured_folders(file: &Path) -> Result<Vec<PathBuf>, Message> {
    #[derive(Deserialize)]
    struct Settings {
        #[serde(alias = "envs_path")]
        envs_dirs: Option<Vec<Option<String>>>,
    }
    let text = text::read(file, SMALL_FILE).map_err(|fault| fault.message())?;
    if !text.contains("envs_") {
        return Ok(Vec::new());
    }
    let settings: Option<Settings> = serde_saphyr::from_str(&text).map_err(|_| {
        message!(
            "envs_dirs cannot be read; it must be a YAML list of folders",
            "无法读取 envs_dirs；它必须是目录的 YAML 列表"
        )
    })?;
    let folders = settings.and_then(|settings| settings.envs_dirs).into_iter().flatten().flatten();
    let expand = |folder: String| {
        let expanded = shellexpand::env(&folder).ok().and_then(|folder| absolute(&folder));
        expanded.ok_or_else(|| {
            message!("the envs_dirs entry \"{folder}\" is not an absolute path", "envs_dirs 中的“{folder}”不是绝对路径")
        })
    };
    folders.map(expand).collect()
}

/// Every environment that conda or mamba has made for this user, wherever it is.
fn registered(unread: &mut Vec<Message>) -> Vec<PathBuf> {
    let Some(file) = absolute("~/.conda/environments.txt") else { return Vec::new() };
    match text::read(&file, SMALL_FILE) {
        Ok(text) => return text.lines().filter_map(absolute).collect(),
        Err(Fault::Missing) => {}
        Err(fault) => unread.push(fault.at(&file).message),
    }
    Vec::new()
}

fn ask(program: &Path, prober: &Prober) -> Result<Discovered, Message> {
    #[derive(Deserialize)]
    struct Answer {
        envs: Vec<PathBuf>,
    }
    let output = prober.run(program, &["env", "list", "--json"])?;
    let answer: Answer =
        serde_json::from_slice(&output).map_err(|_| message!("gave no list of environments", "没有给出环境列表"))?;
    let mut entries: Vec<_> = answer.envs.iter().map(|prefix| entry(prefix)).collect();
    // conda sorts its list, so the first prefix need not be its own.
    let base = entries.iter().position(|entry| entry.root().join("condabin").is_dir()).unwrap_or(0);
    if let Some(base) = entries.get_mut(base) {
        base.name = "base".into();
    }
    Ok(Discovered { entries, warnings: Vec::new() })
}
