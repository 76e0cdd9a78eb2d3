//! `dsh-sidecar check`: lints a project's agent setup and holds a diff to its guards. See docs/check.md.
//!
//! It reads files and asks git for objects, and never runs a program that the project names.

pub mod backtest;
mod companions;
mod diff;
mod examples;
mod finding;
mod git;
mod git_disk;
mod globs;
mod links;
mod lint;
mod output;
mod parallel;
mod rules;
mod waivers;
mod whole;

pub use diff::Compare;
pub use output::ReportFormat;

use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{disk::LiveDisk, locate::Locator, paths::UserFolders},
    project::{Item, Scope},
    rules::{config::InjectConfig, sources::DiskView},
    setup,
};
use finding::{Finding, Findings, Severity};
use rules::Rules;
use serde::Serialize;
use std::path::{Path, PathBuf};

pub struct Options {
    pub cwd: PathBuf,
    pub compare: Option<Compare>,
    /// The files and folders to hold whole to the guards, old violations included. `None` for all files.
    pub whole: Option<Vec<PathBuf>>,
    /// Warnings fail too.
    pub strict: bool,
    pub max_tokens: Option<u64>,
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
}

pub fn run(options: &Options) -> Result<Report> {
    with_project(&options.cwd, |from_cwd, view, root| report(options, from_cwd, view, root.to_owned()))
}

/// Gives `work` the project as it is seen from `cwd` and from its root, and that root.
fn with_project<T>(cwd: &Path, work: impl FnOnce(&DiskView, &DiskView, &Path) -> Result<T>) -> Result<T> {
    let (disk, config) = (LiveDisk::without_variables(), InjectConfig::default());
    let locator = Locator::new(&disk);
    let user = without_personal_setup(cwd);
    let from_cwd = DiskView::new(&locator, &user, &config, Some(cwd));
    let root = from_cwd.boundary.project.clone().ok_or_else(|| {
        let cwd = cwd.display();
        Failure::new(ErrorCode::NoProject, format!("{cwd} is your home folder or above it; give a project with --cwd"))
    })?;
    work(&from_cwd, &DiskView::new(&locator, &user, &config, Some(&root)), &root)
}

fn report(options: &Options, from_cwd: &DiskView, view: &DiskView, root: PathBuf) -> Result<Report> {
    let mut findings = Findings::new(&root);

    let files = lint::project_files(view, &root, &mut findings);
    let rules = Rules::gather(view, &root, files.as_deref().unwrap_or_default());
    let mut items = setup::survey(&from_cwd.project().as_if_used(), view.config);
    items.retain(|item: &Item| item.origin.scope == Scope::Project);

    let documents = rules.documents(&items);
    lint::rule_files(&rules, &mut findings);
    lint::other_items(&items, &mut findings);
    if let Some(files) = &files {
        globs::check(&rules, files, &mut findings);
    }
    links::check(view, &documents, &mut findings);
    let examples = examples::check(&rules, &mut findings);
    let always_on_tokens = lint::token_budget(&items, options.max_tokens, &mut findings);
    let changed_files =
        options.compare.as_ref().map(|compare| diff::check(&rules, compare, &mut findings)).transpose()?;

    let whole = options.whole.as_deref().unwrap_or(std::slice::from_ref(&root));
    whole::check(&rules, files.as_deref().unwrap_or_default(), whole, &mut findings)?;

    let findings = findings.sorted();
    let failing = if options.strict { Severity::Warning } else { Severity::Error };
    let passed = findings.iter().all(|finding| finding.severity < failing);
    Ok(Report { root, passed, files: documents.len(), examples, always_on_tokens, changed_files, findings })
}

/// So that the result is the same on every machine. The home folder still marks where a project ends.
fn without_personal_setup(cwd: &Path) -> UserFolders {
    let nowhere = cwd.join(".git").join("no-personal-setup");
    UserFolders { dsh_home: nowhere.clone(), agents_home: nowhere, ..UserFolders::of_this_user() }
}
