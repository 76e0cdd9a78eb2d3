//! The order in which a call is judged before it runs: guards and permissions, `verify`, holds, and then hooks.

use super::{
    Opaque, REFUSED_CODE,
    chat::{Chat, ChatUpdate, GuardContext},
    decide::{self, Reasons, Refusal, Ruling},
    judge::{self, Judgement},
    predict::Prediction,
    report::{GuardNotice, GuardNoticeKind, GuardReport},
    ticket::{Reach, Ticket},
    words,
};
use crate::{
    call::{Action, Call, tools},
    failure::{FailedCheck, Result},
    files::{disk::Disk, locate::Locator},
    guard::{
        GuardAction, Violation,
        verification::{VerifyOutcome, VerifyRun},
    },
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
        // The user's leave is for a call that runs.
        for used_by in chat.iter_mut().flat_map(|chat| chat.state.lasting.allowances.values_mut()) {
            used_by.take_if(|id| *id == written.id);
        }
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
    answer.chat = chat.map(Chat::close);
    Ok(answer)
}

/// Gives each answer to a question about a call its row.
pub fn note_question(
    reasons: &mut Reasons,
    passage: &mut Passage,
    guards: &[&crate::guard::Guard],
    question: &crate::message::Message,
) {
    let notice = |kind| GuardNotice::new(kind, guards.iter().copied(), words::answered(kind, question));
    passage.report.notices.push(notice(GuardNoticeKind::Allowed));
    reasons.if_rejected.push(notice(GuardNoticeKind::Rejected));
}

