use super::{Exit, folder, optional_profile_config, print, terminal};
use crate::{
    failure::Result,
    files::paths,
    setup::{self, Choice, ProjectChooseParams, ProjectListParams},
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<ProjectAction>,
    /// A folder of the project
    #[arg(long, value_name = "DIR", default_value = ".", global = true)]
    cwd: PathBuf,
    /// The dsh profile whose settings can load or exclude rules [default: web, if there is one]
    #[arg(long, value_name = "NAME", global = true)]
    profile: Option<String>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    detail: terminal::Detail,
}

#[derive(clap::Subcommand)]
enum ProjectAction {
    /// Load the rules, instructions, commands, skills, agents, permissions and settings
    Use {
        /// Your own ~/.claude, ~/.cursor and ~/.dsh/rules, in every project
        #[arg(long)]
        personal: bool,
    },
    /// Also run the hooks, MCP servers, shell inserts, verify commands and `env` that the list shows
    Trust {
        /// Trust this item alone: its name, its path, or its id as the list shows it; may be repeated
        #[arg(long, value_name = "ITEM")]
        only: Vec<String>,
    },
    /// Undo use and trust
    Forget {
        /// Undo `use --personal` instead
        #[arg(long)]
        personal: bool,
    },
    /// Load a Claude Code plugin folder in every project, and trust what it runs today
    AddPlugin {
        #[arg(value_name = "DIR")]
        folder: String,
    },
    /// Undo add-plugin
    RemovePlugin {
        #[arg(value_name = "DIR")]
        folder: String,
    },
}

pub fn run(args: Args) -> Result<Exit> {
    let config = optional_profile_config(args.profile.as_deref())?;
    let place = ProjectListParams { cwd: Some(folder(&args.cwd)?), config, rows_off: Vec::new() };
    let choice = args.action.map(choice_of);
    let list = match choice.clone() {
        Some(choice) => setup::choose(ProjectChooseParams { place, choice })?,
        None => setup::list(place)?,
    };
    let exit = if list.problem.is_some() { Exit::Failed } else { Exit::Done };
    if args.json {
        print(format_args!("{:#}", serde_json::json!(list.without_review_aids())));
    } else {
        terminal::show(list.report(args.detail.layout(), setup::ReportChannel::Terminal, choice.as_ref()));
    }
    Ok(exit)
}

fn choice_of(action: ProjectAction) -> Choice {
    // A path on a command line is relative to the terminal's folder, whatever --cwd says.
    let absolute = |typed: String| {
        let path = paths::typed(&typed, paths::home().as_deref());
        std::path::absolute(&path).unwrap_or(path).to_string_lossy().into_owned()
    };
    match action {
        ProjectAction::Use { personal: false } => Choice::Use,
        ProjectAction::Use { personal: true } => Choice::UsePersonal,
        ProjectAction::Trust { only } => Choice::Trust { seen: None, only },
        ProjectAction::Forget { personal: false } => Choice::Forget,
        ProjectAction::Forget { personal: true } => Choice::ForgetPersonal,
        ProjectAction::AddPlugin { folder } => Choice::AddPlugin { folder: absolute(folder), seen: None },
        ProjectAction::RemovePlugin { folder } => Choice::RemovePlugin { folder: absolute(folder) },
    }
}
