//! Two answers as a diff that a person can read: a line for each field, and for each line of a text.

use crate::layout::printable;
use serde_json::Value;
use std::time::Duration;

pub fn between(recorded: &Value, replayed: &Value) -> String {
    let [old, new] = [recorded, replayed].map(|answer| {
        let mut lines = String::new();
        flatten("", answer, &mut lines);
        lines
    });
    let diff = similar::TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&old, &new);
    diff.unified_diff().header("recorded", "replayed").to_string()
}

fn flatten(at: &str, value: &Value, lines: &mut String) {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            fields.iter().for_each(|(key, field)| flatten(format!("{at}.{key}").trim_start_matches('.'), field, lines))
        }
        Value::Array(items) if !items.is_empty() => {
            items.iter().enumerate().for_each(|(index, item)| flatten(&format!("{at}[{index}]"), item, lines))
        }
        Value::String(text) if text.contains('\n') => {
            lines.push_str(&format!("{}:\n", printable(at)));
            lines.extend(text.split('\n').map(|line| format!("  | {}\n", printable(line))));
        }
        _ => lines.push_str(&format!("{}: {value}\n", printable(at))),
    }
}
