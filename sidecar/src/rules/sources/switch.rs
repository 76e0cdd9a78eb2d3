//! A file's switch among the user's choices for one project.

use super::{DiskView, Origin};
use crate::project::{Kind, Project};
use schemars::JsonSchema;
use serde::Serialize;
use std::path::Path;

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FileSwitch {
    /// For the choice `switch` of `project/choose`.
    pub id: String,
    pub is_on: bool,
}

impl FileSwitch {
    /// One file can be reached as a rule and as instructions, and a switch under either id holds for both.
    pub fn of(view: &DiskView, project: &Project, origin: &Origin, path: &Path) -> Self {
        let path = view.in_project(path, path.parent().and_then(|folder| view.worktree_of(folder)).as_deref());
        let id = |kind| project.id_of(kind, &path, None);
        match [Kind::Rule, Kind::Instructions].map(id).into_iter().find(|id| project.is_switched_off(id)) {
            Some(id) => Self { id, is_on: false },
            None => Self { id: id(origin.place.map_or(Kind::Rule, |place| place.kind)), is_on: true },
        }
    }
}
