use super::{
    Exit, folder, print, read_stdin,
    terminal::{self, show},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{boundary::Boundary, disk::LiveDisk, locate::Locator},
    layout::{FAINT, GOOD, PLAIN, WARNING},
    message,
    message::Message,
    other_agents::{self, AGENTS, Agent, install},
};
use clap::builder::PossibleValuesParser;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(arg_required_else_help = true)]
pub struct Args {
    #[command(subcommand)]
    action: Option<HookAction>,
    /// Judge one call of this agent, given on stdin as its hooks get it
    #[arg(value_parser = agent_names())]
    agent: Option<String>,
    /// A folder of the project [default: the current one, or that of the agent's session]
    #[arg(long, value_name = "DIR", global = true)]
    cwd: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum HookAction {
    /// Add the hook to the project's files for these agents
    Install(Chosen),
    /// Take it out again
    Remove(Chosen),
}

#[derive(clap::Args)]
struct Chosen {
    /// [default: all]
    #[arg(value_name = "AGENT", value_parser = agent_names())]
    agents: Vec<String>,
}

fn agent_names() -> PossibleValuesParser {
    PossibleValuesParser::new(AGENTS.map(|agent| agent.name))
}

pub fn run(Args { action, agent, cwd }: Args) -> Result<Exit> {
    let cwd = cwd.as_deref().map(folder).transpose()?;
    match (action, agent.as_deref().and_then(Agent::named)) {
        (None, Some(agent)) => {
            other_agents::answer(agent, read_stdin("the hook's input"), cwd.as_deref()).iter().for_each(print);
            Ok(Exit::Done)
        }
        (Some(action), None) => edit_files(&cwd.map_or_else(|| folder(".".as_ref()), Ok)?, action),
        _ => Err(Failure::new(ErrorCode::Usage, "give either an agent, or `install` or `remove` and then the agents")),
    }
}

/// A file that cannot be edited does not hold up the others.
fn edit_files(cwd: &Path, action: HookAction) -> Result<Exit> {
    let disk = LiveDisk::default();
    let locator = Locator::new(&disk);
    let boundary = Boundary::of_this_user(&locator, Some(cwd), &[]);
    let root = boundary.project.as_deref().ok_or_else(|| {
        let cwd = cwd.display();
        Failure::new(ErrorCode::NoProject, message!("{cwd} is not in a project", "{cwd} 不在任何项目中"))
    })?;
    let (HookAction::Install(Chosen { agents }) | HookAction::Remove(Chosen { agents })) = &action;
    let installs = matches!(action, HookAction::Install(_));
    let (mut page, mut failures, mut is_any_done) = (terminal::layout().page(), Vec::new(), false);
    for agent in AGENTS.into_iter().filter(|agent| agents.is_empty() || agents.iter().any(|name| name == agent.name)) {
        let (Agent { title, file, .. }, path) = (agent, root.join(agent.file));
        let edit = if installs { install::install } else { install::remove };
        let outcome = boundary.admit_path(&path).map_err(|breach| breach.at(&path)).and_then(|()| edit(agent, root));
        match (installs, outcome) {
            (true, Ok(true)) => page.line(GOOD, message!("{title}: added to {file}", "{title}：已添加到 {file}")),
            (true, Ok(false)) => page.line(GOOD, message!("{title}: already in {file}", "{title}：已在 {file} 中")),
            (false, Ok(true)) => page.line(GOOD, message!("{title}: removed from {file}", "{title}：已从 {file} 移除")),
            (false, Ok(false)) => page.line(FAINT, message!("{title}: not installed", "{title}：未安装")),
            (_, Err(failure)) => {
                failures.push(failure.message);
                continue;
            }
        }
        is_any_done = true;
        if installs {
            page.indented(2, PLAIN, (agent.next_step)());
            install::obstacles(agent, root, &locator).into_iter().for_each(|text| page.indented(2, WARNING, text));
        }
    }
    if installs && is_any_done {
        page.gap();
        page.line(PLAIN, message!(
            "Commit these files. Each colleague takes the steps above, and needs dsh-sidecar on PATH or in node_modules/.bin.",
            "请提交这些文件。每位同事都要完成上述步骤，并在 PATH 或 node_modules/.bin 中装有 dsh-sidecar。"
        ));
        if !install::finds_program(root) {
            page.line(
                WARNING,
                message!(
                    "It is in neither place here, so for now the agents only warn.",
                    "本机的这两处都没有它，因此各代理目前只会给出警告。"
                ),
            );
        }
    }
    if is_any_done {
        show(page.finish());
    }
    if failures.is_empty() { Ok(Exit::Done) } else { Err(Failure::new(ErrorCode::Config, Message::lines(&failures))) }
}
