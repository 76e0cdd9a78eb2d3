use super::{Exit, folder, print, show_progress, terminal};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::paths,
    layout::Layout,
    message::Message,
    replay::{self, Input, InputKind, Simulator},
    rules::config_file::Settings,
};
use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

#[derive(clap::Args)]
pub struct Args {
    /// Recordings, dsh's session logs, or folders of logs
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Show what this configuration would have sent; repeat it to compare
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Show what this dsh profile's settings would have sent
    #[arg(long, value_name = "NAME")]
    profile: Vec<String>,
    /// The folder that stands in for the one each log was made in
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// Also print the exact texts
    #[arg(long)]
    text: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    detail: terminal::Detail,
}

pub fn run(args: Args) -> Result<Exit> {
    let from_files = args.config.iter().map(|file| (file.display().to_string(), Settings::from_file(file)));
    let from_profiles =
        args.profile.iter().map(|name| (name.clone(), Settings::from_profile(&paths::dsh_home(), name)));
    let (mut configs, mut warnings) = (Vec::new(), Vec::new());
    for (name, settings) in from_files.chain(from_profiles) {
        let settings = settings?;
        warnings.extend(
            settings
                .warnings
                .iter()
                .cloned()
                .chain(settings.config.warnings().iter().map(ToString::to_string))
                .map(|text| format!("{name}: {text}").into()),
        );
        configs.push((name, settings.config));
    }
    let inputs = replay::gather(&args.files, &mut warnings)?;
    if configs.is_empty() {
        return check(&inputs, warnings, &args);
    }

    let mut simulator = Simulator::new(configs, args.cwd.as_deref().map(folder).transpose()?, args.text, warnings);
    for (index, input) in inputs.iter().enumerate() {
        simulator.add(input)?;
        show_progress("Replayed", "logs", index + 1, inputs.len());
    }
    let comparison = simulator.finish();
    if args.json {
        let mut out = BufWriter::new(io::stdout().lock());
        // A reader such as `head` may have left.
        let _ = comparison.write_json(&mut out);
        let _ = writeln!(out);
    } else {
        let layout = args.detail.layout();
        // The texts stand in the timelines.
        terminal::show(comparison.report(Layout { is_verbose: layout.is_verbose || args.text, ..layout }));
    }
    Ok(Exit::Done)
}

fn check(inputs: &[Input], warnings: Vec<Message>, args: &Args) -> Result<Exit> {
    if let Some(log) = inputs.iter().find(|input| input.kind == InputKind::SessionLog) {
        let message = format!("{} is a dsh session log: name settings with --config or --profile", log.path.display());
        return Err(Failure::new(ErrorCode::Replay, message));
    }
    let rerun = replay::rerun(inputs, warnings)?;
    if args.json {
        print(serde_json::json!(rerun))
    } else {
        terminal::show(rerun.report(args.detail.layout()))
    }
    Ok(if rerun.differences.is_empty() { Exit::Done } else { Exit::Failed })
}
