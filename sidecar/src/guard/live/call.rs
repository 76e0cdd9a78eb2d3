//! Judges a tool call before it runs.

use super::{
    GuardContext, GuardReport, Opaque, PinnedGuards, State, Ticket, pinned,
    predict::{Content, Predicted, Prediction},
    words,
};
use crate::{
    call::{Action, Call},
    failure::Result,
    files::{disk::Disk, locate::Locator, paths::UserFolders},
    guard::{Change, Guard, GuardAction, Guards, Offence, Version, Violation, scan::is_rule_place, tally::Author},
    message::Message,
    permission::{Coverage, lists::Permission},
    rules::{guard_keys::Subject, sources::DiskView},
    shell::Script,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
};

#[derive(Deserialize, JsonSchema)]
pub struct GuardCallParams {
    pub context: GuardContext,
    pub tool: String,
    #[serde(default)]
    pub arguments: Value,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GuardCallResult {
    /// Present when the call reaches a folder with guards of its own.
    pub guards: Option<String>,
    /// Why the call may not run. The report goes with it.
    pub refusal: Option<String>,
    /// Guards that might have refused it, and could not be evaluated. The user is asked about each.
    pub failed_guards: Vec<FailedGuard>,
    /// What to ask the user before it runs.
    pub question: Option<String>,
    /// Of `question`, for the user.
    #[serde(default, skip_serializing_if = "Message::is_needless_translation")]
    pub translation: Message,
    /// To be told at once after a refusal, and otherwise when the call runs.
    pub report: GuardReport,
    /// For `guard/scan` and `guard/changed`. Null when the call can change no file.
    pub ticket: Option<Opaque<Ticket>>,
    /// The one file that it can change.
    pub file: Option<PathBuf>,
    /// It is a search, whose result must go through `guard/search`.
    pub hides_results: bool,
    #[serde(skip)]
    pub violations: Vec<Violation>,
}

#[derive(Serialize, JsonSchema)]
pub struct FailedGuard {
    pub key: String,
    pub cause: String,
    /// Of `cause`, for the user.
    #[serde(default, skip_serializing_if = "Message::is_needless_translation")]
    pub translation: Message,
}

impl From<Message> for FailedGuard {
    fn from(cause: Message) -> Self {
        Self { key: cause.english().to_owned(), cause: cause.english().to_owned(), translation: cause }
    }
}

pub fn call(user: &UserFolders, disk: &dyn Disk, params: GuardCallParams) -> Result<GuardCallResult> {
    let context = &params.context;
    let locator = Locator::new(disk);
    let view = context.view(&locator, user);
    let folder = context.session.current_folder.as_deref().or(view.start.as_deref());
    let call = Call::new(&params.tool, &params.arguments, folder, view.home(), &locator);
    let (action, script) = (call.action, &call.script);
    let is_search = matches!(action, Action::Search { .. });
    let write = if let Action::Write { change, .. } = action { call.file.clone().zip(Some(change)) } else { None };

    let mut result = GuardCallResult::default();
    let mut pinned = PinnedGuards::read(&context.guards)?;
    let in_script = script
        .commands
        .iter()
        .flat_map(|command| command.writes.iter().map(|write| &write.path).chain(&command.folder));
    let reached: BTreeSet<&Path> = in_script.chain(write.iter().map(|(path, _)| path)).map(PathBuf::as_path).collect();
    result.guards = with_nested_guards(&view, context, &pinned, &reached);
    if let Some(json) = &result.guards {
        pinned = PinnedGuards::read(json)?;
    }
    let guards = context.state.0.guards_of(context.agent(), &pinned.guards);

    let is_wanted = |path: &Path| {
        pinned.guards.watch(path)
            || pinned.guards.watch(&in_project(&view, path))
            || guards.iter().any(|guard| guard.source.is_at(path))
    };
    let mut prediction = Prediction::new(&view, &is_wanted);
    prediction.run(script);
    if let Some((path, change)) = &write {
        prediction.write(path, *change);
    }
    let read_file = call.file.clone().filter(|_| matches!(action, Action::Read { .. }));
    let mut reads = Vec::new();
    if guards.iter().any(|guard| guard.permission.as_ref().is_some_and(Permission::is_about_reads)) {
        let named = script.commands.iter().flat_map(|command| &command.reads).flat_map(|path| prediction.expand(path));
        reads.extend(named.chain(read_file).flat_map(|path| [locator.resolve(&path), path]));
        reads.dedup();
    }
    let files = prediction.files;

    let mut violations = broken_by_files(&view, &pinned.guards, &guards, &context.state.0, &files);
    for command in &script.commands {
        violations.extend(guards.iter().filter_map(|guard| guard.check_command(command)));
    }
    violations.extend(reads.iter().flat_map(|path| guards.iter().filter_map(|guard| guard.check_read(path))));
    let root = pinned.root();
    let mut causes = failure_causes(root, &guards, script, &files);
    for (guard, permission) in guards.iter().filter_map(|guard| Some((guard, guard.permission.as_ref()?))) {
        // The files of the other tools have been judged above, from the folder that the session is in now.
        if !is_search && (permission.is_about_edits() || permission.is_about_reads()) {
            continue;
        }
        match (permission.rule.covers(&call, &permission.folders()), &permission.doubt) {
            (Coverage::No, _) => {}
            (_, Some(doubt)) => causes.push(words::broken_guard(root, guard.rule(), doubt)),
            (Coverage::Unknown, None) => causes.push(words::call_too_complex()),
            (Coverage::Yes, None) => {
                violations.push(guard.violation(Offence::Call { entry: permission.entry.clone() }))
            }
        }
    }
    let with_action =
        |action| violations.iter().filter(|violation| violation.action == action).cloned().collect::<Vec<_>>();
    result.violations.clone_from(&violations);
    let blocked = with_action(GuardAction::Block);
    if !blocked.is_empty() {
        let refusal = words::refusal(root, &blocked);
        let notices = vec![words::refusal_notice(root, &params.tool, &blocked)];
        result.report = GuardReport {
            message: words::message(std::slice::from_ref(&refusal)),
            rules: words::rules_of(&blocked),
            notices,
        };
        result.refusal = Some(refusal);
        return Ok(result);
    }

    let (asked, warned) = (with_action(GuardAction::Ask), with_action(GuardAction::Warn));
    let lifted = lifted_rules(&guards, &files);
    if let Some(question) = words::question(root, &asked, &lifted) {
        result.question = Some(question.english().to_owned());
        result.translation = question;
    }
    causes.dedup();
    result.failed_guards = causes.into_iter().map(FailedGuard::from).collect();
    result.hides_results = is_search
        && asked.is_empty()
        && guards.iter().any(|guard| guard.permission.as_ref().is_some_and(Permission::is_about_reads));
    result.report.rules = words::rules_of(&violations);
    if !warned.is_empty() {
        result.report.message = words::message(&[words::warning(root, &warned)]);
        result.report.notices.push(words::warning_notice(root, &warned));
    }

    let approved =
        violations.iter().filter_map(|violation| Some((violation.rule.clone(), violation.offence.path()?.to_owned())));
    let mut ticket = Ticket {
        agent: context.agent().to_owned(),
        root: root.to_owned(),
        files: files.into_keys().collect(),
        is_open_ended: action == Action::Unknown,
        is_file_tool: write.is_some(),
        approved: approved.collect::<BTreeSet<_>>().into_iter().collect(),
        released_rules: lifted,
        git_revisions: None,
    };
    if matches!(action, Action::Shell { .. }) {
        ticket.note_script(script);
    }
    result.file = ticket.files.first().filter(|_| ticket.is_file_tool).cloned();
    result.ticket = (ticket.is_file_tool || action.may_change_any_file()).then_some(Opaque(ticket));
    Ok(result)
}

/// The pinned guards with those of the nested rule folders on the way to `reached`, if that adds any.
fn with_nested_guards(
    view: &DiskView,
    context: &GuardContext,
    pinned: &PinnedGuards,
    reached: &BTreeSet<&Path>,
) -> Option<String> {
    let folders: BTreeSet<&Path> = reached.iter().flat_map(|path| view.chain_to(path)).collect();
    let is_new_holder = |folder: &&Path| {
        let is_known = view.start.as_ref().is_some_and(|start| start.starts_with(folder))
            || pinned.pins.sources.iter().any(|source| source.is_nested && source.base == *folder);
        let listing = || view.list(&view.locator.folder(folder).ok()?).ok();
        !is_known
            && listing().is_some_and(|listing| {
                listing.names().any(|name| name.starts_with('.') && is_rule_place(name.as_ref()))
            })
    };
    let holders: Vec<&Path> = folders.into_iter().filter(is_new_holder).collect();
    if holders.is_empty() {
        return None;
    }
    let mut found = pinned::load(view, &context.session, holders.into_iter());
    found.retain(|source| !pinned.pins.sources.iter().any(|known| known.rule == source.rule));
    if found.is_empty() {
        return None;
    }
    let mut pins = pinned.pins.clone();
    pins.sources.append(&mut found);
    pins.sources.sort();
    Some(pins.to_json())
}

fn in_project(view: &DiskView, path: &Path) -> PathBuf {
    view.in_project(path, path.parent().and_then(|folder| view.worktree_of(folder)).as_deref())
}

/// The violations that the call would add. One that exists already does not count, so a call may fix it or leave it.
fn broken_by_files(
    view: &DiskView,
    all: &Guards,
    guards: &[&Guard],
    state: &State,
    files: &BTreeMap<PathBuf, Predicted>,
) -> Vec<Violation> {
    let mut tallies = state.tallies.clone();
    for (real, file) in files.iter().filter(|(_, file)| file.before != file.after || file.after == Content::Unknown) {
        // A guard may know the file by its real path, through a link, or as its twin outside a worktree.
        let mut names = vec![real.clone(), file.spelled.clone(), in_project(view, real)];
        names.dedup();
        let mut waiting = guards.to_vec();
        for path in names {
            let covering: Vec<&Guard> = waiting.extract_if(.., |guard| guard.covers(&path)).collect();
            if covering.is_empty() {
                continue;
            }
            let version = |content: &Content, mark: &str| match content {
                Content::Absent => None,
                Content::Text(text) => Some(all.version(&path, text.as_bytes())),
                Content::Unknown => Some(Version::unread(mark.to_owned())),
            };
            let (before, after) = (version(&file.before, "before"), version(&file.after, "after"));
            tallies.record(covering.into_iter(), &Change { path, before, after }, &Author::anyone());
        }
    }
    let mut already_open: HashMap<String, usize> = HashMap::new();
    for open in state.tallies.open() {
        *already_open.entry(open.violation.identity()).or_default() += 1;
    }
    let is_new = |violation: &Violation| match already_open.get_mut(&violation.identity()) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    };
    tallies.open().into_iter().map(|open| open.violation).filter(is_new).collect()
}

