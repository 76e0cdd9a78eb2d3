//! What a file's text means: its header, the part of it to send, and its imports.

use super::markup::{self, Import};
use crate::{
    files::{
        cache::{Cache, Weighed},
        disk::Text,
        header, markdown,
    },
    rules::escape,
    rules::{self, Dialect, GuardHeader, Header, Links, Rule, RuleWarning, reason::Reason},
    secrets, tokens,
};
use std::{
    borrow::Cow,
    ffi::OsString,
    sync::{Arc, OnceLock},
};

const MAX_LISTED_HEADINGS: usize = 40;

#[derive(Debug)]
pub struct Content {
    /// As it stands inside its frame.
    pub body: Arc<Text>,
    /// Of the body before framing.
    pub bytes: u64,
    /// Only in a rule folder.
    pub rule: Option<Rule>,
    pub warnings: Vec<RuleWarning>,
    pub(super) guard: Option<GuardHeader>,
    /// Why the text cannot be sent.
    pub(super) refusal: Option<Reason>,
    links: Links,
    imports: OnceLock<Vec<Import>>,
    tokens: OnceLock<u64>,
}

/// How a file is to be read.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Reading {
    /// Of the rule folder that it is in.
    pub dialect: Option<Dialect>,
    /// Only the section under this heading is wanted.
    pub heading: Option<String>,
    /// What to put before a path from the project's root, so that the model can read that file.
    pub link_prefix: String,
    /// The text is the file's header, which is cached apart from the whole file.
    pub is_header_alone: bool,
}

/// A file's real path, and how it is read.
pub(super) type ContentKey = (OsString, Reading);

impl Content {
    pub(super) fn of(key: &ContentKey, text: &Arc<Text>) -> Arc<Self> {
        static PARSED: Cache<ContentKey, String, Arc<Content>> = Cache::with_mebibytes(32);
        PARSED.get_or_load(key, &text.digest, || Arc::new(Self::new(key, text)))
    }

    fn new((real, reading): &ContentKey, text: &Arc<Text>) -> Self {
        let Header { mut body, rule, guard, mut refusal, mut warnings } = rules::read(&text.content, reading.dialect);
        if let Some(heading) = &reading.heading {
            if reading.dialect.is_none() {
                body = without_header(body);
                warnings.clear();
            }
            body = section(body, heading).unwrap_or_else(|reason| {
                refusal.get_or_insert(reason);
                ""
            });
        }
        let format = reading.dialect.map(Dialect::format);
        let links = format.map_or(Links::Imports, |format| format.links);
        let mut body = Cow::Borrowed(body);
        if format.is_some_and(|format| format.hides_comments) {
            body = markup::without_comments(body);
        }
        if links == Links::Mdc {
            body = markup::with_plain_links(body, &reading.link_prefix);
        }
        if secrets::holds_private_key(body.as_bytes()) {
            (body, refusal) = ("".into(), Some(Reason::Secret { target: real.into() }));
        } else if body.trim().is_empty() {
            refusal.get_or_insert(Reason::Empty);
        }
        let framed = match escape(&body) {
            Cow::Borrowed(unchanged) if unchanged == text.content => text.clone(),
            other => Arc::new(Text::new(other.into_owned())),
        };
        let (imports, tokens) = Default::default();
        Self { body: framed, bytes: body.len() as u64, rule, warnings, guard, refusal, links, imports, tokens }
    }

    pub fn tokens(&self) -> u64 {
        *self.tokens.get_or_init(|| if self.refusal.is_some() { 0 } else { tokens::estimate(&self.body.content) })
    }

    pub(super) fn imports(&self) -> &[Import] {
        self.imports.get_or_init(|| markup::imports(&self.body.content, self.links == Links::FileTags))
    }
}

/// To a Markdown parser, the last line of a header looks like a heading with an underline.
pub fn without_header(text: &str) -> &str {
    header::parse(text).map_or(text, |document| document.body)
}

/// A heading's section, with its subsections and without the blank lines after it.
fn section<'t>(text: &'t str, wanted: &str) -> Result<&'t str, Reason> {
    let headings = markdown::headings(text);
    let found = markdown::find_headings(&headings, wanted);
    if let [only] = found.as_slice() {
        return Ok(text[only.section.clone()].trim_end());
    }
    let named = headings.iter().filter(|heading| !heading.text.is_empty()).zip(markdown::unique_names(&headings));
    let offered = named.filter(|(heading, _)| found.is_empty() || found.contains(heading));
    let headings = offered.map(|(_, name)| name.to_owned()).take(MAX_LISTED_HEADINGS).collect();
    let heading = wanted.to_owned();
    Err(if found.is_empty() {
        Reason::NoSection { heading, headings }
    } else {
        Reason::AmbiguousSection { heading, headings }
    })
}

impl Weighed for Content {
    fn bytes(&self) -> usize {
        let mut bytes = 600 + self.body.bytes() + 400 * self.warnings.len();
        if let Some(rule) = &self.rule {
            bytes += rule.globs.iter().map(|glob| 200 + 4 * glob.typed.len()).sum::<usize>();
            bytes += rule.contains.iter().chain(&rule.commands).map(Weighed::bytes).sum::<usize>();
            bytes += rule.description.as_ref().map_or(0, String::len);
        }
        if let Some(guard) = &self.guard {
            bytes += guard.clauses.iter().map(|clause| 50 + clause.text.len()).sum::<usize>();
        }
        bytes
    }
}
