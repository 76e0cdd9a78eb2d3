//! Which of a project's own files a command executes. Its data arguments do not count, or every edit would ask again.

use super::{Origin, Project, Scope};
use crate::{
    files::{paths, text},
    secrets,
    shell::{self, ShellSyntax},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::{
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

pub fn executed_by(
    project: &Project,
    origin: &Origin,
    folder: Option<&Path>,
    commands: &[Invocation],
) -> Vec<ExecutedFile> {
    // A relative path means another file in each folder that a session can start in, so all of them count.
    let (root, mut starts) = match (origin.scope, project.root()) {
        (Scope::Project, Some(root)) => (root, project.folders.iter().map(PathBuf::as_path).collect()),
        _ => (origin.folder.as_path(), vec![origin.folder.as_path()]),
    };
    starts.extend(folder);
    let mut paths = Vec::new();
    for start in starts {
        for command in commands {
            // A hook may be written for either shell, and only PowerShell keeps the backslashes of `.\hooks\a.ps1`.
            let line = with_variables(command, start);
            for syntax in [ShellSyntax::Posix, ShellSyntax::PowerShell] {
                for simple in shell::parse(&line, syntax, Some(start), project.user.home.as_deref()).commands {
                    let words = simple.executed_words().into_iter().flat_map(|word| [word.replace('\\', "/"), word]);
                    paths
                        .extend(words.filter_map(|word| simple.resolve(&word)).map(|path| project.locator.tidy(&path)));
                }
            }
        }
    }
    paths.sort();
    paths.dedup();
    paths.iter().filter_map(|path| read(project, root, path)).collect()
}

/// The command as a script that first sets the variables which name `folder`.
fn with_variables(command: &Invocation, folder: &Path) -> String {
    let quoted = |word: &str| format!("'{}'", word.replace('\'', r#"'"'"'"#));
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
