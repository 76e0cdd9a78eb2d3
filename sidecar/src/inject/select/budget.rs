//! `maxTotalBytes`: each mode's files must fit into it, and earlier files win.

use super::{SourceChoice, Verdict};
use crate::{
    inject::delivered::Delivered,
    rules::{config::InjectMode, reason::Reason},
};

/// Refuses the due files of `mode` that do not fit, and gives the number of bytes left.
pub fn refuse_overflow(choices: &mut [SourceChoice], mode: InjectMode, cap: u64, delivered: &Delivered) -> u64 {
    let mut left = cap;
    for (index, source, content) in super::due_in(choices, mode).collect::<Vec<_>>() {
        // Withdrawing a text that the model already has would save nothing.
        let is_in_view = mode == InjectMode::WhenNeeded
            && delivered.copy(&source.path).is_some_and(|copy| copy.digest.as_ref() == Some(&content.body.digest));
        if content.bytes <= left || is_in_view {
            left = left.saturating_sub(content.bytes);
        } else {
            choices[index].verdict = Verdict::Not(Reason::OverTotal { left, cap });
        }
    }
    left
}
