//! From an entry as written to an endpoint: `~`, `${VARIABLE}`, `envFile`, and a whole line in `command`.

use super::{
    endpoint::{McpEndpoint, Values},
    entry::{Entry, McpTransport},
    env_file,
};
use crate::{files::paths, message, message::Message};
use regex::{Captures, Regex};
use std::{
    collections::BTreeSet,
    path::{MAIN_SEPARATOR_STR, Path, PathBuf},
    sync::LazyLock,
};

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\$\{|\$\{(?:env:)?(?<name>[A-Za-z_][A-Za-z0-9_]*|/)(?::-(?<default>[^}]*)|(?<argument>:[^}]*))?\}")
        .expect("a valid pattern")
});

/// VS Code and Cursor fill these in from the open folder.
const WORKSPACE_VARIABLES: [&str; 4] = ["workspaceFolder", "workspaceFolderBasename", "workspaceRoot", "cwd"];

/// Claude Code also puts these into a server's environment.
const FOLDER_VARIABLES: [&str; 2] = ["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT"];

/// For a server that runs for one workspace.
pub struct ServerFolders {
    /// `${workspaceFolder}`. `None` for a session outside any project.
    pub workspace: Option<PathBuf>,
    /// Where it starts unless it has a `cwd`, and where a relative `cwd` starts.
    pub start: PathBuf,
    /// `start` is then also `${CLAUDE_PLUGIN_ROOT}`.
    pub is_plugin: bool,
}

pub struct Expansion {
    /// Fit to be run only if there is no `problem`.
    pub endpoint: McpEndpoint,
    pub problem: Option<Message>,
    /// Why it cannot work on any machine.
    pub unsupported: Option<Message>,
    /// The environment variables that the entry refers to, with their values.
    pub used: Values,
    /// The variables that the entry refers to and that have no value.
    pub unset: BTreeSet<String>,
    pub env_file: Option<PathBuf>,
    /// The names in that file.
    pub from_env_file: Vec<String>,
}

/// `given` holds variables of dsh that the sidecar did not inherit.
pub fn expand(entry: &Entry, given: &Values, folders: Option<&ServerFolders>) -> Expansion {
    let mut expander = Expander { given: given.clone(), folders, ..Expander::default() };
    let endpoint = match entry.settings.transport {
        McpTransport::Stdio => expander.local(entry),
        McpTransport::Http => expander.remote(entry),
    };
    let Expander { used, unset, problem, unsupported, env_file, from_env_file, .. } = expander;
    let problem = unsupported.clone().or(problem).or_else(|| endpoint.problem());
    Expansion { endpoint, problem, unsupported, used, unset, env_file, from_env_file }
}

/// Collects the fields of an [`Expansion`].
#[derive(Default)]
struct Expander<'a> {
    given: Values,
    folders: Option<&'a ServerFolders>,
    problem: Option<Message>,
    unsupported: Option<Message>,
    used: Values,
    unset: BTreeSet<String>,
    env_file: Option<PathBuf>,
    from_env_file: Vec<String>,
}

