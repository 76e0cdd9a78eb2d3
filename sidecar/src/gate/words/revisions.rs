//! What is said when a rule's guard changes. A change is called a weakening only where it is known to be one.

use super::{MAX_LISTED, Wording, and_more};
use crate::{
    gate::{judge::Revised, predict::Content},
    guard::{GuardSource, Revision, shown},
    message,
    message::Message,
    secrets,
};
use similar::{ChangeTag, TextDiff};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

const MAX_DIFFERING_LINES: usize = 12;

/// The lines that the guard loses and gains. `new_text` is that of its file.
fn difference(old: &GuardSource, new_text: &str) -> Vec<String> {
    if let Some(permission) = &old.permission {
        return vec![format!("- {}", secrets::redact(&permission.entry))];
    }
    let new = GuardSource::header_of(new_text);
    let diff = TextDiff::from_lines(&old.header, &new);
    let changes = diff.iter_all_changes().filter(|one| one.tag() != ChangeTag::Equal && one.value().trim() != "---");
    let line = |tag: ChangeTag, text: &str| {
        format!("{tag} {}", secrets::redact(text.trim_end()).chars().take(300).collect::<String>())
    };
    changes.take(MAX_DIFFERING_LINES).map(|change| line(change.tag(), change.value())).collect()
}

fn what_happens(root: &Path, rule: &Path, revision: Revision) -> Message {
    let rule = shown(root, rule);
    match revision {
        Revision::Weakened => message!("- {rule}: the guard is weakened or removed", "- {rule}：守卫被放宽或删除"),
        _ => message!("- {rule}: the guard may change", "- {rule}：守卫可能改变"),
    }
}

fn listed(root: &Path, rules: &BTreeSet<PathBuf>) -> String {
    Vec::from_iter(rules.iter().take(MAX_LISTED).map(|rule| shown(root, rule))).join(", ")
}

impl Wording<'_> {
    /// Before a call that edits rules.
    pub fn revision_question(&self, revised: &Revised) -> Option<Message> {
        revised.first_key_value()?;
        let mut lines = vec![message!("This call changes a guard:", "这次调用会更改守卫：")];
        for (rule, (revision, guard, content)) in revised.iter().take(MAX_LISTED) {
            lines.push(what_happens(self.root, rule, *revision));
            if let Content::Text(text) = content {
                // Indented, so that Markdown shows them as code whatever they hold.
                lines.push(Message::default());
                lines.extend(difference(&guard.source, text).into_iter().map(|line| format!("      {line}").into()));
            }
        }
        lines.extend(and_more(revised.len()));
        Some(Message::lines(&lines))
    }

    /// After a call during which rules changed, each with its file's text now. Gives the question and the difference.
    pub fn kept_question(&self, revised: &[(&GuardSource, Revision, Option<String>)]) -> (Message, String) {
        let mut by_rule: BTreeMap<&Path, (Revision, Vec<String>)> = BTreeMap::new();
        for (source, revision, text) in revised {
            let (_, lines) = by_rule.entry(&source.rule).or_insert((*revision, Vec::new()));
            lines.extend(difference(source, text.as_deref().unwrap_or_default()));
        }
        let mut lines = vec![message!(
            "These rules changed while the agent's call ran, by that call or by you:",
            "这些规则在代理的调用运行期间发生了变化，可能来自该调用，也可能来自你："
        )];
        let mut detail = Vec::new();
        for (rule, (revision, difference)) in by_rule.iter().take(MAX_LISTED) {
            lines.push(what_happens(self.root, rule, *revision));
            detail.push(format!("{}\n{}", shown(self.root, rule), difference.join("\n")));
        }
        lines.extend(and_more(by_rule.len()));
        (Message::lines(&lines), detail.join("\n\n"))
    }
}

pub fn rules_accepted(root: &Path, rules: &BTreeSet<PathBuf>) -> Message {
    message!("You accepted the change of {rules}.", "你已接受 {rules} 的更改。", rules = listed(root, rules))
}

pub fn guards_stay(root: &Path, rules: &BTreeSet<PathBuf>) -> Message {
    message!(
        "The guard in {rules} changed while the agent's call ran. It stays in force as it was for this chat, until you edit the rule or waive it with /rule allow NAME always.",
        "{rules} 中的守卫在代理的调用运行期间发生了变化。它在本对话中仍按原样生效，直到你编辑该规则或用 /rule allow 名称 always 豁免它。",
        rules = listed(root, rules)
    )
}
