//! What dsh is to do, from the outcomes of all the hooks of one event.

use super::{
    clip,
    event::HookEvent,
    findings::{HookFindings, HookNoticeKind},
    frame,
    job::{HookAnswerForm, HookSummary},
    occasion::{HookOccasion, HookSession, HookToolCall},
    paragraphs,
    record::{HookFinished, HookRun},
    reply::Reply,
};
use crate::{MAX_CONTINUATIONS, call::claude, failure::Result, message, message::Message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

const MAX_SHOWN_INPUT_BYTES: usize = 4 << 10;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookVerdictParams {
    pub occasion: HookOccasion,
    pub session: HookSession,
    /// From the plan.
    #[serde(default)]
    pub findings: HookFindings,
    pub finished: Vec<HookFinished>,
    /// Set for hooks that ran in the background: how often such hooks have woken the model since the last prompt.
    pub earlier_wakes: Option<u32>,
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct HookRunResult {
    pub verdict: HookVerdict,
    pub runs: Vec<HookRun>,
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookVerdict {
    /// For a tool call or a prompt; null lets it go on to dsh's own checks.
    pub objection: Option<HookObjection>,
    /// A message for the model. After Stop and SubagentStop, it makes the turn go on.
    pub context: Option<String>,
    /// The turn is to end now, for this reason.
    pub halt: Option<String>,
    /// A permission request is granted without asking the user.
    pub approves: bool,
    /// `context` starts a turn if none is running.
    pub wakes_model: bool,
    pub rewrite: Option<HookRewrite>,
    /// What the model reads in place of the call's result.
    pub updated_output: Option<String>,
    /// By hook id: bash code to run before each of the agent's shell commands.
    pub preludes: BTreeMap<String, String>,
    #[serde(flatten)]
    pub findings: HookFindings,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum HookObjection {
    Deny {
        /// For the model; of a prompt, for the user.
        reason: Message,
    },
    Ask {
        reason: String,
        /// Of `reason`, for the user.
        #[serde(default, skip_serializing_if = "Message::is_needless_translation")]
        translation: Message,
    },
}

impl HookObjection {
    pub fn ask(reason: Message) -> Self {
        Self::Ask { reason: reason.english().to_owned(), translation: reason }
    }
}

/// New arguments for the call, which every guard must check again.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookRewrite {
    pub hook_id: String,
    pub arguments: Value,
    /// To add to any question about the call, because dsh shows the user only the arguments that the model wrote.
    pub notice: String,
    /// Of `notice`, for the user.
    #[serde(default, skip_serializing_if = "Message::is_needless_translation")]
    pub translation: Message,
}

pub fn verdict(params: HookVerdictParams) -> Result<HookRunResult> {
    let HookVerdictParams { occasion, session, findings, finished, earlier_wakes } = params;
    Ok(of(&occasion, &session, findings, &finished, earlier_wakes))
}

pub fn of(
    occasion: &HookOccasion,
    session: &HookSession,
    findings: HookFindings,
    finished: &[HookFinished],
    earlier_wakes: Option<u32>,
) -> HookRunResult {
    let replies = Replies(finished.iter().map(|one| (&one.hook, Reply::of(&one.hook, &one.outcome))).collect());
    let runs =
        finished.iter().zip(&replies.0).map(|(one, (_, reply))| HookRun::of(one, reply, occasion, session)).collect();
    let mut verdict = HookVerdict { findings, ..HookVerdict::default() };
    replies.report(&mut verdict);
    match earlier_wakes {
        Some(wakes) => verdict.after_background(&replies, wakes),
        None => verdict.decide(&replies, occasion, session),
    }
    HookRunResult { verdict, runs }
}

struct Replies<'a>(Vec<(&'a HookSummary, Reply)>);

impl Replies<'_> {
    fn report(&self, verdict: &mut HookVerdict) {
        for (hook, reply) in &self.0 {
            let (event, label) = (hook.event, &hook.label);
            let sentence = |problem: &Message| {
                message!("The {event} hook `{label}` {problem}", "{event} 钩子 `{label}` {problem}")
            };
            for problem in &reply.problems {
                verdict.findings.tell(HookNoticeKind::Problem, sentence(problem));
            }
            if let Some(failure) = reply.failure.as_ref().filter(|_| hook.is_guard) {
                let key = format!("{} {}", hook.id, failure.english());
                verdict.findings.check_failed(key, &sentence(reply.problems.first().unwrap_or(failure)));
            }
            if let Some(message) = &reply.message {
                verdict.findings.tell(HookNoticeKind::Message, message.as_str().into());
            }
            if let Some(prelude) = &reply.prelude {
                verdict.preludes.insert(hook.id.clone(), prelude.clone());
            }
        }
    }

    /// One part of every reply that has it, as one text.
    fn gather<T: Into<Message>>(&self, part: impl Fn(&Reply) -> Option<T>) -> Option<Message> {
        let text_of = |(hook, reply): &(&HookSummary, Reply)| {
            let text: Message = part(reply)?.into();
            let no_reason = || message!("`{label}` gave no reason.", "`{label}` 没有给出原因。", label = hook.label);
            Some(if text.english().is_empty() { no_reason() } else { text })
        };
        let texts: Vec<Message> = self.0.iter().filter_map(text_of).collect();
        if texts.is_empty() { None } else { Some(paragraphs(&texts)) }
    }

    /// What the hooks tell the model on purpose. It is no [`Message`], so it is not redacted.
    fn context(&self, event: HookEvent) -> Option<String> {
        let texts: Vec<&str> = self.0.iter().filter_map(|(_, reply)| reply.context.as_deref()).collect();
        (!texts.is_empty()).then(|| frame("context", event, &texts.join("\n\n")))
    }
}

