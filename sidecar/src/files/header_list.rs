//! Changing the items of a list in a header, so that the other items keep their quotes, lines and comments.

use super::header::Field;
use similar::Algorithm;

/// One item as the file has it.
struct WrittenItem<'t> {
    /// From the end of the item before it. In a block, that includes the comments above it and its dash.
    lead: &'t str,
    spelling: &'t str,
    /// In a block, the rest of its line.
    trailer: &'t str,
}

/// As YAML on one line, so that no value can add a key or end the header.
pub fn quoted(value: &str) -> String {
    match value.contains(|c: char| c.is_control() && c != '\t') {
        true => serde_json::json!(value).to_string(),
        false => format!("'{}'", inside_quotes(value)),
    }
}

/// For the inside of single quotes, where YAML reads every other character as itself.
pub fn inside_quotes(value: &str) -> String {
    value.replace('\'', "''")
}

/// `text` with the items `new` in `field`, which holds `old`. `None` where an old item is spelled in an unusual way.
///
/// The items are found by their spelling, so the caller must read the result back. With `takes_commas`, a value
/// without brackets stays one text with commas in it, which is all that some tools read.
pub fn replace_items(text: &str, field: &Field, old: &[String], new: &[String], takes_commas: bool) -> Option<String> {
    let offset_of = |line: usize| text.split_inclusive('\n').take(line - 1).map(str::len).sum::<usize>();
    let line_end = |at: usize| text[at..].find('\n').map_or(text.len(), |length| at + length);
    let (start, end) = (offset_of(field.line), offset_of(field.last_line() + 1));
    let after_key = start + text[start..line_end(start)].find(':')? + 1;
    let inline = text[after_key..line_end(start)].trim();
    let has_brackets = text[after_key..end].trim_start().starts_with('[');
    let is_block = !has_brackets && (inline.is_empty() || inline.starts_with(['|', '#']));
    let is_bare = inline.starts_with('|') || (takes_commas && !is_block && !has_brackets);

    let mut cursor = if is_block { line_end(start) } else { after_key };
    let (first_lead, mut items) = (cursor, Vec::new());
    for value in old {
        let spellings = [value.clone(), quoted(value), serde_json::json!(value).to_string(), format!("\"{value}\"")];
        let from = if inline.starts_with('|') { cursor } else { end - after_comments(text.get(cursor..end)?).len() };
        let found = spellings.iter().take(if is_bare { 1 } else { spellings.len() });
        let found = found.filter_map(|one| Some((from + text.get(from..end)?.find(one.as_str())?, one.len())));
        let (at, length) = found.min()?;
        let item_end = if is_block { line_end(at + length) } else { at + length };
        let (lead, spelling, trailer) = (&text[cursor..at], &text[at..at + length], &text[at + length..item_end]);
        items.push(WrittenItem { lead, spelling, trailer });
        cursor = item_end;
    }

    let first = items.first()?.lead;
    let separator = match items.get(1) {
        _ if is_block => &first[first.rfind('\n')?..],
        Some(second) if !second.lead.contains('#') => second.lead,
        _ if is_bare => ",",
        _ => ", ",
    };
    let needs_brackets = !is_block && !is_bare && !has_brackets && new.len() > 1;
    let mut list = String::new();
    for change in similar::capture_diff_slices(Algorithm::Myers, old, new) {
        for (offset, index) in change.new_range().enumerate() {
            let origin = change.old_range().nth(offset);
            list += match origin {
                _ if !is_block && index == 0 => "",
                Some(origin) if is_block || origin > 0 => items[origin].lead,
                _ => separator,
            };
            let kept = origin.filter(|&origin| old[origin] == new[index]).map(|origin| items[origin].spelling);
            list += &match kept.filter(|spelling| !needs_brackets || spelling.starts_with(['"', '\''])) {
                Some(spelling) => spelling.to_owned(),
                None if is_bare => new[index].clone(),
                None => quoted(&new[index]),
            };
            list += origin.map_or("", |origin| items[origin].trailer);
        }
    }
    let before = &text[..if is_block { first_lead } else { first_lead + first.len() }];
    let (opening, closing) = if needs_brackets { ("[", "]") } else { ("", "") };
    Some([before, opening, &list, closing, &text[cursor..]].concat())
}

/// What follows the punctuation and the comments between two items. A comment may well repeat an item's words.
fn after_comments(mut rest: &str) -> &str {
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ',' | '['));
        match rest.strip_prefix('#') {
            Some(comment) => rest = comment.trim_start_matches(|c| c != '\n'),
            None => return rest,
        }
    }
}
