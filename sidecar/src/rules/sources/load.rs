//! Reading one file into a [`Source`], or finding why it must not be sent.

use super::{
    Content, DiskView, FileSwitch, Origin, RuleScope, Source,
    content::{ContentKey, Reading},
    filters,
    listed::Listed,
    project_settings::ProjectSettings,
    rule_file,
    search::Searcher,
};
use crate::{
    files::{boundary::Fence, locate::Located, paths, text::Fault},
    pattern::glob::{BareGlob, Glob},
    permission::lists::ReadDenials,
    project::{Project, settings::ClaudeExcludes},
    rules::{
        Dialect, Links, RuleFolder, SessionFacts,
        config::{InjectMode, MAX_CAP_BYTES, items},
        reason::Reason,
    },
};
use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
    path::{MAIN_SEPARATOR, Path, PathBuf},
    sync::Arc,
};

/// Collects the sources of one decision. `entries`, `places` and `imports` add their own methods.
pub(super) struct Loader<'a> {
    pub view: &'a DiskView<'a>,
    pub project: &'a Project<'a>,
    pub session: &'a SessionFacts,
    /// The folders in which rule folders are looked for.
    pub holders: &'a [&'a Path],
    pub searcher: Searcher<'a>,
    pub sources: Vec<Source>,
    pub listed: Listed,
    /// Count the ignored files of each folder and glob, instead of loading the others.
    pub counts_ignored: bool,
    /// Load every known place, whatever the user has chosen.
    pub ignores_choices: bool,
    /// A file that many rules import is read once, and counts once toward the limit on reading.
    already_read: RefCell<HashMap<ContentKey, Result<Read, Reason>>>,
    read_denials: OnceCell<ReadDenials>,
    claude_excludes: OnceCell<ClaudeExcludes>,
    /// The user's `exclude`, and the project's.
    excluded: [Vec<Glob>; 2],
    /// The last folder whose scope was asked for. Files come sorted, so the next one is usually in it too.
    last_scope: Option<(PathBuf, Option<Arc<RuleScope>>)>,
}

/// A file to load.
pub(super) struct Target<'t> {
    /// Tidy.
    pub path: PathBuf,
    pub located: &'t Located,
    pub heading: Option<String>,
    pub is_named: bool,
    pub wants_other_kinds: bool,
}

impl<'t> Target<'t> {
    pub fn new(path: PathBuf, located: &'t Located) -> Self {
        Self { path, located, heading: None, is_named: false, wants_other_kinds: false }
    }

    pub fn named(self) -> Self {
        Self { is_named: true, ..self }
    }
}

