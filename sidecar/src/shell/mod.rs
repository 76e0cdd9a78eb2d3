//! What a shell script would run, read and write, as far as its text shows. Nothing here touches the disk.
//!
//! The parser is our own because it must accept anything: a shell runs the lines before a syntax error, and a
//! model's script may be PowerShell, or nested deeply enough to overflow a recursive parser's stack.

mod files;
mod options;
mod output;
mod syntax;
mod walk;
mod word;
mod wrappers;

pub use crate::dsh::tools::ShellSyntax;
use crate::files::{paths, spelling};
use std::path::{Path, PathBuf};

pub const MAX_SCRIPT_BYTES: usize = 4 << 20;
pub const MAX_COMMANDS: usize = 10_000;
/// Of subshells, substitutions, wrappers and `bash -c` together.
pub const MAX_DEPTH: usize = 32;

#[derive(Debug, Default)]
pub struct Script {
    /// In running order, from every branch. A wrapper comes before what it wraps: `sudo rm x`, then `rm x`.
    pub commands: Vec<Command>,
    /// The script passed a limit, so `commands` may lack some.
    pub is_cut_short: bool,
}

/// One simple command. Quotes are gone, and an expansion whose value is unknown stays as it was typed.
#[derive(Debug, Default)]
pub struct Command {
    /// `NAME=value` before the program.
    pub assignments: Vec<String>,
    /// The program and its arguments. Empty for a bare redirection, and for the list of a `for`.
    pub words: Vec<String>,
    /// Where its relative paths start. `None` after a `cd` to an unknown place.
    pub folder: Option<PathBuf>,
    /// Every word that may be a path, with `~` expanded: arguments, options' values and redirections.
    pub operands: Vec<String>,
    /// The operands whose content it probably reads, as absolute paths.
    pub reads: Vec<PathBuf>,
    pub writes: Vec<Write>,
    /// It also writes to a path that is not known, such as `$file`.
    pub has_unknown_write: bool,
}

/// A change that the script spells out. `path` is absolute, and may hold a glob or an unknown `$name`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Write {
    pub path: PathBuf,
    pub kind: WriteKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum WriteKind {
    /// With the new text, where the script shows it.
    Replace(Option<String>),
    Append(Option<String>),
    /// Changed in place, as by `sed -i`.
    Edit,
    /// The destination of `cp` or `mv`, with the source. See [`Write::target`].
    CopyOf(PathBuf),
    Remove,
}

/// `folder` is where the script starts.
pub fn parse(script: &str, syntax: ShellSyntax, folder: Option<&Path>, home: Option<&Path>) -> Script {
    walk::run(script, syntax, folder, home)
}

impl Command {
    pub fn text(&self) -> String {
        self.words.join(" ")
    }

    /// The texts that a pattern is tried on, so that `^git push` also finds `X=1 /usr/bin/git -C web push`.
    pub fn spellings(&self) -> Vec<String> {
        let mut spellings = Vec::new();
        if !self.assignments.is_empty() {
            spellings.push([&self.assignments[..], &self.words[..]].concat().join(" "));
        }
        if let Some((program, arguments)) = self.words.split_first() {
            spellings.push(self.text());
            let name = &*spelling::folded(program_name(program));
            let arguments = if name == "git" { options::git_subcommand(arguments) } else { arguments };
            spellings.push([&[name.to_owned()], arguments].concat().join(" "));
        }
        spellings.dedup();
        spellings
    }

    /// The program's name without its folder.
    pub fn program(&self) -> Option<&str> {
        self.words.first().map(|word| program_name(word))
    }

    /// Of a git command: its words from the subcommand on.
    pub fn git_arguments(&self) -> &[String] {
        options::git_subcommand(self.words.get(1..).unwrap_or_default())
    }

    /// The absolute path that a word stands for, unless its start is unknown.
    pub fn resolve(&self, word: &str) -> Option<PathBuf> {
        resolve(self.folder.as_deref(), word)
    }
}

impl Write {
    /// The file that changes: a copy into a folder keeps its source's name.
    pub fn target(&self, is_folder: impl FnOnce(&Path) -> bool) -> PathBuf {
        match &self.kind {
            WriteKind::CopyOf(source) if is_folder(&self.path) => {
                self.path.join(source.file_name().unwrap_or_default())
            }
            _ => self.path.clone(),
        }
    }
}

fn program_name(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let is_program =
        |ending: &str| ["exe", "cmd", "bat", "com", "ps1"].iter().any(|one| ending.eq_ignore_ascii_case(one));
    match name.rsplit_once('.') {
        Some((stem, ending)) if ending == "exe" || (cfg!(windows) && is_program(ending)) => stem,
        _ => name,
    }
}

fn resolve(folder: Option<&Path>, word: &str) -> Option<PathBuf> {
    const MAX_PATH_BYTES: usize = 4_096;
    if word.is_empty() || word.starts_with(['$', '`']) || word.starts_with("<(") || word.starts_with(">(") {
        return None;
    }
    let path = if Path::new(word).is_absolute() { word.into() } else { folder?.join(word) };
    (path.as_os_str().len() <= MAX_PATH_BYTES).then(|| paths::tidy(&path))
}
