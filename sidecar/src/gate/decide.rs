//! The last word on a call before it runs: a refusal, new arguments, one question with every reason, or nothing.

use super::{report::GuardNotice, words};
use crate::{
    failure::{FailedCheck, Result},
    hooks::verdict::{self, HookObjection, HookRunResult, HookVerdictParams},
    inject::session::HELD_CODE,
    message,
    message::Message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Why the user is to be asked about a call. They add up as the call passes each policy.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[schemars(rename = "CallReasons")]
pub struct Reasons {
    pub asks: Vec<Reason>,
    pub failed_checks: Vec<FailedCheck>,
    /// The keys of the failed checks that the user has agreed to do without.
    pub skipped_checks: Vec<String>,
    /// No hook may answer for the user.
    pub is_for_user_alone: bool,
    /// Added to any question, because dsh shows the user only the arguments that the model wrote.
    pub rewrite_notice: Option<Reason>,
    /// To tell if the user says no.
    pub if_rejected: Vec<GuardNotice>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CallReason")]
pub struct Reason {
    /// For the model too, if the user says no.
    pub text: String,
    /// Of `text`, for the user.
    #[serde(default, skip_serializing_if = "Message::is_needless_translation")]
    pub translation: Message,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Ruling {
    Go,
    Refuse(Refusal),
    /// Send the call through `gate/before` again, with these arguments and reasons.
    Rewrite {
        arguments: Value,
        hook_id: String,
        reasons: Reasons,
    },
    Ask(CallQuestion),
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Refusal {
    pub reason: String,
    /// dsh logs it as the call's `error`. A stored format.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub info: Option<LoggedError>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct LoggedError {
    name: &'static str,
    code: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline)]
pub struct CallQuestion {
    #[serde(flatten)]
    pub reason: Reason,
    /// A yes also agrees to do without these checks, for as long as they fail in this way.
    pub failed_checks: Vec<String>,
    pub is_for_user_alone: bool,
    pub if_rejected: Vec<GuardNotice>,
}

#[derive(Deserialize, JsonSchema)]
pub struct GateDecideParams {
    pub hooks: HookVerdictParams,
    pub reasons: Reasons,
}

#[derive(Serialize, JsonSchema)]
pub struct GateDecideResult {
    pub hooks: HookRunResult,
    pub ruling: Ruling,
}

impl From<Message> for Reason {
    fn from(text: Message) -> Self {
        Self { text: text.english().to_owned(), translation: text }
    }
}

impl Reasons {
    pub fn add(&mut self, text: Message) {
        if self.asks.iter().all(|known| known.text != text.english()) {
            self.asks.push(text.into());
        }
    }
}

impl Refusal {
    pub fn with_code(reason: String, name: &'static str, code: &'static str, detail: Option<String>) -> Self {
        Self { reason, info: Some(LoggedError { name, code, reason: detail }) }
    }

    pub fn held(reason: String) -> Self {
        Self::with_code(reason, "HeldCall", HELD_CODE, None)
    }
}

pub fn decide(GateDecideParams { hooks, mut reasons }: GateDecideParams) -> Result<GateDecideResult> {
    let mut hooks = verdict::verdict(hooks)?;
    let verdict = &mut hooks.verdict;
    reasons.failed_checks.append(&mut verdict.findings.failed_checks);
    if let Some(HookObjection::Ask { translation, .. }) = &verdict.objection {
        reasons.add(translation.clone());
    }
    let ruling = match (verdict.objection.take(), verdict.rewrite.take()) {
        (Some(HookObjection::Deny { reason }), _) => {
            Ruling::Refuse(Refusal::with_code(reason.english().to_owned(), "HookRefusal", "HOOK_REFUSED", None))
        }
        (_, Some(rewrite)) => {
            reasons.rewrite_notice = Some(rewrite.translation.into());
            Ruling::Rewrite { arguments: rewrite.arguments, hook_id: rewrite.hook_id, reasons }
        }
        _ => ask_or_go(&reasons),
    };
    Ok(GateDecideResult { hooks, ruling })
}

pub fn ask_or_go(reasons: &Reasons) -> Ruling {
    let mut failed: Vec<&FailedCheck> = Vec::new();
    for check in reasons.failed_checks.iter().filter(|check| !reasons.skipped_checks.contains(&check.key)) {
        failed.extend(failed.iter().all(|known| known.key != check.key).then_some(check));
    }
    if reasons.asks.is_empty() && failed.is_empty() {
        return Ruling::Go;
    }
    let worded = |reason: &Reason| Message::with_translation(&reason.text, &reason.translation);
    let mut parts: Vec<Message> = reasons.asks.iter().map(worded).collect();
    parts.extend(
        failed.iter().take(words::MAX_LISTED).map(|check| Message::with_translation(&check.cause, &check.translation)),
    );
    parts.extend(reasons.rewrite_notice.iter().map(worded));
    if !failed.is_empty() {
        parts.push(message!(
            "If you allow the call, this chat goes on without that check while it fails in this way.",
            "如果允许这次调用，只要该检查仍以这种方式失败，本对话就会在没有它的情况下继续。"
        ));
    }
    Ruling::Ask(CallQuestion {
        reason: words::paragraphs(&parts).into(),
        is_for_user_alone: reasons.is_for_user_alone || !failed.is_empty(),
        failed_checks: failed.into_iter().map(|check| check.key.clone()).collect(),
        if_rejected: reasons.if_rejected.clone(),
    })
}
