//! One text goes to the model once, however many files hold it.

use super::{SourceChoice, Verdict};
use crate::{
    inject::{delivered::Delivered, inputs::Inputs, situation::Trigger},
    rules::{config::InjectMode, reason::Reason},
};
use std::collections::HashMap;

/// Where the model gets a text from.
#[derive(Clone, Copy)]
pub enum Original {
    SystemBlock,
    Choice(usize),
}

/// By the text's digest.
pub type Originals<'a> = HashMap<&'a str, Original>;

/// Refuses each due file of `mode` whose text is in `originals`, in an earlier file, or among dsh's own files.
pub fn refuse<'a: 'o, 'o>(
    inputs: &Inputs,
    choices: &mut [SourceChoice<'a>],
    mode: InjectMode,
    mut originals: Originals<'o>,
    delivered: &Delivered,
) {
    let due: Vec<_> = super::due_in(choices, mode).collect();

    // A file that the model already has stays the original, so that it goes on getting that file's edits.
    let mut given = HashMap::new();
    for &(index, source, content) in &due {
        if mode == InjectMode::WhenNeeded && delivered.copy(&source.path).is_some() {
            let first = *given.entry(&source.path).or_insert(index);
            originals.insert(&content.body.digest, Original::Choice(first));
        }
    }

    for (index, source, content) in due {
        let digest = content.body.digest.as_str();
        let original = given.get(&source.path).map(|&first| Original::Choice(first)).or(originals.get(digest).copied());
        let reason = match original {
            Some(Original::SystemBlock) => Reason::InSystemBlock,
            Some(Original::Choice(first)) if first != index => {
                inherit_trigger(choices, first, index);
                Reason::Duplicate { of: choices[first].source.path.clone() }
            }
            _ => {
                // Someone who lists one of dsh's own files for every turn wants it repeated.
                let may_repeat = source.is_named && mode == InjectMode::EveryRound;
                let by_dsh = if may_repeat { &[] } else { inputs.loaded_by_dsh() };
                let Some(file) = by_dsh.iter().find(|file| file.digest == digest) else {
                    originals.insert(digest, Original::Choice(index));
                    continue;
                };
                Reason::LoadedByDsh { path: file.path.clone() }
            }
        };
        choices[index].verdict = Verdict::Not(reason);
    }
}

/// The original is sent instead of its duplicate, so it takes over the duplicate's trigger.
fn inherit_trigger(choices: &mut [SourceChoice], original: usize, duplicate: usize) {
    let Ok([original, duplicate]) = choices.get_disjoint_mut([original, duplicate]) else { return };
    original.is_fired_now |= duplicate.is_fired_now;
    original.changed.extend(&duplicate.changed);
    if let (Verdict::Due(own), Verdict::Due(other)) = (&mut original.verdict, &duplicate.verdict)
        && other.lasts()
        && !own.lasts()
        && *own != Trigger::Always
    {
        *own = other.clone();
    }
}
