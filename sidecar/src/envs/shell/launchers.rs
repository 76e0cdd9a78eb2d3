//! Small scripts named `python`, `pip` or `Rscript`, for when no order of PATH gives the chosen programs.
//!
//! They are needed for a pinned `python3.12`, a uv environment without pip, two environments that both hold both
//! languages, a selection that has vanished, and the scripts of a venv that was copied or moved.

use super::dialect::{ShellDialect, fits_on_path};
use crate::{
    envs::{
        entry::{Slot, path_text},
        layout,
        selection::EnvStatus,
    },
    failure::{ErrorCode, Failure, Result},
    files::{paths, text},
    message,
};
use regex::bytes::Regex;
use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::LazyLock,
};

/// Takes the launcher's own folder out of PATH.
const LEAVE_PATH: &str = r#"own=${0%/*}; rest=:$PATH:
while [ "${rest#*":$own:"}" != "$rest" ]; do rest=${rest%%":$own:"*}:${rest#*":$own:"}; done
rest=${rest#:}; PATH=${rest%:}
"#;

/// The commands that stand for a slot's environment.
pub fn commands_of(slot: Slot) -> &'static [&'static str] {
    match slot {
        Slot::Python => &["python", "python3", "pip", "pip3"],
        Slot::R => &["Rscript", "R"],
        Slot::Cli => &[],
    }
}

enum Launch {
    /// With the arguments that go before the caller's.
    Program(PathBuf, &'static str),
    /// A Python, and the script that it is to run.
    Script(PathBuf, PathBuf),
    Refusal(String),
}

/// The folder to put ahead of `folders`, if any is needed. It is named after its content, and never changes.
pub fn folder(status: &EnvStatus, folders: &[PathBuf]) -> Result<Option<PathBuf>> {
    let scripts: Vec<_> = needed(status, folders).into_iter().map(|(name, launch)| script(&name, &launch)).collect();
    if scripts.is_empty() {
        return Ok(None);
    }
    let parent = paths::dsh_home().join("session-env-launchers");
    let folder = parent.join(text::digest(format!("{scripts:?}")));
    if !fits_on_path(&folder) {
        return Err(Failure::new(
            ErrorCode::InvalidPath,
            message!("{folder} cannot be put on PATH.", "无法把 {folder} 加入 PATH。", folder = folder.display()),
        ));
    }
    if !folder.is_dir() {
        // The rename fails when another call was faster.
        if let Err(error) = write(&parent, &folder, &scripts)
            && !folder.is_dir()
        {
            return Err(Failure::io("write", &folder)(error));
        }
    }
    Ok(Some(folder))
}

fn needed(status: &EnvStatus, folders: &[PathBuf]) -> Vec<(String, Launch)> {
    let mut launchers = Vec::new();
    for slot in [Slot::Python, Slot::R] {
        let Some(chosen) = status.selection.get(&slot).filter(|c| !c.environment.entry.is_wsl()) else { continue };
        let entry = &chosen.environment.entry;
        let target = Path::new(entry.target(slot).unwrap_or_default());
        let own_folders = [target.parent().unwrap_or(target).to_owned(), entry.root().join("Scripts")];
        let is_usual = |name: &str| {
            let usual = layout::find_program(name, &own_folders);
            usual.is_some_and(|usual| layout::real(&usual) == layout::real(target)) || layout::is_venv(entry.root())
        };
        for &name in commands_of(slot) {
            let is_pip = name.starts_with("pip");
            let own = layout::find_program(name, &own_folders);
            // A folder's pip belongs to that folder's usual Python.
            let own = own.filter(|_| slot == Slot::R || is_usual(if is_pip { "python" } else { name }));
            let launch = match own {
                _ if chosen.missing => Launch::Refusal(format!(
                    "{} Choose another, or empty the {} slot.",
                    chosen.problem(slot).unwrap_or_default(),
                    slot.key()
                )),
                Some(own) if layout::find_program(name, folders).as_ref() == Some(&own) => continue,
                Some(own) if slot == Slot::R => Launch::Program(own, ""),
                None if name == "R" => continue,
                _ => Launch::Program(target.into(), if is_pip { " -m pip" } else { "" }),
            };
            launchers.push((name.to_owned(), launch));
        }
        if slot == Slot::Python && !chosen.missing && layout::is_venv(entry.root()) {
            for file in layout::children(&entry.root().join("bin")) {
                let name = layout::name_of(&file).to_owned();
                if !name.is_empty() && runs_another_venv(&file, entry.root()) {
                    launchers.push((name, Launch::Script(target.into(), file)));
                }
            }
        }
    }
    launchers
}

/// An installed script such as `pip` names its Python by an absolute path, which after a copy is still the original's.
fn runs_another_venv(script: &Path, venv: &Path) -> bool {
    const HEAD_BYTES: u64 = 1024;
    // The second form is for a path that is long or has a space.
    static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?-u)\A#!(?:/bin/sh\n'''exec' ["']?)?(/[^\n"]*?)/bin/(?:python|pypy)"#).expect("a fixed pattern")
    });
    let mut head = Vec::new();
    let read = |file: fs::File| file.take(HEAD_BYTES).read_to_end(&mut head);
    if !layout::is_program(script) || fs::File::open(script).and_then(read).is_err() {
        return false;
    }
    let Some(prefix) = PREFIX.captures(&head).map(|found| PathBuf::from(&*String::from_utf8_lossy(&found[1]))) else {
        return false;
    };
    // A link to a tool of another venv, such as one of pipx's, needs that venv's Python.
    let is_at_home = || layout::real(script).starts_with(layout::real(&prefix).join("bin"));
    prefix != venv && (layout::is_venv(&prefix) || !prefix.exists()) && !is_at_home()
}

