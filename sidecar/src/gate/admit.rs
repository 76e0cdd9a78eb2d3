//! The guards' part in the answer about a call: its refusal, or else its questions, its notices and its ticket.

use super::{
    Opaque, REFUSED_CODE,
    before::{GateBeforeResult, GuardVerdict, Passage},
    chat::Chat,
    companions,
    decide::{Reasons, Refusal},
    judge::Judgement,
    predict::Prediction,
    report::{GuardNotice, GuardNoticeKind},
    ticket::{Reach, Ticket},
    words,
};
use crate::{
    call::{Action, Call},
    failure::FailedCheck,
    guard::{Guard, GuardAction, Violation},
    message::Message,
};
use std::{collections::BTreeMap, path::PathBuf};

/// Gives each answer to a question about a call its row.
pub fn note_question(reasons: &mut Reasons, passage: &mut Passage, guards: &[&Guard], question: &Message) {
    let notice = |kind| GuardNotice::new(kind, guards.iter().copied(), words::answered(kind, question));
    passage.report.notices.push(notice(GuardNoticeKind::Allowed));
    reasons.if_rejected.push(notice(GuardNoticeKind::Rejected));
}

impl Chat<'_> {
    pub fn shell_key(&self, id: &str) -> String {
        format!("{} {id}", self.agent())
    }

    /// Gives the refusal, or else adds the guards' part to the answer.
    pub fn guard(
        &mut self,
        id: &str,
        call: &Call,
        shell: Option<String>,
        answer: &mut GateBeforeResult,
    ) -> Option<Refusal> {
        let known = self.known.clone();
        let (guards, view) = (self.guards(&known), self.view.fresh());
        let prediction = Prediction::of(call, &view, &known.guards);
        let Judgement { violations, doubts, revised, endangered, swept, taken_in_bulk, copies_into } =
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
        let for_user = [
            wording.revision_question(&revised),
            wording.loss_question(&endangered, &swept),
            wording.bulk_question(&taken_in_bulk),
        ];
        // As in Claude Code, a hook of the user's may answer for an `ask` list. Nothing but the user answers for a rule.
        reasons.is_for_user_alone |=
            for_user.iter().any(Option::is_some) || asked.iter().any(|one| one.guard.permission.is_none());
        for (question, guards) in
            for_user.iter().zip([Vec::from_iter(revised.values().map(|one| one.1)), Vec::new(), Vec::new()])
        {
            question.iter().for_each(|question| note_question(reasons, passage, &guards, question));
        }
        let asks: Vec<_> =
            wording.approval_question(&asked).into_iter().chain(for_user.into_iter().flatten()).collect();
        if !asks.is_empty() || !doubts.is_empty() {
            passage.verdict = GuardVerdict::Ask;
        }
        asks.into_iter().for_each(|text| reasons.add(text));
        reasons.failed_checks.extend(doubts.into_iter().map(FailedCheck::from));

        let mut notice = |kind, about: &[Violation], text: &dyn Fn() -> Message| {
            passage.report.notices.extend((!about.is_empty()).then(|| wording.notice(kind, about, text())));
        };
        notice(GuardNoticeKind::Warned, &warned, &|| wording.warning_notice(&warned));
        let passed = [allowed, asked.clone()].concat();
        notice(GuardNoticeKind::Allowed, &passed, &|| wording.allowed_notice(&passed));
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
        ticket.approved = approved.chain(by_sweep).collect();
        ticket.generated_rules = self.rules_run_by(call, &prediction, &guards);
        ticket.approved.dedup();
        let in_message = violations.iter().filter(|one| one.is_waiver() && one.offence.path().is_none());
        ticket.waived_rules = in_message.map(|one| one.guard.rule().to_owned()).collect();
        ticket.released_rules = revised.into_keys().map(PathBuf::from).collect();
        ticket.excused_rules = companions::excused_by(&violations);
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

    pub fn is_allowance_held_by(&self, call_id: &str) -> bool {
        self.state.lasting.allowances.values().any(|used_by| used_by.as_deref() == Some(call_id))
    }

    /// The user's leave is for a call that runs.
    pub fn release_allowances(&mut self, call_id: &str) {
        self.state.lasting.allowances.values_mut().for_each(|used_by| _ = used_by.take_if(|id| id == call_id));
    }

    pub fn refuse(&mut self, causes: Vec<(&Guard, Message)>, reason: String, notice: GuardNotice) -> Refusal {
        let by_name: BTreeMap<_, _> = causes.iter().rev().map(|(guard, cause)| (guard.source.name(), cause)).collect();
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
