//! What `--staged` means under the pre-commit framework, which runs one command for a commit and for `run --all-files`.

use super::{Compare, Options, git::Git};
use crate::{failure::Result, files::paths};
use std::{env, path::Path};

/// The framework says what it wants only through its variables, and by the files that it passes.
pub fn adapt(options: &mut Options, root: &Path) -> Result<()> {
    if !matches!(options.compare, Some(Compare::Staged)) || env::var_os("PRE_COMMIT").is_none() {
        return Ok(());
    }
    let Some(passed) = &mut options.whole else { return Ok(()) };
    if let Ok(since) = env::var("PRE_COMMIT_FROM_REF") {
        passed.clear();
        options.compare = Some(Compare::Since(since));
        return Ok(());
    }
    let git = Git::open(root)?;
    let staged = git.changes(&git.head_or_empty_tree()?, true)?;
    let is_staged =
        |file: &Path| file.strip_prefix(root).is_ok_and(|name| staged.contains_key(&paths::with_slashes(name)));
    // git sets this variable for the hooks of a commit.
    if passed.is_empty() && staged.is_empty() && env::var_os("GIT_INDEX_FILE").is_none() {
        options.whole = None;
    } else if passed.iter().all(|file| is_staged(file)) || git.commit_named("MERGE_HEAD").is_some() {
        passed.clear();
    }
    Ok(())
}
