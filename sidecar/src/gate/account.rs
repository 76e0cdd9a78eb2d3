//! Scans for changed files, decides whose work each change is, and counts it against the guards.

use super::{
    chat::{ChangedFiles, Chat},
    judge::MAX_NAMED_MATCHES,
    report::GuardNoticeKind::{Left, Problem},
    scan::{self, Changed, Findings, Gap},
    state::Unverified,
    ticket::{Phase, Reach, Ticket},
    words,
};
use crate::{
    failure::Result,
    files::disk,
    git::{self, Checkout},
    guard::{
        FileChange, Guard, Violation,
        kinds::Lock,
        tally::{Author, Blame, Tallies},
    },
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// The state travels with every request, so it follows only this many files, and only a few of them in detail.
pub const MAX_FOLLOWED_FILES: usize = 10_000;
const MAX_DETAILED_FILES: usize = 50;

/// How much of the project a scan looks at.
#[derive(Clone, Copy)]
pub enum Look<'a> {
    Everywhere,
    /// At these files and folders.
    At(&'a [PathBuf]),
}

impl Chat<'_> {
    /// Accounts for every change since the last scan, and reloads the guards. Gives whether no scan came late.
    pub fn catch_up(&mut self, look: Look, wait: Duration) -> Result<bool> {
        const MAX_ROUNDS: usize = 3;
        let deadline = Instant::now() + wait;
        if self.context.guards.is_empty() {
            self.reload(&BTreeSet::new(), &BTreeSet::new())?;
        }
        let is_owed = self.state.calls.iter().any(|call| call.phase == Phase::Ended && call.is_blurred);
        let (mut look, mut is_on_time) = (if is_owed { Look::Everywhere } else { look }, true);
        // A scan can find rule folders, and a call can change rules. The next snapshot must be one for the new guards.
        for round in 0..MAX_ROUNDS {
            let (scanned_for, mut holders, mut checked_out) =
                (self.known.scan_key.clone(), Vec::new(), BTreeSet::new());
            for root in self.scanned_roots() {
                let is_new_root =
                    !self.state.snapshots.contains_key(&root) && self.state.calls.iter().all(|call| !call.is_blurred);
                let Some(findings) = self.scan(&root, look, deadline, round) else { continue };
                is_on_time &= findings.gap != Some(Gap::Late);
                checked_out.extend(self.account(&root, &findings, is_new_root));
                holders.extend(findings.rule_holders);
            }
            self.reload(&holders.iter().map(PathBuf::as_path).collect(), &checked_out)?;
            if !is_on_time || self.known.scan_key == scanned_for {
                break;
            }
            look = Look::Everywhere;
        }
        if is_on_time {
            let is_job_over = !self.context.has_jobs && matches!(look, Look::Everywhere);
            self.state.calls.retain(|call| call.phase != Phase::Ended && !(call.phase == Phase::AsJob && is_job_over));
        } else {
            self.state.calls.iter_mut().for_each(|call| call.is_blurred = true);
        }
        Ok(is_on_time)
    }

    /// The project, unless that is a home folder, and the other checkouts that the chat has reached.
    fn scanned_roots(&self) -> BTreeSet<PathBuf> {
        let guards = self.known.in_force().iter().filter(|guard| guard.follows_files());
        let others = guards.filter_map(|guard| guard.source.checkout.as_ref()).chain(&self.known.list.worktrees);
        self.view.boundary.project.iter().chain(others).cloned().collect()
    }

    pub fn scanned_root_of(&self, path: &Path) -> Option<PathBuf> {
        self.scanned_roots().into_iter().rfind(|root| path.starts_with(root))
    }

    /// Keeps other chats from taking the changes of these files for their own.
    pub fn claim(&self, paths: &[PathBuf]) {
        self.scanned_roots().iter().for_each(|root| scan::claim(root, &self.context.chat, paths));
    }

    fn scan(&mut self, root: &Path, look: Look, deadline: Instant, round: usize) -> Option<Findings> {
        let since = self.state.snapshots.get(root).copied();
        let only = match look {
            Look::Everywhere => None,
            Look::At(paths) => Some(Vec::from_iter(paths.iter().filter(|path| path.starts_with(root)).cloned())),
        };
        if only.as_ref().is_some_and(Vec::is_empty) {
            return None;
        }
        let calls = &self.state.calls;
        let request = scan::Request {
            chat: self.context.chat.clone(),
            root: root.to_owned(),
            since,
            known: self.known.clone(),
            only,
            git_revisions: calls.iter().filter_map(|call| call.git_revisions.clone()).reduce(|a, b| [a, b].concat()),
            followed: self.state.lasting.tallies.paths().filter(|path| path.starts_with(root)).cloned().collect(),
        };
        let question = format!("scan {round} of {}", root.display());
        let findings: Findings = disk::consult(self.view.locator.disk, &question, || scan::scan(request, deadline));
        self.state.snapshots.extend(findings.snapshot.map(|number| (root.to_owned(), number)));
        Some(findings)
    }

    /// Gives the files that came with a new commit of the checkout.
    fn account(&mut self, root: &Path, findings: &Findings, is_new_root: bool) -> Vec<PathBuf> {
        let (known, calls) = (self.known.clone(), self.state.calls.clone());
        let branch = || Checkout::around(self.view.locator, root, self.view.home())?.branch(self.view.locator);
        // What a program writes is no business of a list of permissions.
        let is_followed =
            |guard: &&Guard| !matches!(guard.lock(), Some((_, Lock::OwnWrites))) && guard.holds_on(branch);
        let guards: Vec<&Guard> = known.guards.list.iter().filter(is_followed).collect();

        let mut changed: BTreeMap<(&str, bool), Vec<PathBuf>> = BTreeMap::new();
        let (mut by_strangers, mut checked_out) = (Tallies::default(), Vec::new());
        for found in &findings.changes {
            let (change, path) = (&found.change, &found.change.path);
            let (author, call) = author_of(found, &calls, &self.context.chat);
            match (&author, call) {
                (Author::Agent { blame, .. }, Some(call)) => {
                    self.note_work(&guards, found, blame);
                    if !call.is_file_tool {
                        changed.entry((&call.agent, false)).or_default().push(path.clone());
                    }
                }
                (Author::Git, _) => checked_out.extend(findings.has_head_moved.then(|| path.clone())),
                _ if findings.gap.is_some() || found.is_claimed => {}
                _ => {
                    let from_git = Some(&found.marks_from_git);
                    let stranger = Author::Agent { blame: Blame::default(), approved_rules: Vec::new(), from_git };
                    by_strangers.record(&guards, change, &stranger, MAX_NAMED_MATCHES);
                    if self.state.has_background_work {
                        changed.entry((&self.context.chat, true)).or_default().push(path.clone());
                    }
                }
            }
            let tallies = &mut self.state.lasting.tallies;
            let followed = tallies.paths().len();
            match followed {
                MAX_FOLLOWED_FILES.. if !tallies.has(path) => self.tell_once(words::too_many_violations()),
                MAX_DETAILED_FILES.. if !tallies.has(path) => tallies.record(&guards, change, &author, 5),
                _ => tallies.record(&guards, change, &author, MAX_NAMED_MATCHES),
            }
            let suspects = call.filter(|call| call.names(path)).map_or(&calls[..], std::slice::from_ref);
            for rule in suspects.iter().flat_map(|call| &call.generated_rules) {
                self.state.lasting.tallies.forget_lock(path, rule);
            }
        }

        let by_strangers: Vec<Violation> =
            by_strangers.open(&self.guards(&known)).into_iter().map(|open| open.violation).collect();
        let by_strangers: Vec<Violation> =
            by_strangers.into_iter().filter(|violation| !violation.is_waiver()).collect();
        if !by_strangers.is_empty() {
            let notice = self.wording().strangers_notice(&by_strangers);
            self.tell_user(Left, &by_strangers, notice);
        }
        match findings.gap {
            Some(Gap::TooManyNames) => self.tell_once(words::too_many_names(root)),
            Some(Gap::NoSnapshot)
                if !is_new_root
                    && calls.iter().any(|call| call.reach == Reach::Anything)
                    && guards.iter().any(|guard| guard.follows_files()) =>
            {
                self.tell_user(Problem, &[], words::snapshot_lost())
            }
            _ => {}
        }
        let changed = changed.into_iter();
        self.changed.extend(changed.map(|((agent, is_uncertain), paths)| ChangedFiles {
            agent: agent.into(),
            paths,
            is_uncertain,
        }));
        checked_out
    }

    /// What the last commit added against these rules counts as old from now on, as it does for `check`.
    pub fn waive_committed(&mut self, rules: &[PathBuf]) {
        let known = self.known.clone();
        let guards = Vec::from_iter(known.guards.list.iter().filter(|guard| rules.contains(&guard.source.rule)));
        let mut open = self.state.lasting.tallies.open(&guards);
        let mut by_checkout: BTreeMap<PathBuf, BTreeSet<&Path>> = BTreeMap::new();
        for path in open.iter().filter_map(|open| open.violation.offence.path()) {
            let Some(checkout) = Checkout::around(self.view.locator, path, self.view.home()) else { continue };
            by_checkout.entry(checkout.root).or_default().insert(path);
        }
        let last_commit = |(root, paths): (&PathBuf, &BTreeSet<&Path>)| -> Option<Vec<FileChange>> {
            let [before, after] = ["HEAD^", "HEAD"].map(|commit| git::files_at(root, commit, paths.iter().copied()));
            let changes = paths.iter().zip(before?).zip(after?).map(|((path, before), after)| {
                let [before, after] = [before, after].map(|blob| blob.map(|blob| known.guards.version(path, &blob)));
                FileChange { path: path.to_path_buf(), is_committed: before.is_some(), before, after }
            });
            Some(changes.collect())
        };
        if by_checkout.is_empty() {
            return;
        }
        let changes: Vec<FileChange> = disk::consult(self.view.locator.disk, "last commit", || {
            by_checkout.iter().filter_map(last_commit).flatten().collect()
        });
        let committed = known.guards.check_changes(&changes);
        let committed = BTreeSet::from_iter(committed.iter().map(|one| (one.restriction.id, one.offence.place())));
        open.retain(|open| committed.contains(&(open.violation.restriction.id, open.violation.offence.place())));
        self.state.lasting.tallies.update(&open, |_| false);
    }

    fn note_work(&mut self, guards: &[&Guard], found: &Changed, blame: &Blame) {
        let path = &found.change.path;
        self.state.idle_agents.clear();
        self.note_need(found, blame);
        for guard in guards.iter().filter(|guard| guard.verification().is_some() && guard.covers(path)) {
            let files = self.state.lasting.unverified.entry(guard.rule().to_owned()).or_default();
            let is_uncertain = blame.is_uncertain && files.get(path).is_none_or(|earlier| earlier.is_uncertain);
            if files.len() < MAX_FOLLOWED_FILES || files.contains_key(path) {
                files.insert(
                    path.clone(),
                    Unverified { agent: blame.agent.clone(), is_uncertain, ..Unverified::default() },
                );
            } else {
                self.tell_once(words::too_many_violations());
            }
        }
        if found.change.after.as_ref().is_some_and(|after| after.is_unread)
            && guards.iter().any(|guard| guard.searches_in(path))
        {
            self.tell_once(words::unread_notice(self.root(), path));
        } else if guards.iter().any(|guard| found.change.is_unparsed_for(guard)) {
            self.tell_once(words::unparsed(self.root(), path));
        }
    }

    pub fn tell_once(&mut self, problem: crate::message::Message) {
        if self.state.is_news(problem.english()) {
            self.tell_user(Problem, &[], problem);
        }
    }
}

