//! Finding the `@path` mentions in Markdown, which rules import and commands inline.

use super::markdown::fenced_lines;
use regex::Regex;
use std::sync::LazyLock;

/// Each `@word` outside code, as it was written. Whether it names a file is for the disk to say.
pub fn with_fragments(text: &str) -> impl Iterator<Item = String> {
    static SPAN_OR_IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"``.+?``|`[^`]+`|(?:^|[\s(（：，。、\p{Han}])@((?:\\ |[^\s`，。、；）])+)")
            .expect("a valid pattern")
    });
    let lines = fenced_lines(text).filter(|(line, is_code)| !is_code && line.contains('@'));
    let words = lines.flat_map(|(line, _)| SPAN_OR_IMPORT.captures_iter(line)).filter_map(|found| found.get(1));
    let paths = words.map(|word| word.as_str().trim_end_matches(['.', ',', ';', ':', '!', '?', ')']));
    paths.filter(|path| !path.is_empty()).map(|path| path.replace("\\ ", " "))
}
