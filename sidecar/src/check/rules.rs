//! Every rule and instruction file of a project, read as a live session would read it.

use crate::{
    files::disk::Text,
    git::Checkout,
    guard::{Guard, GuardSource},
    project::{Item, Kind, table},
    rules::{
        SessionFacts,
        config::MAX_CAP_BYTES,
        reason::Reason,
        sources::{self, DiskView, Source},
    },
};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

pub struct Rules<'a> {
    pub view: &'a DiskView<'a>,
    pub root: &'a Path,
    /// The folders that may hold setup of their own.
    pub holders: BTreeSet<PathBuf>,
    pub sources: Vec<Source>,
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
        Self { view, root, holders, sources }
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
        guards.retain(|guard| guard.holds_on(|| self.view.branch(self.root)));
        guards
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
