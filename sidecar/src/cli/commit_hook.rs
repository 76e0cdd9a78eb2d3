use super::Exit;
use crate::{
    commit::execute::{self, GitHookEvent},
    failure::Result,
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    plan_folder: PathBuf,
    event: GitHookEvent,
}

pub fn run(args: Args) -> Result<Exit> {
    execute::on_hook_event(&args.plan_folder, args.event)?;
    Ok(Exit::Done)
}
