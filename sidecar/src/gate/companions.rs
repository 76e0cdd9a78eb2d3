//! `requires` in a chat: which of its changes still lack their companion, before a commit and at a turn's end.
//!
//! A commit is judged by what it holds, and a turn by the chat's own changes. Any change on the branch can be a companion.

use super::{
    branches::Branches, chat::Chat, judge::Judgement, predict::Prediction, scan::Changed, staging::Commit,
    state::Lasting, words,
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
    shell::Command,
};
use serde::{Deserialize, Serialize};
use std::{
    cell::LazyCell,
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
        let mut waiting = Vec::from_iter(guards.iter().copied().filter(|guard| guard.requirement().is_some()));
        let mut branches = Branches::new(&self.view);
        for (index, command) in call.script.commands.iter().enumerate() {
            if waiting.is_empty() {
                return;
            }
            branches.follow(command);
            let is_commit = command.is_git("commit") && !command.words.iter().any(|word| word == "--dry-run");
            let folder = command.folder.as_deref().or(self.folder()).filter(|_| is_commit);
            let Some(checkout) = folder.and_then(|folder| self.checkout_of(folder)) else { continue };
            let is_waived = |guard: &Guard| {
                judgement
                    .violations
                    .iter()
                    .any(|one| one.is_waiver() && one.offence.path().is_none() && one.guard.rule() == guard.rule())
            };
            waiting.retain(|guard| !is_waived(guard));
            let is_judged = |guard: &mut &Guard| {
                self.checkout_of(&guard.source.base).as_ref() == Some(&checkout)
                    && guard.holds_on(|| branches.head_at(folder).branch())
            };
            let ignore = prediction.ignore_files(&checkout.root);
            let written = prediction.files.iter().filter(|(path, file)| {
                file.may_change() && !path.starts_with(&checkout.git_folder) && !ignore.is_ignored(path, false)
            });
            let written = Vec::from_iter(written.map(|(path, _)| path.clone()));
            let held = LazyCell::new(|| self.held_by_commit(&call.script.commands[..=index], &checkout.root, &written));
            for guard in waiting.extract_if(.., is_judged) {
                let changed = held.clone().and_then(|mut changed| {
                    changed.retain(|path| guard.needs_companion(path));
                    if !changed.is_empty() {
                        changed.extend(self.changed_on_branch(guard, None)?);
                        changed.extend(written.iter().filter(|path| guard.is_companion(path)).cloned());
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
    }

    /// The changed files that the last of `commands`, a commit, may hold.
    fn held_by_commit(&self, commands: &[Command], root: &Path, written: &[PathBuf]) -> Option<Vec<PathBuf>> {
        let (locator, question) = (self.view.locator, format!("uncommitted in {}", root.display()));
        let needs_companion = |path: &Path| self.known.guards.list.iter().any(|guard| guard.needs_companion(path));
        let path_of = |file: &Uncommitted| root.iter().chain(Path::new(&file.name)).collect::<PathBuf>();
        let ask_git = || {
            Some(Vec::from_iter(
                unsaved::files(root, &[], true)?.into_iter().filter(|file| needs_companion(&path_of(file))),
            ))
        };
        let files: Vec<Uncommitted> = disk::consult(locator.disk, &question, ask_git)?;
        let commit = Commit::new(commands, locator)?;
        let by_git = files.iter().map(|file| (path_of(file), file.is_staged(), !file.is_untracked()));
        let all = by_git.chain(written.iter().map(|path| (path.clone(), false, locator.locate(path).is_ok())));
        let held = all.filter(|(path, is_staged, is_tracked)| commit.holds(path, *is_staged, *is_tracked));
        Some(Vec::from_iter(BTreeSet::from_iter(held.map(|(path, ..)| path))))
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
