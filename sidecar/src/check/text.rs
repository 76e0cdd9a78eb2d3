//! A report for a terminal: each finding with its line, then the totals.

use super::{
    Report,
    finding::{Finding, Severity},
    frame::columns_of,
    output::word,
};
use crate::layout::{BAD, GOOD, Layout, cell, printable};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::{cmp::Reverse, collections::BTreeMap};

/// A frame has cut its line already.
const NO_CUT: usize = 10_000;

impl Report {
    pub(super) fn text(&self, layout: Layout) -> String {
        let renderer = if layout.is_coloured { Renderer::styled() } else { Renderer::plain() }.term_width(NO_CUT);
        let findings: String =
            self.findings.iter().map(|finding| as_text(finding, &renderer, layout) + "\n\n").collect();

        let mut totals: BTreeMap<String, usize> = BTreeMap::new();
        for finding in self.findings.iter().filter(|finding| finding.severity > Severity::Note) {
            let rule = finding.broken_rule().zip(finding.rule.as_ref());
            let name = rule.map_or_else(|| word(finding.code), |(words, path)| format!("{} ({path})", words.name));
            *totals.entry(name).or_default() += 1;
        }
        let mut totals = Vec::from_iter(totals);
        totals.sort_by_key(|(_, count)| Reverse(*count));
        let digits = totals.first().map_or(0, |(_, most)| most.to_string().len());

        let mut page = layout.page();
        totals.iter().for_each(|(name, count)| page.labelled(&cell(format!("{count:digits$}  ")), name));
        page.line(if self.passed { GOOD } else { BAD }, self.summary());
        findings + &page.finish()
    }
}

/// The line with the finding's place is never wrapped, so that a terminal or an editor can open it.
fn as_text(finding: &Finding, renderer: &Renderer, layout: Layout) -> String {
    let level = match finding.severity {
        Severity::Note => Level::NOTE,
        Severity::Warning => Level::WARNING,
        Severity::Error => Level::ERROR,
    };
    let (path, line, heading) = (printable(&finding.path), finding.line, finding.heading());
    let title = heading.clone().unwrap_or_else(|| finding.printable_message());
    let title = layout.wrapped(format!("{}[{}]: ", word(finding.severity), word(finding.code)).len(), &title);
    let mut group = Group::with_title(level.primary_title(title).id(word(finding.code)));
    let gutter = format!("{line} | ").len();
    let wrapped = |text: String| layout.wrapped(gutter + "help: ".len(), &text);
    let mut places = None;
    let note;
    if let Some(frame) = &finding.frame {
        let room = layout.width.map_or(NO_CUT, |width| width.saturating_sub(gutter));
        let [before, marked, after] = frame.shown(room);
        let mut label = frame.label.as_deref().map(printable);
        note = label.take_if(|label| columns_of(&format!("{before}{marked} {label}")) > room);
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len()).label(label);
        let source = Snippet::source(format!("{before}{marked}{after}"));
        group = group.element(source.path(path.clone()).line_start(line).annotation(mark));
        let column = frame.columns.map(|(column, _)| format!(":{column}")).unwrap_or_default();
        places = Some((format!("{path}:{line}:{}", before.chars().count() + 1), format!("{path}:{line}{column}")));
    } else {
        group = group.element(Origin::path(path).line(line));
        note = heading.map(|_| finding.printable_message());
    }
    group = group.elements(note.map(|text| Level::NOTE.message(wrapped(text))));
    let advice = [printable(&finding.remedy)].into_iter().chain(finding.waiver());
    let text = renderer.render(&[group.elements(advice.map(|text| Level::HELP.message(wrapped(text))))]);
    // The renderer counts the column in the line as it is shown, which may be cut or redacted.
    match places {
        Some((shown, real)) if shown != real => text.replacen(&shown, &real, 1),
        _ => text,
    }
}
