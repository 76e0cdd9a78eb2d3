//! Which files are due, and why the others are not. The sources have been read by now.

use super::{
    config::InjectMode,
    frame,
    memory::Memory,
    reason::Reason,
    rules::Activation,
    scene::Scene,
    situation::Trigger,
    sources::{Content, Source},
    touches::Touch,
    triggers::{self, Triggers},
};
use crate::files::disk::Text;
use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

const MAX_DESCRIPTION_CHARS: usize = 400;

pub struct Choice<'a> {
    pub source: &'a Source,
    pub verdict: Verdict,
    /// A path of this step falls under it.
    pub is_touched: bool,
}

pub enum Verdict {
    Due(Trigger),
    /// Its words are put together only when somebody asks.
    Waiting,
    Not(Reason),
}

/// The description-only rules, a line each.
pub struct Index {
    pub body: Text,
    pub gated: Vec<String>,
}

pub struct Selection<'a> {
    /// One for each source, in their order.
    pub choices: Vec<Choice<'a>>,
    pub index: Option<Index>,
    pub heard: Vec<String>,
}

/// A file that is due, with what made it so.
pub struct Due<'a> {
    pub source: &'a Source,
    pub content: &'a Content,
    pub trigger: &'a Trigger,
    pub is_touched: bool,
}

impl Choice<'_> {
    pub fn due(&self) -> Option<Due<'_>> {
        let Verdict::Due(trigger) = &self.verdict else { return None };
        Some(Due {
            source: self.source,
            content: self.source.content.as_deref()?,
            trigger,
            is_touched: self.is_touched,
        })
    }
}

impl Selection<'_> {
    pub fn due(&self, mode: InjectMode) -> impl Iterator<Item = Due<'_>> {
        self.choices.iter().filter(move |choice| choice.source.mode == mode).filter_map(Choice::due)
    }

    /// `None` for a file that is due.
    pub fn reason(&self, scene: &Scene, choice: &Choice) -> Option<Reason> {
        match (&choice.verdict, choice.source.importer) {
            (Verdict::Due(_), _) => None,
            (Verdict::Not(reason), _) => Some(reason.clone()),
            (Verdict::Waiting, Some(importer)) => {
                let mut root = self.choices[importer].source;
                while let Some(importer) = root.importer {
                    root = self.choices[importer].source;
                }
                Some(triggers::waiting(scene, root))
            }
            (Verdict::Waiting, None) => Some(triggers::waiting(scene, choice.source)),
        }
    }
}

pub fn select<'a>(scene: &Scene, sources: &'a [Source], touches: &[Touch], memory: &Memory) -> Selection<'a> {
    let triggers = Triggers::new(scene, sources.iter(), touches);
    let mut choices: Vec<Choice> = sources.iter().map(|source| judge(scene, &triggers, memory, source)).collect();
    keep_one_checkout(scene, &mut choices, touches, memory);
    follow_importers(&mut choices);

    let cap = scene.situation.config.max_total_bytes;
    let mut by_mode = |mode, taken| fill(scene, &mut choices, mode, taken, memory);
    let (system, _) = by_mode(InjectMode::System, HashMap::new());
    let (mut taken, _) = by_mode(InjectMode::EveryRound, HashMap::new());
    let block: Vec<&str> = match &scene.situation.history.block {
        Some(files) => files.iter().map(|file| file.digest.as_str()).collect(),
        None => system.into_keys().collect(),
    };
    taken.extend(block.into_iter().map(|digest| (digest, Holder::Block)));
    let (_, left) = by_mode(InjectMode::WhenNeeded, taken);

    let index = make_index(&mut choices, &triggers, memory, left, cap);
    Selection { choices, index, heard: triggers.heard.into_inner().into_iter().collect() }
}

