//! What a row of the chat shows. It leaves a rule's patterns to the rule's file.

use super::{Wording, and_more, checks, listed};
use crate::{
    gate::{
        report::{GuardNotice, GuardNoticeKind, NoticeFinding, NoticePlace},
        verify::FailedRun,
    },
    guard::{Guard, Offence, Violation, quoted, quoted_list, shown},
    message,
    message::Message,
};
use std::path::Path;

/// A row has its own way to mark code.
fn unquoted(quote: &str) -> Message {
    quote.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')).unwrap_or(quote).into()
}

impl Wording<'_> {
    pub fn notice(&self, kind: GuardNoticeKind, about: &[Violation], text: Message) -> GuardNotice {
        let (named, total) = listed(about);
        let mut notice = GuardNotice::new(kind, about.iter().map(|violation| violation.guard), text)
            .with_findings(named.iter().map(|violation| (violation.guard, self.finding(violation))));
        if let Some(more) = and_more(total) {
            notice.detail = more.into();
        }
        notice
    }

    fn finding(&self, violation: &Violation) -> NoticeFinding {
        let place = violation.offence.place().map(|(path, line)| {
            let (file, line) = (shown(self.root, path), Some(line).filter(|line| *line > 0));
            let label = line.map_or(file.clone(), |line| format!("{file}:{line}"));
            NoticePlace { label, path: path.to_owned(), line }
        });
        let code = match &violation.offence {
            Offence::Text { path, mark, .. } => (self.text_of)(path)
                .and_then(|text| violation.quote(text.split('\n').nth(mark.span.line as usize - 1)?)),
            Offence::Command { text } | Offence::Discard { text, .. } => Some(quoted(text)),
            _ => None,
        };
        // An entry of a list of permissions has no sentence, so the entry itself is the reason.
        let note = match &violation.offence {
            _ if violation.guard.permission.is_some() => {
                message!("falls under {entry}", "属于 {entry}", entry = quoted(&violation.restriction.text))
            }
            _ if violation.is_waiver() => message!("waives the rule", "豁免了此规则"),
            Offence::Discard { .. } => message!("discards work", "会丢弃工作"),
            Offence::ReadOnly { .. } => message!("is read-only", "为只读"),
            Offence::Unaccompanied { .. } => message!(
                "needs a change in {globs} too",
                "还需要同时改动 {globs}",
                globs = quoted_list(violation.restriction.text.lines())
            ),
            Offence::Text { more: more @ 1.., .. } => {
                message!("and {more} more in this file", "此文件中另有 {more} 处")
            }
            _ => Message::default(),
        };
        NoticeFinding { place, code: unquoted(&code.unwrap_or_default()), note: note.into() }
    }
}

pub fn check_findings<'g>(root: &Path, failed: &[FailedRun<'g, '_>]) -> Vec<(&'g Guard, NoticeFinding)> {
    let finding = |outcome| NoticeFinding {
        place: None,
        code: checks::output(outcome, checks::MAX_OUTPUT_FOR_USER).trim_start().into(),
        note: checks::verify_ending(root, outcome).into(),
    };
    failed.iter().map(|(guard, outcome)| (*guard, finding(outcome))).collect()
}

/// What came of a question that is about no violation.
pub fn answered(kind: GuardNoticeKind, question: &Message) -> Message {
    match kind {
        GuardNoticeKind::Allowed => message!("You allowed this:\n{question}", "你已允许：\n{question}"),
        _ => message!("This was not allowed:\n{question}", "以下内容未获允许：\n{question}"),
    }
}
