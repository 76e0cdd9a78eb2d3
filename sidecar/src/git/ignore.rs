//! Which paths git ignores, worked out from the ignore files alone.
//!
//! The `.gitignore` files also count in an unpacked archive. In a checkout, so do `info/exclude` and the user's global
//! file, `core.excludesFile`.

use super::{Checkout, config};
use crate::{
    files::{
        cache::{Cache, Weighed},
        disk::{Excerpt, Listing},
        locate::{Locator, MAX_DEPTH},
        text,
    },
    secrets,
};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

pub const IGNORE_FILE: &str = ".gitignore";
/// git reads bytes, so a comment in another encoding must not cost the patterns.
const PATTERNS: Excerpt = Excerpt { name: "patterns", max_bytes: 256 << 10, take: text::decode_lossy };

/// The compiled patterns of one ignore file.
struct Patterns(Gitignore);

impl Weighed for Patterns {
    fn bytes(&self) -> usize {
        2_000 * self.0.len()
    }
}

impl Patterns {
    /// Those of `file`, which start from `folder`.
    fn read(locator: &Locator, folder: &Path, file: &Path) -> Option<Arc<Self>> {
        static COMPILED: Cache<(PathBuf, PathBuf), String, Arc<Patterns>> = Cache::with_mebibytes(8);
        let text = locator.excerpt(file, &PATTERNS).ok()?;
        Some(COMPILED.get_or_load(&(folder.to_owned(), file.to_owned()), &text.digest, || {
            let mut builder = GitignoreBuilder::new(folder);
            for line in text.content.lines() {
                // git passes over a pattern that it cannot read.
                let _ = builder.add_line(None, line);
            }
            Arc::new(Self(builder.build().unwrap_or_else(|_| Gitignore::empty())))
        }))
    }
}

/// The ignore files that apply inside one folder.
#[derive(Clone, Default)]
pub struct IgnoreRules {
    innermost: Option<Rc<Layer>>,
    /// Of `core.excludesFile`, which every other file overrides.
    global: Option<Arc<Patterns>>,
}

struct Layer {
    patterns: Arc<Patterns>,
    outer: Option<Rc<Layer>>,
}

impl IgnoreRules {
    /// Judges this one name. Whether a folder above it is ignored is for the caller to know.
    pub fn ignores(&self, real: &Path, is_folder: bool) -> bool {
        let layers = std::iter::successors(self.innermost.as_deref(), |layer| layer.outer.as_deref());
        let files = layers.map(|layer| &layer.patterns).chain(&self.global);
        let mut verdicts = files.map(|patterns| patterns.0.matched(real, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }

    /// The rules inside `folder`, given that these are its parent's. `listing` spares a look for files that it lacks.
    pub fn inside(&self, locator: &Locator, folder: &Path, listing: Option<&Listing>) -> Self {
        let may_have = |name: &str| listing.is_none_or(|listing| listing.contains(name));
        // A repository or worktree inside another starts afresh.
        let checkout = may_have(".git").then(|| Checkout::at(locator, folder)).flatten();
        let rules = checkout.map_or_else(|| self.clone(), |checkout| Self::of_checkout(locator, &checkout));
        // Like git, read no `.gitignore` through a link.
        let file = may_have(IGNORE_FILE).then(|| folder.join(IGNORE_FILE));
        let file = file.filter(|file| locator.folder(file).is_ok_and(|found| found.real == *file));
        rules.with(file.and_then(|file| Patterns::read(locator, folder, &file)))
    }

    pub(super) fn only_global(self) -> Self {
        Self { innermost: None, ..self }
    }

    fn of_checkout(locator: &Locator, checkout: &Checkout) -> Self {
        // The agent can write the repository's files, and what is read here can reach a recording.
        let read = |file: PathBuf| {
            let is_secret =
                locator.resolve(&file).file_name().is_some_and(|name| secrets::is_secret_file(name.as_ref()));
            if is_secret { None } else { Patterns::read(locator, &checkout.root, &file) }
        };
        let global =
            config::own_ignore_file(locator, checkout).or_else(|| config::users_ignore_file(locator, checkout));
        Self { innermost: None, global: global.and_then(read) }.with(read(checkout.common_folder.join("info/exclude")))
    }

    fn with(mut self, patterns: Option<Arc<Patterns>>) -> Self {
        if let Some(patterns) = patterns {
            self.innermost = Some(Rc::new(Layer { patterns, outer: self.innermost.take() }));
        }
        self
    }
}

/// Answers for single paths below one root. Lives for one request.
pub struct GitIgnore<'a> {
    locator: &'a Locator<'a>,
    root: PathBuf,
    /// The rules inside each folder that was asked about; `None` for an ignored one.
    folders: RefCell<HashMap<PathBuf, Option<IgnoreRules>>>,
    users_patterns: OnceCell<Option<Arc<Patterns>>>,
}

impl<'a> GitIgnore<'a> {
    /// `root` is a real path.
    pub fn new(locator: &'a Locator<'a>, root: &Path) -> Self {
        Self { locator, root: root.to_owned(), folders: RefCell::default(), users_patterns: OnceCell::new() }
    }

    /// Whether the path or a folder above it is ignored. Nothing outside the root is.
    pub fn is_ignored(&self, path: &Path, is_folder: bool) -> bool {
        match path.parent().filter(|parent| parent.starts_with(&self.root)) {
            Some(parent) => self.rules_in(parent).is_none_or(|rules| rules.ignores(path, is_folder)),
            None => false,
        }
    }

    /// Whether the user's global file covers the path or a folder above it. The repository's settings, which the agent
    /// can write, have no say in which file that is.
    pub fn is_ignored_by_user(&self, path: &Path, is_folder: bool) -> bool {
        let patterns = self.users_patterns.get_or_init(|| {
            let file = config::users_ignore_file(self.locator, &Checkout::at(self.locator, &self.root)?)?;
            Patterns::read(self.locator, &self.root, &file)
        });
        let below_root = path.ancestors().take_while(|name| *name != self.root && name.starts_with(&self.root));
        let mut names = below_root.map(|name| (name, is_folder || name != path));
        patterns
            .as_ref()
            .is_some_and(|patterns| names.any(|(name, is_folder)| patterns.0.matched(name, is_folder).is_ignore()))
    }

    /// The rules that a walk from `folder` starts with. Whoever names an ignored folder wants its files, and gets none.
    pub fn rules_above(&self, folder: &Path) -> IgnoreRules {
        match folder.parent().filter(|parent| parent.starts_with(&self.root)) {
            Some(parent) if !self.is_ignored(folder, true) => self.rules_in(parent).unwrap_or_default(),
            _ => IgnoreRules::default(),
        }
    }

    fn rules_in(&self, folder: &Path) -> Option<IgnoreRules> {
        if let Some(known) = self.folders.borrow().get(folder) {
            return known.clone();
        }
        let mut current = self.root.clone();
        let mut rules = Some(IgnoreRules::default().inside(self.locator, &current, None));
        for name in folder.strip_prefix(&self.root).ok()?.iter().take(MAX_DEPTH) {
            current.push(name);
            rules = rules
                .filter(|outer| !outer.ignores(&current, true))
                .map(|outer| outer.inside(self.locator, &current, None));
        }
        self.folders.borrow_mut().insert(folder.to_owned(), rules.clone());
        rules
    }
}
