//! Guard keys that stand where a header's reader does not see them: misspelt, nested, or outside the header.
//!
//! Elsewhere an unknown key or a late header is worth a warning. Here it would leave the user trusting a dead guard.

use super::{
    BrokenKey,
    config::resembling,
    guard_keys::{
        EXCEPT, EXCEPT_FILES_WITH, EXCEPT_MATCHES, FORBID, FORBID_CODE, FORBID_COMMANDS, FORBID_DISCARDS, FORBID_RUN,
        GUARD_KEYS, GuardKey, READ_ONLY, REQUIRES,
    },
    keys::{Fields, SHARED_TRIGGER_KEYS},
};
use crate::{
    files::header::{self, Document, HeaderError},
    message,
    message::Message,
};
use regex::Regex;
use std::sync::LazyLock;

/// How far into a rule's text a header is looked for.
const MAX_LINES: usize = 200;
const INVISIBLE: [char; 3] = ['\0', '\u{feff}', '\u{200b}'];

/// A key and its value, also with `=` or nothing in place of the colon.
static LOOSE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^[\s*{"'-]*([A-Za-z][A-Za-z_ -]{0,30}?)["']?\s*(?:[:：=]|\s(?:['"\[]|true))\s*(.*)"#)
        .expect("a valid pattern")
});

/// A value that no sentence has: a flag, a quoted text or a list, and nothing after it.
static YAML_VALUE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^(?:true|'.*'|".*"|\[.*\]|\[)\s*(?:#.*)?$"#).expect("a valid pattern"));

/// A header's lines that stand in the rule's text.
pub(super) struct LateHeader<'a> {
    pub lines: Vec<(usize, &'a str)>,
    /// Nothing but its place is wrong, so its keys can be read.
    pub is_whole: bool,
    /// For its first guard key.
    pub fault: BrokenKey,
    /// Where it ends in the file's text.
    pub end: usize,
}

/// All that a rule file's guard is read from: the text up to its body. All of it where the header cannot be read.
pub fn header_text(text: &str) -> &str {
    let Ok(document) = header::parse(text) else { return text };
    &text[..late_header(text, &document).map_or(text.len() - document.body.len(), |late| late.end)]
}

/// The guard key that `name` is, or is meant to be.
fn key_meant_by(name: &str) -> Option<&'static GuardKey> {
    let letters = name.replace(['-', '_', ' '], "").to_lowercase();
    let named = |name: &str| GUARD_KEYS.into_iter().find(|key| key.name.eq_ignore_ascii_case(name));
    let by_its_start = || {
        let Some(rest) = letters.strip_prefix("forbid") else {
            return letters.starts_with("readonly").then_some(READ_ONLY);
        };
        let kinds = [
            ("command", FORBID_COMMANDS),
            ("cmd", FORBID_COMMANDS),
            ("run", FORBID_RUN),
            ("code", FORBID_CODE),
            ("discard", FORBID_DISCARDS),
        ];
        Some(kinds.into_iter().find(|(word, _)| rest.contains(word)).map_or(FORBID, |(_, key)| key))
    };
    named(&letters).or_else(by_its_start).or_else(|| named(resembling(&letters, &GUARD_KEYS.map(|key| key.name))?))
}

/// The guard key that a line seems to set. A NUL stands for bytes that are not text, which may have been the colon.
pub(super) fn key_on(line: &str) -> Option<&'static GuardKey> {
    let in_text = |text: &str| {
        let (_, [name, value]) = LOOSE_KEY.captures(text)?.extract();
        key_meant_by(name).filter(|key| may_be_value_of(key, value))
    };
    in_text(&line.replace('\0', "")).or_else(|| in_text(&line.contains('\0').then(|| line.replace('\0', ":"))?))
}

/// `required: true` and `requires: node` are common in other tools' headers and in prose.
fn may_be_value_of(key: &GuardKey, value: &str) -> bool {
    key != REQUIRES || value.contains(['/', '*'])
}

fn broken(key: &GuardKey, line: usize, problem: Message) -> BrokenKey {
    BrokenKey { subject: Some(key.subject), error: HeaderError { line, problem } }
}

/// The guard keys of a header that `fields` does not give.
pub(super) fn in_header(fields: &Fields) -> Vec<BrokenKey> {
    let mut found = Vec::new();
    for field in &fields.all {
        let (typed, line) = (field.key, field.line);
        match key_meant_by(typed).filter(|key| field.is(key.name) || may_be_value_of(key, &field.text())) {
            Some(key) if !field.is(key.name) && !field.is_empty() => {
                let meant = key.name;
                let problem = message!(
                    "`{typed}` is unknown (did you mean `{meant}`?)",
                    "`{typed}` 是未知的键（是否想写 `{meant}`？）"
                );
                found.push(broken(key, line, problem));
            }
            Some(key) if field.is_hidden_by_hash() => {
                let problem = message!(
                    "the `#` makes a comment of the value of `{typed}`; put the value in single quotes",
                    "`#` 使 `{typed}` 的值成了注释；请把值放在单引号中"
                );
                found.push(broken(key, line, problem));
            }
            Some(_) => {}
            // Their values are code, which may well look like a key.
            None if SHARED_TRIGGER_KEYS
                .iter()
                .chain(&["refuses", "allows", EXCEPT.name, EXCEPT_MATCHES.name, EXCEPT_FILES_WITH.name])
                .any(|key| field.is(key)) => {}
            None => {
                for (line, text) in field.inner_lines() {
                    let is_read = fields.all.iter().any(|read| read.line == line && read.line != field.line);
                    let is_continuation = field.starts_with_text() && !looks_like_yaml(text, "");
                    let Some(key) = key_on(text).filter(|_| !is_read && !is_continuation) else { continue };
                    let name = key.name;
                    let problem = message!(
                        "`{name}` stands below `{typed}`, where it has no effect; move it to the start of its own line",
                        "`{name}` 位于 `{typed}` 之下，不起作用；请把它移到单独一行的行首"
                    );
                    found.push(broken(key, line, problem));
                }
            }
        }
    }
    found.dedup_by_key(|broken| broken.error.line);
    found
}

