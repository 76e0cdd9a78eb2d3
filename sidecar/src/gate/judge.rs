//! What the guards make of a tool call before it runs.

use super::{
    branches::{Branches, Head},
    chat::Chat,
    discards::Discards,
    predict::{Content, Predicted, Prediction},
    scan, words,
};
use crate::{
    call::Call,
    files::disk,
    guard::{
        FileChange, Guard, GuardAction, Guards, MAX_FILE_BYTES, Offence, Revision, Version, Violation,
        kinds::{Lock, waiver},
        tally::{Author, Blame},
    },
    message::Message,
    rules::config::Caller,
    rules::guard_keys::{FORBID_DISCARDS, Subject},
    secrets,
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

/// Of one pattern's matches in one file, a live chat keeps this many by place, and counts the rest.
pub const MAX_NAMED_MATCHES: usize = 100;

/// The rules whose guards a call would change, each with what becomes of the guard and of its file.
pub type Revised<'g> = BTreeMap<&'g Path, (Revision, &'g Guard, Content)>;

#[derive(Default)]
pub struct Judgement<'g> {
    pub violations: Vec<Violation<'g>>,
    /// Why guards that might have refused the call cannot be evaluated.
    pub doubts: Vec<Message>,
    pub revised: Revised<'g>,
    /// Files that the call may discard, although they hold a change that may be the user's.
    pub endangered: BTreeSet<PathBuf>,
    /// Read-only files that git does not have, which the call may delete for good.
    pub swept: BTreeSet<PathBuf>,
    /// Rules and read-only files that the call may delete or replace, where no scan follows it.
    pub taken_in_bulk: BTreeMap<PathBuf, &'g Guard>,
    /// The files into which it copies an old violation, perhaps to move it.
    pub copies_into: Vec<PathBuf>,
}

/// The paths whose checkouts and nested rules have a say in the call.
pub fn reached_by<'c>(call: &'c Call) -> BTreeSet<&'c Path> {
    const MAX_PATHS: usize = 2_000;
    let in_script = call.script.commands.iter().flat_map(|command| command.folder.iter().chain(&command.reads));
    let written = call.writes().map(|write| &write.path);
    call.file.iter().chain(&call.folder).chain(written).chain(in_script).take(MAX_PATHS).map(PathBuf::as_path).collect()
}

