//! New and imported skills. One appears whole or not at all.

use super::{
    MAIN_FILE, MAX_FILE_BYTES, SkillRoot, header,
    import::{Contents, ImportSource},
    is_valid_name, resolve,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{edit, in_use, text},
    message,
    process::Cancel,
    project::Scope,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    fs,
    path::{Path, PathBuf},
};

const MAX_NAME_CHARS: usize = 64;
/// The skill is built one level below it, where dsh does not look.
const STAGING: &str = ".dsh-sidecar-staging";

#[derive(Deserialize, JsonSchema)]
pub struct SkillNewParams {
    name: String,
    description: String,
    instructions: String,
}

#[derive(Serialize, JsonSchema)]
pub struct SkillDraft {
    text: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct SkillAddParams {
    roots: Vec<SkillRoot>,
    place: Scope,
    /// The name that dsh read in `text`.
    name: String,
    text: String,
    /// When this is a folder, its other files are copied too.
    from: Option<String>,
    /// From the folder's preview. The import is refused if the folder now holds other files.
    listing: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct SkillAdded {
    path: PathBuf,
    /// What was not copied: links that lead out of the folder or to a folder, and special files.
    skipped: Vec<PathBuf>,
}

fn check_name(name: &str) -> Result<()> {
    if name.len() <= MAX_NAME_CHARS && is_valid_name(name) {
        return Ok(());
    }
    let rule = message!(
        "a skill's name is up to {MAX_NAME_CHARS} lowercase letters, digits and single hyphens",
        "技能名称最多 {MAX_NAME_CHARS} 个字符，只能使用小写字母、数字和单个连字符"
    );
    Err(Failure::new(ErrorCode::InvalidName, rule))
}

pub fn compose(SkillNewParams { name, description, instructions }: SkillNewParams) -> Result<SkillDraft> {
    let (name, description) = (name.trim(), description.split_whitespace().collect::<Vec<_>>().join(" "));
    check_name(name)?;
    if description.is_empty() {
        return Err(Failure::new(
            ErrorCode::InvalidSkill,
            message!("the description is missing; the model chooses a skill by it", "缺少描述；模型依据描述选择技能"),
        ));
    }
    let (name, description) = (yaml_text(name), yaml_text(&description));
    let text = format!("---\nname: {name}\ndescription: {description}\n---\n\n{}\n", instructions.trim());
    Ok(SkillDraft { text: text::normalise(text) })
}

/// Bare where YAML reads it back as the same text. A JSON string is a YAML string too.
fn yaml_text(text: &str) -> String {
    let is_word = ["true", "false", "null"].iter().any(|word| text.eq_ignore_ascii_case(word));
    let is_plain =
        text.starts_with(char::is_alphabetic) && !text.contains(|c: char| c.is_control() || ":#".contains(c));
    if is_plain && !is_word { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}

pub fn add(params: SkillAddParams, cancel: &Cancel) -> Result<SkillAdded> {
    let SkillAddParams { roots, place, name, text, from, listing } = params;
    check_name(&name)?;
    let destination = super::destination(place, &roots)?;
    let root = &destination.path;
    let path = root.join(&name);
    let contents = match from.as_deref().map(ImportSource::at).transpose()?.and_then(|source| source.folder) {
        Some(folder) => contents_to_copy(&folder, root, listing.as_deref())?,
        None => Contents::default(),
    };

    let _lock = edit::lock_folder_of(&path)?;
    if let Some(taken) = [path.clone(), path.with_extension("md")].iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(edit::already_exists(taken));
    }
    if let Some(file) = file_named(destination, &name) {
        let file = file.display();
        let problem = message!("{file} already has the name {name}", "{file} 已使用名称 {name}");
        return Err(Failure::new(ErrorCode::Exists, problem));
    }
    // Under the lock, one that is there was left by a killed process.
    let _ = fs::remove_dir_all(root.join(STAGING));
    let staging = tempfile::Builder::new().prefix(STAGING).rand_bytes(0).tempdir_in(root);
    let staging = staging.map_err(Failure::io("write in", root))?;
    let staged = staging.path().join(&name);
    let how = edit::Edit { cap: MAX_FILE_BYTES, ..edit::Edit::default() };
    how.apply(&staged.join(MAIN_FILE), |_| Ok(text))?;
    for entry in &contents.entries {
        check_not_cancelled(cancel)?;
        let copy = staged.join(&entry.relative);
        let copied = if entry.bytes.is_some() { fs::copy(&entry.real, &copy).map(drop) } else { fs::create_dir(&copy) };
        copied.map_err(Failure::io("copy", &entry.real))?;
    }
    check_not_cancelled(cancel)?;
    in_use::retry(|| fs::rename(&staged, &path)).map_err(Failure::io("create", &path))?;
    Ok(SkillAdded { path, skipped: contents.skipped })
}

/// dsh goes by the name in a skill's header, whatever its folder is called, and drops one of two with the same name.
fn file_named(root: &SkillRoot, name: &str) -> Option<PathBuf> {
    let entries = fs::read_dir(&root.path).ok()?.flatten();
    entries.filter_map(|entry| root.file_of(entry.file_name().to_str()?)).find(|file| {
        text::read(file, MAX_FILE_BYTES).is_ok_and(|text| header::read(&text).is_ok_and(|header| header.name == name))
    })
}

fn contents_to_copy(folder: &Path, root: &Path, shown_listing: Option<&str>) -> Result<Contents> {
    let path = folder.display();
    if resolve(root).starts_with(folder) {
        let problem = message!("{path} holds the skills folder itself", "{path} 包含技能目录本身");
        return Err(Failure::new(ErrorCode::InvalidPath, problem));
    }
    let contents = Contents::of(folder)?;
    if shown_listing.is_some_and(|shown| shown != contents.listing()) {
        let problem = message!(
            "the files in {path} changed after they were listed; nothing was copied",
            "{path} 中的文件在列出之后有变化；没有复制任何内容"
        );
        return Err(Failure::new(ErrorCode::Conflict, problem));
    }
    Ok(contents)
}

fn check_not_cancelled(cancel: &Cancel) -> Result<()> {
    if cancel.is_cancelled() {
        return Err(Failure::new(ErrorCode::Cancelled, message!("the skill was not added", "技能未添加")));
    }
    Ok(())
}
