//! Reads the guards of every checkout that a chat has reached, as their rules are on the disk now.

use super::{chat::Chat, known::GuardList};
use crate::{
    files::cache::{Cache, Weighed},
    git::Checkout,
    guard::GuardSource,
    permission::lists,
    project::{Kind, table},
    rules::{
        RuleFolder, SessionFacts,
        config::{Caller, MAX_CAP_BYTES},
        sources::{self, DiskView, Source},
    },
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

impl<'a> Chat<'a> {
    /// Also notes the places on the way to `reached` that have guards of their own, for later requests.
    pub fn load(&mut self, reached: &BTreeSet<&Path>) -> GuardList {
        let earlier = std::mem::take(&mut self.state.lasting.places);
        let mut by_checkout: BTreeMap<Option<PathBuf>, Vec<&Path>> = BTreeMap::from([(None, Vec::new())]);
        for path in earlier.iter().map(PathBuf::as_path).chain(reached.iter().copied()).chain(self.folder()) {
            by_checkout.entry(self.other_checkout(path)).or_default().push(path);
        }

        let (locator, root) = (self.view.locator, self.root().to_owned());
        let repository = |root: &Path| Checkout::at(locator, root).map(|checkout| checkout.common_folder);
        let mut list = GuardList { home: self.view.home().map(Path::to_owned), ..GuardList::default() };
        let (mut places, mut own) = (BTreeSet::new(), Vec::new());
        for (checkout, paths) in by_checkout {
            let Some(checkout) = checkout else {
                own = sources_in(&self.view, &self.context.session, &paths, &mut places);
                continue;
            };
            let (view, session) = self.view_of(&checkout);
            let mut sources = sources_in(&view, &session, &paths, &mut places);
            let is_worktree = repository(&checkout).is_some_and(|common| Some(common) == repository(&root));
            if is_worktree {
                sources.extend(own.iter().filter_map(|source| source.lent_to(&view, &root, &checkout)));
                list.worktrees.push(checkout.clone());
            }
            places.extend((is_worktree || !sources.is_empty()).then(|| checkout.clone()));
            list.in_force
                .extend(sources.into_iter().map(|one| GuardSource { checkout: Some(checkout.clone()), ..one }));
        }
        list.worktrees.extend((!list.worktrees.is_empty()).then(|| root.clone()));
        list.in_force.append(&mut own);
        list.in_force.sort();
        list.in_force.dedup();
        self.state.lasting.places = places;
        GuardList { root, ..list }
    }

    /// Another checkout, seen as by a chat that had started there.
    pub fn view_of(&self, checkout: &Path) -> (DiskView<'a>, SessionFacts) {
        let session = SessionFacts { cwd: Some(checkout.into()), current_folder: None, ..self.context.session.clone() };
        (DiskView::new(self.view.locator, self.view.places, self.view.config, Some(checkout)), session)
    }

    /// The root of the worktree or other project that holds `path`. A submodule belongs to the project around it.
    pub fn other_checkout(&self, path: &Path) -> Option<PathBuf> {
        let (view, own) = (&self.view, self.view.boundary.project.as_deref());
        let real = view.locator.resolve(path);
        if own.is_some_and(|own| real.starts_with(own)) {
            return view.worktree_of(&real);
        }
        Checkout::around(view.locator, &real, view.home()).map(|checkout| checkout.root).or_else(|| {
            let project = view.project();
            real.ancestors().find(|folder| project.choices().projects.contains_key(*folder)).map(Path::to_owned)
        })
    }
}

/// Adds to `places` the folders on the way to `reached` that hold rule folders.
fn sources_in(
    view: &DiskView,
    session: &SessionFacts,
    reached: &[&Path],
    places: &mut BTreeSet<PathBuf>,
) -> Vec<GuardSource> {
    let is_nested_holder = |folder: &&Path| {
        let listing = || view.list(&view.locator.folder(folder).ok()?).ok();
        !view.start.as_ref().is_some_and(|start| start.starts_with(folder))
            && listing().is_some_and(|listing| listing.names().any(|name| RuleFolder::may_start_with(name.as_ref())))
    };
    let real: Vec<PathBuf> = reached.iter().map(|path| view.locator.resolve(path)).collect();
    let folders: BTreeSet<&Path> = real.iter().flat_map(|path| view.chain_to(path)).collect();
    let holders: Vec<&Path> = folders.into_iter().filter(is_nested_holder).collect();
    places.extend(holders.iter().map(PathBuf::from));

    let (of_rules, team_settings) =
        (guards_among(view, sources::gather(view, session, holders.into_iter())), team_settings(view));
    let listed = view.start.iter().flat_map(|cwd| lists::load(&view.project(), cwd));
    let of_lists = listed.filter(|listed| match view.config.caller {
        Caller::Dsh => true,
        // Only the user's yes makes one tool's ignore file a denial in another.
        Caller::OtherAgent => !listed.source.is_ignore_line,
        Caller::ClaudeCode => false,
    });
    of_rules
        .guards
        .iter()
        .map(|source| GuardSource { team_settings: team_settings.clone(), ..source.clone() })
        .chain(of_lists.map(GuardSource::from))
        .collect()
}

struct RuleGuards {
    guards: Vec<GuardSource>,
    /// Held so that no other list gets its address.
    _sources: Arc<[Source]>,
}

impl Weighed for RuleGuards {
    fn bytes(&self) -> usize {
        const BYTES_PER_SOURCE: usize = 4_000;
        self._sources.len() * BYTES_PER_SOURCE
    }
}

/// `gather` gives the very same list until a file changes, and then no rule needs to be read again.
fn guards_among(view: &DiskView, sources: Arc<[Source]>) -> Arc<RuleGuards> {
    static BY_ADDRESS: Cache<usize, (), Arc<RuleGuards>> = Cache::with_mebibytes(16);
    let (address, is_reused) = (sources.as_ptr().addr(), Arc::strong_count(&sources) > 1);
    let read = || {
        let guards = sources.iter().filter_map(|source| GuardSource::of(view, source)).collect();
        Arc::new(RuleGuards { guards, _sources: sources.clone() })
    };
    if is_reused { BY_ADDRESS.get_or_load(&address, &(), read) } else { read() }
}

/// The digest of the settings that the team commits with the project, if there are any.
pub fn team_settings(view: &DiskView) -> Option<String> {
    let file = view.locator.folder(&team_settings_file(view)?).ok().filter(|file| view.boundary.admit(file).is_ok())?;
    Some(view.read_up_to(&file, MAX_CAP_BYTES).ok()?.digest.clone())
}

pub fn team_settings_file(view: &DiskView) -> Option<PathBuf> {
    let place = table::places(Kind::Instructions).find(|place| sources::is_settings_file(place))?;
    Some(view.root()?.join(place.path))
}
