use crate::inject::glob::BareGlob;
use schemars::JsonSchema;
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "RuleDialect")]
pub enum Dialect {
    Dsh,
    Claude,
    Cursor,
    Copilot,
    Cline,
    Continue,
    Windsurf,
    Kiro,
}

pub const KNOWN_FOLDERS: [(&str, Dialect); 8] = [
    (".dsh/rules", Dialect::Dsh),
    (".claude/rules", Dialect::Claude),
    (".cursor/rules", Dialect::Cursor),
    (".github/instructions", Dialect::Copilot),
    (".clinerules", Dialect::Cline),
    (".continue/rules", Dialect::Continue),
    (".windsurf/rules", Dialect::Windsurf),
    (".kiro/steering", Dialect::Kiro),
];

/// The known rule folder that a path is, or lies in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RuleFolder {
    pub dialect: Dialect,
    /// The folder that holds it.
    pub holder: PathBuf,
}

impl RuleFolder {
    /// By the spelling of `path` alone. The innermost counts.
    pub fn of(path: &Path) -> Option<Self> {
        // Every one of them is hidden, and most paths are not.
        path.iter().find(|name| name.as_encoded_bytes().starts_with(b"."))?;
        path.ancestors().find_map(|folder| {
            KNOWN_FOLDERS.iter().find_map(|&(known, dialect)| {
                let holder = known.rsplit('/').try_fold(folder, |folder, name| {
                    folder.file_name()?.eq_ignore_ascii_case(name).then(|| folder.parent())?
                })?;
                Some(Self { dialect, holder: holder.to_owned() })
            })
        })
    }
}

impl Dialect {
    pub fn folder(self) -> &'static str {
        KNOWN_FOLDERS.iter().find(|(_, dialect)| *dialect == self).map_or("", |(folder, _)| folder)
    }

    pub fn bare_glob(self) -> BareGlob {
        if matches!(self, Self::Claude | Self::Cursor) { BareGlob::TopOnly } else { BareGlob::AnyDepth }
    }

    /// Where the tool itself passes over the other files of its folder.
    pub fn only_ending(self) -> Option<&'static str> {
        match self {
            Self::Cursor => Some(".mdc"),
            Self::Copilot => Some(".instructions.md"),
            _ => None,
        }
    }

    pub(super) fn glob_keys(self) -> &'static [&'static str] {
        match self {
            Self::Dsh => &["files", "paths"],
            Self::Claude | Self::Cline => &["paths"],
            Self::Cursor | Self::Continue | Self::Windsurf => &["globs"],
            Self::Copilot => &["applyTo"],
            Self::Kiro => &["fileMatchPattern"],
        }
    }
}
