use super::{DEFAULT_PROFILE, Exit, folder, print, terminal};
use crate::{
    failure::Result,
    files::paths::UserFolders,
    inject::doctor::Diagnosis,
    rules::config_file::Settings,
    setup::{self, ProjectListParams},
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The dsh profile to check [default: every one that has the plugin]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// A folder of the project. Relative paths are tried there, and in each of dsh's workspaces
    #[arg(long, value_name = "DIR", default_value = ".")]
    cwd: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    detail: terminal::Detail,
}

pub fn run(args: Args) -> Result<Exit> {
    let (places, cwd) = (UserFolders::of_this_user(), folder(&args.cwd)?);
    // Settings that cannot be read are a finding about their profile.
    let settings = Settings::from_profile(&places.dsh_home, args.profile.as_deref().unwrap_or(DEFAULT_PROFILE));
    let mut diagnosis = Diagnosis::make(places, args.profile.as_deref(), &cwd)?;
    let config = settings.unwrap_or_default().config;
    setup::list(ProjectListParams { cwd: Some(cwd), config, rows_off: Vec::new() })?.diagnose(&mut diagnosis);
    if args.json {
        print(format_args!("{:#}", serde_json::json!(diagnosis)))
    } else {
        terminal::show(diagnosis.report(args.detail.layout()))
    }
    Ok(if diagnosis.faults() == 0 { Exit::Done } else { Exit::Failed })
}
