//! Every glob and regular expression that a user or a project wrote is built here, so that none can hang a request.

pub mod glob;
mod literals;
pub mod words;

pub use literals::Sieve;

use crate::{
    files::cache::{Cache, Weighed},
    library_errors, message,
    message::Message,
};
use regex::RegexBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};
use std::{
    ops::Deref,
    sync::{Arc, OnceLock},
};

pub const MAX_PATTERN_BYTES: usize = 4_096;
const MAX_COMPILED_BYTES: usize = 8 << 20;
/// In a longer text the compiled pattern looks for its literals faster.
const MAX_SIFTED_BYTES: usize = 4_096;
/// For a backtracking engine, each further repetition or choice multiplies the work.
const MAX_BACKTRACKING_REPEATS: usize = 4;
const MAX_BACKTRACKING_PATHS: usize = 1_000;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
pub struct BadPattern {
    pub pattern: String,
    pub problem: Message,
}

impl BadPattern {
    pub fn new(pattern: &str, problem: impl Into<Message>) -> Self {
        const SHOWN_CHARS: usize = 200;
        let pattern = match pattern.char_indices().nth(SHOWN_CHARS) {
            Some((end, _)) => format!("{}…", &pattern[..end]),
            None => pattern.to_owned(),
        };
        Self { pattern, problem: problem.into() }
    }

    pub fn message(&self) -> Message {
        let Self { pattern, problem } = self;
        message!("the pattern `{pattern}` is not understood: {problem}", "无法理解模式 `{pattern}`：{problem}")
    }
}

pub fn check_length(pattern: &str) -> Result<(), BadPattern> {
    if pattern.len() > MAX_PATTERN_BYTES {
        let problem =
            message!("it is over the limit of {MAX_PATTERN_BYTES} bytes", "超过 {MAX_PATTERN_BYTES} 字节的上限");
        return Err(BadPattern::new(pattern, problem));
    }
    Ok(())
}

/// A regular expression in Rust's syntax. Matching takes time in proportion to the text.
///
/// It is compiled when it first may match, since one with `\w` takes a millisecond and a project can have a thousand.
#[derive(Debug, Clone)]
pub struct Regex(Arc<Parsed>);

#[derive(Debug)]
struct Parsed {
    text: String,
    required: Vec<Vec<u8>>,
    compiled: OnceLock<regex::Regex>,
}

impl Regex {
    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    pub fn is_match(&self, text: &str) -> bool {
        let Parsed { required, compiled, .. } = &*self.0;
        let has =
            |literal: &Vec<u8>| text.as_bytes().windows(literal.len()).any(|part| part.eq_ignore_ascii_case(literal));
        let is_worth_sifting = compiled.get().is_none() && !required.is_empty() && text.len() <= MAX_SIFTED_BYTES;
        (!is_worth_sifting || required.iter().any(has)) && (**self).is_match(text)
    }
}

impl Deref for Regex {
    type Target = regex::Regex;

    fn deref(&self) -> &regex::Regex {
        let compile = || RegexBuilder::new(&self.0.text).size_limit(usize::MAX).build().expect("it has been parsed");
        self.0.compiled.get_or_init(compile)
    }
}

impl Weighed for Regex {
    /// The library does not say how large a pattern came out. Classes such as `\w` and repeat counts make it large.
    fn bytes(&self) -> usize {
        (4 << 10) + (16 << 10) * self.0.text.matches(['\\', '{']).count().min(16)
    }
}

pub fn regex(pattern: &str) -> Result<Regex, BadPattern> {
    static PARSED: Cache<String, (), Result<Regex, BadPattern>> = Cache::with_mebibytes(32);
    check_length(pattern)?;
    PARSED.get_or_load(pattern, &(), || {
        let parsed = regex_syntax::parse(pattern).ok();
        let compiled = OnceLock::new();
        if parsed.as_ref().is_none_or(|parsed| size_bound(parsed) > MAX_COMPILED_BYTES / 2) {
            let built = RegexBuilder::new(pattern).size_limit(MAX_COMPILED_BYTES).build();
            let _ = compiled.set(built.map_err(|error| BadPattern::new(pattern, cause(&error)))?);
        }
        let required = parsed.as_ref().map(literals::required).unwrap_or_default();
        Ok(Regex(Arc::new(Parsed { text: pattern.to_owned(), required, compiled })))
    })
}

