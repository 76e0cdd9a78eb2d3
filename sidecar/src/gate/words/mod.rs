//! What the model and the user read about guards.

mod checks;
mod limits;
mod revisions;
mod rows;

pub use checks::*;
pub use limits::*;
pub use revisions::{guards_stay, rules_accepted};
pub use rows::{answered, check_findings};

use crate::{
    gate::report::{GuardNoticeKind, NoticeRule},
    guard::{Guard, Offence, Violation, quoted, shown, tally::Open},
    message,
    message::Message,
    rules::escape,
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    rc::Rc,
};

pub const MAX_LISTED: usize = 20;

/// Gives the text of a file, unless it may not be quoted.
type TextOf<'a> = Box<dyn Fn(&Path) -> Option<Rc<str>> + 'a>;

pub struct Wording<'a> {
    /// Paths are shown from here.
    pub root: &'a Path,
    pub text_of: TextOf<'a>,
}

/// One message for the model. The paragraphs are escaped, so that text quoted in them cannot close the tag.
pub fn message(paragraphs: &[String]) -> Option<String> {
    (!paragraphs.is_empty()).then(|| format!("<pfi-guard>\n{}</pfi-guard>", escape(&paragraphs.join("\n\n"))))
}

pub fn paragraphs(parts: &[Message]) -> Message {
    Message::compose(|| parts.iter().map(Message::to_string).collect::<Vec<_>>().join("\n\n"))
}

/// The rule's name and its first sentence.
pub fn heading(guard: &Guard) -> String {
    let (name, sentence) = (guard.source.name(), &guard.source.sentence);
    if sentence.is_empty() { name.to_owned() } else { format!("{name}: {sentence}") }
}

pub fn names(guards: &[&Guard]) -> String {
    let names: BTreeSet<&str> = guards.iter().map(|guard| guard.source.name()).collect();
    Vec::from_iter(names.into_iter().take(MAX_LISTED)).join(", ")
}

pub fn users_reply(reply: &str) -> String {
    format!("The user replied: {reply}")
}

pub fn leave_to_retry<'r>(rules: impl Iterator<Item = &'r NoticeRule>, is_always: bool) -> String {
    let line = |rule: &NoticeRule| {
        let first = rule.findings.first();
        let place = first.and_then(|finding| finding.place.as_ref()).map(|place| place.label.clone());
        let cause = place.or(first.map(|finding| quoted(finding.code.english())));
        format!("- {}{}", rule.name, cause.map(|cause| format!(", at {cause}")).unwrap_or_default())
    };
    let opening = match is_always {
        true => "For the rest of this chat, the user has waived these rules, which refused a call:",
        false => "The user allows, this once, the call that these rules refused:",
    };
    let list = Vec::from_iter(rules.take(MAX_LISTED).map(line)).join("\n");
    let order =
        "Make that call again, whether it was yours or a subagent's, unless it is no longer needed. Then go on.";
    message(&[format!("{opening}\n{list}\n{order}")]).unwrap_or_default()
}

pub fn results_hidden(entries: &BTreeSet<&str>) -> String {
    let entries: Vec<String> = entries.iter().map(|entry| quoted(entry)).collect();
    format!("Your search left out files that the user's permissions keep from you: {}.", entries.join(", "))
}

fn and_more(total: usize) -> Option<Message> {
    let more = total.checked_sub(MAX_LISTED).filter(|more| *more > 0)?;
    Some(message!("- and {more} more", "- 另有 {more} 项"))
}

/// The violations to name, by rule and each once, and how many there are in all.
fn listed<'v, 'g>(violations: &'v [Violation<'g>]) -> (Vec<&'v Violation<'g>>, usize) {
    let mut unique: Vec<&Violation> = violations.iter().collect();
    unique.sort_by_key(|violation| violation.guard.rule());
    unique.dedup_by(|one, other| {
        let is_same_line = one.offence.place().is_some() && one.offence.place() == other.offence.place();
        one.restriction.id == other.restriction.id && (is_same_line || one.offence == other.offence)
    });
    let unnamed = |violation: &&Violation| if let Offence::Text { more, .. } = violation.offence { more } else { 0 };
    let total = unique.len() + unique.iter().skip(MAX_LISTED).map(unnamed).sum::<usize>();
    unique.truncate(MAX_LISTED);
    (unique, total)
}

