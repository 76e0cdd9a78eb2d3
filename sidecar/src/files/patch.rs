//! The edits of other agents: the patch format of Codex and Copilot, and replacements that need not match exactly.

use crate::{message, message::Message};
use std::{collections::HashSet, path::PathBuf};

/// Past these, an edit counts as one that could not be placed.
const MAX_COMPARED_LINES: usize = 20_000_000;
const MAX_EDITED_BYTES: usize = 64 << 20;

/// What a patch does to one file. A move is a copy, an update of the copy, and a deletion.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PatchStep {
    Add(String),
    CopyOf(PathBuf),
    Update(Vec<Chunk>),
    Delete,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Chunk {
    /// The line after `@@`, below which the chunk lies.
    anchor: Option<String>,
    old: Vec<String>,
    new: Vec<String>,
    is_at_end: bool,
}

/// A file's text after an edit.
pub struct Edited {
    pub text: String,
    /// The edit's place was not found, though the agent may find one. Its new lines stand at the end.
    pub is_guess: bool,
}

/// `resolve` makes a path of the patch absolute.
pub fn parse(patch: &str, resolve: impl Fn(&str) -> Option<PathBuf>) -> Result<Vec<(PathBuf, PatchStep)>, Message> {
    let mut lines = patch.lines().zip(1usize..).skip_while(|(line, _)| line.trim() != "*** Begin Patch");
    lines.next().ok_or_else(|| message!("the patch has no `*** Begin Patch`", "补丁中没有 `*** Begin Patch`"))?;
    let mut steps = Vec::new();
    // The deletion of a moved file, which must follow the update of its copy.
    let mut deletion = None;
    for (line, number) in lines {
        let unknown = || message!("line {number} of the patch is not understood", "无法理解补丁的第 {number} 行");
        let path = |typed: &str| resolve(typed).ok_or_else(unknown);
        // In an update, a leading space marks an unchanged line, whatever that line says.
        let is_in_update = matches!(steps.last(), Some((_, PatchStep::Update(_))));
        let marker = if is_in_update { line.trim_end() } else { line.trim() };
        if marker == "*** End Patch" {
            break;
        }
        let header = marker.strip_prefix("*** ").and_then(|header| header.split_once(": "));
        let next = match header {
            Some(("Add File", typed)) => Some((path(typed)?, PatchStep::Add(String::new()))),
            Some(("Update File", typed)) => Some((path(typed)?, PatchStep::Update(Vec::new()))),
            Some(("Delete File", typed)) => Some((path(typed)?, PatchStep::Delete)),
            _ => None,
        };
        if let Some(next) = next {
            steps.extend(deletion.take().into_iter().chain([next]));
            continue;
        }
        match (header, steps.last_mut()) {
            (Some(("Environment ID", _)), None) => {}
            (Some(("Move to", typed)), Some((file, step @ PatchStep::Update(_)))) if deletion.is_none() => {
                let target = path(typed)?;
                if target != *file {
                    let source = std::mem::replace(file, target.clone());
                    let update = std::mem::replace(step, PatchStep::CopyOf(source.clone()));
                    steps.push((target, update));
                    deletion = Some((source, PatchStep::Delete));
                }
            }
            (_, Some((_, PatchStep::Update(chunks)))) => add_line(chunks, line).ok_or_else(unknown)?,
            (_, Some((_, PatchStep::Add(text)))) if line.starts_with('+') => text.extend([&line[1..], "\n"]),
            _ if marker.is_empty() => {}
            _ => return Err(unknown()),
        }
    }
    steps.extend(deletion);
    Ok(steps)
}

fn add_line(chunks: &mut Vec<Chunk>, line: &str) -> Option<()> {
    if let Some(anchor) = line.strip_prefix("@@") {
        let anchor = anchor.strip_prefix(' ').filter(|anchor| !anchor.trim().is_empty()).map(str::to_owned);
        chunks.push(Chunk { anchor, ..Chunk::default() });
        return Some(());
    }
    if chunks.is_empty() {
        chunks.push(Chunk::default());
    }
    let (chunk, text) = (chunks.last_mut()?, line.get(1..).unwrap_or_default().to_owned());
    match line.chars().next() {
        Some('+') => chunk.new.push(text),
        Some('-') => chunk.old.push(text),
        Some(' ') | None => {
            chunk.old.push(text.clone());
            chunk.new.push(text);
        }
        _ if line.trim_end() == "*** End of File" => chunk.is_at_end = true,
        _ => return None,
    }
    Some(())
}

