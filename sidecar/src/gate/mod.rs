//! The one gate that every tool call passes. docs/architecture.md follows a call through it.
//!
//! ```text
//! limit     refuse what an agent, skill or command takes away
//! before    refuse | hold | verify first | run these hooks
//! decide    refuse | rewrite once | ask once, with every reason | go
//! release   give back the user's leave, if the call does not run
//! start     note how the files are
//! after     find changes, ask what to keep, run these hooks
//! stop      send the agent back | let the turn end
//! ```
//!
//! Each request carries the chat's guards and state, and its answer the new ones.

mod account;
mod admit;
mod around;
mod before;
mod branches;
mod bulk;
mod chat;
mod command;
mod companions;
mod decide;
mod discards;
mod generators;
mod judge;
mod known;
mod limit;
mod load;
mod losses;
mod opaque;
mod pathspecs;
mod predict;
mod reads;
mod reload;
mod report;
mod review;
mod scan;
mod search;
mod staging;
mod state;
mod stop;
mod ticket;
mod trial;
mod verify;
mod wildcards;
mod words;

pub use around::release;
pub use before::{GateBeforeParams, GateBeforeResult, before};
pub use bulk::BulkChange;
pub use chat::GuardContext;
pub use command::command;
pub use decide::{Ruling, decide};
pub use limit::limit;
pub use load::team_settings_file;
pub use predict::{Content, Prediction};
pub use report::{GuardNoticeKind, Wordings};
pub use search::filter;
pub use trial::{CallTrial, TrialVerdict, rule_texts, try_call};
pub use wildcards::files_named;
pub use words::verify_notice;

use crate::{call::tools, inject::requests::Registry};
use opaque::Opaque;
use serde_json::Value;

/// The `error.code` that dsh logs for a call that a guard refused. A stored format.
const REFUSED_CODE: &str = "GUARD_REFUSED";

/// The methods that a recording holds, and that a replay runs again.
pub fn register(registry: &mut impl Registry) {
    registry.add("gate/before", "Whether a tool call may run, or what must run first.", before::before);
    registry.add("gate/start", "Notes how the files are before a call changes them.", around::start);
    registry.add("gate/after", "What a call changed, and the hooks to run after it.", around::after);
    registry.add("gate/answer", "Applies the user's answer to a question about a change.", review::answer);
    registry.add("gate/stop", "Whether a turn may end, and what to verify first.", stop::stop);
}

/// A request or an answer for a recording: without what may hold secrets, and what follows from that.
pub fn without_private(mut object: Value) -> Value {
    let Some(fields) = object.as_object_mut() else { return object };
    fields.retain(|key, _| !["hooks", "result", "ruling", "reasons"].contains(&key.as_str()));
    if let Some(call) = fields.get_mut("call").and_then(Value::as_object_mut)
        && !call.get("name").and_then(Value::as_str).is_some_and(tools::has_known_arguments)
    {
        call.insert("input".to_owned(), Value::Null);
    }
    object
}

/// The rules that refused a call, from the `error` of its result in a session log. Empty for any other error.
pub fn refusing_rules(error: &Value) -> Vec<String> {
    let rules = error["reason"].as_str().filter(|_| error["code"] == REFUSED_CODE);
    rules.unwrap_or_default().lines().map(str::to_owned).collect()
}
