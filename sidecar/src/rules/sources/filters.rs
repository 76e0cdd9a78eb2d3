//! The conditions that depend on the session alone, not on what happens in it.

use super::DiskView;
use crate::{
    files::paths,
    pattern::glob::Glob,
    rules::{
        SessionFacts,
        config::{Audience, Conditions, InjectEntry, items},
        reason::{Fact, Reason},
    },
};
use std::path::Path;

pub fn check_workspace(session: &SessionFacts, entry: &InjectEntry) -> Result<(), Reason> {
    match (entry.workspace(), session.workspace_id.as_deref()) {
        (Some(_), None) => Err(Reason::UnknownFact { fact: Fact::Workspace }),
        (Some(wanted), Some(actual)) if wanted != actual => Err(Reason::OtherWorkspace { workspace_id: wanted.into() }),
        _ => Ok(()),
    }
}

pub fn check_entry(view: &DiskView, session: &SessionFacts, entry: &InjectEntry) -> Result<(), Reason> {
    if !entry.enabled {
        return Err(Reason::Disabled);
    }
    check_workspace(session, entry)?;
    check(view, session, entry.audience, &entry.when, None)
}

/// `worktree` is the one that the rule lies in, whose branch counts for it.
pub fn check(
    view: &DiskView,
    session: &SessionFacts,
    audience: Audience,
    when: &Conditions,
    worktree: Option<&Path>,
) -> Result<(), Reason> {
    let others = if session.subagent { Audience::Main } else { Audience::Subagents };
    if audience == others {
        return Err(Reason::Audience { audience });
    }
    require(Fact::Model, &when.models, || session.model.clone(), has_name)?;
    require(Fact::Preset, &when.presets, || session.preset.clone(), has_name)?;

    let start = || Some(view.start.as_ref()?.to_string_lossy().into_owned());
    require(Fact::Folder, &when.under, start, |folder, start| {
        let folder = paths::tidy(&paths::expand_home(folder, view.home()));
        Ok(folder.is_absolute() && Path::new(start).starts_with(view.locator.resolve(&folder)))
    })?;

    // Last, because a guard on another branch is still loaded: a script can switch to that branch.
    let folder = worktree.or(session.current_folder.as_deref()).or(view.start.as_deref());
    check_branch(&when.branches, || view.branch(folder?))
}

/// Whether a rule with this result of `check` has its guard loaded.
pub fn loads_guard(checked: &Result<(), Reason>) -> bool {
    matches!(
        checked,
        Ok(()) | Err(Reason::Filtered { fact: Fact::Branch, .. } | Reason::UnknownFact { fact: Fact::Branch })
    )
}

pub fn check_branch(wanted: &[String], branch: impl FnOnce() -> Option<String>) -> Result<(), Reason> {
    require(Fact::Branch, wanted, branch, |glob, branch| Ok(Glob::exact(glob)?.matches(branch)))
}

/// In any letter case. A model may come with its provider, as in `deepseek/deepseek-flash`.
fn has_name(glob: &str, actual: &str) -> Result<bool, Reason> {
    let (glob, actual) = (Glob::exact(&glob.to_lowercase())?, actual.to_lowercase());
    Ok(glob.matches(&actual) || actual.rsplit_once('/').is_some_and(|(_, name)| glob.matches(name)))
}

/// The fact must fit one of `wanted`, and none that starts with `!`. Such exclusions alone stand for all other values.
fn require(
    fact: Fact,
    wanted: &[String],
    actual: impl FnOnce() -> Option<String>,
    fits: impl Fn(&str, &str) -> Result<bool, Reason>,
) -> Result<(), Reason> {
    if items(wanted).next().is_none() {
        return Ok(());
    }
    let actual = actual().ok_or(Reason::UnknownFact { fact })?;
    let (mut is_included, mut is_excluded) = (items(wanted).all(|item| item.starts_with('!')), false);
    for item in items(wanted) {
        match item.strip_prefix('!') {
            Some(exclusion) => is_excluded |= fits(exclusion, &actual)?,
            None => is_included |= fits(item, &actual)?,
        }
    }
    if is_included && !is_excluded {
        return Ok(());
    }
    Err(Reason::Filtered { fact, actual, wanted: items(wanted).map(str::to_owned).collect() })
}
