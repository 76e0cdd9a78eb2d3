//! Changes to the files in our own two folders. A file is named by its scope and its listed name, never by a path.

use super::{
    CommandPlace,
    file::{ARGUMENT_HINT, CLAUDE, CommandFile, DESCRIPTION, DIALECT, ENABLED, MAX_BYTES, malformed},
    folders::{FoundFolder, MAX_FILES, check_name, stem_of, to_dsh_name, too_many},
    template::Dialect,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        edit::{self, Edit, Expect},
        header_edit::{set_body, set_field},
        text::Fault,
    },
    message,
    message::Message,
    project::{Project, Scope, Tool},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Deserialize, JsonSchema)]
pub struct CommandFileParams {
    #[serde(default)]
    place: CommandPlace,
    scope: Scope,
    file: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CommandSwitchParams {
    #[serde(flatten)]
    target: CommandFileParams,
    /// Absent leaves a field alone.
    enabled: Option<bool>,
    claude_syntax: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct CommandSaveParams {
    #[serde(default)]
    place: CommandPlace,
    scope: Scope,
    /// Absent for a new command.
    origin: Option<CommandOrigin>,
    draft: CommandDraft,
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CommandDraft {
    name: String,
    description: String,
    argument_hint: String,
    template: String,
    /// Whether the header says `dialect: claude`. A save without it leaves that alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    claude_syntax: Option<bool>,
    /// `template` is the whole file, header included, because the header could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    whole_file: Option<bool>,
}

/// The file that an editor has open.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
struct CommandOrigin {
    file: String,
    version: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct CommandOpened {
    origin: CommandOrigin,
    draft: CommandDraft,
    /// What is wrong with the header, when the draft is the whole file.
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<Message>,
}

#[derive(Serialize, JsonSchema)]
pub struct CommandEditResult {}

pub fn open(params: CommandFileParams) -> Result<CommandOpened> {
    let (path, name) = params.find_readable()?;
    let edit::Loaded { text, version } = edit::load(&path, MAX_BYTES)?.ok_or_else(|| Fault::Missing.at(&path))?;
    let origin = CommandOrigin { file: params.file, version };
    match CommandFile::from_markdown(&text, &path, Tool::Dsh) {
        Ok(CommandFile { description, argument_hint, template, dialect, .. }) => {
            let claude_syntax = if dialect == Dialect::Claude { Some(true) } else { None };
            let draft = CommandDraft { name, description, argument_hint, template, claude_syntax, whole_file: None };
            Ok(CommandOpened { origin, draft, problem: None })
        }
        Err(failure) => {
            let draft = CommandDraft { name, template: text, whole_file: Some(true), ..CommandDraft::default() };
            Ok(CommandOpened { origin, draft, problem: Some(failure.message) })
        }
    }
}

/// Creates a command, or changes and perhaps renames the one at `origin`.
pub fn save(CommandSaveParams { place, scope, origin, draft }: CommandSaveParams) -> Result<CommandEditResult> {
    let name = draft.name.trim().trim_start_matches('/').to_lowercase();
    place.read(|project, folders| {
        let folder = own_folder(folders, scope)?;
        let Some(origin) = origin else {
            check_is_free(folder, &place.taken, &name)?;
            if folder.commands.len() >= MAX_FILES {
                return Err(too_many(&folder.path));
            }
            return write(&folder.path.join(format!("{name}.md")), Expect::Absent, &draft);
        };
        let path = folder.path.join(&origin.file);
        let old_name = name_of(folder, &origin.file).ok_or_else(|| edit::deleted_meanwhile(&path))?;
        admit(project, &path)?;
        if name == old_name {
            return write(&path, Expect::Version(&origin.version), &draft);
        }
        check_is_free(folder, &place.taken, &name)?;
        let new_file = file_name_for(&name, &origin.file)?;
        write(&path, Expect::Version(&origin.version), &draft)?;
        edit::rename(&path, &new_file).map(drop)
    })?;
    Ok(CommandEditResult {})
}

pub fn delete(params: CommandFileParams) -> Result<CommandEditResult> {
    let path = params.place.read(|_, folders| params.find(folders))?.0;
    edit::remove(&path)?;
    Ok(CommandEditResult {})
}

pub fn switch(
    CommandSwitchParams { target, enabled, claude_syntax }: CommandSwitchParams,
) -> Result<CommandEditResult> {
    let (path, _) = target.find_readable()?;
    Edit { cap: MAX_BYTES, ..Edit::default() }.apply(&path, |text| {
        let mut text = text.ok_or_else(|| Fault::Missing.at(&path))?.to_owned();
        if let Some(enabled) = enabled {
            text = set_field(&text, ENABLED, if enabled { None } else { Some("false") }).map_err(malformed(&path))?;
        }
        if let Some(claude_syntax) = claude_syntax {
            text = set_dialect(&text, claude_syntax, &path)?;
        }
        Ok(text)
    })?;
    Ok(CommandEditResult {})
}

impl CommandFileParams {
    /// The file's path, and its command's name.
    fn find(&self, folders: &[FoundFolder]) -> Result<(PathBuf, String)> {
        let folder = own_folder(folders, self.scope)?;
        let Some(name) = name_of(folder, &self.file) else {
            let (path, file) = (folder.path.display(), &self.file);
            return Err(Failure::new(ErrorCode::Missing, message!("{path} has no {file}", "{path} 中没有 {file}")));
        };
        Ok((folder.path.join(&self.file), name))
    }

    /// A link that crosses the project boundary can be deleted, but its target is neither read nor written.
    fn find_readable(&self) -> Result<(PathBuf, String)> {
        self.place.read(|project, folders| {
            let (path, name) = self.find(folders)?;
            admit(project, &path)?;
            Ok((path, name))
        })
    }
}

fn admit(project: &Project, path: &Path) -> Result<()> {
    project.boundary.admit_path(path).map_err(|breach| breach.at(path))
}

fn own_folder(folders: &[FoundFolder], scope: Scope) -> Result<&FoundFolder> {
    let Some(folder) = folders.iter().find(|folder| folder.is_own && folder.scope() == scope) else {
        let problem = message!("This folder is not in a project.", "此文件夹不在任何项目中。");
        return Err(Failure::new(ErrorCode::NoProject, problem));
    };
    folder.failure.clone().map_or(Ok(folder), Err)
}

/// `None` unless the folder lists that file.
fn name_of(folder: &FoundFolder, file: &str) -> Option<String> {
    if folder.unread.iter().any(|unread| unread == file) {
        return Some(to_dsh_name(&stem_of(file)));
    }
    folder.commands.iter().find(|command| command.source.relative == file).map(|command| command.name.clone())
}

fn check_is_free(folder: &FoundFolder, taken: &[String], name: &str) -> Result<()> {
    check_name(name)?;
    if taken.iter().any(|taken| taken == name) {
        let problem = message!("/{name} belongs to dsh or another plugin", "/{name} 属于 dsh 或其他插件");
        return Err(Failure::new(ErrorCode::NameTaken, problem));
    }
    match folder.commands.iter().find(|command| command.name == name) {
        Some(command) => Err(edit::already_exists(&command.source.path)),
        None => Ok(()),
    }
}

/// A renamed file stays in its subfolder, which is the start of its command's name.
fn file_name_for(name: &str, old_file: &str) -> Result<String> {
    let prefix = old_file.rsplit_once('/').map(|(subfolder, _)| to_dsh_name(subfolder) + "-").unwrap_or_default();
    match name.strip_prefix(&prefix).filter(|stem| !stem.is_empty()) {
        Some(stem) => Ok(format!("{stem}.md")),
        None => {
            let problem =
                message!("a command in this subfolder starts with {prefix}", "此子文件夹中的命令须以 {prefix} 开头");
            Err(Failure::new(ErrorCode::InvalidName, problem))
        }
    }
}

fn set_dialect(text: &str, claude_syntax: bool, path: &Path) -> Result<String> {
    set_field(text, DIALECT, if claude_syntax { Some(CLAUDE) } else { None }).map_err(malformed(path))
}

fn write(path: &Path, expect: Expect, draft: &CommandDraft) -> Result<()> {
    let change = |text: Option<&str>| {
        let changed = match draft.whole_file {
            Some(true) => draft.template.clone(),
            _ => apply_fields(text.unwrap_or_default(), draft, path)?,
        };
        CommandFile::from_markdown(&changed, path, Tool::Dsh)?.check_not_empty(path)?;
        Ok(changed)
    };
    Edit { expect, cap: MAX_BYTES, private: false }.apply(path, change).map(drop)
}

/// Only the parts that differ are rewritten.
fn apply_fields(text: &str, draft: &CommandDraft, path: &Path) -> Result<String> {
    let Ok(old) = CommandFile::from_markdown(text, path, Tool::Dsh) else {
        // The user chose to save over a file whose header someone broke meanwhile.
        return apply_fields("", draft, path);
    };
    let mut changed = text.to_owned();
    if old.template != draft.template {
        changed = set_body(text, &format!("{}\n", draft.template.trim_end())).map_err(malformed(path))?;
    }
    let fields =
        [(DESCRIPTION, old.description, &draft.description), (ARGUMENT_HINT, old.argument_hint, &draft.argument_hint)];
    for (key, _, new) in fields.iter().filter(|(_, old, new)| old.trim() != new.trim()) {
        // A JSON string is also a YAML one.
        let quoted = Some(new.trim()).filter(|new| !new.is_empty()).map(|new| serde_json::json!(new).to_string());
        changed = set_field(&changed, key, quoted.as_deref()).map_err(malformed(path))?;
    }
    match draft.claude_syntax {
        Some(wanted) if wanted != (old.dialect == Dialect::Claude) => set_dialect(&changed, wanted, path),
        _ => Ok(changed),
    }
}
