//! One server's entry, in the spellings that setup instructions use. No message here quotes a value.

use crate::{
    files::{json::Object, text},
    message,
    message::Message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A field's spellings. A new one is written with the first.
pub type Field = &'static [&'static str];

pub const TYPE: Field = &["type", "transport", "transportType"];
pub const COMMAND: Field = &["command"];
pub const ARGS: Field = &["args"];
pub const CWD: Field = &["cwd"];
pub const ENV: Field = &["env", "environment"];
pub const ENV_FILE: Field = &["envFile"];
pub const URL: Field = &["url", "serverUrl", "httpUrl"];
pub const HEADERS: Field = &["headers", "httpHeaders"];
pub const DISABLED: Field = &["disabled"];
pub const ENABLED: Field = &["enabled"];
pub const DISABLED_TOOLS: Field = &["disabledTools", "excludeTools"];
pub const CALL_TIMEOUT: Field = &["toolCallTimeoutMs"];
/// Other tools' key for the same limit.
pub const TIMEOUT: Field = &["timeout"];
pub const STARTUP_WAIT: Field = &["startupWaitMs"];

/// Only Cline and Roo write these.
const CLINE_KEYS: Field = &["autoApprove", "alwaysAllow"];

const STDIO_ONLY: [Field; 5] = [COMMAND, ARGS, CWD, ENV, ENV_FILE];
const HTTP_ONLY: [Field; 2] = [URL, HEADERS];
const COMMON: [Field; 6] = [TYPE, DISABLED, ENABLED, DISABLED_TOOLS, CALL_TIMEOUT, STARTUP_WAIT];

const MAX_MILLISECONDS: u32 = 86_400_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum McpTransport {
    #[default]
    Stdio,
    Http,
}

/// What the page shows and edits, as it is written: `~` and `${VAR}` are not expanded.
///
/// The fields of the transport that is not in use hold what a change back would bring into use.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct McpSettings {
    pub transport: McpTransport,
    pub command: String,
    pub args: Vec<String>,
    pub cwd: String,
    pub url: String,
    pub tool_call_timeout_ms: Option<u32>,
    pub startup_wait_ms: Option<u32>,
}

#[derive(Default)]
pub struct Entry {
    pub settings: McpSettings,
    /// `env` or `headers`, by transport.
    pub secrets: Vec<(String, String)>,
    /// The names in the other of the two.
    pub other_secret_names: Vec<String>,
    pub env_file: String,
    pub enabled: bool,
    pub disabled_tools: Vec<String>,
    pub unused_keys: Vec<String>,
    /// The first thing wrong with it. The rest is still read, so that the page can mend it.
    pub problem: Option<Message>,
    /// It uses a transport that dsh does not have.
    pub is_unsupported: bool,
}

/// The key of `object` that spells the first of `names` that it has, in any letter case.
pub fn key_in<'a>(object: &'a Object, names: &[&str]) -> Option<&'a str> {
    let fold = |key: &str| key.trim().replace(['-', '_'], "").to_ascii_lowercase();
    names.iter().find_map(|name| object.keys().find(|key| fold(key) == fold(name))).map(String::as_str)
}

pub fn value_in(object: &Object, field: Field) -> Option<&Value> {
    key_in(object, field).map(|key| &object[key]).filter(|value| !value.is_null())
}

pub fn is_server(object: &Object) -> bool {
    [COMMAND, URL].iter().any(|field| key_in(object, field).is_some_and(|key| !object[key].is_object()))
}

impl McpTransport {
    pub fn secrets_field(self) -> Field {
        if self == Self::Stdio { ENV } else { HEADERS }
    }

    pub fn other(self) -> Self {
        if self == Self::Stdio { Self::Http } else { Self::Stdio }
    }

    /// The fields that say what to start or where to connect.
    pub fn address_fields(self) -> &'static [Field] {
        if self == Self::Stdio { &[COMMAND, ARGS] } else { &[URL] }
    }

    fn fields(self) -> &'static [Field] {
        if self == Self::Stdio { &STDIO_ONLY } else { &HTTP_ONLY }
    }
}

