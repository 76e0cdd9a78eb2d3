use super::{Exit, folder, print, terminal};
use crate::{
    check::{self, Compare, Options, ReportFormat},
    failure::{Failure, Result},
    syntax,
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of the project
    #[arg(long, value_name = "DIR", default_value = ".")]
    cwd: PathBuf,
    /// Report what the staged change brings: broken guards, and new faults in the setup
    #[arg(long, conflicts_with = "since")]
    staged: bool,
    /// The same for every change since the merge base with REF, committed or not
    #[arg(long, value_name = "REF")]
    since: Option<String>,
    /// Also hold every file to the guards, old violations included
    #[arg(long, conflicts_with = "files")]
    all: bool,
    /// Also hold these files and folders to the guards, old violations included. They start from --cwd
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also run the `verify` commands of the rules whose files are checked. They run with all your rights
    #[arg(long)]
    verify: bool,
    /// Waive the rule whose file has this name, for this run. Can be repeated
    #[arg(long, value_name = "NAME")]
    allow: Vec<String>,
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
    let (strict, max_tokens, verify, allowed) = (args.strict, args.max_tokens, args.verify, args.allow);
    syntax::keep_no_trees();
    let report = check::run(Options { cwd, compare, whole, strict, max_tokens, verify, allowed })?;
    let printed = report.render(args.format, terminal::layout());
    if args.format == ReportFormat::Text {
        terminal::show(printed);
    } else {
        print(printed);
    }
    Ok(if report.passed { Exit::Done } else { Exit::Failed })
}
