//! A report in each of its formats, and the words that they share.

use super::{
    Report,
    finding::{Code, Finding, GuardWords, Severity},
};
use crate::layout::{Layout, printable, printable_lines};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    Sarif,
    Github,
}

impl Report {
    pub fn render(&self, format: ReportFormat, layout: Layout) -> String {
        match format {
            ReportFormat::Text => self.text(layout),
            ReportFormat::Github => self.findings.iter().map(as_annotation).collect::<String>() + &self.summary(),
            ReportFormat::Json => as_json(&json!(self)),
            ReportFormat::Sarif => as_json(&self.sarif()),
        }
    }

    pub(super) fn summary(&self) -> String {
        let count = |amount: usize, noun: &str| format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" });
        let with = |severity| self.findings.iter().filter(|finding| finding.severity == severity).count();
        let mut checked = vec![count(self.files, "setup file"), count(self.examples, "example")];
        checked.extend(self.changed_files.map(|files| count(files, "changed file")));
        checked.extend(self.verify_runs.map(|runs| count(runs, "verify command")));
        let older = match self.older_findings {
            0 => String::new(),
            older => format!(" `dsh-sidecar check` lists {} in the setup.", count(older, "older finding")),
        };
        format!(
            "{}: {}, {}. Checked {}. About {} tokens are always on.{older}",
            if self.passed { "Passed" } else { "Failed" },
            count(with(Severity::Error), "error"),
            count(with(Severity::Warning), "warning"),
            checked.join(", "),
            self.always_on_tokens
        )
    }
}

impl Finding {
    /// The broken rule in its own words.
    pub(super) fn heading(&self) -> Option<String> {
        let GuardWords { name, sentence } = self.broken_rule()?;
        Some(printable(&format!("{name}: {}", if sentence.is_empty() { self.code.summary() } else { sentence })))
    }

    /// Only a command's output keeps its lines.
    pub(super) fn printable_message(&self) -> String {
        if self.code == Code::FailedVerify { printable_lines(&self.message) } else { printable(&self.message) }
    }

    /// How to waive the broken rule.
    pub(super) fn waiver(&self) -> Option<String> {
        let name = printable(&self.broken_rule()?.name);
        Some(match self.code {
            Code::ForbiddenLine => {
                format!("to waive the rule, put `dsh-allow {name}: REASON` in a comment above the line")
            }
            Code::FailedVerify => format!("to waive the rule, pass `--allow {name}`"),
            _ => format!(
                "to waive the rule, pass `--allow {name}`; `--since` also takes `dsh-allow {name}: REASON` in the commit's message"
            ),
        })
    }

    /// For the formats that have one text for a finding.
    pub(super) fn in_full(&self) -> String {
        let remedy = Vec::from_iter([printable(&self.remedy)].into_iter().chain(self.waiver())).join("; ");
        let heading = self.heading().map(|heading| heading + "\n").unwrap_or_default();
        format!("{heading}{}\nRemedy: {remedy}", self.printable_message())
    }
}

/// As JSON spells it.
pub fn word(value: impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().to_owned()
}

/// JSON need not escape every character that steers a terminal. Escaping the others changes no value.
fn as_json(value: &Value) -> String {
    let mut text = String::new();
    for character in format!("{value:#}").chars() {
        if character > '~' && printable(character.encode_utf8(&mut [0; 4])).starts_with('\\') {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    text
}

fn as_annotation(finding: &Finding) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let file = escape(&printable_lines(&finding.path)).replace(':', "%3A").replace(',', "%2C");
    let level = if finding.severity == Severity::Note { "notice".into() } else { word(finding.severity) };
    format!(
        "::{level} file={file},line={},title={}::{}\n",
        finding.line,
        word(finding.code),
        escape(&finding.in_full())
    )
}
