//! A call that is put to the gate outside any chat. Nothing runs, and nothing is written.

use super::{GateBeforeParams, GateBeforeResult, GuardContext, GuardNoticeKind, Ruling, known::KnownGuards};
use crate::{
    failure::Result,
    files::header,
    guard::{Guard, shown},
    hooks::occasion::HookToolCall,
    inject::Injector,
    message::Message,
    rules::{
        SessionFacts,
        config::{InjectConfig, MAX_CAP_BYTES},
        escape,
        sources::DiskView,
    },
    secrets,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

const MAX_QUOTED_RULES: usize = 3;
const MAX_RULE_CHARS: usize = 2_000;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CallTrial {
    pub verdict: TrialVerdict,
    /// The names of the rules that it breaks.
    pub rules: BTreeSet<String>,
    /// The refusal as the agent would read it, the question, or the warning.
    pub reason: Option<Message>,
    pub is_guarded: bool,
    /// The files whose guards cannot be evaluated in full, whether or not that matters for this call.
    pub broken_guards: BTreeSet<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum TrialVerdict {
    Allow,
    Warn,
    Ask,
    Refuse,
}

impl GateBeforeParams {
    /// For the first call of a new chat, without the rows that hold a call or run hooks.
    pub fn outside_chat(config: InjectConfig, session: SessionFacts, tool: &str, input: Value) -> Self {
        Self {
            call: HookToolCall { id: String::new(), name: tool.to_owned(), input },
            is_persistent: false,
            is_nested: false,
            guards: Some(GuardContext { config: Arc::new(config), session, ..GuardContext::default() }),
            // Without outcomes, the answer could be to run a `verify` first.
            outcomes: Some(Vec::new()),
            hold: None,
            hooks: None,
            reasons: Default::default(),
        }
    }
}

/// The paragraphs to put after the gate's words. A chat is sent the whole of a broken rule; outside one, the reader
/// would have only its first sentence, which may be about something else.
pub fn rule_texts(view: &DiskView, answer: &GateBeforeResult) -> String {
    let reports = || answer.chat.iter().map(|chat| &chat.report).chain([&answer.passage.report]);
    let text_of = |path: &PathBuf| {
        let mut named = reports().flat_map(|report| &report.notices).flat_map(|notice| &notice.rules);
        // A list of permissions has no sentence, and its file is no text for the model.
        let sentence = named.find(|rule| rule.path == *path).map(|rule| rule.sentence.english())?;
        let file = view.locator.locate(path).ok().filter(|_| !sentence.is_empty())?;
        let text = view.read_up_to(&file, MAX_CAP_BYTES).ok()?;
        let body = secrets::redact(header::parse_leniently(&text.content).0.body.trim());
        if body.split_whitespace().eq(sentence.split_whitespace()) {
            return None;
        }
        let (rule, start) = (shown(view.root()?, path), String::from_iter(body.chars().take(MAX_RULE_CHARS)));
        let rest = if start.len() < body.len() { "… (read the rest in that file)" } else { "" };
        Some(format!("\n\nThe rule {rule} says:\n{}{rest}", escape(&start).trim_end()))
    };
    let rules = BTreeSet::from_iter(reports().flat_map(|report| &report.rules));
    rules.into_iter().filter_map(text_of).take(MAX_QUOTED_RULES).collect()
}

pub fn try_call(view: &DiskView, session: SessionFacts, tool: &str, input: Value) -> Result<CallTrial> {
    let params = GateBeforeParams::outside_chat(view.config.clone(), session, tool, input);
    let answer = super::before(&Injector::new(view.places.clone()), view.locator.disk, params)?;
    let (texts, GateBeforeResult { chat, passage, ruling, .. }) = (rule_texts(view, &answer), answer);

    let known = KnownGuards::read(chat.as_ref().and_then(|chat| chat.guards.as_deref()).unwrap_or_default())?;
    let is_broken = |guard: &&Guard| guard.is_only_broken() || !guard.header.broken.is_empty();
    let broken = known.in_force().iter().filter(is_broken).map(|guard| shown(&known.list.root, guard.rule()));
    let notices = Vec::from_iter(chat.into_iter().flat_map(|chat| chat.report.notices).chain(passage.report.notices));
    let warning = notices.iter().find(|notice| notice.kind == GuardNoticeKind::Warned);
    let (verdict, reason) = match (ruling, warning) {
        (Some(Ruling::Refuse(refusal)), _) => (TrialVerdict::Refuse, Some(refusal.reason.into())),
        (Some(Ruling::Ask(question)), _) => {
            (TrialVerdict::Ask, Some(Message::with_translation(&question.reason.text, &question.reason.translation)))
        }
        (_, Some(warning)) => (TrialVerdict::Warn, Some(warning.text.clone())),
        _ => (TrialVerdict::Allow, None),
    };
    Ok(CallTrial {
        verdict,
        rules: notices.iter().flat_map(|notice| &notice.rules).map(|rule| rule.name.clone()).collect(),
        reason: reason.map(|reason| Message::compose(|| format!("{reason}{texts}"))),
        is_guarded: !known.in_force().is_empty(),
        broken_guards: broken.collect(),
    })
}
