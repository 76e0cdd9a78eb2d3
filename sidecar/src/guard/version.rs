//! What guards keep of a file's content: enough to judge a later change, and far less than the file.

use super::{Guard, Mark};
use crate::files::text;
use serde::{Deserialize, Serialize};
use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

/// The text of a larger file is not searched.
pub const MAX_FILE_BYTES: u64 = 8 << 20;
/// As git does, look for a NUL this far into a file.
pub const BINARY_PROBE_BYTES: usize = 8_000;

/// By the id of the restriction that forbids them.
pub type Marks = BTreeMap<u32, Vec<Mark>>;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Version {
    /// Of the bytes. Only a text's line ends do not count, since git may convert those.
    pub digest: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub marks: Marks,
    /// It is too large or cannot be read, so `marks` says nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unread: bool,
    /// The ids of the restrictions for which the text is past a limit. `marks` holds for the others.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unsearched: BTreeSet<u32>,
}

/// `None` is a file that does not exist.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileChange {
    pub path: PathBuf,
    pub before: Option<Version>,
    pub after: Option<Version>,
    /// The last commit has a file at this path. Only `readOnly: existing` needs to know.
    pub is_committed: bool,
}

impl Version {
    pub(super) fn new(
        bytes: &[u8],
        digest: Option<String>,
        marks_in: impl FnOnce(&str) -> (Marks, BTreeSet<u32>),
    ) -> Self {
        let Some(text) = Self::text_of(bytes) else {
            return Self { digest: digest.unwrap_or_else(|| text::digest(bytes)), ..Self::default() };
        };
        let is_unread = bytes.len() as u64 > MAX_FILE_BYTES;
        let (marks, unsearched) = if is_unread { Default::default() } else { marks_in(&text) };
        Self {
            digest: digest.unwrap_or_else(|| text::digest(without_carriage_returns(bytes))),
            marks,
            is_unread,
            unsearched,
        }
    }

    /// The text that a version's spans lie in. `None` for a binary file.
    pub fn text_of(bytes: &[u8]) -> Option<String> {
        let (decoded, ..) = encoding_rs::UTF_8.decode(bytes);
        let is_binary = memchr::memchr(0, &decoded.as_bytes()[..decoded.len().min(BINARY_PROBE_BYTES)]).is_some();
        (!is_binary).then(|| text::normalise(decoded.into_owned()))
    }

    /// For a content that is not known. `digest` must differ whenever the content may.
    pub fn unread(digest: String) -> Self {
        Self { digest, is_unread: true, ..Self::default() }
    }

    pub fn knows_marks_of(&self, restriction: u32) -> bool {
        !self.is_unread && !self.unsearched.contains(&restriction)
    }

    pub fn digest_of(version: &Option<Self>) -> Option<String> {
        version.as_ref().map(|version| version.digest.clone())
    }
}

fn without_carriage_returns(bytes: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\r', bytes).is_none() {
        return bytes.into();
    }
    let ends_line = |index: usize| bytes[index] == b'\r' && bytes.get(index + 1).is_none_or(|next| *next == b'\n');
    (0..bytes.len()).filter(|index| !ends_line(*index)).map(|index| bytes[index]).collect()
}

impl FileChange {
    /// Whether a limit hides if the change adds a match of one of the guard's syntax patterns.
    pub fn is_unparsed_for(&self, guard: &Guard) -> bool {
        let Some(after) = &self.after else { return false };
        let was_unsearched = |id| self.before.as_ref().is_some_and(|before| before.unsearched.contains(id));
        let is_unknown = |id| after.unsearched.contains(id) || (was_unsearched(id) && after.marks.contains_key(id));
        guard.restrictions.iter().any(|restriction| is_unknown(&restriction.id))
    }

    pub fn is_unread(&self) -> bool {
        self.before.iter().chain(&self.after).any(|version| version.is_unread)
    }
}
