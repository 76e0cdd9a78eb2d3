//! What is kept of a drafting session, so that its cards outlive the page and dsh. A stored format.

use crate::{
    check::backtest::LoggedCall,
    failure::{ErrorCode, Failure, Result},
    files::{
        edit::{self, Edit},
        paths, text,
    },
    gate::Wordings,
    message,
    message::Language,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::PathBuf;

const VERSION: u64 = 1;
const MAX_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    version: u64,
    pub language: Language,
    /// The folder and the workspace of the chat that asked for the drafts.
    pub cwd: PathBuf,
    pub workspace_id: Option<String>,
    /// That chat's last calls. The model counts them from 1.
    pub calls: Vec<LoggedCall>,
    pub drafts: Vec<RuleDraft>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RuleDraft {
    pub name: String,
    pub sentence: String,
    pub place: Option<SentencePlace>,
    /// The folder that its globs start from, from the project's root.
    pub base: String,
    /// The number of the call that broke the rule.
    pub mistake: Option<usize>,
    /// The guard as a rule file of its own, which is what the user edits.
    pub text: String,
    /// Its body is a recipe's or the user's, and would be lost in another file's header.
    pub needs_own_file: bool,
    pub is_edited: bool,
    pub state: DraftState,
    pub destination: Destination,
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct SentencePlace {
    /// From the project's root.
    pub path: String,
    pub line: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum DraftState {
    #[default]
    Open,
    Approved,
    Declined,
}

/// Exactly what an approval writes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Destination {
    /// From the project's root.
    pub path: String,
    /// That of the rule file whose header gets `added`. `None` for a new file, of which `added` is all.
    pub version: Option<String>,
    pub added: String,
}

/// One thing that the proof has found.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "DraftEvidence")]
pub struct Evidence {
    pub is_warning: bool,
    pub text: Wordings,
    pub examples: Vec<Wordings>,
}

impl RuleDraft {
    /// A decision names it, and so cannot apply to a draft that the user has not seen.
    pub fn digest(&self) -> String {
        let Destination { path, version, added } = &self.destination;
        text::digest(serde_json::json!([self.name, self.text, path, version, added]).to_string())
    }
}

impl Record {
    pub fn new(language: Language, cwd: PathBuf, workspace_id: Option<String>, calls: Vec<LoggedCall>) -> Self {
        Self { version: VERSION, language, cwd, workspace_id, calls, drafts: Vec::new() }
    }
}

/// One session's file.
pub struct Store(PathBuf);

impl Store {
    pub fn of(session: &str) -> Self {
        Self(paths::dsh_home().join("rule-drafts").join(format!("{}.json", text::digest(session))))
    }

    pub fn create(&self, record: &Record) -> Result<()> {
        self.write(|_| json_of(record))
    }

    pub fn load(&self) -> Result<Record> {
        self.parse(edit::load(&self.0, MAX_BYTES)?.map(|loaded| loaded.text).as_deref())
    }

    /// Runs under a lock, and saves nothing if `change` fails.
    pub fn change(&self, change: impl FnOnce(&mut Record) -> Result<()>) -> Result<()> {
        self.write(|json| {
            let mut record = self.parse(json)?;
            change(&mut record)?;
            json_of(&record)
        })
    }

    fn write(&self, change: impl FnOnce(Option<&str>) -> Result<String>) -> Result<()> {
        Edit { cap: MAX_BYTES, private: true, ..Edit::default() }.apply(&self.0, change).map(drop)
    }

    fn parse(&self, json: Option<&str>) -> Result<Record> {
        let problem = match json.map(serde_json::from_str::<Value>) {
            None => message!("is missing", "已丢失"),
            Some(Ok(value)) if value["version"].as_u64() > Some(VERSION) => {
                message!("is from a later release", "来自更新的版本")
            }
            Some(value) => match value.and_then(serde_json::from_value) {
                Ok(record) => return Ok(record),
                Err(_) => message!("is damaged", "已损坏"),
            },
        };
        let problem = message!(
            "The drafts of this session cannot be read: {file} {problem}. Start again with /rule draft.",
            "无法读取此会话的草稿：{file} {problem}。请用 /rule draft 重新开始。",
            file = self.0.display()
        );
        Err(Failure::new(ErrorCode::CorruptState, problem))
    }
}

fn json_of(record: &Record) -> Result<String> {
    serde_json::to_string(record).map_err(|error| Failure::new(ErrorCode::Io, error.to_string()))
}
