//! Most steps find the same files as the one before. This keeps the list until something that led to it changes.

use super::{DiskView, Source};
use crate::{
    files::{
        cache::{Cache, Weighed},
        evidence::{self, Evidence},
        locate::Locator,
        paths::UserFolders,
    },
    rules::{SessionFacts, config::InjectConfig},
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

static GATHERED: Cache<Key, (), Arc<Gathered>> = Cache::with_mebibytes(16);

#[derive(PartialEq, Eq, Hash)]
struct Key {
    user: UserFolders,
    session: SessionFacts,
    cwd: Option<PathBuf>,
    holders: Vec<PathBuf>,
}

struct Gathered {
    config: InjectConfig,
    evidence: Evidence,
    sources: Arc<[Source]>,
}

impl Weighed for Gathered {
    fn bytes(&self) -> usize {
        const BYTES_PER_ITEM: usize = 500;
        let contents = self.sources.iter().filter_map(|source| source.content.as_ref());
        let items = self.sources.len() + self.config.entries.len();
        items * BYTES_PER_ITEM + contents.map(Weighed::bytes).sum::<usize>() + self.evidence.bytes()
    }
}

/// The result of `load`, which may depend on its view, on `session` and on `holders`, and on nothing else.
pub fn reuse_or_load(
    view: &DiskView,
    session: &SessionFacts,
    holders: &[&Path],
    load: impl FnOnce(&DiskView) -> Vec<Source>,
) -> Arc<[Source]> {
    let disk = view.locator.disk;
    if !disk.is_live() {
        return load(view).into();
    }
    let key = Key {
        user: view.places.clone(),
        session: SessionFacts { id: None, ..session.clone() },
        cwd: view.cwd.clone(),
        holders: holders.iter().map(PathBuf::from).collect(),
    };
    if let Some(earlier) = GATHERED.get(&key, &())
        && earlier.config == *view.config
        && earlier.evidence.still_holds(view.locator)
    {
        return earlier.sources.clone();
    }

    // A new view, because this request's own remembers folders, and the evidence would lack them.
    let (sources, evidence) = evidence::observe(disk, |disk| {
        let locator = Locator::new(disk);
        Arc::<[Source]>::from(load(&DiskView::new(&locator, view.places, view.config, view.cwd.as_deref())))
    });
    if let Some(evidence) = evidence {
        let gathered = Gathered { config: view.config.clone(), evidence, sources: sources.clone() };
        GATHERED.insert(key, (), Arc::new(gathered));
    }
    sources
}
