//! The languages whose grammars are linked in, and the files that are written in them.

use crate::pattern::glob::Glob;
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    JavaScript,
    TypeScript,
    Tsx,
    Python,
    Rust,
    Go,
    Java,
}

impl Language {
    pub const ALL: [Self; 7] =
        [Self::JavaScript, Self::TypeScript, Self::Tsx, Self::Python, Self::Rust, Self::Go, Self::Java];

    /// The same as in ast-grep.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::JavaScript => &["js", "jsx", "mjs", "cjs"],
            Self::TypeScript => &["ts", "mts", "cts"],
            Self::Tsx => &["tsx"],
            Self::Python => &["py", "pyi", "py3", "bzl", "bazel"],
            Self::Rust => &["rs"],
            Self::Go => &["go"],
            Self::Java => &["java"],
        }
    }

    pub fn of_file(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL
            .into_iter()
            .find(|language| language.extensions().iter().any(|own| extension.eq_ignore_ascii_case(own)))
    }

    /// The languages that a rule's files may be in. No globs stand for all files.
    pub fn of_globs(globs: &[Glob]) -> Vec<Self> {
        let inclusions = || globs.iter().filter(|glob| !glob.is_exclusion);
        let is_selected = |language: &Self| {
            inclusions().next().is_none()
                || inclusions().any(|glob| language.extensions().iter().any(|own| glob.allows_extension(own)))
        };
        Self::ALL.into_iter().filter(is_selected).collect()
    }

    pub fn names(languages: &[Self]) -> String {
        let name = |language: &Self| if *language == Self::Tsx { "TSX".to_owned() } else { format!("{language:?}") };
        languages.iter().map(name).collect::<Vec<_>>().join(", ")
    }
}
