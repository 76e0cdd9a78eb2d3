//! From a command and its arguments to the prompt.
//!
//! A template with shell inserts takes several calls. Each answer names the next insert to `run`, and the shim asks
//! again with all `outputs` so far. The file and the user's trust in it are thus checked again before every insert.

use super::{
    CommandPlace,
    arguments::Arguments,
    effect::CommandEffect,
    file::CommandFile,
    folders::{FoundFolder, NameClaim, SlashCommand},
    inserts::{self, CommandInsert, CommandInsertOutput, MAX_INSERTS},
    mentions::Mentions,
    placeholders::{Placeholder, Token},
    template::{Dialect, TemplatePart},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{mentions, paths},
    message,
    message::Message,
    project::{Item, Origin, Project, Scope, SetupFile},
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
    #[serde(flatten)]
    call: CommandCall,
}

/// One call of a command or a skill.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CommandCall {
    /// All that was typed after the name.
    input: String,
    session: CommandSession,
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

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct CommandPrompt {
    /// Empty while there is something to `run`.
    text: String,
    /// For the user: what was not applied or not sent.
    note: Option<Message>,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<CommandInsert>,
    /// What holds once the text is sent. Absent while there is something to `run`, and for our own syntax.
    #[serde(skip_serializing_if = "Option::is_none")]
    effect: Option<CommandEffect>,
}

pub fn expand(params: CommandExpandParams) -> Result<CommandPrompt> {
    let prompt = params.place.read(|project, folders| {
        let command = params.find(folders)?;
        let file = command.file.as_ref().map_err(Failure::clone)?;
        let target = Target { name: &params.name, source: &command.source, item: &command.item, file };
        let prompt = params.call.fill(project, params.place.location.cwd.as_deref(), &target, true)?;
        if prompt.run.is_none() && prompt.text.is_empty() {
            let problem =
                message!("the prompt is empty; this command needs arguments.", "提示词是空的；这个命令需要参数。");
            return Err(Failure::new(ErrorCode::Invalid, problem));
        }
        Ok(prompt)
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
}

/// The command or skill that is called.
pub struct Target<'a> {
    pub name: &'a str,
    pub source: &'a SetupFile,
    pub item: &'a Item,
    pub file: &'a CommandFile,
}

impl CommandCall {
    /// `start` is the folder that the session started in. Only the user's arguments can choose a file to inline, since
    /// the model's own reads must pass the gate.
    pub fn fill(
        &self,
        project: &Project,
        start: Option<&Path>,
        target: &Target,
        is_by_user: bool,
    ) -> Result<CommandPrompt> {
        let Target { name, source, item, file } = *target;
        if let Some(obstacle) = &item.obstacle {
            let path = paths::shortened(&source.path, project.root(), project.user.home.as_deref());
            let reason = obstacle.reason();
            return Err(Failure::new(ErrorCode::NotApproved, message!("{path} {reason}.", "{path} {reason}。")));
        }
        let template = file.parse_template();
        let origin = &source.origin;
        let mut arguments = Arguments::new(&self.input, &template, self.variables(project, start, source));
        let mut notes = file.warnings.clone();

        let written_mentions = template.mentions();
        let typed_mentions: Vec<String> = match file.dialect {
            Dialect::Claude | Dialect::Copilot if is_by_user => {
                mentions::with_fragments(&self.input).take(MAX_MENTIONS + 1).collect()
            }
            _ => Vec::new(),
        };
        if template.inserts().count() > MAX_INSERTS || written_mentions.len() + typed_mentions.len() > MAX_MENTIONS {
            let problem = message!(
                "it has more than {MAX_INSERTS} shell inserts, or more than {MAX_MENTIONS} @ mentions.",
                "它的 shell 插入超过了 {MAX_INSERTS} 个，或 @ 引用超过了 {MAX_MENTIONS} 个。"
            );
            return Err(Failure::new(ErrorCode::TooMany, problem));
        }
        // The scripts that the user trusted were looked up from that folder.
        let cwd = project_folder(project, origin).map(Path::to_owned);
        let prepared = template.inserts().map(|part| inserts::prepare(part, file.dialect, &mut arguments, cwd.clone()));
        let mut prepared = prepared.collect::<Result<Vec<_>>>()?.into_iter();
        let mut outputs = self.outputs.iter();

        let mut prompt = Prompt::default();
        for part in &template.parts {
            if !part.is_insert {
                prompt.push_part(part, &mut arguments)?;
                continue;
            }
            match (prepared.next(), outputs.next()) {
                (run, None) => return Ok(CommandPrompt { run, ..CommandPrompt::default() }),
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

        let mut mentions = Mentions::new(project, origin, self.session.cwd.as_deref().or(start));
        for written in written_mentions {
            let (mut path, tokens) = (Prompt::default(), template.tokenize(&written));
            let is_argument = |token: &Token| !matches!(token.placeholder, None | Some(Placeholder::Variable(_)));
            if !is_by_user && tokens.iter().any(is_argument) {
                continue;
            }
            tokens.iter().try_for_each(|token| path.push_token(token, &mut arguments))?;
            prompt.push(&mentions.section(&path.0, &mut notes).unwrap_or_default())?;
        }
        for typed in typed_mentions {
            prompt.push(&mentions.section(&typed, &mut notes).unwrap_or_default())?;
        }
        let effect = (file.dialect != Dialect::Dsh).then(|| CommandEffect::of(name, source, &file.conduct));
        Ok(CommandPrompt { effect, ..prompt.finish(notes, &arguments.unused()) })
    }

    pub fn variables(
        &self,
        project: &Project,
        start: Option<&Path>,
        source: &SetupFile,
    ) -> BTreeMap<&'static str, String> {
        let spelled = |path: Option<&Path>| path.map(|path| path.display().to_string());
        let origin = &source.origin;
        let root = spelled(project_folder(project, origin).or(project.root()).or(start));
        let variables = [
            ("CLAUDE_PROJECT_DIR", root.clone()),
            ("workspaceFolder", root),
            ("CLAUDE_SKILL_DIR", spelled(source.path.parent())),
            ("CLAUDE_PLUGIN_ROOT", spelled(Some(&origin.folder)).filter(|_| origin.scope == Scope::Plugin)),
            ("CLAUDE_SESSION_ID", self.session.id.clone()),
            ("CLAUDE_EFFORT", self.session.effort.clone()),
        ];
        variables.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

/// For a project's file, the folder that holds its `.claude`. A skill further down belongs to the project's root.
fn project_folder<'a>(project: &'a Project, origin: &'a Origin) -> Option<&'a Path> {
    match origin.scope {
        Scope::Project if project.folders.contains(&origin.folder) => Some(&origin.folder),
        Scope::Project => project.root(),
        Scope::Personal | Scope::Plugin => None,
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

    fn finish(self, mut notes: Vec<Message>, unused_words: &[&str]) -> CommandPrompt {
        if !unused_words.is_empty() {
            notes.push(message!(
                "not sent, because the template has no place for it: {words}",
                "模板中没有对应的位置，因此未发送：{words}",
                words = unused_words.join(" ")
            ));
        }
        let note = Message::join(&notes).map(|notes| message!("Note: {notes}.", "注意：{notes}。"));
        CommandPrompt { text: self.0.trim().to_owned(), note, ..CommandPrompt::default() }
    }
}
