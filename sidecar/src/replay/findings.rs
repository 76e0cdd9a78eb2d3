//! What one request found on the disk. It stands in for the disk while recording and while replaying.

use crate::files::{
    disk::{Disk, Excerpt, Listing, Node, Stamp, Text},
    text::{self, Fault},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    path::Path,
    sync::Arc,
};

type ByPath<T> = BTreeMap<String, Seen<T>>;

/// Stored with digests in place of the texts and listings.
#[derive(Debug, Serialize, Deserialize)]
pub struct DiskFindings<T = String, L = String> {
    nodes: ByPath<NodeKind>,
    texts: ByPath<T>,
    listings: ByPath<L>,
    /// For the paths that spell a name otherwise than the disk does.
    #[serde(default, rename = "storedNames", skip_serializing_if = "BTreeMap::is_empty")]
    stored_names: BTreeMap<String, String>,
    /// What a program or a scan said, by question.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    consulted: BTreeMap<String, Value>,
    /// The environment variables that were asked for and are set.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    variables: BTreeMap<String, String>,
}

pub type LoadedFindings = DiskFindings<Arc<Text>, Arc<Listing>>;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Seen<T> {
    Found(T),
    Failed(Fault),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum NodeKind {
    File,
    Folder,
    Link(String),
    Special,
}

impl<T, L> Default for DiskFindings<T, L> {
    fn default() -> Self {
        Self {
            nodes: BTreeMap::new(),
            texts: BTreeMap::new(),
            listings: BTreeMap::new(),
            stored_names: BTreeMap::new(),
            consulted: BTreeMap::new(),
            variables: BTreeMap::new(),
        }
    }
}

impl<T, L> DiskFindings<T, L> {
    /// `None` when either function gives none.
    pub fn convert<T2, L2>(
        self,
        text: impl FnMut(T) -> Option<T2>,
        listing: impl FnMut(L) -> Option<L2>,
    ) -> Option<DiskFindings<T2, L2>> {
        fn each<A, B>(all: ByPath<A>, mut convert: impl FnMut(A) -> Option<B>) -> Option<ByPath<B>> {
            let one = |(path, seen)| match seen {
                Seen::Found(value) => Some((path, Seen::Found(convert(value)?))),
                Seen::Failed(fault) => Some((path, Seen::Failed(fault))),
            };
            all.into_iter().map(one).collect()
        }
        Some(DiskFindings {
            nodes: self.nodes,
            texts: each(self.texts, text)?,
            listings: each(self.listings, listing)?,
            stored_names: self.stored_names,
            consulted: self.consulted,
            variables: self.variables,
        })
    }
}

impl DiskFindings {
    pub fn digests(self) -> impl Iterator<Item = String> {
        self.texts.into_values().chain(self.listings.into_values()).filter_map(|seen| Result::from(seen).ok())
    }
}

impl<T> From<Seen<T>> for Result<T, Fault> {
    fn from(seen: Seen<T>) -> Self {
        match seen {
            Seen::Found(value) => Ok(value),
            Seen::Failed(fault) => Err(fault),
        }
    }
}

/// Remembers its first answer about each path, even if the disk changes, so that a replay can give the same answers.
pub struct FrozenDisk<'a> {
    findings: RefCell<LoadedFindings>,
    /// The real disk, for the paths that the findings lack.
    behind: Option<&'a dyn Disk>,
    stamps: RefCell<BTreeMap<String, Stamp>>,
    /// The files whose text came from `behind`.
    read_anew: RefCell<BTreeSet<String>>,
}

impl<'a> FrozenDisk<'a> {
    pub fn new(findings: LoadedFindings, behind: Option<&'a dyn Disk>) -> Self {
        Self { findings: findings.into(), behind, stamps: RefCell::default(), read_anew: RefCell::default() }
    }

    pub fn into_findings(self) -> LoadedFindings {
        self.findings.into_inner()
    }

    pub fn into_read_anew(self) -> BTreeSet<String> {
        self.read_anew.into_inner()
    }

    fn ask<T>(&self, question: impl FnOnce(&dyn Disk) -> Result<T, Fault>) -> Seen<T> {
        let unknown = || Err(Fault::Unreadable { cause: "the recording does not have it".into() });
        self.behind.map_or_else(unknown, question).map_or_else(Seen::Failed, Seen::Found)
    }
}

