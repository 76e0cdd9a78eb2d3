//! Whether a rule's triggers fire in this step.
//!
//! A rule has up to two gates: the `when` of its entry, and its own header. Any one trigger opens its gate, and the
//! rule fires when all its gates are open.

mod commands;
mod files;
mod keywords;
mod mention;
mod path_index;

use super::{
    glob::Glob,
    inputs::Inputs,
    situation::Trigger,
    touches::{Touch, Touches},
    words::Prompts,
};
use crate::rules::{
    Activation,
    reason::{Awaited, Reason},
    sources::Source,
};
use commands::Commands;
use files::Files;
use keywords::Keywords;
use mention::Mention;
use path_index::PathIndex;
use std::{
    cell::RefCell,
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
};

/// One kind of trigger that depends on the step as a whole. [`Files`] is apart, because all gates must agree on a file.
trait TriggerKind {
    fn fire(&self, step: &Triggers) -> Option<Trigger>;
    /// Adds itself to what a waiting rule is said to wait for.
    fn describe(&self, awaited: &mut Awaited);
}

pub struct Gate<'a> {
    pub globs: &'a [Glob],
    /// The folder that the globs start from.
    pub base: Option<&'a Path>,
    contains: &'a [crate::pattern::Regex],
    keywords: Keywords<'a>,
    /// Only a header's gate opens for the rule's name.
    mention: Mention<'a>,
    commands: Commands<'a>,
}

impl<'a> Gate<'a> {
    pub fn is_header(&self) -> bool {
        self.mention.0.is_some()
    }

    /// Triggers whose effect lasts for the session come first.
    fn kinds(&self) -> [&dyn TriggerKind; 3] {
        [&self.keywords, &self.mention, &self.commands]
    }

    fn files(&self) -> Files<'a> {
        Files { globs: self.globs, base: self.base, contains: self.contains }
    }
}

pub fn gates<'a>(inputs: &'a Inputs, source: &'a Source) -> impl Iterator<Item = Gate<'a>> {
    let entry = Some(&source.origin).filter(|origin| origin.has_triggers()).map(|origin| Gate {
        globs: &origin.globs,
        base: inputs.root(),
        contains: &origin.contains,
        keywords: Keywords(&origin.keywords),
        mention: Mention(None),
        commands: Commands(&origin.commands),
    });
    let header = source.rule().filter(|rule| rule.activation != Activation::Always).map(|rule| Gate {
        globs: &rule.globs,
        base: source.scope.as_ref().map(|scope| scope.base.as_path()),
        contains: &rule.contains,
        keywords: Keywords(&rule.when.keywords),
        mention: Mention(Some(source)),
        commands: Commands(&rule.commands),
    });
    entry.into_iter().chain(header)
}

/// What fired a rule in this step.
#[derive(Default)]
pub struct Fired {
    /// A word of the user's, which keeps the rule due for the session.
    pub by_word: Option<Trigger>,
    /// A path or a command.
    pub by_call: Option<Trigger>,
    /// The touches under the rule that the agent has changed, by index.
    pub changed: Vec<usize>,
}

/// All of one step that a trigger can look at.
pub struct Triggers<'a> {
    inputs: &'a Inputs<'a>,
    touches: &'a Touches,
    paths: PathIndex,
    prompts: Prompts,
    heard_before: HashSet<&'a str>,
    /// Saves looking for every rule's name when no prompt has an `@`.
    has_at_sign: bool,
    /// The words that a rule waited for and found in this step's prompts.
    pub heard: RefCell<BTreeSet<String>>,
    /// For each rule of a worktree: where it would be in the project itself, and that worktree.
    worktree_copies: HashSet<(PathBuf, &'a Path)>,
}

