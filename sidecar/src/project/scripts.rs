//! Which of a project's own files a command executes. Its data arguments do not count, or every edit would ask again.

use super::{Origin, Project, Scope};
use crate::{
    files::{paths, text},
    secrets,
    shell::{self, ShellSyntax},
};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// A larger script, or one that is not text, is reviewed by its digest alone.
const MAX_SHOWN_BYTES: usize = 256 << 10;
const MAX_HASHED_BYTES: u64 = 256 << 20;
const FOLDER_VARIABLES: [&str; 4] = ["CLAUDE_PROJECT_DIR", "DSH_PROJECT_DIR", "workspaceFolder", "CLAUDE_PLUGIN_ROOT"];

/// Their first operand is a script. Versions are left off, as in `python3.12`.
const INTERPRETERS: [&str; 25] = [
    "sh",
    "bash",
    "dash",
    "zsh",
    "ksh",
    "fish",
    "source",
    ".",
    "pwsh",
    "powershell",
    "python",
    "py",
    "pypy",
    "node",
    "tsx",
    "ts-node",
    "ruby",
    "perl",
    "php",
    "lua",
    "rscript",
    "julia",
    "java",
    "osascript",
    "dotnet",
];
/// Their first operand, after a word such as `run`, is a script or another command.
const LAUNCHERS: [&str; 11] = ["uv", "poetry", "pipenv", "pdm", "hatch", "bundle", "pnpm", "yarn", "bun", "deno", "go"];
/// These take their script after `-f`.
const FILTERS: [&str; 5] = ["awk", "gawk", "sed", "jq", "make"];
/// Their value is loaded as code before the script.
const LOADING_OPTIONS: [&str; 5] = ["-r", "--require", "--import", "--loader", "--preload"];
const OTHER_VALUED_OPTIONS: [&str; 11] =
    ["-W", "-X", "-o", "-euo", "-eo", "-cp", "--with", "--python", "--project", "--env-file", "-ExecutionPolicy"];

