//! Trust is the user's yes to one exact version of something that runs: its definition, and the scripts that it executes.

use super::{
    Item, Kind, Origin, Project, Scope,
    choices::Grant,
    scripts::{self, ExecutedFile, FoundScript, Invocation},
};
use crate::{
    failure::Result,
    files::{disk::Stamp, edit::Edit, text},
    secrets,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::path::{Path, PathBuf};

/// Beside `projects.json`: each text that the user trusted, under its digest, to show what changed later.
const REVIEWED_FOLDER: &str = "projects-trusted";
const MAX_REVIEWED_BYTES: u64 = 4 << 20;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "state", rename_all = "camelCase")]
#[schemars(rename = "SetupTrust")]
pub enum Trust {
    /// It is the user's own.
    NotNeeded,
    Given,
    NeverGiven,
    /// Another version was trusted.
    Lost {
        digest: String,
    },
}

/// What a feature says about something that an item runs.
#[derive(Default)]
pub struct Definition<'a> {
    /// Tells an item's programs apart, where it has several.
    pub slot: &'a str,
    /// Exactly what the user reviews, with everything that changes what runs: command, arguments, variables, address.
    pub text: String,
    /// With variables such as `${CLAUDE_PROJECT_DIR}` left as written.
    pub commands: Vec<Invocation<'a>>,
    /// Where it starts, if not in the folder of its item's origin.
    pub folder: Option<&'a Path>,
    /// The user's variables that it is given.
    pub secrets: Vec<String>,
    pub outside_sandbox: bool,
    /// Where it sends what the agent does.
    pub address: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "SetupProgram")]
pub struct Program {
    pub id: String,
    pub definition: String,
    /// The files that it executes. A change to one of them takes the trust away.
    pub scripts: Vec<String>,
    pub secrets: Vec<String>,
    pub outside_sandbox: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    pub digest: String,
    pub trust: Trust,
    /// The files of `scripts`, as they were when the digest was made.
    #[serde(skip)]
    pub script_texts: Vec<ExecutedFile>,
    /// What the digest is of.
    #[serde(skip)]
    reviewed: String,
    #[serde(skip)]
    folder: PathBuf,
    #[serde(skip)]
    enabled_in: Option<PathBuf>,
    #[serde(skip)]
    users_plugin: Option<String>,
    #[serde(skip)]
    has_left_sandbox: bool,
}

impl Project<'_> {
    /// Reads the scripts now, so call it just before each run.
    pub fn program(&self, item: &Item, definition: Definition) -> Program {
        let Definition { slot, text, commands, folder, secrets, outside_sandbox, address } = definition;
        let id = if slot.is_empty() { item.id.clone() } else { format!("{}@{slot}", item.id) };
        let grants = self.grants_for(&item.origin);
        let mut scripts = match item.origin.scope {
            Scope::Personal => Vec::new(),
            Scope::Project | Scope::Plugin => scripts::executed_by(self, &item.origin, folder, &commands),
        };
        let entry = self.entry_that_enables(&item.origin);
        let enabled_by = entry.map(|entry| &entry.origin);
        let users_plugin = match entry {
            Some(entry) if entry.origin.scope == Scope::Personal => entry.name.clone(),
            _ => grants
                .iter()
                .filter(|grant| grant.folder == item.origin.folder)
                .find_map(|grant| grant.users_plugin.clone()),
        };

        // The file's id and not the item's, so that a hook stays trusted when another is added above it.
        let mut head = format!("{}\n{text}\n", self.id_of(item.kind, &item.path, None));
        if !secrets.is_empty() {
            head += &format!("is given: {}\n", secrets.join(", "));
        }
        if self.has_trust_from_before(&head, &scripts, &grants) {
            scripts.retain(|script| script.is_spelled_out);
        }
        let reviewed = reviewed_text(&head, &scripts);
        let scripts: Vec<_> = scripts.into_iter().map(|script| script.file).collect();
        let digest = text::sha256(&reviewed);

        let trust = if item.origin.scope == Scope::Personal {
            Trust::NotNeeded
        } else if grants.iter().any(|grant| grant.digest == digest) {
            Trust::Given
        } else {
            let earlier = grants.iter().find(|grant| grant.id == id);
            earlier.map_or(Trust::NeverGiven, |grant| Trust::Lost { digest: grant.digest.clone() })
        };
        let has_left_sandbox = grants.iter().any(|grant| grant.digest == digest && grant.has_left_sandbox);
        Program {
            id,
            definition: text,
            scripts: scripts.iter().map(|script| script.name.clone()).collect(),
            script_texts: scripts,
            secrets,
            outside_sandbox: outside_sandbox || has_left_sandbox,
            has_left_sandbox,
            address,
            digest,
            trust,
            reviewed,
            users_plugin,
            folder: item.origin.folder.clone(),
            enabled_in: enabled_by.filter(|origin| origin.scope == Scope::Project).map(|origin| origin.folder.clone()),
        }
    }

    /// Earlier releases found only the scripts that are spelled out. Their trust holds while each other script is older
    /// than the kept text of that trust.
    fn has_trust_from_before(&self, head: &str, scripts: &[FoundScript], grants: &[&Grant]) -> bool {
        let (spelled_out, others): (Vec<_>, Vec<_>) = scripts.iter().partition(|script| script.is_spelled_out);
        if others.is_empty() {
            return false;
        }
        let digest = text::sha256(reviewed_text(head, spelled_out));
        let kept = reviewed_file(&self.user.dsh_home, &digest).and_then(|file| std::fs::metadata(file).ok());
        grants.iter().any(|grant| grant.digest == digest)
            && kept.is_some_and(|kept| others.iter().all(|script| script.is_older_than(Stamp::of(&kept))))
    }

    pub fn grants_of_all_projects(&self) -> impl Iterator<Item = &Grant> {
        self.choices.projects.values().flat_map(|choices| choices.trusted.values().flatten())
    }

    fn grants_for(&self, origin: &Origin) -> Vec<&Grant> {
        match (origin.scope, self.entry_that_enables(origin).map(|entry| entry.origin.scope)) {
            (Scope::Personal, _) => Vec::new(),
            // A plugin that the user enables for every project is trusted once, in any of them.
            (Scope::Plugin, Some(Scope::Personal)) => {
                self.grants_of_all_projects().filter(|grant| grant.folder == origin.folder).collect()
            }
            (Scope::Plugin, None) => {
                self.choices.plugins.get(&origin.folder).iter().flat_map(|plugin| &plugin.trusted).collect()
            }
            _ => self.own_choices().iter().flat_map(|choices| choices.trusted.values().flatten()).collect(),
        }
    }

    /// Whether one of this checkout's grants is for the session's folders, or for a plugin that they enable or enabled.
    pub fn is_in_reach(&self, grant: &Grant) -> bool {
        self.folders.contains(grant.enabled_in.as_ref().unwrap_or(&grant.folder))
            || self.enabled_plugins().iter().any(|plugin| plugin.folder.as_ref() == Some(&grant.folder))
            || self.has_current_copy(grant)
    }

    /// What the user has trusted of one kind in this checkout and in the plugins, whether or not it is still there.
    pub fn granted(&self, kind: Kind) -> impl Iterator<Item = &Grant> {
        let own = self.own_choices().zip(self.root()).and_then(|(choices, root)| choices.trusted.get(root));
        let is_switched_off = |grant: &Grant| {
            let mut plugins = self.enabled_plugins().iter().filter(|plugin| plugin.item.obstacle.is_some());
            plugins.any(|plugin| plugin.folder.as_ref() == Some(&grant.folder))
        };
        let own = own
            .into_iter()
            .flatten()
            .filter(move |grant| grant.users_plugin.is_none() && self.is_in_reach(grant) && !is_switched_off(grant));
        let own = own.chain(self.grants_of_all_projects().filter(|grant| self.counts_on_users_plugin(grant)));
        let of_plugins = self.choices.plugins.values().flat_map(|plugin| &plugin.trusted);
        let prefix = format!("{}:", kind.word());
        own.chain(of_plugins).filter(move |grant| grant.id.starts_with(&prefix))
    }
}

