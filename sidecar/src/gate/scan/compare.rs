//! The files in which two snapshots differ.

use super::{
    Changed,
    tree::{File, Tree},
};
use crate::guard::{FileChange, Guards};
use std::{collections::BTreeSet, path::Path, sync::Arc};

/// Changes to unguarded files only trigger rules, and a sample of them is enough for that.
const MAX_UNGUARDED_CHANGES: usize = 1_000;

pub fn changes_between(old: &Arc<Tree>, new: &Arc<Tree>, guards: &Guards) -> Vec<Changed> {
    if Arc::ptr_eq(old, new) {
        return Vec::new();
    }
    let mut changes = Vec::new();
    let lasting = BTreeSet::from_iter(old.searches.intersection(&new.searches).map(|(id, _)| *id));
    let mut add = |folder: &Path, name: &Path, before: Option<&File>, after: Option<&File>| {
        let (mut before, after) = (before.map(File::known_version), after.map(File::known_version));
        // A search that is new since the older snapshot takes the file as it finds it.
        if let Some(before) = before.as_mut().filter(|_| old.guards_key != new.guards_key) {
            before.marks.retain(|id, _| lasting.contains(id));
            let found_anew = after.iter().flat_map(|after| &after.marks).filter(|(id, _)| !lasting.contains(*id));
            before.marks.extend(found_anew.map(|(id, marks)| (*id, marks.clone())));
        }
        // JSON can name a file only in Unicode.
        let path = folder.join(name).to_string_lossy().into_owned().into();
        changes.push(Changed { change: FileChange { path, before, after, is_committed: false }, ..Changed::default() });
    };
    let is_shared =
        |other: &Tree, path, folder| other.folders.get(path).is_some_and(|other| Arc::ptr_eq(other, folder));
    for (path, folder) in new.folders.iter().filter(|(path, folder)| !is_shared(old, *path, folder)) {
        for file in &folder.files {
            let before = old.folders.get(path).and_then(|folder| folder.file(&file.name));
            let is_changed =
                match (before, before.and_then(|before| before.version.as_ref()).zip(file.version.as_ref())) {
                    (None, _) => !file.was_hidden,
                    (Some(_), Some((before, after))) => before.digest != after.digest,
                    (Some(before), None) => before.stamp != file.stamp,
                };
            if is_changed {
                add(Path::new(&**path), file.name.as_ref(), before, Some(file));
            }
        }
    }
    for (path, folder) in old.folders.iter().filter(|(path, folder)| !is_shared(new, *path, folder)) {
        let now = new.folders.get(path);
        for file in folder.files.iter().filter(|file| now.is_none_or(|now| now.file(&file.name).is_none())) {
            add(Path::new(&**path), file.name.as_ref(), Some(file), None);
        }
    }

    changes.sort_unstable_by(|one, other| one.change.path.cmp(&other.change.path));
    let mut unguarded = 0;
    changes.retain(|found| {
        let is_guarded = guards.list.iter().any(|guard| {
            guard.follows_files() && guard.covers(&found.change.path) || guard.source.is_at(&found.change.path)
        });
        unguarded += usize::from(!is_guarded);
        is_guarded || unguarded <= MAX_UNGUARDED_CHANGES
    });
    changes
}
