//! What a call would do to files, as far as its arguments say.

use super::wildcards;
use crate::{
    call::{Action, Call, Change},
    files::{
        disk::Node,
        patch::{self, Edited, PatchStep},
        text::Fault,
    },
    git::{
        Checkout,
        ignore::{GitIgnore, IgnoreRules},
        walk::Walk,
    },
    guard::{Guards, MAX_FILE_BYTES, NamedPlaces},
    pattern::glob,
    rules::{config::Caller, sources::DiskView},
    shell::{Write, WriteKind},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    rc::Rc,
};

/// Past these, a prediction is left to the scan after the call.
const MAX_FILES: usize = 2_000;
const MAX_TEXT_BYTES: usize = 64 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    Absent,
    Text(Rc<str>),
    Unknown,
}

pub struct Predicted {
    /// The path as the call has it, where a link makes that differ from the real one.
    pub spelled: PathBuf,
    pub before: Content,
    pub after: Content,
    /// A command deletes it or writes over it, without a look at what it holds.
    pub is_discarded: bool,
}

pub struct Prediction<'a> {
    view: &'a DiskView<'a>,
    guards: &'a Guards,
    /// The real paths of further files whose text is wanted.
    watched: &'a [PathBuf],
    /// By real path. Of a folder's files, only those that matter to a guard.
    pub files: BTreeMap<PathBuf, Predicted>,
    /// The real paths of the files and folders that the call writes.
    pub named: BTreeSet<PathBuf>,
    pub is_cut_short: bool,
    text_bytes: usize,
}

impl Content {
    fn of(edited: Edited, must_be_exact: bool) -> Self {
        if edited.is_guess && must_be_exact { Self::Unknown } else { Self::Text(edited.text.into()) }
    }
}

impl Predicted {
    pub fn may_change(&self) -> bool {
        self.before != self.after || self.after == Content::Unknown
    }
}

impl<'a> Prediction<'a> {
    pub fn of(call: &Call, view: &'a DiskView<'a>, guards: &'a Guards) -> Self {
        Self::watching(call, view, guards, &[])
    }

    pub fn watching(call: &Call, view: &'a DiskView<'a>, guards: &'a Guards, watched: &'a [PathBuf]) -> Self {
        let mut prediction = Self { watched, ..Self::of_writes(std::iter::empty(), view, guards) };
        call.writes().for_each(|write| prediction.run(write));
        if let (Action::Write { change, .. }, Some(path)) = (call.action, &call.file) {
            prediction.write(path, change);
        }
        prediction
    }

