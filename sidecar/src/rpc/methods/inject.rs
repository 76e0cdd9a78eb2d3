use crate::{
    files::disk::LiveDisk,
    inject::{
        self, Decision, InjectCompleteParams, InjectHoldParams, Injector, Places,
        config::InjectConfig,
        frame,
        situation::{BlockFile, Situation},
    },
    rpc::Table,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Serialize, JsonSchema)]
struct InjectSystemResult {
    /// Null when no file is active.
    block: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct InjectReadBlockParams {
    block: String,
}

#[derive(Serialize, JsonSchema)]
struct InjectReadBlockResult {
    files: Vec<BlockFile>,
}

#[derive(Deserialize, JsonSchema)]
struct InjectCandidatesParams {
    config: InjectConfig,
}

#[derive(Serialize, JsonSchema)]
struct InjectCandidatesResult {
    names: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct InjectDescribeParams {
    situation: Situation,
    /// Blank, a rule's name, or a path.
    #[serde(default)]
    query: String,
}

#[derive(Serialize, JsonSchema)]
struct InjectDescribeResult {
    text: String,
}

pub fn register(table: &mut Table) {
    let shared = Arc::new((Injector::new(Places::of_this_user()), LiveDisk::default()));
    fn deciding<R>(
        shared: &Arc<(Injector, LiveDisk)>,
        read: fn(&Decision) -> R,
    ) -> impl Fn(Situation) -> crate::failure::Result<R> + use<R> {
        let shared = shared.clone();
        move |situation| shared.0.decide(&shared.1, &situation, read)
    }

    let system = deciding(&shared, |decision| InjectSystemResult { block: decision.system_block() });
    table.add("inject/system", "The system block for a session's first request.", system);
    table.add("inject/step", "The messages to add to a step.", deciding(&shared, |decision| decision.step()));
    table.add(
        "inject/explain",
        "Every file's status and reason, and the texts.",
        deciding(&shared, |decision| decision.explain()),
    );

    let own = shared.clone();
    table.add("inject/hold", "Whether a write must wait for its rules.", move |params: InjectHoldParams| {
        own.0.hold(&own.1, params)
    });
    let own = shared.clone();
    table.add("inject/describe", "The text of /injected.", move |params: InjectDescribeParams| {
        own.0.decide(&own.1, &params.situation, |decision| InjectDescribeResult {
            text: decision.describe(&params.query),
        })
    });
    table.add("inject/complete", "The paths that a typed one could become.", move |params: InjectCompleteParams| {
        Ok(shared.0.complete(&shared.1, &params))
    });
    table.add("inject/readBlock", "The files of a system block.", |params: InjectReadBlockParams| {
        Ok(InjectReadBlockResult { files: frame::read_block(&params.block) })
    });
    table.add(
        "inject/candidates",
        "The names that agents mode adds to dsh's list.",
        |params: InjectCandidatesParams| {
            params.config.validate().map(|()| InjectCandidatesResult { names: inject::candidates(&params.config) })
        },
    );
}
