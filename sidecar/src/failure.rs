//! The error that a feature hands to its caller.

use std::{io, path::Path};

/// A request that could not be carried out. Programs read `code`; people read `message`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// Kebab-case and stable.
    pub code: &'static str,
    pub message: String,
}

pub type Result<T, E = Failure> = std::result::Result<T, E>;

impl Failure {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// For `map_err`: `fs::remove_file(path).map_err(Failure::io("delete", path))`.
    pub fn io(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::new("io", format!("cannot {verb} {}: {error}", path.display()))
    }
}
