//! What the gate remembers about a chat. The shim holds it, so a restarted sidecar loses none of it.

use super::{companions::Needs, ticket::Ticket};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::text,
    guard::{GuardSource, tally::Tallies},
    message,
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

const STORED_VERSION: u32 = 2;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct State {
    pub lasting: Lasting,
    /// The calls that may have changed files since the last scan, oldest first.
    pub calls: Vec<Ticket>,
    /// For each folder that is scanned, the snapshot that the next scan is compared with.
    pub snapshots: BTreeMap<PathBuf, u64>,
    /// Where each shell that stays open between calls is now.
    pub shell_folders: BTreeMap<String, PathBuf>,
    /// The agents that were sent back, and have changed no file since.
    pub idle_agents: BTreeSet<String>,
    /// By rule, the agent that it has sent back in this turn.
    pub sent_back: BTreeMap<PathBuf, String>,
    /// The agents that the user has let finish with something unmended.
    pub agents_excused: BTreeSet<String>,
    /// By a rule's name, how many calls it has refused, and the last reason.
    pub refusals: BTreeMap<String, (u32, String)>,
    /// The digests of the notices that are shown only once.
    pub told: BTreeSet<String>,
    /// A call of this turn may have changed files.
    pub has_worked: bool,
    /// A call of this turn left a program running on purpose.
    pub has_background_work: bool,
}

/// The part that outlives dsh, in `$DSH_HOME/kept-guards`. A stored format.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Lasting {
    pub kept: Vec<KeptGuard>,
    pub tallies: Tallies,
    /// By rule, the files that have changed since its `verify` last passed.
    pub unverified: BTreeMap<PathBuf, BTreeMap<PathBuf, Unverified>>,
    /// The changes for which a rule's `requires` asks for another.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub needs: Needs,
    /// The names of the rules that the user has waived for this chat.
    pub waived: BTreeSet<String>,
    /// By a rule's name, the user's leave for one call. It holds that call's id once it is used.
    pub allowances: BTreeMap<String, Option<String>>,
    /// The other checkouts, and the folders with rules of their own, that the chat has reached.
    pub places: BTreeSet<PathBuf>,
}

/// The last change of a file that a rule's `verify` has not passed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Unverified {
    pub agent: String,
    /// It may be the user's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_uncertain: bool,
    /// Its turn has ended, so it holds up only a commit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_past: bool,
    /// A run has begun since the change. A pass says nothing about a later one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_in_run: bool,
}

/// A guard that stays in force although its rule has changed, because the change may be the agent's.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct KeptGuard {
    pub source: GuardSource,
    /// Stands for the rule as it was last seen, so that a further change is noticed. Empty until it is first seen.
    pub seen_as: String,
    pub was_put_to_user: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    #[serde(default)]
    chat: T,
    /// Version 1 holds only the kept guards, here.
    #[serde(default, skip_serializing)]
    sources: Vec<GuardSource>,
}

impl Lasting {
    /// An empty text stands for a chat with nothing to keep.
    pub fn read(stored: &str) -> Result<Self> {
        match serde_json::from_str::<Stored<Self>>(stored) {
            _ if stored.is_empty() => Ok(Self::default()),
            Ok(Stored { version: STORED_VERSION, chat, .. }) => Ok(chat),
            Ok(Stored { version: 1, sources, .. }) => {
                let keep = |source| KeptGuard { source, seen_as: String::new(), was_put_to_user: true };
                Ok(Self { kept: sources.into_iter().map(keep).collect(), ..Self::default() })
            }
            _ => Err(Failure::new(
                ErrorCode::CorruptState,
                message!(
                    "This chat's file in $DSH_HOME/kept-guards is damaged or from a newer version; delete it, or start a new chat.",
                    "本对话在 $DSH_HOME/kept-guards 中的文件已损坏或来自更新的版本；请删除它，或开始新对话。"
                ),
            )),
        }
    }

    pub fn to_text(&self) -> String {
        if self.kept.len()
            + self.tallies.paths().len()
            + self.unverified.len()
            + self.needs.len()
            + self.waived.len()
            + self.allowances.len()
            == 0
        {
            return String::new();
        }
        serde_json::to_string(&Stored { version: STORED_VERSION, chat: self, sources: Vec::new() }).unwrap_or_default()
    }
}

impl State {
    /// Whether the user has not been told of this yet.
    pub fn is_news(&mut self, subject: &str) -> bool {
        self.told.insert(text::digest(subject))
    }
}
