//! What the guards remember about a chat. The shim holds it, so a restarted sidecar loses none of it.

use crate::{
    guard::{Guard, Guards, tally::Tallies},
    message::Language,
};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};
use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct State {
    pub tallies: Tallies,
    /// By session id: the main agent, and each subagent until its turn ends.
    pub agents: BTreeMap<String, AgentState>,
    /// Rule files that the user has allowed the agent to change. The next step takes them as they are.
    pub released_rules: BTreeSet<PathBuf>,
    /// The digests of the notices that are shown only once.
    pub told: BTreeSet<String>,
    /// A call of this turn may have left a program running.
    pub may_have_background_work: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct AgentState {
    /// Rules that the settings or their own filters keep from this agent.
    pub rules_off: BTreeSet<PathBuf>,
    /// By rule, the files that its `verify` has yet to pass.
    pub unverified: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// The digests of the open violations that the model has been told of.
    pub reported: BTreeSet<String>,
}

impl State {
    pub fn guards_of<'a>(&self, agent: &str, guards: &'a Guards) -> Vec<&'a Guard> {
        let is_off = |guard: &Guard| self.agents.get(agent).is_some_and(|agent| agent.rules_off.contains(guard.rule()));
        guards.list.iter().filter(|guard| !is_off(guard)).collect()
    }

    pub fn agent(&mut self, id: &str) -> &mut AgentState {
        self.agents.entry(id.to_owned()).or_default()
    }

    /// Whether the user has not been told of this yet.
    pub fn is_news(&mut self, subject: &str) -> bool {
        self.told.insert(crate::files::text::digest(subject))
    }
}

/// A value that the shim only hands back. On the wire it is a string, and its content is no part of the protocol.
#[derive(Debug, Clone, Default)]
pub struct Opaque<T>(pub T);

impl<T: Serialize> Serialize for Opaque<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // It comes back in later requests, whatever their language.
        let json = Language::English.apply(|| serde_json::to_string(&self.0));
        serializer.serialize_str(&json.map_err(serde::ser::Error::custom)?)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Opaque<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?).map(Self).map_err(serde::de::Error::custom)
    }
}

impl<T> JsonSchema for Opaque<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}
