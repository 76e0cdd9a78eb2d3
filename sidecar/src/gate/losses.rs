//! What a call may destroy for good without naming it, so that the user is asked first.

use super::{
    bulk::NameFilter,
    chat::Chat,
    judge::Judgement,
    predict::{Predicted, Prediction},
};
use crate::{
    call::Call,
    files::{disk, text},
    git::{self, Checkout},
    guard::{Guard, Offence, kinds::Lock},
    rules::config::Caller,
    shell::{Write, WriteKind},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

impl Chat<'_> {
    pub fn find_losses<'g>(
        &self,
        call: &Call,
        prediction: &Prediction,
        guards: &[&'g Guard],
        judgement: &mut Judgement<'g>,
    ) {
        let writes = call.script.commands.iter().flat_map(|command| &command.writes);
        let discards = Vec::from_iter(
            writes.filter(|write| matches!(write.kind, WriteKind::Restore { .. } | WriteKind::Sweep { .. })),
        );
        judgement.swept = discards.iter().flat_map(|write| self.swept_by(write, prediction, guards)).collect();
        judgement.endangered = self.endangered_by(&discards, prediction, guards);
        if self.view.config.caller != Caller::Dsh {
            judgement.taken_in_bulk = self.taken_in_bulk(call, prediction, guards);
            judgement.taken_in_bulk.retain(|path, _| !judgement.swept.contains(path));
        }
    }

    /// The read-only files that the command may delete, and that git cannot bring back.
    fn swept_by(&self, write: &Write, prediction: &Prediction, guards: &[&Guard]) -> Vec<PathBuf> {
        let WriteKind::Sweep { takes_ignored, .. } = write.kind else { return Vec::new() };
        let folder = self.view.locator.resolve(&write.path);
        let ignore = prediction.ignore_files(&folder);
        let names = NameFilter::of(write, self.root());
        let is_locked = |path: &Path| guards.iter().any(|guard| matches!(guard.locks(path), Some((_, Lock::All))));
        let mut files =
            Vec::from_iter(prediction.files_below(&folder, &folder).into_iter().map(|file| folder.join(file)));
        files
            .retain(|path| is_locked(path) && names.admits(path) && (takes_ignored || !ignore.is_ignored(path, false)));
        let answers = self.are_committed(files.iter()).into_iter();
        answers.filter(|(_, is_committed)| *is_committed != Some(true)).map(|(path, _)| path).collect()
    }

    /// The files that the call may discard, although they hold a change that may be the user's.
    fn endangered_by(&self, discards: &[&Write], prediction: &Prediction, guards: &[&Guard]) -> BTreeSet<PathBuf> {
        let mut taken = Vec::new();
        for write in discards {
            let is_whole_tree = matches!(write.kind, WriteKind::Restore { is_whole_tree: true });
            let checkout =
                is_whole_tree.then(|| Checkout::around(self.view.locator, &write.path, self.view.home())).flatten();
            let places = checkout.map_or_else(|| prediction.expand(&write.path), |checkout| vec![checkout.root]);
            taken.extend(places.iter().map(|place| (self.view.locator.resolve(place), *write)));
        }
        let (mut endangered, mut if_untracked) = (BTreeSet::new(), BTreeSet::new());
        for open in self.state.lasting.tallies.open(guards).into_iter().filter(|open| open.blame.is_uncertain) {
            let Some(path) = open.violation.offence.path() else { continue };
            // Any edit of a read-only file undoes a change there, unless the user has asked for just that.
            let is_any_edit_a_loss =
                matches!(open.violation.offence, Offence::ReadOnly { .. }) && !open.blame.is_rejected;
            let is_written = |file: &Predicted| file.may_change() && (file.is_discarded || is_any_edit_a_loss);
            endangered.extend(prediction.files.get(path).is_some_and(is_written).then(|| path.to_owned()));
            for (_, write) in taken
                .iter()
                .filter(|(place, write)| path.starts_with(place) && NameFilter::of(write, self.root()).admits(path))
            {
                let spares_tracked = matches!(write.kind, WriteKind::Sweep { spares_tracked: true, .. });
                (if spares_tracked { &mut if_untracked } else { &mut endangered }).insert(path.to_owned());
            }
        }
        let answers = self.are_committed(if_untracked.iter()).into_iter();
        endangered.extend(answers.filter(|(_, is_committed)| *is_committed != Some(true)).map(|(path, _)| path));
        endangered
    }

    /// Whether the last commit of its checkout has each file. `None` where git cannot say.
    pub fn are_committed<'p>(&self, paths: impl Iterator<Item = &'p PathBuf>) -> Vec<(PathBuf, Option<bool>)> {
        let mut by_checkout: BTreeMap<Option<PathBuf>, Vec<&Path>> = BTreeMap::new();
        for path in paths {
            let root = Checkout::around(self.view.locator, path, self.view.home()).map(|checkout| checkout.root);
            by_checkout.entry(root).or_default().push(path);
        }
        let mut answers = Vec::new();
        for (root, paths) in by_checkout {
            let ask_git = || {
                let blobs = git::files_at(root.as_ref()?, "HEAD", paths.iter().copied())?;
                Some(Vec::from_iter(blobs.iter().map(Option::is_some)))
            };
            let question = format!("committed in {root:?}: {}", text::digest(format!("{paths:?}")));
            let found: Option<Vec<bool>> = disk::consult(self.view.locator.disk, &question, ask_git);
            let answer = |index: usize| found.as_ref().and_then(|found| found.get(index).copied());
            answers.extend(paths.iter().enumerate().map(|(index, path)| (path.to_path_buf(), answer(index))));
        }
        answers
    }
}
