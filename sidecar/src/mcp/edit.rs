//! Changes to mcp.json. Each touches only the fields that it is about.

use super::{
    document::{self, Servers},
    entry::{self, Entry, Field, McpSettings, McpTransport, key_in, value_in},
    names,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        edit::Edit,
        json::{self, CstObject, Object},
    },
    message,
    message::Message,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

const MAX_NAME_CHARS: usize = 128;

#[derive(Deserialize, JsonSchema)]
pub struct McpSaveParams {
    /// The server as the editor loaded it. Absent for a new one.
    original: Option<McpOriginal>,
    name: String,
    settings: McpSettings,
    /// All of `env` or `headers`.
    secrets: Vec<McpSecret>,
}

#[derive(Deserialize, JsonSchema)]
struct McpOriginal {
    name: String,
    version: String,
}

#[derive(Deserialize, JsonSchema)]
struct McpSecret {
    name: String,
    /// Absent keeps the stored value.
    value: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct McpRemoveParams {
    name: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct McpSwitchParams {
    name: String,
    /// Switches these tools, not the server.
    tools: Option<Vec<String>>,
    enabled: bool,
}

/// Lets `change` work on the map of servers, beside its present content.
pub(super) fn edit(change: impl FnOnce(&CstObject, &Object) -> Result<()>) -> Result<()> {
    let edited = json::edit(&document::own_file(), Edit { private: true, ..Edit::default() }, |root, document| {
        let Servers { keys, entries } = Servers::of(document)?;
        let map = keys.iter().try_fold(root.clone(), |parent, key| json::object_at(&parent, key))?;
        change(&map, &entries)
    });
    edited.map(drop)
}

fn find<'a>(entries: &'a Object, name: &str) -> Result<&'a Value> {
    let missing = message!("mcp.json has no server \"{name}\"", "mcp.json 中没有服务器“{name}”");
    entries.get(name).ok_or_else(|| Failure::new(ErrorCode::NotFound, missing))
}

fn invalid(message: Message) -> Failure {
    Failure::new(ErrorCode::InvalidServer, message)
}

pub(super) fn checked_name(typed: &str) -> Result<&str> {
    let name = typed.trim();
    if name.is_empty() || name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
        return Err(Failure::new(
            ErrorCode::InvalidName,
            message!(
                "a server's name is 1 to {MAX_NAME_CHARS} characters",
                "服务器名称须为 1 到 {MAX_NAME_CHARS} 个字符"
            ),
        ));
    }
    Ok(name)
}

/// `None` removes the field, in every spelling.
pub(super) fn put(entry: &mut Object, field: Field, value: Option<Value>) {
    match value {
        Some(value) => drop(entry.insert(key_in(entry, field).unwrap_or(field[0]).to_owned(), value)),
        None => {
            while let Some(key) = key_in(entry, field).map(str::to_owned) {
                entry.shift_remove(&key);
            }
        }
    }
}

/// A local server needs its `type` only beside a URL.
pub(super) fn name_transport(entry: &mut Object, transport: McpTransport) {
    let name = match transport {
        McpTransport::Http => Some("http"),
        McpTransport::Stdio => value_in(entry, entry::URL).map(|_| "stdio"),
    };
    put(entry, entry::TYPE, name.map(Value::from));
}

pub fn save(McpSaveParams { original, name, settings, secrets }: McpSaveParams) -> Result<()> {
    let name = checked_name(&name)?;
    edit(|map, entries| {
        let is_same_name = original.as_ref().is_some_and(|original| original.name == name);
        if !is_same_name && entries.contains_key(name) {
            let message = message!("there is already a server \"{name}\"", "已存在服务器“{name}”");
            return Err(Failure::new(ErrorCode::Exists, message));
        }
        let Some(original) = original else {
            document::check_count(entries.len() + 1)?;
            json::set(map, name, &updated(&json!({}), &settings, secrets)?);
            return Ok(());
        };
        let stored = find(entries, &original.name)?;
        if Entry::read(stored).version() != original.version {
            let message = message!(
                "\"{name}\" was changed after it was opened; open it again",
                "“{name}”在打开后已被修改；请重新打开",
                name = original.name
            );
            return Err(Failure::new(ErrorCode::Conflict, message));
        }
        json::set(map, &original.name, &updated(stored, &settings, secrets)?);
        if !is_same_name {
            json::rename(map, &original.name, name);
        }
        Ok(())
    })
}

