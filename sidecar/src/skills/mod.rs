//! Skill files. dsh loads those in its own folders, which this module lists and edits. `find`, `offer` and `run` load
//! the others, as Claude Code does.

pub mod add;
pub mod edit;
pub mod find;
mod header;
pub mod import;
pub mod list;
pub mod offer;
pub mod refusal;
pub mod run;

use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{boundary::Boundary, disk::LiveDisk, locate::Locator, text},
    message,
    project::Scope,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    fs,
    path::{Path, PathBuf},
};

const MAIN_FILE: &str = "SKILL.md";
const MAX_FILE_BYTES: u64 = 1 << 20;
/// dsh's own, inside the personal folder.
const SYSTEM_FOLDER: &str = ".system";

/// A folder that one of dsh's providers reads.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SkillRoot {
    path: PathBuf,
    /// `project-dsh`, `project-agents`, `custom`, `user-dsh`, `user-agents` or `bundled`.
    source: String,
    project_root: Option<PathBuf>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SkillInvocation {
    model_invocable: bool,
    user_invocable: bool,
}

/// How the browser names a skill.
#[derive(Serialize, Deserialize, JsonSchema)]
struct SkillAddress {
    /// A group's `id`.
    root: String,
    /// The name of a folder or Markdown file directly in that root.
    entry: String,
}

fn resolve(path: &Path) -> PathBuf {
    Locator::new(&LiveDisk::default()).resolve(path)
}

/// dsh's rule: lowercase letters and digits, with single hyphens between them.
fn is_valid_name(name: &str) -> bool {
    name.split('-').all(|part| !part.is_empty() && part.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9')))
}

impl SkillRoot {
    fn id(&self) -> String {
        text::digest(self.path.as_os_str().as_encoded_bytes())
    }

    /// It belongs to dsh or to an installed package.
    fn is_read_only(&self) -> bool {
        self.source == "bundled" || (self.source == "custom" && self.path.iter().any(|part| part == "node_modules"))
    }

    /// Where a project's skills folder really is, when a link takes it across the project boundary.
    fn outside_target(&self) -> Option<PathBuf> {
        let disk = LiveDisk::default();
        let locator = Locator::new(&disk);
        let boundary = Boundary::of_this_user(&locator, Some(self.project_root.as_deref()?), &[]);
        boundary.admit_path(&self.path).err().map(|_| locator.resolve(&self.path))
    }

    /// Refuses to add or delete through a link that a cloned repository could have planted.
    fn check_contained(&self) -> Result<()> {
        let Some(real) = self.outside_target() else { return Ok(()) };
        let (root, real) = (self.path.display(), real.display());
        let problem = message!("{root} leads out of the project, to {real}", "{root} 指向项目之外的 {real}");
        Err(Failure::new(ErrorCode::OutsideProject, problem))
    }

    /// Where the Markdown file of `entry` would be, if that name is free or its folder has lost the file.
    fn vacant_file_of(&self, entry: &str) -> Option<PathBuf> {
        if Path::new(entry).file_name()? != entry || entry == SYSTEM_FOLDER {
            return None;
        }
        let path = self.path.join(entry);
        if path.is_dir() && !path.is_symlink() {
            Some(path.join(MAIN_FILE))
        } else if path.symlink_metadata().is_ok() {
            None
        } else {
            Some(if entry.ends_with(".md") { path } else { path.join(MAIN_FILE) })
        }
    }

    /// The Markdown file of `entry`, if that names a skill in this root.
    fn file_of(&self, entry: &str) -> Option<PathBuf> {
        let path = self.path.join(entry);
        if Path::new(entry).file_name()? != entry || entry == SYSTEM_FOLDER {
            None
        } else if path.is_dir() {
            main_file_in(&path)
        } else {
            // A link whose target is gone is listed too, so that it can be deleted.
            let is_skill = if path.exists() { entry.ends_with(".md") } else { path.is_symlink() };
            is_skill.then_some(path)
        }
    }
}

/// Also in another letter case, so that the user can be told why dsh does not see it.
fn main_file_in(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(MAIN_FILE)).filter(|file| file.symlink_metadata().is_ok()).or_else(|| {
        let mut entries = fs::read_dir(folder).ok()?.flatten();
        entries.find(|entry| entry.file_name().eq_ignore_ascii_case(MAIN_FILE)).map(|entry| entry.path())
    })
}

/// The one folder that new skills go into. dsh has none for a plugin.
fn destination(scope: Scope, roots: &[SkillRoot]) -> Result<&SkillRoot> {
    let (source, kind) = match scope {
        Scope::Project => ("project-dsh", message!("project", "项目")),
        Scope::Personal => ("user-dsh", message!("personal", "个人")),
        Scope::Plugin => ("plugin", message!("plugin", "插件")),
    };
    let mut matching = roots.iter().filter(|root| root.source == source);
    let Some(root) = matching.next() else {
        let problem = message!("dsh reads no {kind} skills folder here", "dsh 在此不读取{kind}技能目录");
        return Err(Failure::new(ErrorCode::NoDestination, problem));
    };
    if matching.any(|other| other.path != root.path) {
        let problem = message!("dsh reads more than one {kind} skills folder here", "dsh 在此读取多个{kind}技能目录");
        return Err(Failure::new(ErrorCode::NoDestination, problem));
    }
    root.check_contained().map(|()| root)
}
