//! What is more than text in a rule's body: imports, links to files, and Claude's comments.

use crate::files::{markdown::fenced_lines, mentions};
use regex::{Captures, Regex};
use std::{borrow::Cow, collections::HashSet, sync::LazyLock};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Import {
    /// `@word`. Whether it names a file is for the disk to say.
    Word(String),
    /// Kiro's `#[[file:path]]`, which starts from the project.
    FileTag(String),
}

/// Each import outside code, once.
pub fn imports(text: &str, has_file_tags: bool) -> Vec<Import> {
    static SPAN_OR_TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"``.+?``|`[^`]+`|#\[\[file:(.+?)\]\]").expect("a valid pattern"));

    let mut imports: Vec<Import> = mentions::with_fragments(text).map(Import::Word).collect();
    if has_file_tags {
        for (line, _) in fenced_lines(text).filter(|(line, is_code)| !is_code && line.contains("#[[")) {
            let paths = SPAN_OR_TAG.captures_iter(line).filter_map(|found| found.get(1));
            imports.extend(paths.map(|path| Import::FileTag(path.as_str().trim().to_owned())));
        }
    }
    let mut seen = HashSet::new();
    imports.retain(|import| seen.insert(import.clone()));
    imports
}

/// Turns Cursor's `[text](mdc:path)` into a link that the model can follow. Cursor, too, only points to the file.
pub fn with_plain_links<'t>(text: Cow<'t, str>, prefix: &str) -> Cow<'t, str> {
    static SPAN_OR_LINK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"``.+?``|`[^`]+`|(\]\(mdc:)(?:(https?):/+|\.?/)?").expect("a valid pattern"));
    if !text.contains("](mdc:") {
        return text;
    }
    let rewrite = |found: &Captures| match (found.get(1), found.get(2)) {
        (None, _) => found[0].to_owned(),
        // Cursor puts the prefix on web addresses too, and drops one of their slashes.
        (_, Some(scheme)) => format!("]({}://", scheme.as_str()),
        _ => format!("]({prefix}"),
    };
    let lines = fenced_lines(&text);
    let lines =
        lines.map(|(line, is_code)| if is_code { line.into() } else { SPAN_OR_LINK.replace_all(line, rewrite) });
    Cow::Owned(lines.collect())
}

/// Claude Code keeps a comment that has its lines to itself from the model, and authors rely on that.
pub fn without_comments(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains("<!--") {
        return text;
    }
    let (mut kept, mut comment) = (String::new(), String::new());
    for (line, is_code) in fenced_lines(&text) {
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
