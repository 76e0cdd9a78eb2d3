//! The rules and instruction files that need no entry: those in the places of `project::table` that are in use.

use super::{
    Content, Origin, RuleScope, Source,
    content::Reading,
    imports::{Importer, Top},
    load::{Loader, Read},
    project_settings::is_settings_file,
};
use crate::{
    files::{locate::Located, text::Fault},
    message::Message,
    project::{Kind, Loads, Place, Project, Root, Tool, table},
    rules::{
        config::{InjectConfig, InjectMode, MAX_CAP_BYTES},
        reason::Reason,
    },
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// The tools whose instruction files have `@path` imports.
const IMPORTING_TOOLS: [Tool; 3] = [Tool::Claude, Tool::Gemini, Tool::Qwen];

impl Loader<'_> {
    pub(super) fn add_places(&mut self) {
        let all = table::places(Kind::Instructions).chain(table::places(Kind::Rule));
        let mut places: Vec<&Place> = all.filter(|place| !is_settings_file(place)).collect();
        // Of two files with one text the first is sent: that of dsh's own folders, then the project's.
        places.sort_by_key(|place| (place.tool != Tool::Dsh, place.root != Root::Project));
        for place in places {
            let (project, config) = (self.project, self.view.config);
            let sends_text = self.ignores_choices || is_in_use(project, config, place);
            // While the user's choices cannot be read, any guard might be one that they said yes to.
            if !sends_text && !holds_guards(project, config, place) && project.problem.is_none() {
                continue;
            }
            let origin = origin_of(place);
            for holder in self.holders_of(place) {
                let first = self.sources.len();
                match place.kind {
                    Kind::Instructions if !sends_text || (place.loads == Loads::Always && !has_imports(place)) => {}
                    Kind::Instructions => self.add_instructions(&origin, place, &holder),
                    _ => self.add_if_there(&origin, &path_in(&holder, place)),
                }
                if let Some(problem) = project.problem.as_ref().filter(|_| !sends_text) {
                    self.keep_only_guards(first, &problem.message);
                }
                if place.kind == Kind::Instructions {
                    self.add_guard_of_instructions(&origin, place, &holder);
                }
            }
        }
    }

    fn keep_only_guards(&mut self, first: usize, problem: &Message) {
        let mut guards = self.sources.split_off(first);
        guards.retain(|source| source.importer.is_none() && source.guard().is_some());
        guards.iter_mut().for_each(|source| source.refuse(Reason::BadSettings { problem: problem.clone() }));
        self.sources.append(&mut guards);
    }

    /// Guard keys in the header of a file such as `AGENTS.md` count as they would in `.dsh/rules`.
    fn add_guard_of_instructions(&mut self, origin: &Arc<Origin>, place: &Place, holder: &Path) {
        let path = path_in(holder, place);
        let Ok(file) = self.view.locator.folder(&path) else { return };
        let mut source = Source::new(origin, &path, None);
        source.scope = Some(Arc::new(RuleScope::new(self.view, Tool::Dsh, holder)));
        let is_off = !self.ignores_choices
            && self.project.is_switched_off(&self.project.id_of(Kind::Rule, &self.in_project(&path), None));
        if is_off || self.view.boundary.admit(&file).is_err() || self.check_not_excluded(&path, &file.real).is_err() {
            return;
        }
        self.load_guard(&mut source, &file, Tool::Dsh);
        let Some(content) = &source.content else { return };
        // CLAUDE.md is often a link to AGENTS.md.
        let is_same = |other: &Source| other.content.as_ref().is_some_and(|other| Arc::ptr_eq(other, content));
        if !self.sources.iter().any(|other| is_same(other) && other.file().parent() == path.parent()) {
            source.refuse(Reason::GuardOnly);
            self.sources.push(source);
        }
    }

    fn holders_of(&self, place: &Place) -> Vec<PathBuf> {
        match place.root {
            Root::Project if self.project.root().is_some() => self.holders.iter().map(PathBuf::from).collect(),
            Root::DshHome => vec![self.view.places.dsh_home.clone()],
            Root::Home => self.view.home().map(PathBuf::from).into_iter().collect(),
            Root::Project | Root::Plugin => Vec::new(),
        }
    }

    /// An instruction file is sent whole. One below the session's folder waits for a file under its own.
    fn add_instructions(&mut self, origin: &Arc<Origin>, place: &Place, holder: &Path) {
        let path = path_in(holder, place);
        let file = match self.view.locator.folder(&path) {
            Err(Fault::Missing) => return,
            Err(fault) => return self.refuse(origin, &path, fault.into()),
            Ok(file) => file,
        };
        let scope = Some(Arc::new(RuleScope::new(self.view, place.tool, holder)));
        let mut source = Source::new(origin, &path, None);
        source.scope = scope.clone();
        let admitted = (self.check_chosen(origin, &path, None))
            .and_then(|()| self.check_not_excluded(&path, &file.real))
            .and_then(
                |()| if place.tool == Tool::Claude { self.check_claude_excludes(&path, &file.real) } else { Ok(()) },
            )
            .and_then(|()| self.fence_of(origin, &path, &file));

        if place.loads == Loads::Always {
            if let (Ok(fence), Ok(content)) = (admitted, self.read_for_imports(&file)) {
                let top = Top { origin: origin.clone(), scope, mode: origin.mode, follows_words: true };
                self.follow_imports(&top, Importer { source: None, content, real: file.real, fence, depth: 0 });
            }
            return;
        }
        let loaded = admitted.and_then(|_| {
            self.view.boundary.refuse_secret(&file.real, &file.links)?;
            let Read { content, refusal } = self.read(&file, None, None)?;
            source.content = Some(content);
            refusal.map_or(Ok(()), Err)
        });
        let has_imports = loaded.is_ok() && origin.imports;
        if let Err(reason) = loaded {
            source.refuse(reason);
        }
        self.sources.push(source);
        if has_imports {
            self.add_imports(&file, true);
        }
    }

    /// For a file that dsh sends, to which our cap therefore does not apply.
    pub(super) fn read_for_imports(&self, file: &Located) -> Result<Arc<Content>, Reason> {
        Ok(Content::of(&(file.real.clone().into(), Reading::default()), &self.view.read_up_to(file, MAX_CAP_BYTES)?))
    }

    /// Whether an instruction file imports one that dsh loads anyway, as a CLAUDE.md often does with AGENTS.md.
    pub(super) fn is_imported_file_of_dsh(&self, source: &Source) -> bool {
        let (Some(folder), Some(name)) = (source.file().parent(), source.file().file_name()) else { return false };
        let is_loaded = match &self.session.instruction_names {
            Some(names) => names.iter().any(|loaded| name == loaded.as_str()),
            None => table::places(Kind::Instructions).any(|place| place.loads == Loads::Always && name == place.path),
        };
        let is_from_instructions = source.origin.place.is_some_and(|place| place.kind == Kind::Instructions);
        is_from_instructions && is_loaded && self.holders.contains(&folder)
    }
}

