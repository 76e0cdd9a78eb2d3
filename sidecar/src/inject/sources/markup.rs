//! The two things in a Markdown body that are not just text: `@path` imports, and Claude's comments.

use crate::files::markdown::fenced_lines;
use regex::Regex;
use std::{borrow::Cow, collections::HashSet, sync::LazyLock};

/// Each `@word` outside code, once. Whether it names a file is for the disk to say.
pub fn imports(text: &str) -> Vec<String> {
    static SPAN_OR_IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"``.+?``|`[^`]+`|(?:^|[\s(（：，。、\p{Han}])@((?:\\ |[^\s`，。、；）])+)")
            .expect("a valid pattern")
    });
    let lines = fenced_lines(text).filter(|(line, is_code)| !is_code && line.contains('@'));
    let words = lines.flat_map(|(line, _)| SPAN_OR_IMPORT.captures_iter(line)).filter_map(|found| found.get(1));
    let paths = words.map(|word| word.as_str().trim_end_matches(['.', ',', ';', ':', '!', '?', ')']));
    let paths = paths.map(|path| path.split('#').next().unwrap_or(path));
    let mut seen = HashSet::new();
    paths.filter(|path| !path.is_empty() && seen.insert(*path)).map(|path| path.replace("\\ ", " ")).collect()
}

/// Claude Code keeps a comment that has its lines to itself from the model, and authors rely on that.
pub fn without_comments(text: &str) -> Cow<'_, str> {
    if !text.contains("<!--") {
        return text.into();
    }
    let (mut kept, mut comment) = (String::new(), String::new());
    for (line, is_code) in fenced_lines(text) {
        if comment.is_empty() && (is_code || !line.trim_start().starts_with("<!--")) {
            kept.push_str(line);
        } else if let Some((_, after)) = line.split_once("-->") {
            comment.clear();
            kept.push_str(if after.trim().is_empty() { "" } else { after });
        } else {
            comment.push_str(line);
        }
    }
    // One that never closes is no comment.
    (kept + &comment).into()
}
