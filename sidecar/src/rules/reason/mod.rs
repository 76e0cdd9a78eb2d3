//! Why a file is not sent, as a code with its values. `wording.rs` has the sentence for each.

mod awaited;
mod wording;

pub use awaited::Awaited;

use super::config::Audience;
use crate::{
    files::{boundary::Breach, header::HeaderError, text::Fault},
    message::Message,
    pattern::BadPattern,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "code", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[schemars(rename = "InjectReason")]
pub enum Reason {
    Disabled,
    OtherWorkspace {
        workspace_id: String,
    },
    Audience {
        audience: Audience,
    },
    UnknownFact {
        fact: Fact,
    },
    Filtered {
        fact: Fact,
        actual: String,
        wanted: Vec<String>,
    },
    /// `appended`: the file is not one for the system prompt, so a setting could still send it.
    PromptOwned {
        appended: bool,
    },
    NoFolder,

    Missing,
    NoMatch,
    EmptyFolder,
    Unreadable {
        cause: Message,
    },
    NotRegular,
    Empty,
    TooLarge {
        bytes: u64,
        cap: u64,
    },
    OverTotal {
        left: u64,
        cap: u64,
    },
    Undecodable,
    Outside {
        target: PathBuf,
        project: PathBuf,
    },
    Secret {
        target: PathBuf,
    },
    TooManyFiles {
        limit: usize,
    },
    TooManyNames {
        limit: usize,
    },
    TooDeep {
        limit: usize,
    },
    BadGlob {
        glob: String,
        problem: Message,
    },
    BadHeader {
        line: usize,
        problem: Message,
    },
    NotARule {
        ending: &'static str,
    },

    /// The tool keeps something other than rules there, such as `workflows`.
    OtherKind {
        kind: &'static str,
    },
    Readme,
    BadPattern {
        pattern: String,
        problem: Message,
    },
    /// In the project's `.dsh/injector.yml`.
    BadSettings {
        problem: Message,
    },
    NoSection {
        heading: String,
        headings: Vec<String>,
    },
    AmbiguousSection {
        heading: String,
        headings: Vec<String>,
    },
    Excluded {
        glob: String,
    },
    /// By `claudeMdExcludes`.
    ExcludedForClaude {
        glob: String,
    },
    /// `by` names the deny list and its entry.
    ReadDenied {
        by: Message,
    },
    /// Stands for all the files that `.gitignore` takes from an entry. The count stops at the limit on names.
    Ignored {
        files: usize,
        is_complete: bool,
    },

    /// `of` is a path.
    Duplicate {
        of: String,
    },
    /// `projectRules` found a file that an entry lists too.
    ListedByEntry,
    /// Stands for the guard in an instruction file's header. The text has a source of its own, or dsh sends it.
    GuardOnly,
    InSystemBlock,
    LoadedByDsh {
        path: PathBuf,
    },
    OtherCheckout {
        path: String,
    },
    BlockFixed,

    NotBareName,
    NoInstructions,
    NoSuchInstruction,

    /// Every gate must pass.
    Waiting {
        gates: Vec<Awaited>,
    },
    Indexed {
        name: String,
    },
    /// Its header has `send: whenBroken`.
    GuardUnbroken,
}

/// What a filter asks about the session.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "SessionFact")]
pub enum Fact {
    Workspace,
    Model,
    Preset,
    Folder,
    Branch,
}

impl Reason {
    pub fn is_waiting(&self) -> bool {
        matches!(self, Self::Waiting { .. } | Self::Indexed { .. } | Self::GuardUnbroken | Self::NoSuchInstruction)
    }

    /// Whether we could not find out what is there, as opposed to finding that it must not be sent.
    pub fn is_failure_to_look(&self) -> bool {
        matches!(self, Self::Unreadable { .. } | Self::TooManyFiles { .. } | Self::TooManyNames { .. })
    }

    /// Whether the user has something to mend, as opposed to a condition that does not hold here.
    pub fn is_fault(&self) -> bool {
        use Reason::*;
        matches!(
            self,
            Missing
                | NoMatch
                | Unreadable { .. }
                | NotRegular
                | TooLarge { .. }
                | OverTotal { .. }
                | Undecodable
                | Outside { .. }
                | Secret { .. }
                | TooManyFiles { .. }
                | TooManyNames { .. }
                | TooDeep { .. }
                | BadGlob { .. }
                | BadHeader { .. }
                | BadPattern { .. }
                | BadSettings { .. }
                | NoSection { .. }
                | AmbiguousSection { .. }
                | NotBareName
        )
    }
}

impl From<Fault> for Reason {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Missing => Self::Missing,
            Fault::Unreadable { cause } => Self::Unreadable { cause },
            Fault::NotRegular => Self::NotRegular,
            Fault::TooLarge { bytes, cap } => Self::TooLarge { bytes, cap },
            Fault::Undecodable => Self::Undecodable,
        }
    }
}

impl From<Breach> for Reason {
    fn from(breach: Breach) -> Self {
        match breach {
            Breach::Outside { target, project } => Self::Outside { target, project },
            Breach::Secret { target } => Self::Secret { target },
        }
    }
}

impl From<BadPattern> for Reason {
    fn from(BadPattern { pattern, problem }: BadPattern) -> Self {
        Self::BadGlob { glob: pattern, problem }
    }
}

impl From<HeaderError> for Reason {
    fn from(HeaderError { line, problem }: HeaderError) -> Self {
        Self::BadHeader { line, problem }
    }
}
