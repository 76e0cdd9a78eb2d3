use super::{Exit, folder, optional_profile_config, print, show_progress, terminal};
use crate::{
    failure::Result,
    process::Cancel,
    stats::{self, StatsReadParams},
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of the project
    #[arg(long, value_name = "DIR", default_value = ".")]
    cwd: PathBuf,
    /// The dsh profile whose settings say which rules could have fired [default: web, if there is one]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    detail: terminal::Detail,
}

pub fn run(args: Args) -> Result<Exit> {
    let params = StatsReadParams { cwd: folder(&args.cwd)?, config: optional_profile_config(args.profile.as_deref())? };
    let stats =
        stats::read_with_progress(&params, &Cancel::new(), |done, all| show_progress("Read", "logs", done, all));
    if args.json {
        print(format_args!("{:#}", serde_json::json!(stats)));
    } else {
        terminal::show(stats.report(args.detail.layout()));
    }
    Ok(Exit::Done)
}
