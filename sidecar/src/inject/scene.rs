//! One request's view of the disk: where the session is, and what the project may reach.

use super::{
    Injector, config,
    situation::Situation,
    sources::instructions::{self, Instruction},
};
use crate::files::{
    boundary::Boundary,
    disk::{Listing, Node, Text},
    locate::{Located, Locator},
    paths,
    text::Fault,
};
use std::{
    cell::{Cell, OnceCell},
    path::{Path, PathBuf},
    sync::Arc,
};

/// A decision holds every listed file at once, and the other limits would let that be gigabytes.
const MAX_READ_BYTES: usize = 128 << 20;

pub struct Scene<'a> {
    pub injector: &'a Injector,
    pub situation: &'a Situation,
    pub locator: &'a Locator<'a>,
    pub boundary: Boundary<'a>,
    /// The real path of the folder that the session started in.
    pub start: Option<PathBuf>,
    read_bytes: Cell<usize>,
    loaded_by_dsh: OnceCell<Vec<Instruction>>,
}

impl<'a> Scene<'a> {
    pub fn new(injector: &'a Injector, locator: &'a Locator<'a>, situation: &'a Situation) -> Self {
        let home = injector.places.home.as_deref();
        let start = situation.session.cwd.as_deref().filter(|cwd| cwd.is_absolute());
        let roots = config::items(&situation.config.allowed_roots).map(|root| paths::expand_home(root, home));
        let boundary =
            Boundary::new(locator, start, home, &roots.filter(|root| root.is_absolute()).collect::<Vec<_>>());
        let start = start.map(|start| locator.resolve(&paths::tidy(start)));
        Self { injector, situation, locator, boundary, start, read_bytes: Cell::new(0), loaded_by_dsh: OnceCell::new() }
    }

    /// For a second decision in the same request.
    pub fn renewed(&self) -> Self {
        Self::new(self.injector, self.locator, self.situation)
    }

    /// Read when first asked for, since most steps have no text to compare with them.
    pub fn loaded_by_dsh(&self) -> &[Instruction] {
        self.loaded_by_dsh.get_or_init(|| instructions::loaded_by_dsh(self))
    }

    pub fn home(&self) -> Option<&Path> {
        self.injector.places.home.as_deref()
    }

    pub fn current_folder(&self) -> Option<&Path> {
        self.situation.session.current_folder.as_deref().or(self.start.as_deref())
    }

    /// The project's root, or the session's folder where there is no project.
    pub fn root(&self) -> Option<&Path> {
        self.boundary.project.as_deref().or(self.start.as_deref())
    }

    /// The folders from the root down to `folder`; none when it lies elsewhere.
    pub fn chain_to<'p>(&self, folder: &'p Path) -> Vec<&'p Path> {
        let inside = |ancestor: &&Path| self.root().is_some_and(|root| ancestor.starts_with(root));
        let mut chain: Vec<_> = folder.ancestors().take_while(inside).collect();
        chain.reverse();
        chain
    }

    pub fn read(&self, file: &Located) -> Result<Arc<Text>, Fault> {
        let Node::File(stamp) = file.node else { return Err(Fault::NotRegular) };
        if self.read_bytes.get() >= MAX_READ_BYTES {
            let cause =
                format!("earlier files reach the limit of {} MiB for one step; list fewer", MAX_READ_BYTES >> 20);
            return Err(Fault::Unreadable { cause });
        }
        let text = self.locator.disk.read(&file.real, stamp, self.situation.config.max_file_bytes)?;
        self.read_bytes.update(|bytes| bytes + text.content.len());
        Ok(text)
    }

    pub fn list(&self, folder: &Located) -> Result<Arc<Listing>, Fault> {
        match folder.node {
            Node::Folder(stamp) => self.locator.disk.list(&folder.real, stamp),
            _ => Err(Fault::Missing),
        }
    }

    /// The nearest linked worktree inside the project that is or holds `folder`.
    pub fn worktree_of(&self, folder: &Path) -> Option<PathBuf> {
        let is_worktree = |folder: &&Path| {
            let Ok(Located { real, node: Node::File(stamp), .. }) = self.locator.folder(&folder.join(".git")) else {
                return false;
            };
            // A submodule has a `.git` file too, which points into `modules`.
            let pointer = self.locator.disk.read(&real, stamp, 4096);
            pointer.is_ok_and(|text| text.content.contains("worktrees") || !text.content.contains("modules"))
        };
        self.chain_to(folder).into_iter().skip(1).rev().find(is_worktree).map(Path::to_owned)
    }

    /// Where a path of a worktree would be in the project itself.
    pub fn in_project(&self, path: &Path, worktree: Option<&Path>) -> PathBuf {
        match (self.root(), worktree.and_then(|worktree| path.strip_prefix(worktree).ok())) {
            (Some(root), Some(relative)) => root.components().chain(relative.components()).collect(),
            _ => path.to_owned(),
        }
    }
}
