//! The `---` header of a Markdown file.
//!
//! Real headers are often not YAML (`globs: *.ts`, `argument-hint: [a] [b]`), so this splits them into fields by line
//! and lets the caller say what kind of value each should be.

mod patterns;
mod texts;

pub use texts::without_margin;

use crate::{files::text::Fault, message, message::Message};
use regex::Regex;
use std::{borrow::Cow, sync::LazyLock};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", message!("line {line} of the header: {problem}", "文件头第 {line} 行：{problem}"))]
pub struct HeaderError {
    pub line: usize,
    pub problem: Message,
}

/// A value, with the line of the file that it is written on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OnLine<T> {
    pub value: T,
    /// Counted from 1.
    pub line: usize,
}

impl<T> OnLine<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> OnLine<U> {
        OnLine { value: convert(self.value), line: self.line }
    }
}

#[derive(Debug, Default)]
pub struct Document<'a> {
    /// Empty when there is no header.
    pub fields: Vec<Field<'a>>,
    /// All the text when there is no header; else what follows it, from the first line that is not blank.
    pub body: &'a str,
    /// An HTML comment stands before the header, which hides it from most tools.
    pub follows_comment: bool,
}

#[derive(Debug, Clone)]
pub struct Field<'a> {
    pub key: &'a str,
    /// Counted from 1, in the file.
    pub line: usize,
    inline: &'a str,
    block: Vec<(usize, &'a str)>,
}

/// What word processors, Chinese keyboards and Markdown habits put in place of quotes and brackets.
const LOOKALIKE_QUOTES: [char; 9] = ['“', '”', '‘', '’', '`', '【', '】', '［', '］'];

static KEY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^["']?([A-Za-z_][A-Za-z0-9_.-]*)["']?[ \t]*[:：](.*)$"#).expect("a valid pattern"));

/// `text` has `\n` line ends.
pub fn parse(text: &str) -> Result<Document<'_>, HeaderError> {
    parse_with(text, &mut Err)
}

/// Passes over each slip, and lists them. Of a key that is given twice, the last counts.
pub fn parse_leniently(text: &str) -> (Document<'_>, Vec<HeaderError>) {
    let mut slips = Vec::new();
    let document = parse_with(text, &mut |slip| {
        slips.push(slip);
        Ok(())
    });
    let mut document = document.unwrap_or_default();
    let mut later = std::collections::HashSet::new();
    document.fields.reverse();
    document.fields.retain(|field| later.insert(fold(field.key).collect::<String>()));
    document.fields.reverse();
    (document, slips)
}

/// Whether parsing goes on after a slip.
type OnSlip<'a> = &'a mut dyn FnMut(HeaderError) -> Result<(), HeaderError>;

fn parse_with<'a>(text: &'a str, on_slip: OnSlip) -> Result<Document<'a>, HeaderError> {
    let whole = Document { body: text, ..Document::default() };
    let mut start = text.trim_start();
    let follows_comment = start.starts_with("<!--");
    while let Some((_, rest)) = start.strip_prefix("<!--").and_then(|comment| comment.split_once("-->")) {
        start = rest.trim_start();
    }
    let mut lines = start.split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| opens_header(line)) else { return Ok(whole) };

    let opening_line = text[..text.len() - start.len()].matches('\n').count() + 1;
    let mut consumed = opening.len();
    let mut header = Vec::new();
    for (number, line) in (opening_line + 1..).zip(lines) {
        consumed += line.len();
        if line.strip_prefix("---").is_some_and(|rest| is_filler(rest.trim())) {
            let body = skip_blank_lines(&start[consumed..]);
            return Ok(Document { fields: fields_with(&header, on_slip)?, body, follows_comment });
        }
        header.push((number, line.trim_end()));
    }
    let first = header.iter().map(|(_, line)| line.trim()).find(|line| !is_filler(line));
    if first.is_some_and(|line| KEY.is_match(line)) {
        on_slip(HeaderError { line: opening_line, problem: message!("no `---` closes it", "缺少结束的 `---`") })?;
    }
    // The dashes are a Markdown horizontal rule, not the start of a header.
    Ok(whole)
}

/// Tools that read headers with gray-matter also accept a comment or a language's name after the dashes.
fn opens_header(line: &str) -> bool {
    let is_language = |word: &str| ["yaml", "yml", "toml", "json"].iter().any(|name| word.eq_ignore_ascii_case(name));
    line.strip_prefix("---").map(str::trim).is_some_and(|rest| is_filler(rest) || is_language(strip_comment(rest)))
}

fn skip_blank_lines(text: &str) -> &str {
    let blank: usize = text.split_inclusive('\n').take_while(|line| line.trim().is_empty()).map(str::len).sum();
    &text[blank..]
}

fn is_filler(trimmed: &str) -> bool {
    trimmed.is_empty() || trimmed.starts_with('#')
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The fields on a header's lines, each of which comes with its number.
pub fn fields<'a>(lines: &[(usize, &'a str)]) -> Result<Vec<Field<'a>>, HeaderError> {
    fields_with(lines, &mut Err)
}

