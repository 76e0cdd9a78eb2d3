//! One rule's guard: its restrictions, and the files, folders and branches for which they hold.

use super::{
    GuardAction, GuardSource, Offence, Violation,
    exemptions::Exemptions,
    kinds::{
        self, GuardKind, Lock, TextSearch,
        forbid_discards::{self, Stake},
        waiver::Waivers,
    },
    mark,
};
use crate::{
    files::spelling,
    pattern::glob::{self, BareGlob, Glob},
    permission::lists::Permission,
    rules::{
        self, Clause, Dialect, GuardHeader, RuleFolder,
        guard_keys::{EXCEPT, EXCEPT_FILES_WITH, EXCEPT_MATCHES, Subject},
        sources,
    },
    shell::Command,
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(Debug)]
pub struct Guard {
    pub source: GuardSource,
    /// An entry of a list of permissions has only its action here.
    pub header: GuardHeader,
    /// The rule's waivers come first.
    pub restrictions: Vec<Restriction>,
    pub exemptions: Exemptions,
    pub permission: Option<Arc<Permission>>,
    /// The worktrees that have their own copy of this guard.
    pub yields_in: Vec<PathBuf>,
    home: Option<PathBuf>,
}

#[derive(Debug)]
pub struct Restriction {
    /// The same for as long as the rule has this value under this key, and the same `except`.
    pub id: u32,
    /// As the rule has it.
    pub text: String,
    pub kind: Box<dyn GuardKind>,
}

/// What became of a guard when its rule was edited.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Revision {
    /// It still refuses all that it did.
    Upheld,
    /// Something was rewritten, and may refuse more or less.
    Changed,
    Weakened,
}

impl Guard {
    /// `None` when the header has no guard.
    pub fn new(source: GuardSource, home: Option<&Path>) -> Option<Self> {
        let restriction = |key: &str, text: &str, kind: Box<dyn GuardKind>| {
            let id = mark::digest(format!("{}\0{key}\0{text}", source.rule.display()).into_bytes());
            Restriction { id, text: text.to_owned(), kind }
        };
        let mut restrictions = vec![restriction("", "", Box::new(Waivers(source.name().to_owned())))];
        let (mut header, mut permission) = (GuardHeader::default(), None);
        if let Some(entry) = &source.permission {
            let entry_kind = Arc::new(Permission::new(entry, &source.base, home)?);
            header.action = if entry.asks { GuardAction::Ask } else { GuardAction::Block };
            restrictions.push(restriction("", &entry.entry, Box::new(entry_kind.clone())));
            permission = Some(entry_kind);
        } else {
            let dialect = RuleFolder::of(&source.rule).map_or(Dialect::Dsh, |folder| folder.dialect);
            header = rules::read_guard(&source.header, dialect)?;
            if header.globs.is_empty() {
                let globs = source.entry_globs.iter().filter_map(|typed| Glob::trigger(typed, BareGlob::AnyDepth).ok());
                header.globs = globs.collect();
                header.check_code_patterns();
            }
            let except = [EXCEPT, EXCEPT_FILES_WITH, EXCEPT_MATCHES].into_iter().flat_map(|key| header.values(key));
            let except: String = except.map(|pattern| format!("\0{pattern}")).collect();
            restrictions.extend(header.clauses.iter().filter_map(|one| {
                Some(restriction(&format!("{}{except}", one.key.name), &one.text, kinds::of(one, &header)?))
            }));
        }
        let (exemptions, home) = (Exemptions::of(&header), home.map(Path::to_owned));
        Some(Self { source, header, restrictions, exemptions, permission, yields_in: Vec::new(), home })
    }

    pub fn rule(&self) -> &Path {
        &self.source.rule
    }

    pub fn waivers(&self) -> &Restriction {
        &self.restrictions[0]
    }

    /// The restrictions that search a file's text. A rule without any has no waivers in files either.
    pub fn searches(&self) -> impl Iterator<Item = (&Restriction, &dyn TextSearch)> {
        let has_own = self.restrictions[1..].iter().any(|one| one.kind.as_text_search().is_some());
        self.restrictions.iter().filter(move |_| has_own).filter_map(|one| Some((one, one.kind.as_text_search()?)))
    }

    /// A rule file may quote what it forbids.
    pub fn searches_in(&self, path: &Path) -> bool {
        self.searches().next().is_some()
            && self.covers(path)
            && !self.source.is_at(path)
            && RuleFolder::of(path).is_none()
    }

