//! Decides whether a turn may end: not while the agent's own changes break a guard, or fail a rule's `verify`.

use super::{
    Opaque,
    account::Look,
    around::USUAL_WAIT,
    chat::{Chat, ChatUpdate, GuardContext},
    report::{
        GuardNotice,
        GuardNoticeKind::{Continued, Left, Mended},
    },
    review::{ChangeQuestion, Topic, violations_of},
    ticket::Phase,
    words,
};
use crate::{
    MAX_CONTINUATIONS,
    failure::Result,
    files::{disk::Disk, locate::Locator},
    guard::{
        Guard,
        tally::{Open, Tallies},
        verification::{VerifyOutcome, VerifyRun},
    },
    inject::Injector,
    message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const WAIT: Duration = Duration::from_secs(30);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GateStopParams {
    pub guards: GuardContext,
    /// How often guards and Stop hooks have continued this turn.
    #[serde(default)]
    pub continuations: u32,
    /// The user has stopped the turn, so it cannot go on.
    #[serde(default)]
    pub is_stopped: bool,
    /// Missing in the first request of a stop. In the second, what came of the first answer's `runs`.
    pub outcomes: Option<Vec<VerifyOutcome>>,
}

/// A message in the chat's report makes the turn go on.
#[derive(Default, Serialize, JsonSchema)]
pub struct GateStopResult {
    pub chat: Option<ChatUpdate>,
    /// Run these in dsh's sandbox, and ask again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runs: Option<Vec<VerifyRun>>,
    /// Send the user's answer to `gate/answer`. Unless that gives a message, ask again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<ChangeQuestion>,
}

pub fn stop(injector: &Injector, disk: &dyn Disk, params: GateStopParams) -> Result<GateStopResult> {
    let locator = Locator::new(disk);
    let mut chat = Chat::open(&locator, injector.places(), &params.guards)?;
    chat.catch_up(Look::Everywhere, if params.is_stopped { USUAL_WAIT } else { WAIT })?;
    chat.review_needs(true);
    let mut answer = GateStopResult::default();
    let is_excused = chat.state.agents_excused.remove(chat.agent());
    if !is_excused {
        answer.question = chat.review(true).filter(|_| !params.is_stopped);
    }
    if !is_excused && answer.question.is_none() {
        answer = chat.judge_stop(&params);
    }
    if answer.runs.is_none() && answer.question.is_none() && chat.paragraphs.is_empty() {
        chat.end_turn();
    }
    answer.chat = Some(chat.close());
    Ok(answer)
}

impl Chat<'_> {
    fn judge_stop(&mut self, params: &GateStopParams) -> GateStopResult {
        let known = self.known.clone();
        let guards = self.guards(&known);
        let open = self.open_violations(&guards, true);
        let may_continue = params.continuations < MAX_CONTINUATIONS && !params.is_stopped;
        // A change that may be the user's is told once, and never held against the agent.
        let is_due = |open: &&Open| !open.blame.is_uncertain || open.blame.is_rejected || !open.blame.was_told_to_model;
        let due: Vec<Open> = open.iter().filter(is_due).filter(|_| may_continue).cloned().collect();

        let mut if_left = Vec::new();
        if !open.is_empty() {
            let text = self.wording().left_notice(&open);
            if_left.push(self.wording().notice(Left, &violations_of(&open), text));
        }
        let mut findings = Vec::new();
        let (causes, notice): (Vec<&Guard>, _) =
            if !due.is_empty() {
                self.tell_broken(&due);
                (due.iter().map(|open| open.violation.guard).collect(), self.wording().list(&violations_of(&due)))
            } else if let Some(outcomes) = &params.outcomes {
                let failed = self.judge_checks(&guards, outcomes, may_continue);
                if_left.extend(failed.iter().map(|(guard, outcome)| {
                    GuardNotice::new(Left, [*guard], words::verify_notice(self.root(), outcome))
                }));
                findings = words::check_findings(self.root(), &failed);
                (failed.iter().map(|(guard, _)| *guard).collect(), words::failed_checks(self.root(), &failed))
            } else {
                let runs = if params.is_stopped { Vec::new() } else { self.runs_at_stop(&guards) };
                if !runs.is_empty() {
                    return GateStopResult { runs: Some(runs), ..GateStopResult::default() };
                }
                Default::default()
            };

        if self.paragraphs.is_empty() {
            self.report.notices.append(&mut if_left);
        } else if !self.state.idle_agents.insert(self.agent().to_owned())
            && due.iter().all(|open| open.blame.was_told_to_model)
        {
            let question = ChangeQuestion {
                topic: Opaque(Topic::NoProgress { paragraphs: std::mem::take(&mut self.paragraphs), if_left }),
                header: message!("Send the agent back?", "让代理继续处理？"),
                text: message!(
                    "The agent was sent back, and changed nothing. This is still open:\n{notice}",
                    "代理被要求继续处理后没有做任何改动。以下问题仍未解决：\n{notice}"
                ),
                detail: String::new(),
                no: message!("Send it back again", "再次让它处理"),
                yes: message!("Leave it", "保持现状"),
            };
            return GateStopResult { question: Some(question), ..GateStopResult::default() };
        } else {
            let text = message!(
                "The agent was sent back by {names}:\n{notice}",
                "{names} 让代理继续处理：\n{notice}",
                names = words::names(&causes)
            );
            let agent = self.agent();
            self.state.sent_back.extend(causes.iter().map(|guard| (guard.rule().to_owned(), agent.to_owned())));
            let notice = match due.is_empty() {
                true => GuardNotice::new(Continued, causes, text).with_findings(findings),
                false => self.wording().notice(Continued, &violations_of(&due), text),
            };
            self.report.notices.push(notice);
        }
        GateStopResult::default()
    }

    fn tell_mended(&mut self, guards: Vec<&Guard>, open: &[Open]) {
        let (agent, mut mended) = (self.agent(), guards);
        mended.retain(|guard| {
            self.state.sent_back.get(guard.rule()).is_some_and(|sent| sent == agent)
                && open.iter().all(|open| open.violation.guard.rule() != guard.rule())
                && !self.state.lasting.unverified.contains_key(guard.rule())
        });
        self.state.sent_back.retain(|_, sent| sent != agent);
        if !mended.is_empty() {
            let text = message!(
                "The agent has mended what {names} sent it back for.",
                "代理已修正 {names} 要求它处理的问题。",
                names = words::names(&mended)
            );
            self.report.notices.push(GuardNotice::new(Mended, mended, text));
        }
    }

    /// The next turn is judged against the files as they are then.
    fn end_turn(&mut self) {
        let known = self.known.clone();
        let open = self.open_violations(&Vec::from_iter(&known.guards.list), true);
        self.tell_mended(self.guards(&known), &open);
        self.state.lasting.tallies.update(&open, |_| false);
        self.close_needs();
        self.state.idle_agents.remove(self.agent());
        let mut unverified = std::mem::take(&mut self.state.lasting.unverified);
        // These files stay unverified, for the agent's next commit.
        let own = unverified
            .values_mut()
            .flat_map(|files| files.values_mut())
            .filter(|change| self.answers_for(&change.agent));
        own.for_each(|change| change.is_past = true);
        unverified.retain(|rule, _| known.guards.list.iter().any(|guard| guard.rule() == rule));
        self.state.lasting.unverified = unverified;

        let mut calls = std::mem::take(&mut self.state.calls);
        // A job such as a server outlasts the turn, and must not make the user's later edits suspect.
        let is_subagent = self.context.session.subagent;
        calls.retain(|call| (call.phase == Phase::AsJob && is_subagent) || !self.answers_for(&call.agent));
        self.state.calls = calls;
        if !self.context.session.subagent && self.context.working_agents.is_empty() {
            self.state.lasting.tallies = Tallies::default();
            (self.state.has_worked, self.state.has_background_work) = (false, false);
            self.state.lasting.allowances.retain(|_, used_by| used_by.is_none());
        }
    }
}
