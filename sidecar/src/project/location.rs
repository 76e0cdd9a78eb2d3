//! How a request names its project, and what the shim must watch to notice changes there.

use super::{Kind, Project};
use crate::files::{boundary::Boundary, disk::LiveDisk, locate::Locator, paths::UserFolders};
use schemars::JsonSchema;
use serde::Deserialize;
use std::{collections::BTreeSet, path::PathBuf};

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[schemars(rename = "SetupLocation")]
pub struct Location {
    /// The folder that the session started in. Without it there is only personal setup.
    pub cwd: Option<PathBuf>,
    /// The injector's setting of that name.
    pub allowed_roots: Vec<String>,
}

impl Location {
    pub fn open<T>(&self, work: impl FnOnce(&Project) -> T) -> T {
        let (disk, user) = (LiveDisk::default(), UserFolders::of_this_user());
        let locator = Locator::new(&disk);
        let cwd = self.cwd.as_deref().filter(|cwd| cwd.is_absolute());
        let boundary = Boundary::of_this_user(&locator, cwd, &self.allowed_roots);
        work(&Project::open(&locator, &boundary, &user, cwd))
    }
}

impl Project<'_> {
    /// The places that may hold a kind, and `files` with the subfolders on the way to them.
    pub fn paths_to_watch(&self, kind: Kind, files: impl Iterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
        let places = self.candidate_paths(kind);
        let mut paths = BTreeSet::new();
        for file in files {
            let in_a_place = file.ancestors().take_while(|path| places.iter().any(|place| path.starts_with(place)));
            paths.extend(in_a_place.map(PathBuf::from));
        }
        paths.extend(places);
        paths
    }
}