fn key(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl Disk for FrozenDisk<'_> {
    fn inspect(&self, path: &Path) -> Result<Node, Fault> {
        let look = |disk: &dyn Disk| {
            let (kind, stamp) = match disk.inspect(path)? {
                Node::File(stamp) => (NodeKind::File, Some(stamp)),
                Node::Folder(stamp) => (NodeKind::Folder, Some(stamp)),
                Node::Link(target) => (NodeKind::Link(key(&target)), None),
                Node::Special => (NodeKind::Special, None),
            };
            self.stamps.borrow_mut().extend(stamp.map(|stamp| (key(path), stamp)));
            Ok(kind)
        };
        // A newer sidecar looks for files, such as a project's settings, that the one which recorded did not know of.
        if self.behind.is_none() && !self.findings.borrow().nodes.contains_key(&key(path)) {
            return Err(Fault::Missing);
        }
        let seen = self.findings.borrow_mut().nodes.entry(key(path)).or_insert_with(|| self.ask(look)).clone();
        let stamp = self.stamps.borrow().get(&key(path)).copied().unwrap_or_default();
        Ok(match Result::from(seen)? {
            NodeKind::File => Node::File(stamp),
            NodeKind::Folder => Node::Folder(stamp),
            NodeKind::Link(target) => Node::Link(target.into()),
            NodeKind::Special => Node::Special,
        })
    }

    fn read(&self, path: &Path, stamp: Stamp, cap: u64) -> Result<Arc<Text>, Fault> {
        let texts = &mut self.findings.borrow_mut().texts;
        match texts.get(&key(path)).cloned() {
            Some(Seen::Found(found)) => text::within(&found.content, cap).map(|()| found),
            Some(Seen::Failed(Fault::TooLarge { bytes, .. })) if bytes > cap => Err(Fault::TooLarge { bytes, cap }),
            Some(Seen::Failed(fault)) if !matches!(fault, Fault::TooLarge { .. }) => Err(fault),
            _ => {
                let seen = self.ask(|disk| disk.read(path, stamp, cap));
                self.read_anew.borrow_mut().extend(matches!(seen, Seen::Found(_)).then(|| key(path)));
                texts.insert(key(path), seen.clone());
                seen.into()
            }
        }
    }

    fn excerpt(&self, path: &Path, stamp: Stamp, excerpt: &Excerpt) -> Result<Arc<Text>, Fault> {
        let texts = &mut self.findings.borrow_mut().texts;
        let own_key = key(&excerpt.key(path));
        match (texts.get(&own_key), texts.get(&key(path))) {
            (Some(seen), _) => seen.clone().into(),
            // The sidecar that recorded has read the file whole.
            (None, Some(Seen::Found(whole))) => Ok(Arc::new(excerpt.of(whole.content.as_bytes()))),
            _ => texts.entry(own_key).or_insert(self.ask(|disk| disk.excerpt(path, stamp, excerpt))).clone().into(),
        }
    }

    fn variable(&self, name: &str) -> Option<String> {
        match self.findings.borrow_mut().variables.entry(name.to_owned()) {
            Entry::Occupied(known) => Some(known.get().clone()),
            Entry::Vacant(new) => Some(new.insert(self.behind?.variable(name)?).clone()),
        }
    }

    fn list(&self, path: &Path, stamp: Stamp) -> Result<Arc<Listing>, Fault> {
        let listings = &mut self.findings.borrow_mut().listings;
        listings.entry(key(path)).or_insert_with(|| self.ask(|disk| disk.list(path, stamp))).clone().into()
    }

    fn consult(&self, question: &str, find_out: &mut dyn FnMut() -> Value) -> Value {
        let known = self.findings.borrow().consulted.get(question).cloned();
        let answer = known.or_else(|| self.behind.map(|_| find_out())).unwrap_or_default();
        self.findings.borrow_mut().consulted.insert(question.to_owned(), answer.clone());
        answer
    }

    fn stored_name(&self, path: &Path) -> Option<String> {
        let names = &mut self.findings.borrow_mut().stored_names;
        match names.entry(key(path)) {
            Entry::Occupied(known) => Some(known.get().clone()),
            Entry::Vacant(new) => Some(new.insert(self.behind?.stored_name(path)?).clone()),
        }
    }
}