impl Expander<'_> {
    fn remote(&mut self, entry: &Entry) -> McpEndpoint {
        let url = self.text(&entry.settings.url);
        let headers = entry.secrets.iter().map(|(name, value)| (name.trim().into(), self.text(value).trim().into()));
        McpEndpoint::Http { url, headers: headers.collect() }
    }

    fn local(&mut self, entry: &Entry) -> McpEndpoint {
        let mut cwd = self.path(paths::unquote(&entry.settings.cwd));
        if let Some(ServerFolders { start, .. }) = self.folders {
            cwd = paths::tidy(&start.join(cwd)).to_string_lossy().into_owned();
        }
        let mut args = self.command_words(&entry.settings.command, Path::new(&cwd));
        let command = args.remove(0);
        args.extend(entry.settings.args.iter().map(|word| self.path(word)));

        let mut env = self.read_env_file(paths::unquote(&entry.env_file), &cwd);
        env.extend(FOLDER_VARIABLES.iter().filter_map(|&name| Some((name.to_owned(), self.built_in(name)?))));
        env.extend(entry.secrets.iter().map(|(name, value)| (name.trim().into(), self.path(value))));
        McpEndpoint::Stdio { command, args, env, cwd }
    }

    /// A relative path starts at the server's working folder, or else beside mcp.json.
    fn read_env_file(&mut self, written: &str, cwd: &str) -> Values {
        if written.is_empty() {
            return Values::new();
        }
        let base = if cwd.is_empty() { paths::dsh_home() } else { cwd.into() };
        let file = base.join(self.path(written));
        let values = env_file::read(&file).map_err(|problem| self.complain(problem)).unwrap_or_default();
        self.env_file = Some(file);
        self.from_env_file = values.keys().cloned().collect();
        values
    }

    /// Setup instructions often put a whole line into `command`. A program's path with a space in it is not split.
    /// The result is never empty.
    fn command_words(&mut self, written: &str, cwd: &Path) -> Vec<String> {
        let whole = self.path(paths::unquote(written));
        // On Windows a backslash separates folders and escapes nothing.
        let line = if cfg!(windows) { written.replace('\\', r"\\") } else { written.to_owned() };
        let words = shlex::split(&line).unwrap_or_default();
        if words.len() < 2 || cwd.join(&whole).is_file() {
            return vec![whole];
        }
        let words: Vec<_> = words.iter().map(|word| self.path(word)).collect();
        let starts_with_program = !words[0].contains(['/', '\\']) || cwd.join(&words[0]).is_file();
        if starts_with_program || written.starts_with(['"', '\'']) { words } else { vec![whole] }
    }

    fn path(&mut self, written: &str) -> String {
        // Not `expand_home`, which would normalise the rest: an argument need not be a path.
        let rest = written.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\']));
        match (rest, paths::home()) {
            (Some(rest), Some(home)) => format!("{}{}", home.display(), self.text(rest)),
            _ => self.text(written),
        }
    }

    fn text(&mut self, written: &str) -> String {
        REFERENCE.replace_all(written, |found: &Captures| self.value_of(found)).into_owned()
    }

    fn complain(&mut self, problem: Message) {
        self.problem.get_or_insert(problem);
    }

    fn value_of(&mut self, reference: &Captures) -> String {
        let Some(name) = reference.name("name").map(|name| name.as_str()) else { return "${".into() };
        let has_argument = reference.name("argument").is_some();
        if !has_argument && let Some(value) = self.built_in(name) {
            return value;
        }
        if has_argument || WORKSPACE_VARIABLES.contains(&name) {
            let written = format!("${{{name}{}}}", if has_argument { ":…" } else { "" });
            self.unsupported.get_or_insert(message!(
                "{written} is an editor's own variable, which dsh does not have here; write the value, ~ or an \
                 environment variable instead",
                "{written} 是编辑器自己的变量，dsh 在此处没有它；请改写为具体的值、~ 或环境变量"
            ));
            return String::new();
        }
        self.variable(name, reference.name("default").map(|default| default.as_str()))
    }

    fn built_in(&self, name: &str) -> Option<String> {
        let path: PathBuf = match name {
            "userHome" => paths::home()?,
            "pathSeparator" | "/" => MAIN_SEPARATOR_STR.into(),
            "workspaceFolder" | "workspaceRoot" | "cwd" | "CLAUDE_PROJECT_DIR" => self.folders?.workspace.clone()?,
            "workspaceFolderBasename" => self.folders?.workspace.as_ref()?.file_name()?.into(),
            "CLAUDE_PLUGIN_ROOT" => self.folders.filter(|folders| folders.is_plugin)?.start.clone(),
            _ => return None,
        };
        Some(path.to_string_lossy().into_owned())
    }

    fn variable(&mut self, name: &str, default: Option<&str>) -> String {
        let value = self.given.get(name).cloned().or_else(|| std::env::var(name).ok());
        if let Some(value) = &value {
            self.used.insert(name.into(), value.clone());
        } else {
            self.unset.insert(name.into());
        }
        match (value, default) {
            (Some(value), _) if !value.is_empty() || default.is_none() => value,
            (_, Some(default)) => default.into(),
            _ => {
                self.complain(message!(
                    "the variable {name} is not set in dsh's environment",
                    "dsh 的环境中没有设置变量 {name}"
                ));
                String::new()
            }
        }
    }
}
