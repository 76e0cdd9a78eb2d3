//! The keys of a header: which there are, and the kinds of value that several of them share.

use super::{
    RuleFormat, RuleWarning,
    config::resembling,
    guard_keys::{EXEMPTING_KEYS, GUARD_KEYS},
};
use crate::{
    files::header::{Document, Field, HeaderError},
    message,
    pattern::glob::Glob,
};

pub const GLOB_KEYS: [&str; 5] = ["paths", "globs", "applyTo", "fileMatchPattern", "files"];
/// These work in every dialect.
pub const SHARED_TRIGGER_KEYS: [&str; 2] = ["contains", "commands"];
const OTHER_SHARED_KEYS: [&str; 5] = ["branches", "send", "action", "refuses", "allows"];
/// Our own dialect's keys that narrow whom a rule is for.
const OWN_FILTER_KEYS: [&str; 5] = ["models", "presets", "under", "audience", "when"];
const OTHER_OWN_KEYS: [&str; 2] = ["keywords", "mode"];
/// These only describe a file, or are common in files that are shared between tools.
pub const HARMLESS_KEYS: [&str; 8] =
    ["description", "name", "title", "author", "version", "tags", "license", "alwaysApply"];

/// A header's fields as one tool reads them.
pub struct Fields<'a> {
    pub all: Vec<Field<'a>>,
    pub format: &'static RuleFormat,
}

/// The globs that are understood, and why the others are not.
#[derive(Default)]
pub struct Globs {
    pub globs: Vec<Glob>,
    pub errors: Vec<HeaderError>,
    pub warnings: Vec<RuleWarning>,
}

impl Globs {
    /// The error to give when the bad globs leave nothing but exclusions, which would stand for every other file.
    pub fn fatal_error(&self) -> Option<&HeaderError> {
        self.errors.last().filter(|_| self.globs.iter().all(|glob| glob.is_exclusion))
    }
}

impl<'a> Fields<'a> {
    pub fn new(document: &Document<'a>, format: &'static RuleFormat) -> Result<Self, HeaderError> {
        let mut all = document.fields.clone();
        if let Some(when) = document.get("when").filter(|_| format.has_own_keys) {
            all.extend(when.nested()?);
        }
        Ok(Self { all, format })
    }

    /// A key without a value counts as absent.
    pub fn get(&self, key: &str) -> Option<&Field<'a>> {
        self.all.iter().find(|field| field.is(key) && !field.is_empty())
    }

    pub fn named<'s>(&'s self, keys: &'s [&str]) -> impl Iterator<Item = &'s Field<'a>> {
        self.all.iter().filter(|field| keys.iter().any(|key| field.is(key)))
    }

    pub fn list(&self, key: &str) -> Result<Vec<String>, HeaderError> {
        self.get(key).map_or(Ok(Vec::new()), Field::list)
    }

    /// The value that the key's word stands for. Letter case, `_` and `-` do not matter.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>, HeaderError> {
        let Some(field) = self.get(key) else { return Ok(None) };
        let letters = |word: &str| word.replace(['_', '-', ' '], "").to_lowercase();
        let word = field.list()?.join(", ");
        if let Some((_, value)) = choices.iter().find(|(name, _)| letters(name) == letters(&word)) {
            return Ok(Some(*value));
        }
        let names = choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        Err(field.error(message!("must be one of {names}, not `{word}`", "必须是 {names} 之一，而不是 `{word}`")))
    }

    /// Another tool's key counts where the dialect's own is absent: ignoring it would make a scoped rule always-on.
    pub fn globs(&self) -> Result<Globs, HeaderError> {
        let mut found = Globs::default();
        let mut fields: Vec<_> = self.named(self.format.glob_keys).filter(|field| !field.is_empty()).collect();
        if fields.is_empty() {
            fields = self.named(&GLOB_KEYS).filter(|field| !field.is_empty()).collect();
            let own = self.format.glob_keys[0];
            found.warnings.extend(fields.iter().map(|field| RuleWarning::other_tools_key(field.line, field.key, own)));
        }
        for field in fields {
            for typed in field.list()? {
                match Glob::trigger(&typed, self.format.bare_glob) {
                    Ok(glob) => found.globs.push(glob),
                    Err(bad) => {
                        found.warnings.push(RuleWarning::bad_pattern(field.line, &bad));
                        found.errors.push(HeaderError { line: field.line, problem: bad.message() });
                    }
                }
            }
        }
        Ok(found)
    }

    pub fn known_keys(&self) -> Vec<&'static str> {
        let format = self.format;
        let mut keys =
            [&GLOB_KEYS[..], &SHARED_TRIGGER_KEYS, &GUARD_KEYS.map(|key| key.name), &OTHER_SHARED_KEYS, &HARMLESS_KEYS]
                .concat();
        keys.extend(EXEMPTING_KEYS.map(|key| key.name));
        keys.extend(format.glob_keys.iter().chain(format.ignored_keys));
        keys.extend(format.activation_key.map(|(key, _)| key).into_iter().chain(format.contains_key));
        keys.extend(format.markers.iter().map(|(key, ..)| key));
        if format.has_own_keys {
            keys.extend(OWN_FILTER_KEYS.iter().chain(&OTHER_OWN_KEYS));
        }
        keys
    }

    /// Warns of each unknown key. One that looks like a misspelt condition is an error instead where, without that
    /// condition, the rule would be sent more widely than its author meant: `path:` must not make it always-on.
    pub fn check_unknown_keys(&self, would_be_always_on: bool) -> Result<Vec<RuleWarning>, HeaderError> {
        let known = self.known_keys();
        let mut warnings = Vec::new();
        for field in self.all.iter().filter(|field| !known.iter().any(|key| field.is(key))) {
            let meant = resembling(field.key, &known);
            if let Some(meant) = meant.filter(|_| !field.is_empty()) {
                let is_own = self.format.has_own_keys;
                let is_filter = is_own && (OWN_FILTER_KEYS.contains(&meant) || meant == "branches");
                let is_own_trigger = is_own && (SHARED_TRIGGER_KEYS.contains(&meant) || meant == "keywords");
                if is_filter || (would_be_always_on && (GLOB_KEYS.contains(&meant) || is_own_trigger)) {
                    let problem = message!("is unknown; did you mean `{meant}`?", "是未知的键；是否想写 `{meant}`？");
                    return Err(field.error(problem));
                }
            }
            warnings.push(RuleWarning::unknown_key(field.line, field.key, meant));
        }
        Ok(warnings)
    }
}

/// The first field by which a header would scope or guard its file.
pub fn telling_field<'d, 'a>(document: &'d Document<'a>) -> Option<&'d Field<'a>> {
    let keys = GLOB_KEYS.into_iter().chain(["inclusion", "trigger"]);
    keys.chain(GUARD_KEYS.map(|key| key.name)).find_map(|key| document.get(key))
}