impl Entry {
    pub fn read(value: &Value) -> Self {
        let Some(object) = value.as_object() else {
            let problem = Some(message!("it must be an object in braces", "它必须是花括号中的对象"));
            return Self { enabled: true, problem, ..Self::default() };
        };
        let mut reader = FieldReader { object, problem: None };
        let transport = reader.transport();
        let is_unsupported = matches!(transport_name(object).as_str(), "sse" | "ws")
            || transport_name(object).is_empty() && has_sse_address(object);
        let mut settings = McpSettings {
            transport,
            tool_call_timeout_ms: reader.milliseconds(CALL_TIMEOUT, 1),
            startup_wait_ms: reader.milliseconds(STARTUP_WAIT, 0),
            ..McpSettings::default()
        };
        let mut used: Vec<_> = COMMON.iter().chain(transport.fields()).copied().collect();
        if settings.tool_call_timeout_ms.is_none()
            && let Some(timeout) = other_tools_timeout(object)
        {
            settings.tool_call_timeout_ms = Some(timeout);
            used.push(TIMEOUT);
        }
        // A mistake in a field that is not in use is no problem.
        let mut unused = FieldReader { object, problem: None };
        let is_stdio = transport == McpTransport::Stdio;
        let (stdio, http) = if is_stdio { (&mut reader, &mut unused) } else { (&mut unused, &mut reader) };
        let env_file = if is_stdio { stdio.text(ENV_FILE) } else { String::new() };
        let mut words = stdio.command_words().into_iter();
        settings.command = words.next().unwrap_or_default();
        settings.args = words.chain(stdio.list(ARGS)).collect();
        settings.cwd = stdio.text(CWD);
        settings.url = http.text(URL);
        let used: Vec<_> = used.iter().filter_map(|field| key_in(object, field)).collect();
        let other_secrets = value_in(object, transport.other().secrets_field()).and_then(Value::as_object);
        Self {
            settings,
            secrets: reader.map(transport.secrets_field()),
            other_secret_names: other_secrets.into_iter().flat_map(|values| values.keys().cloned()).collect(),
            env_file,
            enabled: reader.flag(DISABLED) != Some(true) && reader.flag(ENABLED) != Some(false),
            disabled_tools: reader.list(DISABLED_TOOLS),
            unused_keys: object.keys().filter(|key| !used.contains(&key.as_str())).cloned().collect(),
            problem: reader.problem,
            is_unsupported,
        }
    }

    pub fn secret_names(&self) -> Vec<String> {
        self.secrets.iter().map(|(name, _)| name.clone()).collect()
    }

    /// A digest of all that the editor overwrites. Secret values stay out, because a weak one could be guessed from it.
    pub fn version(&self) -> String {
        text::digest(serde_json::json!([self.settings, self.secret_names()]).to_string())
    }
}

/// Its `type` in lower case and without separators, or an empty text.
fn transport_name(object: &Object) -> String {
    let written = value_in(object, TYPE).map(|value| scalar(value).unwrap_or_else(|| value.to_string()));
    written.unwrap_or_default().trim().replace(['-', '_', ' '], "").to_ascii_lowercase()
}

fn has_sse_address(object: &Object) -> bool {
    let url = value_in(object, URL).and_then(Value::as_str).unwrap_or_default().trim();
    url.split('?').next().is_some_and(|path| path.trim_end_matches('/').ends_with("/sse"))
}

