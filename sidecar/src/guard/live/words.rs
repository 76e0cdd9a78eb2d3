//! What the model and the user read about guards.

use crate::{
    MAX_CONTINUATIONS,
    guard::{
        MAX_FILE_BYTES, Offence, Violation,
        scan::MAX_NAMES,
        tally::Open,
        verify::{TIMEOUT_SECONDS, VerifyOutcome},
        violation::{quoted, shown},
    },
    message,
    message::Message,
    project::{Program, Trust},
    rules::escape,
};
use std::{
    collections::BTreeSet,
    fmt::Display,
    path::{Path, PathBuf},
};

const MAX_LISTED: usize = 20;
const MAX_OUTPUT_FOR_MODEL: usize = 6_000;
const MAX_OUTPUT_FOR_USER: usize = 1_000;

pub fn rules_of<'a>(violations: impl IntoIterator<Item = &'a Violation>) -> Vec<PathBuf> {
    violations.into_iter().map(|violation| violation.rule.clone()).collect::<BTreeSet<_>>().into_iter().collect()
}

/// A Markdown list. It starts with a line break.
fn bullets<T>(items: &[T], describe: impl Fn(&T) -> Message) -> Message {
    let mut lines: Vec<Message> = items.iter().take(MAX_LISTED).map(describe).collect();
    lines.dedup();
    if let more @ 1.. = items.len().saturating_sub(MAX_LISTED) {
        lines.push(message!("and {more} more", "另有 {more} 项"));
    }
    Message::compose(|| lines.iter().map(|line| format!("\n- {line}")).collect())
}

fn list(root: &Path, violations: &[Violation]) -> Message {
    bullets(violations, |violation| violation.describe(root))
}

/// One message for the model. The paragraphs are escaped, so that text quoted in them cannot close the tag.
pub fn message(paragraphs: &[String]) -> Option<String> {
    (!paragraphs.is_empty()).then(|| format!("<pfi-guard>\n{}</pfi-guard>", escape(&paragraphs.join("\n\n"))))
}

pub fn refusal(root: &Path, violations: &[Violation]) -> String {
    format!(
        "Refused by the user's rules, so none of this call was run:{}\nIt will be refused every time. Follow the rule, or tell the user why you cannot.",
        list(root, violations)
    )
}

/// The rules come first, since the conversation shows only the start of a folded row.
pub fn refusal_notice(root: &Path, tool: &str, violations: &[Violation]) -> Message {
    let rules: Vec<String> = rules_of(violations).iter().take(MAX_LISTED).map(|rule| shown(root, rule)).collect();
    message!(
        "The guard in {rules} refused a call of {tool}:{list}",
        "{rules} 中的守卫拒绝了一次 {tool} 调用：{list}",
        rules = rules.join(", "),
        list = bullets(violations, |violation| violation.offence.describe(root))
    )
}

pub fn question(root: &Path, violations: &[Violation], lifted_rules: &[PathBuf]) -> Option<Message> {
    let mut parts = Vec::new();
    if !violations.is_empty() {
        parts.push(message!(
            "A rule asks for the user's approval of this call:{list}\n",
            "有规则要求这次调用须经你批准：{list}\n",
            list = list(root, violations)
        ));
    }
    if !lifted_rules.is_empty() {
        let rules = bullets(lifted_rules, |rule| shown(root, rule).into());
        parts.push(message!(
            "This call may remove or weaken the guard in:{rules}\n",
            "这次调用可能删除或放宽以下文件中的守卫：{rules}\n"
        ));
    }
    if parts.is_empty() { None } else { Some(Message::compose(|| parts.iter().map(Message::to_string).collect())) }
}

pub fn warning(root: &Path, violations: &[Violation]) -> String {
    format!("Your last calls went against the user's rules. This is only a warning:{}", list(root, violations))
}

pub fn warning_notice(root: &Path, violations: &[Violation]) -> Message {
    message!(
        "The agent went against a rule that only warns:{list}",
        "代理违反了一条仅作警告的规则：{list}",
        list = list(root, violations)
    )
}

pub fn broken(root: &Path, open: &[Open]) -> String {
    let with_remedy = |open: &Open| {
        let remedy = match open.violation.offence {
            Offence::ReadOnly { is_new: true, .. } => "Delete it.",
            Offence::ReadOnly { .. } if open.was_committed => {
                "Undo your change. The file had no uncommitted work, so HEAD holds its earlier content."
            }
            Offence::ReadOnly { .. } => {
                "Undo your own change by editing. The file may hold the user's uncommitted work, which must stay."
            }
            _ => "Remove or rewrite that line.",
        };
        format!("{}. {remedy}", open.violation.describe(root)).into()
    };
    format!("Your changes break the user's rules. Mend them before you finish:{}", bullets(open, with_remedy))
}

