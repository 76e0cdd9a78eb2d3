//! The keys of a header that restrict the agent. They are read apart from the rest, so that a guard holds even when
//! its rule's text cannot be sent.

use super::{
    Dialect, OnLine, RuleWarning,
    keys::{Fields, GUARD_KEYS},
};
use crate::{
    files::header::{Field, HeaderError},
    pattern::{self, Regex, glob::Glob},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum GuardAction {
    #[default]
    Block,
    Ask,
    Warn,
}

#[derive(Debug, Clone, Default)]
pub struct Guard {
    /// The rule's files, whenever the rule itself is sent. Empty means all files.
    pub globs: Vec<Glob>,
    pub forbid: Vec<OnLine<Regex>>,
    pub forbid_commands: Vec<OnLine<Regex>>,
    /// The line that says `readOnly: true`.
    pub read_only: Option<usize>,
    pub verify: Option<OnLine<String>>,
    pub action: GuardAction,
    pub refuses: Vec<OnLine<String>>,
    pub allows: Vec<OnLine<String>>,
    /// What could not be read. A call that such a part might have refused must not simply pass.
    pub broken: Vec<BrokenKey>,
}

#[derive(Debug, Clone)]
pub struct BrokenKey {
    pub key: GuardKey,
    pub error: HeaderError,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GuardKey {
    Forbid,
    ForbidCommands,
    /// Another key, or the header as a whole.
    Other,
}

/// The guard of a rule file's text, if it has one.
pub fn read_guard(text: &str, dialect: Dialect) -> Option<Guard> {
    super::read(text, Some(dialect)).guard
}

impl Guard {
    /// `rule_error` is why the rest of the header could not be read.
    pub(super) fn read(
        fields: &Fields,
        rule_error: Option<&HeaderError>,
        warnings: &mut Vec<RuleWarning>,
    ) -> Option<Self> {
        fields.named(&GUARD_KEYS).next()?;
        let empty = fields.named(&GUARD_KEYS).filter(|field| field.is_empty());
        warnings.extend(empty.map(|field| RuleWarning::empty_key(field.line, field.key)));

        let mut guard = Self::default();
        guard.forbid = guard.patterns(fields.get("forbid"), GuardKey::Forbid);
        guard.forbid_commands = guard.patterns(fields.get("forbidCommands"), GuardKey::ForbidCommands);
        if let Some(field) = fields.get("readOnly") {
            guard.read_only = guard.or_broken(field.flag(), GuardKey::Other).then_some(field.line);
        }
        if let Some(field) = fields.get("verify") {
            let value = guard.or_broken(field.script(), GuardKey::Other);
            guard.verify = (!value.is_empty()).then_some(OnLine { value, line: field.line });
        }
        let restricts_files = !guard.forbid.is_empty() || guard.read_only.is_some() || guard.verify.is_some();
        if !restricts_files && guard.forbid_commands.is_empty() && guard.broken.is_empty() {
            return None;
        }

        let actions = [("block", GuardAction::Block), ("ask", GuardAction::Ask), ("warn", GuardAction::Warn)];
        guard.action = guard.or_broken(fields.choice("action", &actions), GuardKey::Other).unwrap_or_default();
        for (key, examples) in [("refuses", &mut guard.refuses), ("allows", &mut guard.allows)] {
            match fields.get(key).map(Field::texts) {
                Some(Ok(texts)) => *examples = texts,
                Some(Err(error)) => warnings.push(RuleWarning::bad_examples(&error)),
                None => {}
            }
        }
        guard.read_files(fields, rule_error, restricts_files);
        // A bad glob has a milder warning already.
        warnings.retain(|warning| guard.broken.iter().all(|broken| broken.error.problem != warning.problem));
        warnings.extend(guard.broken.iter().map(|broken| RuleWarning::bad_guard(&broken.error)));
        Some(guard)
    }

    /// For a header that cannot even be split into fields: a broken guard, if a line of it starts with a guard's key.
    pub(super) fn of_unreadable(text: &str, error: &HeaderError) -> Option<Self> {
        let after_opening = text.lines().skip_while(|line| !line.trim_start().starts_with("---")).skip(1);
        let mut keys = after_opening.take_while(|line| line.trim() != "---").filter_map(|line| line.split_once(':'));
        let is_guard_key = |key: &str| GUARD_KEYS.iter().any(|known| known.eq_ignore_ascii_case(key));
        let has_guard = keys.any(|(key, _)| is_guard_key(&key.trim().replace(['-', '_'], "")));
        let broken = vec![BrokenKey { key: GuardKey::Other, error: error.clone() }];
        has_guard.then(|| Self { broken, ..Self::default() })
    }

    fn read_files(&mut self, fields: &Fields, rule_error: Option<&HeaderError>, restricts_files: bool) {
        let (globs, error) = match fields.globs() {
            Ok(found) if found.fatal_error().is_some() => (Vec::new(), found.errors.last().cloned()),
            Ok(found) if found.globs.is_empty() => (Vec::new(), rule_error.cloned()),
            Ok(found) => (found.globs, found.errors.last().cloned()),
            Err(error) => (Vec::new(), Some(error)),
        };
        self.globs = globs;
        let Some(error) = error.filter(|_| restricts_files) else { return };
        if self.globs.is_empty() {
            // We cannot tell which files the rule is for. An empty list of globs would mean all of them, and could
            // block every write in the project.
            (self.forbid, self.read_only, self.verify) = Default::default();
        }
        self.broken.push(BrokenKey { key: GuardKey::Other, error });
    }

    fn patterns(&mut self, field: Option<&Field>, key: GuardKey) -> Vec<OnLine<Regex>> {
        let mut patterns = Vec::new();
        for OnLine { value, line } in self.or_broken(field.map_or(Ok(Vec::new()), Field::texts), key) {
            match pattern::regex(&value) {
                Ok(value) => patterns.push(OnLine { value, line }),
                Err(bad) => self.broken.push(BrokenKey { key, error: HeaderError { line, problem: bad.message() } }),
            }
        }
        patterns
    }

    fn or_broken<T: Default>(&mut self, value: Result<T, HeaderError>, key: GuardKey) -> T {
        value.unwrap_or_else(|error| {
            self.broken.push(BrokenKey { key, error });
            T::default()
        })
    }
}
