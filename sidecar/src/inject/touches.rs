//! The paths and commands that came up since the last step, in tool calls, in prompts and on the disk.

use super::{inputs::Inputs, situation::ObservedCall, words};
use crate::{
    call::{Action, Call},
    files::{
        disk::{Node, Text},
        paths,
    },
    shell::{Command, WriteKind},
};
use std::{
    cell::OnceCell,
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

/// The limit for paths in prompts and commands. A file tool's path and a changed file always count.
pub const MAX_NAMED_PATHS: usize = 1_000;
/// No file system takes a longer path.
const MAX_PATH_BYTES: usize = 4_096;
/// `contains` is not tried on a larger file.
const MAX_SEARCHED_BYTES: u64 = 4 << 20;

#[derive(Debug, Default)]
pub struct Touch {
    pub path: PathBuf,
    pub worktree: Option<PathBuf>,
    /// The same file in the project itself; `path` when that lies in no worktree.
    pub in_project: PathBuf,
    pub is_folder: bool,
    /// The agent has changed the file.
    pub is_changed: bool,
    /// The texts that the agent wrote into it, or wants to write.
    pub written: Vec<String>,
    /// The agent has read it, or wrote what is in it now.
    is_read: bool,
    text: OnceCell<Option<Arc<Text>>>,
}

impl Touch {
    /// The file's text, if the agent has seen it. It is read only when a rule asks for it.
    pub fn text_read(&self, inputs: &Inputs) -> Option<&str> {
        let read = || {
            let file = inputs.locator.locate(&self.path).ok()?;
            // Nothing of it is sent, but a recording would hold it.
            inputs.boundary.refuse_secret(&file.real, &file.links).ok()?;
            let Node::File(stamp) = file.node else { return None };
            inputs.locator.disk.read(&file.real, stamp, MAX_SEARCHED_BYTES).ok()
        };
        let text = if self.is_read { self.text.get_or_init(read).as_ref() } else { None };
        text.map(|text| text.content.as_str())
    }
}

/// A call that we refused until the model has its rules.
#[derive(Debug, PartialEq)]
pub enum Held {
    /// With the file's absolute path.
    Write(String),
    Script(String),
}

impl Held {
    /// What holds are counted by.
    pub fn target(&self) -> &str {
        let (Self::Write(target) | Self::Script(target)) = self;
        target
    }
}

/// How a path came up.
#[derive(Clone, Copy)]
enum Use<'a> {
    Named,
    Read,
    /// By a call that we held, or by a script that may not have got that far.
    ToBeWritten(Option<&'a str>),
    Written(&'a str),
    /// A look at the disk showed it.
    Changed,
}

#[derive(Debug, Default)]
pub struct Touches {
    /// Oldest first.
    pub list: Vec<Touch>,
    /// Each simple command of the shell calls, in every spelling that a pattern is tried on.
    pub commands: Vec<String>,
    pub held: Vec<Held>,
    /// Some paths or commands were left out, because there were too many.
    pub is_cut_short: bool,
    /// Each path's place in `list`.
    places: HashMap<PathBuf, usize>,
    named_count: usize,
}

impl Touches {
    pub fn gather(inputs: &Inputs) -> Self {
        let mut touches = Self::default();
        let situation = inputs.situation;
        for ObservedCall { tool, arguments, cwd, held } in &situation.calls {
            let folder = cwd.as_deref().or(inputs.current_folder());
            touches.add_call(inputs, &Call::new(tool, arguments, folder, inputs.home(), inputs.locator), *held);
        }
        for prompt in &situation.prompts {
            touches.add_prompt(inputs, prompt);
        }
        for (paths, how) in [(&situation.maybe_changed, Use::Named), (&situation.changed, Use::Changed)] {
            for path in paths.iter().filter_map(|path| absolute(inputs, inputs.current_folder(), path.to_str()?)) {
                touches.add(inputs, path, how);
            }
        }
        touches
    }

    pub fn of_held(inputs: &Inputs, call: &Call) -> Self {
        let mut touches = Self::default();
        touches.add_call(inputs, call, true);
        touches
    }

    fn add_call(&mut self, inputs: &Inputs, call: &Call, is_held: bool) {
        match (call.action, call.file.clone()) {
            (Action::Read { .. }, Some(path)) => self.add(inputs, path, Use::Read),
            (Action::Write { change, .. }, Some(path)) if is_held => {
                self.add_held(Held::Write(path.to_string_lossy().into_owned()));
                self.add(inputs, path, Use::ToBeWritten(Some(change.new_text())));
            }
            (Action::Write { change, .. }, Some(path)) => self.add(inputs, path, Use::Written(change.new_text())),
            (Action::Shell { script, .. }, _) => {
                if is_held {
                    self.add_held(Held::Script(script.into()));
                }
                self.is_cut_short |= call.script.is_cut_short;
                for command in &call.script.commands {
                    self.add_command(inputs, command, is_held);
                }
            }
            _ => {}
        }
    }

    fn add_held(&mut self, held: Held) {
        if !self.held.contains(&held) {
            self.held.push(held);
        }
    }

    /// A held command has read nothing, so only what it would run and write counts.
    fn add_command(&mut self, inputs: &Inputs, command: &Command, is_held: bool) {
        self.commands.extend(command.spellings());
        let is_move = matches!(command.program(), Some("cd" | "pushd" | "Set-Location"));
        if !is_held && !is_move {
            for word in &command.operands {
                let Some(path) = command.resolve(word).map(|path| inputs.locator.tidy(&path)) else { continue };
                if words::looks_like_path(word) || inputs.locator.folder(&path).is_ok() {
                    let how = if command.reads.contains(&path) { Use::Read } else { Use::Named };
                    self.add_named(inputs, path, how);
                }
            }
        }
        for write in &command.writes {
            let text = match &write.kind {
                WriteKind::Replace(text) | WriteKind::Append(text) => text.as_deref(),
                WriteKind::Restore { .. } | WriteKind::Sweep { .. } => continue,
                _ => None,
            };
            self.add_named(inputs, write.target(|path| is_folder(inputs, path)), Use::ToBeWritten(text));
        }
    }

    fn add_prompt(&mut self, inputs: &Inputs, prompt: &str) {
        let folder = inputs.current_folder();
        let listing = folder.and_then(|folder| inputs.list(&inputs.locator.folder(folder).ok()?).ok());
        // A word such as `Makefile` is a path only where such a file exists.
        let is_file_here = |word: &str| {
            let files = listing.as_ref().map_or(&[][..], |listing| &listing.files);
            files.binary_search_by(|name| name.as_str().cmp(word)).is_ok()
        };
        for word in words::path_words(prompt) {
            let path = match file_link(word) {
                Some(path) => absolute(inputs, folder, &path),
                None if words::looks_like_path(word) || is_file_here(word) => absolute(inputs, folder, word),
                None => None,
            };
            if let Some(path) = path {
                self.add_named(inputs, path, Use::Named);
            }
        }
    }

    fn add_named(&mut self, inputs: &Inputs, path: PathBuf, how: Use) {
        if !self.places.contains_key(&path) {
            if self.named_count == MAX_NAMED_PATHS {
                self.is_cut_short = true;
                return;
            }
            self.named_count += 1;
        }
        self.add(inputs, path, how);
    }

    /// A rule may know a file by the path that was used, or by the one that its links lead to. Both are added.
    fn add(&mut self, inputs: &Inputs, typed: PathBuf, how: Use) {
        let real = Some(inputs.locator.resolve(&typed)).filter(|real| *real != typed);
        for path in real.into_iter().chain([typed]) {
            let place = *self.places.entry(path).or_insert_with_key(|path| {
                let worktree = path.parent().and_then(|folder| inputs.worktree_of(folder));
                let in_project = inputs.in_project(path, worktree.as_deref());
                let is_folder = is_folder(inputs, path);
                self.list.push(Touch { path: path.clone(), worktree, in_project, is_folder, ..Touch::default() });
                self.list.len() - 1
            });
            let touch = &mut self.list[place];
            touch.is_read |= matches!(how, Use::Read | Use::Changed);
            touch.is_changed |= matches!(how, Use::Written(_) | Use::Changed);
            if let Use::Written(text) | Use::ToBeWritten(Some(text)) = how {
                touch.written.push(text.into());
            }
        }
    }
}

fn is_folder(inputs: &Inputs, path: &Path) -> bool {
    inputs.locator.folder(path).is_ok_and(|found| found.is_folder())
}

/// The path in a link such as `file:///home/me/my%20notes.md`, which editors paste.
fn file_link(word: &str) -> Option<String> {
    let rest = word.get(..7).filter(|scheme| scheme.eq_ignore_ascii_case("file://")).map(|_| &word[7..])?;
    let rest = rest.strip_prefix("localhost").unwrap_or(rest).split(['#', '?']).next()?;
    let path = percent_encoding::percent_decode_str(rest).decode_utf8().ok()?;
    // `file:///C:/work` is `C:/work`.
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    Some(path.strip_prefix('/').filter(|_| has_drive).unwrap_or(&path).to_owned())
}

fn absolute(inputs: &Inputs, folder: Option<&Path>, path: &str) -> Option<PathBuf> {
    if path.len() > MAX_PATH_BYTES {
        return None;
    }
    let path = paths::expand_home(path, inputs.home());
    Some(paths::tidy(&if path.is_absolute() { path } else { folder?.join(path) }))
}
