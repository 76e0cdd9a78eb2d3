//! Replacing a stored server with one from setup instructions, which know nothing of what the user has filled in.

use super::{
    edit,
    entry::{self, Entry, Field, McpSettings, McpTransport, key_in, value_in},
    own_values,
};
use crate::{files::json::Object, message, message::Message};
use serde_json::{Value, json};

/// The fields that are merged or taken from the paste. Any other stored key stays unless the paste has it too.
const MERGED: [Field; 7] =
    [entry::TYPE, entry::COMMAND, entry::ARGS, entry::URL, entry::ENV, entry::HEADERS, entry::DISABLED_TOOLS];
/// Paths on the user's machine.
const PATHS: [Field; 2] = [entry::CWD, entry::ENV_FILE];

/// What replacing would do to the stored values of one server.
pub fn consequences(name: &str, stored: &Value, pasted: &Value) -> Vec<Message> {
    let (old, new) = (Entry::read(stored), Entry::read(pasted));
    let replaced = Entry::read(&replacement(stored, pasted, false));
    let differs = |(key, value): &&(String, String)| new.secrets.iter().any(|(k, v)| k == key && v != value);
    let mut keys: Vec<_> = old.secrets.iter().filter(differs).map(|(key, _)| key.as_str()).collect();
    let is_stdio = new.settings.transport == McpTransport::Stdio;
    let keeps_words = words(&replaced.settings, is_stdio) != words(&new.settings, is_stdio);
    keys.extend(keeps_words.then_some(if is_stdio { "args" } else { "url" }));
    keys.extend((!new.settings.cwd.is_empty() && new.settings.cwd != replaced.settings.cwd).then_some("cwd"));
    keys.extend((!new.env_file.is_empty() && new.env_file != replaced.env_file).then_some("envFile"));

    let mut sentences = Vec::new();
    if !keys.is_empty() {
        let keys = keys.join(", ");
        sentences.push(message!(
            "For {name}, the pasted value of {keys} differs from the stored one.",
            "{name} 的 {keys}：粘贴的值与已保存的不同。"
        ));
    }
    if keeps_words && words(&replaced.settings, is_stdio) == words(&old.settings, is_stdio) {
        sentences.push(message!(
            "The command or URL of {name} holds your values, and would stay as it is.",
            "{name} 的命令或 URL 含有你填写的值，将保持不变。"
        ));
    }
    let has_headers = stored.as_object().is_some_and(|stored| value_in(stored, entry::HEADERS).is_some());
    if let (Some(old_host), Some(host)) = (host_of(&old.settings.url), host_of(&new.settings.url))
        && old_host != host
        && has_headers
    {
        sentences.push(message!(
            "If you overwrite values too, the other stored headers of {name} would be sent to {host}.",
            "如果连同值一起覆盖，{name} 其余已保存的请求头将发送到 {host}。"
        ));
    }
    sentences
}

fn host_of(url: &str) -> Option<&str> {
    url.split_once("://")?.1.split(['/', '?']).next()?.rsplit('@').next()
}

/// The pasted server, with the user's switches and values from the stored one. With `overwrites`, a pasted value wins.
pub fn replacement(stored: &Value, pasted: &Value, overwrites: bool) -> Value {
    let (Some(old), Some(mut new)) = (stored.as_object(), pasted.as_object().cloned()) else { return pasted.clone() };
    let (before, after) = (Entry::read(stored), Entry::read(pasted));
    for (key, value) in old {
        let is_merged = MERGED.iter().any(|field| key_in(old, field) == Some(key));
        if !is_merged && key_in(&new, &[key]).is_none() {
            new.insert(key.clone(), value.clone());
        }
    }
    let transport = after.settings.transport;
    for field in transport.other().address_fields() {
        if value_in(&new, field).is_none() && copy(old, &mut new, field) && after.problem.is_none() {
            edit::name_transport(&mut new, transport);
        }
    }
    if !overwrites {
        for field in PATHS {
            copy(old, &mut new, field);
        }
        keep_own_words(old, &mut new, &before.settings, &after.settings);
    }
    for field in [entry::ENV, entry::HEADERS] {
        let Some(mut values) = value_in(old, field).and_then(Value::as_object).cloned() else { continue };
        for (name, value) in value_in(&new, field).and_then(Value::as_object).into_iter().flatten() {
            // Letter case does not matter in a header's name.
            let same_header = values.keys().find(|key| field == entry::HEADERS && key.eq_ignore_ascii_case(name));
            let name = same_header.unwrap_or(name).clone();
            if overwrites || !values.contains_key(&name) {
                values.insert(name, value.clone());
            }
        }
        edit::put(&mut new, field, Some(values.into()));
    }
    let Entry { enabled, mut disabled_tools, .. } = before;
    if !enabled {
        edit::put(&mut new, entry::ENABLED, None);
        edit::put(&mut new, entry::DISABLED, Some(true.into()));
    }
    if !disabled_tools.is_empty() {
        for tool in after.disabled_tools {
            if !disabled_tools.contains(&tool) {
                disabled_tools.push(tool);
            }
        }
        edit::put(&mut new, entry::DISABLED_TOOLS, Some(disabled_tools.into()));
    }
    new.into()
}

/// Gives whether `from` has the field.
fn copy(from: &Object, to: &mut Object, field: Field) -> bool {
    value_in(from, field).map(|value| edit::put(to, field, Some(value.clone()))).is_some()
}

/// The command and each argument, or the URL's address and each parameter of its query.
fn words(settings: &McpSettings, is_stdio: bool) -> Vec<&str> {
    let (first, rest): (&str, Vec<&str>) = match settings.url.split_once('?') {
        _ if is_stdio => (&settings.command, settings.args.iter().map(String::as_str).collect()),
        Some((address, query)) => (address, query.split('&').collect()),
        None => (&settings.url, Vec::new()),
    };
    [vec![first], rest].concat()
}

/// Puts the user's values into the pasted command line or URL. If one has no clear place there, the stored line stays.
fn keep_own_words(old: &Object, new: &mut Object, before: &McpSettings, after: &McpSettings) {
    let is_stdio = after.transport == McpTransport::Stdio;
    let (stored, pasted) = (words(before, is_stdio), words(after, is_stdio));
    if stored == [""] {
        return;
    }
    // A whole line in `command` is one word here, and cannot be compared with separate arguments.
    let is_line = stored[0] != pasted[0] && (stored[0].contains(' ') || pasted[0].contains(' '));
    let filled = own_values::fill_in(&stored, &pasted);
    // An address speaks one protocol, so the stored address keeps its type.
    if !is_stdio
        && before.transport != McpTransport::Stdio
        && filled.as_ref().is_none_or(|filled| filled[0] != pasted[0])
    {
        edit::put(new, entry::TYPE, value_in(old, entry::TYPE).cloned());
    }
    match filled {
        Some(filled) if filled == pasted => {}
        Some(filled) if !is_stdio => {
            let url =
                if filled.len() > 1 { format!("{}?{}", filled[0], filled[1..].join("&")) } else { filled.concat() };
            edit::put(new, entry::URL, Some(url.into()));
        }
        Some(filled) if !is_line => {
            edit::put(new, entry::COMMAND, Some(filled[0].into()));
            edit::put(new, entry::ARGS, (filled.len() > 1).then(|| json!(filled[1..])));
        }
        _ => {
            for field in after.transport.address_fields() {
                edit::put(new, field, value_in(old, field).cloned());
            }
        }
    }
}
