//! One run of the hook. Each call is the first of a new chat to the gate, so nothing is kept between two.

use super::{
    AGENTS, Agent,
    decode::ToolUse,
    evasion, install,
    reply::{Objection, Verdict},
    table::{CLAUDE, COPILOT},
};
use crate::{
    call::Call,
    failure::{ErrorCode, Failure, Result},
    files::{boundary::Boundary, disk::LiveDisk, locate::Locator, paths::UserFolders},
    gate::{self, GateBeforeParams, GateBeforeResult, GuardNoticeKind, Ruling},
    inject::Injector,
    message,
    message::Message,
    rules::{SessionFacts, config::InjectConfig, sources::DiskView},
};
use serde_json::Value;
use std::{
    env,
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
};

/// The lines to print for the hook's `input`. `start` is the session's folder, where the user has named it.
pub fn answer(agent: &'static Agent, input: Result<String>, start: Option<&Path>) -> Vec<Value> {
    let event = match input.and_then(|text| serde_json::from_str::<Value>(&text).map_err(not_json)) {
        Ok(event) => event,
        Err(failure) => return Verdict::unreadable(failure).for_agent(agent),
    };
    if event["hook_event_name"]
        .as_str()
        .is_some_and(|name| AGENTS.iter().all(|agent| !agent.event.eq_ignore_ascii_case(name)))
    {
        return Vec::new();
    }
    // Copilot also runs the hooks of Claude Code's file.
    let is_borrowed = agent.name == CLAUDE.name && !event["timestamp"].is_null() && event["tool_use_id"].is_null();
    let agent = if is_borrowed { &COPILOT } else { agent };
    // After a crash, the installed command would take us for missing, and let the call run.
    let verdict = panic::catch_unwind(AssertUnwindSafe(|| judge(agent, &event, start, is_borrowed)))
        .unwrap_or_else(|_| Err(message!("dsh-sidecar failed", "dsh-sidecar 出错了")));
    verdict.unwrap_or_else(Verdict::unreadable).for_agent(agent)
}

fn not_json(error: serde_json::Error) -> Failure {
    Failure::new(
        ErrorCode::Malformed,
        message!("the hook's input is not JSON: {error}", "钩子的输入不是 JSON：{error}"),
    )
}

fn judge(agent: &Agent, event: &Value, start: Option<&Path>, is_borrowed: bool) -> Result<Verdict, Message> {
    let field = |key: &str, in_camel_case: &str| event.get(key).unwrap_or(&event[in_camel_case]);
    let name = field("tool_name", "toolName").as_str();
    let name = name.ok_or_else(|| message!("the hook's input has no `tool_name`", "钩子的输入中没有 `tool_name`"))?;
    // Copilot may give the arguments as a JSON text.
    let input = field("tool_input", "toolArgs");
    let parsed = input.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let here = env::current_dir().unwrap_or_default();
    let folder = event["cwd"].as_str().map_or_else(|| here.clone(), |cwd| here.join(cwd));
    let tool_use = ToolUse { name, input: parsed.as_ref().unwrap_or(input), folder: &folder };
    let Some((tool, arguments)) = (agent.decode)(&tool_use)? else { return Ok(Verdict::default()) };

    let (user, disk) = (UserFolders::of_this_user(), LiveDisk::default());
    let locator = Locator::new(&disk);
    let start = start.map(PathBuf::from).or_else(|| session_folder(agent, &here, &locator)).unwrap_or(folder.clone());
    let mut config = InjectConfig::default();
    config.caller = agent.caller;
    let view = DiskView::new(&locator, &user, &config, Some(&start));
    if is_borrowed && view.root().is_some_and(|root| install::is_installed(agent, root)) {
        return Ok(Verdict::default());
    }
    let questions = evasion::questions(&Call::new(tool, &arguments, Some(&folder), view.home(), &locator), &view);

    let current_folder = Some(locator.resolve(&folder));
    let session = SessionFacts { cwd: view.start.clone(), current_folder, ..SessionFacts::default() };
    let mut params = GateBeforeParams::outside_chat(config.clone(), session, tool, arguments);
    questions.into_iter().for_each(|question| params.reasons.add(question));
    let answer = gate::before(&Injector::new(user.clone()), &disk, params).map_err(|failure| failure.message)?;
    let rule_texts = gate::rule_texts(&view, &answer);
    Ok(verdict_of(answer, &rule_texts))
}

/// The call's own folder may lie in a submodule, or outside the project whose hook this is.
fn session_folder(agent: &Agent, here: &Path, locator: &Locator) -> Option<PathBuf> {
    let given = agent.folder_variable.and_then(env::var_os).map(PathBuf::from).filter(|folder| folder.is_absolute());
    given.or_else(|| {
        let root = Boundary::of_this_user(locator, Some(here), &[]).project?;
        root.join(agent.file).exists().then(|| here.to_owned())
    })
}

fn verdict_of(GateBeforeResult { passage, mut reasons, ruling, .. }: GateBeforeResult, rule_texts: &str) -> Verdict {
    let objection = match ruling {
        Some(Ruling::Refuse(refusal)) => Some(Objection::Refuse(refusal.reason + rule_texts)),
        // The gate's own question also offers to do without a failed check for the rest of the chat.
        Some(Ruling::Ask(_)) => {
            std::mem::take(&mut reasons.failed_checks).into_iter().for_each(|check| reasons.add(check.translation));
            Some(Objection::Ask(
                Vec::from_iter(reasons.asks.into_iter().map(|reason| reason.text)).join("\n\n") + rule_texts,
            ))
        }
        _ => None,
    };
    let warning = passage.report.notices.iter().find(|notice| notice.kind == GuardNoticeKind::Warned);
    let warning_for_user = warning.map(|notice| notice.text.to_string());
    let warning_for_model = passage.report.message.map(|warning| warning + rule_texts);
    Verdict { objection, warning_for_model, warning_for_user }
}
