//! `dsh-sidecar rule backtest`: what a project's guards would have refused. See docs/backtest.md.

mod commits;
mod locked;
mod report;
mod sessions;

pub use sessions::{LoggedCall, judge_calls};

use super::{parallel, whole};
use crate::{
    failure::{ErrorCode, Failure, Result},
    git::walk,
    guard::{FileChange, Guard, GuardAction, Guards, Offence, Violation, shown},
    message,
    message::Message,
    permission::lists::ReadDenials,
    process::Cancel,
    rules::sources::DiskView,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

const MAX_EXAMPLES: usize = 3;

/// Gets what is being read, how many of those are done, and how many there are.
pub type Progress<'a> = &'a dyn Fn(&str, usize, usize);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Backtest {
    root: PathBuf,
    /// The clone lacks the older commits.
    pub is_shallow: bool,
    pub rules: Vec<RuleRecord>,
    pub warnings: Vec<Message>,
    /// The oldest first.
    #[serde(skip)]
    pub chart: Vec<CommitSpan>,
}

/// One commit, or in a long history several that follow each other.
#[derive(Default, Serialize, JsonSchema)]
pub struct CommitSpan {
    commits: usize,
    /// By any of the rules.
    refused: usize,
    /// Of the newest, in milliseconds since 1970.
    time: u64,
    /// The id and the subject of a refused one.
    example: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "BacktestRecord")]
pub struct RuleRecord {
    name: String,
    /// From the project's root.
    path: String,
    action: GuardAction,
    pub tree: TreeMatches,
    pub commits: Refusals,
    pub sessions: Refusals,
    /// The repository's first commit is among the refused ones.
    #[serde(skip)]
    pub refuses_first_commit: bool,
    /// The rule has something to search the tree for.
    #[serde(skip)]
    searches: bool,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct TreeMatches {
    pub matches: usize,
    pub files: usize,
    pub examples: Vec<Example>,
}

/// Of commits, or of tool calls.
#[derive(Clone, Default, Serialize, JsonSchema)]
#[schemars(rename = "BacktestRefusals")]
pub struct Refusals {
    pub checked: usize,
    pub refused: usize,
    pub examples: Vec<Example>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "BacktestExample")]
pub struct Example {
    /// The commit with its subject, or the session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    pub text: Message,
}

/// The guards on trial, and what has been found for each rule so far.
struct Trial<'a> {
    root: &'a Path,
    guards: &'a Guards,
    denials: ReadDenials,
    records: BTreeMap<&'a Path, RuleRecord>,
    warnings: Vec<Message>,
    /// The files that a limit kept from being searched.
    unsearched: BTreeSet<PathBuf>,
    chart: Vec<CommitSpan>,
    show_progress: Progress<'a>,
    cancel: Cancel,
}

/// The guards need not be on the disk.
pub fn run(
    view: &DiskView,
    guards: &Guards,
    commits: usize,
    show_progress: Progress,
    cancel: &Cancel,
) -> Result<Backtest> {
    let root = view.boundary.project.as_deref().ok_or_else(|| {
        Failure::new(ErrorCode::NoProject, message!("This folder is not in a project.", "此文件夹不在任何项目中。"))
    })?;
    let trial = Trial { cancel: cancel.clone(), ..Trial::new(view, root, guards, show_progress) };
    trial.run(view, &project_files(view, root)?, commits)
}

pub fn project_files(view: &DiskView, root: &Path) -> Result<Vec<String>> {
    walk::project_files(view.locator, root).map_err(|error| {
        let error = error.message();
        Failure::new(
            ErrorCode::Usage,
            message!("cannot list the project's files: {error}", "无法列出项目的文件：{error}"),
        )
    })
}

impl<'a> Trial<'a> {
    fn new(view: &DiskView, root: &'a Path, guards: &'a Guards, show_progress: Progress<'a>) -> Self {
        let record = |guard: &Guard| RuleRecord {
            name: guard.source.name().to_owned(),
            path: shown(root, guard.rule()),
            action: guard.header.action,
            searches: guard.searches().next().is_some(),
            ..RuleRecord::default()
        };
        let records = guards.list.iter().map(|guard| (guard.rule(), record(guard))).collect();
        let denials = ReadDenials::of(&view.project().as_if_used(), root);
        let (warnings, unsearched, chart, cancel) = Default::default();
        Self { root, guards, denials, records, warnings, unsearched, chart, show_progress, cancel }
    }

