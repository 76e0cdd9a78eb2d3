//! Following `@path`. Each imported file is a source of its own, so that only the one that changed is sent again.

use super::{
    Content, Origin, RuleScope, Source,
    load::{Loader, Read},
    markup::Import,
    search::{self, MAX_FILES},
};
use crate::{
    files::{boundary::Fence, locate::Located, paths, text::Fault},
    rules::{Dialect, config::InjectMode, reason::Reason},
};
use std::{
    collections::{HashSet, VecDeque},
    path::{Path, PathBuf},
    sync::Arc,
};

const MAX_DEPTH: usize = 5;

/// The file that a tree of imports starts from.
pub(super) struct Top {
    pub origin: Arc<Origin>,
    pub scope: Option<Arc<RuleScope>>,
    pub mode: InjectMode,
    /// Whether `@word` counts. Kiro's file tags count in Kiro's rules either way.
    pub follows_words: bool,
}

pub(super) struct Importer {
    /// The source whose conditions its imports share. `None` below a file that dsh sends and we do not.
    pub source: Option<usize>,
    pub content: Arc<Content>,
    pub real: PathBuf,
    pub fence: Fence,
    pub depth: usize,
}

/// What an import names.
struct Named {
    path: PathBuf,
    heading: Option<String>,
    located: Result<Located, Fault>,
}

impl Loader<'_> {
    /// Adds what the last source imports. `file` is that source's.
    pub(super) fn add_imports(&mut self, file: &Located, follows_words: bool) {
        let index = self.sources.len() - 1;
        let source = &self.sources[index];
        let Some(content) = source.content.clone().filter(|content| !content.imports().is_empty()) else { return };
        let Ok(fence) = self.fence_of(&source.origin, source.file(), file) else { return };
        let top = Top { origin: source.origin.clone(), scope: source.scope.clone(), mode: source.mode, follows_words };
        self.follow_imports(&top, Importer { source: Some(index), content, real: file.real.clone(), fence, depth: 0 });
    }

    /// Nearest first, so that no file is too deep by one route and fine by another.
    pub(super) fn follow_imports(&mut self, top: &Top, first: Importer) {
        let sources_before = self.sources.len();
        let own_heading = first.source.and_then(|index| self.sources[index].heading()).map(str::to_owned);
        let mut seen = HashSet::from([(first.real.clone(), own_heading)]);
        let mut pending = VecDeque::from([first]);
        while let Some(importer) = pending.pop_front() {
            for import in importer.content.imports() {
                let Some(named) = self.resolve(top, &importer.real, import) else { continue };
                let real = named.located.as_ref().map_or(&named.path, |file| &file.real);
                if !seen.insert((real.clone(), named.heading.clone())) {
                    continue;
                }
                let mut source = Source::new(&top.origin, &paths::tidy(&named.path), named.heading.as_deref());
                (source.mode, source.importer) = (top.mode, importer.source);
                source.scope = top.scope.clone().filter(|_| importer.source.is_none());
                if self.sources.len() - sources_before + 1 >= MAX_FILES {
                    source.refuse(Reason::TooManyFiles { limit: MAX_FILES });
                    self.sources.push(source);
                    return;
                }
                match self.load_import(&mut source, &importer, &named) {
                    Ok(next) => pending.push_back(next),
                    Err(reason) => source.refuse(reason),
                }
                self.sources.push(source);
            }
        }
    }

    /// `None` for what is only text, such as `@param`.
    fn resolve(&self, top: &Top, importer: &Path, import: &Import) -> Option<Named> {
        let (base, word) = match import {
            Import::Word(word) if top.follows_words => (importer.parent()?, word),
            Import::Word(_) => return None,
            Import::FileTag(path) => (top.scope.as_ref()?.link_base(), path),
        };
        let path = base.join(paths::expand_home(word, self.view.home()));
        let fault = match self.view.locator.folder(&path) {
            Ok(found) if found.is_folder() => return None,
            Ok(found) => return Some(Named { path, heading: None, located: Ok(found) }),
            Err(fault) => fault,
        };
        if let Some((path, found, heading)) = self.find_section(&path) {
            let heading = Some(heading).filter(|heading| !is_line_range(heading));
            return Some(Named { path, heading, located: Ok(found) });
        }
        let file = word.split('#').next().unwrap_or(word);
        let is_a_path = matches!(import, Import::FileTag(_)) || is_surely_a_path(file);
        let path = base.join(paths::expand_home(file, self.view.home()));
        is_a_path.then_some(Named { path, heading: None, located: Err(fault) })
    }

    fn load_import(&self, source: &mut Source, importer: &Importer, named: &Named) -> Result<Importer, Reason> {
        // Asked first, so that the answer does not tell whether a file outside the project exists.
        let fence = self.view.boundary.follow_import(&importer.fence, &named.path)?;
        let file = named.located.as_ref().map_err(Fault::clone)?;
        self.check_not_excluded(source.file(), &file.real)?;
        if source.origin.place.is_some_and(|place| place.tool == Dialect::Claude) {
            self.check_claude_excludes(source.file(), &file.real)?;
        }
        self.check_not_denied(source.file(), &file.real)?;
        self.check_switched_on(&source.origin, source.file())?;
        if importer.depth == MAX_DEPTH {
            return Err(Reason::TooDeep { limit: MAX_DEPTH });
        }
        let next =
            |source, content| Importer { source, content, real: file.real.clone(), fence, depth: importer.depth + 1 };

        if named.heading.is_none() && self.is_imported_file_of_dsh(source) {
            source.refusal = Some(Reason::LoadedByDsh { path: source.file().to_owned() });
            return Ok(next(importer.source, self.read_for_imports(file)?));
        }
        let Read { content, refusal } = self.read(file, named.heading.as_deref(), None)?;
        source.content = Some(content.clone());
        refusal.map_or(Ok(next(Some(self.sources.len()), content)), Err)
    }
}

/// `@param` and `@scope/pkg` are no lost files.
fn is_surely_a_path(word: &str) -> bool {
    search::is_text_name(word) || ["./", "../", "~/", ".env"].iter().any(|start| word.starts_with(start))
}

/// `#L10-20` points into a file, which is then sent whole. So does a bare `#`.
fn is_line_range(fragment: &str) -> bool {
    let is_range = fragment.strip_prefix('L').is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_digit()) && rest.chars().all(|c| matches!(c, '0'..='9' | '-' | 'L'))
    });
    is_range || fragment.is_empty()
}
