//! A project and its git worktrees each have a copy of a rule. Only the copy of the checkout in use is due.

use super::{SourceChoice, Verdict};
use crate::{
    inject::{delivered::Delivered, inputs::Inputs, touches::Touch},
    rules::{config::InjectMode, reason::Reason, sources::Source},
};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

pub fn keep_one_checkout(inputs: &Inputs, choices: &mut [SourceChoice], touches: &[Touch], delivered: &Delivered) {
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
                .entry(inputs.in_project(choice.source.path.as_ref(), worktree(choice.source)))
                .or_default()
                .push(index);
        }
    }
    let digest = |source: &Source| source.content.as_ref().map(|content| content.body.digest.clone());
    for twins in copies.into_values() {
        let sources = || twins.iter().rev().map(|&index| choices[index].source);
        let is_given = |source: &Source| delivered.copy(&source.path).is_some();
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
