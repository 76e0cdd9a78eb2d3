//! What agent setup a folder has, where each item comes from, and whether the user lets it load.
//!
//! Features ask a [`Project`] for the files of their kind, and so never know a folder's name themselves. Only the
//! settings that several features share are understood here. Any other content is the feature's job, and `setup` puts
//! their findings into one list.

pub mod choices;
mod enabled_plugins;
mod env;
mod find;
mod item;
mod location;
mod plugin;
mod scripts;
pub mod settings;
pub mod table;
mod trust;

pub use enabled_plugins::EnabledPlugin;
pub use env::Variables;
pub use find::{FoundPlace, SetupFile, unsupported};
pub use item::{Item, Obstacle, Status};
pub use location::Location;
pub use plugin::is_plugin;
pub use scripts::{ExecutedFile, Invocation};
pub use table::{Kind, Loads, Place, Root, Tool};
pub use trust::{Definition, Program, Trust, discard_reviewed};

use crate::{
    failure::Failure,
    files::{
        boundary::Boundary,
        locate::Locator,
        paths::{self, UserFolders},
    },
    git::Checkout,
};
use choices::{Choices, ProjectChoices};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
};

/// Whose an item is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "SetupScope")]
pub enum Scope {
    Project,
    Personal,
    Plugin,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "SetupOrigin")]
pub struct Origin {
    pub tool: Tool,
    pub scope: Scope,
    /// The project's folder, the home folder or the plugin's folder (`CLAUDE_PLUGIN_ROOT`) that holds it.
    pub folder: PathBuf,
}

/// A session's folder, with the user's choices for it. It lives for one request.
pub struct Project<'a> {
    pub locator: &'a Locator<'a>,
    pub boundary: &'a Boundary<'a>,
    pub user: &'a UserFolders,
    /// Why `projects.json` could not be read. Nothing counts as used or trusted then, so tell the user.
    pub problem: Option<Failure>,
    /// The session's folder and those above it, up to the project's root.
    pub folders: Vec<PathBuf>,
    /// The folder under which choices are stored: the main checkout, also for a linked worktree.
    key: Option<PathBuf>,
    choices: Choices,
    layers: OnceLock<Vec<settings::Layer>>,
    enabled_plugins: OnceLock<Vec<EnabledPlugin>>,
}

impl<'a> Project<'a> {
    pub fn open(
        locator: &'a Locator<'a>,
        boundary: &'a Boundary<'a>,
        user: &'a UserFolders,
        cwd: Option<&Path>,
    ) -> Self {
        let (choices, problem) = match Choices::read(locator, &user.dsh_home) {
            Ok(choices) => (choices, None),
            Err(failure) => (Choices::default(), Some(failure)),
        };
        let root = boundary.project.as_deref();
        let mut folders = Vec::new();
        if let (Some(root), Some(cwd)) = (root, cwd) {
            let cwd = locator.resolve(&paths::tidy(cwd));
            folders.extend(cwd.ancestors().take_while(|folder| folder.starts_with(root)).map(Path::to_owned));
        }
        let key = root.map(|root| key_of(locator, root, &choices));
        let (layers, enabled_plugins) = Default::default();
        Self { locator, boundary, user, problem, folders, key, choices, layers, enabled_plugins }
    }

    /// `None` in the home folder and above it, where only personal setup counts.
    pub fn root(&self) -> Option<&Path> {
        self.boundary.project.as_deref()
    }

    pub fn key(&self) -> Option<&Path> {
        self.key.as_deref()
    }

    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    pub fn own_choices(&self) -> Option<&ProjectChoices> {
        self.choices.projects.get(self.key.as_ref()?)
    }

    pub fn is_used(&self) -> bool {
        self.own_choices().is_some_and(|choices| choices.used)
    }

    /// For `check`, which judges a project's files whether or not this user has said yes to them.
    pub fn as_if_used(mut self) -> Self {
        self.choices = Choices::default();
        // Which plugins are installed differs from machine to machine.
        (self.layers, self.enabled_plugins) = (OnceLock::new(), Vec::new().into());
        self.after_use()
    }

    /// As `project use` would leave it, with the user's other choices.
    pub fn after_use(mut self) -> Self {
        if let Some(key) = &self.key {
            self.choices.project(key).used = true;
        }
        self
    }

    /// For a list that also shows what the user has not said yes to, or has switched off.
    pub fn with_everything_on(mut self) -> Self {
        if let Some(key) = &self.key {
            let own = self.choices.project(key);
            own.used = true;
            own.off.clear();
        }
        self
    }

    /// Whether the user's choices let a place load. The setting `projectRules` is the injector's to add.
    pub fn loads(&self, place: &Place) -> bool {
        match (place.loads, place.root) {
            (Loads::Always, _) => true,
            (Loads::Never, _) => false,
            (_, Root::Project) => self.own_choices().is_some_and(|own| own.used || own.folders.contains(place.path)),
            (_, Root::Home | Root::DshHome) => self.choices.personal,
            (_, Root::Plugin) => true,
        }
    }

    /// Whether the user has said yes to the project, to their own setup, or to the settings that enable a plugin.
    pub fn has_chosen(&self, origin: &Origin) -> bool {
        match origin.scope {
            Scope::Project => self.is_used(),
            Scope::Personal => self.choices.personal || origin.tool == Tool::Dsh,
            Scope::Plugin => !self.is_unused_plugin(origin),
        }
    }

    fn is_unused_plugin(&self, origin: &Origin) -> bool {
        self.entry_that_enables(origin).is_some_and(|entry| entry.obstacle.is_some())
    }

    /// Whether the user's trust in an origin's programs is stored with this project's choices.
    pub fn holds_trust_for(&self, origin: &Origin) -> bool {
        origin.scope == Scope::Project || self.entry_that_enables(origin).is_some()
    }

    /// An item's name in the stored choices, such as `mcp:.mcp.json#github`. It is the same in every worktree.
    pub fn id_of(&self, kind: Kind, path: &Path, part: Option<&str>) -> String {
        let relative = self.root().and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path);
        let spelled = paths::with_slashes(relative);
        match part {
            Some(part) => format!("{}:{spelled}#{part}", kind.word()),
            None => format!("{}:{spelled}", kind.word()),
        }
    }

    /// Whether the user has switched this item off for this project.
    pub fn is_switched_off(&self, id: &str) -> bool {
        self.own_choices().is_some_and(|choices| choices.off.contains(id))
    }
}

fn key_of(locator: &Locator, root: &Path, choices: &Choices) -> PathBuf {
    match Checkout::at(locator, root).filter(Checkout::is_linked_worktree) {
        // Version 0.1.0 stored the choices for a submodule's worktree under the submodule's git folder.
        Some(worktree) if choices.projects.contains_key(&worktree.common_folder) => worktree.common_folder,
        Some(worktree) => worktree.main_root().to_owned(),
        None => root.to_owned(),
    }
}
