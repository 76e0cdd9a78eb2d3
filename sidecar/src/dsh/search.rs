//! The results of dsh's search tools.

use serde_json::Value;

/// Keeps the files and matches whose path passes `keep`. A path is absolute, or from the session's folder.
pub fn retain(result: &mut Value, mut keep: impl FnMut(&str) -> bool) {
    for key in ["paths", "matches"] {
        if let Some(found) = result.get_mut(key).and_then(Value::as_array_mut) {
            found.retain(|one| one.as_str().or(one["path"].as_str()).is_none_or(&mut keep));
        }
    }
}
