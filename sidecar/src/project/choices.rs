//! `$DSH_HOME/projects.json`: what the user has said yes to. All profiles share it.

use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{disk::Node, edit::Edit, locate::Locator, text::Fault},
    message,
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

const FILE_NAME: &str = "projects.json";
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 4 << 20;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    version: u64,
    /// The user's own folders of other tools load in every project.
    pub personal: bool,
    /// By the plugin's folder.
    pub plugins: BTreeMap<PathBuf, PluginChoices>,
    /// By the real path of the project's main checkout.
    pub projects: BTreeMap<PathBuf, ProjectChoices>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PluginChoices {
    pub trusted: Vec<Grant>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProjectChoices {
    pub used: bool,
    /// The user was offered this project's setup and said no.
    pub declined: bool,
    /// The ids of the items that are switched off.
    pub off: BTreeSet<String>,
    /// Rule folders, such as `.cursor/rules`, that load although the project is not used.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub folders: BTreeSet<String>,
    /// By checkout, since two worktrees can hold two versions of a hook. A grant counts in all of them.
    pub trusted: BTreeMap<PathBuf, Vec<Grant>>,
    /// The digests of the programs that the user left untrusted at the last choice, and so is not asked about again.
    #[serde(rename = "leftUntrusted", skip_serializing_if = "BTreeSet::is_empty")]
    pub left_untrusted: BTreeSet<String>,
}

/// The user's yes to one version of one program.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    pub id: String,
    pub digest: String,
    /// The folder of the item's origin.
    pub folder: PathBuf,
    /// Kept so that a guard which is edited or deleted can still be recognised. Its secrets are left out.
    pub definition: String,
    /// Of a plugin's program: the project's folder whose settings enable that plugin.
    #[serde(rename = "enabledIn", default, skip_serializing_if = "Option::is_none")]
    pub enabled_in: Option<PathBuf>,
    /// Of a program of a plugin that the user's own settings enable: its name there, which outlasts an update.
    #[serde(rename = "usersPlugin", default, skip_serializing_if = "Option::is_none")]
    pub users_plugin: Option<String>,
    /// The user lets this version of a project's hook run outside dsh's sandbox.
    #[serde(default, rename = "outsideSandbox", skip_serializing_if = "std::ops::Not::not")]
    pub has_left_sandbox: bool,
}

pub fn file_in(dsh_home: &Path) -> PathBuf {
    dsh_home.join(FILE_NAME)
}

impl Choices {
    pub(super) fn read(locator: &Locator, dsh_home: &Path) -> Result<Self> {
        let path = file_in(dsh_home);
        let text = locator.folder(&path).and_then(|file| match file.node {
            Node::File(stamp) => locator.disk.read(&file.real, stamp, MAX_BYTES),
            _ => Err(Fault::NotRegular),
        });
        match text {
            // A crash or a full disk leaves an empty file. It holds nothing to lose, so `edit` may replace it.
            Ok(text) if text.content.trim().is_empty() => {
                let advice = message!(
                    "{path} is empty, so no project counts as used or trusted; restore it, or delete it and choose again",
                    "{path} 是空的，因此没有项目被视为已启用或已信任；请恢复它，或删除后重新选择",
                    path = path.display()
                );
                Err(Failure::new(ErrorCode::CorruptState, advice))
            }
            Ok(text) => Self::parse(&text.content, &path),
            Err(Fault::Missing) => Ok(Self::default()),
            Err(fault) => Err(fault.at(&path)),
        }
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let path = path.display();
        let choices: Self = serde_json::from_str(text).map_err(|error| {
            let line = error.line();
            let advice = message!(
                "{path} is damaged at line {line}, so no project counts as used or trusted; mend it, or delete it and choose again",
                "{path} 第 {line} 行已损坏，因此没有项目被视为已启用或已信任；请修复它，或删除后重新选择"
            );
            Failure::new(ErrorCode::CorruptState, advice)
        })?;
        if choices.version > VERSION {
            let advice = message!(
                "{path} was written by a newer version of this plugin; upgrade the plugin",
                "{path} 由更新版本的插件写入；请升级插件"
            );
            return Err(Failure::new(ErrorCode::Incompatible, advice));
        }
        Ok(choices)
    }

    /// Applies `change` under the file's lock. A file that cannot be read is refused, not replaced.
    pub fn edit(dsh_home: &Path, change: impl FnOnce(&mut Self)) -> Result<()> {
        let path = file_in(dsh_home);
        let edit = Edit { cap: MAX_BYTES, private: true, ..Edit::default() };
        edit.apply(&path, |text| {
            let mut choices = Self::parse(text.unwrap_or_default(), &path)?;
            change(&mut choices);
            choices.version = VERSION;
            choices.projects.retain(|_, project| *project != ProjectChoices::default());
            let json = serde_json::to_string_pretty(&choices);
            json.map(|json| json + "\n").map_err(|error| Failure::new(ErrorCode::InvalidPath, error.to_string()))
        })?;
        Ok(())
    }

    pub fn project(&mut self, key: &Path) -> &mut ProjectChoices {
        self.projects.entry(key.to_owned()).or_default()
    }
}
