//! The one way to change a user's file: read, change and replace it atomically, under a lock.

use super::{
    disk::{Disk, LiveDisk, Node},
    in_use,
    locate::Locator,
    text::{self, Fault},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    message,
};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

/// Where new content waits for its rename. With one name a folder, the next edit there clears up after a crash.
const DRAFT: &str = ".dsh-sidecar.tmp";

/// A file as an editor loaded it.
#[derive(Debug)]
pub struct Loaded {
    /// With `\n` line ends and no BOM.
    pub text: String,
    /// Hand it back as [`Expect::Version`] to save.
    pub version: String,
}

/// What must be on disk for an edit to go ahead.
#[derive(Debug, Clone, Copy, Default)]
pub enum Expect<'a> {
    #[default]
    Anything,
    Absent,
    Version(&'a str),
}

#[derive(Debug, Clone, Copy)]
pub struct Edit<'a> {
    pub expect: Expect<'a>,
    /// For the text before and after.
    pub cap: u64,
    /// A new file is readable by its owner only. An existing one keeps its permissions.
    pub private: bool,
}

impl Default for Edit<'_> {
    fn default() -> Self {
        Self { expect: Expect::Anything, cap: 4 << 20, private: false }
    }
}

/// `None` when there is no such file.
pub fn load(path: &Path, cap: u64) -> Result<Option<Loaded>> {
    Ok(OriginalFile::read(path, cap)?.map(|original| original.loaded))
}

impl Edit<'_> {
    /// Replaces the file with what `change` makes of its text (`None` when it is absent), and returns the new version.
    ///
    /// A link's target is edited, not the link. The encoding, line ends and permissions are kept. Nothing is written
    /// when `change` fails or changes nothing.
    pub fn apply(&self, path: &Path, change: impl FnOnce(Option<&str>) -> Result<String>) -> Result<String> {
        let target = link_target(path)?;
        // The lock would bring back a folder that was deleted with the file.
        if !target.exists() {
            self.expect.check(path, None)?;
        }
        let _lock = lock_folder_of(&target)?;
        let original = OriginalFile::read(&target, self.cap)?;
        self.expect.check(path, original.as_ref().map(|original| &original.loaded))?;

        let changed = text::normalise(change(original.as_ref().map(|original| original.loaded.text.as_str()))?);
        text::within(&changed, self.cap).map_err(|fault| fault.at(path))?;
        if changed.contains('\0') {
            return Err(Failure::new(
                ErrorCode::Undecodable,
                message!(
                    "{path}: text cannot hold a NUL character",
                    "{path}：文本不能包含 NUL 字符",
                    path = path.display()
                ),
            ));
        }
        let bytes = match original {
            Some(original) if original.loaded.text == changed => return Ok(original.loaded.version),
            Some(_) if is_read_only(&target) => {
                let problem = message!("{path}: the file is read-only", "{path}：文件是只读的", path = path.display());
                return Err(Failure::new(ErrorCode::Io, problem));
            }
            Some(original) => original.encode_alike(&changed),
            None => changed.into_bytes(),
        };
        self.replace(&target, &bytes).map_err(Failure::io("write", path))?;
        Ok(text::digest(bytes))
    }

    /// Called under the folder's lock, so a draft that is already there was left by a killed process.
    fn replace(&self, target: &Path, bytes: &[u8]) -> io::Result<()> {
        let existing = fs::metadata(target).ok();
        let folder = target.parent().unwrap_or(target);
        let _ = fs::remove_file(folder.join(DRAFT));
        let mut builder = tempfile::Builder::new();
        builder.prefix(DRAFT).rand_bytes(0);
        #[cfg(unix)]
        if existing.is_none() && !self.private {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let mut draft = builder.tempfile_in(folder)?;
        if let Some(existing) = existing {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away; anyone may keep a group that they are in.
                let _ = fchown(draft.as_file(), None, Some(existing.gid()));
                let _ = fchown(draft.as_file(), Some(existing.uid()), None);
            }
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        // Dropping it deletes the draft, unless that has become the file.
        let mut draft = Some(draft.into_temp_path());
        in_use::retry(|| match draft.take().map(|draft| draft.persist(target)) {
            Some(Err(failed)) => {
                draft = Some(failed.path);
                Err(failed.error)
            }
            _ => Ok(()),
        })
    }
}

impl<'a> Expect<'a> {
    /// For an editor's save. Without a version it creates the file, or writes one that was deleted again.
    pub fn of(version: Option<&'a str>) -> Self {
        version.map_or(Self::Absent, Self::Version)
    }

    pub fn check(self, path: &Path, found: Option<&Loaded>) -> Result<()> {
        match (self, found) {
            (Self::Absent, Some(_)) => Err(already_exists(path)),
            (Self::Version(_), None) => Err(deleted_meanwhile(path)),
            (Self::Version(version), Some(found)) if found.version != version => {
                let problem = message!(
                    "{path} was changed after it was opened; load it again before saving",
                    "{path} 在打开之后被修改过；请先重新载入再保存",
                    path = path.display()
                );
                Err(Failure::new(ErrorCode::Conflict, problem))
            }
            _ => Ok(()),
        }
    }
}

pub fn already_exists(path: &Path) -> Failure {
    Failure::new(ErrorCode::Exists, message!("{path} already exists", "{path} 已存在", path = path.display()))
}

