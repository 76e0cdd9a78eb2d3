use super::{Exit, folder, print};
use crate::{
    check::{self, Compare, Options, ReportFormat},
    failure::{Failure, Result},
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of the project
    #[arg(long, value_name = "DIR", default_value = ".")]
    cwd: PathBuf,
    /// Also hold what is staged to the guards
    #[arg(long, conflicts_with = "since")]
    staged: bool,
    /// Also hold every change since the merge base with REF to the guards, committed or not
    #[arg(long, value_name = "REF")]
    since: Option<String>,
    /// Also hold every file to the guards, old violations included
    #[arg(long, conflicts_with = "files")]
    all: bool,
    /// Also hold these files and folders to the guards, old violations included. They start from --cwd
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Fail when more tokens than this are always on
    #[arg(long, value_name = "N")]
    max_tokens: Option<u64>,
    #[arg(long, value_enum, default_value = "text")]
    format: ReportFormat,
}

pub fn run(args: Args) -> Result<Exit> {
    let compare = if args.staged { Some(Compare::Staged) } else { args.since.map(Compare::Since) };
    let cwd = folder(&args.cwd)?;
    let real = |file: &PathBuf| dunce::canonicalize(cwd.join(file)).map_err(Failure::io("check", file));
    let whole = if args.all { None } else { Some(args.files.iter().map(real).collect::<Result<_>>()?) };
    let options = Options { cwd, compare, whole, strict: args.strict, max_tokens: args.max_tokens };
    let report = check::run(&options)?;
    print(report.render(args.format));
    Ok(if report.passed { Exit::Done } else { Exit::Failed })
}
