//! Before each of the model's steps: brings the guards up to date, and tells it what it has broken since the last.

use super::{
    GuardContext, GuardReport, Opaque, PinnedGuards, State,
    pinned::{self, Pins},
    words,
};
use crate::{
    call::tools,
    failure::Result,
    files::{disk::Disk, locate::Locator, paths::UserFolders, text},
    guard::{Guard, GuardAction, GuardSource, Guards, tally::Open},
    rules::sources::DiskView,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GuardStepParams {
    pub context: GuardContext,
    /// From the last scan.
    #[serde(default)]
    pub rule_holders: Vec<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GuardStepResult {
    /// Null when they are those of the request.
    pub guards: Option<String>,
    /// Those that their files no longer uphold, or empty. Store them, and send them as `guards` when the chat resumes.
    pub kept: String,
    pub state: Opaque<State>,
    /// Whether any guard holds for this agent.
    pub is_guarded: bool,
    /// The tools whose calls need neither a check nor a scan.
    pub skipped_tools: Vec<&'static str>,
    /// The tools whose arguments matter. Those of the others, such as MCP tools, may hold secrets and are left out.
    pub tools_with_arguments: Vec<&'static str>,
    pub report: GuardReport,
}

pub fn step(user: &UserFolders, disk: &dyn Disk, params: GuardStepParams) -> Result<GuardStepResult> {
    let context = &params.context;
    context.config.validate()?;
    let locator = Locator::new(disk);
    let view = context.view(&locator, user);
    let old = PinnedGuards::read(&context.guards)?;
    let (mut state, mut report) = (context.state.0.clone(), GuardReport::default());

    let nested = old.pins.sources.iter().filter(|source| source.is_nested).map(|source| &source.base);
    let reached = params.rule_holders.iter().chain(nested).map(PathBuf::as_path);
    let loaded = pinned::load(&view, &context.session, reached);
    let (pins, kept) = repin(&view, &old.guards, loaded, context.agent(), &mut state, &mut report);
    let kept = if kept.is_empty() { String::new() } else { Pins::new(&view, kept).to_json() };
    let json = (pins != old.pins).then(|| pins.to_json());
    let pinned = json.as_deref().map_or(Ok(old), PinnedGuards::read)?;

    report_violations(&pinned, context.agent(), &mut state, &mut report);
    let guards = state.guards_of(context.agent(), &pinned.guards);
    Ok(GuardStepResult {
        is_guarded: !guards.is_empty(),
        // A permission can be about any tool.
        skipped_tools: if guards.iter().any(|guard| guard.permission.is_some()) {
            Vec::new()
        } else {
            tools::harmless()
        },
        tools_with_arguments: tools::TOOLS
            .iter()
            .map(|tool| tool.name)
            .filter(|name| tools::has_known_arguments(name))
            .collect(),
        guards: json,
        kept,
        state: Opaque(state),
        report,
    })
}

/// The loaded guards with the earlier ones that still count. Also, of those, the ones that were weakened on disk.
fn repin(
    view: &DiskView,
    old: &Guards,
    loaded: Vec<GuardSource>,
    agent: &str,
    state: &mut State,
    report: &mut GuardReport,
) -> (Pins, Vec<GuardSource>) {
    let root = view.root().unwrap_or("".as_ref());
    let released = std::mem::take(&mut state.released_rules);
    let were_off = std::mem::take(&mut state.agent(agent).rules_off);
    let by_rule: HashMap<&Path, &GuardSource> = loaded.iter().map(|source| (source.rule.as_path(), source)).collect();
    let team_settings = pinned::team_settings(view);
    let (mut off, mut kept) = (Vec::new(), Vec::new());
    for guard in old.list.iter().filter(|guard| loaded.binary_search(&guard.source).is_err()) {
        let (rule, now) = (guard.rule(), by_rule.get(guard.rule()));
        // With the project as it was, only the user's settings or the rule's own filters can have changed.
        let is_unedited = guard.source.is_on_disk(view)
            && (guard.permission.is_some() || guard.source.team_settings == team_settings);
        let newer = now.and_then(|source| Guard::new((*source).clone(), view.home()));
        let is_replaced = newer.is_some_and(|newer| is_unedited || guard.is_kept_by(&newer));
        if is_replaced || released.contains(rule) || guard.is_only_broken() {
            continue;
        }
        if now.is_none() && (is_unedited || were_off.contains(rule)) {
            state.agent(agent).rules_off.insert(rule.to_owned());
            off.push(guard.source.clone());
            continue;
        }
        kept.push(guard.source.clone());
        if state.is_news(&format!("{}\n{}", rule.display(), guard.source.header)) {
            report.notices.push(words::guard_stays(root, rule));
        }
    }
    state.tallies.settle(|rule, _, _| released.contains(rule));
    (Pins::new(view, [off, kept.clone(), loaded].concat()), kept)
}

fn report_violations(pinned: &PinnedGuards, agent: &str, state: &mut State, report: &mut GuardReport) {
    let rules_off = state.agent(agent).rules_off.clone();
    state.tallies.settle(|rule, _, author| author == agent && rules_off.contains(rule));

    let mut open = state.tallies.open();
    open.retain(|open| open.agent == agent);
    let digest = |open: &Open| text::digest(open.violation.identity());
    let still_open: BTreeSet<String> = open.iter().map(digest).collect();
    let reported = std::mem::replace(&mut state.agent(agent).reported, still_open);
    open.retain(|open| !reported.contains(&digest(open)));
    report.rules = words::rules_of(open.iter().map(|open| &open.violation));

    let (warned, blocked): (Vec<Open>, Vec<Open>) =
        open.into_iter().partition(|open| open.violation.action == GuardAction::Warn);
    let warned: Vec<_> = warned.into_iter().map(|open| open.violation).collect();
    let mut paragraphs = Vec::new();
    if !blocked.is_empty() {
        paragraphs.push(words::broken(pinned.root(), &blocked));
    }
    if !warned.is_empty() {
        paragraphs.push(words::warning(pinned.root(), &warned));
        report.notices.push(words::warning_notice(pinned.root(), &warned));
        state.tallies.settle(|_, action, author| author == agent && action == GuardAction::Warn);
    }
    report.message = words::message(&paragraphs);
}
