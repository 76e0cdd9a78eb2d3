//! Adding the servers in a piece of JSON from a README.

use super::{
    document::{self, Servers},
    edit, entry,
    replace::{consequences, replacement},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::json::{self, Object},
    message,
    message::Message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MAX_BYTES: usize = 1 << 20;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct McpPasteParams {
    text: String,
    /// For a text that is one server without a name.
    name: Option<String>,
    /// Replace servers of the same names. What is switched off stays off, and the user's values stay.
    #[serde(default)]
    replace: bool,
    /// With `replace`: a pasted value overwrites the stored one.
    #[serde(default)]
    replace_secrets: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct McpPasteResult {
    added: Vec<String>,
}

/// Adds all of them or none.
pub fn paste(McpPasteParams { text, name, replace, replace_secrets }: McpPasteParams) -> Result<McpPasteResult> {
    let pasted = servers_in(&text, name)?;
    edit::edit(|map, entries| {
        let taken: Vec<_> = pasted.keys().filter(|name| entries.contains_key(*name)).map(String::as_str).collect();
        if !replace && !taken.is_empty() {
            return Err(Failure::new(ErrorCode::Exists, replace_question(&taken, entries, &pasted)));
        }
        document::check_count(entries.len() + pasted.len() - taken.len())?;
        for (name, server) in &pasted {
            match entries.get(name) {
                Some(stored) => json::set(map, name, &replacement(stored, server, replace_secrets)),
                None => json::set(map, name, server),
            }
        }
        Ok(())
    })?;
    Ok(McpPasteResult { added: pasted.keys().cloned().collect() })
}

/// Says what replacing would do to the stored values.
fn replace_question(taken: &[&str], stored: &Object, pasted: &Object) -> Message {
    let names = taken.join(", ");
    let mut sentences = vec![message!("Already in mcp.json: {names}.", "mcp.json 中已有：{names}。")];
    sentences.extend(taken.iter().flat_map(|&name| consequences(name, &stored[name], &pasted[name])));
    sentences.push(message!(
        "Replacing keeps the stored values, and what is switched off stays off.",
        "替换会保留已保存的值，已关闭的项仍保持关闭。"
    ));
    Message::compose(|| sentences.iter().map(Message::to_string).collect::<Vec<_>>().join(" "))
}

fn servers_in(text: &str, name: Option<String>) -> Result<Object> {
    if text.len() > MAX_BYTES {
        return Err(Failure::new(
            ErrorCode::TooLarge,
            message!(
                "the pasted text is over the limit of {n} MiB",
                "粘贴的文本超过了 {n} MiB 的上限",
                n = MAX_BYTES >> 20
            ),
        ));
    }
    let document = parse(text)?;
    let found = if entry::is_server(&document) {
        let own_name = document.get("name").and_then(Value::as_str).map(str::to_owned);
        let name = name.filter(|name| !name.trim().is_empty()).or(own_name);
        let no_name = message!("this server has no name; give it one", "此服务器没有名称；请为它命名");
        let name = name.ok_or_else(|| Failure::new(ErrorCode::NameNeeded, no_name))?;
        Object::from_iter([(name, Value::Object(document))])
    } else {
        Servers::of(&document)?.entries
    };
    if found.is_empty() {
        return Err(Failure::new(
            ErrorCode::NoServers,
            message!(
                "the pasted text holds no server with a \"command\" or a \"url\"",
                "粘贴的文本中没有带“command”或“url”的服务器"
            ),
        ));
    }
    let mut servers = Object::new();
    for (name, server) in found {
        let name = edit::checked_name(&name)?;
        if !server.as_object().is_some_and(entry::is_server) {
            let message =
                message!("\"{name}\" has no \"command\" and no \"url\"", "“{name}”既没有“command”也没有“url”");
            return Err(Failure::new(ErrorCode::NoServers, message));
        }
        if servers.insert(name.to_owned(), server).is_some() {
            return Err(Failure::new(ErrorCode::Malformed, message!("\"{name}\" is given twice", "“{name}”重复了")));
        }
    }
    Ok(servers)
}

/// Also takes a code fence, and members that were copied without their braces. Line numbers stay true.
fn parse(text: &str) -> Result<Object> {
    let origin = message!("the pasted text", "粘贴的文本");
    let lines = text.trim_start_matches('\u{feff}').lines();
    let bare = lines.map(|line| if line.trim_start().starts_with("```") { "" } else { line }).collect::<Vec<_>>();
    let first = bare.iter().map(|line| line.trim()).find(|line| !line.is_empty() && !line.starts_with("//"));
    let bare = bare.join("\n");
    if first.is_some_and(|line| line.starts_with('"')) {
        json::parse(&format!("{{{bare}\n}}"), origin)
    } else {
        json::parse(bare.trim_end().trim_end_matches(','), origin)
    }
}
