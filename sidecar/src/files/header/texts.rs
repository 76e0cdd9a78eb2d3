//! Values that must arrive exactly as written, such as regular expressions and commands. They are never split at commas.

use super::{Field, HeaderError, OnLine, is_filler, strip_comment};
use crate::message;

const COMMAS: [char; 3] = [',', '，', '、'];
const LOOKALIKE_PAIRS: [(char, char); 3] = [('“', '”'), ('‘', '’'), ('`', '`')];
/// Keeps a list of items whose quotes never close from taking quadratic time.
const MAX_LOOKALIKE_CHARS: usize = 500;

/// A script's lines, without the indentation that all share and the blank lines around them.
pub fn without_margin<'l>(lines: impl Iterator<Item = &'l str>) -> Vec<&'l str> {
    let mut lines = Vec::from_iter(lines.map(str::trim_end).skip_while(|line| line.is_empty()));
    lines.truncate(lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
    let indent = |line: &&str| line.find(|c| c != ' ' && c != '\t');
    let margin = lines.iter().filter_map(indent).min().unwrap_or(0);
    let mut lines = Vec::from_iter(lines.into_iter().map(|line| line.get(margin..).unwrap_or_default()));
    // YAML takes a block's margin from its first line.
    if let Some(first) = lines.first_mut() {
        *first = first.trim_start();
    }
    lines
}

impl Field<'_> {
    /// One text or a list of them. In a `|` block, each line is one.
    pub fn texts(&self) -> Result<Vec<OnLine<String>>, HeaderError> {
        self.require_text()?;
        let mut texts = Vec::new();
        if self.is_block_scalar() && self.inline.starts_with('|') {
            texts.extend(self.block.iter().map(|&(line, text)| OnLine { value: text.trim().to_owned(), line }));
        } else if self.is_block_scalar() {
            texts.push(OnLine { value: self.text(), line: self.line });
        } else {
            for OnLine { value, line } in self.written_items()? {
                texts.push(OnLine { value: self.scalar(&value)?, line });
            }
        }
        texts.retain(|text| !text.value.is_empty());
        Ok(texts)
    }

    /// A shell script: one text, the lines of a `|` block, or a list of commands that must all succeed.
    pub fn script(&self) -> Result<String, HeaderError> {
        let after_bracket = self.inline.strip_prefix('[').map(str::trim_start);
        // `[ -f x ]` is the shell's test, not a list.
        if after_bracket.is_some_and(|rest| rest.starts_with(['-', '!', '['])) {
            return Ok(strip_comment(self.inline).to_owned());
        }
        let parts: Vec<String> = self.texts()?.into_iter().map(|text| text.value).collect();
        if self.is_block_scalar() && self.inline.starts_with('|') {
            return Ok(without_margin(self.block.iter().map(|(_, line)| *line)).join("\n"));
        }
        Ok(parts.join(" && "))
    }

    /// Each item with its quotes, its comment and its line ends.
    pub(super) fn written_items(&self) -> Result<Vec<OnLine<String>>, HeaderError> {
        self.require_text()?;
        let all =
            [(self.line, self.inline)].into_iter().chain(self.block.iter().map(|&(line, text)| (line, text.trim())));
        let lines: Vec<_> =
            all.filter(|(_, text)| !is_filler(text)).map(|(line, value)| OnLine { value, line }).collect();
        let Some(first) = lines.first() else { return Ok(Vec::new()) };
        let joined = || lines.iter().map(|item| item.value).collect::<Vec<_>>().join("\n");
        let lacks_brackets =
            quoted_length(first.value).is_some_and(|end| first.value[end..].trim_start().starts_with(COMMAS));
        let list = if lacks_brackets {
            Some(joined() + "\n]")
        } else {
            first.value.starts_with('[').then(|| joined().split_off(1))
        };
        if let Some(list) = list
            && let Some(items) = self.inline_list(&list, &lines)?
        {
            return Ok(items);
        }
        let is_list = first.line != self.line && after_dash(first.value).is_some();
        let mut items: Vec<OnLine<String>> = Vec::new();
        for &OnLine { value, line } in &lines {
            match (after_dash(value).filter(|_| is_list), items.last_mut()) {
                (None, Some(item)) if !item.value.is_empty() => item.value.extend(["\n", value]),
                (text, _) => items.push(OnLine { value: text.unwrap_or(value).to_owned(), line }),
            }
        }
        Ok(items)
    }

    /// `rest` follows the opening bracket. `None` where text follows the closing one: `[a-z]+` is a pattern, not a list.
    fn inline_list(&self, mut rest: &str, lines: &[OnLine<&str>]) -> Result<Option<Vec<OnLine<String>>>, HeaderError> {
        let (mut items, mut row) = (Vec::new(), 0);
        loop {
            let next = rest.trim_start_matches(|c: char| {
                c.is_whitespace() || c == ',' || (COMMAS.contains(&c) && !items.is_empty())
            });
            row += rest[..rest.len() - next.len()].matches('\n').count();
            rest = next;
            let length = match rest.chars().next() {
                None => return Err(self.error(message!("has a `[` that is not closed", "的 `[` 没有闭合"))),
                Some(']') => return Ok(is_filler(rest[1..].trim()).then_some(items)),
                Some('#') => {
                    rest = rest.trim_start_matches(|c| c != '\n');
                    continue;
                }
                Some('"' | '\'') => quoted_length(rest).ok_or_else(|| self.unclosed_quote())?,
                Some(_) => quoted_length(rest).unwrap_or_else(|| plain_length(rest)),
            };
            let (item, after) = rest.split_at(length);
            items.push(OnLine { value: item.trim().to_owned(), line: lines[row].line });
            row += item.matches('\n').count();
            rest = after;
        }
    }

    fn scalar(&self, written: &str) -> Result<String, HeaderError> {
        if written.starts_with(['"', '\'']) && quoted_length(written).is_none() {
            return Err(self.unclosed_quote());
        }
        Ok(unquoted(written).unwrap_or_else(|| strip_comment(&written.replace('\n', " ")).to_owned()))
    }
}

