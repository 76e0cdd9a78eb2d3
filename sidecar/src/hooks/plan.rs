//! Which hooks an event runs, and which of them cannot run.

use super::{
    event::HookEvent,
    file::HookFile,
    findings::{HookFindings, HookNoticeKind},
    hook::Hook,
    input,
    job::{HookJob, Owner},
    occasion::{HookOccasion, HookSession},
    sources::{self, Source},
    transcript::{self, HookLogMark},
};
use crate::{
    call::Call,
    failure::Result,
    files::paths,
    message,
    message::Message,
    project::{self, Kind, Location, Obstacle, Project, Trust},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct HookEventsParams {
    pub location: Location,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct HookEventsResult {
    /// Those that have hooks to run, or something to tell.
    pub events: Vec<HookEvent>,
    /// The answer holds until one of these files is made, changed or deleted.
    pub files: Vec<PathBuf>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct HookRunParams {
    pub occasion: HookOccasion,
    pub session: HookSession,
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookPlanResult {
    /// These run side by side.
    pub jobs: Vec<HookJob>,
    /// Nothing waits for these. Each gets a verdict of its own.
    pub background: Vec<HookJob>,
    /// By session: how far its transcript is written. While one is behind, `hooks/transcript` must go before the jobs.
    pub transcripts: BTreeMap<String, HookLogMark>,
    pub findings: HookFindings,
}

pub fn events(params: HookEventsParams) -> Result<HookEventsResult> {
    Ok(params.location.open(|project| {
        let sources = sources::in_use(project);
        let hooked = HookEvent::ALL.into_iter().filter(|&event| {
            let Some(sources) = &sources else { return false };
            let files = sources.iter().filter_map(|source| source.content.as_ref().ok());
            files.flat_map(|file| file.enabled()).any(|hook| may_run_at(hook, event))
                || has_something_to_tell(project, sources, event)
        });
        let mut files = project.candidate_paths(Kind::Hooks);
        files.push(project::choices::file_in(&paths::dsh_home()));
        HookEventsResult { events: hooked.collect(), files }
    }))
}

fn may_run_at(hook: &Hook, event: HookEvent) -> bool {
    let is_for_failed_commands = hook.event == Some(HookEvent::PostToolUseFailure);
    hook.event == Some(event) || (event == HookEvent::PostToolUse && is_for_failed_commands)
}

fn has_something_to_tell(project: &Project, sources: &[Source], event: HookEvent) -> bool {
    let mut findings = HookFindings::default();
    report_unreadable_parts(project, sources, event, &mut findings);
    let has_trusted_guard = event == HookEvent::PreToolUse && sources::trusted_guards(project).next().is_some();
    has_trusted_guard || !findings.notices.is_empty()
}

pub fn plan(HookRunParams { occasion, session }: HookRunParams) -> Result<HookPlanResult> {
    Ok(of(&occasion, &session, occasion.parse_call(&session).as_ref()))
}

/// `call` is that of a tool event. This also brings the transcripts up to date, since a hook may read them.
pub fn of(occasion: &HookOccasion, session: &HookSession, call: Option<&Call>) -> HookPlanResult {
    if session.is_subagent && !occasion.event().runs_in_subagents() {
        return HookPlanResult::default();
    }
    let own_location = Location { cwd: Some(session.project_dir.clone()), ..Location::default() };
    session.location.as_ref().unwrap_or(&own_location).open(|project| {
        let mut planner = Planner {
            project,
            occasion,
            session,
            call,
            plan: HookPlanResult::default(),
            copies: HashSet::new(),
            still_trusted: Vec::new(),
        };
        let Some(sources) = sources::in_use(project) else { return HookPlanResult::default() };
        report_unreadable_parts(project, &sources, occasion.event(), &mut planner.plan.findings);
        for source in &sources {
            if let Ok(file) = &source.content {
                (0..file.hooks.len()).for_each(|index| planner.consider(source, file, index));
            }
        }
        planner.finish()
    })
}

/// Hooks in a part that cannot be read belong to no event, so the user hears of them at a prompt. Where such a part of
/// the user's own files may hold a guard, calls ask. A project's guard counts only once it was trusted.
fn report_unreadable_parts(project: &Project, sources: &[Source], event: HookEvent, findings: &mut HookFindings) {
    let mut report = |text: Message, may_hide_guard: bool| {
        if event == HookEvent::PreToolUse && may_hide_guard {
            findings.check_failed(text.english().to_owned(), &text);
            findings.tell(HookNoticeKind::Problem, text);
        } else if event == HookEvent::UserPromptSubmit {
            findings.tell(HookNoticeKind::Problem, text);
        }
    };
    if let Some(failure) = &project.problem {
        report(
            message!("The hooks that you trusted could not be run. {failure}", "无法运行你信任的钩子。{failure}"),
            true,
        );
    }
    for source in sources {
        let is_own = source.owner == Owner::User;
        match &source.content {
            Err(failure) => report(
                message!("Your hooks could not be run. {failure}", "无法运行你的钩子。{failure}"),
                is_own && source.may_hide_guard,
            ),
            Ok(file) if file.all_disabled => {}
            Ok(file) => {
                for problem in &file.problems {
                    let text = message!("{path}: {problem}", "{path}：{problem}", path = file.path);
                    report(text, is_own && file.guard_problems.contains(problem));
                }
            }
        }
    }
}

struct Planner<'a> {
    project: &'a Project<'a>,
    occasion: &'a HookOccasion,
    session: &'a HookSession,
    call: Option<&'a Call<'a>>,
    plan: HookPlanResult,
    copies: HashSet<String>,
    /// The folder and the definition of each matching hook that needs trust and has it.
    still_trusted: Vec<(PathBuf, String)>,
}

impl Planner<'_> {
    /// The event's subject as the hook is told it, when the hook is for this event.
    fn subject_for(&self, hook: &Hook, root: &Path) -> Option<String> {
        if !may_run_at(hook, self.occasion.event()) {
            return None;
        }
        let subject = hook.matched_subject(self.occasion, self.session)?;
        Some(subject).filter(|subject| {
            hook.runs_at(self.occasion, subject) && hook.meets_condition(self.call, self.session, root)
        })
    }

    fn consider(&mut self, source: &Source, file: &HookFile, index: usize) {
        let hook = &file.hooks[index];
        let (Some(event), true) = (hook.event, hook.enabled && !file.all_disabled && !hook.is_for_other_agents())
        else {
            return;
        };
        let Some(subject) = self.subject_for(hook, source.owner.project_dir(self.session)) else { return };
        let item = source.item(self.project, file, index);
        let is_switched_off = !item.is_fixed && self.project.is_switched_off(&item.id);
        match &item.obstacle {
            _ if is_switched_off => return,
            Some(obstacle) => {
                return self.report_not_run(
                    source,
                    hook,
                    obstacle,
                    item.programs.first().map(|program| &program.trust),
                );
            }
            None => {}
        }
        self.still_trusted
            .extend(item.programs.into_iter().map(|program| (source.setup.origin.folder.clone(), program.definition)));

        let is_new = self.copies.insert(source.copy_key(self.project, hook));
        let has_rewritten =
            matches!(self.occasion, HookOccasion::PreToolUse { rewritten_by: Some(id), .. } if *id == hook.id);
        if !is_new || has_rewritten {
            return;
        }
        let input = input::of(event, self.occasion, self.session, &subject);
        let jobs = if hook.is_async { &mut self.plan.background } else { &mut self.plan.jobs };
        let mut job = HookJob::new(hook, event, &source.owner, self.session, &input);
        // In the sandbox, the shell's prelude sets the variables of the settings.
        if job.sandbox_command.is_none() {
            job.process.env = self.project.variables().into_iter().chain(job.process.env).collect();
        }
        jobs.push(job);
    }

    fn report_not_run(&mut self, source: &Source, hook: &Hook, obstacle: &Obstacle, trust: Option<&Trust>) {
        let path = source.setup.path.display();
        let place =
            if source.is_personal_file() { Message::default() } else { message!(" in {path}", "{path} 中的 ") };
        let text = message!(
            "The {event} hook `{label}`{place} was not run: {reason}",
            "{place}{event} 钩子 `{label}` 未运行：{reason}",
            event = hook.event.unwrap_or(self.occasion.event()),
            label = hook.label(),
            reason = obstacle.reason()
        );
        match trust {
            _ if !hook.is_guard() => {}
            Some(Trust::Lost { digest }) => self.plan.findings.check_failed(digest.clone(), &text),
            _ if source.owner == Owner::User => self.plan.findings.check_failed(text.english().to_owned(), &text),
            _ => {}
        }
        self.plan.findings.tell(HookNoticeKind::Problem, text);
    }

    fn finish(mut self) -> HookPlanResult {
        if self.occasion.event() == HookEvent::PreToolUse {
            self.report_vanished_guards();
        }
        for log in &self.session.logs {
            match transcript::append(log) {
                Ok(mark) => drop(self.plan.transcripts.insert(log.session_id.clone(), mark)),
                Err(failure) => self.plan.findings.tell(
                    HookNoticeKind::Problem,
                    message!(
                        "The transcript that hooks read is not up to date: {failure}",
                        "钩子读取的对话记录不是最新的：{failure}"
                    ),
                ),
            }
        }
        self.plan
    }

    /// Deleting a trusted guard, or narrowing its matcher, must not let calls pass unasked.
    fn report_vanished_guards(&mut self) {
        for (grant, guard) in sources::trusted_guards(self.project) {
            let is_running =
                self.still_trusted.iter().any(|(folder, text)| *folder == grant.folder && *text == grant.definition);
            let is_reported = self.plan.findings.failed_checks.iter().any(|failed| failed.key == grant.digest);
            let is_project = self.project.root().is_some_and(|root| grant.folder.starts_with(root));
            let root = if is_project { &grant.folder } else { &self.session.project_dir };
            if is_running || is_reported || self.subject_for(&guard, root).is_none() {
                continue;
            }
            let text = message!(
                "The PreToolUse hook `{label}` of {folder} was changed, switched off or deleted after you trusted it; review that with /project",
                "{folder} 的 PreToolUse 钩子 `{label}` 在你信任之后被修改、关闭或删除了；请用 /project 查看",
                label = guard.label(),
                folder = grant.folder.display()
            );
            self.plan.findings.check_failed(grant.digest.clone(), &text);
            self.plan.findings.tell(HookNoticeKind::Problem, text);
        }
    }
}
