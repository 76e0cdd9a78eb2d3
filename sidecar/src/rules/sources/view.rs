//! One request's view of the disk: where the session is, and what its project may reach.

use crate::{
    files::{
        boundary::Boundary,
        disk::{Listing, Node, Text},
        locate::{self, Located, Locator},
        paths::{self, UserFolders},
        text::Fault,
    },
    git::Checkout,
    message,
    project::Project,
    rules::config::{Caller, InjectConfig},
};
use std::{
    cell::Cell,
    path::{Path, PathBuf},
    sync::Arc,
};

/// A decision holds every listed file at once, and the other limits would let that be gigabytes.
const MAX_READ_MEBIBYTES: usize = 128;

pub struct DiskView<'a> {
    pub locator: &'a Locator<'a>,
    pub places: &'a UserFolders,
    pub config: &'a InjectConfig,
    pub boundary: Boundary<'a>,
    /// The folder that the session started in, as dsh spells it.
    pub(super) cwd: Option<PathBuf>,
    /// Its real path.
    pub start: Option<PathBuf>,
    bytes_read: Cell<usize>,
}

impl<'a> DiskView<'a> {
    pub fn new(
        locator: &'a Locator<'a>,
        places: &'a UserFolders,
        config: &'a InjectConfig,
        cwd: Option<&Path>,
    ) -> Self {
        let home = places.home.as_deref();
        let cwd = cwd.filter(|cwd| cwd.is_absolute());
        let boundary = Boundary::new(locator, cwd, home, &paths::typed_roots(&config.allowed_roots, home))
            .with_personal_folders([places.dsh_home.clone(), places.agents_home.clone()]);
        let start = cwd.map(|cwd| locator.resolve(&paths::tidy(cwd)));
        Self { locator, places, config, boundary, cwd: cwd.map(PathBuf::from), start, bytes_read: Cell::new(0) }
    }

    /// The same view, for another owner.
    pub fn fresh(&self) -> Self {
        Self::new(self.locator, self.places, self.config, self.cwd.as_deref())
    }

    /// The session's project, with the user's choices for it.
    pub fn project(&self) -> Project<'_> {
        let mut project = Project::open(self.locator, &self.boundary, self.places, self.start.as_deref());
        if self.config.caller != Caller::Dsh {
            project = project.as_if_used();
            project.problem = None;
        }
        if self.config.assumes_use { project.after_use() } else { project }
    }

    pub fn home(&self) -> Option<&Path> {
        self.places.home.as_deref()
    }

    /// The project's root, or the session's folder where there is no project.
    pub fn root(&self) -> Option<&Path> {
        self.boundary.project.as_deref().or(self.start.as_deref())
    }

    /// The folders from the root down to `folder`; none when it lies elsewhere.
    pub fn chain_to<'p>(&self, folder: &'p Path) -> Vec<&'p Path> {
        let Some(below_root) = self.root().and_then(|root| folder.strip_prefix(root).ok()) else { return Vec::new() };
        let mut chain: Vec<_> = folder.ancestors().take(below_root.components().count() + 1).collect();
        chain.reverse();
        chain.truncate(locate::MAX_DEPTH);
        chain
    }

    pub fn read(&self, file: &Located) -> Result<Arc<Text>, Fault> {
        self.read_up_to(file, self.config.max_file_bytes)
    }

    pub fn read_up_to(&self, file: &Located, cap: u64) -> Result<Arc<Text>, Fault> {
        let Node::File(stamp) = file.node else { return Err(Fault::NotRegular) };
        if self.bytes_read.get() >= MAX_READ_MEBIBYTES << 20 {
            let cause = message!(
                "earlier files reach the limit of {MAX_READ_MEBIBYTES} MiB for one step; list fewer",
                "靠前的文件已达到每步 {MAX_READ_MEBIBYTES} MiB 的上限，请少列一些"
            );
            return Err(Fault::Unreadable { cause });
        }
        let text = self.locator.disk.read(&file.real, stamp, cap)?;
        self.bytes_read.update(|bytes| bytes + text.content.len());
        Ok(text)
    }

    pub fn list(&self, folder: &Located) -> Result<Arc<Listing>, Fault> {
        self.locator.list(folder)
    }

    /// The nearest linked worktree inside the project that is or holds `folder`.
    pub fn worktree_of(&self, folder: &Path) -> Option<PathBuf> {
        let mut checkouts =
            self.chain_to(folder).into_iter().skip(1).rev().filter_map(|root| Checkout::at(self.locator, root));
        checkouts.find(Checkout::looks_like_worktree).map(|worktree| worktree.root)
    }

    /// The branch that is checked out in the repository or worktree around `folder`. `None` also for a detached head.
    pub fn branch(&self, folder: &Path) -> Option<String> {
        Checkout::around(self.locator, folder, self.home())?.branch(self.locator)
    }

    /// Where a path of a worktree would be in the project itself.
    pub fn in_project(&self, path: &Path, worktree: Option<&Path>) -> PathBuf {
        match (self.root(), worktree.and_then(|worktree| path.strip_prefix(worktree).ok())) {
            (Some(root), Some(relative)) => root.components().chain(relative.components()).collect(),
            _ => path.to_owned(),
        }
    }
}
