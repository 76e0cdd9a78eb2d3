//! Reading objects with `cat-file`, which runs no filter, hook or diff driver.

use crate::files::paths;
use crate::process::{self, Cancel, Limits};
use std::{
    io::{self, BufRead, Read},
    path::Path,
    process::Command,
    time::Duration,
};

const LIMITS: Limits = Limits { timeout: Duration::from_secs(20), max_output_bytes: 256 << 20 };

/// They say where the user's settings are. Any other variable of git's could point it at another repository.
const KEPT_VARIABLES: [&str; 3] = ["GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"];

/// The arguments with which git answers each name on its input in the form that [`read_object`] reads.
pub const BATCH: [&str; 2] = ["cat-file", "--batch=%(objectsize)"];

/// git in `root`, without the fetch of a partial clone: that would start the programs that its settings name.
pub fn offline_command(root: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(root).args(["--no-pager", "-c", "core.fsmonitor=false"]);
    command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
    command
}

/// The settings that switch off each filter among the keys of `git config --list --name-only`. Even git's low-level
/// commands run a file's clean filter when its timestamps cannot show whether it has changed.
pub fn filters_off<'k>(keys: impl Iterator<Item = &'k str>) -> Vec<(String, &'static str)> {
    let filters = keys.filter(|key| key.starts_with("filter.")).filter_map(|key| Some(key.rsplit_once('.')?.0));
    let off = [("clean", ""), ("process", ""), ("required", "false")];
    filters.flat_map(|filter| off.map(|(name, value)| (format!("{filter}.{name}"), value))).collect()
}

/// Not with `-c`, which cannot spell a filter with `=` in its name. `earlier` settings are in the environment already.
pub fn add_settings(command: &mut Command, settings: &[(String, &str)], earlier: usize) {
    for ((key, value), number) in settings.iter().zip(earlier..) {
        command.env(format!("GIT_CONFIG_KEY_{number}"), key).env(format!("GIT_CONFIG_VALUE_{number}"), value);
    }
    command.env("GIT_CONFIG_COUNT", (earlier + settings.len()).to_string());
}

/// All that git prints, if it succeeds. Only for a command that runs no filter, hook or diff driver.
pub fn output(root: &Path, arguments: &[&str], input: &[u8]) -> Option<Vec<u8>> {
    output_of(offline_command(root), arguments, input)
}

/// As [`output`], for a command that would run filters.
pub(super) fn unfiltered_output(folder: &Path, arguments: &[&str]) -> Option<Vec<u8>> {
    let keys = output(folder, &["config", "--list", "--name-only", "-z"], b"")?;
    let mut command = offline_command(folder);
    add_settings(&mut command, &filters_off(str::from_utf8(&keys).ok()?.split('\0')), 0);
    output_of(command, arguments, b"")
}

fn output_of(mut command: Command, arguments: &[&str], input: &[u8]) -> Option<Vec<u8>> {
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"GIT_")) {
        if !KEPT_VARIABLES.iter().any(|kept| name == *kept) && !command.get_envs().any(|(own, _)| own == name) {
            command.env_remove(name);
        }
    }
    command.arg("--no-replace-objects").args(arguments);
    let outcome = process::run(command, input, LIMITS, &Cancel::new()).ok()?;
    (outcome.code() == Some(0) && !outcome.stdout.truncated).then_some(outcome.stdout.bytes)
}

/// The content of each object, or `None` for a name that has none. `None` in all when git could not say.
pub fn objects(root: &Path, names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<Vec<Option<Vec<u8>>>> {
    let names: Vec<String> = names.into_iter().map(|name| name.as_ref().replace('\n', " ") + "\n").collect();
    if names.is_empty() {
        return Some(Vec::new());
    }
    let printed = output(root, &BATCH, names.concat().as_bytes())?;
    let whole = |_, content: &mut dyn Read| {
        let mut bytes = Vec::new();
        content.read_to_end(&mut bytes).map(|_| bytes)
    };
    let mut output = printed.as_slice();
    names.iter().map(|_| read_object(&mut output, whole).ok()).collect()
}

/// Hands `read` the size and content of the next object in `output`. `None` where git has no such object.
pub fn read_object<T>(
    output: &mut impl BufRead,
    read: impl FnOnce(u64, &mut dyn Read) -> io::Result<T>,
) -> io::Result<Option<T>> {
    let mut header = String::new();
    output.read_line(&mut header)?;
    let Ok(size) = header.trim().parse() else { return Ok(None) };
    let mut content = output.take(size);
    let result = read(size, &mut content);
    io::copy(&mut content, &mut io::sink())?;
    output.read_line(&mut header)?;
    result.map(Some)
}

/// The content that each file of the checkout has at a revision.
pub fn files_at<'p>(
    root: &Path,
    revision: &str,
    files: impl Iterator<Item = &'p Path>,
) -> Option<Vec<Option<Vec<u8>>>> {
    let name = |path: &Path| format!("{revision}:{}", paths::with_slashes(path.strip_prefix(root).unwrap_or(path)));
    objects(root, files.map(name))
}
