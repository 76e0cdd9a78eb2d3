//! `requires` in a chat: which of its changes still lack their companion, before a commit and at a turn's end.
//!
//! A commit is judged by what it holds, and a turn by the chat's own changes. At a turn's end any change on the branch
//! can be a companion, and at a commit one that is committed by the end of the call.

use super::{
    branches::Branches,
    chat::Chat,
    judge::Judgement,
    predict::Prediction,
    scan::Changed,
    staging::{self, Staging},
    state::Lasting,
    words,
};
use crate::{
    call::Call,
    files::disk,
    git::{
        self, Checkout,
        unsaved::{self, Uncommitted},
    },
    guard::{
        Guard, GuardAction, Offence, Violation,
        tally::{Blame, Open},
    },
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

/// One companion serves all of a rule's files, so a few of them can stand for the rest.
const MAX_FILES_PER_RULE: usize = 200;

/// By rule, and then by file.
pub type Needs = BTreeMap<PathBuf, BTreeMap<PathBuf, Need>>;

/// A change of the chat's that needs a companion. A stored format.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Need {
    blame: Blame,
    /// The restrictions that it broke when git was last asked.
    unmet: BTreeSet<u32>,
    /// The commit before it, if the call that made the change may also have committed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<String>,
}

/// A change that is not committed before the call.
struct Pending {
    /// The places in the script of the commits that may hold it.
    commits: Vec<usize>,
    /// The call itself makes it.
    is_written: bool,
}

/// The rules that stop asking for a companion if a call with these violations runs, since it was let through.
pub fn excused_by(violations: &[Violation]) -> Vec<PathBuf> {
    let excusing = violations.iter().filter(|one| match one.offence {
        Offence::Unaccompanied { .. } => true,
        Offence::Command { .. } => one.is_waiver(),
        _ => false,
    });
    Vec::from_iter(BTreeSet::from_iter(excusing.map(|one| one.guard.rule().to_owned())))
}

impl Lasting {
    /// Changes the blame for each of `open`. One for which `keep` gives false is forgotten.
    pub fn update(&mut self, open: &[Open], mut keep: impl FnMut(&mut Blame) -> bool) {
        self.tallies.update(open, &mut keep);
        for Open { violation, .. } in open {
            if let (Offence::Unaccompanied { path }, Some(files)) =
                (&violation.offence, self.needs.get_mut(violation.guard.rule()))
            {
                files.retain(|file, need| file != path || keep(&mut need.blame));
            }
        }
    }

    pub fn has_due_need(&self) -> bool {
        self.needs.values().any(|files| !files.is_empty())
    }

    pub fn open_needs<'g>(&self, guards: &[&'g Guard]) -> Vec<Open<'g>> {
        let of_guard = |guard: &&'g Guard| {
            let (guard, files) = (*guard, self.needs.get(guard.rule()).into_iter().flatten());
            files.filter_map(move |(path, need)| {
                let violation = guard.unaccompanied(path).filter(|one| need.unmet.contains(&one.restriction.id))?;
                Some(Open { violation, blame: need.blame.clone() })
            })
        };
        guards.iter().flat_map(of_guard).collect()
    }
}

