//! Commands that delete or replace files in bulk: `find -delete`, `rsync --delete`, and a restore from another commit.
//! In dsh the scan after the call judges those. Other agents have no scan, so the user is asked.

use super::{branches::Branches, chat::Chat, generators, pathspecs::Pathspecs, predict::Prediction};
use crate::{
    call::Call,
    git::Checkout,
    guard::{Guard, GuardAction, kinds::Lock},
    pattern::glob::Glob,
    rules::sources::DiskView,
    shell::{Command, PickedFiles, Write, WriteKind},
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

pub struct BulkChange {
    /// Real paths of files and folders.
    places: Vec<PathBuf>,
    filter: Filter,
}

enum Filter {
    Sweep(NameFilter),
    Restore(Pathspecs),
}

/// What a sweep's `-name` tests let through.
pub struct NameFilter {
    root: PathBuf,
    /// `None` for any name.
    globs: Option<Vec<Glob>>,
}

impl NameFilter {
    pub fn of(write: &Write, root: &Path) -> Self {
        let globs = match &write.kind {
            WriteKind::Sweep { names, .. } if !names.is_empty() => {
                Some(names.iter().flat_map(|glob| Glob::exact(glob)).collect())
            }
            _ => None,
        };
        Self { root: root.to_owned(), globs }
    }

    pub fn admits(&self, path: &Path) -> bool {
        let below_root = path.strip_prefix(&self.root).unwrap_or(path);
        let fits = |glob: &Glob| below_root.iter().any(|name| glob.matches(&name.to_string_lossy()));
        self.globs.as_ref().is_none_or(|globs| globs.iter().any(fits))
    }
}

impl BulkChange {
    /// `git clean` and a plain `git restore` are none: they leave the files as the last commit has them.
    pub fn all_in(call: &Call, view: &DiskView, prediction: &Prediction) -> Vec<Self> {
        let sweeps = call.writes().filter(|write| matches!(write.kind, WriteKind::Sweep { spares_tracked: false, .. }));
        let of_sweep = |write: &Write| Self {
            places: prediction.expand(&write.path).iter().map(|place| view.locator.resolve(place)).collect(),
            filter: Filter::Sweep(NameFilter::of(write, view.root().unwrap_or("".as_ref()))),
        };
        let commands = &call.script.commands;
        let last_restore = commands.iter().rposition(|command| {
            let restores = |write: &Write| write.kind == WriteKind::Restore { is_whole_tree: false };
            command.is_git("checkout-index") || command.writes.iter().any(restores)
        });
        let of_restore = |(index, command): (usize, &Command)| {
            let picked =
                PickedFiles::of(command).filter(|picked| !picked.is_index_only || Some(index) < last_restore)?;
            let root = Checkout::around(view.locator, command.folder.as_deref()?, view.home())?.root;
            let is_plain = picked.unclear_source.is_some_and(|word| Branches::new(view).is_path(command, &root, word));
            let pathspecs = Pathspecs::new(&picked.pathspecs, command, view);
            (!is_plain).then(|| Self { places: pathspecs.places(view), filter: Filter::Restore(pathspecs) })
        };
        sweeps.map(of_sweep).chain(commands.iter().enumerate().filter_map(of_restore)).collect()
    }

    pub fn may_take(&self, path: &Path) -> bool {
        self.places.iter().any(|place| path.starts_with(place))
            && match &self.filter {
                Filter::Sweep(names) => names.admits(path),
                Filter::Restore(pathspecs) => pathspecs.name(path),
            }
    }
}

impl Chat<'_> {
    /// The rules and the read-only files that the call may delete or replace in bulk, each with its guard.
    pub fn taken_in_bulk<'g>(
        &self,
        call: &Call,
        prediction: &Prediction,
        guards: &[&'g Guard],
    ) -> BTreeMap<PathBuf, &'g Guard> {
        let (mut taken, mut if_committed) = (BTreeMap::new(), BTreeMap::new());
        let mut locking = guards.to_vec();
        locking.retain(|guard| {
            guard.lock().is_some()
                && guard.header.action != GuardAction::Warn
                && !guard.denies_reads()
                && !generators::runs_generator(call, guard)
        });
        for change in BulkChange::all_in(call, &self.view, prediction) {
            let rules = guards.iter().filter(|guard| {
                change.may_take(guard.source.target.as_deref().unwrap_or(guard.rule())) || change.may_take(guard.rule())
            });
            taken.extend(rules.map(|guard| (guard.rule().to_owned(), *guard)));
            let is_locked = |path: &Path| change.may_take(path) && locking.iter().any(|guard| guard.covers(path));
            for place in change.places.iter().filter(|_| !locking.is_empty()) {
                let files = match prediction.is_folder(place) {
                    true => {
                        prediction.files_where(place, place, &is_locked).iter().map(|file| place.join(file)).collect()
                    }
                    false => Vec::from_iter(is_locked(place).then(|| place.clone())),
                };
                for guard in locking.iter().filter(|guard| guard.holds_on(|| self.view.branch(place))) {
                    let found =
                        if matches!(guard.lock(), Some((_, Lock::All))) { &mut taken } else { &mut if_committed };
                    found.extend(files.iter().filter(|file| guard.covers(file)).map(|file| (file.clone(), *guard)));
                }
            }
        }
        for (path, is_committed) in self.are_committed(if_committed.keys()) {
            taken.extend(if_committed.remove_entry(&path).filter(|_| is_committed != Some(false)));
        }
        taken
    }
}
