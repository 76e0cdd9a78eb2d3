//! The environment at a path that the user gives.

use super::{
    entry::{Entry, EnvironmentKind},
    layout,
    scope::EnvSession,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::paths,
    message,
};
use std::path::{Path, PathBuf};

/// The path that `typed` names. A bare `python3.11` is looked up on PATH, unless the session's folder has one.
pub fn locate(session: &EnvSession, typed: &str) -> Option<PathBuf> {
    let (name, path) = (paths::unquote(typed), session.locate(typed));
    if is_interpreter_name(name) && !path.as_ref().is_some_and(|path| path.exists()) {
        return layout::find_program(name, &layout::search_path());
    }
    path
}

pub fn is_interpreter_name(name: &str) -> bool {
    python_series(name).is_some() || is_rscript(name)
}

fn without_exe(name: &str) -> String {
    let name = name.to_lowercase();
    // The shims of pyenv for Windows are batch files.
    let batch = name.strip_suffix(".bat").or(name.strip_suffix(".cmd")).filter(|_| cfg!(windows));
    batch.unwrap_or(name.trim_end_matches(".exe")).to_owned()
}

fn is_rscript(name: &str) -> bool {
    without_exe(name) == "rscript"
}

/// `3.12` for `python3.12`, and an empty text for `python`. A final `t` marks a free-threaded build.
fn python_series(name: &str) -> Option<String> {
    let name = without_exe(name);
    let series = name.strip_prefix("python").or_else(|| name.strip_prefix("pypy"))?;
    let is_version = series.trim_end_matches('t').chars().all(|c| c.is_ascii_digit() || c == '.');
    if is_version { Some(series.to_owned()) } else { None }
}

/// The environment in a folder, or around an interpreter.
pub fn inspect(path: &Path) -> Result<Entry> {
    let shown = path.display();
    let no_interpreter = |message| Err(Failure::new(ErrorCode::NoInterpreter, message));
    if path.is_dir() {
        for prefix in [path, layout::prefix_of(path)] {
            let entry = Entry::at(EnvironmentKind::Custom, prefix);
            if entry.python.is_some() || entry.rscript.is_some() || layout::is_conda(prefix) {
                return Ok(entry);
            }
        }
        return no_interpreter(message!(
            "{shown} holds neither python nor Rscript.",
            "{shown} 中没有 python 或 Rscript。"
        ));
    }
    if !path.exists() {
        return Err(Failure::new(ErrorCode::NotFound, message!("{shown} does not exist.", "{shown} 不存在。")));
    }
    let name = layout::name_of(path);
    if !is_interpreter_name(name) {
        return no_interpreter(message!("{shown} is neither python nor Rscript.", "{shown} 不是 python 或 Rscript。"));
    }
    if !layout::is_program(path) {
        return no_interpreter(message!("{shown} is not executable.", "{shown} 不可执行。"));
    }
    let prefix = layout::prefix_of(path.parent().unwrap_or(path));
    let Some(series) = python_series(name) else {
        return Ok(Entry::with(EnvironmentKind::Custom, prefix, layout::python(prefix), Some(path.into())));
    };
    if layout::is_isolated(prefix) && layout::python(prefix).is_some() {
        return Ok(Entry::at(EnvironmentKind::Custom, prefix));
    }
    let mut entry = Entry::with(EnvironmentKind::Custom, prefix, Some(path.into()), layout::rscript(prefix));
    if series.contains('.') {
        entry.name = without_exe(name);
    }
    Ok(entry)
}
