//! `verify`: a command that must pass before the agent commits or finishes.

use super::GuardKind;

#[derive(Debug)]
pub struct Verify(pub String);

impl GuardKind for Verify {
    fn verification(&self) -> Option<&str> {
        Some(&self.0)
    }
}
