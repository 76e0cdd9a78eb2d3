//! What the guards have to tell the model and the user.

use crate::{guard::Guard, message::Message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, path::PathBuf};

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct GuardReport {
    /// For the model.
    pub message: Option<String>,
    /// The rules whose text the model is to have.
    pub rules: BTreeSet<PathBuf>,
    pub notices: Vec<GuardNotice>,
}

/// One row of the conversation.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct GuardNotice {
    pub kind: GuardNoticeKind,
    pub rules: BTreeSet<PathBuf>,
    pub text: Message,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum GuardNoticeKind {
    Refused,
    /// The agent was sent back when it wanted to finish.
    Continued,
    /// The user let something pass that breaks a rule.
    Allowed,
    /// The user did not.
    Rejected,
    Verified,
    Warned,
    /// Something breaks a rule, and the agent will not mend it.
    Left,
    /// Something could not be checked.
    Problem,
}

impl GuardNotice {
    pub fn new<'g>(kind: GuardNoticeKind, guards: impl IntoIterator<Item = &'g Guard>, text: Message) -> Self {
        Self { kind, rules: guards.into_iter().map(|guard| guard.rule().to_owned()).collect(), text }
    }
}

impl GuardReport {
    pub fn bring_rules<'g>(&mut self, guards: impl IntoIterator<Item = &'g Guard>) {
        self.rules.extend(guards.into_iter().map(|guard| guard.rule().to_owned()));
    }
}
