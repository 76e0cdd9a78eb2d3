//! The guards of a running chat. Each request carries the chat's guards and state, and its answer the new ones.
//!
//! `step` loads the guards and tells the model what it has broken. `call` judges a tool call before it runs.
//! `changed` finds out who made the changes that a scan found. `stop` decides whether the turn may end.

mod call;
mod changed;
mod page;
mod pinned;
mod predict;
mod search;
mod state;
mod step;
mod stop;
mod ticket;
mod words;

pub use page::{list, try_sample};
pub use pinned::PinnedGuards;
pub use search::search;
pub use state::{Opaque, State};
pub use ticket::Ticket;

use crate::{
    files::{locate::Locator, paths::UserFolders},
    inject::requests::Registry,
    message::Message,
    rules::{SessionFacts, config::InjectConfig, sources::DiskView},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::PathBuf;

/// The methods that a recording holds, and that a replay runs again.
pub fn register(registry: &mut impl Registry) {
    registry.add(
        "guard/step",
        "Loads a chat's guards, and says what an agent has broken.",
        |injector, disk, params| step::step(injector.places(), disk, params),
    );
    registry.add("guard/call", "Whether a tool call may run.", |injector, disk, params| {
        call::call(injector.places(), disk, params)
    });
    registry
        .add("guard/changed", "Counts a scan's findings against the guards.", |_, _, params| changed::changed(params));
    registry.add("guard/stop", "Whether a turn may end, and what to verify first.", |injector, disk, params| {
        stop::stop(injector.places(), disk, params)
    });
}

/// The rules that refused a call, from the `error` of its result in a session log. Empty for any other error.
pub fn refusing_rules(error: &Value) -> Vec<String> {
    let rules = error["reason"].as_str().filter(|_| error["code"] == "GUARD_REFUSED");
    rules.unwrap_or_default().lines().map(str::to_owned).collect()
}

/// The agent that a request is about. `guards` and `state` are missing until an answer has given them.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GuardContext {
    pub config: InjectConfig,
    pub session: SessionFacts,
    pub guards: String,
    pub state: Opaque<State>,
}

impl GuardContext {
    fn agent(&self) -> &str {
        self.session.id.as_deref().unwrap_or_default()
    }

    fn view<'a>(&'a self, locator: &'a Locator<'a>, user: &'a UserFolders) -> DiskView<'a> {
        DiskView::new(locator, user, &self.config, self.session.cwd.as_deref())
    }
}

/// What there is to tell.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct GuardReport {
    /// For the model.
    pub message: Option<String>,
    /// The rules whose text the model is to have.
    pub rules: Vec<PathBuf>,
    /// For the user.
    pub notices: Vec<Message>,
}
