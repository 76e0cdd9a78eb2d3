//! A hook that is ready to run for one event.

use super::{
    HookText, dialect, env_file,
    event::HookEvent,
    file::Format,
    handler::{Handler, HookRequest},
    hook::Hook,
    occasion::HookSession,
    sandbox, shell,
};
use crate::{
    files::{paths, text},
    message,
    project::Program,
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
    /// With `sandboxCommand`: takes the place of a temporary folder that would be emptied after the command.
    pub temporary_folder: Option<PathBuf>,
    /// Set for a hook that is no command. Only the input and the limits of `process` count then.
    pub request: Option<HookRequest>,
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
    #[serde(default)]
    pub answer_form: HookAnswerForm,
    /// Of a hook that runs in the sandbox: the version that the user trusts.
    pub trust_digest: Option<String>,
}

/// How a hook's output is read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum HookAnswerForm {
    /// Claude Code's exit codes and JSON.
    #[default]
    Command,
    Gemini,
    /// Of a hook of Codex's that was shown a write as a patch.
    Patch,
    Http,
    /// A model's `ok` and `reason`.
    Judgement,
    /// The same, where an objection also ends the turn.
    FinalJudgement,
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
    /// `program` is what the user has trusted, for a hook that needs trust.
    pub(super) fn new(
        hook: &Hook,
        event: HookEvent,
        owner: &Owner,
        program: Option<&Program>,
        session: &HookSession,
        input: &Value,
        variables_of_settings: impl FnOnce() -> BTreeMap<String, String>,
    ) -> Self {
        let is_sandboxed = matches!(owner, Owner::Project(_))
            && hook.command.is_some()
            && !program.is_some_and(|program| program.outside_sandbox);
        // In the sandbox, the shell's prelude sets the variables of the settings.
        let mut env = if is_sandboxed { BTreeMap::new() } else { variables_of_settings() };
        env.extend(variables(hook, owner, session));
        let request = hook.parsed.handler.as_ref().map(|handler| handler.request(event, session, input, &env));
        let words = words_of(hook, event, &env);
        // The user trusted the scripts that a project's hook finds from its own folder, not from wherever the agent went.
        let cwd = if let Owner::Project(folder) = owner { folder.as_path() } else { session.folder() };
        let sandbox_command = is_sandboxed.then(|| sandbox::command(&words, cwd, session.has_full_access));

        let label = hook.label();
        let activity = match &hook.parsed.status_message {
            Some(status) => message!("{event} hook: {status}", "{event} 钩子：{status}"),
            None => message!("Running the {event} hook: {label}", "正在运行 {event} 钩子：{label}"),
        };
        Self {
            hook: HookSummary {
                id: hook.id.clone(),
                event,
                command: hook.title.clone(),
                label,
                seconds: hook.seconds(),
                is_guard: hook.is_guard(),
                // A user's skills and agents are often written by others.
                may_approve: *owner == Owner::User && !hook.parsed.is_in_header,
                wakes_model: hook.parsed.wakes_model,
                answer_form: answer_form(hook, event, input),
                trust_digest: program.filter(|_| is_sandboxed).map(|program| program.digest.clone()),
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
            temporary_folder: is_sandboxed.then(|| sandbox::temporary_folder(cwd)).flatten(),
            request,
            activity: HookText::from(&activity),
        }
    }
}

fn words_of(hook: &Hook, event: HookEvent, env: &BTreeMap<String, String>) -> Vec<String> {
    let Some(command) = &hook.command else { return Vec::new() };
    let words = match &hook.args {
        Some(args) => [command].into_iter().chain(args).map(|word| fill(word, env)).collect(),
        None => shell::words(command, hook.parsed.shell),
    };
    if event == HookEvent::SessionStart && shell::has_posix_shell() { env_file::wrap(words) } else { words }
}

fn answer_form(hook: &Hook, event: HookEvent, input: &Value) -> HookAnswerForm {
    let is_around_call = matches!(event, HookEvent::PreToolUse | HookEvent::PostToolUse);
    match (&hook.parsed.handler, hook.parsed.format) {
        (Some(Handler::Model { has_tools: false, continues_on_block: false, .. }), _) if is_around_call => {
            HookAnswerForm::FinalJudgement
        }
        (Some(Handler::Model { .. }), _) => HookAnswerForm::Judgement,
        (Some(Handler::Http { .. }), _) => HookAnswerForm::Http,
        (_, Format::Gemini) => HookAnswerForm::Gemini,
        (_, Format::Codex) if input["tool_name"] == dialect::APPLY_PATCH => HookAnswerForm::Patch,
        _ => HookAnswerForm::Command,
    }
}

fn variables(hook: &Hook, owner: &Owner, session: &HookSession) -> BTreeMap<String, String> {
    let project_dir = owner.project_dir(session);
    let mut env =
        BTreeMap::from(shell::PROJECT_VARIABLES.map(|name| (name.to_owned(), project_dir.display().to_string())));
    env.insert(shell::SESSION_VARIABLE.into(), session.id.clone());
    if hook.parsed.format == Format::Gemini {
        env.insert(dialect::GEMINI_PROJECT_DIR.into(), project_dir.display().to_string());
    }
    if let Some(folder) = &hook.parsed.skill_folder {
        env.insert(shell::PLUGIN_ROOT.into(), folder.display().to_string());
    }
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
