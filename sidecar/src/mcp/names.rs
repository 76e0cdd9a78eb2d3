//! The names that dsh's MCP client accepts and gives.

use crate::{call::tools::MCP_PREFIX, files::text::sha256};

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
