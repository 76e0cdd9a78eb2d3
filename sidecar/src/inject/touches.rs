//! The paths that came up since the last step.

use super::{scene::Scene, shell, situation::ObservedCall, words};
use crate::files::paths;
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

/// For paths in prompts and commands. Those of file tools always count.
pub const MAX_NAMED_PATHS: usize = 1_000;
const MAX_PATH_BYTES: usize = 1_024;

#[derive(Debug)]
pub struct Touch {
    pub path: PathBuf,
    pub worktree: Option<PathBuf>,
    /// The same file in the project itself; `path` when that lies in no worktree.
    pub in_project: PathBuf,
}

#[derive(Debug, Default)]
pub struct Touches {
    /// Oldest first.
    pub list: Vec<Touch>,
    /// The files whose writes we held.
    pub held: Vec<String>,
    pub is_cut_short: bool,
    seen: HashSet<PathBuf>,
}

impl Touches {
    pub fn gather(scene: &Scene) -> Self {
        let mut touches = Self::default();
        let current = scene.current_folder();
        for call in &scene.situation.calls {
            let folder = call.cwd.as_deref().or(current);
            if let Some(path) = call.file().and_then(|file| absolute(scene, folder, file)) {
                let spelled = path.to_string_lossy().into_owned();
                if call.held && !touches.held.contains(&spelled) {
                    touches.held.push(spelled);
                }
                touches.add(scene, path);
            }
            touches.add_command(scene, folder, call);
        }
        for prompt in &scene.situation.prompts {
            touches.add_words(scene, current, words::path_words(prompt));
        }
        touches
    }

    fn add_command(&mut self, scene: &Scene, folder: Option<&Path>, call: &ObservedCall) {
        let Some(script) = call.shell_command() else { return };
        let mut folder = absolute(scene, folder, call.arguments.workdir.as_deref().unwrap_or("."));
        for words in shell::commands(script, call.tool != "pwsh") {
            // A quoted script, as in `bash -c "…"`, has paths of its own.
            let inner = words.iter().filter(|word| word.contains(' ')).flat_map(|word| words::path_words(word));
            let outer = words.iter().map(String::as_str).filter(|word| !word.starts_with('-') && !word.contains('\n'));
            self.add_words(scene, folder.as_deref(), outer.chain(inner));
            if let [command, .., target] = words.as_slice()
                && matches!(command.as_str(), "cd" | "pushd" | "Set-Location")
            {
                folder = absolute(scene, folder.as_deref(), target);
            }
        }
    }

    fn add_words<'w>(&mut self, scene: &Scene, folder: Option<&Path>, words: impl Iterator<Item = &'w str>) {
        let listing = folder.and_then(|folder| scene.list(&scene.locator.folder(folder).ok()?).ok());
        let exists = |word: &str| {
            listing
                .as_ref()
                .is_some_and(|listing| listing.files.binary_search_by(|name| name.as_str().cmp(word)).is_ok())
        };
        for word in words.filter(|word| word.len() <= MAX_PATH_BYTES && (words::looks_like_path(word) || exists(word)))
        {
            if self.list.len() >= MAX_NAMED_PATHS {
                self.is_cut_short = true;
                return;
            }
            if let Some(path) = absolute(scene, folder, word) {
                self.add(scene, path);
            }
        }
    }

    /// A rule may know a file by the path that was used or by the one that its links lead to.
    fn add(&mut self, scene: &Scene, spelled: PathBuf) {
        if self.seen.contains(&spelled) {
            return;
        }
        for path in [scene.locator.resolve(&spelled), spelled] {
            if self.seen.insert(path.clone()) {
                let worktree = path.parent().and_then(|folder| scene.worktree_of(folder));
                self.list.push(Touch { in_project: scene.in_project(&path, worktree.as_deref()), worktree, path });
            }
        }
    }
}

pub fn absolute(scene: &Scene, folder: Option<&Path>, path: &str) -> Option<PathBuf> {
    let path = paths::expand_home(path, scene.home());
    Some(paths::tidy(&if path.is_absolute() { path } else { folder?.join(path) }))
}
