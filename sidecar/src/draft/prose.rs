//! The project's rule and instruction files, and where a sentence stands in them.

use crate::{
    check::{Rules, backtest},
    failure::{ErrorCode, Failure, Result},
    files::{
        disk::LiveDisk,
        edit::{self, Loaded},
        header_edit,
        locate::Locator,
        paths::{self, UserFolders},
        text::Fault,
    },
    message,
    permission::lists::ReadDenials,
    rules::{
        self, GuardHeader, RuleFolder, SessionFacts,
        config::{Audience, InjectConfig, MAX_CAP_BYTES},
        guard_keys::READ_ONLY,
        reason::Reason,
        sources::{self, DiskView, FileSwitch, Source},
    },
    secrets,
};
use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
};

/// Gives `work` the project around `cwd`, seen from its root, and that root.
pub fn with_view<T>(cwd: &Path, config: &InjectConfig, work: impl FnOnce(&DiskView, &Path) -> Result<T>) -> Result<T> {
    let (user, disk) = (UserFolders::of_this_user(), LiveDisk::default());
    let locator = Locator::new(&disk);
    let root = DiskView::new(&locator, &user, config, Some(cwd)).boundary.project.ok_or_else(|| {
        let problem = message!(
            "Guards are drafted for a project, and this chat is in none. Start a chat in a project's folder.",
            "守卫是为项目起草的，而本对话不在任何项目中。请在项目文件夹中开始对话。"
        );
        Failure::new(ErrorCode::NoProject, problem)
    })?;
    work(&DiskView::new(&locator, &user, config, Some(&root)), &root)
}

pub struct Prose<'a> {
    pub view: &'a DiskView<'a>,
    pub root: &'a Path,
    /// All of the project's, from its root.
    pub files: Vec<String>,
    rules: Rules<'a>,
    denials: ReadDenials,
}

impl<'a> Prose<'a> {
    /// As if the project were in use.
    pub fn of(view: &'a DiskView<'a>, root: &'a Path) -> Result<Self> {
        let files = backtest::project_files(view, root)?;
        let (rules, denials) = (Rules::gather(view, root, &files), ReadDenials::of(&view.project().as_if_used(), root));
        Ok(Self { view, root, files, rules, denials })
    }

    /// Each text once. The nearest to the root come first.
    pub fn documents(&self) -> Vec<(PathBuf, String)> {
        let mut seen = HashSet::new();
        let readable = self.paths().into_iter().filter_map(|path| Some((self.read(&path).ok()?, path)));
        readable
            .filter(|(loaded, _)| !loaded.text.trim().is_empty() && seen.insert(loaded.version.clone()))
            .map(|(loaded, path)| (path, loaded.text))
            .collect()
    }

    /// Why each of the project's own files in `folder` is missing from `documents`.
    pub fn unreadable(&self, folder: &Path) -> Vec<Failure> {
        let own = self.paths().into_iter().filter(|path| path.starts_with(self.root) && path.starts_with(folder));
        own.filter_map(|path| self.read(&path).err()).collect()
    }

    /// Without the files that the user has switched off.
    pub fn paths(&self) -> Vec<PathBuf> {
        let (project, session) = (self.view.project(), SessionFacts::default());
        let mut paths = self.rules.documents(&[]);
        let is_text = |source: &&Source| {
            source.content.is_some() || matches!(source.refusal, Some(Reason::Undecodable | Reason::TooLarge { .. }))
        };
        paths.extend(self.rules.sources.iter().filter(is_text).map(|source| source.file().to_owned()));
        for source in &self.rules.sources {
            if source.refusal == Some(Reason::Disabled)
                || !FileSwitch::of(self.view, &project, &source.origin, source.file()).is_on
            {
                paths.remove(source.file());
            }
        }
        paths.retain(|path| !sources::is_excluded(self.view, &session, path));
        let mut paths = Vec::from_iter(paths);
        paths.sort_by_key(|path| self.base_of(path).len());
        paths
    }

    /// Any text file of the project that the model may read.
    pub fn read(&self, path: &Path) -> Result<Loaded> {
        let real = inside(self.view, self.root, path)?;
        let is_denied = self.denials.reason(path).or_else(|| self.denials.reason(&real)).is_some();
        let may_be_read = |loaded: &Loaded| {
            !is_denied && !secrets::is_secret_file(&real) && !secrets::holds_private_key(loaded.text.as_bytes())
        };
        let loaded = edit::load(path, MAX_CAP_BYTES)?.ok_or_else(|| Fault::Missing.at(path))?;
        Some(loaded).filter(may_be_read).ok_or_else(|| {
            let path = self.relative(path);
            Failure::new(ErrorCode::Protected, message!("{path} may not be read", "不得读取 {path}"))
        })
    }

    pub fn relative(&self, path: &Path) -> String {
        paths::with_slashes(path.strip_prefix(self.root).unwrap_or(path))
    }

    /// The folder that the file's rules are about, from the root. Empty for the root itself.
    pub fn base_of(&self, path: &Path) -> String {
        let holder = rules::holder_of(path).filter(|holder| holder.starts_with(self.root));
        holder.map(|holder| self.relative(&holder)).unwrap_or_default()
    }

    /// In lower case, as `/rule allow` takes them.
    pub fn rule_names(&self) -> BTreeSet<String> {
        self.rules.sources.iter().map(|source| source.name().to_lowercase()).collect()
    }

    /// Whether a guard in this file's header would hold in every chat, for the files that the header names.
    pub fn is_plain_rule(&self, path: &Path) -> bool {
        let project = self.view.project();
        let is_plain = |source: &Source| {
            let is_narrowed = source.rule().is_none_or(|rule| {
                let when = &rule.when;
                rule.audience != Audience::All
                    || !(when.models.is_empty() && when.presets.is_empty() && when.under.is_empty())
            });
            source.file() == path
                && matches!(source.refusal, None | Some(Reason::Filtered { .. }))
                && !is_narrowed
                && source.origin.globs.is_empty()
                && FileSwitch::of(self.view, &project, &source.origin, path).is_on
        };
        self.rules.rule_files().any(is_plain)
    }
}

/// The real path of a file that need not exist. A cloned project can make any of its folders a link to anywhere.
pub fn inside(view: &DiskView, root: &Path, path: &Path) -> Result<PathBuf> {
    view.boundary.admit_path(path).map_err(|breach| breach.at(path))?;
    Some(view.locator.resolve(path)).filter(|real| real.starts_with(root)).ok_or_else(|| {
        let problem = message!("{path} lies outside the project", "{path} 位于项目之外", path = path.display());
        Failure::new(ErrorCode::OutsideProject, problem)
    })
}

/// The globs and branches that a guard in this rule file's header would have.
pub fn scope_of(path: &Path, text: &str) -> Option<GuardHeader> {
    let with_any_guard = header_edit::set_field(text, READ_ONLY.name, Some("true")).ok()?;
    rules::read_guard(&with_any_guard, RuleFolder::of(path)?.dialect)
}

/// The line on which a sentence starts, however it is wrapped or emphasised.
pub fn line_of(sentence: &str, text: &str) -> Option<usize> {
    let plain = |text: &str| text.replace(|c: char| c.is_whitespace() || "*_`>#".contains(c), "").to_lowercase();
    let (wanted, mut all, mut starts) = (plain(sentence), String::new(), Vec::new());
    for line in text.lines() {
        starts.push(all.len());
        all += &plain(line);
    }
    let at = all.find(Some(wanted.trim_end_matches(['.', '。'])).filter(|wanted| !wanted.is_empty())?)?;
    Some(starts.partition_point(|start| *start <= at))
}