fn fields_with<'a>(lines: &[(usize, &'a str)], on_slip: OnSlip) -> Result<Vec<Field<'a>>, HeaderError> {
    let mut fields: Vec<Field<'a>> = Vec::new();
    let mut seen = std::collections::HashSet::new();
    let mut margin = 0;
    for &(number, line) in lines {
        let trimmed = line.trim();
        let key = KEY.captures(trimmed).and_then(|found| Some((found.get(1)?.as_str(), found.get(2)?.as_str())));
        if let Some(field) = fields.last_mut() {
            // `key: value` can hold no further key, so an indented one after it has only a stray space before it.
            let is_stray = key.is_some() && field.is_whole_on_its_line();
            let continues = indent(line) > margin || trimmed.is_empty() || trimmed.starts_with(['-', ']']);
            if continues && !is_stray {
                field.block.push((number, line));
                continue;
            }
        }
        let problem = match key {
            Some((key, inline)) => {
                margin = indent(line);
                fields.push(Field { key, line: number, inline: inline.trim(), block: Vec::new() });
                if seen.insert(fold(key).collect::<String>()) {
                    continue;
                }
                message!("`{key}` is given twice", "`{key}` 出现了两次")
            }
            None if is_filler(trimmed) => continue,
            None if trimmed.contains('\0') => Fault::Undecodable.message(),
            None => message!("`{trimmed}` is not `key: value`", "`{trimmed}` 不是 `键: 值` 的形式"),
        };
        on_slip(HeaderError { line: number, problem })?;
    }
    Ok(fields)
}

/// `alwaysApply`, `always-apply` and `Always_Apply` are one key.
fn fold(key: &str) -> impl Iterator<Item = char> {
    key.chars().filter(|c| !matches!(c, '-' | '_')).map(|c| c.to_ascii_lowercase())
}

impl<'a> Document<'a> {
    /// A key without a value counts as absent.
    pub fn get(&self, key: &str) -> Option<&Field<'a>> {
        self.fields.iter().find(|field| field.is(key) && !field.is_empty())
    }
}

impl<'a> Field<'a> {
    pub fn is(&self, key: &str) -> bool {
        fold(self.key).eq(fold(key))
    }

    pub fn is_empty(&self) -> bool {
        self.value_lines().all(|line| matches!(line, "null" | "~" | "\"\"" | "''"))
    }

    /// As in `color: #fff`, whose value YAML takes for a comment.
    pub fn is_hidden_by_hash(&self) -> bool {
        self.is_empty()
            && self.inline.strip_prefix('#').is_some_and(|rest| rest.starts_with(|c: char| !c.is_whitespace()))
    }

    /// The parts of its value that could be keys of their own, each with its line.
    pub fn inner_lines(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let in_braces = self.inline.split(',').filter(|_| self.inline.starts_with('{')).map(|part| (self.line, part));
        in_braces.chain(self.block.iter().copied().filter(|_| !self.is_block_scalar() && !self.is_quoted()))
    }

    /// Whether a text starts on the key's own line, so that the lines below continue that text.
    pub fn starts_with_text(&self) -> bool {
        !is_filler(self.inline) && !self.inline.starts_with(['{', '['])
    }

    /// Where its value ends; blank lines and comments after that are not its own. In a `|` block, `#` is text.
    pub fn last_line(&self) -> usize {
        let is_own = |line: &str| if self.is_block_scalar() { !line.is_empty() } else { !is_filler(line) };
        self.block.iter().rfind(|(_, line)| is_own(line.trim())).map_or(self.line, |(number, _)| *number)
    }

    pub fn error(&self, problem: impl std::fmt::Display) -> HeaderError {
        HeaderError { line: self.line, problem: Message::compose(|| format!("`{}` {problem}", self.key)) }
    }

    /// The rest of the line, and any lines that continue it, as one line.
    pub fn text(&self) -> String {
        let lines = self.block.iter().map(|(_, line)| line.trim());
        let first = (!self.is_block_scalar()).then_some(self.inline);
        let joined = first.into_iter().chain(lines).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
        let quoted = joined.starts_with(['"', '\'']).then(|| serde_saphyr::from_str::<String>(&joined).ok());
        quoted.flatten().unwrap_or(joined)
    }

    /// A name or a keyword, without its quotes and its comment. In a `text`, a `#` is part of the value.
    pub fn word(&self) -> String {
        unquote(&self.value_lines().collect::<Vec<_>>().join(" ")).to_owned()
    }