/// Only a call that names a file is known to have changed it: the user may have saved the file meanwhile.
fn author_of<'a>(found: &'a Changed, calls: &'a [Ticket], main: &str) -> (Author<'a>, Option<&'a Ticket>) {
    let path = &found.change.path;
    let naming = calls.iter().rfind(|call| call.names(path));
    let reaching = |reach| calls.iter().rfind(|call| call.reach == reach && !found.is_claimed);
    let call = naming.or(reaching(Reach::Anything));
    if found.is_from_git || (call.is_none() && reaching(Reach::WhatGitBrings).is_some()) {
        return (Author::Git, None);
    }
    let Some(call) = call.filter(|_| !found.is_unclear) else { return (Author::Someone, None) };
    let is_rival = |other: &Ticket| other.reach == Reach::Anything && other.agent != call.agent;
    let blame = Blame {
        // The main agent answers for what any of several agents may have done.
        agent: if naming.is_none() && calls.iter().any(is_rival) { main.to_owned() } else { call.agent.clone() },
        is_uncertain: naming.is_none() || call.is_blurred || found.is_claimed,
        is_deferred: call.copies_into.contains(path),
        ..Blame::default()
    };
    // Of calls that run side by side, any may have changed a file that none names.
    let approved = naming.map_or(calls, std::slice::from_ref).iter().flat_map(|call| &call.approved);
    let approved_rules = approved.filter(|(_, file)| path.starts_with(file)).map(|(rule, _)| rule.as_path()).collect();
    (Author::Agent { blame, approved_rules, from_git: Some(&found.marks_from_git) }, Some(call))
}
