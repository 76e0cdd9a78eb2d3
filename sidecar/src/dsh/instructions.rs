//! The instruction files, such as AGENTS.md, that dsh loads without us.

use super::events::FROM_INSTRUCTIONS;
use crate::files::paths::{self, UserFolders};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha1::{Digest, Sha1};
use std::{
    ops::Range,
    path::{Path, PathBuf},
};

/// The only name that dsh looks for in the user's own folders.
pub const PERSONAL_NAME: &str = "AGENTS.md";
/// What dsh looks for in each folder of a project, unless it is configured otherwise.
pub const DEFAULT_NAMES: [&str; 4] = [PERSONAL_NAME, "CLAUDE.md", "AGENTS.local.md", "CLAUDE.local.md"];

/// The files that dsh loads in every project.
pub fn personal_files(dsh_home: &Path, agents_home: &Path) -> [PathBuf; 2] {
    [dsh_home.join(PERSONAL_NAME), agents_home.join(PERSONAL_NAME)]
}

/// The file that dsh calls `name` in a message: from the project's root, or from one of the user's folders.
pub fn path_of(name: &str, root: &Path, user: &UserFolders) -> PathBuf {
    let moved = [("$DSH_HOME/", &user.dsh_home), ("$DSH_AGENTS_HOME/", &user.agents_home)];
    let in_moved = moved.iter().find_map(|(variable, folder)| Some(folder.join(name.strip_prefix(variable)?)));
    paths::tidy(&in_moved.unwrap_or_else(|| root.join(paths::expand_home(name, user.home.as_deref()))))
}

/// dsh silently drops any other name from its list.
pub fn is_valid_name(name: &str) -> bool {
    !name.contains(['/', '\\']) && !matches!(name, "" | "." | "..")
}

/// The `source` of a message with instruction files. dsh reads it back from the history to learn what the model has.
#[derive(Debug, Serialize, JsonSchema)]
pub struct InstructionsSource {
    kind: &'static str,
    form: &'static str,
    changes: Vec<InstructionChange>,
}

impl InstructionsSource {
    pub fn new(changes: Vec<InstructionChange>) -> Self {
        Self { kind: FROM_INSTRUCTIONS, form: "instructions", changes }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct InstructionChange {
    /// `set`, `replace` or `remove`.
    action: String,
    /// The folder, a NUL, and the file's name.
    scope: String,
    /// From the project's root.
    pub path: String,
    /// The SHA-1 of the file's text.
    digest: String,
}

impl InstructionChange {
    /// The model gets the file at `relative` for the first time.
    pub fn set(relative: &Path, text: &str) -> Self {
        // dsh uses these two names for the user's own folders, so a project's folder of that name gets a `./`.
        let is_reserved = relative.starts_with("user-global") || relative.starts_with("agents-global");
        let path = if is_reserved { Path::new(".").join(relative) } else { relative.to_owned() };
        let (folder, name) = (path.parent().unwrap_or(&path), path.file_name().unwrap_or_default());
        Self {
            action: "set".into(),
            scope: format!("{}\0{}", folder.display(), name.display()),
            path: path.display().to_string(),
            digest: Sha1::digest(text).iter().map(|byte| format!("{byte:02x}")).collect(),
        }
    }

    pub fn is_removal(&self) -> bool {
        self.action == "remove"
    }
}

/// A file as it stands in dsh's first instruction message. `path` is from the project's root.
pub fn section(path: &str, content: &str) -> String {
    format!("Instructions from: {path}\n\n{content}")
}

/// The files that one of dsh's instruction messages changes, each with its text there, or `None` if it is removed.
pub fn sections_of<'a>(message: &'a str, source: &'a Value) -> Vec<(&'a str, Option<&'a str>)> {
    spans_of(message, source).into_iter().map(|(path, span)| (path, span.and_then(|span| message.get(span)))).collect()
}

/// Where each of [`sections_of`] stands in the message. A file that has no heading there is left out.
pub fn spans_of<'a>(message: &str, source: &'a Value) -> Vec<(&'a str, Option<Range<usize>>)> {
    let changes = source["changes"].as_array().into_iter().flatten();
    let changes: Vec<_> =
        changes.filter_map(|change| Some((change["path"].as_str()?, change["action"] == "remove"))).collect();
    // A heading is "Instructions from: …", with "Additional" or "Updated" before it in later messages.
    let heading_of = |path: &str| {
        let ending = format!("nstructions from: {path}\n\n");
        let at = message.find(&ending)?;
        Some(message[..at].rfind("\n\n").unwrap_or(0)..at + ending.len())
    };
    let headings: Vec<_> = changes.iter().map(|(path, _)| heading_of(path)).collect();
    let end = message.rfind("\n</system-reminder>").unwrap_or(message.len());
    let span_from = |start: usize| {
        let next = headings.iter().flatten().map(|heading| heading.start).filter(|&at| at >= start).min();
        start..next.unwrap_or(end).max(start)
    };
    let section = |(&(path, is_removed), heading): (&(&'a str, bool), &Option<Range<usize>>)| {
        if is_removed { Some((path, None)) } else { Some((path, Some(span_from(heading.as_ref()?.end)))) }
    };
    changes.iter().zip(&headings).filter_map(section).collect()
}
