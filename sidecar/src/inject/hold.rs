//! Holding back a tool call until the model has the rules for it.

use super::{
    Decision, Injector, decide_on, frame,
    inputs::Inputs,
    situation::Situation,
    touches::{Held, Touches},
};
use crate::{
    call::{Action, Call},
    failure::Result,
    files::disk::Disk,
    files::locate::Locator,
    rules::{config::InjectMode, sources::project_settings::ProjectSettings},
};

/// A rule normally arrives one step later. If it is still missing after this many, holding again would never end.
const MAX_HELD_STEPS: u32 = 2;

impl Injector {
    /// `held_steps` says how often a file or a script has been held in this turn.
    pub(super) fn hold(
        &self,
        disk: &dyn Disk,
        situation: Situation,
        call: &Call,
        held_steps: impl Fn(&str) -> u32,
    ) -> Result<Option<String>> {
        if !situation.config.hold_writes || !matches!(call.action, Action::Write { .. } | Action::Shell { .. }) {
            return Ok(None);
        }
        // Suppose that we held the call. If the next step would then bring a new rule for it, holding is right.
        let Situation { config, session, history, turn, .. } = situation;
        let supposed = Situation { config, session, history, turn, ..Situation::default() };
        supposed.config.validate()?;
        let locator = Locator::new(disk);
        let inputs = Inputs::new(self, &locator, &supposed);
        if ProjectSettings::read(&inputs, &inputs.project()).lets_writes_pass {
            return Ok(None);
        }
        Ok(decide_on(&inputs, Touches::of_held(&inputs, call), &[], |decision| {
            let held = decision.touches.held.first().filter(|held| held_steps(held.target()) < MAX_HELD_STEPS)?;
            if !decision.brings_new_rule() {
                return None;
            }
            Some(match held {
                Held::Write(path) => frame::hold_reason(path),
                Held::Script(_) => frame::SCRIPT_HOLD_REASON.into(),
            })
        }))
    }
}

impl Decision<'_> {
    fn brings_new_rule(&self) -> bool {
        let mut due = self.selection.due(InjectMode::WhenNeeded);
        due.any(|due| due.is_fired_now && self.delivered.copy(&due.source.path).is_none())
            || !self.missing_instructions().is_empty()
    }

    /// The files and scripts whose calls were held since the last step.
    pub(super) fn held_targets(&self) -> impl Iterator<Item = String> {
        self.touches.held.iter().map(|held| held.target().to_owned())
    }
}