fn lines(first: Option<String>, second: Option<String>) -> Option<String> {
    first.into_iter().chain(second).reduce(|all, text| all + "\n" + &text)
}

impl HookVerdict {
    fn refusal(&mut self, text: Message) {
        self.findings.tell(HookNoticeKind::Refusal, text);
    }

    fn decide(&mut self, replies: &Replies, occasion: &HookOccasion, session: &HookSession) {
        let event = replies.0.first().map_or(occasion.event(), |(hook, _)| hook.event);
        let block = replies.gather(|reply| reply.block.clone());
        let halt = replies.gather(|reply| reply.halt.clone());
        let context = replies.context(event);
        let feedback = block.as_ref().map(|text| frame("feedback", event, text.english()));
        // `stopReason` is for the user alone.
        let denial = block.clone().or_else(|| halt.as_ref().map(|_| "it stopped the turn.".into()));
        let denial = denial.map(|reason| format!("Denied by a hook: {reason}"));

        match occasion {
            HookOccasion::SessionStart { .. }
            | HookOccasion::SubagentStart
            | HookOccasion::Notification { .. }
            | HookOccasion::PreCompact { .. }
            | HookOccasion::PostCompact { .. }
            | HookOccasion::SessionEnd => {
                self.context = context.filter(|_| matches!(event, HookEvent::SessionStart | HookEvent::SubagentStart));
                if let Some(reason) = halt.or(block) {
                    self.refusal(message!("A {event} hook objected: {reason}", "{event} 钩子提出了异议：{reason}"));
                }
                return;
            }
            HookOccasion::UserPromptSubmit { .. } => {
                match halt.or(block) {
                    None => self.context = context,
                    Some(reason) => self.refuse_prompt(reason),
                }
                return;
            }
            HookOccasion::PreToolUse { call, rewritten_by } => {
                self.context = context;
                if let Some(reason) = denial {
                    self.objection = Some(HookObjection::Deny { reason: reason.into() });
                    self.findings.failed_checks.clear();
                } else {
                    self.objection = replies.gather(|reply| reply.ask.clone()).map(HookObjection::ask);
                    self.rewrite_call(replies, call, session, rewritten_by.is_some());
                }
            }
            HookOccasion::PermissionRequest { .. } => {
                self.approves = denial.is_none() && replies.0.iter().any(|(_, reply)| reply.approves);
                // dsh's own result would say that the user rejected the call.
                self.context = denial.as_ref().map(|reason| frame("feedback", event, reason));
                self.objection = denial.map(|reason| HookObjection::Deny { reason: reason.into() });
            }
            HookOccasion::PostToolUse { .. } | HookOccasion::PostToolUseFailure { .. } => {
                self.context = lines(feedback, context);
                self.updated_output = replies.0.iter().rev().find_map(|(_, reply)| reply.updated_output.clone());
            }
            HookOccasion::Stop { continuations, .. } | HookOccasion::SubagentStop { continuations, .. } => {
                let context = replies.gather(|reply| reply.context.clone());
                match block.or(context.clone()).filter(|_| halt.is_none()) {
                    Some(reason) if *continuations >= MAX_CONTINUATIONS => self.refusal(message!(
                        "The turn ended after {MAX_CONTINUATIONS} continuations, though a {event} hook says: {reason}",
                        "本轮在继续 {MAX_CONTINUATIONS} 次后结束，但 {event} 钩子仍然表示：{reason}"
                    )),
                    Some(_) => self.context = lines(feedback, replies.context(event)),
                    None => {}
                }
            }
        }
        if let Some(reason) = halt {
            self.refusal(message!("A {event} hook stopped the turn: {reason}", "{event} 钩子停止了本轮：{reason}"));
            self.halt = Some(reason.english().to_owned());
        }
    }

