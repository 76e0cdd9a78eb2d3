//! Guards: what a rule forbids, and whether a call or a change breaks it. See docs/guards.md.
//!
//! `set`, `version`, `tally` and `violation` know no session, and `check` shares them with the live guards.

pub mod live;
mod rule;
pub mod scan;
mod set;
mod tally;
pub mod verify;
mod version;
mod violation;

pub use crate::rules::GuardAction;
pub use live::refusing_rules;
pub use rule::{Guard, GuardSource};
pub use set::Guards;
pub use version::{Change, Line, MAX_FILE_BYTES, Version};
pub use violation::{Offence, Violation, quoted};
