//! Keeping out of a commit what the user approved as uncommitted, whatever a hook stages.

use super::{
    diff::display,
    index::{Edits, IndexCopy},
    store::Revision,
};
use crate::failure::Result;
use std::collections::HashSet;

/// Undoes, in the index of the commit that is under way, what hooks did to files with excluded changes and to secrets
/// that the commit does not hold. Gives the paths of those files.
pub fn unstage(revision: &Revision, index: &IndexCopy) -> Result<Vec<String>> {
    let Revision { plan, staged_trees, .. } = revision;
    let Some((staged, commit)) = staged_trees.iter().zip(&plan.commits).next_back() else { return Ok(Vec::new()) };
    let excluded: HashSet<_> = plan.excluded.iter().flat_map(|exclusion| &exclusion.paths).collect();
    let own: HashSet<_> = commit.files.iter().map(|file| &file.path).collect();
    let (mut edits, mut paths) = (Edits::default(), Vec::new());
    for file in index.changes_since(staged)? {
        let path = display(file.path());
        if excluded.contains(&path) || (plan.is_secret(&path) && !own.contains(&path)) {
            match (&file.old, &file.new) {
                (Some(old), _) => edits.put(old),
                (None, Some(new)) => edits.remove(&new.path, &new.oid),
                (None, None) => {}
            }
            paths.push(path);
        }
    }
    index.apply(&edits)?;
    Ok(paths)
}
