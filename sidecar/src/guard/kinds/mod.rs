//! One file for each kind of guard. A kind answers the questions that are its own, and leaves the other defaults.

mod forbid;
mod forbid_code;
mod forbid_commands;
pub mod forbid_discards;
mod forbid_run;
mod permission;
mod read_only;
mod requires;
mod verify;
pub mod waiver;

use super::Offence;
use crate::{
    call::Call,
    message::Message,
    pattern::{Regex, glob::Glob},
    rules::{Clause, GuardHeader, guard_keys},
    shell::Command,
    syntax::{Code, PastLimit},
};
use std::{fmt::Debug, ops::Range, path::Path};

/// One value of a guard key, or one entry of a list of permissions.
pub trait GuardKind: Debug + Send + Sync {
    /// Present for a kind that forbids parts of a file's text.
    fn as_text_search(&self) -> Option<&dyn TextSearch> {
        None
    }

    fn forbids_command(&self, _command: &Command) -> bool {
        false
    }

    fn forbids_discards(&self) -> bool {
        false
    }

    /// For what a call does apart from its files and its single commands. An error says why that cannot be known.
    fn judge_call(&self, _call: &Call) -> Result<Option<Offence>, Message> {
        Ok(None)
    }

    fn forbids_reading(&self, _path: &Path) -> bool {
        false
    }

    /// How it keeps the rule's files from changing.
    fn lock(&self) -> Option<Lock> {
        None
    }

    /// The files of which one must change when the rule's files do.
    fn companions(&self) -> Option<&[Glob]> {
        None
    }

    /// The command that must pass once the rule's files have changed.
    fn verification(&self) -> Option<&str> {
        None
    }
}

pub trait TextSearch {
    /// Gives each forbidden part, as bytes of the text and in the order of their starts.
    fn find(&self, file: &FileText, found: &mut dyn FnMut(Range<usize>)) -> Result<(), PastLimit>;

    /// Whether it forbids lines, and not pieces of code.
    fn is_by_line(&self) -> bool {
        false
    }

    /// A pattern without which `find` finds nothing.
    fn precondition(&self) -> Option<&Regex> {
        None
    }
}

/// One file, as all the searches in it share it. Its lines end with `\n` alone.
pub struct FileText<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub code: Code<'a>,
}

impl<'a> FileText<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        Self { path, text, code: Code::new(text) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lock {
    /// No file may be changed, made or deleted.
    All,
    /// Committed files may not be changed or deleted.
    Committed,
    /// As `All` for the agent's own edits and plain shell writes. What a program writes is free.
    OwnWrites,
}

/// `None` for a value that is not valid, which a header does not hold.
pub(super) fn of(clause: &Clause, header: &GuardHeader) -> Option<Box<dyn GuardKind>> {
    let text = clause.text.as_str();
    Some(match clause.key {
        guard_keys::FORBID => Box::new(forbid::Forbid::new(text)?),
        guard_keys::FORBID_CODE => Box::new(forbid_code::ForbidCode::new(text, &header.globs)?),
        guard_keys::FORBID_COMMANDS => Box::new(forbid_commands::ForbidCommands::new(text)?),
        guard_keys::FORBID_DISCARDS => Box::new(forbid_discards::ForbidDiscards),
        guard_keys::FORBID_RUN => Box::new(forbid_run::ForbidRun::new(text)?),
        guard_keys::READ_ONLY => Box::new(read_only::ReadOnly::new(text)),
        guard_keys::REQUIRES => Box::new(requires::Requires::new(text)),
        guard_keys::VERIFY => Box::new(verify::Verify(text.to_owned())),
        _ => return None,
    })
}
