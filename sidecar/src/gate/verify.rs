//! When a rule's `verify` runs, which is before the agent commits or finishes, and what follows from its outcome.

use super::{
    admit::note_question,
    before::GateBeforeResult,
    chat::Chat,
    decide::Refusal,
    predict::{Predicted, Prediction},
    report::{
        GuardNotice,
        GuardNoticeKind::{Allowed, Problem, Refused, Verified, Warned},
    },
    state::Unverified,
    words,
};
use crate::{
    call::Call,
    failure::FailedCheck,
    git::Checkout,
    guard::{
        Guard, GuardAction,
        verification::{self, VerifyOutcome, VerifyRun},
    },
    project::Program,
};
use std::path::{Path, PathBuf};

pub type FailedRun<'g, 'o> = (&'g Guard, &'o VerifyOutcome);

impl Chat<'_> {
    /// The checks that must pass before this call, because it commits or pushes what they have not seen.
    pub fn runs_before(&mut self, call: &Call) -> Vec<VerifyRun> {
        let root_of =
            |path: &Path| Checkout::around(self.view.locator, path, self.view.home()).map(|checkout| checkout.root);
        let publishing =
            call.script.commands.iter().filter(|command| command.is_git("commit") || command.is_git("push"));
        let roots: Vec<_> =
            publishing.filter_map(|command| root_of(command.folder.as_deref().or(self.folder())?)).collect();
        let known = self.known.clone();
        let mut guards = self.guards(&known);
        guards.retain(|guard| {
            guard.verification().is_some()
                && !roots.is_empty()
                && root_of(&guard.source.base).is_some_and(|root| roots.contains(&root))
        });
        self.runs(&guards, |_, _| true)
    }

    /// Why the call must be split in two, if it commits files that it writes itself: no check can run in between.
    pub fn check_order(&self, call: &Call) -> Option<Refusal> {
        let last = call.script.commands.iter().rposition(|command| command.is_git("commit"))?;
        let writes = call.script.commands[..last].iter().flat_map(|command| &command.writes);
        let written = Prediction::of_writes(writes, &self.view, &self.known.guards);
        let is_unchecked = |guard: &&Guard| {
            let is_its = |(path, file): (&PathBuf, &Predicted)| file.may_change() && guard.covers(path);
            guard.header.action == GuardAction::Block
                && written.files.iter().any(is_its)
                && guard.verification().is_some_and(|command| self.program_of(guard, command).may_run())
        };
        let guard = self.guards(&self.known).into_iter().find(is_unchecked)?;
        Some(Refusal { reason: words::commit_apart(self.root(), guard.rule()), info: None })
    }

    fn program_of(&self, guard: &Guard, command: &str) -> Program {
        let in_own_checkout = guard.source.checkout.as_ref().is_some_and(|root| guard.rule().starts_with(root));
        let view = if in_own_checkout { self.view_for(&guard.source) } else { self.view.fresh() };
        verification::program(&view.project(), guard.rule(), command)
    }

    pub fn runs_at_stop(&mut self, guards: &[&Guard]) -> Vec<VerifyRun> {
        self.runs(guards, |chat, change| chat.answers_for(&change.agent) && !change.is_past)
    }

    fn runs(&mut self, guards: &[&Guard], is_due: impl Fn(&Self, &Unverified) -> bool) -> Vec<VerifyRun> {
        let mut runs = Vec::new();
        for guard in guards {
            let Some((files, command)) = self.state.lasting.unverified.get(guard.rule()).zip(guard.verification())
            else {
                continue;
            };
            let own = || files.iter().filter(|(path, _)| guard.covers(path));
            if !own().any(|(_, change)| is_due(self, change)) {
                continue;
            }
            let program = self.program_of(guard, command);
            if program.may_run() {
                let existing = own().map(|(path, _)| path).filter(|path| self.view.locator.disk.inspect(path).is_ok());
                runs.extend(verification::runs(guard, command, existing));
                let files = self.state.lasting.unverified.get_mut(guard.rule()).into_iter().flatten();
                files.for_each(|(path, change)| change.is_in_run |= guard.covers(path));
            } else {
                self.tell_once(words::untrusted_notice(self.root(), guard.rule(), &program));
                self.state.lasting.unverified.remove(guard.rule());
                self.state.sent_back.remove(guard.rule());
            }
        }
        runs
    }

    /// Tells the user of the checks that passed, and gives the others.
    fn note_outcomes<'g, 'o>(&mut self, guards: &[&'g Guard], outcomes: &'o [VerifyOutcome]) -> Vec<FailedRun<'g, 'o>> {
        let mut failed = Vec::new();
        for runs in outcomes.chunk_by(|one, other| (&one.rule, &one.cwd) == (&other.rule, &other.cwd)) {
            let is_its = |guard: &&&Guard| guard.rule() == runs[0].rule && guard.source.base == runs[0].cwd;
            let Some(guard) = guards.iter().find(is_its) else { continue };
            if let Some(outcome) = runs.iter().find(|outcome| !outcome.has_passed()) {
                failed.push((*guard, outcome));
                continue;
            }
            self.report.notices.push(GuardNotice::new(Verified, [*guard], words::verify_notice(self.root(), &runs[0])));
            let unverified = &mut self.state.lasting.unverified;
            unverified
                .entry(guard.rule().to_owned())
                .or_default()
                .retain(|path, change| !(change.is_in_run && guard.covers(path)));
            unverified.retain(|_, files| !files.is_empty());
        }
        failed
    }

    /// At a stop. Gives the failures for which the agent is sent back.
    pub fn judge_checks<'g, 'o>(
        &mut self,
        guards: &[&'g Guard],
        outcomes: &'o [VerifyOutcome],
        may_continue: bool,
    ) -> Vec<FailedRun<'g, 'o>> {
        let mut failed = self.note_outcomes(guards, outcomes);
        failed.retain(|(guard, outcome)| {
            let is_due = may_continue && outcome.error.is_none() && guard.header.action != GuardAction::Warn;
            if is_due {
                self.paragraphs.push(words::verify_failure(self.root(), outcome, self.is_uncertain(guard)));
                self.report.bring_rules([*guard]);
            } else {
                let kind = if outcome.error.is_some() { Problem } else { Warned };
                self.report.notices.push(GuardNotice::new(kind, [*guard], words::verify_notice(self.root(), outcome)));
            }
            is_due
        });
        failed
    }

    /// Whether the user may have made any of the changes that the rule's check failed on.
    fn is_uncertain(&self, guard: &Guard) -> bool {
        self.state
            .lasting
            .unverified
            .get(guard.rule())
            .is_some_and(|files| files.values().any(|change| change.is_uncertain))
    }

    /// Before a commit or a push. Gives the refusal, or else adds what there is to ask.
    pub fn judge_commit(
        &mut self,
        call_id: &str,
        outcomes: &[VerifyOutcome],
        GateBeforeResult { reasons, passage, .. }: &mut GateBeforeResult,
    ) -> Option<Refusal> {
        let (known, root) = (self.known.clone(), self.root().to_owned());
        let mut blocking = Vec::new();
        for (guard, outcome) in self.note_outcomes(&self.guards(&known), outcomes) {
            let notice = words::verify_notice(&root, outcome);
            match guard.header.action {
                _ if self.is_allowed(guard.source.name(), call_id) => {
                    self.use_allowance(guard.source.name(), call_id);
                    passage.report.notices.push(GuardNotice::new(Allowed, [guard], words::answered(Allowed, &notice)));
                }
                GuardAction::Warn => self.report.notices.push(GuardNotice::new(Warned, [guard], notice)),
                _ if outcome.error.is_some() => reasons.failed_checks.push(FailedCheck::from(notice)),
                GuardAction::Ask => {
                    reasons.is_for_user_alone = true;
                    note_question(reasons, passage, &[guard], &notice);
                    reasons.add(notice);
                }
                GuardAction::Block => blocking.push((guard, outcome)),
            }
        }
        let failures =
            blocking.iter().map(|(guard, outcome)| words::verify_failure(&root, outcome, self.is_uncertain(guard)));
        let reason = words::commit_refusal(&failures.collect::<Vec<_>>());
        let causes: Vec<_> =
            blocking.iter().map(|(guard, outcome)| (*guard, words::verify_ending(&root, outcome))).collect();
        let notice = GuardNotice::new(
            Refused,
            blocking.iter().map(|(guard, _)| *guard),
            words::commit_refusal_notice(&root, &blocking),
        )
        .with_findings(words::check_findings(&root, &blocking));
        (!blocking.is_empty()).then(|| self.refuse(causes, reason, notice))
    }
}
