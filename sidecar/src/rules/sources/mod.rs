//! From the settings to files: all of a decision's disk work. Whether a file is due is for `select` to say.

mod content;
mod entries;
mod filters;
mod imports;
mod listed;
mod load;
mod markup;
mod origin;
mod places;
pub mod project_settings;
mod reuse;
mod rule_file;
mod scope;
mod search;
mod source;
mod switch;
mod view;

pub use content::{Content, without_header};
pub use filters::check_branch;
pub use origin::Origin;
pub use places::{holds_guards, is_claudes_file, is_in_use};
pub use project_settings::is_settings_file;
pub use rule_file::guard_header;
pub use scope::RuleScope;
pub use search::is_text_name;
pub use source::{Source, failures_to_look, rule_name};
pub use switch::FileSwitch;
pub use view::DiskView;

use super::{SessionFacts, reason::Reason};
use crate::{git::ignore::GitIgnore, project::Project};
use load::Loader;
use project_settings::ProjectSettings;
use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
    sync::Arc,
};

/// Every file that the settings and the user's choices for this project lead to.
///
/// Rule folders are looked for from the project's root down to the session's folder, and down to each of `reached`.
pub fn gather<'p>(view: &DiskView, session: &SessionFacts, reached: impl Iterator<Item = &'p Path>) -> Arc<[Source]> {
    let holders = folders_to_search(view, reached);
    reuse::reuse_or_load(view, session, &holders, |view| load_all(view, &view.project(), session, &holders))
}

/// `gather` under other choices than the stored ones, such as [`Project::as_if_used`].
pub fn gather_for<'p>(
    view: &DiskView,
    project: &Project,
    session: &SessionFacts,
    reached: impl Iterator<Item = &'p Path>,
) -> Vec<Source> {
    load_all(view, project, session, &folders_to_search(view, reached))
}

fn load_all(view: &DiskView, project: &Project, session: &SessionFacts, holders: &[&Path]) -> Vec<Source> {
    let settings = ProjectSettings::read(view, project);
    let mut loader = Loader::new(view, project, session, holders, &settings);
    loader.add_entries(&settings);
    loader.add_places();
    loader.sources
}

/// `gather` for the list of a project's setup: also what the user has not said yes to, or has switched off.
pub fn gather_unused_too<'p>(
    view: &DiskView,
    project: &Project,
    reached: impl Iterator<Item = &'p Path>,
) -> Vec<Source> {
    let (holders, session) = (folders_to_search(view, reached), SessionFacts::default());
    let settings = ProjectSettings::read_even_if_unused(view, project);
    let mut loader = Loader::new(view, project, &session, &holders, &ProjectSettings::read(view, project));
    loader.ignores_choices = true;
    loader.add_entries(&settings);
    loader.add_places();
    loader.sources
}

/// For each entry, how many files `.gitignore` takes from it. This looks into ignored folders, which a step never does.
pub fn count_ignored(view: &DiskView, session: &SessionFacts) -> Vec<Source> {
    let (project, holders) = (view.project(), folders_to_search(view, std::iter::empty()));
    let settings = ProjectSettings::read(view, &project);
    let mut loader = Loader::new(view, &project, session, &holders, &settings);
    loader.counts_ignored = true;
    loader.add_entries(&settings);
    loader.sources.retain(|source| matches!(source.refusal, Some(Reason::Ignored { .. })));
    loader.sources
}

/// Whether the user's or the project's `exclude` names the file, or `claudeMdExcludes` does.
pub fn is_excluded(view: &DiskView, session: &SessionFacts, path: &Path) -> bool {
    let project = view.project();
    let settings = ProjectSettings::read(view, &project);
    let (loader, real) = (Loader::new(view, &project, session, &[], &settings), view.locator.resolve(path));
    loader.check_not_excluded(path, &real).is_err()
        || (is_claudes_file(path) && loader.check_claude_excludes(path, &real).is_err())
}

/// The folders that may hold rule folders: the session's own and those above it first, then the others by name.
pub fn folders_to_search<'a, 'p: 'a>(view: &'a DiskView, reached: impl Iterator<Item = &'p Path>) -> Vec<&'a Path> {
    let mut holders = view.start.as_deref().map(|start| view.chain_to(start)).unwrap_or_default();
    let (Some(root), Some(start)) = (view.boundary.project.as_deref(), view.start.as_deref()) else { return holders };

    let is_skipped = |folder: &Path| crate::git::walk::SKIPPED_FOLDERS.iter().any(|name| folder.ends_with(name));
    let exists = |folder: &Path| view.locator.folder(folder).is_ok_and(|found| found.is_folder());
    let mut deeper = BTreeSet::new();
    for path in reached {
        // Most paths lie in a folder that an earlier one has led to.
        let is_known = |folder: &Path| holders.contains(&folder) || deeper.contains(folder);
        let chain = if path.parent().is_some_and(is_known) { vec![path] } else { view.chain_to(path) };
        for folder in chain.into_iter().filter(|folder| !holders.contains(folder)) {
            if !deeper.contains(folder) && (is_skipped(folder) || !exists(folder)) {
                break;
            }
            deeper.insert(folder);
        }
    }

    // An ignored folder holds a dependency or a build's output, and its rules are not the project's. A worktree is
    // usually ignored too, and so may be the folder that the session started in: those are judged from their own top.
    let mut ignores = HashMap::new();
    let mut is_ignored = |top: &Path, folder: &Path| {
        ignores.entry(top.to_owned()).or_insert_with(|| GitIgnore::new(view.locator, top)).is_ignored(folder, true)
    };
    for folder in deeper {
        let top = match view.worktree_of(folder) {
            Some(worktree) => worktree,
            None if folder.starts_with(start) && is_ignored(root, start) => start.to_owned(),
            None => root.to_owned(),
        };
        if !is_ignored(&top, folder) {
            holders.push(folder);
        }
    }
    holders
}