fn updated(stored: &Value, wanted: &McpSettings, secrets: Vec<McpSecret>) -> Result<Value> {
    let before = Entry::read(stored);
    let mut entry = stored.as_object().cloned().unwrap_or_default();
    let is_stdio = wanted.transport == McpTransport::Stdio;

    if wanted.transport != before.settings.transport || before.problem.is_some() {
        // The other transport's fields stay, for a change back.
        name_transport(&mut entry, wanted.transport);
    }
    if is_stdio {
        let command = unless_blank(&wanted.command);
        let command = command.ok_or_else(|| invalid(message!("the command is missing", "缺少命令")))?;
        if (&wanted.command, &wanted.args) != (&before.settings.command, &before.settings.args) {
            put(&mut entry, entry::COMMAND, Some(command));
            put(&mut entry, entry::ARGS, if wanted.args.is_empty() { None } else { Some(json!(wanted.args)) });
        }
        put(&mut entry, entry::CWD, unless_blank(&wanted.cwd));
    } else {
        let url = unless_blank(&wanted.url).ok_or_else(|| invalid(message!("the URL is missing", "缺少 URL")))?;
        put(&mut entry, entry::URL, Some(url));
    }
    if wanted.tool_call_timeout_ms != before.settings.tool_call_timeout_ms || before.problem.is_some() {
        put(&mut entry, entry::CALL_TIMEOUT, wanted.tool_call_timeout_ms.map(Value::from));
        put(&mut entry, entry::TIMEOUT, None);
    }
    if wanted.startup_wait_ms != before.settings.startup_wait_ms || before.problem.is_some() {
        put(&mut entry, entry::STARTUP_WAIT, wanted.startup_wait_ms.map(Value::from));
    }

    let are_secrets_untouched = wanted.transport == before.settings.transport
        && secrets.iter().all(|secret| secret.value.is_none())
        && secrets.iter().map(|secret| &secret.name).eq(&before.secret_names());
    if !are_secrets_untouched {
        let field = wanted.transport.secrets_field();
        let merged = merged_secrets(value_in(&entry, field).unwrap_or(&Value::Null), secrets)?;
        put(&mut entry, field, if merged.is_empty() { None } else { Some(merged.into()) });
    }
    let entry = Value::Object(entry);
    match Entry::read(&entry).problem {
        Some(problem) => Err(invalid(problem)),
        None => Ok(entry),
    }
}

fn unless_blank(text: &str) -> Option<Value> {
    if text.trim().is_empty() { None } else { Some(text.trim().into()) }
}

fn merged_secrets(stored: &Value, secrets: Vec<McpSecret>) -> Result<Object> {
    let mut merged = Object::new();
    for McpSecret { name, value } in secrets {
        let (name, value) = match (name.trim(), value) {
            ("", Some(value)) if value.is_empty() => continue,
            ("", _) => return Err(invalid(message!("a value has no name", "有一个值没有名称"))),
            // A name is shown on the page, so a whole `NAME=value` must not be stored as one.
            (typed, Some(_)) if typed.contains(['=', ':', ' ']) => {
                return Err(invalid(message!(
                    "a name holds \"=\", \":\" or a space; give the name and the value separately",
                    "名称含有“=”、“:”或空格；请分别填写名称和值"
                )));
            }
            (typed, Some(value)) => (typed.to_owned(), json!(value)),
            (_, None) => {
                let nothing_stored = message!("{name} has no stored value to keep", "{name} 没有可保留的已存值");
                let kept = stored.get(&name).ok_or_else(|| invalid(nothing_stored))?;
                (name, kept.clone())
            }
        };
        if merged.insert(name.clone(), value).is_some() {
            return Err(invalid(message!("{name} is given twice", "{name} 重复了")));
        }
    }
    Ok(merged)
}

pub fn remove(McpRemoveParams { name }: McpRemoveParams) -> Result<()> {
    edit(|map, entries| find(entries, &name).map(|_| json::remove(map, &name)))
}

pub fn switch(McpSwitchParams { name, tools, enabled }: McpSwitchParams) -> Result<()> {
    edit(|map, entries| {
        let stored = find(entries, &name)?;
        let mut entry = stored.as_object().cloned().ok_or_else(|| document::not_an_object(&name))?;
        match tools {
            Some(tools) => return switch_tools(&json::object_at(map, &name)?, &entry, &name, &tools, enabled),
            None if key_in(&entry, entry::ENABLED).is_some() => {
                put(&mut entry, entry::ENABLED, Some(json!(enabled)));
                put(&mut entry, entry::DISABLED, None);
            }
            None if enabled => {
                let key = key_in(&entry, entry::DISABLED).unwrap_or(entry::DISABLED[0]);
                json::reset(&json::object_at(map, &name)?, key, &json!(false));
                return Ok(());
            }
            None => put(&mut entry, entry::DISABLED, Some(json!(true))),
        }
        json::set(map, &name, &Value::Object(entry));
        Ok(())
    })
}

/// Item by item, so that comments in the list stay.
fn switch_tools(server: &CstObject, entry: &Object, name: &str, tools: &[String], enabled: bool) -> Result<()> {
    let namespace = names::namespace(name);
    let public = |tool: &str| names::public_tool_name(&namespace, tool);
    let key = key_in(entry, entry::DISABLED_TOOLS).unwrap_or(entry::DISABLED_TOOLS[0]);
    let list = json::array_at(server, key)?;
    let mut unlisted: std::collections::HashSet<_> = tools.iter().map(|tool| public(tool)).collect();
    let named = unlisted.clone();
    for item in list.elements() {
        let Some(listed) = item.to_serde_value().as_ref().and_then(entry::scalar) else { continue };
        let listed = public(&listed);
        unlisted.remove(&listed);
        if enabled && named.contains(&listed) {
            item.remove();
        }
    }
    for tool in tools.iter().filter(|tool| !enabled && unlisted.remove(&public(tool))) {
        list.append(json::input(&json!(tool)));
    }
    if list.elements().is_empty() {
        json::reset(server, key, &json!([]));
    }
    Ok(())
}
