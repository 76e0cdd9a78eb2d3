//! From an entry's path, which may be a file, a section, a folder or a glob, to its files.

use super::{
    Origin, RuleScope, filters,
    listed::Listed,
    load::{Loader, Target},
    project_settings::ProjectSettings,
    rule_file,
    search::{FoundFile, Query, is_text_name},
    source::Unseen,
};
use crate::{
    files::{boundary::Fence, disk::Node, locate::Located, paths, text::Fault},
    pattern::glob::{self, Glob},
    rules::{
        RuleFolder,
        config::{InjectEntry, InjectMode},
        reason::Reason,
    },
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

impl Loader<'_> {
    /// The user's entries, then the project's.
    pub(super) fn add_entries(&mut self, settings: &ProjectSettings) {
        let mut listed = Listed::default();
        for (index, entry) in self.view.config.entries.iter().enumerate() {
            // dsh itself loads the files of agents mode.
            if let Some((typed, mode)) = entry.target().filter(|(_, mode)| *mode != InjectMode::Agents) {
                let origin = Origin { entry: Some(index), ..Origin::new(mode) };
                self.add_entry(origin, entry, typed, self.view.start.as_deref(), &mut listed);
            }
        }
        self.listed = std::mem::take(&mut listed);

        let Some(root) = self.project.root() else { return };
        let origin = |mode| Origin { place: settings.place, fence: Some(Fence::around(root)), ..Origin::new(mode) };
        for reason in &settings.problems {
            self.refuse(&Arc::new(origin(InjectMode::WhenNeeded)), &settings.path, reason.clone());
        }
        for entry in &settings.entries {
            if let Some((typed, mode)) = entry.target() {
                self.add_entry(origin(mode), entry, typed, Some(root), &mut listed);
            }
        }
        // A project has no say about the user's own files.
        self.listed.add_within(listed, root);
    }

    /// `base` is what a relative path starts from.
    fn add_entry(
        &mut self,
        mut origin: Origin,
        entry: &InjectEntry,
        typed: &str,
        base: Option<&Path>,
        listed: &mut Listed,
    ) {
        let typed = paths::expand_home(typed, self.view.home());
        let understood = origin.read_entry(entry, &typed);
        let origin = Arc::new(origin);
        let path = if typed.is_absolute() { Some(typed.clone()) } else { base.map(|base| base.join(&typed)) };
        let first = self.sources.len();

        match (filters::check_entry(self.view, self.session, entry).and(understood), &path) {
            (Ok(()), Some(path)) => {
                self.expand(&origin, &typed, path);
                let loaded =
                    self.sources[first..].iter().filter(|file| file.content.is_some() && file.importer.is_none());
                loaded.for_each(|file| listed.add(file, Reason::ListedByEntry));
            }
            (Ok(()), None) => self.refuse(&origin, &typed, Reason::NoFolder),
            (Err(reason), _) => {
                // An entry for a rule decides for it, also by saying no. One for another workspace says nothing here.
                let is_for_here = filters::check_workspace(self.session, entry).is_ok();
                if let Some(path) = path.as_ref().filter(|path| is_for_here && RuleScope::of(self.view, path).is_some())
                {
                    self.expand(&origin, &typed, path);
                    for file in self.sources.drain(first..).filter(|file| file.importer.is_none()) {
                        listed.add(&file, reason.clone());
                    }
                }
                self.refuse(&origin, path.as_ref().unwrap_or(&typed), reason);
            }
        }
    }

    fn expand(&mut self, origin: &Arc<Origin>, typed: &Path, path: &Path) {
        let first = self.sources.len();
        if origin.is_sought {
            for holder in self.holders {
                self.add_if_there(origin, &holder.join(typed));
            }
        }
        if self.sources.len() == first
            && let Err(reason) = self.add_path(origin, path)
        {
            self.refuse(origin, path, reason);
        }
    }

    /// For a path that nobody promised to exist.
    pub(super) fn add_if_there(&mut self, origin: &Arc<Origin>, path: &Path) {
        match self.add_path(origin, path) {
            Ok(()) | Err(Reason::Missing | Reason::NoMatch | Reason::EmptyFolder) => {}
            Err(reason) => self.refuse(origin, path, reason),
        }
    }

    /// A path that exists is never taken for a section or a glob.
    fn add_path(&mut self, origin: &Arc<Origin>, path: &Path) -> Result<(), Reason> {
        let fault = match rule_file::locate(self.view.locator, path) {
            Ok(folder) if folder.is_folder() => return self.add_below(origin, path, &folder, None),
            Ok(file) => {
                self.add_file(origin, Target::new(paths::tidy(path), &file).named());
                return Ok(());
            }
            Err(fault) => fault,
        };
        if origin.entry.is_none() && origin.fence.is_none() {
            return Err(fault.into());
        }
        if let Some((path, file, heading)) = self.find_section(path) {
            self.add_file(origin, Target { heading: Some(heading), ..Target::new(paths::tidy(&path), &file).named() });
            return Ok(());
        }
        // The glob starts below the last folder that exists, since a real folder may have brackets in its name.
        let exists = |folder: &&Path| self.view.locator.folder(folder).is_ok();
        let root = path.ancestors().skip(1).find(exists).ok_or(Fault::Missing)?;
        let pattern = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
        if !glob::has_wildcard(&pattern) {
            return Err(fault.into());
        }
        self.add_below(origin, root, &self.view.locator.folder(root)?, Some(&Glob::exact(&pattern)?))
    }

    /// The file and the heading of `file#Heading`. Both may hold a `#` of their own.
    pub(super) fn find_section(&self, path: &Path) -> Option<(PathBuf, Located, String)> {
        const MAX_TRIES: usize = 8;
        let spelled = path.to_str()?;
        spelled.rmatch_indices('#').take(MAX_TRIES).find_map(|(at, _)| {
            let (file, heading) = (spelled[..at].trim_end(), spelled[at + 1..].trim());
            let located = self.view.locator.folder(file.as_ref()).ok().filter(|found| !found.is_folder())?;
            Some((file.into(), located, heading.to_owned()))
        })
    }

    /// Puts the target in place of a link that was checked out as a file. Returns whether to keep `found`.
    fn follow_link_file(&self, found: &mut FoundFile, root: &Located, is_by_glob: bool) -> bool {
        let Ok(file) = &mut found.located else { return true };
        let (locator, is_wanted) = (self.view.locator, is_by_glob || is_text_name(&found.relative));
        // Such a link to a folder is not followed behind another, so that there can be no cycle.
        let is_behind_one = || root.links.iter().any(|link| matches!(locator.inspect(link), Ok(Node::File(_))));
        match rule_file::behind_link_file(locator, file) {
            Some(target) if (target.is_folder() && !is_behind_one()) || (!target.is_folder() && is_wanted) => {
                *file = target;
                true
            }
            _ => is_wanted,
        }
    }

    fn add_below(
        &mut self,
        origin: &Arc<Origin>,
        path: &Path,
        root: &Located,
        glob: Option<&Glob>,
    ) -> Result<(), Reason> {
        self.view.boundary.admit(root)?;
        if let Some(fence) = &origin.fence {
            self.view.boundary.follow_import(fence, path)?;
        }
        let top = paths::tidy(path);
        let shown = glob.map_or_else(|| top.clone(), |glob| top.join(&glob.typed));
        let max_depth = match glob.map(|glob| &glob.typed) {
            Some(pattern) if !pattern.contains("**") => pattern.matches(['/', '\\']).count(),
            _ => usize::MAX,
        };
        let is_in_rule_folder = RuleScope::of(self.view, &top).is_some();
        let query = Query { path: &top, root, glob, max_depth, is_in_rule_folder };
        if self.counts_ignored {
            if let Some(reason) = self.searcher.count_ignored(&query) {
                self.refuse(origin, &shown, reason);
            }
            return Ok(());
        }

        let mut found = match self.searcher.search(&query) {
            Ok(found) => found,
            Err(reason) if reason.is_failure_to_look() => {
                self.refuse(origin, &shown, reason);
                if let Some(source) = self.sources.last_mut() {
                    source.unseen = Some(Box::new(Unseen { path: top, glob: glob.cloned() }));
                }
                return Ok(());
            }
            Err(reason) => return Err(reason),
        };
        if is_in_rule_folder {
            found.retain_mut(|found| self.follow_link_file(found, root, glob.is_some()));
        }
        match glob {
            _ if !found.is_empty() => {}
            None => return Err(Reason::EmptyFolder),
            Some(glob) if glob.typed.contains(['*', '?', '{']) => return Err(Reason::NoMatch),
            // `notes [v2].md` is more likely a lost file than a glob.
            Some(_) => return Err(Reason::Missing),
        }
        // Whoever lists `.clinerules/workflows` itself wants those files.
        let wants_other_kinds = RuleFolder::of(&top).is_some_and(|folder| folder.other_folder(&top).is_some());
        for FoundFile { relative, located } in found {
            let mut path = top.clone();
            path.extend(relative.split_terminator('/'));
            match located {
                Ok(folder) if folder.is_folder() => match self.add_below(origin, &path, &folder, None) {
                    Ok(()) | Err(Reason::EmptyFolder) => {}
                    Err(reason) => self.refuse(origin, &path, reason),
                },
                Ok(file) => self.add_file(origin, Target { wants_other_kinds, ..Target::new(path, &file) }),
                Err(reason) => self.refuse(origin, &path, reason),
            }
        }
        Ok(())
    }
}
