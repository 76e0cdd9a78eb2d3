//! The structure of a Markdown text: its code fences, and its headings with their sections.

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use std::{collections::HashMap, ops::Range};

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

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Heading {
    pub text: String,
    /// GitHub's anchor for it. Repeats get `-1`, `-2` and so on.
    pub slug: String,
    /// The texts of the headings above it and its own, joined by `/`.
    pub trail: String,
    /// The bytes from the heading up to the next one of its level or higher.
    pub section: Range<usize>,
}

pub fn headings(markdown: &str) -> Vec<Heading> {
    let (mut headings, mut open) = (Vec::<Heading>::new(), Vec::<(HeadingLevel, usize)>::new());
    let mut repeats = HashMap::new();
    let mut events = Parser::new(markdown).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let Event::Start(Tag::Heading { level, .. }) = event else { continue };
        let mut text = String::new();
        for (inner, _) in events.by_ref().take_while(|(inner, _)| !matches!(inner, Event::End(TagEnd::Heading(_)))) {
            match inner {
                Event::Text(part) | Event::Code(part) => text.push_str(&part),
                Event::SoftBreak | Event::HardBreak => text.push(' '),
                _ => {}
            }
        }
        let text = text.trim().to_owned();
        while let Some((_, closed)) = open.pop_if(|(open_level, _)| *open_level >= level) {
            headings[closed].section.end = range.start;
        }
        let trail = match open.last() {
            Some(&(_, parent)) => format!("{}/{text}", headings[parent].trail),
            None => text.clone(),
        };
        let count: &mut usize = repeats.entry(slug(&text)).or_default();
        let slug = if *count == 0 { slug(&text) } else { format!("{}-{count}", slug(&text)) };
        *count += 1;
        open.push((level, headings.len()));
        headings.push(Heading { text, slug, trail, section: range.start..markdown.len() });
    }
    headings
}

pub fn slug(text: &str) -> String {
    let kept = text.chars().filter(|c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

/// The headings that `wanted` names: by text in any letter case, else by slug, else as `Parent/Child`.
pub fn find_headings<'h>(headings: &'h [Heading], wanted: &str) -> Vec<&'h Heading> {
    let fold = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let wanted = fold(&percent_decode_str(wanted).decode_utf8_lossy());
    let as_trail_end = format!("/{wanted}");
    let tests: [&dyn Fn(&Heading) -> bool; 4] = [
        &|heading| fold(&heading.text) == wanted,
        &|heading| slug(&heading.text) == wanted,
        &|heading| heading.slug == wanted,
        &|heading| format!("/{}", fold(&heading.trail)).ends_with(&as_trail_end),
    ];
    let mut found = tests.iter().map(|fits| headings.iter().filter(|heading| fits(heading)).collect::<Vec<_>>());
    found.find(|found| !found.is_empty()).unwrap_or_default()
}

/// For each heading, the plainest name by which `find_headings` finds it alone.
pub fn unique_names(headings: &[Heading]) -> Vec<&str> {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for heading in headings {
        let is_nested = heading.trail != heading.text;
        for name in [Some(&heading.text), is_nested.then_some(&heading.trail)].into_iter().flatten() {
            *uses.entry(name.to_lowercase()).or_default() += 1;
        }
    }
    let mut names = Vec::new();
    for heading in headings.iter().filter(|heading| !heading.text.is_empty()) {
        let unique = [&heading.text, &heading.trail].into_iter().find(|name| uses[&name.to_lowercase()] == 1);
        names.push(unique.unwrap_or(&heading.slug).as_str());
    }
    names
}
