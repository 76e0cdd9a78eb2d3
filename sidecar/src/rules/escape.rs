//! Keeps a user's text from closing or opening a tag of ours.

use regex::Regex;
use std::{borrow::Cow, sync::LazyLock};

/// A text as it stands inside a frame: it can close or open none of our tags, and it ends with a line end.
pub fn escape(text: &str) -> Cow<'_, str> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<(\s*/?\s*(?i-u:pfi)-)").expect("a valid pattern"));
    let mut escaped = if text.contains('<') { TAG.replace_all(text, "&lt;$1") } else { Cow::Borrowed(text) };
    if !escaped.ends_with('\n') {
        escaped.to_mut().push('\n');
    }
    escaped
}
