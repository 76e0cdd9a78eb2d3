//! Which tool calls the shim must report, so that it needs to know no tool by name.

use crate::{
    call::tools::{self, Effect},
    inject::Decision,
    permission::lists,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The `error.code` that dsh logs for a call that we held. A stored format.
pub const HELD_CODE: &str = "PFI_HELD";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "InjectWatchLevel")]
pub enum Level {
    /// No rule waits for anything. Paths are still reported, for a rule that is added before the next step.
    #[default]
    Paths,
    /// A rule may wait for a call, so the text that a call writes is reported too.
    Texts,
    /// And calls that write or run something are checked before they run.
    Holds,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "InjectWatch")]
pub struct Watch {
    /// The tools whose calls to report, each with the arguments to include.
    arguments: BTreeMap<&'static str, Vec<&'static str>>,
    /// The tools whose calls must be asked about before they run.
    checked_tools: Vec<&'static str>,
    /// Whether some rule depends on which files change.
    follows_writes: bool,
    /// Whether a loaded rule has a guard, or a list of permissions holds.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_guards: bool,
}

impl Watch {
    pub fn new(level: Level, has_guards: bool) -> Self {
        let mut arguments = BTreeMap::new();
        for tool in tools::TOOLS.iter().filter(|tool| !tool.target_keys.is_empty()) {
            let text = tool.new_text_keys.iter().filter(|_| level != Level::Paths);
            arguments.insert(tool.name, tool.target_keys.iter().chain(text).copied().collect());
        }
        let checked_tools =
            if level == Level::Holds { tools::with_effect(&[Effect::Writes, Effect::RunsScript]) } else { vec![] };
        Self { arguments, checked_tools, follows_writes: level != Level::Paths, has_guards }
    }
}

impl Decision<'_> {
    pub(super) fn has_guards(&self) -> bool {
        let has_permissions = |cwd| !lists::load(&self.inputs.project(), cwd).is_empty();
        self.selection.choices.iter().any(|choice| choice.source.guard().is_some())
            || self.inputs.start.as_deref().is_some_and(has_permissions)
    }
}
