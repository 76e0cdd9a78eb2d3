//! Deals with what the scans have found: asks the user what only the user can decide, and tells the model the rest.

use super::{
    Opaque,
    around::GateAfterResult,
    chat::{Chat, GuardContext},
    report::{
        GuardNotice,
        GuardNoticeKind::{Allowed, Continued, Left, Rejected, Warned},
    },
    state::KeptGuard,
    words,
};
use crate::{
    failure::Result,
    files::{disk::Disk, locate::Locator},
    guard::{Guard, GuardAction, Offence, Violation, tally::Open},
    inject::Injector,
    message,
    message::Message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, path::PathBuf};

/// A yes accepts things as they are. Its topic says which, since other agents go on while the user reads.
#[derive(Serialize, JsonSchema)]
pub struct ChangeQuestion {
    pub topic: Opaque<Topic>,
    pub header: Message,
    pub text: Message,
    /// To show as code.
    pub detail: String,
    pub no: Message,
    pub yes: Message,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Topic {
    /// Rules that the agent may have changed.
    Rules(Vec<KeptGuard>),
    /// What a program did to guarded files: each restriction's id with a file.
    Files { asked: BTreeSet<(u32, PathBuf)>, is_at_stop: bool },
    /// The agent was sent back with these words, and changed nothing. With the notice for leaving it at that.
    NoProgress { paragraphs: Vec<String>, if_left: Vec<GuardNotice> },
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum UserAnswer {
    Yes,
    No,
    /// Nobody could be asked, or the question was dismissed.
    None,
}

#[derive(Deserialize, JsonSchema)]
pub struct GateAnswerParams {
    pub guards: GuardContext,
    pub topic: Opaque<Topic>,
    pub answer: UserAnswer,
    /// What the user typed in place of a choice.
    pub reply: Option<String>,
}

pub fn violations_of<'g>(open: &[Open<'g>]) -> Vec<Violation<'g>> {
    open.iter().map(|open| open.violation.clone()).collect()
}

/// Its answer may hold the next question.
pub fn answer(injector: &Injector, disk: &dyn Disk, params: GateAnswerParams) -> Result<GateAfterResult> {
    let locator = Locator::new(disk);
    let mut chat = Chat::open(&locator, injector.places(), &params.guards)?;
    chat.reload(&Default::default(), &Default::default())?;
    let mut is_at_stop = false;
    match params.topic.0 {
        Topic::Rules(asked) => chat.decide_rules(&asked, params.answer)?,
        Topic::Files { asked, is_at_stop: was_at_stop } => {
            is_at_stop = was_at_stop;
            chat.decide_files(&asked, params.answer, is_at_stop);
        }
        Topic::NoProgress { paragraphs, .. } if params.answer == UserAnswer::No || params.reply.is_some() => {
            chat.paragraphs = paragraphs;
            chat.tell_user(Continued, &[], message!("You sent the agent back once more.", "你再次让代理继续处理。"));
        }
        Topic::NoProgress { if_left, .. } => {
            chat.report.notices.extend(if_left);
            chat.state.agents_excused.insert(chat.agent().to_owned());
        }
    }
    let question = chat.review(is_at_stop);
    chat.paragraphs.extend(params.reply.map(|reply| words::users_reply(&reply)));
    Ok(GateAfterResult { chat: Some(chat.close()), question, hooks: None })
}

