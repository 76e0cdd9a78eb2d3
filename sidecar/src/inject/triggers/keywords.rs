//! The key `keywords`: a word in one of the user's prompts.

use super::{TriggerKind, Triggers};
use crate::{
    inject::{situation::Trigger, words},
    rules::reason::Awaited,
};

pub struct Keywords<'a>(pub &'a [String]);

impl TriggerKind for Keywords<'_> {
    fn fire(&self, step: &Triggers) -> Option<Trigger> {
        if !step.has_words() {
            return None;
        }
        let was_typed =
            |keyword: &&String| step.was_typed(words::fold(keyword), |prompts, word| prompts.has_keyword(word));
        self.0.iter().find(was_typed).cloned().map(Trigger::Keyword)
    }

    fn describe(&self, awaited: &mut Awaited) {
        awaited.keywords = self.0.to_vec();
    }
}
