//! The JSON files in dsh's home. A file that cannot be understood is reported and never written.

use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        edit::Edit,
        paths,
        text::{self, Fault},
    },
    message,
    message::Message,
};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::{fmt::Display, path::PathBuf};

const CAP: u64 = 64 << 20;

pub struct EnvStore {
    name: &'static str,
    /// What an absent or empty file stands for.
    blank: &'static str,
}

/// Each session's selection, in the format of the plugin dsh-envsel.
pub const STATE: EnvStore = EnvStore { name: "envsel-state.json", blank: r#"{"version":1,"selections":{}}"# };
/// The paths that the user has added, in dsh-envsel's format.
pub const PINS: EnvStore = EnvStore { name: "envsel-pinned.json", blank: "[]" };
/// Our own file, for what dsh-envsel's formats have no place for.
pub const DEFAULTS: EnvStore =
    EnvStore { name: "session-env-defaults.json", blank: r#"{"version":1,"workspaces":{},"optedOut":[]}"# };

/// The only version of the versioned files. Reading any other is an error.
#[derive(Default, serde::Deserialize)]
#[serde(try_from = "u64")]
pub struct VersionOne;

impl TryFrom<u64> for VersionOne {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        if version == 1 { Ok(Self) } else { Err(format!("version {version} is not known to this release")) }
    }
}

impl EnvStore {
    fn path(&self) -> PathBuf {
        paths::dsh_home().join(self.name)
    }

    fn corrupt(&self, why: impl Display) -> Failure {
        let path = self.path();
        let message = message!(
            "{path} cannot be used ({why}). It is left as it is: mend it or move it away.",
            "{path} 无法使用（{why}）。文件未被改动：请修复或移走它。",
            path = path.display()
        );
        Failure::new(ErrorCode::CorruptState, message)
    }

    fn parse<T: DeserializeOwned>(&self, text: Option<&str>) -> Result<T> {
        let text = text.filter(|text| !text.trim().is_empty()).unwrap_or(self.blank);
        // serde would also read a struct from a list.
        if !text.trim_start().starts_with(&self.blank[..1]) {
            let bracket = &self.blank[..1];
            return Err(self.corrupt(message!("it does not start with {bracket}", "它不是以 {bracket} 开头")));
        }
        serde_json::from_str(text).map_err(|error| {
            let line = error.line();
            self.corrupt(if error.is_data() {
                message!(
                    "line {line} has a version or a value that this release does not know",
                    "第 {line} 行的版本或取值是此版本无法识别的"
                )
            } else {
                message!("the JSON breaks off at line {line}", "JSON 在第 {line} 行有语法错误")
            })
        })
    }

    /// A file that cannot be used counts as blank, with a warning.
    pub fn read<T: DeserializeOwned + Default>(&self, warnings: &mut Vec<Message>) -> T {
        let parsed = match text::read(&self.path(), CAP) {
            Ok(text) => self.parse(Some(&text)),
            Err(Fault::Missing) => self.parse(None),
            Err(fault) => Err(self.corrupt(fault)),
        };
        parsed.map_err(|failure| warnings.push(failure.message)).unwrap_or_default()
    }

    /// Lets `change` work on the whole JSON under a lock, once it is known to be a `T`. What it leaves alone is kept.
    pub fn edit<T: DeserializeOwned>(&self, change: impl FnOnce(T, &mut Value) -> Result<()>) -> Result<()> {
        let edit = Edit { cap: CAP, ..Edit::default() };
        let rewrite = |text: Option<&str>| {
            let mut json = self.parse(text)?;
            change(self.parse(text)?, &mut json)?;
            Ok(format!("{json:#}\n"))
        };
        edit.apply(&self.path(), rewrite).map(drop)
    }
}
