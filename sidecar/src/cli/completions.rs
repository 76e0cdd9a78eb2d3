use super::{Cli, Exit, print};
use crate::failure::Result;
use clap::CommandFactory;

const STAND_IN: &str = "dshsidecar";

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut script = Vec::new();
    // With a hyphen in the program's name, clap_complete's script for bash completes nothing after a subcommand.
    clap_complete::generate(args.shell, &mut Cli::command().name(STAND_IN), STAND_IN, &mut script);
    print(String::from_utf8_lossy(&script).replace(STAND_IN, "dsh-sidecar").trim_end());
    Ok(Exit::Done)
}
