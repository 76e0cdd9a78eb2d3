//! The files that a call would show to the model, against the denials of reads.

use super::{chat::Chat, predict::Prediction};
use crate::{
    call::{Action, Call},
    git::walk::SKIPPED_FOLDERS,
    guard::{Guard, Violation},
    pattern::glob,
    shell::{
        Command,
        find::{Entry, Find},
    },
};
use std::{collections::VecDeque, path::PathBuf};

/// One `find` is followed, nearest names first, through this many names or until it has shown this many files.
const MAX_NAMES: usize = 50_000;
const MAX_SHOWN: usize = 2_000;

impl Chat<'_> {
    pub fn judge_reads<'g>(&self, call: &Call, prediction: &Prediction, guards: &[&'g Guard]) -> Vec<Violation<'g>> {
        let denials = Vec::from_iter(guards.iter().copied().filter(|guard| guard.denies_reads()));
        if denials.is_empty() {
            return Vec::new();
        }
        let named =
            call.script.commands.iter().flat_map(Command::shown_files).flat_map(|path| prediction.expand(&path));
        let found = call.script.finds_that_show().flat_map(|find| self.shown_by(&find, prediction));
        let by_tool = call.file.clone().filter(|_| matches!(call.action, Action::Read { .. }));
        let mut paths: Vec<PathBuf> =
            named.chain(found).chain(by_tool).flat_map(|path| [self.view.locator.resolve(&path), path]).collect();
        paths.dedup();
        paths.iter().flat_map(|path| denials.iter().filter_map(|guard| guard.judge_read(path))).collect()
    }

    fn shown_by(&self, find: &Find, prediction: &Prediction) -> Vec<PathBuf> {
        let (locator, mut waiting) = (self.view.locator, VecDeque::new());
        for (typed, start) in find.starts.iter().filter_map(|typed| Some((*typed, find.command.resolve(typed)?))) {
            for path in prediction.expand(&locator.tidy(&start)).into_iter().filter(|path| locator.folder(path).is_ok())
            {
                let relative = find.command.folder.as_ref().and_then(|folder| path.strip_prefix(folder).ok());
                let spelled = match glob::has_wildcard(typed) {
                    true => glob::with_slashes(&relative.unwrap_or(&path).to_string_lossy()).to_string(),
                    false => typed.to_owned(),
                };
                let kind = if prediction.is_folder(&path) { 'd' } else { 'f' };
                waiting.push_back((path, Entry { spelled, kind, depth: 0 }));
            }
        }
        let (mut shown, mut names) = (Vec::new(), 0);
        while let Some((path, entry)) = waiting.pop_front().filter(|_| shown.len() < MAX_SHOWN) {
            let outcome = find.outcome(&entry);
            if entry.kind != 'd' {
                shown.extend(outcome.is_shown.then_some(path));
            } else if outcome.is_entered && names < MAX_NAMES {
                let listing = locator.folder(&path).and_then(|folder| locator.list(&folder)).unwrap_or_default();
                names += listing.count();
                for (kind, list) in [('f', &listing.files), ('l', &listing.links), ('d', &listing.folders)] {
                    waiting.extend(list.iter().filter(|name| !SKIPPED_FOLDERS.contains(&name.as_str())).map(|name| {
                        let spelled = format!("{}/{name}", entry.spelled.trim_end_matches('/'));
                        (path.join(name), Entry { spelled, kind, depth: entry.depth + 1 })
                    }));
                }
            }
        }
        shown
    }
}
