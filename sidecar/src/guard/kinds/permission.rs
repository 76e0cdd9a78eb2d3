//! An entry of Claude Code's `deny` or `ask` list.

use super::{GuardKind, Lock};
use crate::{
    call::{Action, Call},
    guard::Offence,
    message,
    message::Message,
    permission::{Coverage, lists::Permission},
};
use std::{path::Path, sync::Arc};

impl GuardKind for Arc<Permission> {
    fn judge_call(&self, call: &Call) -> Result<Option<Offence>, Message> {
        // An entry about files is judged by `lock` and `forbids_reading`, which also see a script's files and links.
        let is_search_under_denial = self.is_about_reads() && matches!(call.action, Action::Search { .. });
        if (self.is_about_edits() || self.is_about_reads()) && !is_search_under_denial {
            return Ok(None);
        }
        match (self.rule.covers(call, &self.folders()), &self.doubt) {
            (Coverage::No, _) => Ok(None),
            (_, Some(doubt)) => Err(doubt.clone()),
            (Coverage::Unknown, None) => {
                Err(message!("the call is too large or too intricate", "这次调用过大或过于复杂"))
            }
            (Coverage::Yes, None) => Ok(Some(Offence::Call)),
        }
    }

    fn forbids_reading(&self, path: &Path) -> bool {
        self.is_about_reads() && self.covers_path(path)
    }

    fn lock(&self) -> Option<Lock> {
        self.is_about_edits().then_some(Lock::OwnWrites)
    }
}