/// A file's name and text.
fn script(name: &str, launch: &Launch) -> (String, String) {
    let quote = |text: &str| match cfg!(windows) {
        true => format!("\"{}\"", text.replace('%', "%%").replace('"', "'")),
        false => ShellDialect::Bash.quote(text),
    };
    let body = match (launch, cfg!(windows)) {
        (Launch::Program(path, arguments), false) => {
            let start = if may_search_path(path) { LEAVE_PATH } else { "" };
            format!("{start}exec {}{arguments} \"$@\"", quote(&path_text(path)))
        }
        (Launch::Program(path, arguments), true) => format!("@{}{arguments} %*", quote(&path_text(path))),
        (Launch::Script(python, file), is_batch) => {
            let words = format!("{} {}", quote(&path_text(python)), quote(&path_text(file)));
            if is_batch { format!("@{words} %*") } else { format!("exec {words} \"$@\"") }
        }
        (Launch::Refusal(why), false) => format!("printf '%s\\n' {} >&2; exit 127", quote(why)),
        (Launch::Refusal(why), true) => format!("@echo {} 1>&2 & exit /b 127", quote(why)),
    };
    if cfg!(windows) {
        (format!("{name}.cmd"), format!("{body}\r\n"))
    } else {
        (name.into(), format!("#!/bin/sh\n{body}\n"))
    }
}

/// A version manager's shim, or any wrapper script, may run the next `python3` on PATH. If that were our launcher, the
/// two would start each other for ever.
fn may_search_path(program: &Path) -> bool {
    let mut start = [0; 2];
    let is_script = fs::File::open(program).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!";
    is_script || program.parent().is_some_and(|folder| folder.ends_with("shims"))
}

fn write(parent: &Path, folder: &Path, scripts: &[(String, String)]) -> io::Result<()> {
    fs::create_dir_all(parent)?;
    let staging = tempfile::tempdir_in(parent)?;
    for (name, text) in scripts {
        let file = staging.path().join(name);
        fs::write(&file, text)?;
        #[cfg(unix)]
        fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    fs::rename(staging.path(), folder)
}
