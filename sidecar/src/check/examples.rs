//! A rule's own tests: its guard must refuse each of `refuses`, and none of `allows`.

use super::{
    finding::{Code, Findings},
    rules::{Rules, text_of},
};
use crate::{
    files::{header, paths},
    guard::{Guard, GuardSource, Guards, kinds::Lock, quoted},
    shell::{self, ShellSyntax, Write, WriteKind},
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
                findings.error(Code::FailedExample, (file, field.line), message, "add `forbid` or `forbidRun`");
            }
            continue;
        };
        let guards = Guards::new(vec![guard]);
        let guard = &guards.list[0];
        count += guard.header.refuses.len() + guard.header.allows.len();
        for example in guard.header.refuses.iter().filter(|example| pattern_refusing(&guards, &example.value).is_none())
        {
            let message = format!("{} should be refused, but no pattern matches it", quoted(&example.value));
            findings.error(
                Code::FailedExample,
                (file, example.line),
                message,
                "widen a pattern, or correct the example",
            );
        }
        for example in &guard.header.allows {
            let Some(pattern) = pattern_refusing(&guards, &example.value) else { continue };
            let message = format!("{} should be allowed, but {} matches it", quoted(&example.value), quoted(pattern));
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

/// The pattern that refuses an example, which may be lines of a file or a script. For a rule that forbids neither
/// and has `requires`, it lists the files of one change.
pub fn pattern_refusing<'g>(guards: &'g Guards, example: &str) -> Option<&'g str> {
    let (guard, root) = (&guards.list[0], &guards.list[0].source.base);
    if guard.requirement().is_some() && !guard.header.forbids() {
        let changed = Vec::from_iter(example.split_whitespace().map(|path| root.join(path)));
        return Some(&guard.judge_companions(&changed).pop()?.restriction.text);
    }
    let as_script = || {
        let script = shell::parse(example, ShellSyntax::Posix, Some(root), None);
        let mut in_reach = script.commands.iter().filter(|command| !guard.is_out_of_reach(command, paths::tidy));
        let by_command = in_reach.find_map(|command| guard.judge_command(command));
        let writes = guard.exemptions.writes_by_hand(&script);
        let mut plain =
            writes.filter(|write| !matches!(write.kind, WriteKind::Restore { .. } | WriteKind::Sweep { .. }));
        let lock_on = |write: &Write| guard.locks(&write.path).filter(|(_, lock)| *lock == Lock::All);
        by_command.map(|violation| violation.restriction).or_else(|| Some(plain.find_map(lock_on)?.0))
    };
    let as_lines = guards.judge_sample("".as_ref(), example).pop().map(|violation| violation.restriction);
    Some(&as_lines.or_else(as_script)?.text)
}
