//! What a request says about its session. Conditions on a rule are compared with these facts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// Our section of the system prompt. We always register it, so if it is missing, a preset has replaced the whole prompt.
pub const SECTION_NAME: &str = "prompt-file-injector";

/// A missing fact is unknown, and a condition on it fails.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct SessionFacts {
    /// No decision reads it: it tells the sessions of a recording apart.
    pub id: Option<String>,
    /// The folder that the session started in.
    pub cwd: Option<PathBuf>,
    /// Where it is now, if it has moved.
    pub current_folder: Option<PathBuf>,
    pub workspace_id: Option<String>,
    pub preset: Option<String>,
    pub model: Option<String>,
    pub subagent: bool,
    /// It runs under headless, ACP or the SDK, so a skipped file gets a notice.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub without_pages: bool,
    /// The names of the system prompt's assembled sections. Missing: an ordinary prompt.
    pub sections: Option<Vec<String>>,
    /// The file names that dsh itself loads for this session. Missing: dsh's defaults and ours.
    pub instruction_names: Option<Vec<String>>,
}

impl SessionFacts {
    /// Where it is now.
    pub fn folder(&self) -> Option<&Path> {
        self.current_folder.as_deref().or(self.cwd.as_deref())
    }

    pub fn is_prompt_owned(&self) -> bool {
        self.sections.as_ref().is_some_and(|names| !names.iter().any(|name| name == SECTION_NAME))
    }
}
