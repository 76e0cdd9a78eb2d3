//! An environment: as it is stored, and as it is shown.

use super::{layout, manager::Manager, scope::EnvSession};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::paths,
    message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    fmt,
    path::{Path, PathBuf},
    str::FromStr,
};

/// Names that many environments have, so that only the folder tells them apart.
const COMMON_NAMES: [&str; 4] = [".venv", "venv", ".env", "env"];

/// A session chooses one environment for each of these.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "EnvSlot")]
pub enum Slot {
    Python,
    R,
    Cli,
}

impl Slot {
    pub const ALL: [Self; 3] = [Self::Python, Self::R, Self::Cli];

    pub fn key(self) -> &'static str {
        match self {
            Self::Python => "python",
            Self::R => "r",
            Self::Cli => "cli",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Python => "Python",
            Self::R => "R",
            Self::Cli => "CLI",
        }
    }

    pub fn variable(self) -> &'static str {
        match self {
            Self::Python => "DSH_ENV_PYTHON",
            Self::R => "DSH_ENV_RSCRIPT",
            Self::Cli => "DSH_ENV_CLI_PREFIX",
        }
    }
}

impl FromStr for Slot {
    type Err = Failure;

    fn from_str(typed: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|slot| typed.trim().eq_ignore_ascii_case(slot.key())).ok_or_else(|| {
            Failure::new(
                ErrorCode::UnknownSlot,
                message!(
                    "There is no slot \"{typed}\". The slots are python, r and cli.",
                    "没有“{typed}”这一项。可用的项是 python、r 和 cli。"
                ),
            )
        })
    }
}

/// The only kinds that dsh-envsel can read back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "EnvKind")]
pub enum EnvironmentKind {
    Conda,
    R,
    Wsl,
    #[serde(other)]
    Custom,
}

/// One slot's value in envsel-state.json.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "EnvEntry")]
pub struct Entry {
    pub kind: EnvironmentKind,
    pub name: String,
    pub prefix: String,
    pub python: Option<String>,
    pub rscript: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distro: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub python_command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rscript_command: Option<String>,
}

pub(super) fn path_text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The folder's name, but `python3` for `/usr/bin/python3` and `system` for an R in `/usr`.
fn name_for(prefix: &Path, python: Option<&Path>) -> String {
    if layout::is_shared(prefix) {
        return python.map_or("system", layout::name_of).to_owned();
    }
    path_text(prefix.file_name().map_or(prefix, Path::new))
}

impl Entry {
    /// With the interpreters that `prefix` holds.
    pub(super) fn at(kind: EnvironmentKind, prefix: &Path) -> Self {
        Self::with(kind, prefix, layout::python(prefix), layout::rscript(prefix))
    }

    pub(super) fn with(
        kind: EnvironmentKind,
        prefix: &Path,
        python: Option<PathBuf>,
        rscript: Option<PathBuf>,
    ) -> Self {
        let name = name_for(prefix, python.as_deref());
        let (python, rscript) = (python.as_deref().map(path_text), rscript.as_deref().map(path_text));
        Self {
            kind,
            name,
            prefix: path_text(prefix),
            distro: None,
            python_command: python.clone(),
            rscript_command: rscript.clone(),
            python,
            rscript,
        }
    }

    pub(super) fn root(&self) -> &Path {
        Path::new(&self.prefix)
    }

    /// What to call it in this session: its name, or its path where the name is a common one such as `.venv`.
    pub(super) fn label(&self, session: &EnvSession) -> String {
        if !self.is_wsl() && layout::is_shared(self.root()) {
            // The stored name may be the folder's, such as `usr`.
            return name_for(self.root(), self.python.as_deref().map(Path::new));
        }
        if self.is_wsl() || self.kind == EnvironmentKind::Conda || !COMMON_NAMES.contains(&self.name.as_str()) {
            return self.name.clone();
        }
        let workspaces = [session.workspace.clone(), session.real_workspace()];
        let holder = workspaces.iter().flatten().find(|workspace| self.root().starts_with(workspace));
        paths::shortened(self.root(), holder.map(PathBuf::as_path), paths::home().as_deref())
    }

