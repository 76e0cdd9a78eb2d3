//! The part of a header that restricts the agent. It is read apart from the rest, so that a guard holds even when its
//! rule's text cannot be sent.

use super::{
    Dialect, OnLine, RuleWarning,
    guard_keys::{
        CHANGED_BY, EXCEPT, EXCEPT_FILES_WITH, EXCEPT_MATCHES, EXCEPT_OUTSIDE, EXEMPTING_KEYS, FORBID, FORBID_CODE,
        GUARD_KEYS, GuardKey, READ_ONLY, Subject,
    },
    keys::Fields,
    stray,
};
use crate::{
    files::header::{Field, HeaderError},
    message,
    pattern::glob::Glob,
    syntax::{CodePattern, Language},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// From the mildest to the strictest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum GuardAction {
    Warn,
    Ask,
    #[default]
    Block,
}

#[derive(Debug, Clone, Default)]
pub struct GuardHeader {
    /// The rule's files, whenever the rule itself is sent. Empty means all files.
    pub globs: Vec<Glob>,
    /// Empty means every branch.
    pub branches: Vec<String>,
    pub clauses: Vec<Clause>,
    /// The values of the keys that let through some of what `clauses` forbid.
    pub exemptions: Vec<Clause>,
    pub action: GuardAction,
    pub refuses: Vec<OnLine<String>>,
    pub allows: Vec<OnLine<String>>,
    /// What could not be read. A call that such a part might have refused must not simply pass.
    pub broken: Vec<BrokenKey>,
}

/// One value of a guard key, such as one pattern of `forbid`.
#[derive(Debug, Clone)]
pub struct Clause {
    pub key: &'static GuardKey,
    pub text: String,
    pub line: usize,
}

#[derive(Debug, Clone)]
pub struct BrokenKey {
    /// `None` where the fault is in another key, or in the header as a whole.
    pub subject: Option<Subject>,
    pub error: HeaderError,
}

/// The guard of a rule file's text, if it has one.
pub fn read_guard(text: &str, dialect: Dialect) -> Option<GuardHeader> {
    super::read(text, Some(dialect)).guard
}

impl GuardHeader {
    pub fn values(&self, key: &GuardKey) -> impl Iterator<Item = &str> {
        self.clauses
            .iter()
            .chain(&self.exemptions)
            .filter(move |clause| clause.key == key)
            .map(|clause| clause.text.as_str())
    }

    /// Whether it forbids some lines, commands or code.
    pub fn forbids(&self) -> bool {
        self.clauses.iter().any(|clause| clause.key.name.starts_with("forbid"))
    }

    pub fn is_about(&self, subject: Subject) -> bool {
        self.clauses.iter().any(|clause| clause.key.subject == subject)
    }

    /// `rule_error` is why the rest of the header could not be read. `late_key` is a guard key in the rule's text.
    pub(super) fn read(
        fields: &Fields,
        rule_error: Option<&HeaderError>,
        late_key: Option<BrokenKey>,
        warnings: &mut Vec<RuleWarning>,
    ) -> Option<Self> {
        let mut guard = Self { broken: stray::in_header(fields), ..Self::default() };
        // Each of these lines now gets an error in place of its warning.
        warnings.retain(|warning| guard.broken.iter().all(|broken| Some(broken.error.line) != warning.line));
        guard.broken.extend(late_key);
        for key in GUARD_KEYS.into_iter().chain(EXEMPTING_KEYS) {
            let empty =
                fields.all.iter().filter(|field| field.is(key.name) && field.is_empty() && !field.is_hidden_by_hash());
            warnings.extend(empty.map(|field| RuleWarning::empty_key(field.line, field.key)));
            for value in fields.get(key.name).map(|field| key.values_in(field)).unwrap_or_default() {
                let list = if key.subject == Subject::Nothing { &mut guard.exemptions } else { &mut guard.clauses };
                match value {
                    Ok(OnLine { value, line }) => list.push(Clause { key, text: value, line }),
                    Err(error) => guard.broken.push(BrokenKey { subject: Some(key.subject), error }),
                }
            }
        }
        guard.check_exemptions();
        if guard.clauses.is_empty() && guard.broken.is_empty() {
            return None;
        }

        let actions = [("block", GuardAction::Block), ("ask", GuardAction::Ask), ("warn", GuardAction::Warn)];
        guard.action = guard.or_broken(fields.choice("action", &actions)).unwrap_or_default();
        guard.branches = guard.or_broken(fields.list("branches"));
        for (key, examples) in [("refuses", &mut guard.refuses), ("allows", &mut guard.allows)] {
            match fields.get(key).map(Field::texts) {
                Some(Ok(texts)) => *examples = texts,
                Some(Err(error)) => warnings.push(RuleWarning::bad_examples(&error)),
                None => {}
            }
        }
        guard.read_files(fields, rule_error);
        guard.check_code_patterns();
        // A bad glob has a milder warning already.
        warnings.retain(|warning| guard.broken.iter().all(|broken| broken.error.problem != warning.problem));
        warnings.extend(guard.broken.iter().map(|broken| RuleWarning::bad_guard(&broken.error)));
        Some(guard)
    }

