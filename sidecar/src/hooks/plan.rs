//! Which hooks an event runs, and which of them cannot run.

use super::{
    event::HookEvent,
    file::HookFile,
    findings::{HookFindings, HookNoticeKind},
    handler::Handler,
    headers::HookRoles,
    hook::Hook,
    input,
    job::{HookJob, Owner},
    occasion::{HookOccasion, HookSession},
    sources::{self, InUse, Source},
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
    #[serde(flatten)]
    pub roles: HookRoles,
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
        let in_use = sources::in_use(project, &params.roles);
        let hooked = HookEvent::ALL.into_iter().filter(|&event| {
            let Some(in_use) = &in_use else { return false };
            let has_hook = |source: &Source| {
                let mut hooks = source.content.iter().flat_map(|file| &file.hooks);
                hooks.any(|hook| may_run_at(hook, event) && source.is_on(hook))
            };
            in_use.sources.iter().any(has_hook)
                || has_something_to_tell(project, &in_use.sources, event)
                || (event == HookEvent::PreToolUse && !in_use.trusted_guards(project, &params.roles).is_empty())
        });
        let mut files = project.candidate_paths(Kind::Hooks);
        files.push(project::choices::file_in(&paths::dsh_home()));
        files.extend(in_use.iter().flat_map(|in_use| in_use.role_files.clone()));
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
    !findings.notices.is_empty()
}

pub fn plan(HookRunParams { occasion, session }: HookRunParams) -> Result<HookPlanResult> {
    Ok(of(&occasion, &session, occasion.parse_call(&session).as_ref()))
}

/// `call` is that of a tool event. This also brings the transcripts up to date, since a hook may read them.
pub fn of(occasion: &HookOccasion, session: &HookSession, call: Option<&Call>) -> HookPlanResult {
    // The subagent that judges for a hook is none of the user's, but its calls are checked like any others.
    if (session.is_subagent && !occasion.event().runs_in_subagents()) || (session.is_judge && call.is_none()) {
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
        let Some(in_use) = sources::in_use(project, &session.roles) else { return HookPlanResult::default() };
        report_unreadable_parts(project, &in_use.sources, occasion.event(), &mut planner.plan.findings);
        for source in &in_use.sources {
            if let Ok(file) = &source.content {
                (0..file.hooks.len()).for_each(|index| planner.consider(source, file, index));
            }
        }
        planner.finish(&in_use)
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
    for source in sources.iter().filter(|source| source.disabled_by.is_none()) {
        let is_own = source.owner == Owner::User;
        match &source.content {
            Err(failure) => report(
                message!("Your hooks could not be run. {failure}", "无法运行你的钩子。{failure}"),
                is_own && source.may_hide_guard,
            ),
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
        // A judge's call that started another judge would never end.
        let starts_judge = matches!(hook.parsed.handler, Some(Handler::Model { has_tools: true, .. }));
        if !may_run_at(hook, self.occasion.event()) || (starts_judge && self.session.is_judge) {
            return None;
        }
        let subject = hook.matched_subject(self.occasion, self.session)?;
        Some(subject).filter(|subject| {
            hook.runs_at(self.occasion, subject) && hook.meets_condition(self.call, self.session, root)
        })
    }

    fn consider(&mut self, source: &Source, file: &HookFile, index: usize) {
        let hook = &file.hooks[index];
        let (Some(event), true) = (hook.event, source.is_on(hook)) else { return };
        let Some(subject) = self.subject_for(hook, source.owner.project_dir(self.session)) else { return };
        let item = source.item(self.project, file, index);
        let is_switched_off = !item.is_fixed && self.project.is_switched_off(&item.id);
        let copy_key = source.copy_key(self.project, hook);
        match &item.obstacle {
            _ if is_switched_off => return,
            // Nobody is asked to trust a copy.
            Some(Obstacle::Untrusted) if self.copies.contains(&copy_key) => return,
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
        let program = item.programs.first();
        self.still_trusted
            .extend(program.map(|program| (source.setup.origin.folder.clone(), program.definition.clone())));

        let is_new = self.copies.insert(copy_key);
        let has_rewritten =
            matches!(self.occasion, HookOccasion::PreToolUse { rewritten_by: Some(id), .. } if *id == hook.id);
        if !is_new || has_rewritten {
            return;
        }
        let mut input = input::of(event, self.occasion, self.session, &subject);
        hook.parsed.format.adapt_input(&mut input, event, self.occasion, &self.session.cwd);
        let jobs = if hook.is_async { &mut self.plan.background } else { &mut self.plan.jobs };
        jobs.push(HookJob::new(hook, event, &source.owner, program, self.session, &input, || self.project.variables()));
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

    fn finish(mut self, in_use: &InUse) -> HookPlanResult {
        if self.occasion.event() == HookEvent::PreToolUse {
            self.report_vanished_guards(in_use);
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
    fn report_vanished_guards(&mut self, in_use: &InUse) {
        for (grant, guard) in in_use.trusted_guards(self.project, &self.session.roles) {
            let is_running =
                self.still_trusted.iter().any(|(folder, text)| *folder == grant.folder && grant.has_definition(text));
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
