//! Holds whole files to the guards, old violations included.

use super::{breach, content::HashedContent, finding::Findings, parallel, rules::Rules};
use crate::{
    failure::{Failure, Result},
    guard::{FileChange, Guards, Offence, Version, Violation},
    permission::lists::ReadDenials,
};
use std::path::{Path, PathBuf};

/// The named files, and those of the project's `files` that lie in a named folder. A named file may be ignored by git.
pub fn paths(root: &Path, files: &[String], named: &[PathBuf]) -> Vec<PathBuf> {
    let (folders, mut paths): (Vec<PathBuf>, Vec<PathBuf>) = named.iter().cloned().partition(|path| path.is_dir());
    let in_project = files.iter().filter(|_| !folders.is_empty()).map(|file| root.join(file));
    paths.extend(in_project.filter(|path| folders.iter().any(|folder| path.starts_with(folder))));
    paths
}

pub fn check(rules: &Rules, paths: &[PathBuf], findings: &mut Findings) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let (guards, unjudged) = rules.guards_for(paths, false, findings);
    let (guards, denials) = (Guards::new(guards), ReadDenials::of(&rules.view.project().as_if_used(), rules.root));
    let found = parallel::map(paths.iter().map(Ok), |path| -> Result<_> {
        let Some(WholeFile { violations, text, change }) = judge(&guards, path)? else { return Ok(Vec::new()) };
        let text = text.as_deref().filter(|_| denials.reason(path).is_none());
        let mut found = breach::describe_all(&violations, text, findings);
        found.extend(breach::not_checked(&guards, &change, findings));
        Ok(found)
    })?;
    for of_file in found {
        findings.extend(of_file?);
    }
    findings.extend(unjudged);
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
