//! Changing one field of a Markdown file's header, and no other byte.

use super::header::{self, HeaderError};

/// Gives `key` a `value` that is already spelled as YAML, or removes the field. `text` has `\n` line ends.
///
/// A file without a header gets one, and loses it again with its last field.
pub fn set_field(text: &str, key: &str, value: Option<&str>) -> Result<String, HeaderError> {
    let document = header::parse(text)?;
    let head = &text[..text.len() - document.body.len()];
    let mut lines: Vec<String> = head.split_inclusive('\n').map(str::to_owned).collect();
    let Some(closing) = lines.iter().rposition(|line| line.trim_end() == "---") else {
        return Ok(value.map_or_else(|| text.to_owned(), |value| format!("---\n{key}: {value}\n---\n{text}")));
    };
    match document.fields.iter().find(|field| field.is(key)) {
        None => drop(lines.splice(closing..closing, value.map(|value| format!("{key}: {value}\n")))),
        Some(field) => {
            let first = &lines[field.line - 1];
            let name = first.split_inclusive(':').next().unwrap_or(first);
            let comment = first.find(" #").filter(|_| !field.is_quoted()).map_or("", |start| first[start..].trim_end());
            let replacement = value.map(|value| format!("{name} {value}{comment}\n"));
            lines.splice(field.line - 1..field.last_line(), replacement);
        }
    }
    let changed = lines.concat() + document.body;
    Ok(changed.strip_prefix("---\n---\n").map_or_else(|| changed.clone(), str::to_owned))
}
