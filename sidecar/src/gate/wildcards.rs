//! Paths with the shell's wildcards in them.

use crate::pattern::glob::{self, Glob};
use std::{
    collections::BTreeSet,
    ffi::OsStr,
    path::{Path, PathBuf},
};

/// Tests a name against one part of a path. `None` for a part without a wildcard.
pub fn name_test(part: &OsStr) -> Option<impl Fn(&str) -> bool + use<>> {
    let typed = part.to_string_lossy();
    let glob = glob::has_wildcard(&typed).then(|| Glob::exact(&typed).ok()).flatten()?;
    let takes_hidden = typed.starts_with(['.', '{']);
    Some(move |name: &str| glob.matches(name) && (takes_hidden || !name.starts_with('.')))
}

/// Those of `files` that `pattern` names, and with `goes_below` those in a folder that it names. None need exist.
pub fn files_named<'f>(pattern: &Path, files: &'f BTreeSet<PathBuf>, goes_below: bool) -> Vec<&'f PathBuf> {
    let parts = Vec::from_iter(pattern.iter().map(|part| (part, name_test(part))));
    let start: PathBuf = parts.iter().take_while(|(_, test)| test.is_none()).map(|(part, _)| part).collect();
    let is_named = |file: &&PathBuf| {
        let mut names = file.iter();
        let fits = parts.iter().all(|(part, test)| {
            names.next().is_some_and(|name| name == *part || test.iter().any(|test| test(&name.to_string_lossy())))
        });
        fits && (goes_below || names.next().is_none())
    };
    files.range(start.clone()..).take_while(|file| file.starts_with(&start)).filter(is_named).collect()
}
