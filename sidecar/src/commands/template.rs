//! Splitting a template into text and shell inserts, and finding the files that it mentions.
//!
//! All of this happens before any argument or output is put in, so neither can ever be read as syntax.

use super::placeholders::{Placeholder, Token, tokenize};
use crate::files::{markdown, mentions};
use regex::Regex;
use std::{collections::HashSet, sync::LazyLock};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Our own: arguments only.
    #[default]
    Dsh,
    Claude,
    /// Claude's, and also `${input:NAME}` and `${workspaceFolder}`.
    Copilot,
    /// `{{args}}`, `!{command}` and `@{file}`.
    Gemini,
}

pub struct Template<'a> {
    pub dialect: Dialect,
    pub parts: Vec<TemplatePart<'a>>,
    text: &'a str,
    names: &'a [String],
}

pub struct TemplatePart<'a> {
    /// Of an insert, only its command.
    pub source: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub is_insert: bool,
    /// Inside an ordinary code fence.
    pub is_fenced: bool,
}

static CLAUDE_INSERT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?:^|\s)(!`([^`]+)`)").expect("a valid pattern"));
static GEMINI_MENTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"@\{((?:\{\{args\}\}|[^{}\n])+)\}").expect("a valid pattern"));

impl<'a> Template<'a> {
    pub fn parse(text: &'a str, dialect: Dialect, names: &'a [String]) -> Self {
        let mut template = Self { dialect, parts: Vec::new(), text, names };
        for (block, is_fenced) in blocks(text.trim()) {
            match dialect {
                Dialect::Dsh => template.push(block, false, is_fenced),
                Dialect::Claude | Dialect::Copilot => template.split_claude(block, is_fenced),
                Dialect::Gemini => template.split_gemini(block, is_fenced),
            }
        }
        template
    }

    fn push(&mut self, source: &'a str, is_insert: bool, is_fenced: bool) {
        let tokens = tokenize(source, self.dialect, self.names, is_fenced);
        self.parts.push(TemplatePart { source, tokens, is_insert, is_fenced });
    }

    /// As in Claude Code, an insert also counts inside a fence, where authors put it to frame its output.
    fn split_claude(&mut self, block: &'a str, is_fenced: bool) {
        if let Some((opening, rest)) = block.split_once('\n').filter(|(opening, _)| opening.trim() == "```!")
            && let Some((script, _)) =
                rest.trim_end().rsplit_once('\n').filter(|(_, last)| last.trim().starts_with("```"))
        {
            self.push(&opening[..opening.len() - opening.trim_start().len()], false, false);
            self.push(script, true, false);
            self.push(&block[block.trim_end().len()..], false, false);
            return;
        }
        let mut done = 0;
        for found in CLAUDE_INSERT.captures_iter(block) {
            let (Some(whole), Some(command)) = (found.get(1), found.get(2)) else { continue };
            self.push(&block[done..whole.start()], false, is_fenced);
            self.push(command.as_str(), true, is_fenced);
            done = whole.end();
        }
        self.push(&block[done..], false, is_fenced);
    }

    fn split_gemini(&mut self, mut block: &'a str, is_fenced: bool) {
        while let Some((before, rest)) = block.split_once("!{")
            && let Some(end) = closing_brace(rest)
        {
            self.push(before, false, is_fenced);
            self.push(&rest[..end], true, is_fenced);
            block = &rest[end + 1..];
        }
        self.push(block, false, is_fenced);
    }

    pub fn inserts(&self) -> impl Iterator<Item = &TemplatePart<'a>> {
        self.parts.iter().filter(|part| part.is_insert)
    }

    pub fn placeholders(&self) -> impl Iterator<Item = Placeholder<'a>> {
        self.parts.iter().flat_map(TemplatePart::placeholders)
    }

    /// Claude Code now counts `$0` as the first word, and once counted from `$1`. A `$0` shows which the author meant,
    /// except in a fence, where it may be a script's own name.
    pub fn counts_from_zero(&self) -> bool {
        let mut outside_fences = self.parts.iter().filter(|part| part.is_insert || !part.is_fenced);
        self.dialect != Dialect::Dsh
            && outside_fences.any(|part| part.placeholders().any(|found| found == Placeholder::Numbered(0)))
    }

    /// Each path as written, which may hold placeholders and end in `#L2-5`.
    pub fn mentions(&self) -> Vec<String> {
        match self.dialect {
            Dialect::Dsh => Vec::new(),
            Dialect::Claude | Dialect::Copilot => {
                let mut seen = HashSet::new();
                mentions::with_fragments(self.text).filter(|path| seen.insert(path.clone())).collect()
            }
            Dialect::Gemini => {
                GEMINI_MENTION.captures_iter(self.text).map(|found| found[1].trim().to_owned()).collect()
            }
        }
    }

    pub fn tokenize<'b>(&self, text: &'b str) -> Vec<Token<'b>> {
        tokenize(text, self.dialect, self.names, false)
    }

    pub fn has_insert_outside_fences(&self) -> bool {
        self.inserts().any(|insert| !insert.is_fenced)
    }

    /// Whether our own syntax would leave part of this template as text.
    pub fn needs_claude_syntax(&self) -> bool {
        self.has_insert_outside_fences()
            || self.counts_from_zero()
            || self.placeholders().any(|found| matches!(found, Placeholder::Variable(_)))
            || self.mentions().iter().any(|path| path.contains(['.', '$']))
    }
}

impl<'a> TemplatePart<'a> {
    fn placeholders(&self) -> impl Iterator<Item = Placeholder<'a>> {
        self.tokens.iter().filter_map(|token| token.placeholder)
    }
}

/// Each code fence with its marks, and each stretch of text between fences.
fn blocks(text: &str) -> Vec<(&str, bool)> {
    let mut blocks = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let mut lines = markdown::fenced_lines(rest);
        let Some((first, is_fenced)) = lines.next() else { break };
        let mark = first.trim_start().chars().next().unwrap_or_default();
        let marks = first.trim_start().chars().take_while(|c| *c == mark).count();
        let mut length = first.len();
        for (line, _) in lines.take_while(|(_, line_is_fenced)| *line_is_fenced == is_fenced) {
            length += line.len();
            // Another fence may open on the very next line.
            if is_fenced && line.trim().len() >= marks && line.trim().chars().all(|c| c == mark) {
                break;
            }
        }
        blocks.push((&rest[..length], is_fenced));
        rest = &rest[length..];
    }
    blocks
}

/// Where the brace that is already open closes.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 1;
    for (index, brace) in text.match_indices(['{', '}']) {
        depth += if brace == "{" { 1 } else { -1 };
        if depth == 0 {
            return Some(index);
        }
    }
    None
}
