//! One server's entry, in the spellings that setup instructions use. No message here quotes a value.

use super::key_in;
use crate::files::{json::Object, text};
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
pub const URL: Field = &["url", "serverUrl", "httpUrl"];
pub const HEADERS: Field = &["headers", "httpHeaders"];
pub const DISABLED: Field = &["disabled"];
pub const ENABLED: Field = &["enabled"];
pub const DISABLED_TOOLS: Field = &["disabledTools", "excludeTools"];
pub const CALL_TIMEOUT: Field = &["toolCallTimeoutMs"];
pub const STARTUP_WAIT: Field = &["startupWaitMs"];

pub const STDIO_ONLY: [Field; 4] = [COMMAND, ARGS, CWD, ENV];
pub const HTTP_ONLY: [Field; 2] = [URL, HEADERS];
const COMMON: [Field; 6] = [TYPE, DISABLED, ENABLED, DISABLED_TOOLS, CALL_TIMEOUT, STARTUP_WAIT];

const MAX_MILLISECONDS: u32 = 86_400_000;
const NO_SSE: &str = "dsh cannot use the SSE transport; use the server's Streamable HTTP address (often /mcp)";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum McpTransport {
    #[default]
    Stdio,
    Http,
}

/// What the page shows and edits, as it is written: `~` and `${VAR}` are not expanded.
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
    pub enabled: bool,
    pub disabled_tools: Vec<String>,
    pub unused_keys: Vec<String>,
    /// The first thing wrong with it. The rest is still read, so that the page can mend it.
    pub problem: Option<String>,
}

pub fn is_server(object: &Object) -> bool {
    [COMMAND, URL].iter().any(|field| key_in(object, field).is_some_and(|key| !object[key].is_object()))
}

impl McpTransport {
    pub fn secrets_field(self) -> Field {
        if self == Self::Stdio { ENV } else { HEADERS }
    }

    fn fields(self) -> &'static [Field] {
        if self == Self::Stdio { &STDIO_ONLY } else { &HTTP_ONLY }
    }
}

impl Entry {
    pub fn read(value: &Value) -> Self {
        let Some(object) = value.as_object() else {
            return Self { enabled: true, problem: Some("it must be an object in braces".into()), ..Self::default() };
        };
        let mut reader = Reader { object, problem: None };
        let transport = reader.transport();
        let mut settings = McpSettings {
            transport,
            tool_call_timeout_ms: reader.milliseconds(CALL_TIMEOUT, 1),
            startup_wait_ms: reader.milliseconds(STARTUP_WAIT, 0),
            ..McpSettings::default()
        };
        if transport == McpTransport::Stdio {
            let mut words = reader.command_words().into_iter();
            settings.command = words.next().unwrap_or_default();
            settings.args = words.chain(reader.list(ARGS)).collect();
            settings.cwd = reader.text(CWD);
        } else {
            settings.url = reader.text(URL);
        }
        let used: Vec<_> = COMMON.iter().chain(transport.fields()).filter_map(|field| key_in(object, field)).collect();
        Self {
            settings,
            secrets: reader.map(transport.secrets_field()),
            enabled: reader.flag(DISABLED) != Some(true) && reader.flag(ENABLED) != Some(false),
            disabled_tools: reader.list(DISABLED_TOOLS),
            unused_keys: object.keys().filter(|key| !used.contains(&key.as_str())).cloned().collect(),
            problem: reader.problem,
        }
    }

    pub fn secret_names(&self) -> Vec<String> {
        self.secrets.iter().map(|(name, _)| name.clone()).collect()
    }

    /// Of all that the editor overwrites. Secret values stay out: a digest of a weak one could be guessed.
    pub fn version(&self) -> String {
        text::digest(serde_json::json!([self.settings, self.secret_names()]).to_string())
    }
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

struct Reader<'a> {
    object: &'a Object,
    problem: Option<String>,
}

impl<'a> Reader<'a> {
    fn complain(&mut self, problem: impl Into<String>) {
        self.problem.get_or_insert_with(|| problem.into());
    }

    fn get(&self, field: Field) -> Option<&'a Value> {
        key_in(self.object, field).map(|key| &self.object[key]).filter(|value| !value.is_null())
    }

    fn read<T>(&mut self, field: Field, kind: &str, convert: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let converted = convert(self.get(field)?);
        if converted.is_none() {
            self.complain(format!("\"{}\" must be {kind}", key_in(self.object, field).unwrap_or(field[0])));
        }
        converted
    }

    fn text(&mut self, field: Field) -> String {
        self.read(field, "a text in quotes", |value| Some(value.as_str()?.trim().to_owned())).unwrap_or_default()
    }

    fn list(&mut self, field: Field) -> Vec<String> {
        let convert = |value: &Value| value.as_array()?.iter().map(scalar).collect();
        self.read(field, "a list of texts in square brackets", convert).unwrap_or_default()
    }

    fn map(&mut self, field: Field) -> Vec<(String, String)> {
        let convert = |value: &Value| {
            let given = value.as_object()?.iter().filter(|(_, value)| !value.is_null());
            given.map(|(name, value)| Some((name.clone(), scalar(value)?))).collect()
        };
        self.read(field, "an object of texts in braces", convert).unwrap_or_default()
    }

    fn flag(&mut self, field: Field) -> Option<bool> {
        self.read(field, "true or false", |value| scalar(value)?.trim().to_ascii_lowercase().parse().ok())
    }

    fn milliseconds(&mut self, field: Field, least: u32) -> Option<u32> {
        self.read(field, &format!("a whole number from {least} to {MAX_MILLISECONDS}"), |value| {
            scalar(value)?.trim().parse().ok().filter(|number| (least..=MAX_MILLISECONDS).contains(number))
        })
    }

    fn command_words(&mut self) -> Vec<String> {
        if self.get(COMMAND).is_some_and(Value::is_array) { self.list(COMMAND) } else { vec![self.text(COMMAND)] }
    }

    fn transport(&mut self) -> McpTransport {
        let has_command = self.get(COMMAND).is_some_and(|command| command != "");
        let url = self.get(URL).and_then(Value::as_str).unwrap_or_default().trim();
        let guess = if has_command || self.get(URL).is_none() { McpTransport::Stdio } else { McpTransport::Http };
        match self.text(TYPE).replace(['-', '_', ' '], "").to_ascii_lowercase().as_str() {
            "stdio" | "local" => return McpTransport::Stdio,
            "http" | "streamablehttp" | "remote" => return McpTransport::Http,
            "sse" => self.complain(NO_SSE),
            "" if has_command && !url.is_empty() => {
                self.complain("it has both a command and a url; remove one, or set \"type\" to \"stdio\" or \"http\"");
            }
            "" if url.split('?').next().is_some_and(|path| path.trim_end_matches('/').ends_with("/sse")) => {
                self.complain(format!("{NO_SSE}, or set \"type\": \"http\" if this is one"));
            }
            "" => {}
            _ => self.complain("\"type\" must be \"stdio\" or \"http\""),
        }
        guess
    }
}