pub fn unmended_notice(root: &Path, open: &[Open]) -> Message {
    message!(
        "After {MAX_CONTINUATIONS} tries the agent's changes still break your rules. Nothing was reverted:{list}",
        "尝试 {MAX_CONTINUATIONS} 次后，代理的改动仍违反你的规则。没有撤销任何改动：{list}",
        list = bullets(open, |open| open.violation.describe(root))
    )
}

pub fn uncertain_notice(root: &Path, violations: &[Violation]) -> Message {
    message!(
        "These changes break your rules. They may come from an editor, another chat or background work, so the agent was not asked to mend them:{list}",
        "这些改动违反了你的规则。它们可能来自编辑器、其他对话或后台任务，因此没有要求代理修正：{list}",
        list = list(root, violations)
    )
}

pub fn guard_stays(root: &Path, rule: &Path) -> Message {
    message!(
        "The guard in {rule} was removed or weakened. It stays in force as it was for this chat; a new chat uses the file as it is now.",
        "{rule} 中的守卫已被删除或放宽。它在本对话中仍按原样生效；新对话将使用文件的当前内容。",
        rule = shown(root, rule)
    )
}

pub fn broken_guard(root: &Path, rule: &Path, problem: impl Display) -> Message {
    message!(
        "The guard in {rule} cannot be evaluated: {problem}.",
        "无法执行 {rule} 中的守卫：{problem}。",
        rule = shown(root, rule)
    )
}

pub fn call_too_complex() -> Message {
    message!(
        "The call is too large or too intricate to be checked against the guards.",
        "这次调用过大或过于复杂，无法按守卫检查。"
    )
}

pub fn unread_notice(root: &Path, path: &Path) -> Message {
    message!(
        "{path} was changed and not checked for forbidden lines: it is over {limit} MiB, or could not be read.",
        "{path} 已被改动，但未检查被禁止的行：它超过 {limit} MiB 或无法读取。",
        path = shown(root, path),
        limit = MAX_FILE_BYTES >> 20
    )
}

pub fn too_many_names(root: &Path) -> Message {
    message!(
        "Changes made by commands cannot be followed: {root} holds over {MAX_NAMES} files that git does not ignore. Calls are still checked before they run.",
        "无法跟踪命令造成的改动：{root} 中未被 git 忽略的文件超过 {MAX_NAMES} 个。调用在运行前仍会被检查。",
        root = root.display()
    )
}

pub fn snapshot_lost() -> Message {
    message!(
        "What a call changed was not checked against your rules: the record of the files before it was lost, as it is when the sidecar restarts.",
        "某次调用的改动未按你的规则检查：调用前的文件记录已丢失（sidecar 重启时会如此）。"
    )
}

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

fn verify_ending(root: &Path, outcome: &VerifyOutcome) -> Message {
    let ending = match (&outcome.error, outcome.exit_code) {
        (Some(error), _) => message!(
            "could not be run: {error}",
            "无法运行：{error}",
            error = Message::with_translation(error, &outcome.translation)
        ),
        _ if outcome.timed_out => message!("did not end within {TIMEOUT_SECONDS} s", "未在 {TIMEOUT_SECONDS} 秒内结束"),
        (_, Some(code)) => message!("failed with exit code {code}", "失败，退出码为 {code}"),
        (_, None) => message!("was killed", "被终止"),
    };
    let (command, rule) = (quoted(&outcome.written), shown(root, &outcome.rule));
    message!("The check {command} of {rule} {ending}.", "{rule} 的检查 {command} {ending}。")
}

/// The last part of stdout and of stderr, each starting on a new line.
fn output(outcome: &VerifyOutcome, max_bytes: usize) -> String {
    let streams = [&outcome.stdout, &outcome.stderr].map(|stream| stream.trim());
    let tail =
        |text: &str| match (text.len().saturating_sub(max_bytes / 2)..).find(|start| text.is_char_boundary(*start)) {
            Some(start @ 1..) => format!("\n…{}", &text[start..]),
            _ => format!("\n{text}"),
        };
    streams.into_iter().filter(|stream| !stream.is_empty()).map(tail).collect()
}

pub fn verify_failure(root: &Path, outcome: &VerifyOutcome) -> String {
    format!("{} It must pass before you finish.{}", verify_ending(root, outcome), output(outcome, MAX_OUTPUT_FOR_MODEL))
}

pub fn verify_notice(root: &Path, outcome: &VerifyOutcome) -> Message {
    Message::compose(|| format!("{}{}", verify_ending(root, outcome), output(outcome, MAX_OUTPUT_FOR_USER)))
}

pub fn results_hidden(entries: &BTreeSet<String>) -> String {
    let entries: Vec<String> = entries.iter().map(|entry| quoted(entry)).collect();
    format!("Your search left out files that the user's permissions keep from you: {}.", entries.join(", "))
}