pub enum Command<'a> {
    /// Given to a shell.
    Line(&'a str),
    /// A program and its arguments, started without a shell.
    Words(Vec<&'a str>),
}

pub struct Script {
    /// Below the project's or the plugin's folder.
    pub name: String,
    pub content: String,
}

pub fn executed_by(project: &Project, origin: &Origin, folder: Option<&Path>, commands: &[Command]) -> Vec<Script> {
    // A relative path means another file in each folder that a session can start in, so all of them count.
    let (root, mut starts) = match (origin.scope, project.root()) {
        (Scope::Project, Some(root)) => (root, project.folders.iter().map(PathBuf::as_path).collect()),
        _ => (origin.folder.as_path(), vec![origin.folder.as_path()]),
    };
    starts.extend(folder);
    let mut paths = Vec::new();
    for start in starts {
        for command in commands {
            let script = shell::parse(
                &with_variables(command, start),
                ShellSyntax::Posix,
                Some(start),
                project.user.home.as_deref(),
            );
            for simple in &script.commands {
                paths.extend(
                    executed_words(&simple.words)
                        .iter()
                        .filter_map(|word| simple.resolve(word))
                        .map(|path| project.locator.tidy(&path)),
                );
            }
        }
    }
    paths.sort();
    paths.dedup();
    paths.iter().filter_map(|path| read(project, root, path)).collect()
}

/// The command as a script that first sets the variables which name `folder`.
fn with_variables(command: &Command, folder: &Path) -> String {
    let quoted = |word: &str| format!("'{}'", word.replace('\'', r"'\''"));
    let folder = folder.to_string_lossy();
    match command {
        Command::Line(line) => {
            let assignments: String =
                FOLDER_VARIABLES.iter().map(|name| format!("{name}={}; ", quoted(&folder))).collect();
            assignments + line
        }
        Command::Words(words) => {
            let fill = |word: &str| {
                FOLDER_VARIABLES
                    .iter()
                    .fold(word.to_owned(), |word, name| word.replace(&format!("${{{name}}}"), &folder))
            };
            words.iter().map(|word| quoted(&fill(word))).collect::<Vec<_>>().join(" ")
        }
    }
}

/// The words of one simple command that may name a file which it executes.
fn executed_words(mut words: &[String]) -> Vec<String> {
    let mut executed = Vec::new();
    let mut is_launched = false;
    while let Some((program, arguments)) = words.split_first() {
        // A shell looks a bare name up on PATH, but `uv run check.py` takes it from the folder.
        if is_launched || program.contains(['/', '\\']) {
            executed.push(program.clone());
        }
        let name = program.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        let name = name.trim_end_matches(".exe");
        let name = if name == "." { name } else { name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') };
        if FILTERS.contains(&name) {
            executed.extend(arguments.windows(2).filter(|pair| pair[0] == "-f").map(|pair| pair[1].clone()));
        } else if INTERPRETERS.contains(&name) {
            let rest = after_options(arguments, &mut executed);
            executed.extend(rest.first().cloned());
        } else if LAUNCHERS.contains(&name) {
            words = after_options(arguments, &mut executed);
            if words.first().is_some_and(|word| word == "run" || word == "exec") {
                words = after_options(&words[1..], &mut executed);
            }
            is_launched = true;
            continue;
        }
        break;
    }
    executed
}

/// What follows the options. Code that an option loads is added to `executed`.
fn after_options<'w>(mut words: &'w [String], executed: &mut Vec<String>) -> &'w [String] {
    while let Some((option, rest)) = words.split_first().filter(|(word, _)| word.starts_with('-')) {
        words = rest;
        match (option.as_str(), rest.first()) {
            ("-c" | "--eval", _) => return &[],
            ("-m", Some(module)) => {
                let path = module.replace('.', "/");
                executed.extend([format!("{path}.py"), format!("{path}/__main__.py")]);
                return &[];
            }
            (option, Some(value)) if LOADING_OPTIONS.contains(&option) => {
                executed.push(value.clone());
                words = &rest[1..];
            }
            (option, Some(_)) if OTHER_VALUED_OPTIONS.contains(&option) => words = &rest[1..],
            (option, _) => {
                let loaded = option.split_once('=').filter(|(name, _)| LOADING_OPTIONS.contains(name));
                executed.extend(loaded.map(|(_, value)| value.to_owned()));
            }
        }
    }
    words
}

/// `None` for what is not a file of the project. If one appears there later, the digest changes with it.
fn read(project: &Project, root: &Path, path: &Path) -> Option<Script> {
    let name = paths::with_slashes(path.strip_prefix(root).ok()?);
    let real = project.locator.locate(path).ok().filter(|located| !located.is_folder())?.real;
    if !real.starts_with(root) {
        return Some(Script { name, content: format!("(a link to {})", real.display()) });
    }
    let content = match fs::metadata(&real) {
        Ok(metadata) if metadata.is_file() && metadata.len() <= MAX_HASHED_BYTES => match fs::read(&real) {
            Ok(bytes) => shown(project, root, &real, bytes),
            Err(error) => format!("(unreadable: {error})"),
        },
        Ok(metadata) => format!("({} bytes, changed at {:?})", metadata.len(), metadata.modified().ok()),
        Err(_) => return None,
    };
    Some(Script { name, content })
}

fn shown(project: &Project, root: &Path, real: &Path, bytes: Vec<u8>) -> String {
    let is_secret = project.boundary.check(root, real).is_err() || secrets::holds_private_key(&bytes);
    match std::str::from_utf8(&bytes) {
        Ok(text) if bytes.len() <= MAX_SHOWN_BYTES && !is_secret => text.to_owned(),
        _ => format!("({} bytes with the SHA-256 {})", bytes.len(), text::sha256(&bytes)),
    }
}
