//! Takes the files that may not be read out of a search's result.

use super::{
    chat::{Chat, GuardContext},
    words,
};
use crate::{
    dsh,
    failure::Result,
    files::{
        disk::LiveDisk,
        locate::Locator,
        paths::{self, UserFolders},
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeSet;

#[derive(Deserialize, JsonSchema)]
pub struct GateFilterParams {
    pub guards: GuardContext,
    /// What the search tool returned.
    pub value: Value,
}

#[derive(Serialize, JsonSchema)]
pub struct GateFilterResult {
    /// Null when nothing had to go.
    pub value: Option<Value>,
    pub chat: super::chat::ChatUpdate,
}

pub fn filter(GateFilterParams { guards: context, mut value }: GateFilterParams) -> Result<GateFilterResult> {
    let (user, disk) = (UserFolders::of_this_user(), LiveDisk::default());
    let locator = Locator::new(&disk);
    let mut chat = Chat::open(&locator, &user, &context)?;
    let known = chat.known.clone();
    let (guards, folder) = (chat.guards(&known), chat.folder().unwrap_or("".as_ref()));

    let mut entries = BTreeSet::new();
    dsh::results::retain_found(&mut value, |found| {
        let path = paths::tidy(&folder.join(found));
        let real = locator.resolve(&path);
        let denial = guards.iter().find_map(|guard| guard.judge_read(&path).or_else(|| guard.judge_read(&real)));
        entries.extend(denial.as_ref().map(|denial| denial.restriction.text.as_str()));
        denial.is_none()
    });
    chat.paragraphs.extend((!entries.is_empty()).then(|| words::results_hidden(&entries)));
    Ok(GateFilterResult { value: (!entries.is_empty()).then_some(value), chat: chat.close() })
}
