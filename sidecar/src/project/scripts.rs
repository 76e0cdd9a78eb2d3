//! Which of a project's own files a command executes. Its data arguments do not count, or every edit would ask again.

use super::{Origin, Project, Scope, env, settings::ENV};
use crate::{
    files::{disk::Stamp, paths, text},
    git::Checkout,
    secrets,
    shell::{self, Script, ShellSyntax},
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

/// A larger script, or one that is not text, is reviewed by its digest alone.
const MAX_SHOWN_BYTES: usize = 256 << 10;
const MAX_HASHED_BYTES: u64 = 256 << 20;
const FOLDER_VARIABLES: [&str; 5] =
    ["CLAUDE_PROJECT_DIR", "DSH_PROJECT_DIR", "GEMINI_PROJECT_DIR", "workspaceFolder", "CLAUDE_PLUGIN_ROOT"];

pub enum Invocation<'a> {
    /// Given to a shell.
    Line(&'a str),
    /// A program and its arguments, started without a shell.
    Words(Vec<&'a str>),
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "SetupScript")]
pub struct ExecutedFile {
    /// Below the project's or the plugin's folder.
    pub name: String,
    pub content: String,
}

pub struct FoundScript {
    pub file: ExecutedFile,
    path: PathBuf,
    /// Its path takes neither git's answer nor a variable of the settings.
    pub is_spelled_out: bool,
}

pub fn executed_by(
    project: &Project,
    origin: &Origin,
    folder: Option<&Path>,
    commands: &[Invocation],
) -> Vec<FoundScript> {
    // A relative path means another file in each folder that a session can start in, so all of them count.
    let (root, mut starts) = match (origin.scope, project.root()) {
        (Scope::Project, Some(root)) => (root, project.folders.iter().map(PathBuf::as_path).collect()),
        _ => (origin.folder.as_path(), vec![origin.folder.as_path()]),
    };
    starts.extend(folder);
    let (locator, home) = (project.locator, project.user.home.as_deref());
    let top_of = |folder: &Path| Some(Checkout::around(locator, folder, home)?.root);
    let git = shell::GitFacts { top_of: &top_of, alias: &|_, _| None };
    let mut paths = BTreeMap::new();
    let mut note = |script: Script, is_spelled_out: bool| {
        for simple in script.commands {
            let words = simple.executed_words().into_iter().flat_map(|word| [word.replace('\\', "/"), word]);
            for path in words.filter_map(|word| simple.resolve(&word)) {
                *paths.entry(locator.tidy(&path)).or_insert(false) |= is_spelled_out;
            }
        }
    };
    for start in starts {
        for command in commands {
            let line = with_variables(command, start);
            let mut preludes = settings_preludes(project, &line);
            preludes.extend(line.contains("--show-toplevel").then(String::new));
            // A hook may be written for either shell, and only PowerShell keeps the backslashes of `.\hooks\a.ps1`.
            for syntax in [ShellSyntax::Posix, ShellSyntax::PowerShell] {
                note(shell::parse(&line, syntax, Some(start), home), true);
                for prelude in &preludes {
                    let line = format!("{prelude}{line}");
                    note(shell::parse_on_disk(&line, syntax, (Some(start), home), locator, &git), false);
                }
            }
        }
    }
    let found = |(path, is_spelled_out): (PathBuf, bool)| {
        Some(FoundScript { file: read(project, root, &path)?, path, is_spelled_out })
    };
    paths.into_iter().filter_map(found).collect()
}

impl FoundScript {
    pub fn is_older_than(&self, other: Stamp) -> bool {
        let both = [fs::symlink_metadata(&self.path), fs::metadata(&self.path)];
        both.iter().all(|found| found.as_ref().is_ok_and(|found| Stamp::of(found).was_changed_before(other)))
    }
}

fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r#"'"'"'"#))
}

/// Code that sets the variables of the settings' `env` which `line` names. Any of those files may be the strongest that
/// the user trusts, so each gives one.
fn settings_preludes(project: &Project, line: &str) -> Vec<String> {
    let mut preludes: Vec<String> = Vec::new();
    for layer in project.layers().iter().rev().filter(|_| line.contains('$')) {
        let written = layer.keys.get(ENV).and_then(Value::as_object).into_iter().flatten();
        let named = written.filter(|(name, _)| env::may_be_set(name) && line.contains(name.as_str()));
        let own: String =
            named.filter_map(|(name, value)| Some(format!("{name}={}; ", quoted(value.as_str()?)))).collect();
        if !own.is_empty() {
            preludes.push(preludes.last().cloned().unwrap_or_default() + &own);
        }
    }
    preludes
}

/// The command as a script that first sets the variables which name `folder`.
fn with_variables(command: &Invocation, folder: &Path) -> String {
    let folder = folder.to_string_lossy();
    match command {
        Invocation::Line(line) => {
            let assignments: String =
                FOLDER_VARIABLES.iter().map(|name| format!("{name}={}; ", quoted(&folder))).collect();
            assignments + line
        }
        Invocation::Words(words) => {
            let fill = |word: &str| {
                FOLDER_VARIABLES
                    .iter()
                    .fold(word.to_owned(), |word, name| word.replace(&format!("${{{name}}}"), &folder))
            };
            words.iter().map(|word| quoted(&fill(word))).collect::<Vec<_>>().join(" ")
        }
    }
}

/// `None` for what is not a file of the project. If one appears there later, the digest changes with it.
fn read(project: &Project, root: &Path, path: &Path) -> Option<ExecutedFile> {
    let name = paths::with_slashes(path.strip_prefix(root).ok()?);
    let real = project.locator.locate(path).ok().filter(|located| !located.is_folder())?.real;
    if !real.starts_with(root) {
        return Some(ExecutedFile { name, content: format!("(a link to {})", real.display()) });
    }
    let content = match fs::metadata(&real) {
        Ok(metadata) if metadata.is_file() && metadata.len() <= MAX_HASHED_BYTES => match fs::read(&real) {
            Ok(bytes) => shown(project, root, &real, bytes),
            Err(error) => format!("(unreadable: {error})"),
        },
        Ok(metadata) => format!("({} bytes, changed at {:?})", metadata.len(), metadata.modified().ok()),
        Err(_) => return None,
    };
    Some(ExecutedFile { name, content })
}

fn shown(project: &Project, root: &Path, real: &Path, bytes: Vec<u8>) -> String {
    let is_secret = project.boundary.check(root, real).is_err() || secrets::holds_private_key(&bytes);
    match std::str::from_utf8(&bytes) {
        Ok(text) if bytes.len() <= MAX_SHOWN_BYTES && !is_secret => text.to_owned(),
        _ => format!("({} bytes with the SHA-256 {})", bytes.len(), text::sha256(&bytes)),
    }
}
