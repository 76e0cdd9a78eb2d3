//! Decides whether a turn may end: not while the agent's own changes break a guard, or fail a rule's `verify`.

use super::{GuardContext, GuardReport, Opaque, PinnedGuards, State, words};
use crate::{
    MAX_CONTINUATIONS,
    failure::Result,
    files::{disk::Disk, locate::Locator, paths::UserFolders},
    guard::{
        GuardAction,
        tally::{Open, Tallies},
        verify::{self, VerifyOutcome, VerifyRun},
    },
    rules::sources::DiskView,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GuardStopParams {
    pub context: GuardContext,
    /// How often guards and Stop hooks have continued this turn.
    #[serde(default)]
    pub continuations: u32,
    /// The chat's other agents that are still at work. The main agent answers for the rest.
    #[serde(default)]
    pub working_agents: Vec<String>,
    /// Missing in the first request of a stop. In the second, what came of the first answer's `runs`.
    pub outcomes: Option<Vec<VerifyOutcome>>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct GuardStopResult {
    pub state: Opaque<State>,
    /// If there are any, run them in dsh's sandbox and ask again.
    pub runs: Vec<VerifyRun>,
    /// A message makes the turn go on.
    pub report: GuardReport,
}

pub fn stop(user: &UserFolders, disk: &dyn Disk, params: GuardStopParams) -> Result<GuardStopResult> {
    let context = &params.context;
    let pinned = PinnedGuards::read(&context.guards)?;
    let (root, agent) = (pinned.root(), context.agent());
    let (mut state, mut report) = (context.state.0.clone(), GuardReport::default());
    let may_continue = params.continuations < MAX_CONTINUATIONS;
    let answers_for = |author: &str| {
        author == agent || (!context.session.subagent && !params.working_agents.iter().any(|working| working == author))
    };

    let open = state.tallies.open().into_iter().filter(|open| answers_for(&open.agent));
    let (warned, blocked): (Vec<Open>, Vec<Open>) = open.partition(|open| open.violation.action == GuardAction::Warn);
    if !warned.is_empty() {
        report
            .notices
            .push(words::warning_notice(root, &warned.into_iter().map(|open| open.violation).collect::<Vec<_>>()));
        state.tallies.settle(|_, action, author| action == GuardAction::Warn && answers_for(author));
    }
    if may_continue && !blocked.is_empty() {
        report.rules = words::rules_of(blocked.iter().map(|open| &open.violation));
        report.message = words::message(&[words::broken(root, &blocked)]);
        return Ok(GuardStopResult { state: Opaque(state), runs: Vec::new(), report });
    }

    if params.outcomes.is_none() {
        let locator = Locator::new(disk);
        let runs = runs_due(&context.view(&locator, user), &pinned, agent, &mut state, &mut report);
        if !runs.is_empty() {
            return Ok(GuardStopResult { state: Opaque(state), runs, report });
        }
    }
    let mut failures = Vec::new();
    for outcome in params.outcomes.iter().flatten().filter(|outcome| !outcome.has_passed()) {
        let Some(guard) = pinned.guards.list.iter().find(|guard| guard.rule() == outcome.rule) else { continue };
        if may_continue && outcome.error.is_none() && guard.action() != GuardAction::Warn {
            failures.push(words::verify_failure(root, outcome));
            report.rules.push(outcome.rule.clone());
        } else {
            report.notices.push(words::verify_notice(root, outcome));
        }
    }
    state.agent(agent).unverified.retain(|rule, _| report.rules.contains(rule));
    report.message = words::message(&failures);

    if report.message.is_none() {
        if !blocked.is_empty() {
            report.notices.push(words::unmended_notice(root, &blocked));
        }
        state.tallies.settle(|_, _, author| answers_for(author));
        if context.session.subagent {
            state.agents.remove(agent);
        } else if params.working_agents.is_empty() {
            // The next turn is judged against the files as they are then.
            (state.tallies, state.may_have_background_work) = (Tallies::default(), false);
            state.agents.retain(|id, _| id == agent);
        }
    }
    Ok(GuardStopResult { state: Opaque(state), runs: Vec::new(), report })
}

fn runs_due(
    view: &DiskView,
    pinned: &PinnedGuards,
    agent: &str,
    state: &mut State,
    report: &mut GuardReport,
) -> Vec<VerifyRun> {
    let unverified = state.agent(agent).unverified.clone();
    if unverified.is_empty() {
        return Vec::new();
    }
    let project = view.project();
    let mut runs = Vec::new();
    for guard in state.guards_of(agent, &pinned.guards) {
        let Some((files, command)) = unverified.get(guard.rule()).zip(guard.keys.verify.as_ref()) else { continue };
        let program = verify::program(&project, guard.rule(), &command.value);
        if program.may_run() {
            let existing = files.iter().filter(|file| view.locator.disk.inspect(file).is_ok());
            runs.extend(verify::runs(guard, &command.value, existing));
        } else if state.is_news(&program.digest) {
            report.notices.push(words::untrusted_notice(pinned.root(), guard.rule(), &program));
        }
    }
    runs
}
