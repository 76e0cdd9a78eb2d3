//! Every word that the model reads from the injector. The tags end up in session logs: they are a stored format.

use super::situation::BlockFile;
use crate::{files::text, rules::escape, tokens};
use std::{borrow::Cow, fmt::Write};

pub struct Frame {
    pub open: &'static str,
    pub close: &'static str,
}

/// Says what the files are, what to do with them, and what wins in a conflict.
macro_rules! follow {
    () => {
        "Follow them, unless the user directly asks otherwise.\n"
    };
}

pub const SYSTEM: Frame =
    Frame { open: concat!("<pfi-system>\nThe user's instructions, from files. ", follow!()), close: "</pfi-system>" };
pub const TURN: Frame = Frame {
    open: concat!("<pfi-turn>\nThe user's instructions, from files as they are now. ", follow!()),
    close: "</pfi-turn>",
};
pub const UPDATE: Frame =
    Frame { open: concat!("<pfi-update>\nThe user's instructions, from files. ", follow!()), close: "</pfi-update>" };
/// An update that brings no file.
pub const NOTE: Frame = Frame { open: "<pfi-update>\n", close: UPDATE.close };

pub const REMINDER: &str = "Follow the instructions in <pfi-system> as you work.";
pub const REPLACES: &str = "This replaces the earlier copy:\n";
/// Before the first near-copy of a message.
pub const NEAR_COPY_LEGEND: &str = "A file with `like` is a rule of its own. Its text is that of the named file, without the \
     lines marked - and with those marked +. @@ gives the line and the section.\n";
/// Older session logs mark a held write by these words alone, so replay looks for them.
pub const HOLD_REASON: &str =
    "was not written: the user has rules for it, which arrive with your next step. Then write it again.";
pub const FILE_CLOSE: &str = "</pfi-file>\n";
const FILE_OPEN: &str = "<pfi-file path=\"";

/// The `path` of the index's record. It is a stored value: the first release's logs have no `isIndex`, and that release
/// knows the index by this text alone. Readers use `Delivery::is_of_index`.
pub const INDEX_PATH: &str = "index of rules";
pub const INDEX_OPEN: &str = "<pfi-index>\nRead one of these files when its description fits the task.\n";
pub const INDEX_WITHDRAWAL: &str = "The index of rules no longer applies.\n";
pub const INDEX_CLOSE: &str = "</pfi-index>\n";

/// A path as it stands in an attribute or on a line of ours.
pub fn escape_path(path: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| matches!(c, '"' | '<' | '>' | '\u{2028}' | '\u{2029}') || c.is_control();
    if !path.contains(is_unsafe) {
        return path.into();
    }
    path.chars().fold(Cow::Borrowed(""), |mut escaped, c| {
        let _ = if is_unsafe(c) { write!(escaped.to_mut(), "&#{};", c as u32) } else { escaped.to_mut().write_char(c) };
        escaped
    })
}

pub fn file_open(path: &str) -> String {
    format!("{FILE_OPEN}{}\">\n", escape_path(path))
}

/// `difference` comes from texts that are escaped already.
pub fn near_copy(path: &str, other: &str, difference: &str) -> String {
    format!("{FILE_OPEN}{}\" like=\"{}\">\n{difference}{FILE_CLOSE}", escape_path(path), escape_path(other))
}

/// The line above a file that applies to only some of the work.
pub fn only_for(scopes: &[String]) -> String {
    format!("Only for {}:\n", escape_scopes(scopes))
}

/// For a text that the model has, when another rule with the same text fires. No scopes means everywhere.
pub fn now_applies(path: &str, scopes: &[String]) -> String {
    match scopes {
        [] => format!("{} now applies to all your work.\n", escape_path(path)),
        _ => format!("{} now holds for {}.\n", escape_path(path), escape_scopes(scopes)),
    }
}

/// Globs and patterns are the user's text: they stay on their line, and open no tag of ours.
fn escape_scopes(scopes: &[String]) -> String {
    let line = scopes.join(", and for ").replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ");
    escape(&line).trim_end().to_owned()
}

pub fn index_line(path: &str, description: &str) -> String {
    format!("- {}: {}", escape_path(path), escape(description))
}

pub fn withdrawal(path: &str) -> String {
    format!("{} no longer applies; disregard its earlier copies.\n", escape_path(path))
}

pub fn kept(path: &str) -> String {
    format!("{} applies to the rest of this session.\n", escape_path(path))
}

pub fn not_written(paths: &[String]) -> String {
    let paths: Vec<_> = paths.iter().map(|path| escape_path(path)).collect();
    format!("Held and not written: {}. Make those changes again, following the rules.\n", paths.join(", "))
}

pub fn already_changed(paths: &[String]) -> String {
    const MAX_LISTED: usize = 50;
    let mut listed: Vec<_> = paths.iter().take(MAX_LISTED).map(|path| escape_path(path)).collect();
    if paths.len() > MAX_LISTED {
        listed.push(format!("and {} more", paths.len() - MAX_LISTED).into());
    }
    format!("Already changed before you had these rules: {}. Check those changes against them.\n", listed.join(", "))
}

pub fn hold_reason(path: &str) -> String {
    format!("{} {HOLD_REASON}", escape_path(path))
}

pub const SCRIPT_HOLD_REASON: &str =
    "No part of this command was run: the user has rules for it, which arrive with your next step. Then run it again.";

pub fn not_run(script: &str) -> String {
    const MAX_SHOWN_CHARS: usize = 100;
    let script = script.trim();
    let start: String = script.chars().take_while(|c| *c != '\n').take(MAX_SHOWN_CHARS).collect();
    let more = if start.len() < script.len() { " …" } else { "" };
    format!("Held and not run: `{}{more}`. Run it again, following the rules.\n", escape(&start).trim_end())
}

pub fn nested_instructions(path: &std::path::Path, text: &str) -> String {
    let folder = path.parent().unwrap_or(path).to_string_lossy();
    let file = file_open(&path.to_string_lossy());
    format!("For work under {}:\n{file}{}{FILE_CLOSE}", escape_path(&folder), escape(text))
}

/// The files in one of our frames, such as a system block that was recovered from a session's history.
pub fn read_block(block: &str) -> Vec<BlockFile> {
    let file = |framed: &str| {
        let (path, rest) = framed.split_once('"')?;
        let (_other_attributes, rest) = rest.split_once(">\n")?;
        let (body, _) = rest.split_once(FILE_CLOSE)?;
        let (bytes, tokens) = (body.len() as u64, tokens::estimate(body));
        Some(BlockFile { path: path.into(), digest: text::digest(body), bytes, tokens })
    };
    block.split(FILE_OPEN).skip(1).filter_map(file).collect()
}
