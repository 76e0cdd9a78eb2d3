use super::{Exit, print, show_progress, terminal};
use crate::{
    check::backtest::{self, Options},
    failure::Result,
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A rule's name, or a rule file anywhere [default: every rule with a guard]
    #[arg(value_name = "NAME | FILE")]
    rule: Option<String>,
    /// How many commits to judge, along first parents
    #[arg(long, value_name = "N", default_value_t = 200)]
    commits: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    detail: terminal::Detail,
}

pub fn run(cwd: PathBuf, args: Args) -> Result<Exit> {
    let options = Options { cwd, subject: args.rule, commits: args.commits as usize };
    let backtest = backtest::run(&options, &|things, done, all| show_progress("Read", things, done, all))?;
    if args.json {
        print(format_args!("{:#}", serde_json::json!(backtest)));
    } else {
        terminal::show(backtest.report(args.detail.layout()));
    }
    Ok(Exit::Done)
}
