//! What the user is told about an event's hooks, and what they are asked.

use crate::message::Message;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What went wrong, and what else the user is to be told.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookFindings {
    pub notices: Vec<HookNotice>,
    /// The call may go on only if the user agrees to do without each of these.
    pub failed_guards: Vec<HookFailedGuard>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct HookFailedGuard {
    /// Equal for failures with the same cause.
    pub key: String,
    pub cause: String,
    /// Of `cause`, for the user.
    #[serde(default, skip_serializing_if = "Message::is_needless_translation")]
    pub translation: Message,
}

/// For the user, never for the model.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct HookNotice {
    pub kind: HookNoticeKind,
    pub text: Message,
    /// More for the conversation.
    pub detail: Option<Message>,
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
        self.notices.push(HookNotice { kind, text, detail: None });
    }

    pub(super) fn guard_failed(&mut self, key: String, cause: &Message) {
        let translation = Message::new(
            || format!("{}.", cause.english().trim_end_matches('.')),
            || format!("{}。", cause.to_string().trim_end_matches(['.', '。'])),
        );
        self.failed_guards.push(HookFailedGuard { key, cause: translation.english().to_owned(), translation });
    }
}
