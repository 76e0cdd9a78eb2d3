//! The shell that runs a hook, and the variables that it gets.

use super::event::HookSession;
use regex::Regex;
use std::{collections::HashMap, env, path::PathBuf, process::Command, sync::LazyLock};

const PROJECT_VARIABLES: [&str; 2] = ["DSH_PROJECT_DIR", "CLAUDE_PROJECT_DIR"];
const SESSION_VARIABLE: &str = "DSH_SESSION_ID";
const SET_BY_THE_SHELL: [&str; 9] = ["PWD", "OLDPWD", "RANDOM", "SECONDS", "UID", "EUID", "PPID", "HOSTNAME", "REPLY"];

/// Shared hooks are written for bash, and Debian's `sh` answers bash syntax with the blocking exit code.
static BASH: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    if cfg!(windows) {
        // The bash on PATH would be WSL's.
        Some(PathBuf::from(env::var_os("ProgramFiles")?).join(r"Git\bin\bash.exe")).filter(|bash| bash.is_file())
    } else {
        let folders = env::split_paths(&env::var_os("PATH")?).filter(|folder| folder.is_absolute()).collect::<Vec<_>>();
        folders.into_iter().map(|folder| folder.join("bash")).find(|bash| bash.is_file())
    }
});

pub fn program() -> PathBuf {
    BASH.clone().unwrap_or_else(|| if cfg!(windows) { "powershell.exe" } else { "/bin/sh" }.into())
}

/// Nothing of the event is ever written into `script`.
pub fn command(script: &str, session: &HookSession) -> Command {
    let mut command = Command::new(program());
    if cfg!(windows) && BASH.is_none() {
        // PowerShell would turn every other code of a program into 1.
        command.args(["-NoProfile", "-NonInteractive", "-Command", &format!("{script}\nexit $LASTEXITCODE")]);
    } else {
        command.args(["-c", script]);
    }
    command.current_dir(if session.cwd.is_dir() { &session.cwd } else { &session.project_dir });
    command.envs(PROJECT_VARIABLES.map(|name| (name, &session.project_dir))).env(SESSION_VARIABLE, &session.id);
    command
}

static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(\$\{?)?([A-Za-z_][A-Za-z0-9_]*)(\}?"?[/\\]|:?[-=+?])?|\\.|['"]"#).expect("a valid pattern")
});

/// An unset variable that the script takes for a folder. Interpreters answer a missing file with the blocking exit code.
///
/// A script that mentions the name in any other way may set or test it, and so may one that sources a file.
pub fn unset_folder_variable(script: &str) -> Option<&str> {
    if !script.contains('$') || script.split_whitespace().any(|word| matches!(word, "source" | "." | "eval")) {
        return None;
    }
    let mut is_always_a_folder = HashMap::new();
    let mut open_quote = None;
    for found in WORD.captures_iter(script) {
        let Some(name) = found.get(2).map(|name| name.as_str()) else {
            let quote = found[0].chars().next().filter(|mark| *mark != '\\');
            if open_quote.is_none() || open_quote == quote {
                open_quote = open_quote.xor(quote);
            }
            continue;
        };
        let after = found.get(3).map_or("", |after| after.as_str());
        let starts_a_path = after.ends_with('/') && open_quote != Some('\'');
        let is_a_plugins = name.starts_with("CLAUDE_PLUGIN_") && !after.ends_with(['-', '=', '+', '?']);
        *is_always_a_folder.entry(name).or_insert(true) &= found.get(1).is_some() && (starts_a_path || is_a_plugins);
        if after.contains('"') && open_quote != Some('\'') {
            open_quote = open_quote.xor(Some('"'));
        }
    }
    let is_set = |name: &str| {
        PROJECT_VARIABLES.iter().chain(&SET_BY_THE_SHELL).chain([&SESSION_VARIABLE]).any(|known| *known == name)
            || env::var_os(name).is_some_and(|value| !value.is_empty())
    };
    is_always_a_folder.into_iter().filter(|&(name, always)| always && !is_set(name)).map(|(name, _)| name).min()
}
