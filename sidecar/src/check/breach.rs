//! The findings for a guard that is broken, or that could not be applied.

use super::{
    finding::{Code, Finding, Findings, Severity},
    frame::{self, Frame},
};
use crate::{
    guard::{FileChange, Guard, GuardAction, Guards, MAX_FILE_BYTES, Mark, Offence, Violation, quoted, quoted_list},
    secrets,
    syntax::PastLimit,
};
use std::collections::BTreeMap;

/// A line with more is not quoted.
const MAX_KEYS_PER_LINE: usize = 20;

/// Present where a limit kept a guard from searching the file.
pub fn not_checked(guards: &Guards, change: &FileChange, findings: &Findings) -> Option<Finding> {
    let has_patterns = || guards.list.iter().any(|guard| guard.searches_in(&change.path));
    let message = if change.after.is_some() && change.is_unread() && has_patterns() {
        format!("it is over {} MiB, so its lines were not checked", MAX_FILE_BYTES >> 20)
    } else {
        guards.list.iter().find(|guard| change.is_unparsed_for(guard))?;
        format!("its code was not checked: {}", PastLimit::message().english())
    };
    let remedy = format!("split it, or leave it out of the rule's files with `!{}`", findings.relative(&change.path));
    Some(findings.finding(Severity::Error, Code::NotChecked, (&change.path, 1), message, remedy))
}

/// `ask` leaves the decision to a person, and a person already reviews this diff.
pub fn severity_of(guard: &Guard) -> Severity {
    if guard.header.action == GuardAction::Block { Severity::Error } else { Severity::Warning }
}

/// For the violations in one file. `text` is `None` if that file may not be quoted.
pub fn describe_all(violations: &[Violation], text: Option<&str>, findings: &Findings) -> Vec<Finding> {
    let mut lines = Vec::from_iter(text.iter().flat_map(|text| text.split('\n')).map(Some));
    // One line of a private key does not show what it is.
    for line in secrets::private_key_lines(text.unwrap_or_default().as_bytes()).into_iter().flatten() {
        lines[line - 1] = None;
    }
    // One rule's finding must not show a key that another rule has found in the same line.
    let mut keys: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for violation in violations {
        let Offence::Text { mark: Mark { span, .. }, .. } = &violation.offence else { continue };
        let (number, bytes) = (span.line as usize, span.start as usize..span.end as usize);
        let Some(frame) = lines.get(number - 1).and_then(|line| Frame::new((*line)?, bytes)) else { continue };
        let of_line = keys.entry(number).or_default();
        of_line.extend(frame.matched_keys());
        if of_line.len() > MAX_KEYS_PER_LINE {
            lines[number - 1] = None;
        }
    }
    violations.iter().filter_map(|violation| describe(violation, &lines, &keys, findings)).collect()
}

fn describe(
    violation: &Violation,
    lines: &[Option<&str>],
    keys: &BTreeMap<usize, Vec<String>>,
    findings: &Findings,
) -> Option<Finding> {
    let (rule, mut frame) = (findings.relative(violation.guard.rule()), None);
    let (code, at, message, remedy) = match &violation.offence {
        Offence::Text { path, mark, more } => {
            let breach = format!(
                "matches the forbidden pattern {}{}",
                quoted(&violation.restriction.text),
                if *more > 0 { format!(", as do {more} more places in the file") } else { String::new() },
            );
            let line = lines.get(mark.span.line as usize - 1).copied().flatten();
            let keys = keys.get(&(mark.span.line as usize)).cloned().unwrap_or_default();
            let quote = line.and_then(|line| violation.quote(line)).map(|quote| frame::without_keys(&quote, &keys));
            let span = mark.span.start as usize..mark.span.end as usize;
            frame = line.filter(|_| quote.is_some()).and_then(|line| Frame::of_breach(line, span, &breach, keys));
            (
                Code::ForbiddenLine,
                (path.as_path(), mark.span.line as usize),
                format!("{} {breach}", quote.as_deref().unwrap_or("the line")),
                format!("change the line as {rule} says"),
            )
        }
        Offence::ReadOnly { path, is_new } => (
            Code::ReadOnly,
            (path.as_path(), 1),
            if *is_new { "no file may be added in this read-only place" } else { "this file is read-only" }.into(),
            format!("undo the change; {rule} says why"),
        ),
        Offence::Unaccompanied { path } => (
            Code::MissingChange,
            (path.as_path(), 1),
            format!(
                "this file changed, and no file that matches {} did",
                quoted_list(violation.restriction.text.lines())
            ),
            format!("make that change too, as {rule} says"),
        ),
        _ => return None,
    };
    let finding = findings.finding(severity_of(violation.guard), code, at, message, remedy);
    Some(Finding { rule: Some(rule), frame, ..finding.about(violation.guard) })
}
