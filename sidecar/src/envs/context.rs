//! The runtime-context block: the selection in words for the model.

use super::{
    EnvScope,
    entry::{Manager, OneLine, Slot, spelled},
    layout,
    selection::{self, ChosenEnvironment, EnvStatus},
    shell::{self, ShellDialect},
};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Serialize, JsonSchema)]
pub struct EnvContext {
    /// Empty when nothing is chosen.
    pub text: String,
    /// For the user.
    pub warnings: Vec<String>,
}

pub fn render(scope: &EnvScope) -> EnvContext {
    let status = selection::status(&scope.session);
    let mut lines = Vec::new();
    if scope.config.register_context && !status.selection.is_empty() {
        lines.push("Environments chosen for this session:".to_owned());
        lines
            .extend(status.selection.iter().map(|(&slot, chosen)| format!("- {}", line(slot, chosen, scope, &status))));
        if status.selection.values().any(|chosen| chosen.environment.entry.is_wsl()) {
            lines.push(r"Inside WSL, write a Windows path such as C:\data as /mnt/c/data.".into());
        }
    }
    let lost = status.selection.iter().filter(|(_, chosen)| chosen.missing);
    let lost = lost.map(|(&slot, chosen)| format!("{} Choose another with /env.", chosen.loss(slot)));
    EnvContext { text: lines.join("\n"), warnings: lost.chain(status.warnings.iter().cloned()).collect() }
}

fn line(slot: Slot, chosen: &ChosenEnvironment, scope: &EnvScope, status: &EnvStatus) -> String {
    if chosen.missing {
        return format!("{} Tell the user; do not use another in its place unless they agree.", chosen.loss(slot));
    }
    let entry = &chosen.environment.entry;
    let folders = layout::program_folders(entry.root());
    let is_on_path = scope.config.prepend_path && !entry.is_wsl();
    let command = |slot| {
        let command = entry.invocation(slot).unwrap_or_default();
        OneLine(&if entry.is_wsl() { command } else { ShellDialect::NATIVE.program(&command) }).to_string()
    };
    let (title, label, variable) = (slot.title(), chosen.environment.label(slot), slot.variable());
    let mut line = format!("{title}: {label}. ");
    line += &match (slot, &entry.distro) {
        (Slot::Cli, Some(distro)) => {
            let start = format!("wsl.exe -d {distro} -- {}/bin/TOOL", entry.prefix);
            format!("Run its command-line tools as {} (see {variable}).", OneLine(&start))
        }
        (Slot::Cli, None) => {
            let list: Vec<_> = folders.iter().map(|folder| ShellDialect::NATIVE.quote(&spelled(folder))).collect();
            let how = if is_on_path && folders.iter().all(|folder| shell::fits_on_path(folder)) {
                "Shell calls have its tools on PATH, from"
            } else {
                "Prefer its command-line tools: put first on PATH, or run them from,"
            };
            format!("{how} {} (its prefix is in {variable}).", OneLine(&list.join(" and ")))
        }
        _ => format!("Use it for all {title} work: {} (also in {variable}).", command(slot)),
    };
    match slot {
        Slot::Python if is_on_path => line += " In shell calls, plain `python` and `pip` already run it.",
        Slot::R if is_on_path => line += " In shell calls, plain `Rscript` already runs it.",
        _ => {}
    }
    if slot == Slot::Python
        && chosen.environment.manager == Manager::Uv
        && layout::find_program("pip", &folders).is_none()
    {
        line += " It has no pip module: install packages with uv.";
    }
    let is_the_r_slot = status.selection.get(&Slot::R).is_some_and(|r| r.environment.entry.prefix == entry.prefix);
    if slot == Slot::Python && entry.rscript.is_some() && !is_the_r_slot && !entry.is_missing(Slot::R) {
        line += &format!(" It has an Rscript of its own: {}", command(Slot::R));
    }
    line
}
