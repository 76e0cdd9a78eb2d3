//! What an agent's file says: a header with its name, description and tools, and its prompt below.

use super::tools::AgentTools;
use crate::{
    files::{
        header::{self, Document, Field, HeaderError},
        text,
    },
    message,
    message::Message,
    project::{Project, Scope, SetupFile},
};
use std::{num::NonZeroU32, path::PathBuf};

const MAX_BYTES: u64 = 1 << 20;
const MAX_NAME_CHARS: usize = 64;
/// A longer description is cut, because it is sent to the model with every request.
const MAX_DESCRIPTION_CHARS: usize = 2000;
const TOOLS: &str = "tools";
const DISALLOWED_TOOLS: &str = "disallowedTools";
const SKILLS: &str = "skills";
const MAX_TURNS: &str = "maxTurns";
const MODEL: &str = "model";
const PERMISSION_MODE: &str = "permissionMode";
/// `color` has no effect here, but is listed so that it causes no warning.
const KNOWN_KEYS: [&str; 9] =
    ["name", "description", TOOLS, DISALLOWED_TOOLS, SKILLS, MAX_TURNS, MODEL, "hooks", "color"];

pub struct AgentFile {
    pub name: String,
    /// `name`, after its plugin's if it has one.
    pub full_name: String,
    pub path: PathBuf,
    pub description: String,
    pub prompt: String,
    /// `None` when the file limits nothing.
    pub tools: Option<AgentTools>,
    /// The skills whose text comes with its task.
    pub skills: Vec<String>,
    /// How often it may ask the model for one task.
    pub max_turns: Option<NonZeroU32>,
    /// `None` for the chat's.
    pub model: Option<String>,
    /// What the file asks for and does not get.
    pub warnings: Vec<Message>,
}

impl AgentFile {
    pub fn read(project: &Project, source: &SetupFile) -> Result<Self, Message> {
        let text = project.read(source, MAX_BYTES).map_err(|failure| failure.message)?;
        let worded = |error: HeaderError| Message::compose(|| error.to_string());
        let document = header::parse(&text.content).map_err(worded)?;
        let name = name_of(&document.get("name").map(Field::word).unwrap_or_default());
        let mut description = document.get("description").map(Field::text).unwrap_or_default();
        if name.is_empty() || description.is_empty() {
            return Err(message!(
                "its header needs a description, and a name in letters from a to z, digits and hyphens",
                "文件头需要 description，以及由字母 a 到 z、数字和连字符组成的 name"
            ));
        }

        let mut warnings = Vec::new();
        if let Some((end, _)) = description.char_indices().nth(MAX_DESCRIPTION_CHARS) {
            description.truncate(end);
            warnings.push(message!(
                "the model sees the first {MAX_DESCRIPTION_CHARS} characters of its description",
                "模型只会看到其描述的前 {MAX_DESCRIPTION_CHARS} 个字符"
            ));
        }
        let tools = tools_of(&document, &mut warnings).map_err(worded)?;
        let skills = document.get(SKILLS).map(Field::list).transpose().map_err(worded)?.unwrap_or_default();
        let max_turns = document.get(MAX_TURNS).and_then(|field| {
            let slip = message!(
                "`{MAX_TURNS}` is not applied: it must be 1 or more",
                "`{MAX_TURNS}` 不会生效：必须是 1 或更大的数"
            );
            field.word().parse().map_err(|_| warnings.push(slip)).ok()
        });
        let model = document.get(MODEL).filter(|field| !says(field, "inherit")).map(Field::word);
        for field in &document.fields {
            let is_applied = KNOWN_KEYS.iter().any(|key| field.is(key))
                || (field.is(PERMISSION_MODE) && (says(field, "default") || says(field, "plan")));
            if !is_applied && !field.is_empty() {
                warnings.push(message!("`{key}` is not applied", "`{key}` 不会生效", key = field.key));
            }
        }

        let mut prompt = document.body.trim().to_owned();
        if source.origin.scope == Scope::Plugin {
            prompt = prompt.replace("${CLAUDE_PLUGIN_ROOT}", &source.origin.folder.to_string_lossy());
        }
        let full_name = name_of(&format!("{} {name}", project.plugin_name(&source.origin).unwrap_or_default()));
        let path = source.path.clone();
        Ok(Self { name, full_name, path, description, prompt, tools, skills, max_turns, model, warnings })
    }
}

/// The name becomes part of a session's id, and so of a folder's name. It must be safe in both.
pub fn name_of(written: &str) -> String {
    text::slug(&written.to_lowercase())
        .chars()
        .take(MAX_NAME_CHARS)
        .collect::<String>()
        .trim_end_matches('-')
        .to_owned()
}

fn says(field: &Field, word: &str) -> bool {
    field.word().eq_ignore_ascii_case(word)
}

fn tools_of(document: &Document, warnings: &mut Vec<Message>) -> Result<Option<AgentTools>, HeaderError> {
    let list = |key| document.get(key).map(Field::list).transpose();
    let mut denied = list(DISALLOWED_TOOLS)?.unwrap_or_default();
    if document.get(PERMISSION_MODE).is_some_and(|mode| says(mode, "plan")) {
        denied.extend(["Write", "Edit", "Bash"].map(String::from));
    }
    Ok(AgentTools::translate(list(TOOLS)?.as_deref(), &denied, warnings))
}