impl Wording<'_> {
    pub fn describe(&self, violation: &Violation) -> Message {
        let path = violation.offence.path().filter(|_| matches!(violation.offence, Offence::Text { .. }));
        violation.describe(self.root, path.and_then(&self.text_of).as_deref())
    }

    pub fn with_rule(&self, violation: &Violation) -> Message {
        let (offence, rule) = (self.describe(violation), shown(self.root, violation.guard.rule()));
        message!("{offence} (rule {rule})", "{offence}（规则 {rule}）")
    }

    /// What each rule says, and below it what breaks that rule.
    pub fn list(&self, violations: &[Violation]) -> Message {
        self.list_with(violations, |_| "")
    }

    fn list_with(&self, violations: &[Violation], remedy: impl Fn(&Violation) -> &'static str) -> Message {
        let (named, total) = listed(violations);
        let mut lines = Vec::new();
        for of_rule in named.chunk_by(|one, other| one.guard.rule() == other.guard.rule()) {
            // A blank line ends the list before it, where the text is shown as Markdown.
            lines.extend((!lines.is_empty()).then(Message::default));
            lines.push(heading(of_rule[0].guard).into());
            lines.extend(of_rule.iter().map(|violation| {
                let offence = self.with_rule(violation);
                Message::compose(|| format!("- {offence}{}", remedy(violation)))
            }));
        }
        lines.extend(and_more(total));
        Message::lines(&lines)
    }

    fn paths(&self, paths: &BTreeSet<PathBuf>) -> Message {
        let lines = paths.iter().take(MAX_LISTED).map(|path| format!("- {}", shown(self.root, path)).into());
        Message::lines(&Vec::from_iter(lines.chain(and_more(paths.len()))))
    }

    pub fn refusal(&self, violations: &[Violation]) -> String {
        format!(
            "Refused by the user's rules, so none of this call was run:\n{}\nIt will be refused every time, unless the user allows it. Follow the rule, or tell the user why you cannot.",
            self.list_with(violations, |violation| match violation.offence {
                Offence::Unaccompanied { .. } =>
                    ". Make that change first, and commit it with this one in a later call. If it is made, stage it.",
                _ => "",
            })
        )
    }

    pub fn refusal_notice(&self, tool: &str, violations: &[Violation]) -> Message {
        message!(
            "{names} refused a call of {tool}:\n{list}",
            "{names} 拒绝了一次 {tool} 调用：\n{list}",
            names = names(&Vec::from_iter(violations.iter().map(|violation| violation.guard))),
            list = self.list(violations)
        )
    }

    pub fn approval_question(&self, violations: &[Violation]) -> Option<Message> {
        let list = (!violations.is_empty()).then(|| self.list(violations))?;
        Some(message!(
            "A rule asks for the user's approval of this call:\n{list}",
            "有规则要求这次调用须经你批准：\n{list}"
        ))
    }

    pub fn loss_question(&self, endangered: &BTreeSet<PathBuf>, swept: &BTreeSet<PathBuf>) -> Option<Message> {
        let mut parts = Vec::new();
        if !endangered.is_empty() {
            parts.push(message!(
                "This call may delete or undo a change that was made while a command ran, and that may be the user's own:\n{list}",
                "这次调用可能删除或撤销某条命令运行期间的改动，而那可能是你自己的改动：\n{list}",
                list = self.paths(endangered)
            ));
        }
        if !swept.is_empty() {
            parts.push(message!(
                "This call may delete read-only files that git does not have, and so cannot bring back:\n{list}",
                "这次调用可能删除未被 git 跟踪、因而无法恢复的只读文件：\n{list}",
                list = self.paths(swept)
            ));
        }
        (!parts.is_empty()).then(|| paragraphs(&parts))
    }

    pub fn bulk_question(&self, taken: &BTreeMap<PathBuf, &Guard>) -> Option<Message> {
        taken.first_key_value()?;
        let lines = taken.iter().take(MAX_LISTED).map(|(path, guard)| {
            let (path, rule) = (shown(self.root, path), shown(self.root, guard.rule()));
            match path == rule {
                true => message!("- {path}: it holds a guard", "- {path}：其中有守卫"),
                false => {
                    message!("- {path}: the file is read-only (rule {rule})", "- {path}：此文件为只读（规则 {rule}）")
                }
            }
        });
        let list = Message::lines(&Vec::from_iter(lines.chain(and_more(taken.len()))));
        Some(message!(
            "This call may delete or replace files that the user's rules protect:\n{list}",
            "这次调用可能删除或替换受规则保护的文件：\n{list}"
        ))
    }

    pub fn keep_question(&self, open: &[Open]) -> Message {
        let list = self.list(&super::review::violations_of(open));
        match open.iter().any(|open| open.blame.is_uncertain) {
            true => message!(
                "These changes were made while the agent's command ran, by that command or by you. Keep them?\n{list}",
                "这些改动发生在代理的命令运行期间，可能来自该命令，也可能来自你。要保留吗？\n{list}"
            ),
            false => message!(
                "A rule asks for your approval of the agent's change. Keep it?\n{list}",
                "有规则要求代理的改动须经你批准。要保留吗？\n{list}"
            ),
        }
    }

    pub fn warning(&self, violations: &[Violation]) -> String {
        format!("This goes against the user's rules. It is only a warning:\n{}", self.list(violations))
    }

    pub fn warning_notice(&self, violations: &[Violation]) -> Message {
        message!(
            "This goes against a rule that only warns:\n{list}",
            "这违反了一条仅作警告的规则：\n{list}",
            list = self.list(violations)
        )
    }

    pub fn allowed_notice(&self, violations: &[Violation]) -> Message {
        answered(GuardNoticeKind::Allowed, &self.list(violations))
    }

    pub fn rejected_notice(&self, violations: &[Violation]) -> Message {
        answered(GuardNoticeKind::Rejected, &self.list(violations))
    }

    /// Only what the agent is known to have done gets an order.
    pub fn broken(&self, open: &[Open]) -> Vec<String> {
        let paragraph = |is_wanted: fn(&Open) -> bool, opening: &str, remedy: fn(&Violation) -> &'static str| {
            let violations: Vec<Violation> =
                open.iter().filter(|open| is_wanted(open)).map(|open| open.violation.clone()).collect();
            (!violations.is_empty()).then(|| format!("{opening}\n{}", self.list_with(&violations, remedy)))
        };
        let own = paragraph(
            |open| !open.blame.is_uncertain,
            "Your changes break the user's rules. Mend them before you finish:",
            |violation| match violation.offence {
                Offence::Text { .. } => ". Remove or rewrite that line.",
                Offence::Unaccompanied { .. } => ". Make that change too.",
                _ => ". Undo your own change, and leave any other work in the file as it is.",
            },
        );
        let rejected = paragraph(
            |open| open.blame.is_uncertain && open.blame.is_rejected,
            "The user does not want to keep these changes, which were made while your command ran. Undo what your command wrote, and leave any other work in the files as it is:",
            |_| "",
        );
        let uncertain = paragraph(
            |open| open.blame.is_uncertain && !open.blame.is_rejected,
            "These changes break the user's rules, and were made while your command ran. We do not know whose they are: the user may have saved the files meanwhile. Mend only what your own command wrote, and leave everything else as it is:",
            |_| "",
        );
        [own, rejected, uncertain].into_iter().flatten().collect()
    }

    pub fn left_notice(&self, open: &[Open]) -> Message {
        let list = self.list(&super::review::violations_of(open));
        match open.iter().all(|open| open.blame.is_uncertain) {
            true => message!(
                "These changes still break your rules. They were made while the agent's command ran, by that command or by you. Nothing was reverted:\n{list}",
                "这些改动仍违反你的规则。它们发生在代理的命令运行期间，可能来自该命令，也可能来自你。没有撤销任何改动：\n{list}"
            ),
            false => message!(
                "The turn ended with changes that break your rules. Nothing was reverted:\n{list}",
                "本轮结束时仍有改动违反你的规则。没有撤销任何改动：\n{list}"
            ),
        }
    }

    pub fn strangers_notice(&self, violations: &[Violation]) -> Message {
        message!(
            "These changes break your rules. They may come from an editor, another chat or background work, so the agent was not asked to mend them:\n{list}",
            "这些改动违反了你的规则。它们可能来自编辑器、其他对话或后台任务，因此没有要求代理修正：\n{list}",
            list = self.list(violations)
        )
    }
}
