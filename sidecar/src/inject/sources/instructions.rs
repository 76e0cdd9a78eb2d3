//! Agents mode, and the files that dsh loads by itself.

use crate::{
    files::disk::Text,
    inject::{
        config::{InjectConfig, InjectMode},
        frame,
        reason::Reason,
        scene::Scene,
    },
};
use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    sync::Arc,
};

const DSH_NAMES: [&str; 4] = ["AGENTS.md", "CLAUDE.md", "AGENTS.local.md", "CLAUDE.local.md"];

pub struct Instruction {
    pub path: PathBuf,
    pub text: Arc<Text>,
    /// Of the text as it would stand in one of our frames.
    pub digest: String,
}

/// dsh drops any other name without a word.
pub fn check_name(name: &str) -> Result<(), Reason> {
    if name.contains(['/', '\\']) || matches!(name, "." | "..") { Err(Reason::NotBareName) } else { Ok(()) }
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

/// What dsh loads at the session's start.
pub fn loaded_by_dsh(scene: &Scene) -> Vec<Instruction> {
    let names = match &scene.situation.session.instruction_names {
        Some(names) if names.is_empty() => return Vec::new(),
        Some(names) => Cow::Borrowed(names),
        None => {
            Cow::Owned(DSH_NAMES.map(String::from).into_iter().chain(candidates(&scene.situation.config)).collect())
        }
    };
    let places = &scene.injector.places;
    let personal = [&places.dsh_home, &places.agents_home].map(|home| home.join(DSH_NAMES[0]));
    let folders = scene.start.as_deref().map(|start| scene.chain_to(start)).unwrap_or_default();
    let project = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    personal.into_iter().chain(project).filter_map(|path| read(scene, &path)).collect()
}

fn read(scene: &Scene, path: &Path) -> Option<Instruction> {
    let text = scene.read(&scene.locator.locate(path).ok()?).ok()?;
    let digest = match frame::escape(&text.content) {
        Cow::Borrowed(_) => text.digest.clone(),
        Cow::Owned(escaped) => Text::new(escaped).digest,
    };
    Some(Instruction { path: path.to_owned(), text, digest })
}
