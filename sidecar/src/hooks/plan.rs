//! Which hooks an event runs, in which order, and which of them cannot run.

use super::{
    event::{HookDialect, HookEvent},
    file::HookFile,
    findings::{HookFindings, HookNoticeKind},
    hook::Hook,
    input,
    job::{HookJob, Owner},
    occasion::{HookOccasion, HookSession},
    sources::{self, Source},
};
use crate::{
    call::{Action, claude},
    failure::Result,
    files::paths,
    message,
    message::Message,
    project::{self, Kind, Location, Obstacle, Project, Trust},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

/// Beyond its timeout, for starting a hook and ending it.
const MARGIN_SECONDS: f64 = 2.0;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct HookEventsParams {
    /// Without it, a malformed hooks.json is an error.
    pub location: Option<Location>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct HookEventsResult {
    pub events: Vec<HookedEvent>,
    /// The answer holds until one of these files is made, changed or deleted.
    pub files: Vec<PathBuf>,
}

/// An event that has hooks to run, or something to tell.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookedEvent {
    pub event: HookEvent,
    /// The longest that its `hooks/run` can take.
    pub deadline_ms: u64,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct HookRunParams {
    pub occasion: HookOccasion,
    pub session: HookSession,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookPlanResult {
    /// The queues run side by side, and the jobs of each one after another.
    pub queues: Vec<Vec<HookJob>>,
    /// Nothing waits for these. Each gets a verdict of its own.
    pub background: Vec<HookJob>,
    /// `hooks/transcript` must be up to date before a job starts.
    pub needs_transcript: bool,
    pub findings: HookFindings,
}

pub fn events(params: HookEventsParams) -> Result<HookEventsResult> {
    if params.location.is_none() {
        sources::personal()?;
    }
    Ok(params.location.unwrap_or_default().open(|project| {
        let sources = sources::in_use(project);
        let hooked = HookEvent::ALL.into_iter().filter_map(|event| {
            let sources = sources.as_ref()?;
            let files = sources.iter().filter_map(|source| source.content.as_ref().ok());
            let hooks = files.flat_map(|file| file.enabled()).filter(|hook| may_run_at(hook, event));
            let mut seconds: f64 = hooks.map(|hook| hook.seconds() + MARGIN_SECONDS).sum();
            if seconds == 0.0 && has_something_to_tell(project, sources, event) {
                seconds = MARGIN_SECONDS;
            }
            Some(HookedEvent { event, deadline_ms: (seconds * 1000.0) as u64 }).filter(|_| seconds > 0.0)
        });
        let mut files = project.candidate_paths(Kind::Hooks);
        files.push(project::choices::file_in(&paths::dsh_home()));
        HookEventsResult { events: hooked.collect(), files }
    }))
}

fn may_run_at(hook: &Hook, event: HookEvent) -> bool {
    let is_for_failed_commands =
        hook.event == Some(HookEvent::PostToolUseFailure) && hook.parsed.dialect == HookDialect::Claude;
    hook.event == Some(event) || (event == HookEvent::PostToolUse && is_for_failed_commands)
}

fn has_something_to_tell(project: &Project, sources: &[Source], event: HookEvent) -> bool {
    let mut findings = HookFindings::default();
    report_unreadable_parts(project, sources, event, &mut findings);
    let has_trusted_guard = event == HookEvent::PreToolUse && sources::trusted_guards(project).next().is_some();
    has_trusted_guard || !findings.notices.is_empty()
}

pub fn plan(HookRunParams { occasion, session }: HookRunParams) -> Result<HookPlanResult> {
    Ok(of(&occasion, &session))
}

pub(super) fn of(occasion: &HookOccasion, session: &HookSession) -> HookPlanResult {
    if session.is_subagent && !occasion.event().runs_in_subagents() {
        return HookPlanResult::default();
    }
    let own_location = Location { cwd: Some(session.project_dir.clone()), ..Location::default() };
    session.location.as_ref().unwrap_or(&own_location).open(|project| {
        let mut planner = Planner {
            project,
            occasion,
            session,
            plan: HookPlanResult::default(),
            in_order: Vec::new(),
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
            findings.guard_failed(text.english().to_owned(), &text);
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
    plan: HookPlanResult,
    /// The jobs in dsh's dialect.
    in_order: Vec<HookJob>,
    copies: HashSet<String>,
    /// The folder and the definition of each matching hook that needs trust and has it.
    still_trusted: Vec<(PathBuf, String)>,
}

impl Planner<'_> {
    /// The event's subject as the hook's matcher spells it, when the hook is for this event.
    fn subject_for(&self, hook: &Hook, root: &Path) -> Option<String> {
        if hook.event != Some(self.occasion.event_in(hook.parsed.dialect)) {
            return None;
        }
        let subject = hook.matched_subject(self.occasion, self.session)?;
        Some(subject).filter(|_| hook.meets_condition(self.occasion, self.session, root))
    }

    fn consider(&mut self, source: &Source, file: &HookFile, index: usize) {
        let hook = &file.hooks[index];
        let (Some(event), true) = (hook.event, hook.enabled && !file.all_disabled) else { return };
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
        let input = input::of(self.occasion, self.session, hook.parsed.dialect, &subject);
        let mut job = HookJob::new(hook, event, &source.owner, self.session, &input);
        job.hook.dialect_warning = file.dialect_warning.clone().filter(|_| self.differs_from_claude(hook, &subject));
        self.plan.needs_transcript |= hook.parsed.dialect == HookDialect::Claude;
        match hook.parsed.dialect {
            _ if hook.is_async => self.plan.background.push(job),
            HookDialect::Claude => self.plan.queues.push(vec![job]),
            HookDialect::Dsh => self.in_order.push(job),
        }
    }

    /// Whether a guard is about to get a tool's name, or a path, that Claude Code would have spelled otherwise.
    fn differs_from_claude(&self, hook: &Hook, tool_name: &str) -> bool {
        let Some(call) = self.occasion.call().filter(|_| hook.may_miss_calls()) else { return false };
        let has_relative_path =
            Action::of(&call.name, &call.input).file().is_some_and(|path| Path::new(path).is_relative());
        has_relative_path || (!hook.names_its_tools() && tool_name != claude::name_of(&call.name, &call.input))
    }

    fn report_not_run(&mut self, source: &Source, hook: &Hook, obstacle: &Obstacle, trust: Option<&Trust>) {
        let path = source.setup.path.display();
        let place =
            if source.is_personal_file() { Message::default() } else { message!(" in {path}", "{path} 中的 ") };
        let text = message!(
            "The {event} hook `{label}`{place} was not run: {reason}",
            "{place}{event} 钩子 `{label}` 未运行：{reason}",
            event = self.occasion.event_in(hook.parsed.dialect),
            label = hook.label(),
            reason = obstacle.reason()
        );
        match trust {
            _ if !hook.is_guard() => {}
            Some(Trust::Lost { digest }) => self.plan.findings.guard_failed(digest.clone(), &text),
            _ if source.owner == Owner::User => self.plan.findings.guard_failed(text.english().to_owned(), &text),
            _ => {}
        }
        self.plan.findings.tell(HookNoticeKind::Problem, text);
    }

    fn finish(mut self) -> HookPlanResult {
        if self.occasion.event() == HookEvent::PreToolUse {
            self.report_vanished_guards();
        }
        if !self.in_order.is_empty() {
            self.plan.queues.insert(0, self.in_order);
        }
        self.plan
    }

    /// Deleting a trusted guard, or narrowing its matcher, must not let calls pass unasked.
    fn report_vanished_guards(&mut self) {
        for (grant, guard) in sources::trusted_guards(self.project) {
            let is_running =
                self.still_trusted.iter().any(|(folder, text)| *folder == grant.folder && *text == grant.definition);
            let is_reported = self.plan.findings.failed_guards.iter().any(|failed| failed.key == grant.digest);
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
            self.plan.findings.guard_failed(grant.digest.clone(), &text);
            self.plan.findings.tell(HookNoticeKind::Problem, text);
        }
    }
}