impl Chat<'_> {
    pub fn shell_key(&self, id: &str) -> String {
        format!("{} {id}", self.agent())
    }

    /// Gives the refusal, or else adds the guards' part to the answer.
    fn guard(
        &mut self,
        id: &str,
        call: &Call,
        shell: Option<String>,
        answer: &mut GateBeforeResult,
    ) -> Option<Refusal> {
        let known = self.known.clone();
        let (guards, view) = (self.guards(&known), self.view.fresh());
        let prediction = Prediction::of(call, &view, &known.guards);
        let Judgement { violations, doubts, revised, endangered, swept, copies_into } =
            self.judge(call, &prediction, &known.guards, &guards);

        let (allowed, others): (Vec<Violation>, Vec<Violation>) =
            violations.iter().cloned().partition(|violation| self.is_allowed(violation.guard.source.name(), id));
        let with_action = |action| Vec::from_iter(others.iter().filter(|one| one.action() == action).cloned());
        let [blocked, asked, warned] = [GuardAction::Block, GuardAction::Ask, GuardAction::Warn].map(with_action);
        let wording = self.wording_with(|path| prediction.text_after(path));
        if !blocked.is_empty() {
            let (reason, notice) = (wording.refusal(&blocked), wording.refusal_notice(call.tool, &blocked));
            let notice = wording.notice(GuardNoticeKind::Refused, &blocked, notice);
            let causes: Vec<_> =
                blocked.iter().take(words::MAX_LISTED).map(|one| (one.guard, wording.describe(one))).collect();
            drop(wording);
            return Some(self.refuse(causes, reason, notice));
        }

        let (reasons, passage) = (&mut answer.reasons, &mut answer.passage);
        let for_user = [wording.revision_question(&revised), wording.loss_question(&endangered, &swept)];
        // As in Claude Code, a hook of the user's may answer for an `ask` list. Nothing but the user answers for a rule.
        reasons.is_for_user_alone |=
            for_user.iter().any(Option::is_some) || asked.iter().any(|one| one.guard.permission.is_none());
        for (question, guards) in for_user.iter().zip([Vec::from_iter(revised.values().map(|one| one.1)), Vec::new()]) {
            question.iter().for_each(|question| note_question(reasons, passage, &guards, question));
        }
        let asks: Vec<_> =
            wording.approval_question(&asked).into_iter().chain(for_user.into_iter().flatten()).collect();
        if !asks.is_empty() || !doubts.is_empty() {
            passage.verdict = GuardVerdict::Ask;
        }
        asks.into_iter().for_each(|text| reasons.add(text));
        reasons.failed_checks.extend(doubts.into_iter().map(FailedCheck::from));

        let mut notice = |kind, about: &[Violation], text| {
            passage.report.notices.extend((!about.is_empty()).then(|| wording.notice(kind, about, text)));
        };
        notice(GuardNoticeKind::Warned, &warned, wording.warning_notice(&warned));
        let passed = [allowed, asked.clone()].concat();
        notice(GuardNoticeKind::Allowed, &passed, wording.allowed_notice(&passed));
        reasons.if_rejected.extend(
            (!asked.is_empty())
                .then(|| wording.notice(GuardNoticeKind::Rejected, &asked, wording.rejected_notice(&asked))),
        );
        passage.report.message =
            words::message(&Vec::from_iter((!warned.is_empty()).then(|| wording.warning(&warned))));
        passage.report.bring_rules(warned.iter().map(|one| one.guard));
        passage.hides_results = matches!(call.action, Action::Search { .. })
            && passed.is_empty()
            && guards.iter().any(|guard| guard.denies_reads());
        drop(wording);
        self.report.bring_rules(asked.iter().map(|one| one.guard));
        passed.iter().for_each(|violation| self.use_allowance(violation.guard.source.name(), id));

        let mut ticket = Ticket::new(id, self.agent(), call);
        let approved =
            violations.iter().filter_map(|one| Some((one.guard.rule().to_owned(), one.offence.path()?.to_owned())));
        let by_sweep = guards.iter().flat_map(|guard| {
            swept.iter().filter(|path| guard.covers(path)).map(|path| (guard.rule().to_owned(), path.clone()))
        });
        ticket.approved = approved.chain(by_sweep).chain(super::generators::approved(call, &guards)).collect();
        ticket.approved.dedup();
        let in_message = violations.iter().filter(|one| one.is_waiver() && one.offence.path().is_none());
        ticket.waived_rules = in_message.map(|one| one.guard.rule().to_owned()).collect();
        ticket.released_rules = revised.into_keys().map(PathBuf::from).collect();
        ticket.excused_rules = super::companions::excused_by(&violations);
        ticket.copies_into = copies_into;
        ticket.shell = shell.map(|key| (key, call.folder_left()));
        if prediction.is_cut_short {
            ticket.reach = Reach::Anything;
        }
        ticket.named = prediction.named.into_iter().collect();
        // A file tool's path brings its rules without a scan.
        if known.guards.list.is_empty() && (ticket.is_file_tool || !self.context.follows_writes) {
            (ticket.named, ticket.reach) = Default::default();
        }
        passage.wants_result = !ticket.is_file_tool;
        passage.ticket = (ticket.may_write() || ticket.shell.is_some()).then_some(Opaque(ticket));
        None
    }

    /// Whether the user has let the rule's next refused call through, and this is that call.
    pub fn is_allowed(&self, name: &str, call_id: &str) -> bool {
        self.state.lasting.allowances.get(name).is_some_and(|used_by| used_by.as_deref().is_none_or(|id| id == call_id))
    }

    pub fn use_allowance(&mut self, name: &str, call_id: &str) {
        self.state
            .lasting
            .allowances
            .entry(name.to_owned())
            .and_modify(|used_by| _ = used_by.get_or_insert(call_id.to_owned()));
    }

    pub fn refuse(
        &mut self,
        causes: Vec<(&crate::guard::Guard, crate::message::Message)>,
        reason: String,
        notice: GuardNotice,
    ) -> Refusal {
        let by_name: std::collections::BTreeMap<_, _> =
            causes.iter().rev().map(|(guard, cause)| (guard.source.name(), cause)).collect();
        for (name, cause) in by_name {
            let (count, last) = self.state.refusals.entry(name.to_owned()).or_default();
            (*count, *last) = (*count + 1, cause.english().to_owned());
        }
        let rules: Vec<_> = notice.rules.iter().map(|rule| rule.path.to_string_lossy()).collect();
        let refusal = Refusal::with_code(reason, "GuardRefusal", REFUSED_CODE, Some(rules.join("\n")));
        self.report.bring_rules(causes.iter().map(|(guard, _)| *guard));
        self.report.notices.push(notice);
        refusal
    }
}
