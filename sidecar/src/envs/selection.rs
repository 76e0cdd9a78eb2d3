//! What a session has chosen, or inherits from its ancestors or its workspace.

use super::{
    entry::{Entry, Environment, OneLine, Slot, path_text},
    scope::EnvSession,
    store::{DEFAULTS, STATE, VersionOne},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    message,
    message::Message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json, value::RawValue};
use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

const MAX_ANCESTORS: usize = 8;

type SlotSelection = BTreeMap<Slot, Entry>;

/// A selection is parsed only when a session asks for it: the file holds one for every session there ever was.
#[derive(Default, Deserialize)]
struct StoredSelections {
    #[serde(rename = "version")]
    _version: VersionOne,
    #[serde(default)]
    selections: HashMap<String, Box<RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Defaults {
    #[serde(rename = "version")]
    _version: VersionOne,
    /// By the folder's real path. An empty selection keeps the default of a folder above from applying.
    #[serde(default)]
    workspaces: HashMap<String, Box<RawValue>>,
    /// Sessions that chose to have nothing. In envsel-state.json, nothing means "inherit".
    #[serde(default)]
    opted_out: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EnvSource {
    Session,
    Ancestor,
    Workspace,
    None,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChosenEnvironment {
    #[serde(flatten)]
    pub environment: Environment,
    pub missing: bool,
    /// The folder that it is in, if the session's sandbox hides that folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden_in: Option<PathBuf>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EnvStatus {
    /// By slot: `python`, `r`, `cli`.
    #[schemars(with = "BTreeMap<String, ChosenEnvironment>")]
    pub selection: BTreeMap<Slot, ChosenEnvironment>,
    pub source: EnvSource,
    /// The labels in the workspace's default, by slot.
    #[schemars(with = "BTreeMap<String, String>")]
    pub workspace_default: BTreeMap<Slot, String>,
    /// The folder above the workspace that this default was saved for, if it is not the workspace's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default_folder: Option<PathBuf>,
    /// Whether the selection is the same as that default.
    pub is_default: bool,
    pub warnings: Vec<Message>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EnvDefaultResult {
    #[serde(flatten)]
    pub status: EnvStatus,
    /// How many other chats would have changed, and keep what they had.
    pub kept_sessions: usize,
}

fn parse(stored: Option<&RawValue>, warnings: &mut Vec<Message>) -> SlotSelection {
    let slots: Map<_, _> = stored.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default();
    let mut selection = SlotSelection::new();
    for slot in Slot::ALL {
        let Some(value) = slots.get(slot.key()).filter(|value| !value.is_null()) else { continue };
        match Entry::deserialize(value) {
            Ok(entry) => drop(selection.insert(slot, entry)),
            Err(error) => warnings.push(message!(
                "The stored {title} environment is ignored: {error}. Choose it again.",
                "已保存的 {title} 环境有损坏，已被忽略（原文：“{error}”）。请重新选择。",
                title = slot.title()
            )),
        }
    }
    selection
}

impl StoredSelections {
    /// The whole selection of the nearest of `ids` that has one, with its place among them.
    fn first_of<'a>(
        &self,
        ids: impl Iterator<Item = &'a String>,
        defaults: &Defaults,
        warnings: &mut Vec<Message>,
    ) -> Option<(usize, SlotSelection)> {
        for (index, id) in ids.enumerate() {
            let selection = parse(self.selections.get(id).map(|stored| &**stored), warnings);
            if !selection.is_empty() || defaults.opted_out.contains(id) {
                return Some((index, selection));
            }
        }
        None
    }

    /// What the session has: its own choice, else its nearest ancestor's, else its workspace's default.
    fn of(&self, session: &EnvSession, defaults: &Defaults, warnings: &mut Vec<Message>) -> (SlotSelection, EnvSource) {
        match self.first_of([&session.id].into_iter().chain(ancestors(session)), defaults, warnings) {
            Some((0, selection)) => (selection, EnvSource::Session),
            Some((_, selection)) => (selection, EnvSource::Ancestor),
            None => {
                let selection = defaults.of(session, warnings);
                let source = if selection.is_empty() { EnvSource::None } else { EnvSource::Workspace };
                (selection, source)
            }
        }
    }

    /// What it would have without a choice of its own.
    fn inherited_by(&self, session: &EnvSession, defaults: &Defaults) -> SlotSelection {
        let found = self.first_of(ancestors(session), defaults, &mut Vec::new());
        found.map_or_else(|| defaults.of(session, &mut Vec::new()), |(_, selection)| selection)
    }
}

fn ancestors(session: &EnvSession) -> impl Iterator<Item = &String> {
    session.ancestors.iter().take(MAX_ANCESTORS).take_while(|id| **id != session.id)
}

impl Defaults {
    /// The workspace, or the nearest folder above it, that has a default.
    fn folder_for(&self, session: &EnvSession) -> Option<PathBuf> {
        if self.workspaces.is_empty() {
            return None;
        }
        let workspace = session.real_workspace()?;
        workspace.ancestors().find(|folder| self.workspaces.contains_key(&path_text(folder))).map(Path::to_owned)
    }

    fn of(&self, session: &EnvSession, warnings: &mut Vec<Message>) -> SlotSelection {
        let stored = self.folder_for(session).map(|folder| &*self.workspaces[&path_text(&folder)]);
        parse(stored, warnings)
    }
}

pub fn status(session: &EnvSession) -> EnvStatus {
    let mut warnings = Vec::new();
    let (state, defaults): (StoredSelections, Defaults) = (STATE.read(&mut warnings), DEFAULTS.read(&mut warnings));
    let (selection, source) = state.of(session, &defaults, &mut warnings);
    let default = defaults.of(session, &mut Vec::new());
    let is_from_above = |folder: &PathBuf| !default.is_empty() && Some(folder) != session.real_workspace().as_ref();
    EnvStatus {
        is_default: !default.is_empty() && default == selection,
        default_folder: defaults.folder_for(session).filter(is_from_above),
        workspace_default: default.iter().map(|(&slot, entry)| (slot, entry.label(session))).collect(),
        selection: selection
            .into_iter()
            .map(|(slot, entry)| (slot, ChosenEnvironment::new(slot, entry, session)))
            .collect(),
        source,
        warnings,
    }
}

impl ChosenEnvironment {
    fn new(slot: Slot, entry: Entry, session: &EnvSession) -> Self {
        let missing = entry.is_missing(slot);
        let target = entry.target(slot).filter(|_| !missing && !entry.is_wsl());
        let hidden_in = target.and_then(|target| session.hidden_folder_of(Path::new(target))).map(Path::to_owned);
        Self { environment: Environment::new(entry, session), missing, hidden_in }
    }

    /// Why shell calls cannot use it. Every message about that starts with this sentence.
    pub(super) fn problem(&self, slot: Slot) -> Option<Message> {
        let entry = &self.environment.entry;
        let (label, target) = (OneLine(&self.environment.label), OneLine(entry.target(slot).unwrap_or(&entry.prefix)));
        let subject =
            message!("The chosen {title} environment {label}", "所选的 {title} 环境 {label}", title = slot.title());
        if self.missing {
            return Some(message!(
                "{subject} is missing: {target} is gone or cannot be run.",
                "{subject} 已缺失：{target} 不存在或无法运行。"
            ));
        }
        let folder = self.hidden_in.as_ref()?.display();
        Some(message!(
            "{subject} cannot be used in the sandbox, which hides {folder} and with it {target}.",
            "{subject} 无法在沙箱中使用：沙箱隐藏了 {folder}，其中包括 {target}。"
        ))
    }
}

/// Puts entries into slots, or empties them. The other slots keep what they show.
pub fn change(session: &EnvSession, changes: Vec<(Slot, Option<Entry>)>) -> Result<EnvStatus> {
    let defaults: Defaults = DEFAULTS.read(&mut Vec::new());
    let mut opts_out = false;
    STATE.edit(|state: StoredSelections, json| {
        let (mut selection, _) = state.of(session, &defaults, &mut Vec::new());
        for (slot, entry) in changes {
            match entry {
                Some(entry) => selection.insert(slot, entry),
                None => selection.remove(&slot),
            };
        }
        opts_out = selection.is_empty() && !state.inherited_by(session, &defaults).is_empty();
        put(&mut json["selections"], &session.id, &selection);
        Ok(())
    })?;
    mark_opted_out(&defaults, &session.id, opts_out)?;
    Ok(status(session))
}

/// Gives a new session what the chat that started it has.
pub fn hand_on(from: &EnvSession, to: &EnvSession) -> Result<EnvStatus> {
    let (state, defaults): (StoredSelections, Defaults) = (STATE.read(&mut Vec::new()), DEFAULTS.read(&mut Vec::new()));
    let [(mut wanted, _), (had, _)] = [from, to].map(|session| state.of(session, &defaults, &mut Vec::new()));
    if wanted == had {
        return Ok(status(to));
    }
    change(to, Slot::ALL.map(|slot| (slot, wanted.remove(&slot))).into())
}

/// Forgets the session's own choice, so that it inherits again.
pub fn clear(session: &EnvSession) -> Result<EnvStatus> {
    STATE.edit(|_: StoredSelections, json| {
        put(&mut json["selections"], &session.id, &SlotSelection::new());
        Ok(())
    })?;
    mark_opted_out(&DEFAULTS.read(&mut Vec::new()), &session.id, false)?;
    Ok(status(session))
}

/// Saves what the session shows as its workspace's default, or removes that default.
///
/// No other folder's default is touched. Each of the `started` sessions that would change keeps what it has, as its own.
pub fn set_default(session: &EnvSession, save: bool, started: &[EnvSession]) -> Result<EnvDefaultResult> {
    let no_folder = message!("This session has no folder to keep a default for.", "此会话没有可保存默认环境的目录。");
    let workspace = session.real_workspace().ok_or_else(|| Failure::new(ErrorCode::NoWorkspace, no_folder))?;
    let workspace = path_text(&workspace);
    let state: StoredSelections = STATE.read(&mut Vec::new());
    let shown = |session, defaults: &Defaults| state.of(session, defaults, &mut Vec::new()).0;

    let mut kept = Vec::new();
    DEFAULTS.edit(|before: Defaults, json| {
        let selection = if save { shown(session, &before) } else { SlotSelection::new() };
        if save && selection.is_empty() {
            return Err(Failure::new(
                ErrorCode::NothingChosen,
                message!("Choose an environment first.", "请先选择环境。"),
            ));
        }
        let is_own = before.workspaces.contains_key(&workspace);
        match (save, is_own, before.of(session, &mut Vec::new()).is_empty()) {
            (false, _, true) => return Ok(()),
            (false, false, false) => json["workspaces"][&workspace] = json!({}),
            _ => put(&mut json["workspaces"], &workspace, &selection),
        }

        let after: Defaults = serde_json::from_str(&json.to_string()).unwrap_or_default();
        let mut opted_out = before.opted_out.clone();
        for other in started.iter().filter(|other| other.id != session.id) {
            let had = shown(other, &before);
            if had == shown(other, &after) {
                continue;
            }
            if had.is_empty() {
                opted_out.push(other.id.clone());
            }
            kept.push((&other.id, had));
        }
        json["optedOut"] = opted_out.into();
        Ok(())
    })?;
    if kept.iter().any(|(_, selection)| !selection.is_empty()) {
        STATE.edit(|_: StoredSelections, json| {
            kept.iter().for_each(|(id, selection)| put(&mut json["selections"], id, selection));
            Ok(())
        })?;
    }
    Ok(EnvDefaultResult { status: status(session), kept_sessions: kept.len() })
}

/// An empty selection removes the key.
fn put(selections: &mut Value, key: &str, selection: &SlotSelection) {
    if !selection.is_empty() {
        selections[key] = json!(selection);
    } else if let Some(selections) = selections.as_object_mut() {
        selections.shift_remove(key);
    } else {
        *selections = json!({});
    }
}

fn mark_opted_out(known: &Defaults, id: &String, opts_out: bool) -> Result<()> {
    if known.opted_out.contains(id) == opts_out {
        return Ok(());
    }
    DEFAULTS.edit(|Defaults { mut opted_out, .. }, json| {
        opted_out.retain(|other| other != id);
        if opts_out {
            opted_out.push(id.clone());
        }
        json["optedOut"] = opted_out.into();
        Ok(())
    })
}
