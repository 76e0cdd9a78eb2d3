//! The project boundary: a cloned repository must not be able to send the user's private files to the provider.

use super::{
    locate::{Located, Locator},
    paths,
};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Breach {
    #[error("leads to {}, outside the project {}; add its folder to allowedRoots to permit that", .target.display(), .project.display())]
    Outside { target: PathBuf, project: PathBuf },
    #[error("leads to {}, which looks like a secret or is inside .git", .target.display())]
    Secret { target: PathBuf },
}

pub struct Boundary<'a> {
    locator: &'a Locator<'a>,
    home: Option<PathBuf>,
    allowed_roots: Vec<PathBuf>,
    /// The real path of the nearest repository, else of the session's folder. Never the home folder.
    pub project: Option<PathBuf>,
}

impl<'a> Boundary<'a> {
    pub fn new(locator: &'a Locator<'a>, start: Option<&Path>, home: Option<&Path>, allowed_roots: &[PathBuf]) -> Self {
        let mut boundary = Self {
            locator,
            home: home.map(|home| locator.resolve(home)),
            allowed_roots: allowed_roots.iter().map(|root| locator.resolve(root)).collect(),
            project: None,
        };
        boundary.project = start.map(|start| locator.resolve(start)).and_then(|start| {
            let holds_home = boundary.home.as_ref().is_some_and(|home| home.starts_with(&start));
            boundary.repository_of(&start).or((!holds_home).then_some(start))
        });
        boundary
    }

    /// The nearest folder with a `.git` folder or file, below the home folder.
    fn repository_of(&self, real: &Path) -> Option<PathBuf> {
        real.ancestors()
            .take_while(|folder| Some(*folder) != self.home.as_deref())
            .find(|folder| self.locator.disk.inspect(&folder.join(".git")).is_ok())
            .map(Path::to_owned)
    }

    /// The project that whatever is written at `real` must stay inside, if any.
    ///
    /// Another repository is not trusted either, unless the user vouched for it by linking to it or by keeping it in a
    /// hidden folder of their home: that is where dotfiles live.
    pub fn fence(&self, real: &Path, reached_by_link: bool) -> Option<PathBuf> {
        if let Some(project) = self.project.as_ref().filter(|project| real.starts_with(project)) {
            return Some(project.clone());
        }
        let below_home = self.home.as_ref().and_then(|home| real.strip_prefix(home).ok());
        let is_hidden = below_home.is_some_and(|path| path.as_os_str().as_encoded_bytes().starts_with(b"."));
        if reached_by_link || is_hidden { None } else { self.repository_of(real.parent()?) }
    }

    /// Checks every link on the way to `located`, and returns the fence that they were under.
    pub fn admit(&self, located: &Located) -> Result<Option<PathBuf>, Breach> {
        let mut outermost = None;
        for (index, link) in located.links.iter().enumerate() {
            if let Some(project) = self.fence(link, index > 0) {
                self.check(&project, &located.real)?;
                outermost.get_or_insert(project);
            }
        }
        Ok(outermost)
    }

    /// Whether something written in `project` may lead to the real path `target`.
    pub fn check(&self, project: &Path, target: &Path) -> Result<(), Breach> {
        let in_git = target.iter().any(|part| part.eq_ignore_ascii_case(".git"));
        if in_git || paths::looks_secret(target) {
            Err(Breach::Secret { target: target.to_owned() })
        } else if target.starts_with(project) || self.allowed_roots.iter().any(|root| target.starts_with(root)) {
            Ok(())
        } else {
            Err(Breach::Outside { target: target.to_owned(), project: project.to_owned() })
        }
    }
}
