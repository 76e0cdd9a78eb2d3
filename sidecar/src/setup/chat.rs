//! What a project's settings change in each of its chats, and which of its restrictions do not hold there.

use crate::{
    agents,
    envs::shell::ShellDialect,
    failure::{Failure, Result},
    files::paths,
    hooks,
    layout::printable,
    message,
    message::Message,
    permission::lists,
    project::{
        Item, Kind, Location, Obstacle, Project, Status, Variables, choices,
        settings::{AGENT, DEFAULT_MODE},
    },
    rules::config_file::ROW_ID,
    settings::{self, plan_mode, prompt},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, path::PathBuf};

const MAX_NAMED_ITEMS: usize = 10;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ChatSettingsParams {
    location: Location,
    /// As for `project/list`.
    rows_off: Vec<String>,
    /// The tools that the chats have.
    tools: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChatSettings {
    /// For the system prompt.
    prompt: String,
    subagent_prompt: String,
    /// Shell code that sets the variables of `env`.
    prelude: ShellPreludes,
    /// Of `tools`, those that the model is not shown. The gate refuses a call of one.
    denied_tools: Vec<String>,
    /// Present when a new chat starts in plan mode: what to tell the user of a chat that has no such mode.
    without_plan_mode: Option<Message>,
    /// The agent that a chat runs as.
    agent: Option<String>,
    /// dsh's messages with instruction files must pass `settings/exclude`.
    has_excludes: bool,
    /// To tell once in each chat.
    notice: Option<Message>,
    /// The answer holds until one of these is made, changed or deleted.
    files: BTreeSet<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
struct ShellPreludes {
    bash: String,
    pwsh: String,
}

pub fn chat_settings(ChatSettingsParams { location, rows_off, tools }: ChatSettingsParams) -> Result<ChatSettings> {
    Ok(location.open(|project| {
        let variables = project.variables();
        let denials_hold = !rows_off.iter().any(|row| row == ROW_ID);
        let cwd = project.folders.first().or(location.cwd.as_ref()).filter(|_| denials_hold);
        let mut files = BTreeSet::from([choices::file_in(&project.user.dsh_home)]);
        files.extend([Kind::Settings, Kind::Hooks].into_iter().flat_map(|kind| project.candidate_paths(kind)));
        let styles = project.chosen_files(Kind::Settings).into_iter().filter(|file| prompt::is_style(file.place));
        files.extend(styles.map(|file| file.path));
        ChatSettings {
            prompt: prompt::section(project, false),
            subagent_prompt: prompt::section(project, true),
            prelude: ShellPreludes {
                bash: prelude(&variables, ShellDialect::Bash),
                pwsh: prelude(&variables, ShellDialect::Pwsh),
            },
            denied_tools: cwd.map(|cwd| lists::denied_mcp_tools(project, cwd, tools)).unwrap_or_default(),
            without_plan_mode: plan_mode::is_default(project).then(|| {
                message!(
                    "`defaultMode: \"plan\"` does not hold in this chat, whose preset has no plan mode.",
                    "`defaultMode: \"plan\"` 在此对话中不生效，因为其预设没有计划模式。"
                )
            }),
            agent: project.setting_text(AGENT).filter(|name| agents::exists(project, name, false)).map(str::to_owned),
            has_excludes: !project.claude_excludes().is_empty(),
            notice: notice(project),
            files,
        }
    }))
}

/// Has no line break of its own, so the line numbers in a command's errors stay right.
fn prelude(variables: &Variables, dialect: ShellDialect) -> String {
    let statement = |(name, value): (&String, &String)| {
        let lines: Vec<String> = value.split('\n').map(|line| dialect.quote(line)).collect();
        match dialect {
            ShellDialect::Bash => format!("export {name}={}; ", lines.join(r"$'\n'")),
            ShellDialect::Pwsh => format!("$env:{name} = {}; ", lines.join(" + \"`n\" + ")),
        }
    };
    variables.iter().map(statement).collect()
}

fn notice(project: &Project) -> Option<Message> {
    let unread = |failure: &Failure| {
        message!(
            "No setting of this file applies, be it plan mode, an agent or `env`: {failure}",
            "此文件中的设置均不生效，包括计划模式、代理和 `env`：{failure}"
        )
    };
    let mut parts: Vec<Message> = project.settings_failures().iter().map(unread).collect();
    parts.extend(restrictions_that_do_not_hold(project));
    (!parts.is_empty()).then(|| Message::lines(&parts))
}

/// A feature marks such an item with `is_restriction`. The user ends the notice by switching the item off.
fn restrictions_that_do_not_hold(project: &Project) -> Option<Message> {
    if !project.is_used() && !project.choices().personal && project.choices().plugins.is_empty() {
        return None;
    }
    let mut items =
        [settings::survey(project), lists::survey(project), hooks::list::survey(project, Vec::new())].concat();
    items.retain(|item| {
        let is_wanted = project.has_chosen(&item.origin) && !project.is_switched_off(&item.id);
        let limits_chat = item.kind == Kind::Settings && matches!(item.name.as_deref(), Some(AGENT | DEFAULT_MODE));
        match item.status() {
            Status::Unsupported => item.is_restriction && is_wanted,
            Status::Broken => limits_chat && is_wanted,
            _ => false,
        }
    });
    let (named, others) = items.split_at(items.len().min(MAX_NAMED_ITEMS));
    let path_of = |item: &Item| printable(&paths::shortened(&item.path, project.root(), project.user.home.as_deref()));
    let line = |item: &Item| {
        let (path, reason) = (path_of(item), item.obstacle.as_ref().map(Obstacle::reason).unwrap_or_default());
        let name = item.name.as_deref().map(|name| format!(" ({})", printable(name))).unwrap_or_default();
        message!("- {path}{name}: {reason}", "- {path}{name}：{reason}")
    };
    let mut lines: Vec<Message> = named.iter().map(line).collect();
    lines.extend(
        (!others.is_empty()).then(|| message!("- and {more} more", "- 以及另外 {more} 项", more = others.len())),
    );
    // The web app shows only the first line until the row is opened.
    let names = named.iter().map(|item| item.name.as_deref().map_or_else(|| path_of(item), printable));
    let (names, lines) = (names.collect::<Vec<_>>().join(", "), Message::lines(&lines));
    (!named.is_empty()).then(|| {
        message!(
            "These restrictions do not hold in dsh: {names}\n{lines}\nTo stop being told of one, switch it off on the Project tab.",
            "以下限制在 dsh 中不生效：{names}\n{lines}\n如不想再收到某一项的提示，请在“项目”标签页中关闭它。"
        )
    })
}
