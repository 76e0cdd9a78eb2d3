use crate::{
    hooks::{
        config::Reader,
        edit::{self, HookDraft},
        event::{HookOccasion, HookSession},
        run::{self, HookedEvent},
    },
    rpc::{Empty, Table},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{path::PathBuf, sync::LazyLock};

static FILE: LazyLock<Reader> = LazyLock::new(Reader::default);

#[derive(Serialize, JsonSchema)]
struct HookEventsResult {
    events: Vec<HookedEvent>,
}

#[derive(Serialize, JsonSchema)]
struct HookReportResult {
    text: String,
}

#[derive(Deserialize, JsonSchema)]
struct HookRunParams {
    occasion: HookOccasion,
    session: HookSession,
}

#[derive(Deserialize, JsonSchema)]
struct HookTestParams {
    hook: HookDraft,
    /// An empty temporary folder when absent.
    cwd: Option<PathBuf>,
}

#[derive(Deserialize, JsonSchema)]
struct HookSaveParams {
    /// The hook to replace; absent for a new one.
    id: Option<String>,
    hook: HookDraft,
}

#[derive(Deserialize, JsonSchema)]
struct HookDeleteParams {
    id: String,
}

#[derive(Deserialize, JsonSchema)]
struct HookSwitchParams {
    /// Absent for all hooks.
    id: Option<String>,
    enabled: bool,
}

pub fn register(table: &mut Table) {
    table.add("hooks/list", "Every hook in hooks.json, with its problems.", |Empty {}| FILE.read());
    table.add("hooks/report", "The text of /hooks.", |Empty {}| Ok(HookReportResult { text: FILE.read()?.report() }));
    table.add("hooks/events", "The events that have hooks.", |Empty {}| {
        Ok(HookEventsResult { events: run::hooked_events(&*FILE.read()?) })
    });
    table.add_cancellable(
        "hooks/run",
        "Runs an event's hooks. Never send it twice.",
        |params: HookRunParams, cancel| Ok(run::run(&*FILE.read()?, &params.occasion, &params.session, cancel)),
    );
    table.add_cancellable("hooks/test", "Runs a draft once with sample data.", |params: HookTestParams, cancel| {
        run::test(&params.hook, params.cwd, cancel)
    });
    table.add("hooks/save", "Adds or replaces a hook.", |params: HookSaveParams| {
        edit::save(params.id.as_deref(), &params.hook).map(|()| Empty {})
    });
    table
        .add("hooks/delete", "Deletes a hook.", |params: HookDeleteParams| edit::delete(&params.id).map(|()| Empty {}));
    table.add("hooks/switch", "Switches one hook, or all, on or off.", |params: HookSwitchParams| {
        edit::switch(params.id.as_deref(), params.enabled).map(|()| Empty {})
    });
}
