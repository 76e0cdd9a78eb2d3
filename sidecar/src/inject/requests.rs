//! The methods that can be recorded, listed once for the server and for replay. They read files only through `Disk`.

use super::{
    InjectCompleteParams, InjectCompleteResult, Injector,
    explain::{ConversationReport, InjectReport, ModelView},
    instructions, session,
    situation::Situation,
    step::InjectStepResult,
};
use crate::{failure::Result, files::disk::Disk, message::Message, rules::config::InjectConfig};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub const ADVANCE: &str = "inject/advance";
pub const STEP: &str = "inject/step";

pub trait Registry {
    fn add<P: DeserializeOwned + JsonSchema + 'static, R: Serialize + JsonSchema + 'static>(
        &mut self,
        name: &'static str,
        summary: &'static str,
        answer: fn(&Injector, &dyn Disk, P) -> Result<R>,
    );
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
    /// With it, the text says what the model has. Without it, the text is a prediction.
    view: Option<ModelView>,
}

#[derive(Deserialize, JsonSchema)]
struct InjectConversationParams {
    situation: Situation,
    view: ModelView,
}

#[derive(Serialize, JsonSchema)]
struct InjectDescribeResult {
    text: Message,
}

pub fn register(registry: &mut impl Registry) {
    registry.add(
        ADVANCE,
        "Takes a session's state and new events; gives the new state and what to do.",
        session::advance,
    );
    registry.add(STEP, "The messages to add to a step.", step);
    registry.add("inject/explain", "Every file's status and reason, and the texts.", explain);
    registry.add("inject/conversation", "What the model has, and what the next message will bring.", conversation);
    registry.add("inject/describe", "The text of /injected.", describe);
    registry.add("inject/complete", "The paths that a typed one could become.", complete);
    registry.add("inject/candidates", "The names that agents mode adds to dsh's list.", candidates);
}

fn step(injector: &Injector, disk: &dyn Disk, situation: Situation) -> Result<InjectStepResult> {
    injector.decide(disk, &situation, |decision| decision.step())
}

fn explain(injector: &Injector, disk: &dyn Disk, situation: Situation) -> Result<InjectReport> {
    injector.decide(disk, &situation, |decision| decision.explain())
}

fn conversation(injector: &Injector, disk: &dyn Disk, params: InjectConversationParams) -> Result<ConversationReport> {
    injector.decide(disk, &params.situation, |decision| decision.explain_conversation(&params.view))
}

fn describe(injector: &Injector, disk: &dyn Disk, params: InjectDescribeParams) -> Result<InjectDescribeResult> {
    injector.decide(disk, &params.situation, |decision| InjectDescribeResult {
        text: decision.describe(&params.query, params.view.as_ref()),
    })
}

fn complete(injector: &Injector, disk: &dyn Disk, params: InjectCompleteParams) -> Result<InjectCompleteResult> {
    Ok(injector.complete(disk, &params))
}

fn candidates(_: &Injector, _: &dyn Disk, params: InjectCandidatesParams) -> Result<InjectCandidatesResult> {
    params.config.validate()?;
    Ok(InjectCandidatesResult { names: instructions::candidates(&params.config) })
}
