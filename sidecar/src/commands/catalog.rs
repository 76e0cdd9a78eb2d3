//! The command files as the `/` menu, the Commands tab and `/commands` show them.

use super::{
    CommandPlace,
    folders::{self, FoundFolder, NameClaim, SlashCommand},
};
use crate::{
    failure::Result,
    message,
    message::Message,
    project::{Kind, Obstacle, Origin, Scope},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, path::PathBuf};

const MAX_NAMED_SUBFOLDERS: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub struct CommandListParams {
    #[serde(default)]
    place: CommandPlace,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct CommandCatalog {
    /// The project's and the personal one first, then other tools' and plugins'.
    folders: Vec<CommandFolder>,
    /// What to register with dsh.
    menu: Vec<CommandMenuItem>,
    /// A change to one of these can change the menu.
    watch: BTreeSet<PathBuf>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct CommandFolder {
    scope: Scope,
    path: String,
    origin: Origin,
    /// The tab can create, change and delete its files.
    editable: bool,
    commands: Vec<CommandEntry>,
    /// Files in its subfolders that become commands once they say `dialect: claude`.
    unread: Vec<String>,
    problems: Vec<Message>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CommandEntry {
    name: String,
    /// The file's path below its folder.
    file: String,
    description: String,
    argument_hint: String,
    status: CommandStatus,
    /// Why it is `invalid`.
    problem: Option<Message>,
    /// Why it has any other status but `active`.
    reason: Option<Message>,
    warnings: Vec<Message>,
    /// It is read with our syntax, and would do more with Claude's.
    looks_like_claude: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum CommandStatus {
    Active,
    Off,
    Overridden,
    Conflict,
    Invalid,
    Unused,
    Untrusted,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct CommandMenuItem {
    name: String,
    scope: Scope,
    /// Absent for our own two folders, which `scope` names.
    #[serde(skip_serializing_if = "Option::is_none")]
    folder: Option<PathBuf>,
    description: Message,
    hint: Message,
}

#[derive(Serialize, JsonSchema)]
pub struct CommandReportResult {
    text: Message,
}

pub fn list(CommandListParams { place }: CommandListParams) -> Result<CommandCatalog> {
    Ok(place.read(|project, folders| {
        let commands =
            || folders.iter().flat_map(|folder| folder.commands.iter().map(move |command| (folder, command)));
        let in_menu = commands().filter(|(_, command)| command.is_in_menu());
        let chosen = commands().map(|(_, command)| &command.source).filter(|source| source.is_chosen(project));
        let unread = folders.iter().flat_map(|folder| folder.unread.iter().map(|file| folder.path.join(file)));
        CommandCatalog {
            folders: folders.iter().map(CommandFolder::of).collect(),
            menu: in_menu.map(|(folder, command)| CommandMenuItem::of(folder, command)).collect(),
            watch: project.paths_to_watch(Kind::Command, chosen.map(|source| source.path.clone()).chain(unread)),
        }
    }))
}

/// The text of `/commands`.
pub fn report(params: CommandListParams) -> Result<CommandReportResult> {
    let mut lines = Vec::new();
    for folder in list(params)?.folders {
        let path = &folder.path;
        lines.push(if folder.commands.is_empty() {
            message!("No commands in {path}", "{path} 中没有命令")
        } else {
            message!("Commands in {path}", "{path} 中的命令")
        });
        for entry in &folder.commands {
            let mut state = entry.problem.clone().or(entry.reason.clone()).unwrap_or(entry.description.as_str().into());
            if entry.status == CommandStatus::Overridden {
                state = message!("overridden; {state}", "已被覆盖；{state}");
            }
            lines.push(message!("  /{name}: {state}", "  /{name}：{state}", name = entry.name));
            lines.extend(entry.warnings.iter().map(|warning| Message::compose(|| format!("    {warning}"))));
            if entry.looks_like_claude {
                lines.push(message!(
                    "    it looks like a Claude Code command; `dialect: claude` in its header reads it as one",
                    "    它像是 Claude Code 的命令；在文件头写上 `dialect: claude` 即可按该格式读取"
                ));
            }
        }
        lines.extend(folder.problems.iter().map(|problem| Message::compose(|| format!("  {problem}"))));
        if !folder.unread.is_empty() {
            lines.push(message!(
                "    a file in a subfolder is a command once its header says `dialect: claude`",
                "    子文件夹中的文件在文件头写上 `dialect: claude` 后才会成为命令"
            ));
        }
    }
    Ok(CommandReportResult { text: Message::lines(&lines) })
}

impl CommandFolder {
    fn of(folder: &FoundFolder) -> Self {
        let subfolder_of = |file: &'_ String| file.split_once('/').map(|(name, _)| name.to_owned());
        let mut unread: BTreeSet<_> = folder.unread.iter().filter_map(subfolder_of).collect();
        for partly_read in folder.commands.iter().filter_map(|command| subfolder_of(&command.source.relative)) {
            unread.remove(&partly_read);
        }
        let unread = unread.iter().take(MAX_NAMED_SUBFOLDERS);
        let mut problems = Vec::from_iter(folder.failure.as_ref().map(|failure| failure.message.clone()));
        problems.extend(unread.map(|name| message!("the subfolder {name} is not read", "子文件夹 {name} 不会被读取")));
        Self {
            scope: folder.scope(),
            path: folder.path.display().to_string(),
            origin: folder.origin.clone(),
            editable: folder.is_own,
            commands: folder.commands.iter().map(CommandEntry::of).collect(),
            unread: folder.unread.clone(),
            problems,
        }
    }
}

impl CommandEntry {
    fn of(command: &SlashCommand) -> Self {
        let file = command.file.as_ref().ok();
        let problem = command.file.as_ref().err();
        let status = match (&command.item.obstacle, command.claim) {
            _ if problem.is_some() => CommandStatus::Invalid,
            (None, _) => CommandStatus::Active,
            (_, NameClaim::LostToDsh) => CommandStatus::Conflict,
            (_, NameClaim::LostToFile) => CommandStatus::Overridden,
            (Some(Obstacle::Unused), _) => CommandStatus::Unused,
            (Some(Obstacle::Untrusted | Obstacle::ChangedSinceTrusted), _) => CommandStatus::Untrusted,
            (Some(_), _) => CommandStatus::Off,
        };
        let would_get_a_name = problem.is_some()
            && folders::check_name(&command.name).is_err()
            && folders::check_name(&folders::to_dsh_name(&command.name)).is_ok();
        Self {
            name: command.name.clone(),
            file: command.source.relative.clone(),
            description: file.map(|file| file.summary()).unwrap_or_default(),
            argument_hint: file.map(|file| file.argument_hint.clone()).unwrap_or_default(),
            status,
            problem: problem.map(|failure| failure.message.clone()),
            reason: command.item.obstacle.as_ref().filter(|_| problem.is_none()).map(Obstacle::reason),
            warnings: file.map(|file| file.warnings.clone()).unwrap_or_default(),
            looks_like_claude: would_get_a_name || file.is_some_and(|file| file.looks_like_claude),
        }
    }
}

impl CommandMenuItem {
    pub(super) fn of(folder: &FoundFolder, command: &SlashCommand) -> Self {
        // dsh refuses a blank text in either place.
        let or = |text: Message, default: Message| if text.english().trim().is_empty() { default } else { text };
        let (description, hint) = match &command.file {
            Ok(file) => (file.summary().into(), file.argument_hint.as_str()),
            Err(_) => (message!("Cannot be used; send it to see why", "无法使用；发送它可查看原因"), ""),
        };
        Self {
            name: command.name.clone(),
            scope: folder.scope(),
            folder: if folder.is_own { None } else { Some(folder.path.clone()) },
            description: or(description, command.source.relative.as_str().into()),
            hint: or(hint.into(), message!("[arguments]", "[参数]")),
        }
    }
}
