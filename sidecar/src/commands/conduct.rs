//! The keys of Claude Code's headers that say who may call a command or a skill, and how it then runs.

use crate::{
    files::header::{Document, Field, HeaderError},
    pattern::glob::{BareGlob, Glob},
    permission::limit,
};

pub const NO_MODEL: &str = "disable-model-invocation";
pub const USER: &str = "user-invocable";
const WHEN_TO_USE: &str = "when_to_use";
const PATHS: &str = "paths";
const CONTEXT: &str = "context";
const AGENT: &str = "agent";
const DISALLOWED_TOOLS: &str = "disallowed-tools";
/// Claude Code's own agents that change no files.
const READING_AGENTS: [&str; 2] = ["Explore", "Plan"];

#[derive(Debug, Default)]
pub struct Conduct {
    pub is_hidden_from_model: bool,
    pub is_hidden_from_user: bool,
    pub when_to_use: String,
    /// The model hears of it only once it has touched a file that matches. Empty for always.
    pub paths: Vec<Glob>,
    /// It runs in a subagent.
    pub forks: bool,
    /// The agent that it runs as, if it forks.
    pub agent: Option<String>,
    /// Entries as in a `deny` list, which hold for the rest of the turn.
    pub denied: Vec<String>,
}

impl Conduct {
    /// A value that cannot be read is a slip, except in the list of tools: the file must not run without that.
    pub fn read(document: &Document, slips: &mut Vec<HeaderError>) -> Result<Self, HeaderError> {
        let mut flag = |key| {
            let field = document.get(key)?;
            let number = [("1", true), ("0", false)].into_iter().find(|(digit, _)| field.word() == *digit);
            number.map_or_else(|| field.flag(), |(_, flag)| Ok(flag)).map_err(|slip| slips.push(slip)).ok()
        };
        // Whoever writes this key means to keep the model out, unless the value clearly says otherwise.
        let is_hidden_from_model = flag(NO_MODEL).unwrap_or(document.get(NO_MODEL).is_some());
        let is_hidden_from_user = flag(USER) == Some(false);
        let paths = document.get(PATHS).map(globs).transpose().map_err(|slip| slips.push(slip));
        let forks = document.get(CONTEXT).is_some_and(|field| field.word().eq_ignore_ascii_case("fork"));
        let agent = document.get(AGENT).filter(|_| forks).map(Field::word);
        let mut denied =
            limit::entries(&document.get(DISALLOWED_TOOLS).map(Field::list).transpose()?.unwrap_or_default());
        if agent.as_deref().is_some_and(|agent| READING_AGENTS.contains(&agent)) {
            denied.push("Edit".into());
        }
        Ok(Self {
            is_hidden_from_model,
            is_hidden_from_user,
            when_to_use: document.get(WHEN_TO_USE).map(Field::text).unwrap_or_default(),
            paths: paths.unwrap_or_default().unwrap_or_default(),
            forks,
            agent,
            denied,
        })
    }

    pub fn applied_keys(&self) -> Vec<&'static str> {
        let mut keys = vec![NO_MODEL, USER, WHEN_TO_USE, PATHS, DISALLOWED_TOOLS];
        keys.extend([CONTEXT, AGENT].into_iter().filter(|_| self.forks));
        keys
    }
}

fn globs(field: &Field) -> Result<Vec<Glob>, HeaderError> {
    let glob = |typed: &String| Glob::trigger(typed, BareGlob::AnyFolder).map_err(|bad| field.error(bad.problem));
    field.list()?.iter().map(glob).collect()
}
