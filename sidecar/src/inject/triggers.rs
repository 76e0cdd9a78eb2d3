//! Whether a file's triggers fire. An entry's triggers are one gate and a header's another; both must pass.

use super::{
    glob::{self, Glob},
    reason::{Awaited, Reason},
    rules::{Activation, Dialect},
    scene::Scene,
    situation::Trigger,
    sources::Source,
    touches::Touch,
    words::{self, Spoken},
};
use std::{
    cell::RefCell,
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
};

/// A glob or a keyword passes it, and so does the rule's name.
pub struct Gate<'a> {
    pub globs: &'a [Glob],
    pub base: Option<&'a Path>,
    keywords: &'a [String],
    name: Option<&'a str>,
}

impl Gate<'_> {
    pub fn is_header(&self) -> bool {
        self.name.is_some()
    }
}

pub fn gates<'a>(scene: &'a Scene, source: &'a Source) -> impl Iterator<Item = Gate<'a>> + Clone {
    let origin = &source.origin;
    let entry = origin.has_triggers().then_some((&origin.globs, scene.root(), &origin.keywords, None));
    let rule = source.content.as_ref().and_then(|content| content.rule.as_ref());
    let header = rule.filter(|rule| rule.activation != Activation::Always).map(|rule| {
        (&rule.globs, source.scope.as_ref().map(|scope| scope.base.as_path()), &rule.when.keywords, Some(source.name()))
    });
    entry.into_iter().chain(header).map(|(globs, base, keywords, name)| Gate { globs, base, keywords, name })
}

pub struct Triggers<'a> {
    scene: &'a Scene<'a>,
    touches: &'a [Touch],
    spoken: Spoken,
    heard_before: HashSet<&'a str>,
    /// The words that a rule listened for and found in this step's prompts.
    pub heard: RefCell<BTreeSet<String>>,
    /// Where each rule of a worktree would be in the project itself, with that worktree.
    own_copies: HashSet<(PathBuf, &'a Path)>,
}

impl<'a> Triggers<'a> {
    pub fn new(scene: &'a Scene, sources: impl Iterator<Item = &'a Source>, touches: &'a [Touch]) -> Self {
        let own_copy = |source: &'a Source| {
            let worktree = source.scope.as_ref()?.worktree.as_deref()?;
            Some((scene.in_project(source.path.as_ref(), Some(worktree)), worktree))
        };
        Self {
            scene,
            touches,
            spoken: Spoken::new(&scene.situation.prompts),
            heard_before: scene.situation.history.heard.iter().map(String::as_str).collect(),
            heard: RefCell::default(),
            own_copies: sources.filter_map(own_copy).collect(),
        }
    }

    /// The word that passes every gate, and the newest path that does, helped by words where it needs them.
    pub fn fire(&self, source: &Source) -> (Option<Trigger>, Option<&'a Touch>) {
        self.pass(source, gates(self.scene, source))
    }

    /// Whether all but the header's own gate passes.
    pub fn reaches(&self, source: &Source) -> bool {
        let (by_word, by_path) = self.pass(source, gates(self.scene, source).filter(|gate| !gate.is_header()));
        by_word.is_some() || by_path.is_some()
    }

    fn pass<'g>(&self, source: &Source, gates: impl Iterator<Item = Gate<'g>>) -> (Option<Trigger>, Option<&'a Touch>) {
        let gates: Vec<(Gate, Option<Trigger>)> = gates
            .map(|gate| {
                let word = self.word_for(source, &gate);
                (gate, word)
            })
            .collect();
        let passes_by_words = gates.iter().all(|(_, word)| word.is_some());
        let by_word = gates.last().and_then(|(_, word)| word.clone()).filter(|_| passes_by_words);
        let by_path = self.touches.iter().rev().find(|touch| {
            let matches = |gate: &Gate| self.matches(gate, touch);
            gates.iter().all(|(gate, word)| word.is_some() || matches(gate))
                && (!passes_by_words || gates.is_empty() || gates.iter().any(|(gate, _)| matches(gate)))
                && self.covers(source, touch)
        });
        (by_word, by_path)
    }

    fn word_for(&self, source: &Source, gate: &Gate) -> Option<Trigger> {
        if self.spoken.is_empty() && self.heard_before.is_empty() {
            return None;
        }
        let hear = |word: String, is_spoken: &dyn Fn(&str) -> bool| {
            self.heard_before.contains(word.as_str()) || {
                let is_heard = is_spoken(&word);
                self.heard.borrow_mut().extend(is_heard.then_some(word));
                is_heard
            }
        };
        let keyword =
            gate.keywords.iter().find(|keyword| hear(words::fold(keyword), &|word| self.spoken.has_keyword(word)));
        keyword.map(|keyword| Trigger::Keyword(keyword.clone())).or_else(|| {
            let name = gate.name?;
            let is_kiro = source.scope.as_ref().is_some_and(|scope| scope.dialect == Dialect::Kiro);
            let is_spoken = |mention: &str| {
                self.spoken.has_mention(mention) || (is_kiro && self.spoken.has_mention(&mention.replacen('@', "#", 1)))
            };
            hear(format!("@{}", name.to_lowercase()), &is_spoken).then(|| Trigger::Mention(name.into()))
        })
    }

    fn matches(&self, gate: &Gate, touch: &Touch) -> bool {
        let only_excludes = gate.globs.iter().all(|glob| glob.is_exclusion);
        glob::any_selects(gate.globs, |glob| self.glob_matches(gate, glob, touch))
            && (!only_excludes || gate.base.is_some_and(|base| touch.in_project.starts_with(base)))
    }

    pub fn glob_matches(&self, gate: &Gate, glob: &Glob, touch: &Touch) -> bool {
        glob.matches_from(gate.base.unwrap_or("".as_ref()), &touch.in_project, self.scene.home())
    }

    /// A nested rule covers its holder's subtree, and no rule covers a worktree that has its own copy of it.
    pub fn covers(&self, source: &Source, touch: &Touch) -> bool {
        let Some(scope) = &source.scope else { return true };
        let is_inside = !scope.is_nested || touch.in_project.starts_with(&scope.base);
        is_inside
            && match (&scope.worktree, &touch.worktree) {
                (None, Some(worktree)) => !self.own_copies.contains(&(source.path.clone().into(), worktree)),
                (own, touched) => own == touched,
            }
    }
}

/// Why a triggered file that has not fired is not sent.
pub fn waiting(scene: &Scene, source: &Source) -> Reason {
    let scope = source.scope.as_deref();
    let nested_in = scope.filter(|scope| scope.is_nested).map(|scope| scope.holder.clone());
    let awaited = |gate: Gate| Awaited {
        globs: gate.globs.iter().map(|glob| glob.typed.clone()).collect(),
        folder: gate.name.and(nested_in.clone()).or(gate.base.map(Path::to_owned)).filter(|_| !gate.globs.is_empty()),
        keywords: gate.keywords.to_vec(),
        name: gate.name.filter(|_| source.activation() != Activation::Scoped).map(str::to_owned),
    };
    let mut gates: Vec<Awaited> = gates(scene, source).map(awaited).collect();
    if nested_in.is_some() && gates.iter().all(|gate| gate.folder != nested_in) {
        gates.insert(0, Awaited { folder: nested_in, ..Awaited::default() });
    }
    Reason::Waiting { gates }
}
