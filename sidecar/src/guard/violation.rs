//! A broken guard, and the one line that describes it.

use super::{Guard, GuardAction, Mark, Restriction, Span};
use crate::{files::paths, message, message::Message, rules::guard_keys::CHANGED_BY, secrets};
use std::path::{Path, PathBuf};

const MAX_QUOTED_CHARS: usize = 200;
/// Enough of a long line around a match to tell whether it is a secret.
const MAX_EXCERPT_BYTES: usize = 1_000;
const SHORTEST_KEY: usize = 12;

#[derive(Debug, Clone)]
pub struct Violation<'g> {
    pub guard: &'g Guard,
    pub restriction: &'g Restriction,
    pub offence: Offence,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Offence {
    /// `more` counts the further matches in the file that no violation names.
    Text {
        path: PathBuf,
        mark: Mark,
        more: usize,
    },
    ReadOnly {
        path: PathBuf,
        is_new: bool,
    },
    /// The file changed, and none of those that the rule requires with it did.
    Unaccompanied {
        path: PathBuf,
    },
    Command {
        text: String,
    },
    /// `lost` names the files and branches whose work would go. It is empty where git could not say.
    Discard {
        text: String,
        lost: Vec<String>,
    },
    Read {
        path: PathBuf,
    },
    Call,
}

impl Offence {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Text { path, .. }
            | Self::ReadOnly { path, .. }
            | Self::Unaccompanied { path }
            | Self::Read { path } => Some(path),
            Self::Command { .. } | Self::Discard { .. } | Self::Call => None,
        }
    }

    /// With line 0 for a whole file.
    pub fn place(&self) -> Option<(&Path, u32)> {
        Some((self.path()?, if let Self::Text { mark, .. } = self { mark.span.line } else { 0 }))
    }
}

impl Violation<'_> {
    pub fn action(&self) -> GuardAction {
        if self.is_waiver() { GuardAction::Ask } else { self.guard.header.action }
    }

    pub fn is_waiver(&self) -> bool {
        self.restriction.id == self.guard.waivers().id
    }

    /// The offending line, with no secret in it.
    pub fn quote(&self, line: &str) -> Option<String> {
        let Offence::Text { path, mark, .. } = &self.offence else { return None };
        let line = Some(line).filter(|_| !secrets::is_secret_file(path))?;
        Some(quoted(&excerpt(line, mark.span)?))
    }

    /// Paths are shown from `root`. `file_text` is `None` for a file that may not be quoted.
    pub fn describe(&self, root: &Path, file_text: Option<&str>) -> Message {
        let path = self.offence.path().map(|path| shown(root, path)).unwrap_or_default();
        let pattern = quoted(&self.restriction.text);
        let breach = match self.is_waiver() {
            true => message!("waives the rule", "豁免了此规则"),
            false => message!("matches the forbidden pattern {pattern}", "匹配被禁止的模式 {pattern}"),
        };
        match &self.offence {
            Offence::Text { mark, more, .. } => message!(
                "{place}the line {text}{breach}{others}",
                "{place}该行 {text}{breach}{others}",
                // A rule's example belongs to no file.
                place = if path.is_empty() { String::new() } else { format!("{path}:{}: ", mark.span.line) },
                text = file_text
                    .and_then(|text| self.quote(text.split('\n').nth(mark.span.line as usize - 1)?))
                    .map_or_else(String::new, |quote| quote + " "),
                others = match more {
                    0 => Message::default(),
                    _ => message!(", as do {more} more places in the file", "，文件中另有 {more} 处也是如此"),
                }
            ),
            Offence::ReadOnly { .. } if self.guard.permission.is_some() => {
                message!("{path}: changing it falls under {pattern}", "{path}：改动它属于 {pattern}")
            }
            Offence::ReadOnly { .. } if self.guard.exemptions.has_generators() => message!(
                "{path}: the file may be changed only by {commands}",
                "{path}：此文件只能由 {commands} 改动",
                commands = quoted_list(self.guard.header.values(CHANGED_BY))
            ),
            Offence::ReadOnly { is_new: true, .. } => {
                message!("{path}: no file may be made in this read-only place", "{path}：此处为只读，不得新建文件")
            }
            Offence::ReadOnly { .. } => message!("{path}: the file is read-only", "{path}：此文件为只读"),
            Offence::Unaccompanied { .. } => message!(
                "{path}: changing it requires a change of a file that matches {globs}, and there is none yet",
                "{path}：改动它时必须同时改动一个匹配 {globs} 的文件，目前还没有",
                globs = quoted_list(self.restriction.text.lines())
            ),
            Offence::Read { .. } => {
                message!("{path}: reading it falls under {pattern}", "{path}：读取它属于 {pattern}")
            }
            Offence::Call => message!("the call falls under {pattern}", "此调用属于 {pattern}"),
            Offence::Discard { text, lost } if lost.is_empty() => message!(
                "the command {text} may discard work that exists nowhere else; in a call of its own, with plain names, it is judged by what is there",
                "命令 {text} 可能丢弃别处没有的工作；若单独调用并写明名称，则会按实际情况判断",
                text = quoted(text)
            ),
            Offence::Discard { text, lost } => message!(
                "the command {text} would discard work that exists nowhere else, such as in {lost}",
                "命令 {text} 会丢弃别处没有的工作，例如 {lost} 中的内容",
                text = quoted(text),
                lost = quoted_list(lost.iter().map(String::as_str))
            ),
            Offence::Command { text } => {
                message!("the command {text} {breach}", "命令 {text} {breach}", text = quoted(text))
            }
        }
    }
}