fn number(value: &Value) -> Option<f64> {
    scalar(value)?.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// `timeout` is in milliseconds for Claude Code and Gemini, and in seconds for Cline and Roo.
fn other_tools_timeout(object: &Object) -> Option<u32> {
    const MOST_CLINE_SECONDS: f64 = 3600.0;
    let timeout = number(value_in(object, TIMEOUT)?).filter(|timeout| *timeout > 0.0)?;
    let is_seconds = timeout < 1000.0 || timeout <= MOST_CLINE_SECONDS && key_in(object, CLINE_KEYS).is_some();
    let milliseconds = if is_seconds { timeout * 1000.0 } else { timeout };
    Some((milliseconds.round() as u32).clamp(1, MAX_MILLISECONDS))
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

struct FieldReader<'a> {
    object: &'a Object,
    problem: Option<Message>,
}

impl<'a> FieldReader<'a> {
    fn complain(&mut self, problem: Message) {
        self.problem.get_or_insert(problem);
    }

    fn get(&self, field: Field) -> Option<&'a Value> {
        value_in(self.object, field)
    }

    /// `kind` says what the field must be, for when `convert` refuses it.
    fn read<T>(&mut self, field: Field, kind: Message, convert: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let converted = convert(self.get(field)?);
        if converted.is_none() {
            let key = key_in(self.object, field).unwrap_or(field[0]);
            self.complain(message!("\"{key}\" must be {kind}", "“{key}”必须是{kind}"));
        }
        converted
    }

    fn text(&mut self, field: Field) -> String {
        let convert = |value: &Value| Some(value.as_str()?.trim().to_owned());
        self.read(field, message!("a text in quotes", "带引号的文本"), convert).unwrap_or_default()
    }

    fn list(&mut self, field: Field) -> Vec<String> {
        let convert = |value: &Value| value.as_array()?.iter().map(scalar).collect();
        let kind = message!("a list of texts in square brackets", "方括号中的文本列表");
        self.read(field, kind, convert).unwrap_or_default()
    }

    fn map(&mut self, field: Field) -> Vec<(String, String)> {
        let convert = |value: &Value| {
            let given = value.as_object()?.iter().filter(|(_, value)| !value.is_null());
            given.map(|(name, value)| Some((name.clone(), scalar(value)?))).collect()
        };
        self.read(field, message!("an object of texts in braces", "花括号中的文本对象"), convert).unwrap_or_default()
    }

    fn flag(&mut self, field: Field) -> Option<bool> {
        let convert = |value: &Value| scalar(value)?.trim().to_ascii_lowercase().parse().ok();
        self.read(field, message!("true or false", " true 或 false"), convert)
    }

    /// `5000.0` and `5e3` are whole numbers too.
    fn milliseconds(&mut self, field: Field, least: u32) -> Option<u32> {
        let range = f64::from(least)..=f64::from(MAX_MILLISECONDS);
        let convert = |value: &Value| number(value).filter(|n| n.fract() == 0.0 && range.contains(n)).map(|n| n as u32);
        let kind =
            message!("a whole number from {least} to {MAX_MILLISECONDS}", " {least} 到 {MAX_MILLISECONDS} 的整数");
        self.read(field, kind, convert)
    }

    fn command_words(&mut self) -> Vec<String> {
        if self.get(COMMAND).is_some_and(Value::is_array) { self.list(COMMAND) } else { vec![self.text(COMMAND)] }
    }

    fn transport(&mut self) -> McpTransport {
        let has_command = self.get(COMMAND).is_some_and(|command| command != "");
        let url = self.get(URL).and_then(Value::as_str).unwrap_or_default().trim();
        let no_sse = message!(
            "dsh cannot use the SSE transport; use the server's Streamable HTTP address (often /mcp)",
            "dsh 不支持 SSE 传输；请使用服务器的 Streamable HTTP 地址（通常是 /mcp）"
        );
        match transport_name(self.object).as_str() {
            "stdio" | "local" => return McpTransport::Stdio,
            "http" | "streamablehttp" | "remote" => return McpTransport::Http,
            "sse" => self.complain(no_sse),
            "" if has_command && !url.is_empty() => self.complain(message!(
                "it has both a command and a url; remove one, or set \"type\" to \"stdio\" or \"http\"",
                "同时有 command 和 url；请去掉一个，或把“type”设为“stdio”或“http”"
            )),
            "" if has_sse_address(self.object) => self.complain(message!(
                "{no_sse}, or set \"type\": \"http\" if this is one",
                "{no_sse}；若这就是该地址，请设置 \"type\": \"http\""
            )),
            "" => {}
            _ => self.complain(message!("\"type\" must be \"stdio\" or \"http\"", "“type”必须是“stdio”或“http”")),
        }
        if has_command || self.get(URL).is_none() { McpTransport::Stdio } else { McpTransport::Http }
    }
}
