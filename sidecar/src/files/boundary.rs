//! The project boundary: a cloned repository must not be able to send the user's private files to the provider.
//!
//! A link or an import must stay inside the project that holds it, wherever the session started and however the file
//! was reached. Links and imports in the user's personal folders (`~/.claude`, `~/.dsh`) may lead anywhere, and so may
//! those in a dotfiles repository that such a folder links to.

use super::{
    disk::Node,
    locate::{Located, Locator, Route},
    paths,
};
use crate::{
    failure::{ErrorCode, Failure},
    message,
    message::Message,
    secrets,
};
use std::path::{Path, PathBuf};

/// Without a `.git`, as in an unpacked archive, these show that a folder is somebody's project.
const PROJECT_MARKERS: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
pub enum Breach {
    Outside { target: PathBuf, project: PathBuf },
    Secret { target: PathBuf },
}

impl Breach {
    pub fn message(&self) -> Message {
        match self {
            Self::Outside { target, project } => message!(
                "leads to {target}, outside the project {project}; add its folder to allowedRoots to permit that",
                "指向 {target}，位于项目 {project} 之外；如需允许，请将其文件夹加入 allowedRoots",
                target = target.display(),
                project = project.display(),
            ),
            Self::Secret { target } => message!(
                "leads to {target}, which looks like a secret or is inside .git",
                "指向 {target}，疑似机密文件或位于 .git 中",
                target = target.display(),
            ),
        }
    }

    pub fn at(&self, path: &Path) -> Failure {
        let path = path.display();
        Failure::new(ErrorCode::OutsideProject, message!("{path}: {self}", "{path}：{self}"))
    }
}

/// What limits the imports of one file, given the links and imports that led to it.
#[derive(Debug, Clone, Default)]
pub struct Fence {
    /// A target must be inside all of these.
    projects: Vec<PathBuf>,
    /// Repositories that a personal folder links to, which makes them the user's own.
    dotfiles: Vec<PathBuf>,
}

impl Fence {
    /// For paths that are written in a project's settings.
    pub fn around(project: &Path) -> Self {
        Self { projects: vec![project.to_owned()], dotfiles: Vec::new() }
    }

    fn add(&mut self, project: PathBuf) {
        if !self.dotfiles.contains(&project) && !self.projects.contains(&project) {
            self.projects.push(project);
        }
    }
}

pub struct Boundary<'a> {
    locator: &'a Locator<'a>,
    home: Option<PathBuf>,
    personal_folders: Vec<PathBuf>,
    allowed_roots: Vec<PathBuf>,
    /// The session's project: the real path of the nearest repository, else of its folder. Never the home folder.
    pub project: Option<PathBuf>,
}

impl<'a> Boundary<'a> {
    pub fn new(locator: &'a Locator<'a>, start: Option<&Path>, home: Option<&Path>, allowed_roots: &[PathBuf]) -> Self {
        let mut boundary = Self {
            locator,
            home: home.map(|home| locator.resolve(home)),
            personal_folders: Vec::new(),
            allowed_roots: allowed_roots.iter().map(|root| locator.resolve(root)).collect(),
            project: None,
        };
        if let Some(start) = start.map(|start| locator.resolve(start)) {
            boundary.project =
                boundary.repository_of(&start).or(Some(start).filter(|start| !boundary.holds_home(start)));
        }
        boundary
    }

    /// With this process's home folders, and `allowedRoots` as the user typed them.
    pub fn of_this_user(locator: &'a Locator<'a>, cwd: Option<&Path>, allowed_roots: &[String]) -> Self {
        let home = paths::home();
        let roots = paths::typed_roots(allowed_roots, home.as_deref());
        Self::new(locator, cwd.filter(|cwd| cwd.is_absolute()), home.as_deref(), &roots)
            .with_personal_folders([paths::dsh_home(), paths::agents_home()])
    }

    /// Every hidden folder directly in the home folder is personal already. This adds tools' folders that were moved.
    pub fn with_personal_folders(mut self, folders: impl IntoIterator<Item = PathBuf>) -> Self {
        self.personal_folders.extend(folders);
        self
    }

    /// Checks every link on the way to a file or folder.
    pub fn admit(&self, located: &Located) -> Result<(), Breach> {
        self.cross_links(&mut Fence::default(), &located.real, &located.links)
    }

    /// `admit` for a path that need not exist, such as one that is about to be written.
    pub fn admit_path(&self, path: &Path) -> Result<(), Breach> {
        let Route { real, links } = self.locator.trace(path);
        self.cross_links(&mut Fence::default(), &real, &links)
    }

    /// Checks the absolute `path` that an import in the file `importer` names.
    pub fn admit_import(&self, importer: &Located, path: &Path) -> Result<(), Breach> {
        self.follow_import(&self.fence(importer)?, path).map(drop)
    }

    /// Checks the links to `file`, and returns the fence for its imports.
    pub fn fence(&self, file: &Located) -> Result<Fence, Breach> {
        self.enter(Fence::default(), &file.real, &file.links)
    }

    /// Checks an import that is made under `fence`, and returns the fence for the imported file's own imports.
    pub fn follow_import(&self, fence: &Fence, path: &Path) -> Result<Fence, Breach> {
        let Route { real, links } = self.locator.trace(path);
        self.refuse_secret(&real, &links)?;
        for project in &fence.projects {
            self.check(project, &real)?;
        }
        self.enter(fence.clone(), &real, &links)
    }

