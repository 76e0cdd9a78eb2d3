//! A report as SARIF 2.1.0. Each broken rule of the project is a rule there, with its text as the help.

use super::{Report, finding::Finding, output::word, rules::Rules};
use crate::{files::paths, layout::printable_lines, secrets};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const MAX_HELP_CHARS: usize = 10_000;
const IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The text of each rule that is broken, by its path.
pub fn rule_texts(rules: &Rules, findings: &[Finding]) -> BTreeMap<String, String> {
    let broken = BTreeSet::from_iter(findings.iter().filter_map(|finding| finding.rule.as_ref()));
    let texts = rules.sources.iter().filter(|_| !broken.is_empty()).filter_map(|source| {
        let path = paths::with_slashes(source.file().strip_prefix(rules.root).ok()?);
        let body = &source.content.as_ref().filter(|_| broken.contains(&path))?.body.content;
        Some((path, body.clone())).filter(|_| !body.trim().is_empty())
    });
    texts.collect()
}

impl Report {
    pub(super) fn sarif(&self) -> Value {
        let mut descriptors = BTreeMap::new();
        let mut results = Vec::new();
        for finding in &self.findings {
            let rule = finding.rule.as_ref().filter(|_| finding.code.is_breach());
            let id = word(finding.code) + &rule.map(|path| format!("/{}", uri(path))).unwrap_or_default();
            descriptors.entry(id.clone()).or_insert_with(|| self.descriptor(&id, finding));
            let mut region = json!({ "startLine": finding.line });
            if let Some((start, end)) = finding.frame.as_ref().and_then(|frame| frame.columns) {
                (region["startColumn"], region["endColumn"]) = (start.into(), end.into());
            }
            let file = json!({ "uri": uri(&finding.path), "uriBaseId": "%SRCROOT%" });
            results.push(json!({
                "ruleId": id,
                "level": finding.severity,
                "message": { "text": finding.in_full() },
                "locations": [{ "physicalLocation": { "artifactLocation": file, "region": region } }],
            }));
        }
        let rules = Vec::from_iter(descriptors.into_values());
        let driver = json!({ "name": "dsh-sidecar", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }],
        })
    }

    fn descriptor(&self, id: &str, finding: &Finding) -> Value {
        let Some(heading) = finding.heading() else {
            return json!({ "id": id, "shortDescription": { "text": finding.code.summary() } });
        };
        // A rule that the change deletes has only its first sentence left.
        let text = finding.rule.as_ref().and_then(|path| self.rule_texts.get(path)).unwrap_or(&heading);
        let help: String = printable_lines(&secrets::redact(text.trim())).chars().take(MAX_HELP_CHARS).collect();
        json!({
            "id": id,
            "shortDescription": { "text": heading },
            "fullDescription": { "text": finding.code.summary() },
            "help": { "text": help, "markdown": help },
        })
    }
}

fn uri(path: &str) -> String {
    utf8_percent_encode(path, IN_URI).to_string()
}
