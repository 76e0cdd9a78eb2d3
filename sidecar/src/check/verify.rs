//! `check --verify`: runs the rules' `verify` commands. The flag is the user's trust.

use super::{
    breach,
    finding::{Code, Finding, Findings},
};
use crate::{
    files::text,
    gate,
    guard::{
        Guard,
        verification::{self, VerifyOutcome, VerifyRun},
    },
    hooks::shell::{self, Shell},
    process::{self, Cancel, Ending, Limits},
};
use std::{collections::HashSet, path::PathBuf, process::Command, time::Duration};

const MAX_OUTPUT_BYTES: usize = 16 << 20;

/// Runs the command of each guard that has a file among `paths`. Returns how many commands ran.
pub fn check(guards: &[&Guard], paths: &[PathBuf], findings: &mut Findings) -> usize {
    let mut started = HashSet::new();
    for guard in guards {
        let own = Vec::from_iter(paths.iter().filter(|path| guard.covers(path)));
        let Some(written) = guard.verification().filter(|_| !own.is_empty()) else { continue };
        let runs = verification::runs(guard, written, own.into_iter().filter(|path| path.symlink_metadata().is_ok()));
        // A rule that the change edits is there twice.
        let runs = runs.into_iter().filter(|run| started.insert((guard.rule(), run.command.clone())));
        let Some(failed) = runs.map(execute).find(|outcome| !outcome.has_passed()) else { continue };

        let line = guard.header.clauses.iter().find(|clause| clause.text == written).map_or(1, |clause| clause.line);
        let (message, remedy) = (gate::verify_notice(&findings.root, &failed), "mend what the command reports");
        let finding =
            findings.finding(breach::severity_of(guard), Code::FailedVerify, (guard.rule(), line), message, remedy);
        findings.add(Finding { rule: Some(findings.relative(guard.rule())), ..finding.about(guard) });
    }
    started.len()
}

/// In the shell that dsh has on this system, for which the command is written.
fn execute(VerifyRun { rule, written, command, cwd, timeout_ms }: VerifyRun) -> VerifyOutcome {
    let words = shell::words(&command, if cfg!(windows) { Shell::PowerShell } else { Shell::Bash });
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).current_dir(&cwd);
    let limits = Limits { timeout: Duration::from_millis(timeout_ms), max_output_bytes: MAX_OUTPUT_BYTES };
    let outcome = VerifyOutcome { rule, written, cwd, ..VerifyOutcome::default() };
    match process::run_watched(command, &[], limits, &Cancel::new()) {
        Ok(ran) => VerifyOutcome {
            exit_code: ran.code(),
            timed_out: ran.ending == Ending::TimedOut,
            stdout: text::without_terminal_codes(&ran.stdout.text()).into_owned(),
            stderr: text::without_terminal_codes(&ran.stderr.text()).into_owned(),
            ..outcome
        },
        Err(error) => VerifyOutcome { error: Some(error.to_string()), ..outcome },
    }
}
