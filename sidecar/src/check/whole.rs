//! Holds whole files to the guards, old violations included.

use super::{
    diff::{self, HashedContent},
    finding::Findings,
    rules::Rules,
};
use crate::{
    failure::{Failure, Result},
    guard::{FileChange, Guards, Offence, Version, Violation},
    permission::lists::ReadDenials,
};
use std::path::{Path, PathBuf};

/// `files` are all of the project's. A file that is named counts even if git ignores it.
pub fn check(rules: &Rules, files: &[String], named: &[PathBuf], findings: &mut Findings) -> Result<()> {
    if named.is_empty() {
        return Ok(());
    }
    let guards = Guards::new(rules.guards());
    let denials = ReadDenials::of(&rules.view.project().as_if_used(), rules.root);
    let (folders, mut paths): (Vec<PathBuf>, Vec<PathBuf>) = named.iter().cloned().partition(|path| path.is_dir());
    let in_project = files.iter().map(|file| rules.root.join(file));
    paths.extend(in_project.filter(|path| folders.iter().any(|folder| path.starts_with(folder))));
    for path in &paths {
        let Some(WholeFile { violations, text, change }) = judge(&guards, path)? else { continue };
        diff::not_checked(&guards, &change, findings).into_iter().for_each(|finding| findings.add(finding));
        let lines =
            Vec::from_iter(text.iter().filter(|_| denials.reason(path).is_none()).flat_map(|text| text.split('\n')));
        for violation in &violations {
            diff::describe(violation, &lines, findings).into_iter().for_each(|finding| findings.add(finding));
        }
    }
    Ok(())
}

pub struct WholeFile<'g> {
    pub violations: Vec<Violation<'g>>,
    /// Present where there are violations.
    pub text: Option<String>,
    /// As if the file were new.
    pub change: FileChange,
}

/// `None` for a file in which no guard searches.
pub fn judge<'g>(guards: &'g Guards, path: &Path) -> Result<Option<WholeFile<'g>>> {
    if !guards.list.iter().any(|guard| guard.searches_in(path)) {
        return Ok(None);
    }
    let Some(content) = HashedContent::of_file(path).map_err(Failure::io("read", path))? else { return Ok(None) };
    let change =
        FileChange { path: path.to_owned(), after: Some(content.version(guards, path)), ..FileChange::default() };
    let mut violations = guards.check_changes([&change]);
    violations.retain(|violation| !violation.is_waiver() && matches!(violation.offence, Offence::Text { .. }));
    let text = violations.first().and_then(|_| Version::text_of(&content.start));
    Ok(Some(WholeFile { violations, text, change }))
}
