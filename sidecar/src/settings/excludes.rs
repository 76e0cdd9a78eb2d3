//! `claudeMdExcludes` for the files that dsh loads itself. dsh cannot be told to skip one, so its text is taken out of
//! dsh's message. The heading and the message's `source` stay, or dsh would send the file again at every step.

use crate::{dsh::instructions, failure::Result, files::boundary, instructions::is_excluded, project::Location};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::PathBuf;

const LEFT_OUT: &str = "(The user's settings leave this file out.)";

#[derive(Deserialize, JsonSchema)]
pub struct InstructionsExcludeParams {
    location: Location,
    /// The folder that the session is in.
    folder: PathBuf,
    text: String,
    source: Value,
}

#[derive(Serialize, JsonSchema)]
pub struct InstructionsExcludeResult {
    text: String,
}

pub fn apply(params: InstructionsExcludeParams) -> Result<InstructionsExcludeResult> {
    let InstructionsExcludeParams { location, folder, mut text, source } = params;
    location.open(|project| {
        let root = boundary::checkout_root(project.locator, &folder, None).unwrap_or(&folder);
        let mut spans = instructions::spans_of(&text, &source);
        spans.sort_by_key(|(_, span)| span.as_ref().map(|span| span.start));
        spans.retain(|(path, _)| is_excluded(project, &root.join(path)));
        for span in spans.into_iter().rev().filter_map(|(_, span)| span) {
            text.replace_range(span, LEFT_OUT);
        }
    });
    Ok(InstructionsExcludeResult { text })
}