impl<'a> Triggers<'a> {
    pub fn new(inputs: &'a Inputs, sources: impl Iterator<Item = &'a Source>, touches: &'a Touches) -> Self {
        let worktree_copy = |source: &'a Source| {
            let worktree = source.scope.as_ref()?.worktree.as_deref()?;
            Some((inputs.in_project(source.path.as_ref(), Some(worktree)), worktree))
        };
        let mut words = inputs.situation.prompts.iter().chain(&inputs.situation.history.heard);
        Self {
            inputs,
            touches,
            paths: PathIndex::new(&touches.list),
            prompts: Prompts::new(&inputs.situation.prompts),
            heard_before: inputs.situation.history.heard.iter().map(String::as_str).collect(),
            has_at_sign: words.any(|text| text.contains('@')),
            heard: RefCell::default(),
            worktree_copies: sources.filter_map(worktree_copy).collect(),
        }
    }

    pub fn fire(&self, source: &Source) -> Fired {
        if source.activation() == Activation::WhenBroken {
            return Fired { by_word: Mention(Some(source)).fire(self), ..Fired::default() };
        }
        self.pass(source, gates(self.inputs, source))
    }

    /// Whether the rule would fire if it had no header.
    pub fn reaches(&self, source: &Source) -> bool {
        let fired = self.pass(source, gates(self.inputs, source).filter(|gate| !gate.is_header()));
        fired.by_word.is_some() || fired.by_call.is_some()
    }

    fn pass<'g>(&self, source: &Source, gates: impl Iterator<Item = Gate<'g>>) -> Fired {
        let mut fired = Fired::default();
        // The gates that only a file can still open, and those that something else has opened.
        let (mut closed, mut open) = (Vec::new(), Vec::new());
        for gate in gates {
            match gate.kinds().iter().find_map(|kind| kind.fire(self)) {
                Some(trigger) => open.push((gate.files(), trigger)),
                None => closed.push(gate.files()),
            }
        }
        if closed.is_empty() {
            match open.iter().find(|(_, trigger)| !trigger.lasts()) {
                Some((_, trigger)) => fired.by_call = Some(trigger.clone()),
                None => fired.by_word = open.last().map(|(_, trigger)| trigger.clone()),
            }
        }

        let fires = |touch: &Touch| {
            let is_match = if closed.is_empty() && !open.is_empty() {
                open.iter().any(|(files, _)| files.matches(self.inputs, touch))
            } else {
                closed.iter().all(|files| files.matches(self.inputs, touch))
            };
            is_match && self.covers(source, touch)
        };
        let candidates = self.paths.candidates(closed.first().map(|files| files.globs));
        for &index in candidates.iter().rev() {
            let touch = &self.touches.list[index];
            // The newest match is the trigger. After it, only the changed files are of interest.
            if (fired.by_call.is_none() || touch.is_changed) && fires(touch) {
                fired.by_call.get_or_insert_with(|| Trigger::Path(touch.path.to_string_lossy().into_owned()));
                if touch.is_changed {
                    fired.changed.push(index);
                }
            }
        }
        fired
    }

    fn has_words(&self) -> bool {
        !self.prompts.is_empty() || !self.heard_before.is_empty()
    }

    /// Whether an earlier prompt had `word`, or one of this step has it. It is then remembered for the session.
    fn was_typed(&self, word: String, is_in: impl FnOnce(&Prompts, &str) -> bool) -> bool {
        if self.heard_before.contains(word.as_str()) {
            return true;
        }
        let was_typed = is_in(&self.prompts, &word);
        if was_typed {
            self.heard.borrow_mut().insert(word);
        }
        was_typed
    }

    pub fn glob_matches(&self, gate: &Gate, glob: &Glob, touch: &Touch) -> bool {
        gate.files().glob_matches(self.inputs, glob, touch)
    }

    /// A nested rule covers only its own subtree. No rule covers a worktree that has its own copy of that rule.
    pub fn covers(&self, source: &Source, touch: &Touch) -> bool {
        let Some(scope) = &source.scope else { return true };
        if scope.is_nested && !touch.in_project.starts_with(&scope.base) {
            return false;
        }
        match (&scope.worktree, &touch.worktree) {
            (None, Some(worktree)) => !self.worktree_copies.contains(&(source.path.clone().into(), worktree)),
            (own, touched) => own == touched,
        }
    }
}

/// Why a rule that has not fired is not sent.
pub fn waiting(inputs: &Inputs, source: &Source) -> Reason {
    if source.activation() == Activation::WhenBroken {
        return Reason::GuardUnbroken;
    }
    let nested_in = source.scope.as_deref().filter(|scope| scope.is_nested).map(|scope| scope.holder.clone());
    let mut all = Vec::new();
    for gate in gates(inputs, source) {
        let mut awaited = Awaited::default();
        gate.files().describe(&mut awaited);
        gate.kinds().iter().for_each(|kind| kind.describe(&mut awaited));
        if gate.is_header() && awaited.folder.is_some() && nested_in.is_some() {
            awaited.folder = nested_in.clone();
        }
        all.push(awaited);
    }
    if nested_in.is_some() && all.iter().all(|awaited| awaited.folder != nested_in) {
        all.insert(0, Awaited { folder: nested_in, ..Awaited::default() });
    }
    Reason::Waiting { gates: all }
}
