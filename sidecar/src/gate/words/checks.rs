//! What is said about a rule's `verify`.

use super::{heading, names, paragraphs};
use crate::{
    gate::verify::FailedRun,
    guard::{
        quoted, shown,
        verification::{TIMEOUT_SECONDS, VerifyOutcome},
    },
    message,
    message::Message,
    project::{Program, Trust},
    secrets,
};
use std::path::Path;

const MAX_OUTPUT_FOR_MODEL: usize = 6_000;
pub(super) const MAX_OUTPUT_FOR_USER: usize = 1_000;

pub fn untrusted_notice(root: &Path, rule: &Path, program: &Program) -> Message {
    let why = match program.trust {
        Trust::Lost { .. } => message!("it has changed since you trusted it", "它在你信任之后有过改动"),
        _ => message!("you have not trusted it", "你尚未信任它"),
    };
    message!(
        "The check {command} of {rule} was not run: {why}. Review it with /project.",
        "未运行 {rule} 的检查 {command}：{why}。请用 /project 查看。",
        command = quoted(&program.definition),
        rule = shown(root, rule)
    )
}

pub fn verify_ending(root: &Path, outcome: &VerifyOutcome) -> Message {
    let ending = match (&outcome.error, outcome.exit_code) {
        (Some(error), _) => message!(
            "could not be run: {error}",
            "无法运行：{error}",
            error = Message::with_translation(error, &outcome.translation)
        ),
        _ if outcome.timed_out => message!("did not end within {TIMEOUT_SECONDS} s", "未在 {TIMEOUT_SECONDS} 秒内结束"),
        (_, Some(0)) => message!("passed", "已通过"),
        (_, Some(code)) => message!("failed with exit code {code}", "失败，退出码为 {code}"),
        (_, None) => message!("was killed", "被终止"),
    };
    let (command, rule) = (quoted(&outcome.written), shown(root, &outcome.rule));
    message!("The check {command} of {rule} {ending}.", "{rule} 的检查 {command} {ending}。")
}

/// The last part of stdout and of stderr, each starting on a new line.
pub(super) fn output(outcome: &VerifyOutcome, max_bytes: usize) -> String {
    let streams = [&outcome.stdout, &outcome.stderr].map(|stream| secrets::redact(stream.trim()));
    let tail =
        |text: &str| match (text.len().saturating_sub(max_bytes / 2)..).find(|start| text.is_char_boundary(*start)) {
            Some(start @ 1..) => format!("\n…{}", &text[start..]),
            _ => format!("\n{text}"),
        };
    streams.iter().filter(|stream| !stream.is_empty()).map(|stream| tail(stream)).collect()
}

/// `is_uncertain` where the user may have made some of the changes.
pub fn verify_failure(root: &Path, outcome: &VerifyOutcome, is_uncertain: bool) -> String {
    let demand = match is_uncertain {
        true => {
            "The user may have changed some of its files while your command ran. Mend only what you caused, and tell the user of the rest."
        }
        false => "It must pass before you commit or finish.",
    };
    format!("{} {demand}{}", verify_ending(root, outcome), output(outcome, MAX_OUTPUT_FOR_MODEL))
}

pub fn verify_notice(root: &Path, outcome: &VerifyOutcome) -> Message {
    let output = if outcome.has_passed() { String::new() } else { output(outcome, MAX_OUTPUT_FOR_USER) };
    Message::compose(|| format!("{}{output}", verify_ending(root, outcome)))
}

pub fn failed_checks(root: &Path, failed: &[FailedRun]) -> Message {
    let one = |(guard, outcome): &FailedRun| Message::lines(&[heading(guard).into(), verify_notice(root, outcome)]);
    paragraphs(&failed.iter().map(one).collect::<Vec<_>>())
}

pub fn commit_refusal(failures: &[String]) -> String {
    format!(
        "Refused by the user's rules, so none of this call was run. Make any fix in a call of its own, since the check runs first:\n{}",
        failures.join("\n\n")
    )
}

pub fn commit_refusal_notice(root: &Path, failed: &[FailedRun]) -> Message {
    message!(
        "{names} refused a commit or a push:\n{checks}",
        "{names} 拒绝了一次提交或推送：\n{checks}",
        names = names(&Vec::from_iter(failed.iter().map(|(guard, _)| *guard))),
        checks = failed_checks(root, failed)
    )
}

pub fn commit_apart(root: &Path, rule: &Path) -> String {
    format!(
        "None of this call was run. The user's rule {} checks changed files before a commit, so make the change in one call and the commit in the next.",
        shown(root, rule)
    )
}
