//! Why a server or one of its calls failed, and what the user can do about it.

use super::{redact, runner::McpEnding};
use crate::{failure::Result, library_errors, message, message::Message, secrets::SecretText};
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

const MAX_BODY_CHARS: usize = 300;
const MAX_ERROR_CHARS: usize = 2000;

static HTML: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("(?i-u)<(?:!doctype|html|head|body)[ >\n]").expect("a valid pattern"));
static TITLE: LazyLock<Regex> = LazyLock::new(|| Regex::new("<(?i-u:title)[^>]*>([^<]+)<").expect("a valid pattern"));

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct McpExplainParams {
    stage: McpStage,
    /// What dsh's client threw, with its causes.
    #[serde(default)]
    error: String,
    /// When a remote server answered with an error status.
    response: Option<McpResponse>,
    /// When a local server's process has ended.
    ending: Option<McpEnding>,
    #[serde(default)]
    secrets: Vec<SecretText>,
    /// The names of dsh's environment variables that this server did not inherit.
    #[serde(default)]
    withheld: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum McpStage {
    Connecting,
    Connected,
    /// One call failed. Its error goes to the model.
    Calling,
}

#[derive(Deserialize, JsonSchema)]
struct McpResponse {
    status: u16,
    #[serde(default)]
    body: String,
}

#[derive(Serialize, JsonSchema)]
pub struct McpExplainResult {
    /// It holds no secrets.
    text: Message,
    /// What a local server printed last. `text` ends with it.
    output: String,
}

pub fn explain(params: McpExplainParams) -> Result<McpExplainResult> {
    let McpExplainParams { stage, error, response, ending, secrets, withheld } = params;
    let error = redact::diagnostic(&error, &secrets);
    let has_ended = ending.is_some();
    // The remedy comes before the output, which can be long.
    let (cause, remedy, output) = match (response, ending) {
        (Some(McpResponse { status, body }), _) => {
            let body = summary_of_body(&redact::diagnostic(&body, &secrets));
            (http_cause(status, &body), http_remedy(status, stage), Vec::new())
        }
        (None, Some(ending)) => {
            let (cause, output) = process_cause(ending, &error);
            let remedy = variable_remedy(&format!("{error}\n{}", output.join("\n")), &withheld);
            (cause, remedy, output)
        }
        (None, None) if stage == McpStage::Calling => {
            (error.as_str().into(), variable_remedy(&error, &withheld), vec![])
        }
        (None, None) => {
            (library_errors::connection(&shorten(&without_page(&error), MAX_ERROR_CHARS)), None, Vec::new())
        }
    };
    let cause = match stage {
        McpStage::Connected if cause.english().is_empty() => message!("connection lost", "连接已断开"),
        McpStage::Connected => message!("connection lost: {cause}", "连接已断开：{cause}"),
        McpStage::Calling if has_ended => {
            message!("the server stopped before it answered: {cause}", "服务器在回答之前就停止了：{cause}")
        }
        _ => cause,
    };
    let text = Message::compose(|| {
        let heading = [Some(&cause), remedy.as_ref()].into_iter().flatten().map(Message::to_string);
        heading.chain(output.iter().cloned()).collect::<Vec<_>>().join("\n")
    });
    Ok(McpExplainResult { text, output: output.join("\n") })
}

/// With what the process printed.
fn process_cause(ending: McpEnding, error: &str) -> (Message, Vec<String>) {
    match ending {
        McpEnding::NotFound { command } => {
            let cause = message!(
                "the command \"{command}\" was not found (ENOENT); install it, or give its full path",
                "找不到命令“{command}”（ENOENT）；请安装它，或填写完整路径"
            );
            (cause, Vec::new())
        }
        McpEnding::NotStarted { command, cause } => (
            message!("the command \"{command}\" cannot be run: {cause}", "无法运行命令“{command}”（原文：“{cause}”）"),
            Vec::new(),
        ),
        McpEnding::Exited { code: Some(code), output, .. } => {
            (message!("the command ended (exit status: {code})", "命令已退出，退出码为 {code}"), output)
        }
        McpEnding::Exited { status, output, .. } => {
            (message!("the command ended ({status})", "命令已终止（{status}）"), output)
        }
        McpEnding::Stopped { output } => (library_errors::connection(&shorten(error, MAX_ERROR_CHARS)), output),
    }
}

fn http_cause(status: u16, body: &str) -> Message {
    let reason = http::StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
    let mut answer = reason.map_or_else(|| format!("HTTP {status}"), |reason| format!("HTTP {status} {reason}"));
    if !body.is_empty() && !answer.contains(body) {
        answer += &format!(": {body}");
    }
    message!("the server answered {answer}", "服务器返回了 {answer}")
}

fn http_remedy(status: u16, stage: McpStage) -> Option<Message> {
    match status {
        401 => Some(message!(
            "Put a valid token in the header Authorization. dsh cannot sign in with OAuth: for a server that needs it, \
             use a stdio proxy as a local command, such as `npx -y mcp-remote URL`.",
            "请在请求头 Authorization 中填写有效的令牌。dsh 不支持 OAuth 登录：若服务器需要 OAuth，请把 stdio 代理用作本地命令，\
             例如 `npx -y mcp-remote URL`。"
        )),
        403 => Some(message!("Check that the token may use this server.", "请确认该令牌有权使用此服务器。")),
        404 | 405 if stage == McpStage::Connecting => Some(message!(
            "Check the URL: a Streamable HTTP address often ends in /mcp.",
            "请检查 URL：Streamable HTTP 地址通常以 /mcp 结尾。"
        )),
        _ => None,
    }
}

/// For a server that complains about a variable which the user has set, and which it was not given.
fn variable_remedy(complaint: &str, withheld: &[String]) -> Option<Message> {
    let words: Vec<_> = complaint.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
    let name = withheld.iter().find(|name| name.len() > 3 && words.contains(&name.as_str()))?;
    let entry = format!("\"{name}\": \"${{{name}}}\"");
    Some(message!(
        "{name} is set, but dsh does not pass it on to this server. To pass it, add {entry} to the server's \"env\".",
        "{name} 已设置，但 dsh 不会把它传给此服务器。如需传递，请在该服务器的“env”中加入 {entry}。"
    ))
}

/// dsh's log quotes a whole error page after its own words.
fn without_page(error: &str) -> String {
    match HTML.find(error) {
        Some(page) => format!("{}{}", &error[..page.start()], summary_of_body(&error[page.start()..])),
        None => error.to_owned(),
    }
}

/// A web page's title, or the start of any other text.
fn summary_of_body(body: &str) -> String {
    let text = match TITLE.captures(body) {
        Some(title) => title.get(1).map_or("", |title| title.as_str()),
        None if HTML.is_match(body) || body.trim_start().starts_with('<') => "",
        None => body,
    };
    shorten(&text.split_whitespace().collect::<Vec<_>>().join(" "), MAX_BODY_CHARS)
}

fn shorten(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
