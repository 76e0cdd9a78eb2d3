//! Changing one field of a Markdown file's header, or its body, and no other byte.

use super::header::{self, HeaderError};

/// Keeps a body that starts with `---` from being read as the header.
const EMPTY_HEADER: &str = "---\n---\n";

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
            let replacement = value.map(|value| {
                let (inline, block) = value.split_at(value.find('\n').unwrap_or(value.len()));
                format!("{name} {inline}{}{block}\n", field.comment())
            });
            lines.splice(field.line - 1..field.last_line(), replacement);
        }
    }
    Ok(join(&lines.concat(), document.body))
}

/// Puts whole `lines` at the end of the header. A file without a header gets one.
pub fn add_fields(text: &str, lines: &str) -> Result<String, HeaderError> {
    let head = &text[..text.len() - header::parse(text)?.body.len()];
    Ok(match head.rfind("\n---") {
        Some(closing) => [&text[..=closing], lines, &text[closing + 1..]].concat(),
        None => format!("---\n{lines}---\n{text}"),
    })
}

/// Replaces what follows the header. The new body reads back as a body, whatever it starts with.
pub fn set_body(text: &str, body: &str) -> Result<String, HeaderError> {
    let mut head = text[..text.len() - header::parse(text)?.body.len()].to_owned();
    if !head.is_empty() && !head.ends_with('\n') {
        head.push('\n');
    }
    Ok(join(&head, body))
}

/// An empty header is written only where the body needs one.
fn join(head: &str, body: &str) -> String {
    let blank_lines = head.strip_prefix(EMPTY_HEADER).unwrap_or(head);
    if !blank_lines.trim().is_empty() {
        return format!("{head}{body}");
    }
    let reads_as_body = header::parse(body).is_ok_and(|document| document.body.len() == body.len());
    let header = if reads_as_body { "" } else { EMPTY_HEADER };
    format!("{header}{blank_lines}{body}")
}
