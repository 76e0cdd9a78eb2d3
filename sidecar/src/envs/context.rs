//! The runtime-context block: the selection in words for the model.

use super::{
    entry::{Entry, OneLine, Slot, path_text},
    layout,
    manager::Manager,
    scope::EnvScope,
    selection::{self, ChosenEnvironment, EnvStatus},
    shell::{ShellDialect, fits_on_path},
};
use crate::{failure::Result, message, message::Message};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Serialize, JsonSchema)]
pub struct EnvContext {
    /// Empty when nothing is chosen.
    pub text: String,
    /// For the user.
    pub warnings: Vec<Message>,
}

pub fn render(scope: EnvScope) -> Result<EnvContext> {
    let status = selection::status(&scope.session);
    let mut lines = Vec::new();
    if scope.config.register_context && !status.selection.is_empty() {
        lines.push("Environments chosen for this session:".to_owned());
        for (&slot, chosen) in &status.selection {
            let is_on_path = scope.config.prepend_path && !chosen.environment.entry.is_wsl();
            lines.push(format!("- {}", line(slot, chosen, is_on_path, &status)));
        }
        if status.selection.values().any(|chosen| chosen.environment.entry.is_wsl()) {
            lines.push(r"Inside WSL, write a Windows path such as C:\data as /mnt/c/data.".into());
        }
    }
    let problems = status.selection.iter().filter_map(|(&slot, chosen)| chosen.problem(slot));
    let mut warnings: Vec<_> = problems
        .map(|problem| message!("{problem} Choose another with /env.", "{problem}请用 /env 另选一个。"))
        .collect();
    warnings.extend(status.warnings);
    Ok(EnvContext { text: lines.join("\n"), warnings })
}

fn line(slot: Slot, chosen: &ChosenEnvironment, is_on_path: bool, status: &EnvStatus) -> String {
    if let Some(problem) = chosen.problem(slot) {
        return format!("{problem} Tell the user; do not use another in its place unless they agree.");
    }
    let entry = &chosen.environment.entry;
    let (title, variable) = (slot.title(), slot.variable());
    let mut line = format!("{title}: {}. ", chosen.environment.describe(slot));
    if slot == Slot::Cli {
        return line + &tools_advice(entry, is_on_path);
    }
    line += &format!("Use it for all {title} work: {} (also in {variable}).", command_for(entry, slot));
    if slot == Slot::R {
        return if is_on_path { line + " In shell calls, plain `Rscript` already runs it." } else { line };
    }
    if is_on_path {
        line += " In shell calls, plain `python` and `pip` already run it.";
    }
    let has_pip = || layout::find_program("pip", &layout::program_folders(entry.root())).is_some();
    if chosen.environment.manager == Manager::Uv && !has_pip() {
        line += " It has no pip module: install packages with uv.";
    }
    let is_also_the_r = status.selection.get(&Slot::R).is_some_and(|r| r.environment.entry.prefix == entry.prefix);
    if entry.rscript.is_some() && !is_also_the_r && !entry.is_missing(Slot::R) {
        line += &format!(" It has an Rscript of its own: {}", command_for(entry, Slot::R));
    }
    line
}

/// What the model types to start the slot's interpreter.
fn command_for(entry: &Entry, slot: Slot) -> String {
    let command = entry.invocation(slot).unwrap_or_default();
    let command = if entry.is_wsl() { command } else { ShellDialect::NATIVE.program(&command) };
    OneLine(&command).to_string()
}

fn tools_advice(entry: &Entry, is_on_path: bool) -> String {
    let variable = Slot::Cli.variable();
    if let Some(distro) = &entry.distro {
        let start = format!("wsl.exe -d {distro} -- {}/bin/TOOL", entry.prefix);
        return format!("Run its command-line tools as {} (see {variable}).", OneLine(&start));
    }
    let folders = layout::program_folders(entry.root());
    let quoted: Vec<_> = folders.iter().map(|folder| ShellDialect::NATIVE.quote(&path_text(folder))).collect();
    let how = if is_on_path && folders.iter().all(|folder| fits_on_path(folder)) {
        "Shell calls have its tools on PATH, from"
    } else {
        "Prefer its command-line tools: put first on PATH, or run them from,"
    };
    format!("{how} {} (its prefix is in {variable}).", OneLine(&quoted.join(" and ")))
}
