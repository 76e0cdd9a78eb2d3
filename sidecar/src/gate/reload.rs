//! Brings a chat's guards up to date. A rule holds as it now is, unless the agent may have changed it: then the earlier
//! guard is kept beside it until the user has decided.

use super::{
    chat::Chat,
    known::{GuardList, KnownGuards},
    load::{team_settings, team_settings_file},
    state::KeptGuard,
    ticket::{Reach, Ticket},
};
use crate::{
    failure::Result,
    files::text,
    guard::{Guard, GuardSource, Revision},
    rules::sources::DiskView,
};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

impl Chat<'_> {
    /// `checked_out` are the files that a checkout or a pull has just brought.
    pub fn reload(&mut self, reached: &BTreeSet<&Path>, checked_out: &BTreeSet<PathBuf>) -> Result<()> {
        let (known, mut list) = (self.known.clone(), self.load(reached));
        let is_loaded = |source: &GuardSource| list.in_force.binary_search(source).is_ok();
        let mut kept = std::mem::take(&mut self.state.lasting.kept);
        let gone = known.in_force().iter().map(|guard| &guard.source).filter(|source| !is_loaded(source));
        let gone: Vec<&GuardSource> = gone.filter(|source| kept.iter().all(|kept| kept.source != **source)).collect();

        kept.retain_mut(|kept| {
            let (view, before) = (self.view_for(&kept.source), std::mem::take(&mut kept.seen_as));
            kept.seen_as = fingerprint(&view, &kept.source, &list.in_force);
            let has_changed = !before.is_empty() && before != kept.seen_as;
            self.revision(&kept.source, &list.in_force) != Revision::Upheld
                && (!has_changed || self.may_be_agents(&view, &kept.source, checked_out))
        });
        let mut dormant = Vec::new();
        for source in gone.into_iter().chain(known.list.dormant.iter().filter(|source| !is_loaded(source))) {
            let view = self.view_for(source);
            // With the project as it was, only the user's choices or the rule's own filters can have unloaded it.
            if source.is_on_disk(&view) && (source.permission.is_some() || source.team_settings == team_settings(&view))
            {
                dormant.extend(successor(source, &list.in_force).is_none().then(|| source.clone()));
            } else if !known.list.dormant.contains(source)
                && self.revision(source, &list.in_force) != Revision::Upheld
                && self.may_be_agents(&view, source, checked_out)
            {
                let seen_as = fingerprint(&view, source, &list.in_force);
                kept.push(KeptGuard { source: source.clone(), seen_as, was_put_to_user: false });
            }
        }

        list.in_force.extend(kept.iter().map(|kept| kept.source.clone()));
        list.dormant = dormant;
        self.state.lasting.kept = kept;
        self.replace_guards(&list)
    }

    pub fn replace_guards(&mut self, list: &GuardList) -> Result<()> {
        if *list != self.known.list {
            let json = serde_json::to_string(list).unwrap_or_default();
            self.known = KnownGuards::read(&json)?;
            self.new_guards = Some(json);
        }
        Ok(())
    }

    /// What has become of a guard, among the guards that are loaded now.
    pub fn revision(&self, old: &GuardSource, loaded: &[GuardSource]) -> Revision {
        let compile = |source: &GuardSource| Guard::new(source.clone(), self.view.home());
        compile(old)
            .map_or(Revision::Upheld, |guard| guard.revision_by(successor(old, loaded).and_then(compile).as_ref()))
    }

    pub fn view_for(&self, source: &GuardSource) -> DiskView<'_> {
        match &source.checkout {
            Some(checkout) => self.view_of(checkout).0,
            None => self.view.fresh(),
        }
    }

    /// Whether the agent may have changed the rule, or the settings that load it, without the user's leave.
    fn may_be_agents(&self, view: &DiskView, source: &GuardSource, checked_out: &BTreeSet<PathBuf>) -> bool {
        let settings = team_settings_file(view).filter(|_| source.is_on_disk(view));
        let files = || settings.iter().chain([&source.rule]).chain(&source.target);
        let may_have = |call: &Ticket| call.reach != Reach::Nothing || files().any(|file| call.names(file));
        let is_checkout_gone = source.checkout.as_ref().is_some_and(|root| view.locator.folder(root).is_err());
        let calls = &self.state.calls;
        (self.state.has_background_work || calls.iter().any(may_have))
            && !is_checkout_gone
            && !files().any(|file| checked_out.contains(file))
            && !calls.iter().any(|call| call.released_rules.contains(&source.rule))
    }
}

/// The guard that the same rule, or the same entry of a list, gives now.
fn successor<'a>(old: &GuardSource, loaded: &'a [GuardSource]) -> Option<&'a GuardSource> {
    let entry = |source: &GuardSource| source.permission.as_ref().map(|one| one.entry.clone());
    loaded.iter().find(|new| new.rule == old.rule && new.base == old.base && entry(new) == entry(old))
}

/// Differs after the rule is edited, switched off or forgotten.
fn fingerprint(view: &DiskView, source: &GuardSource, loaded: &[GuardSource]) -> String {
    let is_loaded = loaded.iter().any(|new| new.rule == source.rule);
    text::digest(format!("{:?}", (source.text_on_disk(view), team_settings(view), is_loaded, view.project().is_used())))
}