pub fn deleted_meanwhile(path: &Path) -> Failure {
    let problem =
        message!("{path} was deleted after it was opened", "{path} 在打开之后被删除了", path = path.display());
    Failure::new(ErrorCode::Conflict, problem)
}

/// Deletes a file. Of a link, only the link goes.
pub fn remove(path: &Path) -> Result<()> {
    fs::symlink_metadata(path).map_err(|error| Fault::from(error).at(path))?;
    let _lock = lock_folder_of(path)?;
    in_use::retry(|| fs::remove_file(path)).map_err(Failure::io("delete", path))
}

/// Gives a file, or a link, another name in its folder. Never replaces anything.
pub fn rename(path: &Path, name: &str) -> Result<PathBuf> {
    let renamed = path.with_file_name(name);
    let _lock = lock_folder_of(path)?;
    if fs::symlink_metadata(&renamed).is_ok() {
        return Err(already_exists(&renamed));
    }
    in_use::retry(|| fs::rename(path, &renamed)).map_err(Failure::io("rename", path))?;
    Ok(renamed)
}

/// Keeps every sidecar from editing in the folder of `file` until it is dropped. Creates that folder. Not re-entrant.
pub fn lock_folder_of(file: &Path) -> Result<File> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder).map_err(Failure::io("create", folder))?;
    // The file itself is about to be replaced, and a lock file would litter the user's project.
    // Windows cannot lock a folder.
    let lock = if cfg!(windows) {
        let real = dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
        let name = format!("dsh-sidecar-{}.lock", text::digest(real.to_string_lossy().to_lowercase()));
        File::options().create(true).truncate(false).write(true).open(std::env::temp_dir().join(name))
    } else {
        File::open(folder)
    };
    lock.and_then(|lock| lock.lock().map(|()| lock)).map_err(Failure::io("lock", folder))
}

/// The rename that replaces a file would get past this mark.
fn is_read_only(file: &Path) -> bool {
    fs::metadata(file).is_ok_and(|metadata| metadata.permissions().readonly())
}

/// Where a write to `path` lands, also when a link's target does not exist yet.
fn link_target(path: &Path) -> Result<PathBuf> {
    let disk = LiveDisk::default();
    let locator = Locator::new(&disk);
    let path = std::path::absolute(path).map_err(Failure::io("find", path))?;
    match locator.locate(&path) {
        Ok(located) => Ok(located.real),
        Err(Fault::Missing) => {
            let resolved = locator.resolve(&path);
            match disk.inspect(&resolved) {
                Ok(Node::Link(target)) => link_target(&resolved.with_file_name(target)),
                _ => Ok(resolved),
            }
        }
        Err(fault) => Err(fault.at(&path)),
    }
}

struct OriginalFile {
    loaded: Loaded,
    /// With its own line ends.
    decoded: String,
    marked_as: Option<&'static Encoding>,
}

impl OriginalFile {
    fn read(path: &Path, cap: u64) -> Result<Option<Self>> {
        let read = || {
            let bytes = text::read_bytes(path, cap)?;
            let decoded = text::decode(&bytes)?;
            let loaded = Loaded { text: text::normalise(decoded.clone()), version: text::digest(&bytes) };
            text::within(&loaded.text, cap)?;
            Ok(Self { loaded, decoded, marked_as: Encoding::for_bom(&bytes).map(|(encoding, _)| encoding) })
        };
        match read() {
            Err(Fault::Missing) => Ok(None),
            other => other.map(Some).map_err(|fault| fault.at(path)),
        }
    }

    fn encode_alike(&self, changed: &str) -> Vec<u8> {
        let text = self.restore_line_ends(changed);
        let units = || std::iter::once(0xFEFF).chain(text.encode_utf16());
        match self.marked_as {
            None => text.into_bytes(),
            Some(encoding) if encoding == UTF_16LE => units().flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => units().flat_map(u16::to_be_bytes).collect(),
            Some(_) => format!("\u{feff}{text}").into_bytes(),
        }
    }

    /// A kept or changed line keeps its own end; a new one gets the end that most lines have.
    fn restore_line_ends(&self, changed: &str) -> String {
        let crlf_count = self.decoded.matches("\r\n").count();
        if crlf_count == 0 {
            let has_only_cr = self.decoded != self.loaded.text;
            return changed.replace('\n', if has_only_cr { "\r" } else { "\n" });
        }
        let usual = if crlf_count * 2 >= self.decoded.matches('\n').count() { "\r\n" } else { "\n" };
        let end_of = |line: &str| ["\r\n", "\n"].into_iter().find(|end| line.ends_with(end)).unwrap_or(usual);
        let [as_saved, old, new] =
            [&self.decoded, &self.loaded.text, changed].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let deadline = std::time::Instant::now() + std::time::Duration::from_secs(1);
        let mut restored = String::with_capacity(changed.len() + new.len());
        for op in similar::capture_diff_slices_deadline(similar::Algorithm::Myers, &old, &new, Some(deadline)) {
            match op.tag() {
                similar::DiffTag::Equal => restored.extend(as_saved[op.old_range()].iter().copied()),
                _ => {
                    let ends = as_saved[op.old_range()].iter().map(|line| end_of(line)).chain(std::iter::repeat(usual));
                    restored.extend(new[op.new_range()].iter().zip(ends).map(|(line, end)| line.replace('\n', end)));
                }
            }
        }
        restored
    }
}