/// The item on a line of a list. Before a quote, the space after the dash may be missing.
fn after_dash(line: &str) -> Option<&str> {
    let item = line.strip_prefix('-')?;
    (item.is_empty() || item.starts_with(char::is_whitespace) || quoted_length(item).is_some())
        .then(|| item.trim_start())
}

/// `None` unless all of the item, apart from a comment, is in quotes.
pub(super) fn unquoted(written: &str) -> Option<String> {
    let (quoted, after) = written.split_at(quoted_length(written)?);
    is_filler(after.trim()).then(|| unescape(&quoted.replace('\n', " ")))
}

/// The length of the quoted text at the start, with both quotes. `None` when there is none, or it is not closed.
fn quoted_length(text: &str) -> Option<usize> {
    let mut chars = text.char_indices().peekable();
    let (_, quote) = chars.next()?;
    if let Some(closing) = LOOKALIKE_PAIRS.iter().find(|pair| pair.0 == quote).map(|pair| pair.1) {
        // Without a word inside, as in `[“”]`, the quotes are meant.
        let (at, _) = chars.take(MAX_LOOKALIKE_CHARS).find(|&(_, c)| c == closing)?;
        return text[..at].contains(char::is_alphanumeric).then_some(at + closing.len_utf8());
    }
    while let Some((at, c)) = chars.next().filter(|_| matches!(quote, '"' | '\'')) {
        if quote == '"' && c == '\\' {
            chars.next();
        } else if c == quote && (quote == '"' || chars.next_if(|&(_, next)| next == '\'').is_none()) {
            return Some(at + 1);
        }
    }
    None
}

/// The length of an unquoted item in a list. A comma inside brackets, as in `a{1,3}`, does not end it.
fn plain_length(text: &str) -> usize {
    let (mut chars, mut depth) = (text.char_indices(), 0usize);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '\n' => return at,
            ',' | ']' if depth == 0 => return at,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    text.len()
}

fn unescape(quoted: &str) -> String {
    let mut chars = quoted.chars();
    let (opening, _closing, inner) = (chars.next(), chars.next_back(), chars.as_str());
    match opening {
        Some('"') => {}
        Some('\'') => return inner.replace("''", "'"),
        _ => return inner.to_owned(),
    }
    // In YAML, "\b" is a backspace and "\d" an error. Whoever writes those in a pattern means the regex's escapes.
    match serde_saphyr::from_str::<String>(quoted) {
        Ok(text) if !text.contains('\u{8}') => text,
        _ => inner.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\"),
    }
}
