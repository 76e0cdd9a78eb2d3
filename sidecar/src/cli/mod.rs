//! The command line, one file a subcommand.

mod backtest;
mod call;
mod check;
mod commit_hook;
mod completions;
mod doctor;
mod explain;
mod hook;
mod mcp_run;
mod project;
mod replay;
mod rule;
mod serve;
mod stats;
mod terminal;

use crate::{
    dsh::profiles,
    failure::{ErrorCode, Failure, Result},
    files::{paths, text},
    rpc,
    rules::{config::InjectConfig, config_file::Settings},
};
use anstream::{AutoStream, ColorChoice};
use clap::{Parser, Subcommand};
use std::{
    io::{IsTerminal, Read, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

const DEFAULT_PROFILE: &str = "web";

/// Decides what dsh-prompt-file-injector puts in front of the model, and says why.
#[derive(Parser)]
#[command(name = "dsh-sidecar", version)]
struct Cli {
    #[command(subcommand)]
    command: CliCommand,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Serve JSON-RPC 2.0 on stdio, one message a line
    Serve(serve::Args),
    /// Internal: the commit agent's hook scripts call this from inside `git commit`
    #[command(hide = true)]
    CommitHook(commit_hook::Args),
    /// Show what the first step of a new session would get, and why
    Explain(explain::Args),
    /// List a project's agent setup, or choose what of it loads and runs
    Project(project::Args),
    /// Lint a project's agent setup, test its guards' examples, and hold a diff to the guards
    Check(check::Args),
    /// List the rules, add a ready-made one, or try the guards on a call or on the past
    Rule(rule::Args),
    /// Hold Claude Code, Codex, Gemini CLI and Copilot CLI to the guards
    Hook(hook::Args),
    /// Show what each rule really cost and did, from dsh's session logs
    Stats(stats::Args),
    /// Send one request and print its answer
    Call(call::Args),
    /// Run a recording again, or show what a configuration would have sent in dsh's own session logs
    Replay(replay::Args),
    /// Check an installation and the project, and print the remedy for each fault
    Doctor(doctor::Args),
    /// Print a script that completes these commands in a shell
    Completions(completions::Args),
    /// Run a local MCP server on behalf of the plugin
    #[command(hide = true)]
    McpRun(mcp_run::Args),
}

/// How a subcommand that could use its input ended. Unusable input is an `Err`, and exit code 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Exit {
    Done = 0,
    /// A difference, or a failed check.
    Failed = 1,
}

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // clap wraps its help, but not its errors.
        Err(error) if error.use_stderr() => {
            terminal::show_on_stderr(error.render().ansi().to_string().trim_end());
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    let filter = EnvFilter::builder().with_default_directive(LevelFilter::WARN.into()).with_env_var("DSH_SIDECAR_LOG");
    tracing_subscriber::fmt()
        .with_env_filter(filter.from_env_lossy())
        .with_writer(std::io::stderr)
        .with_ansi(AutoStream::choice(&std::io::stderr()) != ColorChoice::Never)
        .init();
    match run(cli.command) {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(failure) => {
            terminal::complain(failure);
            ExitCode::from(2)
        }
    }
}

fn run(command: CliCommand) -> Result<Exit> {
    match command {
        CliCommand::Serve(args) => serve::run(args),
        CliCommand::CommitHook(args) => commit_hook::run(args),
        CliCommand::Explain(args) => explain::run(args),
        CliCommand::Project(args) => project::run(args),
        CliCommand::Check(args) => check::run(args),
        CliCommand::Rule(args) => rule::run(args),
        CliCommand::Hook(args) => hook::run(args),
        CliCommand::Stats(args) => stats::run(args),
        CliCommand::Call(args) => call::run(args),
        CliCommand::Replay(args) => replay::run(args),
        CliCommand::Doctor(args) => doctor::run(args),
        CliCommand::Completions(args) => completions::run(args),
        CliCommand::McpRun(args) => mcp_run::run(args),
    }
}

/// `println!` without its panic when a reader such as `head` has left.
fn print(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout().lock(), "{text}");
}

/// `name` is that of the argument for which `-` was given.
fn read_stdin(name: &str) -> Result<String> {
    let mut bytes = Vec::new();
    let limit = rpc::MAX_LINE_BYTES;
    std::io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes).map_err(Failure::io("read", "stdin".as_ref()))?;
    if bytes.len() > limit {
        return Err(Failure::new(ErrorCode::TooLarge, format!("{name} is over the limit of {} MiB", limit >> 20)));
    }
    text::decode(&bytes).map_err(|fault| fault.at("stdin".as_ref()))
}

/// The real path of a `--cwd`.
fn folder(typed: &Path) -> Result<PathBuf> {
    let path = paths::typed(&typed.to_string_lossy(), paths::home().as_deref());
    let real = dunce::canonicalize(&path).map_err(Failure::io("start in", &path))?;
    if real.is_dir() {
        Ok(real)
    } else {
        Err(Failure::new(ErrorCode::Cwd, format!("{} is not a folder", path.display())))
    }
}

/// The settings of the named profile. Without a name, those of the default profile if dsh has it.
fn optional_profile_config(name: Option<&str>) -> Result<InjectConfig> {
    let dsh_home = paths::dsh_home();
    if name.is_none() && !profiles::folder(&dsh_home, DEFAULT_PROFILE).is_dir() {
        return Ok(InjectConfig::default());
    }
    match Settings::from_profile(&dsh_home, name.unwrap_or(DEFAULT_PROFILE)) {
        Ok(settings) => Ok(settings.config),
        Err(failure) if name.is_some() => Err(failure),
        Err(failure) => {
            terminal::complain(format!("going on without the settings of the profile {DEFAULT_PROFILE}: {failure}"));
            Ok(InjectConfig::default())
        }
    }
}

/// "Read 20 of 200 logs", on stderr.
fn show_progress(verb: &str, things: &str, done: usize, all: usize) {
    // Fewer are over before anybody wonders.
    const PROGRESS_FROM: usize = 10;
    if all < PROGRESS_FROM {
        return;
    }
    if std::io::stderr().is_terminal() {
        eprint!("\r{verb} {done} of {all} {things}{}", if done == all { "\n" } else { "" });
    } else if done * 10 / all > (done - 1) * 10 / all {
        eprintln!("{verb} {done} of {all} {things}");
    }
}