impl Program {
    pub fn may_run(&self) -> bool {
        matches!(self.trust, Trust::NotNeeded | Trust::Given)
    }

    /// A unified diff from the version that was trusted. `None` unless trust was lost and that version is still kept.
    pub fn difference(&self, dsh_home: &Path) -> Option<String> {
        let Trust::Lost { digest } = &self.trust else { return None };
        let before = text::read(&reviewed_file(dsh_home, digest)?, MAX_REVIEWED_BYTES).ok()?;
        let now = text::normalise(self.reviewed_as_stored());
        Some(similar::TextDiff::from_lines(&before, &now).unified_diff().context_radius(2).to_string())
    }

    /// Keeps the reviewed text, and gives what to store in the choices.
    pub fn grant(&self, dsh_home: &Path) -> Result<Grant> {
        if let Some(file) = reviewed_file(dsh_home, &self.digest) {
            let edit = Edit { cap: MAX_REVIEWED_BYTES, private: true, ..Edit::default() };
            edit.apply(&file, |_| Ok(self.reviewed_as_stored().replace('\0', "\u{fffd}")))?;
        }
        Ok(Grant {
            id: self.id.clone(),
            digest: self.digest.clone(),
            folder: self.folder.clone(),
            definition: as_stored(&self.definition),
            enabled_in: self.enabled_in.clone(),
            users_plugin: self.users_plugin.clone(),
            has_left_sandbox: self.has_left_sandbox,
        })
    }

    fn reviewed_as_stored(&self) -> String {
        self.reviewed.replacen(&self.definition, &as_stored(&self.definition), 1)
    }
}

impl Grant {
    /// Earlier releases stored a definition with its secrets.
    pub fn has_definition(&self, definition: &str) -> bool {
        self.definition == definition || self.definition == as_stored(definition)
    }
}

fn as_stored(definition: &str) -> String {
    secrets::fingerprint_definition(definition, |secret| text::digest(secret))
}

fn reviewed_text<'a>(head: &str, scripts: impl IntoIterator<Item = &'a FoundScript>) -> String {
    let section = |script: &FoundScript| format!("\n=== {} ===\n{}\n", script.file.name, script.file.content);
    [head.to_owned()].into_iter().chain(scripts.into_iter().map(section)).collect()
}

fn reviewed_file(dsh_home: &Path, digest: &str) -> Option<PathBuf> {
    let is_digest = digest.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_digest.then(|| dsh_home.join(REVIEWED_FOLDER).join(format!("{digest}.txt")))
}

/// Deletes the kept texts of grants that were withdrawn.
pub fn discard_reviewed<'a>(dsh_home: &Path, digests: impl Iterator<Item = &'a str>) {
    for file in digests.filter_map(|digest| reviewed_file(dsh_home, digest)) {
        // One that stays is only a few kilobytes of litter.
        let _ = std::fs::remove_file(file);
    }
}