impl Chat<'_> {
    /// `all` are the chat's known guards, and `guards` those of them that hold.
    pub fn judge<'g>(&self, call: &Call, prediction: &Prediction, all: &Guards, guards: &[&'g Guard]) -> Judgement<'g> {
        let mut judgement = Judgement::default();
        let mut branches = Branches::new(&self.view);
        let of_commands = self.judge_commands(call, prediction, guards, &mut branches, &mut judgement.doubts);
        self.judge_files(prediction, all, guards, &branches, &mut judgement);
        self.spare_generated(call, all, guards, &mut judgement.violations);
        judgement.violations.extend(of_commands);
        judgement.violations.extend(self.waivers_in_message_files(call, prediction, guards));
        self.judge_commits(call, prediction, guards, &mut judgement);
        judgement.violations.extend(self.judge_reads(call, prediction, guards));

        for guard in guards.iter().filter(|guard| holds_for_call(guard, call)) {
            for restriction in &guard.restrictions {
                match restriction.kind.judge_call(call) {
                    Ok(offence) => {
                        judgement.violations.extend(offence.map(|offence| Violation { guard, restriction, offence }))
                    }
                    Err(doubt) => judgement.doubts.push(words::broken_guard(self.root(), guard.rule(), doubt)),
                }
            }
        }
        judgement.doubts.extend(self.broken_parts(call, prediction, guards));
        judgement.revised = revised(prediction, guards);
        self.find_losses(call, prediction, guards, &mut judgement);
        judgement
    }

    fn judge_commands<'g>(
        &self,
        call: &Call,
        prediction: &Prediction,
        guards: &[&'g Guard],
        branches: &mut Branches,
        doubts: &mut Vec<Message>,
    ) -> Vec<Violation<'g>> {
        let mut violations = Vec::new();
        let forbids_discards = guards.iter().any(|guard| guard.header.values(FORBID_DISCARDS).next().is_some());
        let follows_branches = forbids_discards || guards.iter().any(|guard| !guard.header.branches.is_empty());
        let view = self.view.fresh();
        let (mut discards, mut previous) = (Discards::new(&view, prediction), None);
        for command in &call.script.commands {
            let folder = command.folder.as_deref().map(|folder| self.view.locator.resolve(folder));
            let holding = guards.iter().filter(|guard| guard.holds_in(folder.as_deref()));
            let holding =
                holding.filter(|guard| !guard.is_out_of_reach(command, |path| self.view.locator.resolve(path)));
            let asks_git = forbids_discards && !command.is_git_alias();
            let lost = asks_git.then(|| discards.lost_by(command, previous.replace(command), branches)).flatten();
            let judge =
                |guard: &&'g Guard| guard.judge_words(command).or_else(|| guard.discard_by(command, lost.clone()?));
            for violation in holding.filter_map(judge) {
                let (guard, head) = (violation.guard, || branches.head_at(folder.as_deref()));
                let is_projects = guard.source.checkout.is_none() && guard.rule().starts_with(self.root());
                let is_elsewhere = || folder.as_deref().is_some_and(|folder| self.other_checkout(folder).is_some());
                // The project's branches are not those of another repository.
                if !guard.header.branches.is_empty() && is_projects && is_elsewhere() {
                    continue;
                }
                if !guard.header.branches.is_empty() && head() == Head::Unknown {
                    doubts.extend(
                        (violation.action() != GuardAction::Warn)
                            .then(|| words::unknown_branch(self.root(), guard.rule())),
                    );
                } else if guard.holds_on(|| head().branch()) {
                    violations.push(violation);
                }
            }
            if follows_branches {
                branches.follow(command);
            }
        }
        violations
    }

    /// Adds the violations that the call would make. One that exists already does not count, so a call may leave it.
    fn judge_files<'g>(
        &self,
        prediction: &Prediction,
        all: &Guards,
        guards: &[&'g Guard],
        branches: &Branches,
        judgement: &mut Judgement<'g>,
    ) {
        let changed = || prediction.files.iter().filter(|(_, file)| file.may_change());
        if changed().next().is_none() {
            return;
        }
        let mut tallies = self.state.lasting.tallies.clone();
        let this_call = Blame { agent: "this call".to_owned(), ..Blame::default() };
        let author = Author::Agent { blame: this_call.clone(), approved_rules: Vec::new(), from_git: None };
        let committed = self.committed(changed(), guards, &mut judgement.doubts);
        for (real, file) in changed() {
            let mut waiting = guards.to_vec();
            waiting.retain(|guard| guard.holds_on(|| branches.head_at(Some(real)).branch()));
            if file.after == Content::Absent {
                waiting.retain(|guard| !is_free_to_delete(prediction, guard, real));
            }
            // A guard may know the file by its real path, or through a link.
            for path in [real, &file.spelled] {
                let covering: Vec<&Guard> = waiting.extract_if(.., |guard| guard.covers(path)).collect();
                let version = |content: &Content, digest: &str| match content {
                    _ if covering.is_empty() => None,
                    Content::Absent => None,
                    Content::Text(text) => Some(all.version(path, text.as_bytes())),
                    Content::Unknown => Some(Version::unread(digest.to_owned())),
                };
                let (before, after) = (version(&file.before, "before"), version(&file.after, "after"));
                let change = FileChange { path: path.clone(), before, after, is_committed: committed.contains(real) };
                let is_unparsed =
                    |guard: &&Guard| guard.header.action != GuardAction::Warn && change.is_unparsed_for(guard);
                judgement.doubts.extend(covering.iter().any(is_unparsed).then(|| words::unparsed(self.root(), path)));
                tallies.record(&covering, &change, &author, MAX_NAMED_MATCHES);
            }
        }
        let new = tallies.open(guards).into_iter().filter(|open| open.blame == this_call);
        judgement.violations = new.map(|open| open.violation).collect();
        // Outside dsh, nothing would notice an original that stays.
        if self.view.config.caller == Caller::Dsh {
            self.spare_copies(judgement);
        }
    }

    /// A block is moved by writing it anew and then deleting the original, so a copy from another file may run.
    /// If the original is still there at the turn's end, the copy is a violation then.
    fn spare_copies(&self, judgement: &mut Judgement) {
        let sought: Vec<_> = judgement
            .violations
            .iter()
            .filter_map(|violation| match &violation.offence {
                Offence::Text { path, mark, .. } => Some((path.clone(), violation.restriction.id, *mark)),
                _ => None,
            })
            .collect();
        let Some(root) = sought.first().and_then(|(path, ..)| self.scanned_root_of(path)) else { return };
        let copies: Vec<_> =
            disk::consult(self.view.locator.disk, "copies", || scan::copies_among(&root, &self.known, sought));
        judgement.violations.retain(|violation| match &violation.offence {
            Offence::Text { path, mark, .. } => !copies.contains(&(path.clone(), violation.restriction.id, *mark)),
            _ => true,
        });
        judgement.copies_into = copies.into_iter().map(|(path, ..)| path).collect();
        judgement.copies_into.dedup();
    }

    /// Those of the files under `readOnly: existing` that the last commit has.
    fn committed<'p>(
        &self,
        files: impl Iterator<Item = (&'p PathBuf, &'p Predicted)>,
        guards: &[&Guard],
        doubts: &mut Vec<Message>,
    ) -> BTreeSet<PathBuf> {
        let guard_of =
            |path: &Path| guards.iter().find(|guard| matches!(guard.locks(path), Some((_, Lock::Committed))));
        let paths = files.filter(|(path, file)| file.before != Content::Absent && guard_of(path).is_some());
        let answers = self.are_committed(paths.map(|(path, _)| path));
        let unknown = answers.iter().find(|(_, answer)| answer.is_none()).and_then(|(path, _)| guard_of(path));
        doubts.extend(unknown.map(|guard| words::no_history(self.root(), guard.rule())));
        answers.into_iter().filter(|(_, answer)| *answer == Some(true)).map(|(path, _)| path).collect()
    }

    fn waivers_in_message_files<'g>(
        &self,
        call: &Call,
        prediction: &Prediction,
        guards: &[&'g Guard],
    ) -> Vec<Violation<'g>> {
        let mut violations = Vec::new();
        for (command, file) in
            call.script.commands.iter().filter_map(|command| Some((command, command.message_file()?)))
        {
            let on_disk = || {
                Some(
                    self.view
                        .read_up_to(&self.view.locator.locate(&file).ok()?, MAX_FILE_BYTES)
                        .ok()?
                        .content
                        .as_str()
                        .into(),
                )
            };
            let message = prediction.text_after(&file).or_else(on_disk).unwrap_or_default();
            let waived =
                guards.iter().filter(|guard| waiver::all_in(&message).any(|one| one.is_for(guard.source.name())));
            let offence = Offence::Command { text: command.text() };
            violations.extend(waived.map(|guard| Violation {
                guard,
                restriction: guard.waivers(),
                offence: offence.clone(),
            }));
        }
        violations
    }

    /// Why parts of a header that might have refused the call cannot be evaluated.
    fn broken_parts(&self, call: &Call, prediction: &Prediction, guards: &[&Guard]) -> Vec<Message> {
        let mut doubts = Vec::new();
        let runs_commands = call.script.is_cut_short || !call.script.commands.is_empty();
        for guard in guards.iter().filter(|guard| guard.header.action != GuardAction::Warn) {
            let writes_its_files =
                || prediction.files.keys().any(|path| guard.covers(path) && !guard.source.is_at(path));
            let runs_its_commands = || runs_commands && holds_for_call(guard, call);
            for broken in &guard.header.broken {
                let might_refuse = match broken.subject {
                    Some(Subject::Files) => writes_its_files(),
                    Some(Subject::Commands) => runs_its_commands(),
                    Some(Subject::Nothing) => false,
                    None => runs_its_commands() || writes_its_files(),
                };
                doubts.extend(might_refuse.then(|| words::broken_guard(self.root(), guard.rule(), &broken.error)));
            }
            if call.script.is_cut_short && guard.header.is_about(Subject::Commands) {
                doubts.push(words::call_too_complex());
            }
        }
        doubts
    }
}

