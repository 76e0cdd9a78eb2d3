//! Resolving symbolic links one at a time, to learn where each of them is as well as where they lead.

use super::{
    disk::{Disk, Excerpt, Listing, Node, Text},
    paths, spelling,
    text::Fault,
};
use crate::message;
use std::{
    cell::RefCell,
    collections::HashMap,
    ffi::OsString,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

const MAX_LINKS: usize = 40;
/// Names in one path. Each level costs a stack frame and a copy of the path.
pub const MAX_DEPTH: usize = 256;

#[derive(Debug, Clone)]
pub struct Located {
    /// The path with no link left in it, and with each name as its folder spells it.
    pub real: PathBuf,
    /// Never a link.
    pub node: Node,
    /// The links that were followed, in order.
    pub links: Vec<PathBuf>,
}

impl Located {
    pub fn is_folder(&self) -> bool {
        matches!(self.node, Node::Folder(_))
    }
}

/// Where a path leads, whether or not anything is there.
#[derive(Debug, Clone, Default)]
pub struct Route {
    pub real: PathBuf,
    pub links: Vec<PathBuf>,
}

/// Where the names of a path come from. A typed one may be another spelling of the name on the disk.
#[derive(Clone, Copy, PartialEq)]
enum NameSource {
    Typed,
    Listed,
}

/// Lives for one request, and looks at each folder on the way once.
pub struct Locator<'a> {
    pub disk: &'a dyn Disk,
    known: RefCell<HashMap<OsString, Result<Located, Fault>>>,
}

impl<'a> Locator<'a> {
    pub fn new(disk: &'a dyn Disk) -> Self {
        Self { disk, known: RefCell::default() }
    }

    /// `path` must be absolute.
    pub fn locate(&self, path: &Path) -> Result<Located, Fault> {
        check_depth(path)?;
        match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => {
                let Located { real, links, .. } = self.folder(parent)?;
                self.find(Route { real, links }, name.as_ref(), NameSource::Typed)
            }
            _ => self.find(Route::default(), path, NameSource::Typed),
        }
    }

    /// `locate` for a path that will be asked for again.
    pub fn folder(&self, path: &Path) -> Result<Located, Fault> {
        check_depth(path)?;
        if let Some(known) = self.known.borrow().get(path.as_os_str()) {
            return known.clone();
        }
        let located = self.locate(path);
        self.known.borrow_mut().insert(path.into(), located.clone());
        located
    }

    /// [`Disk::inspect`], without a second look at a path that this request has located.
    pub fn inspect(&self, path: &Path) -> Result<Node, Fault> {
        match self.known.borrow().get(path.as_os_str()) {
            Some(Ok(known)) if known.links.is_empty() => Ok(known.node.clone()),
            _ => self.disk.inspect(path),
        }
    }

    /// Locates a name from the listing of a folder that is already located.
    pub fn within(&self, folder: &Located, relative: &Path) -> Result<Located, Fault> {
        self.find(Route { real: folder.real.clone(), links: folder.links.clone() }, relative, NameSource::Listed)
    }

    pub fn list(&self, folder: &Located) -> Result<Arc<Listing>, Fault> {
        match folder.node {
            Node::Folder(stamp) => self.disk.list(&folder.real, stamp),
            _ => Err(Fault::Missing),
        }
    }

    /// [`Disk::excerpt`] of the file that `path` leads to.
    pub fn excerpt(&self, path: &Path, excerpt: &Excerpt) -> Result<Arc<Text>, Fault> {
        match self.folder(path)? {
            Located { real, node: Node::File(stamp), .. } => self.disk.excerpt(&real, stamp, excerpt),
            _ => Err(Fault::NotRegular),
        }
    }

    /// The real path as far as it exists; the rest stays as spelled.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        let too_deep = path.components().count().saturating_sub(MAX_DEPTH);
        let resolved = path.ancestors().skip(too_deep).find_map(|ancestor| {
            let mut real = self.folder(ancestor).ok()?.real;
            real.extend(path.strip_prefix(ancestor).ok()?);
            Some(real)
        });
        resolved.unwrap_or_else(|| path.to_owned())
    }

    /// Removes `.` and `..` as the system does: a `..` leaves the folder that a link leads to, except on Windows.
    /// The links after the last `..` stay.
    pub fn tidy(&self, path: &Path) -> PathBuf {
        let climbs = path.ancestors().find(|ancestor| ancestor.ends_with("..")).filter(|_| !cfg!(windows));
        let Some((climbs, rest)) = climbs.and_then(|climbs| Some((climbs, path.strip_prefix(climbs).ok()?))) else {
            return paths::tidy(path);
        };
        let (spelled, real) = (paths::tidy(climbs), paths::tidy(&self.trace(climbs).real));
        // Where both lead to one folder, the spelling is kept, because a rule may know the folder by it.
        paths::tidy(&if self.trace(&spelled).real == real { spelled } else { real }.join(rest))
    }

    /// Where a file that is created at `path` would be. Unlike `resolve`, this follows a link whose target is missing.
    pub fn trace(&self, path: &Path) -> Route {
        if let Ok(Located { real, links, .. }) = self.folder(path) {
            return Route { real, links };
        }
        let mut route = Route::default();
        // Nothing is below a missing folder, and a path can go on for thousands of names after one.
        let missing = RefCell::new(None::<PathBuf>);
        let inspect = |path: &Path| {
            if missing.borrow().as_ref().is_some_and(|folder| path.starts_with(folder)) {
                return Ok(Node::Special);
            }
            let node = self.disk.inspect(path);
            if node == Err(Fault::Missing) {
                missing.replace(Some(path.to_owned()));
            }
            Ok(node.unwrap_or(Node::Special))
        };
        // Only a loop of links fails, and nothing can be read or written through one.
        let _ = follow(&mut route, path, NameSource::Typed, self.disk, &inspect);
        route
    }

    fn find(&self, mut route: Route, rest: &Path, names: NameSource) -> Result<Located, Fault> {
        let node = follow(&mut route, rest, names, self.disk, &|path| self.disk.inspect(path))?;
        Ok(Located { real: route.real, node, links: route.links })
    }
}