    pub fn lock(&self) -> Option<(&Restriction, Lock)> {
        self.restrictions.iter().find_map(|one| Some((one, one.kind.lock()?)))
    }

    pub fn locks(&self, path: &Path) -> Option<(&Restriction, Lock)> {
        self.lock().filter(|_| self.covers(path))
    }

    pub fn verification(&self) -> Option<&str> {
        self.restrictions.iter().find_map(|one| one.kind.verification())
    }

    /// Whether a program's change of its files matters.
    pub fn follows_files(&self) -> bool {
        self.header.is_about(Subject::Files)
    }

    /// Whether a diff alone can break it.
    pub fn judges_diffs(&self) -> bool {
        self.searches().next().is_some()
            || self.requirement().is_some()
            || (self.lock().is_some() && !self.exemptions.has_generators())
    }

    /// Whether a call's arguments alone can break it.
    pub fn judges_calls(&self) -> bool {
        self.searches().next().is_some() || self.lock().is_some() || self.header.is_about(Subject::Commands)
    }

    /// Whether `path` is one of the rule's files.
    pub fn covers(&self, path: &Path) -> bool {
        if self.yields_at(path) {
            return false;
        }
        if let Some(permission) = &self.permission {
            return permission.is_about_edits() && permission.covers_path(path);
        }
        let (globs, base) = (&self.header.globs, &self.source.base);
        let selects = || glob::any_selects(globs, |glob| glob.matches_from(base, path, self.home.as_deref()));
        if globs.iter().all(|glob| glob.is_exclusion) {
            spelling::is_within(path, base) && (globs.is_empty() || selects())
        } else {
            selects()
        }
    }

    /// The folders and files that its globs spell out, such as `data/raw` for `data/raw/**`.
    pub fn named_places(&self) -> Vec<PathBuf> {
        let place = |typed: &str| {
            let typed = glob::with_slashes(typed);
            let names = typed.split('/').take_while(|name| !glob::has_wildcard(name));
            let relative: PathBuf = names.filter(|name| !matches!(*name, "" | ".")).collect();
            relative.iter().next().is_some().then(|| self.source.base.join(relative))
        };
        // A denial of reads often stands for a build's output, which a command may well delete.
        let entry = self.permission.as_ref().filter(|permission| !permission.is_about_reads());
        let of_entry = entry.and_then(|permission| permission.entry.split_once('(')?.1.strip_suffix(')'));
        let of_header = self.header.globs.iter().filter(|glob| !glob.is_exclusion).map(|glob| glob.typed.as_str());
        of_header.chain(of_entry).filter_map(place).collect()
    }

    /// Whether it holds for a command or a call that runs in `folder`. An unknown folder may be any of the project's.
    pub fn holds_in(&self, folder: Option<&Path>) -> bool {
        let Some(folder) = folder else { return self.source.checkout.is_none() };
        let home = if self.source.is_nested { Some(&self.source.base) } else { self.source.checkout.as_ref() };
        home.is_none_or(|home| spelling::is_within(folder, home)) && !self.yields_at(folder)
    }

    /// Whether `exceptOutside` lets the command pass. `real` gives a path as the guard knows it.
    pub fn is_out_of_reach(&self, command: &Command, real: impl Fn(&Path) -> PathBuf) -> bool {
        let project = self.source.checkout.as_ref().unwrap_or(&self.source.base);
        self.exemptions.except_outside && command.works_outside(|place| spelling::is_within(&real(place), project))
    }

    fn yields_at(&self, path: &Path) -> bool {
        self.yields_in.iter().any(|worktree| spelling::is_within(path, worktree))
    }

    /// `None` is a detached head, or no repository.
    pub fn holds_on(&self, branch: impl FnOnce() -> Option<String>) -> bool {
        sources::check_branch(&self.header.branches, branch).is_ok()
    }

    /// No part of it could be read.
    pub fn is_only_broken(&self) -> bool {
        self.permission.as_ref().map_or(self.header.clauses.is_empty(), |permission| permission.doubt.is_some())
    }

