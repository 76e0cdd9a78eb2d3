//! The guards that a chat has met. They are kept as they were read, so that editing a rule does not lift them.

use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        cache::{Cache, Weighed},
        text,
    },
    guard::{Guard, GuardSource, Guards, rule::MAX_RULE_BYTES},
    message,
    permission::lists,
    project::{Kind, table},
    rules::{
        SessionFacts,
        sources::{self, DiskView},
    },
};
use serde::{Deserialize, Serialize};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

const FORMAT_VERSION: u32 = 1;

/// The form that travels with each request. It is also stored, for a chat that is resumed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pins {
    version: u32,
    pub root: PathBuf,
    pub home: Option<PathBuf>,
    pub sources: Vec<GuardSource>,
}

#[derive(Default)]
pub struct PinnedGuards {
    pub pins: Pins,
    pub guards: Guards,
    pub digest: String,
}

impl Weighed for PinnedGuards {
    fn bytes(&self) -> usize {
        self.pins.sources.iter().map(|source| 8_000 + 4 * source.header.len()).sum()
    }
}

impl PinnedGuards {
    /// An empty text stands for none.
    pub fn read(json: &str) -> Result<Arc<Self>> {
        static COMPILED: Cache<String, (), Arc<PinnedGuards>> = Cache::with_mebibytes(64);
        if json.is_empty() {
            return Ok(Arc::default());
        }
        if let Some(known) = COMPILED.get(json, &()) {
            return Ok(known);
        }
        let pins = serde_json::from_str(json).ok().filter(|pins: &Pins| pins.version == FORMAT_VERSION).ok_or_else(|| {
            let problem = message!(
                "This chat's file in $DSH_HOME/kept-guards is damaged or from a newer version; delete it, or start a new chat.",
                "本对话在 $DSH_HOME/kept-guards 中的文件已损坏或来自更新的版本；请删除它，或开始新对话。"
            );
            Failure::new(ErrorCode::CorruptState, problem)
        })?;
        let guards =
            pins.sources.iter().filter_map(|source| Guard::new(source.clone(), pins.home.as_deref())).collect();
        let pinned = Arc::new(Self { pins, guards: Guards::new(guards), digest: text::digest(json) });
        COMPILED.insert(json.to_owned(), (), pinned.clone());
        Ok(pinned)
    }

    pub fn root(&self) -> &Path {
        &self.pins.root
    }
}

impl Pins {
    pub fn new(view: &DiskView, mut sources: Vec<GuardSource>) -> Self {
        sources.sort();
        let root = view.root().map(Path::to_owned).unwrap_or_default();
        Self { version: FORMAT_VERSION, root, home: view.home().map(Path::to_owned), sources }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

/// The digest of the settings that the team commits with the project, if there are any.
pub fn team_settings(view: &DiskView) -> Option<String> {
    let place = table::places(Kind::Instructions).find(|place| sources::project_settings::is_settings_file(place))?;
    let file =
        view.locator.folder(&view.root()?.join(place.path)).ok().filter(|file| view.boundary.admit(file).is_ok())?;
    Some(view.read_up_to(&file, MAX_RULE_BYTES).ok()?.digest.clone())
}

/// The guards that the rule files hold now. Nested rules are sought on the way to each of `reached`.
pub fn load<'p>(view: &DiskView, session: &SessionFacts, reached: impl Iterator<Item = &'p Path>) -> Vec<GuardSource> {
    let mut loaded: Vec<GuardSource> =
        sources::gather(view, session, reached).iter().filter_map(|source| GuardSource::of(view, source)).collect();
    let team_settings = team_settings(view);
    for source in &mut loaded {
        source.team_settings.clone_from(&team_settings);
    }
    if let Some(cwd) = &view.start {
        loaded.extend(lists::load(&view.project(), cwd).into_iter().map(GuardSource::from));
    }
    loaded.sort();
    loaded.dedup();
    loaded
}
