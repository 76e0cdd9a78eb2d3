//! Reading a skill's header by dsh's rules, for the lists that have no dsh to ask. A host test holds the two together.

use super::{SkillInvocation, is_valid_name, refusal::Refusal};
use crate::{
    commands::conduct::{NO_MODEL, USER},
    message,
    message::Message,
};
use serde_json::{Map, Value};

const OLD_KEYS: [(&str, &str); 3] =
    [("disableModelInvocation", NO_MODEL), ("modelInvocable", NO_MODEL), ("userInvocable", USER)];
/// These change what Claude Code does with a skill. dsh accepts and ignores them.
const IGNORED_KEYS: [&str; 6] = ["allowed-tools", "disallowed-tools", "model", "context", "agent", "paths"];

pub struct SkillHeader {
    pub name: String,
    pub description: String,
    pub invocation: SkillInvocation,
    /// With its two `---` lines.
    pub text: String,
    /// What the skill asks for and does not get.
    pub warnings: Vec<Message>,
}

pub fn read(file: &str) -> Result<SkillHeader, Refusal> {
    let mut lines = file.strip_prefix("---\n").ok_or(Refusal::NoHeader)?.split_inclusive('\n');
    let mut yaml = String::new();
    let closing = loop {
        match lines.next().ok_or(Refusal::NoHeader)? {
            line @ ("---\n" | "---") => break line,
            line => yaml.push_str(line),
        }
    };
    // As in dsh's parser, `no` is a text.
    let options = serde_saphyr::options! { strict_booleans: true };
    let fields = match serde_saphyr::from_str_with_options::<Value>(&yaml, options) {
        Ok(Value::Object(fields)) => fields,
        Ok(_) => return Err(Refusal::NoHeader),
        Err(error) => return Err(Refusal::InvalidYaml(error.location().map(|place| place.line() as usize + 1))),
    };
    let text_of =
        |key: &str| fields.get(key).and_then(Value::as_str).filter(|text| !text.is_empty()).map(str::to_owned);
    let (name, description) = text_of("name").zip(text_of("description")).ok_or(Refusal::NoNameOrDescription)?;
    if !is_valid_name(&name) {
        return Err(Refusal::InvalidName(name));
    }
    if let Some((old, new)) = OLD_KEYS.iter().find(|(old, _)| fields.contains_key(*old)) {
        return Err(Refusal::OldKey { old: (*old).into(), new: (*new).into() });
    }
    let invocation = SkillInvocation {
        model_invocable: !flag(&fields, NO_MODEL, false)?,
        user_invocable: flag(&fields, USER, true)?,
    };

    let text = format!("---\n{yaml}{closing}");
    let ignored = IGNORED_KEYS.iter().filter(|key| fields.contains_key(**key));
    let mut warnings: Vec<_> = ignored.map(|key| message!("`{key}` is not applied", "`{key}` 不会生效")).collect();
    if ["$ARGUMENTS", " !`", "\n!`"].iter().any(|syntax| file[text.len()..].contains(syntax)) {
        warnings.push(message!(
            "$ARGUMENTS and !`command` stay as text in a skill",
            "技能中的 $ARGUMENTS 和 !`command` 会保持为文本"
        ));
    }
    Ok(SkillHeader { name, description, invocation, text, warnings })
}

fn flag(fields: &Map<String, Value>, key: &str, default: bool) -> Result<bool, Refusal> {
    let Some(value) = fields.get(key) else { return Ok(default) };
    match value.as_str().map_or_else(|| value.to_string(), str::to_lowercase).as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err(Refusal::NotBoolean(key.into())),
    }
}
