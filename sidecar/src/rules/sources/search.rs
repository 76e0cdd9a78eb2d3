//! The files below a folder that an entry wants.

use super::DiskView;
use crate::{
    files::locate::Located,
    git::{
        ignore::{GitIgnore, IgnoreRules},
        walk::{self, Folder, Tree, Walk, WalkError},
    },
    message,
    pattern::glob::Glob,
    rules::{RuleFolder, reason::Reason},
};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

pub const MAX_FILES: usize = 10_000;
const TEXT_EXTENSIONS: [&str; 6] = ["md", "mdc", "mdx", "markdown", "txt", "text"];

pub fn is_text_name(name: &str) -> bool {
    let Some((_, extension)) = name.rsplit_once('.') else { return false };
    TEXT_EXTENSIONS.iter().any(|text| extension.eq_ignore_ascii_case(text))
}

pub struct Query<'q> {
    /// As it was listed, with its links.
    pub path: &'q Path,
    pub root: &'q Located,
    /// `None` for the Markdown and text files.
    pub glob: Option<&'q Glob>,
    pub max_depth: usize,
    /// The root is in a rule folder, where ignore files do not count: people keep their own rules out of git.
    pub is_in_rule_folder: bool,
}

pub struct FoundFile {
    /// From the root, with `/`.
    pub relative: String,
    pub located: Result<Located, Reason>,
}

/// Lives for one request. Entries that start from the same folder share one walk.
pub struct Searcher<'a> {
    view: &'a DiskView<'a>,
    ignore: Option<GitIgnore<'a>>,
    trees: HashMap<(PathBuf, usize), Result<Rc<Tree>, WalkError>>,
}

impl Query<'_> {
    fn wants(&self, folder: &Folder, name: &str) -> bool {
        match self.glob {
            Some(glob) => glob.may_match(name) && glob.matches(&format!("{}{name}", folder.prefix)),
            // A name without an extension may be a link to a folder that git has checked out as a file.
            None => is_text_name(name) || (self.is_in_rule_folder && !name.contains('.')),
        }
    }

    fn is_ignored(&self, folder: &Folder, name: &str) -> bool {
        !self.is_in_rule_folder
            && folder.ignores(name, false)
            && RuleFolder::of(&folder.located.real.join(name)).is_none()
    }
}

impl<'a> Searcher<'a> {
    pub fn new(view: &'a DiskView<'a>) -> Self {
        let ignore = view.boundary.project.as_ref().map(|project| GitIgnore::new(view.locator, project));
        Self { view, ignore, trees: HashMap::new() }
    }

    /// Sorted by path.
    pub fn search(&mut self, query: &Query) -> Result<Vec<FoundFile>, Reason> {
        let tree = self.tree(query)?;
        let problem = |(prefix, error): &(String, WalkError)| FoundFile {
            relative: prefix.clone(),
            located: Err(error.clone().into()),
        };
        let mut found: Vec<FoundFile> = tree.problems.iter().map(problem).collect();
        for folder in &tree.folders {
            let names = folder.listing.files.iter().chain(&folder.listing.links);
            for name in names.filter(|name| query.wants(folder, name) && !query.is_ignored(folder, name)) {
                if found.len() >= MAX_FILES {
                    return Err(Reason::TooManyFiles { limit: MAX_FILES });
                }
                let located = self.view.locator.within(&folder.located, name.as_ref());
                if !located.as_ref().is_ok_and(Located::is_folder) {
                    found.push(FoundFile {
                        relative: format!("{}{name}", folder.prefix),
                        located: located.map_err(Reason::from),
                    });
                }
            }
            let count = folder.listing.non_unicode;
            if count > 0 {
                let cause = message!("{count} of its names are not Unicode", "其中 {count} 个名称不是 Unicode");
                found.push(FoundFile { relative: folder.prefix.clone(), located: Err(Reason::Unreadable { cause }) });
            }
        }
        found.sort_unstable_by(|a, b| a.relative.cmp(&b.relative));
        Ok(found)
    }

    /// How many files the query would find if nothing were ignored, and does not. `None` for no file at all.
    pub fn count_ignored(&self, query: &Query) -> Option<Reason> {
        if query.is_in_rule_folder {
            return None;
        }
        let walk = Walk { enters_ignored: &|_| true, ..self.walk(query) };
        let (tree, is_complete) = walk.run_to_limit(query.root, self.rules_above(query)).ok()?;
        let in_folder = |folder: &Folder| {
            let names = folder.listing.files.iter().chain(&folder.listing.links);
            names.filter(|name| query.wants(folder, name) && query.is_ignored(folder, name)).count()
        };
        let files = tree.folders.iter().map(in_folder).sum();
        (files > 0).then_some(Reason::Ignored { files, is_complete })
    }

    fn tree(&mut self, query: &Query) -> Result<Rc<Tree>, WalkError> {
        let key = (query.path.to_owned(), query.max_depth);
        if let Some(tree) = self.trees.get(&key) {
            return tree.clone();
        }
        let enters_ignored = |folder: &Path| query.is_in_rule_folder || RuleFolder::is_on_the_way(folder);
        let walk = Walk { enters_ignored: &enters_ignored, ..self.walk(query) };
        let tree = walk.run(query.root, self.rules_above(query)).map(Rc::new);
        self.trees.insert(key, tree.clone());
        tree
    }

    fn walk(&self, query: &Query) -> Walk<'a> {
        Walk { boundary: Some(&self.view.boundary), max_depth: query.max_depth, ..Walk::new(self.view.locator) }
    }

    fn rules_above(&self, query: &Query) -> IgnoreRules {
        let ignore = self.ignore.as_ref().filter(|_| !query.is_in_rule_folder);
        ignore.map(|ignore| ignore.rules_above(&query.root.real)).unwrap_or_default()
    }
}

impl From<WalkError> for Reason {
    fn from(error: WalkError) -> Self {
        match error {
            WalkError::Unreadable(fault) => fault.into(),
            WalkError::Refused(breach) => breach.into(),
            WalkError::TooManyNames => Self::TooManyNames { limit: walk::MAX_NAMES },
        }
    }
}
