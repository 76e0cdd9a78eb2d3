use crate::{
    commit::{CommitAnswer, session, tools::CommitSession, view},
    rpc::Table,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize, JsonSchema)]
struct CommitToolParams {
    #[serde(flatten)]
    target: CommitSession,
    name: String,
    /// As the model sent them.
    arguments: Value,
}

#[derive(Deserialize, JsonSchema)]
struct CommitAnswerParams {
    #[serde(flatten)]
    target: CommitSession,
    revision: usize,
    digest: String,
    answer: CommitAnswer,
}

pub fn register(table: &mut Table) {
    table.add_cancellable("commit/prepare", "Checks that a commit session can start, and words it.", session::prepare);
    table.add("commit/describe", "A commit session's tools and instructions.", |target| Ok(session::describe(&target)));
    table.add_cancellable("commit/tool", "Runs one of the five tools.", |params: CommitToolParams, cancel| {
        params.target.call(&params.name, params.arguments, cancel)
    });
    table.add("commit/answer", "Records the user's answer to a review.", |params: CommitAnswerParams| {
        params.target.answer(params.revision, &params.digest, params.answer)
    });
    table.add_cancellable("commit/status", "A work tree's pending changes, without their content.", view::status);
    table.add_cancellable("commit/plan", "A revision of a session's plan, and its outcome.", view::plan);
    table.add_cancellable("commit/diff", "The patches of one planned commit.", view::diff);
}