impl Chat<'_> {
    /// What this agent has broken. At its stop, the main agent also answers for the subagents that have ended.
    pub fn open_violations<'g>(&self, guards: &[&'g Guard], is_at_stop: bool) -> Vec<Open<'g>> {
        let mut open = self.state.lasting.tallies.open(guards);
        open.extend(self.state.lasting.open_needs(guards));
        open.retain(|open| {
            if is_at_stop {
                self.answers_for(&open.blame.agent)
            } else {
                open.blame.agent == self.agent() && !open.blame.is_deferred
            }
        });
        open
    }

    pub fn answers_for(&self, agent: &str) -> bool {
        agent == self.agent()
            || !(self.context.session.subagent || self.context.working_agents.iter().any(|one| one == agent))
    }

    /// At a stop, only warnings are told here: `stop` decides whether the agent is sent back.
    pub fn review(&mut self, is_at_stop: bool) -> Option<ChangeQuestion> {
        let known = self.known.clone();
        let open = self.open_violations(&self.guards(&known), is_at_stop);
        let (warned, open): (Vec<Open>, Vec<Open>) =
            open.into_iter().partition(|open| open.violation.action() == GuardAction::Warn);
        if !warned.is_empty() {
            let violations = violations_of(&warned);
            let (warning, notice) = (self.wording().warning(&violations), self.wording().warning_notice(&violations));
            if !is_at_stop {
                self.tell_model(&violations, warning);
            }
            self.tell_user(Warned, &violations, notice);
            self.state.lasting.update(&warned, |_| false);
        }

        let (to_ask, mut to_tell): (Vec<Open>, Vec<Open>) = open.into_iter().partition(is_for_user);
        to_tell.retain(|open| !open.blame.was_told_to_model && !is_at_stop);
        self.tell_broken(&to_tell);
        self.rules_question().or_else(|| {
            let text = (!to_ask.is_empty()).then(|| self.wording().keep_question(&to_ask))?;
            Some(ChangeQuestion {
                topic: Opaque(Topic::Files { asked: to_ask.iter().filter_map(subject_of).collect(), is_at_stop }),
                header: message!("Keep this change?", "保留此改动？"),
                text,
                detail: String::new(),
                no: message!("Have the agent undo it", "让代理撤销"),
                yes: message!("Keep it", "保留"),
            })
        })
    }

    pub fn tell_broken(&mut self, open: &[Open]) {
        let paragraphs = self.wording().broken(open);
        paragraphs.into_iter().for_each(|paragraph| self.tell_model(&violations_of(open), paragraph));
        self.state.lasting.update(open, |blame| {
            blame.was_told_to_model = true;
            true
        });
    }

    fn decide_files(&mut self, subjects: &BTreeSet<(u32, PathBuf)>, answer: UserAnswer, is_at_stop: bool) {
        let known = self.known.clone();
        let mut asked = self.open_violations(&self.guards(&known), is_at_stop);
        asked.retain(|open| is_for_user(open) && subject_of(open).is_some_and(|subject| subjects.contains(&subject)));
        if asked.is_empty() {
            return;
        }
        let violations = violations_of(&asked);
        let notice = match answer {
            UserAnswer::Yes => Some((Allowed, self.wording().allowed_notice(&violations))),
            UserAnswer::No => Some((Rejected, self.wording().rejected_notice(&violations))),
            UserAnswer::None => None,
        };
        notice.into_iter().for_each(|(kind, text)| self.tell_user(kind, &violations, text));
        if answer == UserAnswer::Yes {
            self.state.sent_back.retain(|rule, _| violations.iter().all(|kept| kept.guard.rule() != rule));
        }
        self.state.lasting.update(&asked, |blame| {
            (blame.was_put_to_user, blame.is_rejected) = (true, answer == UserAnswer::No);
            answer != UserAnswer::Yes
        });
    }

    /// One question for all the guards that are kept and have not been put to the user.
    fn rules_question(&self) -> Option<ChangeQuestion> {
        let kept = &self.state.lasting.kept;
        let loaded: Vec<_> = self
            .known
            .list
            .in_force
            .iter()
            .filter(|one| kept.iter().all(|kept| kept.source != **one))
            .cloned()
            .collect();
        let unasked = Vec::from_iter(kept.iter().filter(|kept| !kept.was_put_to_user).cloned());
        let revised: Vec<_> = unasked
            .iter()
            .map(|kept| &kept.source)
            .map(|source| (source, self.revision(source, &loaded), source.text_on_disk(&self.view_for(source))))
            .collect();
        let (text, detail) = (!revised.is_empty()).then(|| self.wording().kept_question(&revised))?;
        Some(ChangeQuestion {
            topic: Opaque(Topic::Rules(unasked)),
            header: message!("Accept the changed rules?", "接受已更改的规则？"),
            text,
            detail,
            no: message!("Keep the earlier guards in this chat", "在本对话中保留原有守卫"),
            yes: message!("Use the rules as they are now", "使用现在的规则"),
        })
    }

    fn decide_rules(&mut self, shown: &[KeptGuard], answer: UserAnswer) -> Result<()> {
        let (root, kept) = (self.root().to_owned(), &mut self.state.lasting.kept);
        let asked: Vec<_> = kept.iter().filter(|kept| shown.contains(kept)).map(|kept| kept.source.clone()).collect();
        if asked.is_empty() {
            return Ok(());
        }
        let rules = asked.iter().map(|source| source.rule.clone()).collect();
        if answer == UserAnswer::Yes {
            kept.retain(|kept| !shown.contains(kept));
            self.report.notices.push(GuardNotice::of_sources(Allowed, &asked, words::rules_accepted(&root, &rules)));
            let mut list = self.known.list.clone();
            list.in_force.retain(|source| !asked.contains(source));
            return self.replace_guards(&list);
        }
        kept.iter_mut().for_each(|kept| kept.was_put_to_user |= shown.contains(kept));
        let kind = if answer == UserAnswer::No { Rejected } else { Left };
        self.report.notices.push(GuardNotice::of_sources(kind, &asked, words::guards_stay(&root, &rules)));
        Ok(())
    }
}

fn subject_of(open: &Open) -> Option<(u32, PathBuf)> {
    Some((open.violation.restriction.id, open.violation.offence.path()?.to_owned()))
}

/// A rule asks for the user's approval, or a read-only file was changed by a program that may have had every right to.
fn is_for_user(open: &Open) -> bool {
    let is_programs = open.blame.is_uncertain && matches!(open.violation.offence, Offence::ReadOnly { .. });
    !open.blame.was_put_to_user && (is_programs || open.violation.action() == GuardAction::Ask)
}
