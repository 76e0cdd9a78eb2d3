//! One side of a changed file, read from git or from the disk.

use super::git::{Blob, Git, Side};
use crate::{
    failure::{Failure, Result},
    files::text,
    guard::{Guards, MAX_FILE_BYTES, Version},
};
use sha2::{Digest, Sha256};
use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read},
    path::Path,
};

pub fn stored_version(git: &Git, guards: &Guards, path: &Path, blob: &Blob) -> Result<Version> {
    Ok(HashedContent::of_blob(git, blob).map_err(Failure::io("read", path))?.version(guards, path))
}

/// As much of a file as the guards read.
pub struct HashedContent {
    pub start: Vec<u8>,
    /// The SHA-256 of a file that is longer than that.
    hash_of_whole: Option<String>,
}

impl HashedContent {
    pub fn of_side(git: &Git, side: &Side) -> io::Result<Option<Self>> {
        match side {
            Side::Absent => Ok(None),
            Side::Stored(blob) => Self::of_blob(git, blob).map(Some),
            Side::WorkTree(path) => Self::of_file(path),
        }
    }

    fn of_blob(git: &Git, blob: &Blob) -> io::Result<Self> {
        git.read_blob(blob, Self::with_size)
    }

    /// Of a link, its target, as git stores it. `None` for anything else that is no file, or is gone by now.
    pub fn of_file(path: &Path) -> io::Result<Option<Self>> {
        let read = || match fs::symlink_metadata(path)? {
            found if found.is_file() => Self::with_size(found.len(), &mut File::open(path)?).map(Some),
            found if found.is_symlink() => {
                Self::read(&mut fs::read_link(path)?.as_os_str().as_encoded_bytes()).map(Some)
            }
            _ => Ok(None),
        };
        match read() {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            content => content,
        }
    }

    pub fn read(reader: &mut dyn Read) -> io::Result<Self> {
        Self::with_size(0, reader)
    }

    fn with_size(expected: u64, reader: &mut dyn Read) -> io::Result<Self> {
        let mut start = Vec::with_capacity(expected.min(MAX_FILE_BYTES) as usize + 1);
        if reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut start)? as u64 <= MAX_FILE_BYTES {
            return Ok(Self { start, hash_of_whole: None });
        }
        let (mut hash, mut buffer) = (Sha256::new_with_prefix(&start), vec![0; 64 << 10]);
        while let count @ 1.. = reader.read(&mut buffer)? {
            hash.update(&buffer[..count]);
        }
        Ok(Self { start, hash_of_whole: Some(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()) })
    }

    /// Git LFS stores only the file's hash, and its filter is not run.
    pub fn is_same_as(&self, newer: &Self) -> bool {
        let names_newer = || {
            let hash = newer.hash_of_whole.clone().unwrap_or_else(|| text::sha256(&newer.start));
            String::from_utf8_lossy(&self.start).contains(&format!("oid sha256:{hash}"))
        };
        (self.start == newer.start && self.hash_of_whole == newer.hash_of_whole)
            || (self.start.starts_with(b"version https://git-lfs") && names_newer())
    }

    pub fn version(&self, guards: &Guards, path: &Path) -> Version {
        let mut version = guards.version(path, &self.start);
        if let Some(hash) = &self.hash_of_whole {
            version.digest = text::digest(hash);
        }
        version
    }
}
