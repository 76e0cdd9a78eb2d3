//! `dsh-allow NAME: reason` waives a rule for its own line and the next, or for the commit whose message holds it.
//!
//! Only the user may waive a rule. So a waiver is itself a guard that asks, which every rule has beside its own keys.

use super::{FileText, GuardKind, TextSearch};
use crate::{
    pattern::{self, Regex},
    shell::Command,
    syntax::PastLimit,
};
use std::{ops::Range, sync::LazyLock};

pub const KEYWORD: &str = "dsh-allow";

/// A name may hold spaces, as a file's can. The end of a comment, such as `*/`, is no reason.
static WAIVER: LazyLock<Regex> = LazyLock::new(|| {
    pattern::regex(r"dsh-allow[ \t]+([^:：\n]+?)[ \t]*[:：][ \t]*([^\s*?%}-][^\n]*)").expect("a valid pattern")
});

pub struct Waiver<'a> {
    /// The rule's name.
    pub name: &'a str,
    pub reason: &'a str,
    pub bytes: Range<usize>,
}

impl Waiver<'_> {
    pub fn is_for(&self, rule_name: &str) -> bool {
        self.name.eq_ignore_ascii_case(rule_name)
    }
}

pub fn all_in(text: &str) -> impl Iterator<Item = Waiver<'_>> {
    let found = text.contains(KEYWORD).then(|| WAIVER.captures_iter(text)).into_iter().flatten();
    found.map(|parts| {
        let (_, [name, reason]) = parts.extract();
        Waiver { name, reason: reason.trim_end(), bytes: parts.get_match().range() }
    })
}

/// The waivers of the rule with this name.
#[derive(Debug)]
pub struct Waivers(pub String);

impl Waivers {
    fn all_in<'a>(&self, text: &'a str) -> impl Iterator<Item = Waiver<'a>> {
        all_in(text).filter(|waiver| waiver.is_for(&self.0))
    }
}

impl GuardKind for Waivers {
    fn as_text_search(&self) -> Option<&dyn TextSearch> {
        Some(self)
    }

    fn forbids_command(&self, command: &Command) -> bool {
        let mut texts = command.words.iter().map(String::as_str).chain(command.input.as_deref());
        (command.is_git("commit") || command.is_git("merge")) && texts.any(|text| self.all_in(text).next().is_some())
    }
}

impl TextSearch for Waivers {
    fn find(&self, file: &FileText, found: &mut dyn FnMut(Range<usize>)) -> Result<(), PastLimit> {
        self.all_in(file.text).for_each(|waiver| found(waiver.bytes));
        Ok(())
    }

    fn precondition(&self) -> Option<&Regex> {
        Some(&WAIVER)
    }
}
