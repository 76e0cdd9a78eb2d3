//! One model request, as a session log or a recording describes it.

use crate::{inject::step::InjectFrame, rules::SessionFacts};

#[derive(Default)]
pub struct Step {
    pub facts: SessionFacts,
    pub turn: u64,
    /// The user's messages that entered with it.
    pub prompts: Vec<String>,
    /// Where in the log our messages would stand.
    pub position: u64,
    /// Where they really stood. This matters when a compaction ends between two of them.
    pub real_positions: Vec<(InjectFrame, u64)>,
    /// The size of the visible history without our texts. A recording does not know it.
    pub conversation_tokens: u64,
}
