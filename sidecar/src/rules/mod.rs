//! Rules and listed files: the settings that name them, where they are found, and what their headers ask for.
//!
//! Nothing here knows what happened in a session. The injector, the guards and `check` all start from this folder.

pub mod config;
pub mod config_file;
pub mod guard_keys;
mod guard_summary;
pub mod reason;
pub mod sources;

mod dialect;
mod escape;
mod facts;
mod folder;
mod form;
mod guard;
mod keys;
mod reading;
mod schema;
mod stray;
mod warning;

pub use crate::files::header::OnLine;
pub use dialect::{Dialect, Links, RuleFormat};
pub use escape::escape;
pub use facts::{SECTION_NAME, SessionFacts};
pub use folder::{RuleFolder, holder_of};
pub use form::RuleForm;
pub use guard::{BrokenKey, Clause, GuardAction, GuardHeader, read_guard};
pub use reading::{Activation, Header, Rule, read};
pub use schema::RuleHeader;
pub use stray::header_text;
pub use warning::{RuleWarning, WarningKind};
