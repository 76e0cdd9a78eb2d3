//! Proof that a result which was computed from the disk would still come out the same.
//!
//! [`observe`] notes every path that a computation looks at, also the missing ones. Looking at those paths again costs
//! one `stat` each, which is far less than the computation.

use super::{
    cache::Weighed,
    disk::{Disk, Excerpt, Listing, Node, Stamp, Text},
    locate::Locator,
    text::Fault,
};
use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    ffi::OsString,
    path::Path,
    sync::Arc,
    time::SystemTime,
};

/// For all noted paths together. A computation that looks at more is not worth keeping.
const MAX_PATH_BYTES: usize = 4 << 20;

pub struct Evidence(Vec<(OsString, PathEvidence)>);

struct PathEvidence {
    node: Result<Node, Fault>,
    /// For a folder: its names were used. Otherwise it only matters that it is a folder.
    is_listed: bool,
}

impl PathEvidence {
    fn agrees_with(&self, now: &Result<Node, Fault>) -> bool {
        match (&self.node, now) {
            (Ok(Node::Folder(_)), Ok(Node::Folder(_))) if !self.is_listed => true,
            (before, now) => before == now,
        }
    }
}

impl Evidence {
    pub fn still_holds(&self, locator: &Locator) -> bool {
        self.0.iter().all(|(path, finding)| finding.agrees_with(&locator.inspect(path.as_ref())))
    }
}

impl Weighed for Evidence {
    fn bytes(&self) -> usize {
        self.0.iter().map(|(path, _)| path.len() + size_of::<(OsString, PathEvidence)>()).sum()
    }
}

/// Runs `compute`, which must reach the disk only through its argument.
///
/// There is no evidence when a stamp cannot vouch for a file: it was changing meanwhile, or could not be read.
pub fn observe<T>(disk: &dyn Disk, compute: impl FnOnce(&dyn Disk) -> T) -> (T, Option<Evidence>) {
    let observer = Observer {
        disk,
        started_at: SystemTime::now(),
        findings: RefCell::default(),
        path_bytes: Cell::new(0),
        is_conclusive: Cell::new(true),
    };
    let result = compute(&observer);
    if !observer.is_conclusive.get() {
        return (result, None);
    }
    (result, Some(Evidence(observer.findings.into_inner().into_iter().collect())))
}

struct Observer<'a> {
    disk: &'a dyn Disk,
    started_at: SystemTime,
    findings: RefCell<HashMap<OsString, PathEvidence>>,
    path_bytes: Cell<usize>,
    is_conclusive: Cell<bool>,
}

impl Observer<'_> {
    fn note_text(&self, path: &Path, stamp: Stamp, text: Result<Arc<Text>, Fault>) -> Result<Arc<Text>, Fault> {
        if !Stamp::VOUCHES_FOR_TEXT {
            self.is_conclusive.set(false);
        }
        self.note_content(path, stamp, &text);
        text
    }

    /// Notes that what is inside `path` was used, as it was under `stamp`.
    fn note_content<T>(&self, path: &Path, stamp: Stamp, content: &Result<T, Fault>) {
        let mut findings = self.findings.borrow_mut();
        let is_vouched_for = match findings.get_mut(path.as_os_str()) {
            Some(PathEvidence { node: Ok(Node::File(noted) | Node::Folder(noted)), is_listed }) => {
                *is_listed = true;
                *noted == stamp && stamp.is_settled_at(self.started_at)
            }
            _ => false,
        };
        // Such a failure can pass while the stamp stays, as a lock does.
        let may_pass = matches!(content, Err(Fault::Unreadable { .. } | Fault::Missing | Fault::NotRegular));
        if !is_vouched_for || may_pass {
            self.is_conclusive.set(false);
        }
    }
}

impl Disk for Observer<'_> {
    fn inspect(&self, path: &Path) -> Result<Node, Fault> {
        let node = self.disk.inspect(path);
        self.path_bytes.update(|bytes| bytes + path.as_os_str().len());
        if self.path_bytes.get() > MAX_PATH_BYTES {
            self.is_conclusive.set(false);
            return node;
        }
        let mut findings = self.findings.borrow_mut();
        let first =
            findings.entry(path.into()).or_insert_with(|| PathEvidence { node: node.clone(), is_listed: false });
        if !first.agrees_with(&node) {
            self.is_conclusive.set(false);
        }
        node
    }

    fn stored_name(&self, path: &Path) -> Option<String> {
        self.disk.stored_name(path)
    }

    fn read(&self, path: &Path, stamp: Stamp, cap: u64) -> Result<Arc<Text>, Fault> {
        self.note_text(path, stamp, self.disk.read(path, stamp, cap))
    }

    fn excerpt(&self, path: &Path, stamp: Stamp, excerpt: &Excerpt) -> Result<Arc<Text>, Fault> {
        self.note_text(path, stamp, self.disk.excerpt(path, stamp, excerpt))
    }

    fn list(&self, path: &Path, stamp: Stamp) -> Result<Arc<Listing>, Fault> {
        let listing = self.disk.list(path, stamp);
        self.note_content(path, stamp, &listing);
        listing
    }
}
