use super::{DEFAULT_PROFILE, Exit, folder, print, terminal};
use crate::{
    dsh::{profiles, workspaces},
    failure::Result,
    files::{disk::LiveDisk, paths::UserFolders},
    inject::{
        Decision, Injector,
        explain::{InjectReport, PathVerdicts},
        situation::{ObservedCall, Situation},
    },
    rules::{SessionFacts, config_file::Settings},
};
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A cordis.patch.yml, or the bare config as YAML or JSON
    #[arg(long, value_name = "FILE", conflicts_with = "profile")]
    config: Option<PathBuf>,
    /// The dsh profile whose settings to use [default: web, or without one the project's rule folders]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// The folder that the session starts in
    #[arg(long, value_name = "DIR", default_value = ".")]
    cwd: PathBuf,
    /// The user's first prompt
    #[arg(long, value_name = "TEXT")]
    prompt: Option<String>,
    /// A file that the model has read, with each glob's verdict on it; may be repeated
    #[arg(long, value_name = "PATH")]
    touch: Vec<String>,
    /// The workspace's id [default with a profile: the one that dsh has for the folder]
    #[arg(long, value_name = "ID")]
    workspace: Option<String>,
    /// The session's preset
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// The session's model
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The session is a subagent's
    #[arg(long)]
    subagent: bool,
    /// A persona owns the system prompt, as in the minimal preset
    #[arg(long)]
    prompt_owned: bool,
    /// Also print the exact texts
    #[arg(long)]
    text: bool,
    /// Print JSON, which holds the texts too
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    detail: terminal::Detail,
    /// Exit with 1 when a file is missing, too large or not understood
    #[arg(long)]
    check: bool,
}

#[derive(Serialize)]
struct JsonOutput<'a> {
    #[serde(flatten)]
    report: &'a InjectReport,
    touched: &'a [PathVerdicts],
}

fn settings(args: &Args, places: &UserFolders) -> Result<Settings> {
    if let Some(file) = &args.config {
        return Settings::from_file(file);
    }
    if args.profile.is_some() || profiles::folder(&places.dsh_home, DEFAULT_PROFILE).is_dir() {
        return Settings::from_profile(&places.dsh_home, args.profile.as_deref().unwrap_or(DEFAULT_PROFILE));
    }
    let mut settings = Settings::default();
    settings.config.project_rules = true;
    settings
        .warnings
        .push(format!("dsh has no profile {DEFAULT_PROFILE} here, so this is what projectRules would load"));
    Ok(settings)
}

pub fn run(args: Args) -> Result<Exit> {
    let places = UserFolders::of_this_user();
    let settings = settings(&args, &places)?;
    let cwd = folder(&args.cwd)?;
    let has_workspaces = args.config.is_none() && args.profile.as_deref() != Some("headless");
    let session = SessionFacts {
        workspace_id: args.workspace.or_else(|| workspaces::id_of(&places.dsh_home, &cwd).filter(|_| has_workspaces)),
        cwd: Some(cwd.clone()),
        preset: args.preset,
        model: args.model,
        subagent: args.subagent,
        sections: args.prompt_owned.then(Vec::new),
        instruction_names: args.prompt_owned.then(Vec::new),
        ..SessionFacts::default()
    };
    let situation = Situation {
        config: settings.config.into(),
        session,
        turn: 1,
        starts_turn: true,
        prompts: args.prompt.into_iter().collect(),
        calls: args.touch.iter().map(|path| ObservedCall::read(path)).collect(),
        ..Situation::default()
    };

    let explain = |decision: &Decision| (decision.explain(), decision.glob_verdicts());
    let (mut report, mut touched) = Injector::new(places).decide(&LiveDisk::default(), &situation, explain)?;
    report.warnings.splice(..0, settings.warnings.into_iter().map(Into::into));
    if args.touch.is_empty() {
        touched.clear();
    }
    if args.json {
        print(format_args!("{:#}", serde_json::json!(JsonOutput { report: &report, touched: &touched })));
    } else {
        let mut page = args.detail.layout().page();
        report.write(&mut page, Some(&cwd));
        touched.iter().for_each(|verdicts| verdicts.write(&mut page, Some(&cwd)));
        if args.text {
            report.write_texts(&mut page);
        }
        terminal::show(page.finish());
    }
    Ok(if args.check && report.files.iter().any(|file| file.is_fault) { Exit::Failed } else { Exit::Done })
}
