//! Instruction files such as AGENTS.md. dsh discovers them and fits them into its budget; this module explains and edits them.

pub mod edit;
pub mod list;

use crate::{
    project::{Location, Project},
    rules::sources::is_claudes_file,
};
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// What dsh reports for one scope.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InstructionFacts {
    /// The workspace's folder. Absent in the global scope.
    cwd: Option<PathBuf>,
    /// One for each distinct configuration of dsh's loader in the scope; the default preset's comes first.
    loaders: Vec<InstructionLoader>,
    /// The injector's setting of that name.
    #[serde(default)]
    allowed_roots: Vec<String>,
}

impl InstructionFacts {
    fn location(&self) -> Location {
        Location { cwd: self.cwd.clone(), allowed_roots: self.allowed_roots.clone() }
    }
}

/// Whether `claudeMdExcludes` leaves out a file that dsh loads itself.
pub fn is_excluded(project: &Project, path: &Path) -> bool {
    is_claudes_file(path) && {
        let excludes = project.claude_excludes();
        [path, &project.locator.resolve(path)].iter().any(|path| excludes.pattern_for(path).is_some())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct InstructionLoader {
    /// For all files together.
    max_bytes: f64,
    /// For one file.
    max_source_bytes: u64,
    /// The file names that it looks for in a project.
    candidates: Vec<String>,
    discovered: Vec<InstructionDiscovered>,
    /// What a new session is sent.
    rendered: String,
    omitted: Vec<InstructionDiscovered>,
    truncated: Vec<InstructionCut>,
}

impl InstructionLoader {
    /// A budget of nothing is how a preset switches the loader off.
    fn is_on(&self) -> bool {
        self.max_bytes > 0.0
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct InstructionDiscovered {
    absolute_path: PathBuf,
    display_path: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct InstructionCut {
    display_path: String,
    included_bytes: u64,
}
