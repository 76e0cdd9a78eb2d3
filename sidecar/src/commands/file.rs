//! What a command's file says: Markdown with an optional header, or Gemini's TOML.

use super::{
    conduct::{Conduct, NO_MODEL},
    template::{Dialect, Template},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::header::{self, Field},
    library_errors, message,
    message::Message,
    project::{SetupFile, Tool},
    secrets,
};
use serde::Deserialize;
use std::{fmt::Display, path::Path};

pub const MAX_BYTES: u64 = 1 << 20;
pub const DESCRIPTION: &str = "description";
pub const ARGUMENT_HINT: &str = "argument-hint";
pub const ENABLED: &str = "enabled";
pub const DIALECT: &str = "dialect";
pub const CLAUDE: &str = "claude";
const NAME: &str = "name";
const ARGUMENTS: &str = "arguments";
/// The keys that Claude Code acts on. A skill's other keys, such as `license`, are for its readers.
const SKILL_KEYS_NOT_APPLIED: [&str; 4] = ["allowed-tools", "model", "effort", "shell"];
const MAX_SHOWN_SLIPS: usize = 3;
const MAX_SUMMARY_CHARS: usize = 200;

#[derive(Debug, Default)]
pub struct CommandFile {
    pub dialect: Dialect,
    /// Only a skill or a Copilot prompt can be named by its header.
    pub name: Option<String>,
    /// Empty when the header has none.
    pub description: String,
    pub argument_hint: String,
    /// The header's names for the first, second… word.
    pub argument_names: Vec<String>,
    pub enabled: bool,
    pub conduct: Conduct,
    pub template: String,
    /// What the file asks for and does not get.
    pub warnings: Vec<Message>,
    /// It is read with our syntax, but uses something that only Claude's has.
    pub looks_like_claude: bool,
}

impl CommandFile {
    /// Reads a file in its tool's format. There must be something to send.
    pub fn usable(text: &str, source: &SetupFile) -> Result<Self> {
        let file = match source.origin.tool {
            Tool::Gemini if source.relative.to_lowercase().ends_with(".toml") => Self::from_toml(text, &source.path)?,
            tool => Self::from_markdown(text, &source.path, tool)?,
        };
        file.check_not_empty(&source.path)?;
        Ok(file)
    }

    pub fn check_not_empty(&self, path: &Path) -> Result<()> {
        if self.template.trim().is_empty() {
            return Err(malformed(path)(message!("the template is empty", "模板是空的")));
        }
        Ok(())
    }

    pub fn from_markdown(text: &str, path: &Path, tool: Tool) -> Result<Self> {
        Self::parse(text, path, tool, false)
    }

    /// In any tool's folder, a skill is written for Claude Code.
    pub fn from_skill(text: &str, path: &Path) -> Result<Self> {
        Self::parse(text, path, Tool::Claude, true)
    }

