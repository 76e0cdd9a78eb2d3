use super::{Exit, print, show_progress, terminal};
use crate::{
    failure::Result,
    rulebook::{self, RulePlace},
};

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

pub fn run(place: &RulePlace, args: Args) -> Result<Exit> {
    let progress = |things: &str, done, all| show_progress("Read", things, done, all);
    let backtest = rulebook::backtest_named(place, args.rule.as_deref(), args.commits as usize, &progress)?;
    if args.json {
        print(format_args!("{:#}", serde_json::json!(backtest)));
    } else {
        terminal::show(backtest.report(args.detail.layout()));
    }
    Ok(Exit::Done)
}
