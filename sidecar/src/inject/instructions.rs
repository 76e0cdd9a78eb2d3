//! Agents mode, and the files that dsh loads by itself.

use crate::{
    dsh::instructions::{DEFAULT_NAMES, is_valid_name, personal_files},
    files::disk::Text,
    rules::escape,
    rules::{
        SessionFacts,
        config::{InjectConfig, InjectMode},
        reason::Reason,
        sources::DiskView,
    },
};
use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    sync::Arc,
};

pub struct Instruction {
    pub path: PathBuf,
    pub text: Arc<Text>,
    /// Of the text as it would stand in one of our frames.
    pub digest: String,
}

pub fn check_name(name: &str) -> Result<(), Reason> {
    if is_valid_name(name) { Ok(()) } else { Err(Reason::NotBareName) }
}

/// The names that we add to dsh's list.
pub fn candidates(config: &InjectConfig) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (name, mode) in config.entries.iter().filter(|entry| entry.enabled).filter_map(|entry| entry.target()) {
        if mode == InjectMode::Agents && check_name(name).is_ok() && !names.iter().any(|known| known == name) {
            names.push(name.into());
        }
    }
    names
}

/// The file names that dsh looks for in this session.
pub fn names<'s>(view: &DiskView, session: &'s SessionFacts) -> Cow<'s, [String]> {
    match &session.instruction_names {
        Some(names) => Cow::Borrowed(names),
        None => DEFAULT_NAMES.map(String::from).into_iter().chain(candidates(view.config)).collect(),
    }
}

/// What dsh loads at the session's start.
pub fn loaded_by_dsh(view: &DiskView, session: &SessionFacts) -> Vec<Instruction> {
    let names = names(view, session);
    if names.is_empty() {
        return Vec::new();
    }
    let places = view.places;
    let personal = personal_files(&places.dsh_home, &places.agents_home);
    let folders = view.start.as_deref().map(|start| view.chain_to(start)).unwrap_or_default();
    let project = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    personal.into_iter().chain(project).filter_map(|path| read(view, &path)).collect()
}

pub fn read(view: &DiskView, path: &Path) -> Option<Instruction> {
    let text = view.read(&view.locator.locate(path).ok()?).ok()?;
    let digest = match escape(&text.content) {
        Cow::Borrowed(_) => text.digest.clone(),
        Cow::Owned(escaped) => Text::new(escaped).digest,
    };
    Some(Instruction { path: path.to_owned(), text, digest })
}