/// A generous estimate of the compiled size, so that only a pattern near the limit is compiled to learn its size.
fn size_bound(pattern: &Hir) -> usize {
    const BYTES_PER_STATE: usize = 100;
    /// Even `.` needs these, for the lengths of UTF-8.
    const STATES_PER_CLASS: usize = 10;
    let own = match pattern.kind() {
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Class(Class::Unicode(class)) => STATES_PER_CLASS + class.ranges().len(),
        _ => 1,
    };
    let copies = match pattern.kind() {
        HirKind::Repetition(repeated) => repeated.max.unwrap_or(repeated.min).max(1) as usize,
        _ => 1,
    };
    let parts = pattern.kind().subs().iter().map(size_bound);
    parts.fold(own * BYTES_PER_STATE, usize::saturating_add).saturating_mul(copies)
}

impl Weighed for Result<Regex, BadPattern> {
    fn bytes(&self) -> usize {
        self.as_ref().map_or(MAX_PATTERN_BYTES, Regex::bytes)
    }
}

fn too_large() -> Message {
    message!("it is too large once compiled; use smaller repeat counts", "编译后过大，请减小重复次数")
}

/// The library's text draws the pattern over several lines, and ends with the cause.
fn cause(error: &regex::Error) -> Message {
    match error {
        regex::Error::Syntax(text) => {
            library_errors::regex(text.lines().last().unwrap_or_default().trim_start_matches("error: "))
        }
        _ => too_large(),
    }
}

/// A pattern in JavaScript's syntax, for short texts such as a tool's name.
#[derive(Debug, Clone)]
pub enum JsRegex {
    Linear(Regex),
    /// For look-around and back-references, which the linear engine lacks.
    Backtracking(Arc<regress::Regex>),
}

impl JsRegex {
    pub fn is_match(&self, text: &str) -> bool {
        match self {
            Self::Linear(regex) => regex.is_match(text),
            Self::Backtracking(regex) => regex.find(text).is_some(),
        }
    }
}

pub fn javascript(pattern: &str) -> Result<JsRegex, BadPattern> {
    check_length(pattern)?;
    let compiled = regress::Regex::new(pattern)
        .map_err(|error| BadPattern::new(pattern, library_errors::regex(&error.to_string())))?;
    if !may_backtrack_for_long(pattern) {
        return Ok(JsRegex::Backtracking(Arc::new(compiled)));
    }
    regex(pattern).map(JsRegex::Linear).map_err(|_| {
        let problem = message!(
            "it has look-around with nested or many repetitions, which can take forever to match; simplify it",
            "它同时含有环视和嵌套或过多的重复，匹配可能永不结束，请简化"
        );
        BadPattern::new(pattern, problem)
    })
}

/// Whether a repeated group holds a repetition or a choice, or there are many of them in a row.
fn may_backtrack_for_long(pattern: &str) -> bool {
    #[derive(Default)]
    struct Group {
        choices: usize,
        is_ambiguous: bool,
    }
    let (mut open, mut repeats, mut paths) = (vec![Group::default()], 0, 1usize);
    let (mut chars, mut previous, mut follows_ambiguous_group) = (pattern.chars(), ' ', false);
    while let Some(c) = chars.next() {
        let after_ambiguous_group = std::mem::take(&mut follows_ambiguous_group);
        let mut is_ambiguous = false;
        match c {
            '\\' => drop(chars.next()),
            '[' => {
                while let Some(inner) = chars.next().filter(|inner| *inner != ']') {
                    if inner == '\\' {
                        chars.next();
                    }
                }
            }
            '(' => open.push(Group::default()),
            ')' if open.len() > 1 => {
                let group = open.pop().unwrap_or_default();
                paths = paths.saturating_mul(group.choices + 1);
                (follows_ambiguous_group, is_ambiguous) = (group.is_ambiguous, group.is_ambiguous);
            }
            '*' | '+' | '{' if after_ambiguous_group => return true,
            '*' | '+' | '{' => (repeats, is_ambiguous) = (repeats + 1, true),
            '?' if previous != '(' => (paths, is_ambiguous) = (paths.saturating_mul(2), true),
            '|' => is_ambiguous = true,
            _ => {}
        }
        if let Some(group) = open.last_mut() {
            group.choices += usize::from(c == '|');
            group.is_ambiguous |= is_ambiguous;
        }
        previous = c;
    }
    repeats > MAX_BACKTRACKING_REPEATS || paths > MAX_BACKTRACKING_PATHS
}
