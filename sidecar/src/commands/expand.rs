//! From a command and its arguments to the prompt.
//!
//! A template with shell inserts takes several calls. Each answer names the next insert to `run`, and the shim asks
//! again with all `outputs` so far. The file and the user's trust in it are thus checked again before every insert.

use super::{
    CommandPlace,
    arguments::Arguments,
    file::CommandFile,
    folders::{FoundFolder, NameClaim, SlashCommand},
    inserts::{self, CommandInsert, CommandInsertOutput, MAX_INSERTS},
    mentions::Mentions,
    placeholders::Token,
    template::TemplatePart,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    message,
    message::Message,
    project::{Project, Scope},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

const MAX_PROMPT_BYTES: usize = 4 << 20;
const MAX_MENTIONS: usize = 500;

#[derive(Deserialize, JsonSchema)]
pub struct CommandExpandParams {
    #[serde(default)]
    place: CommandPlace,
    /// Where the menu had the command. A file of lower rank is never sent in its place.
    scope: Scope,
    /// The menu item's, if it has one.
    folder: Option<PathBuf>,
    name: String,
    /// All that was typed after the name.
    #[serde(default)]
    input: String,
    #[serde(default)]
    session: CommandSession,
    #[serde(default)]
    outputs: Vec<CommandInsertOutput>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct CommandSession {
    id: Option<String>,
    /// The folder that the session has moved to.
    cwd: Option<PathBuf>,
    /// The model's reasoning effort.
    effort: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct CommandPrompt {
    /// Empty while there is something to `run`.
    text: String,
    /// For the user: what was not applied or not sent.
    note: Option<Message>,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<CommandInsert>,
}

pub fn expand(params: CommandExpandParams) -> Result<CommandPrompt> {
    let prompt = params.place.read(|project, folders| {
        let command = params.find(folders)?;
        let file = command.file.as_ref().map_err(Failure::clone)?;
        if let Some(obstacle) = &command.item.obstacle {
            let (path, reason) = (command.source.path.display(), obstacle.reason());
            return Err(Failure::new(ErrorCode::NotApproved, message!("{path} {reason}.", "{path} {reason}。")));
        }
        params.fill(project, command, file)
    });
    prompt.map_err(|failure| {
        let name = &params.name;
        Failure::new(failure.code, message!("/{name} was not sent: {failure}", "未发送 /{name}：{failure}"))
    })
}

impl CommandExpandParams {
    fn find<'a>(&self, folders: &'a [FoundFolder]) -> Result<&'a SlashCommand> {
        let was_listed_in = |folder: &FoundFolder| match &self.folder {
            Some(path) => *path == folder.path,
            None => folder.is_own && folder.scope() == self.scope,
        };
        let ranks = folders.iter().position(was_listed_in).map_or(0, |listed| listed + 1);
        for folder in &folders[..ranks] {
            if let Some(failure) = folder.failure.as_ref().filter(|_| was_listed_in(folder)) {
                return Err(failure.clone());
            }
            let is_it = |command: &&SlashCommand| command.name == self.name && command.claim == NameClaim::Holds;
            if let Some(command) = folder.commands.iter().find(is_it) {
                return Ok(command);
            }
        }
        let problem = message!("its file was deleted or switched off.", "它的文件已被删除或关闭。");
        Err(Failure::new(ErrorCode::Missing, problem))
    }

    fn fill(&self, project: &Project, command: &SlashCommand, file: &CommandFile) -> Result<CommandPrompt> {
        let template = file.parse_template();
        let origin = &command.source.origin;
        let mut arguments = Arguments::new(&self.input, &template, self.variables(project, command));
        let mut notes = file.warnings.clone();

        let written_mentions = template.mentions();
        if template.inserts().count() > MAX_INSERTS || written_mentions.len() > MAX_MENTIONS {
            let problem = message!(
                "it has more than {MAX_INSERTS} shell inserts, or more than {MAX_MENTIONS} @ mentions.",
                "它的 shell 插入超过了 {MAX_INSERTS} 个，或 @ 引用超过了 {MAX_MENTIONS} 个。"
            );
            return Err(Failure::new(ErrorCode::TooMany, problem));
        }
        // The scripts that the user trusted were looked up from the folder that holds the command.
        let cwd = Some(&origin.folder).filter(|_| origin.scope == Scope::Project);
        let prepared =
            template.inserts().map(|part| inserts::prepare(part, file.dialect, &mut arguments, cwd.cloned()));
        let mut prepared = prepared.collect::<Result<Vec<_>>>()?.into_iter();
        let mut outputs = self.outputs.iter();

        let mut prompt = Prompt::default();
        for part in &template.parts {
            if !part.is_insert {
                prompt.push_part(part, &mut arguments)?;
                continue;
            }
            match (prepared.next(), outputs.next()) {
                (run, None) => return Ok(CommandPrompt { text: String::new(), note: None, run }),
                (Some(insert), Some(output)) if insert.command == output.command => {
                    prompt.push(&output.text(part, &mut notes)?)?;
                }
                _ => {
                    let problem =
                        message!("its file changed while its inserts ran.", "它的文件在插入运行期间被修改了。");
                    return Err(Failure::new(ErrorCode::Conflict, problem));
                }
            }
        }
        if let Some(appendix) = arguments.take_appendix(file.dialect) {
            prompt.push(&appendix)?;
        }

        let mut mentions =
            Mentions::new(project, origin, self.session.cwd.as_deref().or(self.place.location.cwd.as_deref()));
        for written in written_mentions {
            let mut path = Prompt::default();
            template.tokenize(&written).iter().try_for_each(|token| path.push_token(token, &mut arguments))?;
            if let Some(section) = mentions.section(&path.0, &mut notes) {
                prompt.push(&section)?;
            }
        }
        prompt.finish(notes, &arguments.unused())
    }

    fn variables(&self, project: &Project, command: &SlashCommand) -> BTreeMap<&'static str, String> {
        let spelled = |path: Option<&Path>| path.map(|path| path.display().to_string());
        let origin = &command.source.origin;
        let root = match origin.scope {
            Scope::Project => spelled(Some(&origin.folder)),
            _ => spelled(project.root().or(self.place.location.cwd.as_deref())),
        };
        let variables = [
            ("CLAUDE_PROJECT_DIR", root.clone()),
            ("workspaceFolder", root),
            ("CLAUDE_SKILL_DIR", spelled(command.source.path.parent())),
            ("CLAUDE_PLUGIN_ROOT", spelled(Some(&origin.folder)).filter(|_| origin.scope == Scope::Plugin)),
            ("CLAUDE_SESSION_ID", self.session.id.clone()),
            ("CLAUDE_EFFORT", self.session.effort.clone()),
        ];
        variables.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

/// A text that refuses to grow past the limit.
#[derive(Default)]
struct Prompt(String);

impl Prompt {
    fn push(&mut self, text: &str) -> Result<()> {
        if self.0.len() + text.len() > MAX_PROMPT_BYTES {
            let problem = message!(
                "the prompt is over the limit of {MAX_PROMPT_BYTES} bytes",
                "提示词超过了 {MAX_PROMPT_BYTES} 字节的上限"
            );
            return Err(Failure::new(ErrorCode::TooLarge, problem));
        }
        self.0.push_str(text);
        Ok(())
    }

    fn push_token(&mut self, token: &Token, arguments: &mut Arguments) -> Result<()> {
        let value = token.placeholder.and_then(|placeholder| arguments.value_of(placeholder));
        self.push(value.unwrap_or(token.written))
    }

    /// Spaces at a line's end are dropped, except in a fence, where a diff needs them.
    fn push_part(&mut self, part: &TemplatePart, arguments: &mut Arguments) -> Result<()> {
        for token in &part.tokens {
            if token.placeholder.is_some() || part.is_fenced {
                self.push_token(token, arguments)?;
                continue;
            }
            for line in token.written.split_inclusive('\n') {
                let is_whole = line.ends_with('\n');
                self.push(if is_whole { line.trim_end() } else { line })?;
                self.push(if is_whole { "\n" } else { "" })?;
            }
        }
        Ok(())
    }

    fn finish(self, mut notes: Vec<Message>, unused_words: &[&str]) -> Result<CommandPrompt> {
        let text = self.0.trim().to_owned();
        if text.is_empty() {
            let problem =
                message!("the prompt is empty; this command needs arguments.", "提示词是空的；这个命令需要参数。");
            return Err(Failure::new(ErrorCode::Invalid, problem));
        }
        if !unused_words.is_empty() {
            notes.push(message!(
                "not sent, because the template has no place for it: {words}",
                "模板中没有对应的位置，因此未发送：{words}",
                words = unused_words.join(" ")
            ));
        }
        let note = Message::join(&notes).map(|notes| message!("Note: {notes}.", "注意：{notes}。"));
        Ok(CommandPrompt { text, note, run: None })
    }
}
