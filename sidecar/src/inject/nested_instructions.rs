//! An AGENTS.md below the session's folder, treated like a rule for its subtree.
//!
//! dsh loads such a file only after its own read, write or edit tool has succeeded there. We also send it for a shell
//! command, a changed file, a path in a prompt, and before a write. Our message has the `source` of dsh's own, so dsh
//! sends no second copy and follows the file's later edits.

use super::{Decision, frame, instructions};
use crate::{
    dsh::instructions::{InstructionChange, InstructionsSource},
    files::{boundary, disk::Text, text},
    rules::escape,
    rules::{config::InjectMode, sources},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(Debug, Serialize, JsonSchema)]
pub struct InstructionsMessage {
    pub text: String,
    source: InstructionsSource,
}

pub(super) struct NestedFile {
    path: PathBuf,
    /// From the folder that dsh takes for the project's root.
    relative: PathBuf,
    text: Arc<Text>,
    /// The agent has already changed these files below it.
    changed: Vec<String>,
}

impl Decision<'_> {
    pub(super) fn instructions_message(&self) -> Option<InstructionsMessage> {
        let files = self.missing_instructions();
        if files.is_empty() {
            return None;
        }
        let (mut text, mut changes) = (String::new(), Vec::new());
        for file in files {
            text += &frame::nested_instructions(&file.path, &file.text.content);
            if !file.changed.is_empty() {
                text += &frame::already_changed(&file.changed);
            }
            // dsh's digest covers the file's own line ends, which our text has lost.
            let on_disk = text::read_bytes(&file.path, self.inputs.config.max_file_bytes * 2).ok();
            let on_disk = on_disk.and_then(|bytes| text::decode(&bytes).ok());
            changes.push(InstructionChange::set(&file.relative, on_disk.as_ref().unwrap_or(&file.text.content)));
        }
        let text = [frame::UPDATE.open, &text, frame::UPDATE.close].concat();
        Some(InstructionsMessage { text, source: InstructionsSource::new(changes) })
    }

    /// The instruction files between the session's folder and this step's paths that the model does not have.
    pub(super) fn missing_instructions(&self) -> Vec<NestedFile> {
        let inputs = self.inputs;
        let Some(current) = inputs.current_folder().filter(|_| !self.touches.list.is_empty()) else { return vec![] };
        // dsh's own search does not end at the home folder.
        let root = boundary::checkout_root(inputs.locator, current, None).unwrap_or(current);
        let mut found = self.instruction_files_below(root, current);
        if !found.is_empty() {
            // This leaves out ignored folders and dependencies.
            let searched = sources::folders_to_search(inputs, found.keys().copied());
            found.retain(|folder, _| searched.contains(folder));
        }

        let mut missing = Vec::new();
        let mut bytes_left = inputs.config.max_total_bytes;
        for (folder, paths) in found {
            // Like dsh, send a text once when AGENTS.md and CLAUDE.md are the same.
            let mut texts_here = HashSet::new();
            for path in paths {
                let Some(text) = self.read_instructions(&path) else { continue };
                let relative = path.strip_prefix(root).unwrap_or(&path).to_owned();
                let is_new = texts_here.insert(text.content.trim().to_owned()) && !self.model_has(&relative, &text);
                if let Some(left) = bytes_left.checked_sub(text.content.len() as u64).filter(|_| is_new) {
                    bytes_left = left;
                    missing.push(NestedFile { path, relative, text, changed: self.changed_below(folder) });
                }
            }
        }
        missing
    }

    /// By folder, for the folders that this step's paths lie in. dsh has loaded the files of `current` and above.
    fn instruction_files_below(&self, root: &Path, current: &Path) -> BTreeMap<&Path, Vec<PathBuf>> {
        let names = instructions::names(self.inputs, &self.inputs.situation.session);
        let (mut found, mut visited) = (BTreeMap::new(), HashSet::new());
        for touch in self.touches.list.iter().filter(|touch| touch.path.starts_with(root)) {
            for folder in touch.path.ancestors().skip(usize::from(!touch.is_folder)) {
                if !visited.insert(folder.as_os_str()) || current.starts_with(folder) {
                    break;
                }
                let listing = self.inputs.locator.folder(folder).and_then(|located| self.inputs.list(&located));
                let Ok(listing) = listing else { continue };
                let is_here =
                    |name: &&String| listing.files.binary_search(name).is_ok() || listing.links.contains(name);
                let paths: Vec<PathBuf> = names.iter().filter(is_here).map(|name| folder.join(name)).collect();
                if !paths.is_empty() {
                    found.insert(folder, paths);
                }
            }
        }
        found
    }

    fn read_instructions(&self, path: &Path) -> Option<Arc<Text>> {
        let file = self.inputs.locator.locate(path).ok()?;
        self.inputs.boundary.admit(&file).ok()?;
        self.inputs.boundary.refuse_secret(&file.real, &file.links).ok()?;
        if sources::is_excluded(self.inputs, &self.inputs.situation.session, path) {
            return None;
        }
        self.inputs.read(&file).ok().filter(|text| !text.content.trim().is_empty())
    }

    /// From dsh, or because an entry leads to the same text.
    fn model_has(&self, relative: &Path, text: &Text) -> bool {
        let history = &self.inputs.situation.history;
        if history.instructions.keys().any(|known| Path::new(known.trim_start_matches("./")) == relative) {
            return true;
        }
        let digest = text::digest(escape(&text.content).as_ref());
        let mut due =
            [InjectMode::EveryRound, InjectMode::WhenNeeded].into_iter().flat_map(|mode| self.selection.due(mode));
        due.any(|due| due.content.body.digest == digest)
            || history.block.iter().flatten().any(|file| file.digest == digest)
            || self.inputs.loaded_by_dsh().iter().any(|file| file.digest == digest)
    }

    fn changed_below(&self, folder: &Path) -> Vec<String> {
        let changed = self.touches.list.iter().filter(|touch| touch.is_changed && touch.path.starts_with(folder));
        changed.map(|touch| touch.path.to_string_lossy().into_owned()).collect()
    }
}
