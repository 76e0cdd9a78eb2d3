use crate::{
    envs::shell::{self, EnvShellParams},
    failure::Result,
    hooks::{
        changed_files, edit,
        execute::{self, HookOutcome},
        job::HookProcess,
        list, plan, sandbox, test_run,
        transcript::{self, HookLog},
        verdict,
    },
    process::Cancel,
    rpc::Table,
};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
struct HookExecuteParams {
    process: HookProcess,
    /// The session's, whose `DSH_ENV_*` variables the hook gets.
    environment: Option<EnvShellParams>,
}

fn execute(HookExecuteParams { mut process, environment }: HookExecuteParams, cancel: &Cancel) -> Result<HookOutcome> {
    // Only the variables: the agent can write into its environment, so that must not be on PATH outside the sandbox.
    // The environments row tells of its own failures at the next shell call.
    let environment = environment.and_then(|params| shell::prepare(params).ok()).unwrap_or_default();
    process.env.extend(environment.variables.into_iter().map(|(name, value)| (name.to_owned(), value)));
    Ok(execute::run(&process, cancel))
}

pub fn register(table: &mut Table) {
    table.add("hooks/list", "Every hook, with its origin and its problems.", list::list);
    table.add("hooks/report", "The text of /hooks.", list::report);
    table.add("hooks/events", "The events that have hooks.", plan::events);
    table.add("hooks/plan", "The jobs that an event's hooks need. Nothing runs.", plan::plan);
    table.add_cancellable("hooks/execute", "Runs one job outside the sandbox. Never send it twice.", execute);
    table.add("hooks/verdict", "What dsh is to do, from the outcomes of an event's jobs.", verdict::verdict);
    table.add("hooks/transcript", "Adds the events that a plan had no room for to the transcript.", |log: HookLog| {
        transcript::append(&log)
    });
    table.add("hooks/conversation", "A transcript's end, for a model that judges a turn.", transcript::conversation);
    table.add("hooks/question", "What to ask about a hook that the sandbox has stopped.", sandbox::question);
    table.add("hooks/changes", "Tells the model how hooks changed files that it knows.", changed_files::describe);
    table.add("hooks/preview", "A draft's warnings, and sample input for it.", test_run::preview);
    table.add_cancellable("hooks/test", "Runs a draft once, on sample or given input.", test_run::test);
    table.add("hooks/save", "Adds or replaces a hook.", edit::save);
    table.add("hooks/delete", "Deletes a hook.", edit::delete);
    table.add("hooks/switch", "Switches one hook, or all, on or off.", edit::switch);
}
