use crate::{
    message,
    message::Message,
    rpc::{Empty, Table},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, JsonSchema)]
struct HelloResult {
    version: &'static str,
    pid: u32,
    /// Something that the user asked for and that this process cannot do.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct SidecarDescribeParams {
    /// How often the shim has had to start another process.
    restarts: u32,
}

#[derive(Serialize, JsonSchema)]
struct SidecarDescribeResult {
    text: Message,
}

fn describe(SidecarDescribeParams { restarts }: SidecarDescribeParams) -> SidecarDescribeResult {
    let (version, pid) = (crate::VERSION, std::process::id());
    let text = message!(
        "Sidecar: running, version {version}, pid {pid}, restarts {restarts}",
        "Sidecar：运行中，版本 {version}，进程号 {pid}，已重启 {restarts} 次"
    );
    SidecarDescribeResult { text }
}

pub fn register(table: &mut Table, warning: Option<String>) {
    table.add("sidecar/hello", "The sidecar's version. The shim calls it first.", move |Empty {}| {
        Ok(HelloResult { version: crate::VERSION, pid: std::process::id(), warning: warning.clone() })
    });
    table.add("sidecar/describe", "The last line of /injected.", |params| Ok(describe(params)));
    table.add("sidecar/ping", "Answers at once.", |Empty {}| Ok(Empty {}));
}
