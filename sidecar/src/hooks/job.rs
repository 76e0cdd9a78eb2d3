//! A hook that is ready to run for one event.

use super::{HookText, env_file, event::HookEvent, hook::Hook, occasion::HookSession, shell};
use crate::{
    files::{paths, text},
    message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

const MAX_OUTPUT_BYTES: usize = 256 << 10;

/// Whose a hook is, which decides where it runs and what it may do.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Owner {
    User,
    /// With the folder that holds `.dsh` or `.claude`.
    Project(PathBuf),
    Plugin(PathBuf),
}

impl Owner {
    /// What its hooks get as `CLAUDE_PROJECT_DIR`.
    pub fn project_dir<'a>(&'a self, session: &'a HookSession) -> &'a Path {
        if let Self::Project(folder) = self { folder } else { &session.project_dir }
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookJob {
    /// Hand it to `hooks/verdict` with the outcome.
    pub hook: HookSummary,
    pub process: HookProcess,
    /// Set when it must run in dsh's sandbox, as this shell command, and not through `hooks/execute`.
    pub sandbox_command: Option<String>,
    /// Names it while it runs.
    pub activity: HookText,
}

/// What is needed to make sense of a hook's output, even if its file has changed since it started.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookSummary {
    pub id: String,
    pub event: HookEvent,
    pub command: String,
    /// The start of the command.
    pub label: String,
    pub seconds: f64,
    /// If it fails, the call asks the user.
    pub is_guard: bool,
    /// It may answer a permission request with a yes.
    pub may_approve: bool,
    pub wakes_model: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookProcess {
    /// The program, then its arguments.
    pub words: Vec<String>,
    pub cwd: PathBuf,
    /// Added to the inherited variables.
    pub env: BTreeMap<String, String>,
    /// No variable is inherited.
    #[serde(default)]
    pub clears_env: bool,
    pub stdin: String,
    pub timeout_ms: u64,
    /// For each of stdout and stderr.
    pub max_output_bytes: usize,
}

impl HookJob {
    pub(super) fn new(hook: &Hook, event: HookEvent, owner: &Owner, session: &HookSession, input: &Value) -> Self {
        let env = variables(owner, session);
        let command = hook.command.as_deref().unwrap_or_default();
        let mut words = match &hook.args {
            Some(args) => {
                [command].into_iter().chain(args.iter().map(String::as_str)).map(|word| fill(word, &env)).collect()
            }
            None => shell::words(command, hook.parsed.shell),
        };
        if event == HookEvent::SessionStart && shell::has_posix_shell() {
            words = env_file::wrap(words);
        }
        // The user trusted the scripts that a project's hook finds from its own folder, not from wherever the agent went.
        let (cwd, sandbox_command) = match owner {
            Owner::Project(folder) => (folder.as_path(), Some(shell::line_for_dsh(&words))),
            Owner::User | Owner::Plugin(_) => (session.folder(), None),
        };

        let label = hook.label();
        let activity = match &hook.parsed.status_message {
            Some(status) => message!("{event} hook: {status}", "{event} 钩子：{status}"),
            None => message!("Running the {event} hook: {label}", "正在运行 {event} 钩子：{label}"),
        };
        Self {
            hook: HookSummary {
                id: hook.id.clone(),
                event,
                command: hook.command_line(),
                label,
                seconds: hook.seconds(),
                is_guard: hook.is_guard(),
                may_approve: *owner == Owner::User,
                wakes_model: hook.parsed.wakes_model,
            },
            process: HookProcess {
                words,
                cwd: cwd.to_owned(),
                env,
                clears_env: false,
                stdin: format!("{input}\n"),
                timeout_ms: (hook.seconds() * 1000.0).ceil() as u64,
                max_output_bytes: MAX_OUTPUT_BYTES,
            },
            sandbox_command,
            activity: HookText::from(&activity),
        }
    }
}

fn variables(owner: &Owner, session: &HookSession) -> BTreeMap<String, String> {
    let project_dir = owner.project_dir(session);
    let mut env =
        BTreeMap::from(shell::PROJECT_VARIABLES.map(|name| (name.to_owned(), project_dir.display().to_string())));
    env.insert(shell::SESSION_VARIABLE.into(), session.id.clone());
    if let Owner::Plugin(folder) = owner {
        env.insert(shell::PLUGIN_ROOT.into(), folder.display().to_string());
        env.insert(shell::PLUGIN_DATA.into(), plugin_data_folder(folder).display().to_string());
    }
    env
}

/// Where a plugin keeps what must survive its updates.
fn plugin_data_folder(plugin: &Path) -> PathBuf {
    let folder = paths::dsh_home().join("plugin-data").join(text::digest(plugin.to_string_lossy().as_bytes()));
    // If this fails, the hook that needs the folder reports it.
    let _ = std::fs::create_dir_all(&folder);
    folder
}

/// Without a shell, `${NAME}` is replaced as text.
fn fill(word: &str, env: &BTreeMap<String, String>) -> String {
    env.iter().fold(word.to_owned(), |word, (name, value)| word.replace(&format!("${{{name}}}"), value))
}
