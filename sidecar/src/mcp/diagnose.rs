//! `mcp/diagnose`: runs a local server's command once, to see why it ends.

use super::endpoint::{McpEndpoint, Values};
use crate::{
    failure::Result,
    process::{self, Cancel, Ending, Limits},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const LIMITS: Limits = Limits { timeout: Duration::from_secs(10), max_output_bytes: 64 << 10 };
const LAST_LINES: usize = 20;

#[derive(Deserialize, JsonSchema)]
pub struct McpDiagnoseParams {
    endpoint: McpEndpoint,
    /// The variables that dsh lets a server inherit.
    inherited: Values,
}

#[derive(Serialize, JsonSchema)]
pub struct McpDiagnosis {
    /// It can hold secret values. Absent when the run explains nothing.
    reason: Option<String>,
}

/// Runs the command once more, with no input, and reports how it ends.
pub fn diagnose(McpDiagnoseParams { endpoint, inherited }: McpDiagnoseParams, cancel: &Cancel) -> Result<McpDiagnosis> {
    let McpEndpoint::Stdio { command, args, env, cwd } = endpoint else { return Ok(McpDiagnosis { reason: None }) };
    let mut command = process::program::command(command, cwd.as_ref(), inherited.iter().chain(&env));
    command.args(args).env_clear().envs(inherited).envs(env);
    if !cwd.is_empty() {
        command.current_dir(cwd);
    }
    let reason = process::run(command, b"", LIMITS, cancel).ok().and_then(|outcome| {
        let Ending::Exited(status) = outcome.ending else { return None };
        let output = if outcome.stderr.bytes.is_empty() { outcome.stdout } else { outcome.stderr };
        let printed = output.text();
        let mut lines: Vec<_> = printed.lines().filter(|line| !line.trim().is_empty()).collect();
        // A secret that was cut in two would no longer be recognised.
        lines.truncate(lines.len().saturating_sub(usize::from(output.truncated)));
        let last = lines[lines.len().saturating_sub(LAST_LINES)..].join("\n");
        Some(format!("the command ended ({status})\n{last}").trim_end().to_owned())
    });
    Ok(McpDiagnosis { reason })
}
