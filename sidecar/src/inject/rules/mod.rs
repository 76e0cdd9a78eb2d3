//! Other tools' rule files: which folder speaks which dialect, and what a header asks for.

mod dialect;
mod reading;

pub use dialect::{Dialect, KNOWN_FOLDERS, RuleFolder};
pub use reading::{Activation, Rule, read, scoping_key};
