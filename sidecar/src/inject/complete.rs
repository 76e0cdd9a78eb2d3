//! Completing a path as it is typed on the settings page.

use super::Injector;
use crate::files::{
    disk::{Disk, Node},
    locate::Locator,
    paths,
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
    /// Each replaces all that was typed. A folder ends with `/`.
    pub paths: Vec<String>,
}

impl Injector {
    pub fn complete(&self, disk: &dyn Disk, params: &InjectCompleteParams) -> InjectCompleteResult {
        InjectCompleteResult { paths: self.completions(disk, params).unwrap_or_default() }
    }

    fn completions(&self, disk: &dyn Disk, params: &InjectCompleteParams) -> Option<Vec<String>> {
        let typed = Some(paths::unquote(&params.typed)).filter(|typed| *typed != "~").unwrap_or("~/");
        let (folder, begun) = typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |at| at + 1));
        let path = paths::expand_home(folder, self.places.home.as_deref());
        let path = if path.is_absolute() { path } else { params.cwd.as_ref()?.join(path) };
        let locator = Locator::new(disk);
        let located = locator.locate(&path).ok()?;
        let Node::Folder(stamp) = located.node else { return None };
        let listing = disk.list(&located.real, stamp).ok()?;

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
