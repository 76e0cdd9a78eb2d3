//! What an import copies. A file is imported alone; a folder is surveyed first, so that the user can see the list.

use super::{MAIN_FILE, MAX_FILE_BYTES, main_file_in};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{paths, text},
    message, secrets,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    fs,
    path::{Path, PathBuf},
};

const MAX_ENTRIES: usize = 5000;
const MAX_MEBIBYTES: u64 = 100;
const NOT_COPIED: [&str; 2] = [".git", "node_modules"];

#[derive(Deserialize, JsonSchema)]
pub struct SkillImportParams {
    /// A folder with a SKILL.md, or one Markdown file.
    from: String,
}

#[derive(Serialize, JsonSchema)]
pub struct SkillImportResult {
    /// The skill's main file.
    text: String,
    /// Absent when `from` is a file.
    folder: Option<SkillFolderPreview>,
}

#[derive(Serialize, JsonSchema)]
pub struct SkillFolderPreview {
    /// Besides the main file.
    files: Vec<SkillCopiedFile>,
    skipped: Vec<PathBuf>,
    /// Of the list of files. Give it to `skills/add`, which then copies nothing that was not shown.
    listing: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SkillCopiedFile {
    path: PathBuf,
    bytes: u64,
    looks_secret: bool,
}

pub fn preview(SkillImportParams { from }: SkillImportParams) -> Result<SkillImportResult> {
    let ImportSource { file, folder } = ImportSource::at(&from)?;
    let text = text::read(&file, MAX_FILE_BYTES).map_err(|fault| fault.at(&file))?;
    let Some(folder) = folder else { return Ok(SkillImportResult { text, folder: None }) };
    let contents = Contents::of(&folder)?;
    let files = contents.entries.iter().filter_map(|entry| {
        let looks_secret = secrets::is_secret_file(&entry.relative);
        Some(SkillCopiedFile { path: entry.relative.clone(), bytes: entry.bytes?, looks_secret })
    });
    let preview = SkillFolderPreview { files: files.collect(), listing: contents.listing(), skipped: contents.skipped };
    Ok(SkillImportResult { text, folder: Some(preview) })
}

pub(super) struct ImportSource {
    file: PathBuf,
    /// A real path. `None` for a single file.
    pub folder: Option<PathBuf>,
}

impl ImportSource {
    pub fn at(typed: &str) -> Result<Self> {
        let path = paths::typed(typed, paths::home().as_deref());
        if !path.is_absolute() {
            let advice = message!("give the whole path, or start it with ~", "请填写完整路径，或以 ~ 开头");
            return Err(Failure::new(ErrorCode::InvalidPath, advice));
        }
        let real = dunce::canonicalize(&path).map_err(|error| text::Fault::from(error).at(&path))?;
        if !real.is_dir() {
            return Ok(Self { file: path, folder: None });
        }
        let Some(file) = main_file_in(&real) else {
            let problem = message!("{path} has no {MAIN_FILE}", "{path} 中没有 {MAIN_FILE}", path = path.display());
            return Err(Failure::new(ErrorCode::Missing, problem));
        };
        Ok(Self { file, folder: Some(real) })
    }
}

/// A folder's files and subfolders, measured before anything is written.
#[derive(Default)]
pub(super) struct Contents {
    /// Each folder comes before what it holds.
    pub entries: Vec<ImportedFile>,
    /// Links that lead out of the folder or to a folder, and special files.
    pub skipped: Vec<PathBuf>,
    bytes: u64,
}

pub(super) struct ImportedFile {
    pub relative: PathBuf,
    pub real: PathBuf,
    /// `None` for a folder.
    pub bytes: Option<u64>,
}

impl Contents {
    pub fn of(top: &Path) -> Result<Self> {
        let mut contents = Self::default();
        let mut waiting = vec![PathBuf::new()];
        while let Some(below) = waiting.pop() {
            let folder = top.join(&below);
            for entry in fs::read_dir(&folder).map_err(Failure::io("read", &folder))? {
                let name = entry.map_err(Failure::io("read", &folder))?.file_name();
                let is_main = below.as_os_str().is_empty() && name.eq_ignore_ascii_case(MAIN_FILE);
                if !is_main && !NOT_COPIED.iter().any(|left_out| name == *left_out) {
                    contents.add(top, below.join(name), &mut waiting)?;
                }
            }
        }
        contents.entries.sort_by(|one, other| one.relative.cmp(&other.relative));
        contents.skipped.sort();
        Ok(contents)
    }

    fn add(&mut self, top: &Path, relative: PathBuf, waiting: &mut Vec<PathBuf>) -> Result<()> {
        let path = top.join(&relative);
        let real = dunce::canonicalize(&path).ok().filter(|real| real.starts_with(top));
        match real.and_then(|real| Some((real.metadata().ok()?, real))) {
            Some((metadata, real)) if metadata.is_file() => {
                self.bytes += metadata.len();
                self.entries.push(ImportedFile { relative, real, bytes: Some(metadata.len()) });
            }
            Some((metadata, real)) if metadata.is_dir() && !path.is_symlink() => {
                waiting.push(relative.clone());
                self.entries.push(ImportedFile { relative, real, bytes: None });
            }
            _ => self.skipped.push(relative),
        }
        if self.entries.len() + self.skipped.len() > MAX_ENTRIES || self.bytes > MAX_MEBIBYTES << 20 {
            let problem = message!(
                "{top} is over the limit of {MAX_ENTRIES} files or {MAX_MEBIBYTES} MiB; to import only its {MAIN_FILE}, name that file",
                "{top} 超过了 {MAX_ENTRIES} 个文件或 {MAX_MEBIBYTES} MiB 的上限；若只导入其中的 {MAIN_FILE}，请填写该文件的路径",
                top = top.display()
            );
            return Err(Failure::new(ErrorCode::TooLarge, problem));
        }
        Ok(())
    }

    /// A digest of the names.
    pub fn listing(&self) -> String {
        let names: Vec<_> = self.entries.iter().map(|entry| entry.relative.as_os_str().as_encoded_bytes()).collect();
        text::digest(names.join(&0))
    }
}
