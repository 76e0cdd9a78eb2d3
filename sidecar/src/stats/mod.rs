//! What each rule really cost and did, from dsh's own session logs of one project. Nothing is simulated here.

mod guards;
mod remedy;
mod report;
mod session;

use crate::{
    dsh::{instructions, workspaces},
    failure::Result,
    files::{
        boundary::Boundary,
        disk::LiveDisk,
        locate::Locator,
        paths::{self, UserFolders},
    },
    inject::{
        Injector,
        explain::{FileStatus, InjectFile},
        situation::Situation,
    },
    message,
    message::Message,
    process::Cancel,
    project::Project,
    replay,
    rules::{SessionFacts, config::InjectConfig, reason::Reason},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

#[derive(Deserialize, JsonSchema)]
pub struct StatsReadParams {
    pub cwd: PathBuf,
    /// The injector's settings, which say what could have fired.
    #[serde(default)]
    pub config: InjectConfig,
}

/// Tokens are estimates, except the provider's.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StatsReadResult {
    pub root: PathBuf,
    pub sessions: u64,
    /// Model requests, apart from the requests for titles and summaries.
    pub requests: u64,
    /// All that the injector added, summed over every request that held it.
    pub carried_tokens: u64,
    /// The part of `carried_tokens` that is no file's: the wording around files, reminders and the index of rules.
    pub framing_tokens: u64,
    /// The costliest first.
    pub rules: Vec<RuleStats>,
    /// The files that dsh sends itself, such as `AGENTS.md`. They are no part of `carried_tokens`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub instructions: Vec<RuleStats>,
    /// Rules that load today, and that no log shows.
    pub never_fired: Vec<IdleRule>,
    /// Null when no log has the provider's counts.
    pub provider: Option<ProviderUsage>,
    pub warnings: Vec<Message>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RuleStats {
    /// From the project's root, so that all worktrees count as one.
    pub path: String,
    pub sessions: u64,
    pub deliveries: u64,
    /// Its tokens, summed over every request that held a copy.
    pub carried_tokens: u64,
    pub writes_held: u64,
    pub calls_refused: u64,
    /// How often it sent back an agent that wanted to finish.
    pub continuations: u64,
    /// How often it asked, and the user did not agree.
    pub rejections: u64,
    /// How often the user let something pass that breaks it.
    pub waivers: u64,
    /// Milliseconds since 1970.
    pub last_used: u64,
    pub remedy: Option<Message>,
    #[serde(skip)]
    newest_copy: remedy::Copy,
}

#[derive(Serialize, JsonSchema)]
pub struct IdleRule {
    pub path: String,
    /// What it waits for.
    pub reason: Message,
    pub remedy: Option<Message>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ProviderUsage {
    /// Without the cache hits.
    pub input_tokens: u64,
    pub cache_read_tokens: u64,
    pub output_tokens: u64,
}

impl ProviderUsage {
    fn add(&mut self, more: Self) {
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.cache_read_tokens = self.cache_read_tokens.saturating_add(more.cache_read_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
    }
}

pub fn read(params: StatsReadParams, cancel: &Cancel) -> Result<StatsReadResult> {
    Ok(read_with_progress(&params, cancel, |_, _| {}))
}

/// `show_progress` gets the number of logs that are read, and of all.
pub fn read_with_progress(
    params: &StatsReadParams,
    cancel: &Cancel,
    show_progress: impl Fn(usize, usize),
) -> StatsReadResult {
    let (disk, user) = (LiveDisk::default(), UserFolders::of_this_user());
    let locator = Locator::new(&disk);
    let boundary = Boundary::of_this_user(&locator, Some(&params.cwd), &params.config.allowed_roots);
    let project = Project::open(&locator, &boundary, &user, Some(&params.cwd));
    let root = project.root().unwrap_or(&params.cwd);
    let mut stats = StatsReadResult { root: root.to_owned(), ..StatsReadResult::default() };

    let logs = replay::logs_of(&project, root, &mut stats.warnings);
    let (mut rules, mut by_dsh) = (BTreeMap::new(), BTreeMap::new());
    for (index, (log, checkout)) in logs.iter().enumerate().take_while(|_| !cancel.is_cancelled()) {
        match session::read(log, &mut stats.warnings) {
            // dsh also writes a log for a chat that was opened and never used.
            Ok(session) if session.requests == 0 => {}
            Ok(session) => {
                let shorten = |path: &Path| paths::shortened(path, Some(checkout), user.home.as_deref());
                stats.add(&session);
                add_session(&mut rules, session.rules, |path| shorten(path.as_ref()));
                add_session(&mut by_dsh, session.instructions, |name| {
                    shorten(&instructions::path_of(name, checkout, &user))
                });
            }
            Err(failure) => stats.warnings.push(message!("passed over {failure}", "已跳过 {failure}")),
        }
        show_progress(index + 1, logs.len());
    }

    let waiting = waiting_rules(params, &user).unwrap_or_else(|failure| {
        stats
            .warnings
            .push(message!("cannot tell which rules never fired: {failure}", "无法判断哪些规则从未触发：{failure}"));
        Vec::new()
    });
    for file in waiting {
        let path = paths::shortened(Path::new(&file.path), Some(root), user.home.as_deref());
        if !rules.contains_key(&path) {
            let remedy = remedy::for_idle_rule(stats.sessions).filter(|_| file.why != Some(Reason::GuardUnbroken));
            stats.never_fired.push(IdleRule { path, reason: file.reason.unwrap_or_default(), remedy });
        }
    }
    stats.instructions = by_dsh.into_values().collect();
    stats.rules = rules.into_values().collect();
    stats.rules.sort_by_key(|rule| std::cmp::Reverse(rule.carried_tokens));
    for rule in &mut stats.rules {
        rule.remedy = remedy::for_rule(rule, stats.carried_tokens);
    }
    stats
}

/// The rules that a new session would have waiting for their triggers.
fn waiting_rules(params: &StatsReadParams, user: &UserFolders) -> Result<Vec<InjectFile>> {
    let session = SessionFacts {
        cwd: Some(params.cwd.clone()),
        workspace_id: workspaces::id_of(&user.dsh_home, &params.cwd),
        ..SessionFacts::default()
    };
    let situation = Situation { config: params.config.clone().into(), session, turn: 1, ..Situation::default() };
    let report = Injector::new(user.clone()).decide(&LiveDisk::default(), &situation, |decision| decision.explain())?;
    Ok(report
        .files
        .into_iter()
        .filter(|file| file.status == FileStatus::Waiting && file.imported_by.is_none())
        .collect())
}

impl StatsReadResult {
    fn add(&mut self, session: &session::Totals) {
        self.sessions += 1;
        self.requests += session.requests;
        self.carried_tokens +=
            session.framing_tokens + session.rules.values().map(|rule| rule.carried_tokens).sum::<u64>();
        self.framing_tokens += session.framing_tokens;
        if let Some(usage) = session.usage {
            self.provider.get_or_insert_default().add(usage);
        }
    }
}

fn add_session(
    all: &mut BTreeMap<String, RuleStats>,
    own: HashMap<String, RuleStats>,
    shorten: impl Fn(&str) -> String,
) {
    for (path, used) in own {
        let path = shorten(&path);
        let rule = all.entry(path.clone()).or_insert_with(|| RuleStats { path, ..RuleStats::default() });
        rule.sessions += 1;
        rule.add(&used);
    }
}

impl RuleStats {
    /// All figures but `sessions`, which two files may share.
    pub fn add(&mut self, more: &Self) {
        self.deliveries += more.deliveries;
        self.carried_tokens += more.carried_tokens;
        self.writes_held += more.writes_held;
        self.calls_refused += more.calls_refused;
        self.continuations += more.continuations;
        self.rejections += more.rejections;
        self.waivers += more.waivers;
        if more.last_used >= self.last_used {
            (self.last_used, self.newest_copy) = (more.last_used, more.newest_copy);
        }
    }

    pub fn of_tokens(carried_tokens: u64) -> Self {
        Self { carried_tokens, ..Self::default() }
    }
}
