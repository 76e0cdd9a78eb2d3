//! Trying a draft once, on made-up input that the user may edit.

use super::{
    draft::HookDraft,
    event::{HookEvent, Subject},
    execute,
    file::Format,
    findings::HookFindings,
    hook::Hook,
    input,
    job::{HookJob, Owner},
    matcher::Matcher,
    occasion::{HookOccasion, HookSession, HookToolCall, HookWait},
    record::{HookFinished, HookRun, HookRunStatus},
    verdict::{self, HookVerdict},
};
use crate::{
    call::{claude, tools},
    failure::{ErrorCode, Failure, Result},
    files::json,
    message,
    message::Message,
    process::Cancel,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{
    path::PathBuf,
    time::{Instant, SystemTime, UNIX_EPOCH},
};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookTestParams {
    hook: HookDraft,
    /// An empty temporary folder when absent.
    cwd: Option<PathBuf>,
    /// The JSON for the hook's stdin; a sample when absent.
    input: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct HookTestResult {
    /// What the command read on stdin.
    pub input: String,
    pub verdict: HookVerdict,
    pub run: HookRun,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookPreviewResult {
    /// Sample input that fits the matcher.
    pub input: String,
    /// Why the hook would not run, and what of it would not be applied.
    pub warnings: Vec<Message>,
    pub default_timeout: f64,
    pub subject: Subject,
}

/// What the editor shows while the user types. Nothing runs.
pub fn preview(params: HookTestParams) -> Result<HookPreviewResult> {
    let hook = read_draft(&params.hook);
    let mut session = test_session(params.cwd.unwrap_or_default());
    let mut input = sample_input(&hook, params.hook.event, &mut session);
    // The test fills these in, so that the input fits any folder.
    for key in ["cwd", "transcript_path"] {
        input.as_object_mut().map(|input| input.shift_remove(key));
    }
    let is_unfinished = params.hook.command.trim().is_empty();
    Ok(HookPreviewResult {
        input: format!("{input:#}"),
        subject: params.hook.event.subject(),
        default_timeout: hook.parsed.format.default_seconds(hook.event),
        warnings: hook.problem.into_iter().filter(|_| !is_unfinished).chain(hook.warnings).collect(),
    })
}

pub fn test(params: HookTestParams, cancel: &Cancel) -> Result<HookTestResult> {
    let (hook, event) = (read_draft(&params.hook), params.hook.event);
    params.hook.check()?;
    if let Some(problem) = &hook.problem {
        return Err(Failure::new(ErrorCode::Invalid, message!("not run: {problem}", "未运行：{problem}")));
    }
    let temporary = std::env::temp_dir();
    let empty_folder = tempfile::tempdir().map_err(Failure::io("create a folder in", &temporary))?;
    let empty_transcript = tempfile::NamedTempFile::new().map_err(Failure::io("create a file in", &temporary))?;
    let mut session = test_session(params.cwd.unwrap_or_else(|| empty_folder.path().to_owned()));

    let mut input = match &params.input {
        Some(text) => Value::Object(json::parse(text, message!("the input", "输入"))?),
        None => sample_input(&hook, event, &mut session),
    };
    if input["cwd"].is_null() {
        input["cwd"] = json!(session.cwd.to_string_lossy());
    }
    if params.input.is_none() || input["transcript_path"].is_null() {
        input["transcript_path"] = json!(empty_transcript.path().to_string_lossy());
    }
    let occasion = occasion_of(event, &input, &mut session);
    let subject = hook
        .matched_subject(&occasion, &session)
        .filter(|_| hook.meets_condition(occasion.parse_call(&session).as_ref(), &session, &session.project_dir));
    // As in a session, whatever spelling was typed.
    if let (Some(subject), Some(_)) = (&subject, occasion.call()) {
        let real = input::of(event, &occasion, &session, subject);
        (input["tool_name"], input["tool_input"]) = (real["tool_name"].clone(), real["tool_input"].clone());
    }

    let job = HookJob::new(&hook, event, &Owner::User, None, &session, &input, Default::default);
    let input = job.process.stdin.clone();
    if subject.is_none() {
        let run = not_matched(&hook, event, occasion.subject(&session));
        return Ok(HookTestResult { input, verdict: HookVerdict::default(), run });
    }
    let (started_at, clock) = (now(), Instant::now());
    let outcome = execute::run(&job.process, cancel);
    let finished =
        HookFinished { hook: job.hook, outcome, started_at, duration_ms: clock.elapsed().as_millis() as u64 };
    let earlier_wakes = hook.is_async.then_some(0);
    let mut result = verdict::of(&occasion, &session, HookFindings::default(), &[finished], earlier_wakes);
    Ok(HookTestResult { input, verdict: result.verdict, run: result.runs.remove(0) })
}

fn read_draft(draft: &HookDraft) -> Hook {
    Hook::read(&draft.event.to_string(), &draft.group(), &draft.to_object(), Format::HooksJson)
}

/// In milliseconds since 1970.
fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

fn test_session(cwd: PathBuf) -> HookSession {
    HookSession { id: "test-session".into(), project_dir: cwd.clone(), cwd, ..HookSession::default() }
}

fn sample_input(hook: &Hook, event: HookEvent, session: &mut HookSession) -> Value {
    let matcher = hook.parsed.matcher.as_ref().unwrap_or(&Matcher::Everything);
    let named = if let Matcher::Names(names) = matcher { names.first().map(String::as_str) } else { None };
    let subject = match event.subject() {
        Subject::Nothing => "",
        Subject::Tool => matcher.tools().next().or(named).unwrap_or(tools::BASH),
        Subject::AgentType => named.unwrap_or(claude::DEFAULT_AGENT_TYPE),
        Subject::OneOf(subjects) => subjects.iter().find(|subject| matcher.matches(subject)).unwrap_or(&subjects[0]),
    };
    let keys = ["tool_name", "source", "notification_type", "agent_type", "trigger"];
    let occasion = occasion_of(event, &keys.into_iter().map(|key| (key, subject)).collect(), session);
    let spelling = hook.matched_subject(&occasion, session);
    input::of(event, &occasion, session, spelling.as_deref().unwrap_or(subject))
}

/// The event that a hook's input describes, with made-up data for what it leaves out.
fn occasion_of(event: HookEvent, input: &Value, session: &mut HookSession) -> HookOccasion {
    let text = |key: &str| input[key].as_str().unwrap_or_default().to_owned();
    let name = claude::tool_named(&text("tool_name")).to_owned();
    let arguments = match input["tool_input"].as_object() {
        Some(typed) => claude::arguments_of(&name, typed, &Value::Null, &session.cwd),
        None => claude::sample_arguments(&name),
    };
    let call = HookToolCall { id: "test-call".into(), name, input: arguments };
    let (is_manual, last_message) = (text("trigger") == "manual", "This is a test answer.".to_owned());
    session.roles.agent_type = input["agent_type"].as_str().map(str::to_owned);
    match event {
        HookEvent::SessionStart => HookOccasion::SessionStart { source: text("source") },
        HookEvent::UserPromptSubmit => HookOccasion::UserPromptSubmit { prompt: "This is a test prompt.".into() },
        HookEvent::PreToolUse => HookOccasion::PreToolUse { call, rewritten_by: None },
        HookEvent::PermissionRequest => HookOccasion::PermissionRequest { call },
        HookEvent::PostToolUse => {
            HookOccasion::PostToolUse { call, response: "hello\n".into(), value: Value::Null, duration_ms: None }
        }
        HookEvent::PostToolUseFailure => {
            HookOccasion::PostToolUseFailure { call, error: "This is a test error.".into(), duration_ms: None }
        }
        HookEvent::Notification => HookOccasion::Notification {
            waiting_for: match text("notification_type").as_str() {
                "permission_prompt" => HookWait::Approval { tool: tools::BASH.into() },
                "elicitation_dialog" => HookWait::Answer { question: "Is this a test?".into() },
                _ => HookWait::Prompt,
            },
        },
        HookEvent::SubagentStart => HookOccasion::SubagentStart,
        HookEvent::SubagentStop => HookOccasion::SubagentStop { continuations: 0, last_message },
        HookEvent::Stop => HookOccasion::Stop { continuations: 0, last_message },
        HookEvent::PreCompact => HookOccasion::PreCompact { is_manual },
        HookEvent::PostCompact => HookOccasion::PostCompact { is_manual, summary: "This is a test summary.".into() },
        HookEvent::SessionEnd => HookOccasion::SessionEnd,
    }
}

fn not_matched(hook: &Hook, event: HookEvent, subject: &str) -> HookRun {
    let reason = message!(
        "the matcher or \"if\" does not fit this input, so the hook would not run",
        "匹配条件或 \"if\" 不符合这份输入，因此钩子不会运行"
    );
    HookRun {
        event,
        subject: subject.to_owned(),
        command: hook.title.clone(),
        started_at: now(),
        duration_ms: 0,
        status: HookRunStatus::NotMatched,
        exit_code: None,
        stdout: String::new(),
        stderr: String::new(),
        problem_texts: vec![(&reason).into()],
        problems: vec![reason],
    }
}