    pub(super) fn is_wsl(&self) -> bool {
        self.kind == EnvironmentKind::Wsl
    }

    /// What a slot uses: an interpreter, or the prefix. `None` when the entry cannot fill the slot.
    pub(super) fn target(&self, slot: Slot) -> Option<&str> {
        match slot {
            Slot::Python => self.python.as_deref(),
            Slot::R => self.rscript.as_deref(),
            Slot::Cli => Some(&self.prefix),
        }
    }

    /// The value of the slot's variable.
    pub(super) fn invocation(&self, slot: Slot) -> Option<String> {
        let stored = match slot {
            Slot::Python => self.python_command.clone(),
            Slot::R => self.rscript_command.clone(),
            Slot::Cli if self.is_wsl() => Some(self.id()),
            Slot::Cli => None,
        };
        stored.or_else(|| self.target(slot).map(str::to_owned))
    }

    /// The prefix. For a second Python in it, such as `/usr/bin/python3.12`, that Python's path.
    pub(super) fn id(&self) -> String {
        if self.is_wsl() {
            return format!("wsl:{}:{}", self.distro.as_deref().unwrap_or_default(), self.prefix);
        }
        let is_unusual = |python: &Path| layout::python(self.root()).map_or(python.exists(), |usual| usual != python);
        self.python.as_ref().filter(|python| is_unusual(python.as_ref())).unwrap_or(&self.prefix).clone()
    }

    /// Asking WSL would start a virtual machine, so its entries count as present.
    pub(super) fn is_missing(&self, slot: Slot) -> bool {
        match self.target(slot).map(Path::new) {
            None => true,
            Some(_) if self.is_wsl() => false,
            Some(target) if !target.is_absolute() => true,
            Some(target) if slot == Slot::Cli => !target.is_dir(),
            Some(target) => !layout::is_program(target),
        }
    }
}

/// An entry with what its files say about it now.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Environment {
    #[serde(flatten)]
    pub entry: Entry,
    /// An address that does not depend on what else is listed.
    pub id: String,
    /// What to call it in this session. Unlike its name, this tells two `.venv` folders apart.
    pub label: String,
    pub manager: Manager,
    pub python_version: Option<String>,
    pub r_version: Option<String>,
}

impl Environment {
    pub(super) fn new(entry: Entry, session: &EnvSession) -> Self {
        let (root, is_local) = (entry.root(), !entry.is_wsl());
        let python = entry.python.as_deref().filter(|_| is_local);
        Self {
            id: entry.id(),
            label: entry.label(session),
            manager: match entry.kind {
                EnvironmentKind::Conda => Manager::Conda,
                EnvironmentKind::R => Manager::R,
                EnvironmentKind::Wsl => Manager::Wsl,
                EnvironmentKind::Custom => Manager::of(root),
            },
            python_version: python.and_then(|python| layout::python_version(root, Path::new(python))),
            r_version: entry.rscript.as_ref().filter(|_| is_local).and_then(|_| layout::r_version(root)),
            entry,
        }
    }

    /// Such as `Python 3.12.1`.
    pub(super) fn interpreter(&self, slot: Slot) -> Option<String> {
        let version = match slot {
            Slot::Python => &self.python_version,
            Slot::R => &self.r_version,
            Slot::Cli => return None,
        };
        self.entry.target(slot)?;
        Some(version.as_ref().map_or_else(|| slot.title().into(), |version| format!("{} {version}", slot.title())))
    }

    /// Such as `analysis (conda, Python 3.12.1)`.
    pub(super) fn describe(&self, slot: Slot) -> String {
        let facts = [Some(self.manager.word().to_owned()), self.entry.distro.clone(), self.interpreter(slot)];
        let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        format!("{} ({})", OneLine(&self.label), OneLine(&facts))
    }
}

/// A name or path that cannot start a line of its own in the text around it.
pub(super) struct OneLine<'a>(pub &'a str);

impl fmt::Display for OneLine<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            _ if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') => c.escape_default().fmt(formatter),
            _ => c.fmt(formatter),
        })
    }
}