fn judge<'a>(scene: &Scene, triggers: &Triggers, memory: &Memory, source: &'a Source) -> Choice<'a> {
    let choice = |verdict, is_touched| Choice { source, verdict, is_touched };
    let appended = source.mode != InjectMode::System;
    let is_barred =
        scene.situation.session.is_prompt_owned() && !(appended && scene.situation.config.every_round_in_minimal);
    if let Some(reason) = source.refusal.clone().or(is_barred.then_some(Reason::PromptOwned { appended })) {
        return choice(Verdict::Not(reason), false);
    }
    if source.importer.is_some() {
        return choice(Verdict::Waiting, false);
    }
    if !source.is_triggered() {
        return choice(Verdict::Due(Trigger::Always), false);
    }
    let (by_word, by_path) = triggers.fire(source);
    let earlier = memory.trigger(&source.path);
    let trigger = (earlier.filter(|trigger| trigger.lasts()).cloned().or(by_word))
        .or_else(|| by_path.map(|touch| Trigger::Path(touch.path.to_string_lossy().into_owned())))
        .or_else(|| earlier.cloned());
    choice(trigger.map_or(Verdict::Waiting, Verdict::Due), by_path.is_some())
}

fn follow_importers(choices: &mut [Choice]) {
    for index in 0..choices.len() {
        let Some(importer) =
            choices[index].source.importer.filter(|_| matches!(choices[index].verdict, Verdict::Waiting))
        else {
            continue;
        };
        choices[index].is_touched = choices[importer].is_touched;
        choices[index].verdict = match &choices[importer].verdict {
            Verdict::Due(trigger) => Verdict::Due(trigger.clone()),
            Verdict::Waiting => Verdict::Waiting,
            Verdict::Not(reason) => Verdict::Not(reason.clone()),
        };
    }
}

/// Of the copies of one rule in the project and its worktrees, that of the checkout in use is due.
fn keep_one_checkout(scene: &Scene, choices: &mut [Choice], touches: &[Touch], memory: &Memory) {
    fn worktree(source: &Source) -> Option<&Path> {
        source.scope.as_ref()?.worktree.as_deref()
    }
    if choices.iter().all(|choice| worktree(choice.source).is_none()) {
        return;
    }
    let mut copies: HashMap<PathBuf, Vec<usize>> = HashMap::new();
    for (index, choice) in choices.iter().enumerate() {
        if choice.source.mode == InjectMode::WhenNeeded && choice.due().is_some() {
            copies
                .entry(scene.in_project(choice.source.path.as_ref(), worktree(choice.source)))
                .or_default()
                .push(index);
        }
    }
    let digest = |source: &Source| source.content.as_ref().map(|content| content.body.digest.clone());
    for twins in copies.into_values() {
        let sources = || twins.iter().rev().map(|&index| choices[index].source);
        let is_given = |source: &Source| memory.copy(&source.path).is_some();
        let last_touch =
            |source: &Source| touches.iter().rposition(|touch| touch.worktree.as_deref() == worktree(source));
        let Some(in_use) = sources().max_by_key(|source| (last_touch(source), is_given(source))) else { continue };
        // Where the texts agree, the model keeps the copy that it has.
        let winner = sources().find(|source| is_given(source) && digest(source) == digest(in_use)).unwrap_or(in_use);
        for &index in &twins {
            if choices[index].source.path != winner.path {
                choices[index].verdict = Verdict::Not(Reason::OtherCheckout { path: winner.path.clone() });
            }
        }
    }
}

/// Who has a text already.
#[derive(Clone, Copy)]
enum Holder {
    Block,
    Choice(usize),
}

