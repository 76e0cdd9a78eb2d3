//! Starting `git commit` on a copy of the index, with a small script around each of the user's hooks.
//!
//! The scripts (`hook.sh`) update and unlock the real index from inside `git commit`, so that still happens when the
//! sidecar has been killed. They also give the hooks their environment, which git itself and its signer never get.

use super::git::{self, Repo};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::paths,
    message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// Wrapped even when the user has no such hook, because the script has work of its own there.
const ALWAYS_WRAPPED: [&str; 2] = ["prepare-commit-msg", "post-commit"];
/// The other hooks that `git commit` runs.
const WRAPPED_IF_PRESENT: [&str; 4] = ["pre-commit", "commit-msg", "post-index-change", "reference-transaction"];

/// git would take the copy for the only index, and delete the objects and shared index files that the real one needs.
const KEEP_REAL_INDEX_INTACT: [&str; 3] = ["gc.auto=0", "maintenance.auto=false", "core.splitIndex=false"];

/// The session's Python, R and command-line tools.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CommitEnvironment {
    /// What the review calls it.
    pub label: String,
    /// Folders to put before PATH.
    #[serde(default)]
    path: Vec<String>,
    /// `null` unsets a variable.
    #[serde(default)]
    variables: BTreeMap<String, Option<String>>,
}

/// One call of `git commit`.
pub struct GitCommit<'a> {
    pub repo: &'a Repo,
    /// Where the scripts are written.
    pub run_folder: &'a Path,
    pub plan_folder: &'a Path,
    pub index_copy: &'a Path,
    pub parent: Option<&'a str>,
    pub environment: Option<&'a CommitEnvironment>,
}

impl GitCommit<'_> {
    /// The command reads the commit's message from stdin.
    pub fn command(&self) -> Result<Command> {
        // Relative, like git's own. A program that bypasses `git.sh` in another repository then cannot reach our copy.
        let index_copy = self.index_copy.strip_prefix(&self.repo.root).unwrap_or(self.index_copy);
        let hooks_folder = self.write_scripts(index_copy)?;

        let mut command = self.repo.command();
        command.env("GIT_INDEX_FILE", paths::with_slashes(index_copy)).args(["-c", "i18n.commitEncoding=UTF-8"]);
        for setting in KEEP_REAL_INDEX_INTACT {
            command.args(["-c", setting]);
        }
        // The last setting, because `hook.sh` cuts it off the end.
        command.arg("-c").arg(format!("core.hooksPath={}", paths::with_slashes(&hooks_folder)));
        command.args(["commit", "--quiet", "--cleanup=whitespace", "--file=-"]);
        Ok(command)
    }

    fn write_scripts(&self, index_copy: &Path) -> Result<PathBuf> {
        let git = which::which("git").map_err(|error| git::cannot_start(std::io::Error::other(error)))?;
        let sidecar = std::env::current_exe().map_err(Failure::io("find", Path::new("dsh-sidecar")))?;
        let users_folder = self.repo.git(&["rev-parse", "--git-path", "hooks"]).text()?;
        let (hooks_folder, git_wrapper_folder) = (self.run_folder.join("hooks"), self.run_folder.join("bin"));

        let variables = assignments(&[
            ("git", &git),
            ("git_dir", &self.repo.git_dir),
            ("index_copy", index_copy),
            ("sidecar", &sidecar),
            ("plan_folder", self.plan_folder),
        ]);
        write_script(&git_wrapper_folder.join("git"), &(variables + include_str!("git.sh")))?;

        for name in ALWAYS_WRAPPED.into_iter().chain(WRAPPED_IF_PRESENT) {
            let users_hook = PathBuf::from(format!("{users_folder}/{name}"));
            let is_present = can_run(&self.repo.root.join(&users_hook));
            if !is_present && !ALWAYS_WRAPPED.contains(&name) {
                continue;
            }
            let variables = assignments(&[
                ("hook_name", Path::new(name)),
                ("users_hook", &users_hook),
                ("can_run", Path::new(CAN_RUN_TEST)),
                ("parent", Path::new(self.parent.unwrap_or_default())),
                ("git", &git),
                ("git_wrapper_folder", &git_wrapper_folder),
                ("sidecar", &sidecar),
                ("plan_folder", self.plan_folder),
            ]);
            let script = hooks_folder.join(name);
            write_script(&script, &(variables + &self.environment_function() + include_str!("hook.sh")))?;
            // git silently skips a hook that it cannot run.
            if is_present && !can_run(&script) {
                let folder = self.repo.git_dir.display();
                let message = message!(
                    "Programs cannot run from {folder}, so your {name} hook would be skipped.",
                    "无法从 {folder} 运行程序，你的 {name} 钩子会被跳过。"
                );
                return Err(Failure::new(ErrorCode::UnusableFolder, message));
            }
        }
        Ok(hooks_folder)
    }

    fn environment_function(&self) -> String {
        let mut lines = vec!["use_environment() {".to_owned(), ":".to_owned()];
        if let Some(environment) = self.environment {
            let is_shell_name = |name: &str| {
                name.starts_with(|first: char| !first.is_ascii_digit())
                    && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
            };
            for (name, value) in environment.variables.iter().filter(|(name, _)| is_shell_name(name)) {
                lines.push(match value {
                    Some(value) => format!("export {name}={}", quoted(value)),
                    None => format!("unset {name}"),
                });
            }
            lines.extend(environment.path.iter().rev().map(|folder| format!("prepend_to_path {}", quoted(folder))));
        }
        lines.join("\n") + "\n}\n"
    }
}

/// Paths get `/`, without which a shell would look a program up on PATH.
fn assignments(variables: &[(&str, &Path)]) -> String {
    variables.iter().map(|(name, value)| format!("{name}={}\n", quoted(&paths::with_slashes(value)))).collect()
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn write_script(path: &Path, body: &str) -> Result<()> {
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        fs::write(path, format!("#!/bin/sh\n{body}"))?;
        #[cfg(unix)]
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        Ok(())
    };
    write().map_err(Failure::io("write", path))
}

/// git's own test for a hook, as an operator of the shell's. Windows has no mark that lets a file run.
const CAN_RUN_TEST: &str = if cfg!(windows) { "-e" } else { "-x" };

#[cfg(unix)]
fn can_run(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

#[cfg(not(unix))]
fn can_run(path: &Path) -> bool {
    path.is_file() || path.with_extension("exe").is_file()
}