impl Chat<'_> {
    /// On any branch, since the change may be committed on another.
    pub fn note_need(&mut self, found: &Changed, blame: &Blame) {
        let path = &found.change.path;
        for guard in self.known.guards.list.iter().filter(|guard| guard.needs_companion(path)) {
            let files = self.state.lasting.needs.entry(guard.rule().to_owned()).or_default();
            let is_news = match files.get(path) {
                Some(_) => !blame.is_uncertain,
                None => files.len() < MAX_FILES_PER_RULE,
            };
            // A change that may be the user's never sends the agent back, so the model hears of it at once.
            let is_deferred = !blame.is_uncertain || guard.header.action != GuardAction::Block;
            if is_news {
                let (blame, since) = (Blame { is_deferred, ..blame.clone() }, found.before_own_commits.clone());
                files.insert(path.to_owned(), Need { blame, since, ..Need::default() });
            }
        }
    }

    /// Asks git which needs are unmet. After a call, that is done only for a rule of which the model must hear at once.
    pub fn review_needs(&mut self, is_at_stop: bool) {
        let known = self.known.clone();
        let is_urgent = |need: &Need| !need.blame.is_deferred && !need.blame.was_told_to_model;
        for guard in self.guards(&known) {
            let (Some((restriction, _)), Some(files)) =
                (guard.requirement(), self.state.lasting.needs.get(guard.rule()))
            else {
                continue;
            };
            if !files.iter().any(|(path, need)| guard.covers(path) && (is_at_stop || is_urgent(need))) {
                continue;
            }
            let holds = guard.holds_on(|| self.checkout_of(&guard.source.base)?.branch(self.view.locator));
            let changed = if holds { self.changed_on_branch(guard, Some(files)) } else { Some(Vec::new()) };
            if changed.is_none() {
                self.tell_once(words::no_history(self.root(), guard.rule()));
            }
            let unmet = guard.judge_companions(&changed.unwrap_or_default());
            let files = self.state.lasting.needs.get_mut(guard.rule()).into_iter().flatten();
            for (path, need) in files.filter(|(path, _)| guard.covers(path)) {
                if unmet.iter().any(|one| one.offence.path() == Some(path)) {
                    need.unmet.insert(restriction.id);
                } else {
                    need.unmet.remove(&restriction.id);
                    need.blame.was_told_to_model |= need.blame.is_uncertain;
                }
            }
        }
    }

    /// At a turn's end, so that what is unmet does not continue the next turn.
    pub fn close_needs(&mut self) {
        let mut needs = std::mem::take(&mut self.state.lasting.needs);
        needs.retain(|_, files| {
            files.retain(|_, need| !self.answers_for(&need.blame.agent));
            !files.is_empty()
        });
        self.state.lasting.needs = needs;
    }

    /// Adds what the call's commits would break. The files that the call itself spells out count as changed.
    pub fn judge_commits<'g>(
        &self,
        call: &Call,
        prediction: &Prediction,
        guards: &[&'g Guard],
        judgement: &mut Judgement<'g>,
    ) {
        let is_waived = |guard: &Guard| {
            let mut waivers = judgement.violations.iter().filter(|one| one.is_waiver() && one.offence.path().is_none());
            waivers.any(|one| one.guard.rule() == guard.rule())
        };
        let mut waiting = guards.to_vec();
        waiting.retain(|guard| guard.requirement().is_some() && !is_waived(guard));
        let commands = &call.script.commands;
        let Some(last) = commands.iter().rposition(staging::is_commit).filter(|_| !waiting.is_empty()) else { return };

        // By checkout, and then by place in the script, the branch of each commit.
        let mut commits: BTreeMap<PathBuf, BTreeMap<usize, Option<String>>> = BTreeMap::new();
        let mut branches = Branches::new(&self.view);
        for (index, command) in commands[..=last].iter().enumerate() {
            branches.follow(command);
            let folder = command.folder.as_deref().or(self.folder()).filter(|_| staging::is_commit(command));
            if let Some(checkout) = folder.and_then(|folder| self.checkout_of(folder)) {
                commits.entry(checkout.root).or_default().insert(index, branches.head_at(folder).branch());
            }
        }
        let staging = Staging::of(&commands[..=last], &self.view);
        let mut by_checkout = BTreeMap::new();
        for guard in waiting {
            let Some(checkout) = self.checkout_of(&guard.source.base) else { continue };
            let Some(commits) = commits.get(&checkout.root) else { continue };
            let is_judged = |index: &usize| commits.get(index).is_some_and(|branch| guard.holds_on(|| branch.clone()));
            if !commits.keys().any(is_judged) {
                continue;
            }
            let pending = by_checkout
                .entry(checkout.root.clone())
                .or_insert_with(|| self.pending(&checkout, &staging, prediction));
            let changed = pending.as_ref().and_then(|pending| {
                let held = pending.iter().filter(|(_, file)| file.commits.iter().any(is_judged)).map(|(path, _)| path);
                let mut changed = Vec::from_iter(held.filter(|path| guard.needs_companion(path)).cloned());
                if !changed.is_empty() {
                    let is_held = |file: &Pending| file.commits.iter().any(|index| commits.contains_key(index));
                    changed.extend(self.committed_companions(guard, &checkout.root, pending, is_held)?);
                }
                Some(changed)
            });
            match changed {
                Some(changed) => judgement.violations.extend(guard.judge_companions(&changed)),
                None if guard.header.action == GuardAction::Warn => {}
                None => judgement.doubts.push(words::no_history(self.root(), guard.rule())),
            }
        }
    }

    /// The files that matter to a `requires` and are not committed yet, those that the call writes among them.
    fn pending(
        &self,
        Checkout { root, git_folder, .. }: &Checkout,
        staging: &Staging,
        prediction: &Prediction,
    ) -> Option<BTreeMap<PathBuf, Pending>> {
        let (locator, question) = (self.view.locator, format!("uncommitted in {}", root.display()));
        let matters = |path: &Path| {
            self.known.guards.list.iter().any(|guard| guard.needs_companion(path) || guard.is_companion(path))
        };
        let path_of = |file: &Uncommitted| root.iter().chain(Path::new(&file.name)).collect::<PathBuf>();
        let ask_git = || {
            Some(Vec::from_iter(unsaved::files(root, &[], true)?.into_iter().filter(|file| matters(&path_of(file)))))
        };
        let files: Vec<Uncommitted> = disk::consult(locator.disk, &question, ask_git)?;
        let mut pending = BTreeMap::new();
        for file in &files {
            let commits = staging.commits_of(&path_of(file), file.is_staged(), !file.is_untracked());
            pending.insert(path_of(file), Pending { commits, is_written: false });
        }
        let ignore = prediction.ignore_files(root);
        for (path, file) in prediction.files.iter().filter(|(path, _)| matters(path)) {
            if file.may_change() && !path.starts_with(git_folder) && !ignore.is_ignored(path, false) {
                let commits = staging.commits_of(path, false, locator.locate(path).is_ok());
                pending.entry(path.clone()).or_insert(Pending { commits, is_written: true }).is_written = true;
            }
        }
        Some(pending)
    }

    /// The guard's companions that the branch has in a commit once the call is over.
    fn committed_companions(
        &self,
        guard: &Guard,
        root: &Path,
        pending: &BTreeMap<PathBuf, Pending>,
        is_held: impl Fn(&Pending) -> bool,
    ) -> Option<Vec<PathBuf>> {
        let mut companions = self.changed_on_branch(guard, None)?;
        let written = pending.iter().filter(|(path, file)| file.is_written && guard.is_companion(path));
        companions.extend(written.map(|(path, _)| path.clone()));
        if companions.is_empty() || companions.iter().any(|path| pending.get(path).is_none_or(&is_held)) {
            return Some(companions);
        }
        // The call leaves out the latest change of each, but an earlier one may be in a commit.
        let question = format!("commits in {} for {}", root.display(), guard.requirement()?.0.id);
        let ask_git = || git::committed_on_branch(root, |path| companions.iter().any(|one| one == path));
        disk::consult(self.view.locator.disk, &question, ask_git)
    }

    fn checkout_of(&self, path: &Path) -> Option<Checkout> {
        Checkout::around(self.view.locator, path, self.view.home())
    }

    /// The guard's changed companions, and those of `needs` that the branch still has.
    fn changed_on_branch(&self, guard: &Guard, needs: Option<&BTreeMap<PathBuf, Need>>) -> Option<Vec<PathBuf>> {
        let root = self.checkout_of(&guard.source.base)?.root;
        let is_wanted = |path: &Path| needs.is_some_and(|files| files.contains_key(path)) || guard.is_companion(path);
        let since = needs.into_iter().flat_map(BTreeMap::values).find_map(|need| need.since.as_deref());
        let question = format!("changes in {} for {}", root.display(), guard.requirement()?.0.id);
        disk::consult(self.view.locator.disk, &question, || git::changed_on_branch(&root, since, is_wanted))
    }
}
