//! The servers' states in words: the answer to `/mcp`, and the notices about servers that a session goes without.

use crate::{failure::Result, message, message::Message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct McpReportParams {
    /// Why mcp.json could not be applied.
    file_problem: Option<String>,
    #[serde(default)]
    warnings: Vec<String>,
    /// Why the servers of the session's workspace could not be looked up.
    workspace_problem: Option<String>,
    servers: Vec<McpServerState>,
    /// The servers that dsh starts itself, from its profile.
    #[serde(default)]
    profile_servers: Vec<McpServerState>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct McpServerState {
    name: String,
    /// The file that it comes from, unless that is mcp.json.
    path: Option<String>,
    enabled: bool,
    /// Why it is not started.
    problem: Option<String>,
    status: Option<McpStatus>,
    /// The tools that the model is offered.
    tool_count: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct McpStatus {
    state: McpState,
    error: Option<String>,
    /// Of a server that is connected again: how it was last lost.
    last_error: Option<String>,
    /// What a local server printed last. Either error ends with it.
    output: Option<String>,
    /// Another attempt will follow by itself.
    retrying: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum McpState {
    Connecting,
    Connected,
    Failed,
}

#[derive(Serialize, JsonSchema)]
pub struct McpReportResult {
    text: Message,
    notices: Vec<Message>,
}

pub fn report(params: McpReportParams) -> Result<McpReportResult> {
    let McpReportParams { file_problem, workspace_problem, warnings, servers, profile_servers } = params;
    let workspace_problem = workspace_problem.map(|why| {
        message!("This workspace's MCP servers were not looked up. {why}", "未能查询此工作区的 MCP 服务器。{why}")
    });
    let mut lines: Vec<_> =
        file_problem.as_deref().map(Message::from).into_iter().chain(workspace_problem.clone()).collect();
    for server in &servers {
        let place = server.path.as_ref().map(|path| format!(" ({path})")).unwrap_or_default();
        lines.push(server.line(&place));
    }
    lines.extend(profile_servers.iter().map(|server| server.line(" (profile)")));
    if lines.is_empty() {
        lines.push(message!(
            "There are no MCP servers in {file}.",
            "{file} 中没有 MCP 服务器。",
            file = super::document::own_file().display()
        ));
    }
    lines.extend(warnings.iter().map(Message::warning));

    let mut notices = Vec::from_iter(
        file_problem.map(|problem| message!("mcp.json was not applied. {problem}", "mcp.json 未被应用。{problem}")),
    );
    notices.extend(workspace_problem);
    notices.extend(
        warnings
            .iter()
            .map(|warning| message!("Some MCP servers are not loaded: {warning}", "部分 MCP 服务器未加载：{warning}")),
    );
    notices.extend(servers.iter().filter_map(McpServerState::notice));
    Ok(McpReportResult { text: Message::lines(&lines), notices })
}

fn with_details(state: Message, details: Option<Message>) -> Message {
    let Some(details) = details else { return state };
    Message::compose(|| format!("{state}\n{details}").replace('\n', "\n    "))
}

impl McpServerState {
    fn line(&self, place: &str) -> Message {
        message!("{name}{place}: {state}", "{name}{place}：{state}", name = self.name, state = self.describe())
    }

    fn describe(&self) -> Message {
        let off = || message!("off", "已关闭");
        let state = match &self.status {
            // A workspace's server can be off for several reasons.
            _ if !self.enabled && self.path.is_some() => off(),
            _ if !self.enabled => return off(),
            None => message!("not started", "未启动"),
            Some(McpStatus { state: McpState::Connected, last_error, .. }) => {
                let state = message!("connected, tools: {count}", "已连接，{count} 个工具", count = self.tool_count);
                let earlier = last_error.as_ref().map(|error| message!("Earlier: {error}", "此前：{error}"));
                return with_details(state, earlier);
            }
            Some(McpStatus { state: McpState::Connecting, output, .. }) => {
                return with_details(message!("connecting", "连接中"), output.as_deref().map(Message::from));
            }
            Some(McpStatus { state: McpState::Failed, .. }) => message!("failed", "失败"),
        };
        let Some(cause) = self.cause() else { return state };
        let mut lines = vec![message!("{state}: {cause}", "{state}：{cause}", cause = cause.replace('\n', "\n    "))];
        if self.status.as_ref().is_some_and(|status| status.retrying == Some(false)) {
            lines.push(message!(
                "    It is not retried any more. Use Reconnect on the MCP tab.",
                "    不会再自动重试。请在 MCP 标签页中重新连接。"
            ));
        }
        Message::lines(&lines)
    }

    fn cause(&self) -> Option<&str> {
        self.problem.as_deref().or(self.status.as_ref().and_then(|status| status.error.as_deref()))
    }

    fn notice(&self) -> Option<Message> {
        let cause = match &self.status {
            _ if !self.enabled => return None,
            Some(McpStatus { state: McpState::Connecting, .. }) => message!("it has not answered yet", "它尚未回答"),
            _ => self.cause()?.into(),
        };
        Some(message!(
            "The MCP server \"{name}\" is not available: {cause}",
            "MCP 服务器“{name}”不可用：{cause}",
            name = self.name
        ))
    }
}
