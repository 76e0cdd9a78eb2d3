//! Finding the program that a user named.

use std::{
    env,
    ffi::{OsStr, OsString},
    path::Path,
    process::Command,
};

/// A command for `program`, to be run in `folder` with these `variables` on top of ours. It sets neither of them.
///
/// npm installs `npx` and its like as `.cmd` files on Windows, where `Command` alone would look only for `npx.exe`.
pub fn command<'v>(
    program: impl AsRef<OsStr>,
    folder: &Path,
    variables: impl IntoIterator<Item = (&'v String, &'v String)>,
) -> Command {
    let found = if cfg!(windows) { find(program.as_ref(), folder, variables) } else { None };
    Command::new(found.as_deref().unwrap_or(program.as_ref()))
}

/// The file that a shell would run.
pub fn find<'v>(
    program: &OsStr,
    folder: &Path,
    variables: impl IntoIterator<Item = (&'v String, &'v String)>,
) -> Option<OsString> {
    let is_path = |name: &str| name == "PATH" || (cfg!(windows) && name.eq_ignore_ascii_case("PATH"));
    let given = variables.into_iter().filter(|(name, _)| is_path(name)).last();
    let search_path = given.map(|(_, folders)| folders.into()).or_else(|| env::var_os("PATH"));
    let folder = std::path::absolute(Path::new(".").join(folder)).unwrap_or_default();
    which::which_in(program, search_path, folder).ok().map(Into::into)
}
