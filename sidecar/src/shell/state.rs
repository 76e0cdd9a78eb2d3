//! What a shell remembers between commands: its folder and its plain variables.

use super::{resolve, word};
use crate::files::paths;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    rc::Rc,
};

/// Every subshell copies the variables and the folders of `pushd`.
const MAX_REMEMBERED: usize = 64;

/// What a subshell inherits, and cannot change for its parent.
#[derive(Clone, Default)]
pub struct State {
    pub folder: Option<PathBuf>,
    pub has_moved: bool,
    pub is_in_temporary_folder: bool,
    pub is_behind_runner: bool,
    pub variables: BTreeMap<Rc<str>, Rc<str>>,
    /// What `"$@"` stands for in the script of a git alias.
    pub alias_arguments: Option<Rc<[String]>>,
    exported: Vec<Rc<str>>,
    previous_folder: Option<PathBuf>,
    pushed_folders: Vec<Option<Rc<Path>>>,
}

impl State {
    pub fn at(folder: Option<&Path>) -> Self {
        Self { folder: folder.map(Path::to_owned), ..Self::default() }
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.variables.remove(name);
        if self.variables.len() < MAX_REMEMBERED {
            self.variables.insert(name.into(), value.into());
        }
    }

    /// The usual `f() { … }; f` and `sh -c '…' -` hand an alias's arguments on, so they hold in all of its script.
    pub fn enter_alias(&mut self, arguments: &[String]) {
        for number in 1..=9 {
            self.set(&number.to_string(), arguments.get(number - 1).map_or("", String::as_str));
        }
        self.alias_arguments = Some(arguments.into());
    }

    pub fn assign(&mut self, words: &[String]) {
        for (name, value) in words.iter().filter_map(|word| assignment(word)) {
            match name.strip_suffix('+') {
                Some(extended) => drop(self.variables.remove(extended)),
                None => self.set(name, value),
            }
        }
    }

    pub fn export(&mut self, words: &[String]) {
        self.assign(words);
        let names = words.iter().map(|word| assignment(word).map_or(word.as_str(), |(name, _)| name));
        self.exported.extend(names.take(MAX_REMEMBERED - self.exported.len()).map(Rc::from));
    }

    /// As `NAME=value`. Every command gets a copy, so only the short ones, such as a switch.
    pub fn exported(&self) -> impl Iterator<Item = String> {
        let pairs = self.exported.iter().filter_map(|name| self.variables.get_key_value(name));
        let short = pairs.filter(|(name, value)| name.len() + value.len() <= 64);
        short.rev().take(8).map(|(name, value)| format!("{name}={value}"))
    }

    /// Assumes that the change succeeds.
    pub fn change_folder(&mut self, program: &str, target: Option<&str>, home: Option<&Path>) {
        let next = match target {
            _ if program.starts_with("pop") => self.pushed_folders.pop().flatten().map(|folder| folder.to_path_buf()),
            Some("-") => self.previous_folder.clone(),
            Some(target) if target.contains(['$', '`']) => None,
            // `cd ..` goes back the way that it came, also through a link.
            Some(target) => resolve(self.folder.as_deref(), target).map(|folder| paths::tidy(&folder)),
            None => home.map(Path::to_owned),
        };
        if program.starts_with("push") && self.pushed_folders.len() < MAX_REMEMBERED {
            self.pushed_folders.push(self.folder.as_deref().map(Rc::from));
        }
        self.previous_folder = std::mem::replace(&mut self.folder, next);
        self.has_moved = true;
        self.is_in_temporary_folder = target.is_some_and(|target| is_temporary(target, self.is_in_temporary_folder));
    }
}

/// Whether a path whose value is unknown lies in a temporary folder, as `$(mktemp -d)/app` does.
pub fn is_temporary(word: &str, starts_in_one: bool) -> bool {
    const STARTS: [&str; 5] = ["$(mktemp -d)", "$(mktemp -d /tmp/", "`mktemp -d`", "$TMPDIR", "${TMPDIR"];
    let stays = || word != "-" && !word.contains(['$', '`']) && !Path::new(word).has_root();
    !word.contains("..") && (STARTS.iter().any(|start| word.starts_with(start)) || (starts_in_one && stays()))
}

/// The name, with the `+` of `+=`, and the value.
pub fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| word::is_name(name.strip_suffix('+').unwrap_or(name)))
}