fn check_depth(path: &Path) -> Result<(), Fault> {
    // The length is tested first because it is free.
    if path.as_os_str().len() > MAX_DEPTH && path.components().nth(MAX_DEPTH).is_some() {
        let cause = message!("over the limit of {MAX_DEPTH} folders deep", "文件夹嵌套超过 {MAX_DEPTH} 层的上限");
        return Err(Fault::Unreadable { cause });
    }
    Ok(())
}

/// Extends `route` by `rest`, and returns what is at its end.
fn follow(
    route: &mut Route,
    rest: &Path,
    names: NameSource,
    disk: &dyn Disk,
    inspect: &dyn Fn(&Path) -> Result<Node, Fault>,
) -> Result<Node, Fault> {
    let mut node = None;
    let mut components = rest.components();
    while let Some(component) = components.next() {
        node = None;
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(route.real.pop()),
            Component::Prefix(prefix) => route.real.push(spelling::plain_prefix(prefix)),
            Component::RootDir => route.real.push(component),
            Component::Normal(name) => {
                route.real.push(spelling::plain_name(name));
                match inspect(&route.real)? {
                    Node::Link(_) if route.links.len() >= MAX_LINKS => {
                        return Err(Fault::Unreadable {
                            cause: message!("its links form a loop", "链接形成了循环")
                        });
                    }
                    Node::Link(target) => {
                        route.links.push(route.real.clone());
                        route.real.pop();
                        return follow(route, &target.join(components.as_path()), NameSource::Typed, disk, inspect);
                    }
                    found => node = Some(found),
                }
                if spelling::IGNORES_CASE
                    && names == NameSource::Typed
                    && node != Some(Node::Special)
                    && let Some(stored) = disk.stored_name(&route.real)
                {
                    route.real.set_file_name(stored);
                }
            }
        }
    }
    node.map_or_else(|| inspect(&route.real), Ok)
}