    /// `true` or `false`, in any of YAML's spellings, quoted or not.
    pub fn flag(&self) -> Result<bool, HeaderError> {
        match unquote(strip_comment(self.inline)).trim_matches(LOOKALIKE_QUOTES).to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            other => {
                Err(self
                    .error(message!("must be true or false, not `{other}`", "必须是 true 或 false，而不是 `{other}`")))
            }
        }
    }

    /// The comment on the key's line, with the spaces before it.
    pub fn comment(&self) -> Cow<'a, str> {
        match self.inline.starts_with('#') {
            true => format!(" {}", self.inline).into(),
            false => self.inline[strip_comment(self.inline).len()..].into(),
        }
    }

    pub fn is_quoted(&self) -> bool {
        self.inline.starts_with(['"', '\''])
    }

    /// The items of an inline array, a block list or a comma-separated string. Commas inside braces do not split.
    pub fn list(&self) -> Result<Vec<String>, HeaderError> {
        self.require_text()?;
        let is_below = is_filler(self.inline);
        let without_dash = |line: &'a str| match line.strip_prefix('-') {
            Some(item) if item.starts_with(' ') || (is_below && !item.starts_with('-')) => item.trim_start(),
            _ => line,
        };
        let lines: Vec<&str> = self.value_lines().map(without_dash).collect();
        if lines.iter().skip(usize::from(!self.inline.is_empty())).any(|line| KEY.is_match(line)) {
            return Err(self.error(message!("must be a list, not a mapping", "必须是列表，而不是映射")));
        }
        let joined = lines.iter().filter(|line| **line != "-").copied().collect::<Vec<_>>().join(",");
        let items = match joined.strip_prefix('[').map(|inner| (inner, inner.strip_suffix(']'))) {
            Some((_, Some(items))) => items,
            Some((inner, None)) if !inner.contains(']') => {
                return Err(self.error(message!("has a `[` that is not closed", "的 `[` 没有闭合")));
            }
            _ => &joined,
        };
        let mut list = Vec::new();
        for item in split_commas(items, &[',', '，']).ok_or_else(|| self.unclosed_quote())? {
            let inner = unquote(item.trim());
            let parts = split_commas(inner, &[',']).unwrap_or_else(|| vec![inner]);
            let parts = parts.into_iter().map(|part| unquote(part.trim().trim_matches(LOOKALIKE_QUOTES)));
            list.extend(parts.filter(|part| !part.is_empty()).map(str::to_owned));
        }
        Ok(list)
    }

    /// The fields indented below this one.
    pub fn nested(&self) -> Result<Vec<Field<'a>>, HeaderError> {
        if is_filler(self.inline) {
            fields(&self.block)
        } else {
            Err(self.error(message!("must have its keys on the lines below", "的各个键必须写在下面的行中")))
        }
    }

    /// A NUL stands for bytes that are not UTF-8.
    fn require_text(&self) -> Result<(), HeaderError> {
        match self.value_lines().any(|line| line.contains('\0')) {
            true => Err(self
                .error(message!("is not UTF-8 text; save the file as UTF-8", "不是 UTF-8 文本，请将文件另存为 UTF-8"))),
            false => Ok(()),
        }
    }

    fn unclosed_quote(&self) -> HeaderError {
        self.error(message!("has a quote that is not closed", "的引号没有闭合"))
    }

    fn is_block_scalar(&self) -> bool {
        matches!(strip_comment(self.inline), "|" | "|-" | "|+" | ">" | ">-" | ">+")
    }

    fn is_whole_on_its_line(&self) -> bool {
        let is_open_quote = self.is_quoted() && unquote(strip_comment(self.inline)) == strip_comment(self.inline);
        let is_open_list = self.inline.starts_with('[') && !strip_comment(self.inline).contains(']');
        !is_filler(self.inline) && !self.is_block_scalar() && !is_open_quote && !is_open_list
    }

    fn value_lines(&self) -> impl Iterator<Item = &'a str> {
        let first = (!self.is_block_scalar()).then_some(self.inline);
        let lines = first.into_iter().chain(self.block.iter().map(|(_, line)| line.trim()));
        lines.filter(|line| !is_filler(line)).map(strip_comment)
    }
}

fn unquote(item: &str) -> &str {
    ['"', '\''].iter().find_map(|&quote| item.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(item)
}

/// The characters that stand outside quotes, and whether every quote closes. Only an item can open with a quote.
fn outside_quotes(text: &str) -> (Vec<(usize, char)>, bool) {
    let (mut outside, mut open, mut previous) = (Vec::new(), None, ' ');
    for (index, c) in text.char_indices() {
        match open {
            Some(quote) if c == quote => open = None,
            Some(_) => {}
            None if matches!(c, '"' | '\'') && matches!(previous, ' ' | '\t' | ',' | '，' | '[') => open = Some(c),
            None => outside.push((index, c)),
        }
        previous = c;
    }
    (outside, open.is_none())
}

fn strip_comment(line: &str) -> &str {
    let starts_comment = |&(index, c): &(usize, char)| c == '#' && line[..index].ends_with([' ', '\t']);
    outside_quotes(line).0.into_iter().find(starts_comment).map_or(line, |(index, _)| line[..index].trim_end())
}

/// `None` when a quote is left open.
fn split_commas<'t>(text: &'t str, commas: &[char]) -> Option<Vec<&'t str>> {
    let (outside, is_closed) = outside_quotes(text);
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (index, c) in outside {
        match c {
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            _ if depth == 0 && commas.contains(&c) => {
                parts.push(&text[std::mem::replace(&mut start, index + c.len_utf8())..index])
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    is_closed.then_some(parts)
}
