//! `dsh-sidecar rule backtest`: what a project's guards would have refused. See docs/backtest.md.

mod commits;
mod report;
mod sessions;

pub use sessions::{LoggedCall, judge_calls};

use super::{diff, finding::Findings, rules::Rules, whole, with_project};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{paths, text},
    git::walk,
    guard::{Guard, GuardAction, GuardSource, Guards, Offence, Violation, shown},
    message::Message,
    permission::lists::ReadDenials,
    rules::{config::MAX_CAP_BYTES, sources::DiskView},
};
use serde::Serialize;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

const MAX_EXAMPLES: usize = 3;

pub struct Options {
    pub cwd: PathBuf,
    /// A rule's name, or a file, which need not be in a rule folder yet. Without one, every rule with a guard.
    pub subject: Option<String>,
    pub commits: usize,
}

/// Gets what is being read, how many of those are done, and how many there are.
pub type Progress<'a> = &'a dyn Fn(&str, usize, usize);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Backtest {
    root: PathBuf,
    /// The clone lacks the older commits.
    pub is_shallow: bool,
    pub rules: Vec<RuleRecord>,
    pub warnings: Vec<Message>,
}

#[derive(Default, Serialize)]
pub struct RuleRecord {
    name: String,
    /// From the project's root.
    path: String,
    action: GuardAction,
    pub tree: TreeMatches,
    pub commits: Refusals,
    pub sessions: Refusals,
}

#[derive(Default, Serialize)]
pub struct TreeMatches {
    pub matches: usize,
    pub files: usize,
    pub examples: Vec<Example>,
}

/// Of commits, or of tool calls.
#[derive(Clone, Default, Serialize)]
pub struct Refusals {
    pub checked: usize,
    pub refused: usize,
    pub examples: Vec<Example>,
}

#[derive(Clone, Serialize)]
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
    show_progress: Progress<'a>,
}

pub fn run(options: &Options, show_progress: Progress) -> Result<Backtest> {
    with_project(&options.cwd, |_, view, root| {
        let files = walk::project_files(view.locator, root)
            .map_err(|error| Failure::new(ErrorCode::Usage, format!("cannot list the project's files: {error}")))?;
        let rules = Rules::gather(view, root, &files);
        of_guards(view, root, &files, &Guards::new(chosen(&rules, options)?), options.commits, show_progress)
    })
}

/// For guards that need not be on the disk. `files` are all of the project's, from its root.
pub fn of_guards(
    view: &DiskView,
    root: &Path,
    files: &[String],
    guards: &Guards,
    commits: usize,
    show_progress: Progress,
) -> Result<Backtest> {
    let mut trial = Trial::new(view, root, guards, show_progress);
    for guard in &guards.list {
        let problems =
            guard.header.broken.iter().map(|broken| format!("{}: {}", shown(root, guard.rule()), broken.error));
        trial.warnings.extend(problems.map(Message::from));
    }

    trial.search_tree(files);
    let is_shallow = trial.judge_commits(commits, view.branch(root))?;
    trial.judge_sessions();
    Ok(Backtest {
        root: root.to_owned(),
        is_shallow,
        rules: trial.records.into_values().collect(),
        warnings: trial.warnings,
    })
}

fn chosen(rules: &Rules, Options { cwd, subject, .. }: &Options) -> Result<Vec<Guard>> {
    let mut guards = rules.guards_of_any_branch();
    let Some(subject) = subject else { return Ok(guards) };
    let file =
        dunce::canonicalize(cwd.join(paths::typed(subject, rules.view.home()))).ok().filter(|file| file.is_file());
    guards.retain(|guard| {
        guard.source.name().eq_ignore_ascii_case(subject) || file.iter().any(|file| guard.source.is_at(file))
    });
    if let Some(file) = file.filter(|_| guards.is_empty()) {
        let text = text::read(&file, MAX_CAP_BYTES)
            .map_err(|fault| Failure::new(ErrorCode::Usage, format!("cannot read {subject}: {fault}")))?;
        guards.extend(Guard::new(GuardSource::new(&file, &text, rules.root), rules.view.home()));
    }
    if guards.is_empty() {
        return Err(Failure::new(
            ErrorCode::NotFound,
            format!("{subject} is neither the name nor the file of a rule with a guard"),
        ));
    }
    Ok(guards)
}

impl<'a> Trial<'a> {
    fn new(view: &DiskView, root: &'a Path, guards: &'a Guards, show_progress: Progress<'a>) -> Self {
        let record = |guard: &Guard| RuleRecord {
            name: guard.source.name().to_owned(),
            path: shown(root, guard.rule()),
            action: guard.header.action,
            ..RuleRecord::default()
        };
        let records = guards.list.iter().map(|guard| (guard.rule(), record(guard))).collect();
        let denials = ReadDenials::of(&view.project().as_if_used(), root);
        Self { root, guards, denials, records, warnings: Vec::new(), show_progress }
    }

    fn search_tree(&mut self, files: &[String]) {
        for path in files.iter().map(|file| self.root.join(file)) {
            let file = whole::judge(self.guards, &path).unwrap_or_else(|failure| {
                self.warnings.push(failure.to_string().into());
                None
            });
            let Some(whole::WholeFile { violations, text, change }) = file else { continue };
            let unchecked = diff::not_checked(self.guards, &change, &Findings::new(self.root));
            self.warnings.extend(unchecked.map(|finding| format!("{}: {}", finding.path, finding.message).into()));
            for (rule, of_rule) in by_rule(&violations) {
                let count = |one: &&Violation| if let Offence::Text { more, .. } = one.offence { 1 + more } else { 1 };
                let example = Example { at: None, text: self.describe(of_rule[0], text.as_deref()) };
                let Some(RuleRecord { tree, .. }) = self.records.get_mut(rule) else { continue };
                tree.matches += of_rule.iter().map(count).sum::<usize>();
                tree.files += 1;
                tree.examples.extend((tree.examples.len() < MAX_EXAMPLES).then_some(example));
            }
        }
    }

    fn describe(&self, violation: &Violation, text: Option<&str>) -> Message {
        violation.describe(self.root, text.filter(|_| self.may_quote(violation)))
    }

    fn may_quote(&self, violation: &Violation) -> bool {
        violation.offence.path().is_none_or(|path| self.denials.reason(path).is_none())
    }
}

fn by_rule<'v, 'g>(violations: &'v [Violation<'g>]) -> BTreeMap<&'g Path, Vec<&'v Violation<'g>>> {
    let mut by_rule: BTreeMap<_, Vec<_>> = BTreeMap::new();
    violations.iter().for_each(|violation| by_rule.entry(violation.guard.rule()).or_default().push(violation));
    by_rule
}
