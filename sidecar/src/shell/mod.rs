//! What a shell script would run, read and write, as far as its text shows. Parsing does not touch the disk.
//!
//! The parser is our own because it must accept anything: a shell runs the lines before a syntax error, and a
//! model's script may be PowerShell, or nested deeply enough to overflow a recursive parser's stack.

mod aliases;
mod arguments;
mod discards;
mod effects;
mod files;
pub mod find;
mod flags;
mod options;
mod output;
mod programs;
mod reads;
mod state;
mod syntax;
mod walk;
mod word;
mod workplace;

pub use arguments::Arguments;
pub use discards::PickedFiles;

use crate::{
    files::{
        locate::Locator,
        patch::{self, PatchStep},
        paths, spelling,
    },
    pattern::words::CommandPattern,
    secrets,
};
use std::{
    path::{Component, Path, PathBuf},
    rc::Rc,
};

pub const MAX_SCRIPT_BYTES: usize = 4 << 20;
pub const MAX_COMMANDS: usize = 10_000;
/// Each expansion within a word counts as one more.
pub const MAX_WORDS: usize = 50_000;
/// Of subshells, substitutions, wrappers and `bash -c` together.
pub const MAX_DEPTH: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShellSyntax {
    Posix,
    PowerShell,
}

#[derive(Debug, Default)]
pub struct Script {
    /// In running order, from every branch. A wrapper comes before what it wraps: `sudo rm x`, then `rm x`.
    pub commands: Vec<Command>,
    /// The script passed a limit, so `commands` may lack some.
    pub is_cut_short: bool,
    /// The folder in which a shell that stays open is left. `None` when that is not known.
    pub end_folder: Option<PathBuf>,
    /// Something may still run after the script has ended, as with `&`, `nohup` or `setsid`.
    pub leaves_background_work: bool,
}

/// One simple command. Quotes are gone, and an expansion whose value is unknown stays as it was typed.
#[derive(Debug, Default)]
pub struct Command {
    /// `NAME=value` before the program.
    pub assignments: Vec<String>,
    /// The same from an `export` earlier in the script.
    pub exported: Vec<String>,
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
    /// Its standard input, where the script gives it.
    pub input: Option<Rc<str>>,
    /// It is started by `uv run`, `npx`, `python -m` or their like, in the environment that those set up.
    pub is_behind_runner: bool,
    /// Bare words of a program that we do not know. One is read if there is such a file.
    reads_if_files: Vec<PathBuf>,
    /// The commands that it runs follow it in the script.
    pub runs_others: bool,
    /// An alias of git's runs it.
    is_from_alias: bool,
    /// A word of it came from a variable or a substitution, whose value depends on the branch that is taken.
    has_expansion: bool,
    /// Its folder is right only if an earlier `cd` ran and succeeded.
    follows_cd: bool,
    /// Its folder is unknown, but known to be a temporary one.
    is_in_temporary_folder: bool,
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
    /// A step of a patch in Codex's format. The path is no glob.
    Patch(PatchStep),
    /// git discards the uncommitted work at or below the path.
    Restore {
        /// In the whole work tree, as by `git reset --hard`. The path is then only the command's folder.
        is_whole_tree: bool,
    },
    /// Files at or below the path may be deleted, as by `git clean`, `find -delete` or `rsync --delete`.
    Sweep {
        /// Whether files that git ignores go too.
        takes_ignored: bool,
        /// Only the files that git does not track go.
        spares_tracked: bool,
        /// Globs, one of which the name of a deleted file or folder fits. Empty for any name.
        names: Vec<String>,
    },
}

/// What only git knows.
pub struct GitFacts<'a> {
    /// The root of the checkout that holds a folder.
    pub top_of: &'a dyn Fn(&Path) -> Option<PathBuf>,
    /// The value that an alias has in a folder, or in an unknown one.
    pub alias: &'a dyn Fn(Option<&Path>, &str) -> Option<String>,
}