    fn run(mut self, view: &DiskView, files: &[String], commits: usize) -> Result<Backtest> {
        let root = self.root;
        for guard in &self.guards.list {
            let path = shown(root, guard.rule());
            let errors = guard.header.broken.iter().map(|broken| &broken.error);
            self.warnings.extend(errors.map(|error| message!("{path}: {error}", "{path}：{error}")));
        }
        self.search_tree(files)?;
        // git takes no larger count.
        let is_shallow = self.judge_commits(commits.min(i32::MAX as usize), view.branch(root))?;
        self.judge_sessions()?;
        self.check_not_cancelled()?;
        let unsearched = self.unsearched.iter().map(|path| shown(root, path)).map(|path| {
            message!(
                "{path} is past a limit of the search, so its matches are not counted",
                "{path} 超出了搜索的上限，其中的匹配未计入"
            )
        });
        self.warnings.extend(unsearched);
        let Self { records, warnings, chart, .. } = self;
        Ok(Backtest { root: root.to_owned(), is_shallow, rules: records.into_values().collect(), warnings, chart })
    }

    fn check_not_cancelled(&self) -> Result<()> {
        let cancelled = || Failure::new(ErrorCode::Cancelled, message!("the backtest was cancelled", "回测已取消"));
        if self.cancel.is_cancelled() { Err(cancelled()) } else { Ok(()) }
    }

    fn search_tree(&mut self, files: &[String]) -> Result<()> {
        let (root, guards) = (self.root, self.guards);
        let paths = files.iter().enumerate().map(|(index, file)| {
            (self.show_progress)("files", index + 1, files.len());
            self.check_not_cancelled().map(|()| root.join(file))
        });
        let denials = &self.denials;
        let judged = parallel::map(paths, |path| -> Result<_> {
            let Some(whole::WholeFile { violations, text, change }) = whole::judge(guards, &path)? else {
                return Ok((Vec::new(), None));
            };
            let text = text.filter(|_| denials.reason(&path).is_none());
            let count = |one: &&Violation| if let Offence::Text { more, .. } = one.offence { 1 + more } else { 1 };
            let found = by_rule(&violations).into_iter().map(|(rule, of_rule)| {
                (rule, of_rule.iter().map(count).sum::<usize>(), of_rule[0].describe(root, text.as_deref()))
            });
            Ok((Vec::from_iter(found), is_unsearched(guards, &change).then_some(path)))
        })?;
        for file in judged {
            let (found, unsearched) = file.unwrap_or_else(|failure| {
                self.warnings.push(failure.message);
                Default::default()
            });
            self.unsearched.extend(unsearched);
            for (rule, matches, text) in found {
                let Some(RuleRecord { tree, .. }) = self.records.get_mut(rule) else { continue };
                tree.matches += matches;
                tree.files += 1;
                tree.examples.extend((tree.examples.len() < MAX_EXAMPLES).then_some(Example { at: None, text }));
            }
        }
        Ok(())
    }

    fn describe(&self, violation: &Violation, text: Option<&str>) -> Message {
        violation.describe(self.root, text.filter(|_| self.may_quote(violation)))
    }

    fn may_quote(&self, violation: &Violation) -> bool {
        violation.offence.path().is_none_or(|path| self.denials.reason(path).is_none())
    }
}

fn is_unsearched(guards: &Guards, change: &FileChange) -> bool {
    let is_unread = change.after.is_some() && change.is_unread();
    let has_limit = is_unread || change.before.iter().chain(&change.after).any(|one| !one.unsearched.is_empty());
    let meets_it = |guard: &Guard| (is_unread && guard.searches_in(&change.path)) || change.is_unparsed_for(guard);
    has_limit && guards.list.iter().any(meets_it)
}

fn by_rule<'v, 'g>(violations: &'v [Violation<'g>]) -> BTreeMap<&'g Path, Vec<&'v Violation<'g>>> {
    let mut by_rule: BTreeMap<_, Vec<_>> = BTreeMap::new();
    violations.iter().for_each(|violation| by_rule.entry(violation.guard.rule()).or_default().push(violation));
    by_rule
}
