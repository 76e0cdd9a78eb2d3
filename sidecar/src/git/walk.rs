//! The folders below a root, without those that git ignores.
//!
//! Listings are cached against each folder's stamp, so an unchanged tree costs one `lstat` a folder.

use super::ignore::IgnoreRules;
use crate::{
    files::{
        boundary::{Boundary, Breach},
        disk::Listing,
        locate::{Located, Locator},
        text::Fault,
    },
    message,
    message::Message,
};
use std::{collections::HashSet, path::Path, sync::Arc};

pub const MAX_NAMES: usize = Listing::MAX_NAMES;
/// Never entered, whatever the ignore files say.
pub const SKIPPED_FOLDERS: [&str; 2] = [".git", "node_modules"];

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
pub enum WalkError {
    Unreadable(Fault),
    Refused(Breach),
    TooManyNames,
}

impl WalkError {
    pub fn message(&self) -> Message {
        match self {
            Self::Unreadable(fault) => fault.message(),
            Self::Refused(breach) => breach.message(),
            Self::TooManyNames => message!(
                "over the limit of {MAX_NAMES} names that git does not ignore",
                "未被 git 忽略的名称超过 {MAX_NAMES} 个的上限"
            ),
        }
    }
}

pub struct Walk<'a> {
    pub locator: &'a Locator<'a>,
    /// Links to folders are followed where this admits them. Without it, none is.
    pub boundary: Option<&'a Boundary<'a>>,
    /// 0 lists the root alone.
    pub max_depth: usize,
    /// Whether to enter a folder although it is ignored. It gets the folder's real path.
    pub enters_ignored: &'a dyn Fn(&Path) -> bool,
}

#[derive(Default)]
pub struct Tree {
    pub folders: Vec<Folder>,
    /// The folders that could not be entered, each with its path from the root.
    pub problems: Vec<(String, WalkError)>,
}

pub struct Folder {
    /// From the walk's root, with `/` after each name. Empty for the root.
    pub prefix: String,
    pub located: Located,
    pub listing: Arc<Listing>,
    /// `None` in an ignored folder.
    rules: Option<IgnoreRules>,
}

impl Folder {
    pub fn ignores(&self, name: &str, is_folder: bool) -> bool {
        self.rules.as_ref().is_none_or(|rules| rules.ignores(&self.located.real.join(name), is_folder))
    }
}

impl<'a> Walk<'a> {
    /// At any depth, through no link, and into no ignored folder.
    pub fn new(locator: &'a Locator<'a>) -> Self {
        Self { locator, boundary: None, max_depth: usize::MAX, enters_ignored: &|_| false }
    }

    /// `rules` are those of the folders above `root`.
    pub fn run(&self, root: &Located, rules: IgnoreRules) -> Result<Tree, WalkError> {
        match self.run_to_limit(root, rules)? {
            (tree, true) => Ok(tree),
            (_, false) => Err(WalkError::TooManyNames),
        }
    }

    /// Stops at the limit on names, and says whether the tree is complete.
    pub fn run_to_limit(&self, root: &Located, rules: IgnoreRules) -> Result<(Tree, bool), WalkError> {
        let (mut tree, mut names, mut link_targets) = (Tree::default(), 0, HashSet::new());
        let mut pending = vec![(String::new(), root.clone(), Some(rules), 0)];
        while let Some((prefix, located, outer_rules, depth)) = pending.pop() {
            let listing = match self.locator.list(&located) {
                Ok(listing) => listing,
                Err(fault) if depth == 0 => return Err(WalkError::Unreadable(fault)),
                Err(Fault::Missing) => continue,
                Err(fault) => {
                    tree.problems.push((prefix, WalkError::Unreadable(fault)));
                    continue;
                }
            };
            names += listing.count();
            if names > MAX_NAMES {
                return Ok((tree, false));
            }
            let rules = outer_rules.map(|rules| rules.inside(self.locator, &located.real, Some(&listing)));
            let folder = Folder { prefix, located, listing, rules };

            let links = folder.listing.links.iter().filter(|_| self.boundary.is_some());
            for name in folder.listing.folders.iter().chain(links) {
                if depth == self.max_depth || SKIPPED_FOLDERS.contains(&name.as_str()) {
                    continue;
                }
                let is_ignored = folder.ignores(name, true);
                if is_ignored && !(self.enters_ignored)(&folder.located.real.join(name)) {
                    continue;
                }
                let prefix = format!("{}{name}/", folder.prefix);
                let is_link = folder.listing.links.binary_search(name).is_ok();
                let inner = match self.locator.within(&folder.located, name.as_ref()) {
                    Ok(inner) if inner.is_folder() => inner,
                    Err(fault @ Fault::Unreadable { .. }) if !is_link => {
                        tree.problems.push((prefix, WalkError::Unreadable(fault)));
                        continue;
                    }
                    _ => continue,
                };
                let mut rules = folder.rules.clone();
                if let Some(boundary) = self.boundary.filter(|_| is_link) {
                    if let Err(breach) = boundary.admit(&inner) {
                        tree.problems.push((prefix, WalkError::Refused(breach)));
                        continue;
                    }
                    let is_cycle = folder.located.real.starts_with(&inner.real);
                    if is_cycle || !link_targets.insert(inner.real.clone()) {
                        continue;
                    }
                    // git does not look behind a link, so the project's patterns say nothing about what is there.
                    rules = Some(rules.unwrap_or_default().only_global());
                }
                pending.push((prefix, inner, rules.filter(|_| !is_ignored), depth + 1));
            }
            tree.folders.push(folder);
        }
        Ok((tree, true))
    }
}

/// Every file and link below `root` that git does not ignore: sorted, from the root, with `/`.
pub fn project_files(locator: &Locator, root: &Path) -> Result<Vec<String>, WalkError> {
    let root = locator.folder(root).map_err(WalkError::Unreadable)?;
    let mut files = Vec::new();
    for folder in Walk::new(locator).run(&root, IgnoreRules::default())?.folders {
        let names = folder.listing.files.iter().chain(&folder.listing.links);
        let kept = names.filter(|name| *name != ".git" && !folder.ignores(name, false));
        files.extend(kept.map(|name| format!("{}{name}", folder.prefix)));
    }
    files.sort_unstable();
    Ok(files)
}
