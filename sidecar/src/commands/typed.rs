//! What a prompt that starts with `/` means. Headless, ACP and the SDK send any such prompt to the model as it is, and
//! the web app one that its menu does not know.

use super::{CommandPlace, catalog::CommandMenuItem, folders::to_dsh_name};
use crate::{failure::Result, message, message::Message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const PROJECT: &str = "project";
const RULE: &str = "rule";
/// This plugin's own commands. Without arguments each only reports. An agent can start `dsh headless` itself, so a
/// prompt may make no choice that outlasts its chat: only `/rule` takes arguments.
const REPORTS: [&str; 7] = ["commands", "env", "hooks", "injected", "mcp", PROJECT, RULE];
/// dsh sets it for every command of an agent's, and so it marks a dsh that an agent has started.
const IN_AGENTS_SHELL: &str = "DSH_SESSION_ID";

#[derive(Deserialize, JsonSchema)]
pub struct CommandMatchParams {
    #[serde(default)]
    place: CommandPlace,
    text: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum CommandMatchResult {
    /// Expand it.
    File { item: CommandMenuItem, input: String },
    /// Run this line as a command, and send nothing.
    Report { line: String },
    /// Send nothing.
    Refused { reason: Message },
    /// Send it as it is. The note says why a file of that name is not used.
    Text { note: Option<Message> },
}

pub fn match_prompt(CommandMatchParams { place, text }: CommandMatchParams) -> Result<CommandMatchResult> {
    let line = text.trim().strip_prefix('/').unwrap_or_default();
    let (typed, input) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    // `/usr/bin/python is broken` is about a path.
    if typed.is_empty() || typed.contains('/') {
        return Ok(CommandMatchResult::Text { note: None });
    }
    let name = to_dsh_name(typed);
    if REPORTS.contains(&name.as_str()) && place.taken.contains(&name) {
        if input.is_empty() {
            return Ok(CommandMatchResult::Report { line: format!("/{name}") });
        }
        if name == RULE && std::env::var_os(IN_AGENTS_SHELL).is_none() {
            return Ok(CommandMatchResult::Report { line: format!("/{name} {input}") });
        }
        if name == RULE {
            let reason = message!(
                "Only the user can let a call past a rule, and this dsh was started from an agent's shell.",
                "只有用户才能让调用通过规则，而这个 dsh 是从代理的 shell 中启动的。"
            );
            return Ok(CommandMatchResult::Refused { reason });
        }
        if name == PROJECT {
            let reason = message!(
                "A prompt cannot make /project's choices. Run `dsh-sidecar project` with them in a terminal.",
                "提示词不能替你做 /project 的选择。请在终端中用 `dsh-sidecar project` 完成。"
            );
            return Ok(CommandMatchResult::Refused { reason });
        }
    }
    Ok(place.read(|_, folders| {
        let mut note = None;
        let all = || folders.iter().flat_map(|folder| folder.commands.iter().map(move |command| (folder, command)));
        let by_claudes_name =
            all().filter(|(_, command)| typed.contains(':') && command.claude_name.eq_ignore_ascii_case(typed));
        for (folder, command) in by_claudes_name.chain(all().filter(|(_, command)| command.name == name)) {
            if command.is_in_menu() {
                return CommandMatchResult::File { item: CommandMenuItem::of(folder, command), input: input.into() };
            }
            if let (None, Some(obstacle)) = (&note, &command.item.obstacle) {
                let path = command.source.path.display();
                note = Some(message!(
                    "/{name} was sent as plain text. {path}: {reason}.",
                    "/{name} 已按普通文本发送。{path}：{reason}。",
                    reason = obstacle.reason()
                ));
            }
        }
        CommandMatchResult::Text { note }
    }))
}
