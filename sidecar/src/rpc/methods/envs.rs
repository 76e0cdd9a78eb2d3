use crate::{
    envs::{
        EnvScope, command, context, discover, pins, selection,
        shell::{self, ShellDialect},
        tool,
    },
    rpc::{Empty, Table},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Declares params that are an [`EnvScope`] with more fields.
macro_rules! params {
    ($($name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* })*) => {$(
        #[derive(Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase")]
        struct $name {
            #[serde(flatten)]
            scope: EnvScope,
            $($(#[$note])* $field: $kind),*
        }
    )*};
}

params! {
    EnvListParams {
        /// Ask conda and WSL again.
        #[serde(default)]
        refresh: bool
    }
    EnvSetParams {
        slot: String,
        /// An address, a name or a path. Empty text empties the slot.
        address: String
    }
    EnvDefaultParams {
        /// False removes the default.
        save: bool
    }
    EnvPinParams { path: String }
    EnvCommandParams {
        /// What follows `/env`.
        input: String
    }
    EnvToolParams { arguments: Value }
    EnvShellParams {
        dialect: ShellDialect,
        /// The command, when its shell outlives it.
        persistent_command: Option<String>
    }
}

#[derive(Serialize, JsonSchema)]
struct EnvCommandResult {
    text: String,
}

pub fn register(table: &mut Table) {
    table.add_cancellable("envs/list", "The environments that a session can choose.", |p: EnvListParams, cancel| {
        Ok(discover::list(&p.scope, p.refresh, cancel))
    });
    table.add("envs/get", "A session's selection, and where it comes from.", |scope: EnvScope| {
        Ok(selection::status(&scope.session))
    });
    table.add_cancellable("envs/set", "Fills or empties one slot.", |p: EnvSetParams, cancel| {
        selection::set(&p.scope, &[(p.slot.parse()?, &p.address)], cancel)
    });
    table.add("envs/clear", "Forgets a session's own choice.", |scope: EnvScope| selection::clear(&scope.session));
    table.add("envs/default", "Saves or removes the workspace's default.", |p: EnvDefaultParams| {
        selection::set_default(&p.scope.session, p.save)
    });
    table.add_cancellable("envs/pin", "Adds a path to the list.", |p: EnvPinParams, cancel| {
        pins::pin(&p.scope, &p.path).map(|_| discover::list(&p.scope, false, cancel))
    });
    table.add_cancellable("envs/unpin", "Removes a pin, by its path or address.", |p: EnvPinParams, cancel| {
        pins::unpin(&p.scope, &p.path, cancel).map(|_| discover::list(&p.scope, false, cancel))
    });
    table.add_cancellable("envs/command", "Runs /env.", |p: EnvCommandParams, cancel| {
        command::run(&p.scope, &p.input, cancel).map(|text| EnvCommandResult { text })
    });
    table.add("envs/declaration", "The declaration of the session_env tool.", |Empty {}| Ok(tool::declaration()));
    table.add_cancellable("envs/tool", "Runs a call of session_env.", |p: EnvToolParams, cancel| {
        tool::run(&p.scope, p.arguments, cancel)
    });
    table.add("envs/context", "The runtime-context block of a step.", |scope: EnvScope| Ok(context::render(&scope)));
    table.add("envs/shell", "What makes one shell call use the selection.", |p: EnvShellParams| {
        shell::prepare(&p.scope, p.dialect, p.persistent_command.as_deref())
    });
}
