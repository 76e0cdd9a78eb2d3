//! Finding a server's secrets in its config, and taking them out of what the server answers or prints.

use super::endpoint::{McpEndpoint, Values};
use crate::{
    failure::Result,
    files::text::without_terminal_codes,
    secrets::{self, KnownSecrets, SecretText, hide_known},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Deserialize, JsonSchema)]
pub struct McpSecretsParams {
    endpoint: McpEndpoint,
}

#[derive(Serialize, JsonSchema)]
pub struct McpSecretsResult {
    secrets: Vec<SecretText>,
}

/// For a server that dsh starts itself.
pub fn list(McpSecretsParams { endpoint }: McpSecretsParams) -> Result<McpSecretsResult> {
    Ok(McpSecretsResult { secrets: find(&endpoint, &Values::new()) })
}

/// `variables` are the environment variables that were expanded into `endpoint`.
pub fn find(endpoint: &McpEndpoint, variables: &Values) -> Vec<SecretText> {
    let mut found = KnownSecrets::default();
    let (McpEndpoint::Stdio { env: values, .. } | McpEndpoint::Http { headers: values, .. }) = endpoint;
    for (name, value) in values.iter().chain(variables) {
        found.in_value(name, value.trim());
    }
    match endpoint {
        McpEndpoint::Stdio { args, .. } => found.in_arguments(args),
        McpEndpoint::Http { url, .. } => found.in_url("url", url),
    }
    found.into_list()
}

/// Every text in `value` is redacted.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct McpRedactParams {
    value: Value,
    secrets: Vec<SecretText>,
    /// An error or a log line also loses its terminal codes, and whatever else looks like a secret.
    #[serde(default)]
    is_diagnostic: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct McpRedactResult {
    value: Value,
}

pub fn redact(McpRedactParams { value, secrets, is_diagnostic }: McpRedactParams) -> Result<McpRedactResult> {
    let clean = |text: &str| if is_diagnostic { diagnostic(text, &secrets) } else { hide_known(text, &secrets) };
    Ok(McpRedactResult { value: map_texts(value, &clean, false) })
}

fn map_texts(value: Value, clean: &dyn Fn(&str) -> String, in_data: bool) -> Value {
    match value {
        Value::String(text) => clean(&text).into(),
        Value::Array(items) => items.into_iter().map(|item| map_texts(item, clean, in_data)).collect(),
        Value::Object(fields) => {
            let is_binary = fields.get("type").is_some_and(|kind| kind == "image" || kind == "audio");
            let map_field = |(key, value): (String, Value)| {
                // The protocol's own keys and base64 must stay intact. Only the tool's data can have a secret as a key.
                if in_data {
                    (clean(&key), map_texts(value, clean, true))
                } else if key == "type" || key == "blob" || is_binary && key == "data" {
                    (key, value)
                } else {
                    let value = map_texts(value, clean, key == "structuredContent");
                    (key, value)
                }
            };
            Value::Object(fields.into_iter().map(map_field).collect())
        }
        other => other,
    }
}

/// For errors and stderr. A server may print a URL from a config file of its own, whose password we do not know.
pub fn diagnostic(text: &str, secrets: &[SecretText]) -> String {
    secrets::redact(&hide_known(&without_terminal_codes(text), secrets)).into_owned()
}
