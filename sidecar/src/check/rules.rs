//! Every rule and instruction file of a project, read as a live session would read it.

use super::finding::{Code, Finding, Findings, Severity};
use crate::{
    files::disk::Text,
    git::{Checkout, ignore::GitIgnore},
    guard::{Guard, GuardSource},
    project::{Item, Kind, table},
    rules::{
        RuleFolder, SessionFacts,
        config::MAX_CAP_BYTES,
        guard_keys::Subject,
        reason::Reason,
        sources::{self, DiskView, Source},
    },
};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

/// Where GitHub and GitLab name the branch that they check out as a detached HEAD.
const BRANCH_VARIABLES: [&str; 3] = ["GITHUB_HEAD_REF", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_BRANCH"];

pub struct Rules<'a> {
    pub view: &'a DiskView<'a>,
    pub root: &'a Path,
    /// The folders that may hold setup of their own.
    pub holders: BTreeSet<PathBuf>,
    pub sources: Vec<Source>,
    ignore: GitIgnore<'a>,
}

impl<'a> Rules<'a> {
    /// `files` are all of the project's, from its root. They lead to the rule folders of its packages.
    pub fn gather(view: &'a DiskView<'a>, root: &'a Path, files: &[String]) -> Self {
        let prefixes: BTreeSet<&str> = files.iter().filter_map(|file| holder_of(file)).chain([""]).collect();
        let is_other_repository = |folder: &Path| Checkout::at(view.locator, folder).is_some();
        let holders = prefixes.into_iter().map(|prefix| root.iter().chain(Path::new(prefix)).collect::<PathBuf>());
        let holders: BTreeSet<_> =
            holders.filter(|holder| !view.chain_to(holder).into_iter().skip(1).any(is_other_repository)).collect();

        let session = SessionFacts { cwd: Some(root.to_owned()), ..SessionFacts::default() };
        let reached = holders.iter().map(PathBuf::as_path);
        let sources = sources::gather_for(view, &view.project().as_if_used(), &session, reached);
        Self { view, root, holders, sources, ignore: GitIgnore::new(view.locator, root) }
    }

    /// The files of rule folders that are rules, whether or not their filters hold here.
    pub fn rule_files(&self) -> impl Iterator<Item = &Source> {
        let is_rule = |source: &&Source| {
            let has_header = source.origin.place.is_none_or(|place| place.kind == Kind::Rule)
                || source.refusal == Some(Reason::GuardOnly);
            has_header && source.importer.is_none() && source.scope.is_some() && source.content.is_some()
        };
        self.sources.iter().filter(is_rule).filter(|source| source.refusal != Some(Reason::Disabled))
    }

    /// The guards that are in force.
    pub fn guards(&self) -> Vec<Guard> {
        let mut guards = self.guards_of_any_branch();
        guards.retain(|guard| guard.holds_on(|| self.branch()));
        guards
    }

    /// `guards`, and a warning for each rule that may forbid something in `paths` but cannot be applied.
    pub fn guards_for(&self, paths: &[PathBuf], verifies: bool, findings: &Findings) -> (Vec<Guard>, Vec<Finding>) {
        let (mut guards, mut warnings, branch) = (self.guards_of_any_branch(), Vec::new(), self.branch());
        guards.retain(|guard| {
            let holds = guard.holds_on(|| branch.clone());
            let matters = guard.judges_diffs() || (verifies && guard.verification().is_some());
            let broken = guard.header.broken.iter().find(|broken| broken.subject != Some(Subject::Commands));
            let (line, cause, remedy) = match broken {
                Some(broken) if holds => {
                    (broken.error.line, "a part of it cannot be read", "run `dsh-sidecar check`, and correct the rule")
                }
                _ if !holds && branch.is_none() && matters => (
                    1,
                    "it holds on some branches only, and none is checked out",
                    "check the branch out, as `git switch -C NAME` does",
                ),
                _ => return holds,
            };
            // No rule file is searched, so one that is only moved or edited needs no guard that is about all files.
            let skips_rules = guard.header.globs.is_empty() && guard.lock().is_none();
            if paths.iter().any(|path| guard.covers(path) && !(skips_rules && RuleFolder::of(path).is_some())) {
                let message = format!("the files were not held to all of the rule {}: {cause}", guard.source.name());
                let at = (guard.rule(), line);
                warnings.push(findings.finding(Severity::Warning, Code::NotChecked, at, message, remedy).about(guard));
            }
            holds
        });
        (guards, warnings)
    }

    fn branch(&self) -> Option<String> {
        let named = |name: &&str| std::env::var(name).ok().filter(|branch| !branch.is_empty());
        self.view.branch(self.root).or_else(|| BRANCH_VARIABLES.iter().find_map(named))
    }

    /// Whether a sound checkout may lack this path: git ignores it, as it does a build's output, or it lies in a
    /// submodule, which is an empty folder until it is fetched.
    pub fn may_lack(&self, path: &Path) -> bool {
        let (locator, path) = (self.view.locator, self.view.locator.trace(path).real);
        let is_submodule = |folder: &Path| {
            let listing = locator.folder(folder).and_then(|found| locator.list(&found));
            listing.is_ok_and(|listing| listing.count() == 0 || listing.contains(".git"))
        };
        self.ignore.is_ignored(&path, true)
            || self.ignore.is_ignored(&path, false)
            || self.view.chain_to(&path).into_iter().skip(1).any(is_submodule)
    }

    pub fn guards_of_any_branch(&self) -> Vec<Guard> {
        let sources = BTreeSet::from_iter(self.sources.iter().filter_map(|source| GuardSource::of(self.view, source)));
        sources.into_iter().filter_map(|source| Guard::new(source, self.view.home())).collect()
    }

    /// Every file of the setup, of any kind.
    pub fn documents(&self, items: &[Item]) -> BTreeSet<PathBuf> {
        let read = self.sources.iter().filter(|source| source.content.is_some() && source.importer.is_none());
        let others = items.iter().filter(|item| item.kind != Kind::Rule).map(|item| item.path.clone());
        let instructions = self.holders.iter().flat_map(|holder| {
            let sent_by_dsh = crate::dsh::instructions::DEFAULT_NAMES.iter().map(|name| holder.join(name));
            sent_by_dsh.filter(|path| self.view.locator.folder(path).is_ok())
        });
        read.map(|source| source.file().to_owned()).chain(others).chain(instructions).collect()
    }
}

/// A file's whole text, if the project boundary allows it.
pub fn text_of(view: &DiskView, path: &Path) -> Option<Arc<Text>> {
    let file = view.locator.folder(path).ok()?;
    view.boundary.admit(&file).ok()?;
    view.read_up_to(&file, MAX_CAP_BYTES).ok()
}

/// `web/` for `web/.claude/rules/a.md` and for `web/CLAUDE.md`.
fn holder_of(file: &str) -> Option<&str> {
    let holders =
        table::places(Kind::Instructions).filter_map(|place| file.strip_suffix(place.path)?.strip_suffix('/'));
    // `web/.claude/CLAUDE.md` is `web`'s.
    holders.min().or_else(|| file.rfind("/.").map(|hidden| &file[..hidden]))
}
