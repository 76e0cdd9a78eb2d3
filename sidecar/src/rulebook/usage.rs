//! Gives each row its figures from the session logs. What fits no row is kept, so that the totals add up.

use super::{list::ListedRule, member::RuleKind};
use crate::{
    message::Message,
    process::Cancel,
    rules::config::InjectConfig,
    stats::{self, ProviderUsage, RuleStats, StatsReadParams},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LoggedUsage {
    pub sessions: u64,
    pub requests: u64,
    /// The rows, `former` and `framingTokens` together.
    pub total: RuleStats,
    /// Of the files that the logs show and that are no rules here today.
    pub former: RuleStats,
    pub former_paths: Vec<String>,
    pub framing_tokens: u64,
    provider: Option<ProviderUsage>,
    pub warnings: Vec<Message>,
}

pub fn add_to(
    rules: &mut [ListedRule],
    cwd: &Path,
    config: &InjectConfig,
    cancel: &Cancel,
    show_progress: impl Fn(usize, usize),
) -> LoggedUsage {
    let params = StatsReadParams { cwd: cwd.to_owned(), config: config.clone() };
    let stats = stats::read_with_progress(&params, cancel, show_progress);
    let ours = stats.rules.into_iter().map(|used| ((used.path.clone(), false), used));
    let by_dsh = stats.instructions.into_iter().map(|used| ((used.path.clone(), true), used));
    let mut unclaimed: BTreeMap<(String, bool), RuleStats> = ours.chain(by_dsh).collect();
    let mut remedies: HashMap<_, _> = stats.never_fired.into_iter().map(|idle| (idle.path, idle.remedy)).collect();

    let mut total = RuleStats::of_tokens(stats.framing_tokens);
    unclaimed.values().for_each(|used| total.add(used));
    for rule in rules {
        let mut usage = RuleStats::default();
        for file in &rule.files {
            if let Some(used) = unclaimed.remove(&(file.path.clone(), rule.kind == RuleKind::Instructions)) {
                usage.add(&used);
                // One session may have got several of the files.
                usage.sessions = usage.sessions.max(used.sessions);
                usage.remedy = usage.remedy.take().or(used.remedy);
            }
        }
        if usage.sessions == 0 {
            usage.remedy = rule.files.iter().find_map(|file| remedies.remove(&file.path).flatten());
        }
        rule.usage = Some(usage);
    }
    let mut former = RuleStats::default();
    unclaimed.values().for_each(|used| former.add(used));
    LoggedUsage {
        sessions: stats.sessions,
        requests: stats.requests,
        total,
        former,
        former_paths: unclaimed.into_keys().map(|(path, _)| path).collect(),
        framing_tokens: stats.framing_tokens,
        provider: stats.provider,
        warnings: stats.warnings,
    }
}
