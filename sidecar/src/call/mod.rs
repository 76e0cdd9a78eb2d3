//! One tool call, parsed once: its names in every agent, what it does, its paths and its script.

mod action;
pub mod claude;
pub mod confined;
pub mod mcp;
pub mod tools;

use crate::{
    files::locate::Locator,
    git::{self, Checkout},
    shell::{self, GitFacts, Script, Write},
};
pub use action::{Action, Change};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// No path in a call has a `..` left. Links are followed only as far as that takes.
#[derive(Debug)]
pub struct Call<'a> {
    pub tool: &'a str,
    pub arguments: &'a Value,
    pub action: Action<'a>,
    /// Where its relative paths start, with a shell call's `workdir` applied.
    pub folder: Option<PathBuf>,
    /// The absolute path that a file tool names, or that a search looks through.
    pub file: Option<PathBuf>,
    /// Empty unless it is a shell call.
    pub script: Script,
    /// Empty unless it is a call of [`tools::APPLY_PATCH`].
    patch: Vec<Write>,
}

impl<'a> Call<'a> {
    /// `folder` is the one that the session is in.
    pub fn new(
        tool: &'a str,
        arguments: &'a Value,
        folder: Option<&Path>,
        home: Option<&Path>,
        locator: &Locator,
    ) -> Self {
        // To dsh's tools `~` is an ordinary name.
        let absolute = |path: &str| shell::absolute(folder, path).map(|path| locator.tidy(&path));
        let action = Action::of(tool, arguments);
        let patch = arguments["patch"].as_str().filter(|_| tool == tools::APPLY_PATCH);
        let patch = patch.and_then(|patch| Write::of_patch(patch, absolute)).unwrap_or_default();
        let (folder_of_call, script) = (folder.map(Path::to_owned), Script::default());
        let mut call = Self { tool, arguments, action, folder: folder_of_call, file: None, script, patch };
        match action {
            Action::Read { path } | Action::Write { path, .. } => call.file = absolute(path),
            Action::Search { path } => call.file = absolute(path.unwrap_or(".")),
            Action::Shell { script, syntax, workdir } => {
                call.folder = absolute(workdir.unwrap_or("."));
                let top_of = |folder: &Path| Some(Checkout::around(locator, folder, home)?.root);
                let alias = |at: Option<&Path>, name: &str| git::alias(locator, at.or(folder).or(home)?, name);
                let git = GitFacts { top_of: &top_of, alias: &alias };
                call.script = shell::parse_on_disk(script, syntax, (call.folder.as_deref(), home), locator, &git);
            }
            Action::Harmless | Action::Unknown => {}
        }
        call
    }

    /// The changes that its script or its patch spells out.
    pub fn writes(&self) -> impl Iterator<Item = &Write> {
        self.script.commands.iter().flat_map(|command| &command.writes).chain(&self.patch)
    }

    /// The folder in which it leaves a shell that stays open.
    pub fn folder_left(&self) -> Option<PathBuf> {
        match self.tool {
            tools::TERMINAL_OPEN => {
                shell::absolute(self.folder.as_deref(), self.arguments["cwd"].as_str().unwrap_or("."))
            }
            _ => self.script.end_folder.clone(),
        }
    }
}