pub fn apply(text: &str, chunks: &[Chunk]) -> Edited {
    let placed = place(text, chunks).map(|text| Edited { text, is_guess: false });
    placed.unwrap_or_else(|| {
        let (old, new) = (chunks.iter().flat_map(|chunk| &chunk.old), chunks.iter().flat_map(|chunk| &chunk.new));
        guess(text, old.map(String::as_str), new.map(String::as_str))
    })
}

fn place(text: &str, chunks: &[Chunk]) -> Option<String> {
    let lines: Vec<&str> = text.lines().collect();
    let (mut result, mut at_end): (Vec<&str>, Vec<&str>) = Default::default();
    let (mut copied, mut from, mut budget) = (0, 0, MAX_COMPARED_LINES);
    for chunk in chunks {
        if let Some(anchor) = &chunk.anchor {
            from += seek(&lines[from..], std::slice::from_ref(anchor), &mut budget)? + 1;
        }
        let (mut old, mut new) = (&chunk.old[..], &chunk.new[..]);
        if old.is_empty() {
            at_end.extend(new.iter().map(String::as_str));
            continue;
        }
        let mut find = |old: &[String]| {
            let first = if chunk.is_at_end { from.max(lines.len().saturating_sub(old.len())) } else { from };
            Some(first + seek(&lines[first..], old, &mut budget)?)
        };
        let start = match find(old) {
            Some(start) => start,
            // A last, empty line may only stand for the end of the line before it.
            None => {
                let blank = [String::new()];
                (old, new) = (old.strip_suffix(&blank)?, new.strip_suffix(&blank).unwrap_or(new));
                find(old)?
            }
        };
        result.extend(lines[copied..start].iter().copied().chain(new.iter().map(String::as_str)));
        (copied, from) = (start + old.len(), start + old.len());
    }
    Some(result.iter().chain(&lines[copied..]).chain(&at_end).flat_map(|line| [*line, "\n"]).collect())
}

/// The first place of `sought`, by the strictest comparison that finds one.
fn seek(lines: &[&str], sought: &[String], budget: &mut usize) -> Option<usize> {
    let comparisons: [fn(&str, &str) -> bool; 3] = [
        |one, other| one == other,
        |one, other| one.trim_end() == other.trim_end(),
        |one, other| one.trim().chars().map(plain).eq(other.trim().chars().map(plain)),
    ];
    for is_same in comparisons {
        for start in 0..=lines.len().checked_sub(sought.len())? {
            let matched = lines[start..].iter().zip(sought).take_while(|(one, other)| is_same(one, other)).count();
            *budget = budget.checked_sub(matched + 1)?;
            if matched == sought.len() {
                return Some(start);
            }
        }
    }
    None
}

/// Replaces `old` whatever its spacing and the form of its quotes.
pub fn replace_loosely(text: &str, old: &str, new: &str, all: bool) -> Edited {
    let sought: String = old.chars().filter(|c| !c.is_whitespace()).map(plain).collect();
    // For each byte of `squeezed`, where its character starts in `text`.
    let (mut squeezed, mut origins) = (String::new(), Vec::new());
    for (at, c) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
        squeezed.push(plain(c));
        origins.resize(squeezed.len(), at);
    }
    let times = if all { squeezed.matches(&sought).count() } else { usize::from(squeezed.contains(&sought)) };
    if sought.is_empty() || times == 0 || times.saturating_mul(new.len()) > MAX_EDITED_BYTES {
        return guess(text, old.lines(), new.lines());
    }
    let (mut result, mut copied) = (String::new(), 0);
    for (start, _) in squeezed.match_indices(&sought).take(times) {
        let last = origins[start + sought.len() - 1];
        result.extend([&text[copied..origins[start]], new.trim()]);
        copied = last + text[last..].chars().next().map_or(0, char::len_utf8);
    }
    Edited { text: result + &text[copied..], is_guess: false }
}

/// It always differs from `text`, so that it counts as a change of a read-only file.
fn guess<'t>(text: &str, old: impl Iterator<Item = &'t str>, new: impl Iterator<Item = &'t str>) -> Edited {
    let old: HashSet<&str> = old.map(str::trim).collect();
    let added: String = new.filter(|line| !old.contains(line.trim())).flat_map(|line| [line, "\n"]).collect();
    Edited { text: format!("{text}\n{added}"), is_guess: true }
}

/// Models write ASCII for a file's typographic quotes, dashes and spaces.
fn plain(c: char) -> char {
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{2018}'..='\u{201b}' => '\'',
        '\u{201c}'..='\u{201f}' => '"',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}
