//! What the user is told about an event's hooks, and what they are asked.

use crate::{failure::FailedCheck, message::Message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What went wrong, and what else the user is to be told.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookFindings {
    pub notices: Vec<HookNotice>,
    /// The call may go on only if the user agrees to do without each of these.
    pub failed_checks: Vec<FailedCheck>,
}

/// For the user, never for the model.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct HookNotice {
    pub kind: HookNoticeKind,
    pub text: Message,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum HookNoticeKind {
    Message,
    Refusal,
    /// Told once in a conversation.
    Problem,
}

impl HookFindings {
    pub(super) fn tell(&mut self, kind: HookNoticeKind, text: Message) {
        self.notices.push(HookNotice { kind, text });
    }

    pub(super) fn check_failed(&mut self, key: String, cause: &Message) {
        let translation = Message::new(
            || format!("{}.", cause.english().trim_end_matches('.')),
            || format!("{}。", cause.to_string().trim_end_matches(['.', '。'])),
        );
        self.failed_checks.push(FailedCheck { key, ..translation.into() });
    }
}