/// Whether we send what a place leads to.
pub fn is_in_use(project: &Project, config: &InjectConfig, place: &Place) -> bool {
    match place.loads {
        // dsh sends a CLAUDE.md in any project. Its imports, which dsh leaves as text, wait for the user's yes.
        Loads::Always => project.is_used(),
        Loads::WhenUsed | Loads::Never => {
            project.loads(place) || (config.project_rules && place.is_project_rule_folder())
        }
    }
}

/// Whether the guards of a place hold. `projectRules` also says yes to those in the files that dsh loads itself.
pub fn holds_guards(project: &Project, config: &InjectConfig, place: &Place) -> bool {
    match (place.loads, place.root) {
        (Loads::Always, Root::Project) => project.is_used() || config.project_rules,
        (Loads::Always, _) => true,
        _ => is_in_use(project, config, place),
    }
}

/// Whether the path is that of an instruction file of Claude Code's, such as `CLAUDE.md`.
pub fn is_claudes_file(path: &Path) -> bool {
    table::places(Kind::Instructions).any(|place| place.tool == Tool::Claude && path.ends_with(place.path))
}

fn has_imports(place: &Place) -> bool {
    place.kind == Kind::Instructions && IMPORTING_TOOLS.contains(&place.tool)
}

fn origin_of(place: &'static Place) -> Arc<Origin> {
    let (is_sought, imports) = (place.root == Root::Project, has_imports(place));
    Arc::new(Origin { place: Some(place), is_sought, imports, ..Origin::new(InjectMode::WhenNeeded) })
}

fn path_in(holder: &Path, place: &Place) -> PathBuf {
    place.path.split('/').fold(holder.to_owned(), |path, name| path.join(name))
}
