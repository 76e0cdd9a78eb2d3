//! What a tool call does, by its arguments alone.

use super::tools::{self, BASH, EDIT, EDITOR, Effect, PWSH, READ, READ_IMAGE, TERMINAL_SEND, WRITE};
use crate::shell::ShellSyntax;
use serde_json::Value;

/// What a tool call does, in terms that do not depend on dsh. Paths are as the model typed them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action<'a> {
    Read {
        path: &'a str,
    },
    Write {
        path: &'a str,
        change: Change<'a>,
    },
    Shell {
        script: &'a str,
        syntax: ShellSyntax,
        workdir: Option<&'a str>,
    },
    /// It looks through `path`, or else through the session's folder.
    Search {
        path: Option<&'a str>,
    },
    /// It changes no file.
    Harmless,
    /// It may change any file: `run_code`, an MCP tool, or a tool that we do not know.
    Unknown,
}

/// How a write changes its file. A text that the call lacks is empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change<'a> {
    Whole {
        text: &'a str,
    },
    Replace {
        old: &'a str,
        new: &'a str,
        all: bool,
    },
    /// Line 0 is the start of the file.
    Insert {
        after_line: u64,
        text: &'a str,
    },
}

impl<'a> Change<'a> {
    pub fn new_text(self) -> &'a str {
        match self {
            Self::Whole { text } | Self::Insert { text, .. } | Self::Replace { new: text, .. } => text,
        }
    }
}

impl<'a> Action<'a> {
    pub fn of(tool: &str, arguments: &'a Value) -> Self {
        let text = |key: &str| arguments[key].as_str();
        let or_empty = |key: &str| text(key).unwrap_or_default();
        let read = |key| text(key).map(|path| Self::Read { path });
        let write = |key, change| text(key).map(|path| Self::Write { path, change });
        let shell = |key, syntax| text(key).map(|script| Self::Shell { script, syntax, workdir: text("workdir") });
        let action = match (tool, text("command")) {
            (READ | READ_IMAGE, _) => read("file_path"),
            (WRITE, _) => write("file_path", Change::Whole { text: or_empty("content") }),
            (EDIT, _) => {
                let all = arguments["replace_all"] == true;
                write("file_path", Change::Replace { old: or_empty("old_string"), new: or_empty("new_string"), all })
            }
            (EDITOR, Some("view")) => read("path"),
            (EDITOR, Some("create")) => write("path", Change::Whole { text: or_empty("file_text") }),
            (EDITOR, Some("insert")) => {
                let after_line = arguments["insert_line"].as_u64().unwrap_or(0);
                write("path", Change::Insert { after_line, text: or_empty("new_str") })
            }
            (EDITOR, _) => {
                write("path", Change::Replace { old: or_empty("old_str"), new: or_empty("new_str"), all: false })
            }
            (BASH, _) => shell("command", ShellSyntax::Posix),
            (PWSH, _) => shell("command", ShellSyntax::PowerShell),
            (TERMINAL_SEND, _) => {
                shell("text", if cfg!(windows) { ShellSyntax::PowerShell } else { ShellSyntax::Posix })
            }
            _ => match tools::named(tool).map(|tool| tool.effect) {
                Some(Effect::Searches) => Some(Self::Search { path: text("path") }),
                Some(Effect::Nothing) => None,
                _ => Some(Self::Unknown),
            },
        };
        // dsh refuses a call that lacks its path or its script.
        action.unwrap_or(Self::Harmless)
    }

    /// The one file that the call reads or writes.
    pub fn file(self) -> Option<&'a str> {
        match self {
            Self::Read { path } | Self::Write { path, .. } => Some(path),
            _ => None,
        }
    }
}
