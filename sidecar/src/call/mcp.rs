//! The names that dsh's MCP client accepts and gives, and how they differ from Claude Code's.

use super::tools::MCP_PREFIX;
use crate::files::text::sha256;

const MAX_NAMESPACE: usize = 32;
const MAX_TOOL_NAME: usize = 64;
const TOOL_HASH: usize = 12;

fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

/// dsh's `serverName` for a name such as `Figma Desktop` or `awslabs.aws-documentation-mcp-server`.
pub fn namespace(name: &str) -> String {
    let mut plain = name.split(|c| !is_plain(c)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    plain.truncate(MAX_NAMESPACE);
    if plain.is_empty() { format!("server-{}", &sha256(name)[..6]) } else { plain }
}

pub fn tool_prefix(namespace: &str) -> String {
    format!("{MCP_PREFIX}{namespace}__")
}

/// The name under which dsh registers a server's tool. A name that is already in that form stays.
pub fn public_tool_name(namespace: &str, tool: &str) -> String {
    let prefix = tool_prefix(namespace);
    let tool = tool.trim();
    let tool = tool.strip_prefix(&prefix).unwrap_or(tool);
    let joined = format!("{prefix}{tool}");
    // dsh replaces each UTF-16 unit.
    let mut plain: String =
        joined.chars().flat_map(|c| std::iter::repeat_n(if is_plain(c) { c } else { '_' }, c.len_utf16())).collect();
    if plain == joined && plain.len() <= MAX_TOOL_NAME {
        return plain;
    }
    plain.truncate(MAX_TOOL_NAME - TOOL_HASH - 1);
    format!("{plain}_{}", &sha256(format!("{namespace}\0{tool}"))[..TOOL_HASH])
}

/// Whether `pattern`, a server or a tool as Claude Code names it, is about the tool that dsh calls `name`.
///
/// Claude Code writes `_` for each odd character, puts `plugin_P_` before a plugin's server, and shortens nothing.
pub fn is_named_by(name: &str, pattern: &str) -> bool {
    let (Some(rest), Some(pattern)) = (name.strip_prefix(MCP_PREFIX), pattern.strip_prefix(MCP_PREFIX)) else {
        return false;
    };
    let (server_pattern, tool_pattern) = pattern.split_once("__").unwrap_or((pattern, "*"));
    let tool_pattern = tool_pattern.replace(|c| !is_plain(c) && c != '*', "_");
    let is_whole_server = rest.strip_prefix(pattern).is_some_and(|tool| tool.starts_with("__"));
    is_whole_server
        || fits(pattern, rest)
        || rest.split_once("__").is_some_and(|(server, tool)| {
            is_server(server, server_pattern) && is_tool(tool, &tool_pattern, name.len() == MAX_TOOL_NAME)
        })
}

/// Names hold no special character of a glob, and patterns only `*`.
fn fits(pattern: &str, name: &str) -> bool {
    fast_glob::glob_match(pattern, name)
}

fn is_server(namespace: &str, pattern: &str) -> bool {
    let words = |name: &str| {
        let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '*').filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join("_")
    };
    let own = words(namespace);
    // The plugin's name may hold a `_` too, so the server's may start after any of them.
    let in_plugin = pattern.strip_prefix("plugin_").unwrap_or_default();
    let servers = in_plugin.match_indices('_').map(|(index, _)| &in_plugin[index + 1..]);
    // dsh's name does not tell the plugin, so `plugin_P_*` would stand for every server.
    let mut patterns = servers.filter(|server| !server.starts_with('*')).chain([pattern]).map(words);
    patterns.any(|pattern| fits(&pattern, &own) || (namespace.len() == MAX_NAMESPACE && pattern.starts_with(&own)))
}

fn is_tool(tool: &str, pattern: &str, may_be_shortened: bool) -> bool {
    let is_hash = |hash: &str| hash.len() == TOOL_HASH && hash.chars().all(|c| c.is_ascii_hexdigit());
    let stem = tool.rsplit_once('_').filter(|(_, hash)| is_hash(hash)).map(|(stem, _)| stem);
    fits(pattern, tool)
        || stem.is_some_and(|stem| fits(pattern, stem) || (may_be_shortened && pattern.starts_with(stem)))
}
