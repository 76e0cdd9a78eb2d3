//! How a recording names its format.

pub const FORMAT: &str = "dsh-prompt-file-injector/recording";
pub const VERSION: u64 = 1;
/// Recorded with each call. Raise it when a text is reworded or an answer gains a field: calls that were recorded
/// under another number are then compared by their decisions alone.
pub const WORDING: u64 = 3;