/// The line, or of a long one the part from the match on. A rule may forbid a kind of key that we do not know, so a
/// word of the match that looks like one is left out.
fn excerpt(line: &str, span: Span) -> Option<String> {
    let (start, end) = (span.start as usize, line.len().min(span.end as usize));
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_-+/".contains(c);
    let first = line.get(..start)?.trim_end_matches(is_in_word).len();
    let last = line.len() - line.get(end..)?.trim_start_matches(is_in_word).len();
    let (from, ellipsis) = if first > MAX_QUOTED_CHARS / 2 { (first, "…") } else { (0, "") };
    let up_to_limit = |text: &str| text.chars().take(MAX_EXCERPT_BYTES).collect::<String>();
    // First, since a key with a word taken out is no longer known for one.
    let mut excerpt = redacted_after(&line[..from], &up_to_limit(&line[from..]));
    for word in up_to_limit(&line[first..last]).split(|c| !is_in_word(c)) {
        if secrets::is_token(word, SHORTEST_KEY) {
            excerpt = excerpt.replace(word, "…");
        }
    }
    Some(format!("{ellipsis}{excerpt}"))
}

/// `text` without its secrets. The name that marks one may stand in `before`.
fn redacted_after(before: &str, text: &str) -> String {
    let before = &before[before.char_indices().nth_back(MAX_QUOTED_CHARS).map_or(0, |(start, _)| start)..];
    let (whole, start) = (secrets::redact(&format!("{before}{text}")).into_owned(), secrets::redact(before));
    let shared = whole.chars().zip(start.chars()).take_while(|(one, other)| one == other).count();
    whole.chars().skip(shared).collect()
}

/// From `root` where it lies below it, and on one line.
pub fn shown(root: &Path, path: &Path) -> String {
    on_one_line(&paths::shortened(path, Some(root), None))
}

/// Short, on one line, and with no secret in it.
pub fn quoted(text: &str) -> String {
    let start: String = text.trim().chars().take(MAX_EXCERPT_BYTES).collect();
    let text = secrets::redact(&start);
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("`{}…`", on_one_line(&text[..end])),
        None => format!("`{}`", on_one_line(&text)),
    }
}

pub fn quoted_list<'t>(texts: impl Iterator<Item = &'t str>) -> String {
    Vec::from_iter(texts.map(quoted)).join(", ")
}

fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
