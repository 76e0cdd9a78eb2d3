//! Making one shell call use the selection.
//!
//! The shell itself changes PATH, inside the sandbox. Were PATH changed for the process that dsh starts, a `bwrap` or
//! `bash` written into the workspace's environment would run outside it.

mod conda;
mod dialect;
mod launchers;

use super::{
    entry::{Entry, Slot},
    layout,
    scope::EnvScope,
    selection::{self, EnvStatus},
};
use crate::{failure::Result, message, message::Message};
use dialect::{Setup, Statement};
pub use dialect::{ShellDialect, fits_on_path};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EnvShellParams {
    #[serde(flatten)]
    scope: EnvScope,
    dialect: ShellDialect,
    /// The command, when its shell stays open afterwards.
    persistent_command: Option<String>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct EnvShell {
    /// The `DSH_ENV_*` variables of the filled slots.
    pub variables: BTreeMap<&'static str, String>,
    /// For a shell that ends with its command: the text to put before that command.
    pub prelude: Option<String>,
    /// For a persistent shell: what to run in the command's place. It leaves the shell as the command alone would.
    pub command: Option<String>,
    /// For a program outside the sandbox, so without a conda environment's own scripts and variables.
    /// Absent when nothing on this machine is chosen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub activation: Option<EnvActivation>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct EnvActivation {
    /// Such as `.venv (venv, Python 3.12.1)`.
    label: Message,
    /// The folders to put before PATH.
    path: Vec<PathBuf>,
    /// Null takes a variable out.
    variables: BTreeMap<String, Option<String>>,
}

pub fn prepare(EnvShellParams { scope, dialect, persistent_command }: EnvShellParams) -> Result<EnvShell> {
    let status = selection::status(&scope.session);
    let mut shell = EnvShell::default();
    for (&slot, chosen) in &status.selection {
        shell.variables.extend(chosen.environment.entry.invocation(slot).map(|value| (slot.variable(), value)));
    }
    let own_variables: Vec<_> = shell.variables.iter().map(|(name, value)| Statement::set(name, value)).collect();

    let mut setup = Setup::default();
    if scope.config.prepend_path {
        setup.folders = path_folders(&status);
        setup.folders.splice(..0, launchers::folder(&status, &setup.folders)?);
        setup.before = prefix_variables(&status);
    }
    shell.activation = activation(&status, &setup.folders, &[&setup.before[..], &own_variables].concat());
    if scope.config.prepend_path {
        add_sandbox_only_steps(&mut setup, &status, dialect);
    }

    match persistent_command {
        Some(command) if !status.selection.is_empty() => {
            // dsh gives a persistent shell no variables from plugins.
            setup.before.extend(own_variables);
            shell.command = Some(dialect.around(&command, &setup));
        }
        _ => shell.prelude = Some(dialect.prelude(&setup)).filter(|prelude| !prelude.is_empty()),
    }
    Ok(shell)
}

/// The slot's environment, if it exists on this machine.
fn usable(status: &EnvStatus, slot: Slot) -> Option<&Entry> {
    let chosen = status.selection.get(&slot).filter(|chosen| !chosen.missing)?;
    Some(&chosen.environment.entry).filter(|entry| !entry.is_wsl())
}

fn activation(status: &EnvStatus, folders: &[PathBuf], statements: &[Statement]) -> Option<EnvActivation> {
    // One that is missing still counts: its launchers refuse, so that the system's does not run in its place.
    let local = status.selection.iter().filter(|(_, chosen)| !chosen.environment.entry.is_wsl());
    let labels = local.map(|(&slot, chosen)| {
        let label = chosen.environment.describe(slot);
        if chosen.missing { message!("{label}, which is missing", "{label}（已缺失）") } else { label.into() }
    });
    let labels: Vec<Message> = labels.collect();
    if labels.is_empty() {
        return None;
    }
    let mut variables = BTreeMap::new();
    for statement in statements {
        if let Statement::Variable(name, value) = statement {
            variables.insert(name.clone(), value.clone());
        }
    }
    let label = Message::compose(|| labels.iter().map(Message::to_string).collect::<Vec<_>>().join(", "));
    Some(EnvActivation { label, path: folders.to_vec(), variables })
}

fn path_folders(status: &EnvStatus) -> Vec<PathBuf> {
    let (inherited, mut folders) = (layout::search_path(), Vec::new());
    for slot in [Slot::Python, Slot::Cli, Slot::R] {
        let Some(entry) = usable(status, slot) else { continue };
        for folder in layout::program_folders(entry.root()) {
            // Choosing the system's R must not move all of /usr/bin ahead of the user's own programs.
            let is_shared = slot != Slot::Cli && inherited.contains(&folder) && !layout::is_isolated(entry.root());
            if !is_shared && fits_on_path(&folder) && !folders.contains(&folder) {
                folders.push(folder);
            }
        }
    }
    folders
}

/// The chosen conda environments in the order of their activation. Python's is last, so that it wins.
fn conda_environments(status: &EnvStatus) -> Vec<&Entry> {
    let mut entries: Vec<&Entry> = Vec::new();
    for entry in [Slot::R, Slot::Cli, Slot::Python].into_iter().filter_map(|slot| usable(status, slot)) {
        if layout::is_conda(entry.root()) {
            entries.retain(|earlier| earlier.prefix != entry.prefix);
            entries.push(entry);
        }
    }
    entries
}

/// uv, Poetry and conda install into the environment that these name.
fn prefix_variables(status: &EnvStatus) -> Vec<Statement> {
    let mut statements = Vec::new();
    if let Some(python) = usable(status, Slot::Python) {
        let venv = Some(python.prefix.clone()).filter(|_| layout::is_venv(python.root()));
        statements.push(Statement::Variable("PYTHONHOME".into(), None));
        statements.push(Statement::Variable("VIRTUAL_ENV".into(), venv));
    }
    statements.extend(conda_environments(status).last().into_iter().flat_map(|entry| conda::names(entry)));
    statements
}

fn add_sandbox_only_steps(setup: &mut Setup, status: &EnvStatus, dialect: ShellDialect) {
    for entry in conda_environments(status) {
        setup.before.extend(conda::names(entry));
        setup.before.extend(conda::activation(entry.root(), dialect));
        let undo = conda::names(entry).into_iter().chain(conda::deactivation(entry.root(), dialect));
        setup.after.splice(..0, undo);
    }
    for (&slot, chosen) in status.selection.iter().filter(|(_, chosen)| chosen.hidden_in.is_some()) {
        // The shell checks for itself, because a call that was approved to leave the sandbox does see the environment.
        setup.before.push(Statement::Require {
            path: chosen.environment.entry.target(slot).unwrap_or_default().to_owned(),
            commands: launchers::commands_of(slot),
            problem: chosen.problem(slot).unwrap_or_default().english().to_owned(),
        });
    }
}
