//! The files that git's pathspecs name.

use crate::{files::paths, git::Checkout, pattern::glob, rules::sources::DiskView, shell::Command};
use std::path::{Path, PathBuf};

/// Its paths are absolute, and an empty one stands for all files.
#[derive(Default)]
pub struct Pathspecs {
    included: Vec<PathBuf>,
    excluded: Vec<PathBuf>,
    /// A word, such as `$file`, may name any other file too.
    pub has_unknown: bool,
}

impl Pathspecs {
    /// Without a word that includes files, they name the whole checkout.
    pub fn new(words: &[&str], command: &Command, view: &DiskView) -> Self {
        let root = || Some(Checkout::around(view.locator, command.folder.as_deref()?, view.home())?.root);
        let mut pathspecs = Self::default();
        for word in words {
            let (magic, name) = split_magic(word);
            let has = |sign: &[char], long: &str| magic.contains(sign) || magic.contains(long);
            let path = if has(&['/'], "top") { root().map(|root| root.join(name)) } else { command.resolve(name) };
            let path = path.filter(|_| !name.contains(['$', '`']) && !name.contains("{}"));
            let path = path.map(|path| view.locator.resolve(&paths::tidy(&path)));
            if has(&['!', '^'], "exclude") {
                pathspecs.excluded.extend(path);
            } else {
                pathspecs.has_unknown |= path.is_none();
                // After `:(glob)`, `**/` may stand for no folder at all.
                let is_deep = |path: &&PathBuf| magic.contains("glob") && path.iter().any(|part| part == "**");
                let shallow =
                    path.iter().filter(is_deep).map(|path| path.iter().filter(|part| *part != "**").collect());
                pathspecs.included.extend(shallow.chain(path.clone()));
            }
        }
        if pathspecs.included.is_empty() && !pathspecs.has_unknown {
            pathspecs.included.push(root().unwrap_or_default());
        }
        pathspecs
    }

    /// Whether the file is known to be among them.
    pub fn name(&self, path: &Path) -> bool {
        self.included.iter().any(|place| matches(place, path)) && !self.excludes(path)
    }

    pub fn may_name(&self, path: &Path) -> bool {
        self.name(path) || (self.has_unknown && !self.excludes(path))
    }

    fn excludes(&self, path: &Path) -> bool {
        self.excluded.iter().any(|place| matches(place, path))
    }

    /// The files and folders in which all that they name lies.
    pub fn places(&self, view: &DiskView) -> Vec<PathBuf> {
        let is_plain = |path: &&Path| !glob::has_wildcard(&path.to_string_lossy()) || view.locator.folder(path).is_ok();
        let places = self.included.iter().filter_map(|place| place.ancestors().find(is_plain));
        places.filter(|place| place.is_absolute()).map(Path::to_owned).collect()
    }
}

/// As `:/` and `:(top,exclude)` are at the start of a pathspec.
fn split_magic(word: &str) -> (&str, &str) {
    let Some(rest) = word.strip_prefix(':') else { return ("", word) };
    let short = || rest.split_at(rest.len() - rest.trim_start_matches(['/', '!', '^', ':']).len());
    rest.strip_prefix('(').and_then(|rest| rest.split_once(')')).unwrap_or_else(short)
}

fn matches(place: &Path, path: &Path) -> bool {
    // In a pathspec, `*` also takes a slash.
    let flat = |path: &Path| paths::with_slashes(path).replace('/', "\u{1}");
    path.starts_with(place)
        || (glob::has_wildcard(&flat(place))
            && path.ancestors().any(|path| fast_glob::glob_match(flat(place), flat(path))))
}
