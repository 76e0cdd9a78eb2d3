//! `@name` in one of the user's prompts, where `name` is that of the rule's file.

use super::{TriggerKind, Triggers};
use crate::{
    inject::situation::Trigger,
    rules::{Activation, reason::Awaited, sources::Source},
};

pub struct Mention<'a>(pub Option<&'a Source>);

impl TriggerKind for Mention<'_> {
    fn fire(&self, step: &Triggers) -> Option<Trigger> {
        let source = self.0.filter(|_| step.has_words())?;
        let other_sign = source.scope.as_ref().and_then(|scope| scope.dialect.format().mention_sign);
        if !step.has_at_sign && other_sign.is_none() {
            return None;
        }
        let was_typed = step.was_typed(format!("@{}", source.name().to_lowercase()), |prompts, mention| {
            prompts.has_mention(mention)
                || other_sign.is_some_and(|sign| prompts.has_mention(&format!("{sign}{}", &mention[1..])))
        });
        was_typed.then(|| Trigger::Mention(source.name().into()))
    }

    fn describe(&self, awaited: &mut Awaited) {
        // The name fires any rule, but is worth saying only for one that has no trigger of its own.
        let source = self.0.filter(|source| source.activation() != Activation::Scoped);
        awaited.name = source.map(|source| source.name().to_owned());
    }
}