/// A denial of reads keeps no file but a secret from being deleted. A worktree or a clone may go as a whole, apart
/// from the files that git ignores and so cannot bring back.
fn is_free_to_delete(prediction: &Prediction, guard: &Guard, path: &Path) -> bool {
    let is_removed = |root: &PathBuf| prediction.names(root);
    (guard.denies_reads() && !secrets::is_secret_file(path))
        || (guard.source.checkout.as_ref().is_some_and(is_removed)
            && !prediction.ignore_files(path).is_ignored(path, false))
}

fn holds_for_call(guard: &Guard, call: &Call) -> bool {
    let commands = &call.script.commands;
    match commands.is_empty() {
        true => guard.holds_in(call.file.as_deref().or(call.folder.as_deref())),
        false => commands.iter().any(|command| guard.holds_in(command.folder.as_deref())),
    }
}

/// The rules whose guards the call would weaken, or might.
fn revised<'g>(prediction: &Prediction, guards: &[&'g Guard]) -> Revised<'g> {
    let mut revised = BTreeMap::new();
    for (real, file) in prediction.files.iter().filter(|(_, file)| file.before != Content::Absent && file.may_change())
    {
        for guard in guards.iter().filter(|guard| guard.source.is_at(real) || guard.source.is_at(&file.spelled)) {
            let revision = match &file.after {
                Content::Absent if guard.source.checkout.as_ref().is_some_and(|root| prediction.names(root)) => {
                    continue;
                }
                Content::Absent => guard.revision_by(None),
                Content::Text(text) => guard.revision_by_text(text),
                Content::Unknown => guard.revision_by(None).min(Revision::Changed),
            };
            if revision != Revision::Upheld {
                revised.insert(guard.rule(), (revision, *guard, file.after.clone()));
            }
        }
    }
    revised
}
