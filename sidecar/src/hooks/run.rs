//! `hooks/run`: plan, run and verdict in one request, for a caller that has no sandbox and does not ask the user itself.

use super::{
    execute::{self, HookOutcome},
    job::HookJob,
    paragraphs,
    plan::{self, HookRunParams},
    record::HookFinished,
    sources,
    verdict::{self, HookObjection, HookRunResult, HookVerdictParams},
};
use crate::{failure::Result, message, process::Cancel};
use std::{
    thread,
    time::{Instant, SystemTime, UNIX_EPOCH},
};

/// Background hooks run too, and are waited for. A project's hooks fail, since they run only in dsh's sandbox.
pub fn run(HookRunParams { occasion, session }: HookRunParams, cancel: &Cancel) -> Result<HookRunResult> {
    sources::personal()?;
    let plan = plan::of(&occasion, &session);
    let finished = thread::scope(|scope| {
        for job in plan.background {
            scope.spawn(move || run_job(job, cancel));
        }
        let run_queue = |queue: Vec<HookJob>| queue.into_iter().map(|job| run_job(job, cancel)).collect::<Vec<_>>();
        let queues: Vec<_> = plan.queues.into_iter().map(|queue| scope.spawn(move || run_queue(queue))).collect();
        queues.into_iter().flat_map(|queue| queue.join().expect("running a hook does not panic")).collect()
    });
    let findings = plan.findings;
    let mut result =
        verdict::verdict(HookVerdictParams { occasion, session, findings, finished, earlier_wakes: None })?;

    let causes: Vec<_> = result.verdict.findings.failed_guards.iter().map(|guard| guard.translation.clone()).collect();
    if result.verdict.objection.is_none() && !causes.is_empty() {
        result.verdict.objection = Some(HookObjection::ask(paragraphs(&causes)));
    }
    Ok(result)
}

pub(super) fn run_job(job: HookJob, cancel: &Cancel) -> HookFinished {
    let (started_at, clock) = (SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default(), Instant::now());
    let outcome = match job.sandbox_command {
        Some(_) => HookOutcome::failed(message!(
            "a project's hook runs only inside dsh's sandbox",
            "项目的钩子只能在 dsh 的沙箱内运行"
        )),
        None => execute::run(&job.process, cancel),
    };
    HookFinished {
        hook: job.hook,
        outcome,
        started_at: started_at.as_millis() as u64,
        duration_ms: clock.elapsed().as_millis() as u64,
    }
}