/// Takes repeats and what does not fit out of one mode's block. Gives the texts now taken, and the bytes left.
fn fill<'a: 'd, 'd>(
    scene: &Scene,
    choices: &mut [Choice<'a>],
    mode: InjectMode,
    mut taken: HashMap<&'d str, Holder>,
    memory: &Memory,
) -> (HashMap<&'d str, Holder>, u64) {
    let is_due = |choice: &Choice| choice.source.mode == mode && choice.due().is_some();
    let due: Vec<(usize, &'a Source)> = choices
        .iter()
        .enumerate()
        .filter(|(_, choice)| is_due(choice))
        .map(|(index, choice)| (index, choice.source))
        .collect();
    let due = due.iter().filter_map(|&(index, source)| Some((index, source, source.content.as_deref()?)));
    // A file that the model has goes on being kept current, whatever else has the same text.
    let copy_of = |source: &Source| memory.copy(&source.path).filter(|_| mode == InjectMode::WhenNeeded);
    let mut given = HashMap::new();
    for (index, source, content) in due.clone().filter(|(_, source, _)| copy_of(source).is_some()) {
        taken.insert(&content.body.digest, Holder::Choice(*given.entry(&source.path).or_insert(index)));
    }

    let cap = scene.situation.config.max_total_bytes;
    let mut left = cap;
    for (index, source, content) in due {
        let digest = content.body.digest.as_str();
        let holder = given.get(&source.path).map(|&first| Holder::Choice(first)).or(taken.get(digest).copied());
        // Naming dsh's own file for every turn asks for just that repeat.
        let may_repeat = source.is_named && mode == InjectMode::EveryRound;
        let in_dsh = (!may_repeat).then(|| scene.loaded_by_dsh().iter().find(|file| file.digest == digest)).flatten();
        let is_current = copy_of(source).is_some_and(|copy| copy.digest.as_deref() == Some(digest));
        let reason = match (holder, in_dsh) {
            (Some(Holder::Block), _) => Reason::InSystemBlock,
            (Some(Holder::Choice(first)), _) if first != index => {
                if let Some(lasting) = choices[index].due().map(|due| due.trigger.clone()).filter(Trigger::lasts)
                    && let Verdict::Due(passing @ Trigger::Path(_)) = &mut choices[first].verdict
                {
                    *passing = lasting;
                }
                choices[first].is_touched |= choices[index].is_touched;
                Reason::Duplicate { of: choices[first].source.path.clone() }
            }
            (_, Some(file)) => Reason::LoadedByDsh { path: file.path.clone() },
            _ if content.bytes > left && !is_current => Reason::OverTotal { left, cap },
            _ => {
                left = left.saturating_sub(content.bytes);
                taken.insert(digest, Holder::Choice(index));
                continue;
            }
        };
        choices[index].verdict = Verdict::Not(reason);
    }
    (taken, left)
}

fn make_index(choices: &mut [Choice], triggers: &Triggers, memory: &Memory, mut left: u64, cap: u64) -> Option<Index> {
    let listed_before: HashSet<&String> = memory.copy(frame::INDEX_PATH).iter().flat_map(|copy| &copy.listed).collect();
    let (mut body, mut gated, mut first_with) = (String::new(), Vec::new(), HashMap::new());
    for choice in choices.iter_mut().filter(|choice| choice.source.activation() == Activation::Described) {
        let source = choice.source;
        let Some(content) = source.content.as_deref().filter(|_| !matches!(choice.verdict, Verdict::Not(_))) else {
            continue;
        };
        if source.is_gated_from_outside() && !listed_before.contains(&source.path) && !triggers.reaches(source) {
            continue;
        }
        let description = content.rule.as_ref().and_then(|rule| rule.description.as_deref()).unwrap_or_default();
        let line = frame::index_line(&source.path, &shorten(description));
        let first = *first_with.entry(&content.body.digest).or_insert(source);
        let reason = if !std::ptr::eq(first, source) {
            Reason::Duplicate { of: first.path.clone() }
        } else if line.len() as u64 > left {
            Reason::OverTotal { left, cap }
        } else {
            left -= line.len() as u64;
            body.push_str(&line);
            gated.extend(source.is_gated_from_outside().then(|| source.path.clone()));
            Reason::Indexed { name: source.name().into() }
        };
        // One that `@name` fired stays listed, or the whole index would be sent again.
        if matches!(choice.verdict, Verdict::Waiting) {
            choice.verdict = Verdict::Not(reason);
        }
    }
    (!body.is_empty()).then(|| Index { body: Text::new(body), gated })
}

fn shorten(description: &str) -> String {
    let cut = description.char_indices().nth(MAX_DESCRIPTION_CHARS);
    cut.map_or_else(|| description.to_owned(), |(at, _)| format!("{}…", &description[..at]))
}
