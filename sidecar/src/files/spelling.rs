//! The several spellings that Windows and macOS accept for one path. A guard that knew only one could be walked around.

use super::paths;
use std::{
    borrow::Cow,
    ffi::{OsStr, OsString},
    path::{Path, Prefix, PrefixComponent},
};

/// True of the usual file systems there.
pub const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// In lower case where the system ignores case.
pub fn folded(text: &str) -> Cow<'_, str> {
    // By character, because a whole text's last Σ gets another letter than one in its middle.
    if IGNORES_CASE { text.chars().flat_map(char::to_lowercase).collect() } else { text.into() }
}

/// A text that is equal for paths which differ only in their separators, or in a letter case that the system ignores.
pub fn comparable(path: &Path) -> Cow<'_, str> {
    if IGNORES_CASE { folded(&paths::with_slashes(path)).into_owned().into() } else { path.to_string_lossy() }
}

/// Whether `path` is `folder` or lies below it. Both must be tidy.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    path.starts_with(folder) || (IGNORES_CASE && Path::new(&*comparable(path)).starts_with(&*comparable(folder)))
}

/// `C:` for `c:`, `\\?\C:` and `\\.\C:`, and `\\server\share` for `\\?\UNC\server\share`.
pub fn plain_prefix(prefix: PrefixComponent) -> OsString {
    match prefix.kind() {
        Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => format!("{}:", letter as char).to_uppercase().into(),
        Prefix::DeviceNS(drive) if drive.len() == 2 && drive.as_encoded_bytes()[1] == b':' => {
            drive.to_ascii_uppercase()
        }
        Prefix::VerbatimUNC(server, share) => format!(r"\\{}\{}", server.display(), share.display()).into(),
        _ => prefix.as_os_str().to_owned(),
    }
}

/// Windows drops the dots and spaces at a name's end, and takes `name::$DATA` for the file itself.
pub fn plain_name(name: &OsStr) -> &OsStr {
    if !cfg!(windows) {
        return name;
    }
    let plain = name.to_str().map(|name| name.split("::$").next().unwrap_or(name).trim_end_matches(['.', ' ']));
    plain.filter(|plain| !plain.is_empty()).map_or(name, OsStr::new)
}

/// The name that the file or folder at `path` has in its folder, if `path` spells it in another letter case, or by a
/// short name such as `GIT~1`. `path` must not be a link.
pub fn stored_name(path: &Path) -> Option<String> {
    let real = std::fs::canonicalize(path).ok()?;
    real.file_name().filter(|name| Some(*name) != path.file_name())?.to_str().map(str::to_owned)
}
