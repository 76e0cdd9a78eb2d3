//! The one table of the keys that make a guard. What each key means is in its file in `guard/kinds/`.

use super::OnLine;
use crate::{
    files::header::{Field, HeaderError},
    message,
    pattern::{
        self,
        glob::{BareGlob, Glob},
        words::CommandPattern,
    },
};

#[derive(Debug, PartialEq, Eq)]
pub struct GuardKey {
    pub name: &'static str,
    pub subject: Subject,
    pub(super) notation: Notation,
}

/// What a key restricts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Files,
    Commands,
    /// The key lets through some of what the others forbid.
    Nothing,
}

/// How a key's values are written.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Notation {
    Regexes,
    /// Commands, each as its words.
    Words,
    /// Syntax patterns. `GuardHeader` checks them, since their languages follow from the rule's files.
    Code,
    /// A list that is one value, since any of its globs will do. The value has one on each line.
    Globs,
    Script,
    /// `true`, `false`, or one of these words.
    FlagOr(&'static [&'static str]),
}

pub const FORBID: &GuardKey = &GuardKey { name: "forbid", subject: Subject::Files, notation: Notation::Regexes };
pub const FORBID_CODE: &GuardKey = &GuardKey { name: "forbidCode", subject: Subject::Files, notation: Notation::Code };
pub const FORBID_COMMANDS: &GuardKey =
    &GuardKey { name: "forbidCommands", subject: Subject::Commands, notation: Notation::Regexes };
pub const FORBID_DISCARDS: &GuardKey =
    &GuardKey { name: "forbidDiscards", subject: Subject::Commands, notation: Notation::FlagOr(&[]) };
pub const FORBID_RUN: &GuardKey =
    &GuardKey { name: "forbidRun", subject: Subject::Commands, notation: Notation::Words };
pub const READ_ONLY: &GuardKey =
    &GuardKey { name: "readOnly", subject: Subject::Files, notation: Notation::FlagOr(&["existing"]) };
pub const REQUIRES: &GuardKey = &GuardKey { name: "requires", subject: Subject::Files, notation: Notation::Globs };
pub const VERIFY: &GuardKey = &GuardKey { name: "verify", subject: Subject::Files, notation: Notation::Script };

pub const GUARD_KEYS: [&GuardKey; 8] =
    [FORBID, FORBID_CODE, FORBID_COMMANDS, FORBID_DISCARDS, FORBID_RUN, READ_ONLY, REQUIRES, VERIFY];

pub const EXCEPT: &GuardKey = &GuardKey { name: "except", subject: Subject::Nothing, notation: Notation::Regexes };
pub const EXCEPT_FILES_WITH: &GuardKey =
    &GuardKey { name: "exceptFilesWith", subject: Subject::Nothing, notation: Notation::Regexes };
pub const EXCEPT_MATCHES: &GuardKey =
    &GuardKey { name: "exceptMatches", subject: Subject::Nothing, notation: Notation::Regexes };
pub const EXCEPT_OUTSIDE: &GuardKey =
    &GuardKey { name: "exceptOutside", subject: Subject::Nothing, notation: Notation::FlagOr(&[]) };
pub const CHANGED_BY: &GuardKey = &GuardKey { name: "changedBy", subject: Subject::Nothing, notation: Notation::Words };

/// These make no guard by themselves.
pub const EXEMPTING_KEYS: [&GuardKey; 5] = [EXCEPT, EXCEPT_MATCHES, EXCEPT_FILES_WITH, EXCEPT_OUTSIDE, CHANGED_BY];

impl GuardKey {
    /// Each value, or why it cannot be used. A flag that is false has none.
    pub(super) fn values_in(&self, field: &Field) -> Vec<Result<OnLine<String>, HeaderError>> {
        let single = |value: String| (!value.is_empty()).then_some(OnLine { value, line: field.line });
        let values = match self.notation {
            Notation::Regexes | Notation::Words | Notation::Code => {
                return field.patterns().into_iter().map(|text| self.checked(text?)).collect();
            }
            Notation::Globs => field.list().map(|globs| Vec::from_iter(single(globs.join("\n")))),
            Notation::Script => field.script().map(|script| Vec::from_iter(single(script))),
            Notation::FlagOr(words) => match words.iter().find(|word| field.word().eq_ignore_ascii_case(word)) {
                Some(word) => Ok(Vec::from_iter(single((*word).to_owned()))),
                None => field.flag().map(|is_set| Vec::from_iter(single(is_set.to_string()).filter(|_| is_set))),
            },
        };
        match values {
            Ok(values) => values.into_iter().map(|value| self.checked(value)).collect(),
            Err(error) => vec![Err(error)],
        }
    }

    fn checked(&self, text: OnLine<String>) -> Result<OnLine<String>, HeaderError> {
        let problem = match self.notation {
            Notation::Regexes => pattern::regex(&text.value).err().map(|bad| bad.message()),
            Notation::Words => CommandPattern::new(&text.value).err().map(|bad| bad.message()),
            Notation::Globs if text.value.lines().all(|glob| glob.starts_with('!')) => Some(message!(
                "`{name}` needs a glob that does not start with `!`",
                "`{name}` 需要至少一个不以 `!` 开头的 glob",
                name = self.name
            )),
            Notation::Globs => text
                .value
                .lines()
                .find_map(|glob| Glob::trigger(glob, BareGlob::AnyDepth).err())
                .map(|bad| bad.message()),
            Notation::Code | Notation::Script | Notation::FlagOr(_) => None,
        };
        problem.map_or(Ok(()), |problem| Err(HeaderError { line: text.line, problem }))?;
        Ok(text)
    }
}
