use crate::{
    envs::{command, context, requests, shell, tool},
    rpc::{Empty, Table},
};

pub fn register(table: &mut Table) {
    table.add_cancellable("envs/list", "The environments that a session can choose.", requests::list);
    table.add("envs/get", "A session's selection, and where it comes from.", requests::get);
    table.add_cancellable("envs/set", "Fills or empties one slot.", requests::set);
    table.add("envs/clear", "Forgets a session's own choice.", requests::clear);
    table.add("envs/handOn", "Gives a new session the selection of this one.", requests::hand_on);
    table.add("envs/default", "Saves or removes the workspace's default.", requests::set_default);
    table.add_cancellable("envs/pin", "Adds a path to the list.", requests::pin);
    table.add_cancellable("envs/unpin", "Removes a pin, by its path or address.", requests::unpin);
    table.add_cancellable("envs/command", "Runs /env.", command::run);
    table.add("envs/declaration", "The declaration of the session_env tool.", |Empty {}| Ok(tool::declaration()));
    table.add_cancellable("envs/tool", "Runs a call of session_env.", tool::run);
    table.add("envs/context", "The runtime-context block of a step.", context::render);
    table.add("envs/shell", "What makes one shell call use the selection.", shell::prepare);
}
