//! `inject/advance`: the state machine as one request. The caller keeps the state, so the sidecar can be replaced.

use super::{
    Notes, Progress, SessionEvent, SessionState, Surroundings,
    ticket::{self, Ticketed},
    watch::Watch,
};
use crate::{
    call::Call,
    dsh::instructions::InstructionChange,
    failure::Result,
    files::disk::Disk,
    inject::{Injector, nested_instructions::InstructionsMessage, situation::InjectHistory, step::InjectMessage},
    message::Message,
    rules::{SessionFacts, config::InjectConfig},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InjectAdvanceParams {
    /// From an earlier answer, in place of `config` and `history`. Refused as `stale` if it is no longer known.
    ticket: Option<String>,
    config: Option<Arc<InjectConfig>>,
    /// From the last answer that had one. Missing for a new session, and when `events` start at the log's start.
    history: Option<Arc<InjectHistory>>,
    /// From the last answer.
    #[serde(default)]
    progress: Progress,
    pub session: SessionFacts,
    /// What happened since that answer, oldest first.
    #[serde(default)]
    pub events: Vec<SessionEvent>,
    #[serde(default)]
    pub ask: Ask,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
#[schemars(rename = "InjectAsk")]
pub enum Ask {
    /// The system block.
    System {},
    /// The messages to add to a step. Keep the answer's state only if the step then starts.
    Step {
        turn: u64,
        /// The user's messages that enter with this step.
        #[serde(default)]
        prompts: Vec<String>,
        /// The instruction files that dsh adds to this step.
        #[serde(default)]
        instructions: Vec<InstructionChange>,
        /// The digests of the texts that the caller has, which the answer need not repeat.
        #[serde(default)]
        known_texts: Vec<String>,
        /// The number of the log's next event.
        position: Option<u64>,
    },
    /// Only `watch`, for a caller that has lost it.
    Watch {},
}

impl Default for Ask {
    fn default() -> Self {
        Self::Watch {}
    }
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InjectAdvanceResult {
    #[serde(skip_serializing_if = "Option::is_none")]
    progress: Option<Progress>,
    /// Only when it changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    history: Option<Arc<InjectHistory>>,
    /// Stands for this config and history in later requests. A sidecar that records gives none.
    #[serde(skip_serializing_if = "Option::is_none")]
    ticket: Option<String>,
    /// Only when it changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    watch: Option<Watch>,
    /// Empty when no file belongs in the system prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    block: Option<String>,
    /// To go before the step's own messages, in this order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    messages: Vec<InjectMessage>,
    /// Nested instruction files, to go before `messages`.
    #[serde(skip_serializing_if = "Option::is_none")]
    instructions: Option<InstructionsMessage>,
    /// To store with one message of the step.
    #[serde(default, skip_serializing_if = "Notes::is_empty")]
    notes: Notes,
    /// For the user.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notices: Vec<Message>,
}

impl InjectAdvanceParams {
    /// The config and the history as the request has them, and the state after its events.
    fn fold(&mut self) -> Result<(Ticketed, SessionState)> {
        let known = match &self.ticket {
            Some(ticket) => ticket::redeem(ticket)?,
            None => Ticketed {
                config: self.config.take().unwrap_or_default(),
                history: self.history.take().unwrap_or_default(),
            },
        };
        let mut state = SessionState { history: known.history.clone(), progress: std::mem::take(&mut self.progress) };
        self.events.drain(..).for_each(|event| state.apply(event));
        Ok((known, state))
    }
}

/// What to tell the model if this call must wait for a rule. No state changes, so several calls can be asked about.
pub fn hold(
    injector: &Injector,
    disk: &dyn Disk,
    mut params: InjectAdvanceParams,
    call: &Call,
) -> Result<Option<String>> {
    let (Ticketed { config, .. }, state) = params.fold()?;
    state.hold(Surroundings { injector, disk, config: &config, facts: &params.session }, call)
}

pub fn advance(injector: &Injector, disk: &dyn Disk, mut params: InjectAdvanceParams) -> Result<InjectAdvanceResult> {
    let (Ticketed { config, history }, mut state) = params.fold()?;
    let around = Surroundings { injector, disk, config: &config, facts: &params.session };
    let mut answer = InjectAdvanceResult::default();
    match params.ask {
        Ask::Watch {} => return Ok(InjectAdvanceResult { watch: Some(state.watch(around)?), ..answer }),
        Ask::System {} => answer.block = Some(state.system_block(around, |_| ())?.0),
        Ask::Step { turn, prompts, instructions, known_texts, position } => {
            state.apply(SessionEvent::Instructions { position: position.unwrap_or(0), changes: instructions });
            state.apply(SessionEvent::Turn { turn });
            prompts.into_iter().for_each(|text| state.apply(SessionEvent::Prompt { text }));
            let mut has_guards = false;
            let step = state.step(around, known_texts.clone(), |decision, _| has_guards = decision.has_guards())?;
            let had_guards = std::mem::replace(&mut state.progress.has_guards, has_guards);
            if state.progress.watching.replace(step.watching) != Some(step.watching) || had_guards != has_guards {
                answer.watch = Some(Watch::new(step.watching, has_guards));
            }
            answer.notes = step.notes();
            answer.messages = step.messages;
            // A recording needs whole answers as well as whole requests.
            if injector.issues_tickets {
                answer.messages.iter_mut().for_each(|message| message.shorten_if_known(&known_texts));
            }
            answer.instructions = step.instructions;
            answer.notices = step.notices;
        }
    }

    let has_changed = !Arc::ptr_eq(&history, &state.history);
    answer.ticket = params.ticket;
    if injector.issues_tickets && (has_changed || answer.ticket.is_none()) {
        let value = Ticketed { config, history: state.history.clone() };
        answer.ticket = Some(ticket::issue(value, answer.ticket.as_deref()));
    }
    answer.history = Some(state.history).filter(|_| has_changed);
    answer.progress = Some(state.progress);
    Ok(answer)
}
