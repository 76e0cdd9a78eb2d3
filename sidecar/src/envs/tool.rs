//! The model's `session_env` tool.

use super::{address::SCHEMES, choose, discover, entry::Slot, scope::EnvScope, selection};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::paths,
    process::Cancel,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

#[derive(Debug, Serialize, JsonSchema)]
pub struct EnvToolDeclaration {
    name: &'static str,
    description: &'static str,
    parameters: Value,
}

pub fn declaration() -> EnvToolDeclaration {
    let text = |description: &str| json!({ "type": "string", "description": description });
    let choice =
        |values: &[&str], description: &str| json!({ "type": "string", "enum": values, "description": description });
    EnvToolDeclaration {
        name: "session_env",
        description: "List, read or change the Python, R and command-line environments that this session's shell \
            calls use. The selection is restated in the runtime context, and a subagent inherits its parent's. \
            Change it only when the user asks or agrees.",
        parameters: json!({
            "type": "object",
            "properties": {
                "action": choice(&["list", "get", "set", "pin", "unpin"], "pin adds a path to the list."),
                "slot": choice(&Slot::ALL.map(Slot::key), "Required for set."),
                "kind": choice(&SCHEMES, "Narrows list, or the name given to set."),
                "name": text("set: an address, name or path; empty clears the slot. pin: a path. unpin: an address or path."),
            },
            "required": ["action"],
        }),
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum EnvToolAction {
    List,
    Get,
    Set,
    Pin,
    Unpin,
}

/// dsh does not check a call against the declaration. A misspelt `name` must not read as "clear the slot".
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EnvToolArguments {
    action: EnvToolAction,
    slot: Option<String>,
    kind: Option<String>,
    name: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct EnvToolParams {
    #[serde(flatten)]
    scope: EnvScope,
    arguments: Value,
}

pub fn run(EnvToolParams { scope, arguments }: EnvToolParams, cancel: &Cancel) -> Result<Value> {
    let scope = &scope;
    let bad = |why: String| Failure::new(ErrorCode::BadArguments, format!("session_env: {why}"));
    let EnvToolArguments { action, slot, kind, name } =
        serde_path_to_error::deserialize(arguments).map_err(|error| bad(error.to_string()))?;
    let (name, kind) = (paths::unquote(name.as_deref().unwrap_or_default()), kind.filter(|kind| !kind.is_empty()));
    if let Some(kind) = kind.as_deref().filter(|kind| !SCHEMES.contains(kind)) {
        return Err(bad(format!("kind \"{kind}\" is not one of {}", SCHEMES.join(", "))));
    }
    let listing = |kind: Option<String>| {
        let mut listing = discover::list(scope, false, cancel);
        listing.entries.retain(|listed| kind.as_ref().is_none_or(|kind| listed.is_of(kind)));
        json!({ "entries": listing.entries, "warnings": listing.warnings })
    };
    let mut answer = match action {
        EnvToolAction::List => listing(kind),
        EnvToolAction::Pin => choose::pin(&scope.session, name).map(|_| listing(None))?,
        EnvToolAction::Unpin => choose::unpin(scope, name, cancel).map(|_| listing(None))?,
        EnvToolAction::Get => json!(selection::status(&scope.session)),
        EnvToolAction::Set => {
            let slot = slot.ok_or_else(|| bad("set needs a slot: python, r or cli".into()))?.parse()?;
            let is_bare = !name.is_empty() && !name.contains([':', '/', '\\']);
            let address = kind.filter(|_| is_bare).map_or_else(|| name.to_owned(), |kind| format!("{kind}:{name}"));
            json!(choose::set(scope, &[(slot, &address)], cancel)?)
        }
    };
    let entries = answer.get_mut("entries").and_then(Value::as_array_mut).into_iter().flatten();
    entries.filter_map(Value::as_object_mut).for_each(drop_redundant_fields);
    Ok(answer)
}

/// A field that is empty, or that only repeats another, would cost tokens on every entry.
fn drop_redundant_fields(entry: &mut Map<String, Value>) {
    entry.shift_remove("label");
    for (field, other) in [("id", "prefix"), ("pythonCommand", "python"), ("rscriptCommand", "rscript")] {
        if entry.get(field) == entry.get(other) {
            entry.shift_remove(field);
        }
    }
    entry.retain(|_, value| !value.is_null());
}
