//! For the settings page: the guards that a new chat would have, and what they make of a sample.

use super::{
    GuardContext, PinnedGuards,
    call::{GuardCallParams, call},
    pinned::{self, Pins},
};
use crate::{
    call::tools,
    failure::Result,
    files::{
        disk::{Disk, LiveDisk},
        locate::Locator,
        paths::{self, UserFolders},
    },
    git::{ignore::IgnoreRules, walk::Walk},
    guard::{Guard, GuardAction, Offence, scan::is_rule_place, verify, violation::shown},
    message::Message,
    project::Project,
    rules::{SessionFacts, config::InjectConfig, sources::DiskView},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(Deserialize, JsonSchema)]
pub struct GuardListParams {
    pub config: InjectConfig,
    pub session: SessionFacts,
}

#[derive(Serialize, JsonSchema)]
pub struct GuardListResult {
    pub rules: Vec<ListedGuard>,
}

/// One rule's guard, or one list of a settings file.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListedGuard {
    /// From the project's root.
    pub rule: String,
    pub action: GuardAction,
    /// Empty for all files.
    pub globs: Vec<String>,
    pub forbid: Vec<String>,
    pub forbid_commands: Vec<String>,
    pub read_only: bool,
    pub verify: Option<String>,
    /// `verify` is not run until the user trusts it.
    pub needs_trust: bool,
    pub permissions: Vec<String>,
    /// What cannot be evaluated.
    pub problems: Vec<Message>,
}

#[derive(Deserialize, JsonSchema)]
pub struct GuardTryParams {
    pub config: InjectConfig,
    pub session: SessionFacts,
    /// Tried as new lines of a file, and as a shell command.
    pub text: String,
    /// The file. Without one, every rule's patterns are tried.
    #[serde(default)]
    pub path: String,
}

#[derive(Serialize, JsonSchema)]
pub struct GuardTryResult {
    pub matches: Vec<GuardMatch>,
}

#[derive(Serialize, JsonSchema)]
pub struct GuardMatch {
    pub action: GuardAction,
    pub text: Message,
}

/// With those of every nested rule folder.
fn all_guards(view: &DiskView, session: &SessionFacts) -> String {
    let project = view.boundary.project.as_ref().and_then(|root| view.locator.folder(root).ok());
    let walked = project.and_then(|root| Walk::new(view.locator).run_to_limit(&root, IgnoreRules::default()).ok());
    let folders = walked.map(|(tree, _)| tree.folders).unwrap_or_default();
    let holders = folders.iter().filter(|folder| folder.listing.names().any(|name| is_rule_place(name.as_ref())));
    let sources = pinned::load(view, session, holders.map(|folder| folder.located.real.as_path()));
    Pins::new(view, sources).to_json()
}

pub fn list(params: GuardListParams) -> Result<GuardListResult> {
    let (user, disk) = (&UserFolders::of_this_user(), &LiveDisk::default());
    params.config.validate()?;
    let locator = Locator::new(disk);
    let view = DiskView::new(&locator, user, &params.config, params.session.cwd.as_deref());
    let pinned = PinnedGuards::read(&all_guards(&view, &params.session))?;
    let project = view.project();

    let mut guards: Vec<&Guard> = pinned.guards.list.iter().collect();
    guards.sort_by_key(|guard| (guard.rule(), guard.action() != GuardAction::Block));
    let by_rule = guards.chunk_by(|one, other| (one.rule(), one.action()) == (other.rule(), other.action()));
    Ok(GuardListResult { rules: by_rule.map(|guards| listed(&project, pinned.root(), guards)).collect() })
}

/// `guards` share a file and an action. Only a settings file has several.
fn listed(project: &Project, root: &Path, guards: &[&Guard]) -> ListedGuard {
    let (guard, keys) = (guards[0], &guards[0].keys);
    let named = ListedGuard { rule: shown(root, guard.rule()), action: guard.action(), ..ListedGuard::default() };
    if guard.permission.is_some() {
        let permissions = || guards.iter().filter_map(|guard| guard.permission.as_ref());
        let mut problems: Vec<Message> = permissions().filter_map(|one| one.doubt.clone()).collect();
        problems.dedup();
        return ListedGuard { permissions: permissions().map(|one| one.entry.clone()).collect(), problems, ..named };
    }
    let verify = keys.verify.as_ref().map(|command| command.value.clone());
    ListedGuard {
        globs: keys.globs.iter().map(|glob| glob.typed.clone()).collect(),
        forbid: keys.forbid.iter().map(|pattern| pattern.value.as_str().to_owned()).collect(),
        forbid_commands: keys.forbid_commands.iter().map(|pattern| pattern.value.as_str().to_owned()).collect(),
        read_only: keys.read_only.is_some(),
        needs_trust: verify.as_ref().is_some_and(|command| !verify::program(project, guard.rule(), command).may_run()),
        verify,
        problems: keys.broken.iter().map(|broken| Message::compose(|| broken.error.to_string())).collect(),
        ..named
    }
}

pub fn try_sample(params: GuardTryParams) -> Result<GuardTryResult> {
    let (user, disk) = (&UserFolders::of_this_user(), &LiveDisk::default());
    let GuardTryParams { config, session, text, path } = params;
    config.validate()?;
    let locator = Locator::new(disk);
    let guards = all_guards(&DiskView::new(&locator, user, &config, session.cwd.as_deref()), &session);
    let pinned = PinnedGuards::read(&guards)?;
    let root = pinned.root();
    let typed = Some(paths::typed(&path, user.home.as_deref())).filter(|typed| !typed.as_os_str().is_empty());
    let file: Option<PathBuf> = typed.map(|typed| paths::tidy(&session.cwd.as_deref().unwrap_or(root).join(typed)));

    let mut violations = Vec::new();
    for guard in &pinned.guards.list {
        if let Some(file) = file.as_ref().filter(|file| guard.locks(file)) {
            violations
                .push(guard.violation(Offence::ReadOnly { path: file.clone(), is_new: disk.inspect(file).is_err() }));
        }
        for (number, line) in
            (1..).zip(text.lines()).filter(|_| file.as_ref().is_none_or(|file| guard.forbids_lines_in(file)))
        {
            violations.extend(guard.patterns_matching(line).map(|pattern| {
                let path = file.clone().unwrap_or_default();
                guard.violation(Offence::Line { path, number, text: line.to_owned(), pattern: pattern.to_owned() })
            }));
        }
    }
    if !text.trim().is_empty() {
        let context = GuardContext { config, session, guards, ..GuardContext::default() };
        let as_command =
            GuardCallParams { context, tool: tools::BASH.to_owned(), arguments: json!({ "command": text }) };
        violations.extend(call(user, disk, as_command)?.violations);
    }
    let matches =
        violations.iter().map(|violation| GuardMatch { action: violation.action, text: violation.describe(root) });
    Ok(GuardTryResult { matches: matches.collect() })
}
