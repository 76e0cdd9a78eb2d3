use crate::rpc::{Empty, Table};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
struct HelloResult {
    version: &'static str,
    pid: u32,
}

pub fn register(table: &mut Table) {
    table.add("sidecar/hello", "The sidecar's version. The shim calls it first.", |Empty {}| {
        Ok(HelloResult { version: crate::VERSION, pid: std::process::id() })
    });
    table.add("sidecar/ping", "Answers at once.", |Empty {}| Ok(Empty {}));
}
