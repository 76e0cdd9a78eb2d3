//! `dsh-sidecar check`: lints a project's agent setup and holds a diff to its guards. See docs/check.md.
//!
//! It reads files and asks git for objects. Only `--verify` runs a program that the project names.

pub mod backtest;
mod breach;
mod companions;
mod content;
mod diff;
mod examples;
mod finding;
mod frame;
mod git;
mod git_disk;
mod globs;
mod links;
mod lint;
mod loading;
mod moves;
mod output;
mod parallel;
mod pre_commit;
mod rules;
mod sarif;
mod text;
mod verify;
mod waivers;
mod whole;

pub use diff::Compare;
pub use examples::pattern_refusing;
pub use output::ReportFormat;
pub use rules::Rules;

use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{disk::LiveDisk, locate::Locator, paths::UserFolders},
    git::walk,
    guard::Guard,
    rules::{config::InjectConfig, sources::DiskView},
};
use finding::{Code, Finding, Findings, Severity};
use lint::Lints;
use serde::Serialize;
use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

pub struct Options {
    pub cwd: PathBuf,
    pub compare: Option<Compare>,
    /// The files and folders to hold whole to the guards, old violations included. `None` for all files.
    pub whole: Option<Vec<PathBuf>>,
    /// Warnings fail too.
    pub strict: bool,
    pub max_tokens: Option<u64>,
    pub verify: bool,
    /// The names of the rules that are waived for this run.
    pub allowed: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    root: PathBuf,
    pub passed: bool,
    /// The files of agent setup that were read.
    files: usize,
    examples: usize,
    always_on_tokens: u64,
    /// `None` without a diff.
    changed_files: Option<usize>,
    findings: Vec<Finding>,
    /// The errors and warnings in the setup that were there before the change.
    #[serde(skip)]
    older_findings: usize,
    /// `None` without `--verify`.
    #[serde(skip)]
    verify_runs: Option<usize>,
    /// Of each broken rule, by its path.
    #[serde(skip)]
    rule_texts: BTreeMap<String, String>,
}

pub fn run(mut options: Options) -> Result<Report> {
    let (disk, config) = (LiveDisk::without_variables(), InjectConfig::default());
    let locator = Locator::new(&disk);
    let user = without_personal_setup(&options.cwd);
    let root = DiskView::new(&locator, &user, &config, Some(&options.cwd)).boundary.project.ok_or_else(|| {
        let cwd = options.cwd.display();
        Failure::new(ErrorCode::NoProject, format!("{cwd} is your home folder or above it; give a project with --cwd"))
    })?;
    pre_commit::adapt(&mut options, &root)?;
    report(&options, &DiskView::new(&locator, &user, &config, Some(&root)), &root)
}

fn report(options: &Options, view: &DiskView, root: &Path) -> Result<Report> {
    let mut findings = Findings::new(root);
    let everything = [root.to_owned()];
    let named = options.whole.as_deref().unwrap_or(&everything);

    let listed = walk::project_files(view.locator, root);
    // For a diff, git lists the files.
    if let Some(error) = listed.as_ref().err().filter(|_| options.compare.is_none() || !named.is_empty()) {
        let message = format!("globs and the rule folders of subfolders were not checked: {error}");
        findings.error(Code::NotChecked, (root, 1), message, "add what is not part of the project to .gitignore");
    }
    let files = listed.as_deref().unwrap_or_default();
    let rules = Rules::gather(view, root, files);
    let mut paths = whole::paths(root, files, named);
    whole::check(&rules, &paths, &mut findings)?;

    let (mut changed_files, mut older_findings) = (None, 0);
    let (lints, guards) = if let Some(compare) = &options.compare {
        let verdict = diff::check(&rules, compare, options, &findings)?;
        let named: HashSet<&Path> = named.iter().map(PathBuf::as_path).collect();
        for old in verdict.lints.findings.iter().filter(|lint| !verdict.found.contains(lint)) {
            if root.join(&old.path).ancestors().any(|place| named.contains(place)) {
                findings.add(old.clone());
            } else if old.severity > Severity::Note {
                older_findings += 1;
            }
        }
        findings.extend(verdict.found);
        paths.extend(verdict.to_verify);
        changed_files = Some(verdict.changed_files);
        (verdict.lints, verdict.guards.list)
    } else {
        let lints = Lints::of(&rules, listed.as_deref().ok(), options);
        findings.extend(lints.findings.iter().cloned());
        if options.verify && named.is_empty() {
            paths = whole::paths(root, files, &everything);
        }
        let (guards, unjudged) =
            if options.verify { rules.guards_for(&paths, true, &findings) } else { Default::default() };
        findings.extend(unjudged);
        (lints, guards)
    };

    check_names(&options.allowed, &rules, &guards)?;
    let is_allowed = |name: &str| options.allowed.iter().any(|allowed| allowed.eq_ignore_ascii_case(name));
    let verify_runs = options.verify.then(|| {
        paths.sort();
        paths.dedup();
        let guards = Vec::from_iter(guards.iter().filter(|guard| !is_allowed(guard.source.name())));
        verify::check(&guards, &paths, &mut findings)
    });

    let mut findings = findings.sorted();
    // That a guard was not applied goes without saying beside its fault.
    let faulty: HashSet<String> = findings
        .iter()
        .filter(|one| matches!(one.code, Code::BadGuard | Code::Broken))
        .map(|one| one.path.clone())
        .collect();
    findings.retain(|one| one.code != Code::NotChecked || one.guard.is_none() || !faulty.contains(&one.path));
    findings.iter_mut().filter(|one| one.guard.as_ref().is_some_and(|guard| is_allowed(&guard.name))).for_each(waive);

    let failing = if options.strict { Severity::Warning } else { Severity::Error };
    Ok(Report {
        root: root.to_owned(),
        passed: findings.iter().all(|finding| finding.severity < failing),
        files: lints.files,
        examples: lints.examples,
        always_on_tokens: lints.always_on_tokens,
        changed_files,
        rule_texts: sarif::rule_texts(&rules, &findings),
        findings,
        older_findings,
        verify_runs,
    })
}

/// A misspelt `--allow` would waive nothing.
fn check_names(allowed: &[String], rules: &Rules, in_force: &[Guard]) -> Result<()> {
    let on_disk = if allowed.is_empty() { Vec::new() } else { rules.guards_of_any_branch() };
    let is_known = |name: &str| on_disk.iter().chain(in_force).any(|one| one.source.name().eq_ignore_ascii_case(name));
    let Some(unknown) = allowed.iter().find(|name| !is_known(name)) else { return Ok(()) };
    let message = format!("--allow {unknown}: no guard has that name; give the rule's file name without its extension");
    Err(Failure::new(ErrorCode::NotFound, message))
}

fn waive(finding: &mut Finding) {
    let name = finding.guard.take().map(|guard| guard.name).unwrap_or_default();
    finding.message = format!("--allow waives the rule {name}: {}", finding.message);
    finding.remedy = "none, if that is intended".into();
    (finding.code, finding.severity, finding.frame) = (Code::Waived, Severity::Note, None);
}

/// So that the result is the same on every machine. The home folder still marks where a project ends.
fn without_personal_setup(cwd: &Path) -> UserFolders {
    let nowhere = cwd.join(".git").join("no-personal-setup");
    UserFolders { dsh_home: nowhere.clone(), agents_home: nowhere, ..UserFolders::of_this_user() }
}