/// The rule files whose guards the call would remove or weaken, or might.
fn lifted_rules(guards: &[&Guard], files: &BTreeMap<PathBuf, Predicted>) -> Vec<PathBuf> {
    let upholds = |guard: &Guard, content: &Content| matches!(content, Content::Text(text) if guard.is_upheld_by(&text.replace("\r\n", "\n")));
    let is_lifted = |guard: &&&Guard| {
        let mut own = files.iter().filter(|(real, file)| guard.source.is_at(real) || guard.source.is_at(&file.spelled));
        own.any(|(_, file)| file.before != Content::Absent && !upholds(guard, &file.after))
    };
    let mut rules: Vec<PathBuf> = guards.iter().filter(is_lifted).map(|guard| guard.rule().to_owned()).collect();
    rules.dedup();
    rules
}

/// Why guards that might have refused the call cannot be evaluated.
fn failure_causes(
    root: &Path,
    guards: &[&Guard],
    script: &Script,
    files: &BTreeMap<PathBuf, Predicted>,
) -> Vec<Message> {
    let mut failed = Vec::new();
    let runs_commands = script.is_cut_short || !script.commands.is_empty();
    for guard in guards.iter().filter(|guard| guard.action() != GuardAction::Warn) {
        let writes_its_files = || files.keys().any(|path| guard.covers(path) && !guard.source.is_at(path));
        for broken in &guard.keys.broken {
            let might_refuse = match broken.subject {
                Some(Subject::Files) => writes_its_files(),
                Some(Subject::Commands) => runs_commands,
                None => runs_commands || writes_its_files(),
            };
            failed.extend(might_refuse.then(|| words::broken_guard(root, guard.rule(), &broken.error)));
        }
        if script.is_cut_short && !guard.keys.forbid_commands.is_empty() {
            failed.push(words::call_too_complex());
        }
    }
    failed
}
