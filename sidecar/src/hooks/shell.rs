//! The shell that runs a hook, and the variables that it gets.

use crate::files::paths;
use regex::Regex;
use std::{collections::HashMap, env, path::PathBuf, sync::LazyLock};

pub const PROJECT_VARIABLES: [&str; 2] = ["DSH_PROJECT_DIR", "CLAUDE_PROJECT_DIR"];
pub const SESSION_VARIABLE: &str = "DSH_SESSION_ID";
pub const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";
pub const PLUGIN_DATA: &str = "CLAUDE_PLUGIN_DATA";
/// The shim adds these for the session's environments.
const ENVIRONMENT_PREFIX: &str = "DSH_ENV_";
const SET_BY_THE_SHELL: [&str; 9] = ["PWD", "OLDPWD", "RANDOM", "SECONDS", "UID", "EUID", "PPID", "HOSTNAME", "REPLY"];

/// Shared hooks are written for bash, and Debian's `sh` answers bash syntax with the blocking exit code.
static BASH: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    if cfg!(windows) {
        // The bash on PATH would be WSL's. Git that was installed for one user has `cmd\git.exe` on PATH.
        let usual = env::var_os("ProgramFiles").map(|programs| PathBuf::from(programs).join("Git"));
        let gits = which::which_all_global("git").into_iter().flatten().filter(|git| git.is_absolute());
        let others = gits.filter_map(|git| Some(git.parent().filter(|at| at.ends_with("cmd"))?.parent()?.to_owned()));
        usual.into_iter().chain(others).map(|git| git.join(r"bin\bash.exe")).find(|bash| bash.is_file())
    } else {
        which::which_all_global("bash").ok()?.find(|bash| bash.is_absolute())
    }
});

pub fn program() -> PathBuf {
    BASH.clone().unwrap_or_else(|| if cfg!(windows) { "powershell.exe" } else { "/bin/sh" }.into())
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Shell {
    #[default]
    Bash,
    PowerShell,
}

pub fn has_posix_shell() -> bool {
    !cfg!(windows) || BASH.is_some()
}

/// The program and arguments that run `script`. Nothing of the event is ever written into it.
pub fn words(script: &str, shell: Shell) -> Vec<String> {
    if shell == Shell::Bash && has_posix_shell() {
        return vec![paths::with_slashes(&program()), "-c".into(), script.into()];
    }
    // PowerShell would turn every other code of a program into 1.
    let script = format!("{script}\nexit $LASTEXITCODE");
    let program = if cfg!(windows) { "powershell.exe" } else { "pwsh" };
    [program, "-NoProfile", "-NonInteractive", "-Command", &script].map(str::to_owned).into()
}

/// `words` as a command for dsh's own shell, which is PowerShell on Windows and bash elsewhere.
pub fn line_for_dsh(words: &[String]) -> String {
    let escaped_quote = if cfg!(windows) { "''" } else { r"'\''" };
    let quoted: Vec<_> = words.iter().map(|word| format!("'{}'", word.replace('\'', escaped_quote))).collect();
    let line = quoted.join(" ");
    if cfg!(windows) { format!("& {line}; exit $LASTEXITCODE") } else { format!("exec {line}") }
}

/// A hook with `args` has no shell, so `${NAME}` is filled in as text. `given` are the folders that the hook's file has.
pub fn unset_placeholder(word: &str, given: &[&str]) -> Option<&'static str> {
    [PLUGIN_ROOT, PLUGIN_DATA].into_iter().find(|name| !given.contains(name) && word.contains(&format!("${{{name}}}")))
}

static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(\$\{?)?([A-Za-z_][A-Za-z0-9_]*)(\}?"?[/\\]|:?[-=+?])?|\\.|['"]"#).expect("a valid pattern")
});

/// An unset variable that the script takes for a folder. Interpreters answer a missing file with the blocking exit code.
///
/// A script that mentions the name in any other way may set or test it, and so may one that sources a file.
pub fn unset_folder_variable<'a>(script: &'a str, given: &[&str]) -> Option<&'a str> {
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
        let is_plugin_folder = name.starts_with("CLAUDE_PLUGIN_") && !after.ends_with(['-', '=', '+', '?']);
        *is_always_a_folder.entry(name).or_insert(true) &=
            found.get(1).is_some() && (starts_a_path || is_plugin_folder);
        if after.contains('"') && open_quote != Some('\'') {
            open_quote = open_quote.xor(Some('"'));
        }
    }
    let is_set = |name: &str| {
        PROJECT_VARIABLES.iter().chain(&SET_BY_THE_SHELL).chain([&SESSION_VARIABLE]).any(|known| *known == name)
            || name.starts_with(ENVIRONMENT_PREFIX)
            || given.contains(&name)
            || env::var_os(name).is_some_and(|value| !value.is_empty())
    };
    is_always_a_folder.into_iter().filter(|&(name, always)| always && !is_set(name)).map(|(name, _)| name).min()
}