/// The first lines of the rule's text that look like a header with a guard. Examples in code blocks do not count.
pub(super) fn late_header<'a>(text: &'a str, document: &Document<'a>) -> Option<LateHeader<'a>> {
    let start = text.len() - document.body.len();
    let lines: Vec<&str> = document.body.split_inclusive('\n').take(MAX_LINES).collect();
    // Prose such as "Verify: run the tests" is no key. Most lines end the search here, before any pattern is tried.
    let starts_like_key = |line: &str| {
        let first = line.chars().find(|c| !c.is_whitespace() && !INVISIBLE.contains(c));
        first.is_some_and(|c| c.is_ascii_lowercase())
    };
    lines.iter().find(|line| starts_like_key(line))?;
    let plain: Vec<String> = lines.iter().map(|line| line.replace(INVISIBLE, "")).collect();
    let is_code_fence = |at: usize| ["```", "~~~"].iter().any(|fence| plain[at].trim_start().starts_with(fence));
    let is_fence = |at: usize| is_code_fence(at) || is_dashes(plain[at].trim());
    let is_outside = |at: &usize| is_fence(*at) || !may_be_in_header(&plain[*at]);

    let mut candidates = (0..lines.len()).take_while(|&at| !is_code_fence(at) || (start, at) == (0, 0));
    candidates.find_map(|at| {
        let line = plain[at].trim();
        let is_at_margin = !plain[at].starts_with("    ") && starts_like_key(line);
        let key = is_at_margin.then(|| key_on(line)).flatten()?;
        let is_yaml = looks_like_yaml(line, plain.get(at + 1).map_or("", String::as_str));
        // A line that continues another is no key.
        if plain[at].starts_with("  ") && !is_yaml {
            return None;
        }
        let (above, below) = ((0..at).rev().find(is_outside), (at + 1..lines.len()).find(is_outside));
        let inside = above.map_or(0, |above| above + 1)..below.unwrap_or(lines.len());
        // `===` and `***` belong to the text. The end of the real header may open another.
        let opens = |above: usize| is_fence(above) && !plain[above].contains(['=', '*', '_']);
        let is_opened = above.map_or(text[..start].trim_end().ends_with("---"), opens);
        let is_closed = below.is_some_and(is_fence);
        // Lines of `---` that part a text have blank lines or titles beside them.
        let hugs_fences = LOOSE_KEY.is_match(&plain[inside.start]) && !plain[inside.end - 1].trim().is_empty();
        let names_files =
            plain[inside.clone()].iter().any(|line| line.starts_with("paths:") || line.starts_with("globs:"));
        let is_set_apart = above.is_none_or(is_fence) || is_closed;
        if !((is_opened && is_closed && hugs_fences) || (is_set_apart && (is_yaml || names_files))) {
            return None;
        }
        let first_line = text[..start].matches('\n').count() + 1;
        let name = key.name;
        let problem = message!(
            "`{name}` stands outside the header, which must start the file and lie between two lines of `---`",
            "`{name}` 不在文件头中；文件头必须位于文件开头，且在两行 `---` 之间"
        );
        Some(LateHeader {
            lines: inside.map(|at| (first_line + at, lines[at].trim_end())).collect(),
            is_whole: is_opened && is_closed && document.fields.is_empty(),
            fault: broken(key, first_line + at, problem),
            end: start
                + lines.iter().take(below.map_or(lines.len(), |below| below + 1)).map(|line| line.len()).sum::<usize>(),
        })
    })
}

/// Whether a key's value is written as data and not as a sentence. The value may be a list that starts on the `next` line.
fn looks_like_yaml(line: &str, next: &str) -> bool {
    let Some((_, [name, value])) = LOOSE_KEY.captures(line.trim_end()).map(|found| found.extract()) else {
        return false;
    };
    let value = if value.is_empty() { next.trim().strip_prefix("- ").unwrap_or_default() } else { value };
    let is_our_own_word = name.starts_with(FORBID.name) && GUARD_KEYS.iter().any(|key| key.name == name);
    YAML_VALUE.is_match(value) || (is_our_own_word && !value.is_empty() && !value.contains([' ', '`']))
}

/// `----`, `--`, `+++`, or what an editor has made of three hyphens.
fn is_dashes(line: &str) -> bool {
    !matches!(line, "" | "-") && line.chars().all(|c| "-—–－+=_*".contains(c))
}

fn may_be_in_header(line: &str) -> bool {
    line.starts_with(|c: char| c.is_whitespace() || "#-]".contains(c)) || line.is_empty() || LOOSE_KEY.is_match(line)
}