    /// The event is over, so such a hook can refuse nothing.
    fn after_background(&mut self, replies: &Replies, earlier_wakes: u32) {
        let Some(event) = replies.0.first().map(|(hook, _)| hook.event) else { return };
        self.context = replies.context(event);
        let Some(reason) = replies.gather(|reply| reply.block.clone()) else { return };
        if !replies.0.iter().any(|(hook, _)| hook.wakes_model) {
            self.refusal(message!(
                "A {event} hook that ran in the background objected: {reason}",
                "在后台运行的 {event} 钩子提出了异议：{reason}"
            ));
        } else if earlier_wakes >= MAX_CONTINUATIONS {
            self.refusal(message!(
                "Hooks have woken the model {MAX_CONTINUATIONS} times, so it was not told: {reason}",
                "钩子已唤醒模型 {MAX_CONTINUATIONS} 次，因此没有告知它：{reason}"
            ));
        } else {
            self.context = lines(Some(frame("feedback", event, reason.english())), self.context.take());
            self.wakes_model = true;
        }
    }

    fn refuse_prompt(&mut self, reason: Message) {
        // The prompt is in dsh's log before any hook sees it, and no plugin can take it out again.
        let detail = message!(
            "The model does not get it. dsh still keeps it in this session's log, and uploads that log to DeepSeek \
             with the next request unless \"Upload Session Log\" is off in dsh's settings.",
            "模型不会收到它。dsh 仍会把它保留在此会话的日志中，并随下一次请求把日志上传给 DeepSeek，除非已在 dsh 的设置中关闭会话日志上传。"
        );
        let sentence = message!("A hook blocked your message: {reason}", "钩子拦截了你的消息：{reason}");
        self.objection = Some(HookObjection::Deny { reason: sentence.clone() });
        self.refusal(paragraphs(&[sentence, detail]));
    }

    /// The last hook's `updatedInput` counts. A call is rewritten once, so that what the guards check last is what runs.
    fn rewrite_call(&mut self, replies: &Replies, call: &HookToolCall, session: &HookSession, is_rewritten: bool) {
        let change = replies.0.iter().rev().find_map(|(hook, reply)| {
            let mut input = reply.updated_input.clone()?;
            // A hook of Gemini's names only the arguments that it changes.
            if hook.answer_form == HookAnswerForm::Gemini
                && let Value::Object(original) = claude::input_of(&call.name, &call.input, &session.cwd)
            {
                input = original.into_iter().chain(input).collect();
            }
            let arguments = claude::arguments_of(&call.name, &input, &call.input, &session.cwd);
            if arguments == call.input { None } else { Some((hook, arguments)) }
        });
        let Some((hook, arguments)) = change else { return };
        if is_rewritten {
            let cause = message!(
                "The hook `{label}` gave updatedInput for a call that another hook had changed, so it is not applied",
                "钩子 `{label}` 对已被另一个钩子修改的调用给出了 updatedInput，因此未被采用",
                label = hook.label
            );
            return self.findings.check_failed(format!("{} second rewrite", hook.id), &cause);
        }
        let notice = message!(
            "The hook `{label}` changed this call's input to {input}",
            "钩子 `{label}` 把这次调用的输入改成了 {input}",
            label = hook.label,
            input = clip(&arguments.to_string(), MAX_SHOWN_INPUT_BYTES)
        );
        if self.objection.is_none() && claude::asks_for_wider_access(&arguments) {
            self.objection = Some(HookObjection::ask(message!(
                "This call asks for wider access.",
                "这次调用请求了更大的访问权限。"
            )));
        }
        // The model is told only which arguments changed, because a hook may have put a secret into the values.
        let changed =
            arguments.as_object().into_iter().flatten().filter(|(key, value)| call.input[key.as_str()] != **value);
        let keys: Vec<_> = changed.map(|(key, _)| key.as_str()).collect();
        let told =
            format!("A hook changed the arguments of your {} call before it ran: {}", call.name, keys.join(", "));
        self.context = lines(self.context.take(), Some(frame("context", HookEvent::PreToolUse, &told)));
        self.rewrite = Some(HookRewrite {
            hook_id: hook.id.clone(),
            arguments,
            notice: notice.english().to_owned(),
            translation: notice,
        });
    }
}
