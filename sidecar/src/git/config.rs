//! The few settings of git that say where files are, and its aliases.

use super::{Checkout, objects::output};
use crate::files::{
    disk::{self, Excerpt},
    locate::Locator,
    paths, text,
};
use std::path::{Path, PathBuf};

const EXCLUDES_FILE: &str = "core.excludesfile";
const WORK_TREE: &str = "core.worktree";
/// In all, since files that include each other have no end.
const MAX_INCLUDES: usize = 32;

/// The other settings can hold passwords, and must not reach a recording.
const SETTINGS: Excerpt = Excerpt { name: "git settings", max_bytes: 1 << 20, take: wanted_settings };

/// What `git NAME` stands for in `folder`, which the script may have yet to make.
pub fn alias(locator: &Locator, folder: &Path, name: &str) -> Option<String> {
    disk::consult(locator.disk, &format!("alias {name} in {}", folder.display()), || {
        let folder = folder.ancestors().find(|folder| folder.is_dir())?;
        let value = output(folder, &["config", "-z", "--get", &format!("alias.{name}")], b"")?;
        Some(String::from_utf8_lossy(&value).trim_end_matches('\0').to_owned())
    })
}

/// `core.worktree` of the repository in `git_folder`.
pub(super) fn work_tree(locator: &Locator, git_folder: &Path) -> Option<PathBuf> {
    let settings = read(locator, &git_folder.join("config"));
    settings.into_iter().rfind(|(key, _)| key == WORK_TREE).map(|(_, path)| git_folder.join(path))
}

/// The file of patterns that the user's own settings name for `checkout`, or git's default for that file.
pub(super) fn users_ignore_file(locator: &Locator, checkout: &Checkout) -> Option<PathBuf> {
    let mut search = Search::new(locator, checkout);
    let variable = |name| locator.disk.variable(name).map(PathBuf::from);
    let in_home = |name| search.home.as_ref().map(|home| home.join(name));
    let xdg = variable("XDG_CONFIG_HOME").or_else(|| in_home(".config")).map(|folder| folder.join("git"));
    let system = variable("GIT_CONFIG_SYSTEM").or_else(|| Some("/etc/gitconfig".into()));
    let mut files = vec![system.filter(|_| variable("GIT_CONFIG_NOSYSTEM").is_none())];
    match variable("GIT_CONFIG_GLOBAL") {
        Some(file) => files.push(Some(file)),
        None => files.extend([xdg.as_ref().map(|folder| folder.join("config")), in_home(".gitconfig")]),
    }
    search.last_in(files.into_iter().flatten()).or(xdg.map(|folder| folder.join("ignore")))
}

/// The file that the repository's own settings put in place of the user's.
pub(super) fn own_ignore_file(locator: &Locator, checkout: &Checkout) -> Option<PathBuf> {
    let files = [checkout.common_folder.join("config"), checkout.git_folder.join("config.worktree")];
    Search::new(locator, checkout).last_in(files)
}

/// A search for `core.excludesFile` that follows includes.
struct Search<'a> {
    locator: &'a Locator<'a>,
    checkout: &'a Checkout,
    home: Option<PathBuf>,
    includes: usize,
}

impl<'a> Search<'a> {
    fn new(locator: &'a Locator<'a>, checkout: &'a Checkout) -> Self {
        let home = locator.disk.variable("HOME").or_else(|| locator.disk.variable("USERPROFILE"));
        Self { locator, checkout, home: home.map(PathBuf::from), includes: 0 }
    }

    fn last_in(&mut self, files: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
        files.into_iter().filter(|file| file.is_absolute()).fold(None, |found, file| self.in_file(&file).or(found))
    }

    fn in_file(&mut self, file: &Path) -> Option<PathBuf> {
        let (folder, mut found) = (file.parent()?, None);
        for (key, value) in read(self.locator, file) {
            let path = paths::expand_home(&value, self.home.as_deref());
            if key == EXCLUDES_FILE {
                found = Some(self.checkout.root.join(path));
            } else if self.includes < MAX_INCLUDES && self.is_include(&key, folder) {
                self.includes += 1;
                found = self.in_file(&folder.join(path)).or(found);
            }
        }
        found
    }

    /// Of the conditions of `includeIf`, those about the git folder and the branch are understood.
    fn is_include(&self, key: &str, folder: &Path) -> bool {
        let condition = key.strip_prefix("includeif.").and_then(|rest| rest.strip_suffix(".path")?.split_once(':'));
        let Some((kind, typed)) = condition else { return key == "include.path" };
        let and_below = if typed.ends_with('/') { "/**" } else { "" };
        let typed = typed.trim_end_matches('/');
        if kind == "onbranch" {
            let branch = self.checkout.branch(self.locator);
            return branch.is_some_and(|branch| fast_glob::glob_match(format!("{typed}{and_below}"), branch));
        }
        let start = match (typed.strip_prefix("./"), paths::expand_home(typed, self.home.as_deref())) {
            (Some(rest), _) => self.locator.resolve(&folder.join(rest)),
            (None, path) if path.is_absolute() => self.locator.resolve(&path),
            (None, path) => Path::new("**").join(path),
        };
        let (glob, git_folder) =
            (paths::with_slashes(&start) + and_below, paths::with_slashes(&self.checkout.git_folder));
        match kind {
            "gitdir" => fast_glob::glob_match(glob, git_folder),
            "gitdir/i" => fast_glob::glob_match(glob.to_lowercase(), git_folder.to_lowercase()),
            _ => false,
        }
    }
}

fn read(locator: &Locator, file: &Path) -> Vec<(String, String)> {
    let settings = locator.excerpt(file, &SETTINGS).ok();
    settings.and_then(|settings| serde_json::from_str(&settings.content).ok()).unwrap_or_default()
}

/// A JSON list of pairs, with each key as `git config --list` spells it.
fn wanted_settings(bytes: &[u8]) -> String {
    let text = text::decode_lossy(bytes).replace("\\\n", "");
    let (mut section, mut settings) = (String::new(), Vec::new());
    for mut line in text.lines().map(str::trim) {
        if let Some(header) = line.strip_prefix('[') {
            let with_subsection = header.split_once('"').and_then(|(name, rest)| Some((name, rest.split_once("\"]")?)));
            (section, line) = match (with_subsection, header.split_once(']')) {
                (Some((name, (subsection, rest))), _) if !name.contains(']') => {
                    (format!("{}.{subsection}", name.trim().to_lowercase()), rest)
                }
                (_, Some((name, rest))) => (name.to_lowercase(), rest),
                _ => (String::new(), ""),
            };
        }
        let Some((name, value)) = line.split_once('=') else { continue };
        let key = format!("{section}.{}", name.trim().to_lowercase());
        let is_include = key.starts_with("include") && key.ends_with(".path") && !key.contains(".hasconfig:");
        if is_include || key == EXCLUDES_FILE || key == WORK_TREE {
            settings.push((key, unquoted(value)));
        }
    }
    serde_json::json!(settings).to_string()
}

fn unquoted(value: &str) -> String {
    let (mut plain, mut is_quoted, mut chars) = (String::new(), false, value.chars());
    while let Some(c) = chars.next() {
        match c {
            '"' => is_quoted = !is_quoted,
            '#' | ';' if !is_quoted => break,
            '\\' => plain.extend(chars.next()),
            _ => plain.push(c),
        }
    }
    plain.trim().to_owned()
}
