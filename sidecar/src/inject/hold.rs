//! Holding a write until the model has the rules for its file.

use super::{
    Decision,
    config::InjectMode,
    frame,
    situation::{ObservedCall, Situation},
    touches,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A rule is normally there one step later. If it is still missing after this many, holding again would loop.
const MAX_HELD_STEPS: u32 = 2;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InjectHoldParams {
    /// Its `calls` and `prompts` are not read.
    pub situation: Situation,
    pub call: ObservedCall,
    /// In how many earlier steps of this turn a write of this file was held.
    #[serde(default)]
    pub held_steps: u32,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct InjectHoldResult {
    /// What the model is told. Null lets the call through.
    pub reason: Option<String>,
}

impl InjectHoldParams {
    /// The situation in which this call is all that happened; `None` when it cannot be held.
    pub(super) fn into_situation(self) -> Option<Situation> {
        let may_hold = self.situation.config.hold_writes && self.call.writes() && self.held_steps < MAX_HELD_STEPS;
        may_hold.then(|| Situation { calls: vec![self.call], prompts: Vec::new(), ..self.situation })
    }
}

impl Decision<'_> {
    pub(super) fn hold(&self) -> Option<String> {
        let mut due = self.selection.due(InjectMode::WhenNeeded);
        due.find(|due| due.is_touched && self.memory.copy(&due.source.path).is_none())?;
        let call = self.scene.situation.calls.first()?;
        let path = touches::absolute(self.scene, call.cwd.as_deref().or(self.scene.current_folder()), call.file()?)?;
        Some(frame::hold_reason(&path.to_string_lossy()))
    }
}
