//! The order in which a call is judged before it runs: guards and permissions, holds, `verify`, and then hooks.

use super::{
    Opaque,
    chat::{Chat, ChatUpdate, GuardContext},
    decide::{self, Reasons, Refusal, Ruling},
    judge,
    report::GuardReport,
    ticket::Ticket,
};
use crate::{
    call::{Call, tools},
    failure::Result,
    files::{disk::Disk, locate::Locator},
    guard::verification::{VerifyOutcome, VerifyRun},
    hooks::{
        occasion::{HookOccasion, HookSession, HookToolCall},
        plan::{self, HookPlanResult},
    },
    inject::{
        Injector,
        session::{self, InjectAdvanceParams},
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// Each row that is on, and has something to say about such a call, adds its part.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GateBeforeParams {
    pub call: HookToolCall,
    /// The tool is a shell that stays open between calls.
    #[serde(default)]
    pub is_persistent: bool,
    /// The program of a `run_code` call makes it, and may catch a refusal.
    #[serde(default)]
    pub is_nested: bool,
    pub guards: Option<GuardContext>,
    /// Missing in the first request. In the second, what came of the first answer's `runs`.
    pub outcomes: Option<Vec<VerifyOutcome>>,
    /// The injector's state of the session.
    pub hold: Option<InjectAdvanceParams>,
    pub hooks: Option<GateHooks>,
    /// Those of other plugins, and those against the call as it was before a hook rewrote it.
    #[serde(default)]
    pub reasons: Reasons,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GateHooks {
    pub session: HookSession,
    /// The id of the hook that has changed the call's arguments.
    pub rewritten_by: Option<String>,
}

/// Without a ruling, it has `runs` or `hooks`.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GateBeforeResult {
    pub chat: Option<ChatUpdate>,
    pub passage: Passage,
    /// Run these in dsh's sandbox, and ask again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runs: Option<Vec<VerifyRun>>,
    /// Run these, and ask `gate/decide` with `reasons`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hooks: Option<HookPlanResult>,
    pub reasons: Reasons,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ruling: Option<Ruling>,
}

/// What the guards made of a call, and what they need if it runs.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Passage {
    /// For recordings, which leave the ruling out because hooks have a part in it.
    pub verdict: GuardVerdict,
    /// For `gate/start` and `gate/after`. Null when the call needs neither.
    pub ticket: Option<Opaque<Ticket>>,
    /// `gate/after` needs the call's result.
    pub wants_result: bool,
    /// It is a search, whose result must go through `gate/filter`.
    pub hides_results: bool,
    /// It has taken the user's leave for one call. Send `gate/release` if it does not run.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub holds_allowance: bool,
    /// Where its shell is, if that stays open between calls.
    pub folder: Option<PathBuf>,
    /// To tell when it runs.
    pub report: GuardReport,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum GuardVerdict {
    #[default]
    Go,
    Ask,
    Hold,
    Refuse,
}

pub fn before(injector: &Injector, disk: &dyn Disk, params: GateBeforeParams) -> Result<GateBeforeResult> {
    let GateBeforeParams { call: written, is_persistent, is_nested, guards, outcomes, hold, hooks, reasons } = params;
    let (locator, user) = (Locator::new(disk), injector.places());
    let mut chat = guards.as_ref().map(|context| Chat::open(&locator, user, context)).transpose()?;
    let mut answer = GateBeforeResult { reasons, ..GateBeforeResult::default() };

    let shell = chat
        .as_ref()
        .and_then(|chat| tools::open_shell(&written.name, &written.input, is_persistent).map(|id| chat.shell_key(id)));
    answer.passage.folder =
        chat.as_ref().zip(shell.as_ref()).and_then(|(chat, key)| chat.state.shell_folders.get(key).cloned());
    let folder = answer.passage.folder.as_deref().or(chat.as_ref().and_then(Chat::folder));
    let folder = folder
        .or(hooks.as_ref().map(|hooks| hooks.session.cwd.as_path()))
        .or(hold.as_ref().and_then(|hold| hold.session.folder()));
    let call = Call::new(&written.name, &written.input, folder, user.home.as_deref(), &locator);

    let mut refusal = None;
    if let Some(chat) = &mut chat {
        chat.reload(&judge::reached_by(&call), &Default::default())?;
        refusal = chat.guard(&written.id, &call, shell, &mut answer).map(|refusal| (GuardVerdict::Refuse, refusal));
    }
    if let Some(state) = hold.filter(|_| refusal.is_none()) {
        refusal =
            session::hold(injector, disk, state, &call)?.map(|reason| (GuardVerdict::Hold, Refusal::held(reason)));
    }
    if let Some(chat) = chat.as_ref().filter(|_| refusal.is_none()) {
        refusal = chat.check_order(&call).map(|refusal| (GuardVerdict::Hold, refusal));
    }
    if let Some(chat) = chat.as_mut().filter(|_| refusal.is_none()) {
        match outcomes {
            None => answer.runs = Some(chat.runs_before(&call)).filter(|runs| !runs.is_empty()),
            Some(outcomes) => {
                refusal = chat.judge_commit(&written.id, &outcomes, &mut answer).map(|one| (GuardVerdict::Refuse, one))
            }
        }
    }

    if let Some((verdict, refusal)) = refusal {
        chat.iter_mut().for_each(|chat| chat.release_allowances(&written.id));
        if let Some(chat) = chat.as_mut().filter(|_| is_nested && verdict == GuardVerdict::Refuse) {
            chat.paragraphs.push(refusal.reason.clone());
        }
        answer.passage = Passage { verdict, folder: answer.passage.folder, ..Passage::default() };
        answer.ruling = Some(Ruling::Refuse(refusal));
    } else if answer.runs.is_none() {
        answer.hooks = hooks.map(|GateHooks { session, rewritten_by }| {
            plan::of(&HookOccasion::PreToolUse { call: written.clone(), rewritten_by }, &session, Some(&call))
        });
        let has_work = |plan: &HookPlanResult| !plan.jobs.is_empty() || !plan.findings.notices.is_empty();
        answer.ruling = (!answer.hooks.as_ref().is_some_and(has_work)).then(|| decide::ask_or_go(&answer.reasons));
    }
    answer.passage.holds_allowance = chat.as_ref().is_some_and(|chat| chat.is_allowance_held_by(&written.id));
    answer.chat = chat.map(Chat::close);
    Ok(answer)
}
