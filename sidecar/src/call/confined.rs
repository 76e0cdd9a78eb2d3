//! A session that has only the tools that we give it, as the commit agent's and a drafting session do.

use super::tools::ADVICE_SECTIONS;
use crate::failure::{ErrorCode, Failure, Result};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

#[derive(Serialize, JsonSchema)]
pub struct ToolDeclaration {
    name: &'static str,
    description: &'static str,
    parameters: Map<String, Value>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConfinedSession {
    tools: Vec<ToolDeclaration>,
    /// The tools of dsh's that the session keeps.
    kept_tools: &'static [&'static str],
    /// For the system prompt.
    instructions: String,
    /// The answer to a call of any other tool.
    denial: String,
    /// Sections of the system prompt whose names start with one of these are about other tools, and are left out.
    hidden_sections: &'static [&'static str],
    pub max_tokens: Option<u32>,
}

impl ToolDeclaration {
    pub fn of<Arguments: JsonSchema>(name: &'static str, description: &'static str) -> Self {
        // Providers differ in what they take beyond the plainest JSON Schema.
        let plainest = schemars::transform::RecursiveTransform(|schema: &mut schemars::Schema| {
            for keyword in ["title", "format", "default"] {
                schema.remove(keyword);
            }
            if let Some(Value::Array(types)) = schema.get("type") {
                schema.insert("type".into(), types[0].clone());
            }
        });
        let mut settings = SchemaSettings::draft07().with_transform(plainest);
        (settings.inline_subschemas, settings.meta_schema) = (true, None);
        let mut schema = settings.into_generator().into_root_schema_for::<Arguments>();
        Self { name, description, parameters: std::mem::take(schema.ensure_object()) }
    }
}

impl ConfinedSession {
    /// `kind` is as in "A commit session".
    pub fn new(
        kind: &str,
        instructions: String,
        tools: Vec<ToolDeclaration>,
        kept_tools: &'static [&'static str],
    ) -> Self {
        let names = Vec::from_iter(kept_tools.iter().copied().chain(tools.iter().map(|tool| tool.name)));
        let denial = format!("A {kind} session can use only these tools: {}.", names.join(", "));
        Self { tools, kept_tools, instructions, denial, hidden_sections: &ADVICE_SECTIONS, max_tokens: None }
    }
}

/// dsh does not hold a call's arguments to the tool's schema.
pub fn parse_arguments<Arguments: DeserializeOwned>(mut arguments: Value) -> Result<Arguments> {
    drop_nulls(&mut arguments);
    let refuse = |why: String| Failure::new(ErrorCode::BadArguments, format!("Invalid arguments: {why}"));
    if !arguments.is_object() {
        return Err(refuse("they must be an object".into()));
    }
    serde_path_to_error::deserialize(arguments).map_err(|error| refuse(error.to_string()))
}

/// Some models send `null` for each field that they mean to leave out.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}
