//! What we know about dsh, the agent that hosts this plugin. No other module spells its event or file names.

pub mod commands;
pub mod events;
pub mod instructions;
pub mod profiles;
pub mod results;
pub mod workspaces;
