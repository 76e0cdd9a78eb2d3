//! `requires` in a chat: which of its changes still lack their companion, before a commit and at a turn's end.
//!
//! Only the chat's own changes need a companion. Any change on the branch can be one.

use super::{branches::Branches, chat::Chat, judge::Judgement, predict::Prediction, state::Lasting, words};
use crate::{
    call::Call,
    files::disk,
    git::{self, Checkout},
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
    /// Its turn has ended, so it holds up only a commit.
    is_past: bool,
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
        self.needs.values().flat_map(BTreeMap::values).any(|need| !need.is_past)
    }

    pub fn open_needs<'g>(&self, guards: &[&'g Guard]) -> Vec<Open<'g>> {
        let of_guard = |guard: &&'g Guard| {
            let (guard, files) = (*guard, self.needs.get(guard.rule()).into_iter().flatten());
            files.filter(|(_, need)| !need.is_past).filter_map(move |(path, need)| {
                let violation = guard.unaccompanied(path).filter(|one| need.unmet.contains(&one.restriction.id))?;
                Some(Open { violation, blame: need.blame.clone() })
            })
        };
        guards.iter().flat_map(of_guard).collect()
    }
}

impl Chat<'_> {
    /// On any branch, since the change may be committed on another.
    pub fn note_need(&mut self, path: &Path, blame: &Blame) {
        for guard in self.known.guards.list.iter().filter(|guard| guard.needs_companion(path)) {
            let files = self.state.lasting.needs.entry(guard.rule().to_owned()).or_default();
            let is_news = match files.get(path) {
                Some(earlier) => earlier.is_past || !blame.is_uncertain,
                None => files.len() < MAX_FILES_PER_RULE || files.values().all(|need| need.is_past),
            };
            // A change that may be the user's never sends the agent back, so the model hears of it at once.
            let is_deferred = !blame.is_uncertain || guard.header.action != GuardAction::Block;
            if is_news {
                files
                    .insert(path.to_owned(), Need { blame: Blame { is_deferred, ..blame.clone() }, ..Need::default() });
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
            let changed = if holds { self.changed_on_branch(guard) } else { Some(Vec::new()) };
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

    /// At a turn's end. What is unmet stays, for the agent's next commit.
    pub fn close_needs(&mut self) {
        let mut needs = std::mem::take(&mut self.state.lasting.needs);
        needs.retain(|_, files| {
            files.retain(|_, need| {
                need.is_past |= self.answers_for(&need.blame.agent);
                !need.is_past || !need.unmet.is_empty()
            });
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
        for command in &call.script.commands {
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
            for guard in waiting.extract_if(.., is_judged) {
                let needs = self.state.lasting.needs.get(guard.rule()).into_iter().flat_map(BTreeMap::keys);
                if !needs.chain(&written).any(|path| guard.needs_companion(path)) {
                    continue;
                }
                match self.changed_on_branch(guard) {
                    Some(changed) => {
                        let changed = BTreeSet::from_iter(changed.into_iter().chain(written.iter().cloned()));
                        judgement.violations.extend(guard.judge_companions(&Vec::from_iter(changed)));
                    }
                    None if guard.header.action == GuardAction::Warn => {}
                    None => judgement.doubts.push(words::no_history(self.root(), guard.rule())),
                }
            }
        }
    }

    fn checkout_of(&self, path: &Path) -> Option<Checkout> {
        Checkout::around(self.view.locator, path, self.view.home())
    }

    /// The guard's changed companions, and those of the chat's changes that the branch still has.
    fn changed_on_branch(&self, guard: &Guard) -> Option<Vec<PathBuf>> {
        let (root, files) = (self.checkout_of(&guard.source.base)?.root, self.state.lasting.needs.get(guard.rule()));
        let is_wanted = |path: &Path| files.is_some_and(|files| files.contains_key(path)) || guard.is_companion(path);
        let question = format!("changes in {} for {}", root.display(), guard.requirement()?.0.id);
        disk::consult(self.view.locator.disk, &question, || git::changed_on_branch(&root, is_wanted))
    }
}
