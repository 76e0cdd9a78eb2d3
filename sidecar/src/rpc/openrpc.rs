//! The table's description of itself, from which schemas/ is generated.

use super::table::{Signature, Table, standard_error};
use crate::{failure::Failure, rules::RuleHeader};
use jsonrpsee::types::ErrorCode;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json, value::to_raw_value};

impl Table {
    /// Adds OpenRPC's `rpc.discover`, which describes the methods added so far.
    pub(super) fn add_discovery(&mut self) {
        let signatures = std::mem::take(&mut self.signatures);
        self.register(
            "rpc.discover",
            Box::new(move |_, _, _| {
                to_raw_value(&document(&signatures)).map_err(|error| standard_error(ErrorCode::InternalError, error))
            }),
        );
    }
}

fn document(signatures: &[Signature]) -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut generator = settings.into_generator();
    generator.subschema_for::<Failure>();
    generator.subschema_for::<RuleHeader>();
    let mut methods = Vec::new();
    for signature in signatures {
        let (params, result) = ((signature.params)(&mut generator), (signature.result)(&mut generator));
        let name = params.get("$ref").and_then(Value::as_str).and_then(|path| path.rsplit('/').next());
        let definition = name.and_then(|name| generator.definitions().get(name)).unwrap_or(params.as_value());
        methods.push(json!({
            "name": signature.name,
            "summary": signature.summary,
            "paramStructure": "by-name",
            "params": named_params(definition),
            "x-params": params,
            "result": { "name": "result", "schema": result },
        }));
    }
    json!({
        "openrpc": "1.3.2",
        "info": { "title": "dsh-sidecar", "version": crate::VERSION },
        "methods": methods,
        "components": { "schemas": generator.take_definitions(false) },
    })
}

fn named_params(object: &Value) -> Vec<Value> {
    let is_required = |name: &str| object["required"].as_array().is_some_and(|names| names.iter().any(|n| n == name));
    let properties = object["properties"].as_object().into_iter().flatten();
    properties.map(|(name, schema)| json!({ "name": name, "required": is_required(name), "schema": schema })).collect()
}
