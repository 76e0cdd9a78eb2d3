//! Guards: what a rule forbids, and whether a call or a change breaks it. See docs/guards.md.
//!
//! Nothing here knows a session, so the gate and `check` judge with the same code.

mod companions;
mod exemptions;
pub mod kinds;
mod mark;
mod named;
mod rule;
mod set;
mod source;
pub mod tally;
pub mod verification;
mod version;
mod violation;

pub use crate::rules::GuardAction;
pub use mark::{Mark, Span, add_missing};
pub use named::NamedPlaces;
pub use rule::{Guard, Restriction, Revision};
pub use set::{Guards, MAX_NAMED_MATCHES};
pub use source::GuardSource;
pub use version::{BINARY_PROBE_BYTES, FileChange, MAX_FILE_BYTES, Marks, Version};
pub use violation::{Offence, Violation, quoted, quoted_list, shown};
