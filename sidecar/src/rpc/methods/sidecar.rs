use crate::rpc::{Empty, Table};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
struct HelloResult {
    version: &'static str,
    pid: u32,
    /// Something that the user asked for and that this process cannot do.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

pub fn register(table: &mut Table, warning: Option<String>) {
    table.add("sidecar/hello", "The sidecar's version. The shim calls it first.", move |Empty {}| {
        Ok(HelloResult { version: crate::VERSION, pid: std::process::id(), warning: warning.clone() })
    });
    table.add("sidecar/ping", "Answers at once.", |Empty {}| Ok(Empty {}));
}
