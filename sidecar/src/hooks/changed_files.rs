//! Telling the model about files that a hook, such as a formatter, changed after the model had read or written them.
//! dsh refuses an edit of a file that has changed since the model last saw it.

use super::{event::HookEvent, frame};
use crate::{failure::Result, files::text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{fs, path::PathBuf, time::Duration};

const MAX_FILE_BYTES: u64 = 4 << 20;
/// A larger diff is not sent: it is cheaper for the model to read the parts that it needs.
const MAX_DIFF_BYTES: usize = 8 << 10;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct HookChangesParams {
    event: HookEvent,
    files: Vec<HookChangedFile>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookChangedFile {
    path: PathBuf,
    /// Its text before the hooks ran, when the model has just written it.
    known_text: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookChangesResult {
    /// For the model.
    context: Option<String>,
    /// With `context`, the model knows these files as they are now, and may edit them without reading them again.
    known_again: Vec<PathBuf>,
}

pub fn describe(HookChangesParams { event, files }: HookChangesParams) -> Result<HookChangesResult> {
    let (mut parts, mut known_again, mut to_read) = (Vec::new(), Vec::new(), Vec::new());
    for file in files {
        match diff_of(&file) {
            Some(diff) => {
                if !diff.is_empty() {
                    parts.push(format!(
                        "A hook changed {} after you wrote it:\n{}",
                        file.path.display(),
                        diff.trim_end()
                    ));
                }
                known_again.push(file.path);
            }
            None => to_read.push(file.path.display().to_string()),
        }
    }
    if !to_read.is_empty() {
        parts.push(format!("A hook changed these files. Read each again before you edit it:\n{}", to_read.join("\n")));
    }
    let context = if parts.is_empty() { None } else { Some(frame("context", event, &parts.join("\n\n"))) };
    Ok(HookChangesResult { context, known_again })
}

fn diff_of(file: &HookChangedFile) -> Option<String> {
    let before = text::normalise(file.known_text.clone()?);
    // If the hook has put a link in the file's place, what is behind the link is not for the model.
    fs::symlink_metadata(&file.path).ok().filter(fs::Metadata::is_file)?;
    let now = text::read(&file.path, MAX_FILE_BYTES).ok()?;
    let diff = similar::TextDiff::configure().timeout(Duration::from_millis(200)).diff_lines(&before, &now);
    Some(diff.unified_diff().context_radius(2).to_string()).filter(|diff| diff.len() <= MAX_DIFF_BYTES)
}
