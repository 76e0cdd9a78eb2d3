//! The hook by which other agents put their calls to our gate. dsh has that gate built in, and so passes the hook over.

use crate::{
    message,
    project::Obstacle,
    shell::{self, ShellSyntax},
};

pub const PROGRAM: &str = "dsh-sidecar";
/// What the command of `hook install` says where it finds no program. Committed files are recognised by this text.
pub const NO_PROGRAM_WARNING: &str =
    "dsh-sidecar is missing or too old, so the guards of this project are not checked.";

/// Whether a hook's command is that of `hook install`, or does nothing but run `dsh-sidecar hook AGENT`.
pub fn is_gate_hook(command: &str) -> bool {
    let is_plain_call = || {
        let script = shell::parse(command, ShellSyntax::Posix, None, None);
        let Some(last) = script.commands.last() else { return false };
        script.with_wrapped(0).count() == script.commands.len()
            && last.program() == Some(PROGRAM)
            && last.words.get(1).is_some_and(|word| word == "hook")
    };
    command.contains(NO_PROGRAM_WARNING) || (command.contains(PROGRAM) && is_plain_call())
}

pub(super) fn obstacle() -> Obstacle {
    Obstacle::Excluded(message!(
        "it is for other agents; dsh checks the guards itself",
        "它供其他代理使用；dsh 会自行检查守卫"
    ))
}