    fn parse(text: &str, path: &Path, tool: Tool, is_skill: bool) -> Result<Self> {
        // Claude Code loads a file whatever its header looks like.
        let (document, mut slips) = match tool {
            Tool::Claude => header::parse_leniently(text),
            _ => (header::parse(text).map_err(malformed(path))?, Vec::new()),
        };
        let text_of = |key| document.get(key).map(Field::text).unwrap_or_default();
        let asks_for_claude = document.get(DIALECT).is_some_and(|field| {
            field.list().is_ok_and(|values| matches!(&values[..], [value] if value.eq_ignore_ascii_case(CLAUDE)))
        });
        let dialect = match tool {
            Tool::Dsh if !asks_for_claude => Dialect::Dsh,
            Tool::Copilot => Dialect::Copilot,
            Tool::Gemini => Dialect::Gemini,
            _ => Dialect::Claude,
        };
        let mut file = Self {
            dialect,
            name: document.get(NAME).filter(|_| is_skill || dialect == Dialect::Copilot).map(Field::text),
            description: text_of(DESCRIPTION),
            argument_hint: text_of(ARGUMENT_HINT),
            enabled: document
                .get(ENABLED)
                .filter(|_| !is_skill)
                .map_or(Ok(true), Field::flag)
                .map_err(malformed(path))?,
            template: document.body.to_owned(),
            ..Self::default()
        };

        let mut applied = vec![DESCRIPTION, ARGUMENT_HINT, ENABLED, NAME];
        if dialect != Dialect::Dsh {
            file.conduct = Conduct::read(&document, &mut slips).map_err(malformed(path))?;
            applied.extend(file.conduct.applied_keys().into_iter().chain([DIALECT]));
            if let Some(names) = document.get(ARGUMENTS).and_then(argument_names) {
                file.argument_names = names;
                applied.push(ARGUMENTS);
            }
        }
        let passed_over = slips.iter().take(MAX_SHOWN_SLIPS);
        file.warnings.extend(passed_over.map(|slip| message!("passed over {slip}", "已略过{slip}")));
        let is_missed = |field: &&Field| match is_skill {
            true => SKILL_KEYS_NOT_APPLIED.iter().any(|key| field.is(key)),
            false => !applied.iter().any(|key| field.is(key)) && !field.is("hooks"),
        };
        for field in document.fields.iter().filter(|field| !field.is_empty()).filter(is_missed) {
            file.warnings.push(message!("`{key}` is not applied", "`{key}` 不会生效", key = field.key));
        }
        if dialect == Dialect::Dsh {
            let as_claude = Template::parse(&file.template, Dialect::Claude, &[]);
            if as_claude.has_insert_outside_fences() {
                file.warnings
                    .push(message!("!`command` is not run; it is sent as text", "!`command` 不会运行，会作为文本发送"));
            }
            let has_claude_key = ["allowed-tools", ARGUMENTS, NO_MODEL].iter().any(|key| document.get(key).is_some());
            file.looks_like_claude = has_claude_key || as_claude.needs_claude_syntax();
        }
        Ok(file)
    }

    fn from_toml(text: &str, path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Gemini {
            prompt: Option<String>,
            #[serde(default)]
            description: String,
        }
        let Gemini { prompt, description } = toml::from_str(text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let (line, cause) = (before.matches('\n').count() + 1, library_errors::toml(&error));
            malformed(path)(message!("line {line} is not valid: {cause}", "第 {line} 行无效：{cause}"))
        })?;
        let template = prompt.ok_or_else(|| malformed(path)(message!("it has no `prompt`", "缺少 `prompt`")))?;
        Ok(Self { dialect: Dialect::Gemini, description, enabled: true, template, ..Self::default() })
    }

    pub fn parse_template(&self) -> Template<'_> {
        Template::parse(&self.template, self.dialect, &self.argument_names)
    }

    /// For the model's list of skills.
    pub fn catalog_text(&self) -> String {
        let mut text = if self.description.is_empty() { self.summary() } else { self.description.clone() };
        if !self.conduct.when_to_use.is_empty() {
            text += &format!(" - {}", self.conduct.when_to_use);
        }
        if !self.argument_hint.is_empty() {
            text += &format!(" (args: {})", self.argument_hint);
        }
        secrets::redact(&text).into_owned()
    }

    /// For the menu: the description, else the template's first line.
    pub fn summary(&self) -> String {
        let lines = self.description.lines().chain(self.template.lines().map(|line| line.trim_start_matches('#')));
        // The line may be a shell insert, in which any long random word can be a key.
        let line = secrets::redact_definition(lines.map(str::trim).find(|line| !line.is_empty()).unwrap_or_default());
        let start: String = line.chars().take(MAX_SUMMARY_CHARS).collect();
        if start.len() < line.len() { start + "…" } else { start }
    }
}

/// A list, or names with spaces between them. `None` for any other shape, such as a list of mappings.
fn argument_names(field: &Field) -> Option<Vec<String>> {
    let items = field.list().ok()?;
    let names: Vec<String> = items.iter().flat_map(|item| item.split_whitespace()).map(str::to_owned).collect();
    let is_name = |name: &String| name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    if names.len() <= super::arguments::MAX_WORDS && names.iter().all(is_name) { Some(names) } else { None }
}

pub fn malformed<Problem: Display>(path: &Path) -> impl FnOnce(Problem) -> Failure {
    move |problem| {
        let path = path.display();
        Failure::new(ErrorCode::Malformed, message!("{path}: {problem}", "{path}：{problem}"))
    }
}
