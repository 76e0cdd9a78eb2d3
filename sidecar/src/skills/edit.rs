//! Reading, changing and deleting a skill that exists.

use super::{MAX_FILE_BYTES, SkillAddress, SkillRoot, resolve};
use crate::{
    commands::conduct::{NO_MODEL, USER},
    failure::{ErrorCode, Failure, Result},
    files::{
        edit::{self, Edit, Expect},
        header::{self, HeaderError},
        header_edit,
        text::Fault,
    },
    message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{fs, path::PathBuf};

/// Our own key, in a skill that is switched off: who alone could invoke it before, `user` or `model`.
const WHEN_ENABLED: &str = "when-enabled";

#[derive(Deserialize, JsonSchema)]
pub struct SkillParams {
    roots: Vec<SkillRoot>,
    address: SkillAddress,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SkillSwitchParams {
    #[serde(flatten)]
    skill: SkillParams,
    /// Absent leaves the field alone.
    model_invocable: Option<bool>,
    user_invocable: Option<bool>,
    /// Replaces both invocation switches: off for both, or back to what the skill was before it was switched off.
    enabled: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct SkillSaveParams {
    #[serde(flatten)]
    skill: SkillParams,
    text: String,
    /// Of the file that the text replaces. Absent writes a file that was deleted again.
    version: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct SkillFile {
    text: String,
    /// Of the file on disk that the text is, or is to replace.
    version: String,
}

#[derive(Serialize, JsonSchema)]
pub struct SkillSaved {
    version: String,
}

#[derive(Serialize, JsonSchema)]
pub struct SkillDeleteResult {}

impl SkillParams {
    fn not_found(&self) -> Failure {
        let entry = &self.address.entry;
        let problem = message!("there is no skill \"{entry}\" in that folder", "该目录中没有技能“{entry}”");
        Failure::new(ErrorCode::NotFound, problem)
    }

    fn root(&self) -> Result<&SkillRoot> {
        let root = self.roots.iter().find(|root| root.id() == self.address.root).ok_or_else(|| self.not_found())?;
        if root.is_read_only() {
            let problem =
                message!("skills that come with dsh or a plugin cannot be changed", "dsh 或插件自带的技能不能修改");
            return Err(Failure::new(ErrorCode::ReadOnly, problem));
        }
        Ok(root)
    }

    fn locate(&self) -> Result<(&SkillRoot, PathBuf)> {
        let root = self.root()?;
        Ok((root, root.file_of(&self.address.entry).ok_or_else(|| self.not_found())?))
    }
}

pub fn read(skill: SkillParams) -> Result<SkillFile> {
    let (_, file) = skill.locate()?;
    let loaded = edit::load(&file, MAX_FILE_BYTES)?.ok_or_else(|| Fault::Missing.at(&file))?;
    Ok(SkillFile { text: loaded.text, version: loaded.version })
}

pub fn switch(params: SkillSwitchParams) -> Result<SkillFile> {
    let SkillSwitchParams { skill, model_invocable, user_invocable, enabled } = params;
    let SkillFile { text, version } = read(skill)?;
    let changed = match enabled {
        Some(true) => switch_on(&text),
        Some(false) => switch_off(&text),
        None => set_invocation(&text, model_invocable, user_invocable),
    };
    let text = changed.map_err(|error| {
        Failure::new(ErrorCode::Malformed, message!("{error}; edit the file instead", "{error}；请直接编辑文件"))
    })?;
    Ok(SkillFile { text, version })
}

fn switch_off(text: &str) -> Result<String, HeaderError> {
    let document = header::parse(text)?;
    let flag = |key, default| document.get(key).map_or(Ok(default), header::Field::flag);
    let only = match (!flag(NO_MODEL, false)?, flag(USER, true)?) {
        (false, false) => return Ok(text.to_owned()),
        (true, true) => None,
        (false, true) => Some("user"),
        (true, false) => Some("model"),
    };
    header_edit::set_field(&set_invocation(text, Some(false), Some(false))?, WHEN_ENABLED, only)
}

fn switch_on(text: &str) -> Result<String, HeaderError> {
    let document = header::parse(text)?;
    let flag = |key, default| document.get(key).map_or(Ok(default), header::Field::flag);
    // A second tab may have switched it on already, and must not widen it now.
    if !flag(NO_MODEL, false)? || flag(USER, true)? {
        return Ok(text.to_owned());
    }
    let only = document.get(WHEN_ENABLED).map(header::Field::text).unwrap_or_default();
    set_invocation(text, Some(only != "user"), Some(only != "model"))
}

/// `None` leaves that field alone.
fn set_invocation(text: &str, by_model: Option<bool>, by_user: Option<bool>) -> Result<String, HeaderError> {
    let mut text = header_edit::set_field(text, WHEN_ENABLED, None)?;
    if let Some(by_model) = by_model {
        text = set_flag(&text, NO_MODEL, false, !by_model)?;
    }
    if let Some(by_user) = by_user {
        text = set_flag(&text, USER, true, by_user)?;
    }
    Ok(text)
}

/// A field that returns to its default goes, so that off and on again leaves the file as it was. A comment keeps it.
fn set_flag(text: &str, key: &str, default: bool, wanted: bool) -> Result<String, HeaderError> {
    let document = header::parse(text)?;
    let field = document.get(key);
    if field.map_or(Ok(default), header::Field::flag) == Ok(wanted) {
        return Ok(text.to_owned());
    }
    let has_comment = field.and_then(|field| text.lines().nth(field.line - 1)).is_some_and(|line| line.contains(" #"));
    header_edit::set_field(text, key, (wanted != default || has_comment).then(|| wanted.to_string()).as_deref())
}

pub fn save(SkillSaveParams { skill, text, version }: SkillSaveParams) -> Result<SkillSaved> {
    let (root, entry) = (skill.root()?, &skill.address.entry);
    let path = match root.file_of(entry) {
        Some(path) => path,
        None => {
            let path = root.vacant_file_of(entry).ok_or_else(|| skill.not_found())?;
            root.check_contained()?;
            path
        }
    };
    let how = Edit { expect: Expect::of(version.as_deref()), cap: MAX_FILE_BYTES, ..Edit::default() };
    Ok(SkillSaved { version: how.apply(&path, |_| Ok(text))? })
}

pub fn delete(skill: SkillParams) -> Result<SkillDeleteResult> {
    let (root, _) = skill.locate()?;
    root.check_contained()?;
    let path = root.path.join(&skill.address.entry);
    let real = resolve(&root.path).join(&skill.address.entry);
    let holds = |other: &&SkillRoot| other.path.starts_with(&path) || resolve(&other.path).starts_with(&real);
    if let Some(other) = skill.roots.iter().find(holds) {
        let (path, folder) = (path.display(), other.path.display());
        let problem = message!(
            "deleting {path} would remove the skills folder {folder}",
            "删除 {path} 会连同技能目录 {folder} 一起删除"
        );
        return Err(Failure::new(ErrorCode::Protected, problem));
    }
    if !path.is_dir() {
        edit::remove(&path)?;
        return Ok(SkillDeleteResult {});
    }
    let _lock = edit::lock_folder_of(&path)?;
    // It follows no link: of a linked folder, only the link goes.
    fs::remove_dir_all(&path).map_err(Failure::io("delete", &path))?;
    Ok(SkillDeleteResult {})
}