/// `folder` is where the script starts.
pub fn parse(script: &str, syntax: ShellSyntax, folder: Option<&Path>, home: Option<&Path>) -> Script {
    walk::run(script, syntax, folder, home, &GitFacts { top_of: &|_| None, alias: &|_, _| None })
}

/// Whether the script's exit code 1 is an answer and no failure: `grep` found nothing, `diff` found a difference.
pub fn answers_with_exit_code(script: &str, syntax: ShellSyntax) -> bool {
    const PROGRAMS: [&str; 10] = ["grep", "egrep", "fgrep", "rg", "find", "diff", "test", "[", "git diff", "git grep"];
    let starts = |text: &str, program: &str| {
        text.strip_prefix(program).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    let last = parse(script, syntax, None, None).commands.pop();
    last.is_some_and(|last| last.matches(|text| PROGRAMS.iter().any(|program| starts(text, program))))
}

/// As [`parse`], with what the disk can tell.
pub fn parse_on_disk(
    script: &str,
    syntax: ShellSyntax,
    (folder, home): (Option<&Path>, Option<&Path>),
    locator: &Locator,
    git: &GitFacts,
) -> Script {
    let mut script = walk::run(script, syntax, folder, home, git);
    script.settle(locator);
    script
}

impl Script {
    /// The command at `index`, and the one that it runs if it is a wrapper, a runner or an alias, and so on.
    pub fn with_wrapped(&self, index: usize) -> impl Iterator<Item = &Command> {
        let pairs = self.commands[index..].windows(2).take_while(|pair| pair[0].runs_others || pair[1].is_from_alias);
        self.commands.get(index).into_iter().chain(pairs.map(|pair| &pair[1]))
    }

    /// Adds what only the disk can tell: where a `..` leads after a link, and which bare words are files.
    pub fn settle(&mut self, locator: &Locator) {
        let apply = |path: &mut PathBuf| *path = locator.tidy(path);
        let is_file = |path: &PathBuf| locator.locate(path).is_ok_and(|found| !found.is_folder());
        self.end_folder.iter_mut().for_each(apply);
        for command in &mut self.commands {
            command.reads.extend(command.reads_if_files.drain(..).filter(is_file));
            command.folder.iter_mut().chain(&mut command.reads).for_each(apply);
            for write in &mut command.writes {
                apply(&mut write.path);
                if let WriteKind::CopyOf(source) | WriteKind::Patch(PatchStep::CopyOf(source)) = &mut write.kind {
                    apply(source);
                }
            }
        }
    }
}

impl Command {
    pub fn text(&self) -> String {
        self.words.join(" ")
    }

    /// The texts that a pattern is tried on, so that `^git push` also finds `X=1 /usr/bin/git -C web push`.
    pub fn spellings(&self) -> Vec<String> {
        let mut spellings = Vec::from_iter(self.exported.iter().map(|pair| format!("{pair} {}", self.text())));
        if !self.assignments.is_empty() {
            spellings.push([&self.assignments[..], &self.words[..]].concat().join(" "));
        }
        if let Some(name) = self.plain_program() {
            spellings.push(self.text());
            let (name, arguments) = (&*spelling::folded(name), &self.words[1..]);
            let arguments = if name == "git" { options::git_subcommand(arguments) } else { arguments };
            spellings.push([&[name.to_owned()], arguments].concat().join(" "));
        }
        spellings.dedup();
        if let Some((plainest, input)) =
            spellings.last().zip(self.input.as_deref()).filter(|_| !effects::only_passes_text(self))
        {
            spellings.push(format!("{plainest} {}", input.trim_end().replace("\r\n", " ").replace('\n', " ")));
        }
        spellings
    }

    /// Whether a pattern holds for the command. A pattern for the bare program, such as `pytest`, does not hold behind
    /// a runner: teams write it to enforce the runner.
    pub fn matches(&self, is_match: impl Fn(&str) -> bool) -> bool {
        let is_about_program = |program: &str| {
            let program = program.split('@').next().unwrap_or(program);
            is_match(program) || is_match(&format!("{program} …"))
        };
        self.spellings().iter().any(|spelling| is_match(spelling))
            && !(self.is_behind_runner && self.program().is_some_and(is_about_program))
    }

    /// Whether it is the program of the pattern, with all of its flags, and with its operands in that order.
    pub fn fits(&self, pattern: &CommandPattern) -> bool {
        arguments::fits(self, pattern)
    }

    /// Whether all that it can change in the work tree is in `writes`. What a wrapper runs is a command of its own.
    pub fn writes_only_what_it_names(&self) -> bool {
        effects::writes_only_what_it_names(self)
    }

    /// The program's name without its folder.
    pub fn program(&self) -> Option<&str> {
        self.words.first().map(|word| program_name(word))
    }

    /// Also without a version: `npx prisma@5` runs `prisma`.
    fn plain_program(&self) -> Option<&str> {
        self.program().map(|name| name.split_once('@').filter(|_| self.is_behind_runner).map_or(name, |(name, _)| name))
    }

    /// The words that may name a file which it executes. Its data arguments are not among them.
    pub fn executed_words(&self) -> Vec<String> {
        programs::executed_words(self)
    }

    /// Of its reads. Running a script shows none of it. Loading a file of secrets puts them where the next command can.
    pub fn shown_files(&self) -> Vec<PathBuf> {
        let executed = Vec::from_iter(self.executed_words().iter().filter_map(|word| self.resolve(word)));
        self.reads.iter().filter(|path| !executed.contains(path) || secrets::is_secret_file(path)).cloned().collect()
    }

    pub fn git_subcommand(&self) -> Option<&str> {
        self.program().filter(|program| spelling::folded(program) == "git")?;
        self.git_arguments().first().map(String::as_str)
    }

    /// What it stands for follows it in the script.
    pub fn is_git_alias(&self) -> bool {
        self.runs_others && self.git_subcommand().is_some()
    }

    pub fn is_git(&self, subcommand: &str) -> bool {
        self.git_subcommand() == Some(subcommand)
    }

    /// The file that `git commit -F` takes its message from.
    pub fn message_file(&self) -> Option<PathBuf> {
        let named = options::value(self.git_arguments(), &["-F", "--file", "-aF", "-qF"]);
        self.resolve(named.filter(|name| self.is_git("commit") && *name != "-")?)
    }

    /// Of a git command: its words from the subcommand on.
    pub fn git_arguments(&self) -> &[String] {
        options::git_subcommand(self.words.get(1..).unwrap_or_default())
    }

    /// The absolute path that a word stands for, unless its start is unknown. It keeps each `..`.
    pub fn resolve(&self, word: &str) -> Option<PathBuf> {
        resolve(self.folder.as_deref(), word)
    }
}

impl Write {
    /// `None` for a patch that cannot be read.
    pub fn of_patch(text: &str, resolve: impl Fn(&str) -> Option<PathBuf>) -> Option<Vec<Self>> {
        let steps = patch::parse(text, resolve).ok()?.into_iter();
        Some(steps.map(|(path, step)| Self { path, kind: WriteKind::Patch(step) }).collect())
    }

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
    if word.is_empty() || word.starts_with(['$', '`']) || word.starts_with("<(") || word.starts_with(">(") {
        return None;
    }
    absolute(folder, word)
}

/// `path` from `folder`, with each `..` kept. `None` for one that is too long for any file system.
pub fn absolute(folder: Option<&Path>, path: &str) -> Option<PathBuf> {
    const MAX_PATH_BYTES: usize = 4_096;
    let path = if Path::new(path).is_absolute() { path.into() } else { folder?.join(path) };
    let climbs = || path.components().any(|part| part == Component::ParentDir);
    (path.as_os_str().len() <= MAX_PATH_BYTES)
        .then(|| if climbs() { path.components().collect() } else { paths::tidy(&path) })
}