    /// For a header that cannot even be split into fields: a broken guard, if a line of it starts with a guard's key.
    pub(super) fn of_unreadable(text: &str, error: &HeaderError) -> Option<Self> {
        let after_opening = text.lines().skip_while(|line| !line.trim_start().starts_with("---")).skip(1);
        let has_guard = after_opening.take_while(|line| line.trim() != "---").any(|line| stray::key_on(line).is_some());
        has_guard.then(|| Self::only_broken(error))
    }

    pub(super) fn only_broken(error: &HeaderError) -> Self {
        Self { broken: vec![BrokenKey { subject: None, error: error.clone() }], ..Self::default() }
    }

    /// An exemption without the key that it belongs to. Where a key is broken, that may be the one.
    fn check_exemptions(&mut self) {
        if !self.broken.is_empty() {
            return;
        }
        let has_any = |keys: &[&GuardKey]| self.clauses.iter().any(|clause| keys.contains(&clause.key));
        let broken = EXEMPTING_KEYS.into_iter().filter_map(|key| {
            let line = self.exemptions.iter().find(|one| one.key == key)?.line;
            let name = key.name;
            let (subject, problem) = match key {
                CHANGED_BY if !has_any(&[READ_ONLY]) => (
                    Subject::Files,
                    message!(
                        "`changedBy` protects nothing without `readOnly: true`",
                        "没有 `readOnly: true` 时，`changedBy` 不保护任何文件"
                    ),
                ),
                EXCEPT if !self.forbids() => (
                    Subject::Nothing,
                    message!(
                        "`except` is for forbidden lines, commands and code, and this rule has none; to leave files out, add a glob that starts with `!`",
                        "`except` 只用于被禁止的行、命令和代码，而此规则没有这些；要排除文件，请添加以 `!` 开头的 glob"
                    ),
                ),
                EXCEPT_MATCHES | EXCEPT_FILES_WITH if !has_any(&[FORBID, FORBID_CODE]) => (
                    Subject::Nothing,
                    message!(
                        "`{name}` is for `forbid` and `forbidCode`, and this rule has neither",
                        "`{name}` 只用于 `forbid` 和 `forbidCode`，而此规则两者都没有"
                    ),
                ),
                EXCEPT_OUTSIDE if !self.is_about(Subject::Commands) => (
                    Subject::Nothing,
                    message!(
                        "`{name}` is for forbidden commands, and this rule has none",
                        "`{name}` 只用于被禁止的命令，而此规则没有这些"
                    ),
                ),
                _ => return None,
            };
            Some(BrokenKey { subject: Some(subject), error: HeaderError { line, problem } })
        });
        self.broken = broken.collect();
    }

    fn read_files(&mut self, fields: &Fields, rule_error: Option<&HeaderError>) {
        let (globs, error) = match fields.globs() {
            Ok(found) if found.fatal_error().is_some() => (Vec::new(), found.errors.last().cloned()),
            Ok(found) if found.globs.is_empty() => (Vec::new(), rule_error.cloned()),
            Ok(found) => (found.globs, found.errors.last().cloned()),
            Err(error) => (Vec::new(), Some(error)),
        };
        self.globs = globs;
        let Some(error) = error.filter(|_| self.is_about(Subject::Files)) else { return };
        if self.globs.is_empty() {
            // We cannot tell which files the rule is for. An empty list of globs would mean all of them, and could
            // block every write in the project.
            self.clauses.retain(|clause| clause.key.subject != Subject::Files);
        }
        self.broken.push(BrokenKey { subject: None, error });
    }

    /// Moves each syntax pattern that could match in none of the rule's files to `broken`.
    pub fn check_code_patterns(&mut self) {
        if self.values(FORBID_CODE).next().is_none() {
            return;
        }
        let languages = Language::of_globs(&self.globs);
        let problem_with = |pattern: &str| match languages.is_empty() {
            true => Some(message!(
                "`forbidCode` reads only {known}, and none of the rule's files is in these; use `forbid`, or end a folder's name with `/`",
                "`forbidCode` 只能读取 {known}，而此规则的文件都不是这些语言；请改用 `forbid`，或在文件夹名后加上 `/`",
                known = Language::names(&Language::ALL)
            )),
            false => CodePattern::new(pattern, &languages).err().map(|bad| bad.message()),
        };
        self.clauses.retain(|clause| {
            let problem = (clause.key == FORBID_CODE).then(|| problem_with(&clause.text)).flatten();
            let Some(problem) = problem else { return true };
            let error = HeaderError { line: clause.line, problem };
            self.broken.push(BrokenKey { subject: Some(Subject::Files), error });
            false
        });
        self.broken.dedup_by(|one, other| languages.is_empty() && one.error.problem == other.error.problem);
    }

    fn or_broken<T: Default>(&mut self, value: Result<T, HeaderError>) -> T {
        value.unwrap_or_else(|error| {
            self.broken.push(BrokenKey { subject: None, error });
            T::default()
        })
    }
}
