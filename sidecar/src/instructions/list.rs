//! The files of a scope, each with what dsh does with it.

use super::{InstructionDiscovered, InstructionFacts, InstructionLoader, is_excluded};
use crate::{
    dsh::instructions::{PERSONAL_NAME, is_valid_name, personal_files},
    failure::Result,
    files::{
        boundary::Boundary,
        disk::LiveDisk,
        locate::Locator,
        paths,
        text::{self, Fault},
    },
    project::Project,
    tokens,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

const MAX_EDIT_BYTES: u64 = 1 << 20;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InstructionsList {
    /// The files in dsh's order, followed by the files that can be created.
    pub(super) files: Vec<InstructionFile>,
    /// Absent when dsh loads no instruction files in this scope.
    pub(super) limits: Option<InstructionLimits>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct InstructionLimits {
    /// The default preset's, for all files together.
    budget_bytes: u64,
    /// With dsh's frame.
    used_bytes: u64,
    used_tokens: u64,
    /// dsh passes over a larger file.
    source_bytes: u64,
    pub edit_bytes: u64,
    /// An open conversation's preset has other limits.
    differ: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct InstructionFile {
    pub id: String,
    name: String,
    pub path: PathBuf,
    personal: bool,
    pub status: InstructionStatus,
    bytes: Option<u64>,
    /// An estimate.
    tokens: Option<u64>,
    /// Of a truncated file.
    included_bytes: Option<u64>,
    /// Where a link leads.
    pub target: Option<PathBuf>,
    /// A project's link that leads out of the project, into `.git` or to a file that looks like a secret.
    pub outside: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) enum InstructionStatus {
    Loaded,
    Truncated,
    OverBudget,
    /// By `claudeMdExcludes`. dsh still counts it against its budget.
    Excluded,
    /// An earlier file in its folder has the same text.
    Duplicate,
    TooLarge,
    NotUtf8,
    Unreadable,
    BrokenLink,
    Absent,
}

pub fn list(facts: InstructionFacts) -> Result<InstructionsList> {
    Ok(describe(&facts))
}

pub(super) fn describe(facts: &InstructionFacts) -> InstructionsList {
    let loaders: Vec<_> = facts.loaders.iter().filter(|loader| loader.is_on()).collect();
    let Some(first) = loaders.first() else { return InstructionsList { files: Vec::new(), limits: None } };
    let limits = InstructionLimits {
        budget_bytes: first.max_bytes as u64,
        used_bytes: first.rendered.len() as u64,
        used_tokens: tokens::estimate(&first.rendered),
        source_bytes: first.max_source_bytes,
        edit_bytes: loaders.iter().map(|loader| loader.max_source_bytes).fold(MAX_EDIT_BYTES, u64::min),
        differ: (loaders.iter())
            .any(|other| (other.max_bytes, other.max_source_bytes) != (first.max_bytes, first.max_source_bytes)),
    };

    let mut seen = HashSet::new();
    let mut files = Vec::new();
    facts.location().open(|project| {
        for loader in &loaders {
            let new = loader.discovered.iter().filter(|found| seen.insert(found.absolute_path.clone()));
            files.extend(new.map(|found| discovered(project, found, loader)));
        }
    });
    let in_workspace = facts.cwd.iter().flat_map(|cwd| candidates_in(cwd, facts));
    for path in std::iter::once(paths::dsh_home().join(PERSONAL_NAME)).chain(in_workspace) {
        if seen.insert(path.clone()) {
            files.extend(undiscovered(&path));
        }
    }
    InstructionsList { files, limits: Some(limits) }
}

/// Files that dsh would load if they existed, and that the page does not offer to create: the personal ones, and those
/// from the workspace up to the project's root.
pub(super) fn absent_elsewhere(facts: &InstructionFacts) -> Vec<InstructionFile> {
    let mut paths = personal_files(&paths::dsh_home(), &paths::agents_home()).to_vec();
    if let Some(cwd) = &facts.cwd {
        let disk = LiveDisk::default();
        let locator = Locator::new(&disk);
        let root = Boundary::of_this_user(&locator, Some(cwd), &[]).project;
        let is_in_project =
            |folder: &&Path| root.as_ref().is_some_and(|root| locator.resolve(folder).starts_with(root));
        paths.extend(cwd.ancestors().take_while(is_in_project).flat_map(|folder| candidates_in(folder, facts)));
    }
    paths.iter().filter_map(|path| undiscovered(path)).collect()
}

fn candidates_in(folder: &Path, facts: &InstructionFacts) -> Vec<PathBuf> {
    let names = facts.loaders.iter().filter(|loader| loader.is_on()).flat_map(|loader| &loader.candidates);
    names.filter(|name| is_valid_name(name)).map(|name| folder.join(name)).collect()
}

fn file(path: &Path, name: &str, status: InstructionStatus) -> InstructionFile {
    InstructionFile {
        id: text::digest(path.as_os_str().as_encoded_bytes()),
        name: name.to_owned(),
        path: path.to_owned(),
        personal: personal_files(&paths::dsh_home(), &paths::agents_home()).iter().any(|personal| path == personal),
        status,
        bytes: None,
        tokens: None,
        included_bytes: None,
        target: None,
        outside: false,
    }
}

fn undiscovered(path: &Path) -> Option<InstructionFile> {
    let name = path.file_name()?.to_string_lossy();
    match fs::read_link(path) {
        _ if path.exists() => None,
        Ok(target) => {
            Some(InstructionFile { target: Some(target), ..file(path, &name, InstructionStatus::BrokenLink) })
        }
        Err(_) => Some(file(path, &name, InstructionStatus::Absent)),
    }
}

fn discovered(project: &Project, found: &InstructionDiscovered, loader: &InstructionLoader) -> InstructionFile {
    let InstructionDiscovered { absolute_path: path, display_path: name } = found;
    let bytes = fs::metadata(path).map(|metadata| metadata.len()).ok();
    let content = text::read(path, loader.max_source_bytes);
    let is_excluded = is_excluded(project, path);
    let cut = loader.truncated.iter().find(|cut| cut.display_path == *name && !is_excluded);
    let status = match &content {
        _ if is_excluded => InstructionStatus::Excluded,
        _ if bytes > Some(loader.max_source_bytes) => InstructionStatus::TooLarge,
        _ if cut.is_some() => InstructionStatus::Truncated,
        _ if loader.omitted.iter().any(|omitted| omitted.absolute_path == *path) => InstructionStatus::OverBudget,
        _ if loader.rendered.contains(&format!("\n\nInstructions from: {name}\n\n")) => InstructionStatus::Loaded,
        Err(Fault::Undecodable) => InstructionStatus::NotUtf8,
        Err(_) => InstructionStatus::Unreadable,
        // We read UTF-16, and dsh does not.
        Ok(_) if fs::read(path).is_ok_and(|raw| str::from_utf8(&raw).is_err()) => InstructionStatus::NotUtf8,
        Ok(_) => InstructionStatus::Duplicate,
    };
    let file = file(path, name, status);
    let target = path.is_symlink().then(|| dunce::canonicalize(path).ok()).flatten();
    InstructionFile {
        bytes,
        tokens: content.ok().map(|content| tokens::estimate(&content)),
        included_bytes: cut.map(|cut| cut.included_bytes),
        outside: !file.personal && target.is_some() && crosses_boundary(path),
        target,
        ..file
    }
}

fn crosses_boundary(path: &Path) -> bool {
    let disk = LiveDisk::default();
    let locator = Locator::new(&disk);
    Boundary::of_this_user(&locator, path.parent(), &[]).admit_path(path).is_err()
}
