use super::{Exit, folder, print};
use crate::{failure::Result, files::paths::UserFolders, inject::doctor::Diagnosis};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The dsh profile to check [default: every one that has the plugin]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Relative paths are tried in this folder, and in each of dsh's workspaces
    #[arg(long, value_name = "DIR", default_value = ".")]
    cwd: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let diagnosis = Diagnosis::make(UserFolders::of_this_user(), args.profile.as_deref(), &folder(&args.cwd)?)?;
    if args.json {
        print(format_args!("{:#}", serde_json::json!(diagnosis)))
    } else {
        print(&diagnosis)
    }
    Ok(if diagnosis.faults() == 0 { Exit::Done } else { Exit::Failed })
}
