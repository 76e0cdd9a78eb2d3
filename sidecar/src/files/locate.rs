//! Following links one hop at a time, to learn where each of them lives.

use super::{
    disk::{Disk, Node},
    text::Fault,
};
use std::{
    cell::RefCell,
    collections::HashMap,
    ffi::OsString,
    path::{Component, Path, PathBuf},
};

const MAX_LINKS: usize = 40;

#[derive(Debug, Clone)]
pub struct Located {
    /// The path with no link left in it.
    pub real: PathBuf,
    /// Never a link.
    pub node: Node,
    /// Where the links that were followed live, in order.
    pub links: Vec<PathBuf>,
}

impl Located {
    pub fn is_folder(&self) -> bool {
        matches!(self.node, Node::Folder(_))
    }
}

/// Lives for one request, and looks at each folder on the way once.
pub struct Locator<'a> {
    pub disk: &'a dyn Disk,
    folders: RefCell<HashMap<OsString, Result<Located, Fault>>>,
}

impl<'a> Locator<'a> {
    pub fn new(disk: &'a dyn Disk) -> Self {
        Self { disk, folders: RefCell::default() }
    }

    /// `path` must be absolute.
    pub fn locate(&self, path: &Path) -> Result<Located, Fault> {
        match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => self.within(&self.folder(parent)?, name.as_ref()),
            _ => self.follow(PathBuf::new(), path, Vec::new()),
        }
    }

    /// `locate` for a path that will be asked for again.
    pub fn folder(&self, path: &Path) -> Result<Located, Fault> {
        if let Some(known) = self.folders.borrow().get(path.as_os_str()) {
            return known.clone();
        }
        let located = self.locate(path);
        self.folders.borrow_mut().insert(path.into(), located.clone());
        located
    }

    /// Locates `relative` below a folder that is already located.
    pub fn within(&self, folder: &Located, relative: &Path) -> Result<Located, Fault> {
        self.follow(folder.real.clone(), relative, folder.links.clone())
    }

    /// The real path as far as it exists; the rest stays as spelled.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        let resolved = path.ancestors().find_map(|ancestor| {
            let mut real = self.folder(ancestor).ok()?.real;
            real.extend(path.strip_prefix(ancestor).ok()?);
            Some(real)
        });
        resolved.unwrap_or_else(|| path.to_owned())
    }

    fn follow(&self, mut real: PathBuf, rest: &Path, mut links: Vec<PathBuf>) -> Result<Located, Fault> {
        let mut node = None;
        let mut components = rest.components();
        while let Some(component) = components.next() {
            node = None;
            match component {
                Component::CurDir => {}
                Component::ParentDir => drop(real.pop()),
                Component::Prefix(_) | Component::RootDir => real.push(component),
                Component::Normal(name) => {
                    real.push(name);
                    match self.disk.inspect(&real)? {
                        Node::Link(_) if links.len() >= MAX_LINKS => {
                            return Err(Fault::Unreadable { cause: "its links form a loop".into() });
                        }
                        Node::Link(target) => {
                            links.push(real.clone());
                            real.pop();
                            return self.follow(real, &target.join(components.as_path()), links);
                        }
                        found => node = Some(found),
                    }
                }
            }
        }
        let node = node.map_or_else(|| self.disk.inspect(&real), Ok)?;
        Ok(Located { real, node, links })
    }
}
