use super::{Exit, terminal};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::paths,
    replay::Recorder,
    rpc::{self, Dispatcher},
};
use std::{env, io, path::PathBuf};

const RECORD_VARIABLE: &str = "DSH_SIDECAR_RECORD";

#[derive(clap::Args)]
pub struct Args {
    /// Add the injector's calls to this recording, which then holds prompts and file text [env: DSH_SIDECAR_RECORD]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    // A stopped process never sees its input end, and a dsh that is killed cannot wake it.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::CONT));
    let from_environment = || {
        let typed = env::var(RECORD_VARIABLE).ok().filter(|typed| !paths::unquote(typed).is_empty())?;
        Some(Recorder::open(&paths::typed(&typed, paths::home().as_deref())))
    };
    let (recorder, warning) =
        match args.record.as_deref().map(Recorder::open).transpose()?.map(Ok).or_else(from_environment) {
            // The variable reaches us through dsh, whose sessions still need their files.
            Some(Err(failure)) => {
                (None, Some(format!("Nothing is recorded: {failure}. Correct or unset {RECORD_VARIABLE}.")))
            }
            recorder => (recorder.and_then(Result::ok), None),
        };
    if let Some(warning) = warning.as_ref().filter(|_| io::IsTerminal::is_terminal(&io::stdin())) {
        terminal::complain(warning);
    }
    rpc::serve(Dispatcher::new(rpc::table_with(recorder, warning)), io::stdin(), io::stdout())
        .map_err(|error| Failure::new(ErrorCode::Io, format!("cannot serve: {error}")))?;
    Ok(Exit::Done)
}
