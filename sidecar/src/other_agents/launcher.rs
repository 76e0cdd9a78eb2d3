//! The command that `hook install` writes. It is committed, so it must work on every colleague's machine.
//!
//! It tries PATH, then the project's `node_modules`, and else warns and succeeds: Gemini and Copilot would refuse every
//! call after a command that is not found. `dsh-sidecar hook` exits with 0 for any call, so a failure means that it
//! is missing, or too old to have that subcommand.

use super::{Agent, reply::Verdict};
use crate::hooks::gate_hook::{NO_PROGRAM_WARNING, PROGRAM};

pub const LOCAL_FOLDER: &str = "node_modules/.bin";

pub struct Launcher<'a> {
    pub agent: &'a Agent,
    /// Empty, or a comment for the end of the command.
    pub comment: &'a str,
}

impl Launcher<'_> {
    pub fn in_sh(&self) -> String {
        format!("{} || {}{}", self.sh_attempts().join(" || "), self.warning(), self.comment)
    }

    pub fn in_powershell(&self) -> String {
        format!("{}; {}; exit 0", self.powershell_attempts(), self.warning())
    }

    /// For an agent that has one command for all systems. To PowerShell, `<# … #>` is a comment. To sh, so is the text
    /// in backticks, and all from `#>` to the end of the line.
    pub fn in_either_shell(&self) -> String {
        let (sh, powershell) = (self.sh_attempts().join(" || "), self.powershell_attempts());
        let (warning, comment) = (self.warning(), self.comment);
        format!("echo `# <#` >/dev/null; {sh} && exit #> >$null; {powershell}\n{warning}; exit 0{comment}")
    }

    fn sh_attempts(&self) -> [String; 2] {
        let local = format!("\"{}{LOCAL_FOLDER}/{PROGRAM}\"", self.agent.to_root[0]);
        [PROGRAM, &local].map(|program| format!("{program} hook {} 2>/dev/null", self.agent.name))
    }

    fn powershell_attempts(&self) -> String {
        let (root, name) = (self.agent.to_root[1], self.agent.name);
        let attempt = format!("try {{ & $p hook {name}; if ($?) {{ exit }} }} catch {{}}");
        format!("foreach ($p in '{PROGRAM}', \"{root}{LOCAL_FOLDER}/{PROGRAM}\") {{ {attempt} }}")
    }

    fn warning(&self) -> String {
        let lines = Verdict::notice(self.agent, NO_PROGRAM_WARNING).for_agent(self.agent);
        Vec::from_iter(lines.iter().map(|line| format!("echo '{line}'"))).join(" && ")
    }
}
