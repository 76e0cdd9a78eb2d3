//! The JSON Schema of a rule's header, for editors. Its keys come from the tables that the header is read with.

use super::{
    guard_keys::{EXEMPTING_KEYS, GUARD_KEYS, Notation},
    keys::{Fields, GLOB_KEYS, HARMLESS_KEYS},
};
use crate::project::{Kind, table};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};
use std::borrow::Cow;

/// The keys of every dialect together.
pub struct RuleHeader;

const DESCRIPTIONS: &[(&str, &str)] = &[
    ("description", "What the rule is about. Without a trigger, the model chooses the rule by this text."),
    ("alwaysApply", "Send the rule always. With `false` and no trigger, it waits to be chosen or named."),
    ("contains", "Regular expressions on a file that the agent reads, or on text that it writes."),
    ("commands", "Regular expressions on each simple command of a shell call."),
    ("keywords", "Words of a prompt that bring the rule."),
    ("branches", "Globs on the current git branch. A leading `!` excludes."),
    ("models", "Globs on the model's name."),
    ("presets", "Globs on the session's preset."),
    ("under", "The session started under one of these folders."),
    ("audience", "The agents that get the rule."),
    ("mode", "How the rule's text is sent."),
    ("when", "The conditions, as in an entry of the settings."),
    ("send", "`whenBroken`: the text is sent only once the guard is broken."),
    ("forbid", "Regular expressions that no added line may match."),
    ("forbidCode", "Syntax patterns, in ast-grep's notation, that no new code may match."),
    ("forbidRun", "Commands that may not run, by their words, as in `git push --force|-f`."),
    ("forbidCommands", "Regular expressions that no simple command may match."),
    ("forbidDiscards", "No command may discard work that git has only one copy of."),
    ("exceptFilesWith", "Regular expressions. A file with a line that matches one passes `forbid` and `forbidCode`."),
    ("exceptMatches", "As `except`, but tried only on the text that `forbid` or `forbidCode` matched."),
    ("exceptOutside", "A command that works outside the project passes this rule."),
    ("except", "Regular expressions. A line, command or piece of code that matches one passes this rule."),
    ("readOnly", "The rule's files may not change. With `existing`, new ones may be added."),
    ("changedBy", "With `readOnly`: the commands, written as for `forbidRun`, that may change the files."),
    ("requires", "Globs. When the rule's files change, a file that matches must change too."),
    ("verify", "A command that must pass once the rule's files have changed. `{files}` stands for them."),
    ("action", "What happens to a call that breaks the guard."),
    ("refuses", "Examples that the guard must refuse, which `dsh-sidecar check` tests."),
    ("allows", "Examples that the guard must let through."),
];

impl JsonSchema for RuleHeader {
    fn schema_name() -> Cow<'static, str> {
        "RuleHeader".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let mut properties = Map::new();
        for format in table::places(Kind::Rule).map(|place| place.tool.format()) {
            if let Some((key, words)) = format.activation_key {
                let words = Vec::from_iter(words.iter().map(|(word, _)| word));
                properties.insert(key.to_owned(), json!({ "description": "When the rule is sent.", "enum": words }));
            }
            for key in (Fields { all: Vec::new(), format }).known_keys() {
                let is_unread =
                    format.ignored_keys.contains(&key) || format.markers.iter().any(|(own, ..)| *own == key);
                properties.entry(key).or_insert_with(|| if is_unread { json!({}) } else { property(key) });
            }
        }
        json_schema!({
            "description": "The header of a rule file.",
            "type": "object",
            "properties": properties,
            "additionalProperties": false,
        })
    }
}

fn property(key: &str) -> Value {
    let notation = GUARD_KEYS.iter().chain(&EXEMPTING_KEYS).find(|one| one.name == key).map(|one| &one.notation);
    let mut schema = match (key, notation) {
        (_, Some(Notation::FlagOr(words))) => {
            let values = [true, false].map(Value::from).into_iter().chain(words.iter().copied().map(Value::from));
            json!({ "enum": Vec::from_iter(values) })
        }
        ("action", _) => json!({ "enum": ["block", "ask", "warn"] }),
        ("audience", _) => json!({ "enum": ["all", "main", "subagents"] }),
        ("mode", _) => json!({ "enum": ["system", "everyRound", "whenNeeded"] }),
        ("send", _) => json!({ "enum": ["whenBroken"] }),
        ("alwaysApply", _) => json!({ "type": "boolean" }),
        ("when", _) => json!({ "type": "object" }),
        _ if HARMLESS_KEYS.contains(&key) => json!({}),
        // A key without a value counts as absent.
        _ => json!({ "type": ["string", "array", "null"], "items": { "type": "string" } }),
    };
    let of_globs = GLOB_KEYS.contains(&key).then_some("Globs for the rule's files. A leading `!` excludes.");
    if let Some(description) = DESCRIPTIONS.iter().find(|(name, _)| *name == key).map(|(_, text)| *text).or(of_globs) {
        schema["description"] = description.into();
    }
    schema
}
