//! Adding to a list or an object so that a removal gives back the very same text, which the syntax tree's edits do not.
//!
//! A place is given as the keys and indexes that lead to it. `None` means that the text has no such place.

use super::JSONC;
use jsonc_parser::{
    CollectOptions, ast,
    common::{Range, Ranged},
    tokens::Token,
};
use serde::Serialize;
use serde_json::{Value, ser::PrettyFormatter};

/// A list or an object in a text.
struct Container {
    range: Range,
    /// Each with its key, and with the comma that follows it.
    members: Vec<(String, Range, Option<Range>)>,
}

impl Container {
    fn at(text: &str, place: &[&str]) -> Option<Self> {
        let options = CollectOptions { tokens: true, ..CollectOptions::default() };
        let parsed = jsonc_parser::parse_to_ast(text, &options, &JSONC).ok()?;
        let (mut value, tokens) = (parsed.value.as_ref()?, parsed.tokens.as_ref()?);
        for key in place {
            value = members(value)?.into_iter().find(|(name, ..)| name == key)?.2;
        }
        let comma_after = |member: Range| {
            let next = tokens.get(tokens.partition_point(|token| token.range.start < member.end))?;
            matches!(next.token, Token::Comma).then_some(next.range)
        };
        let members = members(value)?.into_iter().map(|(key, range, _)| (key, range, comma_after(range))).collect();
        Some(Self { range: value.range(), members })
    }
}

fn members<'v, 't>(value: &'v ast::Value<'t>) -> Option<Vec<(String, Range, &'v ast::Value<'t>)>> {
    match value {
        ast::Value::Array(list) => {
            Some(list.elements.iter().enumerate().map(|(index, one)| (index.to_string(), one.range(), one)).collect())
        }
        ast::Value::Object(object) => {
            Some(object.properties.iter().map(|one| (one.name.as_str().to_owned(), one.range, &one.value)).collect())
        }
        _ => None,
    }
}

/// Whether there is a list or an object, which holds nothing, not even a comment.
pub fn is_blank(text: &str, place: &[&str]) -> Option<bool> {
    let Range { start, end } = Container::at(text, place)?.range;
    Some(text[start + 1..end - 1].trim().is_empty())
}

/// Adds a last member, laid out like its neighbours. An object needs a `key`.
pub fn append(text: &str, place: &[&str], key: Option<&str>, value: &Value) -> Option<String> {
    let Container { range, members } = Container::at(text, place)?;
    let (before, after) = text.split_at(text[..range.end - 1].trim_end().len());
    let label = key.map(|key| format!("{}: ", Value::from(key))).unwrap_or_default();
    let (outer, step) = (indent_at(text, range.start), indent_step(text));
    let on_lines =
        |indent: &str| Some(format!("\n{label}{}", pretty(value, step)?).replace('\n', &format!("\n{indent}")));
    let Some((_, last, comma)) = members.last() else {
        // The closing bracket gets a line of its own, unless it follows a comment and so may have one.
        let closing = if before.len() == range.start + 1 { format!("\n{outer}") } else { String::new() };
        return Some(format!("{before}{}{closing}{after}", on_lines(&format!("{outer}{step}"))?));
    };
    let is_on_lines = text[range.start..members[0].1.start].contains('\n') || text[last.end..range.end].contains('\n');
    let member = if is_on_lines { on_lines(indent_at(text, last.start))? } else { format!(" {label}{value}") };
    Some(match comma {
        Some(_) => format!("{before}{member},{after}"),
        None => format!("{},{}{member}{after}", &before[..last.end], &before[last.end..]),
    })
}

/// Takes a member out, with the space before it and one comma.
pub fn remove(text: &str, place: &[&str]) -> Option<String> {
    let (key, parent) = place.split_last()?;
    let Container { range, members } = Container::at(text, parent)?;
    let index = members.iter().position(|(name, ..)| name == key)?;
    let (_, member, comma) = &members[index];
    let (before, after) = (text[..member.start].trim_end(), &text[member.end..]);
    if let Some(comma) = comma {
        return Some([before, &text[member.end..comma.start], &text[comma.end..]].concat());
    }
    if let Some(comma) = members[..index].last().and_then(|(.., comma)| *comma) {
        return Some([&before[..comma.start], &before[comma.end..], after].concat());
    }
    let closing = format!("\n{}", indent_at(text, range.start));
    let rest = after.strip_prefix(&closing).filter(|_| before.len() == range.start + 1);
    Some([before, rest.unwrap_or(after)].concat())
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn indent_at(text: &str, offset: usize) -> &str {
    indent_of(&text[text[..offset].rfind('\n').map_or(0, |end| end + 1)..])
}

fn indent_step(text: &str) -> &str {
    let keys = text.lines().filter(|line| line.trim_start().starts_with('"'));
    keys.map(indent_of).find(|indent| !indent.is_empty()).unwrap_or("  ")
}

fn pretty(value: &Value, step: &str) -> Option<String> {
    let mut writer = serde_json::Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(step.as_bytes()));
    value.serialize(&mut writer).ok()?;
    String::from_utf8(writer.into_inner()).ok()
}
