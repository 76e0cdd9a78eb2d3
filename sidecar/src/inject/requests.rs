//! The injector's requests, listed once for the server and for replay.

use super::{
    InjectCompleteParams, InjectHoldParams, Injector, candidates,
    config::InjectConfig,
    frame,
    situation::{BlockFile, Situation},
};
use crate::{failure::Result, files::disk::Disk};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub const PREFIX: &str = "inject/";
pub const STEP: &str = "inject/step";

pub trait Registry {
    fn add<P: DeserializeOwned + JsonSchema + 'static, R: Serialize + JsonSchema + 'static>(
        &mut self,
        name: &'static str,
        summary: &'static str,
        answer: fn(&Injector, &dyn Disk, P) -> Result<R>,
    );
}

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

pub fn register(registry: &mut impl Registry) {
    registry.add("inject/system", "The system block for a session's first request.", |injector, disk, situation| {
        injector.decide(disk, &situation, |decision| InjectSystemResult { block: decision.system_block() })
    });
    registry.add(STEP, "The messages to add to a step.", |injector, disk, situation| {
        injector.decide(disk, &situation, |decision| decision.step())
    });
    registry.add("inject/explain", "Every file's status and reason, and the texts.", |injector, disk, situation| {
        injector.decide(disk, &situation, |decision| decision.explain())
    });
    registry.add(
        "inject/hold",
        "Whether a write must wait for its rules.",
        |injector, disk, params: InjectHoldParams| injector.hold(disk, params),
    );
    registry.add("inject/describe", "The text of /injected.", |injector, disk, params: InjectDescribeParams| {
        injector
            .decide(disk, &params.situation, |decision| InjectDescribeResult { text: decision.describe(&params.query) })
    });
    registry.add(
        "inject/complete",
        "The paths that a typed one could become.",
        |injector, disk, params: InjectCompleteParams| Ok(injector.complete(disk, &params)),
    );
    registry.add("inject/readBlock", "The files of a system block.", |_, _, params: InjectReadBlockParams| {
        Ok(InjectReadBlockResult { files: frame::read_block(&params.block) })
    });
    registry.add(
        "inject/candidates",
        "The names that agents mode adds to dsh's list.",
        |_, _, params: InjectCandidatesParams| {
            params.config.validate().map(|()| InjectCandidatesResult { names: candidates(&params.config) })
        },
    );
}
