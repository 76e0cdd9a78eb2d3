//! From an entry as written to the config of dsh's MCP client.

use super::entry::{Entry, McpTransport};
use crate::files::paths;
use regex::{Captures, Regex};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::LazyLock,
};

pub type Values = BTreeMap<String, String>;

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\$\{|\$\{(?:env:)?(?<name>[A-Za-z_][A-Za-z0-9_]*)(?::-(?<default>[^}]*)|(?<argument>:[^}]*))?\}")
        .expect("a valid pattern")
});

/// Filled in by VS Code or Cursor, not taken from the environment.
const EDITOR_VARIABLES: [&str; 6] =
    ["workspaceFolder", "workspaceFolderBasename", "workspaceRoot", "userHome", "pathSeparator", "cwd"];

/// Holds secret values.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "transport")]
pub enum McpEndpoint {
    #[serde(rename = "stdio")]
    Stdio { command: String, args: Vec<String>, env: Values, cwd: String },
    #[serde(rename = "streamable-http")]
    Http { url: String, headers: Values },
}

pub struct Expander<'a> {
    /// Variables of dsh that the sidecar did not inherit.
    given: &'a Values,
    pub used: Values,
    pub unset: BTreeSet<String>,
    problem: Option<String>,
}

impl<'a> Expander<'a> {
    pub fn new(given: &'a Values) -> Self {
        Self { given, used: Values::new(), unset: BTreeSet::new(), problem: None }
    }

    pub fn endpoint(&mut self, entry: &Entry) -> Result<McpEndpoint, String> {
        let settings = &entry.settings;
        let endpoint = match settings.transport {
            McpTransport::Stdio => {
                let mut words = command_words(&settings.command, !settings.args.is_empty()).into_iter();
                McpEndpoint::Stdio {
                    command: self.path(&words.next().unwrap_or_default()),
                    args: words.chain(settings.args.iter().cloned()).map(|word| self.path(&word)).collect(),
                    env: entry.secrets.iter().map(|(name, value)| (name.trim().into(), self.path(value))).collect(),
                    cwd: self.path(paths::unquote(&settings.cwd)),
                }
            }
            McpTransport::Http => McpEndpoint::Http {
                url: self.text(&settings.url),
                headers: (entry.secrets.iter())
                    .map(|(name, value)| (name.trim().into(), self.text(value).trim().into()))
                    .collect(),
            },
        };
        self.problem.take().or_else(|| fault_of(&endpoint)).map_or(Ok(endpoint), Err)
    }

    fn path(&mut self, written: &str) -> String {
        // Not `expand_home`, which would respell the rest: an argument need not be a path.
        let rest = written.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\']));
        match (rest, paths::home()) {
            (Some(rest), Some(home)) => format!("{}{}", home.display(), self.text(rest)),
            _ => self.text(written),
        }
    }

    fn text(&mut self, written: &str) -> String {
        REFERENCE.replace_all(written, |found: &Captures| self.value_of(found)).into_owned()
    }

    fn value_of(&mut self, found: &Captures) -> String {
        let Some(name) = found.name("name").map(|name| name.as_str()) else { return "${".into() };
        if found.name("argument").is_some() || EDITOR_VARIABLES.contains(&name) {
            let more = if found.name("argument").is_some() { ":…" } else { "" };
            self.problem.get_or_insert(format!(
                "${{{name}{more}}} is an editor's own variable, which dsh does not have; write the value, ~ or an \
                 environment variable instead"
            ));
            return String::new();
        }
        let default = found.name("default").map(|default| default.as_str());
        let value = self.given.get(name).cloned().or_else(|| std::env::var(name).ok());
        match &value {
            Some(value) => drop(self.used.insert(name.into(), value.clone())),
            None => drop(self.unset.insert(name.into())),
        }
        match (value, default) {
            (Some(value), _) if !value.is_empty() || default.is_none() => value,
            (_, Some(default)) => default.into(),
            _ => {
                self.problem.get_or_insert(format!("the variable {name} is not set in dsh's environment"));
                String::new()
            }
        }
    }
}

/// Some setup instructions put the whole line into `command`. A program's path with a space in it is not split.
fn command_words(command: &str, has_args: bool) -> Vec<String> {
    let is_line = !has_args && command.split_once(' ').is_some_and(|(first, _)| !first.contains(['/', '\\', '$']));
    is_line.then(|| shlex::split(command)).flatten().unwrap_or_else(|| vec![paths::unquote(command).to_owned()])
}

fn fault_of(endpoint: &McpEndpoint) -> Option<String> {
    match endpoint {
        McpEndpoint::Stdio { command, .. } if command.is_empty() => Some("it needs a \"command\" or a \"url\"".into()),
        // Node would blame the command.
        McpEndpoint::Stdio { cwd, .. } if !cwd.is_empty() && !Path::new(cwd).is_dir() => {
            Some("its working folder (\"cwd\") does not exist".into())
        }
        McpEndpoint::Stdio { env, .. } => env
            .keys()
            .any(|name| name.is_empty() || name.contains(['=', '\0']))
            .then(|| "a variable's name is empty or holds \"=\"; give the name and the value apart".into()),
        McpEndpoint::Http { url, headers } => {
            let scheme = url.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
            if !matches!(scheme.as_deref(), Some("http" | "https")) {
                return Some("its \"url\" must start with http:// or https://".into());
            }
            headers.iter().find_map(|(name, value)| {
                if http::HeaderName::try_from(name).is_err() {
                    return Some("a header's name is not valid; give the name and the value apart".into());
                }
                let is_valid = value.is_ascii() && http::HeaderValue::try_from(value).is_ok();
                (!is_valid).then(|| format!("the header {name} holds a line break or a character outside ASCII"))
            })
        }
    }
}