    pub fn of_writes<'w>(writes: impl Iterator<Item = &'w Write>, view: &'a DiskView<'a>, guards: &'a Guards) -> Self {
        let (files, named) = Default::default();
        let mut prediction = Self { view, guards, watched: &[], files, named, is_cut_short: false, text_bytes: 0 };
        writes.for_each(|write| prediction.run(write));
        prediction
    }

    /// Whether the call writes or removes this path, or a folder above it.
    pub fn names(&self, path: &Path) -> bool {
        path.ancestors().any(|path| self.named.contains(path))
    }

    /// The file's text after the call, where that is known.
    pub fn text_after(&self, path: &Path) -> Option<Rc<str>> {
        match &self.files.get(&self.view.locator.resolve(path))?.after {
            Content::Text(text) => Some(text.clone()),
            _ => None,
        }
    }

    /// Whether the content of this file matters. No other is read, unless it is copied to one that does.
    fn is_wanted(&self, path: &Path) -> bool {
        self.guards.watch(path) || self.is_setup(path)
    }

    /// Whether it matters where in the file a line stands, and which lines it loses.
    fn is_setup(&self, path: &Path) -> bool {
        self.watched.iter().any(|file| file == path) || self.guards.list.iter().any(|guard| guard.source.is_at(path))
    }

    /// Applies a file tool's change the way the tool would.
    fn write(&mut self, path: &Path, change: Change) {
        let lines = |text: &str| text.replace("\r\n", "\n");
        let real = self.view.locator.resolve(path);
        let (is_loose, is_setup) = (self.view.config.caller != Caller::Dsh, self.is_setup(&real));
        self.named.insert(real.clone());
        self.change(path, real, false, |before| match (change, before) {
            (Change::Whole { text }, _) => Content::Text(lines(text).into()),
            (_, Content::Absent) => Content::Absent,
            (_, Content::Unknown) => Content::Unknown,
            (Change::Replace { old: "", .. }, same) => same.clone(),
            (Change::Replace { old, new, all }, Content::Text(text)) => {
                let (old, new) = (lines(old), lines(new));
                if is_loose && !text.contains(&old) {
                    return Content::of(patch::replace_loosely(text, &old, &new, all), is_setup);
                }
                let times = if all { text.matches(&old).count() } else { 1 };
                if times.saturating_mul(new.len()) > MAX_TEXT_BYTES {
                    return Content::Unknown;
                }
                Content::Text(text.replacen(&old, &new, times).into())
            }
            (Change::Insert { after_line, text: inserted }, Content::Text(text)) => {
                let mut parts: Vec<&str> = text.split('\n').collect();
                parts.insert(parts.len().min(after_line as usize), inserted);
                Content::Text(parts.join("\n").into())
            }
        });
    }

    fn run(&mut self, write: &Write) {
        match &write.kind {
            // Which files these take is for git or `find` to say.
            WriteKind::Restore { .. } | WriteKind::Sweep { .. } => {}
            WriteKind::Patch(step) => self.patch(&write.path, step),
            WriteKind::CopyOf(sources) => {
                for source in self.expand(sources) {
                    // `cp *.sql db/` is parsed as a copy to `db/*.sql`.
                    let is_pattern = source != *sources && write.path.file_name() == sources.file_name();
                    let path = write.path.parent().filter(|_| is_pattern).unwrap_or(&write.path).to_owned();
                    let write = Write { path, kind: WriteKind::CopyOf(source.clone()) };
                    self.copy(&source, &write.target(|path| self.is_folder(path)));
                }
            }
            kind => {
                let paths = self.expand(&write.path);
                self.is_cut_short |= paths.len() == MAX_FILES;
                for path in paths {
                    if *kind == WriteKind::Remove { self.remove(&path) } else { self.fill(&path, kind) }
                }
            }
        }
    }

    fn patch(&mut self, path: &Path, step: &PatchStep) {
        match step {
            PatchStep::Add(text) => self.write(path, Change::Whole { text }),
            PatchStep::CopyOf(source) => self.copy(source, path),
            PatchStep::Delete => self.remove(path),
            PatchStep::Update(chunks) => {
                let real = self.view.locator.resolve(path);
                let is_setup = self.is_setup(&real);
                self.named.insert(real.clone());
                self.change(path, real, false, |before| match before {
                    Content::Text(text) => Content::of(patch::apply(text, chunks), is_setup),
                    same => same.clone(),
                });
            }
        }
    }

    fn remove(&mut self, path: &Path) {
        let locator = self.view.locator;
        // `rm` takes a link away, not what it leads to.
        let real = path.parent().zip(path.file_name()).map(|(folder, name)| locator.resolve(folder).join(name));
        let real = real.unwrap_or_else(|| locator.resolve(path));
        if matches!(locator.disk.inspect(&real), Ok(Node::Folder(_))) {
            for file in self.files_below(&real, &real) {
                self.change(&path.join(&file), real.join(&file), true, |_| Content::Absent);
            }
        } else {
            self.change(path, real.clone(), true, |_| Content::Absent);
        }
        self.named.insert(real);
    }

    fn fill(&mut self, path: &Path, kind: &WriteKind) {
        let real = self.view.locator.resolve(path);
        self.named.insert(real.clone());
        self.change(path, real, matches!(kind, WriteKind::Replace(_)), |before| match (kind, before) {
            (WriteKind::Edit, Content::Absent) => Content::Absent,
            (WriteKind::Replace(Some(text)), _) | (WriteKind::Append(Some(text)), Content::Absent) => {
                Content::Text(text[..].into())
            }
            (WriteKind::Append(Some(added)), Content::Text(text)) => Content::Text(format!("{text}{added}").into()),
            _ => Content::Unknown,
        });
    }

    fn copy(&mut self, source: &Path, target: &Path) {
        let locator = self.view.locator;
        self.named.insert(locator.resolve(target));
        let pairs = match self.is_folder(source) {
            true => {
                let files = self.files_below(&locator.resolve(source), &locator.resolve(target));
                files.iter().map(|file| (source.join(file), target.join(file))).collect()
            }
            false => vec![(source.to_owned(), target.to_owned())],
        };
        for (source, target) in pairs {
            let (source, real) = (locator.resolve(&source), locator.resolve(&target));
            let is_wanted = self.is_wanted(&target) || self.is_wanted(&real);
            let content =
                self.files.get(&source).map_or_else(|| self.read(&source, is_wanted), |file| file.after.clone());
            // An earlier command may make the source in a way that we cannot see.
            self.change(&target, real, true, |_| if content == Content::Absent { Content::Unknown } else { content });
        }
    }

    fn change(&mut self, spelled: &Path, real: PathBuf, discards: bool, new_content: impl FnOnce(&Content) -> Content) {
        let is_wanted = self.is_wanted(spelled) || self.is_wanted(&real);
        // Room is kept for the files that matter, however many others come before them.
        let room = if is_wanted { 2 * MAX_FILES } else { MAX_FILES };
        if self.files.len() >= room || self.text_bytes > MAX_TEXT_BYTES {
            return;
        }
        let mut file = self.files.remove(&real).unwrap_or_else(|| {
            let before = self.read(&real, is_wanted);
            Predicted { spelled: spelled.to_owned(), after: before.clone(), before, is_discarded: false }
        });
        let bytes = |content: &Content| if let Content::Text(text) = content { text.len() } else { 0 };
        self.text_bytes += bytes(&file.after);
        file.after = new_content(&file.after);
        file.is_discarded |= discards;
        self.text_bytes += bytes(&file.after);
        self.files.insert(real, file);
    }

    fn read(&self, real: &Path, is_wanted: bool) -> Content {
        let disk = self.view.locator.disk;
        // A recording would hold the text.
        let is_denied = || self.guards.list.iter().any(|guard| guard.judge_read(real).is_some());
        match disk.inspect(real) {
            Err(Fault::Missing) => Content::Absent,
            Ok(Node::File(stamp)) if is_wanted && !is_denied() => match disk.read(real, stamp, MAX_FILE_BYTES) {
                Ok(read) => Content::Text(read.content.as_str().into()),
                Err(_) => Content::Unknown,
            },
            _ => Content::Unknown,
        }
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.view.locator.folder(path).is_ok_and(|found| found.is_folder())
    }

    /// The ignore files of the checkout that holds `path`.
    pub fn ignore_files(&self, path: &Path) -> GitIgnore<'a> {
        let checkout = Checkout::around(self.view.locator, path, self.view.home()).map(|checkout| checkout.root);
        GitIgnore::new(self.view.locator, checkout.as_deref().or(self.view.root()).unwrap_or(path))
    }

    /// The files below `folder` that would matter to a guard if they lay below `destination`. Both are real paths.
    pub fn files_below(&self, folder: &Path, destination: &Path) -> Vec<PathBuf> {
        self.files_where(folder, destination, &|path| self.is_wanted(path))
    }

    /// As [`Self::files_below`], with another test of what matters.
    pub fn files_where(&self, folder: &Path, destination: &Path, is_wanted: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
        let locator = self.view.locator;
        let is_near = |base: &Path| destination.starts_with(base) || base.starts_with(destination);
        let located =
            locator.folder(folder).ok().filter(|_| self.guards.list.iter().any(|one| is_near(&one.source.base)));
        let has_lock = self.guards.list.iter().any(|guard| guard.lock().is_some());
        let walk = Walk { enters_ignored: &|_| has_lock, ..Walk::new(locator) };
        let walked = located.and_then(|located| walk.run_to_limit(&located, IgnoreRules::default()).ok());
        let folders = walked.map(|(tree, _)| tree.folders).unwrap_or_default();
        let files = folders.iter().flat_map(|folder| {
            let names = folder.listing.files.iter().chain(&folder.listing.links);
            names.map(|name| Path::new(&folder.prefix).join(name).components().collect::<PathBuf>())
        });
        let ignore = self.ignore_files(destination);
        let named = NamedPlaces::new(self.guards, &ignore);
        let is_rule = |path: &Path| self.guards.list.iter().any(|guard| guard.source.is_at(path));
        let matters = |path: &Path| {
            is_wanted(path)
                && (!ignore.is_ignored(path, false) || is_rule(path) || named.reveal(self.guards, &ignore, path, false))
        };
        files.filter(|file| matters(&destination.join(file))).take(MAX_FILES).collect()
    }

    /// The paths that the shell makes of a glob. Like the shell, it leaves one that matches nothing as it is.
    pub fn expand(&self, pattern: &Path) -> Vec<PathBuf> {
        let locator = self.view.locator;
        if !glob::has_wildcard(&pattern.to_string_lossy()) || locator.folder(pattern).is_ok() {
            return vec![pattern.to_owned()];
        }
        let mut paths = vec![PathBuf::new()];
        for part in pattern {
            let Some(matches) = wildcards::name_test(part) else {
                paths.iter_mut().for_each(|path| path.push(part));
                continue;
            };
            let inside = |folder: &PathBuf| {
                let listing = locator.folder(folder).and_then(|located| locator.list(&located)).unwrap_or_default();
                listing.names().filter(|name| matches(name)).map(|name| folder.join(name)).collect::<Vec<_>>()
            };
            paths = paths.iter().flat_map(inside).take(MAX_FILES).collect();
        }
        if paths.is_empty() { vec![pattern.to_owned()] } else { paths }
    }
}
