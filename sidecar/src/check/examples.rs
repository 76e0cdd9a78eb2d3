//! A rule's own tests: its guard must refuse each of `refuses`, and none of `allows`.

use super::{
    finding::{Code, Findings},
    rules::{Rules, text_of},
};
use crate::{
    files::header,
    guard::{Guard, GuardSource, quoted},
};

/// Returns how many examples were tested.
pub fn check(rules: &Rules, findings: &mut Findings) -> usize {
    let mut count = 0;
    for source in rules.rule_files() {
        let file = source.file();
        let Some(text) = text_of(rules.view, file) else { continue };
        let lowercase = text.content.to_ascii_lowercase();
        if !lowercase.contains("refuses") && !lowercase.contains("allows") {
            continue;
        }
        let Ok(document) = header::parse(&text.content) else { continue };
        let refuses = document.get("refuses").filter(|field| !field.is_empty());
        // The guard is built from the file alone, so that a rule for another branch is tested too.
        let Some(guard) = Guard::new(GuardSource::new(file, &text.content, rules.root), None) else {
            if let Some(field) = refuses {
                let message = "`refuses` has examples, but the rule has no guard";
                findings.error(Code::FailedExample, (file, field.line), message, "add `forbid` or `forbidCommands`");
            }
            continue;
        };
        count += guard.keys.refuses.len() + guard.keys.allows.len();
        for example in guard.keys.refuses.iter().filter(|example| guard.pattern_refusing(&example.value).is_none()) {
            let message = format!("{} should be refused, but no pattern matches it", quoted(&example.value));
            findings.error(
                Code::FailedExample,
                (file, example.line),
                message,
                "widen a pattern, or correct the example",
            );
        }
        for example in &guard.keys.allows {
            let Some(pattern) = guard.pattern_refusing(&example.value) else { continue };
            let message = format!("{} should be allowed, but {} matches it", quoted(&example.value), quoted(&pattern));
            findings.error(
                Code::FailedExample,
                (file, example.line),
                message,
                "narrow the pattern, or correct the example",
            );
        }
    }
    count
}
