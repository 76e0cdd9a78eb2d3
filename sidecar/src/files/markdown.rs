//! Which lines of a Markdown text are fenced code.

/// Each line with its end, and whether it belongs to a code fence, the fence's own marks included.
pub fn fenced_lines(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut open: Option<(char, usize)> = None;
    text.split_inclusive('\n').map(move |line| {
        let trimmed = line.trim();
        let mark = trimmed.chars().next().filter(|c| matches!(c, '`' | '~'));
        let rest = mark.map_or(trimmed, |mark| trimmed.trim_start_matches(mark));
        let length = trimmed.len() - rest.len();
        let was_open = open.is_some();
        match (open, mark) {
            (Some((opened, least)), Some(mark)) if mark == opened && length >= least && rest.is_empty() => open = None,
            // A further backtick on the line makes it a code span.
            (None, Some(mark)) if length >= 3 && !(mark == '`' && rest.contains('`')) => open = Some((mark, length)),
            _ => {}
        }
        (line, was_open || open.is_some())
    })
}
