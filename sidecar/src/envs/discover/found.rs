//! What the search for each kind of environment returns, and the helpers that the searches share.

use crate::{envs::entry::Entry, files::paths, message::Message};
use std::path::PathBuf;

#[derive(Debug, Clone, Default)]
pub struct Discovered {
    pub entries: Vec<Entry>,
    pub warnings: Vec<Message>,
}

impl Discovered {
    pub(super) fn warning(message: Message) -> Self {
        Self { entries: Vec::new(), warnings: vec![message] }
    }

    pub(super) fn append(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.warnings.extend(other.warnings);
    }
}

/// The absolute path that an environment variable holds.
pub fn from_variable(name: &str) -> Option<PathBuf> {
    absolute(&std::env::var(name).ok()?)
}

/// With `~` expanded. `None` for a relative path.
pub fn absolute(typed: &str) -> Option<PathBuf> {
    Some(paths::tidy(&paths::typed(typed, paths::home().as_deref()))).filter(|path| path.is_absolute())
}
