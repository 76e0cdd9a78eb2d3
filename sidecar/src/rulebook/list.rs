//! The rows and their totals.

use super::{
    RulePlace, files,
    member::{ListedRuleFile, Member, RuleKind, RuleStatus},
    twins,
    usage::{self, LoggedUsage},
};
use crate::{
    failure::Result,
    files::disk::LiveDisk,
    inject::{Injector, situation::Situation},
    message::Message,
    process::Cancel,
    rules::sources::DiskView,
    stats::RuleStats,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, path::PathBuf};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RuleListParams {
    pub place: RulePlace,
    /// Also read the project's session logs, of which there may be thousands.
    #[serde(default)]
    pub reads_logs: bool,
}

/// Tokens are estimates.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RuleListResult {
    /// Null outside a project.
    pub root: Option<PathBuf>,
    pub rules: Vec<ListedRule>,
    pub totals: RuleTotals,
    /// Null unless the logs were read.
    pub usage: Option<LoggedUsage>,
    /// The project's rule folders, such as `.cursor/rules`, that nothing loads.
    unloaded_folders: BTreeSet<&'static str>,
    /// Those that the user has loaded without the rest of the project's setup.
    loaded_folders: Vec<String>,
    pub warnings: Vec<Message>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RuleTotals {
    /// The rows whose text can be sent or whose guard holds.
    pub in_force: usize,
    pub guards: usize,
    /// Of a new chat's first request: the rows' `tokens`, and `framingTokens`.
    pub tokens: u64,
    /// What is no file's: the wording around the files, the reminder and the index of rules.
    pub framing_tokens: u64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListedRule {
    /// A switch leaves it as it is.
    id: String,
    pub name: String,
    pub kind: RuleKind,
    pub status: RuleStatus,
    pub reason: Option<Message>,
    /// When its text is sent. Null where it has none.
    pub sent: Option<Message>,
    /// What it adds to a new chat's first request.
    pub tokens: u64,
    /// What it adds once its trigger fires.
    pub tokens_on_demand: u64,
    switch: Option<RuleSwitch>,
    /// Several for a rule that is kept for several tools.
    pub files: Vec<ListedRuleFile>,
    /// Null unless the logs were read.
    pub usage: Option<RuleStats>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RuleSwitch {
    /// For the choice `switchAll` of `project/choose`.
    ids: BTreeSet<String>,
    is_on: bool,
}

/// `show_progress` gets the number of logs that are read, and of all.
pub fn list(params: &RuleListParams, cancel: &Cancel, show_progress: impl Fn(usize, usize)) -> Result<RuleListResult> {
    let RuleListParams { place, reads_logs } = params;
    let mut list = place.open(&LiveDisk::default(), |view| from_disk(place, view))?;
    if let Some(cwd) = place.session.cwd.as_deref().filter(|_| *reads_logs) {
        list.usage = Some(usage::add_to(&mut list.rules, cwd, &place.config, cancel, show_progress));
    }
    Ok(list)
}

fn from_disk(place: &RulePlace, view: &DiskView) -> Result<RuleListResult> {
    let (config, session) = (place.config.clone(), place.session.clone());
    let situation = Situation { config, session, turn: 1, starts_turn: true, ..Situation::default() };
    let report =
        Injector::new(view.places.clone()).decide(view.locator.disk, &situation, |decision| decision.explain())?;
    let rules = Vec::from_iter(twins::join(files::all(place, view, &report)).into_iter().map(ListedRule::of));

    let tokens_of = |kind| rules.iter().filter(|rule| rule.kind == kind).map(|rule| rule.tokens).sum::<u64>();
    let framing_tokens = (report.costs.total - report.costs.agents).saturating_sub(tokens_of(RuleKind::Rule));
    let totals = RuleTotals {
        in_force: rules.iter().filter(|rule| rule.status == RuleStatus::Active || rule.is_guarding()).count(),
        guards: rules.iter().filter(|rule| rule.is_guarding()).count(),
        tokens: tokens_of(RuleKind::Instructions) + tokens_of(RuleKind::Rule) + framing_tokens,
        framing_tokens,
    };
    let problem = view.project().problem.map(|failure| failure.message);
    Ok(RuleListResult {
        root: view.boundary.project.clone(),
        rules,
        totals,
        usage: None,
        unloaded_folders: report.unloaded_folders.iter().map(|folder| folder.entry).collect(),
        loaded_folders: report.loaded_folders,
        warnings: problem.into_iter().chain(report.size_warning).chain(report.other_warnings).collect(),
    })
}

impl ListedRule {
    fn of(members: Vec<Member>) -> Self {
        let first = &members[0];
        let leading = members.iter().min_by_key(|one| (one.file.status, one.file.reason.is_some())).unwrap_or(first);
        let in_use = || members.iter().filter(|one| one.file.status != RuleStatus::Unused);
        let switch = RuleSwitch {
            ids: members.iter().flat_map(|one| one.switch_ids.iter().cloned()).collect(),
            is_on: in_use().any(|one| one.file.status != RuleStatus::Off),
        };
        let tokens = members.iter().map(|one| one.tokens).sum();
        let on_demand = members.iter().map(|one| one.tokens_on_demand).max().filter(|_| tokens == 0);
        Self {
            id: format!("{:?}", first.kind).to_lowercase() + ":" + &first.file.path,
            name: first.name.clone(),
            kind: first.kind,
            status: leading.file.status,
            reason: leading.file.reason.clone(),
            sent: leading.sent.clone(),
            tokens,
            tokens_on_demand: on_demand.unwrap_or_default(),
            switch: Some(switch).filter(|switch| !switch.ids.is_empty() && in_use().next().is_some()),
            usage: None,
            files: members.into_iter().map(|one| one.file).collect(),
        }
    }

    fn is_guarding(&self) -> bool {
        self.files.iter().flat_map(|file| &file.guards).any(|guard| guard.holds)
    }
}
