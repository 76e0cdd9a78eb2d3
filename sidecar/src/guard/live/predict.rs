//! What a call would do to files, as far as its arguments say.

use crate::{
    call::Change,
    files::{disk::Node, text::Fault},
    git::{ignore::GitIgnore, walk::Walk},
    guard::MAX_FILE_BYTES,
    pattern::glob::{self, Glob},
    rules::sources::DiskView,
    shell::{Script, Write, WriteKind},
};
use std::{
    collections::BTreeMap,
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
}

pub struct Prediction<'a> {
    view: &'a DiskView<'a>,
    /// Whether the content of this file matters. No other is read, unless it is copied to one that does.
    is_wanted: &'a dyn Fn(&Path) -> bool,
    /// By real path.
    pub files: BTreeMap<PathBuf, Predicted>,
    text_bytes: usize,
}

impl<'a> Prediction<'a> {
    pub fn new(view: &'a DiskView<'a>, is_wanted: &'a dyn Fn(&Path) -> bool) -> Self {
        Self { view, is_wanted, files: BTreeMap::new(), text_bytes: 0 }
    }

    /// Applies a file tool's change the way the tool would.
    pub fn write(&mut self, path: &Path, change: Change) {
        let lines = |text: &str| text.replace("\r\n", "\n");
        self.change(path, self.view.locator.resolve(path), |before| match (change, before) {
            (Change::Whole { text }, _) => Content::Text(text.into()),
            (_, Content::Absent) => Content::Absent,
            (_, Content::Unknown) => Content::Unknown,
            (Change::Replace { old: "", .. }, same) => same.clone(),
            (Change::Replace { old, new, all }, Content::Text(text)) => {
                let (old, new) = (lines(old), lines(new));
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

    pub fn run(&mut self, script: &Script) {
        for write in script.commands.iter().flat_map(|command| &command.writes) {
            match &write.kind {
                WriteKind::CopyOf(sources) => {
                    for source in self.expand(sources) {
                        // `cp *.sql db/` is parsed as a copy to `db/*.sql`.
                        let is_pattern = source != *sources && write.path.file_name() == sources.file_name();
                        let path = write.path.parent().filter(|_| is_pattern).unwrap_or(&write.path).to_owned();
                        let write = Write { path, kind: WriteKind::CopyOf(source.clone()) };
                        self.copy(&source, &write.target(|path| self.is_folder(path)));
                    }
                }
                WriteKind::Restore { .. } | WriteKind::Sweep { .. } => {}
                kind => self.expand(&write.path).iter().for_each(|path| self.apply(path, kind)),
            }
        }
    }

    fn apply(&mut self, path: &Path, kind: &WriteKind) {
        let locator = self.view.locator;
        if *kind == WriteKind::Remove {
            // `rm` takes a link away, not what it leads to.
            let real = path.parent().zip(path.file_name()).map(|(folder, name)| locator.resolve(folder).join(name));
            let Some(real) = real else { return };
            if matches!(locator.disk.inspect(&real), Ok(Node::Folder(_))) {
                for file in self.files_below(&real) {
                    self.change(&path.join(&file), real.join(&file), |_| Content::Absent);
                }
            } else {
                self.change(path, real, |_| Content::Absent);
            }
            return;
        }
        self.change(path, locator.resolve(path), |before| match (kind, before) {
            (WriteKind::Edit, Content::Absent) => Content::Absent,
            (WriteKind::Replace(Some(text)), _) | (WriteKind::Append(Some(text)), Content::Absent) => {
                Content::Text(text.as_str().into())
            }
            (WriteKind::Append(Some(added)), Content::Text(text)) => Content::Text(format!("{text}{added}").into()),
            _ => Content::Unknown,
        });
    }

    fn copy(&mut self, source: &Path, target: &Path) {
        let pairs = match self.is_folder(source) {
            true => self.files_below(source).iter().map(|file| (source.join(file), target.join(file))).collect(),
            false => vec![(source.to_owned(), target.to_owned())],
        };
        for (source, target) in pairs {
            let (source, real) = (self.view.locator.resolve(&source), self.view.locator.resolve(&target));
            let is_wanted = (self.is_wanted)(&target) || (self.is_wanted)(&real);
            let content =
                self.files.get(&source).map_or_else(|| self.read(&source, is_wanted), |file| file.after.clone());
            // An earlier command may make the source in a way that we cannot see.
            self.change(&target, real, |_| if content == Content::Absent { Content::Unknown } else { content });
        }
    }

    fn change(&mut self, spelled: &Path, real: PathBuf, new_content: impl FnOnce(&Content) -> Content) {
        if self.files.len() >= MAX_FILES || self.text_bytes > MAX_TEXT_BYTES {
            return;
        }
        let mut file = self.files.remove(&real).unwrap_or_else(|| {
            let before = self.read(&real, (self.is_wanted)(spelled) || (self.is_wanted)(&real));
            Predicted { spelled: spelled.to_owned(), after: before.clone(), before }
        });
        let bytes = |content: &Content| if let Content::Text(text) = content { text.len() } else { 0 };
        self.text_bytes += bytes(&file.after);
        file.after = new_content(&file.after);
        self.text_bytes += bytes(&file.after);
        self.files.insert(real, file);
    }

    fn read(&self, real: &Path, is_wanted: bool) -> Content {
        let disk = self.view.locator.disk;
        match disk.inspect(real) {
            Err(Fault::Missing) => Content::Absent,
            Ok(Node::File(stamp)) if is_wanted => match disk.read(real, stamp, MAX_FILE_BYTES) {
                Ok(read) => Content::Text(read.content.as_str().into()),
                Err(_) => Content::Unknown,
            },
            _ => Content::Unknown,
        }
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.view.locator.folder(path).is_ok_and(|found| found.is_folder())
    }

    /// From `folder`. Nothing for a folder that is ignored, or outside the project.
    fn files_below(&self, folder: &Path) -> Vec<PathBuf> {
        let locator = self.view.locator;
        let (Some(root), Ok(located)) = (self.view.root(), locator.folder(folder)) else { return Vec::new() };
        let ignore = GitIgnore::new(locator, root);
        if !located.real.starts_with(root) || ignore.is_ignored(&located.real, true) {
            return Vec::new();
        }
        let walked = Walk::new(locator).run_to_limit(&located, ignore.rules_above(&located.real));
        let folders = walked.map(|(tree, _)| tree.folders).unwrap_or_default();
        let files = folders.iter().flat_map(|folder| {
            let names = folder.listing.files.iter().chain(&folder.listing.links);
            names
                .filter(|name| !folder.ignores(name, false))
                .map(|name| PathBuf::from(format!("{}{name}", folder.prefix)))
        });
        files.take(MAX_FILES).collect()
    }

    /// The paths that the shell makes of a glob. Like the shell, it leaves one that matches nothing as it is.
    pub fn expand(&self, pattern: &Path) -> Vec<PathBuf> {
        let locator = self.view.locator;
        if !glob::has_wildcard(&pattern.to_string_lossy()) || locator.folder(pattern).is_ok() {
            return vec![pattern.to_owned()];
        }
        let mut paths = vec![PathBuf::new()];
        for part in pattern {
            let typed = part.to_string_lossy();
            let Some(glob) = glob::has_wildcard(&typed).then(|| Glob::exact(&typed).ok()).flatten() else {
                paths.iter_mut().for_each(|path| path.push(part));
                continue;
            };
            let matches = |name: &&String| glob.matches(name) && (typed.starts_with('.') || !name.starts_with('.'));
            let inside = |folder: &PathBuf| {
                let listing = locator.folder(folder).and_then(|located| locator.list(&located)).unwrap_or_default();
                listing.names().filter(matches).map(|name| folder.join(name)).collect::<Vec<_>>()
            };
            paths = paths.iter().flat_map(inside).take(MAX_FILES).collect();
        }
        if paths.is_empty() { vec![pattern.to_owned()] } else { paths }
    }
}
