//! The guards that a chat had at its last request. The next one compares the rules on disk with these.

use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        cache::{Cache, Weighed},
        text,
    },
    guard::{Guard, GuardSource, Guards},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

/// The form that travels with each request.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct GuardList {
    pub root: PathBuf,
    pub home: Option<PathBuf>,
    /// The checkouts of the project's repository that the chat has reached, its own among them.
    pub worktrees: Vec<PathBuf>,
    pub in_force: Vec<GuardSource>,
    /// These do not hold for the agent that asked last. Scans still follow them, since they may hold for another.
    pub dormant: Vec<GuardSource>,
}

/// The id of each restriction that searches files, with a digest of all that decides which files.
pub type Searches = Arc<BTreeSet<(u32, String)>>;

#[derive(Default)]
pub struct KnownGuards {
    pub list: GuardList,
    /// Those in force come first.
    pub guards: Guards,
    in_force: usize,
    /// The same for two sets of guards that see the same in every file.
    pub scan_key: String,
    pub searches: Searches,
}

impl Weighed for KnownGuards {
    fn bytes(&self) -> usize {
        self.guards.list.iter().map(|guard| 8_000 + 4 * guard.source.header.len()).sum()
    }
}

impl KnownGuards {
    /// An empty text stands for none.
    pub fn read(json: &str) -> Result<Arc<Self>> {
        static COMPILED: Cache<String, (), Arc<KnownGuards>> = Cache::with_mebibytes(64);
        if json.is_empty() {
            return Ok(Arc::default());
        }
        if let Some(known) = COMPILED.get(json, &()) {
            return Ok(known);
        }
        let list = serde_json::from_str(json).map_err(|error| Failure::new(ErrorCode::Params, error.to_string()))?;
        let known = Arc::new(Self::new(list));
        COMPILED.insert(json.to_owned(), (), known.clone());
        Ok(known)
    }

    fn new(list: GuardList) -> Self {
        let compile = |source: &GuardSource| {
            let mut guard = Guard::new(source.clone(), list.home.as_deref())?;
            let own: &Path = source.checkout.as_ref().unwrap_or(&list.root);
            if list.worktrees.iter().any(|worktree| worktree == own) {
                guard.yields_in =
                    list.worktrees.iter().filter(|worktree| !own.starts_with(worktree)).cloned().collect();
            }
            Some(guard)
        };
        let mut guards: Vec<Guard> = list.in_force.iter().filter_map(compile).collect();
        let in_force = guards.len();
        guards.extend(list.dormant.iter().filter_map(compile));

        let sources = guards.iter().filter(|guard| guard.follows_files()).map(|guard| &guard.source);
        let seen: BTreeSet<_> = sources.map(|one| (&one.rule, &one.base, &one.header, &one.entry_globs)).collect();
        let scan_key = text::digest(format!("{seen:?}"));
        let searches_of = |guard: &Guard| {
            let scope = text::digest(format!(
                "{:?}",
                (&guard.source.base, Vec::from_iter(guard.header.globs.iter().map(|glob| &glob.typed)))
            ));
            Vec::from_iter(guard.searches().map(|(restriction, _)| (restriction.id, scope.clone())))
        };
        let searches = Arc::new(guards.iter().flat_map(searches_of).collect());
        Self { list, guards: Guards::new(guards), in_force, scan_key, searches }
    }

    pub fn in_force(&self) -> &[Guard] {
        &self.guards.list[..self.in_force]
    }
}
