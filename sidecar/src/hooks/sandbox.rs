//! What a project's hooks need to work in dsh's sandbox, and the question when it has refused one a write.

use super::{HookText, clip, env_file, execute::HookOutcome, job::HookSummary, reply, shell};
use crate::{
    failure::Result,
    files::{paths, text},
    message,
};
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

/// Each variable that names a cache, with its folder in ours.
const CACHES: [(&str, &str); 4] =
    [("XDG_CACHE_HOME", ""), ("UV_CACHE_DIR", "/uv"), ("UV_TOOL_DIR", "/uv-tools"), ("npm_config_cache", "/npm")];
const MAX_SHOWN_BYTES: usize = 500;

/// A line with the system's error. A guard may say "Permission denied" too, but neither next to a path nor with an
/// error number.
static REFUSED_WRITE: LazyLock<Regex> = LazyLock::new(|| {
    let words = "(permission denied|operation not permitted|access is denied)";
    let path = r#"([/\\].*|['’"]|\.\w+|line \d+: .+)"#;
    let number = r"((errno|os error|winerror) \d+|\b(eacces|eperm)\b)";
    let errors = format!(r"{path}: {words}[^\w\n]*$|/\S*: {words}|: {words}: \S*/|{number}.*{words}|{words}.*{number}");
    Regex::new(&format!("(?im)^.*(read-only file system|access to the path|{errors}).*")).expect("a valid pattern")
});

#[derive(Deserialize, JsonSchema)]
pub struct HookQuestionParams {
    hook: HookSummary,
    outcome: HookOutcome,
}

#[derive(Serialize, JsonSchema)]
pub struct HookQuestionResult {
    question: Option<HookSandboxQuestion>,
}

/// After a yes, send `project/choose` the choice `leaveSandbox` with `digest`, and plan the event again.
#[derive(Serialize, JsonSchema)]
struct HookSandboxQuestion {
    digest: String,
    header: HookText,
    text: HookText,
    /// To show as code.
    detail: String,
    no: HookText,
    yes: HookText,
}

/// Holds one temporary folder for each project.
pub(super) fn temporary_folders() -> PathBuf {
    paths::dsh_home().join("hook-temp")
}

fn name_of(project: &Path) -> String {
    text::digest(project.to_string_lossy().as_bytes())
}

/// To stand in for a temporary folder that the sandbox empties for each command, which it does only on Linux.
pub(super) fn temporary_folder(project: &Path) -> Option<PathBuf> {
    let folder = temporary_folders().join(name_of(project));
    (cfg!(target_os = "linux") && super::create_private_folder(&folder).is_ok()).then_some(folder)
}

/// `words` as a command for dsh's shell. The user's caches cannot be written in the sandbox, so the command gets one in
/// the temporary folder. Other users may share that folder, which is why the cache's owner is checked.
pub(super) fn command(words: &[String], project: &Path, has_full_access: bool) -> String {
    let line = shell::line_for_dsh(words);
    if has_full_access || cfg!(windows) {
        return line;
    }
    let exports = CACHES.map(|(name, folder)| format!(r#"[ -w "${{{name}-}}" ] || export {name}="$cache{folder}";"#));
    format!(
        r#"[ -w "${{TMPDIR:-/tmp}}" ] || export TMPDIR=/tmp; cache="${{TMPDIR:-/tmp}}/dsh-hook-cache-{}"
[ -d "$cache" ] || mkdir -m 700 "$cache" 2>/dev/null || :
if [ -O "$cache" ] && [ -w "$cache" ] && [ ! -L "$cache" ]; then {} fi
{line}"#,
        name_of(project),
        exports.join(" ")
    )
}

/// The error with which the sandbox stopped a hook before that had given its answer.
pub(super) fn refused_write(outcome: &HookOutcome) -> Option<String> {
    let has_started = outcome.code().is_some_and(|code| !reply::NOT_STARTED_CODES.contains(&code));
    if !outcome.denied || !has_started || reply::holds_answer(&outcome.stdout) {
        return None;
    }
    let stderr = reply::plain(env_file::split(&outcome.stderr).0);
    REFUSED_WRITE.find(&stderr).map(|line| clip(line.as_str().trim(), MAX_SHOWN_BYTES))
}

pub fn question(HookQuestionParams { hook, outcome }: HookQuestionParams) -> Result<HookQuestionResult> {
    let HookSummary { event, label, trust_digest, .. } = hook;
    let question = trust_digest.zip(refused_write(&outcome)).map(|(digest, detail)| {
        let text = message!(
            "dsh's sandbox refused a write of the {event} hook `{label}`, so the hook gave no answer. Outside the \
             sandbox it has all your rights, and so has any file that it runs and the agent can edit. Your choice \
             lasts until the hook changes.",
            "dsh 的沙箱拒绝了 {event} 钩子 `{label}` 的一次写入，因此它没有给出应答。在沙箱之外，它拥有你的全部权限；它所运行且代理能够修改的文件也是如此。你的选择在该钩子改动之前一直有效。"
        );
        HookSandboxQuestion {
            digest,
            header: (&message!("Run this hook outside the sandbox?", "在沙箱之外运行此钩子？")).into(),
            text: (&text).into(),
            detail,
            no: (&message!("Keep it in the sandbox", "留在沙箱内")).into(),
            yes: (&message!("Run it outside from now on", "今后在沙箱之外运行")).into(),
        }
    });
    Ok(HookQuestionResult { question })
}