    /// By the command's words alone, as for an example or a past call: whatever it could discard is taken to be there.
    pub fn judge_command(&self, command: &Command) -> Option<Violation<'_>> {
        self.judge_words(command).or_else(|| {
            let is_at_stake = forbid_discards::stakes(command, None).iter().any(Stake::is_plain);
            self.discard_by(command, Vec::new()).filter(|_| is_at_stake)
        })
    }

    /// What `command` breaks if it discards work. `lost` names the work, where git could say what it is.
    pub fn discard_by(&self, command: &Command, lost: Vec<String>) -> Option<Violation<'_>> {
        let restriction = self.restrictions.iter().find(|one| one.kind.forbids_discards())?;
        let offence = Offence::Discard { text: command.text(), lost };
        (!self.exemptions.excepts_command(command)).then_some(Violation { guard: self, restriction, offence })
    }

    /// Without `forbidDiscards`, for which the gate asks git.
    pub fn judge_words(&self, command: &Command) -> Option<Violation<'_>> {
        let forbids = |one: &&Restriction| one.kind.forbids_command(command);
        let own = self.restrictions[1..].iter().rfind(forbids).filter(|_| !self.exemptions.excepts_command(command));
        let restriction = own.or(Some(self.waivers()).filter(forbids))?;
        Some(Violation { guard: self, restriction, offence: Offence::Command { text: command.text() } })
    }

    pub fn denies_reads(&self) -> bool {
        self.permission.as_ref().is_some_and(|permission| permission.is_about_reads())
    }

    pub fn judge_read(&self, path: &Path) -> Option<Violation<'_>> {
        let restriction =
            self.restrictions.iter().find(|one| one.kind.forbids_reading(path) && !self.yields_at(path))?;
        Some(Violation { guard: self, restriction, offence: Offence::Read { path: path.to_owned() } })
    }

    /// What would become of the guard if its file had this text.
    pub fn revision_by_text(&self, text: &str) -> Revision {
        if self.permission.is_none() {
            let source = GuardSource { header: GuardSource::header_of(text), ..self.source.clone() };
            return self.revision_by(Self::new(source, self.home.as_deref()).as_ref());
        }
        if self.source.is_in(text) || self.is_only_broken() { Revision::Upheld } else { Revision::Changed }
    }

    /// By the spelling alone: two patterns are not compared by what they match.
    pub fn revision_by(&self, newer: Option<&Self>) -> Revision {
        let Some(newer) = newer.filter(|_| !self.is_only_broken()) else {
            return if self.is_only_broken() { Revision::Upheld } else { Revision::Weakened };
        };
        if self.permission.is_some() {
            let is_kept =
                self.source.permission.as_ref().zip(newer.source.permission.as_ref()).is_some_and(|(old, new)| {
                    old.entry == new.entry
                        && (old.asks || !new.asks)
                        && new.exceptions.iter().all(|one| old.exceptions.contains(one))
                });
            return if is_kept { Revision::Upheld } else { Revision::Changed };
        }
        let (old, new) = (&self.header, &newer.header);
        let texts = |clauses: &[Clause]| Vec::from_iter(clauses.iter().map(|one| (one.key.name, one.text.clone())));
        // A new exemption may be for a new clause alone.
        let has_new_clause = of_list(texts(&new.clauses), texts(&old.clauses)) != Revision::Upheld;
        let worst_by_exemptions = if has_new_clause { Revision::Changed } else { Revision::Weakened };
        let globs = |header: &GuardHeader, are_exclusions: bool| -> Vec<String> {
            let globs = header.globs.iter().filter(|glob| self.follows_files() && glob.is_exclusion == are_exclusions);
            globs.map(|glob| glob.typed.clone()).collect()
        };
        let revisions = [
            of_list(texts(&old.clauses), texts(&new.clauses)),
            of_list(texts(&new.exemptions), texts(&old.exemptions)).min(worst_by_exemptions),
            of_scope(globs(old, false), globs(new, false)),
            of_list(globs(new, true), globs(old, true)),
            of_scope(old.branches.clone(), new.branches.clone()),
            if new.action < old.action { Revision::Weakened } else { Revision::Upheld },
        ];
        revisions.into_iter().max().unwrap_or(Revision::Upheld)
    }
}

/// For a list of which more is stricter.
fn of_list<T: PartialEq>(old: Vec<T>, new: Vec<T>) -> Revision {
    match (old.iter().all(|item| new.contains(item)), new.iter().all(|item| old.contains(item))) {
        (true, _) => Revision::Upheld,
        (false, true) => Revision::Weakened,
        (false, false) => Revision::Changed,
    }
}

/// For a list that stands for everything while it is empty.
fn of_scope(old: Vec<String>, new: Vec<String>) -> Revision {
    let adds_exclusion = new.iter().any(|item| item.starts_with('!') && !old.contains(item));
    match (old.is_empty(), new.is_empty()) {
        (_, true) => Revision::Upheld,
        _ if old.is_empty() || adds_exclusion => Revision::Changed,
        _ => of_list(old, new),
    }
}
