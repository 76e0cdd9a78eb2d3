//! What a rule lets through although its other keys forbid it: the `except…` keys and `changedBy`.

use super::kinds::TextSearch;
use crate::{
    pattern::{self, Regex, words::CommandPattern},
    rules::{GuardHeader, guard_keys},
    shell::{Command, Script, Write, WriteKind},
};
use std::{cell::LazyCell, ops::Range};

#[derive(Debug, Default)]
pub struct Exemptions {
    except: Vec<Regex>,
    except_matches: Vec<Regex>,
    except_files_with: Vec<Regex>,
    pub(super) except_outside: bool,
    changed_by: Vec<CommandPattern>,
}

impl Exemptions {
    pub(super) fn of(header: &GuardHeader) -> Self {
        Self {
            except: header.values(guard_keys::EXCEPT).flat_map(pattern::regex).collect(),
            except_files_with: header.values(guard_keys::EXCEPT_FILES_WITH).flat_map(pattern::regex).collect(),
            except_matches: header.values(guard_keys::EXCEPT_MATCHES).flat_map(pattern::regex).collect(),
            except_outside: header.values(guard_keys::EXCEPT_OUTSIDE).next().is_some(),
            changed_by: header.values(guard_keys::CHANGED_BY).flat_map(CommandPattern::new).collect(),
        }
    }

    fn excepts(&self, text: &str) -> bool {
        self.except.iter().any(|pattern| pattern.is_match(text))
    }

    pub(super) fn excepts_command(&self, command: &Command) -> bool {
        !self.except.is_empty() && command.spellings().iter().any(|spelling| self.excepts(spelling))
    }

    /// Gives a test for each part of `text` that `search` finds: by the lines that it lies on, or by its own text.
    pub(super) fn excepts_parts<'a>(
        &'a self,
        text: &'a str,
        search: &'a dyn TextSearch,
    ) -> impl FnMut(&Range<usize>) -> bool + 'a {
        // A minified file has all its matches on one line, which is searched once.
        let mut last_line: Option<(Range<usize>, bool)> = None;
        let marks_file = |pattern: &Regex| text.lines().any(|line| pattern.is_match(line));
        let is_file_excepted = LazyCell::new(move || self.except_files_with.iter().any(marks_file));
        move |part| {
            if self.except_matches.iter().any(|pattern| pattern.is_match(&text[part.clone()])) {
                return true;
            }
            if self.except.is_empty() || *is_file_excepted {
                return *is_file_excepted;
            }
            let by_lines = match &last_line {
                Some((line, passes)) if line.start <= part.start && part.end <= line.end => *passes,
                _ => {
                    let start = text[..part.start].rfind('\n').map_or(0, |at| at + 1);
                    let end = text[part.end..].find('\n').map_or(text.len(), |at| part.end + at);
                    let passes = self.excepts(&text[start..end]);
                    if !text[start..end].contains('\n') {
                        last_line = Some((start..end, passes));
                    }
                    passes
                }
            };
            by_lines || (!search.is_by_line() && self.excepts(&text[part.clone()]))
        }
    }

    /// Whether some commands may change the rule's files. A diff does not show which command made it.
    pub fn has_generators(&self) -> bool {
        !self.changed_by.is_empty()
    }

    pub fn is_generator(&self, command: &Command) -> bool {
        self.changed_by.iter().any(|pattern| command.fits(pattern))
    }

    /// A bare `uv` also fits `uv run x`, which may lock anew. But what `x` prints or writes is not uv's work.
    pub fn is_generator_itself(&self, command: &Command) -> bool {
        self.changed_by
            .iter()
            .any(|pattern| command.fits(pattern) && !(command.runs_others && pattern.words.is_empty()))
    }

    /// The writes that a script spells out, without those of its generators, such as `npx gen > api.ts`, and
    /// without the deletions that clear the way for one.
    pub fn writes_by_hand<'s>(&self, script: &'s Script) -> impl Iterator<Item = &'s Write> {
        let by_hand = script.commands.iter().enumerate().filter(|(index, command)| {
            !command.writes.is_empty() && !script.with_wrapped(*index).any(|command| self.is_generator_itself(command))
        });
        let last_generator = script.commands.iter().rposition(|command| self.is_generator(command));
        by_hand.flat_map(move |(index, command)| {
            let is_followed = last_generator.is_some_and(|last| index < last);
            command.writes.iter().filter(move |write| !(is_followed && write.kind == WriteKind::Remove))
        })
    }
}