    /// Refuses a file that is a secret by its real path, or by the name that one of its links gives it.
    pub fn refuse_secret(&self, real: &Path, links: &[PathBuf]) -> Result<(), Breach> {
        let through_links = links.iter().map(|link| self.spelled_through(link, real));
        for path in [real.to_owned()].into_iter().chain(through_links) {
            // The whole path is tested first, which spares nearly every file the search for its project.
            if is_secret_below(None, &path) && is_secret_below(self.project_of(&path).as_deref(), &path) {
                return Err(Breach::Secret { target: path });
            }
        }
        Ok(())
    }

    /// Whether something written in `project` may lead to the real path `target`.
    pub fn check(&self, project: &Path, target: &Path) -> Result<(), Breach> {
        if is_secret_below(Some(project), target) {
            Err(Breach::Secret { target: target.to_owned() })
        } else if target.starts_with(project) || self.allowed_roots.iter().any(|root| target.starts_with(root)) {
            Ok(())
        } else {
            Err(Breach::Outside { target: target.to_owned(), project: project.to_owned() })
        }
    }

    fn enter(&self, mut fence: Fence, real: &Path, links: &[PathBuf]) -> Result<Fence, Breach> {
        self.cross_links(&mut fence, real, links)?;
        if let Some(project) = self.project_of(real) {
            fence.add(project);
        }
        Ok(fence)
    }

    fn cross_links(&self, fence: &mut Fence, real: &Path, links: &[PathBuf]) -> Result<(), Breach> {
        for link in links {
            match self.project_of(link) {
                Some(project) if !fence.dotfiles.contains(&project) => {
                    self.check(&project, real)?;
                    let spelled = self.spelled_through(link, real);
                    if is_secret_below(Some(&project), &spelled) {
                        return Err(Breach::Secret { target: spelled });
                    }
                    fence.add(project);
                }
                // An ordinary link of the user's, such as `~/code`, says nothing about the clones behind it.
                None if self.personal_folder_of(link).is_none() => {}
                _ => fence.dotfiles.extend(self.project_behind(link)),
            }
        }
        Ok(())
    }

    /// The path of `real` as it reads when `link` is not resolved.
    fn spelled_through(&self, link: &Path, real: &Path) -> PathBuf {
        let below = real.strip_prefix(self.locator.trace(link).real).unwrap_or("".as_ref());
        link.components().chain(below.components()).collect()
    }

    /// The project that `link` points at or into. Projects that merely lie below its target do not count.
    fn project_behind(&self, link: &Path) -> Option<PathBuf> {
        let Ok(Node::Link(target)) = self.locator.disk.inspect(link) else { return None };
        let target = link.parent()?.join(target);
        match self.locator.folder(&target) {
            Ok(folder) if folder.is_folder() => self.project_of(&folder.real.join("any file")),
            // The file may be a link again, which belongs to the project that holds it.
            _ => self.project_of(&self.locator.resolve(target.parent()?).join(target.file_name()?)),
        }
    }

    /// The root of the project that holds a file or link. `None` for the user's own files.
    fn project_of(&self, real: &Path) -> Option<PathBuf> {
        let personal = self.personal_folder_of(real);
        let root = self.repository_of(real.parent()?).or_else(|| self.unversioned_root_of(real, personal.is_some()))?;
        // A clone inside a personal folder is still somebody else's.
        let is_own = personal.is_some_and(|personal| personal.starts_with(&root));
        if is_own && self.project.as_ref() != Some(&root) { None } else { Some(root) }
    }

    fn repository_of(&self, folder: &Path) -> Option<PathBuf> {
        checkout_root(self.locator, folder, self.home.as_deref()).map(Path::to_owned)
    }

    /// The nearest folder that is the session's, holds a tool's hidden folder on the way to `real`, or has a marker.
    fn unversioned_root_of(&self, real: &Path, is_personal: bool) -> Option<PathBuf> {
        let has_marker =
            |folder: &Path| PROJECT_MARKERS.iter().any(|name| self.locator.folder(&folder.join(name)).is_ok());
        for (child, folder) in real.ancestors().zip(real.ancestors().skip(1)) {
            if self.holds_home(folder) {
                break;
            }
            if self.project.as_deref() == Some(folder) || is_hidden(child) || (!is_personal && has_marker(folder)) {
                return Some(folder.to_owned());
            }
        }
        None
    }

    fn personal_folder_of(&self, real: &Path) -> Option<PathBuf> {
        let moved = self.personal_folders.iter().flat_map(|folder| [folder.clone(), self.locator.resolve(folder)]);
        let in_home = real.ancestors().find(|path| path.parent() == self.home.as_deref() && is_hidden(path));
        moved.chain(in_home.map(Path::to_owned)).find(|folder| real.starts_with(folder))
    }

    fn holds_home(&self, folder: &Path) -> bool {
        self.home.as_ref().is_some_and(|home| home.starts_with(folder))
    }
}

/// The nearest folder with a `.git` folder or file, below `home`. Both paths are real.
pub fn checkout_root<'p>(locator: &Locator, path: &'p Path, home: Option<&Path>) -> Option<&'p Path> {
    let mut below_home = path.ancestors().take_while(|folder| Some(*folder) != home);
    below_home.find(|folder| locator.folder(&folder.join(".git")).is_ok())
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Judges the names below `project`, or all of them where `path` lies elsewhere.
fn is_secret_below(project: Option<&Path>, path: &Path) -> bool {
    let names = project.and_then(|project| path.strip_prefix(project).ok()).unwrap_or(path);
    names.iter().any(|name| name.eq_ignore_ascii_case(".git")) || secrets::is_secret_file(names)
}
