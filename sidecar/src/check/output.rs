//! A report as text, JSON, SARIF or GitHub's annotations.

use super::{
    Report,
    finding::{Code, Finding, Severity},
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    Sarif,
    Github,
}

impl Report {
    pub fn render(&self, format: ReportFormat) -> String {
        match format {
            ReportFormat::Text => self.findings.iter().map(as_text).collect::<String>() + &self.summary(),
            ReportFormat::Github => self.findings.iter().map(as_annotation).collect::<String>() + &self.summary(),
            ReportFormat::Json => format!("{:#}", json!(self)),
            ReportFormat::Sarif => format!("{:#}", self.sarif()),
        }
    }

    fn summary(&self) -> String {
        let count = |amount: usize, noun: &str| format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" });
        let with = |severity| self.findings.iter().filter(|finding| finding.severity == severity).count();
        let mut checked = vec![count(self.files, "setup file"), count(self.examples, "example")];
        checked.extend(self.changed_files.map(|files| count(files, "changed file")));
        format!(
            "{}: {}, {}. Checked {}. About {} tokens are always on.",
            if self.passed { "Passed" } else { "Failed" },
            count(with(Severity::Error), "error"),
            count(with(Severity::Warning), "warning"),
            checked.join(", "),
            self.always_on_tokens
        )
    }

    fn sarif(&self) -> Value {
        const IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
        let codes: BTreeSet<Code> = self.findings.iter().map(|finding| finding.code).collect();
        let rules = codes.iter().map(|code| json!({ "id": code, "shortDescription": { "text": code.summary() } }));
        let results = self.findings.iter().map(|finding| {
            let file = json!({ "uri": utf8_percent_encode(&finding.path, IN_URI).to_string(), "uriBaseId": "%SRCROOT%" });
            json!({
                "ruleId": finding.code,
                "level": finding.severity,
                "message": { "text": with_remedy(finding) },
                "locations": [{ "physicalLocation": { "artifactLocation": file, "region": { "startLine": finding.line } } }],
            })
        });
        let driver =
            json!({ "name": "dsh-sidecar", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules) });
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{ "tool": { "driver": driver }, "results": Vec::from_iter(results) }],
        })
    }
}

/// As JSON spells it.
fn word(value: impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().to_owned()
}

fn with_remedy(finding: &Finding) -> String {
    format!("{}\nRemedy: {}", finding.message, finding.remedy)
}

fn as_text(Finding { path, line, code, severity, message, remedy, .. }: &Finding) -> String {
    // File names and lines come from the project, and must not steer the terminal.
    let [path, message, remedy] = [path, message, remedy].map(|text| text.replace(char::is_control, " "));
    format!("{path}:{line}: {}: {message} [{}]\n  remedy: {remedy}\n", word(severity), word(code))
}

fn as_annotation(finding: &Finding) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let file = escape(&finding.path).replace(':', "%3A").replace(',', "%2C");
    let level = if finding.severity == Severity::Note { "notice".into() } else { word(finding.severity) };
    format!(
        "::{level} file={file},line={},title={}::{}\n",
        finding.line,
        word(finding.code),
        escape(&with_remedy(finding))
    )
}
