//! `readOnly`: the rule's files may not change. With `existing`, that holds for the committed ones alone.

use super::{GuardKind, Lock};

#[derive(Debug)]
pub struct ReadOnly(Lock);

impl ReadOnly {
    pub fn new(value: &str) -> Self {
        Self(if value == "existing" { Lock::Committed } else { Lock::All })
    }
}

impl GuardKind for ReadOnly {
    fn lock(&self) -> Option<Lock> {
        Some(self.0)
    }
}
