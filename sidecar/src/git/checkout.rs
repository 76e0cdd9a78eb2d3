//! A work tree, and the folders in which git keeps its records.

use super::{config, reftable};
use crate::files::{boundary, disk::Node, locate::Locator, paths};
use std::path::{Path, PathBuf};

const MAX_POINTER_BYTES: u64 = 4096;
/// What `HEAD` holds where the references are in a reftable.
const REFTABLE_HEAD: &str = "ref: refs/heads/.invalid";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checkout {
    /// The real path of the folder that holds `.git`.
    pub root: PathBuf,
    /// Holds this checkout's `HEAD` and index.
    pub git_folder: PathBuf,
    /// Holds the objects, branches and settings, which all worktrees of a repository share.
    pub common_folder: PathBuf,
    /// For a linked worktree that its repository knows of.
    main_root: Option<PathBuf>,
}

impl Checkout {
    /// The nearest checkout that is or holds `path`, which need not exist. The search ends below `home`.
    pub fn around(locator: &Locator, path: &Path, home: Option<&Path>) -> Option<Self> {
        let (path, home) = (locator.resolve(path), home.map(|home| locator.resolve(home)));
        Self::at(locator, boundary::checkout_root(locator, &path, home.as_deref())?)
    }

    /// `None` unless `root` itself holds a `.git`.
    pub fn at(locator: &Locator, root: &Path) -> Option<Self> {
        let git_folder = git_folder_of(locator, root)?;
        let root = locator.resolve(root);
        let mut checkout = Self { root, common_folder: git_folder.clone(), git_folder, main_root: None };
        // The file `commondir` is not used: an unpacked archive could name any repository in it.
        let common = checkout.git_folder.parent().filter(|parent| parent.ends_with("worktrees")).and_then(Path::parent);
        if let Some(common) = common
            && let Some(pointer_back) = pointer(locator, &checkout.git_folder.join("gitdir"), "")
        {
            checkout.common_folder = common.to_owned();
            checkout.main_root = (pointer_back == checkout.root.join(".git")).then(|| main_root_of(locator, common));
        }
        Some(checkout)
    }

    /// git writes a pointer in each direction, and both must be there. An unpacked archive could otherwise borrow the
    /// user's choices for another project with a `.git` file of its own.
    pub fn is_linked_worktree(&self) -> bool {
        self.main_root.is_some()
    }

    /// The root of the main checkout for a linked worktree, and else the checkout's own.
    pub fn main_root(&self) -> &Path {
        self.main_root.as_deref().unwrap_or(&self.root)
    }

    /// Whether it looks like a second copy of the project around it. This includes a worktree that was moved by hand.
    ///
    /// A submodule's git folder is `…/modules/PATH`, which lies below `worktrees/NAME` when it is inside a worktree.
    pub fn looks_like_worktree(&self) -> bool {
        let is_in_worktrees = self.git_folder.parent().is_some_and(|parent| parent.ends_with("worktrees"));
        let is_elsewhere = self.git_folder != self.root.join(".git");
        is_in_worktrees || (is_elsewhere && !self.git_folder.iter().any(|name| name == "modules"))
    }

    /// The roots of the repository's linked worktrees.
    pub fn linked_worktrees(&self, locator: &Locator) -> Vec<PathBuf> {
        let folder = self.common_folder.join("worktrees");
        let listing = locator.folder(&folder).and_then(|located| locator.list(&located)).unwrap_or_default();
        let pointers = listing.names().filter_map(|name| pointer(locator, &folder.join(name).join("gitdir"), ""));
        pointers.filter_map(|dot_git| Some(dot_git.parent()?.to_owned())).collect()
    }

    /// `None` for a detached head.
    pub fn branch(&self, locator: &Locator) -> Option<String> {
        let mut head = read_line(locator, &self.git_folder.join("HEAD"))?;
        if head == REFTABLE_HEAD {
            head = reftable::head(locator, &self.git_folder.join("reftable"))?;
        }
        head.strip_prefix("ref: refs/heads/").map(str::to_owned)
    }
}

fn git_folder_of(locator: &Locator, root: &Path) -> Option<PathBuf> {
    locator.folder(&root.join(".git")).ok()?;
    let dot_git = locator.resolve(root).join(".git");
    Some(pointer(locator, &dot_git, "gitdir:").unwrap_or(dot_git))
}

/// A submodule's settings name its checkout. A bare repository has none, so its folder stands for it.
fn main_root_of(locator: &Locator, common_folder: &Path) -> PathBuf {
    if let Some(parent) = common_folder.parent().filter(|_| common_folder.ends_with(".git")) {
        return parent.to_owned();
    }
    let named = config::work_tree(locator, common_folder).map(|root| locator.resolve(&paths::tidy(&root)));
    let points_back = |root: &PathBuf| git_folder_of(locator, root).is_some_and(|folder| folder == common_folder);
    named.filter(points_back).unwrap_or_else(|| common_folder.to_owned())
}

/// The real path that a one-line file names after `prefix`.
fn pointer(locator: &Locator, file: &Path, prefix: &str) -> Option<PathBuf> {
    let line = read_line(locator, file)?;
    Some(locator.resolve(&paths::tidy(&file.parent()?.join(line.strip_prefix(prefix)?.trim()))))
}

fn read_line(locator: &Locator, file: &Path) -> Option<String> {
    let located = locator.folder(file).ok()?;
    let Node::File(stamp) = located.node else { return None };
    Some(locator.disk.read(&located.real, stamp, MAX_POINTER_BYTES).ok()?.content.trim().to_owned())
}
