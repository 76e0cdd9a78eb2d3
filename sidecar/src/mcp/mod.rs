//! MCP servers: what the configuration files ask for, edits of `$DSH_HOME/mcp.json`, and running a local server.
//!
//! dsh's own MCP client speaks the protocol. See docs/mcp.md.

mod document;
pub mod edit;
mod endpoint;
mod entry;
mod env_file;
mod expand;
pub mod explain;
mod inherit;
mod own_values;
pub mod paste;
pub mod plan;
mod printed;
pub mod redact;
mod replace;
pub mod report;
pub mod runner;
pub mod setup;

use crate::call::mcp as names;
