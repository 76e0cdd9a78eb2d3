//! The form in which a trusted program's definition is stored. Trust itself is a digest of the real text.

use super::{
    text::{definition_spans, is_literal, with_placeholders},
    words::{Meaning, meaning_of},
};
use serde_json::Value;

/// These say which calls a hook checks, and are read back to notice that a trusted guard is gone.
const READ_BACK: [&str; 3] = ["matcher", "if", "onlyIn"];
/// Enough to show in a difference that a secret has changed, and too little to confirm a guess of it.
const DIGEST_LENGTH: usize = 6;

type Digest = fn(&str) -> String;

/// Puts `[secret DIGEST]` in the place of whatever may be a secret. JSON stays JSON.
pub fn fingerprint_definition(text: &str, digest: Digest) -> String {
    let Ok(written @ Value::Object(_)) = serde_json::from_str(text) else { return in_text(text, digest) };
    let mut stored = written.clone();
    in_value("", &mut stored, digest);
    if stored == written { text.to_owned() } else { format!("{stored:#}") }
}

fn name_of(secret: &str, digest: Digest) -> String {
    format!("secret {:.DIGEST_LENGTH$}", digest(secret))
}

/// `name` is the value's key, or the flag before it in a list.
fn in_value(name: &str, value: &mut Value, digest: Digest) {
    match value {
        _ if READ_BACK.contains(&name) => {}
        Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| in_value(key, field, digest)),
        Value::Array(items) => {
            let mut flag = String::new();
            for item in items {
                let next_flag = item.as_str().filter(|word| word.starts_with("--") && !word.contains('='));
                let next_flag = next_flag.unwrap_or_default().to_owned();
                in_value(&flag, item, digest);
                flag = next_flag;
            }
        }
        Value::String(text) if meaning_of(name) == Meaning::Secret && is_literal(text) && !text.contains("${") => {
            *text = format!("[{}]", name_of(text, digest));
        }
        Value::String(text) => *text = in_text(text, digest),
        _ => {}
    }
}

fn in_text(text: &str, digest: Digest) -> String {
    // `fingerprint_literals` has been here already.
    let spans = definition_spans(text).filter(|span| !text[..span.start].ends_with("[secret "));
    let named: Vec<_> = spans.map(|span| (span.clone(), name_of(&text[span], digest))).collect();
    with_placeholders(text, named.iter().map(|(span, name)| (span.clone(), name.as_str())).collect()).into_owned()
}
