//! Completing a path as it is typed on the settings page.

use super::Injector;
use crate::{
    files::{
        disk::{Disk, Node},
        locate::Locator,
        markdown, paths,
    },
    rules::{config::MAX_CAP_BYTES, sources},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const MAX_COMPLETIONS: usize = 50;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct InjectCompleteParams {
    /// What a relative path starts from.
    pub cwd: Option<PathBuf>,
    pub typed: String,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct InjectCompleteResult {
    /// Each replaces all that was typed. A folder ends with `/`. After `file#` they are that file's headings.
    pub paths: Vec<String>,
}

impl Injector {
    pub fn complete(&self, disk: &dyn Disk, params: &InjectCompleteParams) -> InjectCompleteResult {
        let paths = self.headings(disk, params).or_else(|| self.names(disk, params));
        InjectCompleteResult { paths: paths.unwrap_or_default() }
    }

    fn absolute(&self, typed: &str, params: &InjectCompleteParams) -> Option<PathBuf> {
        let path = paths::expand_home(typed, self.places.home.as_deref());
        Some(if path.is_absolute() { path } else { params.cwd.as_ref()?.join(path) })
    }

    /// `None` unless a file's path stands before a `#`.
    fn headings(&self, disk: &dyn Disk, params: &InjectCompleteParams) -> Option<Vec<String>> {
        let (typed, locator) = (paths::unquote(&params.typed), Locator::new(disk));
        typed.match_indices('#').find_map(|(at, _)| {
            let (file, begun) = (&typed[..at], typed[at + 1..].trim().to_lowercase());
            let located = locator.locate(&self.absolute(file, params)?).ok()?;
            let Node::File(stamp) = located.node else { return None };
            // The `#` comments of a secret file would look like headings, and be shown.
            let text = disk.read(&located.real, stamp, MAX_CAP_BYTES).ok().filter(|_| sources::is_text_name(file))?;
            let headings = markdown::headings(sources::without_header(&text.content));
            let mut names = markdown::unique_names(&headings);
            names.retain(|name| name.to_lowercase().contains(&begun));
            names.sort_by_key(|name| !name.to_lowercase().starts_with(&begun));
            Some(names.iter().take(MAX_COMPLETIONS).map(|name| format!("{file}#{name}")).collect())
        })
    }

    fn names(&self, disk: &dyn Disk, params: &InjectCompleteParams) -> Option<Vec<String>> {
        let typed = Some(paths::unquote(&params.typed)).filter(|typed| *typed != "~").unwrap_or("~/");
        let (folder, begun) = typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |at| at + 1));
        let locator = Locator::new(disk);
        let located = locator.locate(&self.absolute(folder, params)?).ok()?;
        let listing = locator.list(&located).ok()?;

        let begun = begun.to_lowercase();
        let mut names: Vec<&String> =
            listing.names().filter(|name| name.to_lowercase().starts_with(&begun) && *name != ".git").collect();
        names.sort_by_cached_key(|name| (name.starts_with('.'), name.to_lowercase()));
        let completion = |name: &&String| {
            let is_folder = locator.within(&located, name.as_ref()).is_ok_and(|found| found.is_folder());
            format!("{folder}{name}{}", if is_folder { "/" } else { "" })
        };
        Some(names.iter().take(MAX_COMPLETIONS).map(completion).collect())
    }
}