impl<'a> Loader<'a> {
    pub fn new(
        view: &'a DiskView<'a>,
        project: &'a Project<'a>,
        session: &'a SessionFacts,
        holders: &'a [&'a Path],
        settings: &ProjectSettings,
    ) -> Self {
        // The settings' warnings name the globs that are not understood.
        let globs = |list| items(list).filter_map(|glob| Glob::trigger(glob, BareGlob::AnyDepth).ok()).collect();
        Self {
            view,
            project,
            session,
            holders,
            searcher: Searcher::new(view),
            sources: Vec::new(),
            listed: Listed::default(),
            counts_ignored: false,
            ignores_choices: false,
            excluded: [globs(&view.config.exclude), globs(&settings.exclude)],
            already_read: RefCell::default(),
            read_denials: OnceCell::new(),
            claude_excludes: OnceCell::new(),
            last_scope: None,
        }
    }

    pub fn refuse(&mut self, origin: &Arc<Origin>, path: &Path, reason: Reason) {
        let mut source = Source::new(origin, &paths::tidy(path), None);
        source.refuse(reason);
        self.sources.push(source);
    }

    /// Adds the file, and what it imports.
    pub fn add_file(&mut self, origin: &Arc<Origin>, target: Target) {
        let mut source = Source::new(origin, &target.path, target.heading.as_deref().filter(|text| !text.is_empty()));
        source.is_named = target.is_named && origin.entry.is_some();
        source.scope = self.scope_of(&target.path);
        let loaded = self.admit(&source, &target).and_then(|()| self.load(&mut source, target.located));
        if let Err(reason) = loaded {
            let may_hold_guard = matches!(
                reason,
                Reason::Undecodable
                    | Reason::TooLarge { .. }
                    | Reason::NotARule { .. }
                    | Reason::Readme
                    | Reason::ExcludedForClaude { .. }
            );
            if let Some(scope) = source.scope.clone().filter(|_| may_hold_guard && source.content.is_none()) {
                self.load_guard(&mut source, target.located, scope.dialect);
            }
            source.refuse(reason);
        }
        let links = source.scope.as_ref().map_or(Links::None, |scope| scope.dialect.format().links);
        let follows_words = origin.imports || links == Links::Imports;
        let has_imports = source.refusal.is_none() && (follows_words || links == Links::FileTags);
        self.sources.push(source);
        if has_imports {
            self.add_imports(target.located, follows_words);
        }
    }

    /// What can be said from the path alone.
    fn admit(&self, source: &Source, target: &Target) -> Result<(), Reason> {
        let Target { path, located, .. } = target;
        if !source.is_named {
            self.check_chosen(&source.origin, path, source.heading())?;
        }
        self.check_not_excluded(path, &located.real)?;
        self.view.boundary.admit(located)?;
        if let Some(fence) = &source.origin.fence {
            self.view.boundary.follow_import(fence, path)?;
            self.check_not_denied(path, &located.real)?;
        }
        if !source.is_named {
            self.view.boundary.refuse_secret(&located.real, &located.links)?;
        }
        let Some(format) = source.scope.as_ref().filter(|_| !target.is_named).map(|scope| scope.dialect.format())
        else {
            return Ok(());
        };
        if source.scope.as_ref().is_some_and(|scope| scope.dialect == Dialect::Claude) {
            self.check_claude_excludes(path, &located.real)?;
        }
        if !format.other_folders.is_empty()
            && !target.wants_other_kinds
            && let Some(kind) = RuleFolder::of(path).and_then(|folder| folder.other_folder(path))
        {
            return Err(Reason::OtherKind { kind });
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        if format.skips_readme && name.split('.').next() == Some("readme") {
            return Err(Reason::Readme);
        }
        match format.endings {
            [ending, ..] if !format.endings.iter().any(|ending| name.ends_with(ending)) => {
                Err(Reason::NotARule { ending })
            }
            _ => Ok(()),
        }
    }

    /// A file that no entry of the user's names gives way to one that does, and to the user's switch for it.
    pub fn check_chosen(&self, origin: &Origin, path: &Path, heading: Option<&str>) -> Result<(), Reason> {
        match self.listed.reason(path, heading).filter(|_| origin.place.is_some()) {
            Some(reason) => Err(reason.clone()),
            None => self.check_switched_on(origin, path),
        }
    }

    pub fn check_switched_on(&self, origin: &Origin, path: &Path) -> Result<(), Reason> {
        if (!self.ignores_choices || origin.entry.is_some())
            && self.project.own_choices().is_some_and(|choices| !choices.off.is_empty())
            && !FileSwitch::of(self.view, self.project, origin, path).is_on
        {
            return Err(Reason::Disabled);
        }
        Ok(())
    }

    /// A file that the agent may not read does not reach it as an import either.
    pub fn check_not_denied(&self, path: &Path, real: &Path) -> Result<(), Reason> {
        let Some(cwd) = self.view.start.as_deref() else { return Ok(()) };
        let denials = self.read_denials.get_or_init(|| ReadDenials::of(self.project, cwd));
        match denials.reason(path).or_else(|| denials.reason(real)) {
            Some(by) => Err(Reason::ReadDenied { by }),
            None => Ok(()),
        }
    }

    pub fn check_not_excluded(&self, path: &Path, real: &Path) -> Result<(), Reason> {
        let [users, projects] = &self.excluded;
        if users.is_empty() && projects.is_empty() {
            return Ok(());
        }
        let root = self.view.root().unwrap_or("".as_ref());
        for path in [self.in_project(path), self.in_project(real)] {
            // A project has no say about the user's own files.
            for globs in [Some(users), path.starts_with(root).then_some(projects)].into_iter().flatten() {
                let matching = || globs.iter().filter(|glob| glob.matches_from(root, &path, self.view.home()));
                if let Some(glob) = matching().next().filter(|_| matching().all(|glob| !glob.is_exclusion)) {
                    return Err(Reason::Excluded { glob: glob.typed.clone() });
                }
            }
        }
        Ok(())
    }

    /// For Claude Code's own files and their imports. The agent can edit that setting, so a rule's guard still holds.
    pub fn check_claude_excludes(&self, path: &Path, real: &Path) -> Result<(), Reason> {
        let excludes = self.claude_excludes.get_or_init(|| self.project.claude_excludes());
        let glob = excludes.pattern_for(path).or_else(|| excludes.pattern_for(real));
        glob.map_or(Ok(()), |glob| Err(Reason::ExcludedForClaude { glob: glob.into() }))
    }

    pub fn in_project(&self, path: &Path) -> PathBuf {
        self.view.in_project(path, path.parent().and_then(|folder| self.view.worktree_of(folder)).as_deref())
    }

    fn load(&self, source: &mut Source, file: &Located) -> Result<(), Reason> {
        let scope = source.scope.clone();
        let Read { content, refusal } = self.read(file, source.heading(), scope.as_deref())?;
        source.content = Some(content);
        if source.is_triggered() {
            source.mode = InjectMode::WhenNeeded;
        } else if let Some(mode) = source.rule().and_then(|rule| rule.mode) {
            source.mode = mode;
        }
        let checked = self.check_filters(source);
        source.is_in_force = filters::loads_guard(&checked);
        checked?;
        refusal.map_or(Ok(()), Err)
    }

    fn check_filters(&self, source: &Source) -> Result<(), Reason> {
        let Some(rule) = source.rule() else { return Ok(()) };
        let worktree = source.scope.as_ref().and_then(|scope| scope.worktree.as_deref());
        filters::check(self.view, self.session, rule.audience, &rule.when, worktree)
    }

    /// Reads the header alone of a file whose text is not sent. Without a guard there, `source` stays as it is.
    pub fn load_guard(&self, source: &mut Source, file: &Located, dialect: Dialect) {
        let Ok(header) = rule_file::header_of(self.view.locator, file) else { return };
        let reading = Reading { dialect: Some(dialect), is_header_alone: true, ..Reading::default() };
        let content = Content::of(&(file.real.clone().into(), reading), &header);
        if content.guard.is_some() {
            source.content = Some(content);
            source.is_in_force = filters::loads_guard(&self.check_filters(source));
        }
    }

    pub fn read(&self, file: &Located, heading: Option<&str>, scope: Option<&RuleScope>) -> Result<Read, Reason> {
        let mut reading = Reading { heading: heading.map(str::to_owned), ..Reading::default() };
        if let Some(scope) = scope {
            reading.dialect = Some(scope.dialect);
            if scope.dialect.format().links == Links::Mdc && self.view.start.as_deref() != Some(scope.link_base()) {
                reading.link_prefix = format!("{}{MAIN_SEPARATOR}", scope.link_base().display());
            }
        }
        let mut already_read = self.already_read.borrow_mut();
        let entry = already_read.entry((file.real.clone().into(), reading));
        entry.or_insert_with_key(|key| self.read_once(file, key)).clone()
    }

    /// The cap applies to a section alone. A rule that is over it is still read, for its guard.
    fn read_once(&self, file: &Located, key: &ContentKey) -> Result<Read, Reason> {
        let (cap, is_section, is_rule) =
            (self.view.config.max_file_bytes, key.1.heading.is_some(), key.1.dialect.is_some());
        let (text, too_large) = match self.view.read_up_to(file, if is_section { MAX_CAP_BYTES } else { cap }) {
            Err(fault @ Fault::TooLarge { .. }) if is_rule => {
                (self.view.read_up_to(file, MAX_CAP_BYTES).map_err(|_| fault.clone())?, Some(fault.into()))
            }
            text => (text?, None),
        };
        let content = Content::of(key, &text);
        let large_section = (is_section && content.bytes > cap).then(|| Reason::TooLarge { bytes: content.bytes, cap });
        Ok(Read { refusal: too_large.or_else(|| content.refusal.clone()).or(large_section), content })
    }

    /// The fence for the imports of `file`.
    pub fn fence_of(&self, origin: &Origin, path: &Path, file: &Located) -> Result<Fence, Reason> {
        Ok(match &origin.fence {
            Some(fence) => self.view.boundary.follow_import(fence, path)?,
            None => self.view.boundary.fence(file)?,
        })
    }

    fn scope_of(&mut self, path: &Path) -> Option<Arc<RuleScope>> {
        // `.clinerules` can be a single file.
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let folder = path.parent().filter(|_| !is_hidden).unwrap_or(path);
        if self.last_scope.as_ref().is_none_or(|(last, _)| last.as_os_str() != folder.as_os_str()) {
            self.last_scope = Some((folder.to_owned(), RuleScope::of(self.view, folder).map(Arc::new)));
        }
        self.last_scope.as_ref().and_then(|(_, scope)| scope.clone())
    }
}

#[derive(Clone)]
pub(super) struct Read {
    pub content: Arc<Content>,
    pub refusal: Option<Reason>,
}
